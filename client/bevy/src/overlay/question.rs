//! A question, with a button for each option.

use bevy::prelude::*;

use super::layout::{GOLD, Part, label, show};
use crate::{Cutscenes, Settings, Viewing};

const PLAIN: Color = Color::srgb(0.16, 0.16, 0.19);
const HOVERED: Color = Color::srgb(0.26, 0.26, 0.3);
const CHOSEN: Color = Color::srgb(0.42, 0.33, 0.1);

/// The question's own text has no index, and each option's has its own.
#[derive(Component, PartialEq)]
pub(super) struct Row(Option<usize>);

pub(super) fn click(mut cutscenes: ResMut<Cutscenes>, buttons: Query<(&Row, &Interaction), Changed<Interaction>>) {
    for (row, _) in buttons.iter().filter(|(_, interaction)| **interaction == Interaction::Pressed) {
        let option =
            cutscenes.frame().question().zip(row.0).and_then(|(question, index)| question.options().get(index));
        if let Some(id) = option.map(|option| option.id().to_owned()) {
            cutscenes.vote(&id);
        }
    }
}

pub(super) fn follow(
    mut commands: Commands,
    (cutscenes, settings, viewing): (Res<Cutscenes>, Res<Settings>, Res<Viewing>),
    mut parts: Query<(Entity, &Part, &mut Node)>,
    mut rows: Query<(&Row, &mut Text, &mut BackgroundColor, Option<&Interaction>)>,
) {
    let Some((panel, _, mut node)) = parts.iter_mut().find(|(_, part, _)| **part == Part::Question) else { return };
    let question = cutscenes.frame().question().filter(|_| settings.questions);
    let count = question.map_or(0, |question| 1 + question.options().len());
    show(&mut node, count > 0 && rows.iter().len() == count);
    if rows.iter().len() != count {
        commands.entity(panel).despawn_children();
        for index in 0..count {
            let (option, padding) = (index.checked_sub(1), UiRect::axes(vh(1.5), vh(0.7)));
            let ink = if option.is_some() { Color::WHITE } else { GOLD };
            let row = (Row(option), label(3.2, ink), Node { padding, ..default() }, ChildOf(panel));
            commands.spawn(row).insert_if(Button, || option.is_some());
        }
        return;
    }
    let Some(question) = question else { return };
    for (row, mut text, mut backing, interaction) in &mut rows {
        let Some(index) = row.0 else {
            let left = question.time_left().map(|left| format!("  ({} s)", left.as_secs_f32().ceil()));
            text.set_if_neq(Text(format!("{}{}", question.text(), left.unwrap_or_default())));
            continue;
        };
        let (option, mut words) = (&question.options()[index], format!("{}. ", index + 1));
        let voters = question.voters(option);
        words += option.text();
        for name in voters.iter().filter_map(|seat| viewing.seat_names.get(seat.index())) {
            words += &format!("  [{name}]");
        }
        text.set_if_neq(Text(words));
        backing.0 = match interaction {
            _ if viewing.seat.is_some_and(|seat| voters.contains(seat)) => CHOSEN,
            Some(Interaction::Hovered | Interaction::Pressed) => HOVERED,
            _ => PLAIN,
        };
    }
}
