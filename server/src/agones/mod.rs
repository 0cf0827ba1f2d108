//! The life of an Agones game server. The relay reads its state from the sidecar, and puts right what differs.

mod allocations;
mod sidecar;

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use hyper::Method;
use intercut_net::{Fingerprint, RelayAddress};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use self::allocations::Allocations;
use self::sidecar::Fallible;
pub(crate) use self::sidecar::Sidecar;
use crate::lock;
use crate::state::RelayState;

/// The sidecar expects a health call in every five seconds.
const HEALTH_EVERY: Duration = Duration::from_secs(2);
/// Its state is read this often, and whenever the relay's own changes.
const LOOK_EVERY: Duration = Duration::from_millis(500);
/// A new state takes a while to show, and is not asked for again before this.
const STATE_PATIENCE: Duration = Duration::from_secs(5);
const COUNTER: &str = "/v1beta1/counters/matches";
/// The name of the port, if there are several. Agones splits one that has both protocols in two, with one number.
const PORTS: [&str; 2] = ["quic", "quic-udp"];
const LONGEST_LABEL: usize = 63;

/// What the sidecar has been told.
#[derive(Default)]
struct Told {
    address: bool,
    draining: bool,
    /// The last change of state that was asked for, and when.
    state: Option<(&'static str, Instant)>,
    allocations: Allocations,
}

impl Sidecar {
    pub(crate) async fn report_health(self, relay: Arc<RelayState>) {
        loop {
            let is_heard = relay.metrics.is_serving() && self.call(Method::POST, "/health", json!({})).await.is_ok();
            sleep(if is_heard { HEALTH_EVERY } else { LOOK_EVERY }).await;
        }
    }

    /// Keeps the sidecar up to date. It may start after the relay, or fail for a while, so all is tried again.
    pub(crate) async fn follow(self, relay: Arc<RelayState>, fingerprint: Fingerprint) {
        let (mut told, mut last_error) = (Told::default(), None);
        loop {
            let error = self.catch_up(&mut told, &relay, fingerprint).await.err().map(|error| error.to_string());
            if error.is_some() && error != last_error {
                tracing::warn!(error, "cannot tell the Agones sidecar, and will try again");
            }
            last_error = error;
            let _ = timeout(LOOK_EVERY, relay.changed.0.notified()).await;
        }
    }

    pub(crate) async fn shut_down(self) {
        for _ in 0..3 {
            match self.call(Method::POST, "/shutdown", json!({})).await {
                Ok(_) => return,
                Err(error) => tracing::warn!(%error, "cannot tell the Agones sidecar of the shutdown"),
            }
            sleep(LOOK_EVERY).await;
        }
    }

    async fn catch_up(self, told: &mut Told, relay: &RelayState, fingerprint: Fingerprint) -> Fallible<()> {
        let server = self.call(Method::GET, "/gameserver", Value::Null).await?;
        if !told.address {
            self.announce(&server, relay, fingerprint).await?;
            told.address = true;
        }
        let is_draining = relay.is_draining.load(Relaxed);
        if is_draining && !told.draining {
            self.call(Method::PUT, "/metadata/label", json!({ "key": "draining", "value": "true" })).await?;
            told.draining = true;
        }
        // A counter that is missing must not keep the server from its states.
        let counted = self.count(&server, &mut told.allocations, relay).await;
        let is_busy = relay.matches() > 0 || told.allocations.expects_a_host();
        // The Fleet sets that label on the servers that an update or a scaling has left over.
        let is_left_over = server["object_meta"]["labels"]["agones.dev/sdk-draining"] == "true";
        let wanted = match server["status"]["state"].as_str() {
            // An allocated server is not scaled away under its matches.
            Some("Allocated") if is_busy => None,
            _ if is_busy => Some("/allocate"),
            _ if is_draining => None,
            _ if is_left_over => Some("/shutdown"),
            Some("Ready" | "RequestReady") => None,
            _ => Some("/ready"),
        };
        told.state.take_if(|(path, when)| Some(*path) != wanted || when.elapsed() > STATE_PATIENCE);
        if let (Some(path), None) = (wanted, told.state) {
            self.call(Method::POST, path, json!({})).await?;
            told.state = Some((path, Instant::now()));
        }
        counted
    }

    async fn announce(self, server: &Value, relay: &RelayState, fingerprint: Fingerprint) -> Fallible<()> {
        let address = relay.config.public_address.clone().map_or_else(|| public_address(server), Ok)?;
        let pinned = address.clone().with_fingerprint(Some(fingerprint)).to_string();
        self.call(Method::PUT, "/metadata/annotation", json!({ "key": "address", "value": pinned })).await?;
        // An allocation for a spare keeps away from this label.
        let node = server["status"]["address"].as_str().filter(|node| !node.is_empty()).unwrap_or(address.host());
        self.call(Method::PUT, "/metadata/label", json!({ "key": "node", "value": as_label(node) })).await?;
        tracing::info!(address = pinned, "invites carry this address");
        *lock(&relay.public_address) = Some(address);
        Ok(())
    }

    /// Makes the counter hold the matches and the allocations that wait for one, with room only for what could be made.
    async fn count(self, server: &Value, allocations: &mut Allocations, relay: &RelayState) -> Fallible<()> {
        let counter = self.call(Method::GET, COUNTER, Value::Null).await?;
        // Zero may be left out.
        let [count, capacity] =
            ["count", "capacity"].map(|key| counter[key].as_str().map_or(Ok(0), str::parse::<usize>));
        let (count, capacity) = (count?, capacity?);
        let stamp = server["object_meta"]["annotations"]["agones.dev/last-allocated"].as_str();
        allocations.observe(count, stamp, relay.opened.load(Relaxed), relay.config.allocation_timeout);
        let wanted = relay.matches() + allocations.waiting();
        let room = if relay.why_closed().is_some() { wanted } else { relay.config.max_matches.max(wanted) };
        // The sidecar takes one change at a time, and no count above the capacity.
        let set_capacity = || self.call(Method::PATCH, COUNTER, json!({ "capacity": room.to_string() }));
        if room > capacity {
            set_capacity().await?;
        }
        if wanted != count {
            let difference = wanted as i64 - count as i64;
            self.call(Method::PATCH, COUNTER, json!({ "countDiff": difference.to_string() })).await?;
            allocations.count = Some(wanted);
        }
        if room < capacity {
            set_capacity().await?;
        }
        Ok(())
    }
}

/// A node's address, in the characters that a label may have.
fn as_label(node: &str) -> String {
    let plain: String =
        node.chars().take(LONGEST_LABEL).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect();
    plain.trim_matches('-').into()
}

fn public_address(server: &Value) -> Fallible<RelayAddress> {
    let ports = server["status"]["ports"].as_array().map_or(&[][..], Vec::as_slice);
    let port = ports
        .iter()
        .find(|port| PORTS.iter().any(|name| port["name"] == *name))
        .or(ports.first())
        .and_then(|port| port["port"].as_u64());
    let host = server["status"]["address"].as_str().filter(|host| !host.is_empty());
    let (host, port) = host.zip(port).ok_or("the game server has no address and port yet")?;
    Ok(if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }.parse()?)
}
