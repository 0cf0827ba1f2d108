//! A client's latest turns, which a spare may lack.

use intercut_sim::Tick;

use crate::bytes::{Put, Reader};
use crate::failover::Voucher;
use crate::limits::MAX_TAIL_BYTES;

pub(super) struct Tail {
    /// The turns from `first` up to `end`, each as a run.
    bytes: Vec<u8>,
    first: Tick,
    end: Tick,
    /// The last that the relay sent, and the tick after the turns that it covers.
    pub(super) voucher: Option<(Tick, Voucher)>,
}

impl Tail {
    pub(super) fn new(first: Tick) -> Self {
        Self { bytes: Vec::new(), first, end: first, voucher: None }
    }

    pub(super) fn push(&mut self, turn: &[u8]) {
        self.bytes.run(turn);
        self.end = self.end.next();
        if self.bytes.len() > MAX_TAIL_BYTES {
            let mut rest = Reader(&self.bytes);
            while rest.0.len() > MAX_TAIL_BYTES / 2 && rest.run().is_ok() {
                self.first = self.first.next();
            }
            self.bytes = rest.0.to_vec();
        }
    }

    /// Forgets the turns from this tick on.
    pub(super) fn go_back_to(&mut self, next: Tick) {
        let Some(forgotten) = self.since(next) else { return *self = Self::new(next) };
        self.bytes.truncate(self.bytes.len() - forgotten.len());
        self.end = next;
        self.voucher = None;
    }

    /// The turns from this tick on, if it has them all.
    pub(super) fn since(&self, first: Tick) -> Option<&[u8]> {
        if !(self.first..=self.end).contains(&first) {
            return None;
        }
        let mut rest = Reader(&self.bytes);
        for _ in self.first.get()..first.get() {
            rest.run().ok()?;
        }
        Some(rest.0)
    }
}
