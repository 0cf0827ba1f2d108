//! Units make room for each other.
//!
//! Round its body each unit has some personal space, where it pushes and is pushed. Bodies themselves are
//! hard: no step takes one into another. Units move one after the other, so each sees where the rest are.
//!
//! Most of a tick is spent here, so neighbours are taken eight at a time, in 16-bit lanes. A lane's lengths have 14
//! fractional bits, and a product of two lanes keeps its upper half. The results are the same on every machine.

use alloc::vec::Vec;
use core::hint::select_unpredictable as select;

use wide::i16x8;

use super::body::{Bodies, DROPPED_BITS, Posture, rough};
use super::grid::{Finds, Grid};
use super::narrow::{Fx32, Vec32};
use super::sieve::Mesh;
use super::tiles::Tiles;
use super::{Unit, UnitKind};
use crate::{Fx, Heading, PlayerSet};

/// The radius of personal space, in radii of the body.
const PERSONAL_SPACE: Fx32 = Fx32::ratio(4, 3);
/// Two whose headings differ by more than 110 degrees are oncoming.
const ONCOMING: i16 = (110 * (1 << 16) / 360) as i16;
/// A slide takes off a little more than the part of the step that goes inward, to be clear of rounding.
const REBOUND: Fx32 = Fx32::ratio(102, 100);

/// A constant with so many fractional bits, in every lane.
const fn lanes(numerator: i64, denominator: i64, bits: u32) -> i16x8 {
    i16x8::from_array([((numerator << bits) / denominator) as i16; 8])
}

/// What follows from the distance at which two bodies touch.
struct Pair {
    /// That distance squared, with 12 fractional bits.
    touching: i16x8,
    /// One over the square of the distance at which their spaces touch, with 14.
    inverse_space: i16x8,
    /// One over the depth of the space between them, with 12.
    inverse_slack: i16x8,
}

/// By the number of buggies in the pair.
static PAIRS: [Pair; 3] = {
    const fn pair(one: UnitKind, other: UnitKind) -> Pair {
        const ONE: i64 = Fx::ONE.to_bits();
        let touching = one.radius().to_bits() + other.radius().to_bits();
        let space = touching * PERSONAL_SPACE.0 as i64 / ONE;
        Pair {
            touching: lanes(touching * touching, ONE * ONE, 12),
            inverse_space: lanes(ONE * ONE, space * space, 14),
            inverse_slack: lanes(ONE, space - touching, 12),
        }
    }
    let (walker, buggy) = (UnitKind::Dwarf, UnitKind::Buggy);
    [pair(walker, walker), pair(walker, buggy), pair(buggy, buggy)]
};

/// Space to work in, kept from one unit to the next.
#[derive(Default)]
pub(super) struct Crowd {
    finds: Vec<Finds>,
    near: Vec<Hindrances>,
}

/// Who is to step.
pub(super) struct Walker {
    index: usize,
    at: Vec32,
    heading: Heading,
    kind: UnitKind,
    posture: Posture,
}

impl Walker {
    /// Call it before the unit has decided anything, so that it is as its neighbours see it.
    #[inline]
    pub(super) fn of(unit: &Unit, index: usize) -> Self {
        Self { index, at: unit.at, heading: unit.heading, kind: unit.kind, posture: Posture::of(unit) }
    }
}

/// Eight bodies that a step could hit.
#[derive(Clone, Copy)]
struct Hindrances {
    /// From each to the one who steps.
    x: i16x8,
    z: i16x8,
    /// A step may not end at a squared distance below this.
    nearest: i16x8,
}

impl Hindrances {
    #[inline]
    fn apart(&self, lane: usize) -> Vec32 {
        let part = |lanes: &i16x8| Fx32(i32::from(lanes.as_array()[lane % 8]) << DROPPED_BITS);
        Vec32 { x: part(&self.x), z: part(&self.z) }
    }
}

pub(super) struct Moved {
    pub(super) to: Vec32,
    pub(super) met_idler: bool,
}

/// What a unit feels of all its neighbours.
#[derive(Default)]
struct Feeling {
    push: Vec32,
    /// How much of its speed those ahead take, who go its way.
    pressure: Fx32,
    /// The rough squared distance to the nearest that stands in its way, and the way from that one.
    obstacle: Option<(i16, Vec32)>,
    /// Whether another's middle is inside its body, as after a spawn.
    is_wedged: bool,
    met_idler: bool,
}

impl Crowd {
    /// Where `me` ends up for trying to take the step `wish`. It squeezes through oncoming units of
    /// `squeezes_past`, since two could otherwise block a corridor for good. `walls` is needed only near one.
    #[inline]
    pub(super) fn step(
        &mut self,
        me: &Walker,
        wish: Vec32,
        squeezes_past: PlayerSet,
        grid: &Grid,
        walls: Option<&Tiles>,
    ) -> Moved {
        let mut feeling = Feeling::default();
        self.near.clear();
        if me.posture != Posture::Flying {
            let mut next = Some(self.look_round(me, grid));
            while let Some(finds) = &mut next {
                match grid.take_eight(finds) {
                    Some(others) => self.near.push(feeling.add(me, wish, squeezes_past, &others)),
                    None => next = self.finds.pop(),
                }
            }
        }
        let wish = wish * (Fx32::ONE - feeling.pressure * me.kind.slowness()).max(Fx32::ZERO);
        let wish = feeling.obstacle.map_or(wish, |(_, apart)| swerve(wish, apart.direction()));
        let step = (wish + feeling.push).limited_to(Fx32::of(me.kind.speed()));
        Moved { to: self.advance(me.at, step, feeling.is_wedged, walls), met_idler: feeling.met_idler }
    }

    /// The tiles searched allow for a neighbour's having left its own by one step.
    #[inline(always)]
    fn look_round(&mut self, me: &Walker, grid: &Grid) -> Finds {
        let mesh = |widest: UnitKind| {
            Mesh::new(me.at, (Fx32::of(me.kind.radius()) + Fx32::of(widest.radius())) * PERSONAL_SPACE)
        };
        if grid.has_buggies() {
            grid.neighbours(me.index, &mesh(UnitKind::Buggy), 2, &mut self.finds)
        } else {
            grid.neighbours(me.index, &mesh(UnitKind::Dwarf), 1, &mut self.finds)
        }
    }

    /// Takes the step, or else slides along what it hits, or else stays.
    #[inline]
    fn advance(&self, at: Vec32, mut step: Vec32, is_wedged: bool, walls: Option<&Tiles>) -> Vec32 {
        for slides_left in [true, true, false] {
            if step == Vec32::ZERO {
                break;
            }
            let Some(to) = walls.map_or(Some(at + step), |walls| walls.settle(at + step)) else {
                step = step * Fx32::HALF;
                continue;
            };
            let moved = |from, to| i16x8::splat(rough(to).wrapping_sub(rough(from)));
            let (x, z) = (moved(at.x, to.x), moved(at.z, to.z));
            let hit = self.near.iter().find_map(|others| {
                let hits = squared(others.x + x, others.z + z).simd_lt(others.nearest).to_bitmask();
                (hits != 0).then(|| others.apart(hits.trailing_zeros() as usize))
            });
            // Those who start inside each other must be free to push apart.
            let Some(apart) = hit.filter(|_| !is_wedged) else { return to };
            if !slides_left {
                break;
            }
            let (away, taken) = (apart.direction(), to - at);
            step = taken - away * (taken.dot(away) * REBOUND);
        }
        at
    }
}

impl Feeling {
    #[inline(always)]
    fn add(&mut self, me: &Walker, wish: Vec32, squeezes_past: PlayerSet, others: &Bodies) -> Hindrances {
        const FAR: i16x8 = i16x8::from_array([i16::MAX; 8]);
        let x = i16x8::splat(rough(me.at.x)) - others.x;
        let z = i16x8::splat(rough(me.at.z)) - others.z;
        let turn = others.heading - i16x8::splat(Heading::NORTH.steps_to(me.heading));
        let is_oncoming = turn.saturating_abs().simd_gt(i16x8::splat(ONCOMING));
        let is_moving = others.are(Posture::Moving);
        let is_idle = others.are(Posture::Idle);
        let is_friend = (others.owner & i16x8::splat(squeezes_past.to_bits().cast_signed())).simd_eq(others.owner);
        let is_absent = others.are(Posture::Flying) | (is_friend & is_moving & is_oncoming);
        let distance = squared(x, z) | (is_absent & FAR);
        let pairs = &PAIRS[usize::from(me.kind == UnitKind::Buggy)..];
        let of_pair = |field: fn(&Pair) -> i16x8| others.is_wide.select(field(&pairs[1]), field(&pairs[0]));

        // With 15 fractional bits, `depth` is 1 less the squared distance in spaces. `overlap` is how far the two
        // spaces overlap for each tile of distance: a parabola that is exact where spaces touch and where bodies do.
        let share = (distance.min(const { lanes(3, 1, 12) }) << 1u32).mul_keep_high(of_pair(|it| it.inverse_space));
        let depth = (const { lanes(2047, 2048, 11) } - share).max(i16x8::ZERO) << 4u32;
        let overlap = depth.mul_keep_high(depth.mul_keep_high(const { lanes(6, 10, 15) }) + const { lanes(1, 2, 14) });
        let (is_felt, overlap) = (depth.simd_gt(i16x8::ZERO), overlap << 1u32);

        let [firm, even, meek] = const { [lanes(1, 10, 15), lanes(4, 10, 15), lanes(1, 2, 15)] };
        let [to_idle, to_moving, to_rest] = match me.posture {
            Posture::Idle => [even, meek, even],
            Posture::Fighting => [firm; 3],
            Posture::Moving | Posture::Flying => [firm, even, even],
        };
        let weight = overlap.mul_keep_high(is_idle.select(to_idle, is_moving.select(to_moving, to_rest)));
        let total = |lanes: i16x8| Fx32(lanes.dot(weight).reduce_add() >> 11);
        self.push += Vec32 { x: total(x), z: total(z) };

        // Queueing leaves the slack that lets those in front sort themselves out.
        let against = |part: Fx32| i16x8::splat(-(part.0 as i16));
        let closing = x.mul_keep_high(against(wish.x)) + z.mul_keep_high(against(wish.z));
        let goes_my_way = is_moving & !is_oncoming;
        let crowding = overlap.mul_keep_high(of_pair(|it| it.inverse_slack)) << 2u32;
        let pressure = (crowding.mul_keep_high(closing << 1u32) & goes_my_way).reduce_max();
        self.pressure = self.pressure.max(Fx32(i32::from(pressure) << 5));

        let hindrances = Hindrances { x, z, nearest: distance.min(of_pair(|it| it.touching)) & !is_absent };
        let obstructs = is_felt & !goes_my_way & closing.simd_gt(i16x8::ZERO);
        if obstructs.any() {
            let numbered = (distance & i16x8::splat(!7)) | i16x8::from_array([0, 1, 2, 3, 4, 5, 6, 7]);
            let nearest = obstructs.select(numbered, FAR).reduce_min();
            if self.obstacle.is_none_or(|(before, _)| nearest < before) {
                self.obstacle = Some((nearest, hindrances.apart(nearest as usize)));
            }
        }
        self.met_idler |= (is_felt & is_idle).any();
        if distance.simd_lt(pairs[0].touching >> 2u32).any() {
            self.is_wedged = true;
            self.push += parting(me, distance);
        }
        if me.posture == Posture::Idle {
            self.push += stepping_aside(&hindrances, others, overlap & is_moving);
        }
        hindrances
    }
}

/// With 12 fractional bits.
#[inline(always)]
fn squared(x: i16x8, z: i16x8) -> i16x8 {
    x.mul_keep_high(x).saturating_add(z.mul_keep_high(z))
}

/// Stepping aside clears the way for those who come. Stepping back would only be pushed again.
fn stepping_aside(near: &Hindrances, others: &Bodies, overlaps: i16x8) -> Vec32 {
    let overlaps = overlaps.to_array().into_iter().enumerate().filter(|(_, overlap)| *overlap > 0);
    overlaps.fold(Vec32::ZERO, |sum, (lane, overlap)| {
        let heading = Heading::NORTH.turned(others.heading.as_array()[lane]);
        let apart = near.apart(lane);
        let right = Vec32::of(heading.direction()).turned_right();
        let aside = if right.dot(apart) > Fx32::ZERO { right } else { -right };
        sum + aside * (apart.length() * Fx32(i32::from(overlap) << 2))
    })
}

/// Bends `wish` round something that lies against `away`. Head on, everyone keeps to the right.
#[inline]
fn swerve(wish: Vec32, away: Vec32) -> Vec32 {
    let left = away.turned_right();
    let sideways = wish.length() * const { Fx32::ratio(7, 10) };
    wish * const { Fx32::ratio(4, 10) } + left * select(wish.dot(left) > Fx32::ZERO, sideways, -sideways)
}

/// Units on the very same spot do not push each other, so each has a way of its own to leave by.
#[cold]
fn parting(me: &Walker, distances: i16x8) -> Vec32 {
    const GOLDEN_ANGLE: usize = 137;
    let way = Heading::from_degrees(Fx::from_int((me.index * GOLDEN_ANGLE % 360) as i32)).direction();
    if distances.reduce_min() == 0 { Vec32::of(way) } else { Vec32::ZERO }
}
