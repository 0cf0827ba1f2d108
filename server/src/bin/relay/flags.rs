//! The relay's command line.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use intercut_net::RelayAddress;
use intercut_server::{Config, Terms};

/// Seals the turns of Intercut matches, compares the players' hashes, and keeps a log of each match.
///
/// SIGTERM drains it: it makes no new match, hands over those that have a spare, and exits after the last.
/// Ctrl-C, or a second SIGTERM, stops it at once.
/// A relay that starts on the same data folder resumes the matches that were running.
#[derive(Parser)]
#[command(name = "intercut-relay", version)]
#[command(after_help = "Examples:
  intercut-relay
  intercut-relay --web client/web/dist
  intercut-relay --listen '[::]:7420' --public-address relay.example.org:7420 --metrics 127.0.0.1:9420
  intercut-relay --completions bash > ~/.local/share/bash-completion/completions/intercut-relay")]
pub(crate) struct Flags {
    /// The address to listen on, by UDP and by TCP. Port 0 picks a free one, and [::] serves both IPv6 and IPv4
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7420")]
    pub(crate) listen: SocketAddr,
    /// The host and port that invites carry
    #[arg(long, value_name = "HOST:PORT")]
    public_address: Option<RelayAddress>,
    /// The folder for the certificate and the matches' logs
    #[arg(long, value_name = "DIR", default_value = "intercut-data")]
    pub(crate) data: PathBuf,
    /// The key that hosts must show. Off loopback, one is made and printed if none is given
    #[arg(long, value_name = "KEY", env = "INTERCUT_HOST_KEY", hide_env_values = true)]
    pub(crate) host_key: Option<String>,
    /// A PEM file with the certificate and any that vouch for it
    #[arg(long, value_name = "FILE", requires = "key")]
    cert: Option<PathBuf>,
    /// A PEM file with that certificate's private key
    #[arg(long, value_name = "FILE", requires = "cert")]
    key: Option<PathBuf>,
    /// Serve the page in this folder, such as client/web/dist, so that an invite can be a link
    #[arg(long, value_name = "DIR")]
    pub(crate) web: Option<PathBuf>,
    /// Serve /metrics, /healthz and /readyz over HTTP
    #[arg(long, value_name = "ADDRESS")]
    metrics: Option<SocketAddr>,
    /// How many threads serve matches. 0 is one for each core
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(..=256))]
    threads: u16,
    /// Run as an Agones game server
    #[arg(long)]
    agones: bool,
    /// The port of the Agones sidecar, on loopback
    #[arg(long, value_name = "PORT", env = "AGONES_SDK_HTTP_PORT", default_value_t = 9358)]
    agones_port: u16,
    /// Print one JSON object per line
    #[arg(long)]
    pub(crate) json: bool,
    /// Print a script that completes these flags in a shell, and exit
    #[arg(long, value_name = "SHELL")]
    pub(crate) completions: Option<clap_complete::Shell>,

    /// How long a lobby waits for every human seat before its match starts without some
    #[arg(long, help_heading = "Times", value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    lobby_timeout: Duration,
    /// How long a match that has lost every player waits for one to return
    #[arg(long, help_heading = "Times", value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    return_timeout: Duration,
    /// How long each player may keep a match paused, in all
    #[arg(long, help_heading = "Times", value_name = "SECONDS", default_value = "180", value_parser = seconds)]
    pause_budget: Duration,
    /// How long a drain waits for the last match
    #[arg(long, help_heading = "Times", value_name = "SECONDS", default_value = "7200", value_parser = seconds)]
    pub(crate) drain_timeout: Duration,
    /// How long an Agones allocation keeps its place for a host who has yet to come
    #[arg(long, help_heading = "Times", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    allocation_timeout: Duration,
    /// Delete the log of a match this long after its last turn [default: never]
    #[arg(long, help_heading = "Times", value_name = "DAYS", value_parser = |text: &str| time(text, 86_400.0))]
    retain_days: Option<Duration>,

    /// Matches at once, with those that it is the spare of
    #[arg(long, help_heading = "Caps", value_name = "N", default_value_t = 500)]
    max_matches: usize,
    /// Connections at once
    #[arg(long, help_heading = "Caps", value_name = "N", default_value_t = 2000)]
    max_connections: usize,
    /// Connections from one IPv4 address or IPv6 /64
    #[arg(long, help_heading = "Caps", value_name = "N", default_value_t = 64)]
    max_per_address: usize,
    /// New connections a second from one address
    #[arg(long, help_heading = "Caps", value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    max_connect_rate: u32,
    /// Packets a second from one client
    #[arg(long, help_heading = "Caps", value_name = "N", default_value_t = 3000, value_parser = clap::value_parser!(u32).range(100..))]
    max_packet_rate: u32,
    /// The data folder. At nine tenths no match is made, and at the cap matches pause
    #[arg(long, help_heading = "Caps", value_name = "SIZE", default_value = "10GiB", value_parser = size)]
    max_disk: u64,
    /// One match's log, up to 2GiB
    #[arg(long, help_heading = "Caps", value_name = "SIZE", default_value = "256MiB", value_parser = size)]
    max_log: u64,
    /// A snapshot that is passed on to joiners
    #[arg(long, help_heading = "Caps", value_name = "SIZE", default_value = "32MiB", value_parser = size)]
    max_snapshot: u64,
    /// What may be on its way to a client that is slow to read, from 64KiB
    #[arg(long, help_heading = "Caps", value_name = "SIZE", default_value = "256KiB", value_parser = size)]
    max_backlog: u64,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    time(text, 1.0)
}

fn time(text: &str, unit: f64) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|number: f64| Duration::try_from_secs_f64(number * unit).ok());
    time.filter(|time| time.as_secs() < 1 << 32).ok_or("this must be a number, from 0 up")
}

fn size(text: &str) -> Result<u64, &'static str> {
    parse_size::parse_size(text).map_err(|_| "a size is a number of bytes, with a unit such as KiB, MB or GiB")
}

impl Flags {
    pub(crate) fn config(&self) -> Config {
        let bytes = |size: u64| size.try_into().unwrap_or(usize::MAX);
        let terms = Terms::new()
            .with_lobby_timeout(self.lobby_timeout)
            .with_return_timeout(self.return_timeout)
            .with_pause_budget(self.pause_budget)
            .with_packet_rate(self.max_packet_rate)
            .with_log_limit(self.max_log)
            .with_snapshot_limit(bytes(self.max_snapshot))
            .with_backlog(bytes(self.max_backlog));
        let mut config = Config::new()
            .with_listen(self.listen)
            .with_data(&self.data)
            .with_terms(terms)
            .with_threads(self.threads.into())
            .with_max_matches(self.max_matches)
            .with_max_connections(self.max_connections)
            .with_max_per_address(self.max_per_address)
            .with_connect_rate(self.max_connect_rate)
            .with_max_disk(self.max_disk)
            .with_allocation_timeout(self.allocation_timeout);
        if let Some(address) = &self.public_address {
            config = config.with_public_address(address.clone());
        }
        if let Some(key) = &self.host_key {
            config = config.with_host_key(key);
        }
        if let (Some(cert), Some(key)) = (&self.cert, &self.key) {
            config = config.with_certificate(cert, key);
        }
        if let Some(folder) = &self.web {
            config = config.with_web(folder);
        }
        if let Some(age) = self.retain_days {
            config = config.with_retention(age);
        }
        if let Some(address) = self.metrics {
            config = config.with_metrics(address);
        }
        if self.agones { config.with_agones(self.agones_port) } else { config }
    }
}
