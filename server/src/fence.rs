//! Keeps a panic to the connection or the match that it came from.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What a test can make panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "test-hooks"), allow(unreachable_pub))]
pub enum Part {
    /// The connection that the next packet is for.
    Connection,
    /// The match that the next datagram is for.
    Match,
    /// The reading of the socket, from now on.
    Socket,
}

#[derive(Default)]
pub(crate) struct Fence {
    panics: AtomicU64,
    #[cfg(feature = "test-hooks")]
    pub(crate) planted: std::sync::Mutex<Option<Part>>,
}

impl Fence {
    /// Gives none if `work` panics. Whatever it was changing must then never be used again.
    pub(crate) fn run<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        catch_unwind(AssertUnwindSafe(work)).inspect_err(|_| _ = self.panics.fetch_add(1, Relaxed)).ok()
    }

    pub(crate) fn panics(&self) -> u64 {
        self.panics.load(Relaxed)
    }

    /// Panics if a test has asked for that here.
    pub(crate) fn pass(&self, _part: Part) {
        #[cfg(feature = "test-hooks")]
        {
            let planted = &mut *crate::lock(&self.planted);
            if *planted == Some(_part) {
                planted.take_if(|part| *part != Part::Socket);
                panic!("a planted fault in {_part:?}");
            }
        }
    }
}
