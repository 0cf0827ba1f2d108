//! What a match prints as it goes: sentences for people, or events for programs.

use std::time::Duration;

use intercut_net::Desync;
use intercut_present::{Frame, Line, Look};
use intercut_sim::{
    Change, EndReason, Ending, Ledger, PlayerId, PlayerSet, Playing, PlayingId, Scenario, Simulation, TICKS_PER_SECOND,
    Tick,
};
use serde_json::{Value, json};

use crate::kit::Kit;
use crate::report::{Report, names};

impl Report {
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
    pub(crate) fn changes(&self, ledger: &Ledger) {
        for change in ledger.changes() {
            match change {
                Change::Started(playing) => self.scene_started(playing),
                Change::Skipped { playing, player, .. } => {
                    let name = self.scenario.seat_name(*player);
                    let watching =
                        ledger.playing(*playing).map_or(PlayerSet::EMPTY, |it| it.unskipped() & ledger.connected());
                    let text = format!(
                        "{name}'s skip reaches every machine. Still watching: {}",
                        names(self.scenario, watching)
                    );
                    self.event("skip", json!({ "playing": playing.get(), "player": name }), &text);
                }
                Change::Ended(ending) => self.scene_ended(ending, ledger.connected()),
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

    pub(crate) fn finished<K: Kit>(&self, sim: &Simulation<K::Game>) {
        let text = format!("{}. The last hash is {}", K::result(self.scenario, sim), sim.hash());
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

    fn scene_ended(&self, ending: &Ending, connected: PlayerSet) {
        let playing = ending.playing();
        let how = match ending.reason() {
            EndReason::PlayedOut => "plays out",
            EndReason::Skipped => "ends early, since nobody is watching",
            EndReason::Replaced => "is replaced",
            _ => "is stopped",
        };
        let (watched, skipped) =
            (names(self.scenario, playing.unskipped() & connected), names(self.scenario, playing.skipped()));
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
        if self.report.is_new(playing, at, text) {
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
