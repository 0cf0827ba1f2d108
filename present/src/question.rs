//! A scene's question, as one screen shows it.

use std::time::Duration;

use intercut_sim::limits::MAX_OPTIONS;
use intercut_sim::{PlayerSet, PlayingId};

use crate::QuestionOption;
use crate::scene::Ask;

/// A question to show. Give the player's choice to [`Presenter::vote`](crate::Presenter::vote).
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    pub(crate) ask: &'a Ask,
    pub(crate) tally: Tally,
}

/// How the voting stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    pub(crate) playing: PlayingId,
    pub(crate) default: u8,
    pub(crate) voters: [PlayerSet; MAX_OPTIONS],
    pub(crate) undecided: PlayerSet,
    pub(crate) time_left: Option<Duration>,
}

impl<'a> Question<'a> {
    /// The playing that asks. It need not be on the screen any more: a skipper is asked too.
    pub fn playing(&self) -> PlayingId {
        self.tally.playing
    }

    /// Its text, in the viewer's language. It is plain: nothing in it is markup.
    pub fn text(&self) -> &'a str {
        self.ask.wording.text()
    }

    /// The options that this playing offers.
    pub fn options(&self) -> &'a [QuestionOption] {
        &self.ask.options
    }

    /// Whether an option is the one that wins if nobody votes.
    pub fn is_default(&self, option: &QuestionOption) -> bool {
        option.index == self.tally.default
    }

    /// Who has voted for an option. The viewer's own vote shows at once.
    pub fn voters(&self, option: &QuestionOption) -> PlayerSet {
        self.tally.voters[usize::from(option.index)]
    }

    /// The connected members of the audience who have not voted.
    pub fn undecided(&self) -> PlayerSet {
        self.tally.undecided
    }

    /// The time until it runs out. There is none while it has not opened, which only a skipper sees.
    pub fn time_left(&self) -> Option<Duration> {
        self.tally.time_left
    }
}
