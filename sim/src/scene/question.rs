//! A scene's question, and how its votes become an answer.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::{PlayerId, PlayingId, Rng, Ticks};

/// How a question is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Decide {
    /// The most votes win. A tie goes to the default if that is in it, and otherwise to the first in the list.
    Majority,
    /// The first vote wins. None counts before the question has opened.
    First,
    /// One of the votes is drawn.
    Lottery,
}

/// Something that holds for some playings of a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Condition {
    /// The scene's value with this index is not 0.
    Value(u8),
    /// Its role with this index was cast.
    Role(u8),
}

/// One thing that a player can vote for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OptionRule {
    id: String,
    pub(super) only_if: Option<Condition>,
    pub(super) unless: Option<Condition>,
}

impl OptionRule {
    /// An option that is always offered.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), only_if: None, unless: None }
    }

    /// Offers it only if the first holds, and the second does not.
    #[must_use]
    pub fn with_conditions(self, only_if: Option<Condition>, unless: Option<Condition>) -> Self {
        Self { only_if, unless, ..self }
    }

    /// The name by which the game hears it.
    pub fn id(&self) -> &str {
        &self.id
    }
}

/// All that the simulation knows of a question.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct QuestionRule {
    at: Ticks,
    options: Vec<OptionRule>,
    pub(super) default: u8,
    decide: Decide,
}

impl QuestionRule {
    /// A question at this time of its scene, for a majority. `default` is the index of the option that no vote gives.
    pub fn new(at: Ticks, options: impl IntoIterator<Item = OptionRule>, default: u8) -> Self {
        Self { at, options: options.into_iter().collect(), default, decide: Decide::Majority }
    }

    /// Sets how it is decided.
    #[must_use]
    pub fn with_decide(self, decide: Decide) -> Self {
        Self { decide, ..self }
    }

    /// Its time in the scene. It stays open for the rest of the scene's length at most.
    pub fn at(&self) -> Ticks {
        self.at
    }

    /// Its options, offered or not.
    pub fn options(&self) -> &[OptionRule] {
        &self.options
    }

    /// The index of the option that no vote gives.
    pub fn default_option(&self) -> u8 {
        self.default
    }

    /// How it is decided.
    pub fn decide(&self) -> Decide {
        self.decide
    }

    /// The index of the option that these votes choose. Only a lottery draws from `lots`.
    pub(crate) fn choose(&self, votes: &[(PlayerId, u8)], mut lots: Rng) -> u8 {
        if votes.is_empty() {
            return self.default;
        }
        match self.decide {
            Decide::First => votes[0].1,
            Decide::Lottery => votes[lots.below(votes.len() as u32) as usize].1,
            Decide::Majority => {
                let count = |option: u8| votes.iter().filter(|vote| vote.1 == option).count();
                // Of several with the most, `max_by_key` gives the last.
                let options = (0..self.options.len() as u8).rev();
                options.max_by_key(|option| (count(*option), *option == self.default)).unwrap_or(self.default)
            }
        }
    }
}

/// How a playing's question was decided.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub(crate) playing: PlayingId,
    pub(crate) scene: String,
    pub(crate) option: String,
    pub(crate) votes: Vec<(PlayerId, String)>,
    pub(crate) replaced_by: Option<PlayingId>,
}

impl Answer {
    /// The playing that asked.
    pub fn playing(&self) -> PlayingId {
        self.playing
    }

    /// The id of its scene.
    pub fn scene(&self) -> &str {
        &self.scene
    }

    /// The id of the option that was chosen.
    pub fn option(&self) -> &str {
        &self.option
    }

    /// Each player who voted, in seat order, with the id of their option.
    pub fn votes(&self) -> impl Iterator<Item = (PlayerId, &str)> {
        self.votes.iter().map(|(player, option)| (*player, option.as_str()))
    }

    /// The playing that forced this answer by taking its viewers. Queue any scene that the answer sets off, so that it
    /// does not destroy that one. [`Step::play`](crate::Step::play) does so by itself.
    pub fn replaced_by(&self) -> Option<PlayingId> {
        self.replaced_by
    }
}
