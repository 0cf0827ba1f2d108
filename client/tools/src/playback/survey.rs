//! What a log's timeline shows, which takes a run through the whole of it.

use std::collections::btree_map::{BTreeMap, Entry};

use intercut_net::{LogError, Tape};
use intercut_sim::{Change, Game, PlayerId, PlayerSet, PlayingId, Tick};

/// One playing, from one of its starts.
#[derive(Clone)]
pub struct Showing {
    pub id: PlayingId,
    pub scene: String,
    pub audience: PlayerSet,
    /// Until it has ended, the end is the planned one.
    pub ticks: [Tick; 2],
}

#[derive(Default)]
pub struct Survey {
    pub showings: Vec<Showing>,
    pub skips: Vec<(Tick, PlayerId)>,
    /// Beats and answers, in words.
    pub moments: Vec<(Tick, String)>,
    /// The index of each active playing's showing.
    open: BTreeMap<PlayingId, usize>,
    /// How far it has got.
    pub reached: Tick,
}

impl Survey {
    /// Takes in the tick that a tape has just run.
    pub fn note(&mut self, tape: &Tape<impl Game>) {
        let ledger = tape.simulation().ledger();
        let now = tape.simulation().tick();
        for change in ledger.changes() {
            match change {
                Change::Skipped { player, .. } => self.skips.push((now, *player)),
                Change::Beat(beat) => self.moments.push((now, format!("beat {}", beat.name()))),
                Change::Answered(answer) => self.moments.push((now, format!("answer {}", answer.option()))),
                Change::Ended(ending) => self.close(ending.playing().id(), now),
                Change::Queued(interrupted) => self.close(interrupted.id(), now),
                _ => {}
            }
        }
        // A log can start in mid-scene.
        for playing in ledger.playings() {
            if let Entry::Vacant(open) = self.open.entry(playing.id()) {
                open.insert(self.showings.len());
                let (scene, ticks) = (playing.scene().id().into(), [playing.start(), playing.end()]);
                self.showings.push(Showing { id: playing.id(), scene, audience: playing.audience(), ticks });
            }
        }
        self.reached = now;
    }

    fn close(&mut self, playing: PlayingId, now: Tick) {
        if let Some(index) = self.open.remove(&playing) {
            self.showings[index].ticks[1] = now;
        }
    }

    /// The first playing of a scene.
    pub fn find(tape: &Tape<impl Game>, scene: &str) -> Result<Option<Showing>, LogError> {
        let (mut tape, mut survey) = (tape.twin()?, Self::default());
        let first = |survey: &Self| survey.showings.iter().find(|showing| showing.scene == scene).cloned();
        while first(&survey).is_none_or(|showing| showing.ticks[1] > survey.reached) && tape.step()? {
            survey.note(&tape);
        }
        Ok(first(&survey))
    }
}
