//! The classes of the npm package. `types.ts` has the shapes of their plain values, and `stream.ts` dials for the stream.

mod frame;
mod ledger;
mod presenter;
mod scenes;
mod stage;
mod stream;
mod values;

use wasm_bindgen::prelude::wasm_bindgen;

pub use crate::scenes::cue_samples;
pub use crate::stream::{host, join};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"import type * as types from "../../package/types.js";"#;
