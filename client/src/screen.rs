//! What a window shows of a match, live or from a log.

use std::cell::RefCell;
use std::time::Duration;

use intercut_present::{Presenter, Scenes, View};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{PlayerId, Scenario, Simulation, Skips};

use crate::world::World;

/// A window's presenter. It sees every tick, whatever the frame rate, through the view of the last frame.
pub(crate) struct Projector {
    pub(crate) presenter: Presenter,
    pub(crate) view: Option<View>,
}

impl Projector {
    /// How long the camera takes to glide back when a scene plays out.
    const HAND_BACK: Duration = Duration::from_millis(700);

    pub(crate) fn new(scenes: &Scenes) -> RefCell<Self> {
        RefCell::new(Self { presenter: Presenter::new(scenes.clone()).with_hand_back(Self::HAND_BACK), view: None })
    }
}

/// All that a screen is drawn from.
pub(crate) struct Screen<'a> {
    pub(crate) sim: &'a Simulation<Skirmish>,
    pub(crate) scenario: &'a Scenario,
    pub(crate) projector: &'a RefCell<Projector>,
    pub(crate) skips: &'a Skips,
    pub(crate) world: &'a World,
    pub(crate) seat: Option<PlayerId>,
    pub(crate) fraction: f32,
}
