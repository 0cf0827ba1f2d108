//! The cuts that a conversation makes from its lines, and baking them.

use std::fs;

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_tests::lot::{Lot, Shoot, WINDOWS, actor, on_screen};
use intercut_tests::process::{intercut, words};
use intercut_tests::{assert_says, in_workspace};
use tempfile::tempdir;

use crate::map_files::assert_errors;

const LONG: &str = "text = 'one two three four five'";

fn three() -> Lot {
    Lot::of([actor("A", Vec2::ZERO), actor("B", Vec2::new(4.0, 0.0)), actor("C", Vec2::new(2.0, -3.0))])
}

/// Each cut: its time, its framing, and who is at the eye line.
fn cuts(between: &str, lines: &str) -> Vec<String> {
    let keys = format!(
        "length = 9\nshots = [{{ at = 0, kind = 'conversation', between = [{between}] }}]\nlines = [{}]",
        lines.replace("LONG", LONG)
    );
    let (mut shoot, mut cuts) = (Shoot::new(three(), &keys, WINDOWS[2]), Vec::new());
    for tick in 0..180 {
        let (frame, lot) = shoot.frame(tick, 20);
        if frame.shot() as usize == cuts.len() {
            let is_shown = |actor: &usize| {
                (on_screen(&frame.camera(), WINDOWS[2], lot.eyes(*actor, 0.0)).y - 1.0 / 3.0).abs() < 1e-3
            };
            let shown = (0..3).find(is_shown).map_or("-", |actor| &lot.actors[actor].name);
            cuts.push(format!("{} {} {shown}", tick as f32 / 20.0, frame.framing().unwrap()));
        }
    }
    cuts
}

#[test]
fn two_speakers_are_cut_by_the_rules() {
    let cases: [(&str, &[&str]); 7] = [
        (
            "{ at = 0, text = 'Hi' }, { at = 3, LONG }, { at = 6, text = 'one two three - four' }",
            &["1.5 over_shoulder A", "3 over_shoulder B", "6 close_up A"],
        ),
        // A cut that is still waiting is overtaken, and a repeat is merged.
        (
            "{ at = 0, LONG }, { at = 1, LONG }, { at = 4, speaker = 'b', LONG }, { at = 6, LONG }",
            &["1.5 over_shoulder B", "6 over_shoulder A"],
        ),
        (
            "{ at = 2, speaker = 'B', LONG }, { at = 4, LONG, framing = 'single' }, { at = 6, LONG, framing = 'wide' }",
            &["2 over_shoulder B", "4 single A", "6 wide -"],
        ),
        (
            "{ at = 0, LONG, look = 'title' }, { at = 2, LONG, look = 'caption' }, { at = 4, speaker = 'Narrator', LONG }, { at = 6, LONG }",
            &["6 over_shoulder A"],
        ),
        (
            "{ at = 2, LONG }, { at = 4, text = '門は冷えたままだ。' }, { at = 6, text = '斧を持って来い。' }",
            &["2 over_shoulder A", "4 over_shoulder B", "6 close_up A"],
        ),
        ("{ at = 0, LONG, framing = 'two_shot' }, { at = 4, LONG, framing = 'point_of_view' }", &["4 point_of_view B"]),
        ("", &[]),
    ];
    for (lines, expected) in cases {
        assert_eq!(cuts("'A', 'B'", lines), [&["0 two_shot -"], expected].concat(), "{lines}");
    }
}

#[test]
fn three_speakers_open_on_a_group_and_each_pair_keeps_its_side() {
    let lines = "{ at = 0, speaker = 'C', LONG }, { at = 2, speaker = 'A', LONG }, { at = 3.5, speaker = 'B', LONG }, { at = 5, speaker = 'A', LONG },
        { at = 6.5, speaker = 'A', to = 'C', LONG }";
    let expected = [
        "0 group -",
        "1.5 over_shoulder C",
        "2 over_shoulder A",
        "3.5 over_shoulder B",
        "5 over_shoulder A",
        "6.5 over_shoulder A",
    ];
    assert_eq!(cuts("'A', 'B', 'C'", lines), expected);

    let keys = format!(
        "length = 9\nshots = [{{ at = 0, kind = 'conversation', between = ['A', 'B', 'C'] }}]\nlines = [{}]",
        lines.replace("LONG", LONG)
    );
    let mut shoot = Shoot::new(three(), &keys, WINDOWS[2]);
    let views = [(31, 2), (45, 2), (75, 1), (105, 1), (135, 2)].map(|(tick, other)| {
        let (frame, lot) = shoot.frame(tick, 20);
        let line = frame.line().unwrap();
        (
            format!("{}{}", line.speaker().unwrap(), line.listener().unwrap()),
            lot.actors[other].at.perp_dot(Vec3::from(frame.pose().eye()).xz()) > 0.0,
        )
    });
    assert_eq!(views.each_ref().map(|view| &view.0), ["CA", "AC", "BA", "AB", "AC"]);
    assert!(views[0].1 == views[1].1 && views[1].1 == views[4].1 && views[2].1 == views[3].1);
}

#[test]
fn each_mistake_in_a_conversation_names_its_cause() {
    let units = ["Hilde", "Orm", "Wren"]
        .map(|name| format!("{{ name = '{name}', kind = 'dwarf', owner = 'Red', at = [9, 9] }}"))
        .join(",");
    let scene = |shot: &str, line: &str| {
        format!(
            "units = [{units}]\nscenes.s = {{ length = 5, shots = [{{ at = 0, {shot} }}], lines = [{{ at = 0, text = 'x', {line} }}] }}"
        )
    };
    let (two, three) = (
        "kind = 'conversation', between = ['Hilde', 'Orm']",
        "kind = 'conversation', between = ['Hilde', 'Orm', 'Wren']",
    );
    assert_errors(&[
        (
            &scene("kind = 'conversation', between = ['Hidle', 'Orm']", "hold = 1"),
            "no unit or prop is named `Hidle`. Did you mean `Hilde`?",
        ),
        (&scene("kind = 'conversation', betwen = ['Hilde', 'Orm']", "hold = 1"), "Did you mean `between`?"),
        (&scene("kind = 'conversation', between = ['Hilde', 'hilde']", "hold = 1"), "twice"),
        (&scene("kind = 'close-up', subject = 'Orm'", "hold = 1"), "Did you mean `close_up`?"),
        (&scene("kind = 'over_shoulder', subject = 'Orm'", "hold = 1"), "needs `between`"),
        (&scene("kind = 'single', subject = 'Wren', between = ['Hilde', 'Orm']", "hold = 1"), "one of the two"),
        (&scene("kind = 'single', subject = 'Wren', blend = 6", "hold = 1"), "past the scene's end"),
        (&scene("kind = 'single', subject = 'Wren'", "framing = 'wide'"), "works only"),
        (&scene(&format!("{two}, side = 0"), "hold = 1"), "1 or -1"),
        (&scene(two, "hold = 1,5"), "decimal comma"),
        (&scene(two, "speaker = 'Orm', to = 'Wren'"), "someone else in the conversation"),
        (&scene(three, "hold = 1"), "every line needs a `speaker`"),
        ("scenes.s = { length = 1, allow = ['jumpcut'] }", "Did you mean `jump-cut`?"),
    ]);
}

#[test]
fn a_baked_scene_films_the_same_and_keeps_the_rest_of_its_file() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let [waygate, council] = ["waygate", "council"]
        .map(|name| fs::read_to_string(in_workspace(&format!("client/maps/{name}.toml"))).unwrap());
    let in_a_file = "length = 9\n\n# Opening\n[[shots]]\nat = 0\nkind = 'wide'\nbetween = ['Orm', 'Hilde']\n\n[[shots]]\nat = 1\nblend = 0.5\nkind = 'Conversation'\n\
        between = ['Hilde', 'Orm']\nside = -1\n\n[[lines]]\nat = 3\ntext = 'Look'\nframing = 'point_of_view'\n\n[[lines]]\nat = 6\ntext = 'No'\n";
    fs::write(folder.join("extra.toml"), in_a_file).unwrap();
    let as_tables = format!("{waygate}\n[scenes.extra]\n{}", in_a_file.replace("[[", "[[scenes.extra."));
    let with_file = format!("{waygate}\n[scenes.extra]\nfile = 'extra.toml'\n");
    for (text, scenes) in
        [(&waygate, "meeting"), (&council, "council parting"), (&as_tables, "extra"), (&with_file, "extra")]
    {
        fs::write(folder.join("map.toml"), text).unwrap();
        intercut(folder, words("export map.toml --bake --out baked.toml --force")).ends_with(0);
        let baked = fs::read_to_string(folder.join("baked.toml")).unwrap();
        assert!(
            !baked.to_lowercase().contains("conversation\"")
                && !baked.contains("Conversation")
                && baked.contains("\"over_shoulder\""),
            "{baked}"
        );
        assert!(text.lines().filter(|line| line.starts_with('#')).all(|comment| baked.contains(comment)), "{baked}");
        assert_eq!(baked.split("[scenes").next(), text.split("[scenes").next());
        for (scene, size) in scenes.split(' ').flat_map(|scene| [(scene, "1920x1080"), (scene, "5120x1440")]) {
            let [before, after] = ["map", "baked"].map(|map| {
                intercut(folder, words(&format!("track {map}.toml --scene {scene} --fps 15 --size {size}")))
                    .ends_with(0)
                    .json()
            });
            assert!(before == after && before.len() > 100, "{scene}:\n{baked}");
        }
    }
    assert_says(intercut(folder, words("export demo --bake --out extra.toml")).ends_with(2).err, &["--force"]);
    intercut(folder, words("export extra.toml --bake --out extra.toml")).ends_with(0);
    assert_says(
        fs::read_to_string(folder.join("extra.toml")).unwrap(),
        &["# Opening", "kind = \"point_of_view\"\nsubject = \"Orm\""],
    );
    assert_says(intercut(folder, words("export baked.toml --bake --out again.toml")).ends_with(0).out, &["unchanged"]);
}

#[test]
fn a_baked_shot_can_be_changed() {
    let pose = |keys: &str| {
        Shoot::new(
            three(),
            &format!("length = 1\nshots = [{{ at = 0, kind = 'single', subject = 'A', between = ['A', 'B']{keys} }}]"),
            WINDOWS[2],
        )
        .frame(0, 20)
        .0
        .pose()
    };
    assert!(
        pose(", rise = 20").eye()[1] > pose("").eye()[1] + 1.0
            && (pose(", fov = 50").fov_degrees() - 50.0).abs() < 1e-3
    );
}
