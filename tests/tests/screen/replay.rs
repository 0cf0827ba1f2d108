//! `watch` in a real window, and `render` of a log.

use std::fs;

use intercut_net::Tape;
use intercut_sim::Tick;
use intercut_sim::skirmish::Skirmish;
use intercut_tests::process::{Process, intercut, words};
use intercut_tests::{assert_says, in_workspace};
use serde_json::json;

use crate::desktop::{Desktop, read_text};

/// A scene for Red alone from second 10 to 20, and then a fight far from where the players start.
const MAP: &str = r#"
    format = 1
    name = "Aside"
    size = [96, 96]
    players = [{ name = "Red", team = 1 }, { name = "Blue", team = 1 }, { name = "Foe", team = 2, computer = true }]
    units = [{ kind = "dwarf", owner = "Red", at = [10, 10] }, { kind = "dwarf", owner = "Foe", at = [10, 80] }]
    triggers = [
      { when = { time = 10 }, do = [{ play = "aside", audience = ["Red"] }] },
      { when = { time = 21 }, do = [{ spawn = { kind = "dwarf", owner = "Blue", at = [77, 80], count = 9 } },
                                    { spawn = { kind = "dwarf", owner = "Foe", at = [83, 80], count = 9 } }] },
    ]
    scenes.aside = { length = 10, lines = [{ at = 0, hold = 10, speaker = "Guide", text = "Between ourselves" }] }
"#;

fn record(folder: &std::path::Path) {
    fs::write(folder.join("map.toml"), MAP).unwrap();
    intercut(folder, words("demo map.toml --headless --speed 20 --ticks 800 --skip-after 999 --log match.iclog"))
        .ends_with(0);
    fs::write(folder.join("edited.toml"), MAP.replace("Between ourselves", "A better line")).unwrap();
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn watch_is_driven_back_and_forth_across_a_scene_as_each_player() {
    let desktop = Desktop::new();
    record(desktop.path());
    let log = desktop.path().join("match.iclog");
    let (before, mut tape) = (fs::read(&log).unwrap(), Tape::<Skirmish>::open(&log).unwrap());
    let mut watch =
        Process::start(&mut desktop.intercut("watch match.iclog --map edited.toml --as blue --time 5 --paused --json"));
    assert_eq!(watch.event("position")["tick"], 100);
    let [_, bar] = desktop.wait_for("aside");
    let mut after = |input: &str| {
        desktop.input(input);
        let position = watch.event("position");
        tape.seek(Tick::new(position["tick"].as_u64().unwrap() as u32)).unwrap();
        assert_eq!(position["hash"], tape.simulation().hash().to_string());
        position
    };
    let steps = [
        ("key l", 300, json!("Blue"), json!(null)),
        ("key v", 300, json!(null), json!("aside")),
        ("key v", 300, json!("Red"), json!("aside")),
        ("key Escape", 300, json!("Red"), json!(null)),
        ("key period", 301, json!("Red"), json!(null)),
        ("key l", 501, json!("Red"), json!(null)),
        ("key b", 200, json!("Red"), json!("aside")),
        ("key comma", 199, json!("Red"), json!(null)),
        ("key End", 800, json!("Red"), json!(null)),
        ("key Home", 0, json!("Red"), json!(null)),
        ("key n", 200, json!("Red"), json!("aside")),
    ];
    for (input, tick, player, scene) in steps {
        let position = after(input);
        assert_eq!(
            [&position["tick"], &position["player"], &position["scene"]],
            [&json!(tick), &player, &scene],
            "{input}"
        );
    }
    desktop.wait_for("A better line");
    assert!((395..405).contains(&after(&format!("mousemove 640 {bar} click 1"))["tick"].as_u64().unwrap()));
    assert_eq!([0; 3].map(|_| after("key bracketleft")["speed"].clone()), [0.5, 0.25, 0.25]);
    assert_eq!([0; 7].map(|_| after("key bracketright")["speed"].clone())[5..], [16.0, 16.0]);
    assert_eq!([0; 2].map(|_| after("key c")["director"].clone()), [false, true]);
    assert_eq!(after("key space")["playing"], true);
    let end = watch.event("position");
    assert_eq!([&end["tick"], &end["playing"]], [&json!(800), &json!(false)]);
    watch.signal("INT");
    watch.ends_with(0);
    assert_eq!(fs::read(&log).unwrap(), before);
}

#[test]
#[ignore = "needs Mesa and tesseract"]
fn render_films_any_stretch_of_a_log_and_the_director_finds_the_fight() {
    let folder = tempfile::tempdir().unwrap();
    record(folder.path());
    let render = |flags: &str| intercut(folder.path(), words(&format!("render match.iclog {flags}"))).ends_with(0).out;
    let picture = |name: &str| image::open(folder.path().join(name)).unwrap().into_rgb8();
    render("--scene aside --time 2 --map edited.toml --out scene.png");
    assert_says(read_text(&folder.path().join("scene.png")), &["better line"]);
    render("--time 12 --as Blue --size 320x180 --out blue.png");
    assert_ne!(picture("blue.png")[(5, 5)].0, [0; 3], "Blue has no bars");

    // Only Blue's dwarves are blue, and they are far from every other player's.
    let blue = |name: &str| picture(name).pixels().filter(|it| it[2] > 120 && it[0] < 70 && it[2] - 50 > it[1]).count();
    assert_says(render("--time 19 --until 27 --fps 1 --size 320x180 --as Blue --out plain-%d.png"), &["8 frames"]);
    assert!(
        blue("plain-0.png") == 0 && blue("plain-7.png") > 100,
        "{} and {}",
        blue("plain-0.png"),
        blue("plain-7.png")
    );
    assert_says(render("--time 23 --until 27 --fps 1 --size 320x180 --curve hold --out held-%d.png"), &["4 frames"]);
    assert!(picture("held-0.png") == picture("held-2.png") && picture("held-2.png") != picture("held-3.png"));

    let late = in_workspace("tests/released/0.1/logs/late.iclog").display().to_string();
    let early = intercut(folder.path(), ["render", &late, "--time", "1", "--out", "x.png"]).ends_with(2);
    assert_says(early.err, &["--time must be from 10"]);
}
