//! The scene's entries on their rows, and the pointer on them.

use std::collections::HashSet;

use eframe::egui::{
    Button, Color32, CursorIcon, FontId, Mesh, Painter, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo,
    pos2, vec2,
};
use intercut_present::format::Extent;

use super::blocks::{Block, Grip, Row};
use super::timeline::{ROW, Scale, beside};
use crate::editor::Editor;
use crate::editor::waveforms::SoundName;
use crate::overlay::GOLD;

/// In points.
const GRIP: f32 = 7.0;
const WIDEST_MOMENT: f32 = 90.0;
const WAVEFORM: f32 = 16.0;
const MOST_LANES: usize = 3;

/// Entries that overlap lie above one another.
pub(super) struct Lanes {
    /// Each block's lane, and its left and right.
    of_blocks: Vec<(usize, [f32; 2])>,
    /// Each row's count of lanes, and the height of one.
    of_rows: Vec<(usize, f32)>,
}

impl Lanes {
    pub(super) fn height(&self) -> f32 {
        self.top_of(self.of_rows.len())
    }

    fn top_of(&self, row: usize) -> f32 {
        self.of_rows[..row].iter().map(|(count, height)| *count as f32 * height).sum()
    }
}

impl Editor {
    pub(super) fn lanes(&mut self, blocks: &[Block], scale: Scale) -> Lanes {
        let mut rows = vec![(Vec::<f32>::new(), ROW); Row::all().len()];
        let mut of_blocks = Vec::new();
        for block in blocks {
            let [left, right] = block.span.map(|time| scale.x(time));
            let across = match block.row {
                Row::Keys => [left - GRIP, left + GRIP],
                _ if block.is_moment() => {
                    [left, left + (7.0 * block.text.chars().count() as f32 + 2.0 * GRIP).min(WIDEST_MOMENT)]
                }
                _ => [left, (right - 1.0).max(left + 3.0)],
            };
            let (ends, height) = &mut rows[block.row_index];
            let is_in_turn = matches!(block.row, Row::Keys) || matches!(block.row.extent(), Extent::UntilNext);
            let free = ends.iter().position(|end| *end <= left + 0.01 || is_in_turn);
            let lane = free.unwrap_or(if ends.len() < MOST_LANES { ends.len() } else { of_blocks.len() % MOST_LANES });
            ends.resize(ends.len().max(lane + 1), f32::MIN);
            ends[lane] = if block.is_moment() { across[1] } else { right };
            *height = if block.sound.is_some() { ROW + WAVEFORM } else { *height };
            of_blocks.push((lane, across));
        }
        Lanes { of_blocks, of_rows: rows.into_iter().map(|(ends, height)| (ends.len().max(1), height)).collect() }
    }

    pub(super) fn tracks(
        &mut self,
        ui: &mut Ui,
        painter: &Painter,
        (blocks, lanes): (&[Block], &Lanes),
        area: Rect,
        scale: Scale,
    ) {
        let strip =
            |top: f32, height: f32| Rect::from_x_y_ranges(area.x_range(), area.top() + top..=area.top() + top + height);
        for (index, row) in Row::all().into_iter().enumerate() {
            let rect = strip(lanes.top_of(index), lanes.top_of(index + 1) - lanes.top_of(index));
            painter.rect_filled(rect.shrink2(vec2(0.0, 1.0)), 2.0, Color32::from_gray(38));
            let button = ui
                .place(beside(rect), Button::new(format!("+ {}", row.noun())))
                .accessible_name(format!("Add {}", row.noun()));
            if button.on_hover_text("Add one at the playhead").clicked() {
                match row {
                    Row::Track(track) => self.add(track),
                    Row::Keys => self.set_key(),
                    Row::Question => self.add_question(),
                }
            }
        }
        let boxed = self
            .timeline
            .box_from
            .zip(ui.input(|input| input.pointer.latest_pos()))
            .map(|(from, to)| Rect::from_two_pos(from, to));
        let (selection, mut counts, mut inside) =
            (HashSet::<_>::from_iter(self.selection()), vec![0; lanes.of_rows.len()], Vec::new());
        for (block, (lane, [left, right])) in blocks.iter().zip(&lanes.of_blocks) {
            counts[block.row_index] += 1;
            let height = lanes.of_rows[block.row_index].1;
            let rect = strip(lanes.top_of(block.row_index) + *lane as f32 * height, height)
                .shrink(2.0)
                .with_min_x(*left)
                .with_max_x(*right);
            let name = format!("{} {}", block.row.noun(), counts[block.row_index]);
            if rect.intersects(painter.clip_rect()) {
                draw(painter, block, rect, selection.contains(&block.location));
                self.grips(ui, block, &name, rect.intersect(painter.clip_rect().expand(GRIP)), scale);
            }
            self.waveform(ui, painter, block, &name, rect, scale);
            inside.extend(boxed.filter(|boxed| boxed.intersects(rect)).map(|_| block.location.clone()));
        }
        if let Some(boxed) = boxed {
            painter.rect(boxed, 0.0, GOLD.gamma_multiply(0.12), Stroke::new(1.0, GOLD), StrokeKind::Inside);
            self.selected = inside.pop();
            self.also_selected = inside;
        }
        let cuts =
            self.preview.scene().into_iter().flat_map(|scene| scene.shot_starts()).filter(|_| self.project.is_sound());
        for x in cuts.map(|cut| scale.x(cut.as_secs_f64())) {
            painter.vline(
                x,
                area.top() + ROW - 9.0..=area.top() + ROW - 2.0,
                Stroke::new(2.0, Color32::from_white_alpha(200)),
            );
        }
    }

    fn grips(&mut self, ui: &Ui, block: &Block, name: &str, rect: Rect, scale: Scale) {
        let grip = GRIP.min(rect.width() / 3.0);
        let parts = [
            (Grip::Whole, rect, "The", CursorIcon::Grab),
            (Grip::Start, rect.with_max_x(rect.left() + grip), "Start of", CursorIcon::ResizeHorizontal),
            (Grip::End, rect.with_min_x(rect.right() - grip), "End of", CursorIcon::ResizeHorizontal),
        ];
        let has_ends = !block.is_moment() && !matches!(block.row, Row::Question) && rect.width() > GRIP;
        for (grip, area, part, cursor) in parts.into_iter().take(if has_ends { 3 } else { 1 }) {
            let response = ui.interact(area, ui.scope_id().with((part, name)), Sense::CLICK | Sense::DRAG);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{part} {name}")));
            let response = response.on_hover_cursor(cursor);
            if response.clicked() {
                self.click_on(block, ui.input(|input| input.modifiers.shift || input.modifiers.command));
            } else if let Some(pressed) =
                response.drag_started().then(|| ui.input(|input| input.pointer.press_origin())).flatten()
            {
                // The others stay selected, and go along.
                let mut others = self.selection();
                let was_selected = others.extract_if(.., |it| *it == block.location).count() > 0;
                self.select(block.location.clone());
                self.also_selected.extend(others.into_iter().filter(|_| was_selected));
                self.timeline.held = Some((grip, scale.time(pressed.x) - block.span[usize::from(grip == Grip::End)]));
            }
        }
    }

    fn click_on(&mut self, block: &Block, adds: bool) {
        if adds {
            let on_tracks: Vec<_> = self.blocks().into_iter().map(|block| block.location).collect();
            self.also_selected = self.selection().into_iter().filter(|it| on_tracks.contains(it)).collect();
            if self.also_selected.extract_if(.., |it| *it == block.location).count() == 0 {
                self.also_selected.push(block.location.clone());
            }
            self.selected = self.also_selected.pop();
            return;
        }
        self.select(block.location.clone());
        if !(block.span[0]..block.span[1]).contains(&self.playhead) {
            self.playhead = block.span[0];
            self.is_playing = false;
        }
    }

    /// In the language that is tried. What a voice runs over its line is red.
    fn waveform(&mut self, ui: &Ui, painter: &Painter, block: &Block, name: &str, rect: Rect, scale: Scale) {
        let (clip, is_a_voice) = (painter.clip_rect(), block.location.name() == "lines");
        let Some(mut sound) = block.sound.clone().filter(|_| rect.left() < clip.right()) else { return };
        if is_a_voice && rect.right() < clip.left() - 200.0 {
            return;
        }
        if let (SoundName::File(file), true) = (&mut sound, is_a_voice) {
            *file = self.project.assets.voice(file, self.preview.scene().and_then(|scene| scene.language()));
        }
        let loops =
            matches!(self.project.documents.at(&block.location).get("loop").data, crate::text::Data::Flag(true));
        let stops = if block.is_moment() || is_a_voice { self.horizon() } else { block.span[1] };
        let Some(waveform) = self.waveforms.get(sound) else { return };
        let ([start, end], seconds) = (block.span, waveform.seconds());
        let right = scale.x(if loops { stops } else { stops.min(start + seconds) }).min(clip.right());
        let strip =
            Rect::from_x_y_ranges(rect.left().max(clip.left())..=right, rect.bottom() - WAVEFORM..=rect.bottom());
        let mut mesh = Mesh::default();
        if block.is_moment() && strip.right() > rect.right() {
            mesh.add_colored_rect(strip.with_min_x(rect.right()), block.colour().gamma_multiply(0.5));
        }
        for x in (0..strip.width().ceil() as u32).map(|column| strip.left() + column as f32) {
            let time = scale.time(x) - start;
            let offset = if loops { time.rem_euclid(seconds) } else { time };
            let reach =
                0.4 + 0.5 * WAVEFORM * waveform.peak(offset, offset + scale.points_a_second.recip()).min(1.0).sqrt();
            let colour =
                if is_a_voice && start + time > end { super::ERROR } else { Color32::from_rgb(0xbc, 0xe8, 0xe0) };
            mesh.add_colored_rect(
                Rect::from_x_y_ranges(x..=x + 1.0, strip.center().y - reach..=strip.center().y + reach),
                colour,
            );
        }
        painter.add(mesh);
        let described = ui.interact(strip, ui.scope_id().with(("waveform", name)), Sense::hover());
        described.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Waveform of {name}: {seconds:.2} s")));
    }
}

fn draw(painter: &Painter, block: &Block, rect: Rect, is_selected: bool) {
    let outline = Stroke::new(if is_selected { 2.0 } else { 0.0 }, GOLD);
    if matches!(block.row, Row::Keys) {
        let corners = [[0.0, -GRIP], [GRIP, 0.0], [0.0, GRIP], [-GRIP, 0.0]].map(|[x, y]| rect.center() + vec2(x, y));
        painter.add(Shape::convex_polygon(corners.into(), block.colour(), outline));
        return;
    }
    painter.rect(rect, 3.0, block.colour(), outline, StrokeKind::Inside);
    if rect.width() > 2.0 * GRIP {
        let text = painter.layout_no_wrap(block.text.clone(), FontId::proportional(13.0), Color32::WHITE);
        let corner =
            pos2(rect.left().max(painter.clip_rect().left()) + GRIP, rect.top() + (ROW - 4.0 - text.size().y) / 2.0);
        painter.with_clip_rect(rect.shrink(2.0)).galley(corner, text, Color32::WHITE);
    }
}
