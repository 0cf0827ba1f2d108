//! A scene's shots, with every conversation already cut into framings.

use super::cast::Cast;
use crate::Seconds;
use crate::camera::action::Side;
use crate::camera::framing::{Framing, Tweak};
use crate::camera::group::Style;
use crate::camera::path::Path;
use crate::read::Place;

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
    pub(crate) shakes: bool,
    /// The index of the author's entry that it comes from, and where that is.
    pub(crate) entry: usize,
    pub(crate) place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Path(Path),
    Framed(Framed),
    Group(Group),
    /// It loads, but holds the player's own view, with this notice.
    Unbuilt(&'static str),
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
