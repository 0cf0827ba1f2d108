//! What the command line has a player do in scenes: `--read-for` and `--answer`.

use std::time::Duration;

use intercut_present::Frame;
use intercut_sim::{PlayingId, Tick, Ticks};

#[derive(Default)]
pub(super) struct ReadingHabits {
    pub(super) read_for: Option<Ticks>,
    answers: Vec<String>,
    /// The line that is up, and since when.
    line: Option<((PlayingId, Duration), Tick)>,
    /// The last playing that it voted in. It does so once, so that a player can still change the vote.
    answered: Option<PlayingId>,
}

impl ReadingHabits {
    pub(super) fn new(read_for: Option<Ticks>, answers: Vec<String>) -> Self {
        Self { read_for, answers, ..Self::default() }
    }

    /// Whether the line of this frame has been up for long enough.
    pub(super) fn goes_on(&mut self, frame: &Frame<'_>, now: Tick) -> bool {
        let line = frame.playing().zip(frame.line().map(|line| line.at()));
        self.line = line.map(|line| self.line.filter(|last| last.0 == line).unwrap_or((line, now)));
        frame.has_next_line() && self.line.zip(self.read_for).is_some_and(|((_, since), time)| now >= since + time)
    }

    /// The option to vote for, on the first frame that offers one of its answers.
    pub(super) fn vote(&mut self, frame: &Frame<'_>) -> Option<String> {
        let question = frame.question().filter(|question| self.answered != Some(question.playing()))?;
        let answer = self.answers.iter().find(|id| question.options().iter().any(|option| option.id() == *id))?;
        self.answered = Some(question.playing());
        Some(answer.clone())
    }
}
