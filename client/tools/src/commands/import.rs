//! `import`.

use std::time::Duration;

use intercut_present::SceneReader;
use intercut_present::read::{Names, Source};
use serde_json::json;

use crate::LoadError;
use crate::flags::Import;
use crate::output::{Exit, Failure, Outcome};
use crate::output::{Report, count};
use crate::writing::fountain::{Heading, Screenplay};
use crate::writing::subtitles::{self, Format};
use crate::writing::{Draft, Remark, seconds};

const LONGEST_SCENE: Duration = Duration::from_secs(3600);

pub(crate) fn run(arguments: &Import) -> Outcome {
    let file = arguments.file.display();
    let out = arguments.out.display();
    let report = Report::new(arguments.json);
    if ["glb", "gltf"].contains(&super::extension(&arguments.file).as_str()) {
        return from_camera(arguments, &report);
    }
    if arguments.camera.is_some() {
        return Err(Exit::BadInput.because("--camera is for a .glb or a .gltf file"));
    }
    let source = Source::open(&arguments.file).map_err(|error| LoadError::Unreadable(arguments.file.clone(), error))?;
    let draft = read(arguments, &source)?;
    let left_out: Vec<_> = draft.left_out.iter().map(|(what, number)| count(*number, what)).collect();
    let left_out = if left_out.is_empty() { "nothing".into() } else { left_out.join(", ") };
    for Remark { line, message } in &draft.warnings {
        super::warn(&format!("{file}:{line}: {message}"));
    }
    if draft.cues.is_empty() {
        let part = if arguments.scene.is_some() { "that scene of " } else { "" };
        return Err(Exit::BadInput.because(format!("{part}{file} has no dialogue. Left out: {left_out}")));
    }
    if draft.length() > LONGEST_SCENE {
        return Err(Exit::BadInput.because(format!(
            "{file} runs for {} s, over a scene's limit of an hour. Take a part of it: a heading of a screenplay with \
             --scene, or a stretch of subtitles with --time and --until",
            seconds(draft.length())
        )));
    }
    save(arguments, &draft.to_scene())?;

    let speakers: Names = draft.cues.iter().filter_map(|cue| cue.speaker.as_ref()).collect();
    let speakers = speakers.spellings();
    let lines = draft.cues.len();
    let length = seconds(draft.length());
    let warnings: Vec<_> = draft.warnings.iter().map(|it| json!({ "line": it.line, "message": it.message })).collect();
    report.json(json!({
        "event": "imported", "lines": lines, "length": length, "speakers": speakers, "left_out": draft.left_out,
        "warnings": warnings,
    }));
    let by = if speakers.is_empty() { String::new() } else { format!(", spoken by {}", speakers.join(", ")) };
    report.text(&format!("Wrote {out}: {} in {length} s{by}.", count(lines, "line")));
    report.text(&format!("Left out: {left_out}."));
    Ok(Exit::Success)
}

fn save(arguments: &Import, text: &str) -> Result<(), Failure> {
    let (file, out) = (arguments.file.display(), &arguments.out);
    SceneReader::new().parse_one("imported", &Source::new(out.display().to_string(), text)).map_err(|errors| {
        Exit::BadInput.because(format!("{file} makes a scene that would not load, so nothing is written:\n{errors}"))
    })?;
    if !arguments.force {
        super::refuse_to_replace(out, text.as_bytes())?;
    }
    super::write(out, text.as_bytes())
}

#[cfg(feature = "window")]
fn from_camera(arguments: &Import, report: &Report) -> Outcome {
    let file = arguments.file.display();
    if arguments.moods {
        return Err(Exit::BadInput.because("--moods is for a screenplay"));
    }
    let unusable = |why: String| Exit::BadInput.because(format!("{file} cannot be imported: {why}"));
    let camera =
        crate::model::AnimatedCamera::open(&arguments.file, arguments.camera.as_deref(), arguments.scene.as_deref());
    let (camera, from) = (camera.map_err(unusable)?, seconds(arguments.time.unwrap_or_default()));
    let path = crate::interchange::path::import(&camera, from, arguments.until.map(seconds)).map_err(unusable)?;
    for warning in &path.warnings {
        super::warn(&format!("{file}: {warning}"));
    }
    save(arguments, &path.text)?;
    let warnings: Vec<_> = path.warnings.iter().map(|message| json!({ "line": null, "message": message })).collect();
    report.json(json!({
        "event": "imported", "lines": 0, "length": path.length, "speakers": [], "left_out": {}, "warnings": warnings,
        "camera": camera.name, "keys": path.keys,
    }));
    let (out, keys) = (arguments.out.display(), count(path.keys, "key"));
    report.text(&format!("Wrote {out}: a path of {keys} in {} s, from the camera {}.", path.length, camera.name));
    Ok(Exit::Success)
}

#[cfg(not(feature = "window"))]
fn from_camera(_: &Import, _: &Report) -> Outcome {
    Err(Exit::BadInput.because("glTF needs a build with the feature `window`"))
}

/// What a file holds counts for more than its name.
fn read(arguments: &Import, source: &Source) -> Result<Draft, Failure> {
    let (text, file) = (source.text(), source.name());
    let misread = |Remark { line, message }| Exit::BadInput.because(format!("{file}:{line}: {message}"));
    let format = match super::extension(&arguments.file).as_str() {
        _ if text.trim_start().starts_with("WEBVTT") => Some(Format::WebVtt),
        "vtt" => Some(Format::WebVtt),
        "srt" => Some(Format::Srt),
        _ if text
            .trim_start()
            .lines()
            .take(2)
            .any(|it| subtitles::is_timing(it) && (subtitles::has_fraction(it) || it.contains("-->"))) =>
        {
            Some(Format::Srt)
        }
        "fountain" | "spmd" | "txt" => None,
        _ => {
            return Err(
                Exit::BadInput.because(format!("{file} is not a .fountain, .srt or .vtt file, or a .glb or .gltf one"))
            );
        }
    };
    match (format, &arguments.scene, arguments.time.or(arguments.until)) {
        (Some(_), Some(_), _) => Err(Exit::BadInput.because("subtitles have no scenes. Use --time and --until")),
        (Some(_), ..) if arguments.moods => Err(Exit::BadInput.because("--moods is for a screenplay")),
        (None, _, Some(_)) => Err(Exit::BadInput.because("a screenplay has no times. Use --scene")),
        (Some(format), ..) => {
            let stretch = [arguments.time.unwrap_or_default(), arguments.until.unwrap_or(Duration::MAX)];
            let to_the_millisecond = |time: Duration| Duration::new(time.as_secs(), time.subsec_millis() * 1_000_000);
            subtitles::read(text, format, stretch.map(to_the_millisecond)).map_err(misread)
        }
        (None, wanted, _) => {
            let screenplay = Screenplay::parse(text).map_err(misread)?;
            Ok(screenplay
                .draft(wanted.as_ref().map(|wanted| choose(&screenplay, wanted)).transpose()?, arguments.moods))
        }
    }
}

/// A heading's place in the file: by its own number, that place, all its words, or some of them. What comes before the
/// first heading is at place 0.
fn choose(screenplay: &Screenplay, wanted: &str) -> Result<usize, Failure> {
    const MOST_LISTED: usize = 40;
    let wanted = wanted.trim().trim_matches('#').to_lowercase();
    let opening = Heading { title: "(before the first heading)".into(), number: None };
    let headings: Vec<_> = [&opening].into_iter().chain(screenplay.headings()).collect();
    let all = usize::from(!screenplay.has_opening())..headings.len();
    let number = |index: usize| headings[index].number.clone().unwrap_or(index.to_string());
    let tests: [&dyn Fn(&usize) -> bool; 4] = [
        &|index| headings[*index].number.as_ref().is_some_and(|number| number.to_lowercase() == wanted),
        &|index| number(*index) == wanted,
        &|index| headings[*index].title.to_lowercase() == wanted,
        &|index| *index > 0 && headings[*index].title.to_lowercase().contains(&wanted),
    ];
    let found = tests.into_iter().map(|test| all.clone().filter(test).collect::<Vec<_>>()).find(|it| !it.is_empty());
    let (why, choices) = match found {
        Some(found) if found.len() == 1 => return Ok(found[0]),
        Some(found) => ("several headings match", found),
        None if headings.len() == 1 => return Err(Exit::BadInput.because("this screenplay has no scene headings")),
        None => ("no heading matches", all.collect()),
    };
    let list =
        choices.iter().take(MOST_LISTED).map(|index| format!("\n  {}  {}", number(*index), headings[*index].title));
    Err(Exit::BadInput.because(format!("{why} `{wanted}`. Give --scene one's number:{}", list.collect::<String>())))
}
