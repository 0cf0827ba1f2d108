//! The frames of a scene, in any order.

use intercut_present::{Comfort, Frame, GameStage, Rehearsal, Scene};

use crate::game::Dressing;
use crate::{LoadError, LoadedMap};

/// A rehearsal that can also go back, by starting again.
pub(super) struct Reel<'a, S: GameStage> {
    map: &'a LoadedMap,
    scene: &'a Scene,
    comfort: Comfort,
    answers: Vec<String>,
    dressing: Dressing<S>,
    rehearsal: Option<(Rehearsal<S>, f64)>,
}

impl<'a, S: GameStage> Reel<'a, S> {
    pub(super) fn new(
        map: &'a LoadedMap,
        scene: &'a Scene,
        comfort: Comfort,
        answers: Vec<String>,
        dressing: Dressing<S>,
    ) -> Self {
        Self { map, scene, comfort, answers, dressing, rehearsal: None }
    }

    pub(super) fn rewind(&mut self) {
        if let Some((_, last)) = &mut self.rehearsal {
            *last = f64::INFINITY;
        }
    }

    pub(super) fn frame(&mut self, time: f64, window: [u32; 2]) -> Result<(Frame<'_>, &S), LoadError> {
        let rehearsal = match self.rehearsal.take() {
            Some((rehearsal, last)) if last <= time => rehearsal,
            Some((mut rehearsal, _)) => rehearsal.restart(self.scene).map(|()| rehearsal)?,
            None => {
                let mut rehearsal = Rehearsal::answering(self.map.setup().scenario(), self.scene, &self.answers)?;
                rehearsal.dress(self.dressing.dress());
                rehearsal.with_comfort(self.comfort)
            }
        };
        Ok(self.rehearsal.insert((rehearsal, time)).0.frame(time, window))
    }
}
