//! Brings on a scene that a map never reaches without orders.

use std::collections::BTreeMap;

use intercut_present::Scene;
use intercut_present::read::Names;
use intercut_sim::skirmish::story::{Performer, STORY_RULES, Story, StoryAction, StoryTrigger, StoryWhen};
use intercut_sim::skirmish::{Action, Map, Name, Skirmish, When};
use intercut_sim::{Scenario, Simulation, Tick};

/// Once the map has done all that it does by itself, this fires the triggers that bring on the scene's subjects and its
/// cast, and then the one that plays it.
pub(super) fn force(original: &Scenario, map: &Map, scene: &Scene, marks: &BTreeMap<String, Tick>) -> Option<Scenario> {
    let mut story: Story = super::cast::story(&Simulation::<Skirmish>::start(original).ok()?);
    let plays = |action: &StoryAction| action.scene_played() == Some(scene.id());
    let own = story.triggers.iter().position(|trigger| trigger.actions.iter().any(plays))?;
    let name_of = |name: Name| map.names[name.0 as usize].as_str();
    let cast = story.triggers[own].actions.iter().flat_map(|action| match action {
        StoryAction::Play(play) if plays(action) => &play.cast[..],
        _ => &[],
    });
    let cast = cast
        .filter_map(|(_, performer)| if let Performer::Unit(name) = performer { Some(name_of(*name)) } else { None });
    let dying = match story.triggers[own].when {
        StoryWhen::Basic(When::Dies(name)) | StoryWhen::Dies { name, .. } => Some(name),
        _ => None,
    };
    let subjects: Names = scene.subjects().chain(cast).chain(dying.map(name_of)).collect();
    let brings_on_a_subject = |trigger: &StoryTrigger| {
        let spawned = trigger.actions.iter().filter_map(|action| match action {
            StoryAction::Basic(Action::Spawn(squad)) => squad.name,
            _ => None,
        });
        let mut names = spawned.chain(trigger.when.names_given().into_iter().flatten());
        !marks.contains_key(&trigger.label) && names.any(|name| subjects.find(name_of(name)).is_some())
    };
    let needed =
        (0..story.triggers.len()).filter(|index| *index != own && brings_on_a_subject(&story.triggers[*index]));
    let forced: Vec<usize> = needed.chain([own]).collect();
    for (index, tick) in forced.into_iter().zip(marks.values().max().map_or(0, |last| last.get())..) {
        story.triggers[index].forced_on = Some(Tick::new(tick));
    }
    // A scene about a death is filmed with its unit dead. That must not set the trigger off again.
    if let Some(name) = dying {
        story.triggers[own].actions.insert(0, StoryAction::Kill(name));
        story.triggers[own].repeat = false;
    }
    // A rehearsal goes on whoever wins.
    for trigger in &mut story.triggers {
        trigger.actions.retain(|action| !matches!(action, StoryAction::Basic(Action::Win(_))));
    }
    let scenario = story.scenario(map, original.game().rules() >= STORY_RULES).ok()?.with_seed(original.seed());
    let scenario = original.seats().iter().cloned().fold(scenario, Scenario::with_seat);
    Some(scenario.with_scenes(original.scenes().to_vec()))
}

/// Whether the clock alone will set off any trigger after this tick.
pub(super) fn has_timers(story: &Story, now: Tick) -> bool {
    story.triggers.iter().any(|trigger| {
        let is_timed =
            matches!(trigger.when, StoryWhen::Basic(When::Time(wait)) if trigger.repeat || Tick::ZERO + wait > now);
        is_timed || trigger.forced_on > Some(now)
    })
}
