//! What a player's own files add to a game's stage, such as the sizes of its models.

use std::sync::Arc;

use intercut_present::read::Finding;
use intercut_present::{Dress, GameStage};

pub struct Dressing<S> {
    dress: Dress<S>,
    /// A warning for each file that cannot be used.
    pub(crate) findings: Vec<Finding>,
}

impl<S: GameStage> Default for Dressing<S> {
    fn default() -> Self {
        Self::new(|_| {}, Vec::new())
    }
}

impl<S: GameStage> Dressing<S> {
    pub fn new(dress: impl Fn(&mut S) + Send + Sync + 'static, findings: Vec<Finding>) -> Self {
        Self { dress: Arc::new(dress), findings }
    }

    pub fn apply(&self, stage: &mut S) {
        (self.dress)(stage);
    }

    pub(crate) fn dress(&self) -> Dress<S> {
        self.dress.clone()
    }

    /// Gives each of its warnings as a notice, once.
    #[cfg(feature = "window")]
    #[must_use]
    pub fn told(self, assets: &crate::assets::AssetFolder) -> Self {
        for finding in &self.findings {
            assets.tell(finding.message(), finding.message());
        }
        self
    }
}
