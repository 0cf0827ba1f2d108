//! Snapshots as they are stored and sent.

use std::sync::Arc;

use intercut_sim::limits::MAX_SNAPSHOT_BYTES;
use intercut_sim::{Game, SetupError, Simulation, Tick};

use crate::bytes::{Malformed, Parsed, Put, Reader};
use crate::chain::Chain;

/// A snapshot is packed in pieces of this size, so that a relay can check one without holding up a turn.
const PIECE_BYTES: usize = 16 << 10;

/// A snapshot's pieces: each its length, and a run that holds it as an LZ4 block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Packed(pub(crate) Arc<[u8]>);

impl Packed {
    pub(crate) fn new(snapshot: &[u8]) -> Self {
        let mut bytes = Vec::with_capacity(snapshot.len() / 2);
        for piece in snapshot.chunks(PIECE_BYTES) {
            bytes.number(piece.len() as u64).run(lz4_flex::block::compress(piece));
        }
        Self(bytes.into())
    }

    /// The piece that starts at this offset.
    pub(crate) fn piece_at(&self, offset: usize) -> Option<&[u8]> {
        let rest = self.0.get(offset..)?;
        let mut reader = Reader(rest);
        reader.number::<usize>().and_then(|_| reader.run()).ok()?;
        Some(&rest[..rest.len() - reader.0.len()])
    }

    /// Puts a simulation in this state, which must be the one before `next`.
    pub(crate) fn restore<G: Game>(&self, sim: &mut Simulation<G>, next: Tick) -> Result<(), SetupError> {
        sim.restore(&self.unpack().map_err(SetupError::new)?).map_err(SetupError::new)?;
        (sim.next_tick() == next)
            .then_some(())
            .ok_or_else(|| SetupError::new("a snapshot is of another tick than it says"))
    }

    pub(crate) fn unpack(&self) -> Parsed<Vec<u8>> {
        let (mut reader, mut snapshot) = (Reader(&self.0), Vec::new());
        while !reader.0.is_empty() {
            unpack_piece(&mut reader, &mut snapshot)?;
        }
        Ok(snapshot)
    }
}

/// Appends the next piece. Only the last may be short, so that a snapshot cannot come as countless crumbs.
fn unpack_piece(reader: &mut Reader<'_>, out: &mut Vec<u8>) -> Parsed<()> {
    let length = reader.number::<usize>()?;
    let block = reader.run()?;
    let start = out.len();
    if !(1..=PIECE_BYTES).contains(&length) || !start.is_multiple_of(PIECE_BYTES) || block.len() > 2 * length + 16 {
        return Err(Malformed("a snapshot's piece has the wrong size"));
    }
    if start + length > MAX_SNAPSHOT_BYTES {
        return Err(Malformed("a snapshot is over the limit of 256 MiB"));
    }
    out.resize(start + length, 0);
    let unpacked = lz4_flex::block::decompress_into(block, &mut out[start..]);
    unpacked.ok().filter(|it| *it == length).map(drop).ok_or(Malformed("a snapshot's piece does not unpack"))
}

/// What a player vouches for: the tick that a snapshot would run next, its length, and its BLAKE3 digest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SnapshotDigest {
    pub(crate) next: Tick,
    pub(crate) length: usize,
    digest: [u8; 32],
}

impl SnapshotDigest {
    pub(crate) fn of(next: Tick, snapshot: &[u8]) -> Self {
        Self { next, length: snapshot.len(), digest: blake3::hash(snapshot).into() }
    }

    pub(crate) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        out.tick(self.next).number(self.length as u64).raw(&self.digest)
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        let digest = Self { next: reader.tick()?, length: reader.number()?, digest: reader.array()? };
        let is_in_range = (1..=MAX_SNAPSHOT_BYTES).contains(&digest.length);
        is_in_range.then_some(digest).ok_or(Malformed("a snapshot is empty, or over the limit of 256 MiB"))
    }
}

/// A snapshot on its way in, which is checked against its digest piece by piece.
pub(crate) struct Delivery {
    pub(crate) digest: SnapshotDigest,
    packed: Vec<u8>,
    unpacked: usize,
    hasher: Box<blake3::Hasher>,
}

impl Delivery {
    pub(crate) fn new(digest: SnapshotDigest) -> Self {
        Self { digest, packed: Vec::new(), unpacked: 0, hasher: Box::default() }
    }

    /// Takes a piece, and gives the snapshot once it is whole and true.
    pub(crate) fn add(&mut self, piece: &[u8]) -> Parsed<Option<Packed>> {
        let mut bytes = Vec::new();
        Reader::whole(piece, |reader| unpack_piece(reader, &mut bytes))?;
        self.hasher.update(&bytes);
        self.packed.extend(piece);
        self.unpacked += bytes.len();
        if self.unpacked < self.digest.length && bytes.len() == PIECE_BYTES {
            return Ok(None);
        }
        let is_true = self.unpacked == self.digest.length && self.hasher.finalize() == self.digest.digest;
        let packed = Packed(std::mem::take(&mut self.packed).into());
        is_true.then_some(Some(packed)).ok_or(Malformed("its snapshot is not the one that the players attested"))
    }
}

/// A point in a match's history: the next tick, and the chain of every turn before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Checkpoint {
    pub(crate) next: Tick,
    pub(crate) chain: Chain,
}

impl Checkpoint {
    pub(crate) fn pass(&mut self, turn: &[u8]) {
        *self = Self { next: self.next.next(), chain: self.chain.after(turn) };
    }

    pub(crate) fn put<'a>(out: &'a mut Vec<u8>, checkpoint: &Self) -> &'a mut Vec<u8> {
        out.tick(checkpoint.next).raw(&checkpoint.chain.0)
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(Self { next: reader.tick()?, chain: Chain(reader.array()?) })
    }
}

/// The whole state at a place.
#[derive(Clone, Debug)]
pub(crate) struct Keyframe {
    pub(crate) checkpoint: Checkpoint,
    pub(crate) packed: Packed,
}

impl Keyframe {
    pub(crate) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        Checkpoint::put(out, &self.checkpoint).raw(&self.packed.0)
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(Self { checkpoint: Checkpoint::read(reader)?, packed: Packed(reader.rest().into()) })
    }
}
