//! The ten framings, the line of action, and the way round obstacles. Everything is judged by projecting heads.

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::{Bearing, Frame, Heading, Pose};
use intercut_sim::Rng;
use intercut_tests::assert_near;
use intercut_tests::lot::{Actor, Lot, Shoot, WINDOWS, actor, on_screen};

/// East, west, north, south and a diagonal.
const DIRECTIONS: [f32; 5] = [90.0, 270.0, 0.0, 180.0, 37.0];
const WIDE_SCREEN: [u32; 2] = [1920, 804];

pub(crate) fn way(degrees: f32) -> Vec2 {
    Vec3::from(Heading::from_degrees(degrees).direction()).xz()
}

pub(crate) fn pair(degrees: f32, apart: f32) -> Lot {
    Lot::of([actor("A", Vec2::splat(30.0)), actor("B", 30.0 + way(degrees) * apart)])
}

fn shot(lot: Lot, kind: &str, subject: &str, side: i32) -> Shoot {
    let keys = format!(
        "length = 9\nshots = [{{ at = 0, kind = '{kind}', subject = '{subject}', between = ['A', 'B'], side = {side} }}]"
    );
    Shoot::new(lot, &keys, WIDE_SCREEN)
}

fn head(frame: &Frame<'_>, lot: &Lot, actor: usize) -> Vec2 {
    on_screen(&frame.camera(), frame.picture().window(), lot.eyes(actor, frame.fraction()))
}

/// How far the eye is on the side from which A is on the left: to the right of someone who walks from A to B.
fn offside(frame: &Frame<'_>, lot: &Lot) -> f32 {
    let [a, b] = [0, 1].map(|actor| lot.feet(actor, frame.fraction()).xz());
    (b - a).normalize().perp_dot(Vec3::from(frame.pose().eye()).xz() - a)
}

#[test]
fn eighty_cameras_are_on_their_side_and_ten_are_at_the_eyes() {
    let (mut sided, mut at_the_eyes) = (0, 0);
    for degrees in DIRECTIONS {
        let each = ["over_shoulder", "single", "close_up"].into_iter().flat_map(|kind| [(kind, 0), (kind, 1)]);
        for ((kind, subject), side) in
            [("wide", 0), ("two_shot", 0)].into_iter().chain(each).flat_map(|it| [(it, 1), (it, -1)])
        {
            let mut shoot = shot(pair(degrees, 7.0), kind, ["A", "B"][subject], side);
            let (frame, lot) = shoot.frame(0, 20);
            assert_eq!(frame.framing(), Some(kind));
            // Whoever is shown looks across the screen the same way in every framing.
            let looks =
                on_screen(&frame.camera(), WIDE_SCREEN, lot.eyes(subject, 0.0).lerp(lot.eyes(1 - subject, 0.0), 0.01))
                    - head(&frame, lot, subject);
            sided += usize::from(
                offside(&frame, lot) * side as f32 > 0.1 && (looks.x * side as f32 > 0.0) == (subject == 0),
            );
        }
        for viewer in 0..2 {
            let mut shoot = shot(pair(degrees, 7.0), "point_of_view", ["A", "B"][viewer], 1);
            let (frame, lot) = shoot.frame(0, 20);
            at_the_eyes += usize::from(
                lot.eyes(viewer, 0.0).distance(frame.pose().eye().into()) < 1e-3
                    && head(&frame, lot, 1 - viewer).length() < 0.4,
            );
        }
    }
    assert_eq!((sided, at_the_eyes), (80, 10));
}

#[test]
fn a_heading_in_place_of_a_bearing_misses_by_fourteen_east_to_west_and_not_at_all_north_to_south() {
    for (degrees, miss) in [(90.0, 14.0), (0.0, 0.0)] {
        let mut shoot = shot(pair(degrees, 7.0), "point_of_view", "A", 1);
        let (frame, lot) = shoot.frame(0, 20);
        let from = |bearing| {
            Vec3::from(Pose::around(lot.eyes(1, 0.0).into(), bearing, 0.0, 7.0, 40.0).eye())
                .distance(frame.pose().eye().into())
        };
        assert_near(
            [from(Heading::from_degrees(degrees).camera_bearing()), from(Bearing::from_degrees(degrees))],
            [0.0, miss],
            1e-3,
        );
    }
}

#[test]
fn each_framing_shows_what_it_must() {
    for (degrees, apart, window) in DIRECTIONS
        .into_iter()
        .flat_map(|it| [0.8, 3.0, 7.0, 12.0].map(|apart| (it, apart)))
        .flat_map(|it| WINDOWS.map(|window| (it.0, it.1, window)))
    {
        for kind in ["wide", "two_shot", "over_shoulder", "single", "close_up"] {
            let mut shoot = shot(pair(degrees, apart), kind, "A", 1);
            shoot.window = window;
            let (frame, lot) = shoot.frame(0, 20);
            let at = |point| on_screen(&frame.camera(), window, point);
            let (a, b, context) =
                (head(&frame, lot, 0), head(&frame, lot, 1), format!("{kind}, {apart} apart, in {window:?}"));
            let head_share = (at(lot.eyes(0, 0.0) + Vec3::Y * 0.35).y - a.y) / 2.0;
            assert_eq!(frame.framing(), Some(kind), "{context}");
            let is_right = match kind {
                "wide" | "two_shot" => {
                    let is_whole = (0..2).all(|actor| {
                        [0.0, 1.4].iter().all(|up| at(lot.feet(actor, 0.0) + Vec3::Y * up).abs().max_element() < 0.9)
                    });
                    is_whole && a.x < b.x && (kind == "wide" || apart < 7.0 || (b.x - 1.0 / 3.0).abs() < 0.02)
                }
                "over_shoulder" => {
                    head_share >= 0.1
                        && frame.pose().fov_degrees() > 11.99
                        && a.x < 0.0
                        && (0.3..0.95).contains(&b.x)
                        && b.y.abs() < 0.9
                }
                _ => (a.y - 1.0 / 3.0).abs() < 0.01 && a.x < 0.0 && head_share > 0.2,
            };
            assert!(is_right, "{context}: {a} and {b}, a head of {head_share}");
        }
    }
    assert_eq!(
        shot(pair(90.0, 20.0), "over_shoulder", "A", 1).frame(0, 20).0.framing(),
        Some("single"),
        "no lens is long enough"
    );
}

#[test]
fn the_side_is_the_clearer_one_and_a_blocked_view_goes_higher_then_wider_then_elsewhere() {
    let film = |props: Vec<(Vec2, f32, f32)>, extra: Option<Actor>, keys: &str| {
        let lot = Lot { props, ..Lot::of(pair(90.0, 3.0).actors.into_iter().chain(extra)) };
        let mut shoot =
            Shoot::new(lot, &format!("length = 9\nshots = [{{ at = 0, between = ['A', 'B'], {keys} }}]"), WIDE_SCREEN);
        let (frame, lot) = shoot.frame(0, 20);
        assert!(!lot.blocks(frame.pose().eye().into(), lot.eyes(0, 0.0)));
        (frame.framing().unwrap(), offside(&frame, lot) > 0.0, Vec3::from(frame.pose().eye()))
    };
    let (two_shot, fixed) = ("kind = 'two_shot'", "kind = 'two_shot', side = 1");
    let (_, is_south, usual) = film(vec![], None, two_shot);
    assert!(is_south && !film(vec![(Vec2::new(31.5, 33.0), 1.5, 9.0)], None, two_shot).1);
    for (props, extra) in
        [(vec![(Vec2::new(30.6, 33.0), 0.4, 1.5)], None), (vec![], Some(actor("C", Vec2::new(30.6, 33.0))))]
    {
        let higher = film(props, extra, fixed).2;
        assert!(higher.y > usual.y + 1.0 && (higher.x - usual.x).abs() < 0.01);
    }
    let (framing, is_south, wider) = film(vec![(Vec2::new(30.6, 33.0), 0.4, 9.0)], None, fixed);
    assert!(framing == "two_shot" && is_south && (wider.x - usual.x).abs() > 1.0);
    let fence = (20..45).map(|x| (Vec2::new(x as f32, 32.2), 0.7, 30.0)).collect();
    assert!(matches!(film(fence, None, fixed), ("single", true, _)));
}

#[test]
fn speakers_on_one_spot_or_gone_give_a_sensible_pose() {
    for kind in ["wide", "two_shot", "over_shoulder", "single", "close_up", "point_of_view"] {
        let mut shoot = shot(pair(0.0, 0.0), kind, "A", 1);
        let (frame, lot) = shoot.frame(0, 20);
        assert!(head(&frame, lot, 0).abs().max_element() < 0.9, "{kind}");

        let mut shoot = shot(pair(90.0, 3.0), kind, "A", 1);
        let last = shoot.frame(0, 20).0.pose();
        shoot.lot.actors.clear();
        assert_eq!(shoot.frame(5, 20).0.pose(), last, "{kind} holds its last place");
        assert_eq!(shot(Lot::default(), kind, "A", 1).frame(0, 20).0.framing(), None);
    }
    let mut bereaved = shot(Lot::of([actor("B", Vec2::ZERO)]), "close_up", "A", 1);
    assert_eq!(bereaved.frame(0, 20).0.framing(), Some("wide"));
}

const LINES: &str = "lines = [
    { at = 0, hold = 2, text = 'one two three four five' }, { at = 2, hold = 2, text = 'one two three four five' },
    { at = 4, hold = 1, text = 'one' }, { at = 5, hold = 1, text = 'one' }, { at = 6, hold = 1, text = 'one', framing = 'wide' },
    { at = 7, hold = 1, text = 'one', framing = 'point_of_view' }, { at = 8, hold = 1, text = 'one', framing = 'single' },
]";

pub(crate) fn random_lot(rng: &mut Rng, has_props: bool) -> Lot {
    let mut between = |low: f32, high: f32| low + (high - low) * rng.fraction().to_bits() as f32 / 65536.0;
    let mut lot = pair(between(0.0, 360.0), 0.8 * 25f32.powf(between(0.0, 1.0)));
    let (apart, walks) = (lot.actors[0].at.distance(lot.actors[1].at), f32::from(between(0.0, 1.0) < 0.5));
    let together = way(between(0.0, 360.0)) * between(0.0, 1.2);
    for actor in &mut lot.actors {
        (actor.height, actor.velocity) =
            (between(1.0, 2.2), (together + way(between(0.0, 360.0)) * apart * 0.025) * walks);
    }
    lot.slope = way(between(0.0, 360.0)) * between(0.0, 0.3);
    // Nobody walks through a prop.
    let props =
        (0..90).map(|_| (Vec2::new(between(10.0, 50.0), between(10.0, 50.0)), between(0.25, 1.5), between(1.0, 5.0)));
    let is_trodden = |(at, radius, _): &(Vec2, f32, f32)| {
        lot.actors
            .iter()
            .any(|it| (0..=36).any(|step| (it.at + it.velocity * step as f32 / 4.0).distance(*at) < radius + 0.5))
    };
    lot.props = props.filter(|prop| has_props && !is_trodden(prop)).collect();
    lot
}

fn conversation(lot: Lot, smooth: bool, window: [u32; 2]) -> Shoot {
    Shoot::new(
        lot,
        &format!(
            "length = 9\nshots = [{{ at = 0, kind = 'conversation', between = ['A', 'B'], smooth = {smooth} }}]\n{LINES}"
        ),
        window,
    )
}

/// The simple placement: a two-shot 2.3 d off the midpoint, and then a point 0.4 behind the listener's shoulder.
fn simple_eye(lot: &Lot, speaker: usize, frame: &Frame<'_>) -> Vec3 {
    let [a, b] = [0, 1].map(|actor| lot.eyes(actor, frame.fraction()));
    let (apart, along) = (a.xz().distance(b.xz()), (b - a).with_y(0.0).normalize());
    let (across, (listener, back)) = (along.cross(Vec3::Y), if speaker == 0 { (b, along) } else { (a, -along) });
    let eye = if frame.time().unwrap().as_secs_f32() < 1.5 {
        a.midpoint(b) + across * 2.3 * apart
    } else {
        listener + back * 0.4 + across * (0.28 * apart).max(0.35)
    };
    eye.with_y(lot.slope.dot(eye.xz()) + 0.87 * lot.actors[1 - speaker].height)
}

#[test]
fn a_thousand_conversations_keep_their_side_and_their_speaker() {
    let mut rng = Rng::new(1);
    for has_props in [false, true] {
        let (mut frames, mut ours, mut simple, mut recuts) = (0, 0, 0, 0);
        for number in 0..1000 {
            let mut shoot = conversation(random_lot(&mut rng, has_props), false, WINDOWS[number % 5]);
            let mut side = None;
            for index in 0..9 * 24 {
                let (frame, lot) = shoot.frame(index, 24);
                let speaker = usize::from(frame.line().unwrap().speaker() == Some("B"));
                let offside = offside(&frame, lot);
                let context =
                    || format!("conversation {number}, frame {index}, {:?}: {:?}", frame.framing(), lot.actors);
                assert!(offside * *side.get_or_insert(offside.signum()) > -1e-3, "{}", context());
                assert!(head(&frame, lot, speaker).abs().max_element() < 0.93, "{}", context());
                let sees = |eye| u32::from(!lot.blocks(eye, lot.eyes(speaker, frame.fraction())));
                (frames, ours, simple) = (
                    frames + 1,
                    ours + sees(frame.pose().eye().into()),
                    simple + sees(simple_eye(lot, speaker, &frame)),
                );
                recuts += if index == 9 * 24 - 1 { frame.shot() - 7 } else { 0 };
            }
        }
        let [ours, simple] = [ours, simple].map(|clear| 100.0 * f64::from(clear) / f64::from(frames));
        println!(
            "props: {has_props}. Speaker unblocked: {ours:.2}%, and {simple:.2}% for the simple placement. Extra cuts: {recuts}"
        );
        assert!(ours >= 99.0 && (simple < 99.0) == has_props);
    }
}

#[test]
fn smooth_moves_never_jump_and_never_cross() {
    let mut rng = Rng::new(2);
    for number in 0..200 {
        let mut shoot = conversation(random_lot(&mut rng, false), true, WINDOWS[number % 5]);
        let mut last: Option<(Vec3, u32)> = None;
        for index in 0..9 * 120 {
            let (frame, lot) = shoot.frame(index, 120);
            let (eye, look) =
                (Vec3::from(frame.pose().eye()), Vec3::from(frame.pose().target()) - Vec3::from(frame.pose().eye()));
            let turn = last
                .replace((look, frame.shot()))
                .filter(|last| last.1 == frame.shot())
                .map_or(0.0, |last| last.0.angle_between(look).to_degrees());
            assert!(
                offside(&frame, lot) > -1e-3 && turn < 6.0 && eye.y > lot.slope.dot(eye.xz()),
                "conversation {number}, frame {index}: {turn} degrees"
            );
        }
    }
}

#[test]
fn the_film_is_the_same_at_any_frame_rate_and_a_frame_allocates_nothing() {
    let mut rng = Rng::new(3);
    for number in 0..40 {
        let lot = random_lot(&mut rng, true);
        let films = [30, 60, 144, 240].map(|fps| {
            let (mut shoot, mut film) =
                (conversation(lot.clone(), number % 2 == 0, WIDE_SCREEN), Vec::with_capacity(60));
            let memory = allocation_counter::measure(|| {
                let poses = (0..9 * fps).map(|index| (index, shoot.frame(index, fps).0.pose()));
                film.extend(poses.filter(|(index, _)| index % (fps / 6) == 0).map(|(_, pose)| pose));
            });
            assert_eq!(memory.count_total, 0);
            film
        });
        assert!(films.iter().all(|film| *film == films[0]), "conversation {number}");
    }
}

#[test]
fn a_blend_takes_the_short_way_and_chooses_it_once() {
    let key = |at: f32, degrees: f32| {
        format!(
            "{{ at = {at}, eye = {:?}, target = [0, 1, 0] }}",
            Pose::around([0.0, 1.0, 0.0], Bearing::from_degrees(degrees), 10.0, 5.0, 45.0).eye()
        )
    };
    for (from, to, travel) in [
        (350.0, key(0.0, 10.0), 20.0),
        (0.0, [key(0.0, 178.0), key(0.5, 182.0), key(1.0, 178.0), key(1.5, 182.0)].join(","), 182.0),
    ] {
        let keys = format!(
            "length = 4\nshots = [{{ at = 0, kind = 'path', keys = [{}] }}, {{ at = 1, blend = 2, kind = 'path', keys = [{to}] }}]",
            key(0.0, from)
        );
        let mut shoot = Shoot::new(Lot::default(), &keys, WIDE_SCREEN);
        let bearings: Vec<_> = (0..240).map(|index| shoot.frame(index, 60).0.pose().bearing()).collect();
        assert_near([bearings.windows(2).map(|pair| pair[0].degrees_to(pair[1]).abs()).sum()], [travel], 0.1);
        assert_eq!(shoot.frame(239, 60).0.shot(), 0, "a blend is no cut");
    }
}
