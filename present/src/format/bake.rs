//! Writes generated coverage back into a file, as ordinary shots.

use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value};

use crate::camera::framing::Framing;
use crate::filming::group_take::Group;
use crate::filming::pair_take::Framed;
use crate::filming::shot::Shot;
use crate::read::{Names, Source};
use crate::subject_names::NameId;
use crate::{Scene, Scenes};

impl Scenes {
    /// The text of `source`, which these scenes were read from, with each `conversation` of the scenes that `bakes`
    /// picks replaced by the shots that it makes. They film the same, and any of them can then be changed.
    ///
    /// Everything else keeps its comments and layout. A scene that was in a file of its own is written in place of the
    /// file's name, so that the text stands alone. It gives none if `source` is not TOML.
    pub fn bake(&self, source: &Source, bakes: impl Fn(&Scene) -> bool) -> Option<String> {
        let mut document: DocumentMut = source.text().parse().ok()?;
        if self.is_scene_file {
            self.iter().filter(|scene| bakes(scene)).try_for_each(|scene| bake(scene, document.as_table_mut()))?;
        } else if let Some(tables) = document.get_mut("scenes").and_then(Item::as_table_like_mut) {
            for ((_, item), scene) in tables.iter_mut().zip(self.iter()) {
                let table = item.as_table_like_mut()?;
                if table.remove("file").is_some() {
                    let file: DocumentMut = scene.place.source().text().parse().ok()?;
                    file.iter().try_for_each(|(key, item)| {
                        Some(_ = table.insert(key, Item::Value(in_rows(item.clone().into_value().ok()?))))
                    })?;
                }
                if bakes(scene) {
                    bake(scene, table)?;
                }
            }
        }
        Some(document.to_string())
    }
}

impl Scene {
    /// As [`Scenes::bake`], for this scene alone and the file that it is written in: that file, and its new text.
    pub fn bake(&self) -> Option<(&Source, String)> {
        let source = self.place.source();
        let mut document: DocumentMut = source.text().parse().ok()?;
        let ids: Names = [self.id()].into_iter().collect();
        match document.get_mut("scenes").and_then(Item::as_table_like_mut) {
            Some(scenes) => {
                bake(self, scenes.iter_mut().find(|(id, _)| ids.find(id).is_some())?.1.as_table_like_mut()?)
            }
            None => bake(self, document.as_table_mut()),
        }?;
        Some((source, document.to_string()))
    }
}

fn bake(scene: &Scene, table: &mut dyn TableLike) -> Option<()> {
    let is_conversation = |shot: &dyn TableLike| {
        shot.get("kind").and_then(Item::as_str).is_some_and(|kind| kind.trim().eq_ignore_ascii_case("conversation"))
    };
    let made_by = |entry: usize, conversation: &dyn TableLike| {
        let shots = scene.shot_list.shots.iter().filter(move |shot| shot.entry == entry);
        shots.filter_map(|shot| written(shot, scene, conversation)).collect::<Vec<_>>().into_iter()
    };
    let mut has_changed = false;
    match table.get_mut("shots") {
        Some(Item::ArrayOfTables(shots)) => {
            for (entry, shot) in std::mem::take(shots).into_iter().enumerate() {
                let first = shots.len();
                has_changed |= is_conversation(&shot);
                if is_conversation(&shot) {
                    shots.extend(made_by(entry, &shot).map(InlineTable::into_table))
                } else {
                    shots.push(shot.clone())
                }
                *shots.get_mut(first)?.decor_mut() = shot.decor().clone();
            }
        }
        Some(Item::Value(Value::Array(shots))) => {
            for entry in (0..shots.len()).rev() {
                if is_conversation(shots.get(entry)?.as_inline_table()?) {
                    let made = made_by(entry, shots.get(entry)?.as_inline_table()?);
                    let comments = shots
                        .remove(entry)
                        .decor()
                        .prefix()
                        .filter(|it| it.as_str().is_some_and(|it| it.contains('\n')))
                        .cloned();
                    for (offset, shot) in made.enumerate() {
                        let prefix = comments.clone().filter(|_| offset == 0).unwrap_or("\n  ".into());
                        shots.insert_formatted(entry + offset, Value::from(shot).decorated(prefix, ""));
                    }
                    end_in_a_row(shots);
                    has_changed = true;
                }
            }
        }
        _ => {}
    }
    let lines: Vec<&mut dyn TableLike> = match table.get_mut("lines").filter(|_| has_changed) {
        Some(Item::ArrayOfTables(lines)) => lines.iter_mut().map(|line| line as _).collect(),
        Some(Item::Value(Value::Array(lines))) => {
            lines.iter_mut().filter_map(|line| Some(line.as_inline_table_mut()? as _)).collect()
        }
        _ => Vec::new(),
    };
    // The conversation worked these out, and is no longer there to.
    for (written, line) in lines.into_iter().zip(&scene.lines) {
        let mut has_changed = written.remove("framing").is_some();
        for (key, name) in [("speaker", &line.speaker), ("to", &line.to)] {
            if let Some(name) = name.as_ref().filter(|_| !written.contains_key(key)) {
                has_changed |= written.insert(key, toml_edit::value(name)).is_none();
            }
        }
        if has_changed {
            for it in written
                .iter_mut()
                .filter_map(|(_, item)| item.as_value_mut())
                .filter(|it| it.decor().suffix().and_then(|it| it.as_str()) == Some(" "))
            {
                it.decor_mut().clear();
            }
        }
    }
    Some(())
}

fn written(shot: &Shot, scene: &Scene, conversation: &dyn TableLike) -> Option<InlineTable> {
    let names = |roles: &[NameId]| Value::Array(roles.iter().map(|role| scene.name_of(*role)).collect());
    let seconds = |time: f64| if time.fract() == 0.0 { Value::from(time as i64) } else { time.into() };
    let mut keys = vec![("at", seconds(shot.at))];
    if let Some(group) = shot.camera_as::<Group>() {
        keys.extend([("kind", "group".into()), ("subjects", names(&group.members))]);
    } else {
        let Framed { framing, subject, partner, pair, side, tweak, flourish, is_drama } = *shot.camera_as()?;
        let between = scene.shot_list.pairs[pair].members;
        keys.push(("kind", framing.name().into()));
        let named = if framing == Framing::PointOfView { partner? } else { subject };
        keys.extend((!framing.shows_both() || subject != between[0]).then(|| ("subject", scene.name_of(named).into())));
        keys.push(("between", names(&between)));
        let side = side.map(|side| if subject == between[0] { side } else { side.reversed() });
        keys.extend(side.map(|side| ("side", (side.sign() as i64).into())));
        keys.extend(tweak.size.map(|size| ("size", decimal(size))));
        keys.extend((flourish.push != 0.0).then(|| ("push", decimal(flourish.push))));
        keys.extend(is_drama.then(|| ("style", "drama".into())));
    }
    keys.extend((shot.blend > 0.0).then(|| ("blend", seconds(shot.blend))));
    keys.extend(shot.shake.map(|shake| {
        let amount = ("amount", decimal(shake.degrees));
        ("shake", Value::from_iter([amount, ("speed", shake.speed.into()), ("seed", (shake.seed as i64).into())]))
    }));
    for key in ["focus", "aperture"] {
        keys.extend(
            conversation.get(key).and_then(Item::as_value).map(|value| (key, value.clone().decorated(" ", ""))),
        );
    }
    Some(keys.into_iter().collect())
}

/// The shortest decimal that is this `f32`.
fn decimal(number: f32) -> Value {
    number.to_string().parse::<f64>().unwrap_or_default().into()
}

/// Gives each table of a list a row of its own.
fn in_rows(mut value: Value) -> Value {
    if let Some(list) =
        value.as_array_mut().filter(|list| list.iter().all(Value::is_inline_table) && !list.to_string().contains('\n'))
    {
        for item in list.iter_mut() {
            item.decor_mut().set_prefix("\n  ");
        }
        end_in_a_row(list);
    }
    value
}

fn end_in_a_row(list: &mut Array) {
    list.set_trailing_comma(true);
    if !list.trailing().as_str().is_some_and(|trailing| trailing.contains('\n')) {
        list.set_trailing("\n");
    }
}
