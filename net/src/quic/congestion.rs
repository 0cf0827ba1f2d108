//! Cubic, with a floor under its window.
//!
//! Steady loss takes Cubic's window down to two packets, and quinn keeps one of those in hand. On a long link the turns,
//! their copies and the orders that are in flight need more than the other, and each would wait for an acknowledgement.
//! They are a few kilobytes a second, and cannot be made fewer. Setups and snapshots still give way above the floor.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::RttEstimator;
use quinn_proto::congestion::{Controller, ControllerFactory, CubicConfig};

pub(super) struct FlooredCubic;

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

/// The floor is the first window, which any new connection may send at once.
struct Floored(Box<dyn Controller>);

impl Controller for Floored {
    fn window(&self) -> u64 {
        self.0.window().max(self.0.initial_window())
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn on_sent(&mut self, now: Instant, bytes: u64, last_packet: u64) {
        self.0.on_sent(now, bytes, last_packet);
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, is_app_limited: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, is_app_limited, rtt);
    }

    fn on_end_acks(&mut self, now: Instant, in_flight: u64, is_app_limited: bool, largest: Option<u64>) {
        self.0.on_end_acks(now, in_flight, is_app_limited, largest);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, is_persistent: bool, lost_bytes: u64) {
        self.0.on_congestion_event(now, sent, is_persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn steady_loss_leaves_room_for_the_turns() {
        let start = Instant::now();
        let [plain, floored] =
            [Arc::new(CubicConfig::default()).build(start, 1200), Arc::new(FlooredCubic).build(start, 1200)].map(
                |mut controller| {
                    for now in (1..50).map(|second| start + Duration::from_secs(second)) {
                        controller.on_congestion_event(now, now, false, 100);
                    }
                    controller.window()
                },
            );
        assert_eq!([plain, floored], [2400, 12_000]);
    }
}
