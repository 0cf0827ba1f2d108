//! Warnings about scenes that load, but may not play as their author meant. `docs/scenes.md` lists them.

mod assets;
mod film;
mod nowhere;
mod parts;
mod story;
mod text;

use intercut_sim::{Scenario, SetupError};

pub use self::assets::{Assets, check_assets, unusable_file};
use self::nowhere::Nowhere;
use crate::read::Findings;
use crate::rehearsal::run::Audience;
use crate::rehearsal::{Cue, Dress};
use crate::scene::Warning;
use crate::{GameStage, Rehearsal, Scenes};

/// Plays a game with no orders, once with everyone watching and once with everyone skipping, and the same for each answer
/// to a question. It films each of its scenes at three window shapes, and gives every warning.
pub fn check<S: GameStage>(scenario: &Scenario, scenes: &Scenes) -> Result<Findings, SetupError> {
    check_answering::<S>(scenario, scenes, &[])
}

/// The same, but wherever it is not trying another answer, everyone votes for the first of these options that a
/// question offers.
pub fn check_answering<S: GameStage>(
    scenario: &Scenario,
    scenes: &Scenes,
    options: &[String],
) -> Result<Findings, SetupError> {
    explore_and_film::<S>(scenario, scenes, options, None, &mut || {})
}

/// The same, on a stage that has been dressed. It tells of each scene that it has finished with.
#[doc(hidden)]
pub fn check_dressed<S: GameStage>(
    scenario: &Scenario,
    scenes: &Scenes,
    options: &[String],
    dress: &Dress<S>,
    after_scene: &mut dyn FnMut(),
) -> Result<Findings, SetupError> {
    explore_and_film(scenario, scenes, options, Some(dress), after_scene)
}

fn explore_and_film<S: GameStage>(
    scenario: &Scenario,
    scenes: &Scenes,
    options: &[String],
    dress: Option<&Dress<S>>,
    after_scene: &mut dyn FnMut(),
) -> Result<Findings, SetupError> {
    if scenes.iter().len() == 0 {
        return Ok(Findings::default());
    }
    let mut story = story::Story::new(scenes);
    let runs = story.explore::<S>(scenario, &Audience::answering(options), None)?;
    let mut filmed = Vec::new();
    for scene in scenes.iter() {
        let natural = runs.iter().find(|run| run.starts.contains_key(scene.id())).unwrap_or(&runs[0]);
        let cue = Cue::find::<S>(scenario, scene, natural)?;
        let mut rehearsal = Rehearsal::<S>::at(scenario, scene, &cue)?;
        if let Some(forced) = cue.forced.as_ref().filter(|_| !story.sightings.always_expires(scene)) {
            story.explore::<S>(forced, &cue.audience, Some(&story::Forced { scene, before: &rehearsal.before }))?;
        }
        if let Some(dress) = dress {
            rehearsal.dress(dress.clone());
        }
        filmed.push((cue, film::check(scene, rehearsal)?));
        after_scene();
    }
    // What a scene's parts lead to is known only once every scene has been played.
    let mut findings = Vec::new();
    for (scene, (cue, film_findings)) in scenes.iter().zip(filmed) {
        if cue.forced.is_none() && cue.start.is_none() && !story.sightings.always_expires(scene) {
            let message = format!("nothing plays scene `{}`. Play it from a trigger, or remove it", scene.id());
            findings.extend(Warning::Unreached.at(scene, &scene.place, None, message));
        }
        findings.extend(story.sightings.check::<S>(cue.forced.as_ref().unwrap_or(scenario), &runs[0].sim, scene)?);
        findings.extend(text::check(scene).chain(film_findings));
    }
    Ok(findings.into_iter().chain(story.findings()).chain(text::check_translations(scenes)).collect())
}

/// The warnings that need no game: the scenes are filmed on bare, flat ground with nobody on it.
pub fn check_alone(scenes: &Scenes) -> Findings {
    let findings = scenes.iter().flat_map(|scene| {
        let film = || film::check(scene, Rehearsal::<Nowhere>::at(&Nowhere::scenario()?, scene, &Cue::default())?);
        let filmed = film().unwrap_or_default().into_iter();
        text::check(scene).chain(filmed.filter(|finding| finding.code != Warning::AbsentSubject.code()))
    });
    findings.chain(text::check_translations(scenes)).collect()
}
