//! The follow camera's reference values. Each rule with a control is a function that the camera passes, and that a
//! small camera with the fault fails.

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::{FollowCamera, FollowView, Heading, Hint, Steering};
use intercut_tests::assert_near;
use intercut_tests::escort::{Escort, Shot, last};
use intercut_tests::lot::{Lot, actor};

pub(crate) const COMPASS: [f32; 5] = [90.0, 270.0, 0.0, 180.0, 37.0];

fn toward(degrees: f32) -> Vec3 {
    Heading::from_degrees(degrees).direction().into()
}

fn steps(values: &[f32]) -> Vec<f32> {
    values.windows(2).map(|pair| pair[1] - pair[0]).collect()
}

fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::NEG_INFINITY, f32::max)
}

/// Tilts with the mouse, which is exact away from the limits.
pub(crate) fn tilt_to(escort: &mut Escort<'_>, degrees: f32) -> Shot {
    let by = degrees - escort.camera.pitch_degrees();
    escort.frame(1.0 / 60.0, Vec3::ZERO, Steering::new().with_drag([0.0, by]));
    last(escort.stand(0.1, [0.0; 2]))
}

#[test]
fn tilting_up_only_makes_the_hero_grow() {
    // From distances and lenses: how much the hero shrinks at worst, and how much larger they end.
    let sizes = |frames: &[[f32; 2]]| {
        let size = |[distance, fov]: [f32; 2]| 1.0 / (distance * (fov.to_radians() / 2.0).tan());
        let sizes: Vec<_> = frames.iter().map(|frame| size(*frame) / size(frames[0])).collect();
        let only_grows = steps(&sizes).iter().all(|step| *step > -1e-5);
        (only_grows, [largest(sizes.iter().map(|size| 1.0 - size)), sizes[sizes.len() - 1] - 1.0])
    };
    let lot = Lot::default();
    let frame = |shot: &Shot| [shot.eye().distance(shot.pose.target().into()), shot.pose.fov_degrees()];
    let mut escort = Escort::new(&lot, [0.0; 2], 0.0);
    let level = tilt_to(&mut escort, 0.0);
    let film = [vec![level], escort.go(4.0, (0.1, 0.0), Steering::new().with_look([0.0, 1.0]))].concat();
    let frames: Vec<_> = film.iter().map(frame).collect();
    assert_near(frames[0], [6.0, 60.0], 0.01);
    assert_near(frames[240], [3.0, 95.0], 0.01);
    assert!(sizes(&frames).0);
    assert_near(sizes(&frames).1, [0.0, 0.058], 0.001);
    assert!(film.iter().all(|shot| shot.eye().y > 0.3 && shot.shows(shot.eyes)));
    assert!(film[240].pose.target()[1] > film[240].eye().y + 1.5, "it does look up");
    assert_near(frame(&last(escort.go(5.0, (0.1, 0.0), Steering::new().with_look([0.0, -1.0])))), [7.0, 65.0], 0.01);

    let independent_lens: Vec<_> =
        (0..=100).map(|step| [6.0 - 0.03 * step as f32, 60.0 + 0.35 * step as f32]).collect();
    assert!(!sizes(&independent_lens).0);
    assert_near(sizes(&independent_lens).1, [0.042, 0.058], 0.001);
}

#[test]
fn the_pitch_eases_into_its_limit_alike_at_every_frame_rate() {
    let loss = |radians: &[f32], fps: f32| largest(steps(&steps(radians)).iter().map(|step| -step * fps / 1.5));
    let (lot, mut after_half_a_second) = (Lot::default(), Vec::new());
    for (fps, expected) in [(30.0, 0.124), (60.0, 0.067), (144.0, 0.029)] {
        // The easing begins after a sixth of a second, which is a whole number of frames.
        let mut escort = Escort { fps, ..Escort::new(&lot, [0.0; 2], 0.0) };
        tilt_to(&mut escort, 0.1f32.to_degrees());
        let pitches: Vec<_> =
            escort.stand(0.5, [0.0, 1.0]).iter().map(|shot| shot.pitch_degrees.to_radians()).collect();
        assert_near([loss(&pitches, fps)], [expected], 0.001);
        after_half_a_second.push(*pitches.last().unwrap());

        let hard_stop: Vec<_> = (0..fps as u32).map(|frame| (0.1 + 1.5 * frame as f32 / fps).min(0.7)).collect();
        assert!(loss(&hard_stop, fps) >= 0.5);
    }
    assert_near(after_half_a_second.clone().try_into().unwrap(), [after_half_a_second[0]; 3], 1e-4);
}

#[test]
fn the_pivot_trails_within_a_limit() {
    let (lot, is_within) = (Lot::default(), |trail: f32| trail <= 1.0 + 1e-3);
    for degrees in COMPASS {
        let trail = |speed| {
            let film = Escort::new(&lot, [0.0; 2], degrees).go(2.0, (speed, degrees), Steering::new());
            largest(film.iter().map(|shot| Vec3::from(shot.pose.target()).distance(shot.eyes)))
        };
        assert_near([trail(4.0)], [4.0 / 8.0], 0.01);
        assert!(is_within(trail(20.0)) && trail(20.0) > 0.95, "{}", trail(20.0));
    }
    let unbounded = (0..2000).fold(0.0, |trail: f32, _| (trail + 0.02) * (-0.008f32).exp());
    assert_near([unbounded], [2.5], 0.02);
    assert!(!is_within(unbounded));
}

#[test]
fn height_is_held_through_a_jump() {
    let is_held = |heights: &[f32]| heights.iter().all(|height| (height - heights[0]).abs() < 0.05);
    let lot = Lot::default();
    let mut escort = Escort::new(&lot, [0.0; 2], 90.0);
    let film: Vec<_> = (0..60)
        .map(|frame| escort.frame(1.0 / 60.0, Vec3::new(3.0, 4.9 - 9.8 * frame as f32 / 60.0, 0.0), Steering::new()))
        .collect();
    assert!(largest(film.iter().map(|shot| shot.feet.y)) > 1.2 && film.iter().all(|shot| shot.shows(shot.eyes)));
    assert!(is_held(&film.iter().map(|shot| shot.pose.target()[1]).collect::<Vec<_>>()));

    let riding = film.iter().scan(0.0, |height, shot| {
        *height += (shot.feet.y - *height) * (1.0 - (-8.0f32 / 60.0).exp());
        Some(*height)
    });
    assert!(!is_held(&riding.collect::<Vec<_>>()));
}

#[test]
fn auto_yaw_follows_the_velocity_the_short_way_round() {
    let travel = |yaws: &[Heading]| yaws.windows(2).map(|pair| pair[0].degrees_to(pair[1]).abs()).sum::<f32>();
    let lot = Lot::default();
    for degrees in COMPASS {
        // The keys say left, and the hero is carried a little to the right.
        let mut escort = Escort::new(&lot, [0.0; 2], degrees - 10.0);
        let film = escort.go(5.0, (3.0, degrees + 10.0), Steering::new().with_walk([-1.0, 0.0]));
        let yaws: Vec<_> = film.iter().map(|shot| shot.yaw).collect();
        assert_near([travel(&yaws), yaws[299].degrees_to(Heading::from_degrees(degrees + 10.0))], [20.0, 0.0], 0.1);
        // Keys that are held against the hero's way do not chase their own tail.
        let back = escort.go(2.0, (3.0, degrees + 185.0), Steering::new().with_walk([0.0, -1.0]));
        assert_near([yaws[299].degrees_to(last(back).yaw)], [0.0], 0.1);
    }
    let unwrapped = (0..300).map(|frame| Heading::from_degrees(10.0 + 340.0 * (-0.03 * frame as f32).exp()));
    assert!(travel(&unwrapped.collect::<Vec<_>>()) > 300.0);
}

fn hinted(lot: &Lot, degrees: f32, hint: Hint) -> Escort<'_> {
    Escort { camera: FollowCamera::new().with_hints([hint]), ..Escort::new(lot, [0.0; 2], degrees) }
}

#[test]
fn the_player_alone_turns_the_view_while_they_steer_and_hints_wait() {
    let is_the_players = |turn: f32| (turn - 0.2 * 2.4f32.to_degrees()).abs() < 0.05;
    let waits = |turns: &[f32]| turns[..89].iter().all(|turn| turn.abs() < 1e-3) && turns[150].abs() > 20.0;
    let lot = Lot::default();
    for degrees in COMPASS {
        // A hint and the hero's own way both pull left, as the player turns right.
        let hint = Hint::goal((toward(degrees - 100.0) * 30.0).into(), 50.0);
        let mut escort = hinted(&lot, degrees, hint);
        let before = escort.frame(0.0, Vec3::ZERO, Steering::new()).yaw;
        let steered = last(escort.go(1.0, (3.0, degrees - 40.0), Steering::new().with_look([0.2, 0.0]))).yaw;
        assert!(is_the_players(before.degrees_to(steered)));
        let turns: Vec<_> = escort.stand(3.0, [0.0; 2]).iter().map(|shot| steered.degrees_to(shot.yaw)).collect();
        assert!(waits(&turns));

        let pull: Vec<_> =
            hinted(&lot, degrees, hint).stand(3.0, [0.0; 2]).iter().map(|it| before.degrees_to(it.yaw)).collect();
        let (added_together, instant_hints) = (before.degrees_to(steered) + pull[59], &pull);
        assert!(!is_the_players(added_together) && !waits(instant_hints));
    }
}

#[test]
fn the_hero_slides_to_a_third_only_when_standing_still() {
    let lot = Lot::default();
    for degrees in COMPASS {
        let mut escort = Escort::new(&lot, [0.0; 2], degrees);
        let across = |shot: Shot| shot.place_of(shot.eyes).x;
        assert!(
            escort.walk(5.0, degrees).into_iter().chain(escort.stand(1.4, [0.0; 2])).all(|it| across(it).abs() < 0.01)
        );
        assert_near([across(last(escort.stand(6.0, [0.0; 2])))], [-1.0 / 3.0], 0.01);
        assert_near([across(last(escort.walk(2.0, degrees)))], [0.0], 0.01);
        escort.heading = escort.heading.turned(-60.0);
        assert_near([across(last(escort.stand(7.0, [0.0; 2])))], [1.0 / 3.0], 0.01);
    }
}

#[test]
fn a_frame_of_no_time_or_of_five_seconds_is_finite_and_does_not_overshoot() {
    let lot = Lot::default();
    let mut escort = Escort::new(&lot, [0.0; 2], 0.0);
    let before = last(escort.walk(0.5, 60.0));
    let wild = Steering::new().with_look([f32::NAN, f32::INFINITY]).with_drag([f32::INFINITY; 2]);
    assert_eq!(escort.frame(0.0, Vec3::X, wild).pose, before.pose);
    let after = escort.frame(5.0, toward(60.0) * 0.9, Steering::new().with_look([0.0, 1.0]));
    assert!(after.pitch_degrees.to_radians() < 0.7 && after.pitch_degrees > 0.0 && after.shows(after.eyes));
    for speed in [0.9, 50.0] {
        let mut escort = Escort::new(&lot, [0.0; 2], 0.0);
        let after = escort.frame(5.0, toward(60.0) * speed, Steering::new());
        assert!((0.0..=60.0).contains(&after.yaw.degrees()) && (6.0..7.5).contains(&after.boom()), "{after:?}");
        assert_eq!(after.has_cut, speed > 1.0);
    }
}

#[test]
fn the_first_person_view_is_at_the_eyes_and_only_the_player_turns_it_while_they_walk() {
    let lot = Lot::default();
    let mut escort = Escort::new(&lot, [0.0; 2], 90.0);
    escort.camera.set_view(FollowView::Eyes);
    let film = escort.go(3.0, (2.6, 180.0), Steering::new().with_walk([1.0, 0.0]));
    assert!(film[0].has_cut && film[1..].iter().all(|shot| !shot.has_cut && shot.boom() < 0.031));
    assert_near((Vec3::from(film[179].pose.target()) - film[179].eye()).normalize().into(), [1.0, 0.0, 0.0], 1e-3);
    assert_near([film[179].walk.unwrap().degrees(), last(escort.walk(6.0, 180.0)).yaw.degrees()], [180.0; 2], 0.1);
}

#[test]
fn as_a_shot_it_films_from_behind_or_through_the_eyes() {
    for (kind, offset) in [("'follow'", [-6.4, 2.76]), ("'follow', view = 'eyes'", [0.0, 1.22])] {
        let hero = intercut_tests::lot::Actor { velocity: Vec2::X * 3.0, ..actor("hero", Vec2::ZERO) };
        let mut shoot = crate::rigs::shoot(Lot::of([hero]), kind);
        (0..120).for_each(|number| _ = shoot.frame(number, 60));
        let (frame, lot) = shoot.frame(120, 60);
        assert_near((Vec3::from(frame.pose().eye()) - lot.feet(0, 0.0)).xy().into(), offset, 0.05);
        assert_eq!((frame.framing(), frame.shot()), (Some("follow"), 0));
    }
}
