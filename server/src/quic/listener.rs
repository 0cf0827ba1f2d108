//! The relay's end of QUIC: a socket, and the connections that come to it.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use quinn::crypto::rustls::QuicServerConfig;
use quinn_proto::{ConnectionIdGenerator, Endpoint, EndpointConfig, Incoming, RandomConnectionIdGenerator, Transmit};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::driver::EndpointDriver;
use super::{Receiver, Sender, connection, web_transport};
use crate::certificate::{Certificates, HTTP_3};
use crate::fence::Fence;
use intercut_net::quic::{ALPN, Socket, transport};

/// A UDP socket that accepts QUIC connections. Dropping it closes them all.
pub(crate) struct Listener {
    driver: Arc<EndpointDriver>,
    newcomers: mpsc::UnboundedReceiver<Incoming>,
    lanes: JoinSet<()>,
}

/// A connection that has yet to finish its TLS handshake.
pub(crate) struct Handshake {
    driver: Arc<EndpointDriver>,
    address: SocketAddr,
    is_proven: bool,
    /// It must be answered or ignored, so that the endpoint forgets it.
    incoming: Option<Incoming>,
}

/// quinn's usual ids have 24 random bits, and it does not check that a challenge's id is free. With a thousand
/// connections, one newcomer in some thousands would get another's id, and its handshake would hang.
fn connection_ids() -> Box<dyn ConnectionIdGenerator> {
    Box::new(RandomConnectionIdGenerator::new(8))
}

impl Listener {
    /// Binds the port, with a lane for each thread if it can. Call it inside a tokio runtime.
    pub(crate) fn bind(
        address: SocketAddr,
        threads: usize,
        certificates: &Arc<Certificates>,
        fence: Arc<Fence>,
    ) -> io::Result<Self> {
        let tls = certificates.tls(&[ALPN, HTTP_3])?;
        let mut config =
            quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).map_err(io::Error::other)?));
        // Our own clients open one stream. A browser opens one more for its session, and three that HTTP/3 demands.
        let mut transport = transport();
        transport.max_concurrent_bidi_streams(2u8.into()).max_concurrent_uni_streams(3u8.into());
        config.transport_config(Arc::new(transport)).max_incoming(4096).incoming_buffer_size(64 << 10);
        let mut ids = EndpointConfig::default();
        ids.cid_generator(connection_ids);
        let endpoint = Endpoint::new(Arc::new(ids), Some(Arc::new(config)), false, None);
        let driver = Arc::new(EndpointDriver::new(Socket::bind_several(address, threads)?, endpoint, fence));
        // `max_incoming` bounds the queue.
        let (door, newcomers) = mpsc::unbounded_channel();
        let lanes = (0..driver.lanes()).map(|lane| driver.clone().run(lane, door.clone())).collect();
        Ok(Self { driver, newcomers, lanes })
    }

    /// The address that was bound, with the port that the system chose for port 0.
    pub(crate) fn local_address(&self) -> io::Result<SocketAddr> {
        self.driver.socket().io().local_addr()
    }

    /// Whether a packet has come through since the last call. If none has, it sends itself one for the next.
    pub(crate) fn is_reading(&self) -> bool {
        if self.driver.has_routed.swap(false, Relaxed) {
            return true;
        }
        let Ok(own) = self.local_address() else { return false };
        let addresses: &[IpAddr] = match own.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => &[Ipv4Addr::LOCALHOST.into()],
            // A container may lack either family's loopback.
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => {
                &[Ipv6Addr::LOCALHOST.into(), Ipv4Addr::LOCALHOST.to_ipv6_mapped().into()]
            }
            _ => &[own.ip()],
        };
        for address in addresses {
            let mut destination = own;
            destination.set_ip(*address);
            self.driver.send(&Transmit { destination, ecn: None, size: 1, segment_size: None, src_ip: None }, &[0]);
        }
        false
    }

    /// The next connection.
    pub(crate) async fn accept(&mut self) -> Option<Handshake> {
        let incoming = self.newcomers.recv().await?;
        let address = incoming.remote_address();
        let is_proven = incoming.remote_address_validated();
        Some(Handshake { driver: self.driver.clone(), address, is_proven, incoming: Some(incoming) })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.lanes.abort_all();
        for it in std::iter::from_fn(|| self.newcomers.try_recv().ok()) {
            self.driver.shared().endpoint.ignore(it);
        }
        let connections: Vec<_> = self.driver.shared().connections.iter_mut().filter_map(Option::take).collect();
        for connection in &connections {
            connection.change(Instant::now(), |state| state.close("the relay shut down"));
        }
    }
}

impl Handshake {
    /// Where it comes from, which may be forged unless it [is proven](Self::is_proven).
    pub(crate) fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether the client has shown that it can be reached at that address.
    pub(crate) fn is_proven(&self) -> bool {
        self.is_proven
    }

    /// Makes the client prove its address and come again. It costs the relay no memory.
    pub(crate) fn challenge(mut self) {
        self.answer(|endpoint, incoming, bytes| {
            endpoint.retry(incoming, bytes).map_err(|error| endpoint.ignore(error.into_incoming())).ok()
        });
    }

    /// Turns it away with no handshake, and so with no reason. Dropping it does the same.
    pub(crate) fn refuse(self) {}

    /// Finishes the handshake, and waits for the client's stream.
    pub(crate) async fn complete(mut self) -> io::Result<(Sender, Receiver)> {
        let connection = self.driver.accept(self.incoming.take().ok_or(io::ErrorKind::NotConnected)?)?;
        let (sender, mut receiver) = connection::halves(connection);
        let opened = async {
            if receiver.protocol().await? == HTTP_3 {
                web_transport::open_session(&mut receiver).await
            } else {
                receiver.take_stream().await.map(drop)
            }
        };
        opened.await.map_err(io::Error::other)?;
        Ok((sender, receiver))
    }

    fn answer(&mut self, answer: impl FnOnce(&mut Endpoint, Incoming, &mut Vec<u8>) -> Option<Transmit>) {
        let (Some(incoming), mut bytes) = (self.incoming.take(), Vec::new()) else { return };
        let transmit = answer(&mut self.driver.shared().endpoint, incoming, &mut bytes);
        if let Some(transmit) = transmit {
            self.driver.send(&transmit, &bytes);
        }
    }
}

impl Drop for Handshake {
    fn drop(&mut self) {
        self.answer(|endpoint, incoming, bytes| Some(endpoint.refuse(incoming, bytes)));
    }
}

#[cfg(test)]
mod tests {
    /// Among this many ids of 24 bits, some 70 would be repeated.
    #[test]
    fn a_busy_relay_draws_no_connection_id_twice() {
        let mut ids = super::connection_ids();
        let drawn: std::collections::HashSet<_> = (0..50_000).map(|_| ids.generate_cid()).collect();
        assert_eq!(drawn.len(), 50_000);
    }
}
