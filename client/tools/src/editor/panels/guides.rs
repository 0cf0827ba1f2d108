//! What is drawn into the world for the author: names, regions, paths, rails, keys and the line of action.

use std::cell::RefCell;

use eframe::egui::{
    Align2, Color32, CursorIcon, FontId, Pos2, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, vec2,
};
use glam::Vec3;
use intercut_present::{Camera, Frame, Heading, SignalData, Stage, Subjects};

use crate::output::plain;
use crate::overlay::{Canvas, GOLD};
use crate::text::{Documents, ValuePath};

const ROUTE: Color32 = Color32::from_rgb(0x58, 0xd0, 0xff);
const ACTION: Color32 = Color32::from_rgb(0xff, 0x5a, 0xd0);
const REGION: Color32 = Color32::from_rgb(0xff, 0xf0, 0x80);
/// A crowd of tags would hide the picture.
const MOST_TAGS: usize = 60;
/// A straight line is drawn in so many parts, so that it shows even with an end behind the camera.
const PARTS: u8 = 24;

pub(super) struct Guides<'a> {
    pub(super) canvas: &'a Canvas,
    pub(super) camera: Camera,
    pub(super) stage: &'a dyn Stage,
    pub(super) documents: &'a Documents,
    pub(super) tags: RefCell<Vec<Rect>>,
    /// While a tool is in use, every click is on the ground.
    pub(super) takes_clicks: bool,
}

impl Guides<'_> {
    fn on_screen(&self, point: Vec3) -> Option<Pos2> {
        let at = self.camera.project(point.into()).map(|pixel| self.canvas.at_pixel(pixel));
        at.filter(|at| self.canvas.rect.expand(5000.0).contains(*at))
    }

    fn on_ground(&self, point: Vec3) -> Vec3 {
        point.with_y(self.stage.ground([point.x, point.z]) + 0.05)
    }

    fn trace(&self, points: impl Iterator<Item = Vec3>, width: f32, colour: Color32) {
        let points: Vec<_> = points.map(|point| self.on_screen(point)).collect();
        for run in points.split(Option::is_none) {
            let run: Vec<_> = run.iter().flatten().copied().collect();
            self.canvas.painter.line(run.clone(), Stroke::new(width + 1.5, Color32::from_black_alpha(110)));
            self.canvas.painter.line(run, Stroke::new(width, colour));
        }
    }

    fn straight(from: Vec3, to: Vec3) -> impl Iterator<Item = Vec3> {
        (0..=PARTS).map(move |part| from.lerp(to, f32::from(part) / f32::from(PARTS)))
    }

    /// Words above a point, and the area that they take.
    fn tag(&self, point: Vec3, text: &str, [ink, backing]: [Color32; 2]) -> Option<Rect> {
        let at = self.on_screen(point).filter(|at| self.canvas.rect.contains(*at))?;
        let galley = self.canvas.painter.layout_no_wrap(plain(text), FontId::proportional(13.0), ink);
        let rect = Align2::CENTER_BOTTOM.anchor_size(at, galley.size() + vec2(10.0, 4.0));
        let rect = rect.translate(vec2(0.0, (self.canvas.rect.top() - rect.top()).max(0.0)));
        // One that would cover another stands above it.
        let mut taken = self.tags.borrow_mut();
        let mut places = (0..6u8).map(|rise| rect.translate(vec2(0.0, -f32::from(rise) * (rect.height() + 1.0))));
        let rect = places.find(|place| !taken.iter().any(|other| other.intersects(*place))).unwrap_or(rect);
        taken.push(rect);
        self.canvas.painter.rect_filled(rect, 4.0, backing);
        self.canvas.painter.galley(rect.min + vec2(5.0, 2.0), galley, ink);
        Some(rect)
    }

    /// A line over the ground.
    pub(super) fn trail(&self, places: impl Iterator<Item = [f32; 2]>, colour: Color32) {
        let points: Vec<_> = places.map(|[x, z]| Vec3::new(x, 0.0, z)).collect();
        let line = points.array_windows().flat_map(|[from, to]| Self::straight(*from, *to));
        self.trace(line.map(|point| self.on_ground(point)), 2.0, colour);
    }

    /// A spot on the ground that can be dragged.
    pub(super) fn handle(&self, ui: &Ui, [x, z]: [f32; 2], label: String, colour: Color32) -> Option<Response> {
        let at = self.on_screen(self.on_ground(Vec3::new(x, 0.0, z))).filter(|at| self.canvas.rect.contains(*at))?;
        let response = ui.interact(
            Rect::from_center_size(at, vec2(16.0, 16.0)),
            ui.scope_id().with(&label),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        self.canvas.painter.circle(
            at,
            if response.hovered() { 7.0 } else { 5.0 },
            colour,
            Stroke::new(1.5, Color32::BLACK),
        );
        Some(response.on_hover_cursor(CursorIcon::Grab))
    }

    /// The place on the ground under a point of the view, if that is on the map.
    pub(super) fn ground_at(&self, at: Pos2) -> Option<[f32; 2]> {
        let ray = self.camera.ray(((at - self.canvas.rect.min) * self.canvas.painter.pixels_per_point()).into());
        let is_under = |distance: f32| {
            let [x, y, z] = ray.at(distance);
            y <= self.stage.ground([x, z])
        };
        let mut far = std::iter::successors(Some(0.5_f32), |distance| Some(distance * 1.02))
            .take(400)
            .find(|it| is_under(*it))?;
        let mut near = far / 1.02;
        for _ in 0..12 {
            let middle = near.midpoint(far);
            *(if is_under(middle) { &mut far } else { &mut near }) = middle;
        }
        let [x, _, z] = ray.at(far);
        Some(self.stage.bounds().map_or([x, z], |[low, high]| [x.max(low[0]).min(high[0]), z.max(low[1]).min(high[1])]))
    }

    fn is_clicked(&self, ui: &Ui, rect: Rect, label: String) -> bool {
        let response = ui.interact(
            rect.intersect(self.canvas.rect),
            ui.scope_id().with(&label),
            if self.takes_clicks { Sense::CLICK } else { Sense::hover() },
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
        response.on_hover_cursor(CursorIcon::PointingHand).clicked()
    }

    /// Gives the name that was clicked. A click on the figure under it counts too.
    pub(super) fn names(&self, ui: &Ui, cast: &[String], picked: &[String]) -> Option<String> {
        let tagged = cast.iter().filter_map(|name| {
            let mut subjects = Subjects::new();
            self.stage.subjects(name, &mut subjects);
            let first = subjects.as_slice().first()?;
            let is_picked = picked.contains(name);
            let colours =
                if is_picked { [Color32::BLACK, GOLD] } else { [Color32::WHITE, Color32::from_black_alpha(170)] };
            let tag = self.tag(Vec3::from(first.feet()) + Vec3::Y * (first.height() + 0.15), name, colours)?;
            let feet = self.on_screen(first.feet().into()).map_or(tag.bottom(), |feet| feet.y);
            let area = tag.with_max_y(feet.clamp(tag.bottom(), tag.bottom() + 50.0));
            Some(self.is_clicked(ui, area, format!("Pick {name}")).then(|| name.clone()))
        });
        tagged.take(MOST_TAGS).flatten().last()
    }

    /// Gives the map's entry for a unit with no name that was clicked where it starts.
    pub(super) fn nameless_units(&self, ui: &Ui) -> Option<ValuePath> {
        let list = ValuePath::top(0).key("units");
        let units = self.documents.at(&list);
        let nameless = units.items().iter().enumerate().filter(|(_, unit)| !unit.get("name").exists());
        let tagged = nameless.filter_map(|(index, unit)| {
            let [x, z] = unit.get("at").point()?;
            let colours = [Color32::LIGHT_GRAY, Color32::from_black_alpha(110)];
            let tag =
                self.tag(self.on_ground(Vec3::new(x, 0.0, z)) + Vec3::Y * 1.6, &format!("a {}", unit.kind()), colours)?;
            Some(self.is_clicked(ui, tag, format!("Pick unit {}", index + 1)).then(|| list.item(index)))
        });
        tagged.take(MOST_TAGS).flatten().last()
    }

    /// The circle in which each `reveal` span asks the game to lift its fog.
    pub(super) fn reveals(&self, frame: &Frame<'_>) {
        for span in frame.spans().iter().filter(|span| span.name() == "reveal") {
            let radius = span.data().get("radius").and_then(SignalData::number);
            let Some((middle, radius)) = span.place().map(Vec3::from).zip(radius) else { continue };
            let edge = (0..=72_u8).map(|step| Vec3::from(Heading::from_degrees(5.0 * f32::from(step)).direction()));
            self.trace(edge.map(|way| self.on_ground(middle + way * radius as f32)), 2.0, REGION);
            self.tag(middle, "reveal", [Color32::BLACK, REGION]);
        }
    }

    pub(super) fn regions(&self) {
        for (name, region) in self.documents.at(&ValuePath::top(0).key("regions")).entries().iter().take(MOST_TAGS) {
            let Some(([west, north], [east, south])) = region.get("from").point().zip(region.get("to").point()) else {
                continue;
            };
            let corners = [[west, north], [east, north], [east, south], [west, south], [west, north]];
            let corners = corners.map(|[x, z]| Vec3::new(x, 0.0, z));
            let outline = corners.windows(2).flat_map(|side| Self::straight(side[0], side[1]));
            self.trace(outline.map(|point| self.on_ground(point)), 1.0, REGION);
            self.tag(self.on_ground(corners[0]), name, [REGION, Color32::from_black_alpha(110)]);
        }
    }

    /// Gives the key that was clicked.
    pub(super) fn cameras(
        &self,
        ui: &Ui,
        filmed: &Frame<'_>,
        scene: &ValuePath,
        selected: Option<&ValuePath>,
    ) -> Option<ValuePath> {
        let shade = Color32::from_black_alpha(150);
        for (start, route) in filmed.scene()?.routes(self.stage).into_iter().take(MOST_TAGS) {
            let width = if Some(start) == filmed.shot_start() { 2.5 } else { 1.0 };
            self.trace(route.into_iter().map(Vec3::from), width, ROUTE);
        }
        if let Some([a, b]) = filmed.line_of_action().map(|feet| feet.map(Vec3::from)) {
            let beyond = (b - a).normalize_or_zero() * 4.0;
            self.trace(Self::straight(a - beyond, b + beyond).map(|point| self.on_ground(point)), 2.0, ACTION);
            self.tag(self.on_ground(b + beyond), "line of action", [ACTION, shade]);
        }
        self.frustum(filmed);
        let shots = self.documents.at(&scene.key("shots"));
        let keys = shots.items().iter().enumerate().flat_map(|(shot, it)| {
            let keys = it.get("keys").items().iter().enumerate();
            keys.map(move |(index, key)| {
                (scene.key("shots").item(shot).key("keys").item(index), it.at() + key.at(), key)
            })
        });
        let tagged = keys.filter_map(|(location, time, key)| {
            let eye = key.get("eye").point()?.into();
            let colour = if selected == Some(&location) { GOLD } else { ROUTE };
            let tag = self.tag(eye, &format!("{time:.1} s"), [colour, shade])?;
            self.canvas.painter.circle(self.on_screen(eye)?, 4.0, colour, Stroke::new(1.0, Color32::BLACK));
            Some(
                self.is_clicked(ui, tag.expand(4.0), format!("The key at {time:.2} s, in the view"))
                    .then_some(location),
            )
        });
        tagged.take(MOST_TAGS).flatten().last()
    }

    /// The scene's camera, as the edges of what it sees.
    fn frustum(&self, filmed: &Frame<'_>) {
        let eye = Vec3::from(filmed.pose().eye());
        let [left, top, width, height] = filmed.picture().rect().map(|it| it as f32);
        if filmed.framing().is_none() || eye.distance(self.camera.pose().eye().into()) < 1.0 {
            return;
        }
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]];
        let corners =
            corners.map(|[x, y]| Vec3::from(filmed.camera().ray([left + x * width, top + y * height]).at(1.2)));
        self.trace(corners.into_iter(), 1.5, Color32::WHITE);
        for corner in corners {
            self.trace([eye, corner].into_iter(), 1.0, Color32::WHITE);
        }
    }
}
