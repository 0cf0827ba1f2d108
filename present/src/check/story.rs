//! Warnings that come from playing the game with each answer: skip traps, and scenes that cut in on unskippable ones.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use intercut_sim::{Change, Game, Playing, Scenario, SetupError, Tick};

use super::Warning;
use super::parts::Sightings;
use crate::read::Finding;
use crate::rehearsal::run::{Audience, Bookmark, Run, Skipping};
use crate::time::{shown, time_of};
use crate::{Scene, Scenes};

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
    pub(super) fn explore<G: Game>(
        &mut self,
        scenario: &Scenario,
        audience: &Audience,
        only: Option<&Scene>,
    ) -> Result<Vec<Run<G>>, SetupError> {
        let mut runs = vec![self.compare(scenario, Run::new(scenario, audience.clone())?, only)?];
        while let Some((bookmark, audience)) = self.untried.pop_front() {
            let mut branch = Run::new(scenario, audience)?;
            branch.go_to(bookmark)?;
            runs.push(self.compare(scenario, branch, only)?);
        }
        Ok(runs)
    }

    /// Plays a run in which everyone watches, and compares it with one in which they vote alike and skip.
    fn compare<G: Game>(
        &mut self,
        scenario: &Scenario,
        run: Run<G>,
        only: Option<&Scene>,
    ) -> Result<Run<G>, SetupError> {
        let mut watched = self.play(run, only.is_none(), true);
        let audience = watched.audience.clone();
        let skipping = |skips: Skipping| Run::<G>::new(scenario, audience.skipping(skips));
        let skips = only.map_or(Skipping::Everything, |scene| Skipping::Scene(scene.id().into()));
        let mut skipped = self.play(skipping(skips)?, only.is_none(), false);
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

    fn play<G: Game>(&mut self, run: Run<G>, is_natural: bool, is_watched: bool) -> Run<G> {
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
            true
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
