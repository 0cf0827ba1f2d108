//! A viewer's commands as plain bytes, for a game's own input message. They are for the C library and the npm
//! package, and are no part of the API.

use intercut_sim::{PlayingId, SceneKey, ViewerAction, ViewerCommand};

/// The length of a frame's commands. They are the same bytes on every machine, and all zero when there are none.
pub const LENGTH: usize = 24;

/// Each is three little-endian numbers: its playing, its scene, and its action's kind above that action's value.
const EACH: usize = 12;

/// The bytes of a frame's commands.
pub fn encode(commands: impl Iterator<Item = ViewerCommand>) -> [u8; LENGTH] {
    let mut bytes = [0; LENGTH];
    for (command, out) in commands.zip(bytes.chunks_mut(EACH)) {
        let action = match command.action() {
            ViewerAction::Skip => 1 << 16,
            ViewerAction::Vote(option) => 2 << 16 | u32::from(option),
            ViewerAction::Reached(stops) => 3 << 16 | u32::from(stops),
            _ => 0,
        };
        let numbers = [command.playing().get(), command.scene().to_bits(), action];
        out.copy_from_slice(numbers.map(u32::to_le_bytes).as_flattened());
    }
    bytes
}

/// They may come from a peer. What is no command does nothing, alike on every machine.
pub fn decode(bytes: &[u8]) -> impl Iterator<Item = ViewerCommand> {
    let numbers = bytes.as_chunks::<4>().0;
    numbers.as_chunks::<3>().0.iter().filter_map(|numbers| {
        let [playing, scene, action] = numbers.map(u32::from_le_bytes);
        let action = match action >> 16 {
            1 => ViewerAction::Skip,
            2 => ViewerAction::Vote(u8::try_from(action as u16).ok()?),
            3 => ViewerAction::Reached(action as u16),
            _ => return None,
        };
        Some(ViewerCommand::from_parts(PlayingId::new(playing), SceneKey::from_bits(scene), action))
    })
}
