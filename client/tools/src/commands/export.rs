//! `export`.

use std::io;
use std::time::Duration;

use intercut_present::read::Source;
use intercut_present::{GameStage, Look, Rehearsal, Scene, Scenes};

use crate::flags::Export;
use crate::game::Authored;
use crate::game::{GameAdapter, scene_file};
use crate::output::{Exit, Failure, Outcome};
use crate::output::{Report, count};
use crate::writing::Cue;
use crate::writing::subtitles::{self, Format};
use crate::{LoadError, LoadedMap};

const CAPTION_HOLD: Duration = Duration::from_secs(2);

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
    let (text, remark) = match (kind.as_str(), arguments.bake) {
        ("srt" | "vtt" | "po" | "pot", true) => {
            return Err(Exit::BadInput.because(format!("--bake writes TOML, not a .{kind} file")));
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
            let is_in_place = matches!((arguments.out.canonicalize(), arguments.map.canonicalize()), (Ok(out), Ok(map)) if out == map);
            if !is_in_place && !arguments.force {
                super::refuse_to_replace(&arguments.out, &baked)?;
            }
            let remark = if baked == source.text() { ", unchanged: there is no conversation to bake" } else { "" };
            (baked, remark.into())
        }
        _ => return Err(Exit::BadInput.because("--out must end in .srt, .vtt or .po. For a TOML file, add --bake")),
    };
    super::write(&arguments.out, &text)?;
    Report::new(false).text(&format!("Wrote {}{remark}.", arguments.out.display()));
    Ok(Exit::Success)
}

/// A scene with its names filled in and its conditions settled, as `render` shows it.
fn as_filmed<S: GameStage>(map: &LoadedMap, scene: &Scene) -> Result<Scene, LoadError> {
    let mut rehearsal = Rehearsal::<S>::new(map.setup().scenario(), scene)?;
    Ok(rehearsal.frame(0.0, [1920, 1080]).0.scene().unwrap_or(scene).clone())
}

fn subtitled(arguments: &Export, scene: &Scene, format: Format) -> Result<(String, String), Failure> {
    let lines = scene.lines().iter().filter(|line| !line.text().trim().is_empty()).map(|line| Cue {
        at: line.at(),
        until: line.until(),
        speaker: line.speaker_label().map(String::from),
        text: line.text().into(),
        look: line.look(),
        id: line.id().map(String::from),
    });
    let captions = scene.sounds().iter().filter(|_| arguments.captions).filter_map(|sound| {
        let text = format!("[{}]", sound.caption()?);
        let until = scene.length().min(sound.at() + CAPTION_HOLD);
        Some(Cue { at: sound.at(), until, speaker: None, text, look: Look::Caption, id: None })
    });
    let mut cues: Vec<_> = lines.chain(captions).collect();
    cues.sort_by_key(|cue| cue.at);
    if cues.is_empty() {
        return Err(Exit::BadInput.because(format!("scene `{}` has no lines", scene.id())));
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
