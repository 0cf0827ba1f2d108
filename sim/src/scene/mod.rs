//! All that the simulation knows of a scene, and of each playing of it.

mod command;
mod playing;
mod question;
mod rule;

pub use command::{SceneKey, ViewerAction, ViewerCommand};
pub(crate) use playing::Progress;
pub use playing::{EndReason, Ending, Playing, PlayingId};
pub use question::{Answer, Condition, Decide, OptionRule, QuestionRule};
pub use rule::{BeatRule, SceneRule, Stop};
