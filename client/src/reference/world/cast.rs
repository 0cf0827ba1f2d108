//! What the map's triggers make of its scenes' beats, options, roles and values, and what those who are cast are called.

use intercut_present::ScenePart;
use intercut_sim::Simulation;
use intercut_sim::skirmish::story::{Story, StoryAction, StoryWhen};
use intercut_sim::skirmish::{Skirmish, UnitKind};

/// All of a match's triggers.
pub(super) fn story(sim: &Simulation<Skirmish>) -> Story {
    Story::whole(sim.setup(), sim.setup_extension().expect("the match started from it"))
}

/// What someone is called who has no name of their own.
pub(crate) fn kind_label(kind: UnitKind) -> &'static str {
    match kind {
        UnitKind::Dwarf => "Dwarf",
        UnitKind::Goblin => "Goblin",
        UnitKind::Archer => "Archer",
        UnitKind::Buggy => "Buggy",
    }
}

pub(super) fn uses(story: &Story, id: &str, part: ScenePart<'_>) -> Option<bool> {
    let mut whens = story.triggers.iter().map(|trigger| &trigger.when);
    let mut plays = story.actions().filter_map(|action| match action {
        StoryAction::Play(play) if play.scene == id => Some(play),
        _ => None,
    });
    Some(match part {
        ScenePart::Beat(beat) => whens.any(|when| {
            matches!(when, StoryWhen::Beat { name, scene } if name == beat && scene.as_ref().is_none_or(|it| it == id))
        }),
        ScenePart::Option(answer) => whens.any(|when| {
            matches!(when, StoryWhen::Answered { scene, option } if scene == id && option.as_ref().is_none_or(|it| it == answer))
        }),
        ScenePart::Role(role) => plays.any(|play| play.cast.iter().any(|cast| cast.0 == role)),
        ScenePart::Value(value) => plays.any(|play| play.values.iter().any(|given| given.0 == value)),
        _ => return None,
    })
}
