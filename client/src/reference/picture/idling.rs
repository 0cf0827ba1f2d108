//! The small motions of someone who only stands, talks or listens. Each follows from the time alone.

use intercut_present::Performance;
use intercut_tools::picture::{Instance, ease, scatter};

/// The seconds for which someone keeps one stance, one gesture, and one thing in view.
const STANCE: f32 = 4.7;
const GESTURE: f32 = 1.15;
const GLANCE: f32 = 3.1;
/// What a speaker's arms do in turn: the right, the left, and how far both are spread, in radians.
const GESTURES: [[f32; 3]; 5] =
    [[0.1, 1.05, 0.1], [0.4, 0.7, 0.4], [0.15, 0.45, 0.05], [0.55, 0.3, 0.2], [0.1, 0.85, 0.3]];

/// How many whole periods a clock has run, and how far it is into the next.
pub(super) fn cycle(clock: f32, period: f32) -> (i32, f32) {
    let turn = (clock / period) as i32;
    (turn, clock - turn as f32 * period)
}

/// A value that is drawn afresh after each `hold`, and takes `glide` seconds to get there.
fn wandering(clock: f32, hold: f32, glide: f32, value: impl Fn(i32) -> f32) -> f32 {
    let (turn, since) = cycle(clock, hold);
    if since >= glide {
        return value(turn);
    }
    let from = value(turn - 1);
    from + (value(turn) - from) * ease(since / glide)
}

/// It breathes, and shifts its weight from foot to foot. With nobody to attend to, it looks about.
pub(super) fn stand(clock: f32, breath: f32, stillness: f32, is_unoccupied: bool, instance: &mut Instance) {
    let breath = breath * stillness;
    instance.scale_and_pitch[0] += 0.008 * breath;
    instance.scale_and_pitch[1] += 0.005 * breath;
    instance.scale_and_pitch[2] += 0.018 * breath;

    let shift = wandering(clock, STANCE, 0.9, |turn| 2.0 * scatter(turn, 1) - 1.0) * stillness;
    let (sine, cosine) = instance.place[3].sin_cos();
    instance.place[0] += 0.025 * shift * cosine;
    instance.place[2] -= 0.025 * shift * sine;
    instance.limbs[0] += 0.1 * shift;
    instance.limbs[3] += 0.04 * (breath + 1.0) * stillness;
    // The body turns under a head that stays on what it looks at.
    instance.place[3] += 0.13 * shift;
    instance.head[0] -= 0.13 * shift;
    if is_unoccupied {
        instance.head[0] +=
            stillness * wandering(clock, GLANCE, 0.5, |turn| (scatter(turn, 2) - 0.5) * scatter(turn, 3) * 1.6);
    }
}

/// A speaker's hands go with their words, and a listener nods now and then.
pub(super) fn converse(part: &Performance<'_>, clock: f32, instance: &mut Instance) {
    let talk = part.talk();
    let force = match part.mood() {
        Some("angry" | "happy") => 1.25,
        Some("sad" | "afraid") => 0.45,
        _ => 1.0,
    };
    for (limb, angle) in instance.limbs[1..].iter_mut().enumerate() {
        let gesture = |turn: i32| GESTURES[(scatter(turn, 4) * GESTURES.len() as f32) as usize][limb];
        *angle += talk * force * wandering(clock, GESTURE, 0.4, gesture) * (1.0 + 0.1 * (clock * 6.8).sin());
    }
    instance.scale_and_pitch[3] += talk * 0.03 * force;
    if part.gaze().is_some() {
        let nod = ease(clock % 5.3 / 0.25).min(ease((0.7 - clock % 5.3) / 0.35));
        instance.head[1] += (1.0 - talk) * 0.11 * nod;
    }
}
