//! The players of a load, each of which checks that every turn arrives, and their transport's settings.

use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use intercut_net::relay::Output;
use intercut_net::{Invite, Link, Options, Session};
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
    pub(crate) is_over: AtomicBool,
}

pub(crate) fn runtime() -> tokio::runtime::Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap()
}

pub(crate) fn socket() -> UdpSocket {
    let socket = socket2::Socket::from(UdpSocket::bind("127.0.0.1:0").unwrap());
    socket.set_recv_buffer_size(4 << 20).and_then(|()| socket.set_nonblocking(true)).unwrap();
    socket.into()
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

pub(crate) fn client_config(certificate: CertificateDer<'static>) -> quinn::ClientConfig {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(certificate).unwrap();
    let tls = rustls::ClientConfig::builder_with_provider(crypto()).with_safe_default_protocol_versions().unwrap();
    let mut tls = tls.with_root_certificates(roots).with_no_client_auth();
    tls.alpn_protocols = vec![ALPN.into()];
    let mut config =
        quinn::ClientConfig::new(Arc::new(quinn::crypto::rustls::QuicClientConfig::try_from(tls).unwrap()));
    config.transport_config(transport());
    config
}

pub(crate) enum Player {
    /// A real link and a real session, which hashes every tick and orders on one in four.
    Real(Link, Option<Box<Session<Tally>>>),
    /// A floor's player, and the tick that it expects.
    Bare(u32),
}

impl Player {
    pub(crate) fn new(invite: Option<&Invite>) -> Self {
        invite.map_or(Self::Bare(0), |invite| Self::Real(Link::join::<Tally>(invite, Options::new()).unwrap(), None))
    }

    /// Takes what has come, if anything, and answers. Each datagram gets a packet of its own.
    pub(crate) fn hear(&mut self, now: Duration, heard: Option<Output>, counts: &Counts, mut send: impl FnMut(Output)) {
        let (link, session) = match (self, heard) {
            (Self::Bare(next), Some(Output::Datagram(bytes))) => {
                return replies(&bytes, next, counts).for_each(|size| send(Output::Datagram(vec![0; size])));
            }
            (Self::Bare(_), _) => return,
            (Self::Real(link, session), heard) => {
                match heard {
                    Some(Output::Datagram(bytes)) => link.handle_datagram(now, &bytes),
                    Some(Output::Stream(bytes)) => link.handle_stream(now, &bytes),
                    _ => {}
                }
                (link, session)
            }
        };
        *session = session.take().or_else(|| link.poll_session().unwrap().map(Box::new));
        // A clock that is ahead runs each turn as it comes, which saves a timer.
        while let Some(session) = session
            && session.step(now + Duration::from_secs(1)).unwrap()
        {
            let (tick, seat) = (session.simulation().tick().get() as usize, session.seat().unwrap().index());
            counts.playing.fetch_add((tick == 0).into(), Relaxed);
            counts.turns.fetch_add(1, Relaxed);
            if (tick + seat).is_multiple_of(4) {
                std::iter::from_fn(|| link.poll_output(now)).for_each(&mut send);
                session.order(&Order::new(seat, tick)).unwrap();
            }
        }
        std::iter::from_fn(|| link.poll_output(now)).for_each(send);
    }
}

/// Counts a floor's datagram, and gives the sizes of what a player would send back.
fn replies(datagram: &[u8], next: &mut u32, counts: &Counts) -> impl Iterator<Item = usize> + use<> {
    let tick = u32::from_le_bytes(*datagram.first_chunk().unwrap());
    counts.playing.fetch_add((*next == 0).into(), Relaxed);
    counts.turns.fetch_add(1, Relaxed);
    counts.lost.fetch_add(tick.saturating_sub(std::mem::replace(next, tick + 1)).into(), Relaxed);
    REPLY_BYTES.into_iter().take(if tick.is_multiple_of(4) { 2 } else { 1 })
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
