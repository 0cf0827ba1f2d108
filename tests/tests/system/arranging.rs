//! The timeline's snapping, selections, clipboard and curves.

use egui::{Event, Key, Modifiers, vec2};
use intercut_client::LoadedMap;
use intercut_tests::assert_says;
use intercut_tests::author::Author;

use crate::editor::{HEAD, editing};

const SCENE: &str = r#"[scenes.s]
length = 10
shots = [
  { at = 0, kind = "path", keys = [{ at = 0, eye = [20, 3, 34], target = [24, 1, 24] }, { at = 4, eye = [28, 3, 34], target = [24, 1, 24] }] },
  { at = 6, kind = "two_shot", between = ["Ada", "Bo"] },
]
lines = [
  { at = 1, hold = 1, text = "one" }, # first
  { at = 3.013, hold = 1, id = "two", text = "two" },
  { hold = 1, text = "three" },
]
beats = [{ at = 1.5, name = "early" }, { at = "two", name = "named" }]
signals = [{ at = 0.5, until = 8, name = "hide_hud" }]
"#;

#[track_caller]
fn assert_changes(author: &mut Author, changes: &[(&str, &str)]) {
    let expected = changes.iter().fold(SCENE.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    });
    let saved = author.save();
    assert_eq!(saved.strip_prefix(HEAD).unwrap(), expected);
    LoadedMap::parse(&saved).unwrap_or_else(|error| panic!("{error}"));
    author.click("Undo");
    assert_eq!(author.save(), format!("{HEAD}{SCENE}"), "it was one step");
}

#[test]
fn entries_snap_to_each_other_unless_that_is_off() {
    let (author, ..) = &mut editing(format!("{HEAD}{SCENE}"));
    author.slide("The beat 1", 0.148);
    assert_changes(author, &[("at = 1.5", "at = 3.013")]);
    author.slide("The line 1", 0.098);
    assert_changes(author, &[("at = 1, hold", "at = 2.013, hold")]);
    author.click("Snap");
    author.slide("The beat 1", 0.148);
    assert_changes(author, &[("at = 1.5", "at = 3")]);
}

#[test]
fn a_selection_moves_together_as_far_as_all_have_room_and_is_deleted_together() {
    let (author, ..) = &mut editing(format!("{HEAD}{SCENE}"));
    author.click("Snap");
    author.click("The line 1");
    author.with_shift(|author| author.click("The beat 1"));
    assert!(author.sees("With 1 more"));
    author.slide("The line 1", 0.5);
    assert_changes(author, &[("at = 1, hold", "at = 2.013, hold"), ("at = 1.5", "at = 2.513")]);

    let corner = author.rect("The line 1").left_top() - vec2(20.0, -2.0);
    let far = author.rect("The beat 1").center();
    author.with_shift(|author| author.drag_from(corner, far - corner));
    author.press(Modifiers::NONE, Key::Delete);
    assert_changes(author, &[("{ at = 1, hold = 1, text = \"one\" }, ", ""), ("{ at = 1.5, name = \"early\" }, ", "")]);
}

#[test]
fn an_entry_moves_with_all_that_follows_it() {
    let (author, ..) = &mut editing(format!("{HEAD}{SCENE}"));
    author.click("Snap");
    author.click("Move what follows");
    author.slide("The line 2", 0.1987);
    let later = [
        ("length = 10", "length = 11.987"),
        ("at = 4, eye", "at = 5.987, eye"),
        ("at = 6,", "at = 7.987,"),
        ("3.013", "5"),
        ("until = 8", "until = 9.987"),
    ];
    assert_changes(author, &later);
    author.slide("End of line 1", 0.1);
    let longer = [
        ("length = 10", "length = 11"),
        ("at = 4, eye", "at = 5, eye"),
        ("at = 6,", "at = 7,"),
        ("3.013", "4.013"),
        ("until = 8", "until = 9"),
        ("at = 1, hold = 1", "at = 1, hold = 2"),
    ];
    assert_changes(author, &longer);
    author.slide("The line 2", -0.3);
    assert_says(author.save(), &["{ at = 2, hold = 1, id", "length = 8.987"]);
}

#[test]
fn entries_are_copied_and_pasted_where_there_is_room() {
    let (author, ..) = &mut editing(format!("{HEAD}{SCENE}"));
    author.click("The line 2");
    author.with_shift(|author| author.click("The beat 2"));
    author.click("Copy");
    author.scrub(0.45);
    author.click("Paste");
    let line = "text = \"three\" },\n  { at = 5.05, hold = 1, text = \"two\" },";
    assert_says(author.save(), &[line, "{ at = 5.05, name = \"named\" }"]);
    author.scrub(0.95);
    author.window.event(Event::Paste("lines = [{ at = 7, hold = 2, text = 'typed' }]".into()));
    author.wait();
    assert_says(author.save(), &["{ at = 9.5, hold = 2, text = \"typed\" }", "length = 11.5"]);
    author.press(Modifiers::COMMAND, Key::A);
    author.window.event(Event::Cut);
    author.wait();
    assert!(!author.save().contains("text =") && author.save().contains("# first"));
    author.press(Modifiers::NONE, Key::Home);
    author.click("Paste");
    assert_eq!(LoadedMap::parse(&author.save()).unwrap().scenes().get("s").unwrap().lines().len(), 5);
    author.window.event(Event::Paste("words".into()));
    author.wait();
    assert!(author.sees("holds no entries"));
}

#[test]
fn a_paths_keys_are_dragged_and_eased_on_its_curves() {
    let (author, ..) = &mut editing(format!("{HEAD}{SCENE}"));
    author.click("Curves");
    author.click("eye x of key 1");
    author.click("Ease in_out");
    assert_changes(
        author,
        &[("[20, 3, 34], target = [24, 1, 24]", "[20, 3, 34], target = [24, 1, 24], ease = \"in_out\"")],
    );
    author.slide("eye x of key 2", 0.1);
    assert_changes(author, &[("at = 4, eye", "at = 5, eye")]);
    author.click("Curve of fov");
    author.drag_from(author.rect("fov of key 2").center(), vec2(0.0, -40.0));
    let fov: f32 = author.save().split("fov = ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap();
    assert!((46.0..50.0).contains(&fov), "{fov}");
}
