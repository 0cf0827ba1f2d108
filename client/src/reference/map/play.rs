//! The `play` action: who sees a scene, when, and with what cast and values.

use intercut_present::format::{Among, Key, Shape, TableFormat};
use intercut_present::read::{Names, Table, Value};
use intercut_sim::skirmish::story::{Amount, Performer, Play, StoryAction};
use intercut_sim::skirmish::{Action, Name};
use intercut_sim::{PlayerSet, SceneRule};

use super::kinded::Kinded;
use super::reader::{Reader, TEAM, WAIT, ticks};

const PLAY: Key = Key::new("play", Shape::Name(Among::Scenes), "It starts this scene.").required();
const AUDIENCE: Key = Key::new("audience", Shape::Names(Among::Players, 1, usize::MAX), "Who sees it.")
    .or_else("every human player")
    .excluding("team");
const FOR_TEAM: Key = TEAM.optional().with_help("The team that sees it, in place of `audience`.").excluding("audience");
const PROTECT: Key =
    Key::new("protect", Shape::Flag, "Whether the audience's units neither take nor deal damage while it plays.")
        .or_flag(false);
const FREEZE: Key =
    Key::new("freeze", Shape::Flag, "Whether no unit moves or fights while it plays. Orders take effect afterwards.")
        .or_flag(false)
        .since_0_2();
const QUEUE: Key = Key::new(
    "queue",
    Shape::Flag,
    "Whether a cutscene waits its turn as a transmission does, where it would have replaced.",
)
.or_flag(false)
.since_0_2();
const PRIORITY: Key = Key::new(
    "priority",
    Shape::Integer(i32::MIN as i64, i32::MAX as i64),
    "Among those that wait, a higher one goes ahead. It never interrupts.",
)
.or_number(0.0)
.since_0_2();
const EXPIRES: Key = Key::new("expires", WAIT, "It is dropped once it has waited so many seconds for its first start.")
    .with_example(20.0)
    .since_0_2();
const CAST: Key = Key::new(
    "cast",
    Shape::Named(&Shape::Name(Among::Subjects)),
    "Who takes each of the scene's roles. Of a group, it is the first.",
)
.since_0_2();

const GOLD_OF: Key = Key::new("gold_of", Shape::Name(Among::Players), "This player's gold.").required();
const COUNT_OF: Key = Key::new("count_of", Shape::Name(Among::Units), "How many units of this name live.").required();
const AMOUNTS: [Shape; 3] = [
    Shape::VALUE,
    Shape::Table(&TableFormat::new("value gold_of", "a `gold_of`", &[&[GOLD_OF]])),
    Shape::Table(&TableFormat::new("value count_of", "a `count_of`", &[&[COUNT_OF]])),
];
const VALUES: Key = Key::new(
    "values",
    Shape::Named(&Shape::Either(&AMOUNTS)),
    "Each of the scene's values, as it is when the scene is played.",
)
.since_0_2();

pub(super) const OPTIONS: &[Key] = &[AUDIENCE, PROTECT, FREEZE, QUEUE, PRIORITY, EXPIRES, CAST, VALUES];
pub(super) const FORMAT: TableFormat = TableFormat::new("do play", "a `play`", &[&[PLAY, FOR_TEAM], OPTIONS]);

impl Reader {
    /// One that says nothing new stays an action of rules 1.
    pub(super) fn play(&self, scene: Value<'_>, table: &Table<'_>) -> Option<StoryAction> {
        let (rule, audience) = (self.scene(scene), self.audience(table));
        let priority = PRIORITY.get(table).and_then(|value| value.integer_in(i32::MIN.into()..=i32::MAX.into()));
        let play = Play {
            freeze: FREEZE.flag(table),
            queue: QUEUE.flag(table),
            priority: priority.unwrap_or(0) as i32,
            expires: EXPIRES.get(table).and_then(|value| ticks(&EXPIRES, value)),
            cast: bindings(&CAST, table, rule.map(|rule| ("role", rule, rule.roles())), |value| self.performer(value)),
            values: bindings(&VALUES, table, rule.map(|rule| ("value", rule, rule.values())), |value| {
                self.amount(value)
            }),
            ..Play::default()
        };
        let (protect, rule, audience) = (PROTECT.flag(table), rule?, audience?);
        if let Some(expires) = EXPIRES.get(table).filter(|_| !play.queue && !rule.is_transmission()) {
            expires.error("conflict", "this cutscene starts at once, so it cannot expire. Add queue = true");
        }
        let scene = rule.id().into();
        Some(match play == Play::default() {
            true => StoryAction::Basic(Action::Play { scene, audience, protect }),
            false => StoryAction::Play(Play { scene, audience, protect, ..play }),
        })
    }

    fn audience(&self, table: &Table<'_>) -> Option<PlayerSet> {
        if AUDIENCE.get(table).or(FOR_TEAM.get(table)).is_none() {
            return Some(PlayerSet::ALL);
        }
        let (key, value) = table.one_of(&[AUDIENCE.name, FOR_TEAM.name])?;
        let players = if key == FOR_TEAM.name {
            self.team(value)?.1
        } else {
            let names = if value.is_text() { vec![value] } else { value.list()? };
            let players: Vec<_> = names.into_iter().map(|name| self.player(name)).collect();
            players.into_iter().collect::<Option<PlayerSet>>()?
        };
        if !players.iter().any(|player| self.seats[player.index()].is_human()) {
            value.error("no-player", "nobody would see this scene: its audience has no human player");
        }
        Some(players)
    }

    fn performer(&self, value: Value<'_>) -> Option<Performer> {
        let index = value.name_in("unit or prop", &self.cast)?;
        if index < self.units.spellings().len() {
            return Some(Performer::Unit(Name(index as u32)));
        }
        let prop = self.map.props.iter().position(|prop| prop.name.as_ref() == Some(&self.cast.spellings()[index]))?;
        Some(Performer::Prop(prop as u32))
    }

    fn amount(&self, value: Value<'_>) -> Option<Amount> {
        if !value.is_table() {
            return value.integer_in(i64::MIN..=i64::MAX).map(Amount::Number);
        }
        match Kinded::read(value, "a value", &AMOUNTS)? {
            Kinded { kind: "gold_of", value, .. } => self.player(value).map(Amount::GoldOf),
            Kinded { value, .. } => self.unit_name(value).map(Amount::CountOf),
        }
    }
}

/// The entries of a table whose keys are a scene's roles, or its values.
fn bindings<T>(
    key: &Key,
    table: &Table<'_>,
    parts: Option<(&str, &SceneRule, &[String])>,
    read: impl Fn(Value<'_>) -> Option<T>,
) -> Vec<(String, T)> {
    let mut bound: Vec<(String, T)> = Vec::new();
    for entry in key.get(table).and_then(|entries| entries.table()).iter().flat_map(Table::values) {
        let name = parts.and_then(|(what, scene, names)| {
            Some(&names[entry.key_in(&format!("{what} of scene `{}`", scene.id()), &names.iter().collect::<Names>())?])
        });
        match (name, read(entry)) {
            (Some(name), _) if bound.iter().any(|other| other.0 == *name) => {
                entry.error("duplicate", format!("`{name}` is given twice: case does not tell names apart"));
            }
            (Some(name), Some(value)) => bound.push((name.clone(), value)),
            _ => {}
        }
    }
    bound
}
