//! A map's triggers, as data. `script.rs` runs them.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Command, Name, Region, Squad, Team};
use crate::{EndReason, PlayerId, PlayerSet, Tick, Ticks};

/// Actions and the event that sets them off. It fires at most once a tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trigger {
    /// The mark that it leaves when it fires.
    pub label: String,
    /// What sets it off.
    pub when: When,
    /// Whether it can fire more than once.
    pub repeat: bool,
    /// For rehearsals: a tick on which it fires though nothing has set it off.
    pub forced_on: Option<Tick>,
    /// What it does, in order.
    pub actions: Vec<Action>,
}

/// What sets a trigger off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum When {
    /// This much time has passed. A repeating trigger fires again each time that it has.
    Time(Ticks),
    /// A unit walks into a region, or appears in it.
    Enters {
        /// The region.
        region: Region,
        /// Whose units count.
        owners: PlayerSet,
        /// A name for the unit that came.
        call_it: Option<Name>,
    },
    /// The last living unit of this name dies.
    Dies(Name),
    /// A playing ends.
    SceneEnded {
        /// Of this scene.
        scene: String,
        /// For this reason, or else for any.
        reason: Option<EndReason>,
    },
}

/// One thing that a trigger does.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// Adds units.
    Spawn(Squad),
    /// Commands the units of a name.
    Order(Name, Command),
    /// Pays a player gold.
    Give(PlayerId, u32),
    /// Starts a scene.
    Play {
        /// Its id.
        scene: String,
        /// Who sees it.
        audience: PlayerSet,
        /// Whether their units neither take nor deal damage until it ends.
        protect: bool,
    },
    /// Ends every playing of a scene.
    Stop(String),
    /// Fixes the result, and stops all fighting.
    Win(Team),
}
