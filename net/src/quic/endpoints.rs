//! The sockets that connections are dialled from.

use std::collections::BTreeMap;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};

use quinn::{ClientConfig, ConnectError, Connecting, Endpoint, TokioRuntime};

use super::Socket;

/// One socket for each local address. Each takes 3 MB, so all of a relay's matches share them to reach their spares.
#[derive(Default)]
pub struct Endpoints(Mutex<BTreeMap<IpAddr, Endpoint>>);

impl Endpoints {
    pub(super) fn connect(
        &self,
        config: ClientConfig,
        to: SocketAddr,
        name: &str,
    ) -> io::Result<(Endpoint, Connecting)> {
        let local = match (to.is_ipv4(), to.ip().is_loopback()) {
            (true, true) => Ipv4Addr::LOCALHOST.into(),
            (true, false) => Ipv4Addr::UNSPECIFIED.into(),
            (false, true) => Ipv6Addr::LOCALHOST.into(),
            (false, false) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let mut endpoints = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let endpoint = endpoints.remove(&local).map_or_else(|| open(local), Ok)?;
        let connecting = endpoint.connect_with(config, to, name);
        if !matches!(connecting, Err(ConnectError::EndpointStopping)) {
            endpoints.insert(local, endpoint.clone());
        }
        Ok((endpoint, connecting.map_err(io::Error::other)?))
    }
}

fn open(local: IpAddr) -> io::Result<Endpoint> {
    let socket = Arc::new(Socket::bind((local, 0).into())?);
    Endpoint::new_with_abstract_socket(Default::default(), None, socket, Arc::new(TokioRuntime))
}
