//! The buggy, and its driver.

use glam::{Affine3A, Vec3};

use super::anatomy::{BRASS, DARK_LEATHER, Face, Frame, LEATHER, STEEL};
use intercut_tools::picture::mesh::{Builder, Dye, Part};
use intercut_tools::picture::rgb;

const DRIVER: Frame = Frame { skin: rgb(0xf0b890), hip: [0.0; 2], shoulder: [0.0; 2], arm_length: 0.0, girth: 0.0 };

pub(super) fn buggy(model: &mut Builder) {
    let iron = rgb(0x33363b);
    model.paint(iron).block([0.0, 0.28, 0.0], [0.66, 0.12, 1.5]);
    model.dye(Dye::Team, 255).tapered_block([0.0, 0.46, -0.15], [0.76, 0.26, 1.1], 0.88);
    model.tilted([0.0, 0.43, 0.58], [82.0 + 18.0, 0.0, 0.0], |nose| {
        nose.tapered_block([0.0; 3], [0.68, 0.56, 0.26], 0.6)
    });
    model.block([0.0, 0.88, -0.8], [0.95, 0.04, 0.24]);
    model.paint(rgb(0xf2efe6)).detail(|model| {
        model.tilted([0.0, 0.545, 0.56], [15.0, 0.0, 0.0], |stripe| stripe.block([0.0; 3], [0.14, 0.02, 0.5]))
    });
    model.finish(0.5, 0.0).pair(|model, side| {
        model.part(Part::Body, [0.0; 3]).detail(|model| {
            model.paint(STEEL).rod([0.3 * side, 0.55, -0.42], [0.22 * side, 1.08, -0.36], [0.025; 2]).rod(
                [0.22 * side, 1.08, -0.36],
                [0.0, 1.1, -0.36],
                [0.025; 2],
            );
            model.paint(iron).rod([0.25 * side, 0.55, -0.66], [0.25 * side, 0.88, -0.8], [0.02; 2]);
            model.paint(BRASS).rod([0.12 * side, 0.5, -0.6], [0.14 * side, 0.58, -0.92], [0.04, 0.055]);
            model.paint(LEATHER).rod([0.17 * side, 0.7, -0.08], [0.1 * side, 0.66, 0.2], [0.05, 0.04]);
            model.part(Part::Glow, [0.0; 3]).paint(rgb(0xfff0b0)).ball([0.2 * side, 0.47, 0.8], [0.06, 0.06, 0.04])
        });
        [(0.55, 0.25), (-0.5, 0.31)].into_iter().fold(model, |model, (z, radius)| {
            let hub = [0.4 * side, radius, z];
            model.part(Part::Wheel, hub).paint(rgb(0x232324)).tilted(hub, [0.0, 0.0, -90.0 * side], |wheel| {
                let tyre = [
                    [0.0, 0.0],
                    [radius * 0.85, 0.0],
                    [radius, 0.05],
                    [radius, 0.17],
                    [radius * 0.85, 0.22],
                    [0.0, 0.2],
                ];
                wheel.turned([0.0; 3], [1.0; 3], 12, &tyre).paint(STEEL).rod(
                    [0.0; 3],
                    [0.0, 0.225, 0.0],
                    [radius * 0.5; 2],
                );
                wheel.detail(|wheel| wheel.paint(iron).block([0.0, 0.225, 0.0], [radius * 0.9, 0.02, 0.05]))
            })
        })
    });
    model.part(Part::Body, [0.0; 3]).paint(LEATHER).ball([0.0, 0.65, -0.12], [0.2, 0.2, 0.16]);
    let face = Face {
        white: rgb(0xffffff),
        iris: rgb(0x3a6ea8),
        nose: [0.2, 0.18, 0.2],
        brow: [0.06, 12.0],
        mouth_width: 0.3,
    };
    model.within(Affine3A::from_translation(Vec3::NEG_Z * 0.12), |model| {
        DRIVER.head(model, 0.957, 0.145, &face, |head| {
            head.paint(DARK_LEATHER).ball([0.0, 0.2, -0.2], [1.08, 0.98, 1.0]).paint(BRASS);
            head.detail(|head| {
                head.pair(|head, side| head.rod([0.35 * side, 0.68, 0.55], [0.38 * side, 0.82, 0.82], [0.25; 2]))
            });
        });
    });
}
