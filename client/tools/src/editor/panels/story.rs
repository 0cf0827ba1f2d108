//! The map's story as a graph, with what `check` finds marked on it.

use eframe::egui::epaint::CubicBezierShape;
use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Painter, Rect, Role, ScrollArea, Sense, Shape, Stroke, StrokeKind, Ui, Vec2,
    WidgetInfo, vec2,
};

use super::{advice, colour_of};
use crate::editor::Editor;
use crate::output::plain;
use crate::overlay::GOLD;
use crate::story::{Kind, Story, Vertex};
use crate::text::ValuePath;

/// A box, and the room that it has, in points.
const BOX: Vec2 = vec2(168.0, 56.0);
const CELL: Vec2 = vec2(214.0, 70.0);
const LINE: Color32 = Color32::from_gray(150);

/// The story as of a revision, with or without its warnings, and each vertex's column and row.
#[derive(Default)]
pub(crate) struct StoryView {
    made_for: Option<(u64, bool)>,
    story: Story,
    places: Vec<[usize; 2]>,
}

fn codes(vertex: &Vertex) -> String {
    let codes: std::collections::BTreeSet<_> = vertex.findings.iter().map(|finding| finding.code()).collect();
    Vec::from_iter(codes).join(", ")
}

fn arrow(painter: &Painter, from: Rect, to: Rect, label: &str) {
    let (start, end) = (from.right_center(), to.left_center());
    let pull = vec2(((end.x - start.x).abs() / 2.0).clamp(20.0, 90.0), 0.0);
    let points = [start, start + pull, end - pull, end];
    painter.add(CubicBezierShape::from_points_stroke(points, false, Color32::TRANSPARENT, Stroke::new(1.5, LINE)));
    painter.add(Shape::convex_polygon(vec![end, end + vec2(-8.0, 4.0), end + vec2(-8.0, -4.0)], LINE, Stroke::NONE));
    painter.text(
        end - vec2(4.0, 5.0),
        Align2::RIGHT_BOTTOM,
        plain(label),
        FontId::proportional(11.0),
        Color32::LIGHT_GRAY,
    );
}

fn draw(painter: &Painter, vertex: &Vertex, rect: Rect, is_selected: bool) {
    let (fill, rounding) = match vertex.kind {
        Kind::Trigger(_) => (Color32::from_gray(58), 2.0),
        Kind::Scene => (Color32::from_rgb(0x2f, 0x55, 0x94), 6.0),
        Kind::Beat => (Color32::from_rgb(0x62, 0x48, 0x8c), 18.0),
        Kind::Answer => (Color32::from_rgb(0x88, 0x3c, 0x78), 18.0),
    };
    let fault = vertex.findings.first().map(colour_of);
    let outline = is_selected.then_some(GOLD).or(fault).map_or(Stroke::NONE, |colour| Stroke::new(2.0, colour));
    painter.rect(rect, rounding, fill, outline, StrokeKind::Inside);
    let is_long = vertex.detail.is_empty() || fault.is_none();
    let rows = [
        (vertex.name.clone(), 13.0, Color32::WHITE, 1 + usize::from(is_long)),
        (vertex.detail.clone(), 11.0, Color32::from_gray(205), 1),
        (codes(vertex), 11.0, fault.unwrap_or(GOLD), 1),
    ];
    let galleys = rows.into_iter().filter(|row| !row.0.is_empty()).map(|(text, size, colour, max_rows)| {
        let mut job = LayoutJob::simple(plain(&text), FontId::proportional(size), colour, 0.0);
        job.wrap = TextWrapping { max_width: rect.width() - 18.0, max_rows, ..TextWrapping::default() };
        painter.layout_job(job)
    });
    let galleys: Vec<_> = galleys.collect();
    let mut top = rect.center().y - galleys.iter().map(|galley| galley.size().y).sum::<f32>() / 2.0;
    for galley in galleys {
        let size = galley.size();
        painter.galley([rect.center().x - size.x / 2.0, top].into(), galley, Color32::WHITE);
        top += size.y;
    }
}

impl Editor {
    pub(super) fn story_view(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            if let Some(format) = self.project.triggers() {
                self.new_trigger_menu(ui, format, None);
            }
            advice(ui, "Click a trigger, a beat or an answer to change it. Click a scene to open it.");
        });
        let Some(map) = self.project.map.clone() else { return };
        let made_for = Some((self.project.documents.revision, self.project.is_checking()));
        if self.story.made_for != made_for {
            let top = self.project.documents.at(&ValuePath::top(0));
            let story = Story::of(&top, map.scenes(), self.project.triggers(), &self.project.findings);
            self.story = StoryView { made_for, places: story.layout(), story };
        }
        let StoryView { story, places, .. } = &self.story;
        let size = places
            .iter()
            .fold(Vec2::ZERO, |size, [column, row]| size.max(vec2(*column as f32 + 1.0, *row as f32 + 1.0) * CELL));
        let mut clicked = None;
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            let (area, _) = ui.allocate_exact_size(size, Sense::hover());
            let rect = |index: usize| Rect::from_min_size(area.min + vec2(places[index][0] as f32, places[index][1] as f32 + 0.1) * CELL, BOX);
            for edge in &story.edges {
                arrow(ui.painter(), rect(edge.ends[0]), rect(edge.ends[1]), &edge.label);
            }
            for (index, vertex) in story.vertices.iter().enumerate().filter(|(index, _)| ui.is_rect_visible(rect(*index))) {
                let is_selected = matches!(vertex.kind, Kind::Trigger(it) if self.selected == Some(ValuePath::top(0).key("triggers").item(it)));
                draw(ui.painter(), vertex, rect(index), is_selected);
                let response = ui.interact(rect(index), ui.scope_id().with(index), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
                let label = [&vertex.name[..], &codes(vertex)].join(if vertex.findings.is_empty() { "" } else { ", with " });
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("In the story: {label}")));
                let messages = vertex.findings.iter().map(|finding| finding.message());
                let hint: Vec<_> = [&vertex.name[..], &vertex.detail].into_iter().chain(messages).filter(|it| !it.is_empty()).map(plain).collect();
                clicked = clicked.or(response.on_hover_text(hint.join("\n")).clicked().then_some(index));
            }
        });
        if let Some(Vertex { kind, scene, name, .. }) = clicked.map(|index| &self.story.story.vertices[index]) {
            self.open_vertex(*kind, &scene.clone().unwrap_or_default(), &name.clone());
        }
    }

    fn open_vertex(&mut self, kind: Kind, scene: &str, name: &str) {
        let ids: intercut_present::read::Names = self.project.scene_ids().iter().collect();
        if let Some(id) = ids
            .find(scene)
            .and_then(|index| self.project.scene_ids().into_iter().nth(index))
            .filter(|id| *id != self.scene_id)
        {
            self.switch_to(id);
        }
        let beats = self.scene().key("beats");
        match kind {
            Kind::Trigger(index) => self.select(ValuePath::top(0).key("triggers").item(index)),
            Kind::Scene => self.shows_story = false,
            Kind::Answer => self.select(self.scene().key("ask")),
            Kind::Beat => {
                let index =
                    self.project.documents.at(&beats).items().iter().position(|beat| beat.get("name").is_name(name));
                self.select(beats.item(index.unwrap_or(0)));
            }
        }
    }
}
