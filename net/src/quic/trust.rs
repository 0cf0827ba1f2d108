//! How a client knows its relay: by the fingerprint in the address, or else by the system's roots.

use std::sync::{Arc, LazyLock, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, Error, SignatureScheme};

use super::crypto;
use crate::Fingerprint;

/// What clients pin.
pub fn fingerprint(certificate: &CertificateDer<'_>) -> Fingerprint {
    let digest = ring::digest::digest(&ring::digest::SHA256, certificate);
    Fingerprint(std::array::from_fn(|index| digest.as_ref()[index]))
}

/// The client's TLS settings. If a pinned relay shows another certificate, `impostor` is set to it.
pub(super) fn client_config(
    pin: Option<Fingerprint>,
    alpn: &[u8],
    impostor: Arc<OnceLock<Fingerprint>>,
) -> Result<rustls::ClientConfig, Error> {
    let builder =
        rustls::ClientConfig::builder_with_provider(crypto()).with_protocol_versions(&[&rustls::version::TLS13])?;
    let builder = match pin {
        Some(expected) => {
            let algorithms = crypto().signature_verification_algorithms;
            builder.dangerous().with_custom_certificate_verifier(Arc::new(Pin { expected, impostor, algorithms }))
        }
        None => builder.with_root_certificates(SYSTEM_ROOTS.clone()),
    };
    let mut config = builder.with_no_client_auth();
    config.alpn_protocols = vec![alpn.to_vec()];
    // These settings serve one connection, so a cache of sessions would only take up memory.
    config.resumption = rustls::client::Resumption::disabled();
    Ok(config)
}

/// Loading them takes long enough to hold up a turn, so it is done once.
static SYSTEM_ROOTS: LazyLock<Arc<rustls::RootCertStore>> = LazyLock::new(|| {
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    Arc::new(roots)
});

/// Accepts one certificate, from a peer that proves it holds the key.
#[derive(Debug)]
struct Pin {
    expected: Fingerprint,
    impostor: Arc<OnceLock<Fingerprint>>,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Pin {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let found = fingerprint(certificate);
        if found != self.expected {
            let _ = self.impostor.set(found);
            return Err(CertificateError::ApplicationVerificationFailure.into());
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
