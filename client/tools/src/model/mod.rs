//! glTF models: `file` reads one, and a [`Character`] is one as a map uses it, ready to be measured, posed and drawn.

mod accessor;
mod camera;
mod character;
mod clip;
mod file;
mod geometry;
mod measure;
mod skeleton;

pub(crate) use camera::AnimatedCamera;
pub use character::{Character, Clips, Layer, Tailoring};
pub use clip::Clip;
pub use file::ModelFile;
pub(crate) use geometry::{SkinnedMesh, SkinnedVertex};
pub use measure::Measurements;

/// A file, and with it all that it names, may be this large. They are checked before anything is allocated.
const MAX_BYTES: u64 = 256 << 20;
const MAX_NODES: usize = 4096;
const MAX_VERTICES: usize = 1_000_000;
const MAX_INDICES: usize = 6_000_000;
const MAX_KEYFRAMES: usize = 8_000_000;
const MAX_TEXTURE_SIDE: u32 = 8192;
const MAX_TEXELS: u64 = 1 << 27;

/// Takes from what is left of a limit.
fn spend(left: &mut usize, count: usize, limit: usize, what: &str) -> Result<(), String> {
    *left = left.checked_sub(count).ok_or_else(|| format!("it has over the limit of {limit} {what}"))?;
    Ok(())
}
