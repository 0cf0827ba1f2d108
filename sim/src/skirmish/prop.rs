//! Things that stand on the ground, and the space that they fill.

use alloc::string::String;

use serde::{Deserialize, Serialize};

use crate::{Fx, FxVec2, Heading};

/// What a prop is. Each says what its `size` measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PropKind {
    /// An arch to walk through. Size is a scale: at 1 it is 4 wide and 4.6 high.
    Waygate,
    /// Size is a scale: at 1 it is 3 across and 7 high.
    Tower,
    /// Size is the radius.
    Rock,
    /// Size is a scale: at 1 it is 4.5 high. It is thin.
    Tree,
    /// Size is the length. It faces its heading, and is 1 thick and 3 high.
    Wall,
    /// Size is a scale: at 1 it is 3.5 high. It is thin.
    Pillar,
    /// Ground that rises toward its heading. Size is a scale: at 1 it is 4 long, 3 wide and 1.1 high.
    Ramp,
}

impl PropKind {
    /// Every kind.
    pub const ALL: [Self; 7] =
        [Self::Waygate, Self::Tower, Self::Rock, Self::Tree, Self::Wall, Self::Pillar, Self::Ramp];

    /// The name used in map files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Waygate => "waygate",
            Self::Tower => "tower",
            Self::Rock => "rock",
            Self::Tree => "tree",
            Self::Wall => "wall",
            Self::Pillar => "pillar",
            Self::Ramp => "ramp",
        }
    }

    /// The size of one whose map gives none.
    pub const fn default_size(self) -> Fx {
        if matches!(self, Self::Wall) { Fx::from_int(4) } else { Fx::ONE }
    }

    /// Whether it may pass between a follow camera and its hero.
    pub const fn is_thin(self) -> bool {
        matches!(self, Self::Tree | Self::Pillar)
    }
}

/// One prop on a map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prop {
    /// What it is.
    pub kind: PropKind,
    /// The middle of its foot.
    pub at: FxVec2,
    /// Where it faces.
    pub heading: Heading,
    /// See [`PropKind`].
    pub size: Fx,
    /// What scenes call it.
    pub name: Option<String>,
}

/// An upright box or cylinder that is part of a prop, and faces as the prop does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solid {
    /// Its middle.
    pub at: FxVec2,
    /// Half its width, or its radius.
    pub half_width: Fx,
    /// Half its depth along the prop's heading. A cylinder has none.
    pub half_depth: Option<Fx>,
    /// The height of its underside above the prop's foot. Units walk under one that is above 0.
    pub bottom: Fx,
    /// The height of its top above the prop's foot.
    pub top: Fx,
}

impl Prop {
    /// The space that the prop fills. A ramp has none: it is ground.
    pub fn solids(&self) -> impl Iterator<Item = Solid> + use<> {
        let scaled = |hundredths| self.size * Fx::ratio(hundredths, 100);
        let round = |radius, bottom, top| {
            Some(Solid {
                at: self.at,
                half_width: scaled(radius),
                half_depth: None,
                bottom: scaled(bottom),
                top: scaled(top),
            })
        };
        let block = |aside, half_width, half_depth, bottom, top| {
            let at = self.at + self.heading.direction().turned_right() * aside;
            Some(Solid { at, half_width, half_depth: Some(half_depth), bottom, top })
        };
        let post = |aside| block(scaled(aside), scaled(45), scaled(45), Fx::ZERO, scaled(380));
        let parts = match self.kind {
            PropKind::Waygate => {
                [post(-150), post(150), block(Fx::ZERO, scaled(220), scaled(55), scaled(380), scaled(460))]
            }
            PropKind::Tower => [round(150, 0, 700), None, None],
            PropKind::Rock => [round(100, 0, 110), None, None],
            PropKind::Tree => [round(25, 0, 180), round(100, 180, 450), None],
            PropKind::Wall => [block(Fx::ZERO, scaled(50), Fx::HALF, Fx::ZERO, Fx::from_int(3)), None, None],
            PropKind::Pillar => [round(35, 0, 350), None, None],
            PropKind::Ramp => [None; 3],
        };
        parts.into_iter().flatten()
    }
}
