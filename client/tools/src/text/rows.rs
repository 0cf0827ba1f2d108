//! Changes to a list in square brackets. Each item keeps the comments above it and beside it.

use toml_edit::{Array, RawString, Value};

struct Row {
    /// From the end of the row before, up to the value.
    above: String,
    value: Value,
    /// From its comma to the end of its row.
    beside: String,
}

/// A list as its author sees it. The parser gives a comment beside one item to the next.
struct Rows {
    opening: String,
    rows: Vec<Row>,
    closing: String,
}

fn written(text: Option<&RawString>) -> String {
    text.and_then(RawString::as_str).unwrap_or_default().into()
}

impl Rows {
    fn take(list: &mut Array) -> Self {
        let mut all = Self { opening: String::new(), rows: Vec::new(), closing: String::new() };
        let count = list.len();
        let mut closing = written(Some(list.trailing()));
        for (index, mut value) in list.iter().cloned().enumerate() {
            let above = all.end_row(&written(value.decor().prefix()));
            if index + 1 == count && !list.trailing_comma() {
                closing = written(value.decor().suffix()) + closing.as_str();
                value.decor_mut().set_suffix("");
            }
            all.rows.push(Row { above, value, beside: String::new() });
        }
        all.closing = all.end_row(&closing);
        list.clear();
        all
    }

    /// Gives the last row its share of some space, and gives back the rest.
    fn end_row(&mut self, space: &str) -> String {
        let (beside, rest) = space.split_at(space.find('\n').unwrap_or(0));
        *self.rows.last_mut().map_or(&mut self.opening, |row| &mut row.beside) = beside.into();
        rest.into()
    }

    fn put(self, list: &mut Array) {
        // A comment needs its row to end.
        let join = |beside: &str, next: &str| {
            format!("{beside}{}{next}", if beside.contains('#') && !next.starts_with('\n') { "\n" } else { "" })
        };
        let mut beside = self.opening;
        for (index, Row { above, mut value, beside: next }) in self.rows.into_iter().enumerate() {
            let on_one_row = if index == 0 { "" } else { " " };
            value.decor_mut().set_prefix(join(&beside, if above.contains('\n') { &above } else { on_one_row }));
            list.push_formatted(value);
            beside = next;
        }
        let trailing = join(&beside, &self.closing);
        list.set_trailing_comma(trailing.contains('\n') && !list.is_empty());
        list.set_trailing(trailing);
    }
}

/// Entries with a time, and triggers, get a row each. `indent` is that of the row that the list starts on.
pub(super) fn insert(list: &mut Array, index: usize, values: Vec<Value>, indent: &str) {
    let mut all = Rows::take(list);
    let own = all.rows.iter().find_map(|row| row.above.rfind('\n').map(|start| row.above[start..].to_owned()));
    let mut above = own.clone().unwrap_or_default();
    let mut tables = values.iter().filter_map(Value::as_inline_table);
    if own.is_none() && tables.any(|table| table.contains_key("at") || table.contains_key("when")) {
        above = format!("\n{indent}  ");
        for row in &mut all.rows {
            row.above.clone_from(&above);
        }
        if !all.closing.contains('\n') {
            all.closing = format!("\n{indent}");
        }
    }
    let rows = values.into_iter().map(|value| Row {
        above: above.clone(),
        value: value.decorated("", ""),
        beside: String::new(),
    });
    all.rows.splice(index..index, rows);
    all.put(list);
}

/// The indices go down. Comments above each stay, since they may be about what follows too.
pub(super) fn remove(list: &mut Array, indices: &[usize]) {
    let mut all = Rows::take(list);
    for index in indices.iter().copied() {
        let above = all.rows.remove(index).above;
        if above.contains('#') {
            let next = all.rows.get_mut(index).map_or(&mut all.closing, |row| &mut row.above);
            *next = format!("{}{}{next}", above.trim_end(), if next.starts_with('\n') { "" } else { "\n" });
        }
    }
    all.put(list);
}

/// `order` has the index that each row had.
pub(super) fn reorder(list: &mut Array, order: &[usize]) {
    let mut all = Rows::take(list);
    let mut old: Vec<_> = std::mem::take(&mut all.rows).into_iter().map(Some).collect();
    all.rows = order.iter().filter_map(|index| old[*index].take()).collect();
    all.put(list);
}
