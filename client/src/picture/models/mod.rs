//! Every model, made in code.

mod anatomy;
mod buggy;
mod figures;
mod props;
mod stand_ins;

use intercut_sim::skirmish::PropKind;

use super::mesh::{Builder, Vertex};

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
    Tuft,
    Flower,
    Block,
    Cylinder,
    Body,
    Head,
}

impl Model {
    pub(super) const ALL: [Self; 20] = {
        use Model::*;
        [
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
            Tuft,
            Flower,
            Block,
            Cylinder,
            Body,
            Head,
        ]
    };

    /// Each model has a coarse mesh, and then a fine one.
    pub(super) const MESHES: usize = 2 * Self::ALL.len();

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

    pub(super) fn mesh(self, is_fine: bool) -> usize {
        2 * self as usize + usize::from(is_fine)
    }

    pub(super) fn casts_shadow(self) -> bool {
        !matches!(self, Self::Ring | Self::Tuft | Self::Flower)
    }

    pub(super) fn build(self, is_fine: bool) -> Vec<Vertex> {
        let mut builder = Builder::new(is_fine);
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
            Self::Tuft => props::tuft,
            Self::Flower => props::flower,
            Self::Block => stand_ins::block,
            Self::Cylinder => stand_ins::cylinder,
            Self::Body => stand_ins::body,
            Self::Head => stand_ins::head,
        };
        build(&mut builder);
        builder.vertices
    }
}
