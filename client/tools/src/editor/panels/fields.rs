//! A widget for each key of a table.

use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{self, DragValue, Id, Response, RichText, Sense, TextEdit, Ui, vec2};
use intercut_present::format::{Among, DefaultValue, Key, Shape};

use super::widgets::{Change, WIDTH, choose, draft, owned, several, type_over, typed};
use crate::editor::Editor;
use crate::editor::formats::{form_of, forms};
use crate::editor::vocabulary::Offer;
use crate::output::plain;
use crate::text::{Data, Node, ValuePath, names, number, quoted};

const UNSET: &str = "(not set)";
const LABEL_WIDTH: f32 = 72.0;

/// Whether its widget can show a value. Any other is typed as TOML.
fn fits(key: &Key, node: &Node, written: &str) -> bool {
    match (key.shape, &node.data) {
        (Shape::Refused, _) => false,
        (_, Data::Missing) => true,
        _ if !key.presets.is_empty() => key.presets.iter().any(|preset| preset.1 == written),
        (Shape::Number(..) | Shape::Whole(..) | Shape::Integer(..), _) => node.number().is_some(),
        (Shape::Point | Shape::Place | Shape::List(Shape::Whole(..), 2, 2), _) => {
            node.point::<2>().is_some() || node.point::<3>().is_some()
        }
        (Shape::Word(_) | Shape::Kind | Shape::Name(_) | Shape::Text | Shape::Prose, data) => {
            matches!(data, Data::Text(_))
        }
        (Shape::Names(..) | Shape::List(Shape::Names(..) | Shape::Text | Shape::Word(_), ..), data) => {
            matches!(data, Data::Text(_) | Data::List(_)) && node.items().iter().all(|item| item.text().is_some())
        }
        (shape, Data::List(_)) => matches!(shape, Shape::List(..)) && is_nested(shape),
        (Shape::Flag, Data::Flag(_)) | (Shape::Table(_) | Shape::Named(_) | Shape::Data, Data::Table(_)) => true,
        _ => false,
    }
}

/// Whether it has widgets of its own inside.
fn is_nested(shape: Shape) -> bool {
    let is_a_list = matches!(shape, Shape::List(Shape::Point | Shape::Place | Shape::Table(_) | Shape::Either(_), ..));
    is_a_list || matches!(shape, Shape::Table(_) | Shape::Named(_) | Shape::Data)
}

/// What a menu calls one of the shapes that a value may have.
pub(super) fn form_name(shape: &Shape, key: &str) -> &'static str {
    match shape {
        Shape::Text if ["at", "until", "release"].contains(&key) => "a line's start",
        Shape::Number(..) | Shape::Whole(..) | Shape::Integer(..) => "a number",
        Shape::Name(_) | Shape::Word(_) => "a name",
        Shape::Point | Shape::Place => "a point",
        Shape::Flag => "on or off",
        Shape::Table(format) => format.name,
        Shape::Text | Shape::Prose => "a text",
        _ => "a list",
    }
}

impl Editor {
    /// Gives where the table is afterwards, since a new time can move it in its list.
    pub(super) fn fields(&mut self, ui: &mut Ui, table: &ValuePath, keys: &[Key]) -> ValuePath {
        let mut table = table.clone();
        for key in keys {
            // A `cast`, say, for a scene that has no roles.
            let location = table.key(key.name);
            let has_no_parts = matches!(key.shape, Shape::Named(_) | Shape::Data)
                && self.parts_for(&location).is_some_and(|parts| parts.is_empty());
            if has_no_parts && !self.project.documents.at(&location).exists() {
                continue;
            }
            table = ui.push_id(key.name, |ui| self.field(ui, &location, key.name, key)).inner.parent();
        }
        table
    }

    /// Gives the label's id, and whether the value is to be typed as TOML.
    fn key_label(&self, ui: &mut Ui, location: &ValuePath, name: &str, help: &str) -> (Id, bool) {
        let memory = Id::unique(("typed", location));
        let fault = self.project.findings.iter().find(|it| it.scene().is_none() && self.project.concerns(it, location));
        let text = fault.map_or(RichText::new(plain(name)), |_| RichText::new(plain(name)).color(super::ERROR));
        let hint = plain(fault.map_or(help, |fault| fault.message()));
        let label = ui.add(egui::Label::new(text).selectable(false).sense(Sense::CLICK));
        ui.allocate_space(vec2((LABEL_WIDTH - label.rect.width() - ui.spacing().item_spacing.x).max(0.0), 0.0));
        let label = label
            .on_hover_text(format!("{}.\nDouble-click here to type the value as TOML.", hint.trim_end_matches('.')));
        let is_typed = ui.data_mut(|data| {
            *data.get_temp_mut_or_default::<bool>(memory) ^= label.double_clicked();
            data.get_temp(memory).unwrap_or(false)
        });
        (label.id, is_typed)
    }

    /// One value under its name. It gives where that is afterwards.
    pub(super) fn field(&mut self, ui: &mut Ui, location: &ValuePath, name: &str, key: &Key) -> ValuePath {
        let node = self.project.documents.at(location);
        let written = if key.presets.is_empty() { String::new() } else { self.project.documents.written(location) };
        let own = Key { shape: form_of(key.shape, &node), ..*key };
        let (mut change, mut below) = (None, None);
        ui.horizontal(|ui| {
            let (label, is_typed) = self.key_label(ui, location, name, key.help);
            // A value that is left out shows what it comes to, faintly.
            if !node.exists() && !matches!(own.shape, Shape::Flag) {
                ui.visuals_mut().widgets.inactive.fg_stroke.color = egui::Color32::from_gray(150);
            }
            let is_typed = (is_typed && (node.is_inline || !node.exists())) || !fits(&own, &node, &written);
            if is_typed {
                let (response, typed) = typed(ui, self.project.documents.on_one_row(location));
                response.labelled_by(label);
                change = typed.map(|change| (change, key.shape));
            } else if is_nested(own.shape) || matches!(own.shape, Shape::Prose) {
                below = Some(label);
            } else {
                let (response, changed) = self.widget(ui, location, &own, &node, &written);
                response.labelled_by(label);
                change = changed.map(|change| (change, own.shape));
            }
            change = change.take().map(|(change, shape)| (change, if is_typed { Shape::Data } else { shape }));
            if forms(&key.shape).len() > 1 && key.presets.is_empty() {
                self.form_menu(ui, location, name, key);
            }
            if node.exists() && !key.is_required {
                let clear = ui.small_button("×").on_hover_text("Leave it out").accessible_name(format!("Clear {name}"));
                change = if clear.clicked() { Some((Change::Remove, own.shape)) } else { change.take() };
            }
        });
        match (below, own.shape) {
            (Some(label), Shape::Prose) => {
                let (response, changed) = self.prose(ui, location, &node);
                response.labelled_by(label);
                change = change.or(changed.map(|change| (change, own.shape)));
            }
            (Some(_), _) => _ = ui.indent("inside", |ui| self.nested(ui, location, &own)),
            (None, _) => {}
        }
        change.map_or(location.clone(), |(change, shape)| self.apply(location, change, &Key { shape, ..own }))
    }

    fn form_menu(&mut self, ui: &mut Ui, location: &ValuePath, name: &str, key: &Key) {
        let (button, _) = MenuButton::from_button(egui::Button::new("…").small()).ui(ui, |ui| {
            for shape in forms(&key.shape) {
                let label = form_name(shape, name);
                let is_ready =
                    label != "a line's start" || matches!(self.offer(location), Offer::Words(ids) if !ids.is_empty());
                let choice = ui.add_enabled(is_ready, egui::Button::new(label));
                if choice.on_disabled_hover_text("Give a line an `id` first").clicked() {
                    self.start(location, &Key { shape: *shape, ..*key }, &self.people(std::iter::empty()));
                }
            }
        });
        button.on_hover_text("Give it in another form").accessible_name(format!("Form of {name}"));
    }

    fn apply(&mut self, location: &ValuePath, change: Change, key: &Key) -> ValuePath {
        let table = location.parent();
        let text = match &change {
            Change::Set(value) => value.as_str().map(String::from),
            Change::Remove => Some(String::new()),
        };
        match (change, key.shape, text) {
            (Change::Set(_), Shape::Kind, Some(kind)) => self.change_kind(&table, &kind),
            (_, Shape::Text, Some(name)) if self.rename(location, &name) => {}
            (Change::Remove, ..) => self.project.documents.remove(location),
            (Change::Set(value), shape, text) => {
                let is_a_time = key.name == "at" && table.index().is_some() && !value.is_array();
                self.project.documents.set(location, value);
                if let Some(other) = key.excludes {
                    self.project.documents.remove(&table.key(other));
                }
                if let (Shape::Prose, Some(text)) = (shape, text) {
                    self.fill_in(&table, &text);
                }
                if is_a_time {
                    let order = self.project.documents.sort(&table.parent());
                    return table
                        .parent()
                        .item(order.iter().position(|old| Some(*old) == table.index()).unwrap_or(0))
                        .key("at");
                }
            }
        }
        location.clone()
    }

    fn prose(&mut self, ui: &mut Ui, location: &ValuePath, node: &Node) -> (Response, Option<Change>) {
        let mut text = node.text().unwrap_or_default().to_owned();
        let rows = if node.exists() { 2 } else { 1 };
        let response = ui.add(TextEdit::multiline(&mut text).desired_rows(rows).desired_width(f32::INFINITY));
        self.focus_if_new(&response, location, &text);
        let is_gone = text.is_empty() && location.name() != "text";
        let change = response.changed().then(|| if is_gone { Change::Remove } else { Change::Set(quoted(&text)) });
        (response, change)
    }

    /// An entry that was just added takes what is typed next.
    fn focus_if_new(&mut self, text_box: &Response, location: &ValuePath, text: &str) {
        if self.selected == Some(location.parent()) && std::mem::take(&mut self.wants_text) {
            type_over(text_box, text);
        }
    }

    /// A box, with a list beside it if there is anything to offer.
    fn text_box(&self, ui: &mut Ui, location: &ValuePath, node: &Node, offer: Offer) -> (Response, Option<Change>) {
        let has_offers = match &offer {
            Offer::Words(words) => !words.is_empty(),
            Offer::Files(_) => self.project.assets.is_given(),
        };
        let width = if has_offers { WIDTH - 38.0 } else { WIDTH };
        let (response, mut text) =
            draft(ui, node.text().unwrap_or_default().into(), |edit, _| edit.desired_width(width));
        if has_offers {
            let (list, chosen) = choose(ui, "", 0.0, || match offer {
                Offer::Words(words) => words,
                Offer::Files(ends) => self.files(location, ends),
            });
            list.accessible_name(format!("Choose a {}", location.name()));
            text = chosen.or(text);
        }
        (response, text.map(|text| if text.is_empty() { Change::Remove } else { Change::Set(quoted(&text)) }))
    }

    /// A voice is named without the folder of its language.
    fn files(&self, location: &ValuePath, ends: &[&str]) -> Vec<String> {
        let languages: Vec<_> = self.project.map.iter().flat_map(|map| map.scenes().languages()).collect();
        let plain = |name: String| match name.split_once('/') {
            Some((folder, rest)) if location.name() == "voice" && languages.contains(&folder) => rest.into(),
            _ => name,
        };
        self.project
            .assets
            .list(ends)
            .into_iter()
            .map(plain)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    pub(super) fn widget(
        &mut self,
        ui: &mut Ui,
        location: &ValuePath,
        key: &Key,
        node: &Node,
        written: &str,
    ) -> (Response, Option<Change>) {
        let (table, current) = (location.parent(), node.text().unwrap_or(UNSET));
        let word = |ui: &mut Ui, current: &str, words: Vec<String>| {
            let (response, chosen) = choose(ui, current, WIDTH, || words);
            (response, chosen.filter(|word| word != current || !node.exists()).map(|word| quoted(&word)))
        };
        let listed = |chosen: &[String]| {
            if chosen.is_empty() && !key.is_required { Change::Remove } else { Change::Set(names(chosen)) }
        };
        let ticked = |ui: &mut Ui, all: &[String], none: &str| {
            let mut chosen = node.texts();
            let (response, has_changed) = several(ui, &mut chosen, all, none);
            (response, has_changed.then(|| listed(&chosen)))
        };
        let (response, value) = match key.shape {
            _ if !key.presets.is_empty() => {
                let usual = match key.default {
                    DefaultValue::Derived(words) => words.into(),
                    _ => key.default_number().to_string(),
                };
                let current =
                    key.presets.iter().find(|preset| preset.1 == written).map_or(&usual[..], |preset| preset.0);
                let (response, chosen) =
                    choose(ui, current, WIDTH, || key.presets.iter().map(|it| it.0.into()).collect());
                (
                    response,
                    key.presets.iter().find(|it| Some(it.0) == chosen.as_deref()).and_then(|it| it.1.parse().ok()),
                )
            }
            Shape::Number(least, most) => self.number_box(ui, location, key, least..=most, 3),
            Shape::Whole(least, most) => self.number_box(ui, location, key, least as f64..=most as f64, 0),
            Shape::Integer(least, most) => self.number_box(ui, location, key, least as f64..=most as f64, 0),
            Shape::Flag => {
                let mut value = if let Data::Flag(flag) = node.data { flag } else { self.usual_flag(&table, key) };
                let response = ui.add(egui::Checkbox::without_text(&mut value));
                (response.clone(), response.changed().then(|| value.into()))
            }
            Shape::Word(words) => match (node.text(), key.default) {
                (None, DefaultValue::Word(usual)) => word(ui, usual, owned(&words())),
                _ => word(ui, current, owned(&words())),
            },
            Shape::Kind => {
                let kinds = self.format_of(&table).map(|format| (format.kinds)()).unwrap_or_default();
                word(ui, current, kinds.iter().map(|kind| kind.name.into()).collect())
            }
            Shape::Name(Among::Speakers) => {
                return self.text_box(ui, location, node, Offer::Words(self.names(Among::Subjects)));
            }
            Shape::Name(among) => word(ui, current, self.names_at(location, among)),
            Shape::Names(among, ..) | Shape::List(&Shape::Names(among, ..), ..) => {
                return ticked(ui, &self.names(among), if among == Among::Players { "everyone" } else { UNSET });
            }
            Shape::List(Shape::Word(words), ..) => return ticked(ui, &owned(&words()), UNSET),
            Shape::List(Shape::Text, ..) => match self.offer(location) {
                Offer::Words(all) if !all.is_empty() => return ticked(ui, &all, UNSET),
                _ => {
                    let (response, text) =
                        draft(ui, node.texts().join(", "), |edit, _| edit.hint_text("names, with commas"));
                    let items = |text: String| {
                        text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(String::from).collect::<Vec<_>>()
                    };
                    return (response, text.map(|text| listed(&items(text))));
                }
            },
            Shape::Point | Shape::Place if !node.exists() => {
                let response = ui.button("Where the camera looks");
                if response.clicked() {
                    self.start(location, key, &[]);
                }
                (response, None)
            }
            Shape::Point | Shape::Place | Shape::List(Shape::Whole(..), 2, 2) => {
                let decimals = if matches!(key.shape, Shape::List(..)) { 0 } else { 2 };
                let mut parts: Vec<_> = node.items().iter().filter_map(Node::number).collect();
                let drags =
                    parts.iter_mut().map(|part| ui.add(DragValue::new(part).speed(0.05).max_decimals(decimals)));
                let response = drags.reduce(|a, b| a | b).unwrap_or_else(|| ui.response());
                (response.clone(), response.changed().then(|| parts.into_iter().map(number).collect()))
            }
            Shape::Text => {
                let (response, change) = self.text_box(ui, location, node, self.offer(location));
                if key.name == "name" {
                    self.focus_if_new(&response, location, current);
                }
                return (response, change);
            }
            _ => return typed(ui, self.project.documents.on_one_row(location)),
        };
        (response, value.map(Change::Set))
    }

    fn number_box(
        &self,
        ui: &mut Ui,
        location: &ValuePath,
        key: &Key,
        range: std::ops::RangeInclusive<f64>,
        decimals: usize,
    ) -> (Response, Option<toml_edit::Value>) {
        let (table, node) = (location.parent(), self.project.documents.at(location));
        let entry = self.project.documents.at(&table);
        let implied = match key.name {
            "hold" if table.name() == "lines" => Some(entry.reading_time()),
            "length" if table == self.scene() => entry.implied,
            "at" => entry.implied,
            _ => None,
        };
        let mut value = node.number().or(implied).unwrap_or(key.default_number());
        let speed = if range.end() - range.start() <= 10.0 { 0.01 } else { 0.05 };
        let drag = DragValue::new(&mut value).range(range).clamp_existing_to_range(false);
        let response = ui.add(drag.speed(speed).max_decimals(decimals));
        (response.clone(), response.changed().then(|| number(if decimals == 0 { value.round() } else { value })))
    }

    fn usual_flag(&self, table: &ValuePath, key: &Key) -> bool {
        let mode = self.project.documents.at(table).text_of("mode");
        key.default == DefaultValue::Flag(true)
            && !(key.name == "lock_input" && mode.eq_ignore_ascii_case("transmission"))
    }
}
