//! A path's values over time, whose keys can be dragged and eased.

use eframe::egui::{
    Align2, Button, Color32, CursorIcon, FontId, Painter, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};
use glam::Vec3;
use intercut_present::Pose;
use intercut_present::format::{CameraPath, Ease, PathKey};

use super::advice;
use super::timeline::{ROW, Scale, beside};
use crate::editor::{Editor, TICK, on_tick};
use crate::overlay::GOLD;
use crate::text::{Node, ValuePath, number};

/// Each is a key of a path's key, but the last.
const QUANTITIES: [&str; 5] = ["eye", "target", "fov", "roll", "speed"];
const AXES: [(&str, Color32); 3] = [
    ("x", Color32::from_rgb(0xff, 0x78, 0x70)),
    ("y", Color32::from_rgb(0x80, 0xe0, 0x80)),
    ("z", Color32::from_rgb(0x70, 0xb0, 0xff)),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Curves {
    quantity: usize,
    /// For each curve the value at half height, and the span of values that the height holds. A drag keeps them.
    middles: [f32; 3],
    span: f32,
    is_held: bool,
}

fn ease_of(key: &Node) -> Ease {
    Ease::NAMED.iter().find(|named| key.get("ease").is_name(named.0)).map_or(Ease::Smooth, |named| named.1)
}

/// None unless every key is whole, and they are in order.
fn keys_of(shot: &Node) -> Option<Vec<PathKey>> {
    let (mut fov, mut keys) = (45.0, Vec::<PathKey>::new());
    for key in shot.get("keys").items() {
        fov = key.get("fov").number().unwrap_or(fov);
        let pose = Pose::new(key.get("eye").point()?, key.get("target").point()?, fov as f32);
        keys.push(PathKey {
            at: key.at(),
            pose: pose.with_roll(key.get("roll").number().unwrap_or(0.0) as f32),
            ease: ease_of(key),
        });
    }
    (!keys.is_empty() && keys.is_sorted_by(|a, b| a.at < b.at)).then_some(keys)
}

fn values(path: &CameraPath, quantity: &str, time: f64) -> Vec<f32> {
    let pose = path.at(time);
    match quantity {
        "eye" => pose.eye().into(),
        "target" => pose.target().into(),
        "fov" => vec![pose.fov_degrees()],
        "roll" => vec![pose.roll_degrees()],
        _ => vec![Vec3::from(path.at(time + 0.01).eye()).distance(pose.eye().into()) / 0.01],
    }
}

impl Editor {
    /// That of the selected key, or else the one under the playhead.
    fn curved_shot(&self) -> Option<ValuePath> {
        let of_key = self.selected.as_ref().filter(|it| it.name() == "keys").map(|key| key.parent().parent());
        of_key.or_else(|| self.current_shot()).filter(|shot| self.project.documents.at(shot).kind() == "path")
    }

    pub(super) fn curve_buttons(&mut self, ui: &mut Ui) {
        let Some(shot) = self.curved_shot() else {
            return advice(ui, "Put the playhead on a path, or press Set key from view.");
        };
        let Some(key) = self.selected.clone().filter(|it| it.parent() == shot.key("keys")) else {
            return advice(ui, "Drag a key up, down or along. Click one to choose how the camera goes on from it.");
        };
        ui.label("On to the next key:");
        let own = ease_of(&self.project.documents.at(&key));
        for (name, ease) in Ease::NAMED {
            if ui.selectable_label(*ease == own, *name).accessible_name(format!("Ease {name}")).clicked() {
                match ease {
                    Ease::Smooth => self.project.documents.remove(&key.key("ease")),
                    _ => self.project.documents.set(&key.key("ease"), (*name).into()),
                }
            }
        }
    }

    pub(super) fn curves(&mut self, ui: &mut Ui, painter: &Painter, area: Rect, scale: Scale) {
        let mut view = self.timeline.curves.unwrap_or_default();
        painter.rect_filled(area.shrink2(vec2(0.0, 1.0)), 2.0, Color32::from_gray(30));
        for (index, name) in QUANTITIES.into_iter().enumerate() {
            let button = ui.place(
                beside(area.translate(vec2(0.0, ROW * index as f32))),
                Button::new(name).selected(index == view.quantity),
            );
            view.quantity =
                if button.accessible_name(format!("Curve of {name}")).clicked() { index } else { view.quantity };
        }
        if let Some((shot, keys)) =
            self.curved_shot().and_then(|shot| Some((shot.clone(), keys_of(&self.project.documents.at(&shot))?)))
        {
            self.path_curves(ui, painter, (&shot, &keys), area, scale, &mut view);
        }
        self.timeline.curves = Some(view);
    }

    fn path_curves(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        (shot, keys): (&ValuePath, &[PathKey]),
        area: Rect,
        scale: Scale,
        view: &mut Curves,
    ) {
        let (text, quantity) = (self.project.documents.at(shot), QUANTITIES[view.quantity]);
        let next = self.project.documents.at(&shot.parent().item(shot.index().unwrap_or(0) + 1));
        let (start, end) = (text.at(), if next.exists() { next.at() } else { self.length() });
        let path =
            CameraPath::new(keys, text.get("period").number().filter(|period| *period > keys[keys.len() - 1].at));
        let (left, right) = (scale.x(start).max(area.left()), scale.x(end).min(area.right()));
        let columns = (0..=((right - left) / 2.0) as u32).map(|column| left + 2.0 * column as f32);
        let samples: Vec<_> = columns.map(|x| (x, values(&path, quantity, scale.time(x) - start))).collect();
        let count = samples[0].1.len();
        if !std::mem::take(&mut view.is_held) {
            // Each curve has its own middle, since a camera is much further east than it is high.
            let range = |axis: usize| {
                samples.iter().fold([f32::MAX, f32::MIN], |[low, high], it| [low.min(it.1[axis]), high.max(it.1[axis])])
            };
            view.span = 1.5
                * (0..count)
                    .map(|axis| range(axis)[1] - range(axis)[0])
                    .fold(if count == 3 { 2.0 } else { 8.0 }, f32::max);
            // A little apart, so that curves which stay level do not hide each other.
            view.middles = [0, 1, 2].map(|axis| {
                range(axis % count)[0].midpoint(range(axis % count)[1])
                    + 0.08 * view.span * (axis as f32 - (count / 2) as f32)
            });
        }
        let Curves { middles, span, .. } = *view;
        let height_of = |axis: usize, value: f32| area.center().y - (value - middles[axis]) / span * area.height();
        let now = values(&path, quantity, self.playhead - start);
        for (axis, (letter, colour)) in AXES.into_iter().enumerate().take(count) {
            let name = if count == 1 { quantity.into() } else { format!("{quantity} {letter}") };
            painter.line(
                samples.iter().map(|(x, values)| pos2(*x, height_of(axis, values[axis]))).collect(),
                Stroke::new(1.5, colour),
            );
            let corner = area.left_top() + vec2(12.0 + 110.0 * axis as f32, 4.0);
            painter.text(
                corner,
                Align2::LEFT_TOP,
                format!("{name} {:.2}", now[axis]),
                FontId::proportional(12.0),
                colour,
            );
            for (index, key) in
                keys.iter().enumerate().filter(|(_, key)| area.expand(8.0).x_range().contains(scale.x(start + key.at)))
            {
                let (location, value) = (shot.key("keys").item(index), values(&path, quantity, key.at)[axis]);
                let at = pos2(scale.x(start + key.at), height_of(axis, value));
                let label = format!("{name} of key {}", index + 1);
                let handle = ui.interact(
                    Rect::from_center_size(at, vec2(13.0, 13.0)),
                    ui.scope_id().with(&label),
                    Sense::CLICK | Sense::DRAG,
                );
                handle.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
                let outline = if self.selected.as_ref() == Some(&location) { GOLD } else { Color32::BLACK };
                painter.circle(at, 4.5, colour, Stroke::new(2.0, outline));
                let handle = handle.on_hover_cursor(CursorIcon::Grab);
                if handle.clicked() || handle.drag_started() {
                    self.select_key(&location);
                }
                let Some((to, moved)) = handle.interact_pointer_pos().zip(handle.total_drag_delta()) else { continue };
                view.is_held = true;
                if moved.x.abs() > moved.y.abs() {
                    let earliest = index.checked_sub(1).map_or(0.0, |before| keys[before].at + TICK);
                    let latest = keys.get(index + 1).map_or(end - start, |next| next.at - TICK);
                    self.project.documents.set(
                        &location.key("at"),
                        number((on_tick(scale.time(to.x)) - start).min(latest).max(earliest)),
                    );
                } else if quantity != "speed" {
                    let value = f64::from(middles[axis] + (area.center().y - to.y) / area.height() * span);
                    let value = if quantity == "fov" { value.clamp(1.0, 150.0) } else { value };
                    let place = if count == 1 { location.key(quantity) } else { location.key(quantity).item(axis) };
                    self.project.documents.set(&place, number((value * 100.0).round() / 100.0));
                }
            }
        }
    }
}
