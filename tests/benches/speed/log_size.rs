//! The relay's log of an hour, on virtual time.

use intercut_sim::Tick;
use intercut_tests::network::Network;

use crate::figures::verdict;
use crate::game::{self, Order, Tally};

const TICKS: u32 = 72_000;
const PLAYERS: usize = 8;
/// 150 a minute.
const TICKS_AN_ORDER: u32 = 8;

/// The log's bytes, and how many orders it holds.
fn hour(with_orders: bool) -> [f64; 2] {
    let mut network = Network::<Tally>::full(game::setup(PLAYERS).with_last_tick(Tick::new(TICKS - 1)));
    network.records = false;
    for tick in 0..TICKS - 20 {
        network.run_to(0, tick);
        let player = (tick % TICKS_AN_ORDER) as usize;
        if with_orders {
            network.session(player).order(&Order::new(player, tick as usize)).unwrap();
        }
    }
    network.run_out();
    assert_eq!(network.verify().compared().get(), TICKS);
    [network.relay.disk.length() as f64, network.session(0).game().total.into()]
}

pub(crate) fn run() {
    let ([quiet, _], [busy, orders]) = (hour(false), hour(true));
    let (a_tick, an_order) = (quiet / f64::from(TICKS), (busy - quiet) / orders - size_of::<Order>() as f64);
    println!("{orders} orders of 12 bytes make a log of {:.2} MB.", busy / 1e6);
    println!("bytes a tick: {a_tick:.2} (at most 20: {})", verdict(a_tick <= 20.0));
    println!("bytes an order, beyond its own: {an_order:.2} (at most 4: {})", verdict(an_order <= 4.0));
}
