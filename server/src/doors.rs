//! The relay's two sockets, which share a port number, and the loop that takes what comes to them.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use crate::certificate::{Certificates, Identity};
use crate::fence::Fence;
use crate::limiter::Denial;
use crate::quic::{Handshake, Listener};
use crate::state::RelayState;
use crate::web::{Folder, Site};
use crate::{connection, metrics, wire};

/// For port 0, this many free UDP ports are tried in search of one that is free for TCP too.
const PORT_TRIES: usize = 8;
/// How long TCP is left alone after an error. The process may be out of files.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

pub(crate) struct Doors {
    pub(crate) udp: Listener,
    pub(crate) tcp: io::Result<TcpListener>,
    site: Arc<Site>,
}

impl Doors {
    /// Call it inside a tokio runtime. Only a failure to bind UDP is an error.
    pub(crate) fn open(
        address: SocketAddr,
        threads: usize,
        identity: &Identity,
        folder: Option<Folder>,
        fence: &Arc<Fence>,
    ) -> io::Result<Self> {
        let certificates = Arc::new(Certificates::new(identity));
        let site = Arc::new(Site::new(certificates.clone(), folder)?);
        let mut tries = if address.port() == 0 { PORT_TRIES } else { 1 };
        loop {
            let udp = Listener::bind(address, threads, &certificates, fence.clone())?;
            let tcp = bind_tcp(udp.local_address()?);
            tries -= 1;
            if tcp.is_ok() || tries == 0 {
                return Ok(Self { udp, tcp, site });
            }
        }
    }

    /// Runs until it is dropped.
    pub(crate) async fn serve(&mut self, relay: &Arc<RelayState>, connections: &mut JoinSet<()>) {
        let mut beats = tokio::time::interval(metrics::BEAT);
        loop {
            tokio::select! {
                Some(handshake) = self.udp.accept() => take_quic(handshake, relay, connections),
                (stream, from) = accept(self.tcp.as_ref().ok()) => {
                    // TCP's own handshake has proved the address.
                    if let Ok(pass) = relay.limiter.pass(from.ip(), true) {
                        connections.spawn(self.site.clone().serve(stream, pass, relay.clone()));
                    }
                }
                Some(_) = connections.join_next() => {}
                _ = beats.tick() => if self.udp.is_reading() {
                    relay.metrics.beat();
                },
            }
            // A flood of handshakes must not hold up the timers.
            tokio::task::consume_budget().await;
        }
    }
}

fn take_quic(handshake: Handshake, relay: &Arc<RelayState>, connections: &mut JoinSet<()>) {
    match relay.limiter.pass(handshake.address().ip(), handshake.is_proven()) {
        Ok(pass) => {
            let handshake = async { handshake.complete().await.map(wire::over_quic) };
            connections.spawn(connection::serve(handshake, pass, relay.clone()));
        }
        Err(Denial::Unproven) => _ = relay.fence.run(|| handshake.challenge()),
        Err(Denial::TooMany) => _ = relay.fence.run(|| handshake.refuse()),
    }
}

async fn accept(listener: Option<&TcpListener>) -> (TcpStream, SocketAddr) {
    let Some(listener) = listener else { return std::future::pending().await };
    loop {
        match listener.accept().await {
            Ok(accepted) => return accepted,
            Err(_) => tokio::time::sleep(ACCEPT_PAUSE).await,
        }
    }
}

fn bind_tcp(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = socket2::Socket::new(socket2::Domain::for_address(address), socket2::Type::STREAM, None)?;
    // A restart must not wait for its old connections to expire. On Windows it need not, and this would let two share a port.
    socket.set_reuse_address(cfg!(unix))?;
    if address.is_ipv6() {
        // So that `[::]` serves both families wherever the system can.
        let _ = socket.set_only_v6(false);
    }
    socket.bind(&address.into())?;
    socket.listen(1024)?;
    socket.set_nonblocking(true)?;
    TcpListener::from_std(socket.into())
}
