//! Lantern: two keepers talk on a quay, and then walk to its light. It is played in a terminal.

use std::error::Error;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use intercut_net::{Options, Session, Status};
use intercut_present::read::{Names, Table};
use intercut_present::{
    Frame, GameStage, Heading, InputClass, Outline, Pose, Presenter, Scenes, Stage, Subject, Subjects, View, float,
};
use intercut_sim::{Event, Fx, Game, PlayerId, PlayerSet, Scenario, Seat, SetupError, Simulation, Start, Step, Tick};
use intercut_tools::Tools;
use serde::{Deserialize, Serialize};

const KEEPERS: [&str; 2] = ["Ada", "Bo"];

#[derive(Clone, Serialize, Deserialize)]
struct Lantern {
    keepers: [Keeper; 2],
    is_lit: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Keeper {
    at: Fx,
    /// How far they went in the last tick.
    moved: Fx,
    goal: Fx,
}

#[derive(Serialize, Deserialize)]
struct WalkTo(u8);

impl Game for Lantern {
    const NAME: &'static str = "lantern";
    const RULES: u32 = 1;
    /// The length of the quay. The light is at its end.
    type Setup = u8;
    type Order = WalkTo;
    type Cache = ();

    fn start(cx: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        if !cx.has_scene("meeting") {
            return Err(SetupError::new("it needs a scene named `meeting`"));
        }
        let standing_at = |at: Fx| Keeper { at, moved: Fx::ZERO, goal: at };
        Ok(Self { keepers: [standing_at(Fx::ZERO), standing_at(Fx::from_int(3))], is_lit: false })
    }

    fn step(&mut self, _cache: &mut (), cx: &mut Step<'_, Self>) {
        let end = Fx::from_int(i32::from(*cx.setup()));
        let pace = Fx::ratio(1, 8);
        if cx.tick() == Tick::new(10) {
            cx.play("meeting", PlayerSet::ALL).expect("`start` saw the scene");
        }
        while let Some(event) = cx.next_event() {
            match event {
                Event::Order { player, order: WalkTo(place), .. } => {
                    // An order comes from another machine, so it may ask for any place.
                    if let Some(keeper) = self.keepers.get_mut(player.index()) {
                        keeper.goal = Fx::from_int(i32::from(place)).min(end);
                    }
                }
                Event::SceneEnded(_) => self.is_lit = true,
                _ => {}
            }
        }
        for keeper in &mut self.keepers {
            keeper.moved = (keeper.goal - keeper.at).clamp(-pace, pace);
            keeper.at += keeper.moved;
        }
        if self.is_lit && self.keepers.iter().all(|keeper| keeper.at == end) {
            cx.finish();
        }
    }
}

/// The game in floats, as cameras see it. The quay runs east.
struct Quay {
    length: f32,
    keepers: [Subject; 2],
    is_lit: bool,
}

impl Stage for Quay {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        if let Some(index) = KEEPERS.iter().position(|keeper| *keeper == name) {
            out.push(self.keepers[index]);
        }
    }

    fn outline(&self, out: &mut Outline) {
        out.figure(self.keepers[0], [200, 70, 60]);
        out.figure(self.keepers[1], [60, 110, 200]);
        out.block([self.length / 2.0, -0.95, 0.0], [self.length + 6.0, 1.0, 4.0], Heading::default(), [150; 3]);
        out.cylinder([self.length + 1.5, 0.0, 0.0], 0.8, 4.0, [230; 3]);
        out.cylinder([self.length + 1.5, 4.0, 0.0], 0.6, 0.9, if self.is_lit { [255, 220, 90] } else { [50; 3] });
    }
}

impl GameStage for Quay {
    type Game = Lantern;

    fn new(sim: &Simulation<Lantern>) -> Self {
        let keepers = [0, 1].map(|index| {
            let Keeper { at, moved, .. } = sim.game().keepers[index];
            let other = sim.game().keepers[1 - index];
            // They face the way that they walk, or else each other.
            let way = if moved == Fx::ZERO { other.at - at } else { moved };
            Subject::new(index as u64, [float(at), 0.0, 0.0])
                .with_heading(Heading::of([float(way), 0.0, 0.0]))
                .with_motion([float(moved), 0.0, 0.0], 0.0)
        });
        Self { length: f32::from(*sim.setup()), keepers, is_lit: sim.game().is_lit }
    }

    fn names(_: &u8) -> Option<Names> {
        Some(KEEPERS.into_iter().collect())
    }

    fn own_view(sim: &Simulation<Lantern>, _: Option<PlayerId>) -> Pose {
        let middle = f32::from(*sim.setup()) / 2.0;
        Pose::new([middle, 6.0, 10.0 + middle], [middle, 1.5, 0.0], 45.0)
    }
}

fn play(mut session: Session<Lantern>) -> Result<(), Box<dyn Error>> {
    if let Some(invites) = session.invites() {
        println!("lantern join {} NAME", invites.play());
    }
    let mut presenter = Presenter::new(Scenes::from_files(session.setup().files())?);
    let mut quay = Quay::new(session.simulation());
    // Another thread reads the keyboard, so that the loop never waits for it.
    let (sender, keyboard) = std::sync::mpsc::channel();
    std::thread::spawn(move || std::io::stdin().lines().try_for_each(|line| sender.send(line)));
    let clock = Instant::now();
    let mut shown = String::new();

    while session.status() != Status::Finished {
        session.update(clock.elapsed(), |sim| quay.capture(sim))?;
        let own_view = Quay::own_view(session.simulation(), session.seat());
        let view = View::new(session.seat(), own_view, [1920, 1080]).with_fraction(session.fraction());
        let frame = presenter.frame(session.ledger(), session.skips(), &quay, &view);

        // A number is a place to walk to. Anything else is a skip.
        if let Ok(typed) = keyboard.try_recv() {
            match (typed?.parse(), frame.skippable()) {
                (Ok(place), _) if frame.allows(InputClass::Orders) => session.order(&WalkTo(place))?,
                (Err(_), Some(playing)) => session.skip(playing),
                _ => {}
            }
        }
        let screen = describe(&frame, &quay);
        if session.is_live() && screen != shown {
            println!("{screen}");
            shown = screen;
        }
        session.wait(Duration::from_millis(16));
    }
    println!("Both are home on tick {}, with hash {}.", session.simulation().tick(), session.simulation().hash());
    Ok(())
}

/// A game with a window would draw from `frame.pose()`, inside `frame.picture()`.
fn describe(frame: &Frame<'_>, quay: &Quay) -> String {
    match (frame.framing(), frame.line()) {
        (Some(shot), Some(line)) => format!("[{shot}] {}: {}", line.speaker_label().unwrap_or(""), line.text()),
        (Some(shot), None) => format!("[{shot}] Press Enter to skip."),
        (None, _) if quay.is_lit => format!("The light is lit. Type {} to walk to it.", quay.length),
        (None, _) => "It is dark.".into(),
    }
}

fn scenario(map: &Table<'_>) -> Result<Scenario, SetupError> {
    let length = map.get("quay").and_then(|quay| quay.whole_in(4..=200)).unwrap_or(12) as u8;
    Ok(Scenario::new::<Lantern>(&length)?.with_seat(Seat::human(KEEPERS[0])).with_seat(Seat::human(KEEPERS[1])))
}

fn run() -> Result<ExitCode, Box<dyn Error>> {
    let tools = Tools::<Quay>::new(scenario).with_help("To play: lantern host MAP RELAY NAME, or join INVITE NAME");
    let arguments: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect();
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let options = |name| Options::new().with_name(name).with_log(format!("{name}.iclog")).with_state("lantern-state");
    let session = match words[..] {
        ["host", map, at, name] => Session::host(&at.parse()?, tools.load_map(map)?.setup().clone(), options(name))?,
        ["join", invite, name] => Session::connect(&invite.parse()?, options(name))?,
        _ => return Ok(tools.run()),
    };
    play(session)?;
    Ok(ExitCode::SUCCESS)
}

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}
