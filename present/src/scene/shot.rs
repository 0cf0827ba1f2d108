//! A scene's shots, with every conversation already cut into framings.

use glam::Vec2;

use super::cast::Cast;
use crate::camera::action::Side;
use crate::camera::framing::{Framing, Tweak};
use crate::camera::group::Style;
use crate::camera::path::Path;
use crate::camera::shake::Shake;
use crate::read::Place;
use crate::rig::{Anchor, Rig};
use crate::{Seconds, TimeCurve};

/// An index into a scene's subjects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Role(pub(super) usize);

#[derive(Clone, Debug)]
pub(crate) struct Shot {
    pub(crate) at: Seconds,
    /// The seconds that the move into it takes, or 0 for a cut.
    pub(crate) blend: Seconds,
    /// How many cuts the scene has made by its start.
    pub(crate) cuts: u32,
    pub(crate) kind: Kind,
    pub(crate) length: Seconds,
    pub(crate) pacing: TimeCurve,
    pub(crate) shake: Option<Shake>,
    /// The index of the author's entry that it comes from, and where that is.
    pub(crate) entry: usize,
    pub(crate) place: Place,
}

impl Shot {
    /// Its own clock, at a time in the scene.
    pub(crate) fn clock(&self, time: Seconds) -> Seconds {
        self.pacing.source_time(time - self.at, self.length, f64::INFINITY)
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Path(Path),
    Framed(Framed),
    Group(Group),
    Followed(Followed),
    Directed(Directed),
}

/// One framing of a pair, or of someone alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Framed {
    pub(crate) framing: Framing,
    /// Who is shown, and whom they face.
    pub(crate) subject: Role,
    pub(crate) partner: Option<Role>,
    /// An index into the scene's pairs.
    pub(crate) pair: usize,
    /// The author's side for this shot, for the line from the subject.
    pub(crate) side: Option<Side>,
    pub(crate) tweak: Tweak,
}

impl Framed {
    /// `side` is for the order of `between`.
    pub(super) fn new(
        framing: Framing,
        between: [Role; 2],
        subject: Role,
        side: Option<Side>,
        cast: &mut Cast<'_>,
    ) -> Self {
        let partner = between.into_iter().find(|role| *role != subject);
        let pair = cast.pair(between, side);
        let side = side.map(|side| if subject == between[0] { side } else { side.reversed() });
        Self { framing, subject, partner, pair, side, tweak: Tweak::default() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub(crate) roles: Vec<Role>,
    /// The second side is the one opposite the usual.
    pub(crate) side: Option<Side>,
    pub(crate) style: Style,
}

/// A subject, and one rig for each zone that it may walk into.
#[derive(Clone, Debug)]
pub(crate) struct Followed {
    pub(crate) subject: Role,
    /// The first is for everywhere. Each later one is laid over those before it.
    pub(crate) zones: Vec<Zone>,
    /// How far outside its region a zone starts to count.
    pub(crate) margin: f32,
    pub(crate) snaps: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Zone {
    pub(crate) rig: Rig,
    pub(crate) region: Option<[Vec2; 2]>,
    /// A point of interest, and the share of the way that the camera turns to it.
    pub(crate) lean: Option<(Anchor, f32)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Directed {
    pub(crate) subject: Role,
    pub(crate) landmarks: Vec<Role>,
    pub(crate) script: Option<String>,
}
