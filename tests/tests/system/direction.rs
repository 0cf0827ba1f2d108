//! What an author can ask of a shot: a push, a roll, a size, a focus, and a rail that keeps out of props.

use glam::{Vec2, Vec3};
use intercut_client::LoadedMap;
use intercut_present::{Comfort, Switch};
use intercut_tests::assert_near;
use intercut_tests::lot::{Actor, Lot, Shoot, actor, on_screen};
use intercut_tests::process::{intercut, words};
use tempfile::tempdir;

use crate::framings::pair;
use crate::map_files::assert_errors;
use crate::skirmish::map_text;

const WINDOW: [u32; 2] = [1920, 804];
const FRAMINGS: [&str; 6] = ["wide", "two_shot", "over_shoulder", "single", "close_up", "point_of_view"];
const CLOSE_UP: &str = "kind = 'close_up', subject = 'A', between = ['A', 'B']";

fn shoot(shots: &str) -> Shoot {
    Shoot::new(pair(90.0, 3.0), &format!("length = 5\nshots = [{{ at = 0, {shots} }}]"), WINDOW)
}

/// Where an actor's eyes are on the screen, and their head's share of its height.
fn head(shoot: &mut Shoot, tick: u32, actor: usize) -> (Vec2, f32) {
    let (frame, lot) = shoot.frame(tick, 20);
    let [eyes, above] = [0.0, 0.35].map(|up| on_screen(&frame.camera(), WINDOW, lot.eyes(actor, 0.0) + Vec3::Y * up));
    (eyes, (above.y - eyes.y) / 2.0)
}

#[test]
fn any_framing_pushes_pulls_and_rolls() {
    let pairs = FRAMINGS.map(|kind| format!("kind = '{kind}', subject = 'A', between = ['A', 'B']"));
    for keys in pairs.into_iter().chain(["kind = 'group', subjects = ['A', 'B']".into()]) {
        let shown = usize::from(keys.contains("point_of_view"));
        for (push, growth) in [(0.2, 1.25), (-0.25, 0.8)] {
            let mut shoot = shoot(&format!("{keys}, push = {push}"));
            let [first, last] = [0, 99].map(|tick| head(&mut shoot, tick, shown));
            assert!(
                (last.1 / first.1 - growth).abs() < 0.03 && last.0.abs().max_element() < 0.9,
                "{keys}: {first:?} {last:?}"
            );
            assert_eq!(shoot.frame(99, 20).0.shot(), 0, "{keys}");
        }
        let [level, rolled] = ["", ", roll = -12"].map(|roll| shoot(&format!("{keys}{roll}")).frame(9, 20).0.pose());
        assert_eq!(level.with_roll(-12.0), rolled, "{keys}");
    }
    let mut blended =
        shoot(&format!("{CLOSE_UP}, roll = 10 }}, {{ at = 1, blend = 2, kind = 'two_shot', between = ['A', 'B']"));
    assert_near([20, 40, 60].map(|tick| blended.frame(tick, 20).0.pose().roll_degrees()), [10.0, 5.0, 0.0], 1e-3);
}

#[test]
fn a_size_is_the_heads_share_of_the_picture() {
    for kind in ["over_shoulder", "single", "close_up"] {
        let mut shoot = shoot(&format!("kind = '{kind}', subject = 'A', between = ['A', 'B'], size = 0.3"));
        assert_near([head(&mut shoot, 0, 0).1], [0.3], 0.015);
        assert_eq!(shoot.frame(0, 20).0.framing(), Some(kind));
    }
}

#[test]
fn the_subject_is_sharp_unless_the_shot_says_what_is() {
    // The sharp distance, the aperture, and how deep in the picture each of the two is.
    let focus = |shoot: &mut Shoot, tick| {
        let (frame, lot) = shoot.frame(tick, 20);
        let (eye, target) = (Vec3::from(frame.pose().eye()), Vec3::from(frame.pose().target()));
        let [a, b] = [0, 1].map(|actor| (lot.eyes(actor, 0.0) - eye).dot((target - eye).normalize()));
        frame.focus().map(|focus| [focus.distance(), focus.aperture(), a, b])
    };
    let shoulder = "kind = 'over_shoulder', subject = 'A', between = ['A', 'B']";
    let path = "kind = 'path', keys = [{ at = 0, eye = [20, 1, 30], target = [30, 1, 30] }]";
    for (keys, sharp) in [
        (shoulder.into(), 2),
        ("kind = 'chase', subject = 'B'".into(), 3),
        (format!("{shoulder}, focus = 'B'"), 3),
        (format!("{path}, focus = 'A'"), 2),
    ] {
        let found = focus(&mut shoot(&keys), 0).unwrap();
        assert_near([found[0], found[1]], [found[sharp], 0.03], 1e-4);
    }
    for (keys, expected) in [("focus = 4.2, aperture = 0.1", [4.2, 0.1]), ("focus = [27, 5, 31]", [7.0, 0.03])] {
        let found = focus(&mut shoot(&format!("{path}, {keys}")), 0).unwrap();
        assert_near([found[0], found[1]], expected, 1e-4);
    }
    assert_eq!([path.into(), format!("{shoulder}, focus = false")].map(|keys| focus(&mut shoot(&keys), 0)), [None; 2]);

    let mut pulled = shoot(&format!("{path}, focus = 'A' }}, {{ at = 1, blend = 2, {path}, focus = 'B'"));
    assert_near([20, 40, 60].map(|tick| focus(&mut pulled, tick).unwrap()[0]), [10.0, 11.5, 13.0], 1e-3);
    pulled.comfort = Comfort::new().with_switch(Switch::NoBlur, true);
    assert_eq!(focus(&mut pulled, 61), None);

    let folder = tempdir().unwrap();
    let frames = intercut(folder.path(), words("track demo --scene meeting --fps 1")).ends_with(0).json();
    assert!(frames.iter().all(|frame| (1.0..30.0).contains(&frame["focus"].as_f64().unwrap())));
}

#[test]
fn a_framing_follows_someone_down_into_a_kneel() {
    let folder = tempdir().unwrap();
    let body = "units = [{ name = 'A', kind = 'dwarf', owner = 'Red', at = [9, 9] }]\n[scenes.s]\nlength = 6
        shots = [{ at = 0, kind = 'close_up', subject = 'A' }]\nacts = [{ at = 1, until = 4, who = 'A', play = 'kneel' }]";
    std::fs::write(folder.path().join("map.toml"), map_text(body)).unwrap();
    let frames = intercut(folder.path(), words("track map.toml --fps 1")).ends_with(0).json();
    let [before, down, after] = [0, 2, 5].map(|second| frames[second]["target"][1].as_f64().unwrap() as f32);
    assert_near([before - down, before - after], [0.22 * 1.4, 0.0], 0.02);
}

#[test]
fn a_rail_that_avoids_comes_in_front_of_props() {
    let film = |keys: &str| {
        let walker = Actor { velocity: Vec2::X * 2.0, ..actor("A", Vec2::ZERO) };
        let lot = Lot { props: vec![(Vec2::new(10.0, 7.0), 1.5, 9.0)], ..Lot::of([walker]) };
        let rail = format!(
            "length = 10\nshots = [{{ at = 0, kind = 'rail', subject = 'A', points = [[-5, 2, 8], [25, 2, 8]]{keys} }}]"
        );
        let mut shoot = Shoot::new(lot, &rail, WINDOW);
        let frame = |index| {
            let (frame, lot) = shoot.frame(index, 60);
            let eye = Vec3::from(frame.pose().eye());
            (eye, lot.blocks(eye, lot.eyes(0, frame.fraction())), frame.shot())
        };
        (0..600).map(frame).collect::<Vec<_>>()
    };
    let (plain, avoiding) = (film(""), film(", avoid = true"));
    assert!(plain.iter().filter(|frame| frame.1).count() > 60);
    assert!(avoiding.iter().all(|frame| !frame.1 && frame.2 == 0));
    assert!(avoiding.windows(2).all(|pair| pair[0].0.distance(pair[1].0) < 13.0 / 60.0));
    assert!(
        [30, 590].into_iter().all(|index| plain[index].0.distance(avoiding[index].0) < 1e-3),
        "it is on the rail where it can be"
    );
}

#[test]
fn each_new_key_needs_protocol_two_changes_no_hash_and_has_its_errors() {
    let body = |keys: &str| {
        format!(
            "units = [{{ name = 'A', kind = 'dwarf', owner = 'Red', at = [9, 9] }}]\nscenes.s = {{ length = 2, shots = [{{ at = 0, subject = 'A', {keys} }}] }}"
        )
    };
    let load = |keys: &str| LoadedMap::parse(&map_text(&body(keys))).unwrap();
    let plain = load("kind = 'single'");
    let rail = "kind = 'rail', points = [[0, 2, 0], [9, 2, 0]], avoid = true".to_owned();
    let keys = ["push = 0.1", "roll = 3", "size = 0.3", "style = 'drama'", "focus = 3", "aperture = 0.1"];
    for keys in keys.map(|key| format!("kind = 'single', {key}")).into_iter().chain([rail]) {
        let map = load(&keys);
        assert_eq!((plain.scenes().protocol(), map.scenes().protocol()), (1, 2), "{keys}");
        assert_eq!(map.setup().scenario(), plain.setup().scenario());
    }
    assert_errors(&[
        (&body("kind = 'single', style = 'dramma'"), "Did you mean `drama`?"),
        (&body("kind = 'single', push = 1"), "0.8"),
        (&body("kind = 'single', focus = 'Z'"), "`Z`"),
        (&body("kind = 'single', focus = [1, 2]"), "focus"),
        (&body("kind = 'chase', push = 0.1"), "`push`"),
    ]);
}
