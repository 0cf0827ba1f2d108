//! How figures hold themselves: walking, striking, falling, speaking. None of it reaches the game.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3Swizzles};
use intercut_present::{Heading, Performance};
use intercut_sim::skirmish::UnitKind;
use intercut_tools::picture::{Instance, Rgb, ease, rgb, scatter};

use super::models::Model;
use super::{clips, idling};
use crate::reference::world::{Figure, float};

const HAIR: [Rgb; 6] = [rgb(0xe0a23c), rgb(0xa8481f), rgb(0x4a3122), rgb(0xcfcac0), rgb(0xb5602a), rgb(0x2b2523)];

pub(super) fn model(figure: &Figure) -> Model {
    match figure.kind {
        UnitKind::Dwarf if figure.id.0.is_multiple_of(2) => Model::BraidedDwarf,
        UnitKind::Dwarf => Model::BeardedDwarf,
        UnitKind::Goblin => Model::Goblin,
        UnitKind::Archer => Model::Archer,
        UnitKind::Buggy => Model::Buggy,
    }
}

/// How a figure is moving on one frame.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    /// How far through the last tick the frame is.
    pub(super) fraction: f32,
    /// In seconds, and out of step with every other figure's.
    pub(super) clock: f32,
    pub(super) walked: f32,
    /// As a share of its top speed.
    pub(super) pace: f32,
}

impl Motion {
    pub(super) fn of(figure: &Figure, fraction: f32, clock: f32) -> Self {
        let pace = figure.pace[0] + (figure.pace[1] - figure.pace[0]) * fraction;
        Self {
            fraction,
            clock: clock + 7.3 * (figure.id.0 % 64) as f32,
            walked: figure.walked + figure.moved.xz().length() * (fraction - 1.0),
            pace: (pace / float(figure.kind.speed())).min(1.0),
        }
    }
}

pub(super) fn heading(figure: &Figure, part: Option<&Performance<'_>>, fraction: f32) -> Heading {
    // A buggy cannot turn on the spot, so its driver turns their head.
    let turned = part.filter(|_| figure.kind != UnitKind::Buggy).map(Performance::heading);
    turned.unwrap_or_else(|| figure.heading.turned(figure.turned_degrees * (fraction - 1.0)))
}

/// A living figure.
pub(super) fn pose(figure: &Figure, part: Option<&Performance<'_>>, motion: Motion) -> Instance {
    let Motion { fraction, clock: own_clock, walked, pace } = motion;
    let heading = heading(figure, part, fraction);
    let facing = part.map_or(0.0, |part| heading.degrees_to(part.heading().turned(part.head_turn_degrees())));
    let mut instance = standing(figure, figure.feet_at(fraction), heading);
    instance.team[3] = (200.0 * (1.0 - (f32::from(figure.ticks_unhurt) + fraction) / 4.0)) as u8;
    instance.head[0] = -facing.clamp(-60.0, 60.0).to_radians();
    instance.head[3] = 1.0 - ((idling::cycle(own_clock, 3.7).1 - 3.6).abs() / 0.08).min(1.0);
    if figure.kind == UnitKind::Buggy {
        instance.limbs[0] = walked / 0.28 % TAU;
        instance.scale_and_pitch[3] = -(figure.climb[0] + (figure.climb[1] - figure.climb[0]) * fraction).atan();
    } else {
        let swing = (walked * 4.6).sin() * pace;
        let breath = (own_clock * 1.9).sin();
        instance.place[1] += 0.035 * (pace - swing.abs());
        instance.scale_and_pitch[3] = 0.07 * pace;
        instance.limbs = [0.75 * swing, 0.03 * breath - 0.4 * swing, 0.03 * breath + 0.55 * swing, 0.0];
        instance.head[1] = 0.015 * breath;
        if !figure.has_target && pace < 1.0 {
            idling::stand(own_clock, breath, 1.0 - pace, part.is_none(), &mut instance);
        }
        strike(figure, fraction, &mut instance);
    }
    if let Some(part) = part {
        instance.head[1] += part.head_tilt_degrees().to_radians();
        idling::converse(part, own_clock, &mut instance);
        clips::speak(part, own_clock, &mut instance);
        if figure.kind != UnitKind::Buggy {
            clips::play(part, &mut instance);
        }
    }
    instance
}

/// A figure that died so many seconds ago: it topples, lies, and sinks away. It may have last words.
pub(super) fn fallen(figure: &Figure, part: Option<&Performance<'_>>, seconds: f32, sunk: f32) -> Instance {
    let toppled = (seconds / 0.45).min(1.0).powi(2);
    let mut instance = standing(figure, figure.feet - Vec3::Y * 0.9 * ease(sunk), figure.heading);
    if figure.kind == UnitKind::Buggy {
        instance.scale_and_pitch[3] = -0.3 * toppled;
    } else {
        clips::topple(&mut instance, toppled, figure.height());
    }
    instance.head[0] = 0.6 * toppled * (scatter(figure.id.0 as i32, 0) - 0.5);
    if let Some(part) = part {
        instance.head[3] -= 0.6 * part.talk();
        clips::speak(part, seconds, &mut instance);
    }
    instance
}

fn standing(figure: &Figure, feet: Vec3, heading: Heading) -> Instance {
    let [red, green, blue] =
        if figure.kind == UnitKind::Goblin { HAIR[5] } else { HAIR[figure.id.0 as usize % HAIR.len()] };
    Instance { hair: [red, green, blue, 0], ..Instance::new(feet, heading) }
}

/// The arm goes up before a blow is due, and comes down on it.
fn strike(figure: &Figure, fraction: f32, instance: &mut Instance) {
    let Some(reload) = figure.kind.reload().filter(|_| figure.reload.get() > 0) else { return };
    let since = (reload.get() - figure.reload.get().min(reload.get())) as f32 + fraction;
    let until = figure.reload.get() as f32 - fraction;
    let wind_up = if figure.has_target { ease(1.0 - until / 7.0) } else { 0.0 };
    if figure.kind == UnitKind::Archer {
        let aim = if figure.has_target { 1.0 } else { ease(until / 6.0) };
        instance.limbs[1..3].copy_from_slice(&[aim * (0.9 + 0.5 * wind_up.max(1.0 - ease(since / 3.0))), aim * 1.25]);
    } else {
        let arc = |ticks: f32| if since < ticks { (PI * since / ticks).sin() } else { 0.0 };
        instance.limbs[1] += 2.3 * wind_up.max(1.0 - ease(since / 2.0)) + 0.35 * arc(8.0);
        instance.scale_and_pitch[3] += 0.22 * arc(6.0) - 0.08 * wind_up;
    }
}
