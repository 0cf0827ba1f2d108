//! `check`: each warning, and a near miss of it.

use std::fs;

use intercut_client::{LoadedMap, World};
use intercut_present::read::{Finding, Findings};
use intercut_tests::assert_says;
use intercut_tests::process::{intercut, words};
use serde_json::json;
use tempfile::tempdir;

use crate::skirmish::map_text;

const PLAY: &str = "{ when = { time = 1 }, do = [{ play = 's' }] }";

/// Hilde and Orm face each other along z = 20. A wall stands south of them, from x = 28 to 32.
fn map(triggers: &str, scene: &str) -> String {
    map_text(&format!(
        "units = [{{ name = 'Hilde', kind = 'dwarf', owner = 'Red', at = [18, 20] }}, {{ name = 'Orm', kind = 'dwarf', owner = 'Blue', at = [22, 20] }}]
        props = [{{ name = 'wall', kind = 'wall', at = [30, 30] }}]
        regions.far = {{ from = [1, 1], to = [2, 2] }}
        triggers = [{triggers}]
        [scenes.s]
        length = 6
        {scene}"
    ))
}

fn findings(triggers: &str, scene: &str) -> Findings {
    let map = LoadedMap::parse(&map(triggers, scene)).unwrap_or_else(|error| panic!("{error}"));
    intercut_present::check::<World>(map.setup().scenario(), map.scenes()).unwrap()
}

/// `{}` in the triggers or the scene stands for `raises`, and then for `misses`.
#[track_caller]
fn assert_warns(code: &str, triggers: &str, scene: &str, [raises, misses]: [&str; 2]) -> Finding {
    let with = |value, allow: &str| {
        findings(&triggers.replace("{}", value), &format!("allow = [{allow}]\n{}", scene.replace("{}", value)))
    };
    let raised = with(raises, "");
    assert!(
        !raised.is_empty() && raised.iter().all(|finding| finding.code() == code),
        "{code} for {raises}:\n{raised}"
    );
    for quiet in [with(misses, ""), with(raises, &format!("'{code}'"))] {
        assert!(quiet.is_empty(), "{quiet}");
    }
    raised.into_iter().next().unwrap()
}

fn still(at: &str, eye: &str, more: &str) -> String {
    format!(
        "{{ at = {at}, kind = 'path', keys = [{{ at = 0, eye = [{eye}], target = [20, 1.2, 20], fov = 30 }}{more}] }}"
    )
}

#[test]
fn crosses_line() {
    let two_shot = "{ at = 0, kind = 'two_shot', between = ['Hilde', 'Orm'] }";
    let found = assert_warns(
        "crosses-line",
        PLAY,
        &format!("shots = [{two_shot}, {}]", still("3", "10, 3, {}", "")),
        ["19.5", "20.5"],
    );
    assert_eq!((found.time().unwrap().as_secs(), found.scene()), (3, Some("s")));
    assert_warns(
        "crosses-line",
        PLAY,
        &format!("shots = [{}, {}]", still("0", "10, 3, {}", ""), two_shot.replace("at = 0", "at = 3")),
        ["19.5", "20.5"],
    );
    assert_warns(
        "crosses-line",
        PLAY,
        "shots = [{ at = 0, kind = 'two_shot', between = ['Hilde', 'Orm'], side = 1 }, { at = 3, kind = 'single', subject = 'Orm', between = ['Orm', 'Hilde'], side = {} }]",
        ["1", "-1"],
    );
}

#[test]
fn speaker_hidden() {
    let line = |hold| format!("lines = [{{ at = 0, hold = {hold}, speaker = 'Orm', text = 'Here' }}]");
    // The picture is 0.64 wide for each tile away, and Orm stands 2 from its middle.
    assert_warns(
        "speaker-hidden",
        PLAY,
        &format!("shots = [{}]\n{}", still("0", "20, 1.2, {}", ""), line(2)),
        ["23.3", "23.45"],
    );
    let dolly = still("0", "30, 1.2, 40", ", { at = {}, eye = [48, 1.2, 40], target = [20, 1.2, 20] }");
    let found = assert_warns("speaker-hidden", PLAY, &format!("shots = [{dolly}]\n{}", line(3)), ["0.7", "0.35"]);
    assert_says(found, &["Orm speaks but is behind something"]);
    let unboxed = format!("letterbox = false\nshots = [{}]\n{}", still("0", "20, 1.2, {}", ""), line(2));
    assert_says(assert_warns("speaker-hidden", PLAY, &unboxed, ["25", "26.2"]), &["in a 4:3 window"]);
}

#[test]
fn camera_in_solid() {
    assert_warns("camera-in-solid", PLAY, &format!("shots = [{}]", still("0", "30, 2, {}", "")), ["29.25", "29.15"]);
}

#[test]
fn jump_cut() {
    let cut = format!("shots = [{}, {}]", still("0", "20, 1.2, 26", ""), still("3", "{}", ""));
    assert_warns("jump-cut", PLAY, &cut, ["22.9, 1.2, 25.25", "23.1, 1.2, 25.15"]);
    assert_warns("jump-cut", PLAY, &cut, ["20, 1.2, 24.1", "20, 1.2, 23.9"]);
    assert_warns(
        "jump-cut",
        PLAY,
        &format!("shots = [{}, {}]", still("0", "20, 1.2, 26", ""), still("3, blend = {}", "22, 1.2, 25.5", "")),
        ["0.2", "0.3"],
    );
}

#[test]
fn short_shot_and_fast_zoom() {
    let shots = format!("shots = [{}, {}]", still("0", "20, 3, 26", ""), still("{}", "14, 3, 20", ""));
    assert_warns("short-shot", PLAY, &shots, ["0.99", "1"]);
    assert_warns("short-shot", PLAY, &shots, ["5.01", "5"]);
    let zoom = still("0", "20, 3, 26", ", { at = 1, eye = [20, 3, 26], target = [20, 1.2, 20], fov = {} }");
    assert_warns("fast-zoom", PLAY, &format!("shots = [{zoom}]"), ["61", "59"]);
}

#[test]
fn reading_speed() {
    let line = |hold: &str, text: &str| format!("lines = [{{ at = 0, hold = {hold}, text = '{text}' }}]");
    assert_says(assert_warns("reading-speed", PLAY, &line("{}", &"é".repeat(34)), ["1.99", "2"]), &["Hold it for 2 s"]);
    assert_warns("reading-speed", PLAY, &line("{}", "No"), ["0.83", "0.84"]);
    assert_warns(
        "reading-speed",
        PLAY,
        &line("6", &format!("{0} {0}{{}}", ["abcdefghij"; 4].join(" ").split_at(42).0)),
        [" a", ""],
    );
}

#[test]
fn flashing() {
    let fades = "fades = [{ at = 1, kind = 'out' }, { at = 1.3, kind = 'in' }, { at = 1.6, kind = 'out' }]";
    assert_warns(
        "flashing",
        PLAY,
        &format!("{fades}\nshots = [{}, {}]", still("0", "20, 3, 26", ""), still("{}", "14, 3, 20", "")),
        ["1.99", "2"],
    );
}

#[test]
fn skip_trap() {
    let sequel = "{ name = 'gate', when = { scene_ended = 's'{} }, do = [] }";
    let found = assert_warns("skip-trap", &format!("{PLAY}, {sequel}"), "", [", reason = 'played_out'", ""]);
    assert_says(found, &["`gate` fires at 7 s when everyone watches scene `s`, but never when everyone skips"]);
    assert_says(
        assert_warns("skip-trap", &format!("{PLAY}, {sequel}"), "", [", reason = 'skipped'", ""]),
        &["when everyone skips scene `s`"],
    );
    // The game ends with the scene, before or after a trigger's time.
    assert_warns(
        "skip-trap",
        "{ when = { time = 1 }, do = [{ play = 's' }, { win = 1 }] }, { when = { time = {} }, do = [] }",
        "",
        ["3", "1"],
    );
    // Only a player's orders would reach this scene.
    assert_warns(
        "skip-trap",
        &format!("{{ when = {{ enters = 'far' }}, do = [{{ play = 's' }}] }}, {sequel}"),
        "",
        [", reason = 'played_out'", ""],
    );
}

#[test]
fn unreached_interrupts_and_unknown_speaker() {
    assert_warns("unreached", "{ when = { enters = 'far' }, do = [{ {} = 's' }] }", "", ["stop", "play"]);
    let triggers = "{ when = { time = 0 }, do = [{ play = 'vow' }] }, { when = { time = {} }, do = [{ play = 's', audience = ['Red'] }] }";
    assert_warns("interrupts", triggers, "[scenes.vow]\nlength = 2\nskippable = false", ["1.95", "2"]);
    let scene = "shots = [{ at = 0, kind = 'conversation', between = ['Hilde', 'Orm'] }]\nlines = [{ at = 0, speaker = '{}', text = 'Hi' }]";
    assert_says(assert_warns("unknown-speaker", PLAY, scene, ["Hidle", "Narrator"]), &["Did you mean `Hilde`?"]);
}

#[test]
fn a_prop_can_be_filmed_and_can_speak() {
    let found = findings(
        PLAY,
        "shots = [{ at = 0, kind = 'wide', subject = 'wall' }]\nlines = [{ at = 0, speaker = 'wall', text = 'Turn back' }]",
    );
    assert!(found.is_empty(), "{found}");
}

#[test]
fn the_built_in_maps_pass_and_their_one_warning_is_true() {
    let folder = tempdir().unwrap();
    for map in ["waygate", "council", "circuit", "showreel", "battle"] {
        assert_says(intercut(folder.path(), ["check", "--strict", map]).ends_with(0).out, &["0 errors, 0 warnings"]);
    }
    assert_says(
        intercut(folder.path(), ["check", "endings"]).ends_with(0).out,
        &["warning[interrupts]", "`third` takes viewers from `second`", "1 warning."],
    );
    intercut(folder.path(), words("check endings --strict")).ends_with(1);
}

#[test]
fn findings_have_excerpts_json_and_exit_statuses() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("map.toml"), map(PLAY, "lenght = 1\nlines = [{ at = 7, text = 'Late' }]")).unwrap();
    assert_says(
        intercut(folder, ["check", "map.toml"]).ends_with(1).out,
        &["map.toml:11:9", "lenght = 1", "^^^^^^", "2 errors"],
    );
    let errors = intercut(folder, words("check map.toml --json")).ends_with(1).json();
    assert_eq!(
        errors.iter().map(|it| format!("{} {} {}", it["level"], it["code"], it["line"])).collect::<Vec<_>>(),
        [r#""error" "unknown-key" 11"#, r#""error" "past-end" 12"#]
    );

    fs::write(folder.join("alone.toml"), "length = 3\nlines = [{ at = 1.5, hold = 0.5, text = 'Hi' }]").unwrap();
    let [mut warning] = intercut(folder, words("check alone.toml --json")).ends_with(0).json().try_into().unwrap();
    assert_says(warning["message"].take(), &["0.5 s"]);
    let expected = json!({ "level": "warning", "code": "reading-speed", "message": null, "file": "alone.toml", "line": 2, "column": 10, "scene": "alone", "time": 1.5 });
    assert_eq!(warning, expected);
    assert_says(intercut(folder, ["check", "missing.toml"]).ends_with(2).err, &["cannot read missing.toml"]);
}
