//! Work that is too slow for a frame.

use std::sync::mpsc::{self, Receiver, TryRecvError};

type Work<T> = Box<dyn FnOnce() -> T + Send>;

/// Runs one piece of work at a time on another thread. Only the result of the latest is given.
pub(super) struct Job<T> {
    running: Option<Receiver<T>>,
    waiting: Option<Work<T>>,
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self { running: None, waiting: None }
    }
}

impl<T: Send + 'static> Job<T> {
    pub(super) fn ask(&mut self, work: impl FnOnce() -> T + Send + 'static) {
        self.waiting = Some(Box::new(work));
    }

    pub(super) fn is_busy(&self) -> bool {
        self.running.is_some() || self.waiting.is_some()
    }

    pub(super) fn poll(&mut self) -> Option<T> {
        let result = match self.running.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return None,
            result => result.and_then(Result::ok),
        };
        self.running = self.waiting.take().map(|work| {
            let (sender, receiver) = mpsc::channel();
            std::thread::spawn(move || _ = sender.send(work()));
            receiver
        });
        result.filter(|_| self.running.is_none())
    }
}
