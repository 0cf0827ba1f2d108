//! The shapes that stand in for another game's models, at size 1 and in the instance's colour.

use crate::picture::mesh::{Builder, Dye};
use crate::picture::rgb;

pub(super) fn block(model: &mut Builder) {
    model.dye(Dye::Team, 255).finish(0.0, 0.0).block([0.0, 0.5, 0.0], [1.0; 3]);
}

pub(super) fn cylinder(model: &mut Builder) {
    model.is_fine = true;
    model.dye(Dye::Team, 255).finish(0.0, 0.0).turned(
        [0.0; 3],
        [1.0; 3],
        20,
        &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]],
    );
}

pub(super) fn body(model: &mut Builder) {
    let outline = [[0.0, 0.0], [0.85, 0.0], [0.75, 0.45], [1.0, 0.8], [0.85, 0.92], [0.35, 1.0], [0.0, 1.0]];
    model.dye(Dye::Team, 255).finish(1.0, 0.0).turned([0.0; 3], [1.0, 1.0, 0.75], 14, &outline);
}

/// Its eyes are level with its middle, and they and its nose show where it faces.
pub(super) fn head(model: &mut Builder) {
    model
        .paint(rgb(0xe6dccb))
        .finish(1.0, 0.0)
        .ball([0.0; 3], [0.42, 0.5, 0.44])
        .ball([0.0, -0.1, 0.43], [0.06, 0.08, 0.09]);
    model.paint(rgb(0x26242c)).pair(|model, side| model.ball([0.16 * side, 0.02, 0.39], [0.05, 0.06, 0.04]));
}
