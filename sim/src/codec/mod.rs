//! The one place that knows bincode. The bytes are part of the engine rules, and golden tests pin them.
//!
//! Orders and setups travel, so they use short integers. State is encoded on every tick to be hashed,
//! so it uses fixed-width little-endian ones, which are faster.

mod extended;
mod state;

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use bincode::config::{self, Config};
use bincode::enc::write::SizeWriter;
use bincode::error::{DecodeError, EncodeError};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::limits::{MAX_ORDER_BYTES, MAX_SNAPSHOT_BYTES};
pub(crate) use extended::extended;

/// A short integer of one byte can decode to sixteen, and bincode's limit counts the decoded size.
const WIDENING: usize = 16;

/// A value could not be turned into bytes, or bytes into a value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CodecError(pub(crate) String);

fn unreadable(error: DecodeError) -> CodecError {
    CodecError(match error {
        DecodeError::UnexpectedEnd { .. } => "the bytes end too soon".to_string(),
        DecodeError::LimitExceeded => "a length is larger than the bytes can hold".to_string(),
        other => alloc::format!("the bytes are malformed: {other}"),
    })
}

fn unwritable(error: EncodeError) -> CodecError {
    CodecError(alloc::format!("a value cannot be encoded: {error}"))
}

pub(crate) fn encode_compact<T: Serialize>(value: &T) -> Result<Vec<u8>, CodecError> {
    bincode::serde::encode_to_vec(value, config::standard()).map_err(unwritable)
}

/// The bytes of a state that is not encoded on every tick.
pub(crate) fn encode_state<T: Serialize>(value: &T) -> Result<Vec<u8>, CodecError> {
    bincode::serde::encode_to_vec(value, config::legacy()).map_err(unwritable)
}

/// Writes the same bytes into a buffer from `start` on, and gives where they end. That is several times as fast, if the
/// buffer is long enough already. Otherwise it grows.
pub(crate) fn write_state<T: Serialize>(value: &T, buffer: &mut Vec<u8>, start: usize) -> Result<usize, CodecError> {
    let write = |buffer: &mut [u8]| {
        let left = value.serialize(state::Encoder(&mut buffer[start..])).ok()?.len();
        Some(buffer.len() - left)
    };
    if let Some(end) = write(buffer) {
        return Ok(end);
    }
    // bincode finds out how much room it needs, or why it cannot be encoded.
    let mut size = SizeWriter::default();
    bincode::serde::encode_into_writer(value, &mut size, config::legacy()).map_err(unwritable)?;
    buffer.reserve_exact((start + size.bytes_written).saturating_sub(buffer.len()));
    buffer.resize(start + size.bytes_written, 0);
    write(buffer).ok_or_else(|| CodecError("a value cannot be encoded: its bytes differ each time".to_string()))
}

/// The limit bounds what a lying length can allocate, so small inputs get a small one.
pub(crate) fn decode_compact<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, CodecError> {
    whole(decode_compact_start(bytes)?)
}

/// The value that some bytes start with, and the rest.
pub(crate) fn decode_compact_start<T: DeserializeOwned>(bytes: &[u8]) -> Result<(T, &[u8]), CodecError> {
    if bytes.len() <= MAX_ORDER_BYTES {
        decode(bytes, config::standard().with_limit::<{ MAX_ORDER_BYTES * WIDENING }>())
    } else {
        decode(bytes, config::standard().with_limit::<MAX_SNAPSHOT_BYTES>())
    }
}

pub(crate) fn decode_state<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, CodecError> {
    const SMALL: usize = 4 << 20;
    if bytes.len() <= SMALL / 2 {
        whole(decode(bytes, config::legacy().with_limit::<SMALL>())?)
    } else {
        whole(decode(bytes, config::legacy().with_limit::<MAX_SNAPSHOT_BYTES>())?)
    }
}

fn decode<T: DeserializeOwned>(bytes: &[u8], config: impl Config) -> Result<(T, &[u8]), CodecError> {
    let (value, used) = bincode::serde::decode_from_slice(bytes, config).map_err(unreadable)?;
    Ok((value, &bytes[used..]))
}

pub(crate) fn whole<T>((value, rest): (T, &[u8])) -> Result<T, CodecError> {
    if rest.is_empty() { Ok(value) } else { Err(CodecError(alloc::format!("{} bytes are left over", rest.len()))) }
}
