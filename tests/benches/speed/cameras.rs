//! Paths, following and whole frames.

#![allow(unexpected_cfgs, reason = "the macro of `splines` names its own features")]

use std::hint::black_box;
use std::time::{Duration, Instant};

use dolly::prelude::{Arm, CameraRig, LookAt, Position, Smooth};
use glam::Vec3;
use intercut_present::{FollowCamera, Pose, Presenter, Scenes, Stage, Steering, Subject, Subjects, View};
use intercut_sim::{Ledger, Skips};
use intercut_tests::A;
use splines::{Interpolation, Key, Spline};

use crate::figures::{Spread, verdict};

const ROUNDS: usize = 15;
/// Each round is a minute at 60 frames a second, several times over.
const FRAMES: u32 = 3600;
const KEYS: u32 = 16;

/// Open ground. All who are on it walk east.
struct Field {
    tick: u32,
    crowd: Vec<Subject>,
}

fn walker(id: u64, tick: f32) -> Subject {
    let at = [(id % 20) as f32 * 3.0 + tick * 0.1, 0.0, (id / 20) as f32 * 1.5];
    Subject::new(id, at).with_motion([0.1, 0.0, 0.0], 0.0)
}

impl Stage for Field {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        match name {
            "crowd" => self.crowd.iter().for_each(|member| out.push(*member)),
            _ => out.push(walker((name == "b").into(), self.tick as f32)),
        }
    }
}

/// Nanoseconds for each frame of a minute of the scene with these keys. It must not allocate.
fn film(keys: &str) -> impl FnMut() -> f64 {
    let scenes = Scenes::parse(&format!("[scenes.s]\nlength = 61\n{keys}")).unwrap();
    move || {
        let (mut ledger, mut presenter, skips) = (Ledger::new(A.into()), Presenter::new(scenes.clone()), Skips::new());
        let (mut field, view) = (Field { tick: 0, crowd: Vec::new() }, View::new(A, Pose::default(), [1920, 1080]));
        field.crowd.extend((0..200).map(|id| walker(id, 0.0)));
        ledger.begin_tick();
        ledger.play(scenes.get("s").unwrap().rule(), A.into()).unwrap();
        let mut nanoseconds = 0.0;
        let memory = allocation_counter::measure(|| {
            nanoseconds = each_frame(|frame| {
                if frame > 0 && frame % 3 == 0 {
                    field.tick += 1;
                    ledger.begin_tick();
                }
                black_box(
                    presenter.frame(&ledger, &skips, &field, &view.with_fraction((frame % 3) as f32 / 3.0)).pose(),
                );
            });
        });
        assert_eq!(memory.count_total, 0);
        nanoseconds
    }
}

fn each_frame(work: impl FnMut(u32)) -> f64 {
    let start = Instant::now();
    (0..FRAMES).map(black_box).for_each(work);
    start.elapsed().as_nanos() as f64 / f64::from(FRAMES)
}

/// Takes the contestants in turn, so that a change in the machine's speed falls on all alike.
fn race(title: &str, contestants: &mut [(&str, &mut dyn FnMut() -> f64)]) -> Vec<Spread> {
    let rounds: Vec<Vec<f64>> = (0..ROUNDS).map(|_| contestants.iter_mut().map(|it| it.1()).collect()).collect();
    println!("{title}");
    let figures = contestants.iter().enumerate().map(|(index, (name, _))| {
        let own: Spread = rounds.iter().map(|round| round[index]).collect();
        let ratio: Spread = rounds.iter().map(|round| round[0] / round[index]).collect();
        println!(
            "  {name}: {own:.0}{}",
            if index == 0 { String::new() } else { format!("; the first takes {ratio} of that") }
        );
        own
    });
    figures.collect()
}

pub(crate) fn run() {
    println!("Nanoseconds: median of {ROUNDS} rounds (least to most).");
    paths();
    following();
    let lines =
        (0..20).map(|line| format!("{{ at = {}, text = 'The gate has been cold since the thaw.' }},", line * 3));
    let talk = format!(
        "shots = [{{ at = 0, kind = 'conversation', between = ['a', 'b'] }}]\nlines = [{}]",
        lines.collect::<String>()
    );
    for (name, keys, most) in [
        ("a conversation", talk.as_str(), 5000.0),
        ("a group shot of 200", "shots = [{ at = 0, kind = 'group', subjects = 'crowd' }]", 20_000.0),
        ("256 walking actors", &intercut_tests::lot::procession(256), 50_000.0),
    ] {
        let mut frame = film(keys);
        let figure: Spread = (0..ROUNDS).map(|_| frame()).collect();
        println!(
            "A whole frame of {name}: {figure:.0}, with no allocation (under {most}: {})",
            verdict(figure.median() < most)
        );
    }
}

fn paths() {
    let key = |index: u32| {
        let (time, (sine, cosine)) = (index as f32 * 4.0, (index as f32).sin_cos());
        (time, [20.0 * sine, 6.0 + cosine, 20.0 * cosine], [cosine, 1.0, sine], 45.0 + 5.0 * sine)
    };
    let written = (0..KEYS)
        .map(key)
        .map(|(at, eye, target, fov)| format!("{{ at = {at}, eye = {eye:?}, target = {target:?}, fov = {fov} }},"));
    let keys = format!("shots = [{{ at = 0, kind = 'path', keys = [{}] }}]", written.collect::<String>());
    let (scenes, field) =
        (Scenes::parse(&format!("[scenes.s]\nlength = 61\n{keys}")).unwrap(), Field { tick: 0, crowd: Vec::new() });
    let mut ours = || {
        let (start, scene) = (Instant::now(), scenes.get("s").unwrap());
        let samples: usize = (0..18).map(|_| black_box(scene.routes(&field))[0].1.len()).sum();
        start.elapsed().as_nanos() as f64 / samples as f64
    };

    // It needs a key beyond each end.
    let keyed = |index: u32| Key::new(index as f32 * 4.0 - 4.0, key(index), Interpolation::CatmullRom);
    let spline = Spline::from_iter((0..KEYS + 2).map(keyed).map(|it| {
        let (_, eye, target, fov) = it.value;
        Key::new(
            it.t,
            Channels([eye[0], eye[1], eye[2], target[0], target[1], target[2], fov, 0.0]),
            Interpolation::CatmullRom,
        )
    }));
    let mut splines = || each_frame(|frame| _ = black_box(spline.sample(frame as f32 / 60.0).unwrap()));

    let cine_keys =
        (0..KEYS).map(key).map(|(at, eye, target, _)| cine::Key::at(at).pos(eye.into()).looking_at(target.into()));
    let mut shot = cine::Shot::keys(0.0, 61.0, cine_keys.collect::<Vec<_>>());
    if let cine::Rig::Keys { interp, .. } = &mut shot.rig {
        *interp = cine::KeyInterp::CatmullRom;
    }
    let sequence = cine::bake(&cine::SequenceAsset { shots: vec![shot], ..cine::SequenceAsset::empty("s") }).unwrap();
    let live = cine::CameraSnapshot { position: cine::Vec3::ZERO, rotation: cine::Quat::IDENTITY, fov_y: 1.0 };
    let mut cine =
        || each_frame(|frame| _ = black_box(sequence.pose_at(frame as f32 / 60.0, &cine::EvalCtx::still(&live))));

    let figures = race(
        "A sample of a path of 16 keys:",
        &mut [
            ("Intercut", &mut ours),
            ("splines", &mut splines),
            ("cine", &mut cine),
            ("a whole frame of it", &mut film(&keys)),
        ],
    );
    println!(
        "  no slower than the fastest: {}",
        verdict(figures[0].median() <= figures[1].median().min(figures[2].median()))
    );
}

/// An eye, a target, a lens and a roll, for `splines`.
#[derive(Clone, Copy)]
struct Channels([f32; 8]);

impl std::ops::Add for Channels {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] + other.0[index]))
    }
}

impl std::ops::Sub for Channels {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl std::ops::Mul<f32> for Channels {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self(std::array::from_fn(|index| self.0[index] * factor))
    }
}

impl std::ops::Div<f32> for Channels {
    type Output = Self;

    fn div(self, divisor: f32) -> Self {
        self * divisor.recip()
    }
}

splines::impl_Interpolate!(f32, Channels, std::f32::consts::PI);

fn following() {
    let mut dolly = || {
        let mut rig: CameraRig = CameraRig::builder()
            .with(Position::new([0.0; 3]))
            .with(Smooth::new_position(1.0).predictive(true))
            .with(Arm::new([-7.0, 2.2, 0.0]))
            .with(Smooth::new_position(1.0))
            .with(LookAt::new([0.0; 3]).tracking_smoothness(1.0))
            .build();
        each_frame(|frame| {
            let feet = Vec3::from(walker(0, frame as f32 / 3.0).feet());
            rig.driver_mut::<Position>().position = feet.to_array().into();
            rig.driver_mut::<LookAt>().target = (feet + Vec3::Y).to_array().into();
            black_box(rig.update(1.0 / 60.0));
        })
    };
    let mut players = || {
        let (mut camera, field) = (FollowCamera::new(), Field { tick: 0, crowd: Vec::new() });
        each_frame(|frame| {
            let hero = walker(0, frame as f32 / 3.0);
            black_box(camera.update(Duration::from_secs(1) / 60, &hero, Steering::new(), &field, 16.0 / 9.0));
        })
    };
    let mut chase = film("shots = [{ at = 0, kind = 'chase', subject = 'a' }]");
    let mut still =
        film("shots = [{ at = 0, kind = 'path', keys = [{ at = 0, eye = [0, 5, 9], target = [0, 1, 0] }] }]");
    let figures = race(
        "A frame of following:",
        &mut [
            ("a whole frame of `chase`", &mut chase),
            ("dolly", &mut dolly),
            ("a whole frame of a still shot", &mut still),
            ("the player's follow camera", &mut players),
        ],
    );
    let [whole, dolly, still] = [0, 1, 2].map(|index| figures[index].median());
    println!("  the whole frame is no slower than dolly's step: {}", verdict(whole <= dolly));
    println!(
        "  what `chase` adds to a still shot: {:.2} of dolly's ({})",
        (whole - still) / dolly,
        verdict(whole - still <= dolly)
    );
}
