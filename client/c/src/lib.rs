//! Intercut for anything that calls C. `include/intercut.h` is generated from this crate, and `docs/c.md` is its guide.
//!
//! All of it is a boundary, so it needs `unsafe`. That stays in `boundary`, which reads and writes the caller's memory,
//! and in `stage`, which calls the caller's functions.

#![allow(clippy::missing_safety_doc, reason = "the header's opening comment gives one contract for every function")]
#![allow(unsafe_op_in_unsafe_fn, reason = "each exported function only hands its caller's pointers on to `boundary`")]

mod boundary;
pub mod commands;
pub mod error;
pub mod frame;
pub mod handles;
pub mod ledger;
pub mod lists;
pub mod presenter;
pub mod scenes;
pub mod stage;
pub mod stream;
pub mod turns;
