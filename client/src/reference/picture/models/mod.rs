//! Every model, made in code.

mod anatomy;
mod buggy;
mod figures;
mod props;

use intercut_sim::skirmish::PropKind;

use intercut_tools::picture::mesh::Builder;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Model {
    BraidedDwarf,
    BeardedDwarf,
    Goblin,
    Archer,
    Buggy,
    Waygate,
    Tower,
    Rock,
    Tree,
    /// One tile's length of a wall.
    Wall,
    Pillar,
    Ramp,
    Arrow,
    Ring,
    Spark,
    Tuft,
    Flower,
}

impl Model {
    /// The models of units.
    pub(super) const FIGURES: [Self; 5] =
        [Self::BraidedDwarf, Self::BeardedDwarf, Self::Goblin, Self::Archer, Self::Buggy];

    pub(super) fn of_prop(kind: PropKind) -> Self {
        match kind {
            PropKind::Waygate => Self::Waygate,
            PropKind::Tower => Self::Tower,
            PropKind::Rock => Self::Rock,
            PropKind::Tree => Self::Tree,
            PropKind::Wall => Self::Wall,
            PropKind::Pillar => Self::Pillar,
            PropKind::Ramp => Self::Ramp,
        }
    }
}

impl intercut_tools::picture::Model for Model {
    const ALL: &'static [Self] = {
        use Model::*;
        &[
            BraidedDwarf,
            BeardedDwarf,
            Goblin,
            Archer,
            Buggy,
            Waygate,
            Tower,
            Rock,
            Tree,
            Wall,
            Pillar,
            Ramp,
            Arrow,
            Ring,
            Spark,
            Tuft,
            Flower,
        ]
    };

    fn index(self) -> usize {
        self as usize
    }

    fn is_numerous(self) -> bool {
        Self::FIGURES.contains(&self)
    }

    fn casts_shadow(self) -> bool {
        !matches!(self, Self::Ring | Self::Spark | Self::Tuft | Self::Flower)
    }

    fn build(self, builder: &mut Builder) {
        let build = match self {
            Self::BraidedDwarf => figures::braided_dwarf,
            Self::BeardedDwarf => figures::bearded_dwarf,
            Self::Goblin => figures::goblin,
            Self::Archer => figures::archer,
            Self::Buggy => buggy::buggy,
            Self::Waygate => props::waygate,
            Self::Tower => props::tower,
            Self::Rock => props::rock,
            Self::Tree => props::tree,
            Self::Wall => props::wall,
            Self::Pillar => props::pillar,
            Self::Ramp => props::ramp,
            Self::Arrow => props::arrow,
            Self::Ring => props::ring,
            Self::Spark => props::spark,
            Self::Tuft => props::tuft,
            Self::Flower => props::flower,
        };
        build(builder);
    }
}
