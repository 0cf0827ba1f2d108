//! Who is drawn with which model, and how large that makes them.

use std::collections::HashMap;

use intercut_present::Subject;
use intercut_sim::skirmish::UnitKind;

/// An index into a map's [characters](Looks::characters).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CharacterId(pub(crate) u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Look {
    /// With none, it is a built-in figure.
    pub(crate) character: Option<CharacterId>,
    pub(crate) height: f32,
    /// Seen from above.
    pub(crate) radius: f32,
    /// The height of its eyes and the size of its head, as shares of its height.
    pub(crate) head: [f32; 2],
}

impl Look {
    pub(crate) fn built_in(kind: UnitKind) -> Self {
        let (height, radius) = match kind {
            UnitKind::Dwarf => (1.4, 0.36),
            UnitKind::Goblin => (1.2, 0.36),
            UnitKind::Archer => (1.7, 0.36),
            UnitKind::Buggy => (1.1, 0.95),
        };
        Self { character: None, height, radius, head: [0.87, 0.25] }
    }

    pub(super) fn size(&self, subject: Subject) -> Subject {
        subject.with_size(self.height, self.radius).with_head(self.head[0], self.head[1])
    }
}

/// The models that have loaded.
#[derive(Default)]
pub(crate) struct Looks {
    pub(crate) kinds: Vec<(UnitKind, Look)>,
    /// By the units' name, by the prop's index, and by an actor's `model`.
    pub(crate) units: Vec<(String, Look)>,
    pub(crate) props: HashMap<usize, Look>,
    pub(crate) actors: HashMap<String, Look>,
    /// Each with the `model` that it was named by.
    #[cfg(feature = "window")]
    pub(crate) characters: Vec<(String, intercut_tools::model::Character)>,
    #[cfg(feature = "window")]
    pub(crate) assets: intercut_tools::assets::AssetFolder,
}

impl Looks {
    pub(crate) fn of_kind(&self, kind: UnitKind) -> Look {
        self.kinds.iter().find(|it| it.0 == kind).map_or(Look::built_in(kind), |it| it.1)
    }
}
