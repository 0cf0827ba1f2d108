//! A game with netcode of its own: a bare ledger, and a screen for each player whose commands count on the next tick.

use intercut_present::{Frame, LineLog, Pose, Presenter, Scenes, View, Viewer};
use intercut_sim::{Change, Ledger, PlayOptions, PlayerId, PlayerSet, PlayingId, Skips, ViewerCommand};

use crate::lot::Lot;

/// The seats' names.
const SEATS: [&str; 3] = ["Red", "Blue", "Green"];

/// One player's machine.
pub struct Screen {
    /// What shows them scenes.
    pub presenter: Presenter,
    /// What they have skipped.
    pub skips: Skips,
    /// Who they are, and their window.
    pub view: View,
    /// What they have been shown.
    pub log: LineLog,
}

impl Screen {
    /// A screen that has seen nothing yet.
    pub fn new(scenes: &Scenes, viewer: impl Into<Viewer>) -> Self {
        Self {
            presenter: Presenter::new(scenes.clone()).with_seat_names(SEATS),
            skips: Skips::new(),
            view: View::new(viewer, Pose::new([3.0, 20.0, 17.0], [1.0, 0.0, 2.0], 38.0), [1920, 1080]),
            log: LineLog::new(),
        }
    }
}

/// The game.
pub struct Hall {
    /// All its scenes.
    pub scenes: Scenes,
    /// Its whole shared state.
    pub ledger: Ledger,
    /// Its stage.
    pub lot: Lot,
    /// One for each seat, in order.
    pub screens: Vec<Screen>,
    /// Each beat, answer and end, such as `40 beat gate`.
    pub heard: Vec<String>,
    in_flight: Vec<(PlayerId, ViewerCommand)>,
    changes_heard: usize,
}

impl Hall {
    /// A game on tick 0, with the scenes of this file.
    #[track_caller]
    pub fn new(file: &str, players: usize) -> Self {
        let scenes = Scenes::parse(file).unwrap_or_else(|errors| panic!("{errors}"));
        let seats: PlayerSet = PlayerSet::ALL.iter().take(players).collect();
        let mut ledger = Ledger::new(seats).with_newest_rules(7);
        ledger.begin_tick();
        ledger.end_records();
        let screens = seats.iter().map(|seat| Screen::new(&scenes, seat)).collect();
        Self {
            scenes,
            ledger,
            lot: Lot::default(),
            screens,
            heard: Vec::new(),
            in_flight: Vec::new(),
            changes_heard: 0,
        }
    }

    /// Plays a scene for everyone.
    pub fn play(&mut self, scene: &str) -> PlayingId {
        self.play_with(scene, &PlayOptions::new())
    }

    /// The same with a cast, values or a place in the queue.
    pub fn play_with(&mut self, scene: &str, options: &PlayOptions) -> PlayingId {
        let playing = self.ledger.play_with(self.scenes.get(scene).unwrap().rule(), PlayerSet::ALL, options).unwrap();
        self.listen();
        playing
    }

    /// A player's frame. It goes into their log, and its commands are sent.
    pub fn frame(&mut self, seat: PlayerId) -> Frame<'_> {
        let screen = &mut self.screens[seat.index()];
        let frame = screen.presenter.frame(&self.ledger, &screen.skips, &self.lot, &screen.view);
        screen.log.follow(&frame);
        self.in_flight.extend(frame.commands().map(|command| (seat, command)));
        frame
    }

    /// The text of the line that a player has up.
    pub fn line(&mut self, seat: PlayerId) -> Option<String> {
        self.frame(seat).line().map(|line| line.text().into())
    }

    /// A player presses Next line.
    pub fn go_on(&mut self, seat: PlayerId) {
        self.frame(seat);
        self.screens[seat.index()].presenter.next_line();
    }

    /// A player votes. It says whether their screen offered that option.
    pub fn vote(&mut self, seat: PlayerId, option: &str) -> bool {
        self.frame(seat);
        self.screens[seat.index()].presenter.vote(option)
    }

    /// A player skips the playing that is for them.
    pub fn skip(&mut self, seat: PlayerId) {
        let playing = self.frame(seat).skippable().unwrap();
        self.screens[seat.index()].skips.insert(playing);
    }

    /// Runs up to a tick. Each connected player takes a frame on every tick.
    pub fn run_to(&mut self, tick: u32) {
        while self.ledger.tick().get() < tick {
            for seat in self.ledger.connected().iter() {
                self.frame(seat);
            }
            self.step();
        }
    }

    /// Runs one tick, and takes no frame.
    pub fn step(&mut self) {
        self.listen();
        self.ledger.begin_tick();
        self.changes_heard = 0;
        self.lot.tick += 1;
        for (seat, command) in self.in_flight.drain(..) {
            self.ledger.command(seat, command);
        }
        self.ledger.end_records();
        self.listen();
    }

    /// Goes back to a ledger that was saved. Commands that are on their way are lost.
    pub fn roll_back(&mut self, saved: &Ledger) {
        self.ledger = saved.clone();
        self.changes_heard = saved.changes().len();
        self.lot.tick = saved.tick().get();
        self.in_flight.clear();
    }

    /// The texts in a player's log.
    pub fn read_by(&self, seat: PlayerId) -> Vec<&str> {
        self.screens[seat.index()].log.entries().iter().map(|entry| entry.text()).collect()
    }

    fn listen(&mut self) {
        let tick = self.ledger.tick();
        self.heard.extend(self.ledger.changes()[self.changes_heard..].iter().filter_map(|change| match change {
            Change::Beat(beat) => Some(format!("{tick} beat {}", beat.name())),
            Change::Answered(answer) => Some(format!("{tick} answer {}", answer.option())),
            Change::Ended(ending) => Some(format!("{tick} {} {}", ending.scene(), ending.reason().name())),
            _ => None,
        }));
        self.changes_heard = self.ledger.changes().len();
    }
}
