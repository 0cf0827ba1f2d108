//! Placing actors on the ground, and drawing their walks.

use eframe::egui::{Button, Color32, Ui};
use glam::Vec2;
use intercut_present::format::Among;

use super::advice;
use super::guides::Guides;
use crate::editor::{Editor, on_tick};
use crate::output::plain;
use crate::overlay::GOLD;
use crate::text::{Node, ValuePath, number, point, quoted, table};

/// The tiles a second at which a new walk is timed.
const PACE: f32 = 2.0;
const WALK: Color32 = Color32::from_rgb(0xff, 0xa0, 0x50);
const MOST_HANDLES: usize = 400;

/// What a click on the ground does.
#[derive(Clone, PartialEq)]
pub(crate) enum Tool {
    Look,
    PlaceActor,
    /// With the act that it has begun.
    Walk(String, Option<ValuePath>),
}

impl Tool {
    pub(super) fn help(&self) -> Option<String> {
        match self {
            Self::Look => None,
            Self::PlaceActor => Some("Click on the ground where the actor is to stand. Escape gives up.".into()),
            Self::Walk(who, _) => {
                Some(plain(&format!("Click each place that {who} walks through. Escape ends the walk.")))
            }
        }
    }
}

/// A place in the text whose handle is held.
pub(super) struct Grabbed {
    location: ValuePath,
    /// What to select for it, and where it has been dragged to.
    owner: Option<ValuePath>,
    place: Option<[f32; 2]>,
}

/// Where someone stands before the act with this index, if the text says.
fn place_before(scene: &Node, who: &str, index: usize) -> Option<[f32; 2]> {
    let walks = scene.get("acts").items()[..index].iter().rev().filter(|act| act.get("who").is_name(who));
    let actor = || scene.get("actors").items().iter().find(|actor| actor.get("name").is_name(who))?.get("at").point();
    walks.filter_map(|act| act.get("walk").items().last()?.point()).next().or_else(actor)
}

impl Guides<'_> {
    /// Each walk, and a handle for each place that can be dragged.
    pub(super) fn blocking(
        &self,
        ui: &Ui,
        scene: &ValuePath,
        selected: Option<&ValuePath>,
        playhead: f64,
    ) -> Option<Grabbed> {
        let (text, map, mut handles) = (self.documents.at(scene), ValuePath::top(0), Vec::new());
        for (index, act) in text.get("acts").items().iter().enumerate() {
            let (location, who) = (scene.key("acts").item(index), act.text_of("who"));
            let places: Vec<_> = act.get("walk").items().iter().filter_map(Node::point).collect();
            // A long scene's other walks would hide the ground.
            let is_near = (act.at() - 20.0..act.until().unwrap_or(0.0) + 20.0).contains(&playhead);
            if places.is_empty() || !(is_near || selected == Some(&location)) {
                continue;
            }
            let colour = if selected == Some(&location) { GOLD } else { WALK };
            self.trail(place_before(&text, &who, index).into_iter().chain(places.clone()), colour);
            handles.extend(places.into_iter().enumerate().map(|(number, place)| {
                let label = format!("Place {} of act {}", number + 1, index + 1);
                (location.key("walk").item(number), Some(location.clone()), place, label)
            }));
        }
        let of_the_map = ["units", "props"].map(|list| map.key(list)).into_iter().filter(|_| selected == Some(&map));
        for list in of_the_map.chain([scene.key("actors")]) {
            for (index, entry) in self.documents.at(&list).items().iter().enumerate() {
                let label = format!("Place of {} {}", list.name().trim_end_matches('s'), index + 1);
                let owner = (list.name() == "actors").then(|| list.item(index));
                handles.extend(entry.get("at").point().map(|place| (list.item(index).key("at"), owner, place, label)));
            }
        }
        let mut grabbed = None;
        for (location, owner, place, label) in handles.into_iter().take(MOST_HANDLES) {
            let colour = if owner.is_some() && owner.as_ref() == selected { GOLD } else { WALK };
            if let Some(handle) = self.handle(ui, place, label, colour).filter(|it| it.dragged() || it.clicked()) {
                let place =
                    handle.interact_pointer_pos().filter(|_| handle.dragged()).and_then(|at| self.ground_at(at));
                grabbed = Some(Grabbed { location, owner, place });
            }
        }
        grabbed
    }
}

impl Editor {
    pub(super) fn actors(&mut self, ui: &mut Ui) {
        let list = self.scene().key("actors");
        let actors = self.project.documents.at(&list);
        if actors.items().is_empty() {
            advice(ui, "Press Place an actor, above the view.");
        }
        ui.horizontal_wrapped(|ui| {
            for (index, actor) in actors.items().iter().enumerate() {
                let (name, is_selected) = (actor.text_of("name"), self.selected == Some(list.item(index)));
                if ui.selectable_label(is_selected, plain(&name)).accessible_name(format!("Actor {name}")).clicked() {
                    self.select(list.item(index));
                    self.picked = vec![name];
                }
            }
        });
    }

    pub(super) fn tool_buttons(&mut self, ui: &mut Ui) {
        let selected = self.selected.as_ref().map(|location| (location.name(), self.project.documents.at(location)));
        let walker = match selected {
            Some(("actors", actor)) => Some(actor.text_of("name")),
            Some(("acts", act)) => Some(act.text_of("who")),
            _ => self.picked.last().cloned(),
        };
        let is_walking = matches!(self.tool, Tool::Walk(..));
        let tools = [
            ("Place an actor", self.tool == Tool::PlaceActor, Some(Tool::PlaceActor)),
            ("Draw a walk", is_walking, walker.map(|who| Tool::Walk(who, None))),
        ];
        for (label, is_on, tool) in tools {
            let button =
                ui.add_enabled(self.has_scene() && (is_on || tool.is_some()), Button::new(label).selected(is_on));
            if button.on_disabled_hover_text("Click someone's name in the view first").clicked() {
                self.tool = tool.filter(|_| !is_on).unwrap_or(Tool::Look);
                // A camera that follows someone would move the ground under the pointer.
                self.is_free = true;
                self.is_playing = false;
            }
        }
    }

    pub(super) fn take_hold(&mut self, Grabbed { location, owner, place }: Grabbed) {
        if let Some(owner) = owner {
            self.select(owner);
        }
        if let Some(place) = place {
            self.project.documents.set(&location, point(place));
            self.is_free = true;
        }
    }

    /// `feet` are where whoever is to walk stands now.
    pub(super) fn use_tool(&mut self, place: [f32; 2], feet: Option<[f32; 2]>) {
        match std::mem::replace(&mut self.tool, Tool::Look) {
            Tool::Look => {}
            Tool::PlaceActor => self.add_actor(place),
            Tool::Walk(who, act) => {
                let act = match act.filter(|act| self.project.documents.at(act).get("who").is_name(&who)) {
                    Some(act) => self.project.documents.push(&act.key("walk"), point(place)).parent().parent(),
                    None => self.begin_walk(&who, place),
                };
                let (scene, text) = (self.project.documents.at(&self.scene()), self.project.documents.at(&act));
                let start = place_before(&scene, &who, act.index().unwrap_or(0)).or(feet);
                let places: Vec<_> = start
                    .into_iter()
                    .chain(text.get("walk").items().iter().filter_map(Node::point))
                    .map(Vec2::from)
                    .collect();
                let distance: f32 = places.array_windows().map(|[from, to]| from.distance(*to)).sum();
                let until = on_tick(text.at() + f64::from(distance / PACE).max(0.5));
                self.project.documents.set(&act.key("until"), number(until));
                self.lengthen_to(until);
                self.select(act.clone());
                self.tool = Tool::Walk(who, Some(act));
            }
        }
    }

    /// It starts at the playhead, or when they have finished the walk that is under way then.
    fn begin_walk(&mut self, who: &str, place: [f32; 2]) -> ValuePath {
        let (scene, mut at) = (self.scene(), on_tick(self.playhead));
        let text = self.project.documents.at(&scene);
        let is_known = self.names(Among::Subjects).iter().any(|name| name == who);
        if is_known && !text.get("actors").items().iter().any(|actor| actor.get("name").is_name(who)) {
            self.project.documents.push(&scene.key("actors"), table([("name", quoted(who)), ("double", true.into())]));
            self.status = format!("A scene cannot move {who} in the game, so a double walks in their place.");
        }
        for walk in
            text.get("acts").items().iter().filter(|act| act.get("who").is_name(who) && act.get("walk").exists())
        {
            at = if walk.at() <= at { at.max(walk.until().unwrap_or(0.0)) } else { at };
        }
        let keys = vec![("who", quoted(who)), ("walk", [point(place)].into_iter().collect())];
        self.project.documents.insert_at(&scene.key("acts"), at, keys)
    }
}
