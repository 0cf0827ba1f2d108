//! Cutscenes in a game that has its own lockstep. It uses the ledger and the presenter, and no relay or session.
//!
//! Two machines swap one input each for every tick, three ticks ahead. The first player skips, and the second watches.

use std::collections::VecDeque;
use std::error::Error;

use intercut_present::{Heading, InputClass, Pose, Presenter, Scenes, Stage, Subject, Subjects, View};
use intercut_sim::{Change, Ledger, PlayerId, PlayerSet, PlayingId, Skips, Tick};

const SCENES: &str = r#"
[scenes.toll]
length = 6
shots = [{ at = 0, kind = "conversation", between = ["Troll", "Goat"] }]
lines = [
  { at = 0, speaker = "Troll", text = "Nobody crosses for free." },
  { at = 3, speaker = "Goat", text = "Put it on my brother's bill." },
]
"#;
const INPUT_DELAY: usize = 3;

/// The game's own message. A skip is one more field, and `PlayingId::get` gives its number for the wire.
#[derive(Clone, Copy, Default)]
struct Input {
    walks: bool,
    skips: Option<PlayingId>,
}

/// The game's own state. The ledger is part of it: serde saves it, and `==` compares it.
#[derive(Debug, PartialEq)]
struct Bridge {
    ledger: Ledger,
    steps: [u32; 2],
    is_open: bool,
}

impl Bridge {
    fn step(&mut self, inputs: [Input; 2], scenes: &Scenes) -> Result<(), Box<dyn Error>> {
        self.ledger.begin_tick();
        for (player, input) in PlayerSet::ALL.iter().zip(inputs) {
            if let Some(playing) = input.skips {
                self.ledger.skip(player, playing);
            }
            self.steps[player.index()] += u32::from(input.walks);
        }
        self.ledger.end_records();
        if self.ledger.tick() == Tick::new(5) {
            self.ledger.play(scenes.get("toll").ok_or("there is no toll")?.rule(), PlayerSet::ALL)?;
        }
        // What a scene leads to hangs on its end, so it happens whoever watched.
        self.is_open |= self.ledger.changes().iter().any(|change| matches!(change, Change::Ended(_)));
        Ok(())
    }
}

impl Stage for Bridge {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        match name {
            "Troll" => {
                out.push(Subject::new(0, [0.0; 3]).with_heading(Heading::from_degrees(90.0)).with_size(2.6, 0.7))
            }
            "Goat" => out.push(Subject::new(1, [4.0, 0.0, 0.0]).with_heading(Heading::from_degrees(270.0))),
            _ => {}
        }
    }
}

/// All but `game` is local, and differs from machine to machine.
struct Machine {
    me: PlayerId,
    game: Bridge,
    presenter: Presenter,
    skips: Skips,
    shown: String,
}

impl Machine {
    /// Draws a frame, and reads the controls.
    fn frame(&mut self, presses_escape: bool) -> Input {
        let view = View::new(self.me, Pose::default(), [1920, 1080]);
        let frame = self.presenter.frame(&self.game.ledger, &self.skips, &self.game, &view);
        let screen = frame.framing().zip(frame.line()).map(|(shot, line)| format!("[{shot}] {}", line.text()));
        let screen =
            screen.unwrap_or_else(|| format!("the bridge is {}", if self.game.is_open { "open" } else { "shut" }));
        if screen != self.shown {
            println!("tick {:>3}, player {}: {screen}", self.game.ledger.tick(), self.me.index() + 1);
            self.shown = screen;
        }
        // The skip frees this screen on the next frame, and reaches the ledger with the rest of the input.
        let skips = frame.skippable().filter(|playing| presses_escape && self.skips.insert(*playing));
        Input { walks: frame.allows(InputClass::Orders), skips }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let scenes = Scenes::parse(SCENES)?;
    let players = PlayerSet::ALL.iter().take(2).collect::<PlayerSet>();
    let machine = |me| {
        let game = Bridge { ledger: Ledger::new(players), steps: [0; 2], is_open: false };
        Machine { me, game, presenter: Presenter::new(scenes.clone()), skips: Skips::new(), shown: String::new() }
    };
    let mut machines: Vec<_> = players.iter().map(machine).collect();
    let mut wire = VecDeque::from([[Input::default(); 2]; INPUT_DELAY]);
    for tick in 0..140 {
        let inputs = wire.pop_front().ok_or("an input is late")?;
        machines.iter_mut().try_for_each(|machine| machine.game.step(inputs, &scenes))?;
        assert_eq!(machines[0].game, machines[1].game);
        wire.push_back([machines[0].frame(tick == 30), machines[1].frame(false)]);
    }
    println!("The machines agreed on every tick. Steps taken: {:?}.", machines[0].game.steps);
    Ok(())
}
