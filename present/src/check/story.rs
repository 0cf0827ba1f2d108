//! Warnings that come from playing the game: skip traps, and scenes that cut in on unskippable ones.

use std::collections::BTreeMap;

use intercut_sim::{
    Change, Game, Playing, Scenario, Seat, SetupError, Simulation, Start, Step, TICKS_PER_SECOND, Tick,
};

use super::Warning;
use crate::read::Finding;
use crate::rehearsal::Run;
use crate::scene::timing::shown;
use crate::{GameStage, Scene, Scenes, Stage, Subjects};

pub(super) struct Story<'a> {
    scenes: &'a Scenes,
    /// By warning and by what it is about, so that several runs report each once.
    found: BTreeMap<(Warning, String), Option<Finding>>,
}

fn when(tick: Tick) -> String {
    shown(f64::from(tick.get()) / f64::from(TICKS_PER_SECOND))
}

impl<'a> Story<'a> {
    pub(super) fn new(scenes: &'a Scenes) -> Self {
        Self { scenes, found: BTreeMap::new() }
    }

    pub(super) fn findings(self) -> impl Iterator<Item = Finding> {
        self.found.into_values().flatten()
    }

    /// Compares a run in which everyone watches with one in which everyone skips, and gives the first. In a scenario
    /// that was forced to reach a scene, only that scene is skipped, and only that scene can interrupt.
    pub(super) fn compare<G: Game>(&mut self, scenario: &Scenario, only: Option<&Scene>) -> Result<Run<G>, SetupError> {
        let watched = self.play::<G>(scenario, only.is_none(), |_| false)?;
        let skipped = self.play::<G>(scenario, only.is_none(), |id| only.is_none_or(|scene| scene.id() == id))?;
        let differs = |mark: &String, run: &Run<G>| watched.marks.contains_key(mark) != run.marks.contains_key(mark);
        let traps: Vec<_> =
            watched.marks.iter().chain(&skipped.marks).filter(|(mark, _)| differs(mark, &skipped)).collect();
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
            .map(|scene| Ok((scene, Run::<G>::of(scenario, |id| id == scene.id(), |_| true)?)));
        let suspects: Vec<_> = suspects.collect::<Result<_, SetupError>>()?;
        for (mark, tick) in traps {
            let Some((scene, _)) = suspects.iter().find(|(_, run)| differs(mark, run)).or(suspects.first()) else {
                continue;
            };
            let (does, does_not) =
                if watched.marks.contains_key(mark) { ("watches", "skips") } else { ("skips", "watches") };
            let message = format!(
                "`{mark}` fires at {} when everyone {does} scene `{}`, but never when everyone {does_not} it. \
                 Let it follow the scene's end, whatever the reason and the time",
                when(*tick),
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

    fn play<G: Game>(
        &mut self,
        scenario: &Scenario,
        is_natural: bool,
        skips: impl Fn(&str) -> bool,
    ) -> Result<Run<G>, SetupError> {
        // The unskippable playings, as they stood before each change.
        let mut protected: Vec<Playing> = Vec::new();
        Run::of(scenario, skips, |run| {
            for change in run.sim.ledger().changes().iter().filter(|_| is_natural) {
                match change {
                    Change::Ended(ending) if ending.replaced_by().is_none() => {
                        protected.retain(|it| it.id() != ending.playing().id())
                    }
                    Change::Started(playing) => {
                        let victims =
                            protected.extract_if(.., |older| !(older.audience() & playing.audience()).is_empty());
                        victims.for_each(|victim| self.interrupts(playing, &victim));
                        protected.extend((!playing.scene().skippable()).then(|| playing.clone()));
                    }
                    _ => {}
                }
            }
            true
        })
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

/// A game in which nothing happens, on a stage with nothing on it.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Nowhere;

impl Nowhere {
    pub(super) fn scenario() -> Result<Scenario, SetupError> {
        Ok(Scenario::new::<Self>(&())?.with_seat(Seat::human("")))
    }
}

impl Game for Nowhere {
    const NAME: &'static str = "nowhere";
    const RULES: u32 = 1;
    type Setup = ();
    type Order = ();
    type Cache = ();

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self)
    }

    fn step(&mut self, _: &mut (), _: &mut Step<'_, Self>) {}
}

impl Stage for Nowhere {
    fn subjects(&self, _: &str, _: &mut Subjects) {}
}

impl GameStage for Nowhere {
    type Game = Self;

    fn new(_: &Simulation<Self>) -> Self {
        Self
    }

    fn capture(&mut self, _: &Simulation<Self>) {}
}
