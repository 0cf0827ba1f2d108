//! A game and its maps, as the tools see them.

mod adapter;
mod dressing;
mod guest;
mod map;
mod ring;
pub mod scene_file;
mod sent;

pub use adapter::{Condition, GameAdapter, Open, ReplayCamera, StandInFigure, StandInGame, TriggerFormat};
pub use dressing::Dressing;
pub(crate) use guest::{Guest, ReadScenario};
pub use map::{LoadError, LoadedMap, open};
pub(crate) use ring::Ring;
pub use scene_file::Authored;
pub use sent::SentScenes;
