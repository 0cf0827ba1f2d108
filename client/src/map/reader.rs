//! The top of a map file, its players, and what the other parts share.

use std::io;
use std::ops::RangeInclusive;

use intercut_present::SceneReader;
use intercut_present::read::{Document, Names, Source, Table, Value};
use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::skirmish::{MAX_MAP_SIDE, Map, Region, Side, Skirmish, Team};
use intercut_sim::{Fx, FxVec2, Heading, PlayerId, PlayerSet, Scenario, Seat};

use super::{LoadError, LoadedMap};

const FORMAT: u64 = 1;
const KEYS: &[&str] = &[
    "format",
    "name",
    "size",
    "seed",
    "language",
    "translations",
    "players",
    "units",
    "props",
    "hills",
    "hints",
    "regions",
    "triggers",
    "scenes",
];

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
    pub(super) scenes: Names,
}

pub(crate) fn read(source: &Source, open: impl FnMut(&str) -> io::Result<Source>) -> Result<LoadedMap, LoadError> {
    let document = Document::parse(source);
    let root = document.root();
    if let Some(format) =
        root.get("format").filter(|format| format.whole_in(1..=u32::MAX.into()).is_some_and(|it| it > FORMAT))
    {
        format.error("bad-value", format!("this build reads maps of format {FORMAT}: use a newer Intercut"));
        return Err(document.finish().into());
    }
    let root = root.expecting("a map", KEYS);
    root.require("format");
    let name = root.require("name").and_then(|name| name.text()).unwrap_or_default();
    let seed = root.get("seed").and_then(|seed| seed.whole_in(0..=u64::MAX)).unwrap_or(0);

    let mut reader = Reader::default();
    reader.read_size(&root);
    reader.read_players(&root);
    reader.read_land(&root);
    let hints = super::hints::read(&root, &reader.map);
    let triggers = reader.declare_triggers(&root);
    reader.map.names = reader.units.spellings().to_vec();
    let cast: Names = reader.units.spellings().iter().chain(reader.props.spellings()).collect();
    let scenes = SceneReader::new().with_cast(cast.clone()).with_files(open).read(&document);
    reader.scenes = scenes.iter().map(|scene| scene.id()).collect();
    reader.read_triggers(&triggers);
    let findings = document.finish();
    if !findings.is_empty() {
        return Err(findings.into());
    }

    let scenario = Scenario::new::<Skirmish>(&reader.map)?.with_seed(seed);
    let scenario = reader.seats.into_iter().fold(scenario, Scenario::with_seat);
    let scenario = scenario.with_scenes(scenes.rules());
    Ok(LoadedMap { hints, units: reader.map.names, ..LoadedMap::new(name, scenario, scenes, cast) })
}

pub(super) fn fixed(number: f64) -> Fx {
    Fx::from_bits((number * Fx::ONE.to_bits() as f64).round() as i64)
}

pub(super) fn length(value: Value<'_>, range: RangeInclusive<f64>) -> Option<Fx> {
    value.number_in(range).map(fixed)
}

pub(super) fn heading(table: &Table<'_>) -> Heading {
    table
        .get("heading")
        .and_then(|heading| length(heading, -3600.0..=3600.0))
        .map_or(Heading::NORTH, Heading::from_degrees)
}

pub(super) fn team_number(value: Value<'_>) -> Option<Team> {
    value.whole_in(0..=u8::MAX.into()).map(|team| Team(team as u8))
}

pub(super) fn gold(value: Value<'_>) -> Option<u32> {
    value.whole_in(0..=u32::MAX.into()).map(|gold| gold as u32)
}

/// The tables of a list that may hold at most `limit`.
pub(super) fn tables<'d>(entries: &[Value<'d>], limit: usize, what: &'d str, keys: &[&str]) -> Vec<Table<'d>> {
    if let Some(extra) = entries.get(limit) {
        extra.error("limit", format!("`{}` has {} entries, over the limit of {limit}", extra.key(), entries.len()));
    }
    entries.iter().take(limit).filter_map(Value::table).map(|table| table.expecting(what, keys)).collect()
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
        let Some((value, sides)) = root.require("size").and_then(|size| Some((size, size.list()?))) else { return };
        if sides.len() != 2 {
            return value.error("bad-value", "`size` must be two whole numbers of tiles, as in [64, 64]");
        }
        for (side, value) in self.map.size.iter_mut().zip(sides) {
            *side = value.whole_in(1..=MAX_MAP_SIDE.into()).map_or(MAX_MAP_SIDE, |side| side as u16);
        }
    }

    fn read_players(&mut self, root: &Table<'_>) {
        let Some((list, entries)) = root.require("players").and_then(|list| Some((list, list.list()?))) else { return };
        let mut humans = 0;
        for player in tables(&entries, MAX_PLAYERS, "a player", &["name", "team", "computer", "gold"]) {
            let team = player.require("team").and_then(team_number).unwrap_or(Team(0));
            let gold = player.get("gold").and_then(gold).unwrap_or(0);
            let is_computer = player.get("computer").and_then(|flag| flag.flag()).unwrap_or(false);
            humans += usize::from(!is_computer);
            let Some((value, name)) = player.require("name").and_then(|name| Some((name, name.name()?))) else {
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
