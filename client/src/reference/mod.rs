//! The reference game's parts: its map files, its stage, its look, and the adapter that gives those to the tools.

mod adapter;
pub(crate) mod bot;
mod director;
mod map;
pub(crate) mod moments;
#[cfg(feature = "window")]
pub(crate) mod picture;
pub(crate) mod world;

pub(crate) use adapter::Reference;
