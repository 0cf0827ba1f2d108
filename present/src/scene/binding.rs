//! A scene as it is for one playing: with its names filled in, and without what its conditions leave out.

use intercut_sim::{Condition, Playing};

use super::wording::Filling;
use super::{Scene, Wording};

/// The `if` and the `unless` of a line, an act, a signal, a sound or an option.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Conditions {
    pub(crate) only_if: Option<Condition>,
    pub(crate) unless: Option<Condition>,
}

impl Conditions {
    pub(crate) fn is_none(self) -> bool {
        self == Self::default()
    }

    /// Whether no playing can have both.
    pub(crate) fn exclude(self, other: Self) -> bool {
        let against = |a: Self, b: Self| a.only_if.is_some() && a.only_if == b.unless;
        against(self, other) || against(other, self)
    }

    fn hold(self, playing: &Playing) -> bool {
        self.only_if.is_none_or(|it| playing.holds(it)) && self.unless.is_none_or(|it| !playing.holds(it))
    }
}

/// What the tools give a scene where no trigger does: a name for each role, and each value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Preview {
    pub(crate) cast: Vec<Option<String>>,
    pub(crate) values: Vec<Option<i64>>,
}

impl Scene {
    /// Whether it can differ from one playing or one viewer to the next.
    pub(crate) fn varies(&self) -> bool {
        let lines = self.lines.iter().flat_map(|line| line.title.iter().chain([&line.wording]));
        let asked = self.ask.iter().flat_map(|ask| ask.options.iter().map(|it| &it.wording).chain([&ask.wording]));
        !self.rule.roles().is_empty() || !self.rule.values().is_empty() || lines.chain(asked).any(Wording::varies)
    }

    /// `label_of` gives the label of a subject. A role that was not cast, or has no label, goes by its own name.
    pub(crate) fn bound_to<'a>(
        &self,
        playing: &Playing,
        label_of: impl Fn(u64) -> Option<&'a str>,
        player: &str,
    ) -> Self {
        let source_label = |role: usize| playing.cast().get(role).copied().flatten().and_then(&label_of);
        let label = |(index, role): (usize, &String)| {
            let label = source_label(index).unwrap_or(role);
            self.labels.get(label).cloned().unwrap_or_else(|| label.into())
        };
        let labels: Vec<String> = self.rule.roles().iter().enumerate().map(label).collect();
        let filling = Filling { values: playing.values(), labels: &labels, player };

        let mut scene = self.clone();
        scene.left_out =
            scene.lines.extract_if(.., |line| !line.conditions.hold(playing)).map(|line| line.at).collect();
        scene.sounds.retain(|sound| sound.conditions.hold(playing));
        scene.moments.retain(|signal| signal.conditions.hold(playing));
        scene.spans.retain(|signal| signal.conditions.hold(playing));
        scene.troupe.retain(|conditions| conditions.hold(playing));
        for line in &mut scene.lines {
            for wording in line.title.iter_mut().chain([&mut line.wording]) {
                wording.fill(&filling);
            }
            if let Some(role) = self.rule.roles().iter().position(|role| Some(role) == line.speaker.as_ref()) {
                line.label = Some(labels[role].clone());
                self.portraits.apply(source_label(role).unwrap_or_default(), &mut line.portrait);
            }
        }
        if let Some(ask) = &mut scene.ask {
            ask.options.retain(|option| playing.offers(option.index));
            for wording in ask.options.iter_mut().map(|option| &mut option.wording).chain([&mut ask.wording]) {
                wording.fill(&filling);
            }
        }
        scene
    }
}
