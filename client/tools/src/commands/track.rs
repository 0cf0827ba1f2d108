//! `track`.

use std::io::Write;
use std::time::Duration;

use intercut_present::{Frame, Question, Scene, Signal, SoundSource, Sounding, Stage, Subject, Subjects};
use serde_json::{Value, json};

use crate::LoadedMap;
use crate::flags::{Span, Track};
use crate::game::GameAdapter;
use crate::game::scene_file;
use crate::output::Report;
use crate::output::{Exit, Outcome};

pub(crate) fn run<K: GameAdapter>(adapter: &K, arguments: &Track) -> Outcome {
    let (path, source) = (&arguments.map, K::open(&arguments.map)?);
    if scene_file::is_one(&source) {
        film::<K::StandIn>(scene_file::staged::<K>(&source, path)?, arguments)
    } else {
        film::<K>(adapter.read(&source, &mut |name| K::open_beside(path, name))?, arguments)
    }
}

fn film<K: GameAdapter>(map: LoadedMap, arguments: &Track) -> Outcome {
    let map = map.in_language(&arguments.language, &Report::new(true));
    let scene = super::choose_scene(map.scenes(), arguments.scene.as_deref())?;
    let answers = arguments.answers.in_scenario(map.setup().scenario())?;
    #[cfg(feature = "window")]
    let dressing = {
        let assets = crate::assets::AssetFolder::new(arguments.assets.as_deref(), None);
        K::dressing(map.scenes(), &assets).told(&assets)
    };
    #[cfg(not(feature = "window"))]
    let dressing = crate::game::Dressing::<K::Stage>::default();
    let mut reel = super::reel::Reel::new(&map, scene, arguments.timing.comfort(), answers, dressing);
    let (report, mut out) = (Report::new(true), std::io::stdout().lock());
    let moments = arguments.timing.moments(&Span::of(scene), arguments.fps)?;
    let (length, mut leave_view) = (scene.length().as_secs_f64(), None);
    for (index, [time, source_time]) in moments.iter().copied().enumerate() {
        let (frame, world) = reel.frame(source_time, arguments.size.0)?;
        if let Some(notice) = frame.notice() {
            report.notice(notice);
        }
        let names = scene.subjects().chain(scene.rule().roles().iter().map(String::as_str)).chain(scene.actors());
        let subjects = names.map(|name| (name.into(), members(&frame.stage(world), name, frame.fraction())));
        let mut line = line(time, &frame, Value::Object(subjects.collect()), &frame.stage(world));
        leave_view = leave_view.or(frame.leave_view());
        if index + 1 == moments.len() {
            // What comes as the scene ends is on the frame after it, which has no line of its own.
            let (closing, _) = reel.frame(length, arguments.size.0)?;
            if let (None, Some(signals)) = (arguments.timing.until, line["signals"].as_array_mut()) {
                signals.extend(closing.signals().iter().map(moment));
            }
            if let Some(place) = leave_view.or(closing.leave_view()) {
                line["leave_view"] = place.map(short).into();
            }
        }
        writeln!(out, "{line}")?;
    }
    Ok(Exit::Success)
}

fn line(time: f64, frame: &Frame<'_>, subjects: Value, stage: &impl Stage) -> Value {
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
        "signals": frame.signals().iter().map(moment).collect::<Value>(),
        "spans": frame.spans().iter().map(span).collect::<Value>(),
        "acts": acts(frame, stage),
        "audio": frame.audio().iter().map(sounding).collect::<Value>(),
        "focus": frame.focus().map(|focus| short(focus.distance())),
        "question": frame.question().map(question),
    })
}

fn moment(signal: &Signal) -> Value {
    json!({ "name": signal.name(), "at": signal.place().map(|at| at.map(short)), "data": signal.data() })
}

fn span(signal: &Signal) -> Value {
    let at = signal.place().map(|at| at.map(short));
    json!({ "name": signal.name(), "time": seconds(signal.time()), "at": at, "data": signal.data() })
}

/// A group has that of its first member.
fn acts(frame: &Frame<'_>, stage: &impl Stage) -> Value {
    let mut acts = serde_json::Map::new();
    let names = frame.scene().into_iter().flat_map(Scene::performers);
    for name in names {
        let mut subjects = Subjects::new();
        stage.subjects(name, &mut subjects);
        let first = subjects.as_slice().first().map(Subject::id);
        let Some(it) = frame.performances().find(|it| Some(it.subject().id()) == first) else { continue };
        let look = it.gaze().map(|at| at.map(short));
        let act =
            json!({ "play": it.clip(), "time": seconds(it.clip_time()), "look": look, "speaking": it.is_speaking() });
        acts.insert(name.into(), act);
    }
    acts.into()
}

fn sounding(sounding: &Sounding) -> Value {
    let (key, source) = match sounding.source() {
        SoundSource::File(name) => ("file", name.as_str()),
        SoundSource::Cue(cue) => ("cue", cue.name()),
        _ => ("cue", "unknown"),
    };
    json!({ key: source, "bus": sounding.bus().name(), "offset": seconds(sounding.offset()), "gain": short(sounding.gain()) })
}

/// To the microsecond, which hides the rounding of a frame's fraction.
fn seconds(time: Duration) -> f64 {
    (time.as_secs_f64() * 1e6).round() / 1e6
}

fn question(question: Question<'_>) -> Value {
    let options = question.options().iter().map(|option| json!({ "id": option.id(), "text": option.text() }));
    json!({ "text": question.text(), "options": options.collect::<Value>() })
}

fn members(stage: &impl Stage, name: &str, fraction: f32) -> Value {
    let mut subjects = Subjects::new();
    stage.subjects(name, &mut subjects);
    let subjects = subjects.as_slice().iter().map(|subject| subject.between_ticks(fraction));
    let member = |it: Subject| json!({ "at": it.feet().map(short), "height": short(it.height()), "heading": short(it.heading().degrees()) });
    subjects.map(member).collect()
}

/// The shortest decimal that is this `f32`: 1.4, not 1.399999976158142.
fn short(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}
