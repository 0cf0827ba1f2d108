//! The six shots on one subject, and what every shot that follows a subject must do.

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::{Heading, Pose};
use intercut_sim::Rng;
use intercut_tests::assert_near;
use intercut_tests::lot::{Actor, Lot, Shoot, WINDOWS, actor, on_screen};

use crate::map_files::assert_errors;

const SIX: [&str; 6] = ["'chase'", "'low_wide'", "'orbit'", "'flyby'", "'overhead'", "'look_at', anchor = [30, 3, 5]"];
const OTHERS: [&str; 5] = [
    "'director'",
    "'rail', points = [[10, 2, 50], [30, 3, 55], [50, 2, 50]]",
    "'weighted', subjects = ['foe']",
    "'priority', levels = ['foe']",
    "'zones', zones = [{ kind = 'overhead' }, { kind = 'chase', from = [20, 34], to = [40, 50], toward = 'foe' }]",
];

pub(crate) fn shoot(lot: Lot, kind: &str) -> Shoot {
    Shoot::new(lot, &format!("length = 10\nshots = [{{ at = 0, subject = 'hero', kind = {kind} }}]"), WINDOWS[2])
}

fn runner(velocity: Vec2) -> Lot {
    Lot::of([Actor { velocity, ..actor("hero", Vec2::splat(30.0)) }, actor("foe", Vec2::new(33.0, 34.0))])
}

/// The hero goes round a circle of 9 tiles at a changing speed.
fn circling(mut shoot: Shoot) -> Shoot {
    let at = |tick: f32| 30.0 + 9.0 * Vec2::from_angle(0.03 * tick + 0.1 * (0.15 * tick).sin());
    shoot.plot = Box::new(move |lot| lot.step(0, at(lot.tick as f32 - 1.0), at(lot.tick as f32)));
    (shoot.plot)(&mut shoot.lot);
    shoot
}

fn seen(frame: intercut_present::Frame<'_>) -> (Pose, u32) {
    (frame.pose(), frame.shot())
}

fn differ(a: Pose, b: Pose) -> [f32; 2] {
    let look = |pose: Pose| (Vec3::from(pose.target()) - Vec3::from(pose.eye())).normalize();
    [
        Vec3::from(a.eye()).distance(b.eye().into()),
        look(a).distance(look(b)).to_degrees().max((a.fov_degrees() - b.fov_degrees()).abs()),
    ]
}

#[test]
fn each_shot_stands_where_its_table_says_in_every_direction() {
    for degrees in [90.0, 270.0, 0.0, 180.0, 37.0] {
        let ahead = Vec3::from(Heading::from_degrees(degrees).direction()).xz();
        let numbers = [
            [7.0, 2.2, 62.0],
            [9.0, 0.7, 48.0],
            [8.0, 3.0, 55.0],
            [10.0, 1.6, 45.0],
            [14.0, 16.0, 50.0],
            [11.0, 3.0, 42.0],
        ];
        for (kind, numbers) in SIX.into_iter().zip(numbers) {
            let mut shoot = shoot(runner(ahead * 4.0), kind);
            let (frame, lot) = shoot.frame(0, 60);
            let offset = Vec3::from(frame.pose().eye()) - lot.feet(0, 0.0);
            assert_near([offset.xz().length(), offset.y, frame.pose().fov_degrees()], numbers, 0.01);
            let is_placed = match (kind, offset.xz().normalize().dot(ahead)) {
                ("'chase'" | "'overhead'", along) => along < -0.999,
                ("'low_wide'", along) => along.abs() < 0.2,
                ("'flyby'", along) => along > 0.9,
                ("'orbit'", _) => true,
                _ => on_screen(&frame.camera(), WINDOWS[2], Vec3::new(30.0, 3.0, 5.0)).abs().max_element() < 0.5,
            };
            assert!(is_placed, "{kind} at {degrees}");
        }
    }
}

#[test]
fn a_cut_opens_moving_a_snap_at_rest_and_a_station_stays() {
    let speed_at_first = |kind: &str| {
        let mut shoot = shoot(runner(Vec2::X * 8.0), kind);
        let [a, b] = [0, 1].map(|number| shoot.frame(number, 60).0.pose().eye()[0]);
        (b - a) * 60.0
    };
    assert_near([speed_at_first("'chase'"), speed_at_first("'flyby'")], [8.0, 0.0], 0.01);
    assert!(speed_at_first("'chase', snap = true") < 3.5);

    let mut teleport = shoot(runner(Vec2::ZERO), "'chase'");
    teleport.plot = Box::new(|lot| {
        lot.step(
            0,
            Vec2::splat(if lot.tick <= 20 { 30.0 } else { 90.0 }),
            Vec2::splat(if lot.tick < 20 { 30.0 } else { 90.0 }),
        )
    });
    let film: Vec<_> = (0..90)
        .map(|number| seen(teleport.frame(number, 60).0))
        .map(|(pose, shot)| (shot, pose.target()[0].round()))
        .collect();
    assert!(film[..60].iter().all(|frame| *frame == (0, 30.0)) && film[60..].iter().all(|frame| *frame == (1, 90.0)));
}

#[test]
fn an_orbit_arrives_at_rest_and_keys_are_a_move() {
    let mut orbit = shoot(
        runner(Vec2::ZERO),
        "'orbit', rate = 9, bearing = 10, keys = [{ at = 0, distance = 4 }, { at = 10, distance = 8, fov = 35 }]",
    );
    let film: Vec<_> = (0..600).map(|number| seen(orbit.frame(number, 60).0)).collect();
    assert_near([0, 300, 598, 599].map(|number| film[number].0.bearing().degrees()), [10.0, 55.0, 100.0, 100.0], 0.02);
    assert_near(
        [Vec3::from(film[300].0.eye()).xz().distance(Vec2::splat(30.0)), film[300].0.fov_degrees()],
        [6.0, 45.0],
        0.01,
    );
    assert_eq!(film[599].1, 0);
}

#[test]
fn look_at_keeps_its_subject_under_an_anchor_that_is_overhead() {
    for window in WINDOWS {
        let mut shoot = shoot(runner(Vec2::X), "'look_at', anchor = [35, 60, 30]");
        shoot.window = window;
        for number in 0..300 {
            let (frame, lot) = shoot.frame(number, 30);
            assert!(
                on_screen(&frame.camera(), window, lot.feet(0, frame.fraction()) + Vec3::Y * 0.7).abs().max_element()
                    < 0.75
            );
        }
    }
}

#[test]
fn every_kind_gives_one_film_at_any_frame_rate_and_allocates_nothing() {
    let props = vec![(Vec2::new(30.0, 43.0), 1.5, 5.0), (Vec2::new(17.0, 30.0), 1.0, 4.0)];
    for kind in SIX.into_iter().chain(OTHERS).chain(["'follow'", "'follow', view = 'eyes'"]) {
        // It cuts in just before a tick ends, and then blends out, with shake.
        let shots = format!(
            "length = 9\nshots = [{{ at = 0.548, subject = 'hero', kind = {kind} }}, {{ at = 7, blend = 1, shake = 1, subject = 'hero', kind = 'chase' }}]"
        );
        let films = [30, 60, 144, 240].map(|fps| {
            let (mut shoot, mut film) = (
                circling(Shoot::new(Lot { props: props.clone(), ..runner(Vec2::ZERO) }, &shots, WINDOWS[2])),
                Vec::with_capacity(60),
            );
            let poses = (0..9 * fps).map(|number| (number, shoot.frame(number, fps).0.pose()));
            let memory = allocation_counter::measure(|| {
                film.extend(poses.filter(|(number, _)| number % (fps / 6) == 0).map(|it| it.1))
            });
            assert_eq!(memory.count_total, 0, "{kind}");
            film
        });
        assert!(films.iter().all(|film| *film == films[0]), "{kind}");
    }
}

#[test]
fn a_viewer_who_enters_in_mid_shot_has_the_subject_at_once_and_the_same_pose_in_a_second() {
    for kind in SIX.into_iter().chain(OTHERS) {
        let [mut early, mut late] = [(); 2].map(|()| circling(shoot(runner(Vec2::ZERO), kind)));
        (0..240).for_each(|number| _ = early.frame(number, 60));
        let (frame, lot) = late.frame(240, 60);
        assert!(on_screen(&frame.camera(), WINDOWS[2], lot.eyes(0, 0.0)).abs().max_element() < 0.9, "{kind}");
        let settled =
            (240..=300).map(|number| differ(early.frame(number, 60).0.pose(), late.frame(number, 60).0.pose()));
        let [tiles, degrees] = settled.fold([0.0; 2], |_, last| last);
        // Where a station stands, and what a director has chosen, depend on what the viewer missed.
        assert!(
            (tiles < 0.01 && degrees < 0.05) || ["'flyby'", "'director'"].contains(&kind),
            "{kind}: {tiles} tiles, {degrees} degrees"
        );
    }
}

#[test]
fn a_boom_is_never_in_a_solid_and_keeps_its_speed_but_for_declared_cuts() {
    let (mut rng, mut shortened, mut cuts) = (Rng::new(7), 0, 0);
    let mut between = |low: f32, high: f32| low + (high - low) * rng.fraction().to_bits() as f32 / 65536.0;
    for kind in SIX.into_iter().chain([OTHERS[0], OTHERS[2], OTHERS[3]]).cycle().take(270) {
        let props =
            (0..40).map(|_| (Vec2::new(between(5.0, 55.0), between(5.0, 55.0)), between(0.3, 2.0), between(1.0, 9.0)));
        let props =
            props.filter(|(at, radius, _)| (at.distance(Vec2::splat(30.0)) - 9.0).abs() > radius + 0.4).collect();
        let mut shoot =
            circling(shoot(Lot { props, slope: Vec2::new(between(-0.3, 0.3), 0.0), ..runner(Vec2::ZERO) }, kind));
        let mut last: Option<(u32, f32)> = None;
        for number in 0..600 {
            let (frame, lot) = shoot.frame(number, 60);
            let (eye, pose) = (Vec3::from(frame.pose().eye()), frame.pose());
            assert!(
                !lot.blocks(eye, eye) && eye.is_finite() && pose.fov_degrees().is_finite(),
                "{kind} on frame {number}"
            );
            if kind == "'chase'" && number % 3 == 0 && frame.shot_start() != frame.time() {
                let length = eye.distance(lot.eyes(0, 0.0));
                let speed = last
                    .replace((frame.shot(), length))
                    .filter(|last| last.0 == frame.shot() && last.1 < 6.5)
                    .map_or(0.0, |last| (length - last.1) * 20.0);
                assert!((-12.05..5.05).contains(&speed), "{speed} on frame {number}");
                (shortened, cuts) =
                    (shortened + u32::from(length < 6.0), cuts + if number == 597 { frame.shot() } else { 0 });
            }
        }
    }
    println!("in 30 chases of 10 s, the boom was short on {shortened} ticks, and cut {cuts} times");
    assert!(shortened > 300 && cuts < shortened / 20);
}

#[test]
fn shake_follows_its_seed_and_only_turns_the_camera() {
    let film = |shake: &str| {
        let mut shoot = shoot(runner(Vec2::ZERO), &format!("'chase', fov = 45, shake = {shake}"));
        (0..120).map(|number| shoot.frame(number, 60).0.pose()).collect::<Vec<_>>()
    };
    let (steady, shaken) = (film("0"), film("2"));
    assert!(shaken == film("{ amount = 2, seed = 0 }") && shaken != film("{ amount = 2, seed = 1 }"));
    let [moved, turned] = steady
        .iter()
        .zip(&shaken)
        .map(|(a, b)| differ(*a, *b))
        .fold([0.0f32; 2], |most, it| [most[0].max(it[0]), most[1].max(it[1])]);
    assert!(moved == 0.0 && (1.0..2.9).contains(&turned));
}

#[test]
fn each_mistake_in_a_rig_names_its_cause() {
    let shot = |keys: &str| {
        format!(
            "units = [{{ name = 'hero', kind = 'dwarf', owner = 'Red', at = [9, 9] }}]\nscenes.s = {{ length = 5, shots = [{{ at = 0, subject = 'hero', kind = {keys} }}] }}"
        )
    };
    assert_errors(&[
        (&shot("'chase', distnace = 3"), "Did you mean `distance`?"),
        (&shot("'chase', rate = 3"), "no key `rate`"),
        (&shot("'look_at'"), "needs `anchor`"),
        (&shot("'orbit', time = { kind = 'hold', amount = 0.91 }"), "from 0 to 0.9"),
        (&shot("'rail', points = [[1, 1, 1], [1, 1, 1]]"), "no length"),
        (&shot("'rail', points = [[1, 1, 1]]"), "at least 2 points"),
        (&shot("'rail', points = [[1, 1, 1], [2, 1, 1]], weights = [1, 0]"), "from 0.001"),
        (&shot("'rail', points = [[1, 1, 1], [2, 1, 1]], knots = [0, 0, 1]"), "4 knots"),
        (&shot("'rail', points = [[1, 1, 1], [2, 1, 1]], knots = [0, 1, 0, 1]"), "never fall"),
        (&shot("'weighted', subjects = ['hero'], weights = [1, 1]"), "one number for each"),
        (
            &shot("'zones', zones = [{ kind = 'chase' }, { kind = 'orbit', region = 'moat' }]"),
            "no region is named `moat`",
        ),
        (&shot("'director', script = '../secret.rhai'"), "inside the map's folder"),
        (&shot("'director', script = 'notes.txt'"), "a .rhai file"),
    ]);
}
