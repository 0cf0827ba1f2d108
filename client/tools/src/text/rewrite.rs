//! Changes to a TOML text that leave the rest as the author laid it out. Each gives none where it cannot be made.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, Value};

use super::node::{Node, Step};
use super::rows;

fn rewritten(text: &str, steps: &[Step], change: impl FnOnce(&mut Item) -> Option<()>) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    change(down(document.as_item_mut(), steps)?)?;
    Some(document.to_string())
}

fn down<'a>(item: &'a mut Item, steps: &[Step]) -> Option<&'a mut Item> {
    steps.iter().try_fold(item, |item, step| match step {
        Step::Key(key) => item.as_table_like_mut()?.get_mut(key),
        Step::Index(index) => item.get_mut(index),
    })
}

/// Sets many plain values in one pass. The table of each must be there, and none may be set twice.
pub(super) fn set_all(text: &str, tree: &Node, values: Vec<(Vec<Step>, Value)>) -> Option<String> {
    let (mut there, added): (Vec<_>, Vec<_>) = values.into_iter().partition(|(steps, _)| tree.down(steps).is_inline);
    there.sort_by_key(|(steps, _)| tree.down(steps).span.start);
    let (mut out, mut done) = (String::new(), 0);
    for (steps, value) in there {
        let span = &tree.down(&steps).span;
        out += text.get(done..span.start)?;
        out += &value.decorated("", "").to_string();
        done = span.end;
    }
    out += &text[done..];
    if added.is_empty() {
        return Some(out);
    }
    rewritten(&out, &[], |top| {
        for (steps, value) in added {
            let (Step::Key(key), above) = steps.split_last()? else { return None };
            add(down(top, above)?, key, value)?;
        }
        Some(())
    })
}

fn add(parent: &mut Item, key: &str, value: Value) -> Option<()> {
    match parent {
        Item::Table(parent) => _ = parent.insert(key, value.into()),
        Item::Value(Value::InlineTable(parent)) => keeping_the_end(parent, |parent| _ = parent.insert(key, value)),
        _ => return None,
    }
    Some(())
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
    let is_named = matches!(&steps[0], Step::Key(group) if ["scenes", "regions", "models"].contains(&group.as_str()));
    let has_header = steps.len() == 2 && is_named && value.is_inline_table();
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
            (parent, value, _) => add(parent, key, value)?,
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
    match steps.split_last()? {
        (Step::Index(index), list) => remove_items(text, list, &[*index]),
        (Step::Key(key), above) => rewritten(text, above, |parent| {
            match parent {
                Item::Table(table) => _ = table.remove(key)?,
                Item::Value(Value::InlineTable(table)) => keeping_the_end(table, |it| _ = it.remove(key)),
                _ => return None,
            }
            Some(())
        }),
    }
}

/// The indices go down.
pub(super) fn remove_items(text: &str, list: &[Step], indices: &[usize]) -> Option<String> {
    let last = *indices.first()?;
    rewritten(text, list, |list| {
        match list {
            Item::ArrayOfTables(tables) if last < tables.len() => {
                for index in indices {
                    tables.remove(*index);
                }
            }
            Item::Value(Value::Array(list)) if last < list.len() => rows::remove(list, indices),
            _ => return None,
        }
        Some(())
    })
}

/// Adds to a list, which is made if it is not there.
pub(super) fn insert(text: &str, tree: &Node, steps: &[Step], index: usize, values: Vec<Value>) -> Option<String> {
    // New rows stand further in than the row that the list starts on.
    let holder = [steps, &steps[..steps.len().saturating_sub(1)]].map(|steps| tree.down(steps));
    let start = holder.into_iter().find(|node| node.is_inline).map_or(0, |node| node.span.start);
    let row = text[..start].rsplit('\n').next().unwrap_or_default();
    let indent = &row[..row.len() - row.trim_start().len()];
    if !tree.down(steps).exists() {
        let mut list = Array::new();
        rows::insert(&mut list, 0, values, indent);
        return set(text, tree, steps, list.into());
    }
    rewritten(text, steps, |list| {
        match list {
            Item::ArrayOfTables(tables) => {
                for (value, index) in values.into_iter().zip(index..) {
                    place(tables, index, value.as_inline_table()?.clone().into_table());
                }
            }
            Item::Value(Value::Array(list)) => rows::insert(list, index.min(list.len()), values, indent),
            _ => return None,
        }
        Some(())
    })
}

/// Moves the items of a list, with their comments. `order` has the index that each had.
pub(super) fn reorder(text: &str, steps: &[Step], order: &[usize]) -> Option<String> {
    rewritten(text, steps, |list| {
        match list {
            Item::ArrayOfTables(tables) => {
                let mut now: Vec<_> = (0..order.len()).collect();
                for (to, old) in order.iter().enumerate() {
                    let from = now.iter().position(|it| it == old)?;
                    if from != to {
                        now[to..=from].rotate_right(1);
                        let table = tables.remove(from);
                        place(tables, to, table);
                    }
                }
            }
            Item::Value(Value::Array(list)) => rows::reorder(list, order),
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
