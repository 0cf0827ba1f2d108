//! A widget for each key of a table.

use eframe::egui::{self, ComboBox, DragValue, Grid, Id, Response, RichText, Sense, TextEdit, Ui};
use intercut_present::format::{Among, DefaultValue, Key, Shape};
use intercut_present::read::Names;
use toml_edit::Value;

use crate::editor::Editor;
use crate::editor::text::{Data, Node, ValuePath, names, number, point, quoted};
use crate::output::plain;

const WIDTH: f32 = 150.0;
const UNSET: &str = "(not set)";

/// What the author did to a value.
enum Change {
    Set(Value),
    Remove,
}

/// How a key's value is shown.
#[derive(Clone, Copy)]
enum Widget {
    /// With its range, and the most decimals.
    Number(f64, f64, usize),
    Flag,
    Word(fn() -> Vec<&'static str>),
    Kind,
    Presets,
    Name(Among),
    Names(Among),
    Text,
    Prose,
    Point,
    Points,
    /// A list of tables.
    Entries,
    Toml,
}

impl Widget {
    fn of(key: &Key) -> Self {
        match *key.shape.first() {
            _ if !key.presets.is_empty() => Self::Presets,
            Shape::Number(least, most) => Self::Number(least, most, 3),
            Shape::Whole(least, most) => Self::Number(least as f64, most as f64, 0),
            Shape::Integer(least, most) => Self::Number(least as f64, most as f64, 0),
            Shape::Flag => Self::Flag,
            Shape::Word(words) => Self::Word(words),
            Shape::Kind => Self::Kind,
            Shape::Name(among) => Self::Name(among),
            Shape::Names(among, ..) | Shape::List(&Shape::Names(among, ..), ..) => Self::Names(among),
            Shape::Text => Self::Text,
            Shape::Prose => Self::Prose,
            Shape::Place | Shape::Point => Self::Point,
            Shape::List(Shape::Point, ..) => Self::Points,
            Shape::List(Shape::Table(_), ..) => Self::Entries,
            Shape::Sign
            | Shape::List(..)
            | Shape::Table(_)
            | Shape::Named(_)
            | Shape::Data
            | Shape::Either(_)
            | Shape::Refused => Self::Toml,
        }
    }

    /// Whether it can show a value. Any other is typed as TOML.
    fn fits(self, key: &Key, node: &Node, written: &str) -> bool {
        match (self, &node.data) {
            (Self::Toml, _) => false,
            (Self::Point, _) => node.point::<2>().is_some() || node.point::<3>().is_some(),
            (_, Data::Missing) | (Self::Flag, Data::Flag(_)) | (Self::Names(_), Data::Text(_)) => true,
            (Self::Number(..), _) => node.number().is_some(),
            (Self::Word(_) | Self::Kind | Self::Name(_) | Self::Text | Self::Prose, Data::Text(_)) => true,
            (Self::Presets, _) => key.presets.iter().any(|preset| preset.1 == written),
            (Self::Names(_), Data::List(items)) => items.iter().all(|item| item.text().is_some()),
            (Self::Points | Self::Entries, Data::List(_)) => true,
            _ => false,
        }
    }
}

/// A drop-down list, and the index that was chosen in it.
fn choose(ui: &mut Ui, current: &str, choices: &[impl AsRef<str>], width: f32) -> (Response, Option<usize>) {
    let list = ComboBox::from_id_salt("choice").width(width).height(380.0).truncate().selected_text(plain(current));
    let shown = list.show_ui(ui, |ui| {
        let mut row = |choice: &str| ui.selectable_label(choice.eq_ignore_ascii_case(current), plain(choice)).clicked();
        choices.iter().map(|choice| row(choice.as_ref())).collect::<Vec<_>>().iter().position(|is_clicked| *is_clicked)
    });
    (shown.response, shown.inner.flatten())
}

/// A drop-down list of words, and the one that was chosen if it is another.
fn word(ui: &mut Ui, current: &str, words: &[&str]) -> (Response, Option<Value>) {
    let (response, chosen) = choose(ui, current, words, WIDTH);
    (response, chosen.map(|index| words[index]).filter(|word| *word != current).map(Value::from))
}

impl Editor {
    /// Gives where the table is afterwards, since a new time can move it in its list.
    pub(super) fn fields(&mut self, ui: &mut Ui, table: &ValuePath, fields: &[Key]) -> ValuePath {
        let mut table = table.clone();
        let is_long = |field: &&Key| matches!(Widget::of(field), Widget::Prose | Widget::Points | Widget::Entries);
        for (index, run) in fields.chunk_by(|a, b| !is_long(&a) && !is_long(&b)).enumerate() {
            let mut rows = |ui: &mut Ui| {
                for field in run {
                    let label = self.key_label(ui, &table, field);
                    let mut widget = |ui: &mut Ui| table = self.field(ui, &table, field, label);
                    if is_long(&field) {
                        ui.push_id(field.name, widget);
                    } else {
                        ui.push_id(field.name, |ui| ui.horizontal(&mut widget));
                        ui.end_row();
                    }
                }
            };
            if is_long(&&run[0]) {
                rows(ui);
            } else {
                Grid::new(("fields", run[0].name, index)).min_col_width(70.0).spacing([6.0, 4.0]).show(ui, rows);
            }
        }
        table
    }

    /// Gives the label's id, and whether the value is to be typed as TOML.
    fn key_label(&self, ui: &mut Ui, table: &ValuePath, field: &Key) -> (Id, bool) {
        let location = table.key(field.name);
        let memory = Id::unique(("typed", table.key(field.name)));
        let fault =
            self.project.findings.iter().find(|it| it.scene().is_none() && self.project.concerns(it, &location));
        let text = fault.map_or(RichText::new(field.name), |_| RichText::new(field.name).color(super::ERROR));
        let hint = fault.map_or(field.help, |fault| fault.message());
        let label = ui.add(egui::Label::new(text).selectable(false).sense(Sense::CLICK));
        let label = label.on_hover_text(format!(
            "{}.\nDouble-click here to type the value as TOML.",
            plain(hint).trim_end_matches('.')
        ));
        let is_typed = ui.data_mut(|data| {
            *data.get_temp_mut_or_default::<bool>(memory) ^= label.double_clicked();
            data.get_temp(memory).unwrap_or(false)
        });
        (label.id, is_typed)
    }

    fn field(&mut self, ui: &mut Ui, table: &ValuePath, field: &Key, (label, is_typed): (Id, bool)) -> ValuePath {
        let location = table.key(field.name);
        let node = self.project.documents.at(&location);
        let written = self.project.documents.written(&location);
        let is_typed =
            (is_typed && (node.is_inline || !node.exists())) || !Widget::of(field).fits(field, &node, &written);
        // A value that is left out shows what it comes to, faintly.
        if !node.exists() && !matches!(Widget::of(field), Widget::Flag | Widget::Points | Widget::Entries) {
            ui.visuals_mut().widgets.inactive.fg_stroke.color = egui::Color32::from_gray(150);
        }
        let (response, mut change) = match Widget::of(field) {
            _ if is_typed => typed(ui, self.project.documents.on_one_row(&location)),
            Widget::Points | Widget::Entries => {
                self.list(ui, &location, Widget::of(field));
                return table.clone();
            }
            _ => self.widget(ui, table, field, &node, &written),
        };
        response.labelled_by(label);
        if node.exists() && !field.is_required {
            let clear =
                ui.small_button("×").on_hover_text("Leave it out").accessible_name(format!("Clear {}", field.name));
            change = if clear.clicked() { Some(Change::Remove) } else { change };
        }
        match (change, field.name) {
            (Some(Change::Set(at)), "at") if (at.is_float() || at.is_integer()) && table.index().is_some() => {
                let at = at.as_float().or(at.as_integer().map(|at| at as f64)).unwrap_or_default();
                return self.project.documents.retime(table, at);
            }
            (Some(Change::Set(kind)), _) if matches!(field.shape, Shape::Kind) && !is_typed => {
                self.change_kind(table, kind.as_str().unwrap_or_default());
            }
            (Some(Change::Set(value)), _) => {
                self.project.documents.set(&location, value);
                if let Some(other) = field.excludes {
                    self.project.documents.remove(&table.key(other));
                }
            }
            (Some(Change::Remove), _) => self.project.documents.remove(&location),
            (None, _) => {}
        }
        table.clone()
    }

    fn widget(
        &mut self,
        ui: &mut Ui,
        table: &ValuePath,
        field: &Key,
        node: &Node,
        written: &str,
    ) -> (Response, Option<Change>) {
        let current = node.text().unwrap_or(UNSET);
        let text_box = |ui: &mut Ui, width: f32| {
            let mut text = node.text().unwrap_or_default().to_owned();
            let response = ui.add(TextEdit::singleline(&mut text).desired_width(width));
            let change = if text.is_empty() { Change::Remove } else { Change::Set(quoted(&text)) };
            (response.clone(), response.changed().then_some(change))
        };
        let (response, value) = match Widget::of(field) {
            Widget::Number(least, most, decimals) => {
                let implied =
                    self.project.documents.at(table).implied.filter(|_| matches!(field.name, "at" | "length"));
                let implied = implied.filter(|_| field.name == "at" || *table == self.scene());
                let mut value = node.number().or(implied).unwrap_or(field.default_number());
                let speed = if most - least <= 10.0 { 0.01 } else { 0.05 };
                let drag = DragValue::new(&mut value).range(least..=most).clamp_existing_to_range(false);
                let response = ui.add(drag.speed(speed).max_decimals(decimals));
                (response.clone(), response.changed().then(|| number(value)))
            }
            Widget::Flag => {
                let mut value = if let Data::Flag(flag) = node.data { flag } else { self.usual_flag(table, field) };
                let response = ui.add(egui::Checkbox::without_text(&mut value));
                (response.clone(), response.changed().then(|| value.into()))
            }
            Widget::Word(words) => match (node.text(), field.default) {
                (None, DefaultValue::Word(usual)) => word(ui, usual, &words()),
                _ => word(ui, current, &words()),
            },
            Widget::Kind => {
                let kinds = self.format_of(table).map(|format| (format.kinds)()).unwrap_or_default();
                word(ui, current, &kinds.iter().map(|kind| kind.name).collect::<Vec<_>>())
            }
            Widget::Presets => {
                let choices = field.presets;
                let usual = match field.default {
                    DefaultValue::Derived(words) => words.into(),
                    _ => field.default_number().to_string(),
                };
                let current = choices.iter().find(|choice| choice.1 == written).map_or(&usual[..], |choice| choice.0);
                let (response, chosen) = choose(ui, current, &choices.iter().map(|it| it.0).collect::<Vec<_>>(), WIDTH);
                (response, chosen.and_then(|index| choices[index].1.parse().ok()))
            }
            Widget::Name(Among::Speakers) => {
                let (response, typed) = text_box(ui, WIDTH - 38.0);
                let all = self.names(Among::Subjects);
                let (list, chosen) = choose(ui, "", &all, 0.0);
                list.accessible_name("Choose a speaker");
                return (response, chosen.map(|index| Change::Set(quoted(&all[index]))).or(typed));
            }
            Widget::Name(among) => {
                let all = self.names(among);
                let (response, chosen) = choose(ui, current, &all, WIDTH);
                (response, chosen.map(|index| quoted(&all[index])))
            }
            Widget::Names(among) => {
                let mut chosen = node.texts();
                let (response, has_changed) = several(
                    ui,
                    &mut chosen,
                    &self.names(among),
                    if among == Among::Players { "everyone" } else { UNSET },
                );
                let change =
                    if chosen.is_empty() && !field.is_required { Change::Remove } else { Change::Set(names(&chosen)) };
                return (response, has_changed.then_some(change));
            }
            Widget::Point => {
                let mut parts: Vec<_> = node.items().iter().filter_map(Node::number).collect();
                let drags = parts.iter_mut().map(|part| ui.add(DragValue::new(part).speed(0.05).max_decimals(2)));
                let response = drags.reduce(|a, b| a | b).unwrap_or_else(|| ui.response());
                (response.clone(), response.changed().then(|| parts.into_iter().map(number).collect()))
            }
            Widget::Prose => {
                let mut text = node.text().unwrap_or_default().to_owned();
                let mut shown = TextEdit::multiline(&mut text).desired_rows(2).desired_width(f32::INFINITY).show(ui);
                if self.selected.as_ref() == Some(table) && std::mem::take(&mut self.wants_text) {
                    let all = egui::text::CCursorRange::select_all(&shown.galley);
                    shown.state.cursor.set_char_range(Some(all));
                    shown.state.store(ui.ctx(), shown.response.id);
                    shown.response.request_focus();
                }
                ((*shown.response).clone(), shown.response.changed().then(|| quoted(&text)))
            }
            Widget::Text | Widget::Points | Widget::Entries | Widget::Toml => return text_box(ui, WIDTH),
        };
        (response, value.map(Change::Set))
    }

    fn usual_flag(&self, table: &ValuePath, field: &Key) -> bool {
        let mode = self.project.documents.at(table).text_of("mode");
        field.default == DefaultValue::Flag(true)
            && !(field.name == "lock_input" && mode.eq_ignore_ascii_case("transmission"))
    }

    pub(super) fn names(&self, among: Among) -> Vec<String> {
        let map = self.project.documents.at(&ValuePath::top(0));
        let rules = || self.project.map.iter().flat_map(|map| map.setup().scenario().scenes());
        match among {
            Among::Subjects | Among::Speakers => {
                let scene = self.project.documents.at(&self.scene());
                let actors = scene.get("actors").items().iter().flat_map(|actor| actor.get("name").texts());
                let own = scene.get("roles").texts().into_iter().chain(actors);
                own.chain(self.project.cast.spellings().to_vec()).collect::<Names>().spellings().to_vec()
            }
            Among::Units => self.project.map.iter().flat_map(|map| map.units.clone()).collect(),
            Among::Players => map.get("players").items().iter().flat_map(|player| player.get("name").texts()).collect(),
            Among::Regions => map.get("regions").entries().iter().map(|entry| entry.0.clone()).collect(),
            Among::Scenes => self.project.scene_ids(),
            Among::Questions => rules().filter(|rule| rule.question().is_some()).map(|rule| rule.id().into()).collect(),
            Among::Beats => {
                let names: Names = rules().flat_map(|rule| rule.beats()).map(|beat| beat.name()).collect();
                names.spellings().to_vec()
            }
        }
    }

    /// A rail's points, a shot's keys, or its zones.
    fn list(&mut self, ui: &mut Ui, list: &ValuePath, shape: Widget) {
        let items = self.project.documents.at(list);
        let owner = self.project.documents.at(&list.parent()).kind();
        let noun = list.name().trim_end_matches('s').to_owned();
        let mut doomed = None;
        for (index, item) in items.items().iter().enumerate() {
            let location = list.item(index);
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    if matches!(shape, Widget::Points) {
                        let field = Key::new("", Shape::Point, "").required();
                        if let (_, Some(Change::Set(value))) = self.widget(ui, list, &field, item, "") {
                            self.project.documents.set(&location, value);
                        }
                    } else if owner == "path" {
                        if ui.button(format!("Key {} at {} s", index + 1, item.at())).clicked() {
                            self.select_key(&location);
                        }
                    } else {
                        egui::CollapsingHeader::new(format!("{noun} {}", index + 1)).show(ui, |ui| {
                            self.fields(ui, &location, &self.keys_of(&location));
                        });
                    }
                    let remove = ui.small_button("×").accessible_name(format!("Remove {noun} {}", index + 1));
                    doomed = remove.clicked().then_some(location.clone()).or(doomed.take());
                })
            });
        }
        if let Some(location) = doomed {
            self.project.documents.remove(&location);
        }
        if matches!(shape, Widget::Points) && ui.button("Add a point where the camera is").clicked() {
            self.project.documents.push(list, point(self.view.eye()));
        } else if matches!(shape, Widget::Entries) && ui.button(format!("New {noun}")).clicked() {
            self.add_entry(list);
        }
    }
}

/// A value as TOML. What is typed counts as soon as it parses.
fn typed(ui: &mut Ui, written: String) -> (Response, Option<Change>) {
    let memory = ui.scope_id().with("draft");
    let mut text = ui.data(|data| data.get_temp(memory)).unwrap_or(written);
    let colour = (!text.trim().is_empty() && text.trim().parse::<Value>().is_err()).then_some(super::ERROR);
    let edit = TextEdit::singleline(&mut text).desired_width(WIDTH).font(egui::TextStyle::Monospace);
    let response = ui.add(edit.text_color_opt(colour));
    let response = if text.len() > 16 { response.on_hover_text(plain(&text)) } else { response };
    let change = if text.trim().is_empty() { Some(Change::Remove) } else { text.trim().parse().ok().map(Change::Set) };
    let has_focus = response.has_focus();
    ui.data_mut(|data| if has_focus { _ = data.insert_temp(memory, text) } else { data.remove::<String>(memory) });
    (response.clone(), change.filter(|_| response.changed()))
}

/// Choosing a name puts it at the end of the list, or takes it out. It says whether one did.
pub(super) fn several(ui: &mut Ui, chosen: &mut Vec<String>, all: &[String], none: &str) -> (Response, bool) {
    let is_same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
    let shown = if chosen.is_empty() { none.into() } else { plain(&chosen.join(", ")) };
    let list = ComboBox::from_id_salt("names").width(WIDTH).truncate().selected_text(shown);
    let list = list.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        let mut has_changed = false;
        for name in all {
            let mut is_in = chosen.iter().any(|other| is_same(other, name));
            if ui.checkbox(&mut is_in, plain(name)).changed() {
                chosen.retain(|other| !is_same(other, name));
                chosen.extend(is_in.then(|| name.clone()));
                has_changed = true;
            }
        }
        has_changed
    });
    (list.response, list.inner == Some(true))
}
