//! The 3D picture. `drawing.rs` says what to draw from a `Frame`, and `renderer.rs` draws it.

mod blur;
mod drawing;
mod gpu;
mod ground;
pub mod mesh;
mod painter;
mod pipelines;
mod renderer;
mod skinned;
mod stand_ins;
mod sun;

pub use drawing::{Drawing, Instance, Model, TEAM_COLOURS};
pub use gpu::{Gpu, MAX_SIDE};
pub use ground::{Ground, PATCH};
pub use painter::{AnyStage, StagePainter, StageRenderer};
pub use pipelines::COLOUR;
pub use renderer::{Renderer, Target};
pub use stand_ins::StandIns;

/// A colour in sRGB.
pub type Rgb = [u8; 3];

/// `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Rgb {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

/// A number from 0 to 1 that is always the same for the same seeds.
#[inline]
pub fn scatter(a: i32, b: i32) -> f32 {
    (intercut_sim::Rng::new(u64::from(a as u32) << 32 | u64::from(b as u32)).next_u64() >> 40) as f32 / (1 << 24) as f32
}

/// Goes from 0 to 1 as `share` does, and starts and ends at rest.
pub fn ease(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
