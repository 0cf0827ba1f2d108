//! Plays a game with nobody at the controls, for an audience that reads at reading speed.

use std::collections::BTreeMap;

use intercut_sim::{
    Change, Game, Ledger, Playing, Record, Scenario, SetupError, Simulation, TICKS_PER_SECOND, Tick, ViewerAction,
    ViewerCommand,
};

/// How long a game is played in the hope that something happens: ten minutes.
const PATIENCE: Tick = Tick::new(600 * TICKS_PER_SECOND);

/// A run that lacks something which another had gets this long outside scenes, and the second in all.
const FREE_PATIENCE: u32 = 660 * TICKS_PER_SECOND;
const UTMOST_PATIENCE: Tick = Tick::new(3 * 3600 * TICKS_PER_SECOND);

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
    /// The ticks on which no scene was playing.
    free_ticks: u32,
}

/// Where a run stood, for another audience to go on from.
#[derive(Clone)]
pub(crate) struct Bookmark {
    snapshot: Vec<u8>,
    marks: BTreeMap<String, Tick>,
    starts: BTreeMap<String, Tick>,
    free_ticks: u32,
}

impl<G: Game> Run<G> {
    pub(crate) fn new(scenario: &Scenario, audience: Audience) -> Result<Self, SetupError> {
        Ok(Self {
            sim: Simulation::start(scenario)?,
            audience,
            marks: BTreeMap::new(),
            starts: BTreeMap::new(),
            free_ticks: 0,
        })
    }

    /// One that goes on from a bookmark, or else from the start.
    pub(crate) fn from(
        scenario: &Scenario,
        audience: Audience,
        bookmark: Option<&Bookmark>,
    ) -> Result<Self, SetupError> {
        let mut run = Self::new(scenario, audience)?;
        if let Some(bookmark) = bookmark {
            run.go_to(bookmark.clone())?;
        }
        Ok(run)
    }

    /// Plays up to another run's tick, and says whether they are then in the same state.
    pub(crate) fn meets(&mut self, other: &Self) -> bool {
        while self.sim.next_tick() < other.sim.next_tick() && !self.sim.is_finished() {
            self.step();
        }
        self.sim.hash() == other.sim.hash()
    }

    pub(crate) fn bookmark(&self) -> Bookmark {
        Bookmark {
            snapshot: self.sim.snapshot().to_vec(),
            marks: self.marks.clone(),
            starts: self.starts.clone(),
            free_ticks: self.free_ticks,
        }
    }

    pub(crate) fn go_to(&mut self, bookmark: Bookmark) -> Result<(), SetupError> {
        self.marks = bookmark.marks;
        self.starts = bookmark.starts;
        self.free_ticks = bookmark.free_ticks;
        self.sim.restore(&bookmark.snapshot).map_err(SetupError::new)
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

    /// Those of these marks that it never gets. It plays on for them, since watching scenes may only have put it behind.
    pub(crate) fn lacks<'m>(&mut self, marks: &[&'m String]) -> Result<Vec<&'m String>, SetupError> {
        let (mut lacking, bookmark) = (marks.to_vec(), self.bookmark());
        loop {
            lacking.retain(|mark| !self.marks.contains_key(*mark));
            let is_over =
                self.sim.is_finished() || self.free_ticks >= FREE_PATIENCE || self.sim.tick() >= UTMOST_PATIENCE;
            if lacking.is_empty() || is_over {
                return self.go_to(bookmark).map(|()| lacking);
            }
            self.step();
        }
    }

    pub(crate) fn until(self, scene: &str) -> Self {
        self.play(|run| !run.starts.contains_key(scene))
    }

    pub(crate) fn step(&mut self) {
        self.step_with(Vec::new());
    }

    /// With some records beside the audience's own.
    pub(crate) fn step_with(&mut self, mut records: Vec<Record>) {
        records.extend(self.audience.turn(self.sim.ledger()));
        self.sim.step(&records);
        self.free_ticks += u32::from(self.sim.ledger().is_idle());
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
