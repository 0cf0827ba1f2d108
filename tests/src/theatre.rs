//! A game that only plays scenes to a timetable, and notes what it is told.

use std::cell::Cell;

use intercut_sim::{
    EndReason, Event, Game, PlayOptions, PlayerId, PlayerSet, Scenario, SceneRule, Seat, SetupError, Start, Step, Ticks,
};
use serde::{Deserialize, Serialize};

thread_local! {
    /// Which machine this thread is playing. A game that reads it is not deterministic.
    pub static MACHINE: Cell<usize> = const { Cell::new(0) };
}

/// One line of the timetable.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cue {
    /// Plays a scene for an audience.
    Play(String, PlayerSet),
    /// Stops a scene.
    Stop(String),
    /// Ends the game.
    Finish,
    /// Changes the game's own state.
    Count,
    /// Folds its list of orders into its count, which keeps its state small.
    Digest,
    /// The planted fault: a cue that only this machine follows.
    OnlyOn(usize, Box<Cue>),
    /// Plays a scene that waits its turn: with a priority, perhaps the ticks after which it expires, and its one value.
    Queue(String, PlayerSet, i32, Option<u32>, i64),
}

/// Plays a scene for everyone.
pub fn play(scene: &str) -> Cue {
    Cue::Play(scene.into(), PlayerSet::ALL)
}

/// The game's state.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Theatre {
    /// Each end event, and its tick.
    pub ends: Vec<(u32, EndReason)>,
    /// Each order's sender, length and first byte.
    pub orders: Vec<(PlayerId, u32, u8)>,
    /// How many `Count` cues it has followed.
    pub count: u32,
}

impl Theatre {
    /// Human seats, one computer, and the scenes `scene` (200 ticks), `long` (400) and `fixed` (200, unskippable).
    pub fn scenario(humans: usize, timetable: &[(u32, Cue)]) -> Scenario {
        let scenario = Scenario::new::<Self>(&timetable.to_vec()).unwrap();
        let seats = ('A'..).take(humans).map(Seat::human).chain([Seat::computer("Computer")]);
        seats
            .fold(scenario, Scenario::with_seat)
            .with_scene(SceneRule::new("scene", Ticks::new(200)))
            .with_scene(SceneRule::new("long", Ticks::new(400)))
            .with_scene(SceneRule::new("fixed", Ticks::new(200)).with_skippable(false))
    }

    fn follow(&mut self, cue: &Cue, cx: &mut Step<'_, Self>) {
        match cue {
            Cue::Play(scene, audience) => _ = cx.play(scene, *audience),
            Cue::Stop(scene) => cx.stop(scene),
            Cue::Finish => cx.finish(),
            Cue::Count => self.count = self.count.wrapping_add(1),
            Cue::Digest => {
                let parts = self
                    .orders
                    .drain(..)
                    .flat_map(|(player, length, lead)| [player.index() as u32, length, lead.into()]);
                self.count = parts.fold(self.count, |count, part| count.wrapping_mul(31).wrapping_add(part));
            }
            Cue::OnlyOn(machine, cue) if *machine == MACHINE.get() => self.follow(cue, cx),
            Cue::OnlyOn(..) => {}
            Cue::Queue(scene, audience, priority, expires, value) => {
                let options = PlayOptions::new().with_queue(true).with_priority(*priority);
                let options = expires.iter().fold(options, |options, ticks| options.with_expiry(Ticks::new(*ticks)));
                let cast = options.clone().with_value("gold", *value).with_cast("scout", value.unsigned_abs());
                _ = cx.play_with(scene, *audience, &cast).or_else(|_| cx.play_with(scene, *audience, &options));
            }
        }
    }

    fn listen(&mut self, cx: &mut Step<'_, Self>) {
        while let Some(event) = cx.next_event() {
            match event {
                Event::SceneEnded(ending) => self.ends.push((cx.tick().get(), ending.reason())),
                Event::Order { player, order, .. } => {
                    self.orders.push((player, order.len() as u32, order.first().copied().unwrap_or(0)))
                }
                // Each changes the state, so that a machine which misses one diverges. Some set off another scene.
                Event::Beat(beat) => {
                    self.count = self.count.wrapping_mul(31).wrapping_add(beat.playing().get());
                    if beat.name() == "call" {
                        _ = cx.play("radio", PlayerSet::ALL);
                    }
                }
                Event::Answered(answer) => {
                    self.count = self.count.wrapping_mul(37).wrapping_add(answer.option().len() as u32);
                    if answer.option() == "more" {
                        _ = cx.play("scene", answer.votes().map(|vote| vote.0).collect());
                    }
                }
                _ => {}
            }
        }
    }
}

impl Game for Theatre {
    const NAME: &'static str = "theatre";
    const RULES: u32 = 1;
    type Setup = Vec<(u32, Cue)>;
    type Order = Vec<u8>;
    type Cache = ();

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self::default())
    }

    fn step(&mut self, _: &mut (), cx: &mut Step<'_, Self>) {
        let now = cx.tick().get();
        cx.setup().iter().filter(|(tick, _)| *tick == now).for_each(|(_, cue)| self.follow(cue, cx));
        self.listen(cx);
    }

    fn close(&mut self, _: &mut (), cx: &mut Step<'_, Self>) {
        self.listen(cx);
    }
}
