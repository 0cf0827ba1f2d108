//! Tests of pixels, the window and sound. They need the packages that `.ci/run` installs, so they are ignored:
//!
//! ```sh
//! cargo test --workspace --test screen -- --ignored --test-threads 1
//! ```

mod blender;
mod desktop;
mod direction;
mod editor;
mod embedding;
mod engines;
mod film;
mod models;
mod other_tools;
mod replay;
mod sound;
mod soundtrack;
mod staging;
mod story;
mod text;
mod window;
