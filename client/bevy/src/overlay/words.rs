//! Lines, captions, summaries and hints.

use bevy::prelude::*;
use intercut_present::{Frame, Line, Look};

use super::layout::{Part, show};
use crate::{Cutscenes, Settings, Viewing};

pub(super) fn follow(
    (cutscenes, settings, viewing): (Res<Cutscenes>, Res<Settings>, Res<Viewing>),
    mut parts: Query<(&Part, &mut Node, Option<&mut Text>)>,
) {
    let frame = cutscenes.frame();
    let with_look = |looks: &[Look]| frame.line().filter(|line| looks.contains(&line.look()));
    let boxed = with_look(&[Look::Dialogue, Look::Page]);
    let hint = hint(&frame, &settings, &viewing);
    for (part, mut node, text) in &mut parts {
        let words = match part {
            Part::Dialogue | Part::Line => boxed.map(Line::text),
            Part::Speaker => boxed.and_then(|line| line.title().or(line.speaker_label())),
            Part::Title => with_look(&[Look::Title]).map(Line::text),
            Part::Caption => with_look(&[Look::Caption]).map(Line::text).or(frame.caption()),
            Part::Summary => frame.summary(),
            Part::Hint => hint.as_deref(),
            _ => continue,
        };
        show(&mut node, settings.lines && words.is_some());
        if let Some((mut text, words)) = text.zip(words).filter(|(text, words)| text.0 != *words) {
            words.clone_into(&mut text.0);
        }
    }
}

fn hint(frame: &Frame<'_>, settings: &Settings, viewing: &Viewing) -> Option<String> {
    let awaited =
        frame.waiting_for().iter().filter_map(|seat| viewing.seat_names.get(seat.index()).map(String::as_str));
    let awaited: Vec<_> = awaited.collect();
    if !awaited.is_empty() {
        return Some(format!("Waiting for {}", awaited.join(", ")));
    }
    let keys = [(frame.has_next_line(), "Space: next line"), (frame.skippable().is_some(), "Esc: skip")];
    let keys: Vec<_> = keys.into_iter().filter(|(works, _)| *works && settings.keys).map(|(_, key)| key).collect();
    (!keys.is_empty()).then(|| keys.join("    "))
}
