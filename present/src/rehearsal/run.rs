//! Plays a game with nobody at the controls, for an audience that reads at reading speed.

use std::collections::BTreeMap;

use intercut_sim::{
    Change, Game, Ledger, Playing, Record, Scenario, SetupError, Simulation, TICKS_PER_SECOND, Tick, ViewerAction,
    ViewerCommand,
};

/// How long a game is played in the hope that something happens: ten minutes.
const PATIENCE: Tick = Tick::new(600 * TICKS_PER_SECOND);

/// What every player does. It follows from the ledger alone, so a run can go on from any snapshot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Audience {
    /// The options that they vote for, each in one scene or else in any. The last that is on offer counts.
    pub(crate) votes: Vec<(Option<String>, String)>,
    /// A scene whose question they leave to run out.
    pub(crate) abstains_in: Option<String>,
    pub(crate) skips: Skipping,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Skipping {
    #[default]
    Nothing,
    Scene(String),
    Everything,
}

impl Audience {
    pub(crate) fn answering(options: &[String]) -> Self {
        Self { votes: options.iter().rev().map(|option| (None, option.clone())).collect(), ..Self::default() }
    }

    pub(crate) fn skipping(&self, skips: Skipping) -> Self {
        Self { skips, ..self.clone() }
    }

    /// Their records for the next tick.
    pub(crate) fn turn(&self, ledger: &Ledger) -> Vec<Record> {
        let mut turn = Vec::new();
        for playing in ledger.playings() {
            for command in self.actions(playing, ledger.next_tick()).map(|action| ViewerCommand::new(playing, action)) {
                let record = |player| match command.action() {
                    ViewerAction::Skip => Record::skip(player, playing.id()),
                    _ => Record::viewer(player, command),
                };
                turn.extend(playing.audience().iter().filter(|player| ledger.counts(*player, command)).map(record));
            }
        }
        turn
    }

    /// The index of the option that they vote for in a playing.
    pub(crate) fn vote(&self, playing: &Playing) -> Option<u8> {
        let (id, options) = (playing.scene().id(), playing.scene().question()?.options());
        let votes = self.votes.iter().rev().filter(|(scene, _)| scene.as_ref().is_none_or(|scene| scene == id));
        let mut indices = votes.filter_map(|(_, option)| options.iter().position(|it| it.id() == option));
        indices
            .find(|index| playing.offers(*index as u8) && self.abstains_in.as_deref() != Some(id))
            .map(|index| index as u8)
    }

    fn actions(&self, playing: &Playing, tick: Tick) -> impl Iterator<Item = ViewerAction> {
        let scene = playing.scene();
        let skips = match &self.skips {
            Skipping::Nothing => false,
            Skipping::Scene(id) => id == scene.id(),
            Skipping::Everything => true,
        };
        let reached = scene.stops().take_while(|(_, at)| playing.start() + *at <= tick).count() as u16;
        let reached = scene.reader_limit().map(|_| ViewerAction::Reached(reached));
        let vote = self.vote(playing).filter(|_| playing.is_asking()).map(ViewerAction::Vote);
        [skips.then_some(ViewerAction::Skip), reached, vote].into_iter().flatten()
    }
}

/// What a game does with no orders.
pub(crate) struct Run<G: Game> {
    pub(crate) sim: Simulation<G>,
    pub(crate) audience: Audience,
    /// The first tick of each mark, beat and answer, and of each scene.
    pub(crate) marks: BTreeMap<String, Tick>,
    pub(crate) starts: BTreeMap<String, Tick>,
}

/// Where a run stood, for another audience to go on from.
#[derive(Clone)]
pub(crate) struct Bookmark {
    snapshot: Vec<u8>,
    marks: BTreeMap<String, Tick>,
    starts: BTreeMap<String, Tick>,
}

impl<G: Game> Run<G> {
    pub(crate) fn new(scenario: &Scenario, audience: Audience) -> Result<Self, SetupError> {
        Ok(Self { sim: Simulation::start(scenario)?, audience, marks: BTreeMap::new(), starts: BTreeMap::new() })
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        Bookmark { snapshot: self.sim.snapshot().to_vec(), marks: self.marks.clone(), starts: self.starts.clone() }
    }

    pub(crate) fn go_to(&mut self, Bookmark { snapshot, marks, starts }: Bookmark) -> Result<(), SetupError> {
        (self.marks, self.starts) = (marks, starts);
        self.sim.restore(&snapshot).map_err(SetupError::new)
    }

    /// Plays until the game ends, ten minutes pass, or `goes_on` says no.
    pub(crate) fn play(mut self, mut goes_on: impl FnMut(&Self) -> bool) -> Self {
        loop {
            self.step();
            if !goes_on(&self) || self.sim.is_finished() || self.sim.tick() >= PATIENCE {
                return self;
            }
        }
    }

    pub(crate) fn until(self, scene: &str) -> Self {
        self.play(|run| !run.starts.contains_key(scene))
    }

    pub(crate) fn step(&mut self) {
        self.sim.step(&self.audience.turn(self.sim.ledger()));
        let now = self.sim.tick();
        for mark in self.sim.marks() {
            self.marks.entry(mark.clone()).or_insert(now);
        }
        for change in self.sim.ledger().changes() {
            match change {
                Change::Started(playing) => self.starts.entry(playing.scene().id().into()),
                Change::Beat(beat) => self.marks.entry(format!("beat {} of {}", beat.name(), beat.scene())),
                Change::Answered(answer) => {
                    self.marks.entry(format!("answer {} of {}", answer.option(), answer.scene()))
                }
                _ => continue,
            }
            .or_insert(now);
        }
    }
}
