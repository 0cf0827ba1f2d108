//! What a match prints as it goes: sentences for people, or events for programs.

use std::time::Duration;

use intercut_net::Desync;
use intercut_present::{Frame, Line, LoggedLine, Look, Question};
use intercut_sim::{
    Answer, Change, EndReason, Ending, Game, Ledger, PlayerId, PlayerSet, Playing, PlayingId, Scenario, Simulation,
    TICKS_PER_SECOND, Tick,
};
use serde_json::{Value, json};

use super::{Report, count, names};

impl Report {
    pub fn events<'a>(&'a self, scenario: &'a Scenario, tick: Tick) -> Events<'a> {
        Events { report: self, scenario, tick }
    }
}

/// The report, at one tick of one match.
pub struct Events<'a> {
    report: &'a Report,
    scenario: &'a Scenario,
    tick: Tick,
}

impl Events<'_> {
    pub fn started(&self, seat: Option<PlayerId>) {
        let name = seat.map(|seat| self.scenario.seat_name(seat));
        let how = if self.tick == Tick::ZERO { "The match starts" } else { "The match is under way" };
        let text = name.map_or("You are spectating".into(), |name| format!("{how}, and you are {name}"));
        self.report.say(json!({ "event": "started", "player": name, "tick": self.tick.get() }), &self.stamped(&text));
    }

    /// What the last tick did to the ledger.
    pub fn changes(&self, ledger: &Ledger) {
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
                Change::Queued(playing) => {
                    let (scene, fields) =
                        (playing.scene().id(), json!({ "scene": playing.scene().id(), "playing": playing.id().get() }));
                    self.event("scene_queued", fields, &format!("Scene \"{scene}\" waits its turn"));
                }
                Change::Beat(beat) => {
                    let fields = json!({ "scene": beat.scene(), "playing": beat.playing().get(), "name": beat.name() });
                    self.event(
                        "beat",
                        fields,
                        &format!("Beat \"{}\" of scene \"{}\" comes", beat.name(), beat.scene()),
                    );
                }
                Change::Voted { playing, player, option, .. } => {
                    let name = self.scenario.seat_name(*player);
                    let fields = json!({ "playing": playing.get(), "player": name, "option": option });
                    self.event("vote", fields, &format!("{name} votes for \"{option}\""));
                }
                Change::Answered(answer) => self.answered(answer),
                Change::Left(player) => self.presence("left", *player, "leaves"),
                Change::Returned(player) => self.presence("returned", *player, "is back"),
                _ => {}
            }
        }
    }

    pub fn scene_left(&self, seat: Option<PlayerId>, playing: PlayingId, scene: &str) {
        let who = seat.map_or("The spectator", |seat| self.scenario.seat_name(seat));
        let text = format!("{who} skips, and has the camera and the controls back at once");
        self.event("scene_left", json!({ "scene": scene, "playing": playing.get() }), &text);
    }

    /// This screen has come into a scene that was under way.
    pub fn scene_entered(&self, frame: &Frame<'_>) {
        let (Some(scene), Some(playing), Some(time)) = (frame.scene(), frame.playing(), frame.time()) else { return };
        let time = time.as_secs_f64();
        let line = frame.line().map(|line| line.text());
        let fields = json!({ "scene": scene.id(), "playing": playing.get(), "time": time, "line": line });
        self.event("scene_entered", fields, &format!("Scene \"{}\" is {time:.1} s in", scene.id()));
    }

    /// A line, the first time that any screen shows it.
    pub fn line(&self, playing: PlayingId, line: &Line, seen_by: PlayerSet) {
        let text = match (line.look(), line.speaker_label()) {
            (Look::Title, _) => format!("~ {} ~", line.text()),
            (Look::Page, _) => format!("~ {} ~ {}", line.title().unwrap_or("A page"), line.text()),
            (_, Some(speaker)) => format!("{speaker}: \"{}\"", line.text()),
            (_, None) => format!("\"{}\"", line.text()),
        };
        self.once(playing, line.at(), &text, seen_by);
    }

    /// For programs: a line that this very screen shows.
    pub fn logged_line(&self, line: &LoggedLine) {
        self.report.json(json!({
            "event": "line", "tick": self.tick.get(), "scene": line.scene(), "playing": line.playing().get(),
            "speaker": line.speaker(), "text": line.text(),
        }));
    }

    /// For people: a question, the first time that any screen shows it.
    pub fn question(&self, question: &Question<'_>, seen_by: PlayerSet) {
        let options = question.options().iter().map(|option| format!("  [{}] {}", option.id(), option.text()));
        let text = format!("{}{}", question.text(), options.collect::<String>());
        self.once(question.playing(), Duration::MAX, &text, seen_by);
    }

    pub fn summary(&self, summary: &LoggedLine, seen_by: PlayerSet) {
        self.once(summary.playing(), Duration::MAX, &format!("In short: {}", summary.text()), seen_by);
    }

    pub fn caption(&self, playing: PlayingId, at: Duration, caption: &str, seen_by: PlayerSet) {
        self.once(playing, at, &format!("[{caption}]"), seen_by);
    }

    pub fn desync(&self, desync: &Desync) {
        let name = |player| self.scenario.seat_name(player);
        let hashes: serde_json::Map<_, _> =
            desync.hashes().iter().map(|(seat, hash)| (name(*seat).into(), hash.to_string().into())).collect();
        let outvoted: Vec<_> = desync.outvoted().iter().map(name).collect();
        let text = if desync.outvoted().is_empty() {
            "The players' hashes differ, and there is no majority".into()
        } else {
            format!("The players' hashes differ. Outvoted: {}", names(self.scenario, desync.outvoted()))
        };
        Events { tick: desync.tick(), ..*self }.event(
            "desync",
            json!({ "hashes": hashes, "outvoted": outvoted }),
            &text,
        );
    }

    /// `result` is a sentence on how it came out.
    pub fn finished(&self, sim: &Simulation<impl Game>, result: &str) {
        let text = format!("{result}. The last hash is {}", sim.hash());
        self.event(
            "finished",
            json!({ "hash": sim.hash().to_string(), "game_hash": sim.game_hash().to_string() }),
            &text,
        );
    }

    fn scene_started(&self, playing: &Playing) {
        let scene = playing.scene();
        let seconds = f64::from(playing.scene().length().get()) / f64::from(TICKS_PER_SECOND);
        let terms = if scene.skippable() { "" } else { ", unskippable" };
        let time = scene.reader_limit().map_or(format!("{seconds} s"), |_| "at each reader's pace".into());
        let text =
            format!("Scene \"{}\" starts for {} ({time}{terms})", scene.id(), names(self.scenario, playing.audience()));
        self.event("scene_started", json!({ "scene": scene.id(), "playing": playing.id().get() }), &text);
    }

    fn answered(&self, answer: &Answer) {
        let votes: serde_json::Map<_, _> =
            answer.votes().map(|(player, option)| (self.scenario.seat_name(player).into(), option.into())).collect();
        let (scene, option) = (answer.scene(), answer.option());
        let text = format!("The answer in scene \"{scene}\" is \"{option}\", from {}", count(votes.len(), "vote"));
        let fields = json!({ "scene": scene, "playing": answer.playing().get(), "option": option, "votes": votes });
        self.event("answered", fields, &text);
    }

    fn scene_ended(&self, ending: &Ending, connected: PlayerSet) {
        let playing = ending.playing();
        let how = match ending.reason() {
            EndReason::PlayedOut => "plays out",
            EndReason::Skipped => "ends early, since nobody is watching",
            EndReason::Replaced => "is replaced",
            EndReason::Answered => "ends with its answer",
            EndReason::Expired => "has waited too long, and is dropped",
            _ => "is stopped",
        };
        let watched = names(self.scenario, (playing.unskipped() & connected) | playing.finished());
        let skipped = names(self.scenario, playing.skipped() - playing.finished());
        let text = match ending.reason() {
            EndReason::Expired => format!("Scene \"{}\" {how}", ending.scene()),
            _ => format!("Scene \"{}\" {how}. Watched: {watched}. Skipped: {skipped}", ending.scene()),
        };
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

    pub fn event(&self, name: &str, fields: Value, text: &str) {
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
