//! What we write, in the tools that it is written for.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use intercut_tests::process::{Process, binary, command, intercut, words};
use intercut_tests::{assert_says, csv_rows, fill_po, in_workspace};
use tempfile::tempdir;

use crate::desktop::tool;

fn run(folder: &Path, line: &str) -> String {
    match &words(line)[..] {
        ["intercut", arguments @ ..] => intercut(folder, arguments).ends_with(0).out,
        line => tool(Command::new(line[0]).current_dir(folder).args(&line[1..])),
    }
}

fn toll_in_german(folder: &Path) -> String {
    let map = format!(
        "language = 'en'\ntranslations.de = 'de.po'\n{}",
        fs::read_to_string(in_workspace("client/maps/toll.toml")).unwrap()
    );
    fs::write(folder.join("map.toml"), &map).unwrap();
    run(folder, "intercut export map.toml --lang de --out de.po");
    fill_po(&folder.join("de.po"), |text| {
        if text.contains(' ') { format!("Also, ganz ehrlich: {text}") } else { text.into() }
    });
    let po = fs::read_to_string(folder.join("de.po")).unwrap();
    let coins = "msgstr[0] \"Wir haben {gold} Münze, {player}.\"\nmsgstr[1] \"Wir haben {gold} Münzen, {player}.\"";
    fs::write(folder.join("de.po"), po.replace("msgstr[0] \"\"\nmsgstr[1] \"\"", coins)).unwrap();
    map
}

#[test]
#[ignore = "needs gettext"]
fn gettext_takes_what_we_write_over_what_it_merged() {
    let folder = tempdir().unwrap();
    let (folder, map) = (folder.path(), toll_in_german(folder.path()));
    for (from, to) in
        [("ask for it back", "ask for it nicely"), ("Then we will go and ask for it back.", "No."), ("", "")]
    {
        fs::write(folder.join("map.toml"), map.replace(from, to)).unwrap();
        _ = fs::remove_file(folder.join("new.pot"));
        run(folder, "intercut export map.toml --out new.pot");
        run(folder, "intercut export map.toml --lang de --out again.po");
        run(folder, "msgfmt -o /dev/null again.po");
        fs::remove_file(folder.join("again.po")).unwrap();
        run(folder, "msgmerge --quiet --previous --update de.po new.pot");
        assert!(from.is_empty() || fs::read_to_string(folder.join("de.po")).unwrap().contains("| msgid"));
    }
    run(folder, "intercut export map.toml --out de.po");
    run(folder, "msgfmt -o /dev/null de.po");
}

#[test]
#[ignore = "needs eSpeak"]
fn after_fit_real_speech_in_two_languages_gets_no_warning() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    toll_in_german(folder);
    fs::create_dir_all(folder.join("voices/de")).unwrap();
    for (language, pace) in [("en", "190"), ("de", "140")] {
        run(folder, &format!("intercut export map.toml --lang {language} --out {language}.csv"));
        for row in csv_rows(&folder.join(format!("{language}.csv"))) {
            tool(
                Command::new("espeak-ng")
                    .args(["-v", language, "-s", pace, "-w"])
                    .arg(folder.join("voices").join(&row["file"]))
                    .arg(&row["text"]),
            );
        }
    }
    assert_says(run(folder, "intercut check map.toml --assets voices"), &["reading-speed"]);
    println!("{}", run(folder, "intercut fit map.toml --assets voices"));
    assert_says(run(folder, "intercut check map.toml --assets voices --strict"), &["0 errors, 0 warnings"]);
}

#[test]
#[ignore = "needs ffmpeg and Graphviz"]
fn ffmpeg_shows_our_subtitles_as_they_are_and_graphviz_draws_our_story() {
    let folder = tempdir().unwrap();
    let (folder, texts) = (folder.path(), ["ACT I: The Pass", "(whispers)", "R&D; a --> b", "10:30 -> 11:15"]);
    let lines: String = texts.iter().zip(0..).map(|(text, at)| format!("{{ at = {at}, text = '{text}' }},")).collect();
    fs::write(folder.join("a.toml"), format!("length = 9\nlines = [{lines}]")).unwrap();
    for format in ["srt", "vtt"] {
        run(folder, &format!("intercut export a.toml --out a.{format}"));
        assert_says(
            run(folder, &format!("ffmpeg -v error -i a.{format} -c:s text -f srt -")),
            &texts.map(|text| format!("\n{text}\n")).each_ref().map(String::as_str),
        );
    }
    run(folder, "intercut export toll --out story.dot");
    assert_says(run(folder, "dot -Tsvg story.dot"), &[">guards_come<", ">parley is answered pay<"]);
}

#[test]
#[ignore = "needs Mesa and ffmpeg"]
fn a_video_has_the_best_encoder_that_there_is_and_tagged_colours() {
    let folder = tempdir().unwrap();
    let (folder, real) = (folder.path(), tool(Command::new("which").arg("ffmpeg")));
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    for (lacks, codec, says) in
        [("nothing", "h264", "libx264 -crf 18"), ("264", "vp9", "libvpx-vp9 -crf"), ("lib", "mpeg4", "mpeg4 -q:v 2")]
    {
        let real = real.trim();
        let poorer = format!(
            "#!/bin/sh\ncase \"$*\" in *-encoders*) {real} \"$@\" | grep -v {lacks};; *) exec {real} \"$@\";; esac"
        );
        fs::write(folder.join("ffmpeg"), poorer).unwrap();
        fs::set_permissions(folder.join("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
        let line = words("render demo --scene meeting --until 0.2 --size 160x90 --out a.mp4");
        assert_says(
            Process::start(command("intercut", folder).env("PATH", &path).args(line)).ends_with(0).out,
            &[says],
        );
        let tags =
            [&format!("codec_name={codec}")[..], "color_space=bt709", "color_primaries=bt709", "color_transfer=bt709"];
        assert_says(run(folder, "ffprobe -v error -show_streams a.mp4"), &tags);
    }
}

#[test]
#[ignore = "needs util-linux's `script`"]
fn check_counts_its_scenes_on_a_terminal_and_nowhere_else() {
    let folder = tempdir().unwrap();
    let line = format!("stty cols 80 rows 24; '{}' check toll", binary("intercut").display());
    let terminal = tool(Command::new("script").env("TERM", "xterm").args(["-qec", &line, "/dev/null"]));
    assert_says(terminal, &["/6 scenes", " left"]);
    assert!(!intercut(folder.path(), words("check toll")).ends_with(0).err.contains("/6 scenes"));
}
