//! A presenter under rollback, and under every other way in which a screen's time can go.

use std::fmt::Write;

use glam::Vec2;
use intercut_present::{Frame, Scenes};
use intercut_sim::{Ledger, Rng};
use intercut_tests::A;
use intercut_tests::hall::{Hall, Screen};
use intercut_tests::lot::{Lot, actor};

const SCENES: &str = "
    [scenes.horn]
    length = 1
    leave_view = 'Ann'
    shots = [{ at = 0, kind = 'wide', subject = 'Ann' }]
    lines = [{ at = 0, text = 'Hark' }]
    sounds = [{ at = 0, cue = 'horn' }]
    signals = [{ at = 0, name = 'burst' }]
    [scenes.talk]
    length = 5
    shots = [{ at = 0, kind = 'two_shot', between = ['Ann', 'Cat'] }, { at = 1, kind = 'two_shot', between = ['Bob', 'Cat'] }]";

/// A game on tick 10, and its ledger then.
fn before_any_scene() -> (Hall, Ledger) {
    let mut hall = Hall::new(SCENES, 2);
    hall.lot = Lot::of([actor("Ann", Vec2::ZERO), actor("Bob", Vec2::X * 3.0), actor("Cat", Vec2::Y * 3.0)]);
    hall.run_to(10);
    let saved = hall.ledger.clone();
    (hall, saved)
}

#[test]
fn what_comes_once_does_not_come_again_when_a_start_or_an_end_is_played_over() {
    let (mut hall, saved) = before_any_scene();
    let mut counts = [0; 3];
    for (start, until) in [(12, 18), (14, 40), (11, 50)] {
        hall.roll_back(&saved);
        for tick in 10..until {
            if tick == start {
                hall.play("horn");
            }
            let frame = hall.frame(A);
            counts[0] += frame.sounds().len();
            counts[1] += frame.signals().len();
            counts[2] += usize::from(frame.leave_view().is_some());
            hall.step();
        }
    }
    assert_eq!((counts, hall.read_by(A)), ([1; 3], vec!["Hark"]));
}

#[test]
fn a_skip_of_a_playing_that_never_happened_hides_no_later_one() {
    for (scene, start) in [("talk", 11), ("talk", 200), ("horn", 200)] {
        let (mut hall, saved) = before_any_scene();
        let undone = hall.play("horn");
        hall.run_to(14);
        hall.skip(A);
        assert!(hall.frame(A).playing().is_none());
        hall.roll_back(&saved);
        hall.run_to(start);
        assert_eq!(hall.play(scene), undone);
        let frame = hall.frame(A);
        assert_eq!((frame.scene().unwrap().id(), frame.commands().count()), (scene, 0));
        hall.skip(A);
        assert_eq!((hall.frame(A).playing(), hall.frame(A).commands().count()), (None, 1));
    }
}

#[test]
fn another_scene_under_the_same_number_is_filmed_afresh_and_the_undone_one_leaves_nothing() {
    let (mut hall, saved) = before_any_scene();
    hall.play("horn");
    hall.run_to(20);
    hall.roll_back(&saved);
    hall.play("talk");
    (0..25).for_each(|_| hall.step());
    let frame = hall.frame(A);
    assert_eq!((frame.framing(), frame.leave_view(), frame.audio().len()), (Some("two_shot"), None, 0));
}

/// A random scene, its length in milliseconds, and the times of its moments, which are named by their index.
fn random_scene(rng: &mut Rng) -> (String, u32, Vec<u32>) {
    let length = 50 * (80 + rng.below(100));
    let seconds = |millis: u32| f64::from(millis) / 1000.0;
    let times = |rng: &mut Rng, count: u32| {
        let mut times: Vec<_> = (0..count).map(|_| if rng.below(8) == 0 { 0 } else { rng.below(length - 1) }).collect();
        times.sort_unstable();
        times
    };
    let who = |rng: &mut Rng| ["Ann", "Bob", "herald"][rng.below(3) as usize];
    let until = |rng: &mut Rng, at: u32| format!("until = {}", seconds(at + 1 + rng.below(length - at)));
    let maybe_until =
        |rng: &mut Rng, at| if rng.below(2) == 0 { format!(", {}", until(rng, at)) } else { String::new() };

    let mut moments = times(rng, 12);
    moments.extend([length - 1, length]);
    let mut signals: Vec<_> =
        moments.iter().zip(0..).map(|(at, index)| (*at, format!("name = '{index}', on = '{}'", who(rng)))).collect();
    signals.extend(
        times(rng, 4).into_iter().map(|at| (at, format!("name = 'span', on = '{}', {}", who(rng), until(rng, at)))),
    );
    let mut acts = Vec::new();
    for (walker, at) in ["herald", "Bob"].into_iter().flat_map(|walker| [0, length / 2].map(|at| (walker, at))) {
        let (at, until) = (at + rng.below(500), at + 501 + rng.below(length / 2 - 501));
        let places = [(); 3].map(|()| [rng.below(20), rng.below(20)]);
        acts.push((at, format!("who = '{walker}', walk = {places:?}, until = {}", seconds(until))));
    }
    for at in times(rng, 8) {
        let what = if rng.below(2) == 0 { format!("look = '{}'", who(rng)) } else { format!("play = 'clip {at}'") };
        acts.push((at, format!("who = '{}', {what}{}", who(rng), maybe_until(rng, at))));
    }
    let sound = |at| {
        let bus = ["music", "effects", "ambience"][rng.below(3) as usize];
        let keys = format!(
            "file = '{at}', bus = '{bus}', fade_in = {}, fade_out = {}, on = '{}'",
            rng.below(3),
            rng.below(3),
            who(rng)
        );
        (at, keys + maybe_until(rng, at).as_str())
    };
    let sounds: Vec<_> = [0, length / 7, length / 3 + 11, length / 2 + 7].into_iter().map(sound).collect();
    let lines = (0..3).map(|line| {
        (
            line * length / 3 + rng.below(900),
            format!("speaker = '{}', text = 'Hi', voice = 'v{line}', gesture = 'nod'", who(rng)),
        )
    });
    let lines = lines.collect();

    let mut text = format!(
        "[scenes.s]\nlength = {}\nactors = [{{ name = 'herald', kind = 'x', at = [9, 9] }}, {{ name = 'Bob', double = true }}]\n\
         shots = [{{ at = 0, kind = 'conversation', between = ['Ann', 'Bob', 'herald'] }}]\n",
        seconds(length)
    );
    for (track, mut entries) in [("signals", signals), ("acts", acts), ("sounds", sounds), ("lines", lines)] {
        entries.sort_by_key(|entry| entry.0);
        let entries = entries.iter().map(|(at, keys)| format!("{{ at = {}, {keys} }},\n", seconds(*at)));
        writeln!(text, "{track} = [\n{}]", entries.collect::<String>()).unwrap();
    }
    (text, length, moments)
}

/// The ledger on each tick, if the scene starts on this one.
fn history(scenes: &Scenes, start: u32) -> Vec<Ledger> {
    let mut ledger = Ledger::new(A.into()).with_newest_rules(0);
    let tick = |tick| {
        ledger.begin_tick();
        ledger.end_records();
        if tick == start {
            ledger.play(scenes.get("s").unwrap().rule(), A.into()).unwrap();
        }
        ledger.clone()
    };
    (0..400).map(tick).collect()
}

/// All that lasts, as names and as numbers.
fn state(frame: &Frame<'_>) -> (String, Vec<f32>) {
    let (mut names, mut numbers) = (String::new(), Vec::new());
    for span in frame.spans() {
        write!(names, "{:?} ", span.id()).unwrap();
        numbers.extend(span.place().unwrap().into_iter().chain([span.time().as_secs_f32()]));
    }
    for it in frame.performances() {
        write!(names, "{} {:?} {} ", it.name(), it.clip(), it.is_speaking()).unwrap();
        numbers.extend([it.subject().feet(), it.heading().direction(), it.gaze().unwrap_or_default()].as_flattened());
        numbers.extend([
            it.speed(),
            it.walked(),
            it.head_turn_degrees(),
            it.clip_time().as_secs_f32(),
            it.clip_weight(),
            it.talk(),
        ]);
    }
    for sound in frame.audio() {
        write!(names, "{:?} {:?} ", sound.id(), sound.source()).unwrap();
        numbers
            .extend(sound.place().unwrap_or_default().into_iter().chain([sound.offset().as_secs_f32(), sound.gain()]));
    }
    (names, numbers)
}

/// One screen's way through a random scene. It gives how many frames showed the scene, and how many moments came.
fn live_through(seed: u64) -> [usize; 2] {
    let mut rng = Rng::new(seed);
    let (text, length, moments) = random_scene(&mut rng);
    let scenes = Scenes::parse(&text).unwrap_or_else(|errors| panic!("{errors}"));
    let lot = Lot { slope: Vec2::new(0.1, 0.05), ..Lot::of([actor("Ann", Vec2::ZERO), actor("Bob", Vec2::X * 3.0)]) };
    let histories = [20, 22, 25].map(|start| (start, history(&scenes, start)));
    let (fps, mut screen) = (f64::from(1 + rng.below(300)), Screen::new(&scenes, A));
    // The match's time in ticks, the history that is believed, and the earliest time that a rollback may go to.
    let (mut now, mut believed, mut settled) = (f64::from(rng.below(3) * rng.below(60)), 0, f64::INFINITY);
    // The model: the scene's time in milliseconds from which moments are still to come, unless the screen has just entered.
    let mut due_from: Option<f64> = None;
    let mut counts = [0; 2];
    while now < 330.0 {
        let (start, ledgers) = &histories[believed];
        let (ledger, fraction) = (&ledgers[now as usize], (now.fract() as f32).min(0.999));
        let view = screen.view.with_fraction(fraction);
        let frame = screen.presenter.frame(ledger, &screen.skips, &lot, &view);
        let mut fresh = Screen::new(&scenes, A);
        let (found, expected) = (state(&frame), state(&fresh.presenter.frame(ledger, &fresh.skips, &lot, &view)));
        let is_near = found.1.iter().zip(&expected.1).all(|(a, b)| (a - b).abs() < 1e-3);
        assert!(found.0 == expected.0 && is_near, "seed {seed} on {now}:\n{found:?}\n{expected:?}");

        let time = (now.floor() + f64::from(fraction) - f64::from(*start)) * 50.0;
        let entered = (now.floor() - f64::from(*start)) * 50.0;
        let from = due_from.unwrap_or(if entered >= f64::from(length) { f64::INFINITY } else { entered });
        let due = moments.iter().zip(0..).filter(|(at, _)| (from..=time + 1e-3).contains(&f64::from(**at)));
        let due: Vec<_> = due.map(|(_, index)| format!("{index}")).collect();
        assert_eq!(frame.signals().iter().map(|it| it.name()).collect::<Vec<_>>(), due, "seed {seed} on {now}");
        due_from = Some(from.max((time + 1e-3).next_up()));
        counts[0] += usize::from(frame.scene().is_some());
        counts[1] += due.len();

        settled = if settled.is_finite() { settled.max(now - 20.0) } else { now };
        match rng.below((fps * 6.0) as u32 + 12) {
            0 => now += f64::from(rng.below(600)) / 10.0,
            1 => {
                let until = now + f64::from(rng.below(60));
                for ledger in ledgers.iter().take(until as usize + 1).skip(now as usize + 1) {
                    screen.presenter.catch_up(ledger, &screen.skips, &lot, &view);
                }
                now = until;
            }
            // A pause.
            2 => {}
            3 if rng.below(2) == 0 => {
                screen.presenter.forget();
                (now, due_from, settled) = (f64::from(rng.below(2600)) / 10.0, None, f64::INFINITY);
            }
            4..7 if from.is_finite() => {
                now = settled.max(now - f64::from(rng.below(100)) / 10.0);
                believed = if (settled..=now).contains(&19.0) { rng.below(3) as usize } else { believed };
            }
            _ => now += 20.0 / fps,
        }
    }
    counts
}

#[test]
fn at_equal_scene_times_all_that_lasts_is_equal_and_each_moment_comes_as_designed() {
    let counts = (0..150).map(live_through).fold([0; 2], |sum, it| [sum[0] + it[0], sum[1] + it[1]]);
    assert!(counts[0] > 100_000 && counts[1] > 1500, "{counts:?}");
}

#[test]
fn a_frame_with_256_walking_actors_allocates_nothing() {
    let scenes = Scenes::parse(&format!("[scenes.s]\nlength = 61\n{}", intercut_tests::lot::procession(256))).unwrap();
    let (ledgers, lot, mut screen) = (history(&scenes, 3), Lot::default(), Screen::new(&scenes, A));
    let mut seen = [0; 3];
    let memory = allocation_counter::measure(|| {
        for ledger in &ledgers {
            let frame = screen.presenter.frame(ledger, &screen.skips, &lot, &screen.view);
            seen =
                [frame.performances().filter(|it| it.speed() > 0.0).count(), frame.spans().len(), frame.audio().len()];
        }
    });
    assert_eq!((memory.count_total, seen), (0, [256, 1, 2]));
}
