//! What a client must remember of its match's spare, even after a crash.

use crate::RelayAddress;
use crate::bytes::{Parsed, Put, Reader};
use crate::failover::{Pledge, VoterId};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct SpareMemory {
    pub(super) address: Option<RelayAddress>,
    pub(super) voter: Option<VoterId>,
    /// The voter that it was when it last turned, which the spare may still go by.
    pub(super) former: Option<VoterId>,
    /// The voter that it was before a goodbye, which the relay may not have heard.
    pub(super) retired: Option<VoterId>,
    /// Its two promises. Once it has turned to the spare it pledges nothing, and once it has pledged it tells the spare.
    pub(super) has_turned: bool,
    pub(super) pledge: Option<Pledge>,
    /// The spare has the match, so the first relay is never dialled again.
    pub(super) has_moved: bool,
}

impl SpareMemory {
    pub(super) fn encode(&self) -> Vec<u8> {
        let mut out = Vec::new();
        out.optional(self.address.as_ref(), |out, address| RelayAddress::put(out, address))
            .optional(self.voter, VoterId::put);
        out.optional(self.former, VoterId::put)
            .optional(self.retired, VoterId::put)
            .byte(self.has_turned)
            .optional(self.pledge, Pledge::put)
            .byte(self.has_moved);
        out
    }

    pub(super) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        Ok(Self {
            address: reader.optional(RelayAddress::read)?,
            voter: reader.optional(VoterId::read)?,
            former: reader.optional(VoterId::read)?,
            retired: reader.optional(VoterId::read)?,
            has_turned: reader.flag()?,
            pledge: reader.optional(Pledge::read)?,
            has_moved: reader.flag()?,
        })
    }
}
