//! Weighted and priority framing, rails, and zones.

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::{Camera, Pose};
use intercut_sim::Rng;
use intercut_tests::assert_near;
use intercut_tests::lot::{Actor, Lot, Shoot, WINDOWS, actor, on_screen};

use crate::rigs::shoot;

/// A hero, and 200 foes who come in a wave from the east and die at random.
fn melee(kind: &str) -> Shoot {
    let mut rng = Rng::new(8);
    let mut between = move |low: f32, high: f32| low + (high - low) * rng.fraction().to_bits() as f32 / 65536.0;
    let foes = (0..200).map(|_| Actor {
        velocity: Vec2::NEG_X * between(0.0, 1.0),
        ..actor("", Vec2::new(between(6.0, 20.0), between(-9.0, 9.0)))
    });
    let mut shoot =
        shoot(Lot::of([Actor { velocity: Vec2::Y * 0.5, ..actor("hero", Vec2::ZERO) }].into_iter().chain(foes)), kind);
    let lives: Vec<_> = (0..200).map(|_| between(1.0, 120.0) as u32).map(|born| born..born + 70).collect();
    shoot.plot = Box::new(move |lot| {
        lot.actors[1..]
            .iter_mut()
            .zip(&lives)
            .for_each(|(foe, life)| foe.name = if life.contains(&lot.tick) { "foe" } else { "" }.into())
    });
    shoot
}

#[test]
fn priority_framing_keeps_the_hero_where_a_plain_mean_loses_him() {
    for window in WINDOWS {
        let (mut shoot, mut lost_by_the_mean, mut most_foes) = (melee("'priority', levels = ['foe']"), 0, 0);
        shoot.window = window;
        for number in 0..600 {
            let (frame, lot) = shoot.frame(number, 60);
            let is_in = |camera: &Camera, point: Vec3| on_screen(camera, window, point).abs().max_element() < 1.0;
            assert!(
                is_in(&frame.camera(), lot.feet(0, frame.fraction()))
                    && is_in(&frame.camera(), lot.eyes(0, frame.fraction())),
                "frame {number}"
            );
            let living = (0..201)
                .filter(|index| !lot.actors[*index].name.is_empty())
                .map(|index| lot.eyes(index, frame.fraction()));
            let mean = living.clone().sum::<Vec3>() / living.clone().count() as f32;
            let control =
                Camera::new(&Pose::new((mean + Vec3::new(0.0, 4.0, 7.0)).into(), mean.into(), 45.0), frame.picture());
            lost_by_the_mean += u32::from(!is_in(&control, lot.eyes(0, frame.fraction())));
            most_foes = most_foes.max(living.filter(|foe| is_in(&frame.camera(), *foe)).count());
            assert!(
                Vec3::from(frame.pose().eye()).xz().distance(lot.feet(0, 0.0).xz()) < 14.1,
                "the distance is capped"
            );
        }
        assert!(lost_by_the_mean > 50 && most_foes > 10, "{window:?}: {lost_by_the_mean}, {most_foes}");
    }
}

#[test]
fn a_duel_stays_close_and_a_higher_level_wins_the_picture() {
    let mut duel =
        shoot(Lot::of([actor("hero", Vec2::ZERO), actor("foe", Vec2::X * 1.2)]), "'priority', levels = ['foe']");
    assert_near(duel.frame(60, 60).0.pose().eye(), [0.0, 4.7, 7.0], 0.01);
    for (levels, side) in [("['east', 'west']", 1.0), ("['west', 'east']", -1.0)] {
        let lot = Lot::of([actor("hero", Vec2::ZERO), actor("east", Vec2::X * 6.5), actor("west", Vec2::X * -6.5)]);
        let mut torn = shoot(lot, &format!("'priority', levels = {levels}, max_distance = 7"));
        let frame = torn.frame(0, 60).0;
        let [first, second] =
            [side, -side].map(|side| on_screen(&frame.camera(), WINDOWS[2], Vec3::new(6.5 * side, 0.7, 0.0)).x.abs());
        assert!(first < 0.85 && second > 1.0, "{first}, {second}");
    }
}

#[test]
fn the_weighted_target_is_the_weighted_mean_and_no_death_jerks_it() {
    let lot = Lot::of([actor("hero", Vec2::ZERO)].into_iter().chain((0..10).map(|_| actor("foe", Vec2::X * 10.0))));
    let mut massacre = shoot(lot, "'weighted', subjects = 'foe', weights = [0.5], range = 20");
    massacre.plot = Box::new(|lot| lot.actors.truncate(if lot.tick < 20 { 11 } else { 1 }));
    let targets: Vec<_> = (0..180).map(|number| massacre.frame(number, 60).0.pose().target()[0]).collect();
    assert_near([targets[0], targets[179]], [8.333, 0.0], 0.01);
    // A plain mean would move all 8.3 in one frame.
    assert!(targets.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.5));

    let mut fight = melee("'weighted', subjects = 'foe'");
    let targets: Vec<_> = (0..600).map(|number| Vec3::from(fight.frame(number, 60).0.pose().target())).collect();
    assert!(targets.windows(3).all(|three| (three[0] - 2.0 * three[1] + three[2]).length() < 0.1));
}

#[test]
fn a_rail_that_is_an_exact_circle_is_one_and_the_camera_goes_round_and_round() {
    let points = "[[40, 2, 30], [40, 2, 40], [30, 2, 40], [20, 2, 40], [20, 2, 30], [20, 2, 20], [30, 2, 20], [40, 2, 20], [40, 2, 30]]";
    let weights = [1.0, 0.5f64.sqrt()].repeat(5);
    let mut shoot = shoot(
        Lot::of([actor("hero", Vec2::new(34.0, 30.0))]),
        &format!(
            "'rail', points = {points}, weights = {:?}, degree = 2, knots = [0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4]",
            &weights[..9]
        ),
    );
    let at = |tick: u32| 30.0 + 4.0 * Vec2::from_angle(0.05 * tick as f32);
    shoot.plot = Box::new(move |lot| lot.step(0, at(lot.tick - 1), at(lot.tick)));
    for number in 0..1440 {
        let (frame, lot) = shoot.frame(number, 144);
        let [eye, hero] = [frame.pose().eye().into(), lot.feet(0, frame.fraction())].map(|at: Vec3| at.xz() - 30.0);
        assert!((eye.length() - 10.0).abs() < 1e-4 && eye.angle_to(hero).abs() < 0.25, "frame {number}: {eye}");
    }
}

#[test]
fn a_u_shaped_rail_never_jumps_to_its_other_arm() {
    let rail = "'rail', points = [[0, 2, 0], [0, 2, 15], [0, 2, 30], [8, 2, 30], [8, 2, 15], [8, 2, 0]]";
    for (from, velocity, end) in
        [(Vec2::new(1.0, 5.0), Vec2::X * 0.6, 0.0), (Vec2::new(3.0, 5.0), Vec2::new(0.4, 2.2), 8.0)]
    {
        let mut shoot = shoot(Lot::of([Actor { velocity, ..actor("hero", from) }]), rail);
        let eyes: Vec<_> = (0..600).map(|number| Vec3::from(shoot.frame(number, 60).0.pose().eye())).collect();
        assert!(eyes.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.35));
        assert_near([eyes[599].x], [end], 1.5);
    }
}

#[test]
fn a_drive_curve_moves_the_camera_and_keys_lie_along_the_rail() {
    let rail = "'rail', points = [[0, 1, 20], [40, 1, 20]], drive = { points = [[0, 0, 0], [0, 0, 10]] },
        keys = [{ along = 0, fov = 60 }, { along = 1, height = 4, boom = 0.5, fov = 20 }]";
    let pose = shoot(Lot::of([actor("hero", Vec2::Y * 5.0)]), rail).frame(0, 60).0.pose();
    assert_near(pose.eye(), Vec3::new(20.0, 3.0, 20.0).lerp(Vec3::new(0.0, 0.7, 5.0), 0.25).into(), 0.02);
    assert_near([pose.fov_degrees()], [40.0], 0.02);
}

#[test]
fn zones_blend_as_the_hero_walks_and_lean_toward_their_interest() {
    let zones = "'zones', zones = [{ kind = 'overhead' }, { kind = 'chase', region = 'Hall', toward = [30, 1, -20] }] }]\n[regions.hall]\nfrom = [10, -5]\nto = [40, 5]\nx = [{ y = 0";
    let mut shoot = shoot(Lot::of([Actor { velocity: Vec2::X * 2.0, ..actor("hero", Vec2::ZERO) }]), zones);
    let mut film = Vec::new();
    for number in 0..600 {
        let (frame, lot) = shoot.frame(number, 60);
        assert!(
            frame.shot() == 0
                && on_screen(&frame.camera(), WINDOWS[2], lot.eyes(0, frame.fraction())).abs().max_element() < 0.8
        );
        film.push((frame.framing().unwrap(), Vec3::from(frame.pose().eye()), frame.pose().target()[2]));
    }
    assert!(film.windows(2).all(|pair| pair[0].1.distance(pair[1].1) < 0.3));
    assert_eq!((film[170].0, film[310].0), ("overhead", "chase"));
    assert_near([film[170].1.y, film[310].1.y], [16.0, 2.2], 1e-4);
    assert!(film[170].2 == 0.0 && film[599].2 < -1.0);
}
