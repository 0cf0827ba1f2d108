//! Messages on a stream: a length of four little-endian bytes, then that many.

use crate::bytes::{Malformed, Parsed};

/// Gathers a stream's bytes into messages. It holds only bytes that have really arrived.
#[derive(Default)]
pub(crate) struct Frames {
    buffer: Vec<u8>,
    read: usize,
}

impl Frames {
    /// The frame of the message that `put` writes.
    pub(crate) fn encode(put: impl FnOnce(&mut Vec<u8>) -> &mut Vec<u8>) -> Vec<u8> {
        let mut frame = vec![0; 4];
        let length = put(&mut frame).len() as u32 - 4;
        frame[..4].copy_from_slice(&length.to_le_bytes());
        frame
    }

    pub(crate) fn extend(&mut self, bytes: &[u8]) {
        if self.read > 0 {
            self.buffer = self.buffer[std::mem::take(&mut self.read)..].to_vec();
        }
        self.buffer.extend_from_slice(bytes);
    }

    /// The next `N` bytes, outside any frame.
    pub(crate) fn unframed<const N: usize>(&mut self) -> Option<[u8; N]> {
        let bytes = *self.buffer[self.read..].first_chunk()?;
        self.read += N;
        Some(bytes)
    }

    /// The next whole message. One that claims to be longer than `limit` is refused at once.
    pub(crate) fn next(&mut self, limit: usize) -> Parsed<Option<&[u8]>> {
        let Some((length, rest)) = self.buffer[self.read..].split_first_chunk() else { return Ok(None) };
        let length = u32::from_le_bytes(*length) as usize;
        if length > limit {
            return Err(Malformed("a message is over the limit for its kind"));
        }
        let message = rest.get(..length);
        self.read += message.map_or(0, |_| 4 + length);
        Ok(message)
    }
}
