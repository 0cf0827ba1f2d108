//! A mission that is made in the editor alone, and the ways of previewing one.

use std::fs;

use egui::{Key, Modifiers, vec2};
use intercut_client::load_map;
use intercut_tests::assert_says;
use intercut_tests::author::Author;
use intercut_tests::process::{intercut, relay, words};
use intercut_tests::{fill_po, write_tone};

use crate::editor::{HEAD, built_in, editing};

fn add_line(author: &mut Author, text: &str, speaker: &str) {
    author.click("Add line");
    author.write(text);
    author.fill("speaker", speaker);
}

fn add_scene(author: &mut Author, name: &str) {
    author.click("New scene's name");
    author.write(name);
    author.click("New scene");
    author.wait();
}

#[test]
fn a_mission_is_made_by_clicks_undone_redone_and_played_between_two_processes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mission.toml");
    let author = &mut Author::open(&path);
    let empty = author.save();
    author.click("Map");
    author.click("New player");

    author.click("Place an actor");
    author.click_in_view([0.8, 0.7]);
    author.click("Draw a walk");
    author.click_in_view([0.6, 0.75]);
    author.click_in_view([0.4, 0.7]);
    author.press(Modifiers::NONE, Key::Escape);
    let drawn = author.save();
    author.drag_from(author.rect("Place 2 of act 1").center(), vec2(40.0, -10.0));
    assert_ne!(author.save(), drawn);
    author.click("Actor actor");
    author.fill("name", "Herald");
    author.choose("Choose a kind", "archer");
    author.scrub(0.1);
    add_line(author, "The gate is open.", "Herald");
    author.scrub(0.15);
    author.click("Add beat");
    author.write("comes");
    author.click("New trigger for comes");
    author.choose("New action", "spawn");
    author.click("The beat 1");
    author.fill("name", "arrival");
    author.click("Add question");
    author.write("Go through?");
    author.click("New trigger for yes");
    author.choose("New action", "win");
    author.click("The question 1");
    author.click("New trigger for no");
    author.choose("New action", "kill");
    author.choose("New trigger", "At a time");

    add_scene(author, "radio");
    author.choose("mode", "transmission");
    author.fill("length", "3");
    author.fill("values", "gold");
    add_line(author, "We have {gold} gold, {player}.", "Hilde");
    author.click("at the beat arrival");
    author.click("All of this trigger");
    author.fill("gold", "12");
    let whole = author.save();
    author.wait();
    assert!(author.sees("No errors, 0 warnings"), "{whole}");
    assert_says(
        &whole,
        &[
            "who = \"Herald\", walk = [[",
            "beat = \"arrival\"",
            "fill = [\"gold\", \"player\"]",
            "values = { gold = 12 }",
        ],
    );

    let mut steps = 0;
    while author.save() != empty {
        author.press(Modifiers::COMMAND, Key::Z);
        steps += 1;
        assert!(steps < 60);
    }
    for _ in 0..steps {
        author.press(Modifiers::COMMAND, Key::Y);
    }
    assert_eq!(author.save(), whole);

    let (_relay, address) = relay(folder.path(), &[]);
    let flags = "--headless --json --lines --answer yes";
    let mut host = intercut(
        folder.path(),
        words(&format!("host mission.toml --relay {address} --speed 10 --log a.iclog {flags}")),
    );
    let guest = intercut(
        folder.path(),
        words(&format!("join {} --skip-after 5 --log b.iclog {flags}", host.text_of("invite", "play"))),
    );
    let (guest, host) = (guest.ends_with(0), host.ends_with(0));
    assert_eq!(host.event("finished")["hash"], guest.event("finished")["hash"]);
    assert_eq!([&host.event("beat")["name"], &host.event("answered")["option"]], ["arrival", "yes"]);
    assert_says(host.out, &["The gate is open.", "\"scene_queued\""]);
    let frames = intercut(folder.path(), words("track mission.toml --scene opening --fps 1")).ends_with(0).json();
    assert_ne!(frames[0]["subjects"]["Herald"][0]["at"], frames[2]["subjects"]["Herald"][0]["at"]);
    assert_says(
        intercut(
            folder.path(),
            words("demo mission.toml --headless --speed 20 --skip-after 999 --answer no --ticks 500"),
        )
        .ends_with(0)
        .out,
        &["We have 12 gold, Red."],
    );
}

#[test]
fn a_unit_that_is_given_a_walk_gets_a_double_and_the_maps_own_units_are_dragged() {
    let (author, path, _folder) = &mut editing(format!("{HEAD}[scenes.s]\nlength = 1\n"));
    author.click("Pick Ada");
    author.click("Draw a walk");
    author.click_in_view([0.8, 0.8]);
    author.press(Modifiers::NONE, Key::Escape);
    assert_says(author.save(), &["actors = [{ name = \"Ada\", double = true }]", "who = \"Ada\", walk"]);
    assert!(load_map(path).unwrap().scenes().get("s").unwrap().length().as_secs() > 1);
    author.click("Map");
    author.drag_from(author.rect("Place of unit 2").center(), vec2(60.0, 0.0));
    assert!(!author.save().contains("[25, 24]"));
}

#[test]
fn the_keys_of_a_campaign_are_set_without_typing_toml() {
    let (author, path, folder) = &mut editing(format!("{HEAD}[scenes.s]\nlength = 10\n"));
    write_tone(&folder.path().join("a.wav"), 1.0);
    fs::write(folder.path().join("ada.png"), "").unwrap();
    author.fill("roles", "scout, chief");
    author.fill("values", "gold");
    author.choose("scout", "Bo");
    author.choose("Form of leave_view", "a point");
    author.scrub(0.2);
    add_line(author, "Hello", "scout");
    author.fill("id", "hello");
    author.choose("Choose a voice", "a.wav");
    author.choose("Choose a mood", "sad");
    author.choose("Choose a if", "gold");
    author.choose("Form of portrait", "on or off");
    author.click("Add signal");
    author.choose("Choose a name", "burst");
    author.choose("Form of at", "a line's start");
    author.choose("on", "chief");
    author.click("New name in data");
    author.write("size");
    author.click("Add to data");
    author.fill("size", "3");
    author.click("The line 1");
    author.fill("id", "greeting");
    for track in ["act", "picture", "sound"] {
        author.click(&format!("Add {track}"));
    }
    author.choose("bus", "music");
    author.choose("New trigger", "When a unit dies");
    author.click("All of this trigger");
    author.fill("after", "3");
    author.fill("killer", "slayer");
    author.click("freeze");
    author.choose("chief", "slayer");
    author.choose("Form of gold", "value count_of");
    author.choose("New action", "remove");
    author.click("Map");
    author.click("New name in portraits");
    author.write("Ada");
    author.click("Add to portraits");
    let text = author.save();
    load_map(path).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_says(
        text,
        &[
            "roles = [\"scout\", \"chief\"]",
            "preview = { scout = \"Bo\" }",
            "leave_view = [",
            "voice = \"a.wav\", mood = \"sad\", if = \"gold\", portrait = true",
            "{ at = \"greeting\", name = \"burst\", on = \"chief\", data = { size = 3 } }",
            "play = \"nod\"",
            "bus = \"music\"",
            "killer = \"slayer\"",
            "after = 3",
            "freeze = true, cast = { chief = \"slayer\" }, values = { gold = { count_of = \"Ada\" } }",
            "{ remove = \"Ada\" }",
            "portraits = { Ada = \"ada.png\" }",
        ],
    );
}

#[track_caller]
fn assert_shows(author: &mut Author, words: &str) {
    author.wait();
    assert!(
        author.sees(words),
        "{words} in {:?}",
        egui_kittest::kittest::Queryable::get_by_label_contains(&author.window, "Shown: ")
    );
}

#[test]
fn a_scene_is_previewed_as_any_player_in_any_language_and_with_any_cast_and_values() {
    let (_, path, folder) = editing(format!("language = 'en'\ntranslations.de = 'de.po'\n{}", built_in("toll")));
    intercut(folder.path(), words("export map.toml --lang de --out de.po")).ends_with(0);
    fill_po(&folder.path().join("de.po"), |text| text.replace("I can see the gate", "Ich sehe das Tor"));
    let (author, before) = (&mut Author::open(&path), fs::read_to_string(&path).unwrap());
    author.choose("Scene", "purse");
    assert_shows(author, "We have 120 coins, Red.");
    author.choose("Seen by", "Blue");
    author.click("Try gold");
    assert_shows(author, "Our purse is empty.");
    author.fill("gold is", "1");
    assert_shows(author, "We have 1 coin, Blue.");
    author.choose("Scene", "sighting");
    author.choose("scout is", "Grask");
    author.choose("Read in", "de");
    assert_shows(author, "Grask: Grask here. Ich sehe das Tor.");
    assert_eq!(author.save(), before);

    let (author, ..) =
        &mut editing(built_in("toll").replace("play = \"briefing\",", "play = \"briefing\", audience = \"Red\","));
    author.choose("Seen by", "Blue");
    assert_shows(author, "Shown: the game");
}

#[test]
fn a_preview_goes_on_after_an_answer_or_a_skip() {
    let (author, ..) = &mut editing(built_in("toll"));
    author.choose("Scene", "parley");
    author.scrub(0.1);
    assert_shows(author, "Shown: parley. Grask: The gate costs 50 gold");
    author.click("Skip here");
    assert_shows(author, "Shown: the game. Skipped: Grask wants gold to open the gate.. Asked: Pay the toll?");
    author.click("Skipped at 2.00 s");
    author.choose("Answer to parley", "pay");
    author.scrub(0.48);
    assert_shows(author, "Shown: paid. Hilde: I will be wanting a receipt.");
    author.choose("Answer to parley", "fight");
    assert_shows(author, "Shown: the game");
}

#[test]
fn deep_in_a_long_scene_an_edit_shows_before_the_scene_is_played_through_again() {
    let lines: String = (0..30).map(|index| format!("{{ at = {}, text = 'line {index}' }},", 4 * index)).collect();
    let (author, ..) = &mut editing(format!("{HEAD}[scenes.s]\nlength = 120\nlines = [{lines}]\n"));
    author.click("The line 29");
    author.click("text");
    author.write("!");
    assert!(author.sees("Shown: s. : line 28!"));
    assert_shows(author, "Shown: s. : line 28!");
}
