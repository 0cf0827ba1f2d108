//! The glTF models that a map gives its kinds of unit, its units and its props. The simulation never sees them.

use intercut_present::format::{Key, Shape, TableFormat, asset_path};
use intercut_present::read::{Place, Table, Value};
use intercut_sim::skirmish::UnitKind;

const MAX_MODELS: usize = 256;
const MAX_NODES: usize = 256;

pub(super) const MODEL: Key = Key::new(
    "model",
    Shape::Text,
    "A glTF file in the `--assets` folder to draw it with, or the name of one of the map's `models`.",
)
.since_0_2();

const KIND: TableFormat = TableFormat::new("unit kind", "a kind of unit", &[&[MODEL.required()]]);
pub(super) const KINDS: Key = Key::new(
    "kinds",
    Shape::Named(&Shape::Table(&KIND)),
    "How every unit and actor of a kind, such as `dwarf`, is drawn.",
)
.since_0_2();

const NODES: Shape = Shape::List(&Shape::Text, 0, MAX_NODES);
const FILE: Key = Key::new("file", Shape::Text, "A `.glb` or a `.gltf` file in the `--assets` folder.").required();
const HEIGHT: Key = Key::new("height", Shape::Number(0.05, 100.0), "How tall it is, in tiles.")
    .or_else("its own, with a tile for each of its units")
    .with_example(1.8);
const EYES: Key = Key::new("eyes", Shape::Number(0.01, 1.0), "How high its eyes are, as a share of its height.")
    .or_else("found from its head")
    .with_example(0.87);
const HEAD: Key = Key::new("head", Shape::Text, "The joint that turns to its gaze.").or_else("the one named `head`");
const HIDE: Key = Key::new("hide", NODES, "The nodes that are not drawn.");
const DYE: Key = Key::new("dye", NODES, "The nodes that take their owner's colour.");
const CLIPS: Key = Key::new(
    "clips",
    Shape::Named(&Shape::Text),
    "The file's clip for `idle`, `walk`, `attack`, `death`, `talk`, or any name that a scene plays.",
)
.or_else("found by their names");
const SETTINGS: TableFormat = TableFormat::new("model", "a model", &[&[FILE, HEIGHT, EYES, HEAD, HIDE, DYE, CLIPS]]);
pub(super) const MODELS: Key =
    Key::new("models", Shape::Named(&Shape::Table(&SETTINGS)), "Models with settings, for a `model` to name.")
        .since_0_2();

/// A `model`'s text, and where it is.
pub(crate) type Mention = (String, Place);

/// One entry of `models`.
#[derive(Clone, Debug, Default)]
pub(crate) struct ModelSettings {
    pub(crate) file: String,
    pub(crate) height: Option<f32>,
    pub(crate) eyes: Option<f32>,
    pub(crate) head: Option<String>,
    pub(crate) hide: Vec<String>,
    pub(crate) dye: Vec<String>,
    pub(crate) clips: Vec<(String, String)>,
}

#[derive(Default)]
pub(crate) struct MapModels {
    pub(crate) settings: Vec<(String, ModelSettings)>,
    pub(crate) kinds: Vec<(UnitKind, Mention)>,
    /// By the units' name, and by the prop's index.
    pub(crate) units: Vec<(String, Mention)>,
    pub(crate) props: Vec<(usize, Mention)>,
}

impl MapModels {
    pub(crate) fn read(root: &Table<'_>) -> Self {
        let mut models = Self::default();
        for (number, entry) in entries(&MODELS, root).into_iter().enumerate() {
            let (Some(name), Some(table)) = (entry.key_name(), SETTINGS.table(entry)) else { continue };
            if number == MAX_MODELS {
                entry.error("limit", format!("`models` is over the limit of {MAX_MODELS} entries"));
                break;
            }
            if models.settings_of(&name).is_some() {
                entry.error("duplicate", format!("there is a model named `{name}` already"));
            }
            models.settings.push((name, settings(&table)));
        }
        for entry in entries(&KINDS, root) {
            let kind = entry.key_in("kind of unit", &UnitKind::ALL.iter().map(|kind| kind.name()).collect());
            let mention = KIND.table(entry).and_then(|table| models.mention(MODEL.required().get(&table)?));
            models.kinds.extend(kind.map(|kind| UnitKind::ALL[kind]).zip(mention));
        }
        let actions = tables_in(root, "triggers").into_iter().flat_map(|trigger| tables_in(&trigger, "do"));
        let spawned = actions.filter_map(|action| action.get("spawn").filter(Value::is_table)?.table());
        for unit in tables_in(root, "units").into_iter().chain(spawned) {
            let Some(model) = MODEL.get(&unit) else { continue };
            match unit.get("name").filter(Value::is_text).and_then(|name| name.text()) {
                Some(name) => models.units.extend(models.mention(model).map(|mention| (name, mention))),
                None => model.error(
                    "conflict",
                    "only a unit with a `name` can have a `model` of its own. Name it, or use `kinds`",
                ),
            }
        }
        for (index, prop) in tables_in(root, "props").iter().enumerate() {
            models
                .props
                .extend(MODEL.get(prop).and_then(|model| models.mention(model)).map(|mention| (index, mention)));
        }
        models
    }

    pub(crate) fn settings_of(&self, name: &str) -> Option<&ModelSettings> {
        self.settings.iter().find(|(other, _)| other.to_lowercase() == name.trim().to_lowercase()).map(|it| &it.1)
    }

    /// What is wrong with a `model`, if it is neither a file nor one of the map's.
    pub(crate) fn complaint(&self, model: &str) -> Option<String> {
        let is_a_file = [".glb", ".gltf"].iter().any(|end| model.to_lowercase().ends_with(end));
        let names: intercut_present::read::Names = self.settings.iter().map(|(name, _)| name).collect();
        let advice = if self.settings.is_empty() { String::new() } else { format!(". {}", names.advice(model)) };
        (!is_a_file && self.settings_of(model).is_none())
            .then(|| format!("`{model}` is neither a .glb or .gltf file nor one of the map's `models`{advice}"))
    }

    fn mention(&self, value: Value<'_>) -> Option<Mention> {
        let model = asset_path(value)?;
        if let Some(complaint) = self.complaint(&model) {
            value.error("unknown-name", complaint);
        }
        Some((model, value.place()))
    }
}

fn settings(table: &Table<'_>) -> ModelSettings {
    let names = |key: &Key| key.limited_list(table).iter().filter_map(Value::text).collect();
    ModelSettings {
        file: FILE.get(table).and_then(asset_path).unwrap_or_default(),
        height: HEIGHT.given_number(table).map(|height| height as f32),
        eyes: EYES.given_number(table).map(|eyes| eyes as f32),
        head: HEAD.text(table),
        hide: names(&HIDE),
        dye: names(&DYE),
        clips: entries(&CLIPS, table).iter().filter_map(|clip| Some((clip.key_name()?, clip.text()?))).collect(),
    }
}

fn entries<'d>(key: &Key, table: &Table<'d>) -> Vec<Value<'d>> {
    key.get(table).and_then(|value| value.table()).map(|table| table.values()).unwrap_or_default()
}

/// The tables in a list whose own reader reports what is wrong with it.
fn tables_in<'d>(owner: &Table<'d>, key: &str) -> Vec<Table<'d>> {
    let items = owner.get(key).filter(Value::is_list).and_then(|list| list.list()).unwrap_or_default();
    items.iter().filter(|item| item.is_table()).filter_map(Value::table).collect()
}
