//! The adapter between a session and real sockets, and all that a relay shares with it.
//!
//! Games need nothing from here: `Session::connect` uses it by itself. Its public items are for `intercut-server`
//! alone, and are no part of the API.

mod congestion;
mod dialer;
mod driver;
mod endpoints;
mod pipe;
mod routes;
mod socket;
mod trust;
pub mod websocket;

use std::sync::Arc;
use std::time::Duration;

pub use dialer::{Connection, Dialer};
pub use endpoints::Endpoints;
pub use pipe::{Input, Receiver, Sender};
pub use socket::Socket;
pub use trust::fingerprint;

/// The version is not part of it: the stream's first bytes carry that, so that a mismatch can be explained.
pub const ALPN: &[u8] = b"intercut";

/// Small queues: a datagram that has to wait is better lost, since the next repeats it. The peer may open no stream.
pub fn transport() -> quinn::TransportConfig {
    // Each end sends something on every tick, and an acknowledgement that waits for that needs no packet of its own.
    let mut config = quinn::TransportConfig::default();
    let mut acknowledgements = quinn::AckFrequencyConfig::default();
    acknowledgements.ack_eliciting_threshold(16u8.into()).max_ack_delay(Some(Duration::from_millis(100)));
    config
        .ack_frequency_config(Some(acknowledgements))
        .congestion_controller_factory(Arc::new(congestion::FlooredCubic))
        .max_concurrent_bidi_streams(0u8.into())
        .max_concurrent_uni_streams(0u8.into())
        .stream_receive_window((1u32 << 20).into())
        .receive_window((1u32 << 20).into())
        .send_window(512 << 10)
        .datagram_receive_buffer_size(Some(256 << 10))
        .datagram_send_buffer_size(32 << 10)
        .initial_rtt(Duration::from_millis(100))
        .max_idle_timeout(Some(quinn::VarInt::from_u32(15_000).into()))
        .mtu_discovery_config(None);
    config
}

/// The cryptography of both ends.
#[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds with only a C compiler")]
pub fn crypto() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}
