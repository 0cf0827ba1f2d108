//! Diagnostics go to standard error from a thread of their own. If nobody reads them, they are dropped and counted.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;

use tracing_appender::non_blocking::{ErrorCounter, NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

const WAITING_LINES: usize = 1024;

static DROPPED: OnceLock<ErrorCounter> = OnceLock::new();

pub(crate) fn start() -> WorkerGuard {
    let (writer, guard) = NonBlockingBuilder::default().buffered_lines_limit(WAITING_LINES).finish(io::stderr());
    DROPPED.get_or_init(|| writer.error_counter());
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("warn,intercut=info"));
    let subscriber = tracing_subscriber::fmt().with_env_filter(filter).with_ansi(io::stderr().is_terminal());
    subscriber.with_writer(writer).log_internal_errors(false).init();
    // The usual hook would write to standard error itself, on the sealing thread.
    std::panic::set_hook(Box::new(
        |panic| tracing::error!(backtrace = %std::backtrace::Backtrace::capture(), "{panic}"),
    ));
    guard
}

/// Writes the last of them, or gives up after a second.
pub(crate) fn finish(guard: WorkerGuard) {
    // With its queue full, the guard would complain on standard output, which may have to be all JSON.
    if dropped() > 0 {
        std::mem::forget(guard);
    }
}

pub(crate) fn dropped() -> u64 {
    DROPPED.get().map_or(0, |counter| counter.dropped_lines() as u64)
}
