//! A map's triggers, and what sets them off.

use intercut_present::format::{Among, Key, Shape, TableFormat, words};
use intercut_present::read::{Names, Table, Value};
use intercut_sim::skirmish::story::{Story, StoryTrigger, StoryWhen};
use intercut_sim::skirmish::{MAX_TRIGGERS, When};
use intercut_sim::{EndReason, PlayerSet, Ticks};
use intercut_tools::game::{Condition, TriggerFormat};

use super::actions::ACTIONS;
use super::kinded::Kinded;
use super::land::REGION;
use super::reader::{Reader, TEAM, WAIT, tables, ticks};

const TIME: Key = Key::new(
    "time",
    WAIT,
    "It fires when so many seconds have passed. With `repeat`, it fires each time that they have again.",
)
.required()
.with_example(1.0);
const ON_TIME: TableFormat = TableFormat::new("when time", "a `time`", &[&[TIME]]);

const ENTERS: Key =
    Key::new("enters", Shape::Name(Among::Regions), "It fires when a unit walks into this region, or appears in it.")
        .required();
const OWNER: Key = Key::new("owner", Shape::Name(Among::Players), "Only this player's units count.");
const OF_TEAM: Key = TEAM.optional().with_help("Only this team's units count.").with_example(1.0);
const CALL_IT: Key = Key::new("as", Shape::Text, "A name for the unit that came.");
const ON_ENTERING: TableFormat = TableFormat::new("when enters", "an `enters`", &[&[ENTERS, OWNER, OF_TEAM, CALL_IT]]);

const DIES: Key =
    Key::new("dies", Shape::Name(Among::Units), "It fires when this unit dies, or the last of this group.").required();
const FALLEN: Key = CALL_IT.with_help("A name for the one who fell.").since_0_2();
const KILLER: Key =
    Key::new("killer", Shape::Text, "A name for the one who struck. After a `kill`, it means nobody.").since_0_2();
const EACH: Key = Key::new("each", Shape::Flag, "Whether it fires for each member of a group, even without `repeat`.")
    .or_flag(false)
    .since_0_2();
const ON_DEATH: TableFormat = TableFormat::new("when dies", "a `dies`", &[&[DIES, FALLEN, KILLER, EACH]]);

const BEAT: Key =
    Key::new("beat", Shape::Name(Among::Beats), "It fires when a beat of this name comes, which no skip can prevent.")
        .required()
        .since_0_2();
const OF_SCENE: Key = Key::new("scene", Shape::Name(Among::Scenes), "Only this scene's beat counts.");
const ON_BEAT: TableFormat = TableFormat::new("when beat", "a `beat`", &[&[BEAT, OF_SCENE]]);

const ANSWERED: Key =
    Key::new("answered", Shape::Name(Among::Questions), "It fires when this scene's question is decided.")
        .required()
        .since_0_2();
const OPTION: Key = Key::new("option", Shape::Text, "Only this answer counts.");
const ON_ANSWER: TableFormat = TableFormat::new("when answered", "an `answered`", &[&[ANSWERED, OPTION]]);

const REASONS: [EndReason; 6] = [
    EndReason::PlayedOut,
    EndReason::Skipped,
    EndReason::Replaced,
    EndReason::Stopped,
    EndReason::Answered,
    EndReason::Expired,
];
const SCENE_ENDED: Key = Key::new(
    "scene_ended",
    Shape::Name(Among::Scenes),
    "It fires when a playing of this scene ends, on that very tick.",
)
.required();
const REASON: Key = Key::new(
    "reason",
    Shape::Word(|| words(&REASONS.map(|reason| (reason.name(), ())))),
    "Only this end counts. Leave it out, so that a skip changes nothing.",
);
const ON_ENDING: TableFormat = TableFormat::new("when scene_ended", "a `scene_ended`", &[&[SCENE_ENDED, REASON]]);

const CONDITIONS: &[Shape] = &[
    Shape::Table(&ON_TIME),
    Shape::Table(&ON_ENTERING),
    Shape::Table(&ON_DEATH),
    Shape::Table(&ON_ENDING),
    Shape::Table(&ON_BEAT),
    Shape::Table(&ON_ANSWER),
];
const WHEN: Key = Key::new("when", Shape::Either(CONDITIONS), "What sets it off.").required();
const DO: Key =
    Key::new("do", Shape::List(&Shape::Either(ACTIONS), 0, usize::MAX), "What it does, in order.").required();
const NAME: Key = Key::new("name", Shape::Text, "What warnings call it.").or_else("its number");
const REPEAT: Key = Key::new("repeat", Shape::Flag, "Whether it can fire more than once.").or_flag(false);
const AFTER: Key = Key::new("after", WAIT, "Its actions come so many seconds later, unless there is a result by then.")
    .or_number(0.0)
    .since_0_2();
const TRIGGER: TableFormat = TableFormat::new("trigger", "a trigger", &[&[WHEN, DO, NAME, REPEAT, AFTER]]);
pub(super) const TRIGGERS: Key = Key::new(
    "triggers",
    Shape::List(&Shape::Table(&TRIGGER), 0, MAX_TRIGGERS),
    "What happens when, in the order in which it fires.",
);

pub(crate) const FOR_EDITOR: TriggerFormat = TriggerFormat {
    conditions: &[
        Condition { format: &ON_TIME, title: "At a time", summary: "at {} s" },
        Condition { format: &ON_ENTERING, title: "When a unit enters a region", summary: "a unit enters {}" },
        Condition { format: &ON_DEATH, title: "When a unit dies", summary: "{} dies" },
        Condition { format: &ON_ENDING, title: "When another scene ends", summary: "scene {} ends" },
        Condition { format: &ON_BEAT, title: "When a beat comes", summary: "at the beat {}" },
        Condition { format: &ON_ANSWER, title: "When a question is answered", summary: "{} is answered" },
    ],
    play: super::play::OPTIONS,
    region: &REGION,
    actions: ACTIONS,
};

/// A trigger whose shape is checked, and whose names are declared.
pub(super) struct Draft<'d> {
    table: Table<'d>,
    when: Option<Kinded<'d>>,
    actions: Vec<Kinded<'d>>,
}

impl Reader {
    /// The first pass. Scenes and earlier triggers may use a name that a later trigger gives.
    pub(super) fn declare_triggers<'d>(&mut self, root: &Table<'d>) -> Vec<Draft<'d>> {
        let mut drafts = Vec::new();
        for table in tables(root, &TRIGGERS) {
            let when = WHEN.get(&table).and_then(|when| Kinded::read(when, "`when`", CONDITIONS));
            for name in when.iter().flat_map(|when| [CALL_IT, KILLER].map(|key| key.get(&when.table))).flatten() {
                self.declare(name);
            }
            let actions = DO.list(&table).into_iter().filter_map(|action| self.declare_action(action)).collect();
            drafts.push(Draft { table, when, actions });
        }
        drafts
    }

    pub(super) fn read_triggers(&self, drafts: &[Draft<'_>]) -> Story {
        let triggers = drafts.iter().zip(1..).filter_map(|(draft, number)| {
            let label =
                NAME.get(&draft.table).and_then(|name| name.name()).unwrap_or_else(|| format!("trigger {number}"));
            let repeat = REPEAT.flag(&draft.table);
            let actions = draft.actions.iter().filter_map(|action| self.action(action)).collect();
            let after = AFTER.get(&draft.table).and_then(|after| ticks(&AFTER, after)).unwrap_or(Ticks::ZERO);
            Some(StoryTrigger {
                label,
                when: self.when(draft.when.as_ref()?)?,
                repeat,
                forced_on: None,
                after,
                actions,
            })
        });
        Story { triggers: triggers.collect() }
    }

    fn when(&self, Kinded { kind, value, table }: &Kinded<'_>) -> Option<StoryWhen> {
        Some(StoryWhen::Basic(match *kind {
            "time" => When::Time(ticks(&TIME, *value)?),
            "enters" => {
                let region = value.name_in("region", &self.regions).and_then(|index| self.region_bounds[index]);
                let owner =
                    OWNER.get(table).and_then(|owner| self.player(owner)).map_or(PlayerSet::ALL, PlayerSet::from);
                let team = OF_TEAM.get(table).and_then(|team| self.team(team)).map_or(PlayerSet::ALL, |team| team.1);
                if (owner & team).is_empty() {
                    table.error("conflict", "this `owner` is not on this `team`, so nobody could set the trigger off");
                }
                When::Enters { region: region?, owners: owner & team, call_it: self.declared(table, &CALL_IT) }
            }
            "dies" => {
                let (each, call_it, killer) =
                    (EACH.flag(table), self.declared(table, &FALLEN), self.declared(table, &KILLER));
                if let Some(value) = KILLER.get(table).filter(|_| killer.is_some() && killer == call_it) {
                    value.error("duplicate", "`as` and `killer` need a name each");
                }
                let name = self.unit_name(*value)?;
                if each || call_it.or(killer).is_some() {
                    return Some(StoryWhen::Dies { name, each, call_it, killer });
                }
                When::Dies(name)
            }
            "beat" => return self.beat(*value, table),
            "answered" => return self.answered(*value, table),
            "scene_ended" => {
                let reason = REASON.choice(table, &REASONS.map(|reason| (reason.name(), reason)));
                let scene = self.scene(*value)?;
                let asks = scene.question().is_some();
                let why_not = match reason {
                    Some(EndReason::PlayedOut | EndReason::Skipped) if asks => {
                        Some("it has a question, and ends as `answered`")
                    }
                    Some(EndReason::Answered) if !asks => Some("it has no question"),
                    _ => None,
                };
                if let Some((value, why_not)) = REASON.get(table).zip(why_not) {
                    value.error("conflict", format!("scene `{}` never ends for this reason: {why_not}", scene.id()));
                }
                When::SceneEnded { scene: scene.id().into(), reason }
            }
            other => unreachable!("`{other}` is among the conditions, and has no reader"),
        }))
    }

    fn beat(&self, name: Value<'_>, table: &Table<'_>) -> Option<StoryWhen> {
        let scene = match OF_SCENE.get(table) {
            Some(id) => Some(self.scene(id)?),
            None => None,
        };
        let rules = self.scene_rules.iter().filter(|rule| scene.is_none_or(|scene| scene.id() == rule.id()));
        let beats: Vec<&str> = rules.flat_map(|rule| rule.beats()).map(|beat| beat.name()).collect();
        let known: Names = beats.iter().collect();
        let index =
            name.name_in(&scene.map_or("beat".into(), |scene| format!("beat of scene `{}`", scene.id())), &known)?;
        let spelling = &known.spellings()[index];
        // The game compares names exactly, and would hear only one spelling.
        if let Some(other) = beats.iter().find(|other| known.find(other) == Some(index) && *other != spelling) {
            name.error(
                "conflict",
                format!("this beat is spelt both `{spelling}` and `{other}` in the scenes. Spell it one way"),
            );
        }
        Some(StoryWhen::Beat { name: spelling.clone(), scene: scene.map(|scene| scene.id().into()) })
    }

    fn answered(&self, id: Value<'_>, table: &Table<'_>) -> Option<StoryWhen> {
        let scene = self.scene(id)?;
        let Some(question) = scene.question() else {
            id.error("conflict", format!("scene `{}` has no `ask`, so it is never answered", scene.id()));
            return None;
        };
        let known: Names = question.options().iter().map(|option| option.id()).collect();
        let option = match OPTION.get(table) {
            Some(option) => Some(option.name_in(&format!("option of scene `{}`", scene.id()), &known)?),
            None => None,
        };
        Some(StoryWhen::Answered {
            scene: scene.id().into(),
            option: option.map(|index| known.spellings()[index].clone()),
        })
    }
}
