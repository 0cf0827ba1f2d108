//! A thousand seeded conversations among crowds, cliffs, crossings, deaths and respawns, judged frame by frame.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::Frame;
use intercut_sim::Rng;
use intercut_tests::lot::{Actor, Lot, Shoot, WINDOWS, actor, on_screen};

use crate::framings::{random_lot, way};

const FPS: u32 = 40;
const LENGTH: u32 = 16;
/// Each line's start, hold and speaker, and its other keys.
const LINES: [(f32, f32, &str, &str); 6] = [
    (0.0, 1.9, "A", "text = 'one two three four five'"),
    (2.0, 2.0, "B", "text = 'one two three four five'"),
    (4.4, 6.2, "A", "text = 'one two three four five', mood = 'angry'"),
    (11.0, 0.6, "B", "text = 'one'"),
    (11.6, 1.2, "A", "text = 'one', framing = 'wide'"),
    (13.0, 3.0, "B", "text = 'one two three four five', framing = 'single'"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Trouble {
    Crowd,
    Cliff,
    Crossing,
    Death,
    Respawn,
}

/// Each conversation has one of these sets.
const TROUBLES: [&[Trouble]; 11] = {
    use Trouble::*;
    [
        &[],
        &[Crowd],
        &[Cliff],
        &[Crossing],
        &[Death],
        &[Respawn],
        &[Crowd, Cliff],
        &[Crowd, Crossing],
        &[Crowd, Death],
        &[Cliff, Respawn],
        &[Crowd, Respawn],
    ]
};

fn is_near_a_prop(actor: &Actor, (at, radius, _): &(Vec2, f32, f32)) -> bool {
    (0..=8 * LENGTH).any(|step| (actor.at + actor.velocity * step as f32 / 8.0).distance(*at) < radius + 0.6)
}

fn stage(troubles: &[Trouble], rng: &mut Rng, keys: &str, window: [u32; 2]) -> Shoot {
    let mut lot = random_lot(rng, true);
    let mut between = |low: f32, high: f32| low + (high - low) * rng.fraction().to_bits() as f32 / 65536.0;
    let [a, b] = [0, 1].map(|index| lot.actors[index].at);
    let (middle, along) = (a.midpoint(b), (b - a).normalize());
    if troubles.contains(&Trouble::Cliff) {
        // One stands at the top and the other at the foot.
        lot.actors[1].at = a + along * a.distance(b).clamp(2.0, 8.0);
        let up = Vec2::from_angle(between(-0.4, 0.4)).rotate(along) * between(-1.0, 1.0).signum();
        lot.cliff = Some((a.midpoint(lot.actors[1].at) - 0.2 * up, up, between(2.0, 6.0)));
        [lot.actors[0].velocity, lot.actors[1].velocity] = [Vec2::ZERO; 2];
    }
    if troubles.contains(&Trouble::Crossing) {
        let (meeting, gap) = (between(0.5, 12.0), between(0.65, 2.0) * between(-1.0, 1.0).signum());
        let velocities =
            [along * between(0.5, 3.0), Vec2::from_angle(between(-0.6, 0.6)).rotate(-along) * between(0.0, 3.0)];
        let aside = (velocities[0] - velocities[1]).normalize().perp() * gap / 2.0;
        for (index, side) in [(0, aside), (1, -aside)] {
            lot.actors[index].velocity = velocities[index];
            lot.actors[index].at = middle + side - velocities[index] * meeting;
        }
    }
    let (victim, death, mut rebirth) = (usize::from(between(0.0, 1.0) < 0.5), between(5.0, 280.0) as u32, None);
    if troubles.contains(&Trouble::Respawn) {
        let other = &lot.actors[1 - victim];
        let at = other.at + way(between(0.0, 360.0)) * between(2.0, 14.0);
        let is_on_the_edge = lot.cliff.is_some_and(|(place, up, _)| (at - place).dot(up).abs() < 1.0);
        let at = at + lot.cliff.filter(|_| is_on_the_edge).map_or(Vec2::ZERO, |cliff| 2.2 * cliff.1);
        lot.actors.push(Actor { at, velocity: other.velocity, is_gone: true, ..lot.actors[victim].clone() });
        rebirth = Some(death + between(-30.0, 30.0).max(0.0) as u32);
    }
    let pair = lot.actors.clone();
    lot.props.retain(|prop| !pair.iter().any(|actor| is_near_a_prop(actor, prop)));
    if troubles.contains(&Trouble::Crowd) {
        let march = lot.cliff.map_or(way(between(0.0, 360.0)), |cliff| cliff.1.perp());
        let (velocity, head) =
            (march * between(1.5, 3.5), middle + march.perp() * between(-6.0, 6.0) - march * between(0.0, 16.0));
        let (files, count) = (between(1.0, 4.0) as u32, between(1.0, 30.0) as u32);
        for number in 0..count {
            let at = head - march * 1.1 * (number / files) as f32 + march.perp() * 0.9 * (number % files) as f32;
            let walker = Actor { velocity, height: between(1.2, 1.9), ..actor("crowd", at) };
            // Nobody walks through the two who talk.
            let relative = |it: &Actor| Actor { velocity: velocity - it.velocity, ..walker.clone() };
            if !pair.iter().any(|it| is_near_a_prop(&relative(it), &(it.at, 0.3, 0.0))) {
                lot.actors.push(walker);
            }
        }
    }
    let dies = troubles.contains(&Trouble::Death) || rebirth.is_some();
    let mut shoot = Shoot::new(lot, keys, window);
    shoot.plot = Box::new(move |lot| {
        lot.actors[victim].is_gone = dies && lot.tick >= death;
        if rebirth == Some(lot.tick) {
            lot.actors[2].is_gone = false;
        }
    });
    shoot
}

/// Counts of what went wrong, each with its first case.
#[derive(Debug, Default)]
struct Verdict {
    frames: u32,
    blocked: u32,
    recuts: u32,
    faults: BTreeMap<&'static str, (u32, String)>,
}

fn living(lot: &Lot, name: &str) -> Option<usize> {
    lot.actors.iter().position(|it| it.name == name && !it.is_gone)
}

/// Whom a frame is of, by what it shows: both, or the one whose eyes are sharp.
fn shown(frame: &Frame<'_>, lot: &Lot, cast: [Option<usize>; 2]) -> Vec<usize> {
    let (eye, target) = (Vec3::from(frame.pose().eye()), Vec3::from(frame.pose().target()));
    let depth = |actor: usize| (lot.eyes(actor, frame.fraction()) - eye).dot((target - eye).normalize());
    let is_sharp = |actor: &usize| frame.focus().is_some_and(|focus| (focus.distance() - depth(*actor)).abs() < 0.002);
    let shows_both = matches!(frame.framing(), Some("wide" | "two_shot" | "leading"));
    let sharp = cast.into_iter().flatten().find(is_sharp);
    cast.into_iter().flatten().filter(|it| sharp.map_or(shows_both, |sharp| sharp == *it)).collect()
}

fn judge(shoot: &mut Shoot, context: &str, verdict: &mut Verdict) {
    let planned: Vec<_> = shoot.presenter.scenes().get("s").unwrap().shot_starts().map(|it| it.as_secs_f32()).collect();
    let is_smooth = context.contains("smooth");
    let (mut last, mut side, mut cut_at, mut cast) = (None::<(Vec3, u32)>, None, 0.0, [None; 2]);
    for index in 0..LENGTH * FPS {
        let (frame, lot) = shoot.frame(index, FPS);
        let (time, since) = (index as f32 / FPS as f32, frame.shot_start().unwrap().as_secs_f32());
        let mut fault = |what, is_fault: bool| {
            if is_fault {
                let first = format!("{context}, at {time} s, in a {:?} since {since} s", frame.framing());
                verdict.faults.entry(what).or_insert((0, first)).0 += 1;
            }
        };
        let (eye, fraction) = (Vec3::from(frame.pose().eye()), frame.fraction());
        let look = Vec3::from(frame.pose().target()) - eye;
        let is_planned = |time: f32| planned.iter().any(|start| (start - time).abs() < 1e-3);
        let is_moving_in = is_smooth && is_planned(since) && since > 0.0 && time < since + 0.9 + 1.0 / FPS as f32;
        let is_cut = last.is_none_or(|last| last.1 != frame.shot());
        if is_cut && index > 0 {
            verdict.recuts += u32::from(!is_planned(since));
            fault("short shot", since - cut_at < 0.999 && !is_planned(since));
            fault("short last shot", LENGTH as f32 - since < 0.999);
            cut_at = since;
        } else if let Some((last_look, _)) = last.filter(|_| !is_moving_in) {
            fault("whip", last_look.cross(look).length().atan2(last_look.dot(look)).to_degrees() * FPS as f32 > 90.0);
        }
        last = Some((look, frame.shot()));
        fault(
            "eye in a solid",
            lot.blocks(eye, eye + Vec3::Y * 1e-3) || lot.has_figure_between([eye; 2], None, fraction),
        );

        // Someone who has just taken over a name is part of the film from the next shot on.
        let alive = ["A", "B"].map(|name| living(lot, name));
        if is_cut || time - since < 1.0 / FPS as f32 - 1e-4 {
            cast = alive;
        }
        cast = [0, 1].map(|index| cast[index].filter(|it| alive[index] == Some(*it)));
        if let [Some(a), Some(b)] = cast.map(|it| it.map(|it| lot.feet(it, fraction).xz())) {
            let offside = (b - a).normalize().perp_dot(eye.xz() - a);
            let is_new_pair = is_moving_in && cast != [Some(0), Some(1)];
            fault("crosses the line", offside * *side.get_or_insert(offside.signum()) < -1e-3 && !is_new_pair);
        }
        let at = |actor| on_screen(&frame.camera(), frame.picture().window(), lot.eyes(actor, fraction));
        let speaker = frame.line().and_then(|line| cast[usize::from(line.speaker() == Some("B"))]);
        let shown = shown(&frame, lot, cast);
        // The dead are seen from above, so a move to or from them is too.
        let is_swinging = is_moving_in && cast == [Some(0), Some(1)];
        let is_seen = |it: &usize| {
            if is_moving_in { is_swinging && at(*it).abs().max_element() < 1.0 } else { shown.contains(it) }
        };
        if let Some(speaker) = speaker.filter(is_seen) {
            let offset = eye - lot.eyes(speaker, fraction);
            fault("steep", offset.y.abs().atan2(offset.xz().length()).to_degrees() > 40.0);
        }
        let is_blocked = |actor: &usize| {
            let eyes = lot.eyes(*actor, fraction);
            at(*actor).abs().max_element() > 1.0
                || lot.blocks(eye, eyes)
                || lot.has_figure_between([eye, eyes], Some(*actor), fraction)
        };
        // A move is only on its way to whoever it is of.
        let shown = if is_moving_in { Vec::new() } else { shown };
        verdict.frames += u32::from(!shown.is_empty());
        verdict.blocked += u32::from(shown.iter().any(is_blocked));
    }
}

fn keys(conversation: &str) -> String {
    let lines =
        LINES.map(|(at, hold, speaker, rest)| format!("{{ at = {at}, hold = {hold}, speaker = '{speaker}', {rest} }}"));
    format!(
        "length = {LENGTH}\nshots = [{{ at = 0, kind = 'conversation', between = ['A', 'B'], {conversation} }}]\nlines = [{}]",
        lines.join(", ")
    )
}

fn film(count: usize, conversation: &str) {
    let (mut verdict, keys) = (Verdict::default(), keys(conversation));
    for number in 0..count {
        let troubles = TROUBLES[number % TROUBLES.len()];
        let mut shoot = stage(troubles, &mut Rng::new(number as u64), &keys, WINDOWS[number % WINDOWS.len()]);
        judge(&mut shoot, &format!("{conversation}, seed {number}, {troubles:?}"), &mut verdict);
    }
    let unblocked = 100.0 - 100.0 * f64::from(verdict.blocked) / f64::from(verdict.frames);
    println!(
        "{conversation}: unblocked on {unblocked:.2}% of {} frames, with {} cuts of its own",
        verdict.frames, verdict.recuts
    );
    assert!(verdict.faults.is_empty() && unblocked >= 99.0, "{:#?}", verdict.faults);
    assert!(verdict.frames as usize > count * (LENGTH * FPS) as usize / 2, "most frames are of someone");
}

#[test]
fn a_thousand_plain_conversations_break_no_rule() {
    film(1000, "style = 'plain'");
}

#[test]
fn a_thousand_dramas_break_no_rule() {
    film(1000, "style = 'drama'");
}

#[test]
fn smooth_conversations_break_no_rule() {
    film(220, "smooth = true");
    film(220, "smooth = true, style = 'drama'");
}

#[test]
fn a_game_whose_probes_do_not_look_ahead_gets_no_strobe_whip_or_crossing() {
    let (mut verdict, keys) = (Verdict::default(), keys("style = 'drama'"));
    for number in 0..110 {
        let mut shoot = stage(TROUBLES[number % TROUBLES.len()], &mut Rng::new(number as u64), &keys, WINDOWS[2]);
        shoot.lot.ignores_the_future = true;
        judge(&mut shoot, &format!("seed {number}"), &mut verdict);
    }
    println!("{verdict:#?}");
    // Someone may walk into such a camera, or through its view, before it may cut.
    verdict.faults.remove("eye in a solid");
    assert!(verdict.faults.is_empty() && verdict.blocked * 20 < verdict.frames, "{verdict:#?}");
}

#[test]
fn the_judge_finds_what_an_author_does_on_purpose() {
    let pair = "subject = 'A', between = ['A', 'B']";
    let keys = format!(
        "length = {LENGTH}\nlines = [{{ at = 0, hold = 4, speaker = 'A', text = 'one' }}]\nshots = [
          {{ at = 0, kind = 'single', {pair}, side = 1, rise = 55 }},
          {{ at = 4, kind = 'single', {pair}, side = -1 }},
          {{ at = 6, kind = 'path', focus = 'A', keys = [{{ at = 0, eye = [0, 1, 9], target = [0, 1, 0] }}, {{ at = 0.5, eye = [0, 1, 9], target = [30, 1, 9] }}] }},
          {{ at = 15.5, kind = 'path', focus = 'A', keys = [{{ at = 0, eye = [0, 1, 9], target = [0, 1, 0] }}] }},
        ]"
    );
    let lot = Lot {
        props: vec![(Vec2::new(0.0, 9.0), 1.0, 3.0)],
        ..Lot::of([actor("A", Vec2::ZERO), actor("B", Vec2::X * 3.0)])
    };
    let mut verdict = Verdict::default();
    judge(&mut Shoot::new(lot, &keys, WINDOWS[2]), "", &mut verdict);
    let found: Vec<_> = verdict.faults.into_keys().collect();
    assert_eq!(found, ["crosses the line", "eye in a solid", "short last shot", "steep", "whip"]);
    assert!(verdict.blocked > 0);
}
