//! Props at size 1, which fill the solids that the game gives them, and the small things.

use std::f32::consts::TAU;

use super::anatomy::{STEEL, WOOD};
use intercut_tools::picture::mesh::{Builder, Dye, Part};
use intercut_tools::picture::{Rgb, rgb, scatter};

/// Stone is never quite one colour.
fn stone(which: i32) -> Rgb {
    let shade = 0.84 + 0.16 * scatter(which, 7);
    rgb(0xaaa59a).map(|part| (f32::from(part) * shade) as u8)
}

pub(super) fn waygate(model: &mut Builder) {
    model.pair(|model, side| {
        let x = 1.5 * side;
        model.part(Part::Body, [0.0; 3]).paint(stone(20)).tapered_block([x, -0.1, 0.0], [1.1, 1.0, 1.1], 0.86);
        for course in 0..5 {
            let y = 0.74 + 0.68 * course as f32;
            let width = 0.86 - 0.05 * (course % 2) as f32;
            model
                .part(Part::Body, [0.0; 3])
                .paint(stone(course + 9 * side as i32))
                .block([x, y, 0.0], [width, 0.68, width]);
            model.part(Part::Glow, [0.0; 3]).paint(rgb(0x7fe3ee)).detail(|model| {
                // A stave with two twigs, which differ from stone to stone.
                let facing = if scatter(course, side as i32) < 0.5 { 1.0 } else { -1.0 };
                model.block([x - 0.07 * facing, y, 0.0], [0.04, 0.4, width + 0.02]);
                for (twig, height) in [(0, 0.11), (1, -0.03)] {
                    let slant = if scatter(course + 7 * twig, 3 + side as i32) < 0.5 { 38.0 } else { -38.0 };
                    model.tilted([x, y + height, 0.0], [0.0, 0.0, slant], |it| {
                        it.block([0.0; 3], [0.2, 0.04, width + 0.024])
                    });
                }
                model
            });
        }
        model
    });
    model.part(Part::Body, [0.0; 3]).paint(stone(31)).tapered_block([0.0, 4.05, 0.0], [4.1, 0.5, 0.98], 1.05);
    model.paint(stone(32)).tapered_block([0.0, 4.45, 0.0], [4.4, 0.3, 1.1], 0.92);
    model.paint(stone(33)).tapered_block([0.0, 4.15, 0.0], [0.62, 0.86, 1.06], 1.2);
    model.part(Part::Glow, [0.0; 3]).paint(rgb(0x7fe3ee)).ball([0.0, 4.15, 0.0], [0.2, 0.26, 0.72]);
}

pub(super) fn tower(model: &mut Builder) {
    model.is_fine = true;
    model.finish(0.0, 0.02);
    for course in 0..6 {
        let radius = |course: i32| 1.5 - 0.055 * course as f32;
        let outline =
            [[radius(course), if course == 0 { -1.0 } else { 0.0 }], [radius(course + 1) + 0.03, 0.8], [0.0, 0.8]];
        model.paint(stone(course)).turned([0.0, 0.8 * course as f32, 0.0], [1.0; 3], 12, &outline);
    }
    model.paint(stone(8)).turned([0.0; 3], [1.0; 3], 12, &[[1.15, 4.6], [1.45, 4.95], [1.45, 5.35], [0.0, 5.35]]);
    model.paint(rgb(0xa5482f)).finish(0.0, 0.05).turned(
        [0.0; 3],
        [1.0; 3],
        12,
        &[[0.0, 5.3], [1.6, 5.3], [0.75, 6.1], [0.0, 7.0]],
    );
    model.finish(0.0, 0.0).paint(WOOD).block([0.0, 0.7, 1.38], [0.7, 1.5, 0.2]).paint(rgb(0x1e1c22));
    for (turn, y) in [(0.0, 3.6), (90.0, 2.8), (180.0, 3.6), (270.0, 2.8)] {
        model.tilted([0.0; 3], [0.0, turn, 0.0], |model| model.block([0.0, y, 1.2], [0.22, 0.6, 0.24]));
    }
}

pub(super) fn rock(model: &mut Builder) {
    model.is_fine = true;
    model.paint(rgb(0x9a978f)).finish(0.0, 0.3);
    model.turned([0.0; 3], [1.0; 3], 8, &[[0.8, -0.4], [0.88, 0.2], [0.74, 0.68], [0.4, 1.02], [0.0, 1.1]]);
    model.paint(rgb(0x8b8880)).turned(
        [0.6, 0.0, 0.45],
        [0.32; 3],
        6,
        &[[0.9, -0.5], [1.0, 0.4], [0.55, 1.0], [0.0, 1.1]],
    );
}

pub(super) fn tree(model: &mut Builder) {
    model.paint(rgb(0x6d4a2c)).turned([0.0; 3], [1.0; 3], 7, &[[0.3, -0.3], [0.2, 0.3], [0.15, 2.2]]).finish(0.0, 0.22);
    for (colour, y, radius) in [(0x2f6b3a, 1.8, 1.0), (0x3a7d40, 2.5, 0.8), (0x4a9048, 3.2, 0.56)] {
        model.paint(rgb(colour)).turned([0.0, y, 0.0], [1.0; 3], 8, &[[0.0, 0.15], [radius, 0.0], [0.0, 1.3]]);
    }
}

pub(super) fn wall(model: &mut Builder) {
    for course in 0..5 {
        let y = 0.25 + 0.55 * course as f32;
        let seam = if course % 2 == 0 { 0.15 } else { -0.15 };
        for (side, width) in [(-1.0, 0.5 + seam), (1.0, 0.5 - seam)] {
            let which = course * 2 + i32::from(side > 0.0);
            model
                .paint(stone(which))
                .block([side * (0.5 - width / 2.0), y, 0.0], [width, 0.55, 0.9 + 0.06 * scatter(which, 3)]);
        }
    }
    model.paint(stone(11)).block([0.0, 2.86, 0.0], [1.0, 0.28, 1.0]).block([0.0, -0.5, 0.0], [1.0, 1.0, 1.0]);
}

pub(super) fn pillar(model: &mut Builder) {
    model.paint(rgb(0xd2ccbc)).turned([0.0; 3], [1.0; 3], 10, &[[0.34, 0.2], [0.27, 0.4], [0.23, 3.1], [0.33, 3.3]]);
    model.paint(stone(2)).block([0.0, -0.05, 0.0], [0.66, 0.6, 0.66]).block([0.0, 3.4, 0.0], [0.66, 0.2, 0.66]);
}

pub(super) fn ramp(model: &mut Builder) {
    model.paint(rgb(0x8d7351)).face(&[[1.5, 1.06, 2.0], [-1.5, 1.06, 2.0], [-1.8, 0.0, 2.3], [1.8, 0.0, 2.3]]);
    model.face(&[[1.5, 0.0, -2.0], [1.5, 1.06, 2.0], [1.8, 0.0, 2.3]]).face(&[
        [-1.5, 0.0, -2.0],
        [-1.8, 0.0, 2.3],
        [-1.5, 1.06, 2.0],
    ]);
    model.tilted([0.0, 0.5, 0.0], [-15.4, 0.0, 0.0], |deck| {
        (0..10).fold(deck, |deck, plank| {
            let colour = if plank == 9 {
                rgb(0xe8b830)
            } else {
                rgb(0xb98a52).map(|part| (f32::from(part) * (0.85 + 0.15 * scatter(plank, 5))) as u8)
            };
            deck.paint(colour).block([0.0, 0.0, 0.415 * (plank as f32 - 4.5)], [3.0, 0.1, 0.415])
        })
    });
}

pub(super) fn arrow(model: &mut Builder) {
    model.paint(WOOD).rod([0.0, 0.0, -0.35], [0.0, 0.0, 0.3], [0.015; 2]).paint(STEEL).rod(
        [0.0, 0.0, 0.28],
        [0.0, 0.0, 0.4],
        [0.035, 0.0],
    );
    model.paint(rgb(0xffffff)).rod([0.0, 0.0, -0.36], [0.0, 0.0, -0.2], [0.05, 0.015]);
}

pub(super) fn spark(model: &mut Builder) {
    model.part(Part::Glow, [0.0; 3]).dye(Dye::Team, 255).ball([0.0; 3], [1.0; 3]);
}

pub(super) fn ring(model: &mut Builder) {
    model.is_fine = true;
    model.part(Part::Glow, [0.0; 3]).dye(Dye::Team, 255).turned(
        [0.0; 3],
        [1.0; 3],
        20,
        &[[1.0, 0.04], [0.94, 0.12], [0.86, 0.04]],
    );
}

pub(super) fn tuft(model: &mut Builder) {
    for blade in 0..4 {
        let (sine, cosine) = (TAU * blade as f32 / 4.0 + scatter(blade, 1)).sin_cos();
        model.paint(rgb(if blade % 2 == 0 { 0x7fb04e } else { 0x6ca044 }));
        model.tilted([0.04 * sine, 0.0, 0.04 * cosine], [22.0 * cosine, 0.0, -22.0 * sine], |it| {
            it.turned([0.0; 3], [1.0; 3], 3, &[[0.022, 0.0], [0.0, 0.13 + 0.1 * scatter(blade, 2)]])
        });
    }
}

pub(super) fn flower(model: &mut Builder) {
    model.paint(rgb(0x5f9440)).turned([0.0; 3], [1.0; 3], 3, &[[0.008, 0.0], [0.006, 0.17]]);
    model.dye(Dye::Team, 255).turned([0.0, 0.15, 0.0], [1.0; 3], 5, &[[0.0, 0.0], [0.045, 0.035], [0.0, 0.03]]);
}
