//! The clips and the moods that the built-in figures know. They pass over any other.

use std::f32::consts::{FRAC_PI_2, PI};

use intercut_present::Performance;
use intercut_tools::picture::{Instance, ease};

/// A model can play these without a clip of its own.
pub(super) const MOVE_ONLY_THE_HEAD: [&str; 2] = ["nod", "shake_head"];

/// Lays a figure's clip over its pose, as far as the clip's weight says.
pub(super) fn play(performance: &Performance<'_>, instance: &mut Instance) {
    let (time, height) = (performance.clip_time().as_secs_f32(), performance.subject().height());
    // A gesture is made once. A pose is held for as long as its act lasts.
    let once = |length: f32| ease(time / 0.25).min(ease((length - time) / 0.35));
    let mut posed = *instance;
    let strength = match performance.clip().unwrap_or_default() {
        "point" => {
            posed.limbs[2] = 1.45;
            posed.scale_and_pitch[3] = 0.06;
            once(2.2)
        }
        "nod" => {
            posed.head[1] += 0.22 * (1.0 - (time * 9.0).cos());
            once(1.4)
        }
        "shake_head" => {
            posed.head[0] += 0.45 * (time * 10.0).sin();
            once(1.5)
        }
        "shrug" => {
            posed.limbs = [posed.limbs[0], 0.55, 0.55, 0.75];
            posed.head[1] -= 0.12;
            posed.place[1] += 0.02;
            once(1.5)
        }
        "cheer" => {
            let wave = 0.2 * (time * 9.0).sin();
            posed.limbs = [0.0, 2.7 + wave, 2.7 - wave, 0.35];
            posed.head = [posed.head[0], -0.25, 0.9, 0.0];
            posed.place[1] += 0.1 * (time * 6.0).sin().abs();
            1.0
        }
        "kneel" => {
            posed.limbs = [0.4, 0.35, 0.7, 0.0];
            posed.scale_and_pitch[3] = 0.2;
            posed.place[1] -= 0.22 * height;
            ease(time / 0.45)
        }
        "strike" => {
            let swing = time % 0.9 / 0.9;
            posed.limbs[1] = 0.3 + 2.2 * ease(swing / 0.6) * (1.0 - ease((swing - 0.6) / 0.15));
            posed.scale_and_pitch[3] = 0.22 * (PI * ((swing - 0.6) / 0.4).max(0.0)).sin();
            1.0
        }
        "fall" => {
            topple(&mut posed, 1.0, height);
            (time / 0.45).min(1.0).powi(2)
        }
        _ => return,
    };
    let share = strength * performance.clip_weight();
    for (part, goal) in [
        (&mut instance.place, posed.place),
        (&mut instance.scale_and_pitch, posed.scale_and_pitch),
        (&mut instance.limbs, posed.limbs),
        (&mut instance.head, posed.head),
    ] {
        *part = std::array::from_fn(|index| part[index] + (goal[index] - part[index]) * share);
    }
}

/// Lays a figure so far on its back, with its middle where its feet were.
pub(super) fn topple(instance: &mut Instance, share: f32, height: f32) {
    let (east, south) = instance.place[3].sin_cos();
    instance.place[0] += east * share * height / 2.0;
    instance.place[1] += 0.18 * share;
    instance.place[2] += south * share * height / 2.0;
    instance.scale_and_pitch[3] = -share * FRAC_PI_2;
    instance.limbs = [0.2 * share, 0.1 * share, 0.3 * share, 1.1 * share];
    instance.head[2] = 0.6;
    instance.head[3] = 1.0;
}

/// Moves the mouth and the head of someone who speaks, and shows their mood.
pub(super) fn speak(performance: &Performance<'_>, clock: f32, instance: &mut Instance) {
    let talk = performance.talk();
    instance.head[2] +=
        talk * ((0.55 + 0.45 * (clock * 17.0).sin()) * (0.75 + 0.25 * (clock * 6.1).sin()) - instance.head[2]);
    instance.head[1] += talk * 0.06 * (clock * 5.3).sin();
    instance.head[0] += talk * 0.06 * (clock * 2.1).sin();
    // How far the head is bowed, and the eyes are shut.
    let (bowed, narrowed) = match performance.mood().unwrap_or_default() {
        "angry" => (0.14, 0.4),
        "sad" => (0.28, 0.3),
        "happy" => (-0.14, 0.15),
        "afraid" | "surprised" => (-0.1, -0.25),
        _ => (0.0, 0.0),
    };
    instance.head[1] += talk * bowed;
    instance.head[3] += talk * narrowed * (1.0 - instance.head[3]);
}
