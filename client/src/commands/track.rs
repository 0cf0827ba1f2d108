//! `track`.

use std::io::Write;

use intercut_present::{Frame, GameStage, Stage, Subjects};
use serde_json::{Value, json};

use crate::cli::Track;
use crate::exit::{Exit, Outcome};
use crate::kit::Kit;
use crate::map::{open_beside, scene_file};
use crate::report::Report;
use crate::{LoadedMap, World};

pub(crate) fn run<K: Kit>(kit: &K, arguments: &Track) -> Outcome {
    let (path, source) = (&arguments.map, K::open(&arguments.map)?);
    match scene_file::is_one(&source) {
        true => film::<World>(scene_file::staged(&source, path)?, arguments),
        false => film::<K::Stage>(kit.read(&source, &mut |name| open_beside(path, name))?, arguments),
    }
}

fn film<S: GameStage>(map: LoadedMap, arguments: &Track) -> Outcome {
    let map = map.in_language(&arguments.language, &Report::new(true));
    let scene = super::choose_scene(map.scenes(), arguments.scene.as_deref())?;
    let mut reel = super::reel::Reel::<S>::new(&map, scene, arguments.timing.comfort());
    let (report, mut out) = (Report::new(true), std::io::stdout().lock());
    for [time, source_time] in arguments.timing.moments(&super::reel::Span::of(scene), arguments.fps)? {
        let (frame, world) = reel.frame(source_time, arguments.size.0)?;
        frame.notice().inspect(|notice| report.notice(notice));
        let subjects: serde_json::Map<_, _> =
            scene.subjects().map(|name| (name.into(), members(world, name, frame.fraction()))).collect();
        writeln!(out, "{}", line(time, &frame, subjects.into()))?;
    }
    Ok(Exit::Success)
}

fn line(time: f64, frame: &Frame<'_>, subjects: Value) -> Value {
    let pose = frame.pose();
    json!({
        "t": time,
        "shot": frame.shot(),
        "framing": frame.framing().unwrap_or("player"),
        "eye": pose.eye().map(short),
        "target": pose.target().map(short),
        "fov": short(pose.fov_degrees()),
        "roll": short(pose.roll_degrees()),
        "picture": frame.picture().rect(),
        "locked": frame.is_locked(),
        "line": frame.line().map(|line| json!({ "speaker": line.speaker_label(), "text": line.text() })),
        "subjects": subjects,
        "fade": short(frame.fade().map_or(0.0, |fade| fade.opacity())),
    })
}

fn members(stage: &impl Stage, name: &str, fraction: f32) -> Value {
    let mut subjects = Subjects::new();
    stage.subjects(name, &mut subjects);
    let subjects = subjects.as_slice().iter().map(|subject| subject.between_ticks(fraction));
    subjects.map(|subject| json!({ "at": subject.feet().map(short), "height": short(subject.height()) })).collect()
}

/// The shortest decimal that is this `f32`: 1.4, not 1.399999976158142.
fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}
