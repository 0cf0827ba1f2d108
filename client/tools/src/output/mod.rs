//! What a program prints, and how it ends.

mod events;
mod exit;
mod report;

pub use events::Events;
pub use exit::{Exit, Failure, Outcome};
pub use report::{Report, count, lost_output, names, plain, print_line};
