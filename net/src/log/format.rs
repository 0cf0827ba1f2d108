//! What the reader and the writer agree on: tags, limits, checks and the chain.

use intercut_sim::limits::MAX_SETUP_BYTES;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::bytes::Reader;
use crate::chain::Chain;
use crate::keyframe::Checkpoint;
use crate::limits::MAX_TURN_BYTES;

/// The oldest version of the log format. A log has the version of its match's protocol.
pub const LOG_VERSION: u16 = 1;

/// The newest version that this build reads.
pub const NEWEST_LOG_VERSION: u16 = 2;

/// The high bit and the line ends show when a file has been through a text-mode copy.
pub(super) const MAGIC: [u8; 8] = *b"\x89ICLOG\r\n";

pub(super) const HEADER: u8 = 0x01;
pub(super) const TURN: u8 = 0x02;
pub(super) const END: u8 = 0x03;
pub(super) const BASE: u8 = 0x04;
/// A reader may pass over a record whose tag has this bit.
pub(super) const ANNOTATION: u8 = 0x80;
pub(super) const HASHES: u8 = 0x81;
pub(super) const DESYNC: u8 = 0x82;
pub(super) const NAME: u8 = 0x83;
pub(super) const KEYFRAME: u8 = 0x84;
pub(super) const STATE: u8 = 0x85;
pub(super) const TENURE: u8 = 0x86;
pub(super) const SPEED: u8 = 0x87;
pub(super) const ATTESTED: u8 = 0x88;
pub(super) const FAILOVER: u8 = 0x89;

/// The longest payload of a record with this tag.
pub(super) fn limit(tag: u8) -> usize {
    match tag {
        HEADER => MAX_SETUP_BYTES + 64,
        TURN => MAX_TURN_BYTES,
        END | HASHES | DESYNC | NAME | TENURE | SPEED | FAILOVER => 64 << 10,
        _ => 1 << 30,
    }
}

/// CRC-8 (polynomial 0x07) of a record's tag and length. It tells a damaged length from a cut file.
pub(super) fn lead_check(lead: &[u8]) -> u8 {
    let shift = |crc: u8, _| if crc & 0x80 == 0 { crc << 1 } else { (crc << 1) ^ 0x07 };
    lead.iter().fold(0xff, |crc, byte| (0..8).fold(crc ^ byte, shift))
}

impl Chain {
    /// Takes in a record, and gives its checksum. That depends on the chain, so that a turn which is lost,
    /// repeated or moved spoils the next record.
    pub(super) fn add(&mut self, tag: u8, payload: &[u8]) -> [u8; 4] {
        let seed = u64::from_le_bytes(std::array::from_fn(|index| self.0[index])) ^ u64::from(tag);
        match tag {
            HEADER | TURN => *self = self.after(payload),
            BASE => *self = Checkpoint::read(&mut Reader(payload)).map_or(*self, |checkpoint| checkpoint.chain),
            _ => {}
        }
        (xxh3_64_with_seed(payload, seed) as u32).to_le_bytes()
    }
}
