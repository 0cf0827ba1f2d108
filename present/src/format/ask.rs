//! `ask`: a scene's question.

use intercut_sim::limits::MAX_OPTIONS;
use intercut_sim::{Decide, OptionRule, QuestionRule};

use super::draft::Draft;
use super::key::{Key, Shape, words};
use super::parts::{CONDITIONS, FILL};
use super::table::TableFormat;
use super::timeline::AT;
use crate::read::{Names, Place, Table};
use crate::scene::{Ask, Conditions, QuestionOption};
use crate::time::{Seconds, ticks};

const DECISIONS: &[(&str, Decide)] =
    &[("majority", Decide::Majority), ("first", Decide::First), ("lottery", Decide::Lottery)];

const ID: Key = Key::new("id", Shape::Text, "The name by which the game hears it.").required();
const OPTION_TEXT: Key = Key::new("text", Shape::Prose, "What the player reads.").required();
const OPTION: TableFormat = TableFormat::new("option", "an option", &[&[ID, OPTION_TEXT, FILL], CONDITIONS]);

const OPENS_AT: Key = AT
    .optional()
    .with_help("When it opens. It stays open for the rest of the scene's length at most.")
    .or_else("the end of the last line");
const TEXT: Key = Key::new("text", Shape::Prose, "The question.").required();
const OPTIONS: Key =
    Key::new("options", Shape::List(&Shape::Table(&OPTION), 2, MAX_OPTIONS), "What the players can vote for.")
        .required();
const DEFAULT: Key =
    Key::new("default", Shape::Text, "The id of the option that wins with no vote, and in a tie.").required();
const DECIDE: Key = Key::new(
    "decide",
    Shape::Word(|| words(DECISIONS)),
    "`majority` takes the most votes, `first` the first vote, and `lottery` draws one vote.",
)
.or_word("majority");
const QUESTION: TableFormat =
    TableFormat::new("question", "an `ask`", &[&[TEXT, OPENS_AT, OPTIONS, DEFAULT, DECIDE, FILL]]);

pub(super) const ASK: Key =
    Key::new("ask", Shape::Table(&QUESTION), "A question for the audience to vote on.").since_0_2();

/// A question, as far as it could be read. One with errors still stands, so that what names it raises no more.
pub(super) struct Question {
    /// Its time, and where that is written.
    pub(super) at: Option<(Seconds, Place)>,
    pub(super) rule: QuestionRule,
    pub(super) ask: Ask,
}

pub(super) fn read(scene: &Table<'_>, draft: &Draft<'_>) -> Option<Question> {
    let table = QUESTION.table(ASK.get(scene)?)?;
    let at = match OPENS_AT.get(&table) {
        Some(value) => draft.line_starts.time(value).map(|at| (at, value.place())),
        None => Some((draft.last_line_end(), table.place())),
    };
    let wording = draft.parts.wording(&TEXT, &table);
    let decide = DECIDE.choice(&table, DECISIONS);
    let (ids, options) = options(&table, draft);
    let default = DEFAULT.get(&table).filter(|_| !options.is_empty()).and_then(|value| {
        let index = value.name_in("option", &ids)?;
        if !options[index].1.is_none() {
            value.error("conflict", "the default must always be offered, so it takes no `if` or `unless`");
        }
        Some(index as u8)
    });
    let rules = options.iter().map(|(option, it)| OptionRule::new(&option.id).with_conditions(it.only_if, it.unless));
    let rule = QuestionRule::new(ticks(at.as_ref().map_or(0.0, |at| at.0)), rules, default.unwrap_or(0));
    let options = options.iter().map(|option| option.0.clone()).collect();
    let ask = Ask { wording: wording.unwrap_or_default(), options, place: table.place() };
    Some(Question { at, rule: rule.with_decide(decide.unwrap_or(Decide::Majority)), ask })
}

fn options(question: &Table<'_>, draft: &Draft<'_>) -> (Names, Vec<(QuestionOption, Conditions)>) {
    let (mut ids, mut options) = (Names::new(), Vec::new());
    for table in OPTIONS.limited_list(question).into_iter().filter_map(|option| OPTION.table(option)) {
        let wording = draft.parts.wording(&OPTION_TEXT, &table).unwrap_or_default();
        let conditions = draft.parts.conditions(&table);
        let Some((value, id)) = ID.get(&table).and_then(|value| Some((value, value.name()?))) else { continue };
        if ids.insert(&id) < options.len() {
            value.error("duplicate", format!("there is an option named `{id}` already"));
        } else {
            options
                .push((QuestionOption { index: options.len() as u8, id, wording, place: table.place() }, conditions));
        }
    }
    (ids, options)
}
