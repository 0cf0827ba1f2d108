//! A unit on its way somewhere: which way to go next, and when it is there.

use alloc::boxed::Box;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::flow::Flows;
use super::narrow::{Fx32, Vec32};
use super::tiles::{Tile, Tiles};
use crate::FxVec2;

/// How many tiles ahead along its path a unit looks for a short cut.
const LOOK_AHEAD: usize = 16;
/// A unit this near a waypoint picks the next one.
const WAYPOINT_REACH: Fx32 = Fx32::HALF;
/// A unit that is held up this near its goal is there.
const CLOSE_ENOUGH: Fx32 = Fx32::ratio(3, 2);
/// Ticks of being held up before a unit backs out of a doorway, settles for less, squeezes past a friend, or gives up.
const JAMMED_AFTER: u8 = 6;
const PATIENCE: u8 = 15;
const SQUEEZE_AFTER: u8 = 30;
const GIVE_UP_AFTER: u8 = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct March {
    /// This unit's own place in the group.
    pub(super) goal: Vec32,
    /// The tile that the whole group's paths lead to.
    anchor: Tile,
    /// The far end of the straight stretch that it is on. Without one, it finds one.
    pub(super) waypoint: Option<Vec32>,
    /// How far the group reaches from its middle.
    spread: Fx32,
    /// Whether its place was out of reach, so that it heads for the group's middle.
    homeless: bool,
    pub(super) mood: Mood,
    held_up: u8,
    pub(super) patrol: Option<Box<Patrol>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Mood {
    /// It walks past enemies.
    Hurried,
    /// It fights them.
    Fierce,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Patrol {
    /// The stop that it is heading for comes first.
    stops: Vec<FxVec2>,
    offset: FxVec2,
}

impl Patrol {
    pub(super) fn new(stops: Vec<FxVec2>, offset: FxVec2) -> Box<Self> {
        Box::new(Self { stops, offset })
    }
}

/// How one tick's step went.
pub(super) struct Progress {
    pub(super) advanced: bool,
    /// Whether it touched a unit that has nowhere to go.
    pub(super) met_idler: bool,
}

impl March {
    pub(super) fn new(middle: FxVec2, offset: FxVec2, spread: Fx32, mood: Mood, tiles: &Tiles) -> Self {
        let (middle, offset) = (Vec32::of(middle), Vec32::of(offset));
        let place = tiles.settle(middle + offset).filter(|place| tiles.is_clear(middle, *place));
        let (goal, homeless) = (place.unwrap_or(middle), place.is_none());
        Self { goal, anchor: tiles.under(middle), waypoint: None, spread, homeless, mood, held_up: 0, patrol: None }
    }

    /// The place to walk straight at. `rethink` is true on every so many ticks, unit by unit.
    #[inline]
    pub(super) fn heading_for(&mut self, at: Vec32, rethink: bool, tiles: &Tiles, flows: &mut Flows) -> Vec32 {
        let is_reached = |point: Vec32| point != self.goal && (point - at).squared() < WAYPOINT_REACH.squared();
        // A field is dear on a large map, so a waypoint that still serves is kept.
        let is_outdated = |point: Vec32| {
            self.is_jammed() || !tiles.is_clear(at, point) || (point != self.goal && tiles.is_clear(at, self.goal))
        };
        let waypoint = self.waypoint.filter(|point| !(is_reached(*point) || (rethink && is_outdated(*point))));
        *self.waypoint.insert(waypoint.unwrap_or_else(|| self.find_waypoint(at, tiles, flows)))
    }

    pub(super) fn is_jammed(&self) -> bool {
        self.held_up >= JAMMED_AFTER
    }

    pub(super) fn may_squeeze(&self) -> bool {
        self.held_up >= SQUEEZE_AFTER
    }

    /// Notes a step, and says whether the march goes on. Within `tolerance` of its goal, a unit is there.
    #[inline]
    pub(super) fn goes_on(&mut self, at: Vec32, tolerance: Fx32, progress: &Progress, tiles: &Tiles) -> bool {
        self.held_up = if progress.advanced { self.held_up.saturating_sub(1) } else { self.held_up.saturating_add(1) };
        let left = (self.goal - at).squared();
        if left > CLOSE_ENOUGH.max(self.spread).squared() && self.held_up < GIVE_UP_AFTER {
            return true;
        }
        let within = |distance: Fx32| self.waypoint == Some(self.goal) && left <= distance.squared();
        let settles = self.held_up >= PATIENCE;
        let is_there = within(tolerance)
            || (settles && within(CLOSE_ENOUGH))
            || (progress.met_idler && (settles || self.homeless) && within(self.spread))
            || (progress.met_idler && self.held_up >= GIVE_UP_AFTER)
            || (self.patrol.is_some() && self.homeless && within(self.spread));
        !is_there || self.take_next_leg(tiles)
    }

    fn take_next_leg(&mut self, tiles: &Tiles) -> bool {
        let Some(mut patrol) = self.patrol.take().filter(|patrol| !patrol.stops.is_empty()) else { return false };
        patrol.stops.rotate_left(1);
        *self = Self::new(patrol.stops[0], patrol.offset, self.spread, self.mood, tiles);
        self.patrol = Some(patrol);
        true
    }

    fn find_waypoint(&self, at: Vec32, tiles: &Tiles, flows: &mut Flows) -> Vec32 {
        if tiles.is_clear(at, self.goal) {
            return self.goal;
        }
        let mut path = [tiles.under(at); LOOK_AHEAD + 1];
        let length = flows.trace(self.anchor, &mut path, tiles);
        if length == 0 {
            return self.goal;
        }
        let short_cuts =
            core::iter::successors(Some(length), |steps| Some(steps * 2 / 3)).take_while(|steps| *steps > 1);
        let mut short_cuts = short_cuts.map(|steps| Vec32::of(tiles.middle(path[steps])));
        short_cuts.find(|point| tiles.is_clear(at, *point)).unwrap_or_else(|| Vec32::of(tiles.middle(path[1])))
    }
}
