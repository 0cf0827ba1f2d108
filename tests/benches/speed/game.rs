//! A game that costs next to nothing, so that only the network is measured.

use intercut_net::MatchSetup;
use intercut_sim::{Event, Game, Scenario, Seat, SetupError, Start, Step};
use serde::{Deserialize, Serialize};

/// The size of a small order in an RTS: 12 bytes, in either encoding.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Order([u8; 12]);

impl Order {
    pub(crate) fn new(player: usize, number: usize) -> Self {
        let mut bytes = [0; 12];
        bytes[..4].copy_from_slice(&((number << 8 | player) as u32).to_le_bytes());
        bytes[4..].copy_from_slice(&intercut_sim::Rng::new((number << 8 | player) as u64).next_u64().to_le_bytes());
        Self(bytes)
    }

    pub(crate) fn player(self) -> usize {
        self.0[0].into()
    }

    pub(crate) fn number(self) -> usize {
        u32::from_le_bytes([self.0[1], self.0[2], self.0[3], 0]) as usize
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) total: u32,
    /// Those of the last tick.
    pub(crate) orders: Vec<Order>,
}

impl Game for Tally {
    const NAME: &'static str = "tally";
    const RULES: u32 = 1;
    type Setup = ();
    type Order = Order;
    type Cache = ();

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        Ok(Self { total: 0, orders: Vec::new() })
    }

    fn step(&mut self, (): &mut (), cx: &mut Step<'_, Self>) {
        self.orders.clear();
        while let Some(event) = cx.next_event() {
            let Event::Order { order, .. } = event else { panic!("a player left or came back on tick {}", cx.tick()) };
            self.orders.push(order);
        }
        self.total += self.orders.len() as u32;
    }
}

pub(crate) fn setup(players: usize) -> MatchSetup {
    let seats = (0..players).map(|seat| Seat::human(format!("Seat {seat}")));
    MatchSetup::new(seats.fold(Scenario::new::<Tally>(&()).unwrap(), Scenario::with_seat))
}
