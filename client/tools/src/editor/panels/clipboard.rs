//! Copying entries. On the clipboard they are a scene's own TOML, so a text editor can take or give them too.

use std::fmt::Write;

use eframe::egui::{Context, Event, Key, Modifiers};
use intercut_present::format::{Extent, TRACKS};
use toml_edit::Value;

use super::blocks::Row;
use crate::editor::formats::end_of;
use crate::editor::{Editor, on_tick};
use crate::output::count;
use crate::text::{Node, number};

/// An entry whose times are numbers, so many seconds later.
fn shifted(entry: &Node, by: f64, keeps: impl Fn(&str, &Node) -> bool) -> Value {
    let rest = entry.entries().iter().filter(|(key, value)| key != "at" && keeps(key, value)).map(|(key, value)| {
        let until = entry.until().filter(|_| key == "until").map(|until| number(until + by));
        (key.as_str(), until.unwrap_or_else(|| value.to_value()))
    });
    crate::text::table([("at", number(entry.at() + by))].into_iter().chain(rest))
}

impl Editor {
    pub(in crate::editor) fn clipboard(&mut self, context: &Context) {
        let pressed = |key| context.input_mut(|input| input.consume_key(Modifiers::COMMAND, key));
        if pressed(Key::A) {
            self.also_selected = self.blocks().into_iter().map(|block| block.location).collect();
            self.selected = self.also_selected.pop();
        }
        if pressed(Key::D) {
            self.paste(&self.selection_as_text());
        }
        for event in context.input(|input| input.events.clone()) {
            match event {
                Event::Copy => self.copy(context),
                Event::Cut if !self.selection_as_text().is_empty() => {
                    self.copy(context);
                    self.delete_selected();
                }
                Event::Paste(text) => self.paste(&text),
                _ => {}
            }
        }
    }

    pub(super) fn copy(&mut self, context: &Context) {
        let text = self.selection_as_text();
        if !text.is_empty() {
            context.copy_text(text.clone());
            self.arranging.copied = text;
        }
    }

    /// Keys go with their shots.
    fn selection_as_text(&self) -> String {
        let (selection, mut text) = (self.selection(), String::new());
        for track in TRACKS {
            let list = self.scene().key(track.key.name);
            let mut indices: Vec<_> =
                selection.iter().filter(|it| it.parent() == list).filter_map(|it| it.index()).collect();
            indices.sort_unstable();
            let entries = self.project.documents.at(&list);
            let rows: String = indices
                .iter()
                .map(|index| format!("  {},\n", shifted(&entries.items()[*index], 0.0, |_, _| true)))
                .collect();
            if !rows.is_empty() {
                let _ = writeln!(text, "{} = [\n{rows}]", track.key.name);
            }
        }
        text
    }

    /// The first of them goes to the playhead, or as soon after it as all have room.
    pub(super) fn paste(&mut self, text: &str) {
        let (pasted, blocks) = (Node::parse(text), self.blocks());
        let mut spans = Vec::new();
        for track in TRACKS {
            let list = pasted.get(track.key.name);
            for (index, entry) in list.items().iter().enumerate() {
                let end = if matches!(track.extent, Extent::UntilNext) {
                    entry.get("keys").items().last().map_or(0.0, Node::at).max(0.5) + entry.at()
                } else {
                    end_of(track, list, index, f64::INFINITY)
                };
                spans.push((track, [entry.at(), end]));
            }
        }
        let Some(first) = spans.iter().map(|span| span.1[0]).reduce(f64::min) else {
            return self.status = "The clipboard holds no entries of a scene.".into();
        };
        let mut by = on_tick(self.playhead) - first;
        let clash = |by: f64| {
            let exclusive =
                spans.iter().filter(|(track, _)| matches!(track.extent, Extent::Own { .. } | Extent::UntilNext));
            exclusive
                .flat_map(|(track, [start, end])| {
                    let others = blocks
                        .iter()
                        .filter(|it| matches!(it.row, Row::Track(other) if other.key.name == track.key.name));
                    let taken = others.map(|it| {
                        if matches!(track.extent, Extent::UntilNext) { [it.span[0], it.span[0] + 0.5] } else { it.span }
                    });
                    taken
                        .filter(move |[from, to]| start + by < to - 1e-4 && from + 1e-4 < end + by)
                        .map(move |[_, to]| to - start)
                })
                .reduce(f64::max)
        };
        while let Some(later) = clash(by) {
            by = on_tick(first + later + 0.0249) - first;
        }
        self.lengthen_to(spans.iter().map(|(_, [start, end])| end.max(start + 0.1) + by).fold(0.0, f64::max));
        self.also_selected.clear();
        for track in TRACKS.iter().filter(|track| !pasted.get(track.key.name).items().is_empty()) {
            let list = self.scene().key(track.key.name);
            let there = self.project.documents.at(&list);
            let is_free = |key: &str, id: &Node| {
                key != "id" || there.items().iter().all(|it| !it.get("id").is_name(id.text().unwrap_or_default()))
            };
            let entries: Vec<_> =
                pasted.get(track.key.name).items().iter().map(|entry| shifted(entry, by, is_free)).collect();
            self.also_selected.extend((0..entries.len()).map(|index| list.item(there.items().len() + index)));
            self.project.documents.extend(&list, entries);
        }
        self.selected = self.also_selected.pop();
        self.sort_tracks();
        self.status = format!("Pasted {} at {:.2} s.", count(spans.len(), "item"), first + by);
    }
}
