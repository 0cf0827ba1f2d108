//! `conversation`: shots that are cut from the scene's lines.

use std::sync::Arc;

use unicode_segmentation::UnicodeSegmentation;

use super::common::{self, MAX_NAMES, SIDE};
use super::{Coverage, Reader, ShotKind, ShotReading, framing, group};
use crate::camera::action::Side;
use crate::camera::framing::Framing;
use crate::filming::group_take::Group;
use crate::filming::pair_take::Framed;
use crate::filming::shot::ShotCamera;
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

pub(super) const KIND: ShotKind = ShotKind {
    name: "conversation",
    what: "a conversation",
    help: "It cuts itself from the scene's lines.",
    keys: &[&[BETWEEN, SIDE, SMOOTH]],
    read: Reader::Coverage(read),
};

/// The seconds that a move takes for `smooth = true`.
const USUAL_SWING: Seconds = 0.9;
/// How long the opening shot holds.
const OPENING: Seconds = 1.5;
/// A line with fewer words is short. In a script without spaces, it is one with fewer characters.
const SHORT_WORDS: usize = 5;
const SHORT_CHARACTERS: usize = 8;

struct Conversation {
    members: Vec<NameId>,
    /// For any two of them, in the order in which they are listed.
    side: Option<Side>,
}

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Coverage> {
    let smooth = match SMOOTH.get(table) {
        Some(value) if value.is_flag() => value.flag().filter(|is_on| *is_on).map(|_| USUAL_SWING),
        Some(value) => SMOOTH.seconds_of(value),
        None => None,
    };
    let side = common::side(table);
    let members = reading.draft.cast.subjects(BETWEEN.get(table)?, BETWEEN.count())?;
    let span = [reading.at?, reading.until.unwrap_or(f64::INFINITY)];
    Some(Coverage { cameras: Conversation { members, side }.cover(span, reading.draft), smooth: smooth.unwrap_or(0.0) })
}

impl Conversation {
    /// Its shots from `start` to `end`, each with its time. It gives each of its lines a speaker and a listener.
    fn cover(&self, [start, end]: [Seconds; 2], draft: &mut Draft<'_>) -> Vec<(Seconds, Arc<dyn ShotCamera>)> {
        let Draft { lines, cast, errors, .. } = draft;
        // None stands for the group shot.
        let opening = match self.members[..] {
            [first, second] => Some(self.framed(Framing::TwoShot, [first, second], cast)),
            _ => None,
        };
        let first = lines.iter().position(|line| line.until > start + INSTANT).unwrap_or(lines.len());
        let within = first..lines.partition_point(|line| line.at < end - INSTANT);
        let lines = lines.get_mut(within).unwrap_or_default();
        let (mut shots, mut last) = (vec![(start, opening)], None);
        for index in 0..lines.len() {
            let Some(pair) = self.pair_for(&lines[index..], last, cast, errors) else { continue };
            let line = &mut lines[index];
            let usual =
                if last.is_some() && is_short(&line.wording.source) { Framing::CloseUp } else { Framing::OverShoulder };
            // Cuts are the same in every playing, so a line that may be left out gets the shot that holds everyone.
            let framing = line.framing.take().or(line.conditions.is_none().then_some(usual));
            let framed = framing.map(|framing| self.framed(framing, pair, cast)).or(opening);
            [(line.speaker, line.speaker_id), (line.to, line.listener_id)] =
                pair.map(|id| (Some(cast.name_of(id).into()), Some(id)));
            last = Some(pair);

            let at = line.at.max(((start + OPENING) * 1000.0).round() / 1000.0);
            shots.pop_if(|(earlier, _)| *earlier > at - INSTANT);
            let repeats = shots.last().is_some_and(|(_, earlier)| *earlier == framed);
            if !repeats && at < end - INSTANT {
                shots.push((at, framed));
            }
        }
        let camera = |framed: Option<Framed>| -> Arc<dyn ShotCamera> {
            match framed {
                Some(framed) => Arc::new(framed),
                None => Arc::new(Group { members: self.members.clone(), side: None, style: group::default_style() }),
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

    /// A shot of the first of a pair.
    fn framed(&self, framing: Framing, [speaker, listener]: [NameId; 2], cast: &mut Cast<'_>) -> Framed {
        let place = |id: NameId| self.members.iter().position(|member| *member == id);
        let between = if place(speaker) < place(listener) { [speaker, listener] } else { [listener, speaker] };
        framing::framed(framing, between, if framing.shows_both() { between[0] } else { speaker }, self.side, cast)
    }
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
