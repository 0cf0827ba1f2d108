//! The move from one shot into the next, and its way over whatever stands between them.

use std::f32::consts::PI;

use glam::Vec3;

use super::{Filmed, Moment, ShotEvaluator, TAKES, continued_turn};
use crate::camera::action::Action;
use crate::camera::curve::smooth;
use crate::camera::focus::FocalPoint;
use crate::camera::lens::on_screen;
use crate::camera::sight::{STEEPEST, above_ground, bubble, is_inside, steepness};
use crate::camera::spring::STEP;
use crate::{Pose, Probe, Seconds, Subject};

/// The tiles by which a blocked move arches, in order.
const ARCHES: [f32; 7] = [0.0, 0.7, 1.4, 2.2, 3.2, 4.5, 7.0];
/// The steps in which a move is tried, and how near to scenery it may pass.
const STEPS: u32 = 30;
const GAP: f32 = 0.3;

/// How a move gets there. It is settled on the tick on which the move starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Route {
    /// It is this many tiles higher half way.
    Arch(f32),
    /// No arch clears what is in the way.
    Cut,
}

/// The line that both shots keep to one side of, if they share one.
fn shared_action(from: &Filmed, to: &Filmed) -> Option<Action> {
    let other = from.action?;
    to.action.filter(|it| other.ids().iter().all(|id| it.ids().contains(id)) && other.across.dot(it.across) > 0.0)
}

/// The pose `share` of the way, before the ground has its say.
fn between([from, to]: &[Filmed; 2], share: f32, arch: f32, turn: &mut Option<f32>, aspect: f32) -> Pose {
    let lift = Vec3::Y * arch * (PI * share).sin();
    match shared_action(from, to) {
        Some(action) => {
            let pose = action.swing(&from.pose, &to.pose, share, aspect);
            Pose { eye: pose.eye + lift, ..pose }
        }
        None => {
            let pose = from.pose.swung_by(continued_turn(turn, &from.pose, &to.pose), &to.pose, share);
            Pose { eye: pose.eye + lift, target: pose.target + 0.7 * lift, ..pose }
        }
    }
}

impl ShotEvaluator {
    pub(super) fn blend(&mut self, index: usize, ends: [Filmed; 2], arch: f32, moment: &Moment<'_>) -> Filmed {
        let shot = &moment.list.shots[index];
        let share = smooth(((moment.time - shot.at) / shot.blend) as f32);
        let pose = between(&ends, share, arch, &mut self.takes[index % TAKES].turn_degrees, moment.aspect);
        let pose = Pose { eye: above_ground(pose.eye, moment.stage), ..pose };
        Filmed { pose, focus: FocalPoint::pulled(ends[0].focus, ends[1].focus, share), ..ends[1] }
    }

    /// The way into a shot that blends. Both it and the one before must have been filmed on this tick.
    pub(super) fn route(&mut self, index: usize, moment: &Moment<'_>) -> Route {
        if let Some(route) = self.takes[index % TAKES].route {
            return route;
        }
        let shot = &moment.list.shots[index];
        let start = shot.at.max(moment.tick_span[0]);
        let steps: [_; STEPS as usize + 1] = std::array::from_fn(|step| {
            let time: Seconds = start + (shot.at + shot.blend - start) * step as f64 / f64::from(STEPS);
            let then = Moment { time, fraction: (time - moment.tick_span[0]) as f32 / STEP, ..*moment };
            let from = index.checked_sub(1).map_or_else(|| Filmed::own(moment.own()), |it| self.foresee(it, &then));
            let share = smooth(((time - shot.at) / shot.blend) as f32);
            ([from, self.foresee(index, &then)], share, (then.fraction - 1.0) * STEP)
        });
        // A move that starts or ends in something is as its author made it, and `check` tells them.
        let is_free = |filmed: &Filmed| moment.stage.cast(&bubble(filmed.pose.eye, GAP)).is_none();
        let can_mend = is_free(&steps[0].0[0]) && is_free(&steps[STEPS as usize].0[1]);
        let is_clear = |arch: &f32| {
            let (mut turn, mut last) = (None, None);
            steps.iter().all(|(ends, share, seconds_ahead)| {
                let pose = between(ends, *share, *arch, &mut turn, moment.aspect);
                let (wanted, eye) = (pose.eye, above_ground(pose.eye, moment.stage));
                let (last_wanted, last_eye): (Vec3, Vec3) = last.replace((wanted, eye)).unwrap_or((wanted, eye));
                // It rides over a hill, but would leap up a cliff.
                let heave = ((eye.y - wanted.y) - (last_eye.y - last_wanted.y)).abs();
                let meets_cliff = heave > 0.5 + 1.5 * wanted.distance(last_wanted);
                let swept = Probe::new(last_eye.into(), eye.into()).with_radius(GAP);
                !meets_cliff
                    && moment.stage.cast(&swept).is_none()
                    && suits_a_pair(ends, Pose { eye, ..pose }, *seconds_ahead, moment)
            })
        };
        let route =
            if can_mend { ARCHES.into_iter().find(is_clear).map_or(Route::Cut, Route::Arch) } else { Route::Arch(0.0) };
        self.takes[index % TAKES].route = Some(route);
        route
    }

    /// What a shot would show later on if everyone kept their velocity. It makes no choice, and keeps nothing.
    fn foresee(&mut self, index: usize, then: &Moment<'_>) -> Filmed {
        let mut take = super::Take { is_due: false, ..*self.takes[index % TAKES] };
        take.timing.may_cut = false;
        let filmed = self.film_living_or_fallen(&*then.list.shots[index].camera, &mut take, then);
        filmed.or(take.last).unwrap_or_else(|| Filmed::own(then.own()))
    }
}

/// A move within a conversation also keeps out of figures, and shows neither of the pair more steeply than its ends do.
fn suits_a_pair(ends: &[Filmed; 2], pose: Pose, seconds_ahead: f32, moment: &Moment<'_>) -> bool {
    let (Some(_), Some(action)) = (ends[0].of, ends[1].action) else { return true };
    let is_someones_eyes = ends.iter().any(|end| end.framing == Some("point_of_view"));
    let suits = |figure: Subject| {
        let seen_at = |pose: &Pose, reach: f32| {
            let is_shown =
                on_screen(pose, moment.aspect, figure.eyes()).is_some_and(|at| at.abs().max_element() < reach);
            if is_shown { steepness(pose.eye, &figure) } else { 0.0 }
        };
        let steepest = ends.iter().map(|end| seen_at(&end.pose, 1.0)).fold(STEEPEST - 1.5, f32::max);
        // Between two steps, someone may come in from well outside the picture.
        seen_at(&pose, 2.5) <= steepest + 0.5 && !is_inside(pose.eye, &figure, 0.05)
    };
    let suits_them = action.figures().all(suits);
    let probe = bubble(pose.eye, 0.5 * GAP).with_figures_but(action.ids()).ahead(seconds_ahead);
    (suits_them || is_someones_eyes) && moment.stage.cast(&probe).is_none()
}
