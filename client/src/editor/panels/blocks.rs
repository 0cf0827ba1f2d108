//! A scene's entries as spans of time on tracks, and what dragging one does to the text.

use eframe::egui::Color32;

use crate::editor::authoring::end_of;
use crate::editor::text::{Node, Spot, number};
use crate::editor::{Editor, TICK};
use crate::report::plain;

/// Each track's list, what one entry of it is called, and its colour.
pub(super) const TRACKS: [(&str, &str, Color32); 5] = [
    ("shots", "shot", Color32::from_rgb(0x2f, 0x55, 0x94)),
    ("keys", "key", Color32::from_rgb(0x58, 0xd0, 0xff)),
    ("lines", "line", Color32::from_rgb(0x2c, 0x70, 0x4c)),
    ("sounds", "sound", Color32::from_rgb(0x84, 0x54, 0x24)),
    ("fades", "fade", Color32::from_rgb(0x62, 0x48, 0x8c)),
];
/// The shortest that a trim makes anything.
const SHORTEST: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grip {
    Whole,
    Start,
    End,
}

/// An entry as the timeline shows it.
pub(super) struct Block {
    pub(super) spot: Spot,
    pub(super) span: [f64; 2],
    pub(super) track: usize,
    pub(super) text: String,
}

fn caption(list: &str, entry: &Node) -> String {
    let words =
        |keys: &[&str]| keys.iter().map(|key| entry.get(key).texts()).find(|it| !it.is_empty()).unwrap_or_default();
    let (lead, rest) = match list {
        "shots" => (entry.kind(), words(&["subject", "between", "subjects"]).join(", ")),
        "lines" => (words(&["speaker"]).concat(), words(&["text"]).concat()),
        "sounds" => (words(&["cue", "file"]).concat(), String::new()),
        _ => (format!("fade {}", entry.kind()), String::new()),
    };
    let joint = if lead.is_empty() || rest.is_empty() { "" } else { ": " };
    plain(&format!("{lead}{joint}{rest}").chars().take(120).collect::<String>())
}

impl Editor {
    pub(super) fn blocks(&self) -> Vec<Block> {
        let (scene, length, mut blocks) = (self.scene(), self.length(), Vec::new());
        for (track, (name, ..)) in TRACKS.into_iter().enumerate() {
            let list = self.production.papers.at(&scene.key(name));
            for (index, entry) in list.items().iter().enumerate() {
                let (spot, at) = (scene.key(name).item(index), entry.at());
                let end = match name {
                    "shots" => list.items().get(index + 1).map_or(length, Node::at).max(at),
                    "sounds" => at,
                    _ => end_of(&list, index, length),
                };
                blocks.push(Block { spot: spot.clone(), span: [at, end], track, text: caption(name, entry) });
                let keys = entry.get("keys").items().iter().enumerate().filter(|(_, key)| key.get("at").exists());
                blocks.extend(keys.map(|(index, key)| Block {
                    spot: spot.key("keys").item(index),
                    span: [at + key.at(); 2],
                    track: 1,
                    text: String::new(),
                }));
            }
        }
        blocks
    }

    /// Puts the held part of the selection as near to `time` as its neighbours allow.
    pub(super) fn drag(&mut self, blocks: &[Block], grip: Grip, time: f64) {
        let Some(me) = blocks.iter().find(|block| self.selected.as_ref() == Some(&block.spot)) else { return };
        let others: Vec<_> =
            blocks.iter().filter(|it| it.spot.parent() == me.spot.parent() && it.spot != me.spot).collect();
        let ([start, end], length, list) = (me.span, self.length(), TRACKS[me.track].0);
        let before = others.iter().rfind(|other| other.span[0] < start);
        let after = others.iter().find(|other| other.span[0] > start);
        let papers = &mut self.production.papers;
        let within = |least: f64, most: f64| time.min(most).max(least);
        // A shot lasts as long as its keys and its blend do, at least.
        let needs = |shot: &Block| {
            let shot = papers.at(&shot.spot);
            let keys = shot.get("keys").items().last().filter(|_| !shot.get("period").exists()).map_or(0.0, Node::at);
            keys.max(shot.get("blend").number().unwrap_or(0.0)).max(SHORTEST)
        };
        let limit = after.map_or(length, |next| next.span[0]);
        let own_length = me.spot.key(if list == "lines" { "hold" } else { "length" });
        match (list, grip) {
            ("shots", Grip::End) => {
                let Some(next) = after else { return };
                let at = within(start + needs(me), next.span[1] - needs(next));
                papers.set(&next.spot.key("at"), number(at));
            }
            ("shots", _) => {
                let at = within(before.map_or(0.0, |last| last.span[0] + needs(last)), limit - needs(me));
                papers.set(&me.spot.key("at"), number(at));
            }
            ("keys", _) => {
                let Some(shot) = blocks.iter().find(|shot| shot.spot == me.spot.parent().parent()) else { return };
                let at = within(shot.span[0], shot.span[1]);
                if others.iter().all(|other| (other.span[0] - at).abs() > TICK / 2.0) {
                    self.selected = Some(papers.retime(&me.spot, at - shot.span[0]));
                }
            }
            ("sounds", _) => self.selected = Some(papers.retime(&me.spot, within(0.0, length - TICK))),
            (_, Grip::Start) => {
                let at = within(before.map_or(0.0, |last| last.span[1]), end - SHORTEST);
                papers.set(&me.spot.key("at"), number(at));
                papers.set(&own_length, number(end - at));
            }
            (_, Grip::End) => papers.set(&own_length, number(within(start + SHORTEST, limit) - start)),
            (_, Grip::Whole) => {
                // It goes to the nearest gap that holds it, and so can pass others.
                let starts = [0.0].into_iter().chain(others.iter().map(|other| other.span[1]));
                let gaps = starts.zip(others.iter().map(|other| other.span[0]).chain([length]));
                let places = gaps
                    .filter(|(from, to)| to - from >= end - start - 1e-6)
                    .map(|(from, to)| within(from, to - (end - start)));
                if let Some(at) = places.min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs())) {
                    self.selected = Some(papers.retime(&me.spot, at));
                }
            }
        }
    }
}
