//! `time`: a curve for a shot's own clock.

use std::time::Duration;

use crate::format::key::{Key, Shape, words};
use crate::format::table::TableFormat;
use crate::read::Value;
use crate::{Pacing, TimeCurve};

const KIND: Key = Key::new("kind", Shape::Word(|| words(Pacing::NAMED)), "How it spends the time.").required();
const AMOUNT: Key = Key::new("amount", Shape::Number(0.0, TimeCurve::MAX_AMOUNT), "How strong it is.")
    .or_number(TimeCurve::USUAL_AMOUNT);
const STEP: Key = Key::new("step", Shape::DURATION, "The length of a stutter's step, in seconds.").or_number(0.5);
const CURVE: TableFormat = TableFormat::new("time curve", "a time curve", &[&[KIND, AMOUNT, STEP]]);

pub(in crate::format) const TIME: Key =
    Key::new("time", Shape::Either(&[KIND.shape, Shape::Table(&CURVE)]), "A curve that re-times the shot's own clock.")
        .or_word("linear");

/// A curve's name, or a table with its `kind`.
pub(in crate::format) fn read(value: Value<'_>) -> Option<TimeCurve> {
    if value.is_text() {
        return TimeCurve::new(value.choice(Pacing::NAMED)?, AMOUNT.default_number());
    }
    let table = CURVE.table(value)?;
    let amount = AMOUNT.number(&table);
    let step = STEP.seconds(&table).map_or(STEP.default_number(), |(_, step)| step);
    Some(TimeCurve::new(KIND.choice(&table, Pacing::NAMED)?, amount)?.with_step(Duration::from_secs_f64(step)))
}
