//! `style = "drama"`: each of a director's choices, as a viewer would find it in the frames.

use std::fs;

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_sim::Rng;
use intercut_tests::in_workspace;
use intercut_tests::lot::{Actor, Lot, Shoot, actor, on_screen};
use intercut_tests::process::{intercut, words};
use tempfile::tempdir;

use crate::framings::pair;

const WINDOW: [u32; 2] = [1920, 804];

#[derive(Clone, Debug)]
struct Shot {
    at: f32,
    framing: &'static str,
    /// Whose eyes are sharp, and their head's share of the picture's height as the shot starts and ends.
    of: Option<usize>,
    sizes: [f32; 2],
    /// How much of the picture's width the other's head covers.
    near_head: f32,
    eye: Vec3,
}

fn shots(shoot: &mut Shoot, length: u32) -> Vec<Shot> {
    let mut shots: Vec<Shot> = Vec::new();
    for tick in 0..20 * length {
        let (frame, lot) = shoot.frame(tick, 20);
        let (eye, target) = (Vec3::from(frame.pose().eye()), Vec3::from(frame.pose().target()));
        let depth = |actor: usize| (lot.eyes(actor, 0.0) - eye).dot((target - eye).normalize());
        let is_of_one = !["two_shot", "leading", "group"].contains(&frame.framing().unwrap());
        let of = (0..lot.actors.len())
            .find(|actor| is_of_one && (depth(*actor) - frame.focus().unwrap().distance()).abs() < 1e-3);
        let head = |actor: usize| {
            let [chin, crown] =
                [-0.125, 0.125].map(|up| lot.eyes(actor, 0.0) + Vec3::Y * up * lot.actors[actor].height);
            let [chin, crown] = [chin, crown].map(|point| on_screen(&frame.camera(), WINDOW, point));
            (crown.x, (crown.y - chin.y) / 2.0)
        };
        let size = of.map_or(0.0, |actor| head(actor).1);
        if frame.shot() as usize == shots.len() {
            let near_head = of.filter(|it| *it < 2).map_or(0.0, |it| {
                let (middle, radius) = (head(1 - it).0.abs(), head(1 - it).1 * 804.0 / 1920.0);
                ((middle + radius).min(1.0) - (middle - radius).min(1.0)) / 2.0
            });
            let at = frame.shot_start().unwrap().as_secs_f32();
            shots.push(Shot { at, framing: frame.framing().unwrap(), of, sizes: [size; 2], near_head, eye });
        }
        shots.last_mut().unwrap().sizes[1] = size;
    }
    shots
}

/// Each line is its start, its hold, its speaker and any other keys.
fn script(style: &str, between: &str, length: u32, lines: &[(f32, f32, &str, &str)]) -> String {
    let line = |(at, hold, speaker, rest): &(f32, f32, &str, &str)| {
        format!("{{ at = {at}, hold = {hold}, speaker = '{speaker}', text = 'one two three four five' {rest} }},")
    };
    let lines: String = lines.iter().map(line).collect();
    format!(
        "length = {length}\nshots = [{{ at = 0, kind = 'conversation', between = [{between}], style = '{style}' }}]\nlines = [{lines}]\n"
    )
}

fn drama(lot: Lot, length: u32, lines: &[(f32, f32, &str, &str)], more: &str) -> Vec<Shot> {
    shots(&mut Shoot::new(lot, &(script("drama", "'A', 'B'", length, lines) + more), WINDOW), length)
}

fn exchange(count: usize) -> Vec<(f32, f32, &'static str, &'static str)> {
    (0..count).map(|index| (2.0 + 3.0 * index as f32, 2.5, ["A", "B"][index % 2], "")).collect()
}

fn outline(shots: &[Shot]) -> Vec<String> {
    shots.iter().map(|it| format!("{} {} {}", it.at, it.framing, it.of.map_or("-", |it| ["A", "B", "C"][it]))).collect()
}

#[test]
fn sizes_tighten_and_reverse_shots_match_with_less_of_the_near_head() {
    for (apart, height) in [(1.5, 1.4), (3.0, 1.4), (3.0, 1.9), (4.5, 1.2)] {
        let mut lot = pair(90.0, apart);
        lot.actors[1].height = height;
        let shots = drama(lot.clone(), 26, &exchange(8), "");
        let rounds: Vec<_> = shots[1..].chunks(2).collect();
        assert_eq!(rounds.len(), 4, "{shots:#?}");
        for round in &rounds {
            assert_eq!(
                (round[0].of, round[1].of, round[0].framing),
                (Some(0), Some(1), round[1].framing),
                "{shots:#?}"
            );
            assert!((round[0].sizes[0] / round[1].sizes[0] - 1.0).abs() < 0.06, "{round:#?}");
        }
        assert!(rounds.windows(2).all(|pair| pair[1][0].sizes[0] > 1.1 * pair[0][0].sizes[0]), "{shots:#?}");

        let plain = self::shots(&mut Shoot::new(lot, &script("plain", "'A', 'B'", 26, &exchange(8)), WINDOW), 26);
        assert_eq!((shots[1].framing, plain[1].framing), ("over_shoulder", "over_shoulder"));
        assert!(
            shots[1].near_head > 0.03 && shots[1].near_head < 0.65 * plain[1].near_head,
            "{:?}\n{:?}",
            shots[1],
            plain[1]
        );
    }
}

#[test]
fn a_cut_leads_a_voice_after_a_pause_and_trails_one_that_comes_straight_in() {
    let shots = drama(pair(90.0, 3.0), 16, &[(2.0, 3.0, "A", ""), (5.0, 3.0, "B", ""), (9.0, 3.0, "A", "")], "");
    let expected =
        ["0 two_shot -", "1.75 over_shoulder A", "5.3 over_shoulder B", "8.75 close_up A", "12.3 two_shot -"];
    assert_eq!(outline(&shots), expected);
}

#[test]
fn a_long_speech_and_a_listeners_gesture_get_a_reaction() {
    let speech = [(2.0, 4.0, "A", ""), (6.0, 4.0, "A", "")];
    let around = |at: f32, until: f32| {
        vec![
            "0 two_shot -".into(),
            "1.75 over_shoulder A".into(),
            format!("{at} single B"),
            format!("{until} over_shoulder A"),
        ]
    };
    assert_eq!(outline(&drama(pair(90.0, 3.0), 11, &speech, "")), around(5.6, 7.2));
    assert_eq!(
        outline(&drama(pair(90.0, 3.0), 11, &speech, "acts = [{ at = 3.5, who = 'B', play = 'nod' }]")),
        around(3.25, 4.85)
    );
    assert_eq!(drama(pair(90.0, 3.0), 7, &speech[..1], "acts = [{ at = 3.5, who = 'A', play = 'nod' }]").len(), 2);
}

#[test]
fn a_mood_gets_a_slow_push() {
    let shots = drama(pair(90.0, 3.0), 11, &[(2.0, 4.0, "A", ""), (6.5, 4.0, "B", ", mood = 'sad'")], "");
    let growth: Vec<_> = shots[1..].iter().map(|shot| shot.sizes[1] / shot.sizes[0]).collect();
    assert!(growth[0] == 1.0 && (1.15..1.4).contains(&growth[1]), "{growth:?}");
}

#[test]
fn someone_who_moves_or_arrives_is_shown_with_the_other_again() {
    let speech = [(1.0, 5.0, "A", ""), (6.5, 5.0, "B", "")];
    let film = |style: &str, lot: Lot, plot: fn(&mut Lot)| {
        let mut shoot = Shoot::new(lot, &script(style, "'A', 'B'", 12, &speech), WINDOW);
        shoot.plot = Box::new(plot);
        shots(&mut shoot, 12).iter().map(|shot| shot.framing).collect::<Vec<_>>()
    };
    let steps_back = |lot: &mut Lot| match lot.tick {
        60 => lot.turn(1, Vec2::X * 2.0),
        80 => lot.turn(1, Vec2::ZERO),
        _ => {}
    };
    let calm = ["two_shot", "over_shoulder", "over_shoulder"];
    assert_eq!(
        (film("drama", pair(90.0, 2.0), |_| {}), film("plain", pair(90.0, 2.0), steps_back)),
        (calm.into(), calm.into())
    );
    assert_eq!(film("drama", pair(90.0, 2.0), steps_back)[..3], ["two_shot", "over_shoulder", "two_shot"]);
    let mut alone = pair(90.0, 2.0);
    alone.actors[1].is_gone = true;
    assert_eq!(film("drama", alone, |lot| lot.actors[1].is_gone = lot.tick < 70)[1..3], ["single", "two_shot"]);

    let herald = "actors = [{ name = 'C', kind = 'herald', at = [31, 20] }]\nacts = [{ at = 0, who = 'C', walk = [[31, 28]], until = 4.5 }]";
    let keys = script("drama", "'A', 'B', 'C'", 12, &speech) + herald;
    assert_eq!(outline(&shots(&mut Shoot::new(pair(90.0, 2.0), &keys, WINDOW), 12))[2], "3.7 group -");
}

#[test]
fn two_who_walk_and_talk_are_led() {
    for (second, velocity) in
        [(Vec2::X, Vec2::Y), (Vec2::X, -Vec2::Y), (Vec2::new(1.0, 0.6), Vec2::Y), (Vec2::X, Vec2::X)]
    {
        let lot =
            Lot::of([("A", Vec2::ZERO), ("B", 1.4 * second)].map(|(name, at)| Actor { velocity, ..actor(name, at) }));
        let shots = drama(lot, 14, &exchange(4), "");
        let is_ahead =
            |shot: &Shot| (shot.eye.xz() - 0.7 * second - velocity * shot.at).normalize().dot(velocity) > 0.5;
        assert!(shots[..2].iter().all(|shot| shot.framing == "leading" && is_ahead(shot)), "{shots:#?}");
        assert!(shots.windows(3).all(|run| run.iter().any(|it| it.framing != run[0].framing)), "{shots:#?}");
    }
}

#[test]
fn in_any_script_no_framing_comes_three_times_running_and_no_shot_is_short() {
    for seed in 0..300 {
        let (mut rng, mut at, mut lines) = (Rng::new(seed), 0.0, Vec::new());
        while at < 34.0 {
            let hold = [0.4, 1.0, 2.0, 3.5, 5.0][rng.below(5) as usize];
            let rest = ["", "", "", ", mood = 'angry'"][rng.below(4) as usize];
            lines.push((at, hold, ["A", "B", "C"][rng.below(2 + seed as u32 % 2) as usize], rest));
            at += hold + [0.0, 0.25, 1.0][rng.below(3) as usize];
        }
        let mut lot = pair(90.0, [1.5, 3.0, 12.0][seed as usize % 3]);
        lot.actors.push(actor("C", Vec2::new(31.0, 27.0)));
        let between = ["'A', 'B'", "'A', 'B', 'C'"][seed as usize % 2];
        let shots = shots(&mut Shoot::new(lot, &script("drama", between, 40, &lines), WINDOW), 40);
        assert!(
            shots.windows(3).all(|run| run.iter().any(|it| it.framing != run[0].framing)),
            "{seed}: {:#?}",
            outline(&shots)
        );
        assert!(shots.windows(2).all(|pair| pair[1].at - pair[0].at >= 1.0), "{seed}: {:#?}", outline(&shots));
    }
}

#[test]
fn a_baked_drama_films_the_same_and_neither_gets_a_warning() {
    let folder = tempdir().unwrap();
    let read = |name: &str| fs::read_to_string(in_workspace(&format!("client/maps/{name}.toml"))).unwrap();
    let council = read("council")
        .replace("\"conversation\"", "\"conversation\", style = \"drama\", aperture = 0.05, focus = \"Orm\"");
    for (text, scenes) in [(read("toll"), ["briefing", "parley"]), (council, ["council", "parting"])] {
        fs::write(folder.path().join("map.toml"), text).unwrap();
        intercut(folder.path(), words("export map.toml --bake --out baked.toml --force")).ends_with(0);
        assert!(!fs::read_to_string(folder.path().join("baked.toml")).unwrap().contains("\"conversation\""));
        for scene in scenes {
            let film = |map| {
                intercut(folder.path(), words(&format!("track {map}.toml --scene {scene} --fps 15")))
                    .ends_with(0)
                    .json()
            };
            assert!(film("map") == film("baked"), "{scene}");
        }
        for map in ["map.toml", "baked.toml"] {
            intercut(folder.path(), ["check", map, "--strict"]).ends_with(0);
        }
    }
}
