//! Standard output, as text for people or as JSON lines for programs.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use intercut_net::Invites;
use intercut_sim::{PlayerSet, PlayingId, Scenario};
use serde_json::{Value, json};

/// Text from a map or a peer, made safe for a terminal and kept to one line.
pub(crate) fn plain(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c == '\n' || c == '\t' {
                ' '
            } else if c.is_control() {
                '\u{fffd}'
            } else {
                c
            }
        })
        .collect()
}

/// "1 error", "2 errors".
pub(crate) fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix("is") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}es"),
        None => format!("{number} {noun}{}", if noun.ends_with("ch") { "es" } else { "s" }),
    }
}

/// "Red, Blue and Green".
pub(crate) fn names(scenario: &Scenario, players: PlayerSet) -> String {
    let names: Vec<_> = players.iter().map(|player| scenario.seat_name(player)).collect();
    match names.split_last() {
        None => "nobody".into(),
        Some((only, [])) => (*only).into(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// Standard output. A match goes on even if nobody reads it, so write errors are passed over.
pub(crate) struct Report {
    json: bool,
    /// The lines and captions that have been printed. Several screens may share a report.
    spoken: Mutex<BTreeSet<(PlayingId, Duration, String)>>,
}

impl Report {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, spoken: Mutex::default() }
    }

    /// Prints one or the other.
    pub(crate) fn say(&self, event: Value, text: &str) {
        if self.json { _ = writeln!(std::io::stdout(), "{event}") } else { self.text(text) }
    }

    /// Prints what only programs need.
    pub(crate) fn json(&self, event: Value) {
        if self.json {
            self.say(event, "");
        }
    }

    /// Prints what only people need.
    pub(crate) fn text(&self, text: &str) {
        if !self.json {
            let _ = writeln!(std::io::stdout(), "{}", plain(text));
        }
    }

    /// Prints on standard error, in either mode.
    pub(crate) fn notice(&self, text: &str) {
        let _ = writeln!(std::io::stderr(), "note: {}", plain(text));
    }

    pub(crate) fn invites(&self, invites: &Invites) {
        let (play, spectate) = (invites.play().to_string(), invites.spectate().to_string());
        self.say(
            json!({ "event": "invite", "play": play, "spectate": spectate }),
            &format!("To play:      intercut join '{play}'"),
        );
        self.text(&format!("To spectate:  intercut join '{spectate}'"));
    }

    /// Says whether no screen has printed this line or caption yet.
    pub(crate) fn is_new(&self, playing: PlayingId, at: Duration, text: &str) -> bool {
        self.spoken.lock().unwrap_or_else(PoisonError::into_inner).insert((playing, at, text.into()))
    }
}
