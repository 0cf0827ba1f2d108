//! A log as someone watches it: at any moment, as any player, with skips of their own.

mod director;
pub(crate) mod survey;

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::path::Path;

use intercut_net::{LogError, Tape, setup_differences};
use intercut_present::read::Names;
use intercut_present::{Comfort, Frame, GameStage, Hint, Pose, Scenes, View};
use intercut_sim::{Game, PlayerId, Scenario, Simulation, Skips, TICKS_PER_SECOND, Tick};

use crate::LoadedMap;
use crate::cli::Viewing;
use crate::exit::{Exit, Failure};
use crate::kit::{Kit, Reference, Script};
use crate::log_file::unreadable;
use crate::report::Report;
use crate::screen::{Projector, Screen};
use crate::world::Sight;

/// A move forward by no more ticks than this is played through, so that the cameras see every one.
const PLAYED_THROUGH: u32 = 40;

pub(crate) struct Playback<K: Kit = Reference> {
    pub(crate) tape: Tape<K::Game>,
    pub(crate) ticks: RangeInclusive<Tick>,
    pub(crate) title: String,
    pub(crate) scenes: Scenes,
    pub(crate) hints: Vec<Hint>,
    /// Whose screen it is. With none, it shows every scene.
    seat: Option<PlayerId>,
    pub(crate) skips: Skips,
    world: K::Stage,
    projector: RefCell<Projector>,
    /// Another game has its own view outside scenes.
    director: Option<director::Director>,
    fraction: f32,
    /// Whether the next seek starts afresh, wherever it goes.
    is_rewound: bool,
}

pub(crate) fn seconds_of(tick: Tick) -> f64 {
    f64::from(tick.get()) / f64::from(TICKS_PER_SECOND)
}

impl<K: Kit> Playback<K> {
    /// On the log's first tick.
    pub(crate) fn open(kit: &K, path: &Path, viewing: &Viewing, report: &Report) -> Result<Self, Failure> {
        let mut tape = Tape::<K::Game>::open(path).map_err(|error| unreadable(path, &error))?;
        tape.damage().inspect(|damage| report.notice(&format!("the log plays up to where {damage}")));
        let ticks = tape.ticks().ok_or_else(|| Exit::BadInput.because(format!("{} holds no turn", path.display())))?;
        tape.step().map_err(|error| unreadable(path, &error))?;
        let script = Script::of::<K>(tape.setup(), tape.simulation());
        let (scenes, hints) = match viewing.map.as_deref().map(|path| kit.load(path)).transpose()? {
            Some(map) => check_alike(&map, &tape).map(|()| (map.scenes().clone(), map.hints().to_vec()))?,
            None => {
                script.errors.iter().next().inspect(|error| {
                    report.notice(&format!("the log's scenes may not show as written: {}", error.message()))
                });
                (script.scenes, script.hints)
            }
        };
        let scenes = viewing.language.apply(&scenes, report);
        let seat = viewing.player.as_deref().map(|name| find_seat(tape.setup().scenario(), name)).transpose()?;
        let (world, projector) = (K::Stage::new(tape.simulation()), Projector::new(&scenes));
        let director = Self::director(&world, seat);
        Ok(Self {
            tape,
            ticks,
            title: script.title,
            scenes,
            hints,
            seat,
            skips: Skips::new(),
            world,
            projector,
            director,
            fraction: 0.0,
            is_rewound: false,
        })
    }

    pub(crate) fn simulation(&self) -> &Simulation<K::Game> {
        self.tape.simulation()
    }

    pub(crate) fn seat(&self) -> Option<PlayerId> {
        self.seat
    }

    pub(crate) fn set_seat(&mut self, seat: Option<PlayerId>) {
        (self.seat, self.skips) = (seat, Skips::new());
    }

    /// The match's time on the screen, in seconds.
    pub(crate) fn time(&self) -> f64 {
        seconds_of(self.simulation().tick()) + f64::from(self.fraction) / f64::from(TICKS_PER_SECOND)
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.simulation().is_finished() || self.simulation().tick() >= *self.ticks.end()
    }

    /// Goes to a time of the match. Going back forgets this viewer's skips.
    pub(crate) fn seek(&mut self, seconds: f64) -> Result<(), LogError> {
        // A time that falls on a tick must not be rounded into the one before.
        let ticks = seconds * f64::from(TICKS_PER_SECOND) + 1e-6;
        let (now, tick) =
            (self.simulation().tick(), Tick::new(ticks as u32).clamp(*self.ticks.start(), *self.ticks.end()));
        if std::mem::take(&mut self.is_rewound) || tick < now || (tick - now).get() > PLAYED_THROUGH {
            // The tick before shows how everyone is moving.
            self.tape.seek(tick.previous().unwrap_or(tick))?;
            self.world = K::Stage::new(self.simulation());
            self.projector.get_mut().presenter.forget();
            if self.simulation().tick() < tick && self.tape.step()? {
                self.world.capture(self.tape.simulation());
            }
            self.director = Self::director(&self.world, self.seat);
            self.skips = if tick < now { Skips::new() } else { std::mem::take(&mut self.skips) };
        }
        while self.simulation().tick() < tick && self.step()? {}
        self.fraction = if self.simulation().tick().get() == ticks as u32 {
            ticks.fract() as f32
        } else {
            f32::from(self.is_at_end())
        };
        Ok(())
    }

    pub(crate) fn rewind(&mut self) {
        self.is_rewound = true;
    }

    /// Where the automatic director has the camera, and how many cuts it has made.
    pub(crate) fn directed(&self, comfort: Comfort) -> (Pose, u32) {
        match (&self.director, K::sight(&self.world)) {
            (Some(director), Sight::Models(world)) => director.pose(world, self.fraction, comfort),
            _ => (K::Stage::own_view(self.simulation(), self.seat), 0),
        }
    }

    /// The frame now, with the director's camera outside scenes.
    pub(crate) fn frame(&mut self, window: [u32; 2], comfort: Comfort) -> (Frame<'_>, &K::Stage) {
        let view =
            View::new(self.seat, self.directed(comfort).0, window).with_fraction(self.fraction).with_comfort(comfort);
        let Projector { presenter, view: last } = self.projector.get_mut();
        (presenter.frame(self.tape.simulation().ledger(), &self.skips, &self.world, last.insert(view)), &self.world)
    }

    fn director(stage: &K::Stage, seat: Option<PlayerId>) -> Option<director::Director> {
        if let Sight::Models(world) = K::sight(stage) { Some(director::Director::new(world, seat)) } else { None }
    }

    fn step(&mut self) -> Result<bool, LogError> {
        if !self.tape.step()? {
            return Ok(false);
        }
        self.world.capture(self.tape.simulation());
        if let (Some(director), Sight::Models(world)) = (&mut self.director, K::sight(&self.world)) {
            director.watch(world, self.seat);
        }
        if let Projector { presenter, view: Some(view) } = self.projector.get_mut() {
            presenter.catch_up(self.tape.simulation().ledger(), &self.skips, &self.world, view);
        }
        Ok(true)
    }
}

impl Playback {
    pub(crate) fn screen(&self) -> Screen<'_> {
        Screen {
            sim: self.simulation(),
            scenario: self.tape.setup().scenario(),
            projector: &self.projector,
            skips: &self.skips,
            world: &self.world,
            seat: self.seat,
            fraction: self.fraction,
        }
    }
}

fn find_seat(scenario: &Scenario, name: &str) -> Result<PlayerId, Failure> {
    let names: Names = scenario.humans().iter().map(|seat| scenario.seat_name(seat)).collect();
    let seat = names.find(name).and_then(|index| scenario.humans().iter().nth(index));
    seat.ok_or_else(|| {
        Exit::BadInput.because(format!("the match has no player named `{name}`. {}", names.advice(name)))
    })
}

/// A map can stand in for a log's own only if it would have played the same.
fn check_alike<G: Game>(map: &LoadedMap, tape: &Tape<G>) -> Result<(), Failure> {
    let (edited, played) = (map.setup().scenario(), tape.setup().scenario());
    let odd_scene = |of: &Scenario, other: &Scenario| {
        of.scenes().iter().find(|it| !other.scenes().contains(it)).map(|it| it.id().to_owned())
    };
    let started = Simulation::<G>::start(edited).map_err(crate::LoadError::from)?;
    let what = if let Some(field) = setup_differences::<G>(started.setup(), tape.simulation().setup()).first() {
        field.to_string()
    } else if let Some(scene) = odd_scene(edited, played).or_else(|| odd_scene(played, edited)) {
        format!("whether there is a scene `{scene}`, its length, or whether it can be skipped")
    } else if (edited.seats(), edited.seed()) != (played.seats(), played.seed()) {
        "the players or the seed".into()
    } else {
        return Ok(());
    };
    Err(Exit::BadInput.because(format!("--map may change only what is shown, and it differs from the log in {what}")))
}
