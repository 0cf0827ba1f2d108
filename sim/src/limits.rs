//! Limits that every machine in a match enforces alike.

use crate::{TICKS_PER_SECOND, Ticks};

/// Seats in a match, human and computer together. A set of players fits in 16 bits.
pub const MAX_PLAYERS: usize = 16;

/// One encoded order: enough to name 20,000 units.
pub const MAX_ORDER_BYTES: usize = 64 << 10;

/// Everything that a host uploads, scene files included.
pub const MAX_SETUP_BYTES: usize = 32 << 20;

/// One snapshot, unpacked.
pub const MAX_SNAPSHOT_BYTES: usize = 256 << 20;

/// The longest scene: one hour.
pub const MAX_SCENE_LENGTH: Ticks = Ticks::new(3600 * TICKS_PER_SECOND);

/// Playings active at once. Only those without an audience can pile up this far.
pub const MAX_PLAYINGS: usize = 256;

/// Playings that wait, beside those that are active. One that is interrupted always finds room.
pub const MAX_WAITING: usize = 256;

/// Beats in one scene.
pub const MAX_BEATS: usize = 256;

/// Roles in one scene.
pub const MAX_ROLES: usize = 16;

/// Values in one scene.
pub const MAX_VALUES: usize = 16;

/// Options of one question.
pub const MAX_OPTIONS: usize = 8;

/// A reader's scene runs out once no member has been connected for this long.
pub const DESERTED_WAIT: Ticks = Ticks::new(30 * TICKS_PER_SECOND);

/// The name of a game, a seat, a scene, a beat, an option, a role or a value, in UTF-8.
pub const MAX_NAME_BYTES: usize = 128;
