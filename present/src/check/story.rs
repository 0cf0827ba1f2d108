//! Warnings that come from playing the game with each answer: skip traps, and scenes that cut in on unskippable ones.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use intercut_sim::{Change, Game, Playing, Scenario, SetupError, Simulation, StateHash, TICKS_PER_SECOND, Tick};

use super::Warning;
use super::parts::Sightings;
use crate::read::Finding;
use crate::rehearsal::run::{Audience, Bookmark, Run, Skipping};
use crate::time::{shown, time_of};
use crate::{GameStage, Scene, Scenes};

/// A game is asked whether it is at rest each time that it has stood still for this many ticks.
const STILL_TICKS: u32 = 2 * TICKS_PER_SECOND;

/// A scenario that was made to reach one scene, and its state just before that.
pub(super) struct Forced<'a> {
    pub(super) scene: &'a Scene,
    pub(super) before: &'a Bookmark,
}

/// Notices when a game has nothing left to do by itself.
#[derive(Default)]
struct Stillness {
    hash: Option<StateHash>,
    ticks: u32,
}

impl Stillness {
    fn is_at_rest<S: GameStage>(&mut self, sim: &Simulation<S::Game>) -> bool {
        let is_still = self.hash.replace(sim.game_hash()) == Some(sim.game_hash()) && sim.ledger().is_idle();
        self.ticks = if is_still { self.ticks + 1 } else { 0 };
        is_still && self.ticks.is_multiple_of(STILL_TICKS) && S::is_at_rest(sim)
    }
}

pub(super) struct Story<'a> {
    scenes: &'a Scenes,
    /// By warning and by what it is about, so that several runs report each once.
    found: BTreeMap<(Warning, String), Option<Finding>>,
    /// The answers that have been tried or are about to be, by scene and option.
    tried: BTreeSet<(String, String)>,
    /// Those that are about to be: where their question opened, and who votes for them.
    untried: VecDeque<(Bookmark, Audience)>,
    pub(super) sightings: Sightings,
}

fn when(tick: Tick) -> String {
    shown(time_of(tick))
}

impl<'a> Story<'a> {
    pub(super) fn new(scenes: &'a Scenes) -> Self {
        Self {
            scenes,
            found: BTreeMap::new(),
            tried: BTreeSet::new(),
            untried: VecDeque::new(),
            sightings: Sightings::default(),
        }
    }

    pub(super) fn findings(self) -> impl Iterator<Item = Finding> {
        self.found.into_values().flatten()
    }

    /// Plays the game for an audience, and then on from each question for each answer that has not been tried. It gives
    /// the runs in which everyone watches, that audience's first. In a scenario that was forced to reach a scene, only
    /// that scene is skipped, and only that scene can interrupt.
    pub(super) fn explore<S: GameStage>(
        &mut self,
        scenario: &Scenario,
        audience: &Audience,
        forced: Option<&Forced<'_>>,
    ) -> Result<Vec<Run<S::Game>>, SetupError> {
        let first = Run::from(scenario, audience.clone(), forced.map(|forced| forced.before))?;
        let mut runs = vec![self.compare::<S>(scenario, first, forced)?];
        while let Some((bookmark, audience)) = self.untried.pop_front() {
            runs.push(self.compare::<S>(scenario, Run::from(scenario, audience, Some(&bookmark))?, forced)?);
        }
        Ok(runs)
    }

    /// Plays a run in which everyone watches, and compares it with one in which they vote alike and skip.
    fn compare<S: GameStage>(
        &mut self,
        scenario: &Scenario,
        run: Run<S::Game>,
        forced: Option<&Forced<'_>>,
    ) -> Result<Run<S::Game>, SetupError> {
        let (audience, only) = (run.audience.clone(), forced.map(|forced| forced.scene));
        let skipping =
            |skips: Skipping| Run::<S::Game>::from(scenario, audience.skipping(skips), forced.map(|it| it.before));
        let mut skipped = skipping(only.map_or(Skipping::Everything, |scene| Skipping::Scene(scene.id().into())))?;
        // Once a forced scene is over and both runs are in the same state, skipping it can make no more difference. The
        // scenes that would follow are forced in their own turn.
        let mut have_met = false;
        let mut watched = self.play::<S>(run, only.is_none(), true, |watched| {
            have_met = only.is_some() && watched.sim.ledger().is_idle() && skipped.meets(watched);
            have_met
        });
        if !have_met {
            skipped = self.play::<S>(skipped, only.is_none(), false, |_| false);
        }
        let ticks: BTreeMap<_, _> = skipped.marks.clone().into_iter().chain(watched.marks.clone()).collect();
        let marks: Vec<_> = ticks.keys().collect();
        let unwatched = watched.lacks(&marks)?;
        let traps = [skipped.lacks(&marks)?, unwatched.clone()].concat();
        if traps.is_empty() {
            return Ok(watched);
        }
        // Skipping one scene at a time shows which is to blame.
        let is_suspect = |scene: &&Scene| {
            scene.rule().skippable()
                && watched.starts.contains_key(scene.id())
                && only.is_none_or(|it| it.id() == scene.id())
        };
        let suspects = self
            .scenes
            .iter()
            .filter(is_suspect)
            .map(|scene| Ok((scene, skipping(Skipping::Scene(scene.id().into()))?.lacks(&traps)?)));
        let suspects: Vec<_> = suspects.collect::<Result<_, SetupError>>()?;
        for mark in traps {
            let differs = |lacking: &[&String]| lacking.contains(&mark) != unwatched.contains(&mark);
            let Some((scene, _)) = suspects.iter().find(|(_, lacking)| differs(lacking)).or(suspects.first()) else {
                continue;
            };
            let (does, does_not) =
                if watched.marks.contains_key(mark) { ("watches", "skips") } else { ("skips", "watches") };
            let message = format!(
                "`{mark}` fires at {} when everyone {does} scene `{}`, but never when everyone {does_not} it. \
                 Let it follow the scene's end, whatever the reason and the time",
                when(ticks[mark]),
                scene.id()
            );
            self.found.entry((Warning::SkipTrap, mark.clone())).or_insert(Warning::SkipTrap.at(
                scene,
                &scene.place,
                None,
                message,
            ));
        }
        Ok(watched)
    }

    /// Plays a run until nothing more can come of it, or until it `is_enough`.
    fn play<S: GameStage>(
        &mut self,
        run: Run<S::Game>,
        is_natural: bool,
        is_watched: bool,
        mut is_enough: impl FnMut(&Run<S::Game>) -> bool,
    ) -> Run<S::Game> {
        let mut stillness = Stillness::default();
        // The unskippable playings, as they stood before each change. A transmission gives way, and loses nothing.
        let is_protected = |playing: &Playing| !playing.scene().skippable() && !playing.scene().is_transmission();
        let mut protected: Vec<Playing> =
            run.sim.ledger().playings().iter().filter(|it| is_protected(it)).cloned().collect();
        run.play(|run| {
            if is_watched {
                self.sightings.see(run);
                self.branch(run);
            }
            for change in run.sim.ledger().changes().iter().filter(|_| is_natural) {
                match change {
                    Change::Ended(ending) if ending.replaced_by().is_none() => {
                        protected.retain(|it| it.id() != ending.playing().id())
                    }
                    Change::Started(playing) => {
                        let victims =
                            protected.extract_if(.., |older| !(older.audience() & playing.audience()).is_empty());
                        for victim in victims {
                            self.interrupts(playing, &victim);
                        }
                        protected.extend(is_protected(playing).then(|| playing.clone()));
                    }
                    Change::Queued(playing) => protected.retain(|it| it.id() != playing.id()),
                    _ => {}
                }
            }
            !is_enough(run) && !stillness.is_at_rest::<S>(&run.sim)
        })
    }

    /// Notes each answer to an open question that this run will not give, and that no other has.
    fn branch<G: Game>(&mut self, run: &Run<G>) {
        for playing in run.sim.ledger().playings().iter().filter(|playing| playing.is_asking()) {
            let (scene, Some(question)) = (playing.scene().id(), playing.scene().question()) else { continue };
            let own = run.audience.vote(playing).unwrap_or(question.default_option());
            for (index, option) in (0..).zip(question.options()).filter(|(index, _)| playing.offers(*index)) {
                if self.tried.insert((scene.into(), option.id().into())) && index != own {
                    let mut audience = run.audience.clone();
                    audience.votes.push((Some(scene.into()), option.id().into()));
                    self.untried.push_back((run.bookmark(), audience));
                }
            }
        }
    }

    fn interrupts(&mut self, playing: &Playing, victim: &Playing) {
        let (Some(scene), victim) = (self.scenes.get(playing.scene().id()), victim.scene().id()) else { return };
        let (id, time) = (scene.id(), when(playing.start()));
        let message = format!(
            "at {time}, scene `{id}` takes viewers from `{victim}`, which is unskippable. Start it when `{victim}` has ended"
        );
        self.found.entry((Warning::Interrupts, format!("{id}\n{victim}"))).or_insert(Warning::Interrupts.at(
            scene,
            &scene.place,
            None,
            message,
        ));
    }
}
