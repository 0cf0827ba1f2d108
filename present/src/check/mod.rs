//! Warnings about scenes that load, but may not play as their author meant. `docs/scenes.md` lists them.

mod film;
mod story;
mod text;

use intercut_sim::{Scenario, SetupError};

pub(crate) use text::{fits, most_characters};

use crate::read::{Finding, Findings, Level, Place};
use crate::rehearsal::Cue;
use crate::{GameStage, Rehearsal, Scene, Scenes, Seconds};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Warning {
    CrossesLine,
    SpeakerHidden,
    CameraInSolid,
    JumpCut,
    ShortShot,
    FastZoom,
    ReadingSpeed,
    Flashing,
    SkipTrap,
    Unreached,
    Interrupts,
    UnknownSpeaker,
    Script,
    Untranslated,
}

impl Warning {
    /// In the order of the variants.
    pub(crate) const NAMED: [(&'static str, Self); 14] = [
        ("crosses-line", Self::CrossesLine),
        ("speaker-hidden", Self::SpeakerHidden),
        ("camera-in-solid", Self::CameraInSolid),
        ("jump-cut", Self::JumpCut),
        ("short-shot", Self::ShortShot),
        ("fast-zoom", Self::FastZoom),
        ("reading-speed", Self::ReadingSpeed),
        ("flashing", Self::Flashing),
        ("skip-trap", Self::SkipTrap),
        ("unreached", Self::Unreached),
        ("interrupts", Self::Interrupts),
        ("unknown-speaker", Self::UnknownSpeaker),
        ("script", Self::Script),
        ("untranslated", Self::Untranslated),
    ];

    /// The finding, unless the scene allows this warning.
    fn at(self, scene: &Scene, place: &Place, time: Option<Seconds>, message: String) -> Option<Finding> {
        let (code, place, within) = (Self::NAMED[self as usize].0, place.clone(), Some((scene.id().into(), time)));
        (!scene.allowed.contains(&self)).then_some(Finding { level: Level::Warning, code, message, place, within })
    }
}

/// Plays a game with no orders, once with everyone watching and once with everyone skipping, films each of its scenes
/// at three window shapes, and gives every warning.
pub fn check<S: GameStage>(scenario: &Scenario, scenes: &Scenes) -> Result<Findings, SetupError> {
    if scenes.iter().len() == 0 {
        return Ok(Findings::default());
    }
    let mut story = story::Story::new(scenes);
    let watched = story.compare::<S::Game>(scenario, None)?;
    let mut findings = Vec::new();
    for scene in scenes.iter() {
        let cue = Cue::find::<S>(scenario, scene, &watched)?;
        if let Some(forced) = &cue.forced {
            story.compare::<S::Game>(forced, Some(scene))?;
        } else if cue.start.is_none() {
            let message = format!("nothing plays scene `{}`. Play it from a trigger, or remove it", scene.id());
            findings.extend(Warning::Unreached.at(scene, &scene.place, None, message));
        }
        findings.extend(text::check(scene).chain(film::check(scene, || Rehearsal::<S>::at(scenario, scene, &cue))?));
    }
    Ok(findings.into_iter().chain(story.findings()).chain(text::check_translations(scenes)).collect())
}

/// The warnings that need no game: the scenes are filmed on bare, flat ground with nobody on it.
pub fn check_alone(scenes: &Scenes) -> Findings {
    let findings = scenes.iter().flat_map(|scene| {
        let rehearse =
            || Rehearsal::<story::Nowhere>::at(&story::Nowhere::scenario()?, scene, &Cue { forced: None, start: None });
        text::check(scene).chain(film::check(scene, rehearse).unwrap_or_default())
    });
    findings.chain(text::check_translations(scenes)).collect()
}
