//! Widgets that know nothing of the file.

use eframe::egui::text::{CCursor, CCursorRange};
use eframe::egui::{self, ComboBox, Response, TextEdit, Ui};
use toml_edit::Value;

use crate::output::plain;

pub(super) const WIDTH: f32 = 150.0;

/// What the author did to a value.
pub(super) enum Change {
    Set(Value),
    Remove,
}

/// A drop-down list, and what was chosen in it. The choices are asked for only while it is open.
pub(super) fn choose(
    ui: &mut Ui,
    current: &str,
    width: f32,
    choices: impl FnOnce() -> Vec<String>,
) -> (Response, Option<String>) {
    let list = ComboBox::from_id_salt("choice").width(width).height(380.0).truncate().selected_text(plain(current));
    let shown = list.show_ui(ui, |ui| {
        let mut chosen = None;
        for choice in choices() {
            if ui.selectable_label(choice.eq_ignore_ascii_case(current), plain(&choice)).clicked() {
                chosen = Some(choice);
            }
        }
        chosen
    });
    (shown.response, shown.inner.flatten())
}

pub(super) fn owned(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| String::from(*word)).collect()
}

/// A box that keeps what is typed for as long as it has the keyboard, even where the file cannot take that yet. It gives
/// the text if that has changed.
pub(super) fn draft(
    ui: &mut Ui,
    written: String,
    style: impl for<'t> FnOnce(TextEdit<'t>, &str) -> TextEdit<'t>,
) -> (Response, Option<String>) {
    let memory = ui.scope_id().with("draft");
    let mut text = ui.data(|data| data.get_temp(memory)).unwrap_or(written);
    let before = text.clone();
    let response = ui.add(style(TextEdit::singleline(&mut text).desired_width(WIDTH), &before));
    let response = if text.len() > 20 { response.on_hover_text(plain(&text)) } else { response };
    let kept = response.has_focus().then(|| text.clone());
    ui.data_mut(|data| match kept {
        Some(text) => _ = data.insert_temp(memory, text),
        None => data.remove::<String>(memory),
    });
    let has_changed = response.changed();
    (response, has_changed.then_some(text))
}

/// Gives a box the keyboard, so that typing replaces what it holds.
pub(super) fn type_over(text_box: &Response, text: &str) {
    let mut state = TextEdit::load_state(&text_box.ctx, text_box.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(&text_box.ctx, text_box.id);
    text_box.request_focus();
}

/// A value as TOML. What is typed counts as soon as it parses.
pub(super) fn typed(ui: &mut Ui, written: String) -> (Response, Option<Change>) {
    let (response, text) = draft(ui, written, |edit, text| {
        let is_wrong = !text.trim().is_empty() && text.trim().parse::<Value>().is_err();
        edit.font(egui::TextStyle::Monospace).text_color_opt(is_wrong.then_some(super::ERROR))
    });
    let change = |text: String| {
        if text.trim().is_empty() { Some(Change::Remove) } else { text.trim().parse().ok().map(Change::Set) }
    };
    (response, text.and_then(change))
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
