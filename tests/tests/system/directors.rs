//! The default rules, a director in Rust, and scripts.

use std::fs;

use glam::Vec2;
use intercut_present::read::Source;
use intercut_present::{Choice, Director, Happening, SubjectShot};
use intercut_tests::assert_says;
use intercut_tests::lot::{Actor, Lot, Shoot, WINDOWS, actor};
use intercut_tests::process::{intercut, words};
use tempfile::tempdir;

use crate::skirmish::map_text;

/// The hero runs east at 2 a second past a landmark at x = 50, and is in the air when `aloft` says.
fn directed(keys: &str, aloft: fn(u32) -> bool) -> Shoot {
    let lot =
        Lot::of([Actor { velocity: Vec2::X * 2.0, ..actor("hero", Vec2::ZERO) }, actor("tower", Vec2::new(50.0, 0.1))]);
    let mut shoot = Shoot::new(
        lot,
        &format!("length = 30\nshots = [{{ at = 0, kind = 'director', subject = 'hero', {keys} }}]"),
        WINDOWS[2],
    );
    shoot.plot = Box::new(move |lot| lot.actors[0].airborne = aloft(lot.tick));
    shoot
}

/// The tick and the framing of each cut, and each notice.
fn watch(shoot: &mut Shoot, ticks: std::ops::Range<u32>) -> Vec<String> {
    let mut seen = Vec::new();
    for tick in ticks {
        let frame = shoot.frame(tick, 20).0;
        seen.extend(frame.notice().map(String::from));
        seen.extend((frame.shot_start() == frame.time()).then(|| format!("{tick} {}", frame.framing().unwrap())));
    }
    seen
}

#[test]
fn the_default_rules_cut_on_events_landmarks_and_age() {
    let expected =
        ["0 chase", "10 low_wide", "30 orbit", "130 flyby", "230 overhead", "330 chase", "381 look_at", "481 flyby"];
    assert_eq!(watch(&mut directed("landmarks = ['tower']", |tick| (10..30).contains(&tick)), 0..500), expected);
    // A landing that is too recent holds the landmark's shot back.
    assert_eq!(
        watch(&mut directed("landmarks = ['tower']", |tick| (360..375).contains(&tick)), 0..420)[4..],
        ["360 low_wide", "375 orbit", "415 look_at"]
    );
}

#[test]
fn a_bouncing_subject_does_not_strobe() {
    assert_eq!(
        watch(&mut directed("", |tick| (10..100).contains(&tick) && tick % 10 < 7), 0..110),
        ["0 chase", "10 low_wide", "17 orbit"]
    );
}

#[test]
fn a_director_in_rust_takes_over_and_may_snap() {
    struct Metronome;
    impl Director for Metronome {
        fn choose(&mut self, action: &Happening) -> Option<Choice> {
            Some(if action.age.as_secs() == 1 {
                Choice::snap(SubjectShot::Overhead)
            } else {
                Choice::cut(SubjectShot::Overhead)
            })
        }
    }
    let mut shoot = directed("", |_| false);
    shoot.presenter = shoot.presenter.with_director(Metronome);
    assert_eq!(watch(&mut shoot, 0..50), ["0 overhead", "20 overhead", "40 overhead"]);
}

fn reload(shoot: &mut Shoot, text: &str) {
    shoot.presenter.reload_script("d.rhai", &Source::new("d.rhai", text));
}

const COUNTING: &str = "fn choose(action) {\n this.ticks = (this.ticks ?? 0) + 1;\n if this.ticks % 40 < 20 { \"chase\" } else { \"orbit\" }\n}";

#[test]
fn a_script_keeps_its_state_through_a_reload_and_the_last_good_one_goes_on() {
    let mut shoot = directed("script = 'd.rhai'", |_| false);
    reload(&mut shoot, COUNTING);
    assert_eq!(watch(&mut shoot, 0..30), ["0 chase", "19 orbit"]);
    reload(&mut shoot, &COUNTING.replace("\"chase\"", "#{ shot: \"flyby\" }"));
    assert_eq!(watch(&mut shoot, 30..50), ["39 flyby"]);
    for (broken, said, from) in [
        ("fn choose(action) {\n\n 1 +\n}", "d.rhai:4: ", 50),
        ("fn choose(action) {\n this.ticks = 0;\n nothing()\n}", "d.rhai:3: ", 90),
    ] {
        reload(&mut shoot, broken);
        let seen = watch(&mut shoot, from..from + 40);
        assert!(seen[0].starts_with(said), "{seen:?}");
        assert_eq!(seen[1..], [format!("{} orbit", from + 9), format!("{} flyby", from + 29)]);
    }
}

#[test]
fn a_script_that_fails_or_means_harm_is_reported_with_its_line_and_the_default_rules_go_on() {
    let faults = [
        ("loop {}", "10000 operations"),
        ("\"orbitt\"", "Did you mean `orbit`?"),
        ("throw \"no\"", "no"),
        ("choose(action)", "overflow"),
        ("let s = \"x\"; loop { s += s }", "too large"),
        ("let a = [1]; loop { a += a }", "too large"),
        ("let a = []; a.pad(9000000000, 0)", "too large"),
        ("import \"secrets\" as s;", "import"),
        ("eval(\"1\")", "eval"),
        ("let f = Fn(\"choose\"); loop { f = curry(f, f, f) }", "curry"),
        ("sleep(100)", "sleep"),
        ("timestamp()", "timestamp"),
        ("9223372036854775807 + 1", "overflow"),
    ];
    for (body, said) in faults {
        let mut shoot = directed("script = 'd.rhai'", |_| false);
        reload(&mut shoot, &format!("// A director.\nfn choose(action) {{ {body} }}"));
        let memory = allocation_counter::measure(|| {
            let seen = watch(&mut shoot, 0..120);
            assert_says(&seen[0], &["d.rhai:2: ", said]);
            // One that does not even compile leaves the empty script that came before it in charge.
            let cuts = if ["import", "eval", "curry"].contains(&said) { 1 } else { 2 };
            assert_eq!(seen[1..], ["0 chase", "100 flyby"][..cuts], "{body}");
        });
        assert!(memory.bytes_max < 1 << 20);
    }
}

#[test]
fn a_saved_script_reloads_in_a_running_match_and_check_finds_its_fault() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let body = "units = [{ name = 'hero', kind = 'buggy', owner = 'Red', at = [9, 9] }]
        triggers = [{ when = { time = 2 }, repeat = true, do = [{ play = 's' }] }]
        scenes.s = { length = 1, shots = [{ at = 0, kind = 'director', subject = 'hero', script = 'd.rhai' }] }";
    fs::write(folder.join("map.toml"), map_text(body)).unwrap();
    fs::write(folder.join("d.rhai"), "fn choose(action) { \"orbit\" }").unwrap();
    intercut(folder, words("check map.toml --strict")).ends_with(0);
    let mut demo = intercut(folder, words("demo map.toml --headless --json --speed 4 --ticks 300"));
    demo.event("scene_ended");
    fs::write(folder.join("d.rhai"), "fn choose(action) {\n\"dolly\" }").unwrap();
    assert_eq!(demo.ends_with(0).err.matches("d.rhai:2: no shot is named `dolly`").count(), 1);
    assert_says(intercut(folder, words("check map.toml")).ends_with(0).out, &["warning[script]", "d.rhai:2:1"]);
}

#[test]
fn the_circuit_plays_its_three_scenes_and_its_director_cuts_at_the_jump() {
    let folder = tempdir().unwrap();
    let demo = intercut(folder.path(), words("demo circuit --headless --json --speed 20 --ticks 1320")).ends_with(0);
    let ends: Vec<_> = demo
        .events(&["scene_ended"])
        .iter()
        .map(|end| format!("{} {}", end["scene"], end["reason"]).replace('"', ""))
        .collect();
    assert_eq!(
        (ends, demo.err.as_str()),
        (["flight played_out", "trailer played_out", "live played_out"].map(String::from).to_vec(), "")
    );

    let frames = intercut(folder.path(), words("track circuit --scene live --fps 20")).ends_with(0).json();
    let height = |frame: &serde_json::Value| frame["subjects"]["buggy"][0]["at"][1].as_f64().unwrap();
    let jumps: Vec<_> = (1..frames.len())
        .filter(|at| frames[*at]["framing"] == "low_wide" && frames[at - 1]["framing"] != "low_wide")
        .collect();
    assert!(jumps.len() >= 2);
    for jump in jumps {
        let landing = jump + frames[jump..].iter().position(|frame| frame["framing"] != "low_wide").unwrap();
        assert!(height(&frames[jump]) > 0.9 && height(&frames[landing]) > 0.0 && height(&frames[landing + 1]) == 0.0);
        assert_eq!(frames[landing]["framing"], "orbit");
    }
}

#[test]
fn a_director_and_a_script_start_afresh_after_a_seek() {
    struct Counter(u32);
    impl Director for Counter {
        fn choose(&mut self, _: &Happening) -> Option<Choice> {
            self.0 += 1;
            Some(Choice::cut(if self.0 % 40 < 20 { SubjectShot::Chase } else { SubjectShot::Orbit }))
        }

        fn restart(&mut self) {
            self.0 = 0;
        }
    }
    let (mut scripted, mut in_rust) = (directed("script = 'd.rhai'", |_| false), directed("", |_| false));
    reload(&mut scripted, COUNTING);
    in_rust.presenter = in_rust.presenter.with_director(Counter(0));
    for mut shoot in [scripted, in_rust] {
        assert_eq!(watch(&mut shoot, 0..30), ["0 chase", "19 orbit"]);
        shoot.presenter.forget();
        assert_eq!(watch(&mut shoot, 30..60).last().unwrap(), "49 orbit");
    }
}
