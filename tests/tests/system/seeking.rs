//! A seek gives the very pose of playing through.

use std::collections::BTreeSet;
use std::path::Path;

use intercut_client::{load_map, test_hooks};
use intercut_present::{Comfort, Pose};
use intercut_sim::Rng;
use intercut_tests::in_workspace;
use intercut_tests::process::{intercut, words};
use intercut_tools::screen::Viewpoint;
use tempfile::tempdir;

const WINDOW: [u32; 2] = [1280, 720];

/// What a scene shows: its id, the pose, the cuts so far, the bars and the line.
type Shown = (String, Pose, u32, f32, Option<String>);

/// Compares seeks with playing through, and gives the scenes that were sought into.
fn seek_about(log: &Path, seeks_in_each: usize) -> BTreeSet<String> {
    let open = || test_hooks::playback(log).unwrap_or_else(|failure| panic!("{}", failure.message));
    let show = |playback: &mut intercut_tools::playback::Playback<_>, tick: u32| -> (Option<Shown>, usize) {
        playback.look_through(Viewpoint {
            own: playback.directed(Comfort::new()).0,
            window: WINDOW,
            comfort: Comfort::new(),
        });
        playback.seek((f64::from(tick) + 0.4) / 20.0).unwrap();
        let (frame, _) = playback.frame(WINDOW, Comfort::new());
        let line = frame.line().map(|line| line.text().into());
        (
            frame.scene().map(|scene| (scene.id().into(), frame.pose(), frame.shot(), frame.bars(), line)),
            frame.signals().len(),
        )
    };
    let mut playback = open();
    let film: Vec<_> = (0..playback.ticks.end().get()).map(|tick| (tick, show(&mut playback, tick))).collect();
    let scene_of = |shown: &(u32, (Option<Shown>, usize))| shown.1.0.as_ref().map(|it| it.0.clone());
    let (mut rng, mut targets) = (Rng::new(7), Vec::new());
    for showing in film.chunk_by(|a, b| scene_of(a) == scene_of(b)).filter(|it| scene_of(&it[0]).is_some()) {
        let random = (0..seeks_in_each).map(|_| rng.below(showing.len() as u32) as usize);
        targets.extend([0, 1, showing.len() - 1].into_iter().chain(random).filter_map(|index| showing.get(index)));
    }
    for index in (1..targets.len()).rev() {
        targets.swap(index, rng.below(index as u32 + 1) as usize);
    }
    let mut last = u32::MAX;
    for (tick, (shown, moments)) in targets.iter().copied() {
        let (found, found_moments) = show(&mut playback, *tick);
        assert_eq!(found, *shown, "on tick {tick} of {}", log.display());
        assert!(
            found_moments <= *moments || (last..last.saturating_add(41)).contains(tick),
            "a seek gets no moment from before it"
        );
        last = *tick;
    }
    // `watch --time` seeks before there is a window.
    if let Some((tick, (shown, _))) = targets.first() {
        let mut fresh = open();
        fresh.seek((f64::from(*tick) + 0.4) / 20.0).unwrap();
        assert_eq!(show(&mut fresh, *tick).0, *shown);
    }
    targets.into_iter().filter_map(scene_of).collect()
}

#[test]
fn in_every_built_in_scene_a_seek_gives_the_pose_of_playing_through() {
    let folder = tempdir().unwrap();
    let seeks = std::env::var("INTERCUT_SEEKS").map_or(12, |count| count.parse().unwrap());
    let maps: [(&str, &[&str]); 9] = [
        ("waygate", &[]),
        ("toll", &["--answer pay", "--answer fight"]),
        ("diary", &["--read-for 40"]),
        ("endings", &["--ticks 400"]),
        ("circuit", &["--ticks 1400"]),
        ("council", &[""]),
        ("showreel", &[""]),
        ("course", &["--bot 4 --ticks 600"]),
        ("battle", &[]),
    ];
    for (map, runs) in maps {
        let mut sought = BTreeSet::new();
        for (number, flags) in runs.iter().enumerate() {
            let line = format!("demo {map} --headless --speed 20 --skip-after 9999 --log {map}{number}.iclog {flags}");
            intercut(folder.path(), words(line.trim())).ends_with(0);
            sought.extend(seek_about(&folder.path().join(format!("{map}{number}.iclog")), seeks));
        }
        // Its ambush needs orders.
        if map == "waygate" {
            sought.extend(seek_about(&in_workspace("tests/released/0.1/logs/waygate.iclog"), seeks));
        }
        assert_eq!(
            sought,
            load_map(map).unwrap().scenes().iter().map(|scene| scene.id().to_owned()).collect(),
            "{map}"
        );
    }
}

/// The log is of `diary`. Its beat comes on the tick after a spectator reaches it.
#[test]
fn a_beat_that_is_reached_between_two_ticks_holds_a_seek_as_it_holds_play() {
    assert_eq!(seek_about(&in_workspace("tests/seeking/beat-a-tick-late.iclog"), 150).len(), 1);
}
