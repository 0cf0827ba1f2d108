//! Players in this process, on real sockets, who give numbered orders.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use intercut_net::{Notice, Session, SessionError, Status};

use crate::theatre::Theatre;

/// A player on a thread of their own.
pub struct Playing {
    tick: Arc<AtomicU32>,
    thread: JoinHandle<Played>,
}

/// How it went.
pub struct Played {
    /// Their session, after its end.
    pub session: Session<Theatre>,
    /// What ended it, unless it finished.
    pub error: Option<SessionError>,
    /// All that they were told.
    pub notices: Vec<Notice>,
    /// The longest time between two ticks.
    pub longest_stall: Duration,
    orders: u32,
}

impl Playing {
    /// Plays to the end, and as a player gives an order on each tick before `orders_until`.
    pub fn start(mut session: Session<Theatre>, orders_until: u32) -> Self {
        let tick = Arc::new(AtomicU32::new(0));
        let shown = tick.clone();
        let thread = thread::spawn(move || {
            let (mut notices, mut orders, mut error) = (Vec::new(), 0, None);
            let (mut last_tick, mut longest_stall) = (None, Duration::ZERO);
            while session.status() != Status::Finished && error.is_none() {
                let on_tick = |_: &_| {
                    longest_stall = longest_stall
                        .max(last_tick.replace(Instant::now()).map_or(Duration::ZERO, |last| last.elapsed()));
                };
                error = session.update(Duration::ZERO, on_tick).err();
                let now = session.simulation().tick().get();
                if shown.swap(now, Relaxed) != now && now < orders_until && session.is_live() {
                    orders += u32::from(session.order(&vec![orders as u8]).is_ok());
                }
                notices.extend(std::iter::from_fn(|| session.poll_notice()));
                session.wait(Duration::from_millis(50));
            }
            Played { session, error, notices, longest_stall, orders }
        });
        Self { tick, thread }
    }

    /// The last tick that they ran.
    pub fn tick(&self) -> u32 {
        self.tick.load(Relaxed)
    }

    /// Waits until they have run a tick.
    pub fn reach(&self, tick: u32) {
        while self.tick() < tick {
            assert!(!self.thread.is_finished(), "the match ended on tick {}", self.tick());
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Waits for their end, whatever it is.
    pub fn end(self) -> Played {
        self.thread.join().unwrap()
    }

    /// Waits for them to finish, and asserts that each of their orders was applied once, in order.
    #[track_caller]
    pub fn finish(self) -> Played {
        let played = self.end();
        assert!(played.error.is_none(), "{:?}", played.error);
        let own = played.session.game().orders.iter().filter(|order| Some(order.0) == played.session.seat());
        assert!(
            own.map(|order| order.2).eq((0..played.orders).map(|number| number as u8)),
            "an order is lost or doubled"
        );
        played
    }
}
