//! One player in a match: a session, its presenter, and the habits that the command line gave them.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use intercut_net::{Notice, OrderError, Session, SessionError, Status};
use intercut_present::{Frame, GameStage, Hint, InputClass, LineLog, Scenes};
use intercut_sim::skirmish::{Order, Skirmish};
use intercut_sim::{PlayerSet, PlayingId, StateHash, Tick, Ticks};
use web_time::Instant;

use crate::play::Screen;
use crate::play::habits::Habits;
use crate::play::reading_habits::ReadingHabits;
use crate::play::scripts::WatchedScripts;
use crate::reference::Reference;
use crate::reference::bot::Bot;
use crate::reference::moments::Moments;
use crate::reference::world::World;
use intercut_tools::game::{GameAdapter, SentScenes};
use intercut_tools::output::{Report, plain};
use intercut_tools::screen::{ScreenPresenter, Viewpoint};

const REMEMBERED_HASHES: usize = 200;
const REMEMBERED_MESSAGES: usize = 8;
const TICKS_PER_RELOAD: u32 = 10;
/// A window that has not been drawn for this long is hidden, and its scenes go on at reading speed.
const HIDDEN_AFTER: Duration = Duration::from_secs(2);

/// Sound runs on through a wait for the network, unless it is longer than this.
const STALL: Duration = Duration::from_millis(400);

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
    pub(crate) mixer: Option<super::Mixer>,
    pub(super) world: World,
    presenter: ScreenPresenter,
    scripts: WatchedScripts,
    habits: ReadingHabits,
    pub(crate) log: LineLog,
    moments: Moments,
    prints_lines: bool,
    /// When a window was last drawn with someone at it.
    attended_at: Option<Instant>,
    /// The last ticks' hashes, the newest first.
    hashes: VecDeque<StateHash>,
    skip_after: Option<Ticks>,
    bot: Option<Bot>,
    report: Arc<Report>,
    voice: Voice,
    /// The time on the link's clock.
    pub(super) clock: Box<dyn Fn() -> Duration + Send>,
    last_tick_at: Instant,
    /// The playing that was on this screen after the last tick, and whether it locked orders.
    showing: Option<PlayingId>,
    may_order: bool,
    has_started: bool,
    /// Whether its match has no relay, so that there is no connection to tell of.
    pub(crate) is_alone: bool,
    /// The latest chat and news, for a window.
    pub(crate) messages: VecDeque<Message>,
}

pub(crate) struct Message {
    pub(crate) at: Instant,
    pub(crate) text: String,
    pub(crate) is_chat: bool,
}

impl Player {
    pub(crate) fn new(session: Session<Skirmish>, habits: &Habits, report: Arc<Report>, voice: Voice) -> Self {
        let script = SentScenes::of::<Reference>(session.setup(), session.simulation());
        if let Some(error) = script.errors.iter().next() {
            report.notice(&format!(
                "the host's scenes may not show as written: {}:{}: {}",
                error.file(),
                error.line(),
                error.message()
            ));
        }
        let scenes = habits.language.apply(&script.scenes, &report);
        let answers = habits.answers.in_scenario(session.setup().scenario()).unwrap_or_else(|failure| {
            report.notice(&failure.message);
            Vec::new()
        });
        let began = Instant::now();
        Self {
            habits: ReadingHabits::new(habits.read_for, answers),
            log: LineLog::new(),
            moments: Moments::default(),
            prints_lines: habits.lines,
            attended_at: None,
            world: World::new(session.simulation()),
            presenter: ScreenPresenter::new(scenes, session.setup().scenario()),
            scripts: WatchedScripts::default(),
            title: script.title,
            hints: script.hints,
            #[cfg(feature = "window")]
            mixer: None,
            hashes: VecDeque::new(),
            session,
            skip_after: habits.skip_after,
            bot: habits.bot.map(Bot::new),
            report,
            voice,
            clock: Box::new(move || began.elapsed()),
            last_tick_at: Instant::now(),
            showing: None,
            may_order: true,
            has_started: false,
            is_alone: false,
            messages: VecDeque::new(),
        }
    }

    pub(crate) fn scenes(&self) -> &Scenes {
        self.presenter.scenes()
    }

    /// Shows these in place of its scenes, such as the same in another language.
    #[cfg(target_family = "wasm")]
    pub(crate) fn set_scenes(&mut self, scenes: Scenes) {
        self.presenter = ScreenPresenter::new(scenes, self.session.setup().scenario());
    }

    pub(crate) fn screen(&self) -> Screen<'_> {
        screen(&self.session, &self.world, self.session.fraction())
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
        self.scripts = WatchedScripts::beside(map, &self.presenter);
    }

    /// Sets when this player skips by habit.
    pub(crate) fn skip_after(&mut self, ticks: Option<Ticks>) {
        self.skip_after = ticks;
    }

    /// Runs the next tick if it is due, and says whether it was.
    pub(crate) fn step(&mut self) -> Result<bool, SessionError> {
        let was_finished = self.session.status() == Status::Finished;
        let was_live = self.session.is_live();
        let stepped = self.session.step((self.clock)());
        while let Some(notice) = self.session.poll_notice() {
            self.take_notice(&notice);
        }
        let enters = self.session.is_live() && !was_live;
        if enters {
            // What it saw while catching up is the past.
            self.presenter.forget();
        }
        if matches!(stepped, Ok(true)) {
            self.after_tick();
        }
        if enters {
            self.enter();
        }
        let speed = self.speed();
        if std::mem::replace(&mut self.presenter.speed, speed) != speed {
            // A hidden window takes no frames while the match stands still, and must fall silent all the same.
            self.take_frame(self.session.fraction(), false, |_, _, _| {});
        }
        if self.voice == Voice::Everything && !was_finished && self.session.status() == Status::Finished {
            let sim = self.session.simulation();
            let scenario = self.session.setup().scenario();
            self.report.events(scenario, sim.tick()).finished(sim, &Reference::result(scenario, sim));
        }
        stepped
    }

    /// How fast the match is running on this screen.
    fn speed(&self) -> f32 {
        let is_waiting = match self.session.status() {
            Status::Lobby | Status::Paused | Status::Closed => true,
            Status::Stalled | Status::Reconnecting => self.last_tick_at.elapsed() > STALL,
            _ => false,
        };
        if is_waiting { 0.0 } else { f32::from(self.session.speed().percent()) / 100.0 }
    }

    /// The player has touched the game, which ends a transmission's pan.
    pub(crate) fn end_pan(&mut self) {
        self.presenter.end_pan();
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
        let scenario = self.session.setup().scenario();
        let is_heard = self.voice == Voice::Everything;
        let events = self.report.events(scenario, self.session.simulation().tick());
        match notice {
            Notice::Desync(desync) if is_heard => {
                events.desync(desync);
                let kept = self
                    .session
                    .log_path()
                    .map(|log| format!("this machine's state on that tick is in {}", log.display()));
                if let Some(kept) = kept {
                    self.report.notice(&kept);
                }
            }
            Notice::Unsaved(_) => self.report.notice(&notice.describe(scenario)),
            Notice::Restored(_) => self.hashes.clear(),
            _ => {}
        }
        let Some((event, fields, text)) = crate::play::news::describe(notice, scenario) else { return };
        if is_heard {
            events.event(event, fields, &text);
        }
        // The rest show as the connection's state.
        if matches!(
            notice,
            Notice::Chat(_)
                | Notice::Declined(_)
                | Notice::Speed(_)
                | Notice::Repairing(_)
                | Notice::Moved(_)
                | Notice::WebSocket
        ) {
            self.show(text, matches!(notice, Notice::Chat(_)));
        }
    }

    /// The game has caught up, perhaps in the middle of a scene.
    fn enter(&mut self) {
        let session = &self.session;
        if self.world.tick() != session.simulation().tick() {
            self.world.capture(session.simulation());
        }
        self.take_frame(0.0, true, |_, _, _| {});
    }

    /// Skips a playing, and reports that the very next frame is free of it.
    pub(crate) fn skip(&mut self, playing: PlayingId) {
        self.session.skip(playing);
        let was_showing = self.showing == Some(playing);
        self.look();
        let scene = self.session.ledger().playing(playing).map(|playing| playing.scene().id());
        if let (Some(scene), true) = (scene, was_showing && self.showing.is_none() && self.voice == Voice::Everything) {
            let events = self.report.events(self.session.setup().scenario(), self.session.simulation().tick());
            events.scene_left(self.session.seat(), playing, scene);
        }
    }

    /// Goes on to the next line, and votes. What follows from either is sent at once.
    pub(crate) fn read(&mut self, next_line: bool, vote: Option<&str>) {
        if next_line {
            self.presenter.next_line();
        }
        if let Some(option) = vote {
            self.presenter.vote(option);
        }
        if next_line || vote.is_some() {
            self.take_frame(self.session.fraction(), false, |_, _, _| {});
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
        self.last_tick_at = Instant::now();
        let is_attended = self.attended_at.is_some_and(|drawn| drawn.elapsed() < HIDDEN_AFTER);
        self.presenter.auto_advances = !is_attended && self.habits.read_for.is_none() && self.session.is_live();
        self.presenter.catch_up(&screen(&self.session, &self.world, 0.0));
        self.hashes.truncate(REMEMBERED_HASHES);
        self.hashes.push_front(sim.hash());
        if self.voice == Voice::Everything {
            let events = self.report.events(self.session.setup().scenario(), sim.tick());
            if !std::mem::replace(&mut self.has_started, true) {
                events.started(self.session.seat());
            }
            events.changes(sim.ledger());
        }
        if sim.tick().get().is_multiple_of(TICKS_PER_RELOAD) {
            self.scripts.reload(&mut self.presenter, &self.report);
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

    /// Takes a frame for a window to draw. `is_attended` says whether someone is there to go on in a reader's scene.
    pub(crate) fn show_frame<T>(
        &mut self,
        viewpoint: Viewpoint,
        is_attended: bool,
        draw: impl FnOnce(&Screen<'_>, &Frame<'_>, &mut Moments) -> T,
    ) -> T {
        self.presenter.look_through(viewpoint);
        self.attended_at = is_attended.then(Instant::now);
        self.take_frame(self.session.fraction(), false, draw)
    }

    /// Takes a frame as the tick begins, and reads and votes by habit. It gives the playing, if the time has come to skip it.
    fn look(&mut self) -> Option<PlayingId> {
        let (now, mut habits) = (self.session.simulation().tick(), std::mem::take(&mut self.habits));
        let (skippable, goes_on, vote) = self
            .take_frame(0.0, false, |_, frame, _| (frame.skippable(), habits.goes_on(frame, now), habits.vote(frame)));
        self.read(goes_on, vote.as_deref());
        if goes_on {
            // The next line's time counts from this tick.
            self.take_frame(0.0, false, |_, frame, _| habits.goes_on(frame, now));
        }
        self.habits = habits;
        let playing = self.session.ledger().playing(skippable?)?;
        (self.session.simulation().tick() >= playing.start() + self.skip_after?).then(|| playing.id())
    }

    /// Each moment and notice comes on one frame only, so every frame is taken here, whether or not it is drawn.
    fn take_frame<T>(
        &mut self,
        fraction: f32,
        is_entering: bool,
        then: impl FnOnce(&Screen<'_>, &Frame<'_>, &mut Moments) -> T,
    ) -> T {
        let screen = screen(&self.session, &self.world, fraction);
        let frame = self.presenter.frame(&screen);
        // Until the game has caught up, its ticks are the past: they are drawn, but neither told nor heard.
        if self.session.is_live() {
            self.showing = frame.playing();
            self.may_order = frame.allows(InputClass::Orders);
            if self.voice == Voice::Everything {
                if is_entering {
                    self.report.events(screen.scenario, screen.sim.tick()).scene_entered(&frame);
                }
                if let Some(notice) = frame.notice() {
                    self.report.notice(notice);
                }
            }
            tell_lines(&frame, &self.session, &self.report);
            let events = self.report.events(screen.scenario, screen.sim.tick());
            for line in self.log.follow(&frame) {
                if line.is_summary() {
                    events.summary(line, screen.seat.map_or(PlayerSet::EMPTY, PlayerSet::from));
                } else if self.prints_lines {
                    events.logged_line(line);
                }
            }
            #[cfg(feature = "window")]
            if let Some(mixer) = &mut self.mixer {
                mixer.follow(&frame);
            }
            self.moments.follow(&frame, &self.world);
        }
        let (made, commands) = (then(&screen, &frame, &mut self.moments), frame.commands());
        if self.session.is_live() {
            for command in commands {
                self.session.command(command);
            }
        }
        made
    }

    /// Waits until there may be a tick to run.
    pub(crate) fn wait(&self) {
        self.session.wait(Duration::from_millis(50));
    }
}

fn screen<'a>(session: &'a Session<Skirmish>, world: &'a World, fraction: f32) -> Screen<'a> {
    let sim = session.simulation();
    let scenario = session.setup().scenario();
    Screen { sim, scenario, skips: session.skips(), world, seat: session.seat(), fraction }
}

fn tell_lines(frame: &Frame<'_>, session: &Session<Skirmish>, report: &Report) {
    let events = report.events(session.setup().scenario(), session.simulation().tick());
    let me = session.seat().map_or(PlayerSet::EMPTY, PlayerSet::from);
    if let Some(question) = frame.question() {
        events.question(&question, if question.time_left().is_some() { question.undecided() | me } else { me });
    }
    let Some(playing) = frame.playing() else { return };
    let seen_by = frame.watching() | me;
    for sound in frame.sounds() {
        if let Some(caption) = sound.caption() {
            events.caption(playing, sound.at(), caption, seen_by);
        }
    }
    if let Some(line) = frame.line() {
        // Readers each have a place of their own, and a line that names this player is another on other screens.
        let own_name = session.seat().map(|seat| session.setup().scenario().seat_name(seat));
        let is_personal = session.setup().protocol() > 1 && own_name.is_some_and(|name| line.text().contains(name));
        let is_readers = frame.scene().is_some_and(|scene| scene.rule().reader_limit().is_some());
        events.line(playing, line, if is_readers || is_personal { me } else { seen_by });
    }
}
