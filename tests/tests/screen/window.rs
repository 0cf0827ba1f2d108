//! The real window, with real key and mouse events.

use std::fs;

use intercut_net::{LogReader, Replay};
use intercut_present::{ComfortFile, Dial, Switch};
use intercut_sim::Record;
use intercut_sim::skirmish::Skirmish;
use intercut_tests::assert_says;
use intercut_tests::process::{Process, intercut, relay, words};

use crate::desktop::Desktop;

/// Each step of the test walks the hero into a region, which starts a scene that the test can wait for.
const MAP: &str = r#"
    format = 1
    name = "Errands"
    size = [64, 64]
    players = [{ name = "Red", team = 1 }, { name = "Blue", team = 1 }, { name = "Foe", team = 2, computer = true }]
    units = [{ kind = "dwarf", owner = "Red", at = [32, 32] }, { kind = "buggy", owner = "Blue", at = [60, 60] }]
    regions = { east = { from = [35, 0], to = [64, 64] }, west = { from = [0, 0], to = [29, 64] } }
    triggers = [
      { when = { enters = "east", owner = "Red" }, do = [{ play = "long" }] },
      { when = { enters = "west", owner = "Red" }, do = [{ give = "Red", gold = 75 }, { play = "arrival", audience = ["Blue"] }] },
    ]
    scenes.arrival.length = 1
    scenes.long = { length = 600, lines = [{ at = 0, hold = 600, speaker = "Guide", text = "Nobody moves until this ends" }] }
"#;

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, xclip, ffmpeg and tesseract"]
fn a_player_gives_orders_is_locked_out_skips_and_plays_on_while_another_watches() {
    let desktop = Desktop::new();
    fs::write(desktop.path().join("map.toml"), MAP).unwrap();
    let (_relay, address) = relay(desktop.path(), &[]);
    let mut host =
        Process::start(&mut desktop.intercut(&format!("host map.toml --relay {address} --json --log host.iclog")));
    let invite = host.text_of("invite", "play");
    let [x, y] = desktop.wait_for("invite to play");
    desktop.input(&format!("mousemove {x} {y} click 1"));
    desktop.wait_for("Copied");
    assert_eq!(desktop.run("xclip", "-o -selection clipboard"), invite);
    let mut guest = intercut(desktop.path(), words(&format!("join {invite} --headless --json")));
    desktop.wait_for("Connected");

    // The hero is in the middle of the window.
    desktop.input("mousemove 500 250 mousedown 1 mousemove 800 450 mouseup 1 mousemove 900 360 click 3");
    let locked_from = host.event("scene_started")["tick"].as_u64().unwrap();
    desktop.wait_for("Nobody moves until this ends");
    desktop.input("mousemove 100 360 click 3 key x mousemove 900 100 click 1 key F10");
    desktop.wait_for("Select all your units");
    desktop.input("key F10");
    desktop.wait_for("Nobody moves");
    desktop.input("key Escape");
    let freed_on = host.event("scene_left")["tick"].as_u64().unwrap();
    desktop.wait_for("Waiting for Blue");
    assert_eq!(guest.event("skip")["player"], "Red");

    // The click on bare ground was dropped too, so the hero is still selected. A press on the minimap's west moves
    // the camera, so the same right click as at first now points west of the hero.
    desktop.input("mousemove 40 620 click 1");
    desktop.wait_for("Waiting for Blue");
    desktop.input("mousemove 900 360 click 3");
    assert_eq!(guest.text_of("scene_ended", "reason"), "replaced", "Blue was watching until the hero arrived");
    desktop.wait_for("75 gold");
    desktop.input("key F10");
    desktop.click("Leave the match", 0);
    assert_eq!(guest.event("left")["player"], "Red");
    host.ends_with(3);

    let mut replay =
        Replay::<Skirmish>::new(LogReader::new(fs::File::open(desktop.path().join("host.iclog")).unwrap()).unwrap())
            .unwrap();
    let mut orders = Vec::new();
    while replay.step().unwrap().is_none() {
        orders.extend(
            replay
                .turn()
                .iter()
                .filter(|record| matches!(record, Record::Order { .. }))
                .map(|_| u64::from(replay.simulation().tick().get())),
        );
    }
    assert!(matches!(orders[..], [first, second] if first < locked_from && second > freed_on), "orders on {orders:?}");
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn in_the_demo_one_escape_frees_one_side_and_the_watcher_is_warned() {
    let desktop = Desktop::new();
    let besiege = r#"triggers = [{ when = { time = 0 }, do = [{ play = "long" }] },
        { when = { time = 1 }, repeat = true, do = [{ spawn = { kind = "buggy", owner = "Blue", at = [60, 60] } }] },
        { when = { time = 0 }, do = [{ spawn = { kind = "goblin", owner = "Foe", at = [57, 60] } }] },"#;
    fs::write(desktop.path().join("map.toml"), MAP.replace("triggers = [", besiege)).unwrap();
    let mut demo = Process::start(&mut desktop.intercut("demo map.toml --json"));
    desktop.wait_for("Nobody moves");
    desktop.input("key Escape");
    demo.event("scene_left");
    assert!(desktop.wait_for("Waiting for Blue")[0] < 750);
    assert!(desktop.wait_for("Nobody moves")[0] > 750 && desktop.wait_for("units are under")[0] > 750);
    desktop.wait_for("are equal");
    desktop.input("mousemove 1100 300 click 1 key Escape");
    assert_eq!(demo.text_of("scene_ended", "reason"), "skipped");
}

#[test]
#[ignore = "needs Xvfb, Mesa and xdotool"]
fn a_window_that_is_resized_and_hidden_gives_the_hashes_of_a_headless_match() {
    let desktop = Desktop::new();
    let mut windowed = Process::start(&mut desktop.intercut("demo --json --speed 4"));
    for change in ["windowsize 300 900", "windowsize 1 1", "windowunmap"] {
        windowed.event("scene_started");
        desktop.run("xdotool", &format!("search --sync --name Intercut {change}"));
    }
    let finished = windowed.event("finished");
    let headless = intercut(desktop.path(), words("demo --json --speed 20 --headless --skip-after 9999")).ends_with(0);
    assert_eq!(finished, headless.event("finished"));
    let windowed = windowed.ends_with(0);
    assert_eq!((windowed.event("verified")["result"].as_str(), windowed.events(&["left"]).len()), (Some("ok"), 0));
    assert_eq!(windowed.err.matches("there is no sound").count(), 1);
}

#[test]
#[ignore = "needs Xvfb and Mesa"]
fn without_an_adapter_or_a_working_display_the_demo_goes_headless() {
    let desktop = Desktop::new();
    let without_adapter = |line: &str| {
        Process::start(
            desktop
                .intercut(line)
                .env("WGPU_BACKEND", "vulkan")
                .env("VK_DRIVER_FILES", "none.json")
                .env("VK_ICD_FILENAMES", "none.json"),
        )
    };
    assert_says(without_adapter("demo --ticks 5").ends_with(0).err, &["mesa-vulkan-drivers", "runs headless"]);
    assert_says(without_adapter("render demo --scene meeting --out a.png").ends_with(2).err, &["mesa-vulkan-drivers"]);
    let broken = Process::start(desktop.intercut("demo --ticks 5").env("DISPLAY", "not a display")).ends_with(0);
    assert_says(broken.err + broken.out.as_str(), &["the window cannot open", "runs headless", "log: ok"]);
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn the_camera_pans_zooms_and_turns() {
    let desktop = Desktop::new();
    let map = "format = 1\nname = 'Plain'\nsize = [400, 400]\nplayers = [{ name = 'Red', team = 1 }]
        units = [{ kind = 'dwarf', owner = 'Red', at = [200, 200] }]
        triggers = [{ when = { time = 0 }, do = [{ play = 'aside' }] }]
        [scenes.aside]
        length = 600
        lock_input = false
        lines = [{ at = 0, hold = 600, speaker = 'Guide', text = 'Look around while I talk' }]";
    fs::write(desktop.path().join("map.toml"), map).unwrap();
    let demo = Process::start(&mut desktop.intercut("demo map.toml --json --log own.iclog"));
    // Each order shows where the camera has put that pixel. Looking at the screen lets frames pass in between.
    let (middle, right) = ("mousemove 640 360 click 3", "mousemove 900 360 click 3");
    let steps = [
        // A frame that saw A down without Ctrl would pan.
        "keydown ctrl key a keyup ctrl",
        "keydown w",
        "keyup w",
        middle,
        right,
        "click --repeat 4 5",
        right,
        "keydown e",
        "keyup e",
        right,
        "key x",
    ];
    for step in steps {
        desktop.wait_for("Look around");
        desktop.input(step);
    }
    desktop.wait_for("Look around");
    demo.signal("INT");
    demo.ends_with(3);

    let log = LogReader::new(fs::File::open(desktop.path().join("own.iclog")).unwrap()).unwrap();
    let (mut replay, mut goals) = (Replay::<Skirmish>::new(log).unwrap(), Vec::new());
    while replay.step().unwrap().is_none() {
        goals.extend(replay.turn().iter().map(|_| replay.simulation().game().units()[0].goal()));
    }
    let [Some(panned), Some(near), Some(far), Some(turned), None] = goals[..] else { panic!("{goals:?}") };
    assert!(panned.z < 199.into() && (panned.x - 200.into()).abs() < 1.into(), "{goals:?}");
    assert!(far.x > near.x + 1.into() && near.x > panned.x && (far.z - panned.z).abs() < 1.into(), "{goals:?}");
    assert!((turned - far).length() > 1.into(), "{goals:?}");
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn keys_switch_to_the_follow_camera_and_steer_the_hero() {
    let desktop = Desktop::new();
    let errands = MAP.replace("{ name = \"Blue\", team = 1 }", "{ name = \"Blue\", team = 1, computer = true }");
    fs::write(desktop.path().join("map.toml"), errands.replace("[\"Blue\"]", "[\"Red\"]")).unwrap();
    let mut demo = Process::start(&mut desktop.intercut("demo map.toml --json"));
    desktop.wait_for("gold");
    // The hero faces north.
    desktop.input("key f");
    desktop.wait_for("their eyes");
    desktop.input("keydown d");
    demo.event("scene_started");
    desktop.wait_for("Nobody moves");
    desktop.input("keyup d key f key f key Escape");
    desktop.wait_for("their eyes");
    desktop.input("key f");
    desktop.wait_for("the map");
    // The camera has turned some of the way east after them, so back and to the left is west.
    desktop.input("keydown a keydown s");
    assert_eq!(demo.text_of("scene_started", "scene"), "arrival");
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn a_changed_setting_is_still_there_after_a_restart() {
    let desktop = Desktop::new();
    let (path, map) =
        (desktop.path().join("intercut/settings.toml"), MAP.replace("enters = \"east\", owner = \"Red\"", "time = 0"));
    fs::write(
        desktop.path().join("map.toml"),
        map.replace("\"Blue\", team = 1", "\"Blue\", team = 1, computer = true").replace("[\"Blue\"]", "[\"Red\"]"),
    )
    .unwrap();
    // Each run gives the width of a few words of dialogue.
    let run = |change: &dyn Fn()| {
        let demo = Process::start(&mut desktop.intercut("demo map.toml --json"));
        let width = desktop.wait_for("this ends")[0] - desktop.wait_for("Nobody moves")[0];
        desktop.input("key F10");
        desktop.click("Comfort", 0);
        change();
        desktop.click("Leave the match", 0);
        (width, demo.ends_with(3).err)
    };
    let (usual, _) = run(&|| {
        desktop.click("Reduced motion", 0);
        desktop.click("Text size", 270);
    });
    let comfort = ComfortFile::open(&path).comfort();
    assert!(comfort.is_on(Switch::ReducedMotion) && comfort.dial(Dial::TextSize) > 1.4, "{comfort:?}");
    let (larger, _) = run(&|| {});
    assert!(larger as f32 > 1.3 * usual as f32, "{usual} and then {larger}");

    fs::write(&path, "format = 2").unwrap();
    let (_, notices) = run(&|| desktop.click("Reduced motion", 0));
    assert_says(notices, &["settings.toml", "newer version"]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "format = 2");
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn chat_pause_and_speed_work_during_a_scene_and_a_lost_relay_is_shown() {
    let desktop = Desktop::new();
    fs::write(desktop.path().join("map.toml"), MAP.replace("enters = \"east\", owner = \"Red\"", "time = 0")).unwrap();
    let (relay, address) = relay(desktop.path(), &[]);
    let mut host = Process::start(&mut desktop.intercut(&format!("host map.toml --relay {address} --json")));
    let mut guest =
        intercut(desktop.path(), words(&format!("join {} --headless --json", host.text_of("invite", "play"))));
    desktop.wait_for("Nobody moves");
    desktop.input("key Return");
    desktop.wait_for("Enter to send");
    // Neither the P nor the Escape that drops a draft reaches the game.
    desktop.input("key p key Escape");
    desktop.wait_for("Nobody moves");
    desktop.input("key Return");
    desktop.wait_for("Enter to send");
    desktop.input("type spears");
    desktop.input("key Return");
    assert_eq!(guest.text_of("chat", "text"), "spears");
    desktop.wait_for("Red spears");
    desktop.input("key p");
    assert_eq!(guest.text_of("paused", "player"), "Red");
    desktop.wait_for("Paused by Red");
    desktop.input("key F10");
    for (button, event) in [("Faster", "speed"), ("Resume", "resumed")] {
        desktop.click(button, 0);
        guest.event(event);
    }
    desktop.input("key F10");
    desktop.wait_for("Nobody moves");
    desktop.input("key bracketleft");
    assert_eq!(guest.event("speed")["speed"], 1.0);
    drop(relay);
    desktop.wait_for("Reconnecting");
}
