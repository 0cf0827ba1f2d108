//! What happens outside the turns, in words and as JSON: pauses, chat, and the connection.

use intercut_net::{Notice, Pause};
use intercut_sim::Scenario;
use serde_json::{Value, json};

/// An event's name, its fields, and a sentence.
pub(crate) fn describe(notice: &Notice, scenario: &Scenario) -> Option<(&'static str, Value, String)> {
    let fields = match notice {
        Notice::Chat(chat) => {
            json!({ "player": chat.seat().map(|seat| scenario.seat_name(seat)), "name": chat.name(), "text": chat.text() })
        }
        Notice::Paused(pause) => {
            let (reason, player) = match pause {
                Pause::Player { seat, .. } => ("player", Some(scenario.seat_name(*seat))),
                Pause::DiskFull => ("disk_full", None),
                Pause::RelayRestarted => ("relay_restarted", None),
                Pause::Deserted => ("deserted", None),
                Pause::Isolated => ("isolated", None),
                _ => ("other", None),
            };
            json!({ "reason": reason, "player": player })
        }
        Notice::Speed(speed) => json!({ "speed": f64::from(speed.percent()) / 100.0 }),
        Notice::Declined(message) | Notice::Reconnecting(message) => json!({ "message": message }),
        Notice::Repairing(tick) => json!({ "bad_tick": tick.get() }),
        Notice::Moved(spare) => json!({ "relay": spare.to_string() }),
        Notice::Resumed | Notice::Reconnected | Notice::Restored(_) | Notice::WebSocket => json!({}),
        _ => return None,
    };
    Some((notice.name(), fields, notice.describe(scenario)))
}
