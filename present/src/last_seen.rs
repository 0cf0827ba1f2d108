//! Where those whom scenes name last stood, so that a scene can film someone who has died.

use crate::{Stage, Subject, Subjects};

#[derive(Debug)]
pub(crate) struct LastSeen {
    /// In the order of their names.
    subjects: Vec<(String, Option<Subject>)>,
}

impl LastSeen {
    pub(crate) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let names: std::collections::BTreeSet<_> = names.collect();
        Self { subjects: names.into_iter().map(|name| (name.into(), None)).collect() }
    }

    pub(crate) fn capture(&mut self, stage: &dyn Stage, scratch: &mut Subjects) {
        for (name, last) in &mut self.subjects {
            *last = scratch.first(stage, name).or(*last);
        }
    }

    pub(crate) fn forget(&mut self) {
        for (_, last) in &mut self.subjects {
            *last = None;
        }
    }

    /// The last who went by a name, lying where they were last seen.
    pub(crate) fn fallen(&self, name: &str) -> Option<Subject> {
        let index = self.subjects.binary_search_by(|(other, _)| other.as_str().cmp(name)).ok()?;
        Some(self.subjects[index].1?.with_fallen(true))
    }
}
