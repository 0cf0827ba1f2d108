//! The UDP socket of both ends.
//!
//! quinn's own needs socket options for ECN and for a packet's local address. Wine, and so Steam's Proton, lacks some of
//! them. QUIC can do without, so where they are refused this sends and receives plain datagrams.

use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit, UdpSocketState};
use quinn::{AsyncUdpSocket, UdpPoller};
use socket2::SockRef;
use tokio::io::Interest;

const BUFFER_BYTES: usize = 4 << 20;

/// It sends one packet at a time.
#[derive(Debug)]
pub struct Socket {
    io: tokio::net::UdpSocket,
    options: Option<UdpSocketState>,
}

impl Socket {
    /// A bound socket with large buffers. Call it inside a tokio runtime.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        Self::bind_with(address, |_| Ok(()))
    }

    /// Up to `count` sockets on one port, among which the system shares out the peers. Only Linux does that, so elsewhere
    /// there is one.
    pub fn bind_several(address: SocketAddr, count: usize) -> io::Result<Vec<Self>> {
        // The first is bound by itself, so that it fails if another program has the port.
        let first = Self::bind(address)?;
        let mut sockets = Vec::with_capacity(count);
        sockets.push(first);
        #[cfg(target_os = "linux")]
        for _ in 1..count {
            SockRef::from(&sockets[0].io).set_reuse_port(true)?;
            sockets.push(Self::bind_with(sockets[0].io.local_addr()?, |socket| socket.set_reuse_port(true))?);
        }
        Ok(sockets)
    }

    fn bind_with(address: SocketAddr, prepare: fn(&socket2::Socket) -> io::Result<()>) -> io::Result<Self> {
        let socket = socket2::Socket::new(socket2::Domain::for_address(address), socket2::Type::DGRAM, None)?;
        prepare(&socket)?;
        // The system may grant less, and the defaults still work.
        let _ = (socket.set_recv_buffer_size(BUFFER_BYTES), socket.set_send_buffer_size(BUFFER_BYTES));
        if address.is_ipv6() {
            // So that `[::]` serves both families wherever the system can.
            let _ = socket.set_only_v6(false);
        }
        socket.bind(&address.into())?;
        socket.set_nonblocking(true)?;
        let options = UdpSocketState::new((&socket).into())
            .inspect_err(|error| tracing::debug!(%error, "a socket option was refused, so datagrams are plain"))
            .ok();
        Ok(Self { io: tokio::net::UdpSocket::from_std(socket.into())?, options })
    }

    /// For its address, and to wait until it is readable.
    pub fn io(&self) -> &tokio::net::UdpSocket {
        &self.io
    }

    /// A packet for which the socket has no room is lost, as it could be anywhere on its way.
    pub fn send(&self, transmit: &Transmit<'_>) {
        // Any other error is about one packet or one peer too.
        let _ = match &self.options {
            Some(options) => options.send((&self.io).into(), transmit),
            None => SockRef::from(&self.io).send_to(transmit.contents, &transmit.destination.into()).map(drop),
        };
    }

    /// Reads what is waiting, and says how many buffers it filled.
    pub fn receive(&self, buffers: &mut [IoSliceMut<'_>], metas: &mut [RecvMeta]) -> io::Result<usize> {
        if let Some(options) = &self.options {
            return options.recv((&self.io).into(), buffers, metas);
        }
        let mut count = 0;
        for (buffer, meta) in buffers.iter_mut().zip(metas) {
            match self.io.try_recv_from(buffer) {
                Ok((len, addr)) => *meta = RecvMeta { addr, len, stride: len, ecn: None, dst_ip: None },
                Err(error) if count == 0 => return Err(error),
                Err(_) => break,
            }
            count += 1;
        }
        Ok(count)
    }
}

impl AsyncUdpSocket for Socket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritable)
    }

    fn try_send(&self, transmit: &Transmit<'_>) -> io::Result<()> {
        self.send(transmit);
        Ok(())
    }

    fn poll_recv(
        &self,
        cx: &mut Context<'_>,
        buffers: &mut [IoSliceMut<'_>],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        loop {
            ready!(self.io.poll_recv_ready(cx))?;
            if let Ok(count) = self.io.try_io(Interest::READABLE, || self.receive(buffers, metas)) {
                return Poll::Ready(Ok(count));
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.io.local_addr()
    }

    fn max_receive_segments(&self) -> usize {
        self.options.as_ref().map_or(1, UdpSocketState::gro_segments)
    }

    fn may_fragment(&self) -> bool {
        self.options.as_ref().is_none_or(UdpSocketState::may_fragment)
    }
}

/// No packet waits for room, so no connection waits for another that shares its socket.
#[derive(Debug)]
struct AlwaysWritable;

impl UdpPoller for AlwaysWritable {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
