//! One player in a match: a session, its presenter, and the habits that the command line gave them.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use intercut_net::{Notice, Options, OrderError, Session, SessionError, Status};
use intercut_present::read::Source;
use intercut_present::{Frame, GameStage, Hint, InputClass, Pose, Presenter, Scene, Scenes, View};
use intercut_sim::skirmish::{Order, Skirmish};
use intercut_sim::{PlayerSet, PlayingId, StateHash, Tick, Ticks};

use crate::bot::Bot;
use crate::cli::Playing;
use crate::kit::{Reference, Script};
use crate::report::{Report, plain};
use crate::screen::{Projector, Screen};
use crate::world::World;

const REMEMBERED_HASHES: usize = 200;
const REMEMBERED_MESSAGES: usize = 8;
const TICKS_PER_RELOAD: u32 = 10;

/// How much of the match a player prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Voice {
    Everything,
    /// Only the lines on their own screen. The demo's other players print no more than that.
    OwnLines,
}

pub(crate) struct Player {
    pub(crate) session: Session<Skirmish>,
    pub(crate) title: String,
    pub(crate) hints: Vec<Hint>,
    #[cfg(feature = "window")]
    pub(crate) speakers: Option<crate::sound::Speakers>,
    world: World,
    projector: RefCell<Projector>,
    /// The host's scripts: each one's name, its path, and its text as last read.
    scripts: Vec<(String, PathBuf, Option<Source>)>,
    /// The last ticks' hashes, the newest first.
    hashes: VecDeque<StateHash>,
    /// For the report, the habits and sound.
    presenter: Presenter,
    skip_after: Option<Ticks>,
    bot: Option<Bot>,
    report: Arc<Report>,
    voice: Voice,
    clock: Instant,
    /// The playing that was on this screen after the last tick, and whether it locked orders.
    showing: Option<PlayingId>,
    may_order: bool,
    has_started: bool,
    /// The latest chat and news, for a window.
    pub(crate) messages: VecDeque<Message>,
}

pub(crate) struct Message {
    pub(crate) at: Instant,
    pub(crate) text: String,
    pub(crate) is_chat: bool,
}

impl Playing {
    pub(crate) fn options(&self) -> Options {
        let options = Options::new().with_name(self.name.clone().unwrap_or_default());
        self.log.iter().fold(self.patience.into_iter().fold(options, Options::with_patience), Options::with_log)
    }
}

impl Player {
    pub(crate) fn new(session: Session<Skirmish>, habits: &Playing, report: Arc<Report>, voice: Voice) -> Self {
        let script = Script::of::<Reference>(session.setup(), session.simulation());
        if let Some(error) = script.errors.iter().next() {
            report.notice(&format!(
                "the host's scenes may not show as written: {}:{}: {}",
                error.file(),
                error.line(),
                error.message()
            ));
        }
        let scenes = habits.language.apply(&script.scenes, &report);
        Self {
            world: World::new(session.simulation()),
            projector: Projector::new(&scenes),
            scripts: Vec::new(),
            presenter: Presenter::new(scenes),
            title: script.title,
            hints: script.hints,
            #[cfg(feature = "window")]
            speakers: None,
            hashes: VecDeque::new(),
            session,
            skip_after: habits.skip_after,
            bot: habits.bot.map(Bot::new),
            report,
            voice,
            clock: Instant::now(),
            showing: None,
            may_order: true,
            has_started: false,
            messages: VecDeque::new(),
        }
    }

    pub(crate) fn scenes(&self) -> &Scenes {
        self.presenter.scenes()
    }

    pub(crate) fn screen(&self) -> Screen<'_> {
        let session = &self.session;
        let (sim, scenario, skips) = (session.simulation(), session.setup().scenario(), session.skips());
        Screen {
            sim,
            scenario,
            projector: &self.projector,
            skips,
            world: &self.world,
            seat: session.seat(),
            fraction: session.fraction(),
        }
    }

    /// The hash of a recent tick.
    pub(crate) fn hash_on(&self, tick: Tick) -> Option<StateHash> {
        self.hashes.get(self.session.simulation().tick().get().checked_sub(tick.get())? as usize).copied()
    }

    /// What ended the session, if it has failed.
    pub(crate) fn failure(&mut self) -> Option<SessionError> {
        (self.session.status() == Status::Closed).then(|| self.step().err()).flatten()
    }

    /// Makes this screen follow changes to the scripts beside the map that it was hosted from.
    pub(crate) fn watch_scripts(&mut self, map: &Path) {
        let names: BTreeSet<_> =
            self.presenter.scenes().iter().flat_map(Scene::scripts).filter(|_| map.is_file()).collect();
        let watched = names
            .into_iter()
            .map(|name| (name.into(), map.with_file_name(name), Source::open(map.with_file_name(name)).ok()));
        self.scripts = watched.collect();
    }

    fn reload_scripts(&mut self) {
        for (name, path, known) in &mut self.scripts {
            // An editor may leave the file missing or empty for a moment as it saves.
            let is_new = |source: &Source| {
                !source.text().is_empty() && known.as_ref().is_none_or(|it| it.text() != source.text())
            };
            if let Some(source) = Source::open(&path).ok().filter(is_new) {
                self.presenter.reload_script(name, &source);
                self.projector.get_mut().presenter.reload_script(name, known.insert(source));
            }
        }
    }

    /// Sets when this player skips by habit.
    pub(crate) fn skip_after(&mut self, ticks: Option<Ticks>) {
        self.skip_after = ticks;
    }

    /// Runs the next tick if it is due, and says whether it was.
    pub(crate) fn step(&mut self) -> Result<bool, SessionError> {
        let (was_finished, was_live) = (self.session.status() == Status::Finished, self.session.is_live());
        let stepped = self.session.step(self.clock.elapsed());
        while let Some(notice) = self.session.poll_notice() {
            self.take_notice(&notice);
        }
        if matches!(stepped, Ok(true)) {
            self.after_tick();
        }
        if self.session.is_live() && !was_live {
            self.enter();
        }
        if self.voice == Voice::Everything && !was_finished && self.session.status() == Status::Finished {
            let sim = self.session.simulation();
            self.report.timeline(self.session.setup().scenario(), sim.tick()).finished::<Reference>(sim);
        }
        stepped
    }

    /// Makes a request, and says whether it went. If not, the player is told why.
    pub(crate) fn ask(&mut self, request: impl FnOnce(&mut Session<Skirmish>) -> Result<(), OrderError>) -> bool {
        request(&mut self.session).map_err(|error| self.show(format!("That was not sent: {error}"), false)).is_ok()
    }

    fn show(&mut self, text: String, is_chat: bool) {
        self.messages.drain(..(self.messages.len() + 1).saturating_sub(REMEMBERED_MESSAGES));
        self.messages.push_back(Message { at: Instant::now(), text: plain(&text), is_chat });
    }

    fn take_notice(&mut self, notice: &Notice) {
        let (scenario, is_heard) = (self.session.setup().scenario(), self.voice == Voice::Everything);
        let timeline = self.report.timeline(scenario, self.session.simulation().tick());
        match notice {
            Notice::Desync(desync) if is_heard => {
                timeline.desync(desync);
                let kept = self
                    .session
                    .log_path()
                    .map(|log| format!("this machine's state on that tick is in {}", log.display()));
                kept.inspect(|kept| self.report.notice(kept));
            }
            Notice::Unsaved(why) => self.report.notice(&format!("{why}. You may not be able to return after a crash")),
            Notice::Restored(_) => self.hashes.clear(),
            _ => {}
        }
        let Some((event, fields, text)) = crate::news::describe(notice, scenario) else { return };
        is_heard.then(|| timeline.event(event, fields, &text));
        // The rest show as the connection's state.
        if matches!(notice, Notice::Chat(_) | Notice::Declined(_) | Notice::Speed(_) | Notice::Repairing(_)) {
            self.show(text, matches!(notice, Notice::Chat(_)));
        }
    }

    /// The game has caught up, perhaps in the middle of a scene.
    fn enter(&mut self) {
        let session = &self.session;
        if self.world.tick() != session.simulation().tick() {
            self.world.capture(session.simulation());
        }
        let view = View::new(session.seat(), Pose::default(), [1920, 1080]);
        if self.voice == Voice::Everything {
            let timeline = self.report.timeline(session.setup().scenario(), session.simulation().tick());
            timeline.scene_entered(&self.presenter.frame(session.ledger(), session.skips(), &self.world, &view));
        }
        self.look();
    }

    /// Skips a playing, and reports that the very next frame is free of it.
    pub(crate) fn skip(&mut self, playing: PlayingId) {
        self.session.skip(playing);
        let was_showing = self.showing == Some(playing);
        self.look();
        let scene = self.session.ledger().playing(playing).map(|playing| playing.scene().id());
        if let (Some(scene), true) = (scene, was_showing && self.showing.is_none() && self.voice == Voice::Everything) {
            let timeline = self.report.timeline(self.session.setup().scenario(), self.session.simulation().tick());
            timeline.scene_left(self.session.seat(), playing, scene);
        }
    }

    /// Gives an order, unless a scene has locked this player's input.
    pub(crate) fn order(&mut self, order: &Order) {
        if let Some(Err(error)) = self.may_order.then(|| self.session.order(order)) {
            self.report.notice(&format!("an order was not sent: {error}"));
        }
    }

    fn after_tick(&mut self) {
        let sim = self.session.simulation();
        self.world.capture(sim);
        if let Projector { presenter, view: Some(view) } = self.projector.get_mut() {
            presenter.catch_up(sim.ledger(), self.session.skips(), &self.world, view);
        }
        self.hashes.truncate(REMEMBERED_HASHES);
        self.hashes.push_front(sim.hash());
        if self.voice == Voice::Everything {
            let timeline = self.report.timeline(self.session.setup().scenario(), sim.tick());
            if !std::mem::replace(&mut self.has_started, true) {
                timeline.started(self.session.seat());
            }
            timeline.changes(sim.ledger());
        }
        if sim.tick().get().is_multiple_of(TICKS_PER_RELOAD) {
            self.reload_scripts();
        }
        // Until the game has caught up, its ticks are the past.
        if !self.session.is_live() {
            return;
        }
        if let Some(playing) = self.look() {
            self.skip(playing);
        }
        let (sim, seat) = (self.session.simulation(), self.session.seat());
        if let Some(order) = self.bot.as_mut().zip(seat).and_then(|(bot, seat)| bot.think(sim, seat)) {
            self.order(&order);
        }
    }

    /// Takes a frame and reports what it shows. It gives the playing, if the time has come to skip it.
    fn look(&mut self) -> Option<PlayingId> {
        let (session, report) = (&self.session, &self.report);
        let view = View::new(session.seat(), Pose::default(), [1920, 1080]);
        let frame = self.presenter.frame(session.ledger(), session.skips(), &self.world, &view);
        (self.showing, self.may_order) = (frame.playing(), frame.allows(InputClass::Orders));
        frame.notice().filter(|_| self.voice == Voice::Everything).inspect(|notice| report.notice(notice));
        tell_lines(&frame, session, report);
        #[cfg(feature = "window")]
        self.speakers.as_ref().inspect(|speakers| speakers.follow(&frame));
        let playing = session.ledger().playing(frame.skippable()?)?;
        (session.simulation().tick() >= playing.start() + self.skip_after?).then(|| playing.id())
    }

    /// Waits until there may be a tick to run.
    pub(crate) fn wait(&self) {
        self.session.wait(Duration::from_millis(50));
    }
}

fn tell_lines(frame: &Frame<'_>, session: &Session<Skirmish>, report: &Report) {
    let Some(playing) = frame.playing() else { return };
    let timeline = report.timeline(session.setup().scenario(), session.simulation().tick());
    let seen_by = frame.watching() | session.seat().map_or(PlayerSet::EMPTY, PlayerSet::from);
    for sound in frame.sounds() {
        sound.caption().inspect(|caption| timeline.caption(playing, sound.at(), caption, seen_by));
    }
    frame.line().inspect(|line| timeline.line(playing, line, seen_by));
}
