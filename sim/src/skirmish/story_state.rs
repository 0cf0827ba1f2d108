//! What rules 2 add to the game's state.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::script::Cause;
use super::{Name, Outcome, Team, UnitId, UnitKind};
use crate::{FxVec2, Heading, PlayerId, PlayingId, Tick};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct StoryState {
    /// The indices of the triggers that have fired.
    pub(super) fired: BTreeSet<u32>,
    /// Firings that wait for a later tick, the oldest first.
    pub(super) pending: Vec<Pending>,
    /// The playings that freeze the game while they are active.
    pub(super) frozen: Vec<PlayingId>,
    /// Who shot each arrow in flight.
    pub(super) shooters: Vec<UnitId>,
    pub(super) last_fallen: BTreeMap<Name, UnitId>,
    pub(super) remains: BTreeMap<UnitId, Remains>,
    pub(super) removed_now: Vec<UnitId>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pending {
    pub(super) due: Tick,
    pub(super) trigger: u32,
    pub(super) cause: Cause,
}

/// A unit as it last stood, so that it can have last words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remains {
    /// What it was.
    pub kind: UnitKind,
    /// Whose it was.
    pub owner: PlayerId,
    /// Where it stood.
    pub at: FxVec2,
    /// Where it faced.
    pub heading: Heading,
    /// The name that was its own.
    pub name: Option<Name>,
}

/// The state's last field. Without a story it is saved as an `Option<Outcome>`, which is what rules 1 have there.
#[derive(Clone, Debug)]
pub(super) struct OutcomeAndStory {
    pub(super) outcome: Option<Outcome>,
    pub(super) story: Option<Box<StoryState>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Outcome")]
enum Saved<S> {
    Won(Team),
    Drawn,
    Rules2 { outcome: Option<Outcome>, story: S },
}

impl Serialize for OutcomeAndStory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.story {
            None => self.outcome.serialize(serializer),
            Some(story) => Some(Saved::Rules2 { outcome: self.outcome, story }).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for OutcomeAndStory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (outcome, story) = match Option::deserialize(deserializer)? {
            None => (None, None),
            Some(Saved::Won(team)) => (Some(Outcome::Won(team)), None),
            Some(Saved::Drawn) => (Some(Outcome::Drawn), None),
            Some(Saved::Rules2 { outcome, story }) => (outcome, Some(story)),
        };
        Ok(Self { outcome, story })
    }
}
