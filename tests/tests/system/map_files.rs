//! Map and scene files, good and bad.

use std::fs;

use intercut_client::{LoadError, LoadedMap, load_map};
use intercut_present::Scenes;
use intercut_present::read::Source;
use intercut_sim::Rng;
use intercut_tests::process::intercut;
use intercut_tests::{assert_says, in_workspace};
use tempfile::tempdir;

use crate::skirmish::map_text;

/// Each error, as `line:column code message`.
pub(crate) fn errors(body: &str) -> Vec<String> {
    let Err(LoadError::Invalid(findings)) = LoadedMap::parse(&map_text(body)) else { panic!("no error in {body}") };
    findings.iter().map(|it| format!("{}:{} {} {}", it.line(), it.column(), it.code(), it.message())).collect()
}

#[track_caller]
pub(crate) fn assert_errors(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|(body, expected)| {
        let errors = errors(body);
        let is_right = errors.len() == 1 && errors[0].contains(expected);
        (!is_right).then(|| format!("{body}\nshould give {expected:?}, and gives {errors:?}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_broken_map_gives_every_error_at_once_with_its_place() {
    let folder = tempdir().unwrap();
    let body = "units = [{ kind = \"dwraf\", owner = \"Rde\", at = [1, 99] }]\nscenes.a.file = \"a.toml\"\nscenes.b.file = \"b.toml\"";
    fs::write(folder.path().join("map.toml"), map_text(body)).unwrap();
    fs::write(folder.path().join("a.toml"), "length = 2\nlines = [{ at = 3, text = \"é\", hlod = 1 }]").unwrap();
    let error = intercut(folder.path(), ["demo", "map.toml"]).ends_with(2).err;
    let expected = [
        "map.toml:5:19",
        "`dwarf`?",
        "map.toml:5:36",
        "`Red`?",
        "map.toml:5:48",
        "map.toml:7:17",
        "a.toml:2:17",
        "a.toml:2:32",
        "`hold`?",
        "6 errors",
    ];
    assert_says(error, &expected);
}

#[test]
fn each_mistake_gives_one_error_that_names_its_cause() {
    let trigger = |inside: &str| format!("scenes.s.length = 1\ntriggers = [{{ {inside} }}]");
    assert_errors(&[
        ("sead = 1", "5:1 unknown-key a map has no key `sead`. Did you mean `seed`?"),
        ("seed = 1.5", "whole number"),
        ("hills = [{ at = [1, 1], radius = 1,5, height = 1 }]", "decimal comma"),
        ("hills = [{ at = [1,5, 1], radius = 1, height = 1 }]", "with a point"),
        ("hills = [{ at = [1, 1], radios = 1, height = 1 }]", "Did you mean `radius`?"),
        ("hills = [{ at = [1, 1], height = 1 }]", "a hill needs `radius`"),
        ("language = “en”", "curly quotes"),
        ("units = [{ kind = \"dwarf\", owner = \"Red\", at = [1, 1], count = 100001 }]", "from 1 to 100000"),
        ("scenes.s.length = nan", "not nan"),
        ("scenes.s.length = 0.0004", "at least 0.001"),
        ("scenes.s.length = 3601", "from 0 to 3600"),
        ("scenes = { s.length = 1, S.length = 1 }", "named `S` already"),
        (
            "scenes.s = { length = 9, lines = [{ at = 2, text = \"\" }, { at = 1, text = \"\" }] }",
            "at 1 s, before the one above it at 2 s",
        ),
        (
            "scenes.s = { length = 9, lines = [{ at = 1, hold = 2, text = \"\" }, { at = 2, text = \"\" }] }",
            "from 1 s to 3 s, but the next starts at 2 s",
        ),
        ("scenes.s = { length = 9, lines = [{ at = 8, hold = 2, text = \"\" }] }", "past the scene's end at 9 s"),
        ("scenes.s = { length = 9, sounds = [{ at = 0, file = \"a/../../b.ogg\" }] }", "inside the assets folder"),
        (
            "scenes.s = { length = 9, lines = [{ at = 0, text = \"\", voice = 'C:\\b.ogg' }] }",
            "inside the assets folder",
        ),
        ("scenes.s = { length = 9, fades = [{ at = 0, kind = \"in\", colour = \"#12\" }] }", "six hex digits"),
        ("scenes.s = { length = 9, shots = [{ at = 0, kind = \"path\", keys = [] }] }", "at least one key"),
        (
            "scenes.s = { length = 9, shots = [{ at = 5, kind = \"path\", keys = [{ at = 5, eye = [0, 1, 0], target = [1, 1, 1] }] }] }",
            "the shot ends at 4 s",
        ),
        (&trigger("when = { time = 1, dies = \"x\" }, do = []"), "`time` or `dies`, not both"),
        (&trigger("when = { enters = \"nowhere\" }, do = []"), "no region is named `nowhere`"),
        (&trigger("when = { time = 1 }, do = [{ play = \"s\", team = 2 }]"), "no human player"),
        (&trigger("when = { time = 1 }, do = [{ win = 3 }]"), "no player is on team 3"),
        (&trigger("when = { time = 1 }, do = [{ stop = \"s\", gold = 1 }]"), "a `stop` has no key `gold`"),
    ]);
    assert_says(LoadedMap::parse("format = 2\nnew = true").unwrap_err(), &["use a newer Intercut"]);
}

#[test]
fn syntax_errors_do_not_hide_each_other_or_invent_more() {
    let errors = errors("seed = = 1\nlanguage = \"en\nhils = []\nscenes.s.length = 1");
    assert_eq!(
        errors.iter().map(|error| error.split([':', ' ']).step_by(2).take(2).collect::<String>()).collect::<Vec<_>>(),
        ["5syntax", "6syntax", "7unknown-key"]
    );
}

#[test]
fn lengths_round_to_the_millisecond_and_then_up_to_ticks() {
    for (seconds, ticks) in
        [("0.15", 3), ("0.01", 1), ("0.1504", 3), ("0.1506", 4), ("12", 240), ("1_0.0", 200), ("35e-2", 7)]
    {
        assert_eq!(
            Scenes::parse(&format!("scenes.s.length = {seconds}")).unwrap().get("s").unwrap().rule().length().get(),
            ticks
        );
    }
}

#[test]
fn files_as_people_save_them_load_as_the_clean_one() {
    let folder = tempdir().unwrap();
    let clean = fs::read_to_string(in_workspace("client/maps/waygate.toml")).unwrap().replace("Orm", "Órm");
    let utf16 = |to_bytes: fn(u16) -> [u8; 2], mark: &str| {
        format!("{mark}{clean}").encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
    };
    let variants = [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        utf16(u16::to_le_bytes, "\u{feff}"),
        utf16(u16::to_be_bytes, "\u{feff}"),
        utf16(u16::to_le_bytes, ""),
        clean.replace("[\"Hilde\", \"Órm\"]", "[\"HILDE\", \"o\u{301}rm\"]").into_bytes(),
        clean.replace(" = ", "\t=\t").into_bytes(),
        clean
            .replace("speaker = \"Órm", "speaker = \"o\u{301}RM")
            .replace("order = \"Órm", "order = \"O\u{301}rm")
            .into_bytes(),
        clean
            .replace("\"dwarf\"", "\"Dwarf\"")
            .replace("play = \"meeting\"", "play = \"MEETING\"")
            .replace("owner = \"Red\"", "owner = \"red\"")
            .into_bytes(),
        clean
            .replace("team = 1", "team = 1.0")
            .replace("[64, 64]", "[64.0, 64]")
            .replace("length = 12", "length = 12.0")
            .into_bytes(),
    ];
    let load = |bytes: &[u8]| {
        fs::write(folder.path().join("map.toml"), bytes).unwrap();
        let map = load_map(folder.path().join("map.toml")).unwrap_or_else(|error| panic!("{error}"));
        let lines = map.scenes().get("meeting").unwrap().lines().iter();
        let lines: Vec<_> =
            lines.map(|it| format!("{:?}", (it.at(), it.until(), it.speaker(), it.listener(), it.text()))).collect();
        (map.setup().scenario().clone(), lines)
    };
    let expected = load(clean.as_bytes());
    variants.iter().enumerate().for_each(|(index, variant)| assert!(load(variant) == expected, "variant {index}"));
    assert_says(
        Source::from_bytes("old.toml", b"a = 1\nname = \"Gr\xfcn\"").unwrap_err(),
        &["line 2, column 11", "UTF-8"],
    );
    assert_says(Source::from_bytes("big.toml", &vec![b' '; (16 << 20) + 1]).unwrap_err(), &["16 MiB"]);
}

#[test]
fn a_joiner_gets_the_scene_files_from_the_host() {
    let folder = tempdir().unwrap();
    fs::create_dir_all(folder.path().join("maps/scenes")).unwrap();
    let body = "triggers = [{ when = { time = 0 }, do = [{ play = \"s\", audience = [\"Blue\"] }] }]\nscenes.s.file = \"scenes/s.toml\"";
    fs::write(folder.path().join("maps/map.toml"), map_text(body)).unwrap();
    fs::write(
        folder.path().join("maps/scenes/s.toml"),
        "length = 1\nlines = [{ at = 0, text = \"<b>Hi</b> \\u001b[2J\" }]",
    )
    .unwrap();
    let demo =
        intercut(folder.path(), ["demo", "maps/map.toml", "--headless", "--ticks", "30", "--speed", "20"]).ends_with(0);
    assert_says(demo.out, &["\"<b>Hi</b> \u{fffd}[2J\"  (seen by Blue)"]);
}

#[test]
fn no_edit_to_a_map_panics_its_reader() {
    let mut rng = Rng::new(6);
    let scraps =
        ["", "\"", "[", "}", "-1", "1e400", "é", "\n", "=", "0", ",", "true", "[[]]", "99999999999999999999999"];
    for name in ["waygate", "circuit"] {
        let text = fs::read_to_string(in_workspace(&format!("client/maps/{name}.toml"))).unwrap();
        let refused = (0..1000).filter(|_| {
            let at = rng.below(text.len() as u32 - 8) as usize;
            let edited =
                [&text[..at], scraps[rng.below(scraps.len() as u32) as usize], &text[at + rng.below(8) as usize..]]
                    .concat();
            LoadedMap::parse(&edited).is_err_and(|error| !error.to_string().is_empty())
        });
        assert!(refused.count() > 500);
    }
}
