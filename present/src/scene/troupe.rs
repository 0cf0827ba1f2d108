//! Those who act in a scene: its actors, and the game's own units that it gives something to do.

use std::collections::HashMap;

use glam::Vec2;

use super::Conditions;
use crate::Heading;
use crate::read::Place;
use crate::subject_names::{Anchor, NameId};
use crate::time::{self, INSTANT, Seconds};

#[derive(Clone, Debug, Default)]
pub(crate) struct Troupe {
    /// The actors come first.
    pub(crate) parts: Vec<Part>,
    /// The index of each actor, by name.
    pub(crate) actors: HashMap<String, usize>,
    /// The indices of those that are doubles.
    pub(crate) doubles: Vec<usize>,
}

/// All that one name does in a scene.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(crate) name: NameId,
    pub(crate) actor: Option<Actor>,
    /// Whether a line is spoken by them or to them.
    pub(crate) converses: bool,
    pub(crate) walks: Vec<Act<Route>>,
    pub(crate) looks: Vec<Act<Anchor>>,
    pub(crate) clips: Vec<Act<String>>,
}

/// Someone who exists only on the screens that watch the scene. Only a double may lack any of these.
#[derive(Clone, Debug)]
pub(crate) struct Actor {
    pub(crate) is_double: bool,
    pub(crate) kind: Option<String>,
    pub(crate) model: Option<(String, Place)>,
    pub(crate) at: Option<Vec2>,
    pub(crate) heading: Option<Heading>,
}

#[derive(Clone, Debug)]
pub(crate) struct Act<T> {
    pub(crate) at: Seconds,
    /// With none, it lasts to the next of its kind.
    pub(crate) until: Option<Seconds>,
    pub(crate) conditions: Conditions,
    pub(crate) what: T,
}

/// The places of a walk, each with the distance to it from the first.
#[derive(Clone, Debug)]
pub(crate) struct Route(pub(crate) Vec<(Vec2, f32)>);

impl Troupe {
    /// The part of a name. It is made if there is none yet.
    pub(crate) fn part(&mut self, name: NameId) -> &mut Part {
        let index = self.parts.iter().position(|part| part.name == name).unwrap_or(self.parts.len());
        if index == self.parts.len() {
            let (walks, looks, clips) = Default::default();
            self.parts.push(Part { name, actor: None, converses: false, walks, looks, clips });
        }
        &mut self.parts[index]
    }

    pub(crate) fn retain(&mut self, holds: impl Fn(Conditions) -> bool) {
        for part in &mut self.parts {
            part.walks.retain(|act| holds(act.conditions));
            part.looks.retain(|act| holds(act.conditions));
            part.clips.retain(|act| holds(act.conditions));
        }
    }

    /// Whether a name is that of an actor whom the game knows nothing of.
    pub(crate) fn invents(&self, name: &str) -> bool {
        self.actors.get(name).is_some_and(|index| !self.doubles.contains(index))
    }
}

impl Route {
    pub(crate) fn through(places: impl IntoIterator<Item = Vec2>) -> Self {
        let mut route: Vec<(Vec2, f32)> = Vec::new();
        for place in places {
            let distance = route.last().map_or(0.0, |(last, so_far)| so_far + last.distance(place));
            route.push((place, distance));
        }
        Self(route)
    }
}

/// The index of the act that is on at a time, if any is, and the time since which that has been so.
///
/// An act with an `until` gives way to a later one, and is on again if that ends first.
pub(crate) fn act_at<T>(acts: &[Act<T>], time: Seconds) -> (Option<usize>, Seconds) {
    let Some(latest) = time::current(acts, time, |act| act.at) else { return (None, f64::NEG_INFINITY) };
    let mut since = acts[latest].at;
    for (index, act) in acts[..=latest].iter().enumerate().rev() {
        match act.until {
            Some(until) if time + INSTANT < until => return (Some(index), since),
            Some(until) => since = since.max(until),
            None if index == latest => return (Some(index), since),
            None => {}
        }
    }
    (None, since)
}
