//! Dwarves, goblins and archers. Their eyes are at 87% of their height, where cameras expect them.

use super::anatomy::{BRASS, DARK_LEATHER, Face, Frame, LEATHER, STEEL, WOOD};
use intercut_tools::picture::mesh::{Builder, Dye, Part};
use intercut_tools::picture::rgb;

const DWARF: Frame =
    Frame { skin: rgb(0xf0b890), hip: [0.12, 0.42], shoulder: [0.29, 0.9], arm_length: 0.44, girth: 0.075 };
const GOBLIN: Frame =
    Frame { skin: rgb(0x86b34a), hip: [0.09, 0.42], shoulder: [0.19, 0.79], arm_length: 0.44, girth: 0.045 };
const ARCHER: Frame =
    Frame { skin: rgb(0xc98f62), hip: [0.09, 0.74], shoulder: [0.21, 1.22], arm_length: 0.52, girth: 0.055 };

fn dwarf(model: &mut Builder, face: &Face, hair: impl FnOnce(&mut Builder)) {
    model.finish(0.6, 0.0);
    DWARF.legs(model, rgb(0x4c4640), DARK_LEATHER);
    let body = [[0.0, 0.34], [0.29, 0.34], [0.26, 0.54], [0.28, 0.75], [0.26, 0.92], [0.14, 1.02], [0.0, 1.02]];
    model.part(Part::Body, [0.0; 3]).dye(Dye::Team, 255).turned([0.0; 3], [1.0, 1.0, 0.8], 12, &body);
    model.paint(DARK_LEATHER).turned(
        [0.0; 3],
        [1.0, 1.0, 0.8],
        12,
        &[[0.25, 0.5], [0.28, 0.5], [0.28, 0.6], [0.25, 0.6]],
    );
    model.detail(|model| {
        model
            .paint(BRASS)
            .block([0.0, 0.55, 0.22], [0.13, 0.12, 0.03])
            .paint(DARK_LEATHER)
            .block([0.0, 0.55, 0.228], [0.07, 0.06, 0.025]);
        model.paint(rgb(0xd8c9a8)).turned(
            [0.0; 3],
            [1.0, 1.0, 0.85],
            12,
            &[[0.17, 0.93], [0.225, 0.96], [0.2, 1.02], [0.1, 1.04]],
        );
        model.paint(STEEL).pair(|model, side| model.ball([0.28 * side, 0.93, 0.0], [0.12, 0.075, 0.125]))
    });
    DWARF.arm(model, -1.0, true, |hand| {
        hand.tilted([0.0; 3], [62.0, 0.0, 0.0], |axe| {
            axe.paint(WOOD).rod([0.0, -0.14, 0.0], [0.0, 0.52, 0.0], [0.022; 2]);
            axe.paint(STEEL).tilted([0.0, 0.42, 0.09], [-90.0, 0.0, 0.0], |blade| {
                blade.tapered_block([0.0; 3], [0.03, 0.24, 0.26], 0.4)
            })
        })
    });
    DWARF.arm(model, 1.0, true, |hand| hand);
    DWARF.head(model, 1.218, 0.185, face, |head| {
        head.tilted([0.0, 0.0, -0.02], [-14.0, 0.0, 0.0], |helmet| {
            helmet.paint(STEEL).turned([0.0; 3], [1.0; 3], 12, &[[1.0, 0.45], [0.88, 0.8], [0.55, 1.08], [0.0, 1.2]]);
            helmet.dye(Dye::Team, 255).turned(
                [0.0; 3],
                [1.0; 3],
                12,
                &[[0.85, 0.36], [1.06, 0.36], [1.04, 0.58], [0.9, 0.6]],
            );
            helmet.detail(|helmet| {
                helmet.paint(BRASS).ball([0.0, 0.48, 1.02], [0.13, 0.13, 0.08]).ball([0.0, 1.2, 0.0], [0.12; 3])
            })
        });
        head.dye(Dye::Hair, 235).detail(|head| head.ball([0.0, -0.08, -0.3], [1.0, 0.9, 0.8]));
        hair(head);
    });
}

pub(super) fn braided_dwarf(model: &mut Builder) {
    let face = Face {
        white: rgb(0xffffff),
        iris: rgb(0x2f7d5b),
        nose: [0.15, 0.14, 0.15],
        brow: [0.045, 2.0],
        mouth_width: 0.21,
    };
    dwarf(model, &face, |head| {
        head.pair(|head, side| {
            head.dye(Dye::Hair, 255).rod([0.92 * side, 0.2, 0.1], [0.95 * side, -1.9, 0.95], [0.2, 0.13]);
            head.detail(|head| {
                head.ball([0.8 * side, 0.22, 0.38], [0.24, 0.36, 0.3]);
                for (knot, shade) in [0.25, 0.42, 0.58, 0.73, 0.87].into_iter().zip([255, 220].into_iter().cycle()) {
                    head.dye(Dye::Hair, shade)
                        .ball([0.94 * side, 0.2 - 2.1 * knot, 0.1 + 0.85 * knot], [0.3 - 0.1 * knot; 3]);
                }
                head.paint(BRASS).ball([0.95 * side, -1.88, 0.95], [0.17, 0.1, 0.17]);
                head.dye(Dye::Hair, 255).rod([0.95 * side, -1.9, 0.95], [0.95 * side, -2.35, 1.08], [0.15, 0.02])
            })
        });
    });
}

pub(super) fn bearded_dwarf(model: &mut Builder) {
    let face = Face {
        white: rgb(0xffffff),
        iris: rgb(0x3a6ea8),
        nose: [0.23, 0.2, 0.22],
        brow: [0.09, 8.0],
        mouth_width: 0.24,
    };
    dwarf(model, &face, |head| {
        head.detail(|head| {
            head.pair(|head, side| {
                head.dye(Dye::Hair, 235).ball([0.74 * side, -0.42, 0.3], [0.28, 0.55, 0.42]);
                head.dye(Dye::Hair, 255).tilted([0.3 * side, -0.42, 0.9], [0.0, 18.0 * side, -24.0 * side], |it| {
                    it.ball([0.0; 3], [0.36, 0.12, 0.13])
                })
            })
        });
        let beard = [[0.0, -1.5], [0.3, -1.1], [0.66, -0.45], [0.76, 0.0], [0.55, 0.24], [0.0, 0.24]];
        head.feature(Part::Jaw, 0.0).dye(Dye::Hair, 240).finish(0.4, 0.12);
        head.tilted([0.0, -0.92, 0.52], [-24.0, 0.0, 0.0], |it| it.turned([0.0; 3], [1.0, 1.0, 0.62], 10, &beard));
    });
}

pub(super) fn goblin(model: &mut Builder) {
    model.finish(0.6, 0.0);
    GOBLIN.legs(model, GOBLIN.skin, LEATHER);
    model.part(Part::Body, [0.0; 3]).paint(GOBLIN.skin).ball([0.0, 0.65, 0.0], [0.18, 0.23, 0.15]);
    model.dye(Dye::Team, 235).turned(
        [0.0; 3],
        [1.0, 1.0, 0.85],
        9,
        &[[0.0, 0.32], [0.21, 0.3], [0.17, 0.5], [0.19, 0.66], [0.0, 0.67]],
    );
    model.detail(|model| {
        model.paint(DARK_LEATHER).turned(
            [0.0; 3],
            [1.0, 1.0, 0.87],
            9,
            &[[0.16, 0.48], [0.19, 0.48], [0.19, 0.53], [0.16, 0.53]],
        );
        model.dye(Dye::Team, 255).turned([0.0; 3], [1.0; 3], 9, &[[0.1, 0.78], [0.16, 0.8], [0.11, 0.88]])
    });
    GOBLIN.arm(model, -1.0, false, |hand| {
        hand.tilted([0.0; 3], [62.0, 0.0, 0.0], |club| {
            club.paint(WOOD).rod([0.0, -0.08, 0.0], [0.0, 0.46, 0.0], [0.02, 0.07]).paint(STEEL);
            club.detail(|club| {
                club.pair(|club, side| club.rod([0.0, 0.38, 0.0], [0.13 * side, 0.4, 0.03], [0.025, 0.0]))
            })
        })
    });
    GOBLIN.arm(model, 1.0, false, |hand| hand);
    let face = Face {
        white: rgb(0xffe27a),
        iris: rgb(0xc2401c),
        nose: [0.14, 0.15, 0.42],
        brow: [0.07, 22.0],
        mouth_width: 0.42,
    };
    GOBLIN.head(model, 1.044, 0.17, &face, |head| {
        head.pair(|head, side| {
            head.paint(GOBLIN.skin).tilted([0.8 * side, 0.1, -0.1], [0.0, 15.0 * side, -68.0 * side], |ear| {
                ear.turned([0.0; 3], [1.0, 1.0, 0.35], 6, &[[0.2, 0.0], [0.42, 0.4], [0.0, 1.35]])
            });
            head.detail(|head| {
                head.paint(rgb(0xfff6dc)).rod([0.26 * side, -0.58, 0.83], [0.3 * side, -0.3, 0.92], [0.07, 0.0])
            })
        });
        head.dye(Dye::Hair, 200).detail(|head| {
            (0..3).fold(head, |head, tuft| {
                head.rod([0.0, 0.8, 0.35 - 0.35 * tuft as f32], [0.0, 1.35, 0.3 - 0.5 * tuft as f32], [0.2, 0.0])
            })
        });
    });
}

pub(super) fn archer(model: &mut Builder) {
    model.finish(0.6, 0.0);
    ARCHER.legs(model, rgb(0x56603f), LEATHER);
    let body = [[0.0, 0.6], [0.22, 0.6], [0.16, 0.88], [0.2, 1.12], [0.18, 1.26], [0.0, 1.33]];
    model.part(Part::Body, [0.0; 3]).dye(Dye::Team, 255).turned([0.0; 3], [1.0, 1.0, 0.78], 10, &body);
    model.detail(|model| {
        model.paint(DARK_LEATHER).turned(
            [0.0; 3],
            [1.0, 1.0, 0.8],
            10,
            &[[0.15, 0.84], [0.182, 0.84], [0.18, 0.91], [0.15, 0.91]],
        );
        model.paint(LEATHER).rod([0.08, 0.85, -0.19], [-0.12, 1.3, -0.21], [0.05, 0.06]);
        model.paint(rgb(0xeeeeee)).rod([-0.12, 1.3, -0.21], [-0.18, 1.44, -0.22], [0.025, 0.05])
    });
    ARCHER.arm(model, -1.0, true, |hand| hand);
    ARCHER.arm(model, 1.0, true, |hand| {
        hand.tilted([0.0; 3], [70.0, 0.0, 0.0], |bow| {
            bow.pair(|bow, end| {
                bow.paint(WOOD).rod([0.0; 3], [0.0, 0.28 * end, -0.04], [0.02, 0.017]).rod(
                    [0.0, 0.28 * end, -0.04],
                    [0.0, 0.52 * end, -0.17],
                    [0.017, 0.01],
                )
            });
            bow.detail(|bow| bow.paint(rgb(0xe8e0c8)).rod([0.0, -0.52, -0.17], [0.0, 0.52, -0.17], [0.004; 2]))
        })
    });
    let face = Face {
        white: rgb(0xffffff),
        iris: rgb(0x6a4420),
        nose: [0.12, 0.17, 0.15],
        brow: [0.05, 6.0],
        mouth_width: 0.22,
    };
    ARCHER.head(model, 1.479, 0.165, &face, |head| {
        head.dye(Dye::Team, 200).ball([0.0, 0.12, -0.32], [1.16, 1.2, 1.05]).rod(
            [0.0, 0.5, -0.9],
            [0.0, 0.2, -1.9],
            [0.55, 0.0],
        );
        head.detail(|head| {
            head.turned([0.0; 3], [1.0; 3], 10, &[[0.8, -1.7], [1.35, -1.6], [0.7, -0.9]]);
            head.dye(Dye::Hair, 255).pair(|head, side| {
                head.tilted([0.33 * side, 0.72, 0.55], [0.0, 0.0, -25.0 * side], |it| {
                    it.ball([0.0; 3], [0.45, 0.2, 0.25])
                })
            })
        });
    });
}
