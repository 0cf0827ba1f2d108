//! A log as someone watches it: at any moment, as any player, with skips of their own.

pub mod survey;

use std::ops::RangeInclusive;
use std::path::Path;

use intercut_net::{LogError, Tape, setup_differences};
use intercut_present::read::Names;
use intercut_present::{Comfort, Frame, GameStage, Hint, Pose, Scenes};
use intercut_sim::{Game, PlayerId, Playing, Scenario, Simulation, Skips, TICKS_PER_SECOND, Tick};

use crate::LoadedMap;
use crate::assets::AssetFolder;
use crate::flags::Viewing;
use crate::game::{Dressing, GameAdapter, ReplayCamera, SentScenes};
use crate::log_file::unreadable;
use crate::output::Report;
use crate::output::{Exit, Failure};
use crate::screen::{Screen, ScreenPresenter, Viewpoint};

/// A move forward by no more ticks than this is played through, so that the cameras see every one.
const PLAYED_THROUGH: u32 = 40;
/// A seek into a scene lets the cameras see it from this long before its start, in which a scene before it may have
/// ended or someone have died. They see no more than the longest run-up, so that a seek stays quick.
const LEAD_IN: u32 = 3 * TICKS_PER_SECOND;
const LONGEST_RUN_UP: u32 = 600 * TICKS_PER_SECOND;

pub struct Playback<K: GameAdapter> {
    pub tape: Tape<K::Game>,
    pub ticks: RangeInclusive<Tick>,
    pub title: String,
    pub scenes: Scenes,
    pub hints: Vec<Hint>,
    /// Whose screen it is. With none, it shows every scene.
    seat: Option<PlayerId>,
    pub skips: Skips,
    world: K::Stage,
    dressing: Dressing<K::Stage>,
    presenter: ScreenPresenter,
    /// Another game has its own view outside scenes.
    director: Option<Box<dyn ReplayCamera<K::Stage>>>,
    fraction: f32,
    /// Whether the next seek starts afresh, wherever it goes.
    is_rewound: bool,
    /// Whether it has yet to be given a viewpoint.
    is_unseen: bool,
}

pub fn seconds_of(tick: Tick) -> f64 {
    f64::from(tick.get()) / f64::from(TICKS_PER_SECOND)
}

impl<K: GameAdapter> Playback<K> {
    /// On the log's first tick.
    pub fn open(
        adapter: &K,
        path: &Path,
        viewing: &Viewing,
        assets: &AssetFolder,
        report: &Report,
    ) -> Result<Self, Failure> {
        let tape = Tape::open(path).map_err(|error| unreadable(path, &error))?;
        Self::of(adapter, (tape, path), viewing, assets, report)
    }

    /// The same for a tape that is open. Its path only names it.
    pub fn of(
        adapter: &K,
        (mut tape, path): (Tape<K::Game>, &Path),
        viewing: &Viewing,
        assets: &AssetFolder,
        report: &Report,
    ) -> Result<Self, Failure> {
        if let Some(damage) = tape.damage() {
            report.notice(&format!("the log plays up to where {damage}"));
        }
        let ticks = tape.ticks().ok_or_else(|| Exit::BadInput.because(format!("{} holds no turn", path.display())))?;
        tape.step().map_err(|error| unreadable(path, &error))?;
        let script = SentScenes::of::<K>(tape.setup(), tape.simulation());
        let (scenes, hints) = match viewing.map.as_deref().map(|path| adapter.load(path)).transpose()? {
            Some(map) => check_alike(&map, &tape).map(|()| (map.scenes().clone(), map.hints().to_vec()))?,
            None => {
                if let Some(error) = script.errors.iter().next() {
                    report.notice(&format!("the log's scenes may not show as written: {}", error.message()));
                }
                (script.scenes, script.hints)
            }
        };
        let scenes = viewing.language.apply(&scenes, report);
        let seat = viewing.player.as_deref().map(|name| find_seat(tape.setup().scenario(), name)).transpose()?;
        let (mut world, dressing) = (K::Stage::new(tape.simulation()), K::dressing(&scenes, assets).told(assets));
        dressing.apply(&mut world);
        let presenter = ScreenPresenter::new(scenes.clone(), tape.setup().scenario());
        let director = K::replay_camera(&world, seat);
        Ok(Self {
            tape,
            ticks,
            title: script.title,
            scenes,
            hints,
            seat,
            skips: Skips::new(),
            world,
            dressing,
            presenter,
            director,
            fraction: 0.0,
            is_rewound: false,
            is_unseen: true,
        })
    }

    pub fn simulation(&self) -> &Simulation<K::Game> {
        self.tape.simulation()
    }

    pub fn seat(&self) -> Option<PlayerId> {
        self.seat
    }

    pub fn set_seat(&mut self, seat: Option<PlayerId>) {
        self.seat = seat;
        self.skips = Skips::new();
    }

    /// The match's time on the screen, in seconds.
    pub fn time(&self) -> f64 {
        seconds_of(self.simulation().tick()) + f64::from(self.fraction) / f64::from(TICKS_PER_SECOND)
    }

    pub fn is_at_end(&self) -> bool {
        self.simulation().is_finished() || self.simulation().tick() >= *self.ticks.end()
    }

    /// Goes to a time of the match. Going back forgets this viewer's skips.
    pub fn seek(&mut self, seconds: f64) -> Result<(), LogError> {
        // A time that falls on a tick must not be rounded into the one before.
        let ticks = seconds * f64::from(TICKS_PER_SECOND) + 1e-6;
        let now = self.simulation().tick();
        let tick = Tick::new(ticks as u32).clamp(*self.ticks.start(), *self.ticks.end());
        if self.is_rewound || tick < now || (tick - now).get() > PLAYED_THROUGH {
            self.leap_to(tick)?;
        } else if tick > now {
            let (presenter, screen) = self.presenter_and_screen();
            presenter.catch_up(&screen);
        }
        while self.simulation().tick() < tick && self.step()? {
            let (presenter, screen) = self.presenter_and_screen();
            presenter.catch_up(&screen);
        }
        self.fraction = if self.simulation().tick().get() == ticks as u32 {
            ticks.fract() as f32
        } else {
            f32::from(self.is_at_end())
        };
        Ok(())
    }

    /// Shows these in place of its scenes, such as the same in another language.
    pub fn set_scenes(&mut self, scenes: Scenes) {
        self.presenter = ScreenPresenter::new(scenes.clone(), self.tape.setup().scenario());
        self.scenes = scenes;
        self.is_unseen = true;
    }

    pub fn rewind(&mut self) {
        self.is_rewound = true;
    }

    /// Where the automatic director has the camera, and how many cuts it has made.
    pub fn directed(&self, comfort: Comfort) -> (Pose, u32) {
        match &self.director {
            Some(director) => director.pose(&self.world, self.fraction, comfort),
            None => (K::Stage::own_view(self.simulation(), self.seat), 0),
        }
    }

    /// The frame now, with the director's camera outside scenes.
    pub fn frame(&mut self, window: [u32; 2], comfort: Comfort) -> (Frame<'_>, &K::Stage) {
        self.look_through(Viewpoint { own: self.directed(comfort).0, window, comfort });
        let (presenter, screen) = self.presenter_and_screen();
        (presenter.frame(&screen), screen.world)
    }

    pub fn look_through(&mut self, viewpoint: Viewpoint) {
        self.presenter.look_through(viewpoint);
        // A seek from before there was a window was made without the cameras, so it is made again. It read the log then.
        if std::mem::take(&mut self.is_unseen) && self.simulation().tick() > *self.ticks.start() {
            self.rewind();
            _ = self.leap_to(self.simulation().tick());
        }
    }

    /// The screen's one presenter, and what it takes its frames from.
    pub fn presenter_and_screen(&mut self) -> (&mut ScreenPresenter, Screen<'_, K::Stage>) {
        let screen = Screen {
            sim: self.tape.simulation(),
            scenario: self.tape.setup().scenario(),
            skips: &self.skips,
            world: &self.world,
            seat: self.seat,
            fraction: self.fraction,
        };
        (&mut self.presenter, screen)
    }

    fn step(&mut self) -> Result<bool, LogError> {
        if !self.tape.step()? {
            return Ok(false);
        }
        self.world.capture(self.tape.simulation());
        if self.scene_start() == Some(self.simulation().tick()) {
            // A scene may show this camera, which must then owe nothing to where a seek began.
            self.director = K::replay_camera(&self.world, self.seat);
        } else if let Some(director) = &mut self.director {
            director.watch(&self.world, self.seat);
        }
        Ok(true)
    }

    /// When the playing that is for this screen started.
    fn scene_start(&self) -> Option<Tick> {
        let playings = self.simulation().ledger().playings().iter();
        playings.filter(|it| self.seat.is_none_or(|seat| it.audience().contains(seat))).map(Playing::start).max()
    }

    /// Goes to a tick as if by playing through to it, and shows nothing of the way.
    fn leap_to(&mut self, tick: Tick) -> Result<(), LogError> {
        let (now, was_rewound) = (self.simulation().tick(), std::mem::take(&mut self.is_rewound));
        if tick < now {
            self.skips = Skips::new();
        }
        self.tape.seek(tick)?;
        let run_up = self.scene_start().map_or(1, |start| ((tick - start).get() + LEAD_IN).min(LONGEST_RUN_UP));
        // Within the run-up, the cameras can go on from where they are.
        let goes_on = !was_rewound && tick > now && (tick - now).get() <= run_up;
        let from = if goes_on { now } else { Tick::new(tick.get().saturating_sub(run_up)).max(*self.ticks.start()) };
        self.tape.seek(from)?;
        if !goes_on {
            self.world = K::Stage::new(self.simulation());
            self.dressing.apply(&mut self.world);
            self.director = K::replay_camera(&self.world, self.seat);
            self.presenter.forget();
        }
        while self.simulation().tick() < tick {
            let (presenter, screen) = self.presenter_and_screen();
            presenter.pass_over(&screen);
            if !self.step()? {
                break;
            }
        }
        Ok(())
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
    let edited = map.setup().scenario();
    let played = tape.setup().scenario();
    let odd_scene = |of: &Scenario, other: &Scenario| {
        of.scenes().iter().find(|it| !other.scenes().contains(it)).map(|it| it.id().to_owned())
    };
    let started = Simulation::<G>::start(edited).map_err(crate::LoadError::from)?;
    let what = if let Some(field) = setup_differences::<G>(started.setup(), tape.simulation().setup()).first() {
        field.to_string()
    } else if let Some(scene) = odd_scene(edited, played).or_else(|| odd_scene(played, edited)) {
        format!("whether there is a scene `{scene}`, its length, its beats, its question, or whether it can be skipped")
    } else if edited.encoded_setup() != played.encoded_setup() {
        "its triggers".into()
    } else if (edited.seats(), edited.seed()) != (played.seats(), played.seed()) {
        "the players or the seed".into()
    } else {
        return Ok(());
    };
    Err(Exit::BadInput.because(format!("--map may change only what is shown, and it differs from the log in {what}")))
}
