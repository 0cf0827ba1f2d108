//! What a match prints: a timeline for people, or JSON lines for programs.

use std::collections::BTreeSet;
use std::io::Write;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use intercut_net::{Desync, Invites};
use intercut_present::{Frame, Line, Look};
use intercut_sim::skirmish::{Outcome, Skirmish};
use intercut_sim::{
    Change, EndReason, Ending, PlayerId, PlayerSet, Playing, PlayingId, Scenario, Simulation, TICKS_PER_SECOND, Tick,
};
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

/// "Team 1 (Red and Blue) wins".
pub(crate) fn result(scenario: &Scenario, sim: &Simulation<Skirmish>) -> String {
    match sim.game().outcome() {
        Some(Outcome::Won(team)) => format!("Team {} ({}) wins", team.0, names(scenario, sim.setup().team(team))),
        Some(Outcome::Drawn) => "Nobody is left: it is a draw".into(),
        None => "The match ends undecided".into(),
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

    pub(crate) fn timeline<'a>(&'a self, scenario: &'a Scenario, tick: Tick) -> Timeline<'a> {
        Timeline { report: self, scenario, tick }
    }
}

/// The report, at one tick of one match.
pub(crate) struct Timeline<'a> {
    report: &'a Report,
    scenario: &'a Scenario,
    tick: Tick,
}

impl Timeline<'_> {
    pub(crate) fn started(&self, seat: Option<PlayerId>) {
        let name = seat.map(|seat| self.scenario.seat_name(seat));
        let how = if self.tick == Tick::ZERO { "The match starts" } else { "The match is under way" };
        let text = name.map_or("You are spectating".into(), |name| format!("{how}, and you are {name}"));
        self.report.say(json!({ "event": "started", "player": name, "tick": self.tick.get() }), &self.stamped(&text));
    }

    /// What the last tick did to the ledger.
    pub(crate) fn changes(&self, sim: &Simulation<Skirmish>) {
        for change in sim.ledger().changes() {
            match change {
                Change::Started(playing) => self.scene_started(playing),
                Change::Skipped { playing, player, .. } => {
                    let name = self.scenario.seat_name(*player);
                    let watching = sim
                        .ledger()
                        .playing(*playing)
                        .map_or(PlayerSet::EMPTY, |it| it.unskipped() & sim.ledger().connected());
                    let text = format!(
                        "{name}'s skip reaches every machine. Still watching: {}",
                        names(self.scenario, watching)
                    );
                    self.event("skip", json!({ "playing": playing.get(), "player": name }), &text);
                }
                Change::Ended(ending) => self.scene_ended(ending),
                Change::Left(player) => self.presence("left", *player, "leaves"),
                Change::Returned(player) => self.presence("returned", *player, "is back"),
                _ => {}
            }
        }
    }

    pub(crate) fn scene_left(&self, seat: Option<PlayerId>, playing: PlayingId, scene: &str) {
        let who = seat.map_or("The spectator", |seat| self.scenario.seat_name(seat));
        let text = format!("{who} skips, and has the camera and the controls back at once");
        self.event("scene_left", json!({ "scene": scene, "playing": playing.get() }), &text);
    }

    /// This screen has come into a scene that was under way.
    pub(crate) fn scene_entered(&self, frame: &Frame<'_>) {
        let (Some(scene), Some(playing), Some(time)) = (frame.scene(), frame.playing(), frame.time()) else { return };
        let (time, line) = (time.as_secs_f64(), frame.line().map(|line| line.text()));
        let fields = json!({ "scene": scene.id(), "playing": playing.get(), "time": time, "line": line });
        self.event("scene_entered", fields, &format!("Scene \"{}\" is {time:.1} s in", scene.id()));
    }

    /// A line, the first time that any screen shows it.
    pub(crate) fn line(&self, playing: PlayingId, line: &Line, seen_by: PlayerSet) {
        let text = match (line.look(), line.speaker_label()) {
            (Look::Title, _) => format!("~ {} ~", line.text()),
            (_, Some(speaker)) => format!("{speaker}: \"{}\"", line.text()),
            (_, None) => format!("\"{}\"", line.text()),
        };
        self.once(playing, line.at(), &text, seen_by);
    }

    pub(crate) fn caption(&self, playing: PlayingId, at: Duration, caption: &str, seen_by: PlayerSet) {
        self.once(playing, at, &format!("[{caption}]"), seen_by);
    }

    pub(crate) fn desync(&self, desync: &Desync) {
        let name = |player| self.scenario.seat_name(player);
        let hashes: serde_json::Map<_, _> =
            desync.hashes().iter().map(|(seat, hash)| (name(*seat).into(), hash.to_string().into())).collect();
        let outvoted: Vec<_> = desync.outvoted().iter().map(name).collect();
        let text = match desync.outvoted().is_empty() {
            true => "The players' hashes differ, and there is no majority".into(),
            false => format!("The players' hashes differ. Outvoted: {}", names(self.scenario, desync.outvoted())),
        };
        Timeline { tick: desync.tick(), ..*self }.event(
            "desync",
            json!({ "hashes": hashes, "outvoted": outvoted }),
            &text,
        );
    }

    pub(crate) fn finished(&self, sim: &Simulation<Skirmish>) {
        let text = format!("{}. The last hash is {}", result(self.scenario, sim), sim.hash());
        self.event(
            "finished",
            json!({ "hash": sim.hash().to_string(), "game_hash": sim.game_hash().to_string() }),
            &text,
        );
    }

    fn scene_started(&self, playing: &Playing) {
        let (scene, seconds) =
            (playing.scene(), f64::from(playing.scene().length().get()) / f64::from(TICKS_PER_SECOND));
        let terms = if scene.skippable() { "" } else { ", unskippable" };
        let text = format!(
            "Scene \"{}\" starts for {} ({seconds} s{terms})",
            scene.id(),
            names(self.scenario, playing.audience())
        );
        self.event("scene_started", json!({ "scene": scene.id(), "playing": playing.id().get() }), &text);
    }

    fn scene_ended(&self, ending: &Ending) {
        let playing = ending.playing();
        let how = match ending.reason() {
            EndReason::PlayedOut => "plays out",
            EndReason::Skipped => "ends early, since nobody is watching",
            EndReason::Replaced => "is replaced",
            _ => "is stopped",
        };
        let (watched, skipped) = (names(self.scenario, playing.unskipped()), names(self.scenario, playing.skipped()));
        let text = format!("Scene \"{}\" {how}. Watched: {watched}. Skipped: {skipped}", ending.scene());
        let fields =
            json!({ "scene": ending.scene(), "playing": playing.id().get(), "reason": ending.reason().name() });
        self.event("scene_ended", fields, &text);
    }

    fn presence(&self, event: &str, player: PlayerId, verb: &str) {
        let name = self.scenario.seat_name(player);
        self.event(event, json!({ "player": name }), &format!("{name} {verb}"));
    }

    fn once(&self, playing: PlayingId, at: Duration, text: &str, seen_by: PlayerSet) {
        if self.report.spoken.lock().unwrap_or_else(PoisonError::into_inner).insert((playing, at, text.into())) {
            self.report.text(&self.stamped(&format!("    {text}  (seen by {})", names(self.scenario, seen_by))));
        }
    }

    pub(crate) fn event(&self, name: &str, fields: Value, text: &str) {
        let mut event = json!({ "event": name, "tick": self.tick.get() });
        if let (Some(event), Value::Object(fields)) = (event.as_object_mut(), fields) {
            event.extend(fields);
        }
        self.report.say(event, &self.stamped(text));
    }

    fn stamped(&self, text: &str) -> String {
        let seconds = self.tick.get() / TICKS_PER_SECOND;
        format!("{:>3}:{:02}  tick {:<5} {text}", seconds / 60, seconds % 60, self.tick)
    }
}
