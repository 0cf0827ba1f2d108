//! What happens outside the turns, in words and as JSON: pauses, chat, and the connection.

use intercut_net::{Notice, Pause};
use intercut_sim::Scenario;
use serde_json::{Value, json};

/// An event's name, its fields, and a sentence.
pub(crate) fn describe(notice: &Notice, scenario: &Scenario) -> Option<(&'static str, Value, String)> {
    Some(match notice {
        Notice::Chat(chat) => {
            let seat = chat.seat().map(|seat| scenario.seat_name(seat));
            // The seat comes first, since anyone can give any name.
            let alias = if chat.name().is_empty() { String::new() } else { format!(" ({})", chat.name()) };
            let text = format!("{}{alias}: {}", seat.unwrap_or("A spectator"), chat.text());
            ("chat", json!({ "player": seat, "name": chat.name(), "text": chat.text() }), text)
        }
        Notice::Paused(pause) => {
            let (reason, player) = match pause {
                Pause::Player { seat, .. } => ("player", Some(scenario.seat_name(*seat))),
                Pause::DiskFull => ("disk_full", None),
                Pause::RelayRestarted => ("relay_restarted", None),
                Pause::Deserted => ("deserted", None),
                _ => ("other", None),
            };
            ("paused", json!({ "reason": reason, "player": player }), why_paused(*pause, scenario))
        }
        Notice::Resumed => ("resumed", json!({}), "The match goes on".into()),
        Notice::Speed(speed) => {
            ("speed", json!({ "speed": f64::from(speed.percent()) / 100.0 }), format!("The speed is now {speed}"))
        }
        Notice::Declined(why) => ("declined", json!({ "message": why }), format!("The relay says no: {why}")),
        Notice::Reconnecting(cause) => (
            "reconnecting",
            json!({ "message": cause }),
            format!("The relay is out of reach ({cause}). Dialling again"),
        ),
        Notice::Reconnected => ("reconnected", json!({}), "Connected again".into()),
        Notice::Repairing(tick) => {
            let text = format!("Your game went wrong on tick {tick}. Fetching the agreed one");
            ("repairing", json!({ "bad_tick": tick.get() }), text)
        }
        Notice::Restored(next) => ("restored", json!({}), format!("The game goes on from tick {next}")),
        _ => return None,
    })
}

pub(crate) fn why_paused(pause: Pause, scenario: &Scenario) -> String {
    match pause {
        Pause::Player { seat, budget, .. } => {
            format!("Paused by {}, for up to {} s", scenario.seat_name(seat), budget.as_secs_f32().ceil())
        }
        Pause::DiskFull => "Paused: the relay's disk is full. It keeps trying".into(),
        Pause::RelayRestarted => "Paused: the relay restarted, and is waiting for the players".into(),
        Pause::Deserted => "Paused: no player is connected".into(),
        _ => "Paused".into(),
    }
}
