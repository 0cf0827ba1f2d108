//! The words of a scene's question.

use super::Wording;
use crate::read::Place;

#[derive(Clone, Debug)]
pub(crate) struct Ask {
    pub(crate) wording: Wording,
    pub(crate) options: Vec<QuestionOption>,
    pub(crate) place: Place,
}

/// One thing that a player can vote for.
#[derive(Clone, Debug)]
pub struct QuestionOption {
    /// Its index in the scene's rule.
    pub(crate) index: u8,
    pub(crate) id: String,
    pub(crate) wording: Wording,
    pub(crate) place: Place,
}

impl QuestionOption {
    /// The name by which the game hears it.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Its text, in the viewer's language. It is plain: nothing in it is markup.
    pub fn text(&self) -> &str {
        self.wording.text()
    }
}
