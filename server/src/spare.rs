//! Keeps a match's connection to its spare.

use std::sync::Arc;
use std::time::Duration;

use intercut_net::quic::{Connection, Dialer, Endpoints};
use intercut_net::{Refusal, RefusalKind, RelayAddress};
use tokio::time::sleep;

use crate::room::{Outlet, PARTING_PATIENCE, Room};
use crate::wire;

/// The spare is dialled again after the first of these, and twice as long after each failure, up to the second.
const REDIALS: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(4)];
/// Several times what a spare that tells the truth can leave unread.
const BACKLOG_BYTES: usize = 1 << 20;
const ANSWER_POLL: Duration = Duration::from_millis(2);

/// Gives a new match to its spare. If that fails, the match is dropped.
pub(crate) async fn engage(
    room: Arc<Room>,
    address: RelayAddress,
    host_key: String,
    endpoints: Arc<Endpoints>,
) -> Result<(), Refusal> {
    room.reschedule(|sequencer, now| sequencer.name_spare(now, &address, &host_key));
    let dialer = Dialer::sharing(address.clone(), endpoints);
    let cause = match dialer.clone().dial().await {
        Ok(connection) => {
            let attending = tokio::spawn(attend(room.clone(), connection));
            let answer = loop {
                let has_ended = attending.is_finished();
                match room.handle(|sequencer, _| sequencer.spare_answer()).flatten() {
                    Some(answer) => break answer,
                    None if has_ended => break Err("it did not answer".into()),
                    None => sleep(ANSWER_POLL).await,
                }
            };
            let Err(cause) = answer else {
                tokio::spawn(async move {
                    let _ = attending.await;
                    redial(room, dialer).await;
                });
                return Ok(());
            };
            cause
        }
        Err(error) => error.to_string(),
    };
    let message =
        format!("the spare at {} cannot take the match, so none was made: {cause}", address.with_fingerprint(None));
    let refusal = Refusal::new(RefusalKind::Unavailable, message);
    room.cancel(&refusal);
    Err(refusal)
}

/// Finds the spare of a match that has been resumed.
pub(crate) async fn resume(room: Arc<Room>, endpoints: Arc<Endpoints>) {
    if let Some(address) = room.spare() {
        redial(room, Dialer::sharing(address, endpoints)).await;
    }
}

async fn redial(room: Arc<Room>, dialer: Arc<Dialer>) {
    let mut pause = REDIALS[0];
    while room.spare().is_some() {
        if let Ok(connection) = dialer.clone().dial().await {
            attend(room.clone(), connection).await;
        }
        let is_silent = room.handle(|sequencer, _| sequencer.is_spare_silent()) == Some(true);
        pause = if is_silent { (2 * pause).min(REDIALS[1]) } else { REDIALS[0] };
        sleep(pause).await;
    }
}

async fn attend(room: Arc<Room>, connection: Connection) {
    let (mut sender, receiver) = wire::over_pipe((connection.sender, connection.receiver));
    sender.limit_backlog(BACKLOG_BYTES);
    let outlet = Outlet::new(sender);
    let dismissed = outlet.dismissed.clone();
    let connected =
        room.admit(outlet, |sequencer, now| sequencer.handle_spare_connected(now).ok_or_else(Refusal::wrong_invite));
    if let Ok(client) = connected {
        let receiver = room.listen(client, receiver, &dismissed).await;
        // The next connection need not wait for this one's last bytes.
        tokio::spawn(receiver.linger(PARTING_PATIENCE));
    }
}
