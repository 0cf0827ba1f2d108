//! Screenplays and subtitles, in and out.

use std::fs;
use std::path::{Path, PathBuf};

use intercut_present::read::Source;
use intercut_present::{Look, SceneReader};
use intercut_tests::assert_says;
use intercut_tests::process::{Ended, intercut, words};

/// A line's times in milliseconds, its speaker and its text.
pub(crate) type Said = ([u128; 2], String, String);

fn said(span: [u128; 2], speaker: &str, text: &str) -> Said {
    (span, speaker.into(), text.into())
}

pub(crate) fn lines_of(path: &Path) -> Vec<Said> {
    let scenes = SceneReader::new().parse_one("it", &Source::open(path).unwrap()).unwrap();
    let lines = scenes.get("it").unwrap().lines().iter();
    let millis = |time: std::time::Duration| (time.as_micros() + 500) / 1000;
    lines.map(|it| said([it.at(), it.until()].map(millis), it.speaker().unwrap_or_default(), it.text())).collect()
}

/// Imports a file, and checks the scene that it gives.
pub(crate) fn import(name: &str, bytes: impl AsRef<[u8]>, flags: &str) -> (Vec<Said>, Ended) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    let ended = intercut(folder.path(), words(&format!("import {name} --out scene.toml {flags}"))).end();
    if ended.code != Some(0) {
        assert!(ended.code == Some(2) && !folder.path().join("scene.toml").exists(), "{ended:?}");
        return (Vec::new(), ended);
    }
    let strict = if name.ends_with("fountain") { "--strict" } else { "" };
    intercut(folder.path(), words(&format!("check scene.toml {strict}"))).ends_with(0);
    (lines_of(&folder.path().join("scene.toml")), ended)
}

pub(crate) fn speech(lines: &[Said]) -> Vec<String> {
    lines.iter().map(|(_, speaker, text)| format!("{speaker}: {text}")).collect()
}

const SCREENPLAY: &str = "Title: The Pass\n\nEXT. THE GATE - NIGHT #1A#\n\nSnow falls.\nTwo wait. [[cold]]\n\n\
    HILDE\n(low)\nThe gate is *very* cold. /* cut this */\n\nORM (CONT'D)\n\
    Then tell me who left those tracks in the pass, and why they lead up to our door. Nobody came home last night.\n\n\
    CUT TO:\n\nINT. THE HALL - DAY\n\n@McRae (V.O.)\nSay \"2 * 3\" --> <b>six</b> in C:\\new\\*.\n\nHILDE ^\nNo.\n";

#[test]
fn a_screenplay_becomes_a_conversation_at_reading_speed() {
    let (lines, ended) = import("a.fountain", SCREENPLAY, "");
    let expected = [
        said([1100, 2700], "HILDE", "The gate is very cold."),
        said([2900, 8700], "ORM", "Then tell me who left those tracks in the pass, and why they lead up to our door."),
        said([8900, 10_900], "ORM", "Nobody came home last night."),
        said([11_100, 13_900], "McRae", "Say \"2 * 3\" --> <b>six</b> in C:\\new*."),
        said([14_100, 15_300], "HILDE", "No."),
    ];
    assert_eq!(lines, expected);
    let counts = "2 action lines, 1 boneyard, 1 note, 1 parenthetical, 2 scene headings, 1 title page, 1 transition";
    assert_says(ended.out, &["5 lines", counts]);
    assert_says(ended.err, &["a.fountain:22: two speak at once"]);
    for (wanted, count) in [("1a", 3), ("#1A#", 3), ("2", 2), ("hall", 2)] {
        let (lines, ended) = import("a.fountain", SCREENPLAY, &format!("--scene {wanted} --json"));
        assert_eq!((lines.len(), &ended.event("imported")["left_out"]["speech"]), (count, &2.into()));
    }
    assert_says(import("a.fountain", SCREENPLAY, "--scene the").1.err, &["several", "1A  EXT. THE GATE", "2  INT."]);
    assert_says(import("a.fountain", "Rain.\n\n/*open\n\nA\nB", "").1.err, &["a.fountain:3", "never closed"]);
    assert_says(import("a.fountain", "Rain.", "").1.err, &["no dialogue", "1 action line"]);
}

const SRT: &str = "1\n00:00:01,000 --> 00:00:03,500\n{\\an8}<i>Fish &amp; chips</i>\n\n\
    00:00:03.000 --> 00:00:04.25\nORM:\n<font color=\"red\">1 < 2</font>, café\n3\n00:00:05,000 --> 00:00:07,000\n[wind]\n";

#[test]
fn subtitles_read_the_same_however_they_were_saved() {
    let expected = [
        said([1000, 3000], "", "Fish & chips"),
        said([3000, 4250], "ORM", "1 < 2, café"),
        said([5000, 7000], "", "[wind]"),
    ];
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 4] = [
        SRT.into(),
        format!("\u{feff}{}", SRT.replace('\n', "\r\n")).into(),
        SRT.replace('\n', " \r").replace("é", "e\u{301}").into(),
        utf16(format!("\u{feff}{SRT}")),
    ];
    for bytes in forms {
        let (lines, ended) = import("a.srt", bytes, "");
        assert_eq!(lines, expected);
        assert_says(ended.err, &["a.srt:2: this cue overlaps the next by 0.5 s"]);
        assert_says(ended.out, &["2 text styles"]);
    }
    assert_eq!(import("a.srt", SRT, "--time 3 --until 4").0, [said([0, 1000], "ORM", "1 < 2, café")]);

    let vtt = "WEBVTT - x\nKind: captions\n\nNOTE two\nrows\n\nhello\n01:00.000 --> 01:02.000 align:left\n\
        <v.loud Ada>Hi <01:01.000>there</v>\n<v Bo>Yo\n\n00:10.000 --> 00:09.000\nFirst\n";
    let (lines, ended) = import("a.txt", vtt, "");
    let expected = [
        said([10_000, 11_200], "", "First"),
        said([60_000, 61_000], "Ada", "Hi there"),
        said([61_000, 62_000], "Bo", "Yo"),
    ];
    assert_eq!(lines, expected);
    assert_says(ended.err, &["put in order", "reading time"]);
}

#[test]
fn bad_files_name_the_cause_and_the_place_and_nothing_is_replaced() {
    for (name, bytes, says) in [
        ("a.srt", &b"1\n00:00:01,000 --> 00:00:61,000\nx"[..], "a.srt:2: these are not a cue's times"),
        ("a.srt", b"1\n00:00:01,000 -> 00:00:02,000\nx", "a.srt:2"),
        ("a.srt", b"1\n00:00:01,000 --> 00:00:02,000\ncaf\xe9", "line 3, column 4 is not UTF-8"),
        ("a.srt", b"1\n01:00:01,000 --> 01:00:02,000\nx", "limit of an hour"),
        ("a.vtt", b"", "no dialogue"),
        ("a.docx", b"PK", "not a .fountain, .srt or .vtt"),
    ] {
        assert_says(import(name, bytes, "").1.err, &[says]);
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.srt"), SRT).unwrap();
    fs::write(folder.path().join("mine.toml"), "# mine").unwrap();
    assert_says(intercut(folder.path(), words("import a.srt --out mine.toml")).ends_with(2).err, &["--force"]);
    assert_eq!(fs::read_to_string(folder.path().join("mine.toml")).unwrap(), "# mine");
    intercut(folder.path(), words("import a.srt --out mine.toml --force")).ends_with(0);
}

pub(crate) const AWKWARD: [&str; 9] = [
    "\"Quotes\" and 'ticks'",
    "a --> b\n00:00:01,000 --> 00:00:02,000",
    "<b>bold</b> <v Bo> &amp; & {\\an8}",
    "C:\\new\\table \\N \\",
    "WARNING: no speaker",
    " two\n\nparagraphs\t",
    "7",
    "[an aside]",
    "NOTE 你好",
];

#[test]
fn text_survives_a_trip_through_subtitles() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| intercut(folder.path(), words(line)).ends_with(0);
    let lines = AWKWARD.iter().flat_map(|text| [("", text), ("speaker = 'ADA',", text)]).zip(0..);
    let lines: String =
        lines.map(|((who, text), at)| format!("{{ at = {at}.001, hold = 0.9, {who} text = {text:?} }},\n")).collect();
    fs::write(folder.path().join("a.toml"), format!("length = 20\nlines = [{lines}]")).unwrap();
    for format in ["srt", "vtt"] {
        run(&format!("export a.toml --out a.{format}"));
        assert_eq!(run(&format!("import a.{format} --out {format}.toml")).err, "");
        assert_eq!(lines_of(&folder.path().join(format!("{format}.toml"))), lines_of(&folder.path().join("a.toml")));
        assert!(!fs::read_to_string(folder.path().join(format!("{format}.toml"))).unwrap().contains("caption"));
    }
    run("export demo --scene ambush --captions --out b.srt");
    let expected =
        "1\n00:00:00,000 --> 00:00:02,000\n[A horn sounds]\n\n2\n00:00:02,500 --> 00:00:04,500\nSCOUT: Shields up!\n\n";
    assert_eq!(fs::read_to_string(folder.path().join("b.srt")).unwrap(), expected);
    run("export demo --scene spoils --out b.vtt");
    run("import b.vtt --out b.toml");
    let title = SceneReader::new().parse_one("b", &Source::open(folder.path().join("b.toml")).unwrap()).unwrap();
    assert_eq!(title.get("b").unwrap().lines()[0].look(), Look::Title);
}

#[test]
#[ignore = "needs other projects' files, in the folder that INTERCUT_FORMATS names"]
fn other_projects_files_give_the_right_speakers_texts_and_times() {
    let root = PathBuf::from(std::env::var_os("INTERCUT_FORMATS").unwrap());
    // The files are not ours to copy, so their words are found in them here by other means.
    let words_of = |text: &str| {
        text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).map(String::from).collect::<Vec<_>>()
    };
    let six = [
        [99_000, 101_040],
        [124_080, 127_120],
        [132_160, 135_200],
        [140_240, 142_280],
        [148_320, 151_360],
        [151_400, 153_440],
    ];
    let styled = [
        [17_985, 20_521],
        [47_115, 48_282],
        [58_192, 59_727],
        [61_662, 63_063],
        [86_787, 89_523],
        [89_590, 91_992],
        [480_000, 540_000],
        [540_000, 600_000],
        [600_000, 660_000],
        [720_000, 780_000],
    ];
    // For each: every line's speaker, the lines of the file that are spoken, and the times.
    let six_rows = &[3, 8, 12, 16, 20, 21, 25, 26][..];
    type Case<'a> = (&'a str, &'a str, &'a [usize], &'a [[u128; 2]]);
    let expected: [Case<'_>; 14] = [
        (
            "Dialogue",
            "ADAM,EVE,ADAM,EVE,EVE,ADAM,EVE,ADAM,EVE,R2D2,ADAM,ADAM,EVE",
            &[2, 5, 9, 12, 15, 18, 19, 20, 23, 27, 30, 33, 40, 41, 42, 43, 45, 46, 50],
            &[],
        ),
        ("DualDialogue", "ADAM,EVE", &[2, 5], &[]),
        ("ForcedElements", "McDUCK,SINGER", &[6, 9, 10], &[]),
        ("Simple", "MAN", &[14], &[]),
        ("dialogue-with-blank-line", "DEALER,DEALER", &[2, 4], &[]),
        ("dialogue", "GIRL,GUY", &[2, 5], &[]),
        ("dual-dialogue", "GIRL,GUY", &[2, 5], &[]),
        ("parenthetical", "JOHN DOE", &[3], &[]),
        ("utf-8-bom", "GUY,GURL,GUY", &[10, 13, 14, 15, 18], &[]),
        ("example-in.srt", ",MAN,,,,", six_rows, &six),
        ("example-in-non-utf8", ",MAN,,,,", six_rows, &six),
        ("example-in.vtt", ",MAN,,,,", &[30, 38, 41, 46, 50, 51, 55, 56], &six),
        ("example-in-html-entities", ",,", &[5, 6, 10, 14], &[[331, 3750], [4101, 5430], [6331, 9675]]),
        ("example-in-styled", ",,,,,,,,,", &[3, 7, 11, 15, 19, 23, 24, 28, 29, 33, 37, 41], &styled),
    ];
    let folders = ["fountain-nyousefi", "fountain-screenplain", "subtitles-astisub"];
    let files = folders.iter().flat_map(|it| fs::read_dir(root.join(it)).unwrap()).map(|it| it.unwrap().path());
    let files: Vec<_> = files.filter(|path| path.extension().is_some()).collect();
    assert_eq!(files.len(), 19);
    for path in files {
        let name = path.file_name().unwrap().to_str().unwrap();
        let (lines, ended) = import(name, fs::read(&path).unwrap(), "");
        let Some((_, speakers, rows, times)) =
            expected.iter().find(|it| it.0 == name || path.file_stem().unwrap() == it.0)
        else {
            assert_says(ended.err, &["has no dialogue"]);
            continue;
        };
        assert_eq!(
            lines.iter().map(|line| line.1.as_str()).collect::<Vec<_>>().join(","),
            *speakers,
            "{:?}",
            speech(&lines)
        );
        assert!(times.is_empty() || lines.iter().map(|line| line.0).eq(times.iter().copied()), "{lines:?}");
        let source = Source::open(&path).unwrap();
        let spoken = rows.iter().map(|row| source.text().lines().nth(row - 1).unwrap());
        let outside_tags = spoken.flat_map(|row| row.split(['<', '>', '&', ';']).step_by(2));
        let texts: Vec<_> = lines.iter().map(|line| line.2.as_str()).collect();
        assert_eq!(words_of(&texts.join(" ")), words_of(&outside_tags.collect::<Vec<_>>().join(" ")), "{name}");
    }
}

#[test]
fn a_scene_file_is_filmed_by_itself_with_stand_ins_and_its_errors_are_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line| intercut(folder.path(), words(line));
    fs::write(
        folder.path().join("it.srt"),
        "00:00:00,000 --> 00:00:03,000\nADA: Who is there?\n\n00:00:03,000 --> 00:00:05,000\nBO: Only me.\n",
    )
    .unwrap();
    run("import it.srt --out it.toml").ends_with(0);
    let text = fs::read_to_string(folder.path().join("it.toml")).unwrap()
        + "shots = [{ at = 0, kind = 'conversation', between = ['ADA', 'BO'] }]";
    fs::write(folder.path().join("it.toml"), &text).unwrap();
    let frames = run("track it.toml --fps 1").ends_with(0).json();
    assert_eq!((frames[0]["framing"].as_str(), frames[4]["line"]["speaker"].as_str()), (Some("two_shot"), Some("BO")));
    assert_ne!(frames[0]["subjects"]["ADA"][0]["at"], frames[0]["subjects"]["BO"][0]["at"]);

    fs::write(folder.path().join("it.toml"), format!("skipable = false\n{text}")).unwrap();
    let errors = run("track it.toml").ends_with(2).err;
    assert_says(&errors, &["it.toml:1:1", "`skippable`"]);
    assert_eq!(errors.matches("error[").count(), 1, "{errors}");
}

#[test]
fn a_speaker_is_found_beside_a_hard_space() {
    let cues = "WEBVTT\n\n00:01.000 --> 00:03.000\nADA\u{a0}:\u{a0}Qui va là\u{a0}?\n\n00:04.000 --> 00:06.000\n<v\u{a0}Bo>Moi.\n";
    assert_eq!(speech(&import("it.vtt", cues, "").0), ["ADA: Qui va là\u{a0}?", "Bo: Moi."]);
}
