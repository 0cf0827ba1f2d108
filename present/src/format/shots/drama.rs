//! `style = "drama"`: the cuts that a director would make of a conversation's script.

use super::conversation::{Cut, OPENING, Turn};
use crate::camera::framing::Framing::{self, CloseUp, OverShoulder, Single, TwoShot};
use crate::scene::Troupe;
use crate::subject_names::NameId;
use crate::time::{INSTANT, Seconds};

/// For an exchange of one to five rounds, each round's framing and its head's share of the picture.
const LADDERS: [&[(Framing, f32)]; 5] = [
    &[(OverShoulder, 0.27)],
    &[(OverShoulder, 0.26), (CloseUp, 0.42)],
    &[(OverShoulder, 0.25), (Single, 0.34), (CloseUp, 0.46)],
    &[(OverShoulder, 0.23), (Single, 0.29), (OverShoulder, 0.34), (CloseUp, 0.47)],
    &[(OverShoulder, 0.22), (Single, 0.27), (OverShoulder, 0.32), (Single, 0.38), (CloseUp, 0.48)],
];
/// No shot is shorter.
const SHORTEST: Seconds = 1.1;
/// A cut comes up to this long before a voice that follows a pause, and this long after one that comes straight in.
const LEAD: Seconds = 0.25;
const TRAIL: Seconds = 0.3;
/// A speech gets a reaction shot for each stretch of this length.
const LONG_SPEECH: Seconds = 6.0;
const REACTION: Seconds = 1.6;
/// The share of the way that the camera pushes in each second of a line with a mood, and at most.
const PUSH_RATE: f64 = 0.05;
const MOST_PUSH: f64 = 0.25;
/// A silence this long after the last line goes back to everyone.
const CLOSING: Seconds = 3.0;

/// Lines that one speaks to another without a break.
struct Speech<'a> {
    turns: &'a [Turn<'a>],
    /// Its shot.
    cut: Cut,
}

impl Speech<'_> {
    fn pair(&self) -> [NameId; 2] {
        self.turns[0].pair
    }

    fn end(&self) -> Seconds {
        self.turns[self.turns.len() - 1].line.until
    }
}

pub(super) fn cuts(turns: &[Turn<'_>], members: &[NameId], troupe: &Troupe, [start, end]: [Seconds; 2]) -> Vec<Cut> {
    let mut speeches = speeches(turns, start);
    tighten(&mut speeches);
    let mut cuts = vec![Cut::new(start, None)];
    for speech in &speeches {
        // A cut that is overtaken is dropped, and one that is nearly so waits.
        cuts.pop_if(|last| last.at > start && speech.cut.at - last.at < SHORTEST - 0.4);
        let at = cuts.last().map_or(start, |last| last.at + SHORTEST).max(speech.cut.at);
        if at + SHORTEST <= end + INSTANT {
            cuts.push(Cut { at: Cut::new(at, None).at, ..speech.cut });
        }
    }
    if let Some(last) = speeches.last().filter(|last| last.end() + CLOSING <= end) {
        cut_away(&mut cuts, Cut::new(last.end() + TRAIL, None), end, end);
    }

    let parts = || troupe.parts.iter().filter(|part| members.contains(&part.name));
    for arrival in parts().flat_map(|part| &part.walks).filter_map(|walk| walk.until) {
        let at = arrival - REACTION / 2.0;
        cut_away(&mut cuts, Cut::new(at, None), at + REACTION + LEAD, end);
    }
    for speech in speeches.iter().filter(|speech| !speech.cut.is_asked_for) {
        let ([speaker, listener], from) = (speech.pair(), speech.turns[0].line.at);
        let Some((framing, _)) = speech.cut.framing else { continue };
        let mut react = |who: NameId, at: Seconds| {
            let framing = if framing == Single { CloseUp } else { Single };
            let size = speech.cut.size.map(|size| if framing == CloseUp { size.max(0.4) } else { size.min(0.36) });
            cut_away(&mut cuts, Cut { size, ..Cut::new(at, Some((framing, [who, speaker]))) }, at + REACTION, end)
        };
        let mut has_reacted = false;
        for part in parts().filter(|part| part.name != speaker) {
            let during = part.clips.iter().skip(part.clips.partition_point(|act| act.at < from));
            for act in during.take_while(|act| act.at < speech.end()).filter(|act| act.conditions.is_none()) {
                has_reacted |= react(part.name, act.at - LEAD);
            }
        }
        let count = if has_reacted { 0.0 } else { ((speech.end() - from) / LONG_SPEECH).floor() };
        for number in 1..=count as u32 {
            react(listener, from + (speech.end() - from) * f64::from(number) / (count + 1.0) - REACTION / 4.0);
        }
    }
    vary(&mut cuts);
    push_on_moods(&mut cuts, turns, end);
    cuts
}

/// Each with a cut that leads or trails its voice.
fn speeches<'a>(turns: &'a [Turn<'a>], start: Seconds) -> Vec<Speech<'a>> {
    let is_plain = |turn: &Turn<'_>| turn.framing.is_none() && turn.line.conditions.is_none();
    let mut speeches: Vec<Speech<'_>> = Vec::new();
    for turns in turns.chunk_by(|a, b| a.pair == b.pair && is_plain(a) && is_plain(b)) {
        let (first, line) = (&turns[0], turns[0].line);
        let pause = speeches.last().map_or(LEAD, |last| line.at - last.end());
        let at = match pause {
            _ if pause > 0.1 => line.at - pause.min(LEAD),
            _ if line.until - line.at >= 2.0 * SHORTEST => line.at + TRAIL,
            _ => line.at,
        };
        // Cuts are the same in every playing, so a line that may be left out gets the shot that holds everyone.
        let framing = first.framing.or(line.conditions.is_none().then_some(OverShoulder));
        let cut = Cut::new(at.max(start + OPENING), framing.map(|framing| (framing, first.pair)));
        speeches.push(Speech { turns, cut: Cut { is_asked_for: first.framing.is_some(), ..cut } });
    }
    speeches
}

/// A round is a speech and its answer, which get the same framing and size. A long exchange climbs several ladders,
/// with a shot of both between them.
fn tighten(speeches: &mut [Speech<'_>]) {
    let mut rounds: Vec<Vec<usize>> = Vec::new();
    for (index, speech) in speeches.iter().enumerate().filter(|(_, speech)| speech.cut.framing.is_some()) {
        let [speaker, listener] = speech.pair();
        match rounds.last_mut().filter(|round| round.len() == 1 && speeches[round[0]].pair() == [listener, speaker]) {
            Some(round) => round.push(index),
            None => rounds.push(vec![index]),
        }
    }
    let ladders = rounds.len().div_ceil(LADDERS.len());
    for (number, rounds) in rounds.chunks(rounds.len().div_ceil(ladders.max(1)).max(1)).enumerate() {
        for (round, (framing, size)) in rounds.iter().zip(LADDERS[rounds.len() - 1]) {
            for index in round {
                let (pair, cut) = (speeches[*index].pair(), &mut speeches[*index].cut);
                match cut.framing {
                    Some((OverShoulder, _)) if cut.is_asked_for => cut.size = Some(size.min(0.32)),
                    _ if cut.is_asked_for => {}
                    _ if number > 0 && *index == rounds[0][0] => cut.framing = Some((TwoShot, pair)),
                    _ => (cut.framing, cut.size) = (Some((*framing, pair)), Some(*size)),
                }
            }
        }
    }
}

/// Puts a shot into the one that is on at its time, which comes back at `until` if it has time left. It says whether
/// there was room.
fn cut_away(cuts: &mut Vec<Cut>, away: Cut, until: Seconds, end: Seconds) -> bool {
    let Some(index) = crate::time::current(cuts, away.at, |cut| cut.at) else { return false };
    let (on, next) = (cuts[index], cuts.get(index + 1).map_or(end, |next| next.at));
    let at = Cut::new(away.at.max(on.at + SHORTEST), None).at;
    let is_shown = on.framing.is_none_or(|(_, pair)| away.framing.is_some_and(|away| away.1[0] == pair[0]));
    let until = Cut::new(until + at - away.at, None).at;
    if is_shown || on.is_asked_for || at + SHORTEST > next + INSTANT {
        return false;
    }
    let back = (until + SHORTEST <= next + INSTANT).then_some(Cut { at: until, ..on });
    cuts.splice(index + 1..index + 1, [Cut { at, ..away }].into_iter().chain(back));
    true
}

/// No framing comes three times running.
fn vary(cuts: &mut [Cut]) {
    for index in 2..cuts.len() {
        let framings = [0, 1, 2].map(|back| cuts[index - back].framing.map(|it| it.0));
        let is_third = framings[0].is_some() && framings[0] == framings[1] && framings[0] == framings[2];
        let Some(cut) = cuts[index - 2..=index].iter_mut().rev().find(|cut| is_third && !cut.is_asked_for) else {
            continue;
        };
        cut.framing = cut.framing.map(|(framing, pair)| (if framing == Single { OverShoulder } else { Single }, pair));
        cut.size = cut.size.map(|size| size.min(0.34));
    }
}

fn push_on_moods(cuts: &mut [Cut], turns: &[Turn<'_>], end: Seconds) {
    for turn in turns.iter().filter(|turn| turn.line.mood.is_some()) {
        let first = crate::time::current(cuts, turn.line.at, |cut| cut.at).unwrap_or(0);
        for index in first..crate::time::started_by(cuts, turn.line.until - TRAIL, |cut| cut.at) {
            let length = cuts.get(index + 1).map_or(end, |next| next.at) - cuts[index].at;
            if cuts[index].framing.is_some_and(|(_, pair)| pair[0] == turn.pair[0]) {
                cuts[index].push = ((PUSH_RATE * length).min(MOST_PUSH) * 100.0).round() as f32 / 100.0;
            }
        }
    }
}
