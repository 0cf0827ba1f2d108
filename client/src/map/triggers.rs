//! A map's triggers.

use std::time::Duration;

use intercut_present::read::{Table, Value};
use intercut_sim::skirmish::{Action, Command, MAX_PATROL_STOPS, MAX_TRIGGERS, Name, Trigger, When};
use intercut_sim::{EndReason, PlayerSet, Ticks};

use super::land::UNIT_KEYS;
use super::reader::{Reader, gold, tables};

/// A trigger waits at most a year.
const LONGEST_WAIT: Duration = Duration::from_secs(365 * 24 * 3600);

/// Each kind of table: what errors call it, and its keys, of which the first gives the kind.
type Kinds = [(&'static str, &'static [&'static str])];

const WHEN: &Kinds = &[
    ("a `time`", &["time"]),
    ("an `enters`", &["enters", "owner", "team", "as"]),
    ("a `dies`", &["dies"]),
    ("a `scene_ended`", &["scene_ended", "reason"]),
];
const ACTIONS: &Kinds = &[
    ("a `spawn`", &["spawn"]),
    ("an `order`", &["order", "move", "attack", "patrol"]),
    ("a `give`", &["give", "gold"]),
    ("a `play`", &["play", "audience", "team", "protect"]),
    ("a `stop`", &["stop"]),
    ("a `win`", &["win"]),
];

/// A table that one of its keys gives a kind to.
struct Kinded<'d> {
    kind: &'static str,
    value: Value<'d>,
    table: Table<'d>,
}

impl<'d> Kinded<'d> {
    fn read(value: Value<'d>, what: &'static str, kinds: &Kinds) -> Option<Self> {
        let table = value.table()?;
        let leads: Vec<_> = kinds.iter().map(|(_, keys)| keys[0]).collect();
        let table = match kinds.iter().filter(|(_, keys)| table.get(keys[0]).is_some()).collect::<Vec<_>>()[..] {
            [(what, keys)] => table.expecting(what, keys),
            _ => table.expecting(what, &kinds.iter().flat_map(|(_, keys)| keys.iter().copied()).collect::<Vec<_>>()),
        };
        let (kind, value) = table.one_of(&leads)?;
        Some(Self { kind, value, table })
    }
}

/// A trigger whose shape is checked, and whose names are declared.
pub(super) struct Draft<'d> {
    table: Table<'d>,
    when: Option<Kinded<'d>>,
    actions: Vec<Kinded<'d>>,
}

impl Reader {
    /// The first pass. Scenes and earlier triggers may use a name that a later trigger gives.
    pub(super) fn declare_triggers<'d>(&mut self, root: &Table<'d>) -> Vec<Draft<'d>> {
        let triggers = tables(&root.list("triggers"), MAX_TRIGGERS, "a trigger", &["when", "do", "name", "repeat"]);
        let draft = |table: Table<'d>| {
            let when = table.require("when").and_then(|when| Kinded::read(when, "`when`", WHEN));
            let actions = table.require("do").and_then(|actions| actions.list()).unwrap_or_default();
            let mut actions: Vec<_> =
                actions.into_iter().filter_map(|action| Kinded::read(action, "an action", ACTIONS)).collect();
            when.as_ref().and_then(|when| when.table.get("as")).inspect(|name| self.declare(*name));
            actions.retain_mut(|action| {
                let Some(unit) = (action.kind == "spawn").then(|| action.value.table()) else { return true };
                let Some(unit) = unit.map(|unit| unit.expecting("a unit", UNIT_KEYS)) else { return false };
                unit.get("name").inspect(|name| self.declare(*name));
                action.table = unit;
                true
            });
            Draft { table, when, actions }
        };
        triggers.into_iter().map(draft).collect()
    }

    pub(super) fn read_triggers(&mut self, drafts: &[Draft<'_>]) {
        let triggers = drafts.iter().zip(1..).filter_map(|(draft, number)| {
            let label =
                draft.table.get("name").and_then(|name| name.name()).unwrap_or_else(|| format!("trigger {number}"));
            let repeat = draft.table.get("repeat").and_then(|repeat| repeat.flag()).unwrap_or(false);
            let actions = draft.actions.iter().filter_map(|action| self.action(action)).collect();
            Some(Trigger { label, when: self.when(draft.when.as_ref()?)?, repeat, forced_on: None, actions })
        });
        self.map.triggers = triggers.collect();
    }

    fn when(&self, Kinded { kind, value, table }: &Kinded<'_>) -> Option<When> {
        Some(match *kind {
            "time" => When::Time(Ticks::from_millis(value.seconds(LONGEST_WAIT)?.as_millis() as u64)),
            "enters" => {
                let region = value.name_in("region", &self.regions).and_then(|index| self.region_bounds[index]);
                let owner =
                    table.get("owner").and_then(|owner| self.player(owner)).map_or(PlayerSet::ALL, PlayerSet::from);
                let team = table.get("team").and_then(|team| self.team(team)).map_or(PlayerSet::ALL, |team| team.1);
                if (owner & team).is_empty() {
                    table.error("conflict", "this `owner` is not on this `team`, so nobody could set the trigger off");
                }
                When::Enters { region: region?, owners: owner & team, call_it: self.declared(table, "as") }
            }
            "dies" => When::Dies(self.unit_name(*value)?),
            _ => {
                let reasons = [EndReason::PlayedOut, EndReason::Skipped, EndReason::Replaced, EndReason::Stopped];
                let reason = table.get("reason").and_then(|reason| reason.choice(&reasons.map(|it| (it.name(), it))));
                When::SceneEnded { scene: self.scene(*value)?, reason }
            }
        })
    }

    fn action(&self, Kinded { kind, value, table }: &Kinded<'_>) -> Option<Action> {
        Some(match *kind {
            "spawn" => Action::Spawn(self.squad(table)?),
            "order" => {
                let (who, command) = (self.unit_name(*value), self.command(table));
                Action::Order(who?, command?)
            }
            "give" => {
                let (player, gold) = (self.player(*value), table.require("gold").and_then(gold));
                Action::Give(player?, gold?)
            }
            "play" => {
                let protect = table.get("protect").and_then(|protect| protect.flag()).unwrap_or(false);
                let (scene, audience) = (self.scene(*value), self.audience(table));
                Action::Play { scene: scene?, audience: audience?, protect }
            }
            "stop" => Action::Stop(self.scene(*value)?),
            _ => Action::Win(self.team(*value)?.0),
        })
    }

    fn command(&self, table: &Table<'_>) -> Option<Command> {
        match table.one_of(&["move", "attack", "patrol"])? {
            ("move", to) => self.place(to).map(Command::Move),
            ("attack", to) => self.place(to).map(Command::Attack),
            (_, list) => {
                let stops = list.list()?;
                if !(1..=MAX_PATROL_STOPS).contains(&stops.len()) {
                    list.error(
                        "limit",
                        format!("a patrol has from 1 to {MAX_PATROL_STOPS} stops, as in [[10, 10], [20, 10]]"),
                    );
                }
                Some(Command::Patrol(stops.into_iter().filter_map(|stop| self.place(stop)).collect()))
            }
        }
    }

    fn audience(&self, table: &Table<'_>) -> Option<PlayerSet> {
        if table.get("audience").or(table.get("team")).is_none() {
            return Some(PlayerSet::ALL);
        }
        let (key, value) = table.one_of(&["audience", "team"])?;
        let players: PlayerSet = match key {
            "team" => self.team(value)?.1,
            _ => {
                let names = if value.is_text() { vec![value] } else { value.list()? };
                names
                    .into_iter()
                    .map(|name| self.player(name))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .collect::<Option<_>>()?
            }
        };
        if !players.iter().any(|player| self.seats[player.index()].is_human()) {
            value.error("no-player", "nobody would see this scene: its audience has no human player");
        }
        Some(players)
    }

    fn unit_name(&self, value: Value<'_>) -> Option<Name> {
        value.name_in("unit", &self.units).map(|index| Name(index as u32))
    }

    fn scene(&self, value: Value<'_>) -> Option<String> {
        value.name_in("scene", &self.scenes).map(|index| self.scenes.spellings()[index].clone())
    }
}
