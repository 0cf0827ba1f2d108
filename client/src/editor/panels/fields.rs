//! A widget for each key of a table.

use eframe::egui::{self, ComboBox, DragValue, Grid, Id, Response, RichText, Sense, TextEdit, Ui};
use toml_edit::Value;

use crate::editor::Editor;
use crate::editor::schema::{self, Among, Field, Shape};
use crate::editor::text::{Data, Node, Spot, names, number, point, quoted};
use crate::report::plain;

const WIDTH: f32 = 150.0;
const UNSET: &str = "(not set)";

/// What the author did to a value.
enum Change {
    Set(Value),
    Remove,
}

/// Whether a shape's widget can show a value. Any other is typed as TOML.
fn fits(shape: Shape, node: &Node, written: &str) -> bool {
    match (shape, &node.data) {
        (Shape::Toml, _) => false,
        (_, Data::Missing) | (Shape::Flag(_), Data::Flag(_)) | (Shape::Names(_), Data::Text(_)) => true,
        (Shape::Number(..), _) => node.number().is_some(),
        (Shape::Word(_) | Shape::Name(_) | Shape::Text | Shape::Prose, Data::Text(_)) => true,
        (Shape::Choice(_, choices), _) => choices.iter().any(|choice| choice.1 == written),
        (Shape::Names(_), Data::List(items)) => items.iter().all(|item| item.text().is_some()),
        (Shape::Point, _) => node.point::<2>().is_some() || node.point::<3>().is_some(),
        (Shape::Points | Shape::Entries, Data::List(_)) => true,
        _ => false,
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

impl Editor {
    /// Gives where the table is afterwards, since a new time can move it in its list.
    pub(super) fn fields(&mut self, ui: &mut Ui, table: &Spot, fields: &[Field]) -> Spot {
        let mut table = table.clone();
        let is_long = |field: &&Field| matches!(field.shape, Shape::Prose | Shape::Points | Shape::Entries);
        for (index, run) in fields.chunk_by(|a, b| !is_long(&a) && !is_long(&b)).enumerate() {
            let mut rows = |ui: &mut Ui| {
                for field in run {
                    let label = self.key_label(ui, &table, field);
                    let mut widget = |ui: &mut Ui| table = self.field(ui, &table, field, label);
                    if is_long(&field) {
                        ui.push_id(field.key, widget);
                    } else {
                        ui.push_id(field.key, |ui| ui.horizontal(&mut widget));
                        ui.end_row();
                    }
                }
            };
            if is_long(&&run[0]) {
                rows(ui);
            } else {
                Grid::new(("fields", run[0].key, index)).min_col_width(70.0).spacing([6.0, 4.0]).show(ui, rows);
            }
        }
        table
    }

    /// Gives the label's id, and whether the value is to be typed as TOML.
    fn key_label(&self, ui: &mut Ui, table: &Spot, field: &Field) -> (Id, bool) {
        let (spot, memory) = (table.key(field.key), Id::unique(("typed", table.key(field.key))));
        let fault =
            self.production.findings.iter().find(|it| it.scene().is_none() && self.production.concerns(it, &spot));
        let text = fault.map_or(RichText::new(field.key), |_| RichText::new(field.key).color(super::ERROR));
        let hint = fault.map_or(field.hint, |fault| fault.message());
        let label = ui.add(egui::Label::new(text).selectable(false).sense(Sense::CLICK));
        let label = label.on_hover_text(format!("{}.\nDouble-click here to type the value as TOML.", plain(hint)));
        let is_typed = ui.data_mut(|data| {
            *data.get_temp_mut_or_default::<bool>(memory) ^= label.double_clicked();
            data.get_temp(memory).unwrap_or(false)
        });
        (label.id, is_typed)
    }

    fn field(&mut self, ui: &mut Ui, table: &Spot, field: &Field, (label, is_typed): (Id, bool)) -> Spot {
        let spot = table.key(field.key);
        let (node, written) = (self.production.papers.at(&spot), self.production.papers.written(&spot));
        let is_typed = (is_typed && (node.is_inline || !node.exists())) || !fits(field.shape, &node, &written);
        // A value that is left out shows what it comes to, faintly.
        if !node.exists() && !matches!(field.shape, Shape::Flag(_) | Shape::Points | Shape::Entries) {
            ui.visuals_mut().widgets.inactive.fg_stroke.color = egui::Color32::from_gray(150);
        }
        let (response, mut change) = match field.shape {
            _ if is_typed => typed(ui, self.production.papers.on_one_row(&spot)),
            Shape::Points | Shape::Entries => {
                self.list(ui, &spot, field.shape);
                return table.clone();
            }
            _ => self.widget(ui, field, &node, &written),
        };
        response.labelled_by(label);
        if node.exists() && !field.is_needed {
            let clear =
                ui.small_button("×").on_hover_text("Leave it out").accessible_name(format!("Clear {}", field.key));
            change = if clear.clicked() { Some(Change::Remove) } else { change };
        }
        match (change, field.key) {
            (Some(Change::Set(at)), "at") if at.is_float() || at.is_integer() => {
                let at = at.as_float().or(at.as_integer().map(|at| at as f64)).unwrap_or_default();
                return self.production.papers.retime(table, at);
            }
            (Some(Change::Set(kind)), "kind") if table.name() != "fades" && !is_typed => {
                self.change_kind(table, kind.as_str().unwrap_or_default());
            }
            (Some(Change::Set(value)), key) => {
                self.production.papers.set(&spot, value);
                if let ("sounds", "cue" | "file") = (table.name(), key) {
                    self.production.papers.remove(&table.key(if key == "cue" { "file" } else { "cue" }));
                }
            }
            (Some(Change::Remove), _) => self.production.papers.remove(&spot),
            (None, _) => {}
        }
        table.clone()
    }

    fn widget(&mut self, ui: &mut Ui, field: &Field, node: &Node, written: &str) -> (Response, Option<Change>) {
        let current = node.text().unwrap_or(UNSET);
        let text_box = |ui: &mut Ui, width: f32| {
            let mut text = node.text().unwrap_or_default().to_owned();
            let response = ui.add(TextEdit::singleline(&mut text).desired_width(width));
            let change = if text.is_empty() { Change::Remove } else { Change::Set(quoted(&text)) };
            (response.clone(), response.changed().then_some(change))
        };
        let (response, value) = match field.shape {
            Shape::Number(usual, least, most) => {
                let (mut value, speed) =
                    (node.number().unwrap_or(usual), if most - least <= 10.0 { 0.01 } else { 0.05 });
                let drag = DragValue::new(&mut value).range(least..=most).clamp_existing_to_range(false);
                let response = ui.add(drag.speed(speed).max_decimals(3));
                (response.clone(), response.changed().then(|| number(value)))
            }
            Shape::Flag(usual) => {
                let mut value = if let Data::Flag(flag) = node.data { flag } else { usual };
                let response = ui.add(egui::Checkbox::without_text(&mut value));
                (response.clone(), response.changed().then(|| value.into()))
            }
            Shape::Word(words) => {
                let (response, chosen) = choose(ui, current, words, WIDTH);
                (response, chosen.map(|index| words[index]).filter(|word| *word != current).map(Value::from))
            }
            Shape::Choice(usual, choices) => {
                let current = choices.iter().find(|choice| choice.1 == written).map_or(usual, |choice| choice.0);
                let (response, chosen) = choose(ui, current, &choices.iter().map(|it| it.0).collect::<Vec<_>>(), WIDTH);
                (response, chosen.and_then(|index| choices[index].1.parse().ok()))
            }
            Shape::Name(Among::Speakers) => {
                let ((response, typed), all) = (text_box(ui, WIDTH - 38.0), self.names(Among::Cast));
                let (list, chosen) = choose(ui, "", &all, 0.0);
                list.accessible_name("Choose a speaker");
                return (response, chosen.map(|index| Change::Set(quoted(&all[index]))).or(typed));
            }
            Shape::Name(among) => {
                let all = self.names(among);
                let (response, chosen) = choose(ui, current, &all, WIDTH);
                (response, chosen.map(|index| quoted(&all[index])))
            }
            Shape::Names(among) => {
                let mut chosen = node.texts();
                let (response, has_changed) = several(
                    ui,
                    &mut chosen,
                    &self.names(among),
                    if among == Among::Players { "everyone" } else { UNSET },
                );
                let change =
                    if chosen.is_empty() && !field.is_needed { Change::Remove } else { Change::Set(names(&chosen)) };
                return (response, has_changed.then_some(change));
            }
            Shape::Point => {
                let mut parts: Vec<_> = node.items().iter().filter_map(Node::number).collect();
                let drags = parts.iter_mut().map(|part| ui.add(DragValue::new(part).speed(0.05).max_decimals(2)));
                let response = drags.reduce(|a, b| a | b).unwrap_or_else(|| ui.response());
                (response.clone(), response.changed().then(|| parts.into_iter().map(number).collect()))
            }
            Shape::Prose => {
                let mut text = node.text().unwrap_or_default().to_owned();
                let mut shown = TextEdit::multiline(&mut text).desired_rows(2).desired_width(f32::INFINITY).show(ui);
                if std::mem::take(&mut self.wants_text) {
                    let all = egui::text::CCursorRange::select_all(&shown.galley);
                    shown.state.cursor.set_char_range(Some(all));
                    shown.state.store(ui.ctx(), shown.response.id);
                    shown.response.request_focus();
                }
                ((*shown.response).clone(), shown.response.changed().then(|| quoted(&text)))
            }
            Shape::Text | Shape::Points | Shape::Entries | Shape::Toml => return text_box(ui, WIDTH),
        };
        (response, value.map(Change::Set))
    }

    pub(super) fn names(&self, among: Among) -> Vec<String> {
        let map = self.production.papers.at(&Spot::top(0));
        match among {
            Among::Cast | Among::Speakers => self.production.cast.spellings().to_vec(),
            Among::Units => self.production.map.iter().flat_map(|map| map.units.clone()).collect(),
            Among::Players => map.get("players").items().iter().flat_map(|player| player.get("name").texts()).collect(),
            Among::Regions => map.get("regions").entries().iter().map(|entry| entry.0.clone()).collect(),
            Among::Scenes => self.production.scene_ids(),
        }
    }

    /// A rail's points, a shot's keys, or its zones.
    fn list(&mut self, ui: &mut Ui, list: &Spot, shape: Shape) {
        let (items, owner) = (self.production.papers.at(list), self.production.papers.at(&list.parent()).kind());
        let (noun, mut doomed) = (list.name().trim_end_matches('s').to_owned(), None);
        for (index, item) in items.items().iter().enumerate() {
            let spot = list.item(index);
            ui.push_id(index, |ui| {
                ui.horizontal(|ui| {
                    if matches!(shape, Shape::Points) {
                        let field = Field { key: "", shape: Shape::Point, is_needed: true, hint: "" };
                        if let (_, Some(Change::Set(value))) = self.widget(ui, &field, item, "") {
                            self.production.papers.set(&spot, value);
                        }
                    } else if owner == "path" {
                        if ui.button(format!("Key {} at {} s", index + 1, item.at())).clicked() {
                            self.select_key(&spot);
                        }
                    } else {
                        egui::CollapsingHeader::new(format!("{noun} {}", index + 1)).show(ui, |ui| {
                            let kind = if item.get("kind").exists() { item.kind() } else { owner.clone() };
                            self.fields(ui, &spot, &schema::entry(list.name(), &kind));
                        });
                    }
                    let remove = ui.small_button("×").accessible_name(format!("Remove {noun} {}", index + 1));
                    doomed = remove.clicked().then_some(spot.clone()).or(doomed.take());
                })
            });
        }
        doomed.inspect(|spot| self.production.papers.remove(spot));
        if matches!(shape, Shape::Points) && ui.button("Add a point where the camera is").clicked() {
            self.production.papers.push(list, point(self.view.eye()));
        } else if matches!(shape, Shape::Entries) && ui.button(format!("Add a {noun}")).clicked() {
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
