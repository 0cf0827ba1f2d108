//! `export`.

use std::io;
use std::time::Duration;

use intercut_present::read::{Names, Source};
use intercut_present::{GameStage, Look, Rehearsal, Scene, Scenes};

use crate::flags::Export;
use crate::game::Authored;
use crate::game::{GameAdapter, scene_file};
use crate::output::{Exit, Failure, Outcome};
use crate::output::{Report, count};
use crate::story::Story;
use crate::text::{Node, comments};
use crate::writing::subtitles::{self, Format};
use crate::writing::{Cue, recording};
use crate::{LoadError, LoadedMap};

const CAPTION_HOLD: Duration = Duration::from_secs(2);

/// A file's bytes, and a few words on what it holds.
type Made = (Vec<u8>, String);

pub(crate) fn run<K: GameAdapter>(adapter: &K, arguments: &Export) -> Outcome {
    let source = K::open(&arguments.map)?;
    let kind = super::extension(&arguments.out);
    let is_po = matches!(kind.as_str(), "po" | "pot");
    // A map may name the very translation that is about to be made.
    let authored =
        Authored::read(adapter, &source, &arguments.map, &mut |name| match K::open_beside(&arguments.map, name) {
            Err(error) if is_po && error.kind() == io::ErrorKind::NotFound && name.ends_with(".po") => {
                Ok(Source::new(name, ""))
            }
            opened => opened,
        })?;
    let scenes = authored.scenes();
    let only = arguments.scene.as_deref().map(|id| super::choose_scene(scenes, Some(id))).transpose()?;
    let picks = |scene: &Scene| only.is_none_or(|only| only.id() == scene.id());
    if (arguments.fps.is_some() || !arguments.answers.is_empty()) && kind != "glb" {
        return Err(Exit::BadInput.because("--fps and --answer are for a .glb file"));
    }
    let (text, remark) = match (kind.as_str(), arguments.bake) {
        ("srt" | "vtt" | "po" | "pot" | "csv" | "dot" | "glb", true) => {
            return Err(Exit::BadInput.because(format!("--bake writes TOML, not a .{kind} file")));
        }
        ("csv", _) => return write_new(arguments, for_actors(arguments, scenes, picks)?),
        ("dot", _) if only.is_some() => {
            return Err(Exit::BadInput.because("a story is the whole map's. Leave out --scene"));
        }
        ("dot", _) => return write_new(arguments, story::<K>(&authored, &source)?),
        ("glb", _) => {
            return write_new(
                arguments,
                match &authored {
                    Authored::Map(map) => filmed::<K>(arguments, map)?,
                    Authored::Scene(_) => {
                        filmed::<K::StandIn>(arguments, &scene_file::staged::<K>(&source, &arguments.map)?)?
                    }
                },
            );
        }
        ("srt" | "vtt", _) => {
            let scenes = arguments.language.require(scenes).map_err(|why| Exit::BadInput.because(why))?;
            let scene = super::choose_scene(&scenes, arguments.scene.as_deref())?;
            let scene = match &authored {
                _ if scenes.protocol() == 1 => scene.clone(),
                Authored::Map(map) => as_filmed::<K::Stage>(map, scene)?,
                Authored::Scene(_) => as_filmed::<<K::StandIn as GameAdapter>::Stage>(
                    &scene_file::staged::<K>(&source, &arguments.map)?,
                    scene,
                )?,
            };
            subtitled(arguments, &scene, if kind == "srt" { Format::Srt } else { Format::WebVtt })?
        }
        ("po" | "pot", _) => for_translators(arguments, scenes, picks)?,
        (_, true) => {
            let baked = scenes.bake(&source, picks);
            let baked = baked.ok_or_else(|| Exit::Fault.because(format!("{} cannot be rewritten", source.name())))?;
            let baked = comments::keeping_those_of(source.text(), baked);
            let is_in_place = matches!((arguments.out.canonicalize(), arguments.map.canonicalize()), (Ok(out), Ok(map)) if out == map);
            if !is_in_place && !arguments.force {
                super::refuse_to_replace(&arguments.out, baked.as_bytes())?;
            }
            let remark = if baked == source.text() { ", unchanged: there is no conversation to bake" } else { "" };
            (baked, remark.into())
        }
        _ => {
            return Err(Exit::BadInput.because(
                "--out must end in .srt, .vtt or .po, or in .csv, .dot or .glb. For a TOML file, add --bake",
            ));
        }
    };
    write(arguments, text.as_bytes(), &remark)
}

fn write(arguments: &Export, bytes: &[u8], remark: &str) -> Outcome {
    super::write(&arguments.out, bytes)?;
    Report::new(false).text(&format!("Wrote {}{remark}.", arguments.out.display()));
    Ok(Exit::Success)
}

fn write_new(arguments: &Export, (bytes, remark): Made) -> Outcome {
    if !arguments.force {
        super::refuse_to_replace(&arguments.out, &bytes)?;
    }
    write(arguments, &bytes, &format!(": {remark}"))
}

fn for_actors(arguments: &Export, scenes: &Scenes, picks: impl Fn(&Scene) -> bool) -> Result<Made, Failure> {
    let spoken = arguments.language.require(scenes).map_err(|why| Exit::BadInput.because(why))?;
    let [source, dubbed] = [scenes, &spoken].map(|scenes| scenes.iter().next().and_then(Scene::language));
    let pairs = scenes.iter().zip(spoken.iter()).filter(|(scene, _)| picks(scene));
    let (text, lines) =
        recording::script(pairs, dubbed.filter(|_| dubbed != source)).map_err(|why| Exit::Fault.because(why))?;
    Ok((text.into_bytes(), count(lines, "line")))
}

fn story<K: GameAdapter>(authored: &Authored, source: &Source) -> Result<Made, LoadError> {
    let findings = match authored {
        Authored::Map(map) => intercut_present::check::<K::Stage>(map.setup().scenario(), map.scenes())?,
        Authored::Scene(scenes) => intercut_present::check_alone(scenes),
    };
    let story = Story::of(&Node::parse(source.text()), authored.scenes(), K::TRIGGERS, &findings);
    let remark = format!("{}, {}", count(authored.scenes().iter().len(), "scene"), count(findings.len(), "warning"));
    Ok((story.to_dot().into_bytes(), remark))
}

#[cfg(feature = "window")]
fn filmed<K: GameAdapter>(arguments: &Export, map: &LoadedMap) -> Result<Made, Failure> {
    const WINDOW: [u32; 2] = [1920, 1080];
    let (scenario, scene) = (map.setup().scenario(), super::choose_scene(map.scenes(), arguments.scene.as_deref())?);
    let fps = arguments.fps.map_or(24.0, |fps| fps.0);
    if fps > 240.0 {
        return Err(Exit::BadInput.because("a .glb has at most 240 keyframes a second"));
    }
    let answers = arguments.answers.in_scenario(scenario)?;
    let mut rehearsal = Rehearsal::<K::Stage>::answering(scenario, scene, &answers).map_err(LoadError::from)?;
    // A prop that has a name is among the scenery already.
    let living = if map.units.is_empty() { map.cast.spellings() } else { &map.units };
    let first = scene.actors().chain(scene.subjects().filter(|name| living.iter().any(|it| it == name)));
    let names: Names = first.chain(living.iter().chain(scene.rule().roles()).map(String::as_str)).collect();
    let (mut set, frames) =
        (crate::interchange::set::FilmSet::default(), (scene.length().as_secs_f64() * fps - 1e-6).ceil() as u32);
    let mut time = 0.0;
    for number in 0..frames {
        time = f64::from(number) / fps;
        let (frame, stage) = rehearsal.frame(time, WINDOW);
        set.add(time as f32, &frame, stage, names.spellings());
    }
    let bytes = set.to_glb(scene.id(), rehearsal.frame(time, WINDOW).1).map_err(|why| Exit::Fault.because(why))?;
    Ok((bytes, format!("{} at {fps} a second", count(frames as usize, "frame"))))
}

#[cfg(not(feature = "window"))]
#[allow(clippy::extra_unused_type_parameters, reason = "it stands in for one that films")]
fn filmed<K: GameAdapter>(_: &Export, _: &LoadedMap) -> Result<Made, Failure> {
    Err(Exit::BadInput.because("glTF needs a build with the feature `window`"))
}

/// A scene with its names filled in and its conditions settled, as `render` shows it.
fn as_filmed<S: GameStage>(map: &LoadedMap, scene: &Scene) -> Result<Scene, LoadError> {
    let mut rehearsal = Rehearsal::<S>::new(map.setup().scenario(), scene)?;
    Ok(rehearsal.frame(0.0, [1920, 1080]).0.scene().unwrap_or(scene).clone())
}

fn subtitled(arguments: &Export, scene: &Scene, format: Format) -> Result<(String, String), Failure> {
    let lines = scene.lines().iter().filter(|line| !line.text().trim().is_empty()).map(|line| Cue {
        speaker: line.speaker_label().map(String::from),
        look: line.look(),
        id: line.id().map(String::from),
        ..Cue::new([line.at(), line.until()], line.text().into())
    });
    let captions = scene.sounds().iter().filter(|_| arguments.captions).filter_map(|sound| {
        let text = format!("[{}]", sound.caption()?);
        let until = scene.length().min(sound.at() + CAPTION_HOLD);
        Some(Cue { look: Look::Caption, ..Cue::new([sound.at(), until], text) })
    });
    let mut cues: Vec<_> = lines.chain(captions).collect();
    cues.sort_by_key(|cue| cue.at);
    if cues.is_empty() {
        return Err(Exit::BadInput.because(format!("scene `{}` has no lines", scene.id())));
    }
    let losses: std::collections::BTreeSet<_> = cues.iter().flat_map(|cue| subtitles::losses(cue, format)).collect();
    for loss in losses {
        let remedy = if format == Format::Srt {
            "WebVTT keeps any name"
        } else {
            "Give it one that is no number, and has no `->`"
        };
        super::warn(&format!("`import` will not find {loss} in {}. {remedy}", arguments.out.display()));
    }
    Ok((subtitles::write(&cues, format), format!(": {}", count(cues.len(), "cue"))))
}

fn for_translators(
    arguments: &Export,
    scenes: &Scenes,
    picks: impl Fn(&Scene) -> bool,
) -> Result<(String, String), Failure> {
    let (out, language) = (&arguments.out, arguments.language.name());
    let there = out.is_file().then(|| Source::open(out)).transpose();
    let there = there.map_err(|error| LoadError::Unreadable(out.clone(), error))?;
    let earlier = there.as_ref().or(language.and_then(|language| scenes.translation_file(language)));
    let text = scenes.to_po(picks, language, earlier).map_err(|errors| {
        Exit::BadInput.because(format!("{} is left as it is, since it has errors:\n\n{errors}", out.display()))
    })?;
    let texts = count(text.lines().filter(|line| line.starts_with("msgctxt")).count(), "text");
    Ok((text, format!(": {texts}{}", if there.is_some() { ". The translations in it are kept" } else { "" })))
}
