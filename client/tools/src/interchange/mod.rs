//! Cameras to and from an animator's tools, as glTF. Its axes and its units are a map's own.

mod glb;
pub(crate) mod path;
mod reduction;
pub(crate) mod set;
