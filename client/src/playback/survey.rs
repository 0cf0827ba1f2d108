//! What a log's timeline shows, which takes a run through the whole of it.

use intercut_net::{LogError, Tape};
use intercut_sim::{Change, Game, PlayerId, PlayerSet, PlayingId, Tick};

/// One playing.
#[derive(Clone)]
pub(crate) struct Showing {
    pub(crate) id: PlayingId,
    pub(crate) scene: String,
    pub(crate) audience: PlayerSet,
    /// Until it has ended, the end is the planned one.
    pub(crate) ticks: [Tick; 2],
}

#[derive(Default)]
pub(crate) struct Survey {
    pub(crate) showings: Vec<Showing>,
    pub(crate) skips: Vec<(Tick, PlayerId)>,
    /// How far it has got.
    pub(crate) reached: Tick,
}

impl Survey {
    /// Takes in the tick that a tape has just run.
    pub(crate) fn note(&mut self, tape: &Tape<impl Game>) {
        let (ledger, now) = (tape.simulation().ledger(), tape.simulation().tick());
        // A log can start in mid-scene.
        for playing in ledger.playings() {
            if self.showings.last().is_none_or(|last| last.id < playing.id()) {
                let ticks = [playing.start(), playing.start() + playing.scene().length()];
                self.showings.push(Showing {
                    id: playing.id(),
                    scene: playing.scene().id().into(),
                    audience: playing.audience(),
                    ticks,
                });
            }
        }
        for change in ledger.changes() {
            match change {
                Change::Skipped { player, .. } => self.skips.push((now, *player)),
                Change::Ended(ending) => {
                    let showing = self.showings.iter_mut().rfind(|showing| showing.id == ending.playing().id());
                    showing.into_iter().for_each(|showing| showing.ticks[1] = now);
                }
                _ => {}
            }
        }
        self.reached = now;
    }

    /// The first playing of a scene.
    pub(crate) fn find(tape: &Tape<impl Game>, scene: &str) -> Result<Option<Showing>, LogError> {
        let (mut tape, mut survey) = (tape.twin()?, Self::default());
        let first = |survey: &Self| survey.showings.iter().find(|showing| showing.scene == scene).cloned();
        while first(&survey).is_none_or(|showing| showing.ticks[1] > survey.reached) && tape.step()? {
            survey.note(&tape);
        }
        Ok(first(&survey))
    }
}
