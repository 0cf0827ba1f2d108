//! One connection, from its handshake to its close.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::quic::{Handshake, Receiver, Sender};
use intercut_net::limits::SLOWEST_UPLOAD;
use intercut_net::relay::{ClientId, Greeter, Greeting, Output};
use intercut_net::{Refusal, RefusalKind};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout, timeout_at};

use crate::limiter::Pass;
use crate::room::{Outlet, Room};
use crate::state::RelayState;

/// How long a newcomer has for its handshake, and again for its greeting.
const GREETING_PATIENCE: Duration = Duration::from_secs(10);
/// How long a client that has been dismissed has to read why.
const PARTING_PATIENCE: Duration = Duration::from_secs(5);
/// All the setups that are being uploaded at once. A greeting that is smaller than this is never turned away.
const UPLOADS_BYTES: usize = 256 << 20;
const SMALL_GREETING_BYTES: usize = 64 << 10;

pub(crate) async fn serve(handshake: Handshake, mut pass: Pass, relay: Arc<RelayState>) {
    let (sender, mut receiver) = match timeout(GREETING_PATIENCE, handshake.complete()).await {
        Ok(Ok(halves)) => halves,
        Ok(Err(error)) => return tracing::debug!(%error, "a handshake failed"),
        Err(_) => return tracing::debug!("a handshake timed out"),
    };
    pass.arrive();
    // The sequencer keeps to one window, and may flush another as it parts.
    let sender = sender.with_backlog(3 * relay.config.terms.backlog());
    let outlet = Outlet { sender, dismissed: Arc::new(Notify::new()) };
    let dismissed = outlet.dismissed.clone();
    let greeting = match pass.refusal.clone() {
        Some(refusal) => Err(refusal),
        None => match greet(&mut receiver, &relay).await {
            Some(greeting) => greeting,
            None => return,
        },
    };
    match enter(greeting, outlet, &relay).await {
        Ok((room, client)) => tokio::select! {
            () = attend(room, client, &mut receiver) => {}
            () = dismissed.notified() => {}
        },
        Err((refusal, mut sender)) => {
            tracing::info!(%refusal, "a client was turned away");
            relay.metrics.count_refusal(refusal.kind());
            sender.send(Output::Stream(refusal.to_stream_bytes()));
            sender.send(Output::Finish);
        }
    }
    receiver.linger(PARTING_PATIENCE).await;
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
    let greeter = relay.host_key.iter().fold(Greeter::new(), |greeter, key| greeter.with_host_key(key));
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
    let unavailable = |what| Refusal::new(RefusalKind::Unavailable, what);
    let refusal = match greeting {
        Ok(Greeting::Join(arrival)) => match relay.room(arrival.match_id()) {
            Some(room) => {
                return room.admit(outlet, |sequencer, now| sequencer.admit(now, arrival)).map(|it| (room, it));
            }
            None => Refusal::wrong_invite(),
        },
        Ok(Greeting::Host(hosting)) => {
            let relay = relay.clone();
            match tokio::task::spawn_blocking(move || relay.make(hosting.setup()).map(|made| (made.1, hosting))).await {
                Ok(Ok((room, host))) => {
                    return room.admit(outlet, |sequencer, now| sequencer.admit_host(now, host)).map(|it| (room, it));
                }
                Ok(Err(refusal)) => refusal,
                Err(_) => unavailable("the relay cannot make a match"),
            }
        }
        Ok(_) => unavailable("this relay does not offer that"),
        Err(refusal) => refusal,
    };
    Err((refusal, outlet.sender))
}

async fn attend(room: Arc<Room>, client: ClientId, receiver: &mut Receiver) {
    let own = room.clone();
    receiver.on_datagram(move |bytes| own.handle(|sequencer, now| sequencer.handle_datagram(now, client, bytes)));
    while let Ok(bytes) = receiver.next().await {
        room.reschedule(|sequencer, now| sequencer.handle_stream(now, client, &bytes));
        // Reads do not yield by themselves, and a flood must not hold up the timers.
        tokio::task::consume_budget().await;
    }
    room.reschedule(|sequencer, now| sequencer.handle_closed(now, client));
}
