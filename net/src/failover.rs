//! What a relay, its spare and its players must agree on, so that only one history finishes. See `docs/failover.md`.

use intercut_sim::PlayerId;
use intercut_sim::limits::MAX_PLAYERS;

use crate::bytes::{Malformed, Parsed, Put, Reader};
use crate::keyframe::Checkpoint;
use crate::{MatchEnd, MatchKeys, RelayAddress};

/// Names one client's memory of its promises. A client that has lost that memory gets a new one, so it cannot break them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VoterId(pub(crate) u64);

impl VoterId {
    pub(crate) fn put(out: &mut Vec<u8>, id: Self) -> &mut Vec<u8> {
        out.number(id.0)
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        reader.number().map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Voter {
    pub(crate) seat: PlayerId,
    pub(crate) id: VoterId,
}

impl Voter {
    fn put<'a>(out: &'a mut Vec<u8>, voter: &Self) -> &'a mut Vec<u8> {
        VoterId::put(out.player(voter.seat), voter.id)
    }

    fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(Self { seat: reader.player()?, id: VoterId::read(reader)? })
    }
}

/// Whether more than half of the voters agree, or half with the lowest seat, which is the first. Any two quorums share a
/// voter.
pub(crate) fn is_quorum(voters: &[Voter], agrees: impl Fn(Voter) -> bool) -> bool {
    let twice = 2 * voters.iter().filter(|voter| agrees(**voter)).count();
    twice > voters.len() || (twice == voters.len() && voters.first().is_some_and(|lowest| agrees(*lowest)))
}

/// The first relay's word that it sealed the turns up to a place. No player can forge one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Voucher(pub(crate) [u8; 8]);

impl Voucher {
    /// A voucher travels after the turns as if it were one more. No record starts with this byte.
    const LEAD: u8 = 0xf0;

    pub(crate) fn new(keys: &MatchKeys, checkpoint: &Checkpoint) -> Self {
        Self(keys.tag(b"voucher", Checkpoint::put(&mut Vec::new(), checkpoint)))
    }

    pub(crate) fn put_as_turn(out: &mut Vec<u8>, voucher: Self) -> &mut Vec<u8> {
        out.number(1 + voucher.0.len() as u64).byte(Self::LEAD).raw(&voucher.0)
    }

    pub(crate) fn from_turn(turn: &[u8]) -> Option<Self> {
        turn.strip_prefix(&[Self::LEAD])?.try_into().ok().map(Self)
    }
}

/// An end that the first relay asks its voters to stand by, with a tag over it and the turns that lead to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pledge {
    pub(crate) end: MatchEnd,
    tag: [u8; 16],
}

impl Pledge {
    /// `after` is the place after the end's tick.
    pub(crate) fn new(keys: &MatchKeys, end: MatchEnd, after: &Checkpoint) -> Self {
        Self { end, tag: keys.tag(b"pledge", Checkpoint::put(end.put(&mut Vec::new()), after)) }
    }

    pub(crate) fn put(out: &mut Vec<u8>, pledge: Self) -> &mut Vec<u8> {
        pledge.end.put(out).raw(&pledge.tag)
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(Self { end: MatchEnd::read(reader)?, tag: reader.array()? })
    }
}

/// How many of a seat's commands a history has, and a digest of the last.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CommandCount {
    pub(crate) count: u64,
    pub(crate) last: u64,
}

/// One step in the story of a match and its spare, as a relay's log holds it.
#[derive(Clone, Debug)]
pub(crate) enum FailoverRecord {
    Named(RelayAddress),
    Proposed(Vec<Voter>),
    /// The spare has the last proposal on its disk.
    Acknowledged,
    /// This voter has left, and will never turn to the spare.
    Retired(Voter),
    Ending(MatchEnd),
    Resigned,
    HandedOver,
    TookOver,
}

impl FailoverRecord {
    pub(crate) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        match self {
            Self::Named(address) => RelayAddress::put(out.byte(1), address),
            Self::Proposed(voters) => out.byte(2).list(voters, Voter::put),
            Self::Acknowledged => out.byte(3),
            Self::Retired(voter) => Voter::put(out.byte(4), voter),
            Self::Ending(end) => end.put(out.byte(5)),
            Self::Resigned => out.byte(6),
            Self::HandedOver => out.byte(7),
            Self::TookOver => out.byte(8),
        }
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(match reader.byte()? {
            1 => Self::Named(RelayAddress::read(reader)?),
            2 => Self::Proposed(reader.list(MAX_PLAYERS, Voter::read)?),
            3 => Self::Acknowledged,
            4 => Self::Retired(Voter::read(reader)?),
            5 => Self::Ending(MatchEnd::read(reader)?),
            6 => Self::Resigned,
            7 => Self::HandedOver,
            8 => Self::TookOver,
            _ => return Err(Malformed("a record about the spare is of an unknown kind")),
        })
    }
}

/// What those records add up to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FailoverState {
    pub(crate) spare: Option<RelayAddress>,
    /// The voters that the spare is known to have, and those that it may have. With none, it never takes over unasked.
    pub(crate) acknowledged: Vec<Voter>,
    pub(crate) proposed: Vec<Voter>,
    pub(crate) retired: Vec<Voter>,
    /// The only end that the match can still have.
    pub(crate) ending: Option<MatchEnd>,
    pub(crate) has_resigned: bool,
    pub(crate) is_handed_over: bool,
    pub(crate) is_taken_over: bool,
}

impl FailoverState {
    pub(crate) fn apply(&mut self, record: FailoverRecord) {
        match record {
            FailoverRecord::Named(address) => self.spare = Some(address),
            FailoverRecord::Proposed(voters) => {
                self.retired.retain(|voter| self.acknowledged.contains(voter) || voters.contains(voter));
                self.proposed = voters;
            }
            FailoverRecord::Acknowledged => {
                self.acknowledged.clone_from(&self.proposed);
                self.retired.retain(|voter| self.proposed.contains(voter));
            }
            FailoverRecord::Retired(voter) if self.counts(&voter) && !self.retired.contains(&voter) => {
                self.retired.push(voter)
            }
            FailoverRecord::Retired(_) => {}
            FailoverRecord::Ending(end) => self.ending = Some(end),
            FailoverRecord::Resigned => *self = Self { ending: self.ending, has_resigned: true, ..Self::default() },
            FailoverRecord::HandedOver => self.is_handed_over = true,
            FailoverRecord::TookOver => *self = Self { ending: self.ending, is_taken_over: true, ..Self::default() },
        }
    }

    pub(crate) fn counts(&self, voter: &Voter) -> bool {
        self.acknowledged.contains(voter) || self.proposed.contains(voter)
    }

    /// Whether those who agree leave the spare no quorum of its own. An acknowledgement can be lost, so they must be a
    /// quorum of both sets.
    pub(crate) fn outvote_the_spare(&self, agrees: impl Fn(Voter) -> bool) -> bool {
        let counts = |voter| agrees(voter) || self.retired.contains(&voter);
        [&self.acknowledged, &self.proposed].iter().all(|voters| voters.is_empty() || is_quorum(voters, counts))
    }
}
