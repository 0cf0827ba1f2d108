//! How figures hold themselves: walking, striking, falling, speaking. None of it reaches the game.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Vec3, Vec3Swizzles};
use intercut_present::{Frame, Heading, Line, Look};
use intercut_sim::skirmish::{UnitId, UnitKind};

use super::drawing::Instance;
use super::models::Model;
use super::{Rgb, ease, rgb, scatter};
use crate::world::{Figure, World, float};

/// Seconds that a figure takes to turn to whoever speaks.
const TURN_TIME: f32 = 0.45;
/// How far a head turns on its shoulders, in degrees.
const NECK: f32 = 60.0;
const HAIR: [Rgb; 6] = [rgb(0xe0a23c), rgb(0xa8481f), rgb(0x4a3122), rgb(0xcfcac0), rgb(0xb5602a), rgb(0x2b2523)];

/// A figure's part in the scene on the screen.
#[derive(Clone, Copy)]
pub(super) struct Role {
    pub(super) id: UnitId,
    /// How far it has turned from its heading in the game, in degrees.
    turn: f32,
    /// While it speaks: the seconds since it began, and how far into its gestures it is, from 0 to 1.
    speech: Option<(f32, f32)>,
}

/// The parts of those who speak or are spoken to. It follows from the scene's time alone.
pub(super) fn cast(frame: &Frame<'_>, world: &World, roles: &mut Vec<Role>) {
    roles.clear();
    let Some((scene, time)) = frame.scene().zip(frame.time()) else { return };
    let lines = scene.lines();
    let index = lines.partition_point(|line| line.at() <= time).saturating_sub(1);
    let Some(line) = lines.get(index) else { return };
    let (since, left) = (time.as_secs_f32(), (scene.length() - time).as_secs_f32());
    for name in
        scene.subjects().filter(|name| lines.iter().any(|line| [line.speaker(), line.listener()].contains(&Some(name))))
    {
        let Some(figure) = world.named(name).next() else { continue };
        let turn_on = |index| {
            let other = looks_at(lines, index, name).and_then(|other| world.named(other).next());
            other
                .filter(|other| other.id != figure.id)
                .map_or(0.0, |other| figure.heading.degrees_to(Heading::of((other.feet - figure.feet).into())))
        };
        let into_line = since - line.at().as_secs_f32();
        let (before, now) =
            (Heading::from_degrees(turn_on(index.saturating_sub(1))), Heading::from_degrees(turn_on(index)));
        let turn = Heading::default().degrees_to(before.turned(before.degrees_to(now) * ease(into_line / TURN_TIME)));
        let speaks = frame.line().is_some_and(|line| line.look() == Look::Dialogue && line.speaker() == Some(name));
        let talking = (line.until() - line.at()).as_secs_f32().min(0.5 + line.text().chars().count() as f32 / 16.0);
        let speech = speaks.then(|| (into_line, ease(into_line / 0.25).min(ease((talking - into_line) / 0.3))));
        roles.push(Role { id: figure.id, turn: turn * ease(since.min(left) / TURN_TIME), speech });
    }
}

/// Listeners look at the speaker, who looks at their listener, or else at the nearest other speaker in the script.
fn looks_at<'a>(lines: &'a [Line], index: usize, name: &str) -> Option<&'a str> {
    let other = |line: &'a Line| line.speaker().filter(|speaker| *speaker != name);
    let (before, after) = lines.split_at(index);
    other(&after[0]).or(after[0].listener()).or_else(|| before.iter().rev().chain(after).find_map(other))
}

pub(super) fn model(figure: &Figure) -> Model {
    match figure.kind {
        UnitKind::Dwarf if figure.id.0.is_multiple_of(2) => Model::BraidedDwarf,
        UnitKind::Dwarf => Model::BeardedDwarf,
        UnitKind::Goblin => Model::Goblin,
        UnitKind::Archer => Model::Archer,
        UnitKind::Buggy => Model::Buggy,
    }
}

/// A living figure, `fraction` of the way through the last tick. `clock` is in seconds.
pub(super) fn pose(figure: &Figure, role: Option<&Role>, fraction: f32, clock: f32) -> Instance {
    let back = fraction - 1.0;
    let step = figure.moved.xz().length();
    let (walked, pace) = (figure.walked + step * back, (figure.pace[0] + (figure.pace[1] - figure.pace[0]) * fraction));
    let pace = (pace / float(figure.kind.speed())).min(1.0);
    let own_clock = clock + 7.3 * (figure.id.0 % 64) as f32;
    // One who is walking turns only their head.
    let turn = role.map_or(0.0, |role| role.turn);
    let body_turn = if figure.kind == UnitKind::Buggy { 0.0 } else { turn * (1.0 - pace) };
    let mut instance =
        standing(figure, figure.feet_at(fraction), figure.heading.turned(figure.turned_degrees * back + body_turn));
    instance.team[3] = (200.0 * (1.0 - (f32::from(figure.ticks_unhurt) + fraction) / 4.0)) as u8;
    instance.head[0] = -(turn - body_turn).clamp(-NECK, NECK).to_radians();
    instance.head[3] = 1.0 - ((own_clock % 3.7 - 3.6).abs() / 0.08).min(1.0);
    if figure.kind == UnitKind::Buggy {
        instance.limbs[0] = walked / 0.28 % TAU;
        instance.scale_and_pitch[3] = -(figure.climb[0] + (figure.climb[1] - figure.climb[0]) * fraction).atan();
    } else {
        let (swing, breath) = ((walked * 4.6).sin() * pace, (own_clock * 1.9).sin());
        instance.place[1] += 0.035 * (pace - swing.abs());
        instance.scale_and_pitch[3] = 0.07 * pace;
        instance.limbs = [0.75 * swing, 0.03 * breath - 0.4 * swing, 0.03 * breath + 0.55 * swing, 0.0];
        instance.head[1] = 0.015 * breath;
        strike(figure, fraction, &mut instance);
    }
    if let Some((time, strength)) = role.and_then(|role| role.speech) {
        instance.head[2] = strength * (0.55 + 0.45 * (time * 17.0).sin()) * (0.75 + 0.25 * (time * 6.1).sin());
        instance.head[1] += strength * 0.06 * (time * 5.3).sin();
        instance.head[0] += strength * 0.06 * (time * 2.1).sin();
        instance.limbs[2] += strength * (0.85 + 0.3 * (time * 3.4).sin());
        instance.limbs[1] += strength * 0.12;
    }
    instance
}

/// A figure that died so many seconds ago: it topples, lies, and sinks away.
pub(super) fn fallen(figure: &Figure, seconds: f32) -> Instance {
    let toppled = (seconds / 0.45).min(1.0).powi(2);
    let mut instance =
        standing(figure, figure.feet + Vec3::Y * (0.18 * toppled - 0.9 * ease(seconds - 2.0)), figure.heading);
    instance.scale_and_pitch[3] = -toppled * if figure.kind == UnitKind::Buggy { 0.3 } else { FRAC_PI_2 };
    instance.limbs = [0.2 * toppled, 2.6 * toppled, 2.9 * toppled, 0.0];
    instance.head = [0.6 * toppled * (scatter(figure.id.0 as i32, 0) - 0.5), 0.0, 0.6, 1.0];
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
    let (since, until) = (
        (reload.get() - figure.reload.get().min(reload.get())) as f32 + fraction,
        figure.reload.get() as f32 - fraction,
    );
    let wind_up = if figure.has_target { ease(1.0 - until / 7.0) } else { 0.0 };
    if figure.kind == UnitKind::Archer {
        let aim = if figure.has_target { 1.0 } else { ease(until / 6.0) };
        instance.limbs[1..3].copy_from_slice(&[aim * (0.9 + 0.5 * wind_up.max(1.0 - ease(since / 3.0))), aim * 1.25]);
    } else {
        instance.limbs[1] += 2.3 * wind_up.max(1.0 - ease(since / 2.0)) + 0.35 * (PI * (since / 8.0).min(1.0)).sin();
        instance.scale_and_pitch[3] += 0.22 * (PI * (since / 6.0).min(1.0)).sin() - 0.08 * wind_up;
    }
}
