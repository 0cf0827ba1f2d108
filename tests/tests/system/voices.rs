//! The recording script, and `fit`.

use std::fs;
use std::path::Path;

use intercut_client::load_map;
use intercut_tests::author::Author;
use intercut_tests::process::{Ended, intercut, words};
use intercut_tests::{assert_says, csv_rows, fill_po, write_tone};
use tempfile::tempdir;

use crate::editor::{HEAD, built_in, editing};

fn run(folder: &Path, line: &str, status: i32) -> Ended {
    intercut(folder, words(line)).ends_with(status)
}

#[test]
fn the_recording_script_has_a_row_for_each_line_and_no_formula() {
    let folder = tempdir().unwrap();
    let scene = r#"[scenes.talk]
        shots = [{ at = 0, kind = "conversation", between = ["Ada", "Bo"] }]
        lines = [
          { at = 1, hold = 2, text = "=1+1, \"she\" said\nin Zürich", mood = "angry" },
          { id = "no", text = "- No.", voice = "take 3.ogg" },
          { text = "Yes." }, { speaker = "Ada", text = "Yes!" },
        ]"#;
    fs::write(folder.path().join("map.toml"), format!("{HEAD}{scene}")).unwrap();
    assert_says(run(folder.path(), "export map.toml --out lines.csv", 0).out, &["4 lines"]);
    let rows = csv_rows(&folder.path().join("lines.csv"));
    let cells = |row: usize| {
        ["id", "speaker", "listener", "mood", "before", "text", "time", "seconds", "file"].map(|it| &rows[row][it][..])
    };
    let first = "'=1+1, \"she\" said\nin Zürich";
    assert_eq!(
        cells(0),
        ["ada-1-1-she-said-in", "Ada", "Bo", "angry", "", first, "1.00", "2.00", "talk-ada-1-1-she-said-in.wav"]
    );
    assert_eq!(cells(1), ["no", "Bo", "Ada", "", first, "'- No.", "3.00", "1.20", "take 3.ogg"]);
    assert_eq!([cells(2)[8], cells(3)[8]], ["talk-ada-yes.wav", "talk-ada-yes-2.wav"]);

    for out in ["lines.csv", "story.dot", "talk.glb"] {
        fs::write(folder.path().join(out), "mine").unwrap();
        assert_says(run(folder.path(), &format!("export map.toml --out {out}"), 2).err, &["--force"]);
        assert_eq!(fs::read(folder.path().join(out)).unwrap(), b"mine");
        run(folder.path(), &format!("export map.toml --out {out} --force"), 0);
    }
}

const TIMED: &str = r#"[scenes.s] # mine
length = 12
release = 11
allow = ["unreached", "unheard-beat", "speaker-hidden", "fast-zoom"]
actors = [{ name = "C", kind = "archer", at = [20, 20] }]
shots = [
  { at = 0, kind = "path", keys = [{ at = 0, eye = [24, 3, 34], target = [24, 1, 24] }, { at = 2, eye = [26, 3, 34], target = [24, 1, 24] }] },
  { at = 4, kind = "wide", subject = "Bo", blend = 0.5 }, # the answer
]
lines = [
  { at = 1, hold = 2, speaker = "Ada", text = "One.", voice = "one.wav" },
  { at = 4, hold = 3, id = "two", speaker = "Bo", text = "Two." },
  { at = 8, hold = 2, speaker = "Ada", text = "Unspoken." },
]
acts = [{ at = 0, who = "C", walk = [[26, 20]], until = 7 }]
beats = [{ at = "two", name = "a" }, { at = 8, name = "b" }]
fades = [{ at = 10, kind = "out", length = 1 }]
"#;

#[test]
fn fit_gives_each_line_its_longest_recording_and_moves_all_else_along() {
    let folder = tempdir().unwrap();
    let (folder, top) = (folder.path(), format!("language = 'en'\ntranslations.de = 'de.po'\n{HEAD}"));
    fs::write(folder.join("map.toml"), format!("{top}{TIMED}").replace('\n', "\r\n")).unwrap();
    run(folder, "export map.toml --lang de --out de.po", 0);
    fill_po(&folder.join("de.po"), |text| text.into());
    for (name, seconds) in [("one.wav", 2.5), ("de/one.wav", 3.9), ("s-two.wav", 1.4), ("de/s-two.wav", 1.0)] {
        write_tone(&folder.join("v").join(name), seconds);
    }
    assert_says(run(folder, "check map.toml --assets v", 0).out, &["voice-too-long"]);
    assert_says(run(folder, "fit map.toml --assets v", 0).out, &["2 recorded lines, and goes from 12 s to 12.5 s"]);
    let changes = [
        ("length = 12", "length = 12.5"),
        ("release = 11", "release = 11.5"),
        ("{ at = 2, eye", "{ at = 3, eye"),
        ("{ at = 4,", "{ at = 6,"),
        ("at = 1, hold = 2", "at = 1, hold = 4"),
        ("hold = 3", "hold = 1.5"),
        ("\"Two.\"", "\"Two.\", voice = \"s-two.wav\""),
        ("at = 8", "at = 8.5"),
        ("until = 7", "until = 7.5"),
        ("at = 10", "at = 10.5"),
    ];
    let expected = changes.into_iter().fold(TIMED.to_owned(), |text, (from, to)| text.replace(from, to));
    assert_eq!(fs::read_to_string(folder.join("map.toml")).unwrap(), format!("{top}{expected}").replace('\n', "\r\n"));
    run(folder, "check map.toml --assets v --strict", 0);
    assert_says(run(folder, "fit map.toml --assets v", 0).out, &["fits already"]);

    fs::write(folder.join("v/one.wav"), "no sound").unwrap();
    assert_says(run(folder, "fit map.toml --assets v --scene s", 0).err, &["`one.wav` is left out"]);
    assert_says(run(folder, "fit map.toml --assets nowhere", 2).err, &["must be a folder"]);
    write_tone(&folder.join("v/one.wav"), 3599.0);
    let before = fs::read(folder.join("map.toml")).unwrap();
    assert_says(run(folder, "fit map.toml --assets v", 2).err, &["Nothing is changed", "3600"]);
    assert_eq!(fs::read(folder.join("map.toml")).unwrap(), before);
}

#[test]
fn the_built_in_missions_fit_recordings_of_any_length_and_stay_fitted() {
    for (name, pace) in [("toll", 9.0), ("toll", 30.0), ("diary", 9.0), ("council", 11.0)] {
        let folder = tempdir().unwrap();
        let folder = folder.path();
        fs::write(folder.join("map.toml"), built_in(name)).unwrap();
        run(folder, "export map.toml --out lines.csv", 0);
        for row in csv_rows(&folder.join("lines.csv")) {
            write_tone(&folder.join(&row["file"]), row["text"].len() as f64 / pace);
        }
        run(folder, "fit map.toml --assets .", 0);
        let (fitted, findings) =
            (fs::read(folder.join("map.toml")).unwrap(), run(folder, "check map.toml --assets . --json", 0).json());
        assert!(
            findings.iter().all(|it| it["code"] == "missing-file" && !it["message"].as_str().unwrap().contains(".wav")),
            "{name}: {findings:?}"
        );
        run(folder, "fit map.toml --assets .", 0);
        assert_eq!(fs::read(folder.join("map.toml")).unwrap(), fitted, "{name}");
    }
}

#[test]
fn the_editor_draws_waveforms_and_fits_in_one_step() {
    let (_, path, folder) = editing(format!("{HEAD}{TIMED}sounds = [{{ at = 0, cue = 'drum' }}]\n"));
    write_tone(&folder.path().join("one.wav"), 2.9);
    let (mut author, before) = (Author::open(&path), fs::read_to_string(&path).unwrap());
    assert!(
        author.sees("Waveform of line 1: 2.90 s")
            && author.sees("Waveform of sound 1: 1.20 s")
            && !author.sees("Waveform of line 2")
    );
    author.click("Fit to voices");
    author.save();
    assert_eq!(load_map(&path).unwrap().scenes().get("s").unwrap().lines()[1].at().as_secs_f64(), 5.0);
    author.click("Undo");
    assert_eq!(author.save(), before);
    write_tone(&folder.path().join("one.wav"), 0.5);
    author.wait();
    assert!(author.sees("Waveform of line 1: 0.50 s"));
}

#[test]
fn an_orbit_that_fit_makes_longer_ends_where_it_did() {
    let folder = tempdir().unwrap();
    let scene =
        "shots = [{ at = 0, kind = 'orbit', subject = 'Ada' }]\nlines = [{ hold = 2, text = 'Hm.', voice = 'a.wav' }]";
    let folder = folder.path();
    fs::write(folder.join("map.toml"), format!("{HEAD}[scenes.s]\nlength = 2\n{scene}")).unwrap();
    write_tone(&folder.join("a.wav"), 3.9);
    let last_x = || run(folder, "track map.toml --scene s", 0).json().pop().unwrap()["eye"][0].as_f64().unwrap();
    let before = last_x();
    assert_says(run(folder, "fit map.toml --assets .", 0).out, &["from 2 s to 4 s"]);
    assert!((last_x() - before).abs() < 0.05, "{} and {before}", last_x());
}
