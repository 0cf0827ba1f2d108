//! The relay's end: a certificate, a socket, and the connections that come to it.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;

use quinn::crypto::rustls::QuicServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::{ALPN, Receiver, Sender, crypto, endpoint, pipe, transport, trust};
use crate::Fingerprint;

/// A certificate chain and its private key.
pub struct Identity {
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
}

impl Identity {
    /// Reads PEM text that holds the relay's certificate and any that vouch for it, and text that holds its key.
    pub fn from_pem(chain: &[u8], key: &[u8]) -> io::Result<Self> {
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
    pub fn fingerprint(&self) -> Fingerprint {
        trust::fingerprint(&self.chain[0])
    }
}

/// A UDP socket that accepts QUIC connections.
pub struct Listener(quinn::Endpoint);

/// A connection that has yet to finish its TLS handshake.
pub struct Handshake(quinn::Incoming);

impl Listener {
    /// Binds the socket. Call it inside a tokio runtime.
    pub fn bind(address: SocketAddr, identity: Identity) -> io::Result<Self> {
        let mut tls = rustls::ServerConfig::builder_with_provider(crypto())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .and_then(|builder| builder.with_no_client_auth().with_single_cert(identity.chain, identity.key))
            .map_err(io::Error::other)?;
        tls.alpn_protocols = vec![ALPN.to_vec()];
        let mut config =
            quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).map_err(io::Error::other)?));
        config.transport_config(transport(1)).max_incoming(4096).incoming_buffer_size(64 << 10);
        endpoint(address, Some(config)).map(Self)
    }

    /// The address that was bound, with the port that the system chose for port 0.
    pub fn local_address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    /// The next connection, or none once the listener is closed.
    pub async fn accept(&self) -> Option<Handshake> {
        self.0.accept().await.map(Handshake)
    }

    /// Closes every connection, and waits until their peers have been told.
    pub async fn close(&self) {
        self.0.close(0u8.into(), b"the relay shut down");
        self.0.wait_idle().await;
    }
}

impl Handshake {
    /// Where it comes from, which may be forged unless it [is proven](Self::is_proven).
    pub fn address(&self) -> SocketAddr {
        self.0.remote_address()
    }

    /// Whether the client has shown that it can be reached at that address.
    pub fn is_proven(&self) -> bool {
        self.0.remote_address_validated()
    }

    /// Makes the client prove its address and come again. It costs the relay no memory.
    pub fn challenge(self) {
        let _ = self.0.retry();
    }

    /// Turns it away with no handshake, and so with no reason.
    pub fn refuse(self) {
        self.0.refuse();
    }

    /// Finishes the handshake, and waits for the client's stream.
    pub async fn complete(self) -> io::Result<(Sender, Receiver)> {
        let connection = self.0.await?;
        let streams = connection.accept_bi().await?;
        Ok(pipe::open(connection, streams))
    }
}
