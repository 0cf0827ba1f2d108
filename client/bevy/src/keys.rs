//! The default keys.

use bevy::prelude::*;
use intercut_present::SkipKey;

use crate::{Cutscenes, Settings};

const DIGITS: [KeyCode; 8] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8]
};

pub(crate) fn read(
    keys: Option<Res<ButtonInput<KeyCode>>>,
    (settings, time): (Res<Settings>, Res<Time<Real>>),
    mut cutscenes: ResMut<Cutscenes>,
    mut skip_key: Local<SkipKey>,
) {
    let Some(keys) = keys.filter(|_| settings.keys) else { return };
    // A tap can begin and end within one frame.
    let is_down = keys.pressed(KeyCode::Escape) || keys.just_pressed(KeyCode::Escape);
    if skip_key.hold(is_down, time.delta(), &cutscenes.frame()).is_some() {
        cutscenes.skip();
    }
    if keys.any_just_pressed([KeyCode::Space, KeyCode::Enter]) {
        cutscenes.next_line();
    }
    let options = cutscenes.frame().question().map_or(&[][..], |question| question.options());
    let chosen = options.iter().zip(DIGITS).find(|(_, digit)| keys.just_pressed(*digit));
    if let Some(id) = chosen.map(|(option, _)| option.id().to_owned()) {
        cutscenes.vote(&id);
    }
}
