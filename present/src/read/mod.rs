//! Reads TOML files so that every error is reported at once, each with its place.
//!
//! Scene files are read with this. A game can read its own map files with it too, and report their errors
//! together with those of the scenes inside.
//!
//! ```
//! use intercut_present::read::{Document, Source};
//!
//! let source = Source::new("level.toml", "widht = 3\nheight = -1");
//! let document = Document::parse(&source);
//! let level = document.root().expecting("a level", &["width", "height"]);
//! assert_eq!(level.get("height").and_then(|height| height.number_in(0.0..=100.0)), None);
//! let errors = document.finish();
//! assert_eq!(errors.iter().map(|error| error.line()).collect::<Vec<_>>(), [1, 2]);
//! ```

mod document;
mod finding;
mod names;
mod source;
mod table;
mod value;

pub use document::Document;
pub use finding::{Finding, Findings, Level};
pub use names::Names;
pub use source::{Place, Source};
pub use table::Table;
pub use value::Value;
