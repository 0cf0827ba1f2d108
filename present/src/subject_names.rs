//! The names that one scene asks its stage for.

use glam::Vec3;

use crate::{Stage, Subject, Subjects};

/// One of a scene's [`SubjectNames`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NameId(pub(crate) usize);

/// Every name that a scene films, lets speak or act, or signals on, as the stage spells it.
#[derive(Clone, Debug, Default)]
pub(crate) struct SubjectNames(pub(crate) Vec<String>);

impl SubjectNames {
    pub(crate) fn get(&self, id: NameId) -> &str {
        &self.0[id.0]
    }
}

/// A point, or whoever goes by a name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    Point(Vec3),
    Subject(NameId),
}

impl Anchor {
    pub(crate) fn name(self) -> Option<NameId> {
        if let Self::Subject(name) = self { Some(name) } else { None }
    }

    /// The point, or the subject's middle.
    pub(crate) fn locate(
        self,
        names: &SubjectNames,
        stage: &dyn Stage,
        scratch: &mut Subjects,
        fraction: f32,
    ) -> Option<Vec3> {
        self.part(Subject::middle, names, stage, scratch, fraction)
    }

    /// The point, or this part of the subject.
    pub(crate) fn part(
        self,
        part: fn(&Subject) -> Vec3,
        names: &SubjectNames,
        stage: &dyn Stage,
        scratch: &mut Subjects,
        fraction: f32,
    ) -> Option<Vec3> {
        match self {
            Self::Point(point) => Some(point),
            Self::Subject(name) => scratch.first(stage, names.get(name)).map(|it| part(&it.between_ticks(fraction))),
        }
    }
}
