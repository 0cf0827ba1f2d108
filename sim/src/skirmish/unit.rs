//! One unit's state.

use alloc::boxed::Box;

use serde::{Deserialize, Serialize};

use super::UnitKind;
use super::march::March;
use super::narrow::Vec32;
use super::vehicle::Drive;
use crate::{Fx, FxVec2, Heading, PlayerId, Ticks};

/// A unit's number. It is never given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnitId(pub u32);

/// A living unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unit {
    pub(super) id: UnitId,
    pub(super) kind: UnitKind,
    pub(super) owner: PlayerId,
    pub(super) at: Vec32,
    pub(super) heading: Heading,
    pub(super) hp: u16,
    pub(super) reload: u8,
    pub(super) target: Option<UnitId>,
    pub(super) march: Option<March>,
    pub(super) drive: Option<Box<Drive>>,
}

impl Unit {
    /// Its number.
    pub fn id(&self) -> UnitId {
        self.id
    }

    /// What it is.
    pub fn kind(&self) -> UnitKind {
        self.kind
    }

    /// Whose it is.
    pub fn owner(&self) -> PlayerId {
        self.owner
    }

    /// Where it stands.
    pub fn at(&self) -> FxVec2 {
        self.at.wide()
    }

    /// Where it faces.
    pub fn heading(&self) -> Heading {
        self.heading
    }

    /// Its hit points.
    pub fn hp(&self) -> u16 {
        self.hp
    }

    /// The time until it can strike again. On the tick of a blow, this is [`UnitKind::reload`].
    pub fn reload(&self) -> Ticks {
        Ticks::new(self.reload.into())
    }

    /// The enemy that it is after.
    pub fn target(&self) -> Option<UnitId> {
        self.target
    }

    /// Where it has been told to go, until it is there.
    pub fn goal(&self) -> Option<FxVec2> {
        self.march.as_ref().map(|march| march.goal.wide())
    }

    /// Its height, while it is in the air.
    pub fn altitude(&self) -> Option<Fx> {
        self.drive.as_ref()?.flight.map(|flight| flight.height)
    }
}

pub(super) fn index_of(units: &[Unit], id: UnitId) -> Option<usize> {
    units.binary_search_by_key(&id, |unit| unit.id).ok()
}
