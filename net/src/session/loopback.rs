//! A sequencer inside the client, for a match that is played alone.

use std::io;
use std::time::Duration;

use super::stream::Transport;
use super::{Link, SessionError, TurnStream};
use crate::relay::{ClientId, Greeter, Greeting, Output, Sequencer, Terms};
use crate::{MatchKeys, RelayAddress};

/// No more than this passes between two steps. Nobody else is playing, so after a hitch the game goes on from where it was.
const LONGEST_FRAME: Duration = Duration::from_millis(500);

struct Loopback {
    link: Link,
    sequencer: Sequencer,
    client: ClientId,
    now: Duration,
    /// The caller's time at the last step.
    given: Option<Duration>,
}

/// It is never dialled.
pub(super) fn address() -> RelayAddress {
    "localhost".parse().expect("a name alone is an address")
}

/// Makes the match that a hosting link asks for.
pub(super) fn enter(link: Link) -> Result<TurnStream, SessionError> {
    let now = Duration::ZERO;
    let Some(Output::Stream(opening)) = link.poll_output(now) else { unreachable!("a link opens with its greeting") };
    let Some(Greeting::Host(hosting)) = Greeter::new().handle_stream(&opening).map_err(SessionError::Refused)? else {
        unreachable!("a host's greeting is whole");
    };
    // The clock starts after the first step, on which the player says that they are ready.
    let terms = Terms::new().with_lobby_timeout(Duration::from_millis(1)).with_pause_budget(Duration::MAX);
    let keys = MatchKeys::from_entropy(blake3::hash(&opening).into());
    let mut sequencer =
        Sequencer::new(now, hosting.setup(), keys, &terms, io::sink()).map_err(SessionError::Refused)?;
    let client = sequencer.admit_host(now, hosting).map_err(SessionError::Refused)?;
    let mut loopback = Loopback { link, sequencer, client, now, given: None };
    loopback.exchange();
    let mut stream = loopback.link.poll_stream()?.expect("the sequencer has let its host in");
    stream.invites = None;
    Ok(stream.with_transport(loopback))
}

impl Loopback {
    /// Passes on all that either side has to say.
    fn exchange(&mut self) {
        let Self { link, sequencer, client, now, .. } = self;
        loop {
            match sequencer.poll_output() {
                Some((_, Output::Stream(bytes))) => link.handle_stream(*now, &bytes),
                Some((_, Output::Datagram(bytes))) => link.handle_datagram(*now, &bytes),
                Some((_, Output::Finish)) => link.handle_closed(*now, "the match is over"),
                None => match link.poll_output(*now) {
                    Some(Output::Stream(bytes)) => sequencer.handle_stream(*now, *client, &bytes),
                    Some(Output::Datagram(bytes)) => sequencer.handle_datagram(*now, *client, &bytes),
                    Some(Output::Finish) => sequencer.handle_closed(*now, *client),
                    None => return,
                },
            }
        }
    }

    fn next_timeout(&self) -> Option<Duration> {
        self.sequencer.poll_timeout().into_iter().chain(self.link.poll_timeout()).min()
    }
}

impl Transport for Loopback {
    fn now(&self) -> Duration {
        self.now
    }

    /// Each turn arrives at the very time that it is sealed, so the frames' times are not taken for jitter.
    fn advance(&mut self, given: Duration) {
        let elapsed = self.given.replace(given).map_or(Duration::ZERO, |last| given.saturating_sub(last));
        let until = self.now + elapsed.min(LONGEST_FRAME);
        self.exchange();
        while let Some(due) = self.next_timeout().filter(|due| *due <= until) {
            self.now = self.now.max(due);
            self.sequencer.handle_timeout(self.now);
            self.exchange();
        }
        self.now = until;
    }

    fn idle_for(&self) -> Option<Duration> {
        Some(self.next_timeout()?.saturating_sub(self.now))
    }
}
