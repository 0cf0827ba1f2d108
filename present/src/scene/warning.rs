//! The kinds of warning, which a scene can allow. `docs/scenes.md` says when each is raised.

use super::Scene;
use crate::Seconds;
use crate::read::{Finding, Level, Place};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Warning {
    CrossesLine,
    SpeakerHidden,
    CameraInSolid,
    JumpCut,
    ShortShot,
    FastZoom,
    ReadingSpeed,
    Flashing,
    SkipTrap,
    Unreached,
    Interrupts,
    UnknownSpeaker,
    Script,
    Untranslated,
    UnheardBeat,
    UnheardOption,
    UncastRole,
    AlwaysExpires,
    AbsentSubject,
    MissingFile,
    VoiceTooLong,
    SubjectHidden,
    SteepAngle,
    BlockedBlend,
}

impl Warning {
    /// In the order of the variants.
    pub(crate) const NAMED: [(&'static str, Self); 24] = [
        ("crosses-line", Self::CrossesLine),
        ("speaker-hidden", Self::SpeakerHidden),
        ("camera-in-solid", Self::CameraInSolid),
        ("jump-cut", Self::JumpCut),
        ("short-shot", Self::ShortShot),
        ("fast-zoom", Self::FastZoom),
        ("reading-speed", Self::ReadingSpeed),
        ("flashing", Self::Flashing),
        ("skip-trap", Self::SkipTrap),
        ("unreached", Self::Unreached),
        ("interrupts", Self::Interrupts),
        ("unknown-speaker", Self::UnknownSpeaker),
        ("script", Self::Script),
        ("untranslated", Self::Untranslated),
        ("unheard-beat", Self::UnheardBeat),
        ("unheard-option", Self::UnheardOption),
        ("uncast-role", Self::UncastRole),
        ("always-expires", Self::AlwaysExpires),
        ("absent-subject", Self::AbsentSubject),
        ("missing-file", Self::MissingFile),
        ("voice-too-long", Self::VoiceTooLong),
        ("subject-hidden", Self::SubjectHidden),
        ("steep-angle", Self::SteepAngle),
        ("blocked-blend", Self::BlockedBlend),
    ];

    pub(crate) fn code(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    /// Whether Intercut 0.1 lacks it.
    pub(crate) fn is_new(self) -> bool {
        self > Self::Untranslated
    }

    /// The finding, unless the scene allows this warning.
    pub(crate) fn at(self, scene: &Scene, place: &Place, time: Option<Seconds>, message: String) -> Option<Finding> {
        let code = self.code();
        let place = place.clone();
        let within = Some((scene.id().into(), time));
        (!scene.allowed.contains(&self)).then_some(Finding { level: Level::Warning, code, message, place, within })
    }
}
