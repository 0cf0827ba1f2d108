//! Changes to a TOML text that leave the rest as the author laid it out. Each gives none where it cannot be made.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

use super::node::{Node, Step};
use super::rows;

fn rewritten(text: &str, steps: &[Step], change: impl FnOnce(&mut Item) -> Option<()>) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    change(steps.iter().try_fold(document.as_item_mut(), |item, step| match step {
        Step::Key(key) => item.as_table_like_mut()?.get_mut(key),
        Step::Index(index) => item.get_mut(index),
    })?)?;
    Some(document.to_string()).filter(|text| Node::parse(text).exists())
}

/// Makes the tables on the way, if they are not there.
pub(super) fn set(text: &str, tree: &Node, steps: &[Step], mut value: Value) -> Option<String> {
    let old = tree.down(steps);
    if old.is_inline {
        value.decor_mut().clear();
        return Some(format!("{}{value}{}", &text[..old.span.start], &text[old.span.end..]));
    }
    let (Step::Key(key), above) = steps.split_last()? else { return None };
    // A scene or a region is a table of its own, with a header.
    let has_header = steps.len() == 2 && value.is_inline_table();
    if !tree.down(above).exists() && !has_header {
        return set(text, tree, above, super::table([(key.as_str(), value)]));
    }
    let (above, is_first) = if tree.down(above).exists() { (above, false) } else { (&above[..0], true) };
    rewritten(text, above, |parent| {
        match (parent, value, &steps[0]) {
            (Item::Table(parent), Value::InlineTable(table), Step::Key(group)) if has_header => {
                let mut implicit = Table::new();
                implicit.set_implicit(true);
                let parent =
                    if is_first { parent.entry(group).or_insert(implicit.into()).as_table_mut()? } else { parent };
                parent.insert(key, Item::Table(table.into_table()));
            }
            (Item::Table(parent), value, _) => _ = parent.insert(key, value.into()),
            (Item::Value(Value::InlineTable(parent)), value, _) => {
                keeping_the_end(parent, |parent| _ = parent.insert(key, value));
            }
            _ => return None,
        }
        Some(())
    })
}

/// The space before an inline table's closing brace belongs to its last value.
fn keeping_the_end(table: &mut InlineTable, change: impl FnOnce(&mut InlineTable)) {
    let swap = |table: &mut InlineTable, suffix: &str| {
        let decor = table.iter_mut().last()?.1.decor_mut();
        let old = decor.suffix().and_then(|it| it.as_str()).map(String::from);
        decor.set_suffix(suffix);
        old
    };
    let end = swap(table, "");
    change(table);
    swap(table, end.as_deref().unwrap_or(" "));
}

pub(super) fn remove(text: &str, steps: &[Step]) -> Option<String> {
    let (last, above) = steps.split_last()?;
    rewritten(text, above, |parent| {
        match (parent, last) {
            (Item::Table(table), Step::Key(key)) => _ = table.remove(key)?,
            (Item::Value(Value::InlineTable(table)), Step::Key(key)) => keeping_the_end(table, |it| _ = it.remove(key)),
            (Item::ArrayOfTables(tables), Step::Index(index)) if *index < tables.len() => _ = tables.remove(*index),
            (Item::Value(Value::Array(list)), Step::Index(index)) if *index < list.len() => rows::remove(list, *index),
            _ => return None,
        }
        Some(())
    })
}

/// Adds to a list, which is made if it is not there.
pub(super) fn insert(text: &str, tree: &Node, steps: &[Step], index: usize, value: Value) -> Option<String> {
    // New rows stand further in than the row that the list starts on.
    let holder = [steps, &steps[..steps.len().saturating_sub(1)]].map(|steps| tree.down(steps));
    let start = holder.into_iter().find(|node| node.is_inline).map_or(0, |node| node.span.start);
    let row = text[..start].rsplit('\n').next().unwrap_or_default();
    let indent = &row[..row.len() - row.trim_start().len()];
    if !tree.down(steps).exists() {
        let mut list = Array::new();
        rows::insert(&mut list, 0, value, indent);
        return set(text, tree, steps, list.into());
    }
    rewritten(text, steps, |list| {
        match (list, value) {
            (Item::ArrayOfTables(tables), Value::InlineTable(table)) => place(tables, index, table.into_table()),
            (Item::Value(Value::Array(list)), value) => rows::insert(list, index.min(list.len()), value, indent),
            _ => return None,
        }
        Some(())
    })
}

/// Moves an item of a list, with its comments.
pub(super) fn shift(text: &str, steps: &[Step], from: usize, to: usize) -> Option<String> {
    rewritten(text, steps, |list| {
        match list {
            Item::ArrayOfTables(tables) => {
                let table = tables.remove(from);
                place(tables, to, table);
            }
            Item::Value(Value::Array(list)) => rows::shift(list, from, to),
            _ => return None,
        }
        Some(())
    })
}

/// Tables are written in the order of their positions, and one that has none follows the table before it.
fn place(tables: &mut ArrayOfTables, index: usize, mut table: Table) {
    fn unplace(table: &mut Table) {
        table.set_position(None);
        for (_, item) in table.iter_mut() {
            item.as_table_mut().map(unplace);
            item.as_array_of_tables_mut().into_iter().flat_map(|tables| tables.iter_mut()).for_each(unplace);
        }
    }
    unplace(&mut table);
    table.set_position(tables.get(0).filter(|_| index == 0).and_then(Table::position));
    tables.insert(index.min(tables.len()), table);
}

pub(super) fn flattened(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(flattened).collect(),
        Value::InlineTable(table) => table.iter().map(|(key, value)| (key, flattened(value))).collect(),
        Value::String(text) => super::quoted(text.value()),
        other => {
            let mut bare = other.clone();
            bare.decor_mut().clear();
            bare
        }
    }
}
