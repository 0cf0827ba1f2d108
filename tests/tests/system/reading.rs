//! Each screen's own place in a scene, and the text that it shows, on a ledger with no `Simulation` around it.

use std::time::Duration;

use glam::{Vec2, Vec3};
use intercut_present::{Look, Pose, View, Viewer};
use intercut_sim::{PlayOptions, PlayerSet};
use intercut_tests::hall::{Hall, Screen};
use intercut_tests::lot::{Lot, actor};
use intercut_tests::{A, B, C};

/// Three lines of two seconds each, and a beat as the last begins.
fn talk(keys: &str) -> String {
    format!(
        "[scenes.talk]
        {keys}
        summary = 'They talked.'
        lines = [{{ hold = 2, text = 'One' }}, {{ hold = 2, text = 'Two' }}, {{ id = 'last', hold = 2, text = 'Three' }}]
        beats = [{{ at = 'last', name = 'gate' }}]
        [scenes.cut]
        length = 1"
    )
}

fn playing(keys: &str, players: usize) -> Hall {
    let mut hall = Hall::new(&talk(keys), players);
    hall.play("talk");
    hall
}

const ASK: &str =
    "ask = { text = 'Which?', options = [{ id = 'a', text = 'A' }, { id = 'b', text = 'B' }], default = 'b' }";

#[test]
fn a_reader_is_never_hurried_and_a_fast_one_waits_for_them_at_the_beat() {
    let mut hall = playing("pace = 'reader'", 2);
    hall.run_to(5);
    hall.go_on(A);
    assert_eq!((hall.line(A), hall.line(B)), (Some("Two".into()), Some("One".into())));
    hall.go_on(A);
    hall.run_to(400);
    assert_eq!((hall.line(A), hall.frame(A).waiting_for()), (Some("Two".into()), B.into()));
    assert!(hall.frame(B).awaits_reader() && hall.line(B).unwrap() == "One" && hall.heard.is_empty());

    hall.go_on(B);
    hall.run_to(410);
    hall.go_on(B);
    hall.run_to(411);
    assert_eq!(hall.heard, ["411 beat gate"]);
    assert_eq!((hall.line(A), hall.line(B)), (Some("Three".into()), Some("Three".into())));

    hall.go_on(A);
    assert!(!hall.frame(A).is_locked() && hall.frame(A).playing().is_none());
    hall.run_to(600);
    assert_eq!((hall.frame(A).waiting_for(), hall.frame(A).summary()), (B.into(), None));
    hall.go_on(B);
    hall.run_to(601);
    assert_eq!(hall.heard[1..], ["601 talk played_out"]);
    assert_eq!([hall.read_by(A), hall.read_by(B)], [["One", "Two", "Three"]; 2]);
}

#[test]
fn in_a_timed_scene_a_beat_comes_at_its_time_or_when_everyone_is_there() {
    for (hurry, beat) in [(&[][..], "80 beat gate"), (&[A], "80 beat gate"), (&[A, B], "11 beat gate")] {
        let mut hall = playing("", 2);
        hall.run_to(10);
        for seat in hurry.iter().chain(hurry) {
            hall.go_on(*seat);
        }
        hall.run_to(79);
        assert_eq!(hall.line(A).as_deref(), (hurry.len() < 2).then_some("Two"));
        hall.run_to(130);
        assert_eq!((hall.heard[0].as_str(), hall.read_by(B)), (beat, vec!["One", "Two", "Three"]));
        assert!(hall.heard[1].ends_with("talk played_out"));
    }
}

#[test]
fn next_line_does_nothing_in_a_timed_unskippable_scene_but_a_reader_can_finish_one() {
    let mut timed = playing("skippable = false", 1);
    timed.go_on(A);
    assert!(!timed.frame(A).has_next_line() && timed.line(A).unwrap() == "One");

    let mut read = playing("skippable = false\npace = 'reader'", 1);
    for tick in 1..=3 {
        read.go_on(A);
        read.run_to(tick);
    }
    assert_eq!(read.heard, ["2 beat gate", "3 talk played_out"]);
}

#[test]
fn nobody_holds_a_match_for_ever() {
    let mut idle = playing("pace = 'reader'\nlimit = 20", 2);
    idle.run_to(500);
    assert_eq!(idle.heard, ["400 beat gate", "400 talk played_out"]);

    let mut deserted = playing("pace = 'reader'", 1);
    deserted.ledger.leave(A);
    deserted.ledger.end_records();
    deserted.run_to(700);
    assert_eq!(deserted.heard, ["600 beat gate", "600 talk played_out"]);

    let mut gone = playing("pace = 'reader'", 2);
    gone.go_on(A);
    gone.go_on(A);
    gone.run_to(50);
    gone.ledger.leave(B);
    gone.ledger.end_records();
    gone.run_to(51);
    assert_eq!(gone.heard, ["50 beat gate"]);
}

#[test]
fn someone_who_enters_late_starts_at_the_last_beat_and_nobody_unattended_holds_a_reader_up() {
    let mut hall = playing("pace = 'reader'", 2);
    hall.screens[1].view = hall.screens[1].view.with_auto_advance(true);
    hall.run_to(30);
    hall.screens[0] = Screen::new(&hall.scenes, A);
    assert_eq!(hall.frame(A).time(), Some(Duration::ZERO));
    hall.go_on(A);
    hall.go_on(A);
    hall.run_to(100);
    assert_eq!(hall.heard, ["81 beat gate"]);

    for viewer in [Viewer::Player(A), Viewer::Spectator] {
        let mut late = Screen::new(&hall.scenes, viewer);
        let frame = late.presenter.frame(&hall.ledger, &late.skips, &hall.lot, &late.view);
        assert_eq!((frame.time(), frame.line().unwrap().text()), (Some(Duration::from_secs(4)), "Three"));
    }
}

#[test]
fn an_interrupted_transmission_starts_over_and_its_past_beat_does_not_come_again() {
    let mut hall = playing("mode = 'transmission'", 1);
    hall.run_to(90);
    assert!(!hall.frame(A).is_locked() && hall.frame(A).bars() == 0.0);
    hall.play("cut");
    hall.run_to(300);
    assert_eq!(hall.heard, ["80 beat gate", "110 cut played_out", "230 talk played_out"]);
    assert_eq!(hall.read_by(A), ["One", "Two", "Three", "One", "Two", "Three"]);
}

#[test]
fn a_skipper_gets_the_summary_and_the_question_at_once_and_hurries_nobody() {
    let mut hall = playing(ASK, 3);
    hall.run_to(10);
    assert!(!hall.vote(A, "a"));
    hall.skip(A);
    let frame = hall.frame(A);
    assert_eq!((frame.summary(), frame.question().unwrap().time_left()), (Some("They talked."), None));
    assert!(hall.vote(A, "a") && !hall.vote(A, "c"));
    hall.run_to(119);
    assert!(hall.frame(B).question().is_none() && hall.frame(A).summary().is_none());

    hall.run_to(140);
    assert!(hall.vote(B, "b") && hall.vote(B, "a"));
    let question = hall.frame(B).question().unwrap();
    assert_eq!((question.text(), question.time_left()), ("Which?", Some(Duration::from_secs(29))));
    assert_eq!(question.voters(&question.options()[0]), PlayerSet::from(A) | B.into());
    assert_eq!((question.undecided(), question.is_default(&question.options()[1])), (C.into(), true));
    hall.run_to(150);
    hall.vote(C, "b");
    hall.run_to(160);
    assert_eq!(hall.heard, ["80 beat gate", "151 answer a", "151 talk answered"]);
    assert_eq!(hall.read_by(A), ["One", "They talked."]);
}

#[test]
fn a_race_is_shown_to_nobody_before_it_opens() {
    let mut hall = playing(&ASK.replace("default", "decide = 'first', default"), 2);
    hall.skip(A);
    hall.run_to(119);
    assert!(hall.frame(A).question().is_none() && !hall.vote(A, "a"));
    hall.run_to(120);
    assert!(hall.vote(A, "a"));
    hall.run_to(121);
    assert_eq!(hall.heard[1], "121 answer a");
}

#[test]
fn what_a_rollback_loses_is_sent_again() {
    let mut hall = playing(ASK, 2);
    hall.run_to(10);
    let saved = hall.ledger.clone();
    hall.skip(A);
    hall.vote(A, "a");
    hall.run_to(12);
    assert_eq!(hall.frame(A).commands().count(), 0);
    hall.roll_back(&saved);
    assert_eq!(hall.frame(A).commands().count(), 2);
    hall.run_to(11);
    let playing = &hall.ledger.playings()[0];
    assert_eq!((playing.skipped(), playing.vote_of(A)), (A.into(), Some(0)));
}

const PURSE: &str = r#"
    [scenes.purse]
    roles = ["scout"]
    values = ["gold"]
    shots = [{ at = 0, kind = "close_up", subject = "scout" }]
    ask = { text = "Spend {gold}?", fill = ["gold"], default = "no", options = [
      { id = "no", text = "No, {player}.", fill = ["player"] }, { id = "yes", text = "Yes.", if = "gold" }, { id = "beg", text = "Beg.", unless = "gold" },
    ] }
    lines = [
      { hold = 2, speaker = "scout", text = "{scout}: {gold} coin, {player}. {other}", plural = "{scout}: {gold} coins, {player}. {other}", count = "gold", fill = ["scout", "gold", "player"], if = "gold" },
      { at = 0, hold = 2, text = "Empty.", unless = "gold" },
      { hold = 2, text = "Found.", if = "scout" },
      { hold = 2, look = "page", title = "Day {gold}", text = "The end.", fill = ["gold"] },
    ]
"#;

#[test]
fn values_and_roles_are_filled_in_once_and_a_name_with_braces_stays_text() {
    for (gold, expected) in [(1, "{gold} <b>: 1 coin, Blue. {other}"), (-3, "{gold} <b>: -3 coins, Blue. {other}")] {
        let mut hall = Hall::new(PURSE, 2);
        hall.lot = Lot::of([actor("{gold} <b>", Vec2::new(40.0, 40.0))]);
        hall.play_with("purse", &PlayOptions::new().with_cast("scout", 0).with_value("gold", gold));
        let line = hall.frame(B).line().unwrap();
        assert_eq!((line.text(), line.speaker_label()), (expected, Some("{gold} <b>")));
        hall.run_to(90);
        let page = hall.frame(B).line().unwrap();
        assert_eq!((page.look(), page.title()), (Look::Page, Some(format!("Day {gold}").as_str())));
        hall.run_to(120);
        let question = hall.frame(B).question().unwrap();
        let options: Vec<_> = question.options().iter().map(|option| option.text()).collect();
        assert_eq!((question.text(), options), (format!("Spend {gold}?").as_str(), vec!["No, Blue.", "Yes."]));
    }
}

#[test]
fn a_line_that_is_left_out_keeps_its_time_and_next_line_passes_it() {
    let mut hall = Hall::new(PURSE, 2);
    hall.play("purse");
    assert_eq!(hall.line(A).unwrap(), "Empty.");
    hall.go_on(A);
    assert_eq!(hall.line(A).unwrap(), "The end.");
    hall.run_to(60);
    assert_eq!(hall.line(B), None);
    hall.run_to(120);
    assert!(!hall.vote(B, "yes") && hall.vote(B, "beg"));
}

#[test]
fn a_role_keeps_its_label_and_its_last_place_when_its_unit_is_gone() {
    let mut hall = Hall::new(&format!("{PURSE}\n[scenes.cut]\nlength = 1"), 1);
    hall.lot = Lot::of([actor("Ada", Vec2::new(40.0, 40.0))]);
    hall.play("cut");
    hall.play_with("purse", &PlayOptions::new().with_queue(true).with_cast("scout", 0).with_value("gold", 2));
    hall.run_to(5);
    hall.lot.actors.clear();
    hall.run_to(25);
    let frame = hall.frame(A);
    assert_eq!((frame.line().unwrap().speaker_label(), frame.framing()), (Some("Ada"), Some("close_up")));
    assert!((frame.pose().target()[0] - 40.0).abs() < 2.0);
}

/// The camera on each of four frames a tick, for two seconds of two who walk. `meddle` comes before each frame.
fn eyes(shot: &str, mut meddle: impl FnMut(&mut Hall, u32)) -> Vec<Vec3> {
    let lines = "[{ at = 0, speaker = 'a', text = 'Wait.' }, { at = 15, speaker = 'a', text = 'Now.' }]";
    let mut hall = Hall::new(&format!("[scenes.s]\nlength = 20\nshots = [{{ at = 0, {shot} }}]\nlines = {lines}"), 1);
    hall.lot = Lot::of([actor("a", Vec2::ZERO), actor("b", Vec2::X * 3.0)]);
    hall.lot.actors.iter_mut().for_each(|actor| actor.velocity = Vec2::X);
    hall.play("s");
    let eye = |frame: u32| {
        if frame.is_multiple_of(4) {
            hall.step();
        }
        meddle(&mut hall, frame);
        hall.screens[0].view = hall.screens[0].view.with_fraction((frame % 4) as f32 / 4.0);
        Vec3::from(hall.frame(A).pose().eye())
    };
    (0..160).map(eye).collect()
}

#[test]
fn a_pushing_camera_leaps_once_with_next_line_and_keeps_pace_while_its_window_is_resized() {
    for shot in ["kind = 'two_shot', between = ['a', 'b']", "kind = 'group', subjects = ['a', 'b']"] {
        let pushing = eyes(&format!("{shot}, push = 0.5"), |hall, frame| {
            if frame == 81 {
                hall.screens[0].presenter.next_line();
            }
        });
        assert_eq!(pushing.windows(2).filter(|pair| pair[0].distance(pair[1]) > 0.1).count(), 1, "{shot}");

        let resized = eyes(shot, |hall, frame| {
            hall.screens[0].view = View::new(A, Pose::default(), [1920 + frame, 1080]);
        });
        // They walk 0.0125 tiles in a frame.
        assert!(resized.windows(2).all(|pair| (pair[1].x - pair[0].x - 0.0125).abs() < 0.002), "{shot}: {resized:?}");
    }
}
