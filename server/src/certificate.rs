//! The certificate that the relay shows, on UDP and on TCP.

use std::io;

use intercut_net::Fingerprint;
use intercut_net::quic::{crypto, fingerprint};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

/// A certificate chain and its private key.
pub(crate) struct Identity {
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
}

impl Identity {
    /// Reads PEM text that holds the relay's certificate and any that vouch for it, and text that holds its key.
    pub(crate) fn from_pem(chain: &[u8], key: &[u8]) -> io::Result<Self> {
        let invalid = |what: &str| io::Error::new(io::ErrorKind::InvalidData, what);
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>().ok();
        let chain =
            chain.filter(|chain| !chain.is_empty()).ok_or_else(|| invalid("there is no certificate in PEM form"))?;
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| invalid("there is no private key in PEM form"))?;
        let paired = rustls::sign::CertifiedKey::from_der(chain.clone(), key.clone_key(), &crypto());
        paired.map_err(|error| invalid(&format!("the key is not a usable one for the certificate ({error})")))?;
        Ok(Self { chain, key })
    }

    /// What clients pin.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        fingerprint(&self.chain[0])
    }

    /// The settings for one protocol.
    pub(crate) fn tls(&self, alpn: &[u8]) -> io::Result<rustls::ServerConfig> {
        let mut tls = rustls::ServerConfig::builder_with_provider(crypto())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| {
                builder.with_no_client_auth().with_single_cert(self.chain.clone(), self.key.clone_key())
            })
            .map_err(io::Error::other)?;
        tls.alpn_protocols = vec![alpn.to_vec()];
        Ok(tls)
    }
}
