//! The default overlay, in Bevy's UI.

mod layout;
mod pictures;
mod question;
mod words;

use bevy::prelude::*;
use bevy::ui::{UiPlugin, UiSystems};

pub use self::pictures::PortraitCamera;
use crate::IntercutSystems;

pub(crate) fn add_to(app: &mut App) {
    if app.is_plugin_added::<UiPlugin>() {
        let systems =
            (layout::spawn, pictures::bars, pictures::files, words::follow, question::follow, layout::size_text);
        app.add_systems(PreUpdate, question::click.after(UiSystems::Focus).before(IntercutSystems::Step))
            .add_systems(PostUpdate, systems.chain().in_set(IntercutSystems::Show).before(UiSystems::Prepare));
    }
}
