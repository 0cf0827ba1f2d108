//! The scene editor, through its widgets.

use std::fs;
use std::path::PathBuf;

use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId, vec2};
use intercut_client::{LoadedMap, load_map};
use intercut_tests::author::Author;
use intercut_tests::process::{intercut, words};
use intercut_tests::{assert_near, assert_says, in_workspace};
use tempfile::TempDir;

pub(crate) fn built_in(name: &str) -> String {
    fs::read_to_string(in_workspace(&format!("client/maps/{name}.toml"))).unwrap()
}

pub(crate) fn editing(bytes: impl AsRef<[u8]>) -> (Author, PathBuf, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map.toml");
    fs::write(&path, bytes).unwrap();
    fs::copy(in_workspace("client/maps/showreel.rhai"), folder.path().join("showreel.rhai")).unwrap();
    (Author::open(&path), path, folder)
}

pub(crate) fn spans(text: &str, scene: &str) -> Vec<(String, [u128; 2])> {
    let map = LoadedMap::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let lines = map.scenes().get(scene).unwrap().lines().iter();
    lines.map(|line| (line.text().into(), [line.at(), line.until()].map(|it| (it.as_micros() + 500) / 1000))).collect()
}

fn changed_lines(before: &str, after: &str) -> usize {
    assert_eq!(before.lines().count(), after.lines().count(), "{after}");
    before.split('\n').zip(after.split('\n')).filter(|(a, b)| a != b).count()
}

#[test]
fn a_scene_is_made_from_nothing_and_plays_in_a_match() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.toml");
    let mut author = Author::open(&path);
    assert!(author.sees("Mark: unreached") && !path.exists());

    author.drag_from(author.rect("The view").lerp_inside([0.1, 0.8]), vec2(60.0, -40.0));
    author.click("Set key from view");
    author.scrub(0.8);
    author.drag_from(author.rect("The view").lerp_inside([0.1, 0.8]), vec2(100.0, 0.0));
    author.press(Modifiers::NONE, Key::K);
    for (share, text) in [(0.1, "Who goes there?"), (0.4, "A \"friend\" \\o/")] {
        author.scrub(share);
        author.click("Add line");
        author.write(text);
    }
    author.slide("The line 2", 0.1);
    author.slide("End of line 2", 0.13);
    author.slide("Start of line 2", 0.05);
    author.choose("New trigger", "At a time");
    let whole = author.save();
    let lines = [("Who goes there?".into(), [1000, 2200]), ("A \"friend\" \\o/".into(), [5500, 7500])];
    assert_eq!(spans(&whole, "opening"), lines, "{whole}");

    author.click("Undo");
    author.press(Modifiers::COMMAND, Key::Z);
    let undone = author.save();
    assert_eq!((spans(&undone, "opening")[1].1, undone.contains("triggers")), ([5000, 7500], false));
    author.click("Redo");
    author.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(author.save(), whole);
    author.wait();
    assert!(author.sees("No errors, 0 warnings") && !author.sees("Mark:") && !author.sees("Unsaved"));

    let run = |line: &str| intercut(folder.path(), words(line)).ends_with(0);
    run("check new.toml --strict");
    let eyes = run("track new.toml --fps 1").json();
    let [first, last, held] = [0, 8, 9].map(|at| serde_json::from_value::<[f32; 3]>(eyes[at]["eye"].clone()).unwrap());
    assert_near(last, held, 0.001);
    assert!((first[1] - last[1]).abs() < 0.02 && (first[0] - last[0]).abs() > 3.0, "{first:?} {last:?}");
    let played = run("demo new.toml --headless --ticks 240 --speed 20").out;
    assert_says(played, &["Who goes there?", "friend", "plays out"]);
}

#[test]
fn saving_changes_no_byte_and_one_number_changes_one_line() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>();
    for name in ["waygate", "endings", "circuit", "battle", "council", "showreel"] {
        let text = built_in(name);
        let (mut author, path, _folder) = if name == "battle" {
            // Its fight is not waited for.
            editing(text.replace("count = 5000", "count = 5"))
        } else {
            editing(&text)
        };
        let (before, written) = (fs::read_to_string(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
        assert_eq!((author.save(), path.metadata().unwrap().modified().unwrap()), (before.clone(), written));
        if name != "battle" {
            author.fill("length", "61.5");
            assert_eq!(changed_lines(&before, &author.save()), 1, "{name}");
            author.click("Undo");
            assert_eq!(author.save(), before);
        }
    }
    let text = built_in("waygate");
    let mixed = |text: &str| format!("\u{feff}{}", text.replacen('\n', "\r\n", 30)).into_bytes();
    type Save<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let saved_as: [Save<'_>; 2] = [&mixed, &|text| utf16(&text.replace('\n', "\r\n"))];
    for encode in saved_as {
        let (mut author, path, _folder) = editing(encode(&text));
        author.fill("length", "13");
        author.save();
        assert_eq!(fs::read(&path).unwrap(), encode(&text.replace("length = 12", "length = 13")));
    }
}

pub(crate) const HEAD: &str = r#"format = 1
name = "Yard"
size = [48, 48]
players = [{ name = "Red", team = 1 }]
units = [
  { name = "Ada", kind = "dwarf", owner = "Red", at = [22, 24], heading = 90 },
  { name = "Bo", kind = "dwarf", owner = "Red", at = [25, 24], heading = 270 },
  { kind = "goblin", owner = "Red", at = [24, 20] },
]
"#;

#[test]
fn comments_stay_with_their_entries_in_either_way_of_writing_a_list() {
    let rows = "[scenes.s] # the only one\nlength = 10\nlines = [ # all of them\n    # opens it\n    \
        { at = 0, hold = 1, text = 'one' }, # short\n    { at = 2, text = 'two' } # no comma\n]\n";
    let (author, ..) = &mut editing(format!("{HEAD}{rows}"));
    author.slide("The line 1", 0.5);
    author.slide("End of line 1", 0.08);
    let expected = "[scenes.s] # the only one\nlength = 10\nlines = [ # all of them\n    \
        { at = 2, text = 'two', hold = 2 }, # no comma\n    # opens it\n    { at = 5, hold = 1, text = 'one' }, # short\n]\n";
    assert_eq!(author.save(), format!("{HEAD}{expected}"));

    let [top, one, two] = [
        "[scenes.s]\nlength = 10\n",
        "\n# opens it\n[[scenes.s.lines]]\nat = 0   # short\nhold = 1\ntext = 'one'\n",
        "\n[[scenes.s.lines]]\nat = 2\ntext = 'two'\n",
    ];
    let tail = "\n# the end\n[regions.r]\nfrom = [0, 0]\nto = [1, 1]\n";
    let (author, ..) = &mut editing([HEAD, top, one, two, tail].concat());
    author.slide("The line 1", 0.5);
    assert_eq!(author.save(), [HEAD, top, two, &one.replace("at = 0", "at = 5"), tail].concat());
    author.press(Modifiers::NONE, Key::Delete);
    author.click("Add line");
    let (new, kept) = ("\n[[scenes.s.lines]]\nat = 0\ntext = \"New line\"\n", "\n# opens it\n# short");
    assert_eq!(author.save(), [HEAD, top, new, two, kept, tail].concat());
}

#[test]
fn two_picked_units_and_their_lines_make_a_conversation_that_can_be_baked_and_overridden() {
    let (mut author, path, folder) = editing(HEAD);
    author.click("New scene's name");
    author.write("the talk");
    author.click("New scene");
    author.wait();
    author.click("Pick Ada");
    author.click("Pick unit 3");
    author.click("Their lines");
    author.write("Who left the gate open last night?\nIt was open when I came to it.\ngoblin: Truly.");
    author.click("Make the conversation");
    let unbaked = author.save();
    assert_says(&unbaked, &["between = [\"Ada\", \"goblin\"]", "at = [24, 20], name = \"goblin\" }"]);
    let map = load_map(&path).unwrap();
    let speakers: Vec<_> = map.scenes().get("the talk").unwrap().lines().iter().filter_map(|it| it.speaker()).collect();
    assert_eq!(speakers, ["Ada", "goblin", "goblin"]);

    let film = || intercut(folder.path(), words("track map.toml --fps 2")).ends_with(0).json();
    let before = film();
    author.click("Bake into shots");
    assert!(!author.save().contains("conversation") && author.sees("The shot 4"));
    assert_eq!(film(), before);
    author.scrub(0.6);
    author.drag_from(author.rect("The view").lerp_inside([0.05, 0.8]), vec2(0.0, 30.0));
    author.click("Set key from view");
    author.save();
    let mut framings: Vec<_> = film().iter().map(|frame| frame["framing"].as_str().unwrap().to_owned()).collect();
    framings.dedup();
    assert_eq!(framings, ["two_shot", "over_shoulder", "path", "close_up"]);
}

#[test]
fn the_inspector_makes_a_shot_of_every_kind() {
    let (mut author, path, _folder) = editing(format!("{HEAD}[scenes.s]\nlength = 1\n"));
    author.click("Add shot");
    let error = LoadedMap::parse(&format!("{HEAD}scenes.s = {{ length = 1, shots = [{{ at = 0, kind = '?' }}] }}"));
    let error = error.unwrap_err().to_string();
    let kinds: Vec<_> =
        error.split_once("Choose from").unwrap().1.lines().next().unwrap().split('`').skip(1).step_by(2).collect();
    assert_eq!(kinds.len(), 22);
    for kind in kinds.into_iter().rev() {
        author.choose("kind", kind);
        // Every number that it offers is one that the reader takes.
        let numbers =
            ["fov", "rise", "size", "distance", "height", "boom", "rate", "bearing", "range", "margin", "shake"];
        for key in numbers.into_iter().filter(|key| author.sees(key)).collect::<Vec<_>>() {
            if egui_kittest::kittest::Queryable::query_all_by_label(&author.window, key).count() > 0 {
                author.fill(key, if key == "fov" { "30" } else { "0.75" });
            }
        }
        let text = author.save();
        assert!(text.contains(&format!("kind = \"{kind}\"")) && text.contains("shake = 0.75"), "{text}");
        load_map(&path).unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn sounds_fades_keys_and_cuts_are_added_and_dragged_and_the_scene_plays() {
    let (mut author, path, _folder) = editing(format!("{HEAD}[scenes.s]\nlength = 10\n"));
    ["Add fade", "Add sound", "Add shot"].into_iter().for_each(|label| author.click(label));
    author.scrub(0.3);
    author.click("Add key");
    author.scrub(0.6);
    author.click("Add shot");
    author.slide("The sound 1", 0.25);
    author.slide("End of fade 1", 0.1);
    author.slide("The key 2", 0.1);
    // A cut stops at the last key before it.
    author.slide("The shot 2", -0.5);
    let text = author.save();
    assert_says(
        &text,
        &["{ at = 2.5, cue = \"horn\" }", "kind = \"in\", length = 2 }", "{ at = 4, eye", "{ at = 4, kind"],
    );
    load_map(&path).unwrap();

    author.click("Free camera");
    author.press(Modifiers::NONE, Key::Home);
    author.click("Play");
    assert!(author.sees("Pause"));
    author.window.run_steps(110);
    assert!(author.sees("Play") && !author.sees("Pause"));
}

#[test]
fn a_scene_starts_from_any_trigger_or_a_new_one() {
    let (mut author, path, folder) = editing(built_in("waygate"));
    author.click("New scene");
    author.click("raiders dies");
    assert_says(author.save(), &["{ win = 1 }, { play = \"scene\" }]", "\n[scenes.scene]\nlength = 10\n"]);
    author.click("raiders dies");
    for kind in ["When a unit enters a region", "When a unit dies", "When another scene ends"] {
        author.choose("New trigger", kind);
    }
    author.choose("audience", "Blue");
    author.press(Modifiers::NONE, Key::Escape);
    let text = author.save();
    assert_says(&text, &["enters = \"region\"", "[regions.region]", "dies = \"Hilde\"", "audience = [\"Blue\"] }]"]);
    load_map(&path).unwrap_or_else(|error| panic!("{error}"));
    assert!(!intercut(folder.path(), words("check map.toml")).ends_with(0).out.contains("unreached"));
    author.scroll_to("Delete this scene");
    author.click("Delete this scene");
    assert_eq!(changed_lines(&built_in("waygate"), &author.save().replace(region(&text), "")), 0);
}

#[test]
fn a_beat_and_a_question_are_added_and_triggers_hear_them() {
    let (mut author, path, _folder) = editing(built_in("waygate"));
    author.scrub(0.5);
    author.click("Add beat");
    author.click("Add question");
    author.press(Modifiers::NONE, Key::Escape);
    author.scroll_to("New scene");
    author.click("New scene");
    for kind in ["When a beat comes", "When a question is answered"] {
        author.choose("New trigger", kind);
    }
    assert_says(author.save(), &["when = { beat = \"new_beat\" }", "when = { answered = \"meeting\" }"]);
    let map = load_map(&path).unwrap_or_else(|error| panic!("{error}"));
    let rule = map.scenes().get("meeting").unwrap().rule();
    assert_eq!((rule.beats()[0].at().get(), rule.question().unwrap().options().len()), (120, 2));
}

fn region(text: &str) -> &str {
    let start = text.find("\n[regions.region]").unwrap();
    &text[start..start + text[start..].find("]\n\n").unwrap() + 2]
}

#[test]
fn findings_are_marked_as_the_author_works() {
    let (author, ..) = &mut editing(built_in("waygate"));
    assert!(!author.sees("Mark:"));
    author.slide("End of line 1", -0.25);
    author.wait();
    author.click("Mark: reading-speed");
    assert!(author.sees("Selected line") && author.sees("Hold it for"));
    author.fill("hold", "9");
    assert!(author.sees("Mark: overlap") && author.sees("1 error"));
    assert!(author.save().contains("hold = 9") && author.sees("It has errors"));
}

#[test]
fn a_change_on_disk_is_loaded_and_never_overwritten_without_a_question() {
    let text = built_in("waygate");
    let (mut author, path, _folder) = editing(&text);
    let theirs = |words: &str| text.replace("Bring your axe.", words);
    fs::write(&path, "[scenes").unwrap();
    author.wait();
    assert!(author.sees("not valid TOML"));
    fs::write(&path, theirs("First.")).unwrap();
    author.wait();
    author.fill("length", "14");
    assert_eq!(author.save(), theirs("First.").replace("length = 12", "length = 14"));

    author.fill("length", "15");
    fs::write(&path, theirs("Second.")).unwrap();
    author.press(Modifiers::COMMAND, Key::S);
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs("Second."));
    author.click("Load that file (Undo brings mine back)");
    assert!(!author.sees("Unsaved"));
    author.click("Undo");
    fs::write(&path, b"caf\xe9").unwrap();
    author.wait();
    assert!(author.sees("cannot be read") && !author.sees("Load that file"));
    author.click("Keep mine, and replace that file when I save");
    assert_eq!(fs::read(&path).unwrap(), b"caf\xe9");
    assert_eq!(author.save(), theirs("First.").replace("length = 12", "length = 15"));
}

#[test]
fn closing_with_unsaved_work_asks_first() {
    let (mut author, path, _folder) = editing(built_in("waygate"));
    let is_refused = |author: &mut Author| {
        author.window.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
        author.window.step();
        let commands = author.window.output().viewport_output[&ViewportId::ROOT].commands.clone();
        author.window.run_steps(3);
        commands.contains(&ViewportCommand::CancelClose)
    };
    assert!(!is_refused(&mut author));
    author.fill("length", "14");
    assert!(is_refused(&mut author));
    author.click("Keep editing");
    assert!(is_refused(&mut author) && !fs::read_to_string(&path).unwrap().contains("length = 14"));
    author.click("Save and close");
    assert!(!is_refused(&mut author) && fs::read_to_string(&path).unwrap().contains("length = 14"));
}

#[test]
fn a_scene_in_a_file_of_its_own_is_edited_there() {
    let folder = tempfile::tempdir().unwrap();
    let (map, scene) = (folder.path().join("map.toml"), folder.path().join("talk.toml"));
    let talk = "length = 4\nshots = [{ at = 0, kind = 'conversation', between = ['Ada', 'Bo'] }]\nlines = [{ at = 0, text = 'Hello' }]\n";
    fs::write(&map, format!("{HEAD}scenes.talk.file = 'talk.toml'\n")).unwrap();
    for path in [&map, &scene] {
        fs::write(&scene, talk).unwrap();
        let mut author = Author::open(path);
        assert!(author.sees("Pick Bo"));
        author.click("The shot 1");
        author.click("Bake into shots");
        author.save();
        assert_says(fs::read_to_string(&scene).unwrap(), &["two_shot", "over_shoulder"]);
        assert!(fs::read_to_string(&map).unwrap().ends_with("'talk.toml'\n"));
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}
