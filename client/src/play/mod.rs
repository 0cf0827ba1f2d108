//! A player in a match of the reference game, with a window or without.

#[cfg(feature = "window")]
mod comfort_store;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod display;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod folders;
pub(crate) mod habits;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod headless;
mod news;
pub(crate) mod player;
mod reading_habits;
mod scripts;
#[cfg(feature = "window")]
pub(crate) mod window;

type Screen<'a> = intercut_tools::screen::Screen<'a, crate::reference::world::World>;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
type Mixer = intercut_tools::sound::Mixer;
#[cfg(target_family = "wasm")]
type Mixer = intercut_tools::web_audio::Mixer;
