//! The one definition of the formats, as `intercut schema` gives it: a public validator, the reader and the docs all
//! agree with it.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use intercut_present::Scenes;
use intercut_tests::process::command;
use intercut_tests::{files_below, in_workspace};
use serde_json::{Value, json};

fn schema_of(program: &str) -> Value {
    let output = command(program, &std::env::temp_dir()).arg("schema").output().unwrap();
    assert!(output.status.success());
    serde_json::from_slice(&output.stdout).unwrap()
}

fn as_json(item: &toml_edit::Item) -> Value {
    fn of_value(value: &toml_edit::Value) -> Value {
        match value {
            toml_edit::Value::String(text) => text.value().as_str().into(),
            toml_edit::Value::Integer(number) => (*number.value()).into(),
            toml_edit::Value::Float(number) => (*number.value()).into(),
            toml_edit::Value::Boolean(flag) => (*flag.value()).into(),
            toml_edit::Value::Datetime(date) => date.to_string().into(),
            toml_edit::Value::Array(items) => items.iter().map(of_value).collect(),
            toml_edit::Value::InlineTable(table) => table.iter().map(|(key, value)| (key, of_value(value))).collect(),
        }
    }
    of_value(&item.clone().into_value().unwrap())
}

/// Gives the validator's complaint about a TOML text, if it has one.
fn validator(schema: Value) -> impl Fn(&str) -> Option<String> {
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler.add_resource("urn:intercut", schema).unwrap();
    let index = compiler.compile("urn:intercut", &mut schemas).unwrap();
    move |text| {
        let document: toml_edit::DocumentMut = text.trim_start_matches('\u{feff}').parse().unwrap();
        schemas.validate(&as_json(document.as_item()), index).err().map(|error| format!("{error:#}"))
    }
}

#[test]
fn a_public_validator_accepts_every_map_and_scene_file() {
    let complaint = validator(schema_of("intercut"));
    let mut files = ["client/maps", "tests/maps", "tests/faults", "tests/released/0.1/maps"]
        .map(|it| files_below(&in_workspace(it)))
        .concat();
    files.retain(|file| file.extension().is_some_and(|it| it == "toml"));
    assert!(files.len() >= 15);
    for file in files {
        let complaint = complaint(&fs::read_to_string(&file).unwrap());
        assert_eq!(complaint.is_some(), file.ends_with("broken.toml"), "{}: {complaint:?}", file.display());
    }
    let quay = fs::read_to_string(in_workspace("client/examples/lantern/quay.toml")).unwrap();
    let lanterns = validator(schema_of("examples/lantern"));
    assert_eq!(lanterns(&quay), None);
    assert!(lanterns(&quay.replace("speaker", "speeker")).is_some());
}

#[test]
fn it_rejects_a_misspelt_key_anywhere_and_takes_a_kind_in_any_case() {
    let complaint = validator(schema_of("intercut"));
    for name in ["client/maps/showreel.toml", "client/maps/waygate.toml", "tests/released/0.1/maps/fare.toml"] {
        let text = fs::read_to_string(in_workspace(name)).unwrap();
        let mut misspelt = 0;
        for (at, _) in text.match_indices(" = ") {
            let row = &text[text[..at].rfind('\n').map_or(0, |start| start + 1)..at];
            // The name of a region is the author's own.
            if !row.starts_with('#') && !row.starts_with("regions.") {
                assert!(complaint(&format!("{}x{}", &text[..at], &text[at..])).is_some(), "{name}: {row}x");
                misspelt += 1;
            }
        }
        assert!(misspelt > 5);
    }
    assert_eq!(complaint("length = 1\nshots = [{ at = 0, kind = 'Close_Up', subject = 'Ann' }]"), None);
    assert!(complaint("length = 1\nshots = [{ at = 0, kind = 'close', subject = 'Ann' }]").is_some());
    assert!(complaint("length = 1\nshots = [{ at = 0, kind = 'chase', subject = 'Ann', rate = 3 }]").is_some());
}

/// The least TOML that fits a schema.
fn sample(schema: &Value, root: &Value, names: &mut impl Iterator<Item = u32>) -> String {
    if let Some(id) = schema["$ref"].as_str() {
        return sample(root.pointer(&id[1..]).unwrap(), root, names);
    }
    match schema["type"].as_str() {
        Some("object") => format!("{{ {} }}", required(schema, root, names).join(", ")),
        None if schema["enum"].is_array() => schema["enum"][0].to_string(),
        None => sample(&schema["anyOf"][0], root, names),
        Some("array") => {
            let count = schema["minItems"].as_u64().unwrap().max(1);
            format!("[{}]", (0..count).map(|_| sample(&schema["items"], root, names)).collect::<Vec<_>>().join(", "))
        }
        Some("string") => format!("'n{}'", names.next().unwrap()),
        Some("boolean") => "true".into(),
        // Coordinates differ, so that no eye is on its target.
        _ if schema["minimum"] == -100_000 => names.next().unwrap().to_string(),
        _ => schema["minimum"].to_string(),
    }
}

fn required(table: &Value, root: &Value, names: &mut impl Iterator<Item = u32>) -> Vec<String> {
    let kind = table["anyOf"].get(0);
    let keys = table["required"].as_array().unwrap().iter().map(|key| key.as_str().unwrap());
    let mut pairs: Vec<_> = keys
        .map(|key| {
            let schema = kind.filter(|_| key == "kind").unwrap_or(table);
            format!("{key} = {}", sample(&schema["properties"][key], root, names))
        })
        .collect();
    pairs.extend(kind.into_iter().flat_map(|kind| required(kind, root, names)));
    pairs
}

#[test]
fn the_reader_keeps_to_the_range_of_every_number_of_every_kind_of_shot() {
    let root = schema_of("intercut");
    let mut tried = 0;
    for kind in root["definitions"]["shot"]["anyOf"].as_array().unwrap() {
        let name = kind["title"].as_str().unwrap();
        let mut keys = required(kind, &root, &mut (1..));
        // The subject of a framing is one of its pair.
        if kind["properties"]["between"].is_object() && kind["properties"]["subject"].is_object() {
            keys = vec!["subject = 'a'".into(), "between = ['a', 'b']".into()];
        }
        let errors = |extra: String| {
            let scene = format!(
                "scenes.s = {{ length = 3600, shots = [{{ at = 0, kind = '{name}', {}{extra} }}] }}",
                keys.join(", ")
            );
            Scenes::parse(&scene).err().map(|errors| errors.to_string())
        };
        assert_eq!(errors(String::new()), None, "{name}");
        for (key, schema) in kind["properties"].as_object().unwrap().iter().filter(|it| it.1["minimum"].is_number()) {
            let [least, most] = ["minimum", "maximum"].map(|end| schema[end].as_f64().unwrap());
            for outside in [least - 1.0, most + 1.0] {
                assert!(errors(format!(", {key} = {outside}")).unwrap().contains(key), "{name}: {key} = {outside}");
            }
            assert_eq!(errors(format!(", {key} = {least}")), None);
            // A curve's degree is also bound by its number of points.
            assert_eq!(errors(format!(", {key} = {most}")).filter(|error| !error.contains("bad-rail")), None);
            tried += 1;
        }
    }
    assert!(tried >= 50, "{tried}");
    assert_eq!(root["definitions"]["drive-curve"]["properties"]["degree"]["maximum"], 7);
}

/// What a schema takes, in words. The tables that it names are added to `named`.
fn takes(schema: &Value, named: &mut Vec<String>) -> String {
    if let Some(id) = schema["$ref"].as_str().and_then(|id| id.strip_prefix("#/definitions/")) {
        named.push(id.into());
        return format!("[{}](#{id})", id.replace('-', " "));
    }
    if let Some(title) = schema["title"].as_str() {
        return if title.starts_with('[') { format!("`{title}`") } else { title.into() };
    }
    let most = |key: &str| {
        schema[key].as_u64().filter(|most| *most > 1 << 40).map_or(schema[key].to_string(), |_| "any".into())
    };
    match schema["type"].as_str() {
        Some("number") => format!("{} to {}", schema["minimum"], schema["maximum"]),
        Some("integer") if most("maximum") == "any" => "a whole number".into(),
        Some("integer") => format!("whole, {} to {}", schema["minimum"], schema["maximum"]),
        Some("boolean") => "`true` or `false`".into(),
        Some("string") => "text".into(),
        Some("object") => format!("a table of: {}", takes(&schema["additionalProperties"], named)),
        Some(_) => {
            let count = match (schema["minItems"].as_u64().unwrap(), schema["maxItems"].as_u64()) {
                (_, None) => String::new(),
                (0, Some(most)) => format!(" up to {most}"),
                (least, Some(most)) if least == most => format!(" {most}"),
                (least, Some(most)) => format!(" {least} to {most}"),
            };
            format!("a list of{count}: {}", takes(&schema["items"], named))
        }
        None if schema["enum"].is_array() => {
            let words = schema["enum"]
                .as_array()
                .unwrap()
                .iter()
                .map(|word| format!("`{}`", word.to_string().trim_matches('"')));
            words.collect::<Vec<_>>().join(", ")
        }
        None => {
            let choices = schema["anyOf"].as_array().unwrap().iter().filter(|choice| choice["pattern"].is_null());
            choices.map(|choice| takes(choice, named)).collect::<Vec<_>>().join("; or ")
        }
    }
}

/// A table's section, and then those of its kinds and of the tables that it names, unless they are written already.
fn section(table: &Value, root: &Value, written: &mut BTreeSet<String>, page: &mut String) {
    let title = table["title"].as_str().unwrap();
    if !written.insert(title.into()) {
        return;
    }
    writeln!(page, "\n### {title}\n").unwrap();
    if let Some(description) = table["description"].as_str() {
        writeln!(page, "{description}\n").unwrap();
    }
    *page += "| Key | Takes | Default | Is |\n|---|---|---|---|\n";
    let mut named = Vec::new();
    for (key, schema) in table["properties"].as_object().unwrap() {
        // A kind only names the keys that all kinds have.
        let Some(description) = schema["description"].as_str() else { continue };
        let (help, default) = match description.split_once(" Default: ") {
            Some((help, default)) => (help, default.trim_end_matches('.').to_owned()),
            None if table["required"].as_array().unwrap().contains(&json!(key)) => (description, "required".into()),
            None if schema["default"].is_null() => (description, "none".into()),
            None => (description, format!("`{}`", schema["default"].to_string().trim_matches('"'))),
        };
        let takes = match table["anyOf"].as_array().filter(|_| key == "kind") {
            Some(kinds) => {
                let titles = kinds.iter().map(|kind| kind["title"].as_str().unwrap());
                titles.map(|kind| format!("[`{kind}`](#{kind})")).collect::<Vec<_>>().join(", ")
            }
            None => takes(schema, &mut named),
        };
        writeln!(page, "| `{key}` | {takes} | {default} | {help} |").unwrap();
    }
    for kind in table["anyOf"].as_array().into_iter().flatten() {
        section(kind, root, written, page);
    }
    for id in named {
        section(&root["definitions"][id], root, written, page);
    }
}

#[test]
fn the_page_of_keys_is_what_the_format_says() {
    let path = in_workspace("docs/keys.md");
    let (root, found) = (schema_of("intercut"), fs::read_to_string(&path).unwrap());
    let mut page = found[..found.find("\n## Scenes").unwrap()].to_owned();
    let mut written = BTreeSet::new();
    for (heading, table) in [("Scenes", "scene"), ("Maps", "map")] {
        writeln!(page, "\n## {heading}").unwrap();
        section(&root["definitions"][table], &root, &mut written, &mut page);
    }
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(path, page).unwrap();
    }
    for (found, wanted) in found.lines().zip(page.lines()) {
        assert_eq!(found, wanted, "run this test with UPDATE_DOCS=1 to write docs/keys.md again");
    }
    assert_eq!(found.lines().count(), page.lines().count());
}
