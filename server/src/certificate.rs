//! The certificates that the relay shows, on UDP and on TCP.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use intercut_net::Fingerprint;
use intercut_net::quic::{crypto, fingerprint};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;

/// What a browser asks TLS for, when it opens WebTransport.
pub(crate) const HTTP_3: &[u8] = b"h3";

const DAY: Duration = Duration::from_secs(24 * 3600);
/// A browser pins only a certificate that is valid for under 14 days. This one is renewed in the middle of its time, so
/// that it suits a browser whose clock is days out.
const CLOCK_LEEWAY: Duration = DAY.saturating_mul(6);
const RENEWED_AFTER: Duration = DAY;

/// A certificate chain and its private key.
#[derive(Clone, Debug)]
pub(crate) struct Identity(Arc<CertifiedKey>);

/// The relay's own certificate, and the short-lived one for WebTransport, which a page learns over HTTP.
#[derive(Debug)]
pub(crate) struct Certificates {
    own: Identity,
    for_browsers: Mutex<Option<(SystemTime, Identity)>>,
}

impl Identity {
    /// Reads PEM text that holds the relay's certificate and any that vouch for it, and text that holds its key.
    pub(crate) fn from_pem(chain: &[u8], key: &[u8]) -> io::Result<Self> {
        let invalid = |what: &str| io::Error::new(io::ErrorKind::InvalidData, what);
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<Vec<_>, _>>().ok();
        let chain =
            chain.filter(|chain| !chain.is_empty()).ok_or_else(|| invalid("there is no certificate in PEM form"))?;
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| invalid("there is no private key in PEM form"))?;
        let paired = CertifiedKey::from_der(chain, key, &crypto());
        let paired =
            paired.map_err(|error| invalid(&format!("the key is not a usable one for the certificate ({error})")))?;
        Ok(Self(Arc::new(paired)))
    }

    fn short_lived(now: SystemTime) -> io::Result<Self> {
        let mut terms = rcgen::CertificateParams::new(["intercut-relay".to_owned()]).map_err(io::Error::other)?;
        terms.not_before = (now - CLOCK_LEEWAY).into();
        terms.not_after = (now + RENEWED_AFTER + CLOCK_LEEWAY).into();
        let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).map_err(io::Error::other)?;
        let certificate = terms.self_signed(&key).map_err(io::Error::other)?;
        Self::from_pem(certificate.pem().as_bytes(), key.serialize_pem().as_bytes())
    }

    /// What clients pin.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        fingerprint(&self.0.cert[0])
    }
}

impl Certificates {
    pub(crate) fn new(own: &Identity) -> Self {
        Self { own: own.clone(), for_browsers: Mutex::default() }
    }

    /// It is made when it is first wanted, and again each day.
    pub(crate) fn for_browsers(&self, now: SystemTime) -> io::Result<Identity> {
        let mut kept = self.for_browsers.lock().unwrap_or_else(PoisonError::into_inner);
        match &*kept {
            Some((made, identity)) if now.duration_since(*made).is_ok_and(|age| age < RENEWED_AFTER) => {
                Ok(identity.clone())
            }
            _ => Ok(kept.insert((now, Identity::short_lived(now)?)).1.clone()),
        }
    }

    /// The settings for these protocols.
    pub(crate) fn tls(self: &Arc<Self>, protocols: &[&[u8]]) -> io::Result<rustls::ServerConfig> {
        let builder = rustls::ServerConfig::builder_with_provider(crypto());
        let builder = builder.with_protocol_versions(&[&rustls::version::TLS13]).map_err(io::Error::other)?;
        let mut tls = builder.with_no_client_auth().with_cert_resolver(self.clone());
        tls.alpn_protocols = protocols.iter().map(|protocol| protocol.to_vec()).collect();
        Ok(tls)
    }
}

impl ResolvesServerCert for Certificates {
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        match hello.alpn().is_some_and(|offered| offered.eq([HTTP_3])) {
            true => self.for_browsers(SystemTime::now()).ok().map(|identity| identity.0),
            false => Some(self.own.0.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_certificate_for_browsers_is_renewed_each_day_and_when_the_clock_goes_back() {
        let start = SystemTime::now();
        let certificates = Certificates::new(&Identity::short_lived(start).unwrap());
        let at = |time| certificates.for_browsers(time).unwrap().fingerprint();
        let first = at(start);
        assert_eq!(at(start + DAY / 2), first);
        let second = at(start + DAY);
        assert_ne!(second, first);
        assert_ne!(at(start), second);
    }
}
