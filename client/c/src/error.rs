//! Codes and messages, and the guard that no panic crosses.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// What every function returns. After any but the first, `intercut_last_error` says more.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntercutResult {
    /// It worked.
    Ok = 0,
    /// A handle is null, freed, of another kind, or in use by another call.
    BadHandle = 1,
    /// A pointer is null, a struct has no size, a number is out of range, a text is not UTF-8, or a call is out of turn.
    BadArgument = 2,
    /// Scenes, a saved ledger or a log cannot be read.
    BadData = 3,
    /// It cannot be done just now, as with a spectator's order. Nothing has changed.
    Refused = 4,
    /// The match could not be entered, or has ended for this player.
    MatchFailed = 5,
    /// Intercut has a bug. Free the handles that the call was given.
    Internal = 6,
}

pub(crate) struct Error {
    code: IntercutResult,
    message: String,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl IntercutResult {
    pub(crate) fn because(self, message: impl Display) -> Error {
        Error { code: self, message: message.to_string() }
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
pub(crate) fn guard(body: impl FnOnce() -> Result) -> IntercutResult {
    // A panic poisons the handles that were in use, so nothing half changed is seen again.
    let error = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return IntercutResult::Ok,
        Ok(Err(error)) => error,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            IntercutResult::Internal.because(format!("Intercut has a bug: {}", text.unwrap_or("it panicked")))
        }
    };
    let message = CString::new(error.message.replace('\0', "\u{fffd}")).unwrap_or_default();
    // It fails only while the thread is ending, when nobody is left to ask.
    let _ = LAST_ERROR.try_with(|last| last.replace(message));
    error.code
}

/// The cause of this thread's last failure, in English. It lasts until the next one.
#[unsafe(no_mangle)]
pub extern "C" fn intercut_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::handles::{self, Handle};
    use crate::ledger::IntercutLedger;

    #[test]
    fn a_panic_becomes_a_code_and_spoils_only_the_handle_that_was_in_use() {
        let new = || handles::insert::<IntercutLedger>(intercut_sim::Ledger::new(Default::default()).into());
        let (spoilt, other) = (new(), new());
        assert_eq!(guard(|| IntercutLedger::with(spoilt, |_| panic!("planted"))), IntercutResult::Internal);
        assert!(LAST_ERROR.with_borrow(|last| last.to_string_lossy().contains("planted")));
        assert_eq!(guard(|| IntercutLedger::with(spoilt, |_| Ok(()))), IntercutResult::Internal);
        assert_eq!(guard(|| IntercutLedger::with(other, |_| Ok(()))), IntercutResult::Ok);
        assert_eq!(handles::intercut_free(spoilt.cast()), IntercutResult::Ok);
    }
}
