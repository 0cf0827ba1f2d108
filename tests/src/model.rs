//! A plain model of the ledger under engine rules 2, written from `docs/scene-rules.md` with no care for speed.
//!
//! It shares no code with the ledger. Each tick gives a list of sentences, which the ledger's changes must match.

use std::collections::{BTreeMap, BTreeSet};

/// Seats, by index.
pub type Seats = BTreeSet<usize>;

/// A rule to get wrong, so that the comparison can be seen to fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    /// A beat waits for a reader who has gone.
    WaitsForTheAbsent,
    /// An interrupted playing goes to the back of its priority.
    InterruptedGoesLast,
    /// A tie never goes to the default.
    TieIgnoresDefault,
    /// What was reached outlasts an interruption.
    KeepsReached,
}

/// How a question is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Method {
    Majority,
    First,
    Lottery,
}

/// A question. Its options are numbered, and those from `offered` on need the playing's value.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Question {
    pub at: u32,
    pub options: u8,
    pub offered: u8,
    pub default: u8,
    pub method: Method,
}

/// A scene. Times are in ticks, and beats are in order.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Scene {
    pub id: String,
    pub length: u32,
    pub skippable: bool,
    pub is_transmission: bool,
    pub reader_limit: Option<u32>,
    pub beats: Vec<u32>,
    pub question: Option<Question>,
}

/// What `play` is given.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Request {
    pub audience: Seats,
    pub queue: bool,
    pub priority: i32,
    pub expires: Option<u32>,
    pub value: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Beat(usize),
    Question,
    End,
}

#[derive(Clone)]
struct Playing {
    number: u32,
    scene: Scene,
    request: Request,
    audience: Seats,
    played: u32,
    started: Option<u32>,
    was_started_by_the_queue: bool,
    skipped: Seats,
    finished: Seats,
    reached: BTreeMap<usize, usize>,
    beats_come: usize,
    opened: Option<u32>,
    has_ever_opened: bool,
    votes: BTreeMap<usize, u8>,
    alone_since: Option<u32>,
}

impl Scene {
    fn marks(&self) -> Vec<(u32, Mark)> {
        let mut marks: Vec<_> = self.beats.iter().enumerate().map(|(index, at)| (*at, Mark::Beat(index))).collect();
        marks.extend(self.question.as_ref().map(|question| (question.at, Mark::Question)));
        marks.push((self.length, Mark::End));
        marks.sort_by_key(|mark| mark.0);
        marks
    }
}

/// The model.
#[derive(Default)]
pub struct Model {
    slip: Option<Slip>,
    now: Option<u32>,
    humans: Seats,
    connected: Seats,
    count: u32,
    active: Vec<Playing>,
    waiting: Vec<Playing>,
    result_on: Option<u32>,
    /// What has happened on this tick. A lottery's answer is `?`, since any vote may be drawn.
    pub told: Vec<String>,
}

impl Model {
    /// Before tick 0.
    pub fn new(humans: Seats, slip: Option<Slip>) -> Self {
        Self { slip, connected: humans.clone(), humans, ..Self::default() }
    }

    /// The numbers of the active playings, and of those that wait.
    pub fn numbers(&self) -> [Vec<u32>; 2] {
        [&self.active, &self.waiting].map(|all| all.iter().map(|playing| playing.number).collect())
    }

    /// What is due by time.
    pub fn begin_tick(&mut self) {
        self.now = Some(self.now.map_or(0, |now| now + 1));
        self.told.clear();
        self.settle_active();
        self.expire();
        self.start_whatever_can();
    }

    /// What the records caused.
    pub fn end_records(&mut self) {
        self.settle_active();
        self.start_whatever_can();
    }

    /// A player comes or goes.
    pub fn connect(&mut self, seat: usize, is_here: bool) {
        if self.humans.contains(&seat) && self.connected.contains(&seat) != is_here {
            _ = self.connected.remove(&seat) || self.connected.insert(seat);
            self.told.push(format!("{seat} {}", if is_here { "returns" } else { "leaves" }));
        }
    }

    /// A skip.
    pub fn skip(&mut self, seat: usize, number: u32, scene: &str) {
        if self.addressed(seat, number, scene).is_some_and(|it| it.scene.skippable && it.skipped.insert(seat)) {
            self.told.push(format!("{seat} skips {number}"));
        }
    }

    /// A vote.
    pub fn vote(&mut self, seat: usize, number: u32, scene: &str, option: u8) {
        let Some(playing) = self.addressed(seat, number, scene) else { return };
        let Some(question) = &playing.scene.question else { return };
        let offered = if playing.request.value == 0 { question.offered } else { question.options };
        let is_too_early_or_late =
            question.method == Method::First && (!playing.has_ever_opened || !playing.votes.is_empty());
        if option < offered && !is_too_early_or_late && playing.votes.insert(seat, option) != Some(option) {
            self.told.push(format!("{seat} votes {option} in {number}"));
        }
    }

    /// A screen has come to so many of the beats, the question and the end.
    pub fn reach(&mut self, seat: usize, number: u32, scene: &str, count: usize) {
        let Some(playing) = self.addressed(seat, number, scene) else { return };
        let may_go_ahead = playing.scene.skippable || playing.scene.reader_limit.is_some();
        let all = playing.scene.marks().len();
        if may_go_ahead && count <= all && !playing.skipped.contains(&seat) {
            let reached = playing.reached.entry(seat).or_default();
            *reached = count.max(*reached);
            if count == all {
                playing.skipped.insert(seat);
                playing.finished.insert(seat);
            }
        }
    }

    /// Gives the playing's number, unless it is refused.
    pub fn play(&mut self, scene: &Scene, request: &Request) -> Option<u32> {
        let now = self.now?;
        if scene.is_transmission && self.result_on.is_some_and(|tick| tick < now) {
            return None;
        }
        self.count += 1;
        let playing = Playing {
            number: self.count,
            scene: scene.clone(),
            request: request.clone(),
            audience: &request.audience & &self.humans,
            played: now,
            started: None,
            was_started_by_the_queue: false,
            skipped: Seats::new(),
            finished: Seats::new(),
            reached: BTreeMap::new(),
            beats_come: 0,
            opened: None,
            has_ever_opened: false,
            votes: BTreeMap::new(),
            alone_since: None,
        };
        if scene.is_transmission || request.queue {
            let place = self.waiting.iter().filter(|other| other.request.priority >= request.priority).count();
            self.waiting.insert(place, playing);
            if !self.is_free(place) {
                self.told.push(format!("{} waits", self.count));
            }
            self.start_whatever_can();
            self.expire();
        } else {
            self.cut_in(playing);
        }
        Some(self.count)
    }

    /// Stops every playing of a scene, or of any.
    pub fn stop(&mut self, scene: Option<&str>) {
        self.stop_if(|playing| scene.is_none_or(|scene| playing.scene.id == scene));
    }

    /// The game has its result.
    pub fn wind_down(&mut self) {
        let result_on = *self.result_on.get_or_insert(self.now.unwrap());
        self.stop_if(|playing| playing.scene.is_transmission && playing.played < result_on);
    }

    fn addressed(&mut self, seat: usize, number: u32, scene: &str) -> Option<&mut Playing> {
        let mut shown = self.active.iter_mut().chain(&mut self.waiting).filter(|playing| playing.started.is_some());
        shown.find(|playing| playing.number == number && playing.scene.id == scene && playing.audience.contains(&seat))
    }

    fn cut_in(&mut self, new: Playing) {
        let now = self.now;
        let shares = |old: &Playing| !old.audience.is_disjoint(&new.audience);
        let gives_way =
            |old: &Playing| old.scene.is_transmission || (old.was_started_by_the_queue && old.started == now);
        let interrupted: Vec<_> = self.active.extract_if(.., |old| shares(old) && gives_way(old)).collect();
        self.told.extend(interrupted.iter().map(|old| format!("{} waits", old.number)));
        for mut old in interrupted.into_iter().rev() {
            (old.opened, old.alone_since) = (None, None);
            old.reached.retain(|_, _| self.slip == Some(Slip::KeepsReached));
            let priority = old.request.priority - i32::from(self.slip == Some(Slip::InterruptedGoesLast));
            let place = self.waiting.iter().filter(|other| other.request.priority > priority).count();
            self.waiting.insert(place, old);
        }
        let keeps_a_watcher =
            |old: &Playing| old.audience.iter().any(|it| !old.skipped.contains(it) && !new.audience.contains(it));
        for old in self.active.extract_if(.., |old| shares(old) && !keeps_a_watcher(old)).collect::<Vec<_>>() {
            self.end(old, "replaced");
        }
        for old in &mut self.active {
            old.audience = &old.audience - &new.audience;
        }
        self.settle_active();
        self.start(new);
        self.start_whatever_can();
    }

    fn is_free(&self, place: usize) -> bool {
        self.active
            .iter()
            .chain(&self.waiting[..place])
            .all(|other| other.audience.is_disjoint(&self.waiting[place].audience))
    }

    fn start_whatever_can(&mut self) {
        while let Some(place) = (0..self.waiting.len()).find(|place| self.is_free(*place)) {
            let playing = self.waiting.remove(place);
            self.start(Playing { was_started_by_the_queue: true, ..playing });
        }
    }

    fn start(&mut self, playing: Playing) {
        self.told.push(format!("{} starts for {:?}", playing.number, playing.audience));
        self.settle(Playing { started: self.now, ..playing });
    }

    fn settle_active(&mut self) {
        for playing in std::mem::take(&mut self.active) {
            self.settle(playing);
        }
    }

    /// Brings what is due, and puts it among the active unless it has ended.
    fn settle(&mut self, mut it: Playing) {
        let (now, age) = (self.now.unwrap(), self.now.unwrap() - it.started.unwrap());
        let here = &it.audience & &self.connected;
        for (index, (at, mark)) in it.scene.marks().into_iter().enumerate() {
            let is_there =
                |seat: &usize| it.skipped.contains(seat) || it.reached.get(seat).is_some_and(|count| *count > index);
            let awaited = if self.slip == Some(Slip::WaitsForTheAbsent) { &it.audience } else { &here };
            let by_readers = self.humans.iter().any(is_there) && awaited.iter().all(is_there);
            let comes = by_readers || (it.scene.reader_limit.is_none() && age >= at);
            match mark {
                Mark::Beat(beat) if beat < it.beats_come => {}
                Mark::Question if it.opened.is_some() => {}
                Mark::Beat(beat) if comes => {
                    it.beats_come += 1;
                    self.told.push(format!("beat {beat} of {}", it.number));
                }
                Mark::Question if comes => (it.opened, it.has_ever_opened) = (Some(now), true),
                _ => break,
            }
        }
        it.alone_since = if here.is_empty() { it.alone_since.or(Some(now)) } else { None };
        let has_run_out = match it.scene.reader_limit {
            Some(limit) => age >= limit || it.alone_since.is_some_and(|since| now - since >= 30 * 20),
            None => age >= it.scene.length,
        };
        let reason = match (&it.scene.question, it.opened) {
            (Some(_), _) if has_run_out => "answered",
            (Some(question), Some(opened)) if now - opened >= it.scene.length - question.at => "answered",
            (Some(question), Some(_)) if question.method == Method::First && !it.votes.is_empty() => "answered",
            (Some(question), Some(_))
                if question.method != Method::First
                    && !here.is_empty()
                    && here.iter().all(|seat| it.votes.contains_key(seat)) =>
            {
                "answered"
            }
            (None, _) if has_run_out => "played_out",
            (None, _) if !it.skipped.is_empty() && here.is_subset(&it.skipped) => {
                if it.skipped == it.finished {
                    "played_out"
                } else {
                    "skipped"
                }
            }
            _ => return self.active.push(it),
        };
        self.end(it, reason);
    }

    fn expire(&mut self) {
        let now = self.now.unwrap();
        let is_late =
            |it: &mut Playing| it.started.is_none() && it.request.expires.is_some_and(|wait| now - it.played >= wait);
        for playing in self.waiting.extract_if(.., is_late).collect::<Vec<_>>() {
            self.end(playing, "expired");
        }
    }

    fn stop_if(&mut self, stops: impl Fn(&Playing) -> bool) {
        let mut stopped: Vec<_> = self.active.extract_if(.., |playing| stops(playing)).collect();
        stopped.extend(self.waiting.extract_if(.., |playing| stops(playing)));
        for playing in stopped {
            self.end(playing, "stopped");
        }
        self.start_whatever_can();
    }

    fn end(&mut self, it: Playing, reason: &str) {
        if !["stopped", "expired"].contains(&reason) {
            self.told.extend((it.beats_come..it.scene.beats.len()).map(|beat| format!("beat {beat} of {}", it.number)));
            if let Some(question) = &it.scene.question {
                let count = |option: u8| it.votes.values().filter(|vote| **vote == option).count();
                let most = (0..question.options).map(count).max().unwrap();
                let leaders: Vec<u8> = (0..question.options).filter(|option| count(*option) == most).collect();
                let default_leads =
                    leaders.contains(&question.default) && (most == 0 || self.slip != Some(Slip::TieIgnoresDefault));
                let option = match question.method {
                    Method::Lottery if most > 0 => "?".into(),
                    _ => if default_leads { question.default } else { leaders[0] }.to_string(),
                };
                self.told.push(format!("{} is answered {option} by {:?}", it.number, it.votes));
            }
        }
        self.told.push(format!("{} ends {reason}", it.number));
    }
}
