//! A ledger as bytes, for a game that does not save its state with serde.

use alloc::format;
use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64;

use super::Ledger;
use crate::limits::{MAX_PLAYINGS, MAX_SNAPSHOT_BYTES, MAX_WAITING};
use crate::{CodecError, StateHash, codec};

impl Ledger {
    /// All but its changes, as bytes that are the same on every machine.
    pub fn save(&self) -> Vec<u8> {
        codec::encode_state(self).expect("a ledger holds nothing that the encoder refuses")
    }

    /// The ledger that gave these bytes.
    pub fn load(bytes: &[u8]) -> Result<Self, CodecError> {
        if bytes.len() > MAX_SNAPSHOT_BYTES {
            return Err(CodecError(format!("a ledger is over the limit of {} MiB", MAX_SNAPSHOT_BYTES >> 20)));
        }
        let ledger: Self = codec::decode_state(bytes)?;
        if ledger.playings.len() > MAX_PLAYINGS || ledger.waiting().len() > MAX_WAITING + MAX_PLAYINGS {
            return Err(CodecError("a ledger holds more playings than one can".into()));
        }
        match ledger.playings.iter().chain(ledger.waiting()).find_map(|playing| playing.scene.story_fault()) {
            Some(fault) => Err(CodecError(format!("a scene in the ledger cannot be played: {fault}"))),
            None => Ok(ledger),
        }
    }

    /// The hash of what [`save`](Self::save) gives.
    pub fn state_hash(&self) -> StateHash {
        StateHash::from_bits(xxh3_64(&self.save()))
    }
}
