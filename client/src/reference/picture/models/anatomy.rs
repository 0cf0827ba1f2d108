//! What figures have in common: limbs and a face.

use glam::{Affine3A, Quat, Vec3};

use intercut_tools::picture::mesh::{Builder, Dye, Part};
use intercut_tools::picture::{Rgb, rgb};

pub(super) const LEATHER: Rgb = rgb(0x6b4426);
pub(super) const DARK_LEATHER: Rgb = rgb(0x3d2a1c);
pub(super) const WOOD: Rgb = rgb(0x8a5f36);
pub(super) const STEEL: Rgb = rgb(0xaab4bf);
pub(super) const BRASS: Rgb = rgb(0xd9a83e);

pub(super) struct Frame {
    pub(super) skin: Rgb,
    /// How far out and how high the joints are.
    pub(super) hip: [f32; 2],
    pub(super) shoulder: [f32; 2],
    pub(super) arm_length: f32,
    /// The radius of a limb.
    pub(super) girth: f32,
}

impl Frame {
    pub(super) fn legs(&self, model: &mut Builder, cloth: Rgb, boots: Rgb) {
        let ([out, hip], girth) = (self.hip, self.girth);
        model.pair(|model, side| {
            let x = out * side;
            model.part(if side > 0.0 { Part::LeftLeg } else { Part::RightLeg }, [x, hip, 0.0]);
            model.paint(cloth).rod([x, hip + 0.04, 0.0], [x, 0.1, 0.0], [girth * 1.25, girth]);
            model
                .paint(boots)
                .detail(|model| model.rod([x, hip * 0.45, 0.0], [x, 0.02, 0.0], [girth * 1.3, girth * 1.1]));
            model.ball([x, 0.05, 0.05], [girth * 1.15, 0.065, girth * 1.9])
        });
    }

    /// One arm, on the left for a side of 1, and what its hand holds.
    pub(super) fn arm(
        &self,
        model: &mut Builder,
        side: f32,
        sleeves: bool,
        hold: impl FnOnce(&mut Builder) -> &mut Builder,
    ) {
        let [out, high] = self.shoulder;
        let length = self.arm_length;
        let girth = self.girth;
        let shoulder = [out * side, high, 0.0];
        let elbow = [(out + 0.05) * side, high - length * 0.5, -0.01];
        let hand = [(out + 0.06) * side, high - length * 0.9, length * 0.25];
        model.part(if side > 0.0 { Part::LeftArm } else { Part::RightArm }, shoulder);
        if sleeves {
            model.dye(Dye::Team, 225)
        } else {
            model.paint(self.skin)
        };
        model.detail(|model| model.ball(shoulder, [girth * 1.15; 3]).ball(elbow, [girth * 0.95; 3]));
        model.rod(shoulder, elbow, [girth * 1.1, girth * 0.95]).paint(LEATHER).rod(
            elbow,
            hand,
            [girth * 0.95, girth * 0.8],
        );
        model.paint(self.skin).detail(|model| model.ball(hand, [girth * 1.02; 3])).tilted(hand, [0.0; 3], hold);
    }

    /// A head of this radius, with its eyes at this height. `dress` adds to it, in a space where its radius is 1.
    pub(super) fn head(
        &self,
        model: &mut Builder,
        eyes: f32,
        radius: f32,
        face: &Face,
        dress: impl FnOnce(&mut Builder),
    ) {
        let middle = Vec3::new(0.0, eyes - 0.1 * radius, 0.02);
        model.within(Affine3A::from_scale_rotation_translation(Vec3::splat(radius), Quat::IDENTITY, middle), |model| {
            model
                .part(Part::Head, [0.0, -0.85, -0.1])
                .paint(self.skin)
                .finish(0.85, 0.0)
                .ball([0.0; 3], [1.0, 1.02, 0.96]);
            model.detail(|model| face.build(model, self.skin).feature(Part::Head, 0.0));
            dress(model.finish(0.6, 0.0));
        });
    }
}

pub(super) struct Face {
    pub(super) white: Rgb,
    pub(super) iris: Rgb,
    pub(super) nose: [f32; 3],
    /// The brows' thickness, and how many degrees they slope toward the nose.
    pub(super) brow: [f32; 2],
    pub(super) mouth_width: f32,
}

impl Face {
    fn build<'a>(&self, model: &'a mut Builder, skin: Rgb) -> &'a mut Builder {
        let flushed = [skin[0], (f32::from(skin[1]) * 0.9) as u8, (f32::from(skin[2]) * 0.88) as u8];
        model.rod([0.0, -1.25, -0.1], [0.0, -0.6, -0.1], [0.5, 0.5]).paint(flushed).ball([0.0, -0.16, 0.92], self.nose);
        model.pair(|model, side| {
            model.feature(Part::Head, 0.0).paint(skin).ball([0.97 * side, -0.05, -0.02], [0.13, 0.24, 0.17]);
            model.dye(Dye::Hair, 215).tilted(
                [0.38 * side, 0.4, 0.81],
                [0.0, 24.0 * side, self.brow[1] * side],
                |model| model.ball([0.0; 3], [0.25, self.brow[0], 0.08]),
            );
            model.feature(Part::Eye, 0.06).tilted([0.36 * side, 0.1, 0.83], [0.0, 18.0 * side, 0.0], |model| {
                model.paint(rgb(0x3a2418)).ball([0.0, 0.018, -0.005], [0.215, 0.18, 0.1]);
                model.paint(self.white).ball([0.0; 3], [0.195, 0.165, 0.112]);
                model.paint(self.iris).ball([-0.025 * side, 0.0, 0.08], [0.115, 0.122, 0.05]);
                model.paint(rgb(0x0d0b0a)).ball([-0.025 * side, 0.0, 0.108], [0.062, 0.068, 0.03]);
                model.paint(rgb(0xffffff)).ball([0.04 - 0.025 * side, 0.05, 0.128], [0.028, 0.028, 0.012])
            })
        });
        model.feature(Part::Mouth, -0.47).paint(rgb(0x4a1518)).ball([0.0, -0.56, 0.76], [self.mouth_width, 0.09, 0.12])
    }
}
