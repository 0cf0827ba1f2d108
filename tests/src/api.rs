//! The public API of a crate as lines of text, each a promise. A release breaks a promise if its line is gone.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;

use serde_json::Value;

/// The promises in one of rustdoc's JSON files.
pub fn listing(json: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let mut lines = items(json)?;
    // The file also has the types that only hidden items lead to.
    let words: BTreeSet<_> = lines.iter().flat_map(|line| line.split(|it: char| !it.is_alphanumeric())).collect();
    let sets = closed_sets(&serde_json::from_slice(&std::fs::read(json)?)?, |name| words.contains(name));
    lines.extend(sets);
    Ok(lines)
}

/// Every public item and impl.
fn items(json: &Path) -> Result<Vec<String>, Box<dyn Error>> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut lines = Vec::new();
    // How the methods of the trait impl above would start.
    let mut method_start = None;
    for line in api.items().map(ToString::to_string) {
        // Which of these a type has is the compiler's own business.
        if ["Freeze", "UnsafeUnpin", "StructuralPartialEq"].iter().any(|name| line.contains(name)) {
            continue;
        }
        if line.starts_with("impl") {
            let path = line.split_once(" for ").and_then(|(_, target)| target.split(['<', ' ']).next());
            method_start = path.map(|path| format!("pub fn {path}"));
        }
        // The trait fixes its methods, however a derive or a hand spells them.
        let rest = method_start.as_ref().and_then(|start| line.strip_prefix(start));
        let is_trait_method = rest.is_some_and(|rest| rest.starts_with([':', '<']));
        // No program can rely on a type's lack of `Sync`, or of any other auto trait.
        let is_negative_impl = line.starts_with("impl") && line.contains(" !");
        if !is_trait_method && !is_negative_impl {
            lines.push(line);
        }
    }
    Ok(lines)
}

/// The sets that a program may spell out in full, and that therefore cannot grow: the variants of an exhaustive enum,
/// the fields of a struct or a variant that can be built from outside, and the items that a trait requires.
fn closed_sets(docs: &Value, is_public: impl Fn(&str) -> bool) -> Vec<String> {
    let item = |id: &Value| &docs["index"][id.to_string()];
    let name = |item: &Value| item["name"].as_str().unwrap_or_default().to_owned();
    let members = |ids: &Value| ids.as_array().into_iter().flatten().map(item).collect::<Vec<_>>();
    let names = |items: &[&Value]| items.iter().map(|item| name(item)).collect::<Vec<_>>().join(", ");
    let is_exhaustive =
        |item: &Value| !item["attrs"].as_array().is_some_and(|all| all.contains(&"non_exhaustive".into()));
    // None if the item cannot be built from outside.
    let fields = |item: &Value, kind: &Value| {
        let named = if kind["plain"].is_object() { &kind["plain"] } else { &kind["struct"] };
        let ids = if named.is_object() { &named["fields"] } else { &kind["tuple"] };
        let is_private =
            named["has_stripped_fields"] == true || ids.as_array().is_some_and(|it| it.contains(&Value::Null));
        (is_exhaustive(item) && !is_private).then(|| names(&members(ids)))
    };

    let mut lines = Vec::new();
    let all = docs["index"].as_object().into_iter().flat_map(|index| index.values());
    for own in all.filter(|it| it["crate_id"] == 0 && is_public(&name(it))) {
        let inner = &own["inner"];
        if inner["enum"].is_object() {
            let variants = members(&inner["enum"]["variants"]);
            if is_exhaustive(own) {
                lines.push(format!("enum {} has only the variants {{ {} }}", name(own), names(&variants)));
            }
            for variant in variants {
                if let Some(fields) = fields(variant, &variant["inner"]["variant"]["kind"]) {
                    lines.push(format!("variant {}::{} has only the fields {{ {fields} }}", name(own), name(variant)));
                }
            }
        } else if inner["struct"].is_object() {
            if let Some(fields) = fields(own, &inner["struct"]["kind"]) {
                lines.push(format!("struct {} has only the fields {{ {fields} }}", name(own)));
            }
        } else if inner["trait"].is_object() {
            let mut required = members(&inner["trait"]["items"]);
            required.retain(|member| {
                let inner = &member["inner"];
                inner["function"]["has_body"] != true
                    && inner["assoc_const"]["value"].is_null()
                    && inner["assoc_type"]["type"].is_null()
            });
            lines.push(format!("trait {} requires only {{ {} }}", name(own), names(&required)));
        }
    }
    lines.sort();
    lines
}
