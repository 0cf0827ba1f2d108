//! Matches that a matchmaker makes, and how they came out.

use std::io;
use std::net::IpAddr;
use std::sync::{Arc, Condvar, Mutex, PoisonError, mpsc};
use std::time::Duration;

use intercut_net::{Invite, Invites, MatchEnd, MatchId, MatchKeys, MatchSetup, Refusal, RefusalKind, RelayAddress};
use intercut_sim::{PlayerId, PlayerSet};

use crate::{Relay, lock, spare};

/// How a match stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It is in its lobby, or being played.
    Running,
    /// It was played to its end. To learn who won, replay its [log](Relay::log_path).
    Ended(MatchEnd),
    /// It was given up: its players left or never came, or it passed a cap.
    Abandoned,
    /// The relay shut down, or failed on this match. One that starts on the same data folder resumes it.
    Suspended,
    /// It went on at its spare, which knows the rest.
    Moved,
}

/// A match from [`Relay::create_match`].
#[derive(Clone, Debug)]
pub struct HostedMatch {
    keys: MatchKeys,
    address: RelayAddress,
    humans: PlayerSet,
    outcome: Arc<(Mutex<Outcome>, Condvar)>,
}

impl HostedMatch {
    /// Its id.
    pub fn id(&self) -> MatchId {
        self.keys.id()
    }

    /// The invite to one human seat. It takes its holder there at any time, from any machine.
    pub fn seat_invite(&self, seat: PlayerId) -> Option<Invite> {
        self.humans.contains(seat).then(|| self.keys.seat_invite(&self.address, seat))
    }

    /// The invites to any free seat, and to spectate.
    pub fn invites(&self) -> Invites {
        self.keys.invites(&self.address)
    }

    /// Blocks until it is no longer running, or for `most`.
    pub fn wait(&self, most: Duration) -> Outcome {
        let waited = self.outcome.1.wait_timeout_while(lock(&self.outcome.0), most, |it| *it == Outcome::Running);
        *waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

impl Relay {
    /// Makes a match with nobody in it. It starts when every human seat is ready, or when its lobby times out, and its
    /// players cannot change its speed. A relay that listens on a wildcard address needs a public one for this.
    pub fn create_match(&self, setup: &MatchSetup) -> Result<HostedMatch, Refusal> {
        self.create(setup, None)
    }

    /// The same with a spare, where the match goes on if this relay is lost. `host_key` is the spare's, or empty. It
    /// blocks until the spare has answered. Players learn of the spare as they join.
    pub fn create_match_with_spare(
        &self,
        setup: &MatchSetup,
        spare: &RelayAddress,
        host_key: &str,
    ) -> Result<HostedMatch, Refusal> {
        self.create(setup, Some((spare, host_key)))
    }

    fn create(&self, setup: &MatchSetup, spare: Option<(&RelayAddress, &str)>) -> Result<HostedMatch, Refusal> {
        let unavailable = |message| Refusal::new(RefusalKind::Unavailable, message);
        // Under Agones, this is what says that the address has yet to be learnt.
        self.relay.why_closed().map_or(Ok(()), Err)?;
        let address = self.public_address().unwrap_or_else(|| self.address.clone());
        if address.host().parse().is_ok_and(|host: IpAddr| host.is_unspecified()) {
            let host = address.host();
            return Err(unavailable(format!(
                "invites would carry {host}, which nobody can dial. Give the relay a public address"
            )));
        }
        let (keys, room) = self.relay.make(setup)?;
        if let Some((address, host_key)) = spare {
            let engaged = spare::engage(room.clone(), address.clone(), host_key.into(), self.relay.endpoints.clone());
            let (answer, answered) = mpsc::channel();
            self.relay.runtime.spawn(async move { answer.send(engaged.await) });
            answered.recv().unwrap_or_else(|_| Err(unavailable("the relay shut down".into())))?;
        }
        Ok(HostedMatch { keys, address, humans: setup.scenario().humans(), outcome: room.outcome.clone() })
    }

    /// How any match of this relay stands, also one from before a restart. One that has gone is looked up in its log,
    /// and without that this is [`NotFound`](io::ErrorKind::NotFound).
    pub fn outcome(&self, id: MatchId) -> io::Result<Outcome> {
        match (self.relay.room(id), &self.relay.data) {
            (Some(room), _) => Ok(*lock(&room.outcome.0)),
            (None, Some(data)) => {
                let found = data.read(id)?;
                Ok(match found.end() {
                    Some(end) => Outcome::Ended(end),
                    None if found.is_handed_over() => Outcome::Moved,
                    None if data.can_resume(id)? => Outcome::Suspended,
                    None => Outcome::Abandoned,
                })
            }
            (None, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
