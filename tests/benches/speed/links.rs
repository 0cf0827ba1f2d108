//! Matches played in real time, each player behind a proxy.

use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use intercut_net::{Options, Session};
use intercut_server::Relay;
use intercut_tests::network::Weather;
use intercut_tests::proxy::Proxy;

use crate::figures::{Spread, millis};
use crate::game::{self, Order, Tally};

pub(crate) const PERIOD: Duration = Duration::from_millis(50);
/// Every player of either kind is looked at this often, by the same loop.
const POLL: Duration = Duration::from_micros(400);
/// Nothing counts until the players have found their pace, and the last orders are given time to arrive.
const WARM_UP: Duration = Duration::from_secs(6);
const COOL_DOWN: Duration = Duration::from_secs(2);
/// 300 orders a minute.
const ORDER_GAP: Duration = Duration::from_millis(200);
/// How much later than a period after the last a tick must be, to count as each.
const HITCH: Duration = Duration::from_millis(17);
const STALL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Link {
    pub(crate) round_trip: u64,
    /// In percent, each way. A link that has any also has 0 to 10 ms of jitter each way.
    pub(crate) loss: u32,
}

pub(crate) trait Player {
    /// Whether it is ready for its first tick.
    fn is_ready(&mut self) -> bool;
    fn order(&mut self, order: Order);
    /// Runs a tick if one is due, and gives its orders.
    fn step(&mut self, now: Duration) -> Option<&[Order]>;
}

impl Player for Session<Tally> {
    fn is_ready(&mut self) -> bool {
        true
    }

    fn order(&mut self, order: Order) {
        Session::order(self, &order).unwrap();
    }

    fn step(&mut self, now: Duration) -> Option<&[Order]> {
        Session::step(self, now).unwrap().then(|| &self.game().orders[..])
    }
}

pub(crate) struct Seat {
    player: Box<dyn Player>,
    proxy: Proxy,
    /// When each order was given, and how long those that count took.
    given: Vec<Duration>,
    done: usize,
    delays: Vec<Duration>,
    last_tick: Duration,
    /// From each tick that counts to the next.
    gaps: Vec<Duration>,
    /// UDP payload, up and down.
    bytes: [u64; 2],
}

pub(crate) fn proxy(to: SocketAddr, link: Link, seed: usize) -> Proxy {
    let (delay, jitter) = (Duration::from_millis(link.round_trip) / 2, Duration::from_millis(10) * link.loss.min(1));
    Proxy::start(to, Weather { delay, jitter, loss: link.loss, ..Weather::default() }, seed as u64)
}

impl Seat {
    pub(crate) fn new(player: impl Player + 'static, proxy: Proxy) -> Self {
        let (given, delays, gaps) = Default::default();
        Self { player: Box::new(player), proxy, given, done: 0, delays, last_tick: Duration::ZERO, gaps, bytes: [0; 2] }
    }

    /// Orders fall evenly over a tick's period, with no luck in it, and never two in one tick.
    fn next_order_due(&self, seat: usize) -> Duration {
        let golden = ((self.given.len() * 16 + seat) as f64 * 0.618_033_988_749_895).fract();
        Duration::from_secs(1) + ORDER_GAP * self.given.len() as u32 + 2 * PERIOD.mul_f64(golden)
    }
}

pub(crate) fn intercut(relay: &Relay, links: &[Link]) -> Vec<Seat> {
    let made = relay.create_match(&game::setup(links.len())).unwrap();
    let address = SocketAddr::from(([127, 0, 0, 1], relay.address().port()));
    let seats = intercut_sim::PlayerSet::ALL.iter().zip(links).map(|(seat, link)| {
        let proxy = proxy(address, *link, seat.index());
        let invite = proxy.route(&made.seat_invite(seat).unwrap().to_string()).parse().unwrap();
        thread::spawn(move || (Session::<Tally>::connect(&invite, Options::new()).unwrap(), proxy))
    });
    let seats: Vec<_> = seats.collect();
    seats.into_iter().map(|thread| thread.join().unwrap()).map(|(session, proxy)| Seat::new(session, proxy)).collect()
}

/// Plays all the matches at once, and measures for `time`.
pub(crate) fn play(matches: &mut [Vec<Seat>], time: Duration) {
    let start = Instant::now();
    while matches.iter_mut().flatten().map(|seat| seat.player.is_ready()).filter(|is_ready| !is_ready).count() > 0 {
        assert!(start.elapsed() < Duration::from_secs(60), "the players did not connect");
        thread::sleep(POLL);
    }
    let (start, counted) = (Instant::now(), WARM_UP..WARM_UP + time);
    for until in [counted.start, counted.end, counted.end + COOL_DOWN] {
        while start.elapsed() < until {
            for (index, seat) in matches.iter_mut().flat_map(|seats| seats.iter_mut().enumerate()) {
                let now = start.elapsed();
                if now >= seat.next_order_due(index) && now < counted.end {
                    seat.player.order(Order::new(index, seat.given.len()));
                    seat.given.push(now);
                }
                while let Some(orders) = seat.player.step(now) {
                    let now = start.elapsed();
                    for order in orders.iter().filter(|order| order.player() == index) {
                        assert_eq!(order.number(), seat.done, "an order was lost or repeated");
                        seat.delays
                            .extend(counted.contains(&seat.given[seat.done]).then(|| now - seat.given[seat.done]));
                        seat.done += 1;
                    }
                    seat.gaps.extend(counted.contains(&now).then(|| now - seat.last_tick));
                    seat.last_tick = now;
                }
            }
            thread::sleep(POLL);
        }
        for seat in matches.iter_mut().flatten().filter(|_| until <= counted.end) {
            seat.bytes = [0, 1].map(|way| seat.proxy.bytes()[way] - seat.bytes[way]);
        }
    }
}

pub(crate) struct Figures {
    /// From an order to its tick on the sender's machine, in milliseconds.
    pub(crate) delay: Spread,
    /// A minute, for each player.
    pub(crate) stalls: f64,
    pub(crate) hitches: f64,
    /// Whether every order ran, at 20 ticks a second.
    pub(crate) keeps_up: bool,
    /// kB a second for each player, up and down.
    pub(crate) rates: [Spread; 2],
}

pub(crate) fn figures<'a>(seats: impl IntoIterator<Item = &'a Seat>, time: Duration) -> Figures {
    let seats: Vec<_> = seats.into_iter().collect();
    let (gaps, minutes) = (|| seats.iter().flat_map(|seat| &seat.gaps), seats.len() as f64 * time.as_secs_f64() / 60.0);
    let late = |by: Duration| gaps().filter(|gap| **gap > PERIOD + by).count() as f64 / minutes;
    Figures {
        delay: seats.iter().flat_map(|seat| &seat.delays).map(|delay| millis(*delay)).collect(),
        stalls: late(STALL),
        hitches: late(HITCH),
        keeps_up: gaps().count() as f64 / minutes > 1195.0 && seats.iter().all(|seat| seat.done == seat.given.len()),
        rates: [0, 1].map(|way| seats.iter().map(|seat| seat.bytes[way] as f64 / millis(time)).collect()),
    }
}
