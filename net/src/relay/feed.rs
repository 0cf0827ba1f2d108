//! What is waiting to go on one client's stream.

use std::collections::VecDeque;
use std::sync::Arc;

use super::client::Outputs;
use super::{ClientId, Output};

/// A message, which many clients may share.
pub(super) type Frame = Arc<[u8]>;

/// Only a window's worth is sent beyond what the client says that it has read, so a slow one holds little memory.
pub(super) struct Feed {
    client: ClientId,
    window: usize,
    /// Each with whether it is part of a header or a snapshot, which the match holds anyway.
    queue: VecDeque<(Frame, bool)>,
    /// The bytes of the others.
    backlog: usize,
    sent: u64,
    read: u64,
}

impl Feed {
    pub(super) fn new(client: ClientId, window: usize) -> Self {
        Self { client, window, queue: VecDeque::new(), backlog: 0, sent: 0, read: 0 }
    }

    pub(super) fn push(&mut self, frame: Frame, out: &mut Outputs) {
        self.backlog += frame.len();
        self.queue.push_back((frame, false));
        self.pump(out);
    }

    pub(super) fn push_bulk(&mut self, frames: &[Frame], out: &mut Outputs) {
        self.queue.extend(frames.iter().map(|frame| (frame.clone(), true)));
        self.pump(out);
    }

    pub(super) fn acknowledge(&mut self, read: u64, out: &mut Outputs) {
        self.read = self.read.max(read).min(self.sent);
        self.pump(out);
    }

    /// Whether another message would go out at once.
    pub(super) fn is_open(&self) -> bool {
        self.sent - self.read < self.window as u64
    }

    /// Whether part of a header or a snapshot has yet to go.
    pub(super) fn has_bulk(&self) -> bool {
        self.queue.iter().any(|(_, is_bulk)| *is_bulk)
    }

    pub(super) fn bytes_read(&self) -> u64 {
        self.read
    }

    pub(super) fn is_overrun(&self) -> bool {
        self.backlog > self.window
    }

    /// Sends the last words whatever the window, unless the client is too far behind to make sense of them.
    pub(super) fn flush(self, out: &mut Outputs) {
        let is_worth_it = !self.is_overrun() && !self.has_bulk();
        let frames = self.queue.into_iter().filter(|_| is_worth_it);
        out.extend(frames.map(|(frame, _)| (self.client, Output::Stream(frame.to_vec()))));
    }

    fn pump(&mut self, out: &mut Outputs) {
        while self.is_open()
            && let Some((frame, is_bulk)) = self.queue.pop_front()
        {
            self.backlog -= if is_bulk { 0 } else { frame.len() };
            self.sent += frame.len() as u64;
            out.push_back((self.client, Output::Stream(frame.to_vec())));
        }
    }
}
