//! Standard output, as text for people or as JSON lines for programs.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use intercut_net::{Invite, Invites, RelayAddress};
use intercut_sim::{PlayerSet, PlayingId, Scenario};
use serde_json::{Value, json};

/// Text from a map or a peer, made safe for a terminal and kept to one line.
pub fn plain(text: &str) -> String {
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
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix("is") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}es"),
        None => format!("{number} {noun}{}", if noun.ends_with("ch") { "es" } else { "s" }),
    }
}

/// "Red, Blue and Green".
pub fn names(scenario: &Scenario, players: PlayerSet) -> String {
    let names: Vec<_> = players.iter().map(|player| scenario.seat_name(player)).collect();
    match names.split_last() {
        None => "nobody".into(),
        Some((only, [])) => (*only).into(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

/// The first failure to write to standard output, other than that its reader has gone.
static LOST_OUTPUT: OnceLock<io::Error> = OnceLock::new();

/// Prints a line. A match goes on whatever becomes of its output, so a failure is only kept for [`lost_output`].
pub fn print_line(line: impl Display) {
    #[cfg(target_family = "wasm")]
    crate::browser::report(&line.to_string());
    #[cfg(not(target_family = "wasm"))]
    if let Err(error) = writeln!(io::stdout(), "{line}")
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        LOST_OUTPUT.get_or_init(|| error);
    }
}

/// Why some of what was printed never arrived, as on a full disk.
pub fn lost_output() -> Option<&'static io::Error> {
    LOST_OUTPUT.get()
}

/// An invite's link. A browser cannot pin a spare's certificate, so the link leaves that out.
fn link(invite: &Invite, spare: Option<&RelayAddress>) -> String {
    let spare = spare.map(|spare| format!("&spare={}", spare.clone().with_fingerprint(None)));
    format!("{}{}", invite.link(), spare.unwrap_or_default())
}

/// Standard output.
pub struct Report {
    json: bool,
    /// The lines and captions that have been printed. Several screens may share a report.
    spoken: Mutex<BTreeSet<(PlayingId, Duration, String)>>,
}

impl Report {
    pub fn new(json: bool) -> Self {
        Self { json, spoken: Mutex::default() }
    }

    /// Prints one or the other.
    pub fn say(&self, event: Value, text: &str) {
        if self.json { print_line(event) } else { self.text(text) }
    }

    /// Prints what only programs need.
    pub fn json(&self, event: Value) {
        if self.json {
            self.say(event, "");
        }
    }

    /// Prints what only people need.
    pub fn text(&self, text: &str) {
        if !self.json {
            print_line(plain(text));
        }
    }

    /// Prints on standard error, in either mode.
    pub fn notice(&self, text: &str) {
        #[cfg(target_family = "wasm")]
        crate::browser::notice(&plain(text));
        #[cfg(not(target_family = "wasm"))]
        let _ = writeln!(io::stderr(), "note: {}", plain(text));
    }

    pub fn invites(&self, invites: &Invites, spare: Option<&RelayAddress>) {
        let play = invites.play().to_string();
        let spectate = invites.spectate().to_string();
        let mut event = json!({ "event": "invite", "play": play, "spectate": spectate });
        let mut flag = String::new();
        if let Some(spare) = spare {
            event["spare"] = spare.to_string().into();
            flag = format!(" --spare '{spare}'");
        }
        let links = invites.has_page().then(|| [invites.play(), invites.spectate()].map(|invite| link(invite, spare)));
        if let Some([play, spectate]) = &links {
            event["link"] = play.as_str().into();
            event["spectate_link"] = spectate.as_str().into();
        }
        self.say(event, &format!("To play:      intercut join '{play}'{flag}"));
        self.text(&format!("To spectate:  intercut join '{spectate}'{flag}"));
        if let Some([play, spectate]) = links {
            self.text(&format!("To play in a browser:      {play}"));
            self.text(&format!("To spectate in a browser:  {spectate}"));
        }
    }

    /// Says whether no screen has printed this line or caption yet.
    pub fn is_new(&self, playing: PlayingId, at: Duration, text: &str) -> bool {
        self.spoken.lock().unwrap_or_else(PoisonError::into_inner).insert((playing, at, text.into()))
    }
}
