//! The top of a map file, its players, and what the other parts share.

use intercut_sim::skirmish::UnitKind;
use std::collections::BTreeSet;
use std::io;

use intercut_present::SceneReader;
use intercut_present::format::{Key, MAP_KEYS, PORTRAITS, Shape, TableFormat, check_portraits};
use intercut_present::read::{Document, Finding, Names, Source, Table, Value};
use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::skirmish::story::{Performer, Story, StoryAction};
use intercut_sim::skirmish::{MAX_MAP_SIDE, Map, Region, Side, Squad, Team};
use intercut_sim::{Fx, FxVec2, Heading, PlayerId, PlayerSet, Scenario, SceneRule, Seat, Ticks};
use intercut_tools::{LoadError, LoadedMap};

use super::hints::HINTS;
use super::land::{HILLS, PROPS, REGIONS, UNITS};
use super::models::{KINDS, MODELS, MapModels};
use super::triggers::TRIGGERS;
use crate::reference::world::cast::kind_label;

const NEWEST_FORMAT: u64 = 1;

/// A trigger waits at most a year.
pub(super) const WAIT: Shape = Shape::Number(0.0, 365.0 * 24.0 * 3600.0);

pub(super) const AT: Key = Key::new("at", Shape::Place, "Where it is.").required();
pub(super) const HEADING: Key =
    Key::new("heading", Shape::ANGLE, "Where it faces, in degrees: 0 is north and 90 east.").or_number(0.0);
pub(super) const TEAM: Key =
    Key::new("team", Shape::Whole(0, u8::MAX as u64), "Players on different teams are enemies.").required();
pub(super) const GOLD: Key =
    Key::new("gold", Shape::Whole(0, u32::MAX as u64), "Their gold at the start.").or_number(0.0);
const PLAYER_NAME: Key =
    Key::new("name", Shape::Text, "The name of their seat. One that is a colour gives them that colour.").required();
const COMPUTER: Key = Key::new("computer", Shape::Flag, "Whether the game plays them.").or_flag(false);
const PLAYER: TableFormat = TableFormat::new("player", "a player", &[&[PLAYER_NAME, TEAM, COMPUTER, GOLD]]);

const FORMAT: Key = Key::new("format", Shape::Whole(1, NEWEST_FORMAT), "The version of the map format.").required();
const NAME: Key = Key::new("name", Shape::Text, "The map's title.").required();
const SIZE: Key = Key::new(
    "size",
    Shape::List(&Shape::Whole(1, MAX_MAP_SIDE as u64), 2, 2),
    "Its tiles from west to east, and from north to south.",
)
.required();
const SEED: Key = Key::new("seed", Shape::Whole(0, u64::MAX), "The seed of the game's random numbers.").or_number(0.0);
const PLAYERS: Key =
    Key::new("players", Shape::List(&Shape::Table(&PLAYER), 1, MAX_PLAYERS), "The seats, in order.").required();
pub(crate) const MAP: TableFormat = TableFormat::new(
    "map",
    "a map",
    &[&[FORMAT, NAME, SIZE, SEED, PLAYERS, UNITS, PROPS, HILLS, HINTS, REGIONS, TRIGGERS, PORTRAITS, KINDS, MODELS]],
);

/// What has been read so far, and the names that later parts may use.
#[derive(Default)]
pub(super) struct Reader {
    pub(super) map: Map,
    pub(super) seats: Vec<Seat>,
    pub(super) players: Names,
    pub(super) units: Names,
    pub(super) props: Names,
    pub(super) regions: Names,
    pub(super) region_bounds: Vec<Option<Region>>,
    /// The units, and then the props.
    pub(super) cast: Names,
    pub(super) scenes: Names,
    pub(super) scene_rules: Vec<SceneRule>,
}

pub(crate) fn read(source: &Source, open: impl FnMut(&str) -> io::Result<Source>) -> Result<LoadedMap, LoadError> {
    let document = Document::parse(source);
    let root = document.root();
    if let Some(format) =
        root.get(FORMAT.name).filter(|format| format.whole_in(1..=u32::MAX.into()).is_some_and(|it| it > NEWEST_FORMAT))
    {
        format.error("bad-value", format!("this build reads maps of format {NEWEST_FORMAT}: use a newer Intercut"));
        return Err(document.finish().into());
    }
    let keys: Vec<_> = MAP.common_keys().iter().chain(&MAP_KEYS).map(|key| key.name).chain(["scenes"]).collect();
    let root = root.expecting(MAP.what, &keys);
    root.require(FORMAT.name);
    let name = NAME.text(&root).unwrap_or_default();
    let seed = SEED.whole(&root);

    let mut reader = Reader::default();
    reader.read_size(&root);
    reader.read_players(&root);
    reader.read_land(&root);
    let hints = super::hints::read(&root, &reader.map);
    let triggers = reader.declare_triggers(&root);
    reader.map.names = reader.units.spellings().to_vec();
    reader.cast = reader.units.spellings().iter().chain(reader.props.spellings()).collect();
    check_portraits(&root);
    let actor_kinds = UnitKind::ALL.iter().map(|kind| kind.name()).collect();
    let scenes = SceneReader::new()
        .with_cast(reader.cast.clone())
        .with_actor_kinds(actor_kinds)
        .with_files(open)
        .read(&document);
    let models = MapModels::read(&root);
    for (model, place) in scenes.iter().flat_map(|scene| scene.models()) {
        if let Some(complaint) = models.complaint(model) {
            document.report(Finding::error("unknown-name", complaint, place.clone()));
        }
    }
    reader.scenes = scenes.iter().map(|scene| scene.id()).collect();
    reader.scene_rules = scenes.rules().collect();
    let story = reader.read_triggers(&triggers);
    let protocol = scenes.protocol().max(1 + u16::from(document.has_new_keys()));
    let findings = document.finish();
    if !findings.is_empty() {
        return Err(findings.into());
    }

    let scenario =
        story.scenario(&reader.map, reader.scene_rules.iter().any(|rule| rule.engine_rules() > 1))?.with_seed(seed);
    let scenario = reader.seats.into_iter().fold(scenario, Scenario::with_seat);
    let scenario = scenario.with_scenes(scenes.rules());
    let scenes = scenes.with_role_labels(role_labels(&story, &reader.map));
    Ok(LoadedMap::new(name, scenario, scenes, reader.cast)
        .with_protocol(protocol)
        .with_hints_and_units(hints, reader.map.names))
}

/// What those whom the triggers cast may be called.
fn role_labels(story: &Story, map: &Map) -> BTreeSet<String> {
    let (personal, squads) = (story.personal_names(map), story.squads(map));
    let label = |squad: &Squad| match squad.name.filter(|name| personal.contains(name)) {
        Some(name) => map.names[name.0 as usize].clone(),
        None => kind_label(squad.kind).into(),
    };
    let given: Vec<_> = story.triggers.iter().flat_map(|trigger| trigger.when.names_given()).flatten().collect();
    let plays =
        story.actions().filter_map(|action| if let StoryAction::Play(play) = action { Some(play) } else { None });
    let mut labels = BTreeSet::new();
    for (_, performer) in plays.flat_map(|play| &play.cast) {
        match *performer {
            // A name that a trigger gives can go to anyone.
            Performer::Unit(name) => {
                labels.extend(squads.clone().filter(|it| it.name == Some(name) || given.contains(&name)).map(label))
            }
            Performer::Prop(index) => labels.extend(map.props[index as usize].name.clone()),
        }
    }
    labels
}

/// A time in seconds, rounded up to whole ticks.
pub(super) fn ticks(key: &Key, value: Value<'_>) -> Option<Ticks> {
    Some(Ticks::from_millis((key.seconds_of(value)? * 1000.0).round() as u64))
}

pub(super) fn fixed(number: f64) -> Fx {
    Fx::from_bits((number * Fx::ONE.to_bits() as f64).round() as i64)
}

pub(super) fn heading(table: &Table<'_>) -> Heading {
    Heading::from_degrees(fixed(HEADING.number(table)))
}

fn team_number(value: Value<'_>) -> Option<Team> {
    TEAM.whole_of(value).map(|team| Team(team as u8))
}

/// The tables of a list, as many as its key allows.
pub(super) fn tables<'d>(owner: &Table<'d>, key: &Key) -> Vec<Table<'d>> {
    tables_of(&key.list(owner), key)
}

fn tables_of<'d>(entries: &[Value<'d>], key: &Key) -> Vec<Table<'d>> {
    let Shape::List(Shape::Table(format), _, limit) = key.shape else { panic!("`{}` is no list of tables", key.name) };
    if let Some(extra) = entries.get(limit) {
        extra.error("limit", format!("`{}` has {} entries, over the limit of {limit}", extra.key(), entries.len()));
    }
    entries.iter().take(limit).filter_map(|entry| format.table(*entry)).collect()
}

pub(super) fn place(value: Value<'_>, map: &Map) -> Option<FxVec2> {
    let ([x, z], [width, height]) = (value.coordinates()?, map.size);
    if !(0.0..=width.into()).contains(&x) || !(0.0..=height.into()).contains(&z) {
        value.error("off-map", format!("[{x}, {z}] is off the map, which runs from [0, 0] to [{width}, {height}]"));
        return None;
    }
    Some(FxVec2::new(fixed(x), fixed(z)))
}

impl Reader {
    /// A place on the map.
    pub(super) fn place(&self, value: Value<'_>) -> Option<FxVec2> {
        place(value, &self.map)
    }

    pub(super) fn player(&self, value: Value<'_>) -> Option<PlayerId> {
        PlayerId::new(value.name_in("player", &self.players)?)
    }

    /// A team that someone is on, and who.
    pub(super) fn team(&self, value: Value<'_>) -> Option<(Team, PlayerSet)> {
        let team = team_number(value)?;
        let players = self.map.team(team);
        if players.is_empty() {
            value.error("unknown-name", format!("no player is on team {}", team.0));
        }
        (!players.is_empty()).then_some((team, players))
    }

    fn read_size(&mut self, root: &Table<'_>) {
        // After an error here, places are checked against the largest map.
        self.map.size = [MAX_MAP_SIDE; 2];
        let Some((value, sides)) = SIZE.get(root).and_then(|size| Some((size, size.list()?))) else { return };
        if sides.len() != 2 {
            return value.error("bad-value", "`size` must be two whole numbers of tiles, as in [64, 64]");
        }
        for (side, value) in self.map.size.iter_mut().zip(sides) {
            *side = SIZE.whole_of(value).map_or(MAX_MAP_SIDE, |side| side as u16);
        }
    }

    fn read_players(&mut self, root: &Table<'_>) {
        let Some((list, entries)) = PLAYERS.get(root).and_then(|list| Some((list, list.list()?))) else { return };
        let mut humans = 0;
        for player in tables_of(&entries, &PLAYERS) {
            let team = TEAM.get(&player).and_then(team_number).unwrap_or(Team(0));
            let gold = GOLD.whole(&player) as u32;
            let is_computer = COMPUTER.flag(&player);
            humans += usize::from(!is_computer);
            let Some((value, name)) = PLAYER_NAME.get(&player).and_then(|name| Some((name, name.name()?))) else {
                continue;
            };
            if self.players.insert(&name) < self.seats.len() {
                value.error("duplicate", format!("there is a player named `{name}` already"));
                continue;
            }
            self.seats.push(if is_computer { Seat::computer(name) } else { Seat::human(name) });
            self.map.sides.push(Side { team, gold });
        }
        if humans == 0 {
            list.error("no-player", "a map needs a player who is not a computer");
        }
    }
}
