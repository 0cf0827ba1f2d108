//! Turns the ledger and the time into a frame.

mod bars;
mod following;
mod frames;
mod hand_back;
mod place;
mod roles;
mod set;
mod signals;
mod soundtrack;
mod viewing;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Mutex;
use std::time::Duration;

use glam::Vec3;
use intercut_sim::{Ledger, Skips, TICKS_PER_SECOND, Tick};

use self::bars::Bars;
use self::hand_back::HandBack;
use self::roles::Performers;
use self::set::Set;
use self::signals::Signals;
use self::soundtrack::Soundtrack;
use self::viewing::Viewing;
use crate::director::Fault;
use crate::filming::{Filmed, ShotEvaluator};
use crate::frame::Summary;
use crate::read::Source;
use crate::{Director, Frame, Hush, Pose, Scenes, Seconds, Stage, View};

/// So many playings that have left the screen are kept, in case a rollback brings one back.
const KEPT_VIEWINGS: usize = 4;

/// Shows one screen the scenes that are for it.
///
/// What it shows follows from the ledger, the viewer's own skips and place, and the time. It never needs to have seen a
/// scene start, so rejoining and seeking work by themselves. It is safe under rollback: what comes once, such as a
/// signal's moment, does not come again when up to two seconds are played over.
pub struct Presenter {
    scenes: Scenes,
    seats: Vec<String>,
    evaluator: ShotEvaluator,
    /// What the last frame of a scene showed.
    shot: Filmed,
    performers: Performers,
    set: Set,
    signals: Signals,
    soundtrack: Soundtrack,
    bars: Bars,
    hand_back: HandBack,
    viewing: Option<Viewing>,
    /// The oldest first.
    earlier: VecDeque<Viewing>,
    /// The last tick that it was given, unless it has forgotten since.
    seen: Option<Tick>,
    /// The tick of this viewing that the evaluator last filmed, and the playing's start then.
    filmed: Option<(Tick, Tick)>,
    /// What the next frame must tell.
    hush: Option<Hush>,
    leave_view: Option<Vec3>,
    /// That of the last playing that was skipped here.
    summary: Option<Summary>,
    notices: BTreeSet<&'static str>,
    /// A script's fault that this frame tells of, and the words for it.
    fault: Option<(Fault, String)>,
}

/// All that the game gives with one call.
#[derive(Clone, Copy)]
struct Now<'a> {
    ledger: &'a Ledger,
    skips: &'a Skips,
    stage: &'a dyn Stage,
    view: &'a View,
}

impl Now<'_> {
    fn match_time(&self) -> Seconds {
        (f64::from(self.ledger.tick().get()) + f64::from(self.view.fraction)) / f64::from(TICKS_PER_SECOND)
    }
}

impl Presenter {
    /// A presenter for one screen.
    pub fn new(scenes: Scenes) -> Self {
        Self {
            evaluator: ShotEvaluator::new(
                scenes.iter().map(|scene| &scene.shot_list),
                scenes.iter().flat_map(|scene| &scene.scripts),
            ),
            shot: Filmed::own(Pose::default()),
            set: Set::new(&scenes),
            signals: Signals::new(&scenes),
            soundtrack: Soundtrack::new(&scenes),
            scenes,
            seats: Vec::new(),
            performers: Performers::default(),
            bars: Bars::default(),
            hand_back: HandBack::default(),
            viewing: None,
            earlier: VecDeque::with_capacity(KEPT_VIEWINGS),
            seen: None,
            filmed: None,
            hush: None,
            leave_view: None,
            summary: None,
            notices: BTreeSet::new(),
            fault: None,
        }
    }

    /// Gives the seats' names, in order, for `{player}` in a text.
    #[must_use]
    pub fn with_seat_names(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { seats: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Makes the camera glide back to the player's own over this time when a scene ends, in place of a cut, and the bars
    /// slide out. Input is free meanwhile. A skip always cuts.
    #[must_use]
    pub fn with_hand_back(mut self, time: Duration) -> Self {
        self.hand_back.length = time.as_secs_f64();
        self
    }

    /// Gives the `director` shots that name no script to this director, in place of the default rules.
    #[must_use]
    pub fn with_director(mut self, director: impl Director + 'static) -> Self {
        self.evaluator.director = Some(Mutex::new(Box::new(director)));
        self
    }

    /// Replaces the script that scenes name so, and keeps its state. If the new one fails, a frame's
    /// [`notice`](Frame::notice) says where, and the last good one goes on.
    pub fn reload_script(&mut self, name: &str, source: &Source) {
        self.evaluator.reload_script(name, source);
    }

    /// Forgets its place and all that it has seen, as after a seek or on catching up with a match. The next frame is
    /// that of a viewer who has just come.
    pub fn forget(&mut self) {
        self.drop_what_comes_once();
        self.viewing = None;
        self.earlier.clear();
        self.seen = None;
        self.summary = None;
        self.bars = Bars::default();
        self.set.last_seen.forget();
    }

    /// Notes where everyone stands on the tick before the first that it is given, in case one of them dies on that.
    pub(crate) fn glance_at(&mut self, stage: &dyn Stage) {
        self.set.remember(stage);
    }

    /// The scenes that it can show.
    pub fn scenes(&self) -> &Scenes {
        &self.scenes
    }

    /// Moves this screen on to the next line, if the last frame [could](Frame::has_next_line). Other screens stay where
    /// they are.
    pub fn next_line(&mut self) {
        if let Some((time, viewing)) = self.viewing.as_mut().and_then(|it| Some((it.next_line.take()?, it))) {
            viewing.place.go_to(time);
            viewing.is_coasting = false;
        }
    }

    /// Votes for the option with this id, if the last frame's [question](Frame::question) has one, and says whether it
    /// does. The vote is among the next frame's [commands](Frame::commands).
    pub fn vote(&mut self, option: &str) -> bool {
        let Some(viewing) = self.viewing.as_mut().filter(|it| it.shows_question) else { return false };
        let mut options = viewing.scene(&self.scenes).ask.iter().flat_map(|ask| &ask.options);
        let chosen = options.find(|it| it.id == option).map(|it| it.index);
        viewing.vote = chosen.or(viewing.vote);
        chosen.is_some()
    }

    /// Call it when the player moves their camera, selects or gives an order. If a `pan` has the camera in a transmission,
    /// or in a scene that locks nothing, they get their own view back for the rest of that playing.
    pub fn end_pan(&mut self) {
        let Some(viewing) = &mut self.viewing else { return };
        let scene = viewing.scene(&self.scenes);
        let is_panning = scene.shot_list.is_panning(viewing.place.time);
        viewing.has_ended_pan |= is_panning && (scene.rule.is_transmission() || !scene.locks_input);
    }

    /// Lets it see a tick that may get no frame. Cameras with memory step once a tick, so calling this after every tick
    /// gives the same film at any frame rate, and across a stall. It is optional. Do not call it for the ticks that a
    /// rollback plays over.
    pub fn catch_up(&mut self, ledger: &Ledger, skips: &Skips, stage: &dyn Stage, view: &View) {
        let now = Now { ledger, skips, stage, view: &view.with_fraction(0.0) };
        if self.take_in_tick(now) {
            self.advance(now);
            self.film(now);
        }
    }

    /// The same as [`catch_up`](Self::catch_up), for a tick that a seek passes over: the cameras see it, and none of its
    /// moments or sounds reach a frame. For a seek to show the very cuts of playing through, [`forget`](Self::forget),
    /// and then give this every tick from the start of the playing.
    pub fn pass_over(&mut self, ledger: &Ledger, skips: &Skips, stage: &dyn Stage, view: &View) {
        self.catch_up(ledger, skips, stage, view);
        self.drop_what_comes_once();
        self.summary = None;
        if let Some(viewing) = &mut self.viewing {
            viewing.enter_afresh();
        }
    }

    /// The frame to render now.
    pub fn frame(&mut self, ledger: &Ledger, skips: &Skips, stage: &dyn Stage, view: &View) -> Frame<'_> {
        self.catch_up(ledger, skips, stage, view);
        let now = Now { ledger, skips, stage, view };
        if !self.viewing.as_mut().is_some_and(|viewing| viewing.coast(now)) {
            self.advance(now);
        }
        self.compose(now)
    }

    pub(crate) fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref().map(|fault| &fault.0)
    }

    pub(crate) fn evaluator(&self) -> &ShotEvaluator {
        &self.evaluator
    }
}
