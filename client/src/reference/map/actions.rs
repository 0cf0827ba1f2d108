//! What a trigger does.

use intercut_present::format::{Among, Key, Shape, TableFormat};
use intercut_present::read::{Table, Value};
use intercut_sim::SceneRule;
use intercut_sim::skirmish::story::StoryAction;
use intercut_sim::skirmish::{Action, Command, MAX_PATROL_STOPS, Name};

use super::kinded::Kinded;
use super::land::{UNIT, UNIT_NAME};
use super::play;
use super::reader::{GOLD, Reader, TEAM};

const SPAWN: Key = Key::new("spawn", Shape::Table(&UNIT), "It adds these units.").required();

const ORDER: Key =
    Key::new("order", Shape::Name(Among::Units), "It commands this unit or group, with one of the other three keys.")
        .required();
const MOVE: Key = Key::new("move", Shape::Place, "They go there, past any enemy.").suggested();
const ATTACK: Key = Key::new("attack", Shape::Place, "They go there, fighting whoever comes in sight.");
const PATROL: Key = Key::new(
    "patrol",
    Shape::List(&Shape::Place, 1, MAX_PATROL_STOPS),
    "They go round these stops. With one, they go there and back.",
);

const GIVE: Key = Key::new("give", Shape::Name(Among::Players), "It pays this player.").required();
const AMOUNT: Key = Key::new(GOLD.name, GOLD.shape, "How much.").required();

const KILL: Key = Key::new("kill", Shape::Name(Among::Units), "This unit or group dies, which sets off `dies`.")
    .required()
    .since_0_2();
const REMOVE: Key =
    Key::new("remove", Shape::Name(Among::Units), "This unit or group is gone without dying.").required().since_0_2();
const STOP: Key = Key::new("stop", Shape::Name(Among::Scenes), "It ends every playing of this scene.").required();
const WIN: Key = Key::new("win", TEAM.shape, "It fixes the result for this team, and stops all fighting.").required();

pub(super) const ACTIONS: &[Shape] = &[
    Shape::Table(&TableFormat::new("do spawn", "a `spawn`", &[&[SPAWN]])),
    Shape::Table(&TableFormat::new("do order", "an `order`", &[&[ORDER, MOVE, ATTACK, PATROL]])),
    Shape::Table(&TableFormat::new("do give", "a `give`", &[&[GIVE, AMOUNT]])),
    Shape::Table(&play::FORMAT),
    Shape::Table(&TableFormat::new("do stop", "a `stop`", &[&[STOP]])),
    Shape::Table(&TableFormat::new("do win", "a `win`", &[&[WIN]])),
    Shape::Table(&TableFormat::new("do kill", "a `kill`", &[&[KILL]])),
    Shape::Table(&TableFormat::new("do remove", "a `remove`", &[&[REMOVE]])),
];

impl Reader {
    /// Checks an action's shape, and declares the name that it gives. A spawn's table is then that of its units.
    pub(super) fn declare_action<'d>(&mut self, value: Value<'d>) -> Option<Kinded<'d>> {
        let mut action = Kinded::read(value, "an action", ACTIONS)?;
        if action.kind == SPAWN.name {
            action.table = UNIT.table(action.value)?;
            if let Some(name) = UNIT_NAME.get(&action.table) {
                self.declare(name);
            }
        }
        Some(action)
    }

    pub(super) fn action(&self, Kinded { kind, value, table }: &Kinded<'_>) -> Option<StoryAction> {
        Some(StoryAction::Basic(match *kind {
            "spawn" => Action::Spawn(self.squad(table)?),
            "order" => {
                let (who, command) = (self.unit_name(*value), self.command(table));
                Action::Order(who?, command?)
            }
            "give" => {
                let (player, gold) = (self.player(*value), AMOUNT.given_whole(table));
                Action::Give(player?, gold? as u32)
            }
            "play" => return self.play(*value, table),
            "kill" => return self.unit_name(*value).map(StoryAction::Kill),
            "remove" => return self.unit_name(*value).map(StoryAction::Remove),
            "stop" => Action::Stop(self.scene(*value)?.id().into()),
            "win" => Action::Win(self.team(*value)?.0),
            other => unreachable!("`{other}` is among the actions, and has no reader"),
        }))
    }

    fn command(&self, table: &Table<'_>) -> Option<Command> {
        match table.one_of(&[MOVE.name, ATTACK.name, PATROL.name])? {
            ("move", to) => self.place(to).map(Command::Move),
            ("attack", to) => self.place(to).map(Command::Attack),
            (_, list) => {
                let stops = list.list()?;
                if !PATROL.count().contains(&stops.len()) {
                    list.error(
                        "limit",
                        format!("a patrol has from 1 to {MAX_PATROL_STOPS} stops, as in [[10, 10], [20, 10]]"),
                    );
                }
                Some(Command::Patrol(stops.into_iter().filter_map(|stop| self.place(stop)).collect()))
            }
        }
    }

    pub(super) fn unit_name(&self, value: Value<'_>) -> Option<Name> {
        value.name_in("unit", &self.units).map(|index| Name(index as u32))
    }

    pub(super) fn scene(&self, value: Value<'_>) -> Option<&SceneRule> {
        value.name_in("scene", &self.scenes).map(|index| &self.scene_rules[index])
    }
}
