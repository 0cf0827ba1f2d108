//! The game's setup: a map, already in integers.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Prop, Trigger, UnitKind};
use crate::{Fx, FxVec2, Heading, PlayerId, PlayerSet};

/// All that is fixed for a match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Map {
    /// Tiles from west to east, and from north to south.
    pub size: [u16; 2],
    /// One for each seat.
    pub sides: Vec<Side>,
    /// Hills, whose heights add up where they meet.
    pub hills: Vec<Hill>,
    /// What stands on the ground.
    pub props: Vec<Prop>,
    /// The spelling of each [`Name`].
    pub names: Vec<String>,
    /// The units that are there from the start.
    pub squads: Vec<Squad>,
    /// What happens when, in the order in which it fires.
    pub triggers: Vec<Trigger>,
}

/// A player's team and purse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Side {
    /// Players on different teams are enemies.
    pub team: Team,
    /// Gold at the start.
    pub gold: u32,
}

/// A team's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Team(pub u8);

/// A unit or a group, as an index into [`Map::names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name(pub u32);

impl Name {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A smooth, round rise in the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hill {
    /// Its top.
    pub at: FxVec2,
    /// From its top to its foot.
    pub radius: Fx,
    /// The radius of its level top. With nearly the whole radius, its side is a cliff.
    pub flat: Fx,
    /// Its height. A negative one makes a hollow.
    pub height: Fx,
}

/// A rectangle of ground, edges included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    /// The north-west corner.
    pub from: FxVec2,
    /// The south-east corner.
    pub to: FxVec2,
}

impl Region {
    /// Whether `at` lies in the region.
    pub fn contains(&self, at: FxVec2) -> bool {
        (self.from.x..=self.to.x).contains(&at.x) && (self.from.z..=self.to.z).contains(&at.z)
    }

    pub(super) fn around(centre: FxVec2, reach: Fx) -> Self {
        Self { from: centre, to: centre }.grown(reach)
    }

    pub(super) fn grown(self, by: Fx) -> Self {
        Self { from: self.from - FxVec2::new(by, by), to: self.to + FxVec2::new(by, by) }
    }
}

/// One unit, or a block of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Squad {
    /// What they are.
    pub kind: UnitKind,
    /// Whose they are.
    pub owner: PlayerId,
    /// The middle of the block.
    pub at: FxVec2,
    /// Where they face.
    pub heading: Heading,
    /// How many.
    pub count: u32,
    /// A name that they join.
    pub name: Option<Name>,
}

impl Map {
    /// The players on `team`.
    pub fn team(&self, team: Team) -> PlayerSet {
        PlayerSet::ALL.iter().zip(&self.sides).filter(|(_, side)| side.team == team).map(|(player, _)| player).collect()
    }

    /// The players who are not on `player`'s team.
    pub fn enemies_of(&self, player: PlayerId) -> PlayerSet {
        let everyone: PlayerSet = PlayerSet::ALL.iter().take(self.sides.len()).collect();
        self.sides.get(player.index()).map_or(PlayerSet::EMPTY, |side| everyone - self.team(side.team))
    }

    pub(super) fn bounds(&self) -> Region {
        Region { from: FxVec2::ZERO, to: FxVec2::from_ints(self.size[0].into(), self.size[1].into()) }
    }
}
