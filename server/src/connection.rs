//! One connection, from its handshake to its close.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use intercut_net::limits::SLOWEST_UPLOAD;
use intercut_net::relay::{ClientId, Greeter, Greeting, Output};
use intercut_net::{Refusal, RefusalKind};
use tokio::time::{Instant, timeout, timeout_at};

use crate::limiter::Pass;
use crate::room::{Outlet, PARTING_PATIENCE, Room};
use crate::spare;
use crate::state::RelayState;
use crate::wire::{Receiver, Sender};

/// How long a newcomer has for its handshake, and again for its greeting.
pub(crate) const GREETING_PATIENCE: Duration = Duration::from_secs(10);
/// All the setups that are being uploaded at once. A greeting that is smaller than this is never turned away.
const UPLOADS_BYTES: usize = 256 << 20;
const SMALL_GREETING_BYTES: usize = 64 << 10;

pub(crate) async fn serve(
    handshake: impl Future<Output = io::Result<(Sender, Receiver)>>,
    pass: Pass,
    relay: Arc<RelayState>,
) {
    let (mut sender, mut receiver) = match timeout(GREETING_PATIENCE, handshake).await {
        Ok(Ok(halves)) => halves,
        Ok(Err(error)) => return tracing::debug!(%error, "a handshake failed"),
        Err(_) => return tracing::debug!("a handshake timed out"),
    };
    let Ok(pass) = pass.prove() else { return };
    // The sequencer keeps to one window, and may flush another as it parts.
    sender.limit_backlog(3 * relay.config.terms.backlog());
    let greeting = match pass.refusal.clone() {
        Some(refusal) => Err(refusal),
        None => match greet(&mut receiver, &relay).await {
            Some(greeting) => greeting,
            None => return,
        },
    };
    let is_relay = matches!(greeting, Ok(Greeting::Mirror(_)));
    let outlet = Outlet::new(sender);
    let dismissed = outlet.dismissed.clone();
    match enter(greeting, outlet, &relay).await {
        Ok((room, client)) => {
            // Another relay has a connection for each match that this one is the spare of, and the cap on matches bounds those.
            let _pass = (!is_relay).then_some(pass);
            room.listen(client, receiver, &dismissed).await.linger(PARTING_PATIENCE).await;
        }
        Err((refusal, mut sender)) => {
            tracing::info!(%refusal, "a client was turned away");
            relay.metrics.count_refusal(refusal.kind());
            sender.send(Output::Stream(refusal.to_stream_bytes()));
            sender.send(Output::Finish);
            receiver.linger(PARTING_PATIENCE).await;
        }
    }
}

/// A share of the memory for uploads.
struct Upload<'a>(&'a AtomicUsize, usize);

impl Drop for Upload<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(self.1, Relaxed);
    }
}

/// What the client wants, unless it goes without saying.
async fn greet(receiver: &mut Receiver, relay: &RelayState) -> Option<Result<Greeting, Refusal>> {
    let greeter = relay.host_key.iter().fold(Greeter::new().with_spares(), |greeter, key| greeter.with_host_key(key));
    let mut greeter = match relay.why_closed() {
        Some(why) => greeter.with_no_hosting(why),
        None => greeter,
    };
    let mut deadline = Instant::now() + GREETING_PATIENCE;
    let mut upload = Upload(&relay.uploading, 0);
    loop {
        match timeout_at(deadline, receiver.next()).await {
            Ok(Ok(bytes)) => {
                deadline += Duration::from_secs(bytes.len() as u64) / SLOWEST_UPLOAD;
                upload.1 += bytes.len();
                if upload.0.fetch_add(bytes.len(), Relaxed) > UPLOADS_BYTES && upload.1 > SMALL_GREETING_BYTES {
                    return Some(Err(Refusal::new(RefusalKind::Busy, "the relay is taking too many setups at once")));
                }
                if let Some(greeting) = greeter.handle_stream(&bytes).transpose() {
                    return Some(greeting);
                }
            }
            Ok(Err(_)) => return None,
            Err(_) => {
                return Some(Err(Refusal::new(
                    RefusalKind::TimedOut,
                    "this client took too long to say what it wants",
                )));
            }
        }
        tokio::task::consume_budget().await;
    }
}

async fn enter(
    greeting: Result<Greeting, Refusal>,
    outlet: Outlet,
    relay: &Arc<RelayState>,
) -> Result<(Arc<Room>, ClientId), (Refusal, Sender)> {
    let (room, greeting) = match find_room(greeting, relay).await {
        Ok(found) => found,
        Err(refusal) => return Err((refusal, outlet.sender)),
    };
    let client = room.admit(outlet, |sequencer, now| match greeting {
        Greeting::Join(arrival) => sequencer.admit(now, arrival),
        Greeting::Host(hosting) => sequencer.admit_host(now, hosting),
        Greeting::Mirror(mirroring) => sequencer.admit_mirror(now, mirroring),
        _ => unreachable!("the relay is built with its own version of `intercut-net`"),
    })?;
    Ok((room, client))
}

/// The match that a greeting is for, which may have to be made.
async fn find_room(
    greeting: Result<Greeting, Refusal>,
    relay: &Arc<RelayState>,
) -> Result<(Arc<Room>, Greeting), Refusal> {
    let greeting = greeting?;
    let known = match &greeting {
        Greeting::Join(arrival) => Some(relay.room(arrival.match_id())),
        Greeting::Mirror(mirroring) => {
            Some(relay.room(mirroring.match_id())).filter(|room| room.is_some() || mirroring.new_match().is_none())
        }
        _ => None,
    };
    if let Some(room) = known {
        return Ok((room.ok_or_else(Refusal::wrong_invite)?, greeting));
    }
    let maker = relay.clone();
    let make = move || {
        let room = match &greeting {
            Greeting::Host(hosting) => maker.make(hosting.setup())?.1,
            Greeting::Mirror(mirroring) => {
                let (secret, setup) = mirroring.new_match().ok_or_else(Refusal::wrong_invite)?;
                maker.stand_by(secret, setup)?
            }
            _ => return Err(Refusal::wrong_invite()),
        };
        Ok((room, greeting))
    };
    let made = tokio::task::spawn_blocking(make).await;
    let (room, greeting) =
        made.unwrap_or_else(|_| Err(Refusal::new(RefusalKind::Unavailable, "the relay cannot make a match")))?;
    if let Greeting::Host(hosting) = &greeting
        && let Some((address, host_key)) = hosting.spare()
    {
        spare::engage(room.clone(), address.clone(), host_key.into(), relay.endpoints.clone()).await?;
    }
    Ok((room, greeting))
}
