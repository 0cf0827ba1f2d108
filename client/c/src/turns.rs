//! Orders out, and turns in.

use std::ptr;
use std::time::Duration;

use intercut_net::{Due, SessionError, TurnLog, Verdict};
use intercut_sim::Ledger;

use crate::boundary::{Versioned, bad, fill, item, list};
use crate::commands;
use crate::error::{IntercutResult, Result, guard};
use crate::handles::Handle;
use crate::ledger::{IntercutLedger, seat_of, with_ledger};
use crate::stream::{Feed, IntercutStream, Source, with_live};

/// What the game must do next.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum IntercutDueKind {
    /// Nothing, so draw a frame.
    Nothing = 0,
    /// Put the game in its state before tick 0.
    Start = 1,
    /// Load the snapshot.
    Restore = 2,
    /// Run one tick with the orders and the ledger's changes, and then call `intercut_stream_end_turn`.
    Turn = 3,
}

/// What a poll found. What it points at lasts until the next poll.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutDue {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// An `IntercutDueKind`.
    pub kind: u32,
    /// How many there are for `intercut_stream_order`.
    pub order_count: u32,
    /// Whether to end this turn with a snapshot. That is every ten seconds, and after a desync.
    pub wants_snapshot: u8,
    /// For a restore, what this player or another saved.
    pub snapshot: *const u8,
    /// Its length.
    pub snapshot_length: usize,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutDue {}

/// One order of a turn. It comes from another machine, so check it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct IntercutOrder {
    /// Set this to the struct's `sizeof`.
    pub size: u32,
    /// Who gave it.
    pub seat: i32,
    /// What they sent. It lasts until the next poll.
    pub bytes: *const u8,
    /// Its length.
    pub length: usize,
}

// SAFETY: it starts with its size, and holds only numbers and pointers.
unsafe impl Versioned for IntercutOrder {}

/// Says what is due. On each frame, call it until nothing is. The first answer is a start or a restore, which also fills
/// the ledger. Give it that same ledger from then on, and never step or load that yourself. `now` is any steady clock in
/// seconds, and only a match that is played alone reads it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_poll(
    stream: *mut IntercutStream,
    ledger: *mut IntercutLedger,
    now: f64,
    out: *mut IntercutDue,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            let now = Duration::try_from_secs_f64(now).map_err(|_| bad(format!("`now` cannot be {now}")))?;
            IntercutStream::with(stream, |feed| with_ledger(ledger, |ledger| feed.poll(now, ledger)))
        })
    })
}

impl Feed {
    fn poll(&mut self, now: Duration, ledger: &mut Ledger) -> Result<IntercutDue> {
        if self.is_in_turn {
            return Err(bad("the last turn has not been ended"));
        }
        let (due, wants_snapshot) = match &mut self.source {
            Source::Live(live) => (live.poll(now, ledger)?, live.wants_snapshot()),
            Source::Log(log) => (poll_log(log, ledger)?, false),
        };
        self.due = due;
        self.is_in_turn = matches!(self.due, Some(Due::Turn(_)));
        let (kind, order_count, snapshot) = match &self.due {
            Some(Due::Start) => (IntercutDueKind::Start, 0, None),
            Some(Due::Restore(snapshot)) => (IntercutDueKind::Restore, 0, Some(snapshot)),
            Some(Due::Turn(orders)) => (IntercutDueKind::Turn, orders.len(), None),
            _ => (IntercutDueKind::Nothing, 0, None),
        };
        Ok(IntercutDue {
            size: 0,
            kind: kind as u32,
            order_count: order_count as u32,
            wants_snapshot: (wants_snapshot && self.is_in_turn).into(),
            snapshot: snapshot.map_or(ptr::null(), |it| it.as_ptr()),
            snapshot_length: snapshot.map_or(0, Vec::len),
        })
    }
}

fn poll_log(log: &mut TurnLog, ledger: &mut Ledger) -> Result<Option<Due>> {
    let due = log.poll(ledger).map_err(|error| IntercutResult::BadData.because(error))?;
    match log.verdict() {
        None | Some((Verdict::Ok | Verdict::Unfinished, _)) => Ok(due),
        Some((Verdict::Damaged(what), _)) => {
            Err(IntercutResult::BadData.because(format!("the log is damaged: {what}")))
        }
        Some((Verdict::Disputed(_), tick)) => {
            Err(IntercutResult::MatchFailed.because(format!("the players' games differed on tick {tick}")))
        }
        Some((_, tick)) => {
            Err(IntercutResult::MatchFailed.because(format!("the game differs from the log on tick {tick}")))
        }
    }
}

/// Gives one of the turn's orders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_order(
    stream: *mut IntercutStream,
    index: u32,
    out: *mut IntercutOrder,
) -> IntercutResult {
    guard(|| {
        fill(out, || {
            IntercutStream::with(stream, |feed| {
                let orders = if let Some(Due::Turn(orders)) = &feed.due { &orders[..] } else { &[] };
                let (player, bytes) = item(orders.iter(), index, "order")?;
                Ok(IntercutOrder { size: 0, seat: seat_of(Some(*player)), bytes: bytes.as_ptr(), length: bytes.len() })
            })
        })
    })
}

/// Ends a turn with the hash of the game's state. `snapshot` may be null. Players return and are repaired from snapshots,
/// which must be the same bytes on every machine. Without them, they run the match again from its start. With `is_last`,
/// the match ends here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_end_turn(
    stream: *mut IntercutStream,
    ledger: *mut IntercutLedger,
    hash: u64,
    snapshot: *const u8,
    length: usize,
    is_last: u8,
) -> IntercutResult {
    guard(|| {
        IntercutStream::with(stream, |feed| {
            with_ledger(ledger, |ledger| {
                if !feed.is_in_turn {
                    return Err(bad("no turn is being run"));
                }
                let snapshot = (!snapshot.is_null()).then(|| list(snapshot, length, "snapshot")).transpose()?;
                feed.end_turn(ledger, hash, snapshot, is_last != 0)
            })
        })
    })
}

impl Feed {
    fn end_turn(&mut self, ledger: &mut Ledger, hash: u64, snapshot: Option<&[u8]>, is_last: bool) -> Result {
        match &mut self.source {
            Source::Live(live) => {
                if is_last {
                    live.finish()?;
                }
                let ended = live.end_turn(ledger, hash, snapshot);
                // After any other error, the next poll must give that one.
                self.is_in_turn = matches!(ended, Err(SessionError::Misuse(_)));
                ended?;
            }
            Source::Log(log) => {
                if is_last {
                    log.finish();
                }
                log.end_turn(ledger, hash);
            }
        }
        self.is_in_turn = false;
        Ok(())
    }
}

/// Sends an order of up to 64 KiB. It comes back once, in the same turn everywhere. In a pause or an outage it waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_send(
    stream: *mut IntercutStream,
    bytes: *const u8,
    length: usize,
) -> IntercutResult {
    guard(|| with_live(stream, |live| Ok(live.order(list(bytes, length, "bytes")?)?)))
}

/// Sends a frame's `commands`, unless they are on their way. Call it on every frame. A replay passes over them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_commands(
    stream: *mut IntercutStream,
    ledger: *const IntercutLedger,
    commands: *const u8,
) -> IntercutResult {
    guard(|| {
        IntercutStream::with(stream, |feed| {
            with_ledger(ledger, |ledger| {
                for command in commands::decode(commands)? {
                    if let Source::Live(live) = &mut feed.source {
                        live.command(ledger, command);
                    }
                }
                Ok(())
            })
        })
    })
}

/// Blocks until something may be due, for at most this long. It is for loops that have no frames to pace them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn intercut_stream_wait(stream: *mut IntercutStream, milliseconds: u32) -> IntercutResult {
    guard(|| {
        IntercutStream::with(stream, |feed| {
            if let Source::Live(live) = &feed.source {
                live.wait(Duration::from_millis(milliseconds.into()));
            }
            Ok(())
        })
    })
}
