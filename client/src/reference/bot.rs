//! A player who gives random legal orders.

use intercut_sim::skirmish::{Command, Order, Skirmish};
use intercut_sim::{Fx, FxVec2, PlayerId, Rng, Simulation};

/// One order in so many ticks, on average: 150 a minute.
const TICKS_PER_ORDER: u32 = 8;
const LARGEST_GROUP: u32 = 24;

pub(crate) struct Bot(Rng);

impl Bot {
    pub(crate) fn new(seed: u64) -> Self {
        Self(Rng::new(seed))
    }

    /// What it does after this tick, if anything.
    pub(crate) fn think(&mut self, sim: &Simulation<Skirmish>, seat: PlayerId) -> Option<Order> {
        let rng = &mut self.0;
        if !rng.chance(1, TICKS_PER_ORDER) {
            return None;
        }
        let own = sim.game().units().iter().filter(|unit| unit.owner() == seat);
        let first = rng.below(own.clone().count() as u32) as usize;
        let units: Vec<_> = own.skip(first).take(1 + rng.below(LARGEST_GROUP) as usize).map(|unit| unit.id()).collect();
        let [width, height] = sim.setup().size.map(|side| Fx::from_int(side.into()));
        let choice = rng.below(10);
        let mut anywhere = || FxVec2::new(width * rng.fraction(), height * rng.fraction());
        let command = match choice {
            0..3 => Command::Move(anywhere()),
            3..8 => Command::Attack(anywhere()),
            8 => Command::Patrol(vec![anywhere(), anywhere()]),
            _ => Command::Stop,
        };
        (!units.is_empty()).then_some(Order { units, command })
    }
}
