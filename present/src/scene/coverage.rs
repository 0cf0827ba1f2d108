//! Cuts a conversation from its lines.

use unicode_segmentation::UnicodeSegmentation;

use super::cast::Cast;
use super::shot::{Framed, Group, Kind, Role};
use super::timing::INSTANT;
use super::{Line, Look};
use crate::Seconds;
use crate::camera::action::Side;
use crate::camera::framing::Framing;
use crate::read::Finding;

/// How long the opening shot holds.
const OPENING: Seconds = 1.5;
/// A line with fewer words is short. In a script without spaces, it is one with fewer characters.
const SHORT_WORDS: usize = 5;
const SHORT_CHARACTERS: usize = 8;

pub(super) struct Conversation {
    pub(super) members: Vec<Role>,
    /// For any two of them, in the order in which they are listed.
    pub(super) side: Option<Side>,
    /// The seconds that each move takes, or 0 for cuts.
    pub(super) smooth: Seconds,
}

impl Conversation {
    /// Its shots from `start` to `end`, each with its time. It gives each of its lines a speaker and a listener.
    pub(super) fn cover(
        &self,
        [start, end]: [Seconds; 2],
        lines: &mut [Line],
        cast: &mut Cast<'_>,
        errors: &mut Vec<Finding>,
    ) -> Vec<(Seconds, Kind)> {
        let opening = match self.members[..] {
            [first, second] => Kind::Framed(self.framed(Framing::TwoShot, [first, second], cast)),
            _ => Kind::Group(Group { roles: self.members.clone(), side: None, style: Default::default() }),
        };
        let within = lines.partition_point(|line| line.until <= start + INSTANT)
            ..lines.partition_point(|line| line.at < end - INSTANT);
        let lines = lines.get_mut(within).unwrap_or_default();
        let (mut shots, mut last) = (vec![(start, opening)], None);
        for index in 0..lines.len() {
            let Some(pair) = self.pair_for(&lines[index..], last, cast, errors) else { continue };
            let line = &mut lines[index];
            let usual = if last.is_some() && is_short(&line.text) { Framing::CloseUp } else { Framing::OverShoulder };
            let framed = self.framed(line.framing.take().unwrap_or(usual), pair, cast);
            [(line.speaker, line.speaker_role), (line.to, line.listener_role)] =
                pair.map(|role| (Some(cast.name_of(role).into()), Some(role)));
            last = Some(pair);

            let at = line.at.max(((start + OPENING) * 1000.0).round() / 1000.0);
            shots.pop_if(|(earlier, _)| *earlier > at - INSTANT);
            let repeats = matches!(shots.last(), Some((_, Kind::Framed(earlier))) if *earlier == framed);
            if !repeats && at < end - INSTANT {
                shots.push((at, Kind::Framed(framed)));
            }
        }
        shots
    }

    /// Who speaks the first of `lines`, and to whom. Titles, captions and other voices cause no cut.
    fn pair_for(
        &self,
        lines: &[Line],
        last: Option<[Role; 2]>,
        cast: &Cast<'_>,
        errors: &mut Vec<Finding>,
    ) -> Option<[Role; 2]> {
        let line = lines.first().filter(|line| line.look == Look::Dialogue)?;
        let member = |role: Option<Role>| role.filter(|role| self.members.contains(role));
        let mut error = |code, message: String| errors.push(Finding::error(code, message, line.place.clone()));
        let speaker = match (&line.speaker, &self.members[..]) {
            (Some(_), _) => member(line.speaker_role)?,
            (None, &[first, second]) => member(line.listener_role)
                .or(last.map(|last| last[0]))
                .map_or(first, |other| if other == first { second } else { first }),
            (None, _) => {
                error("missing-key", "in a conversation of three or more, every line needs a `speaker`".into());
                return None;
            }
        };
        let is_other = |role: &Role| *role != speaker;
        if let Some(name) = line.to.as_ref().filter(|_| member(line.listener_role).filter(is_other).is_none()) {
            let others: crate::read::Names =
                self.members.iter().copied().filter(is_other).map(|role| cast.name_of(role)).collect();
            error(
                "unknown-name",
                format!("`to` must be someone else in the conversation, and `{name}` is not. {}", others.advice(name)),
            );
        }
        // The first to speak addresses whoever answers.
        let answers = lines.iter().filter_map(|line| member(line.speaker_role));
        let mut candidates = member(line.listener_role)
            .into_iter()
            .chain(last.into_iter().flatten())
            .chain(answers)
            .chain(self.members.iter().copied());
        Some([speaker, candidates.find(is_other)?])
    }

    /// A shot of the first of a pair.
    fn framed(&self, framing: Framing, [speaker, listener]: [Role; 2], cast: &mut Cast<'_>) -> Framed {
        let place = |role: Role| self.members.iter().position(|member| *member == role);
        let between = if place(speaker) < place(listener) { [speaker, listener] } else { [listener, speaker] };
        Framed::new(framing, between, if framing.shows_both() { between[0] } else { speaker }, self.side, cast)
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
