//! `conversation`: shots that are cut from the scene's lines.

use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use super::common::{self, MAX_NAMES, SIDE};
use super::{Coverage, Reader, ShotKind, ShotReading, drama, framing, group};
use crate::camera::action::Side;
use crate::camera::framing::{Framing, Tweak};
use crate::filming::group_take::Group;
use crate::filming::pair_take::Framed;
use crate::filming::shot::{Flourish, ShotCamera};
use crate::format::cast::Cast;
use crate::format::draft::Draft;
use crate::format::key::{Among, Key, Shape};
use crate::read::{Finding, Table};
use crate::subject_names::NameId;
use crate::time::{INSTANT, Seconds};
use crate::{Line, Look};

const BETWEEN: Key = Key::new("between", Shape::Names(Among::Subjects, 2, MAX_NAMES), "Who takes part.").required();
const SMOOTH: Key = Key::new(
    "smooth",
    Shape::Either(&[Shape::Flag, Shape::TIME]),
    "Whether the camera swings from shot to shot in place of cutting. `true` takes 0.9 s, and a number that many seconds.",
)
.or_flag(false);
const STYLE: Key = common::STYLE.with_help(
    "With `drama`, the shots tighten as the exchange goes on, listeners react, and cuts lead or trail the voice.",
);

pub(super) const KIND: ShotKind = ShotKind {
    name: "conversation",
    what: "a conversation",
    help: "It cuts itself from the scene's lines.",
    keys: &[&[BETWEEN, SIDE, SMOOTH, STYLE]],
    read: Reader::Coverage(read),
};

/// The seconds that a move takes for `smooth = true`.
const USUAL_SWING: Seconds = 0.9;
/// How long the opening shot holds.
pub(super) const OPENING: Seconds = 1.5;
/// A line with fewer words is short. In a script without spaces, it is one with fewer characters.
const SHORT_WORDS: usize = 5;
const SHORT_CHARACTERS: usize = 8;

struct Conversation {
    members: Vec<NameId>,
    /// For any two of them, in the order in which they are listed.
    side: Option<Side>,
    is_drama: bool,
}

/// A line that one of them speaks to another.
#[derive(Clone, Copy)]
pub(super) struct Turn<'a> {
    pub(super) line: &'a Line,
    /// The speaker and the listener.
    pub(super) pair: [NameId; 2],
    /// The author's choice.
    pub(super) framing: Option<Framing>,
}

/// One shot of a conversation. With no framing, it is the one that holds everyone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub(super) at: Seconds,
    /// Whom it shows, and whom they face.
    pub(super) framing: Option<(Framing, [NameId; 2])>,
    pub(super) size: Option<f32>,
    pub(super) push: f32,
    /// Whether a line asked for this very framing.
    pub(super) is_asked_for: bool,
}

impl Cut {
    pub(super) fn new(at: Seconds, framing: Option<(Framing, [NameId; 2])>) -> Self {
        Self { at: (at * 1000.0).round() / 1000.0, framing, size: None, push: 0.0, is_asked_for: false }
    }
}

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Coverage> {
    let smooth = match SMOOTH.get(table) {
        Some(value) if value.is_flag() => value.flag().filter(|is_on| *is_on).map(|_| USUAL_SWING),
        Some(value) => SMOOTH.seconds_of(value),
        None => None,
    };
    let (side, is_drama) = (common::side(table), common::is_drama(table));
    let members = reading.draft.cast.subjects(BETWEEN.get(table)?, BETWEEN.count())?;
    let span = [reading.at?, reading.until.unwrap_or(f64::INFINITY)];
    let conversation = Conversation { members, side, is_drama };
    Some(Coverage { cameras: conversation.cover(span, reading.draft), smooth: smooth.unwrap_or(0.0) })
}

impl Conversation {
    /// Its shots from `start` to `end`, each with its time. It gives each of its lines a speaker and a listener.
    fn cover(&self, [start, end]: [Seconds; 2], draft: &mut Draft<'_>) -> Vec<(Seconds, Arc<dyn ShotCamera>)> {
        let Draft { lines, cast, errors, troupe, .. } = draft;
        let first = lines.iter().position(|line| line.until > start + INSTANT).unwrap_or(lines.len());
        let within = first..lines.partition_point(|line| line.at < end - INSTANT);
        let lines = lines.get_mut(within).unwrap_or_default();
        // The pairs are numbered as they first come, and the first that is named sets their order.
        self.camera(Cut::new(start, None), cast);
        let (mut spoken, mut last) = (Vec::new(), None);
        for index in 0..lines.len() {
            let Some(pair) = self.pair_for(&lines[index..], last, cast, errors) else { continue };
            let line = &mut lines[index];
            [(line.speaker, line.speaker_id), (line.to, line.listener_id)] =
                pair.map(|id| (Some(cast.name_of(id).into()), Some(id)));
            spoken.push((index, pair, line.framing.take()));
            last = Some(pair);
        }
        let turns: Vec<_> =
            spoken.into_iter().map(|(index, pair, framing)| Turn { line: &lines[index], pair, framing }).collect();
        let cuts = if self.is_drama {
            drama::cuts(&turns, &self.members, troupe, [start, end])
        } else {
            plain_cuts(&turns, start)
        };

        let mut shots: Vec<(Seconds, Option<Framed>)> = Vec::new();
        for cut in cuts {
            let framed = self.camera(cut, cast);
            shots.pop_if(|(earlier, _)| *earlier > cut.at - INSTANT);
            let repeats = shots.last().is_some_and(|(_, earlier)| *earlier == framed);
            if shots.is_empty() || (!repeats && cut.at < end - INSTANT) {
                shots.push((if shots.is_empty() { start } else { cut.at }, framed));
            }
        }
        let camera = |framed: Option<Framed>| -> Arc<dyn ShotCamera> {
            let (members, style) = (self.members.clone(), group::default_style());
            match framed {
                Some(framed) => Arc::new(framed),
                None => Arc::new(Group { members, side: None, style, flourish: Flourish::default() }),
            }
        };
        shots.into_iter().map(|(at, framed)| (at, camera(framed))).collect()
    }

    /// Who speaks the first of `lines`, and to whom. Titles, captions and other voices cause no cut.
    fn pair_for(
        &self,
        lines: &[Line],
        last: Option<[NameId; 2]>,
        cast: &Cast<'_>,
        errors: &mut Vec<Finding>,
    ) -> Option<[NameId; 2]> {
        let line = lines.first().filter(|line| line.look == Look::Dialogue)?;
        let member = |id: Option<NameId>| id.filter(|id| self.members.contains(id));
        let mut error = |code, message: String| errors.push(Finding::error(code, message, line.place.clone()));
        let speaker = match (&line.speaker, &self.members[..]) {
            (Some(_), _) => member(line.speaker_id)?,
            (None, &[first, second]) => member(line.listener_id)
                .or(last.map(|last| last[0]))
                .map_or(first, |other| if other == first { second } else { first }),
            (None, _) => {
                error("missing-key", "in a conversation of three or more, every line needs a `speaker`".into());
                return None;
            }
        };
        let is_other = |id: &NameId| *id != speaker;
        if let Some(name) = line.to.as_ref().filter(|_| member(line.listener_id).filter(is_other).is_none()) {
            let others: crate::read::Names =
                self.members.iter().copied().filter(is_other).map(|id| cast.name_of(id)).collect();
            error(
                "unknown-name",
                format!("`to` must be someone else in the conversation, and `{name}` is not. {}", others.advice(name)),
            );
        }
        // The first to speak addresses whoever answers.
        let answers = lines.iter().filter_map(|line| member(line.speaker_id));
        let mut candidates = member(line.listener_id)
            .into_iter()
            .chain(last.into_iter().flatten())
            .chain(answers)
            .chain(self.members.iter().copied());
        Some([speaker, candidates.find(is_other)?])
    }

    /// None stands for the group shot.
    fn camera(&self, cut: Cut, cast: &mut Cast<'_>) -> Option<Framed> {
        let everyone = self.members[..].try_into().ok().map(|pair| (Framing::TwoShot, pair));
        let (framing, [shown, other]) = cut.framing.or(everyone)?;
        let place = |id: NameId| self.members.iter().position(|member| *member == id);
        let between = if place(shown) < place(other) { [shown, other] } else { [other, shown] };
        let subject = if framing.shows_both() { between[0] } else { shown };
        Some(Framed {
            tweak: Tweak { size: cut.size, ..Tweak::default() },
            flourish: Flourish { push: cut.push, ..Flourish::default() },
            is_drama: self.is_drama && !cut.is_asked_for,
            ..framing::framed(framing, between, subject, self.side, cast)
        })
    }
}

/// The opening, and then a cut to each speaker.
fn plain_cuts(turns: &[Turn<'_>], start: Seconds) -> Vec<Cut> {
    let to_speaker = |(index, turn): (usize, &Turn<'_>)| {
        let usual =
            if index > 0 && is_short(&turn.line.wording.source) { Framing::CloseUp } else { Framing::OverShoulder };
        // Cuts are the same in every playing, so a line that may be left out gets the shot that holds everyone.
        let framing = turn.framing.or(turn.line.conditions.is_none().then_some(usual));
        Cut::new(turn.line.at.max(start + OPENING), framing.map(|framing| (framing, turn.pair)))
    };
    [Cut::new(start, None)].into_iter().chain(turns.iter().enumerate().map(to_speaker)).collect()
}

fn is_short(text: &str) -> bool {
    // Thai, Lao, Tibetan, Myanmar, Khmer, kana and the ideographs.
    let has_no_spaces = |c: char| matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}');
    let has_letters = |part: &&str| part.chars().any(char::is_alphanumeric);
    if text.contains(has_no_spaces) {
        text.graphemes(true).filter(has_letters).count() < SHORT_CHARACTERS
    } else {
        text.split_whitespace().filter(has_letters).count() < SHORT_WORDS
    }
}
