//! The cubic through timed keys that every keyed value follows.

use std::ops::{Add, Mul, Sub};

use crate::Seconds;

/// A number or a point.
pub(crate) trait Blendable:
    Copy + PartialEq + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
}
impl<T: Copy + PartialEq + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Blendable for T {}

/// A Hermite spline whose knots are its keys' own times. Before its first key and after its last it holds still.
#[derive(Clone, Debug)]
pub(crate) struct Curve<T> {
    /// A loop ends with its first key again, one period on.
    knots: Vec<Knot<T>>,
    period: Option<Seconds>,
}

#[derive(Clone, Copy, Debug)]
struct Knot<T> {
    at: Seconds,
    value: T,
    /// Change per second.
    tangent: T,
}

impl<T: Blendable> Curve<T> {
    /// There must be a key, the times must rise, and a period must be longer than they span.
    pub(crate) fn new(keys: &[(Seconds, T)], period: Option<Seconds>) -> Self {
        let (first, last) = (keys[0], keys[keys.len() - 1]);
        let knot = |(index, &(at, value)): (usize, &(Seconds, T))| {
            let before =
                index.checked_sub(1).map(|index| keys[index]).or(period.map(|period| (last.0 - period, last.1)));
            let after = keys.get(index + 1).copied().or(period.map(|period| (first.0 + period, first.1)));
            // A hold must not drift.
            let holds = [before, after].iter().flatten().any(|neighbour| neighbour.1 == value);
            let before = before.unwrap_or((at, value));
            let after = after.unwrap_or((at, value));
            let per_second = if holds || after.0 <= before.0 { 0.0 } else { (after.0 - before.0).recip() };
            Knot { at, value, tangent: (after.1 - before.1) * per_second as f32 }
        };
        let mut knots: Vec<_> = keys.iter().enumerate().map(knot).collect();
        knots.extend(period.map(|period| Knot { at: first.0 + period, ..knots[0] }));
        Self { knots, period }
    }

    #[inline]
    pub(crate) fn at(&self, time: Seconds) -> T {
        let start = self.knots[0].at;
        let time = self.period.map_or(time, |period| start + (time - start).rem_euclid(period));
        let next = self.knots.partition_point(|knot| knot.at <= time);
        let from = &self.knots[next.saturating_sub(1)];
        let Some(to) = self.knots.get(next).filter(|_| next > 0) else { return from.value };
        let span = (to.at - from.at) as f32;
        let s = (time - from.at) as f32 / span;
        let bend = from.tangent * (1.0 - s) - to.tangent * s;
        from.value + (to.value - from.value) * smooth(s) + bend * (s * (1.0 - s) * span)
    }
}

impl<T: Copy> Curve<T> {
    /// The times of its keys.
    pub(crate) fn times(&self) -> Vec<Seconds> {
        self.knots[..self.knots.len() - usize::from(self.period.is_some())].iter().map(|knot| knot.at).collect()
    }

    /// Joins it to a curve whose keys have the same times, so that one look-up serves both.
    pub(crate) fn zip<U: Copy, V>(self, other: Curve<U>, join: impl Fn(T, U) -> V) -> Curve<V> {
        let knots = self.knots.iter().zip(other.knots).map(|(first, second)| Knot {
            at: first.at,
            value: join(first.value, second.value),
            tangent: join(first.tangent, second.tangent),
        });
        Curve { knots: knots.collect(), period: self.period }
    }
}

/// Goes from 0 to 1 as `share` does, and starts and ends at rest.
pub(crate) fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
