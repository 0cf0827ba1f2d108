//! Files that once lost an author's words, each kind with its right result.

use std::fs;
use std::process::Command;

use intercut_present::read::Source;
use intercut_present::{SceneReader, Scenes};
use intercut_tests::process::{Process, binary, intercut, words};
use intercut_tests::{assert_says, fault};
use tempfile::tempdir;

use crate::skirmish::map_text;
use crate::writing::{import, lines_of, speech};

const SCENE: &str =
    "scenes.s = { length = 9, lines = [{ at = 0, speaker = 'Ann', text = 'Hi' }, { at = 4, text = 'Bye' }] }";

fn with_po(po: &str) -> Scenes {
    let reader = SceneReader::new().with_files(|name| Ok(Source::new(name, po)));
    reader
        .parse(&Source::new("map", &format!("translations.de = 'de.po'\n{SCENE}")))
        .unwrap_or_else(|it| panic!("{it}"))
}

fn in_german(po: &str) -> Vec<String> {
    with_po(po).translated("de").unwrap().get("s").unwrap().lines().iter().map(|line| line.text().into()).collect()
}

fn exported_over(po: &str) -> String {
    with_po(po).to_po(|_| true, Some("de"), Some(&Source::new("de.po", po))).unwrap()
}

#[test]
fn an_entry_with_no_context_keeps_serving() {
    let for_all = "msgid \"Hi\"\nmsgstr \"Hallo\"\n\nmsgid \"Gone\"\nmsgstr \"Weg\"\n\n";
    for own in [
        "",
        "msgctxt \"s/Ann\"\nmsgid \"Hi\"\nmsgstr \"\"\n",
        "#, fuzzy\nmsgctxt \"s/Ann\"\nmsgid \"Hi\"\nmsgstr \"Tag\"\n",
    ] {
        let once = exported_over(&format!("{for_all}{own}"));
        assert_eq!(in_german(&once), ["Hallo", "Bye"]);
        assert_eq!(in_german(&once.replace("Hallo", "Moin")), ["Moin", "Bye"], "it is still the one that counts");
        assert_says(&once, &["#~ msgid \"Gone\""]);
        assert_eq!(exported_over(&once), once);
    }
}

#[test]
fn earlier_texts_stand_where_gettext_wants_them_and_the_header_says_utf_8() {
    let po = "msgid \"\"\nmsgstr \"Content-Type: text/plain; charset=ISO-8859-1\\n\"\n\n\
        #, fuzzy\n#| msgid \"Old\"\nmsgctxt \"s/\"\nmsgid \"Gone\"\nmsgstr \"Weg\"\n\n\
        #, fuzzy\n#~| msgid \"By\"\n#~ msgctxt \"s/\"\n#~ msgid \"Bye\"\n#~ msgstr \"Ade\"\n\n\
        #~ msgid \"cat\"\n#~ msgid_plural \"cats\"\n#~ msgstr[0] \"Katze\"\n#~ msgstr[1] \"Katzen\"\n\n\
        msgctxt \"s/Ann\"\nmsgid \"H\\151\"\nmsgstr \"Gr\\303\\274\\xc3\\x9f dich\"\n";
    assert_eq!(in_german(po), ["Grüß dich", "Bye"]);
    let written = exported_over(po);
    let rows = [
        "#, fuzzy\n#~| msgid \"Old\"\n#~ msgctxt",
        "#, fuzzy\n#| msgid \"By\"\nmsgctxt",
        "charset=UTF-8",
        "Katzen",
        "Grüß",
    ];
    assert_says(&written, &rows);
    assert!(!written.contains("8859"));
    assert_eq!(
        [r#""\101""#, r#""\\101""#].map(|text| with_po(&format!("msgid \"a\"\nmsgstr {text}")).protocol()),
        [2, 1]
    );
    let latin = SceneReader::new().with_files(|name| Ok(Source::new(name, "msgid \"a\"\nmsgstr \"\\374\"")));
    assert_says(latin.parse(&Source::new("map", "translations.de = 'de.po'")).unwrap_err(), &["de.po:2", "msgconv"]);
}

#[test]
fn a_reader_gets_the_language_that_is_nearest_by_script_and_region() {
    let offered = ["zh-Hans", "zh-Hant", "sr", "sr@latin", "de-DE", "de", "es", "es-419", "pt-PT", "pt-BR", "pirate"];
    let table: String = offered.iter().map(|language| format!("translations.'{language}' = 'a.po'\n")).collect();
    let scenes =
        SceneReader::new().with_files(|name| Ok(Source::new(name, ""))).parse(&Source::new("map", &(table + SCENE)));
    let scenes = scenes.unwrap();
    for (wanted, found) in [
        ("zh-TW", "zh-Hant"),
        ("zh_HK.UTF-8", "zh-Hant"),
        ("zh", "zh-Hans"),
        ("zh-SG", "zh-Hans"),
        ("sr_RS", "sr"),
        ("sr_RS.UTF-8@latin", "sr@latin"),
        ("sr-Latn", "sr@latin"),
        ("de-AT", "de"),
        ("de_DE@euro", "de-DE"),
        ("es-MX", "es-419"),
        ("es-ES", "es"),
        ("pt-AO", "pt-PT"),
        ("pt", "pt-BR"),
        ("Pirate", "pirate"),
    ] {
        assert_eq!(scenes.translated(wanted).unwrap().get("s").unwrap().language(), Some(found), "{wanted}");
    }
    assert!(scenes.translated("fr").is_none() && scenes.protocol() == 2);
}

fn spoken(name: &str, text: &str) -> Vec<String> {
    speech(&import(name, text, "").0)
}

#[test]
fn notes_and_boneyards_swallow_no_speech() {
    let (lines, ended) = import("a.fountain", "ANN\nOne. [[check]\n\nBOB\nTwo.\n\nANN\nThree. [[fine]]\n[[last", "");
    assert_eq!(speech(&lines), ["ANN: One.", "BOB: Two.", "ANN: Three."]);
    assert_says(ended.err, &["a.fountain:2: the note", "a.fountain:9: the note"]);
    assert_eq!(spoken("a.fountain", "ANN\nOne. [[a\n  \nb]] Two."), ["ANN: One.\nTwo."]);
    let cut = "ANN\nOne.\n/*\nBOB\nCut.\n\n*/\n";
    assert_eq!(spoken("a.fountain", &format!("{cut}CAT\nThree.")), ["ANN: One.", "CAT: Three."]);
    assert_eq!(spoken("a.fountain", &format!("{cut}and on.")), ["ANN: One.\nand on."]);
    assert_eq!(
        speech(&import("a.fountain", format!("{cut}INT. HALL\n\nCAT\nThree."), "--scene hall").0),
        ["CAT: Three."]
    );
}

#[test]
fn emphasis_and_parentheticals_are_dropped_and_other_stars_and_brackets_stay() {
    for (written, said) in [
        ("Un*believ*able, **un**real", "Unbelievable, unreal"),
        ("これは*大事*です。_本当_に", "これは大事です。本当に"),
        ("F**k that s**t: 2*3*4, a_b_c", "F**k that s**t: 2*3*4, a_b_c"),
        ("(looking at\nthe door)\nGo.", "Go."),
        ("(to Bob (quietly))\nGo.\n（小声で）", "Go."),
        ("(a) or (b)\n(never closed", "(a) or (b)\n(never closed"),
    ] {
        assert_eq!(spoken("a.fountain", &format!("ANN\n{written}")), [format!("ANN: {said}")]);
    }
}

#[test]
fn a_title_stays_with_its_name_and_the_opening_can_be_chosen() {
    let long =
        "ANN\nI told you once already that you must on no account go and speak to Mr. Smith or to J. Doe about it.";
    let lines = import("a.fountain", long, "").0;
    assert!(
        lines.len() == 2 && lines.iter().all(|line| !line.2.ends_with("Mr.") && !line.2.ends_with("J.")),
        "{lines:?}"
    );
    let two = "ANN\nFirst.\n\nINT. HALL\n\nBOB\nSecond.";
    assert_eq!(
        [0, 1].map(|number| speech(&import("a.fountain", two, &format!("--scene {number}")).0)),
        [["ANN: First."], ["BOB: Second."]]
    );
    assert_says(import("a.fountain", two, "--scene yard").1.err, &["0  (before the first heading)", "1  INT. HALL"]);
}

#[test]
fn a_long_run_of_spaces_is_one_space() {
    let rest = "Then a second sentence, which is long enough that the two cannot share one line at all.";
    for space in [" ", "\u{a0}", "\t"] {
        let text = format!("ANN\nStop.{}{rest}", space.repeat(200_000));
        assert_eq!(spoken("a.fountain", &text), spoken("a.fountain", &format!("ANN\nStop. {rest}")));
    }
}

#[test]
fn moods_and_gestures_come_from_parentheticals() {
    let folder = tempdir().unwrap();
    let script = "ANN\n(angrily)\nOne.\n(beat)\nTwo.\n(shakes her head, sad)\nThree.\n\nBOB\n(nodding)\nFour.\n\nANN\n(voice falling)\nFive.\n(shrugs)";
    fs::write(folder.path().join("a.fountain"), script).unwrap();
    let import = |flags: &str| {
        let out =
            intercut(folder.path(), words(&format!("import a.fountain --out a.toml --force {flags}"))).ends_with(0).out;
        (fs::read_to_string(folder.path().join("a.toml")).unwrap(), out)
    };
    let (scene, out) = import("--moods");
    assert_says(out, &["Left out: 1 parenthetical."]);
    assert_says(
        scene,
        &[
            r#"mood = "angry", text = "One.""#,
            r#"mood = "angry", text = "Two.""#,
            r#"mood = "sad", gesture = "shake_head", text = "Three.""#,
            r#""BOB", gesture = "nod", text"#,
            r#"mood = "voice falling", gesture = "shrug", text"#,
        ],
    );
    assert!(!import("").0.contains("mood"));
}

#[test]
fn a_cue_keeps_its_text_and_finds_its_speaker() {
    let vtt = |text: &str| {
        spoken(
            "a.vtt",
            &format!(
                "WEBVTT\n\nNOTE\n10:30 -> 11:15\n\n00:01.000 --> 00:03.000\n{text}\n \nid\n00:04.000 --> 00:05.000\nEnd"
            ),
        )
    };
    for (text, expected) in [
        (" \nopen the gate", &[": open the gate"][..]),
        ("one\n\t\ntwo", &[": one\ntwo"]),
        ("10:30 -> 11:15\n7\n12:00 --> 13:00", &[": 10:30 -> 11:15\n7\n12:00 --> 13:00"]),
        ("<v Ann>Hi.</v>\nBOB: Hello.", &["Ann: Hi.", "BOB: Hello."]),
        ("<v Ann>Hi.\nBOB: he says.", &["Ann: Hi.\nBOB: he says."]),
        ("-ANN: a\n>> BOB: b\n&gt;&gt; MAN #1: c\n– ANN (on radio): d", &["ANN: a", "BOB: b", "MAN #1: c", "ANN: d"]),
        ("АЛЕКСАНДР СЕРГЕЕВИЧ ПУШКИН: да", &["АЛЕКСАНДР СЕРГЕЕВИЧ ПУШКИН: да"]),
    ] {
        assert_eq!(vtt(text), [expected, &[": End"]].concat());
    }
}

#[test]
fn what_is_exported_comes_back_without_entities_or_else_export_warns() {
    let folder = tempdir().unwrap();
    let run = |line: &str| intercut(folder.path(), words(line)).ends_with(0);
    let lines = [
        ("", "ACT I: The Pass"),
        ("", "(whispers)"),
        ("", "10:30 -> 11:15"),
        ("", "7\n00:00:01,000 -> 00:00:02,000"),
        ("GUARD #2", "Halt"),
        ("R&D", "Soon"),
    ];
    let lines = lines.iter().zip(0..).map(|((who, text), at)| {
        format!(
            "{{ at = {at}, hold = 1, text = {text:?}{} }},",
            if who.is_empty() { String::new() } else { format!(", speaker = '{who}'") }
        )
    });
    fs::write(folder.path().join("a.toml"), format!("length = 9\nlines = [{}]", lines.collect::<String>())).unwrap();
    for format in ["srt", "vtt"] {
        assert_eq!(run(&format!("export a.toml --out a.{format}")).err, "");
        assert!(!fs::read_to_string(folder.path().join(format!("a.{format}"))).unwrap().contains("&#"));
        run(&format!("import a.{format} --out {format}.toml"));
        assert_eq!(lines_of(&folder.path().join(format!("{format}.toml"))), lines_of(&folder.path().join("a.toml")));
    }
    fs::write(
        folder.path().join("a.toml"),
        "length = 9\nlines = [{ at = 0, id = '7', speaker = '花子', text = 'Hi' }]",
    )
    .unwrap();
    assert_says(run("export a.toml --out a.srt").err, &["warning", "the speaker `花子`"]);
    assert_says(run("export a.toml --out a.vtt").err, &["warning", "the id `7`"]);
}

#[test]
fn a_full_disk_leaves_no_file() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("a.fountain"), "ANN\nOne.").unwrap();
    for line in ["import a.fountain --out a.toml", "export toll --out a.csv", "export toll --scene paid --out a.glb"] {
        let mut shell = Command::new("sh");
        shell
            .current_dir(folder.path())
            .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"])
            .arg(binary("intercut"));
        assert_says(Process::start(shell.args(words(line))).ends_with(2).err, &["cannot write"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_run_that_is_only_behind_is_no_skip_trap_and_a_late_one_that_is_real_still_is() {
    let (folder, text) = (tempdir().unwrap(), fs::read_to_string(fault("skip-trap-at-ten-minutes")).unwrap());
    let real = text.replace("scene_ended = \"dawn\"", "scene_ended = \"dawn\", reason = \"skipped\"");
    let long = text.replace("time = 590", "time = 1").replace("length = 15", "length = 900");
    for (text, warnings) in [(text, 0), (long, 0), (real, 1)] {
        fs::write(folder.path().join("map.toml"), text).unwrap();
        assert_eq!(
            intercut(folder.path(), words("check map.toml")).ends_with(0).out.matches("[skip-trap]").count(),
            warnings
        );
    }
}

#[test]
fn check_refuses_what_a_host_would() {
    let folder = tempdir().unwrap();
    let scenes = ["a", "b", "c"].map(|id| {
        fs::write(folder.path().join(id), format!("length = 1\n#{}", "x".repeat(12 << 20))).unwrap();
        format!("scenes.{id}.file = '{id}'\n")
    });
    fs::write(folder.path().join("map.toml"), map_text(&scenes.concat())).unwrap();
    let findings = intercut(folder.path(), words("check map.toml --json")).ends_with(1).json();
    let error = findings.iter().find(|it| it["level"] == "error").unwrap()["message"].as_str().unwrap();
    assert_says(error, &["over the limit of 32 MiB"]);
    assert_says(intercut(folder.path(), words("demo map.toml --headless")).ends_with(1).err, &[error]);
}

#[test]
fn a_script_has_string_functions_closures_and_constants_and_a_misspelt_field_is_a_warning() {
    let folder = tempdir().unwrap();
    let body = "units = [{ name = 'A', kind = 'dwarf', owner = 'Red', at = [9, 9] }]
        scenes.s = { length = 3, allow = ['unreached'], shots = [{ at = 0, kind = 'director', subject = 'A', script = 'd.rhai' }] }";
    fs::write(folder.path().join("map.toml"), map_text(body)).unwrap();
    let run = |script: &str, line: &str| {
        fs::write(folder.path().join("d.rhai"), script).unwrap();
        intercut(folder.path(), words(line)).ends_with(0)
    };
    let good = "const SHOTS = [\"orbit\", \"overhead\"];\nfn long() { SHOTS.filter(|it| it.len() > 5)[0] }
        fn choose(now) { // now.sped\n if now.shot.len() == 0 { long() } }";
    assert_says(run(good, "check map.toml").out, &["0 warnings"]);
    assert_eq!(run(good, "track map.toml --fps 1").json()[2]["framing"], "overhead");
    assert_says(
        run("fn choose(action) {\n if action.age > 99.0 { action.sped } }", "check map.toml").out,
        &["d.rhai:2", "Did you mean `speed`?"],
    );
    assert_says(
        run("fn choose(action) { let n = 1; [1].map(|it| it + n); }", "check map.toml").out,
        &["closure sees only its own"],
    );
}
