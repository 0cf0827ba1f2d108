//! Who takes a scene's roles, also after they have gone from the game's stage.

use std::collections::BTreeMap;

use intercut_sim::{Ledger, Playing};

use crate::{Stage, Subject};

/// Everyone who is cast in a playing, as the stage last had them.
#[derive(Default)]
pub(super) struct Performers(BTreeMap<u64, Performer>);

#[derive(Default)]
struct Performer {
    subject: Option<Subject>,
    label: Option<String>,
}

impl Performers {
    /// It takes in those of waiting playings too, who may be gone before their turn comes.
    pub(super) fn capture(&mut self, ledger: &Ledger, stage: &dyn Stage) {
        let cast = || ledger.playings().iter().chain(ledger.waiting()).flat_map(|playing| playing.cast()).flatten();
        self.0.retain(|id, _| cast().any(|other| other == id));
        for id in cast() {
            let Performer { subject, label } = self.0.entry(*id).or_default();
            *subject = stage.subject(*id).or(subject.map(|last| last.with_fallen(true)));
            if label.is_none() {
                *label = stage.label(*id).map(String::from);
            }
        }
    }

    pub(super) fn label(&self, id: u64) -> Option<&str> {
        self.0.get(&id)?.label.as_deref()
    }

    /// Who takes each of a playing's roles.
    pub(super) fn of(&self, playing: &Playing) -> impl Iterator<Item = Option<Subject>> {
        playing.cast().iter().map(|id| self.0.get(id.as_ref()?)?.subject)
    }
}
