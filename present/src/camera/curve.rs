//! The cubic through timed keys that every keyed value follows.

use std::ops::{Add, Mul, Sub};

use crate::time::{INSTANT, Seconds};

/// A number or a point.
pub(crate) trait Blendable:
    Copy + PartialEq + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
}
impl<T: Copy + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Blendable for T {}

/// How a value goes from one key to the next. All but the first go straight there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "it is no part of the API")]
pub enum Ease {
    /// On a curve through its neighbours.
    #[default]
    Smooth,
    Linear,
    /// From rest, to rest, and both.
    In,
    Out,
    InOut,
    /// It stays, and jumps at the next key.
    Hold,
}

#[allow(missing_docs, reason = "it is no part of the API")]
impl Ease {
    pub const NAMED: &[(&str, Self)] = &[
        ("smooth", Self::Smooth),
        ("linear", Self::Linear),
        ("in", Self::In),
        ("out", Self::Out),
        ("in_out", Self::InOut),
        ("hold", Self::Hold),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// Its speeds as it sets off and as it arrives, as multiples of the mean, if those are its own.
    fn speeds(self) -> Option<[f32; 2]> {
        match self {
            Self::Smooth | Self::Hold => None,
            Self::Linear => Some([1.0, 1.0]),
            Self::In => Some([0.0, 2.0]),
            Self::Out => Some([2.0, 0.0]),
            Self::InOut => Some([0.0, 0.0]),
        }
    }
}

/// A Hermite spline whose knots are its keys' own times. Before its first key and after its last it holds still.
#[derive(Clone, Debug)]
pub(crate) struct Curve<T> {
    /// A loop ends with its first key again, one period on.
    knots: Vec<Knot<T>>,
    period: Option<Seconds>,
}

/// A key, and the way to the next.
#[derive(Clone, Copy, Debug)]
struct Knot<T> {
    at: Seconds,
    /// The share of the way that a second goes.
    pace: f32,
    /// The cubic's coefficients for that share, from the key's own value up.
    terms: [T; 4],
}

impl<T: Blendable> Curve<T> {
    /// There must be a key, the times must rise, and a period must be longer than they span.
    pub(crate) fn new(keys: &[(Seconds, T)], period: Option<Seconds>) -> Self {
        Self::eased(keys, |_| Ease::Smooth, period)
    }

    /// `ease_of` is asked with the index of each key.
    pub(crate) fn eased(keys: &[(Seconds, T)], ease_of: impl Fn(usize) -> Ease, period: Option<Seconds>) -> Self {
        let count = keys.len() as isize;
        let ease = |index: isize| ease_of(index.rem_euclid(count) as usize);
        let key = |index: isize| {
            let (laps, (at, value)) = (index.div_euclid(count), keys[index.rem_euclid(count) as usize]);
            if laps == 0 { Some((at, value)) } else { period.map(|period| (at + period * laps as f64, value)) }
        };
        // The two keys of the stretch that starts at one, unless that is a jump.
        let stretch = |index: isize| Some([key(index)?, key(index + 1)?]).filter(|_| ease(index) != Ease::Hold);
        let slope = |[from, to]: [(Seconds, T); 2]| (to.1 - from.1) * (to.0 - from.0).recip() as f32;
        let own_tangents = |index: isize| {
            let slope = slope(stretch(index)?);
            Some(ease(index).speeds()?.map(|speed| slope * speed))
        };
        let rest = keys[0].1 * 0.0;
        // A smooth stretch takes up the speed of an eased neighbour.
        let smooth_tangent = |index: isize| {
            let (before, after) = (stretch(index - 1), stretch(index));
            // A hold must not drift.
            let holds = [before, after].iter().flatten().any(|[from, to]| from.1 == to.1);
            let chord = before.or(after).zip(after.or(before)).map(|(first, last)| slope([first[0], last[1]]));
            let taken_up = own_tangents(index - 1).map(|it| it[1]).or(own_tangents(index).map(|it| it[0]));
            taken_up.or(chord).filter(|_| !holds).unwrap_or(rest)
        };
        let knot = |index: isize| {
            let (at, value) = key(index)?;
            let Some([_, (until, next)]) = stretch(index) else {
                return Some(Knot { at, pace: 0.0, terms: [value, rest, rest, rest] });
            };
            let (span, change) = ((until - at) as f32, next - value);
            let tangents = own_tangents(index).unwrap_or_else(|| [index, index + 1].map(smooth_tangent));
            let [start, end] = tangents.map(|tangent| tangent * span);
            let terms = [value, start, change * 3.0 - start * 2.0 - end, start + end - change * 2.0];
            Some(Knot { at, pace: span.recip(), terms })
        };
        Self { knots: (0..=count).filter_map(knot).collect(), period }
    }

    #[inline]
    pub(crate) fn at(&self, time: Seconds) -> T {
        let start = self.knots[0].at;
        let time = self.period.map_or(time, |period| start + (time - start).rem_euclid(period));
        // A frame that falls on a jump must not be rounded to before it.
        let next = self.knots.partition_point(|knot| knot.at <= time + INSTANT);
        let from = &self.knots[next.saturating_sub(1)];
        let share = ((time - from.at) as f32 * from.pace).max(0.0);
        let [value, linear, square, cube] = from.terms;
        value + (linear + (square + cube * share) * share) * share
    }
}

impl<T: Copy> Curve<T> {
    /// The times of its keys.
    pub(crate) fn times(&self) -> Vec<Seconds> {
        self.knots[..self.knots.len() - usize::from(self.period.is_some())].iter().map(|knot| knot.at).collect()
    }

    /// Joins it to a curve whose keys have the same times and eases, so that one look-up serves both.
    pub(crate) fn zip<U: Copy, V>(self, other: Curve<U>, join: impl Fn(T, U) -> V) -> Curve<V> {
        let knots = self.knots.iter().zip(other.knots).map(|(first, second)| Knot {
            at: first.at,
            pace: first.pace,
            terms: [0, 1, 2, 3].map(|power| join(first.terms[power], second.terms[power])),
        });
        Curve { knots: knots.collect(), period: self.period }
    }
}

/// Goes from 0 to 1 as `share` does, and starts and ends at rest.
pub(crate) fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
