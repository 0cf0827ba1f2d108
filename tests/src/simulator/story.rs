//! The simulator's scenes, its viewers, and what must hold of every playing.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use intercut_net::{Session, Status};
use intercut_present::{Pose, Presenter, Scenes, View};
use intercut_sim::{Change, EndReason, Ledger, PlayerSet, PlayingId, Rng, SceneRule, Tick, Ticks, ViewerCommand};

use super::Census;
use crate::lot::Lot;
use crate::theatre::{Cue, Theatre};

/// Those that every theatre has come first.
const SCENES: &str = r#"
[scenes]
scene.length = 10
long.length = 20
fixed = { length = 10, skippable = false }
radio = { mode = "transmission", lines = [{ text = "One." }, { text = "Two." }] }

[scenes.report]
mode = "transmission"
pace = "reader"
limit = 8
roles = ["scout"]
values = ["gold"]
lines = [{ speaker = "scout", text = "{gold} gold.", fill = ["gold"], if = "gold" }, { id = "out", text = "Out." }]
beats = [{ at = "out", name = "heard" }]

[scenes.tale]
pace = "reader"
limit = 15
skippable = false
lines = [{ text = "One." }, { id = "two", text = "Two." }, { text = "Three." }]
beats = [{ at = 0, name = "opens" }, { at = "two", name = "call" }]

[scenes.council]
length = 9
values = ["gold"]
roles = ["scout"]
lines = [{ at = 0.5, text = "One." }, { at = 2.01, id = "two", text = "Two." }]
beats = [{ at = "two", name = "call" }, { at = 8, name = "late" }]
ask = { text = "?", options = [{ id = "no", text = "" }, { id = "more", text = "" }, { id = "pay", text = "", if = "gold" }], default = "no" }

[scenes.race]
pace = "reader"
limit = 12
lines = [{ text = "One." }]
ask = { text = "?", options = [{ id = "no", text = "" }, { id = "more", text = "" }], default = "no", decide = "first" }

[scenes.draw]
mode = "transmission"
length = 5
ask = { text = "?", options = [{ id = "no", text = "" }, { id = "pay", text = "" }], default = "no", decide = "lottery" }
"#;
const OLD_SCENES: usize = 3;
/// On a sound connection, a command shows in the ledger well within so many frames. Ticks will not do as the measure,
/// since a machine that catches up runs many in one frame, all sealed before it spoke.
const LONGEST_DELIVERY: u32 = 120;

static ALL: LazyLock<Scenes> = LazyLock::new(|| Scenes::parse(SCENES).unwrap());

/// The scenes that need engine rules 2.
pub(super) fn rules() -> impl Iterator<Item = SceneRule> {
    ALL.rules().skip(OLD_SCENES)
}

pub(super) fn timetable(rng: &mut Rng, last_tick: u32, has_story: bool) -> Vec<(u32, Cue)> {
    let ids: Vec<_> =
        ALL.iter().map(|scene| scene.id()).take(if has_story { usize::MAX } else { OLD_SCENES }).collect();
    let mut tick = 0;
    let mut cue = || {
        let scene = ids[rng.below(ids.len() as u32) as usize].to_owned();
        let audience = if rng.chance(1, 2) { PlayerSet::ALL } else { PlayerSet::from_bits(rng.below(32) as u16) };
        let cue = match rng.below(6) {
            0 => Cue::Stop(scene),
            1..=3 if has_story => {
                let expires = rng.chance(1, 3).then(|| rng.below(150));
                Cue::Queue(scene, audience, rng.below(3) as i32 - 1, expires, rng.below(3).into())
            }
            _ => Cue::Play(scene, audience),
        };
        // Some come on one tick.
        tick = if rng.chance(1, 5) { tick } else { rng.below(last_tick) };
        (tick, cue)
    };
    (0..if has_story { 18 } else { 12 }).map(|_| cue()).collect()
}

/// Someone at one machine's screen, who reads and votes at random.
pub(super) struct Viewer {
    presenter: Presenter,
    pub(super) is_mute: bool,
    /// The tick of the last frame, and on how many frames in a row each of its commands has been, in the calm.
    tick: Option<Tick>,
    unheard: Vec<(ViewerCommand, u32)>,
}

impl Default for Viewer {
    fn default() -> Self {
        Self { presenter: Presenter::new(ALL.clone()), is_mute: false, tick: None, unheard: Vec::new() }
    }
}

impl Viewer {
    /// Says whether the screen is locked, and gives the playing that it could skip.
    pub(super) fn look(&mut self, session: &Session<Theatre>) -> (bool, Option<PlayingId>) {
        let frame = self.presenter.frame(session.ledger(), session.skips(), &Lot::default(), &view(session));
        (frame.is_locked(), frame.skippable())
    }

    /// Takes a frame for each tick, and sends its commands.
    pub(super) fn follow(&mut self, session: &mut Session<Theatre>, rng: &mut Rng, is_calm: bool) {
        let now = session.simulation().tick();
        let before = self.tick.replace(now);
        if before == Some(now) || !session.is_live() {
            return;
        }
        let frame = self.presenter.frame(session.ledger(), session.skips(), &Lot::default(), &view(session));
        let commands: Vec<_> = frame.commands().collect();
        if let Some((playing, line)) = frame.playing().and_then(|id| session.ledger().playing(id)).zip(frame.line()) {
            let shown = Ticks::from_millis(line.at().as_millis() as u64);
            let is_ahead = playing.scene().stops().any(|(stop, at)| at < shown && !playing.has_passed(stop));
            assert!(!is_ahead, "a screen is past a stop that the ledger has not brought, in {playing:?}");
        }
        let options = frame.question().filter(|_| rng.chance(1, 40)).map(|question| question.options());
        if let Some(option) = options.map(|all| all[rng.below(all.len() as u32) as usize].id().to_owned()) {
            assert!(self.presenter.vote(&option));
        } else if rng.chance(1, 25) {
            self.presenter.next_line();
        }

        let is_sound = is_calm && session.status() == Status::Playing && before < Some(now);
        let frames = |command| self.unheard.iter().find(|it| it.0 == command && is_sound).map_or(0, |it| it.1 + 1);
        self.unheard = commands.iter().map(|command| (*command, frames(*command))).collect();
        for (command, frames) in &self.unheard {
            assert!(*frames < LONGEST_DELIVERY, "a screen's command never reaches the ledger: {command:?}");
            if !self.is_mute {
                session.command(*command);
            }
        }
    }
}

fn view(session: &Session<Theatre>) -> View {
    View::new(session.seat(), Pose::default(), [1920, 1080])
}

/// Each playing that has not ended, with its beats and its answers so far.
#[derive(Default)]
pub(super) struct Playings {
    open: BTreeMap<PlayingId, (Vec<String>, usize)>,
    newest: Option<PlayingId>,
}

impl Playings {
    pub(super) fn follow(&mut self, ledger: &Ledger, census: &mut Census) {
        for change in ledger.changes() {
            let what = match change {
                Change::Started(playing) | Change::Queued(playing) => {
                    let is_new = Some(playing.id()) > self.newest;
                    self.newest = self.newest.max(Some(playing.id()));
                    assert_eq!(self.open.contains_key(&playing.id()), !is_new, "{playing:?} is back after its end");
                    self.open.entry(playing.id()).or_default();
                    match (change, is_new) {
                        (Change::Queued(_), true) => "waits",
                        (Change::Queued(_), false) => "interruptions",
                        _ => continue,
                    }
                }
                Change::Beat(beat) => {
                    self.open.get_mut(&beat.playing()).expect("a beat comes before its end").0.push(beat.name().into());
                    "beats"
                }
                Change::Answered(answer) => {
                    self.open.get_mut(&answer.playing()).expect("an answer comes before its end").1 += 1;
                    "answers"
                }
                Change::Voted { .. } => "votes",
                Change::Ended(ending) => {
                    let (beats, answers) = self.open.remove(&ending.playing().id()).expect("a playing ends once");
                    let scene = ending.playing().scene();
                    let all: Vec<_> = scene.beats().iter().map(|beat| beat.name().to_owned()).collect();
                    match ending.reason() {
                        EndReason::Stopped | EndReason::Expired => assert!(all.starts_with(&beats) && answers == 0),
                        _ => assert_eq!((beats, answers), (all, scene.question().iter().count()), "{ending:?}"),
                    }
                    match ending.reason() {
                        EndReason::Expired => "expiries",
                        _ if !ending.playing().finished().is_empty() => "readers who finished",
                        _ => continue,
                    }
                }
                _ => continue,
            };
            *census.entry(what).or_default() += 1;
        }
    }

    pub(super) fn have_all_ended(&self) -> bool {
        self.open.is_empty()
    }
}
