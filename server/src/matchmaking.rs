//! Matches that a matchmaker makes, and how they came out.

use std::io;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

use intercut_net::{Invite, Invites, MatchEnd, MatchId, MatchKeys, MatchSetup, Refusal, RelayAddress};
use intercut_sim::{PlayerId, PlayerSet};

use crate::{Relay, lock};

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
    /// The relay shut down. One that starts on the same data folder resumes it.
    Suspended,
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
    /// players cannot change its speed.
    pub fn create_match(&self, setup: &MatchSetup) -> Result<HostedMatch, Refusal> {
        let (keys, room) = self.relay.make(setup)?;
        let address = self.public_address().unwrap_or_else(|| self.address.clone());
        Ok(HostedMatch { keys, address, humans: setup.scenario().humans(), outcome: room.outcome.clone() })
    }

    /// How any match of this relay stands, also one from before a restart. One that has gone is looked up in its log,
    /// and without that this is [`NotFound`](io::ErrorKind::NotFound).
    pub fn outcome(&self, id: MatchId) -> io::Result<Outcome> {
        match (self.relay.room(id), &self.relay.data) {
            (Some(room), _) => Ok(*lock(&room.outcome.0)),
            (None, Some(data)) => Ok(data.read(id)?.end().map_or(Outcome::Abandoned, Outcome::Ended)),
            (None, None) => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
