//! Warnings about what a scene offers and its game never takes up: beats, options, roles, and its turn to play.

use std::collections::{BTreeMap, BTreeSet};

use intercut_sim::{Change, EndReason, Game, Scenario, SceneRule, SetupError, Simulation, StateHash, Tick};

use super::Warning;
use crate::read::Finding;
use crate::rehearsal::run::{Audience, Run};
use crate::{GameStage, Scene, ScenePart};

/// What the runs in which everyone watches have shown, by scene.
#[derive(Default)]
pub(super) struct Sightings(BTreeMap<String, Seen>);

#[derive(Default)]
struct Seen {
    has_started: bool,
    has_expired: bool,
    cast: BTreeSet<usize>,
    /// The first time that each beat came and each option won: the tick, who was watching, and what the game made of it.
    beats: BTreeMap<String, (Tick, Audience, Reaction)>,
    answers: BTreeMap<String, (Tick, Audience, Reaction)>,
}

/// All that a game can do on a tick: its state, its marks, and the scenes that it has going.
type Reaction = (StateHash, Vec<String>, Vec<u32>, bool);

fn reaction<G: Game>(sim: &Simulation<G>) -> Reaction {
    let playings = sim.ledger().playings().iter().chain(sim.ledger().waiting()).map(|playing| playing.id().get());
    (sim.game_hash(), sim.marks().to_vec(), playings.collect(), sim.is_finished())
}

impl Sightings {
    pub(super) fn see<G: Game>(&mut self, run: &Run<G>) {
        let now = || (run.sim.tick(), run.audience.clone(), reaction(&run.sim));
        for change in run.sim.ledger().changes() {
            match change {
                Change::Started(playing) => {
                    let seen = self.of(playing.scene().id());
                    seen.has_started = true;
                    seen.cast.extend((0..).zip(playing.cast()).filter_map(|(role, subject)| subject.map(|_| role)));
                }
                Change::Ended(ending) => self.of(ending.scene()).has_expired |= ending.reason() == EndReason::Expired,
                Change::Beat(beat) => _ = self.of(beat.scene()).beats.entry(beat.name().into()).or_insert_with(now),
                Change::Answered(it) => _ = self.of(it.scene()).answers.entry(it.option().into()).or_insert_with(now),
                _ => {}
            }
        }
    }

    pub(super) fn always_expires(&self, scene: &Scene) -> bool {
        self.0.get(scene.id()).is_some_and(|seen| seen.has_expired && !seen.has_started)
    }

    /// `scenario` is the one in which the scene was played.
    pub(super) fn check<S: GameStage>(
        &self,
        scenario: &Scenario,
        sim: &Simulation<S::Game>,
        scene: &Scene,
    ) -> Result<Vec<Finding>, SetupError> {
        let (id, unseen) = (scene.id(), Seen::default());
        let seen = self.0.get(id).unwrap_or(&unseen);
        let mut findings = Vec::new();
        let mut names = BTreeSet::new();
        for beat in scene.beats.iter().filter(|beat| names.insert(&beat.name)) {
            let is_heard = match (S::uses(sim, id, ScenePart::Beat(&beat.name)), seen.beats.get(&beat.name)) {
                (Some(is_heard), _) => is_heard,
                (None, Some((tick, audience, with))) => {
                    let twin = without_beat(scenario, id, &beat.name);
                    reaction_on::<S::Game>(*tick, &twin, audience)? != *with
                }
                (None, None) => true,
            };
            let message =
                format!("nothing hears the beat `{}` of scene `{id}`. Give it a trigger, or remove it", beat.name);
            findings.extend(Warning::UnheardBeat.at(scene, &beat.place, Some(beat.at), message).filter(|_| !is_heard));
        }
        let options = scene.ask.iter().flat_map(|ask| &ask.options);
        let is_asked_in_vain = options.clone().any(|it| S::uses(sim, id, ScenePart::Option(&it.id)).is_none())
            && makes_no_difference::<S::Game>(scenario, id, seen)?;
        for option in options.filter(|it| !S::uses(sim, id, ScenePart::Option(&it.id)).unwrap_or(!is_asked_in_vain)) {
            let message = format!(
                "nothing hears the answer `{}` of scene `{id}`, so choosing it does nothing. Give it a trigger",
                option.id
            );
            findings.extend(Warning::UnheardOption.at(scene, &option.place, scene.asked_at, message));
        }
        for (index, role) in scene.rule.roles().iter().enumerate() {
            let is_cast =
                S::uses(sim, id, ScenePart::Role(role)).unwrap_or(!seen.has_started || seen.cast.contains(&index));
            let message = format!(
                "the role `{role}` of scene `{id}` is never cast. Cast it where the scene is played, or remove it"
            );
            findings.extend(Warning::UncastRole.at(scene, &scene.place, None, message).filter(|_| !is_cast));
        }
        let message = format!(
            "scene `{id}` expires before its turn comes, each time that everyone watches what is ahead of it. Raise its `expires` or its `priority`"
        );
        findings.extend(
            Warning::AlwaysExpires.at(scene, &scene.place, None, message).filter(|_| self.always_expires(scene)),
        );
        Ok(findings)
    }

    fn of(&mut self, scene: &str) -> &mut Seen {
        self.0.entry(scene.into()).or_default()
    }
}

/// Whether the game does the same for every option, when each wins on the same tick.
fn makes_no_difference<G: Game>(scenario: &Scenario, scene: &str, seen: &Seen) -> Result<bool, SetupError> {
    let Some((tick, audience, first)) =
        seen.answers.values().min_by_key(|answer| answer.0).filter(|_| seen.answers.len() > 1)
    else {
        return Ok(false);
    };
    for option in seen.answers.keys() {
        let mut audience = audience.clone();
        audience.votes.push((Some(scene.into()), option.clone()));
        if reaction_on::<G>(*tick, scenario, &audience)? != *first {
            return Ok(false);
        }
    }
    Ok(true)
}

fn reaction_on<G: Game>(tick: Tick, scenario: &Scenario, audience: &Audience) -> Result<Reaction, SetupError> {
    Ok(reaction(&Run::<G>::new(scenario, audience.clone())?.play(|run| run.sim.tick() < tick).sim))
}

/// The same scenario, but one scene lacks the beats of a name. A game that does the same in both does not hear them.
fn without_beat(scenario: &Scenario, scene: &str, name: &str) -> Scenario {
    let twin =
        Scenario::from_encoded(scenario.game().clone(), scenario.encoded_setup().into()).with_seed(scenario.seed());
    let scenes = scenario
        .scenes()
        .iter()
        .map(|rule| if rule.id() == scene { rule_without_beat(rule, name) } else { rule.clone() });
    scenario.seats().iter().cloned().fold(twin, Scenario::with_seat).with_scenes(scenes)
}

fn rule_without_beat(rule: &SceneRule, name: &str) -> SceneRule {
    let twin = SceneRule::new(rule.id(), rule.length())
        .with_skippable(rule.skippable())
        .with_transmission(rule.is_transmission())
        .with_reader_limit(rule.reader_limit());
    let beats = rule.beats().iter().filter(|beat| beat.name() != name);
    let twin = beats.fold(twin, |twin, beat| twin.with_beat(beat.at(), beat.name()));
    let twin = rule.question().cloned().into_iter().fold(twin, SceneRule::with_question);
    rule.values().iter().fold(rule.roles().iter().fold(twin, SceneRule::with_role), SceneRule::with_value)
}
