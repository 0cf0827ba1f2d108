//! A NURBS curve, by a parameter from 0 to 1.

use glam::{DVec3, DVec4, Vec3, Vec4Swizzles};

pub(crate) const MAX_DEGREE: usize = 7;
/// The steps in which the nearest point is looked for, for each control point.
const STEPS_PER_POINT: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct Nurbs {
    /// Each multiplied by its weight, which comes fourth.
    points: Vec<DVec4>,
    knots: Vec<f64>,
    degree: usize,
    /// Whether it ends where it starts, so that a camera can go round and round.
    pub(crate) is_closed: bool,
}

impl Nurbs {
    /// Without knots, they are even, and the curve starts and ends on its outer points. It says what is wrong, if anything.
    pub(crate) fn new(
        points: &[DVec3],
        weights: Option<Vec<f64>>,
        degree: Option<usize>,
        knots: Option<Vec<f64>>,
    ) -> Result<Self, String> {
        let count = points.len();
        let degree = degree.unwrap_or(points.len().saturating_sub(1).clamp(1, 3));
        if count <= degree {
            return Err(format!("a curve of degree {degree} needs at least {} points, and has {count}", degree + 1));
        }
        let weights = weights.unwrap_or(vec![1.0; count]);
        let knots = knots.unwrap_or_else(|| {
            (0..=count + degree).map(|index| (index.clamp(degree, count) - degree) as f64).collect()
        });
        let points: Vec<_> = points.iter().zip(&weights).map(|(point, weight)| point.extend(1.0) * *weight).collect();
        if weights.len() != count || knots.len() != count + degree + 1 {
            return Err(format!(
                "{count} points of degree {degree} need {count} weights and {} knots",
                count + degree + 1
            ));
        }
        let is_broken = knots[1..knots.len() - 1].windows(degree + 1).any(|run| run[0] == run[degree]);
        if !knots.is_sorted() || is_broken || knots[degree] == knots[degree + 1] || knots[count - 1] == knots[count] {
            return Err(format!(
                "the knots must never fall, and inside the curve none may come more than {degree} times"
            ));
        }
        let mut curve = Self { points, knots, degree, is_closed: false };
        if (1..=64).all(|step| curve.at(f64::from(step) / 64.0).distance(curve.at(0.0)) < 0.01) {
            return Err("the curve has no length: its points are all in one place".into());
        }
        curve.is_closed = curve.at(0.0).distance(curve.at(1.0)) < 1e-3;
        Ok(curve)
    }

    /// De Boor's algorithm.
    pub(crate) fn at(&self, along: f64) -> Vec3 {
        let degree = self.degree;
        let count = self.points.len();
        let knots = &self.knots;
        let along = if self.is_closed { along.rem_euclid(1.0) } else { along.clamp(0.0, 1.0) };
        let place = knots[degree] + (knots[count] - knots[degree]) * along;
        let first = knots.partition_point(|knot| *knot <= place).clamp(degree + 1, count) - 1 - degree;
        let mut points = [DVec4::ZERO; MAX_DEGREE + 1];
        points[..=degree].copy_from_slice(&self.points[first..=first + degree]);
        for (round, index) in (1..=degree).flat_map(|round| (round..=degree).rev().map(move |index| (round, index))) {
            let low = knots[first + index];
            let high = knots[first + index + degree + 1 - round];
            points[index] = points[index - 1].lerp(points[index], (place - low) / (high - low));
        }
        (points[degree].xyz() / points[degree].w).as_vec3()
    }

    /// Where it comes nearest to a point. From a last answer it only walks downhill, so it never leaps to another arm.
    pub(crate) fn nearest(&self, point: Vec3, last: Option<f64>) -> f64 {
        let steps = self.points.len() * STEPS_PER_POINT;
        let distance = |along: f64| self.at(along).as_dvec3().distance_squared(point.as_dvec3());
        let step = 1.0 / steps as f64;
        let anywhere = || {
            (0..=steps)
                .map(|index| index as f64 * step)
                .min_by(|a, b| distance(*a).total_cmp(&distance(*b)))
                .unwrap_or(0.0)
        };
        let mut best = last.unwrap_or_else(anywhere);
        for stride in (0..10).flat_map(|halvings| [step, -step].map(|stride| stride / f64::from(1 << halvings))) {
            for _ in 0..STEPS_PER_POINT {
                if distance(best + stride) >= distance(best) {
                    break;
                }
                best += stride;
            }
        }
        if self.is_closed { best } else { best.clamp(0.0, 1.0) }
    }
}
