//! What each screen shows. Unless a test says otherwise, the scene starts on tick 100 and lasts 200 ticks.

use intercut_present::{
    Frame, Hush, InputClass, Line, Pose, Presenter, Scenes, SkipKey, Stage, Subjects, View, Viewer,
};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Ledger, PlayerSet, PlayingId, Record, Simulation, Skips};
use intercut_tests::theatre::{Cue, Theatre, play};
use intercut_tests::{A, B, C, assert_near};

use crate::scene_rules::{run_to, skip};

const SCENE: &str = r#"
    [scenes.scene]
    length = 10
    shots = [
      { at = 0, kind = "path", keys = [{ at = 0, eye = [0, 5, 9], target = [0, 0, 0] }, { at = 7.5, eye = [9, 5, 0], target = [0, 1, 0], fov = 30 }] },
      { at = 7.5, kind = "path", keys = [{ at = 0, eye = [1, 2, 3], target = [0, 0, 0] }] },
    ]
    lines = [{ at = 0.5, hold = 5, speaker = "Guide", text = "Early", voice = "early.ogg" }, { at = 7.5, text = "Late" }]
    sounds = [{ at = 0, cue = "horn", outlast = true }, { at = 7.5, cue = "drum", caption = "A drum" }]
    fades = [{ at = 7.5, kind = "out", length = 1, colour = "white" }, { at = 9, kind = "in" }]

    [scenes.long]
    length = 20
    lock_input = false
    letterbox = false
"#;
const FIRST: PlayingId = PlayingId::new(1);

/// Ground that is 1 high east of x = 100.
pub(crate) struct Plain;

impl Stage for Plain {
    fn subjects(&self, _: &str, _: &mut Subjects) {}

    fn ground(&self, at: [f32; 2]) -> f32 {
        f32::from(at[0] > 100.0)
    }
}

struct Screen {
    presenter: Presenter,
    skips: Skips,
    view: View,
}

fn own() -> Pose {
    Pose::new([3.0, 20.0, 17.0], [1.0, 0.0, 2.0], 38.0).with_roll(2.0)
}

impl Screen {
    fn new(viewer: impl Into<Viewer>) -> Self {
        Self::showing(SCENE, viewer)
    }

    fn showing(scenes: &str, viewer: impl Into<Viewer>) -> Self {
        let presenter = Presenter::new(Scenes::parse(scenes).unwrap_or_else(|errors| panic!("{errors}")));
        Self { presenter, skips: Skips::new(), view: View::new(viewer, own(), [1920, 1080]) }
    }

    fn frame(&mut self, ledger: &Ledger) -> Frame<'_> {
        self.presenter.frame(ledger, &self.skips, &Plain, &self.view)
    }
}

fn theatre(humans: usize, more: &[(u32, Cue)]) -> Simulation<Theatre> {
    Simulation::start(&Theatre::scenario(humans, &[&[(100, play("scene"))], more].concat())).unwrap()
}

fn is_free(frame: &Frame<'_>) -> bool {
    let is_bare =
        frame.line().is_none() && frame.fade().is_none() && frame.caption().is_none() && frame.sounds().is_empty();
    is_bare && frame.pose() == own() && frame.picture().bar() == 0 && frame.bars() == 0.0 && !frame.is_locked()
}

#[test]
fn after_a_skip_nothing_of_the_scene_reaches_that_screen() {
    let (mut sim, mut a, mut b) = (theatre(2, &[]), Screen::new(A), Screen::new(B));
    let mut heard = Vec::new();
    for tick in 0..=310 {
        run_to(&mut sim, tick, &[(124, skip(A, 1))]);
        if tick == 120 {
            a.skips.insert(FIRST);
        }
        let (a, b) = (a.frame(sim.ledger()), b.frame(sim.ledger()));
        assert_eq!(
            (is_free(&a), is_free(&b)),
            (!(100..120).contains(&tick), !(100..300).contains(&tick)),
            "on tick {tick}"
        );
        assert_eq!(
            (a.hush(), b.hush()),
            ((tick == 120).then_some(Hush::Everything), (tick == 300).then_some(Hush::SceneEnded))
        );
        assert_eq!(a.waiting_for(), if (120..300).contains(&tick) { B.into() } else { PlayerSet::EMPTY });
        assert_eq!(b.watching().contains(A), (100..124).contains(&tick));
        heard.extend(b.sounds().iter().map(|sound| (tick, sound.outlasts())));
        if tick == 260 {
            let fade = b.fade().unwrap();
            assert_eq!((b.shot(), b.line().map(Line::text), b.caption()), (1, Some("Late"), Some("A drum")));
            assert_eq!((fade.colour(), fade.opacity()), ([255; 3], 0.5));
        }
    }
    assert_eq!(heard, [(100, true), (110, false), (250, false)]);
}

#[test]
fn no_way_of_ending_leaves_anything_on_the_screen() {
    let map = intercut_client::load_map("endings").unwrap();
    let mut sim = Simulation::<Skirmish>::start(map.setup().scenario()).unwrap();
    let mut screen = Screen { presenter: Presenter::new(map.scenes().clone()), ..Screen::new(B) };
    for tick in 0..400 {
        run_to(&mut sim, tick, &[(200, skip(A, 4)), (210, skip(B, 4))]);
        let frame = screen.frame(sim.ledger());
        assert_eq!(is_free(&frame), !matches!(tick, 20..60 | 80..160 | 180..210), "on tick {tick}");
        assert_eq!(frame.skippable().is_some(), (180..210).contains(&tick));
    }
}

#[test]
fn the_lock_works_by_class() {
    use InputClass::*;
    let (mut sim, mut screen) = (theatre(1, &[(150, play("long"))]), Screen::new(A));
    let allowed =
        |frame: Frame<'_>| [Orders, Selection, Camera, Skip, Chat, Menu, Replay].map(|class| frame.allows(class));
    run_to(&mut sim, 149, &[]);
    assert_eq!(allowed(screen.frame(sim.ledger())), [false, false, false, true, true, true, true]);
    run_to(&mut sim, 150, &[]);
    assert_eq!(allowed(screen.frame(sim.ledger())), [true; 7]);
    assert_eq!(screen.frame(sim.ledger()).pose(), own(), "without shots, the player's own view stays");
}

#[test]
fn a_late_skip_and_a_held_key_leave_the_next_playing_alone() {
    let (mut sim, mut screen, mut key) = (theatre(1, &[(300, play("scene"))]), Screen::new(A), SkipKey::new());
    let mut records = Vec::new();
    for tick in 0..=400 {
        run_to(&mut sim, tick, &records);
        if let Some(playing) = key.update(tick >= 298, &screen.frame(sim.ledger())) {
            screen.skips.insert(playing);
            records.push((tick + 4, Record::skip(A, playing)));
        }
    }
    assert_eq!(records, [(302, skip(A, 1))]);
    assert!(
        screen.frame(sim.ledger()).playing() == Some(PlayingId::new(2))
            && sim.ledger().playings()[0].skipped().is_empty()
    );
}

#[test]
fn a_viewer_who_enters_in_mid_scene_sees_the_same_and_hears_no_burst() {
    let (mut sim, mut early, mut late) = (theatre(2, &[]), Screen::new(A), Screen::new(A));
    (0..200).for_each(|tick| _ = (run_to(&mut sim, tick, &[]), early.frame(sim.ledger())));
    run_to(&mut sim, 200, &[]);
    for window in [[1920, 1080], [900, 1600]] {
        let view = View::new(A, own(), window).with_fraction(0.3);
        (early.view, late.view) = (view, view);
        let (early, late) = (early.frame(sim.ledger()), late.frame(sim.ledger()));
        assert_eq!(
            (late.pose(), late.bars(), late.line().map(Line::text)),
            (early.pose(), early.picture().bar() as f32, Some("Early"))
        );
        assert!(late.sounds().is_empty());
    }
}

#[test]
fn a_scene_for_one_player_is_seen_by_them_and_by_spectators() {
    let mut sim =
        Simulation::<Theatre>::start(&Theatre::scenario(3, &[(100, Cue::Play("scene".into(), A.into()))])).unwrap();
    run_to(&mut sim, 150, &[]);
    let hash = sim.hash();
    let mut screens = [Screen::new(A), Screen::new(B), Screen::new(C), Screen::new(Viewer::Spectator)];
    assert_eq!(screens.each_mut().map(|screen| is_free(&screen.frame(sim.ledger()))), [false, true, true, false]);
    screens[0].skips.insert(FIRST);
    assert_eq!(screens.each_mut().map(|screen| is_free(&screen.frame(sim.ledger()))), [true, true, true, false]);
    assert_eq!((sim.hash(), sim.ledger().playings()[0].skipped()), (hash, PlayerSet::EMPTY));
}

#[test]
fn a_path_is_the_same_at_any_frame_rate_and_across_a_stall() {
    let pose_at_seven = |fps: u32, stalls: bool| {
        let (mut sim, mut screen) = (theatre(1, &[]), Screen::new(A));
        let frames = (0..=7 * fps).filter(|frame| !stalls || !(fps + 1..6 * fps).contains(frame));
        let poses = frames.map(|frame| {
            run_to(&mut sim, 100 + frame * 20 / fps, &[]);
            screen.view = screen.view.with_fraction((frame * 20 % fps) as f32 / fps as f32);
            screen.frame(sim.ledger()).pose()
        });
        poses.fold(own(), |_, pose| pose)
    };
    [(30, false), (144, false), (300, false), (60, true)]
        .into_iter()
        .for_each(|(fps, stalls)| assert_eq!(pose_at_seven(fps, stalls), pose_at_seven(60, false)));
}

/// The eye on each tick of a path through these times and heights, along x = `x`.
fn heights(x: f32, keys: &[(f32, f32)]) -> Vec<f32> {
    let keys: String =
        keys.iter().map(|(at, y)| format!("{{ at = {at}, eye = [{x}, {y}, 9], target = [0, 0, 0] }},")).collect();
    let mut screen = Screen::showing(
        &format!("scenes.scene = {{ length = 10, shots = [{{ at = 0, kind = \"path\", keys = [{keys}] }}] }}"),
        A,
    );
    let mut sim = theatre(1, &[]);
    (100..300).map(|tick| (run_to(&mut sim, tick, &[]), screen.frame(sim.ledger()).pose().eye()[1]).1).collect()
}

#[test]
fn even_keys_move_steadily_holds_do_not_drift_and_the_eye_stays_above_ground() {
    let steady = heights(0.0, &[(0.0, 1.0), (2.0, 3.0), (4.0, 5.0), (6.0, 7.0)]);
    (0..200).for_each(|tick| assert_near([steady[tick]], [1.0 + (tick as f32 / 20.0).min(6.0)], 1e-5));
    assert!(
        heights(0.0, &[(0.0, 9.0), (2.0, 3.0), (5.0, 3.0), (6.0, 8.0)])[40..=100].iter().all(|height| *height == 3.0)
    );
    let diving = heights(200.0, &[(0.0, 30.0), (0.5, 1.5), (9.0, 1.6)]);
    assert_eq!(diving.into_iter().reduce(f32::min), Some(1.35));
}

#[test]
fn a_line_without_a_hold_stays_for_its_reading_time_or_until_the_next() {
    let text = "a".repeat(42);
    let scenes = format!(
        "scenes.s = {{ length = 9, lines = [{{ at = 0, text = \"{text}\" }}, {{ at = 4, text = \"{text}\" }}, {{ at = 5, text = \"Go\" }}] }}"
    );
    let scenes = Scenes::parse(&scenes).unwrap();
    assert_eq!(
        scenes.get("s").unwrap().lines().iter().map(|line| line.until().as_millis()).collect::<Vec<_>>(),
        [3000, 5000, 6200]
    );
}

#[test]
fn bars_slide_and_the_camera_glides_back_unless_the_scene_was_skipped() {
    let (mut sim, mut screens) = (theatre(2, &[]), [A, B].map(Screen::new));
    let mut film = Vec::new();
    screens =
        screens.map(|it| Screen { presenter: it.presenter.with_hand_back(std::time::Duration::from_secs(1)), ..it });
    for tick in 0..330 {
        run_to(&mut sim, tick, &[(200, skip(A, 1))]);
        assert_eq!(is_free(&screens[0].frame(sim.ledger())), !(100..200).contains(&tick));
        let frame = screens[1].frame(sim.ledger());
        film.push((frame.bars(), frame.pose().eye()[1], frame.is_locked()));
    }
    assert!(film[100..108].is_sorted_by(|a, b| a.0 < b.0) && (film[100].0, film[107].0) == (0.0, 138.0));
    assert!(film[299..320].is_sorted_by(|a, b| a.1 < b.1 && b.1 < a.1 + 2.5 && !b.2) && film[320].1 == own().eye()[1]);
}
