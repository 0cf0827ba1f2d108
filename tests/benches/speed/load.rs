//! A thousand players on one thread. Each checks that every turn arrives.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use intercut_net::relay::Output;
use intercut_net::{Invite, Link, Options};
use rustls::pki_types::CertificateDer;

use crate::game::{Order, Tally};

pub(crate) const CONNECTIONS: usize = 1000;
pub(crate) const ALPN: &[u8] = b"intercut";
/// What QUIC adds to a datagram: its header, its tag and an acknowledgement.
pub(crate) const QUIC_BYTES: usize = 34;
/// A player's datagram with a hash, and with an order.
const REPLY_BYTES: [usize; 2] = [18, 24];

/// What all the players have seen.
#[derive(Default)]
pub(crate) struct Counts {
    /// Players who have had their first turn.
    pub(crate) playing: AtomicU64,
    pub(crate) turns: AtomicU64,
    /// Turns that never came, and players who were cut off.
    pub(crate) lost: AtomicU64,
}

pub(crate) fn runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

pub(crate) fn socket() -> UdpSocket {
    let socket = socket2::Socket::from(UdpSocket::bind("127.0.0.1:0").unwrap());
    socket.set_recv_buffer_size(4 << 20).and_then(|()| socket.set_nonblocking(true)).unwrap();
    socket.into()
}

pub(crate) fn endpoint(server: Option<quinn::ServerConfig>) -> quinn::Endpoint {
    quinn::Endpoint::new(Default::default(), server, socket(), Arc::new(quinn::TokioRuntime)).unwrap()
}

/// Intercut's settings, as far as they decide which packets are sent.
pub(crate) fn transport() -> Arc<quinn::TransportConfig> {
    let (mut config, mut acknowledgements) = (quinn::TransportConfig::default(), quinn::AckFrequencyConfig::default());
    acknowledgements.ack_eliciting_threshold(16u8.into()).max_ack_delay(Some(Duration::from_millis(100)));
    config.mtu_discovery_config(None).initial_rtt(Duration::from_millis(100));
    config.ack_frequency_config(Some(acknowledgements));
    Arc::new(config)
}

#[allow(deprecated, reason = "it is the provider that Intercut uses")]
pub(crate) fn crypto() -> Arc<rustls::crypto::CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

pub(crate) fn dialler(certificate: CertificateDer<'static>) -> quinn::Endpoint {
    let (mut roots, mut endpoint) = (rustls::RootCertStore::empty(), endpoint(None));
    roots.add(certificate).unwrap();
    let mut tls = rustls::ClientConfig::builder_with_provider(crypto())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    tls.alpn_protocols = vec![ALPN.into()];
    let mut config =
        quinn::ClientConfig::new(Arc::new(quinn::crypto::rustls::QuicClientConfig::try_from(tls).unwrap()));
    config.transport_config(transport());
    endpoint.set_default_client_config(config);
    endpoint
}

/// A real link and a real session, which hashes every tick and orders on one in four.
pub(crate) async fn player(connection: quinn::Connection, invite: Invite, counts: Arc<Counts>) -> Option<()> {
    let (mut writer, mut reader) = connection.open_bi().await.ok()?;
    let (link, clock, mut session) = (Link::join::<Tally>(&invite, Options::new()).unwrap(), Instant::now(), None);
    let mut heartbeat = tokio::time::interval(Duration::from_secs(1));
    loop {
        session = session.or_else(|| link.poll_session::<Tally>().unwrap());
        // A clock that is ahead runs each turn as it comes, which saves a timer.
        while let Some(session) = &mut session
            && session.step(clock.elapsed() + Duration::from_secs(1)).ok()?
        {
            let (tick, seat) = (session.simulation().tick().get() as usize, session.seat()?.index());
            counts.playing.fetch_add((tick == 0).into(), Relaxed);
            counts.turns.fetch_add(1, Relaxed);
            if (tick + seat).is_multiple_of(4) {
                send(&link, clock, &connection, &mut writer).await?;
                session.order(&Order::new(seat, tick)).ok()?;
            }
        }
        send(&link, clock, &connection, &mut writer).await?;
        tokio::select! {
            biased;
            datagram = connection.read_datagram() => link.handle_datagram(clock.elapsed(), &datagram.ok()?),
            chunk = reader.read_chunk(usize::MAX, true) => link.handle_stream(clock.elapsed(), &chunk.ok()??.bytes),
            _ = heartbeat.tick() => {}
        }
    }
}

/// An order comes between two ticks, so it must not share a packet with a hash.
async fn send(
    link: &Link,
    clock: Instant,
    connection: &quinn::Connection,
    writer: &mut quinn::SendStream,
) -> Option<()> {
    while let Some(output) = link.poll_output(clock.elapsed()) {
        match output {
            Output::Datagram(bytes) => connection.send_datagram(bytes.into()).ok()?,
            Output::Stream(bytes) => writer.write_all(&bytes).await.ok()?,
            _ => return None,
        }
    }
    tokio::task::yield_now().await;
    Some(())
}

/// Counts a floor's datagram, and gives the sizes of what a player would send back.
fn replies(datagram: &[u8], next: &mut u32, counts: &Counts) -> impl Iterator<Item = usize> + use<> {
    let tick = u32::from_le_bytes(*datagram.first_chunk().unwrap());
    counts.playing.fetch_add((*next == 0).into(), Relaxed);
    counts.turns.fetch_add(1, Relaxed);
    counts.lost.fetch_add(tick.saturating_sub(std::mem::replace(next, tick + 1)).into(), Relaxed);
    REPLY_BYTES.into_iter().take(if tick.is_multiple_of(4) { 2 } else { 1 })
}

pub(crate) async fn bare_player(connection: quinn::Connection, counts: Arc<Counts>) -> Option<()> {
    let mut next = 0;
    loop {
        for size in replies(&connection.read_datagram().await.ok()?, &mut next, &counts) {
            connection.send_datagram(vec![0; size].into()).ok()?;
            tokio::task::yield_now().await;
        }
    }
}

pub(crate) async fn raw_player(server: SocketAddr, counts: Arc<Counts>) -> Option<()> {
    let (socket, mut next, mut buffer) = (tokio::net::UdpSocket::bind("127.0.0.1:0").await.ok()?, 0, [0; 256]);
    socket.send_to(&[0], server).await.ok()?;
    loop {
        let length = socket.recv(&mut buffer).await.ok()?;
        for size in replies(&buffer[..length], &mut next, &counts) {
            socket.send_to(&buffer[..size + QUIC_BYTES], server).await.ok()?;
        }
    }
}
