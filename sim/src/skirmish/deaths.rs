//! Who fell, who struck, and what is remembered of those who are gone.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::combat::Kill;
use super::script::Cause;
use super::story::Script;
use super::story_state::{Remains, StoryState};
use super::{Name, Skirmish, Unit, UnitId};
use crate::Ledger;

/// The deaths of one round of blows, or of one `kill`.
#[derive(Default)]
pub(super) struct Deaths {
    /// The members that each name lost, in order.
    lost: BTreeMap<Name, Vec<Kill>>,
    /// The names that lost their last unit. Sorted.
    emptied: Vec<Name>,
}

impl Deaths {
    /// Every death among a name's units, or only that of its last one.
    pub(super) fn of(&self, name: Name, each: bool) -> impl Iterator<Item = Cause> {
        let lost = self.lost.get(&name).map_or(&[][..], Vec::as_slice);
        let counted = if each { lost.len() } else { usize::from(self.emptied.binary_search(&name).is_ok()) };
        let causes = lost[lost.len().saturating_sub(counted)..].iter();
        causes.map(|kill| Cause { unit: Some(kill.victim), killer: kill.killer, ..Cause::default() })
    }
}

impl Skirmish {
    /// Takes away the units that have no hit points left. `kills` are those very units.
    pub(super) fn bury(&mut self, mut kills: Vec<Kill>, script: &Script) -> Deaths {
        if kills.is_empty() {
            return Deaths::default();
        }
        kills.sort_by_key(|kill| kill.victim);
        let lost = self.roster.members_among(&kills, |kill| kill.victim);
        let remains: Vec<_> = kills.iter().filter_map(|kill| self.unit(kill.victim)).map(remains_of).collect();
        let story = self.story();
        story.remains.extend(remains);
        for (name, kills) in &lost {
            for kill in kills {
                story.last_fallen.insert(*name, kill.victim);
                if let Some(remains) =
                    story.remains.get_mut(&kill.victim).filter(|_| script.personal_names.contains(name))
                {
                    remains.name = Some(*name);
                }
            }
        }
        Deaths { lost, emptied: self.roster.bury_the_dead() }
    }

    pub(super) fn kill(&mut self, name: Name, script: &Script) -> Deaths {
        let members: Vec<usize> = self.roster.indices_of(name).collect();
        let kills = members.into_iter().map(|index| {
            let unit = &mut self.roster.units[index];
            unit.hp = 0;
            Kill { victim: unit.id, killer: None }
        });
        let kills = kills.collect();
        self.bury(kills, script)
    }

    /// No name goes on meaning those who are removed, but a role does.
    pub(super) fn remove(&mut self, name: Name, script: &Script) {
        let fallen_before = self.story().last_fallen.clone();
        let members: Vec<UnitId> = self.named(name).map(Unit::id).collect();
        self.kill(name, script);
        let story = self.story();
        story.last_fallen = fallen_before;
        story.last_fallen.remove(&name);
        story.removed_now.extend(members);
        story.removed_now.sort();
    }

    /// Makes `name` mean this unit alone, living or dead, or nobody.
    pub(super) fn give_name(&mut self, name: Name, unit: Option<UnitId>) {
        self.roster.names[name.index()].clear();
        self.story().last_fallen.remove(&name);
        match unit {
            Some(unit) if self.unit(unit).is_some() => self.roster.rename(name, unit),
            Some(unit) => _ = self.story().last_fallen.insert(name, unit),
            None => {}
        }
    }

    /// The first living unit of a name, or else the last of them that died.
    pub(super) fn bearer_of(&self, name: Name) -> Option<UnitId> {
        self.named(name).next().map(Unit::id).or_else(|| self.last_fallen(name))
    }
}

impl StoryState {
    /// Drops the remains that nothing can ask for any more.
    pub(super) fn forget_the_unmourned(&mut self, ledger: &Ledger) {
        if self.remains.is_empty() {
            return;
        }
        let cast = ledger.playings().iter().chain(ledger.waiting()).flat_map(|playing| playing.cast()).flatten();
        let cast = cast.filter_map(|subject| u32::try_from(*subject).ok()).map(UnitId);
        let awaited = self.pending.iter().flat_map(|pending| [pending.cause.unit, pending.cause.killer]).flatten();
        let named = self.last_fallen.values().chain(&self.shooters).copied();
        let mourned: BTreeSet<UnitId> = named.chain(cast).chain(awaited).collect();
        self.remains.retain(|id, _| mourned.contains(id));
    }
}

fn remains_of(unit: &Unit) -> (UnitId, Remains) {
    (unit.id, Remains { kind: unit.kind, owner: unit.owner, at: unit.at(), heading: unit.heading, name: None })
}
