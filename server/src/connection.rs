//! One connection, from its handshake to its close.

use std::sync::Arc;
use std::time::Duration;

use intercut_net::limits::{LINGER, SLOWEST_UPLOAD};
use intercut_net::quic::{Handshake, Input, Receiver};
use intercut_net::relay::{ClientId, Greeter, Greeting, Output};
use intercut_net::{Refusal, RefusalKind};
use tokio::sync::Notify;
use tokio::time::{Instant, timeout, timeout_at};

use crate::room::{Outlet, Room, Rooms};

/// How long a newcomer has for its handshake, and again for its greeting.
const GREETING_PATIENCE: Duration = Duration::from_secs(10);

pub(crate) async fn serve(handshake: Handshake, rooms: Arc<Rooms>) {
    let (mut sender, mut receiver) = match timeout(GREETING_PATIENCE, handshake.complete()).await {
        Ok(Ok(halves)) => halves,
        Ok(Err(error)) => return tracing::debug!(%error, "a handshake failed"),
        Err(_) => return tracing::debug!("a handshake timed out"),
    };
    let Some(greeting) = greet(&mut receiver).await else { return };
    match greeting.and_then(|greeting| rooms.enter(greeting)) {
        Ok((room, client)) => {
            let dismissed = Arc::new(Notify::new());
            room.attach(client, Outlet { sender, dismissed: dismissed.clone() });
            tokio::select! {
                () = attend(&room, client, &mut receiver) => {}
                () = dismissed.notified() => {}
            }
        }
        Err(refusal) => {
            tracing::info!(%refusal, "a client was turned away");
            sender.send(Output::Stream(refusal.to_stream_bytes()));
            sender.send(Output::Finish);
        }
    }
    receiver.linger(LINGER).await;
}

/// What the client wants, unless it goes without saying.
async fn greet(receiver: &mut Receiver) -> Option<Result<Greeting, Refusal>> {
    let mut greeter = Greeter::new();
    let mut deadline = Instant::now() + GREETING_PATIENCE;
    loop {
        match timeout_at(deadline, receiver.next()).await {
            Ok(Input::Stream(bytes)) => {
                deadline += Duration::from_secs(bytes.len() as u64) / SLOWEST_UPLOAD;
                if let Some(greeting) = greeter.handle_stream(&bytes).transpose() {
                    return Some(greeting);
                }
            }
            Ok(Input::Closed(_)) => return None,
            Ok(_) if Instant::now() < deadline => {}
            _ => {
                return Some(Err(Refusal::new(
                    RefusalKind::TimedOut,
                    "this client took too long to say what it wants",
                )));
            }
        }
    }
}

async fn attend(room: &Room, client: ClientId, receiver: &mut Receiver) {
    loop {
        match receiver.next().await {
            Input::Datagram(bytes) => room.handle(|sequencer, now| sequencer.handle_datagram(now, client, &bytes)),
            Input::Stream(bytes) => room.reschedule(|sequencer, now| sequencer.handle_stream(now, client, &bytes)),
            _ => return room.reschedule(|sequencer, _| sequencer.handle_closed(client)),
        }
        // quinn's reads do not yield by themselves, and a flood must not hold up the timers.
        tokio::task::consume_budget().await;
    }
}
