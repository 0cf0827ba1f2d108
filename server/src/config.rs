//! How to run a relay.

use std::fmt;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use intercut_net::relay::Terms;
use intercut_net::{DEFAULT_PORT, RelayAddress};

const MAX_THREADS: usize = 256;

/// How to run a relay. Each setter names its default.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) listen: SocketAddr,
    pub(crate) public_address: Option<RelayAddress>,
    pub(crate) data: Option<PathBuf>,
    pub(crate) certificate: Option<[PathBuf; 2]>,
    pub(crate) host_key: Option<Secret>,
    pub(crate) terms: Terms,
    pub(crate) threads: usize,
    pub(crate) max_matches: usize,
    pub(crate) max_connections: usize,
    pub(crate) max_per_address: usize,
    pub(crate) connects_per_second: u32,
    pub(crate) max_disk: u64,
    pub(crate) retention: Option<Duration>,
    pub(crate) metrics: Option<SocketAddr>,
    pub(crate) web: Option<PathBuf>,
    pub(crate) agones_port: Option<u16>,
    pub(crate) allocation_timeout: Duration,
    pub(crate) dropped_diagnostics: Option<fn() -> u64>,
}

/// Text that `Debug` hides.
#[derive(Clone)]
pub(crate) struct Secret(pub(crate) String);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: ([127, 0, 0, 1], DEFAULT_PORT).into(),
            public_address: None,
            data: None,
            certificate: None,
            host_key: None,
            terms: Terms::new(),
            threads: 1,
            max_matches: 500,
            max_connections: 2000,
            max_per_address: 64,
            connects_per_second: 20,
            max_disk: 10 << 30,
            retention: None,
            metrics: None,
            web: None,
            agones_port: None,
            allocation_timeout: Duration::from_secs(60),
            dropped_diagnostics: None,
        }
    }
}

impl Config {
    /// A relay on `127.0.0.1:7420` that keeps nothing: it has a new certificate each time, and writes no logs.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the address, for UDP and for TCP. Port 0 picks a free one. Off loopback, hosts need a [key](crate::Relay::host_key).
    #[must_use]
    pub fn with_listen(self, listen: SocketAddr) -> Self {
        Self { listen, ..self }
    }

    /// Sets the host and port that invites carry.
    #[must_use]
    pub fn with_public_address(self, address: RelayAddress) -> Self {
        Self { public_address: Some(address), ..self }
    }

    /// Keeps the certificate and a log of every match in this folder, and resumes the matches that it holds.
    #[must_use]
    pub fn with_data(self, folder: impl Into<PathBuf>) -> Self {
        Self { data: Some(folder.into()), ..self }
    }

    /// Uses a certificate chain and its private key from PEM files, in place of its own.
    #[must_use]
    pub fn with_certificate(self, chain: impl Into<PathBuf>, key: impl Into<PathBuf>) -> Self {
        Self { certificate: Some([chain.into(), key.into()]), ..self }
    }

    /// Makes hosts show this key, also on loopback.
    #[must_use]
    pub fn with_host_key(self, key: impl Into<String>) -> Self {
        Self { host_key: Some(Secret(key.into())), ..self }
    }

    /// Sets each match's timeouts and caps.
    #[must_use]
    pub fn with_terms(self, terms: Terms) -> Self {
        Self { terms, ..self }
    }

    /// Sets how many threads serve matches, up to 256: one. With 0, there is one for each core.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self { threads: if threads == 0 { cores() } else { threads }.min(MAX_THREADS), ..self }
    }

    /// Caps the matches at once: 500.
    #[must_use]
    pub fn with_max_matches(self, max_matches: usize) -> Self {
        Self { max_matches, ..self }
    }

    /// Caps the connections at once: 2,000.
    #[must_use]
    pub fn with_max_connections(self, max_connections: usize) -> Self {
        Self { max_connections, ..self }
    }

    /// Caps the connections from one IPv4 address or IPv6 /64: 64.
    #[must_use]
    pub fn with_max_per_address(self, max_per_address: usize) -> Self {
        Self { max_per_address, ..self }
    }

    /// Caps the new connections a second from one address: 20. It may make its whole share at once.
    #[must_use]
    pub fn with_connect_rate(self, per_second: u32) -> Self {
        Self { connects_per_second: per_second.max(1), ..self }
    }

    /// Caps the bytes in the data folder: 10 GiB. At nine tenths no match is made, and at the cap matches pause.
    #[must_use]
    pub fn with_max_disk(self, bytes: u64) -> Self {
        Self { max_disk: bytes, ..self }
    }

    /// Deletes the log of a match this long after its last turn. Otherwise logs are kept for ever.
    #[must_use]
    pub fn with_retention(self, age: Duration) -> Self {
        Self { retention: Some(age), ..self }
    }

    /// Serves `/metrics`, `/healthz` and `/readyz` over HTTP at this address.
    #[must_use]
    pub fn with_metrics(self, address: SocketAddr) -> Self {
        Self { metrics: Some(address), ..self }
    }

    /// Serves the files in this folder over HTTP, on the relay's own port. Hosts are then given links to its page.
    #[must_use]
    pub fn with_web(self, folder: impl Into<PathBuf>) -> Self {
        Self { web: Some(folder.into()), ..self }
    }

    /// Runs as an Agones game server, whose sidecar's REST interface is at this port on loopback.
    #[must_use]
    pub fn with_agones(self, port: u16) -> Self {
        Self { agones_port: Some(port), ..self }
    }

    /// Sets how long an Agones allocation keeps its place for a host who has yet to come: one minute.
    #[must_use]
    pub fn with_allocation_timeout(self, timeout: Duration) -> Self {
        Self { allocation_timeout: timeout, ..self }
    }

    /// Tells the metrics how to count the program's dropped diagnostics.
    #[must_use]
    #[doc(hidden)]
    pub fn with_dropped_diagnostics(self, count: fn() -> u64) -> Self {
        Self { dropped_diagnostics: Some(count), ..self }
    }
}
