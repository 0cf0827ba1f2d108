//! Snapping, and moving several entries at once: a selection, or an entry and all that follows it.

use std::collections::{HashMap, HashSet};

use intercut_present::format::Extent;

use super::blocks::{Block, Grip, Row, SHORTEST};
use crate::editor::{Editor, TICK, on_tick};
use crate::text::{ValuePath, number};

/// Two times that are closer than this are one.
const INSTANT: f64 = 1e-4;

pub(crate) struct Arranging {
    pub(super) snaps: bool,
    pub(super) ripples: bool,
    /// The time that a drag has snapped to.
    pub(super) snapped: Option<f64>,
    /// What was copied last, for where the system has no clipboard.
    pub(super) copied: String,
}

impl Default for Arranging {
    fn default() -> Self {
        Self { snaps: true, ripples: false, snapped: None, copied: String::new() }
    }
}

fn is_key(block: &Block) -> bool {
    matches!(block.row, Row::Keys)
}

/// Each two blocks that must keep their order, by index, and the time that the second cannot come before.
fn neighbours(blocks: &[Block]) -> Vec<(usize, usize, f64)> {
    let (mut pairs, mut last) = (Vec::new(), HashMap::new());
    for (index, block) in blocks.iter().enumerate() {
        // Keys lie between their shot and the next.
        let is_filming = is_key(block) || matches!(block.row.extent(), Extent::UntilNext);
        let Some(before) = last.insert(if is_filming { 0 } else { block.row_index }, index) else { continue };
        let (other, gap) = (&blocks[before], if is_key(block) { TICK } else { SHORTEST });
        match block.row.extent() {
            _ if is_filming => {
                pairs.push((before, index, other.span[0] + if is_key(other) == is_key(block) { gap } else { 0.0 }))
            }
            Extent::Own { .. } => pairs.push((before, index, other.span[1])),
            _ => {}
        }
    }
    pairs
}

impl Editor {
    /// Puts the held part of the selection at about this time. It snaps to what is within `reach` seconds.
    pub(super) fn arrange(&mut self, blocks: &[Block], grip: Grip, time: f64, reach: f64) {
        let Some(held) = blocks.iter().find(|block| self.selected.as_ref() == Some(&block.location)) else { return };
        let own_length = if let Extent::Own { key, .. } = held.row.extent() { Some(key) } else { None };
        let is_whole = grip == Grip::Whole || (grip == Grip::Start && matches!(held.row.extent(), Extent::UntilNext));
        let stretches = self.arranging.ripples && grip == Grip::End && !matches!(held.row.extent(), Extent::Until);
        let edge = held.span[usize::from(grip == Grip::End)];
        let selection: HashSet<_> = self.selection().into_iter().collect();
        let earliest =
            blocks.iter().filter(|it| selection.contains(&it.location)).map(|it| it.span[0]).fold(edge, f64::min);
        let from = if stretches { Some(edge) } else { (self.arranging.ripples && is_whole).then_some(earliest) };
        let mut moves = Vec::new();
        let mut shot_moves = false;
        for block in blocks {
            let own = from.map_or(selection.contains(&block.location), |from| block.span[0] > from - INSTANT);
            shot_moves = if is_key(block) { shot_moves } else { own };
            moves.push(own || shot_moves);
        }

        let time = self.snapped(blocks, &moves, held, grip, time, reach);
        if from.is_none() && (selection.len() == 1 || !is_whole) {
            return self.drag(blocks, grip, time);
        }
        let trimmed = own_length.filter(|_| stretches);
        let [least, most] = self.room(blocks, &moves, from, trimmed.map(|_| held));
        let by = (time - edge).clamp(least.min(0.0), most.max(0.0));
        if by.abs() > INSTANT {
            let mut edits = self.shifts(blocks, &moves, from, by, trimmed.is_some());
            edits.extend(trimmed.map(|key| (held.location.key(key), number(edge + by - held.span[0]))));
            self.project.documents.set_all(edits);
            self.sort_tracks();
        }
    }

    fn snapped(&mut self, blocks: &[Block], moves: &[bool], held: &Block, grip: Grip, time: f64, reach: f64) -> f64 {
        let is_a_line = held.location.name() == "lines";
        let fixed = blocks
            .iter()
            .zip(moves)
            .filter(|(it, moves)| !**moves && (it.is_pinned || !is_a_line || it.span[0] < held.span[0]));
        let edge = held.span[usize::from(grip == Grip::End)];
        let edges = fixed.flat_map(|(it, _)| {
            // A shot ends where the next starts, and would go along with that.
            let ends = !matches!(it.row.extent(), Extent::UntilNext) && !matches!(it.row, Row::Question);
            it.span.into_iter().take(1 + usize::from(ends))
        });
        let is_own_end = |it: &f64| grip == Grip::End && matches!(held.row.extent(), Extent::UntilNext) && *it == edge;
        let targets: Vec<_> = edges.filter(|it| !is_own_end(it)).chain([self.playhead]).collect();
        let has_length = grip == Grip::Whole && matches!(held.row.extent(), Extent::Own { .. } | Extent::Until);
        let offsets = [0.0, if has_length { held.span[1] - held.span[0] } else { 0.0 }];
        let pulls = targets.iter().flat_map(|target| offsets.map(|offset| (target - offset - time, *target)));
        let nearest = pulls
            .min_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))
            .filter(|it| it.0.abs() <= reach && self.arranging.snaps);
        self.arranging.snapped = nearest.map(|nearest| nearest.1);
        nearest.map_or(on_tick(time), |nearest| time + nearest.0)
    }

    /// How far back and on they can go. With `from`, the scene's end goes along, and nothing earlier is passed.
    fn room(&self, blocks: &[Block], moves: &[bool], from: Option<f64>, trimmed: Option<&Block>) -> [f64; 2] {
        let (mut least, mut most, length) = (f64::MIN, 3600.0 - self.length(), self.length());
        if from.is_none() {
            most = f64::MAX;
        }
        let is_trimmed = |block: &Block| trimmed.is_some_and(|it| it.location == block.location);
        for (block, moves) in blocks.iter().zip(moves) {
            let [start, end] = block.span;
            let end = if matches!(block.row.extent(), Extent::Own { .. } | Extent::Until) && !is_trimmed(block) {
                end
            } else {
                start
            };
            match (moves, from) {
                (true, Some(_)) => least = least.max(-start),
                (true, None) => {
                    least = least.max(-start);
                    most = most.min(length - end.max(start + TICK));
                }
                (false, Some(from)) => {
                    least = least.max((start + TICK).max(if end < from { end } else { start }) - from)
                }
                (false, None) => {}
            }
        }
        for (first, second, limit) in neighbours(blocks).into_iter().filter(|pair| !is_trimmed(&blocks[pair.0])) {
            match (moves[first], moves[second]) {
                (false, true) => least = least.max(limit - blocks[second].span[0]),
                (true, false) => most = most.min(blocks[second].span[0] - limit),
                _ => {}
            }
        }
        [least, most]
    }

    /// The numbers that change. A time that names or follows a line stays so, if that line goes the same way.
    fn shifts(
        &self,
        blocks: &[Block],
        moves: &[bool],
        from: Option<f64>,
        by: f64,
        is_trim: bool,
    ) -> Vec<(ValuePath, toml_edit::Value)> {
        let (documents, scene, mut edits) = (&self.project.documents, self.scene(), Vec::new());
        let lines = || blocks.iter().zip(moves).filter(|(block, _)| block.location.name() == "lines");
        let moved_ids: Vec<_> =
            lines().filter(|it| *it.1).flat_map(|(line, _)| documents.at(&line.location).get("id").texts()).collect();
        let (mut line_moves, mut shot) = (is_trim, (0.0, false));
        for (block, moves) in blocks.iter().zip(moves.iter().copied()) {
            let (entry, is_a_line) = (documents.at(&block.location), block.location.name() == "lines");
            let names_a_moved_line = |key: &str| moved_ids.iter().any(|id| entry.get(key).is_name(id));
            let follows = !entry.get("at").exists() && line_moves;
            let is_carried = follows || names_a_moved_line("at") || (is_key(block) && shot.1);
            if moves && !is_carried {
                edits.push((
                    block.location.key("at"),
                    number(block.span[0] + by - if is_key(block) { shot.0 } else { 0.0 }),
                ));
            }
            let until = entry.until().filter(|until| moves || from.is_some_and(|from| *until > from - INSTANT));
            edits.extend(
                until
                    .filter(|_| !names_a_moved_line("until"))
                    .map(|until| (block.location.key("until"), number(until + by))),
            );
            line_moves = if is_a_line { moves || is_trim } else { line_moves };
            shot = if is_key(block) { shot } else { (block.span[0], moves) };
        }
        for key in ["length", "release"] {
            let time =
                documents.at(&scene.key(key)).number().filter(|time| from.is_some_and(|from| *time > from - INSTANT));
            edits.extend(time.map(|time| (scene.key(key), number(time + by))));
        }
        edits
    }

    /// Puts each track in order of time. The selection stays with its entries.
    pub(super) fn sort_tracks(&mut self) {
        for track in intercut_present::format::TRACKS {
            let list = self.scene().key(track.key.name);
            let order = self.project.documents.sort(&list);
            let places: HashMap<_, _> = order.into_iter().zip(0..).collect();
            for location in self.selected.iter_mut().chain(&mut self.also_selected).filter(|it| it.parent() == list) {
                *location = list.item(location.index().and_then(|old| places.get(&old).copied()).unwrap_or(0));
            }
        }
    }
}
