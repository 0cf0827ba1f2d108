//! What a scene does on one screen and nowhere else: signals, pictures, the player's own view, the bars and the skip key.

use std::time::Duration;

use glam::Vec3;
use intercut_client::{World, load_map};
use intercut_present::{Comfort, GameStage, InputClass, Pose, Presenter, SignalData, SkipKey, Switch, View};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{PlayOptions, Simulation, Skips};
use intercut_tests::hall::{Hall, Screen};
use intercut_tests::{A, B, assert_near, fault};

use crate::acting::staged;

fn names(hall: &mut Hall) -> Vec<String> {
    hall.frame(A).signals().iter().map(|signal| signal.name().into()).collect()
}

const SIGNALS: &str = "signals = [
  { at = 0, name = 'first' }, { at = 2, name = 'burst', on = 'Bob', data = { size = 3, tags = ['a', 0.5, true] } },
  { at = 2, until = 4, name = 'mark', on = [1, 2, 3] }, { at = 9.99, name = 'late' }, { at = 10, name = 'last' },
]";

#[test]
fn a_moment_comes_once_however_long_the_frame_and_a_span_is_state() {
    let mut hall = staged(SIGNALS);
    assert_eq!((names(&mut hall), names(&mut hall)), (vec!["first".into()], vec![]));
    (0..60).for_each(|_| hall.step());
    let frame = hall.frame(A);
    let ([burst], [mark]) = (frame.signals(), frame.spans()) else { panic!() };
    assert_eq!(
        (burst.subject(), burst.place(), burst.time()),
        (Some("Bob"), Some([4.0, 0.4, 0.0]), Duration::from_secs(1))
    );
    assert_eq!(burst.data().get("size").and_then(SignalData::number), Some(3.0));
    assert_eq!(serde_json::to_string(burst.data()).unwrap(), r#"{"size":3,"tags":["a",0.5,true]}"#);
    assert_eq!((mark.name(), mark.place(), mark.time()), ("mark", Some([1.0, 2.0, 3.0]), Duration::from_secs(1)));

    let (id, mut late) = (mark.id(), Screen::new(&hall.scenes, A));
    let frame = late.presenter.frame(&hall.ledger, &late.skips, &hall.lot, &late.view);
    assert_eq!((frame.signals().len(), frame.spans()[0].id()), (0, id));
    (0..200).for_each(|_| hall.step());
    assert_eq!(names(&mut hall), ["late", "last"]);
    assert!(hall.frame(A).spans().is_empty());
}

#[test]
fn a_skipper_or_a_stopped_scene_gets_no_later_moment() {
    for is_skipped in [true, false] {
        let mut hall = staged(SIGNALS);
        hall.run_to(39);
        hall.frame(A);
        hall.step();
        if is_skipped {
            _ = hall.screens[0].skips.insert(hall.ledger.playings()[0].id())
        } else {
            hall.ledger.stop("s")
        }
        for _ in 0..300 {
            assert!(names(&mut hall).is_empty() && hall.frame(A).spans().is_empty());
            hall.step();
        }
    }
}

#[test]
fn next_line_plays_across_moments_and_one_at_a_beat_waits_for_it() {
    let mut hall = Hall::new(
        "[scenes.s]\npace = 'reader'\nvalues = ['gold']\nbeats = [{ at = 'fall', name = 'falls' }]
        lines = [{ hold = 3, text = 'One' }, { hold = 3, text = 'Two' }, { id = 'fall', hold = 3, text = 'Three' }]
        signals = [{ at = 1, name = 'a' }, { at = 1, name = 'rich', if = 'gold' }, { at = 2, name = 'b', unless = 'gold' }, { at = 'fall', name = 'burst' }, { at = 8, name = 'end' }]",
        2,
    );
    hall.play_with("s", &PlayOptions::new());
    hall.go_on(A);
    assert_eq!(names(&mut hall), ["a", "b"]);
    hall.go_on(A);
    for _ in 0..200 {
        assert!(names(&mut hall).is_empty());
        hall.step();
    }
    hall.go_on(B);
    hall.go_on(B);
    hall.frame(B);
    hall.step();
    assert_eq!((hall.heard.len(), names(&mut hall)), (1, vec!["burst".into()]));
    hall.go_on(A);
    assert_eq!(names(&mut hall), ["end"]);
}

#[test]
fn a_picture_shows_to_its_until_or_the_next_and_a_video_does_not_wait_for_a_reader() {
    let mut hall = staged(
        "pictures = [{ at = 1, file = 'a.png' }, { at = 3, until = 4, file = 'b.mp4' }, { at = 6, file = 'c.png' }]",
    );
    let shown = [10, 50, 70, 90, 190].map(|tick| {
        hall.run_to(tick);
        hall.frame(A).slide().map(|slide| format!("{} {:?}", slide.file(), slide.offset()))
    });
    assert_eq!(shown.map(Option::unwrap_or_default), ["", "a.png 1.5s", "b.mp4 500ms", "", "c.png 3.5s"]);

    let mut hall = staged("pace = 'reader'\nlines = [{ text = 'Hi' }]\npictures = [{ at = 0, file = 'b.mp4' }]");
    hall.run_to(400);
    assert_eq!(hall.frame(A).slide().unwrap().offset(), Duration::from_secs(20));
}

fn own() -> Pose {
    Pose::new([3.0, 20.0, 17.0], [1.0, 0.0, 2.0], 38.0)
}

#[test]
fn a_pan_keeps_the_players_angle_follows_the_speakers_and_ends_on_input() {
    let keys = "letterbox = false\nshots = [{ at = 0, kind = 'pan' }, { at = 8, kind = 'pan', subject = [9, 0, 9] }]
        lines = [{ at = 0, speaker = 'Ann', text = 'a' }, { at = 2, speaker = 'Bob', text = 'b' }, { at = 4, text = 'c' }]";
    for (mode, is_ended) in [("cutscene", false), ("transmission", true)] {
        let mut hall = staged(&format!("mode = '{mode}'\n{keys}"));
        let mut last = Vec3::from(own().target());
        for tick in 0..190 {
            hall.run_to(tick);
            let (pose, shot) = (hall.frame(A).pose(), hall.frame(A).shot());
            let target = Vec3::from(pose.target());
            assert_near((Vec3::from(pose.eye()) - target).into(), [2.0, 20.0, 15.0], 1e-4);
            assert!(
                shot == 0 && target.distance(std::mem::replace(&mut last, target)) < 1.0 && pose.fov_degrees() == 38.0
            );
            match tick {
                30 => assert_near(target.into(), [0.0; 3], 1e-4),
                70 | 150 => assert_near(target.into(), [4.0, 0.4, 0.0], 1e-4),
                189 => assert_near(target.into(), [9.0, 0.0, 9.0], 1e-4),
                _ => {}
            }
        }
        hall.screens[0].presenter.end_pan();
        assert_eq!(hall.frame(A).pose() == own(), is_ended);
    }
}

#[test]
fn the_view_is_offered_once_however_the_scene_leaves_the_screen() {
    let shots = "shots = [{ at = 0, kind = 'wide', subject = 'Ann' }, { at = 5, kind = 'path', keys = [{ at = 0, eye = [0, 9, 9], target = [7, 1, 7] }] }]
        actors = [{ name = 'herald', kind = 'x', at = [0, 0] }]\nacts = [{ at = 0, who = 'herald', walk = [[20, 5]], until = 6 }]";
    for (place, expected) in [
        ("'Bob'", [4.0, 0.4, 0.0]),
        ("[1, 2, 3]", [1.0, 2.0, 3.0]),
        ("true", [7.0, 1.0, 7.0]),
        ("'herald'", [20.0, 2.0, 5.0]),
    ] {
        for (release, skips_on, offered_on) in [("", None, 200), ("", Some(20), 20), ("release = 8", None, 160)] {
            let mut hall = staged(&format!("leave_view = {place}\n{release}\n{shots}"));
            let mut offers = Vec::new();
            for tick in 0..220 {
                if Some(tick) == skips_on {
                    hall.skip(A);
                }
                offers.extend(hall.frame(A).leave_view().map(|place| (tick, place)));
                hall.step();
            }
            assert_eq!((offers.len(), offers[0].0), (1, offered_on));
            assert_near(offers[0].1, expected, 1e-3);
        }
    }
}

#[test]
fn release_gives_back_the_camera_the_bars_and_the_lock_while_lines_and_sounds_go_on() {
    let mut hall = staged(
        "release = 'on'\nshots = [{ at = 0, kind = 'wide', subject = 'Ann' }]\nlines = [{ at = 4, id = 'on', text = 'Onward' }]
        sounds = [{ at = 0, cue = 'drum', loop = true }]",
    );
    for (tick, is_released) in [(79, false), (80, true)] {
        hall.run_to(tick);
        let frame = hall.frame(A);
        let given = [frame.pose() == own(), frame.bars() == 0.0, frame.allows(InputClass::Orders), frame.is_released()];
        assert_eq!((given, frame.line().is_some(), frame.audio().len()), ([is_released; 4], is_released, 1));
    }
}

#[test]
fn bars_stay_between_chained_scenes_and_slide_out_after_the_last() {
    let map = load_map(fault("bars-slide-between-chained-scenes")).unwrap();
    let mut sim = Simulation::<Skirmish>::start(map.setup().scenario()).unwrap();
    let mut presenter = Presenter::new(map.scenes().clone()).with_hand_back(Duration::from_millis(700));
    let bars: Vec<_> = (0..120)
        .flat_map(|_| {
            sim.step(&[]);
            [0.0, 0.5].map(|fraction| {
                let view = View::new(A, own(), [1920, 1080]).with_fraction(fraction);
                presenter.frame(sim.ledger(), &Skips::new(), &World::new(&sim), &view).bars()
            })
        })
        .collect();
    assert!(bars[40..=54].is_sorted_by(|a, b| a < b) && bars[200..=214].is_sorted_by(|a, b| a > b));
    assert!(bars[54..=200].iter().all(|bar| *bar == 138.0) && bars[40] + bars[215] == 0.0);
}

#[test]
fn with_hold_to_skip_a_tap_does_nothing_and_the_progress_shows() {
    let (mut hall, mut key) = (staged(""), SkipKey::new());
    let quarter = Duration::from_millis(250);
    assert!(key.hold(true, quarter, &hall.frame(A)).is_some() && key.hold(false, quarter, &hall.frame(A)).is_none());
    hall.screens[0].view = hall.screens[0].view.with_comfort(Comfort::new().with_switch(Switch::HoldToSkip, true));
    let presses = [true, true, false, true, true, true, true, true, true];
    let seen = presses.map(|is_down| (key.hold(is_down, quarter, &hall.frame(A)).is_some(), key.progress()));
    assert_eq!(seen.map(|it| it.0).iter().position(|skips| *skips), Some(7));
    assert_eq!(seen.map(|it| it.1.unwrap_or(-1.0)), [0.0, 0.25, -1.0, 0.0, 0.25, 0.5, 0.75, -1.0, -1.0]);
}
