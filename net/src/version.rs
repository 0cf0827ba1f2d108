//! The versions of the protocol.

/// The oldest version of the protocol. A match has this one unless its setup needs a later one.
pub const PROTOCOL_VERSION: u16 = 1;

/// The newest version that this build speaks. Version 2 adds engine rules 2, and a viewer's commands.
pub const NEWEST_PROTOCOL_VERSION: u16 = 2;
