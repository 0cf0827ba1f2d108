//! `schema`: the formats of maps and scene files, as JSON Schema.

use intercut_present::format::{self, DefaultValue, Key, Kind, Shape, TableFormat};
use intercut_present::limits::MAX_COORDINATE;
use serde_json::{Map, Value, json};

use crate::game::GameAdapter;
use crate::output::{Exit, Outcome, print_line};

pub(crate) fn run<K: GameAdapter>() -> Outcome {
    let mut definitions = Definitions::default();
    // The two that a reader looks for first come first.
    definitions.0.extend(["scene", "map"].map(|name| (name.into(), Value::Null)));
    definitions.0["scene"] = definitions.table("scene", &format::scene_keys());

    let timed_by = ["length", "lines", "beats", "ask"].map(|key| json!({ "required": [key] }));
    definitions.0["scene"]["allOf"] = json!([{ "anyOf": timed_by }]);

    let own_keys = K::MAP.map(TableFormat::common_keys).unwrap_or_default();
    let mut map = definitions.table("map", &[&own_keys[..], &format::MAP_KEYS].concat());
    map["properties"]["scenes"] = json!({
        "description": "The scenes, each under its id.",
        "type": "object",
        "additionalProperties": { "anyOf": [reference("scene"), definitions.shape(&Shape::Table(&format::SCENE_IN_FILE))] },
    });
    if K::MAP.is_none() {
        // Its keys are the game's own, but a misspelt scene file must not pass for such a map.
        map["additionalProperties"] = true.into();
        map["required"] = json!(["scenes"]);
    }
    definitions.0["map"] = map;
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An Intercut map or scene file",
        "anyOf": [reference("map"), reference("scene")],
        "definitions": definitions.0,
    });
    print_line(format_args!("{schema:#}"));
    Ok(Exit::Success)
}

/// Each sort of table that has been met so far.
#[derive(Default)]
struct Definitions(Map<String, Value>);

impl Definitions {
    fn table(&mut self, title: &str, keys: &[Key]) -> Value {
        let properties: Map<_, _> = keys.iter().map(|key| (key.name.into(), self.key(key))).collect();
        let required: Vec<_> = keys.iter().filter(|key| key.is_required).map(|key| key.name).collect();
        let mut table = json!({
            "title": title, "type": "object", "properties": properties, "required": required, "additionalProperties": false,
        });
        for key in keys {
            if let Some(other) = key.excludes {
                table["dependencies"][key.name] = json!({ "not": { "required": [other] } });
            }
        }
        table
    }

    /// A table with kinds has the common keys, and is then one of its kinds, which each name all the keys that they allow.
    fn define(&mut self, format: &TableFormat) -> Value {
        let id = definition_id(format.name);
        if !self.0.contains_key(&id) {
            self.0.insert(id.clone(), Value::Null);
            let (common, kinds) = (format.common_keys(), (format.kinds)());
            let mut table = self.table(format.name, &common);
            if !kinds.is_empty() {
                table["additionalProperties"] = true.into();
                table["anyOf"] = kinds.iter().map(|kind| self.kind(kind, &common)).collect();
            }
            self.0[&id] = table;
        }
        reference(format.name)
    }

    fn kind(&mut self, kind: &Kind, common: &[Key]) -> Value {
        let mut table = self.table(kind.name, &kind.keys);
        table["description"] = kind.help.into();
        for key in common {
            table["properties"][key.name] = json!({});
        }
        table["properties"]["kind"] = words(&[kind.name]);
        table["properties"]["kind"]["anyOf"][0]["description"] = kind.help.into();
        table
    }

    fn key(&mut self, key: &Key) -> Value {
        let mut schema = self.shape(&key.shape);
        if schema.get("$ref").is_some() {
            // Draft 7 ignores whatever stands beside a reference.
            schema = json!({ "anyOf": [schema] });
        }
        schema["description"] = key.help.into();
        match key.default {
            DefaultValue::None => {}
            DefaultValue::Number(default) => schema["default"] = number(default),
            DefaultValue::Flag(default) => schema["default"] = default.into(),
            DefaultValue::Word(default) => schema["default"] = default.into(),
            DefaultValue::Derived(words) => schema["description"] = format!("{} Default: {words}.", key.help).into(),
        }
        schema
    }

    fn shape(&mut self, shape: &Shape) -> Value {
        let coordinate = Shape::Number(-MAX_COORDINATE, MAX_COORDINATE);
        let titled = |title: &str, mut schema: Value| {
            schema["title"] = title.into();
            schema
        };
        match *shape {
            Shape::Number(least, most) => {
                json!({ "type": "number", "minimum": number(least), "maximum": number(most) })
            }
            Shape::Whole(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
            Shape::Integer(i64::MIN, i64::MAX) => json!({ "type": "integer" }),
            Shape::Integer(least, most) => json!({ "type": "integer", "minimum": least, "maximum": most }),
            Shape::Sign => json!({ "enum": [1, -1] }),
            Shape::Flag => json!({ "type": "boolean" }),
            Shape::Word(choices) => words(&choices()),
            Shape::Kind | Shape::Text | Shape::Prose => json!({ "type": "string" }),
            Shape::Name(_) => json!({ "title": "a name", "type": "string" }),
            Shape::Names(among, least, most) => {
                let list = self.list(&Shape::Name(among), least, most);
                if least <= 1 { json!({ "anyOf": [list, self.shape(&Shape::Name(among))] }) } else { list }
            }
            Shape::Place => titled("[x, z]", self.list(&coordinate, 2, 2)),
            Shape::Point => titled("[x, y, z]", self.list(&coordinate, 3, 3)),
            Shape::List(item @ Shape::Text, least, most) => {
                json!({ "anyOf": [self.list(item, least, most), self.shape(item)] })
            }
            Shape::List(item, least, most) => self.list(item, least, most),
            Shape::Table(format) => self.define(format),
            Shape::Named(value) => json!({ "type": "object", "additionalProperties": self.shape(value) }),
            Shape::Data => json!({ "title": "any table", "type": "object" }),
            Shape::Either(shapes) => {
                json!({ "anyOf": shapes.iter().map(|shape| self.shape(shape)).collect::<Value>() })
            }
            Shape::Refused => json!({ "not": {} }),
        }
    }

    fn list(&mut self, item: &Shape, least: usize, most: usize) -> Value {
        let mut list = json!({ "type": "array", "items": self.shape(item), "minItems": least });
        if most < usize::MAX {
            list["maxItems"] = most.into();
        }
        list
    }
}

fn definition_id(name: &str) -> String {
    name.replace(' ', "-")
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{}", definition_id(name)) })
}

/// 3, not 3.0.
fn number(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

/// The list is for an editor to offer. The pattern takes the same words in any case, as the reader does.
fn words(choices: &[&str]) -> Value {
    let any_case = |word: &&str| -> String {
        let letter =
            |c: char| if c.is_ascii_alphabetic() { format!("[{c}{}]", c.to_ascii_uppercase()) } else { c.into() };
        word.chars().map(letter).collect()
    };
    let pattern = format!("^\\s*({})\\s*$", choices.iter().map(any_case).collect::<Vec<_>>().join("|"));
    json!({ "anyOf": [{ "enum": choices }, { "type": "string", "pattern": pattern }] })
}
