//! Brings on a scene that a map never reaches without orders.

use std::collections::BTreeMap;

use intercut_present::Scene;
use intercut_present::read::Names;
use intercut_sim::skirmish::{Action, Map, Skirmish, Trigger, When};
use intercut_sim::{Scenario, Tick};

/// Once the map has done all that it does by itself, this fires the triggers that bring on the scene's subjects, and
/// then the one that plays it.
pub(super) fn force(original: &Scenario, map: &Map, scene: &Scene, marks: &BTreeMap<String, Tick>) -> Option<Scenario> {
    let plays = |action: &Action| matches!(action, Action::Play { scene: played, .. } if played == scene.id());
    let own = map.triggers.iter().position(|trigger| trigger.actions.iter().any(plays))?;
    let subjects: Names = scene.subjects().collect();
    let brings_on_a_subject = |trigger: &Trigger| {
        let called = if let When::Enters { call_it, .. } = trigger.when { call_it } else { None };
        let spawned = trigger
            .actions
            .iter()
            .filter_map(|action| if let Action::Spawn(squad) = action { squad.name } else { None });
        !marks.contains_key(&trigger.label)
            && spawned.chain(called).any(|name| subjects.find(&map.names[name.0 as usize]).is_some())
    };
    let needed = (0..map.triggers.len()).filter(|index| *index != own && brings_on_a_subject(&map.triggers[*index]));
    let mut forced = map.clone();
    for (index, tick) in needed.chain([own]).zip(marks.values().max().map_or(0, |last| last.get())..) {
        forced.triggers[index].forced_on = Some(Tick::new(tick));
    }
    // A rehearsal goes on whoever wins.
    forced.triggers.iter_mut().for_each(|trigger| trigger.actions.retain(|action| !matches!(action, Action::Win(_))));
    let scenario = Scenario::new::<Skirmish>(&forced).ok()?.with_seed(original.seed());
    let scenario = original.seats().iter().cloned().fold(scenario, Scenario::with_seat);
    Some(scenario.with_scenes(original.scenes().to_vec()))
}
