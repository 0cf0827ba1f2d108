//! Where an actor is at a time.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::camera::curve::smooth;
use crate::scene::{Act, Actor, Route};
use crate::time::{self, Seconds};
use crate::{Heading, Stage, Subject};

/// How long an actor takes to turn into a walk.
const TURN_TIME: Seconds = 0.3;
/// It faces along the stretch of its route that reaches this far behind and ahead, which rounds its corners.
const CORNER: f32 = 0.4;

#[derive(Clone, Copy)]
struct Stance {
    at: Vec2,
    heading: Heading,
    walked: f32,
}

/// An actor with this body at the end of a span, with how it moved during it, and how far it had walked at both ends.
pub(super) fn over_a_tick(
    body: Subject,
    actor: &Actor,
    walks: &[Act<Route>],
    span: [Seconds; 2],
    stage: &dyn Stage,
) -> (Subject, [f32; 2]) {
    let [(feet_before, before), (feet, after)] = [0, 1].map(|end| {
        let unit = if end == 0 && actor.is_double { body.between_ticks(0.0) } else { body };
        let start = Stance {
            at: actor.at.unwrap_or(unit.feet.xz()),
            heading: actor.heading.unwrap_or(unit.heading),
            walked: 0.0,
        };
        let stance = stance(start, walks, span[end]);
        // A double that has not left its unit is where that is, also in the air.
        let is_with_unit = actor.is_double && stance.at == unit.feet.xz();
        let height = if is_with_unit { unit.feet.y } else { stage.ground(stance.at.into()) };
        (Vec3::new(stance.at.x, height, stance.at.y), stance)
    });
    let turned_degrees = before.heading.degrees_to(after.heading);
    let subject = Subject { feet, heading: after.heading, moved: feet - feet_before, turned_degrees, ..body };
    (subject, [before.walked, after.walked])
}

fn stance(start: Stance, walks: &[Act<Route>], time: Seconds) -> Stance {
    let Some(index) = time::current(walks, time, |walk| walk.at) else { return start };
    // Each walk ends on its last place whatever came before, so the two before this one say how it begins.
    let mut stance = start;
    let first = index.saturating_sub(1);
    if let Some(earlier) = first.checked_sub(1) {
        stance.at = walks[earlier].what.0.last().map_or(stance.at, |last| last.0);
    }
    for walk in &walks[first..=index] {
        stance = along(stance, walk, time);
    }
    stance
}

/// Where a walk that begins in this stance has got to.
fn along(from: Stance, walk: &Act<Route>, time: Seconds) -> Stance {
    let places = &walk.what.0;
    let first_leg = from.at.distance(places[0].0);
    let length = first_leg + places[places.len() - 1].1;
    let at = |distance: f32| {
        let distance = distance.clamp(0.0, length) - first_leg;
        let next = places.partition_point(|place| place.1 < distance).min(places.len() - 1);
        let (last, last_distance) = if next == 0 { (from.at, -first_leg) } else { places[next - 1] };
        let leg = places[next].1 - last_distance;
        if leg > 0.0 { last.lerp(places[next].0, (distance - last_distance) / leg) } else { last }
    };
    let duration = walk.until.unwrap_or(walk.at) - walk.at;
    let walked = length * ((time - walk.at) / duration).clamp(0.0, 1.0) as f32;
    let way = at(walked + CORNER) - at(walked - CORNER);
    let ahead = if way == Vec2::ZERO { from.heading } else { Heading::of([way.x, 0.0, way.y]) };
    let heading = match smooth(((time - walk.at) / TURN_TIME.min(duration)) as f32) {
        1.0 => ahead,
        share => from.heading.turned(from.heading.degrees_to(ahead) * share),
    };
    Stance { at: at(walked), heading, walked }
}
