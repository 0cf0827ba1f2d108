//! Rules 2 of the game: triggers that hear beats and answers, wait, freeze, kill and cast.
//!
//! [`Map`] and [`Trigger`] are closed, so these triggers ride after the map in the setup's bytes. Map files are the way
//! to write them, and this module is no part of the crate's promise.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

pub use super::story_state::Remains;
use super::{Action, Map, Name, Skirmish, Squad, Trigger, UnitId, When};
use crate::{EndReason, PlayerId, PlayerSet, Scenario, SetupError, Tick, Ticks};

/// The version of the game's rules that has stories.
pub const STORY_RULES: u32 = 2;

/// Props take their ids as subjects from here up, in the map's order and clear of every unit's.
pub const FIRST_PROP_ID: u64 = 1 << 32;

/// The triggers that ride after a map. They fire after the map's own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Story {
    /// In the order in which they fire.
    pub triggers: Vec<StoryTrigger>,
}

/// A [`Trigger`] of rules 2.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoryTrigger {
    /// The mark that it leaves when it acts.
    pub label: String,
    /// What sets it off.
    pub when: StoryWhen,
    /// Whether it can fire more than once.
    pub repeat: bool,
    /// For rehearsals: a tick on which it fires though nothing has set it off.
    pub forced_on: Option<Tick>,
    /// How long its actions wait.
    pub after: Ticks,
    /// What it does, in order.
    pub actions: Vec<StoryAction>,
}

/// What sets it off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StoryWhen {
    /// Something that rules 1 have too.
    Basic(When),
    /// A death, with those who had a part in it.
    Dies {
        /// The unit or the group.
        name: Name,
        /// Whether every member's death counts, or only the last one's.
        each: bool,
        /// A name for the one who fell.
        call_it: Option<Name>,
        /// A name for the one who struck.
        killer: Option<Name>,
    },
    /// A beat comes.
    Beat {
        /// Its name.
        name: String,
        /// Of this scene, or else of any.
        scene: Option<String>,
    },
    /// A question is decided.
    Answered {
        /// That of this scene.
        scene: String,
        /// For this option, or else for any.
        option: Option<String>,
    },
}

/// One thing that it does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StoryAction {
    /// Something that rules 1 have too.
    Basic(Action),
    /// Plays a scene, with more to say of it than [`Action::Play`] has.
    Play(Play),
    /// The units of a name die.
    Kill(Name),
    /// They are gone without dying.
    Remove(Name),
}

/// How a scene is played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Play {
    /// Its id.
    pub scene: String,
    /// Who sees it.
    pub audience: PlayerSet,
    /// Whether their units neither take nor deal damage while it is active.
    pub protect: bool,
    /// Whether no unit moves or fights while it is active.
    pub freeze: bool,
    /// Whether a cutscene waits its turn.
    pub queue: bool,
    /// Its place among those that wait.
    pub priority: i32,
    /// How long it may wait for its first start.
    pub expires: Option<Ticks>,
    /// Who takes each role.
    pub cast: Vec<(String, Performer)>,
    /// Where each value comes from.
    pub values: Vec<(String, Amount)>,
}

/// Who takes a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Performer {
    /// The first living unit of a name, or else the last of them that died.
    Unit(Name),
    /// The prop with this index in the map.
    Prop(u32),
}

/// A whole number, as it is when a scene is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Amount {
    /// This one.
    Number(i64),
    /// A player's gold.
    GoldOf(PlayerId),
    /// How many units of a name live.
    CountOf(Name),
}

impl Story {
    /// All of a match's triggers: the map's own, and then those that ride after it.
    pub fn whole(map: &Map, extension: Option<Self>) -> Self {
        let own = map.triggers.iter().cloned().map(StoryTrigger::from);
        Self { triggers: own.chain(extension.unwrap_or_default().triggers).collect() }
    }

    /// A match of `map` with these triggers, under rules 1 if those can run them and `needs_rules_2` is false.
    pub fn scenario(&self, map: &Map, needs_rules_2: bool) -> Result<Scenario, SetupError> {
        let basic: Option<Vec<Trigger>> = self.triggers.iter().map(StoryTrigger::basic).collect();
        match basic.filter(|_| !needs_rules_2) {
            Some(triggers) => Scenario::new::<Skirmish>(&Map { triggers, ..map.clone() }),
            None => Scenario::new::<Skirmish>(&Map { triggers: Vec::new(), ..map.clone() })?
                .with_game_rules(STORY_RULES)
                .with_setup_extension(self),
        }
    }

    /// The names that are one unit's own, so that it can be called by them. A group's is not, nor one that a trigger
    /// passes from unit to unit.
    pub fn personal_names(&self, map: &Map) -> BTreeSet<Name> {
        let (mut alone, mut shared) = (BTreeSet::new(), BTreeSet::new());
        for squad in self.squads(map) {
            shared.extend(squad.name.filter(|name| squad.count > 1 || !alone.insert(*name)));
        }
        shared.extend(self.triggers.iter().flat_map(|trigger| trigger.when.names_given()).flatten());
        &alone - &shared
    }

    /// The units that are there from the start, and those that it spawns.
    pub fn squads<'a>(&'a self, map: &'a Map) -> impl Iterator<Item = &'a Squad> + Clone {
        map.squads.iter().chain(self.actions().filter_map(|action| match action {
            StoryAction::Basic(Action::Spawn(squad)) => Some(squad),
            _ => None,
        }))
    }

    /// Every action of every trigger.
    pub fn actions(&self) -> impl Iterator<Item = &StoryAction> + Clone {
        self.triggers.iter().flat_map(|trigger| &trigger.actions)
    }
}

impl StoryTrigger {
    fn basic(&self) -> Option<Trigger> {
        let StoryWhen::Basic(when) = &self.when else { return None };
        if matches!(when, When::SceneEnded { reason: Some(EndReason::Answered | EndReason::Expired), .. }) {
            return None;
        }
        let basic = |action: &StoryAction| if let StoryAction::Basic(it) = action { Some(it.clone()) } else { None };
        let actions = self.actions.iter().map(basic).collect::<Option<_>>().filter(|_| self.after == Ticks::ZERO)?;
        let Self { repeat, forced_on, .. } = *self;
        Some(Trigger { label: self.label.clone(), when: when.clone(), repeat, forced_on, actions })
    }
}

impl From<Trigger> for StoryTrigger {
    fn from(Trigger { label, when, repeat, forced_on, actions }: Trigger) -> Self {
        let actions = actions.into_iter().map(StoryAction::Basic).collect();
        Self { label, when: StoryWhen::Basic(when), repeat, forced_on, after: Ticks::ZERO, actions }
    }
}

impl StoryWhen {
    /// The names that it gives to the unit that came or fell, and to the one who struck.
    pub fn names_given(&self) -> [Option<Name>; 2] {
        match *self {
            Self::Basic(When::Enters { call_it, .. }) => [call_it, None],
            Self::Dies { call_it, killer, .. } => [call_it, killer],
            _ => [None; 2],
        }
    }
}

impl StoryAction {
    /// The id of the scene that it plays.
    pub fn scene_played(&self) -> Option<&str> {
        match self {
            Self::Basic(Action::Play { scene, .. }) | Self::Play(Play { scene, .. }) => Some(scene),
            _ => None,
        }
    }
}

/// A match's whole story, with what follows from it. Under rules 1 the story is empty.
#[derive(Default)]
pub(super) struct Script {
    pub(super) story: Story,
    pub(super) personal_names: BTreeSet<Name>,
    pub(super) has_win: bool,
}

impl Script {
    pub(super) fn new(map: &Map, extension: Option<Story>) -> Self {
        let story = Story::whole(map, extension);
        let has_win = story.actions().any(|action| matches!(action, StoryAction::Basic(Action::Win(_))));
        Self { personal_names: story.personal_names(map), has_win, story }
    }

    pub(super) fn without_story(map: &Map) -> Self {
        let has_win = map.triggers.iter().flat_map(|it| &it.actions).any(|action| matches!(action, Action::Win(_)));
        Self { has_win, ..Self::default() }
    }
}

impl Skirmish {
    /// What is left of a unit that is gone, while a name or a role still means it.
    #[doc(hidden)]
    pub fn remains(&self) -> impl Iterator<Item = (UnitId, &Remains)> {
        self.end.story.iter().flat_map(|story| &story.remains).map(|(id, remains)| (*id, remains))
    }

    /// The unit of a name that died last.
    #[doc(hidden)]
    pub fn last_fallen(&self, name: Name) -> Option<UnitId> {
        self.end.story.as_ref()?.last_fallen.get(&name).copied()
    }

    /// The units that went without dying on the last tick, in order.
    #[doc(hidden)]
    pub fn just_removed(&self) -> &[UnitId] {
        self.end.story.as_ref().map_or(&[], |story| &story.removed_now)
    }

    /// Whether a playing holds every unit still.
    #[doc(hidden)]
    pub fn is_frozen(&self, ledger: &crate::Ledger) -> bool {
        self.end.story.iter().flat_map(|story| &story.frozen).any(|playing| ledger.playing(*playing).is_some())
    }
}
