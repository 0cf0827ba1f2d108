//! A scene's entries as spans of time on tracks, and what dragging one does to the text.

use eframe::egui::Color32;
use intercut_present::format::{Extent, TRACKS, Track};

use crate::editor::formats::end_of;
use crate::editor::waveforms::SoundName;
use crate::editor::{Editor, TICK};
use crate::output::plain;
use crate::text::{Node, ValuePath, number};

/// The rows take these in turn.
const COLOURS: [Color32; 10] = [
    Color32::from_rgb(0x2f, 0x55, 0x94),
    Color32::from_rgb(0x58, 0xd0, 0xff),
    Color32::from_rgb(0x2c, 0x70, 0x4c),
    Color32::from_rgb(0x84, 0x54, 0x24),
    Color32::from_rgb(0x62, 0x48, 0x8c),
    Color32::from_rgb(0x94, 0x3c, 0x48),
    Color32::from_rgb(0x24, 0x6c, 0x78),
    Color32::from_rgb(0x6c, 0x6c, 0x28),
    Color32::from_rgb(0x50, 0x58, 0x68),
    Color32::from_rgb(0x88, 0x3c, 0x78),
];
/// The index of the row of keys, which is under that of the shots.
const KEYS_ROW: usize = 1;
/// The shortest that a trim makes anything.
pub(super) const SHORTEST: f64 = 0.1;

/// A row of the timeline.
#[derive(Clone, Copy)]
pub(super) enum Row {
    Track(&'static Track),
    /// The keys inside the shots.
    Keys,
    Question,
}

impl Row {
    pub(super) fn all() -> Vec<Self> {
        let mut rows: Vec<_> = TRACKS.iter().map(|track| Self::Track(track)).collect();
        rows.insert(KEYS_ROW, Self::Keys);
        rows.push(Self::Question);
        rows
    }

    /// What one entry of it is called.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Track(track) => track.format().name,
            Self::Keys => "key",
            Self::Question => "question",
        }
    }

    pub(super) fn extent(self) -> Extent {
        match self {
            Self::Track(track) => track.extent,
            Self::Keys | Self::Question => Extent::Moment,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Grip {
    Whole,
    Start,
    End,
}

/// An entry as the timeline shows it.
pub(super) struct Block {
    pub(super) location: ValuePath,
    pub(super) span: [f64; 2],
    pub(super) row: Row,
    pub(super) row_index: usize,
    pub(super) text: String,
    /// Whether its `at` is a number, and so stays where it is when a line is moved.
    pub(super) is_pinned: bool,
    /// Its voice, or the sound that it is.
    pub(super) sound: Option<SoundName>,
}

impl Block {
    /// Whether it has no length to trim.
    pub(super) fn is_moment(&self) -> bool {
        matches!(self.row.extent(), Extent::Moment | Extent::Until) && self.span[0] == self.span[1]
    }

    pub(super) fn colour(&self) -> Color32 {
        COLOURS[self.row_index % COLOURS.len()]
    }
}

fn sound_of(track: &Track, entry: &Node) -> Option<SoundName> {
    let text = |key: &str| entry.get(key).text().map(|text| text.trim().to_owned());
    match track.key.name {
        "lines" => text("voice").map(SoundName::File),
        "sounds" => text("file").map(SoundName::File).or(text("cue").map(SoundName::Cue)),
        _ => None,
    }
}

fn caption(track: &Track, entry: &Node) -> String {
    let [lead, rest] = (track.label)(&|key| entry.text_of(key));
    let rest = if rest.is_empty() && entry.get("walk").exists() { "walks".into() } else { rest };
    let joint = if lead.is_empty() || rest.is_empty() { "" } else { ": " };
    plain(&format!("{lead}{joint}{rest}").chars().take(120).collect::<String>())
}

impl Editor {
    pub(super) fn blocks(&self) -> Vec<Block> {
        let scene = self.scene();
        let length = self.length();
        let mut blocks = Vec::new();
        for (row_index, row) in Row::all().into_iter().enumerate() {
            let Row::Track(track) = row else {
                let ask = self.project.documents.at(&scene.key("ask"));
                let (span, is_pinned) = ([ask.at(), length.max(ask.at())], ask.get("at").number().is_some());
                let block = Block {
                    location: scene.key("ask"),
                    span,
                    row,
                    row_index,
                    text: plain(&ask.text_of("text")),
                    is_pinned,
                    sound: None,
                };
                blocks.extend((ask.exists() && matches!(row, Row::Question)).then_some(block));
                continue;
            };
            let list = self.project.documents.at(&scene.key(track.key.name));
            for (index, entry) in list.items().iter().enumerate() {
                let (location, at) = (scene.key(track.key.name).item(index), entry.at());
                let span = [at, end_of(track, &list, index, length)];
                let (text, is_pinned) = (caption(track, entry), entry.get("at").number().is_some());
                blocks.push(Block {
                    location: location.clone(),
                    span,
                    row,
                    row_index,
                    text,
                    is_pinned,
                    sound: sound_of(track, entry),
                });
                let keys = entry.get("keys").items().iter().enumerate().filter(|(_, key)| key.get("at").exists());
                blocks.extend(keys.map(|(index, key)| Block {
                    location: location.key("keys").item(index),
                    span: [at + key.at(); 2],
                    row: Row::Keys,
                    row_index: KEYS_ROW,
                    text: String::new(),
                    is_pinned: key.get("at").number().is_some(),
                    sound: None,
                }));
            }
        }
        blocks
    }

    /// Puts the held part of the selection as near to `time` as its neighbours allow.
    pub(super) fn drag(&mut self, blocks: &[Block], grip: Grip, time: f64) {
        let Some(me) = blocks.iter().find(|block| self.selected.as_ref() == Some(&block.location)) else { return };
        let others: Vec<_> = blocks
            .iter()
            .filter(|it| it.location.parent() == me.location.parent() && it.location != me.location)
            .collect();
        let ([start, end], length) = (me.span, self.length());
        let before = others.iter().rfind(|other| other.span[0] < start);
        let after = others.iter().find(|other| other.span[0] > start);
        let documents = &mut self.project.documents;
        let within = |least: f64, most: f64| time.min(most).max(least);
        // A shot lasts as long as its keys and its blend do, at least.
        let needs = |shot: &Block| {
            let shot = documents.at(&shot.location);
            let keys = shot.get("keys").items().last().filter(|_| !shot.get("period").exists()).map_or(0.0, Node::at);
            keys.max(shot.get("blend").number().unwrap_or(0.0)).max(SHORTEST)
        };
        let limit = after.map_or(length, |next| next.span[0]);
        match (me.row.extent(), grip) {
            (Extent::UntilNext, Grip::End) => {
                let Some(next) = after else { return };
                let at = within(start + needs(me), next.span[1] - needs(next));
                documents.set(&next.location.key("at"), number(at));
            }
            (Extent::UntilNext, _) => {
                let at = within(before.map_or(0.0, |last| last.span[0] + needs(last)), limit - needs(me));
                documents.set(&me.location.key("at"), number(at));
            }
            (Extent::Moment, _) if matches!(me.row, Row::Keys) => {
                let Some(shot) = blocks.iter().find(|shot| shot.location == me.location.parent().parent()) else {
                    return;
                };
                let at = within(shot.span[0], shot.span[1]);
                if others.iter().all(|other| (other.span[0] - at).abs() > TICK / 2.0) {
                    self.selected = Some(documents.retime(&me.location, at - shot.span[0]));
                }
            }
            (Extent::Moment, _) if matches!(me.row, Row::Question) => {
                documents.set(&me.location.key("at"), number(within(0.0, length - 1.0)));
            }
            (Extent::Moment, _) => self.selected = Some(documents.retime(&me.location, within(0.0, length - TICK))),
            (Extent::Until, Grip::Start) => {
                self.selected = Some(documents.retime(&me.location, within(0.0, end - SHORTEST)))
            }
            (Extent::Until, Grip::End) => {
                documents.set(&me.location.key("until"), number(within(start + SHORTEST, length)))
            }
            (Extent::Until, Grip::Whole) => {
                let at = within(0.0, length - (end - start).max(TICK));
                if end > start {
                    documents.set(&me.location.key("until"), number(at + end - start));
                }
                self.selected = Some(documents.retime(&me.location, at));
            }
            (Extent::Own { key, .. }, Grip::Start) => {
                let at = within(before.map_or(0.0, |last| last.span[1]), end - SHORTEST);
                documents.set(&me.location.key("at"), number(at));
                documents.set(&me.location.key(key), number(end - at));
            }
            (Extent::Own { key, .. }, Grip::End) => {
                documents.set(&me.location.key(key), number(within(start + SHORTEST, limit) - start))
            }
            (Extent::Own { .. }, Grip::Whole) => {
                // It goes to the nearest gap that holds it, and so can pass others.
                let starts = [0.0].into_iter().chain(others.iter().map(|other| other.span[1]));
                let gaps = starts.zip(others.iter().map(|other| other.span[0]).chain([length]));
                let places = gaps
                    .filter(|(from, to)| to - from >= end - start - 1e-6)
                    .map(|(from, to)| within(from, to - (end - start)));
                if let Some(at) = places.min_by(|a, b| (a - time).abs().total_cmp(&(b - time).abs())) {
                    self.selected = Some(documents.retime(&me.location, at));
                }
            }
        }
    }
}
