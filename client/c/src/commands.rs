//! A viewer's commands as plain bytes, for a game's own input message.

use intercut_present::command_bytes;
use intercut_sim::ViewerCommand;

use crate::boundary::list;
use crate::error::Result;

/// The length of a frame's commands. They are the same bytes on every machine, and all zero when there are none.
pub const INTERCUT_COMMAND_BYTES: usize = 24;

pub(crate) fn encode(commands: impl Iterator<Item = ViewerCommand>) -> [u8; INTERCUT_COMMAND_BYTES] {
    command_bytes::encode(commands)
}

pub(crate) unsafe fn decode<'a>(bytes: *const u8) -> Result<impl Iterator<Item = ViewerCommand> + 'a> {
    Ok(command_bytes::decode(list(bytes, INTERCUT_COMMAND_BYTES, "commands")?))
}
