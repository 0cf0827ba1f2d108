//! Actors, acts, gestures and portraits, and shots of those who have died.

use std::fs;

use glam::{Vec2, Vec3};
use intercut_client::{LoadedMap, load_map};
use intercut_present::{Frame, Performance, Portrait, Stage, Subjects};
use intercut_sim::PlayOptions;
use intercut_tests::hall::Hall;
use intercut_tests::lot::{Lot, actor, on_screen};
use intercut_tests::process::{intercut, words};
use intercut_tests::{A, assert_near, assert_says, fault, in_workspace};
use serde_json::json;
use tempfile::tempdir;

use crate::map_files::assert_errors;

/// A scene of ten seconds on a slope, where Ann stands at the origin and Bob four tiles east of her.
pub(crate) fn staged(keys: &str) -> Hall {
    let mut hall = Hall::new(&format!("portraits = {{ bob = 'bob.png' }}\n[scenes.s]\nlength = 10\n{keys}"), 1);
    hall.lot = Lot { slope: Vec2::new(0.1, 0.0), ..Lot::of([actor("Ann", Vec2::ZERO), actor("Bob", Vec2::X * 4.0)]) };
    hall.play("s");
    hall
}

fn part<'a>(frame: &Frame<'a>, name: &str) -> Performance<'a> {
    frame.performances().find(|it| it.name() == name).unwrap()
}

#[test]
fn an_actor_walks_the_ground_at_a_steady_speed_arrives_on_time_and_is_filmed() {
    let mut hall = staged(
        "actors = [{ name = 'herald', kind = 'archer', at = [0, 10], heading = 180 }]
        acts = [{ at = 1, who = 'Herald', walk = [[6, 10], [6, 4]], until = 5 }, { at = 6, who = 'herald', walk = [[4, 4]], until = 8 }]
        shots = [{ at = 0, kind = 'chase', subject = 'herald' }]",
    );
    let stances = [(10, [0.0, 10.0, 180.0, 0.0]), (40, [3.0, 10.0, 90.0, 3.0]), (80, [6.0, 7.0, 0.0, 3.0])];
    let later = [(100, [6.0, 4.0, 0.0, 0.0]), (140, [5.0, 4.0, 270.0, 1.0]), (190, [4.0, 4.0, 270.0, 0.0])];
    for (tick, [x, z, heading, speed]) in stances.into_iter().chain(later) {
        hall.run_to(tick);
        let frame = hall.frame(A);
        let herald = part(&frame, "herald");
        assert_near(herald.subject().feet(), [x, 0.1 * x, z], 1e-3);
        assert_near([herald.heading().degrees(), herald.speed()], [heading, speed], 1e-2);
        assert_eq!((herald.is_actor(), herald.is_double(), herald.kind()), (true, false, Some("archer")));
        assert!(on_screen(&frame.camera(), [1920, 1080], Vec3::new(x, 0.1 * x + 1.0, z)).length() < 0.7);
    }
    hall.skip(A);
    assert_eq!(hall.frame(A).performances().count(), 0);
}

#[test]
fn a_double_starts_where_its_unit_is_and_takes_its_place_under_any_name() {
    let mut hall = Hall::new(
        "[scenes.s]\nlength = 10\nroles = ['hero']\nactors = [{ name = 'Ann', double = true }, { name = 'Nobody', double = true }]
        acts = [{ at = 2, who = 'Ann', walk = [[2, 8]], until = 4 }, { at = 2, who = 'Nobody', play = 'nod' }, { at = 2, who = 'Gone', look = 'Ann' }]",
        1,
    );
    hall.lot = Lot::of([actor("Bob", Vec2::ZERO), actor("Ann", Vec2::new(2.0, 3.0))]);
    hall.play_with("s", &PlayOptions::new().with_cast("hero", 1));
    let double = part(&hall.frame(A), "Ann");
    assert_eq!((double.is_double(), double.subject().id(), double.subject().feet()), (true, 1, [2.0, 0.0, 3.0]));
    assert_eq!(double.subject().height(), 1.4);

    hall.run_to(90);
    let (lot, mut found) = (hall.lot.clone(), Subjects::new());
    let frame = hall.frame(A);
    frame.stage(&lot).subjects("hero", &mut found);
    assert_eq!(found.as_slice()[0].feet(), [2.0, 0.0, 8.0]);
    assert_eq!(frame.performances().count(), 1, "an act for someone absent does nothing");
}

#[test]
fn a_look_or_a_clip_lasts_to_its_until_or_the_next_and_a_gesture_for_its_line() {
    let mut hall = staged(
        "acts = [
          { at = 0, who = 'Ann', look = [0, 9, -9] }, { at = 0, who = 'Ann', play = 'kneel', until = 6 },
          { at = 1, who = 'Ann', look = 'Bob', until = 2 }, { at = 1, who = 'Ann', play = 'nod', until = 2 },
          { at = 7, who = 'Ann', play = 'cheer' },
        ]
        lines = [{ at = 3, hold = 2, speaker = 'Ann', to = 'Bob', text = 'Halt', gesture = 'point', mood = 'angry' }]",
    );
    let bob = Some(hall.lot.eyes(1, 0.0).to_array());
    for (tick, clip, clip_time, gaze, mood) in [
        (10, Some("kneel"), 0.5, Some([0.0, 9.0, -9.0]), None),
        (30, Some("nod"), 0.5, bob, None),
        (50, Some("kneel"), 2.5, bob, None),
        (70, Some("point"), 0.5, bob, Some("angry")),
        (110, Some("kneel"), 5.5, bob, None),
        (130, None, 0.0, bob, None),
        (190, Some("cheer"), 2.5, bob, None),
    ] {
        hall.run_to(tick);
        let ann = part(&hall.frame(A), "Ann");
        let found = (ann.clip(), ann.clip_time().as_secs_f32(), ann.gaze(), ann.mood(), ann.is_speaking());
        assert_eq!(found, (clip, clip_time, gaze, mood, mood.is_some()), "on tick {tick}");
        assert!(!ann.is_actor() && (ann.talk() > 0.0) == ann.is_speaking());
        // Her body faces the one she talks with, and her head turns from there as far as it can.
        assert_near(
            [ann.heading().degrees(), ann.head_turn_degrees()],
            [90.0, if tick == 10 { -60.0 } else { 0.0 }],
            0.1,
        );
    }
}

#[test]
fn a_portrait_is_the_lines_own_or_the_speakers_or_in_a_transmission_a_close_up() {
    let lines = "lines = [
      { hold = 1, speaker = 'Ann', text = 'a', portrait = 'faces\\ann.png' }, { hold = 1, speaker = 'Bob', text = 'b' },
      { hold = 1, speaker = 'Bob', text = 'c', portrait = true }, { hold = 1, speaker = 'Bob', text = 'd', portrait = false },
      { hold = 1, speaker = 'Ann', text = 'e' }, { hold = 1, speaker = 'The king', text = 'f' },
    ]";
    for (mode, usual) in [("cutscene", None), ("transmission", Some("camera"))] {
        let mut hall = staged(&format!("mode = '{mode}'\n{lines}"));
        let eyes = [0, 1].map(|index| hall.lot.eyes(index, 0.0));
        let portraits = [10, 30, 50, 70, 90, 110].map(|tick| {
            hall.run_to(tick);
            let frame = hall.frame(A);
            Some(match frame.portrait()? {
                Portrait::File(file) => file.to_owned(),
                _ => {
                    let eyes = eyes[usize::from(tick == 50)];
                    assert!(on_screen(&frame.inset(64)?.camera(), [64, 64], eyes).length() < 0.2);
                    "camera".into()
                }
            })
        });
        let expected = [Some("faces/ann.png"), Some("bob.png"), Some("camera"), None, usual, None];
        assert_eq!(portraits.each_ref().map(Option::as_deref), expected);
    }
    let cast =
        "portraits = { Bob = 'bob.png' }\n[scenes.s]\nroles = ['scout']\nlines = [{ speaker = 'scout', text = 'Hi' }]";
    for (file, expected) in [(cast, Some(Portrait::File("bob.png"))), (&cast.replace("'bob.png'", "3"), None)] {
        let mut hall = Hall::new(file, 1);
        hall.lot = Lot::of([actor("Bob", Vec2::ZERO)]);
        hall.play_with("s", &PlayOptions::new().with_cast("scout", 0));
        assert_eq!(hall.frame(A).portrait(), expected, "a table of another shape is the game's own");
    }
}

#[test]
fn any_kind_of_shot_of_someone_who_has_died_shows_where_they_fell() {
    let kinds =
        ["close_up", "single", "wide", "orbit", "chase", "flyby", "overhead", "low_wide", "follow", "director", "pan"];
    let shots = kinds.map(|kind| format!("kind = '{kind}', subject = 'Bob'"));
    let others =
        ["kind = 'group', subjects = 'Bob'", "kind = 'over_shoulder', subject = 'Bob', between = ['Bob', 'Ann']"];
    for shot in shots.iter().map(String::as_str).chain(others) {
        let mut hall = Hall::new(&format!("[scenes.s]\nlength = 3\nshots = [{{ at = 0, {shot} }}]"), 1);
        hall.lot = Lot::of([actor("Ann", Vec2::new(50.0, 43.0)), actor("Bob", Vec2::new(50.0, 40.0))]);
        hall.run_to(5);
        hall.lot.actors.pop();
        hall.run_to(100);
        hall.play("s");
        hall.run_to(130);
        let frame = hall.frame(A);
        let at = on_screen(&frame.camera(), [1920, 1080], Vec3::new(50.0, 0.2, 40.0));
        assert!(frame.framing().is_some() && at.abs().max_element() < 0.7, "{shot} has them at {at}");
    }
}

#[test]
fn the_tools_film_a_death_with_its_unit_dead_and_warn_of_someone_long_gone() {
    let (folder, map) = (tempdir().unwrap(), fs::read_to_string(fault("close-up-of-the-fallen")).unwrap());
    // In the second, nobody dies unless the tools see to it.
    for map in [map.clone(), map.replace("at = [39, 36]", "at = [42, 8]")] {
        fs::write(folder.path().join("map.toml"), map).unwrap();
        let line = &intercut(folder.path(), words("track map.toml --fps 1")).ends_with(0).json()[1];
        let [eye, target] =
            ["eye", "target"].map(|key| Vec3::from_array(serde_json::from_value(line[key].clone()).unwrap()));
        assert_eq!(line["framing"], "close_up");
        assert!(target.distance(Vec3::new(36.0, 0.3, 36.0)) < 1.0 && (eye - target).normalize().y > 0.5, "{line}");
        assert_says(intercut(folder.path(), words("check map.toml --strict")).ends_with(0).out, &["0 warnings"]);
    }
    let later = map.replace("{ dies = \"Tolk\" }", "{ time = 60 }");
    fs::write(folder.path().join("map.toml"), later).unwrap();
    let findings = intercut(folder.path(), words("check map.toml --json")).ends_with(0).json();
    assert_eq!(findings.iter().map(|it| &it["code"]).collect::<Vec<_>>(), ["absent-subject"]);
}

#[test]
fn track_gives_actors_acts_signals_spans_audio_and_the_view_that_is_left() {
    let folder = tempdir().unwrap();
    let lines = intercut(folder.path(), words("track toll --scene briefing --fps 2")).ends_with(0).json();
    assert_eq!(lines[0]["subjects"]["Runner"], json!([{ "at": [19.0, 0.0, 20.0], "height": 1.7, "heading": 250.0 }]));
    assert_eq!(lines[10]["signals"], json!([{ "name": "ping", "at": [50.0, 0.0, 24.0], "data": {} }]));
    assert_eq!(lines.iter().map(|line| line["signals"].as_array().unwrap().len()).sum::<usize>(), 1);
    assert_eq!(lines[3]["spans"], json!([{ "name": "hide_hud", "time": 1.5, "at": null, "data": {} }]));
    assert_eq!(
        lines[9]["acts"]["Runner"],
        json!({ "play": "kneel", "time": 1.0, "look": [8.0, 1.2179999, 23.0], "speaking": true })
    );
    for (index, gain) in [(1, 0.5), (20, 1.0), (29, 0.25)] {
        let offset = index as f64 / 2.0;
        assert_eq!(lines[index]["audio"], json!([{ "cue": "drum", "bus": "music", "offset": offset, "gain": gain }]));
    }
    assert!(lines.iter().all(|line| line.get("leave_view").is_none() && line["question"].is_null()));

    let lines = intercut(folder.path(), words("track diary --fps 1")).ends_with(0).json();
    let left: Vec<_> = lines.iter().map(|line| line.get("leave_view")).collect();
    assert_eq!((left.iter().flatten().count(), left[left.len() - 1]), (1, Some(&json!([50.0, 0.0, 10.0]))));
    let burst = lines.iter().find(|line| line["signals"] != json!([])).unwrap();
    assert_eq!(burst["signals"], json!([{ "name": "burst", "at": [52.0, 0.0, 20.0], "data": {} }]));
}

#[test]
fn what_only_screens_know_changes_no_hash() {
    for name in ["toll", "diary"] {
        let text = fs::read_to_string(in_workspace(&format!("client/maps/{name}.toml"))).unwrap();
        let mut bare: toml_edit::DocumentMut = text.parse().unwrap();
        for (_, scene) in bare["scenes"].as_table_mut().unwrap().iter_mut() {
            for key in ["actors", "acts", "signals", "sounds", "shots", "leave_view"] {
                scene.as_table_mut().unwrap().remove(key);
            }
        }
        let (bare, whole) = (LoadedMap::parse(&bare.to_string()).unwrap(), load_map(name).unwrap());
        assert!(bare.scenes().iter().all(|scene| scene.sounds().is_empty() && scene.actors().count() == 0));
        assert_eq!(bare.setup().scenario(), whole.setup().scenario());
    }
}

#[test]
fn bad_staging_is_an_error_with_its_place() {
    let herald = "actors = [{ name = 'herald', kind = 'archer', at = [1, 1] }]";
    let big = format!("signals = [{{ at = 0, name = 'x', data = {{ text = '{}' }} }}]", "a".repeat(4096));
    let cases = [
        ("acts = [{ at = 0, who = 'Hilde', walk = [[2, 2]], until = 2 }]", "{ name = \"Hilde\", double = true }"),
        ("acts = [{ at = 0, who = 'Hilde' }]", "`walk` or `look` or `play`"),
        ("acts = [{ at = 0, who = 'Hlide', play = 'nod' }]", "`Hilde`?"),
        ("acts = [{ at = 2, who = 'Hilde', play = 'nod', until = 1 }]", "cannot end at 1 s"),
        ("acts = [{ at = 2, who = 'Hilde', play = 'nod', until = 10 }]", "past-end"),
        (&format!("{herald}\nacts = [{{ at = 0, who = 'herald', walk = [[2, 2]] }}]"), "needs `until`"),
        (&format!("{herald}\nacts = [{{ at = 0, who = 'herald', walk = [], until = 1 }}]"), "`walk` takes from 1"),
        (
            &format!(
                "{herald}\nacts = [{{ at = 0, who = 'herald', walk = [[2, 2]], until = 3 }}, {{ at = 2, who = 'herald', walk = [[3, 3]], until = 4 }}]"
            ),
            "still walking until 3 s",
        ),
        (&herald.replace("archer", "arcer"), "`archer`?"),
        (&herald.replace("herald", "hilde"), "or add double = true"),
        (&herald.replace(", at = [1, 1]", ""), "an actor needs `at`"),
        (&format!("roles = ['Herald']\n{herald}"), "a role or an actor named `herald` already"),
        ("actors = [{ name = 'Orm', double = true }]", "no unit or prop is named `Orm`"),
        (&big, "over the limit of 4096"),
        ("signals = [{ at = 0, name = 'x', data = { size = nan } }]", "a finite number"),
        ("signals = [{ at = 0, name = 'x', data = 3 }]", "a table in braces"),
        ("pictures = [{ at = 0, file = '../secret.png' }]", "inside the assets folder"),
        ("pictures = [{ at = 0, until = 5, file = 'a.png' }, { at = 4, file = 'b.png' }]", "overlap"),
        ("lines = [{ text = 'Hi', portrait = '/etc/face.png' }]", "inside the assets folder"),
        ("sounds = [{ at = 0, cue = 'horn', loop = true, outlast = true }]", "needs `until`"),
        ("sounds = [{ at = 0, cue = 'horn', until = 10 }]", "past-end"),
        ("sounds = [{ at = 0, cue = 'horn', bus = 'voice' }]", "not a known `bus`"),
        ("leave_view = true", "this scene has none"),
        ("release = 2\nshots = [{ at = 3, kind = 'pan' }]", "nobody would see this shot"),
        ("mode = 'transmission'\nshots = [{ at = 0, kind = 'chase', subject = 'Hilde' }]", "Its only kind is `pan`"),
    ];
    let units = "units = [{ name = 'Hilde', kind = 'dwarf', owner = 'Red', at = [9, 9] }]";
    for (keys, expected) in cases {
        assert_errors(&[(&format!("{units}\n[scenes.s]\nlength = 9\n{keys}"), expected)]);
    }
    assert_errors(&[("portraits = { Hilde = '../a.png' }", "inside the assets folder")]);
}
