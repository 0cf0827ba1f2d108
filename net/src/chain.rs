//! The digest that ties each turn of a match to all before it.

/// BLAKE3 over the header and every turn so far. It is the same in every copy of a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Chain(pub(crate) [u8; 32]);

impl Chain {
    pub(crate) fn after(&self, payload: &[u8]) -> Self {
        Self(blake3::Hasher::new().update(&self.0).update(payload).finalize().into())
    }
}
