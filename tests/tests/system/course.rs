//! The follow camera on the obstacle course.

use std::time::Duration;

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_client::{LoadedMap, World, load_map};
use intercut_present::{
    FollowCamera, GameStage, Heading, Hint, InputClass, Presenter, Stage, Steering, Subjects, View,
};
use intercut_sim::skirmish::{Command, Map, Order, Skirmish, UnitId};
use intercut_sim::{Fx, FxVec2, Record, Rng, Simulation, Skips};
use intercut_tests::escort::{Escort, Shot, last};
use intercut_tests::{A, assert_near};

use crate::follow_rules::tilt_to;

/// Close round the wall's end, through the corridor and the pillars, over the hill, down and up the cliff, over the
/// ramp, to the edge, and back past the stone.
const WAY: [[i32; 2]; 16] = [
    [12, 58],
    [12, 45],
    [15, 47],
    [15, 55],
    [17, 44],
    [33, 44],
    [38, 43],
    [41, 45],
    [45, 43],
    [62, 42],
    [54, 16],
    [42, 12],
    [1, 12],
    [1, 30],
    [7, 46],
    [11, 62],
];

fn start() -> (LoadedMap, Simulation<Skirmish>, World) {
    let map = load_map("course").unwrap();
    let sim = Simulation::start(map.setup().scenario()).unwrap();
    let world = World::new(&sim);
    (map, sim, world)
}

fn float(value: Fx) -> f32 {
    value.to_bits() as f32 / 65536.0
}

fn floats(place: FxVec2) -> Vec2 {
    Vec2::new(float(place.x), float(place.z))
}

/// Whether a point is within `margin` of the ground or a prop. It shares no code with `cast`.
fn is_inside(map: &Map, world: &World, at: Vec3, margin: f32, counts_thin: bool) -> bool {
    let near = map.props.iter().filter(|prop| floats(prop.at).distance(at.xz()) < 8.0);
    at.y < world.ground(at.xz().into()) + margin
        || near.filter(|prop| counts_thin || !prop.kind.is_thin()).any(|prop| {
            prop.solids().any(|solid| {
                let (offset, forward) = (at.xz() - floats(solid.at), floats(prop.heading.direction()));
                let (wide, height) = (float(solid.half_width) + margin, at.y - world.ground(floats(prop.at).into()));
                (float(solid.bottom) - margin..float(solid.top) + margin).contains(&height)
                    && solid.half_depth.map_or(offset.length() < wide, |deep| {
                        offset.dot(forward).abs() < float(deep) + margin && offset.perp_dot(forward).abs() < wide
                    })
            })
        })
}

fn is_hidden(map: &Map, world: &World, shot: &Shot, counts_thin: bool) -> bool {
    (0..60).any(|step| is_inside(map, world, shot.eyes.lerp(shot.eye(), step as f32 / 60.0), 0.0, counts_thin))
}

/// The first fault in a film.
fn fault(film: &[Shot], fps: f32) -> Option<String> {
    let ((_, sim, world), mut hidden) = (start(), 0.0);
    film.windows(2).find_map(|pair| {
        let shot = &pair[1];
        hidden = if is_hidden(sim.setup(), &world, shot, false) { hidden + 1.0 / fps } else { 0.0 };
        let faults = [
            (is_inside(sim.setup(), &world, shot.eye(), 0.1, true), "inside a solid"),
            (!shot.has_cut && (shot.boom() - pair[0].boom()).abs() * fps > 12.0, "too fast along the boom"),
            (!shot.has_cut && (shot.eye() - shot.eyes).distance(pair[0].eye() - pair[0].eyes) * fps > 60.0, "a leap"),
            (hidden > 0.25, "hidden"),
            (!shot.shows(shot.eyes), "out of the picture"),
        ];
        faults.into_iter().find(|fault| fault.0).map(|fault| format!("{} at {fps}: {pair:?}", fault.1))
    })
}

/// Plays the course with real orders, and logs every frame that the player's camera may move on. Each frame's
/// steering comes from `hands`, by the time.
fn run(unit: u32, way: &[[i32; 2]], fps: u32, mut hands: impl FnMut(f32) -> Steering) -> Vec<Vec<Shot>> {
    let (map, mut sim, mut world) = start();
    let mut camera = FollowCamera::new().with_hints(map.hints().to_vec());
    let mut presenter = Presenter::new(map.scenes().clone());
    let (mut goals, mut films, mut kept) = (way.iter(), vec![Vec::new()], None);
    for frame in 0.. {
        while sim.next_tick().get() <= frame * 20 / fps {
            let mut turn = Vec::new();
            if sim.game().unit(UnitId(unit)).unwrap().goal().is_none() && sim.ledger().playings().is_empty() {
                let Some([x, z]) = goals.next() else { return films };
                let goal = FxVec2::from_ints(*x, *z) + FxVec2::new(Fx::HALF, Fx::HALF);
                let order = Order { units: vec![UnitId(unit)], command: Command::Move(goal) };
                turn.push(Record::order(A, intercut_sim::encode_order::<Skirmish>(&order).unwrap()));
            }
            sim.step(&turn);
            world.capture(&sim);
        }
        let (mut subjects, fraction) = (Subjects::new(), (frame * 20 % fps) as f32 / fps as f32);
        world.subjects(["hero", "buggy"][unit as usize], &mut subjects);
        let hero = subjects.as_slice()[0].between_ticks(fraction);
        let view = View::new(A, camera.peek(&hero, &world, 16.0 / 9.0), [1920, 1080]).with_fraction(fraction);
        if !presenter.frame(sim.ledger(), &Skips::new(), &world, &view).allows(InputClass::Camera) {
            kept.get_or_insert_with(|| format!("{camera:?}"));
            continue;
        }
        if let Some(kept) = kept.take() {
            assert_eq!(format!("{camera:?}"), kept);
            films.push(Vec::new());
        }
        let (elapsed, steering) = (Duration::from_secs(1) / fps, hands(frame as f32 / fps as f32));
        let pose = camera.update(elapsed, &hero, steering, &world, 16.0 / 9.0);
        films.last_mut().unwrap().push(Shot::of(&camera, pose, &hero));
    }
    films
}

#[test]
fn over_the_whole_course_the_camera_is_clear_smooth_and_sees_the_hero() {
    for unit in [0, 1] {
        let mut at_30 = Vec::new();
        for fps in [30, 60, 144] {
            let films = run(unit, &WAY, fps, |_| Steering::new());
            let [before, after] = &films[..] else { panic!("one scene plays on the way") };
            let (left, back) = (before.last().unwrap(), after[0]);
            assert_near([left.yaw.degrees_to(back.yaw), left.pitch_degrees - back.pitch_degrees], [0.0; 2], 3.0);
            films.iter().for_each(|film| assert_eq!(fault(film, fps as f32), None));
            let cuts: Vec<_> = films.iter().flat_map(|film| film.windows(2)).filter(|pair| pair[1].has_cut).collect();
            // Only the buggy is quick enough to drop out of sight, over the quarry's edge.
            let (_, sim, world) = start();
            let had_cause = cuts.iter().all(|pair| is_hidden(sim.setup(), &world, &pair[0], false));
            assert!(had_cause && cuts.len() <= unit as usize, "unit {unit} at {fps}: {cuts:?}");
            let each_second: Vec<_> = before.iter().step_by(fps as usize).map(Shot::eye).collect();
            at_30 = if fps == 30 { each_second.clone() } else { at_30 };
            let mut apart: Vec<_> = each_second.iter().zip(&at_30).map(|(a, b)| a.distance(*b)).collect();
            apart.sort_by(f32::total_cmp);
            assert!(apart[apart.len() / 2] < 0.1, "{apart:?}");
        }
    }
}

#[test]
fn so_it_is_for_a_player_who_swings_it_about() {
    for seed in 0..12 {
        let (mut rng, fps) = (Rng::new(seed), [30, 60, 144][seed as usize % 3]);
        let mut push = || [-1.0, -0.3, 0.0, 0.0, 0.3, 1.0][rng.next_u64() as usize % 6];
        let pushes: Vec<_> = (0..600).map(|_| [push(), push()]).collect();
        let films = run(seed as u32 % 2, &WAY, fps, |time| Steering::new().with_look(pushes[(time * 1.3) as usize]));
        films.iter().for_each(|film| assert_eq!(fault(film, fps as f32), None, "seed {seed}"));
    }
}

#[test]
fn the_checker_finds_a_jump_a_hidden_hero_and_a_camera_in_a_wall() {
    let (_, _, world) = start();
    let shot = last(Escort::new(&world, [16.0, 52.0], 0.0).stand(0.1, [0.0; 2]));
    let from = |x: f32| Shot { pose: intercut_present::Pose::new([x, 1.5, 52.0], shot.eyes.into(), 60.0), ..shot };
    for (film, words) in
        [(vec![from(21.0), from(17.7)], "too fast"), (vec![from(13.5); 2], "inside"), (vec![from(11.0); 20], "hidden")]
    {
        assert!(fault(&film, 60.0).unwrap().starts_with(words));
    }
}

#[test]
fn whiskers_swing_away_early_and_a_player_who_steers_at_the_wall_wins() {
    let (_, _, world) = start();
    // The wall's west face is at 13.
    for (x, heading, away) in [(12.2, 0.0, 1.0), (14.8, 0.0, -1.0), (12.2, 180.0, -1.0), (14.8, 180.0, 1.0)] {
        let mut escort = Escort::new(&world, [x, 52.0], heading);
        let film = escort.walk(1.0, heading);
        let swing = Heading::from_degrees(heading).degrees_to(film[59].yaw) * away;
        assert!(swing > 3.0 && film.iter().all(|shot| shot.boom() > 6.0), "{swing}");

        let mut escort = Escort::new(&world, [x, 52.0], heading);
        let level = tilt_to(&mut escort, 0.0);
        let film = [vec![level], escort.stand(1.0, [-0.01 * away, 0.0])].concat();
        assert_near([film[0].boom(), film[60].boom()], [6.0, 3.055], 0.002);
        assert!(film.windows(2).all(|pair| pair[0].boom() - pair[1].boom() < 0.2));
        assert_near([level.yaw.degrees_to(film[60].yaw)], [-0.024f32.to_degrees() * away], 0.01);
    }
}

#[test]
fn a_wall_behind_pulls_the_camera_in_without_a_swing_or_a_jump() {
    let (_, sim, world) = start();
    for (x, heading) in [(22.0, 90.0), (5.0, 270.0)] {
        let mut escort = Escort::new(&world, [x, 52.0], heading);
        // The hero backs up until they touch the wall.
        let film = escort.go(7.65 / 2.6, (2.6, heading + 180.0), Steering::new().with_walk([0.0, -1.0]));
        assert!(film.iter().all(|shot| !shot.has_cut && shot.yaw == film[0].yaw));
        assert!(film.windows(2).all(|pair| (pair[0].boom() - pair[1].boom()).abs() < 0.2));
        assert!(
            film.iter().all(|shot| !is_inside(sim.setup(), &world, shot.eye(), 0.3, true)) && last(film).boom() < 0.1
        );
    }
}

#[test]
fn thin_pillars_may_hide_the_hero_and_hills_are_risen_over() {
    let (_, sim, world) = start();
    let mut escort = Escort::new(&world, [39.5, 44.5], 0.0);
    let film = escort.stand(1.4, [1.0, 0.0]);
    assert!(film.iter().any(|shot| is_hidden(sim.setup(), &world, shot, true)));
    assert!(film.iter().all(|shot| shot.boom() > 5.5 && !shot.has_cut));

    let mut escort = Escort::new(&world, [56.0, 42.0], 90.0);
    tilt_to(&mut escort, 0.0);
    let film = escort.go(3.0, (2.6, 90.0), Steering::new().with_look([0.0, 1e-4]));
    assert!(film.iter().all(|it| it.boom() > 5.5 && !it.has_cut && !is_hidden(sim.setup(), &world, it, false)));
    assert!(film.iter().any(|shot| shot.eye().y > shot.eyes.y + 2.5));
}

#[test]
fn the_pitch_follows_slopes_and_drops_before_a_cliff() {
    let (_, _, world) = start();
    let film = Escort::new(&world, [46.0, 42.0], 90.0).walk(7.0, 90.0);
    let pitch_at = |x: f32| film.iter().find(|shot| shot.feet.x > x).unwrap().pitch_degrees;
    assert!(pitch_at(53.0) > -5.0 && pitch_at(61.0) < -25.0, "{} and {}", pitch_at(53.0), pitch_at(61.0));

    for (from, heading) in [([38.0, 16.0], 90.0), ([70.0, 16.0], 270.0), ([54.0, 32.0], 0.0), ([54.0, 0.0], 180.0)] {
        let film = Escort::new(&world, from, heading).walk(6.5 / 2.6, heading);
        assert!(film[10].pitch_degrees > -15.0 && film.iter().all(|shot| shot.feet.y == 0.0));
        assert!(last(film).pitch_degrees < -38.0);
    }
}

#[test]
fn a_jump_is_seen_side_on_with_its_landing_in_the_picture() {
    let (_, _, world) = start();
    let film = run(1, &[[7, 30], [44, 24], [44, 12], [6, 12]], 60, |_| Steering::new()).concat();
    let is_aloft = |shot: &&Shot| shot.feet.y > world.ground(shot.feet.xz().into()) + 0.3 && shot.feet.x < 27.0;
    let flight: Vec<_> = film.iter().filter(is_aloft).collect();
    let (landing, middle) = (flight.last().unwrap().feet, flight[flight.len() / 2]);
    assert!(flight.len() > 40 && flight[15..].iter().all(|shot| shot.shows(landing) && shot.shows(shot.eyes)));
    // The line of flight lies across the screen: less than 45 degrees from its plane.
    let view = (Vec3::from(middle.pose.target()) - middle.eye()).normalize();
    assert!(view.x.abs() < 0.7, "{view}");
}

#[test]
fn the_view_turns_back_at_each_edge_of_the_map() {
    let (_, _, world) = start();
    for (from, heading) in [([8.0, 30.0], 270.0), ([64.0, 60.0], 90.0), ([36.0, 8.0], 0.0), ([50.0, 64.0], 180.0)] {
        let mut escort = Escort::new(&world, from, heading);
        assert_near([Heading::from_degrees(heading).degrees_to(last(escort.walk(1.5, heading)).yaw)], [0.0], 0.01);
        escort.walk(1.3, heading);
        let yaw = last(escort.stand(4.0, [0.0; 2])).yaw;
        assert!(Heading::from_degrees(heading).degrees_to(yaw).abs() > 80.0, "{yaw:?}");
    }
}

#[test]
fn a_far_hint_turns_the_view_a_near_one_gets_room_and_both_stop_once_known() {
    let (map, _, world) = start();
    let escort =
        |at| Escort { camera: FollowCamera::new().with_hints(map.hints().to_vec()), ..Escort::new(&world, at, 0.0) };
    let (tower, stone) = (Vec3::new(32.0, 4.0, 66.0), Vec3::new(5.0, 1.0, 44.0));
    let mut far = escort([16.0, 64.0]);
    let film = far.stand(6.0, [0.0; 2]);
    assert!(!film[0].shows(tower) && film[200].place_of(tower).x.abs() < 0.3 && far.camera.hints_mut()[0].is_known());
    let turned_away = last(far.stand(1.0, [-1.0, 0.0])).yaw;
    assert_eq!(last(far.stand(4.0, [0.0; 2])).yaw, turned_away);

    let walked = last(escort([16.0, 64.0]).go(2.0, (0.1, 0.0), Steering::new().with_walk([0.0, 1.0])));
    assert!(walked.yaw.degrees() > 80.0 && Heading::default().degrees_to(walked.walk.unwrap()).abs() < 0.1);
    assert_eq!(last(escort([28.0, 44.5]).stand(1.0, [0.0; 2])).yaw.degrees(), 0.0, "a wall hides the tower");

    let mut near = escort([11.5, 42.0]);
    let film = near.walk(0.1, 0.0).into_iter().chain(near.go(7.0, (0.1, 0.0), Steering::new())).collect::<Vec<_>>();
    assert!(!film[0].shows(stone) && film[120].shows(stone) && film[120].shows(film[120].eyes));
    assert!(film[120].boom() > 7.5 && film[120].yaw == film[0].yaw && last(film).boom() < 6.6);
}

#[test]
fn a_cut_comes_only_for_something_opaque_keeps_a_landmark_and_holds_the_keys() {
    let (_, sim, world) = start();
    // A flick of the mouse puts the camera beyond the wall, and the player lets go.
    let cut = |hints: &[Hint]| {
        let mut escort = Escort::new(&world, [15.0, 52.0], 270.0);
        escort.camera = FollowCamera::new().with_hints(hints.to_vec());
        let keys = Steering::new().with_walk([0.0, 1.0]);
        escort.frame(0.0, Vec3::ZERO, keys);
        escort.frame(1.0 / 240.0, Vec3::ZERO, keys.with_drag([180.0, 0.0]));
        let film = escort.go(3.0, (0.0, 0.0), keys);
        let at = film.iter().position(|shot| shot.has_cut).unwrap();
        assert!(film[..at].iter().all(|shot| is_hidden(sim.setup(), &world, shot, false)) && (6..15).contains(&at));
        assert_eq!(film.iter().filter(|shot| shot.has_cut).count(), 1);
        film[at..].to_vec()
    };
    let film = cut(&[]);
    assert!(film[0].boom() > 3.0 && Heading::from_degrees(90.0).degrees_to(film[0].yaw).abs() > 50.0);
    assert_near([0, 30].map(|frame| film[frame].walk.unwrap().degrees()), [90.0; 2], 0.1);
    assert_near([film[160].walk.unwrap().degrees_to(film[160].yaw)], [0.0], 1.0);
    for landmark in [Vec3::new(40.0, 1.0, 30.0), Vec3::new(40.0, 1.0, 74.0)] {
        assert!(cut(&[Hint::landmark(landmark.into())])[0].shows(landmark));
    }
}
