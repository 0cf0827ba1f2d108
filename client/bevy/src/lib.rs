//! Intercut's cutscenes in Bevy. Add the plugin, tag a camera and name some entities, and scenes play.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use intercut_bevy::{CutsceneCamera, IntercutPlugin, PlayScene};
//!
//! App::new().add_plugins((DefaultPlugins, IntercutPlugin::new("gate.toml"))).add_systems(Startup, setup).run();
//!
//! fn setup(mut commands: Commands, mut play: MessageWriter<PlayScene>) {
//!     commands.spawn((Camera3d::default(), CutsceneCamera));
//!     commands.spawn((Name::new("Hilde"), Transform::from_xyz(0.0, 0.0, 3.0)));
//!     commands.spawn((Name::new("Grask"), Transform::default()));
//!     play.write(PlayScene::new("toll"));
//! }
//! ```
//!
//! The ledger is stepped in one of three ways: by the plugin for a single player, by a `Session` with `MatchPlugin`, or
//! by the game's [own netcode](IntercutPlugin::with_own_netcode), also under rollback.

#![allow(clippy::type_complexity, reason = "a Bevy query is spelt as its type")]

mod actors;
mod asset;
mod camera;
mod cutscenes;
#[cfg(feature = "focus")]
mod focus;
mod keys;
mod ledger;
#[cfg(feature = "models")]
mod models;
#[cfg(feature = "overlay")]
mod overlay;
#[cfg(feature = "session")]
mod session;
mod settings;
#[cfg(feature = "sound")]
mod sound;
mod stage;

use bevy::camera::CameraUpdateSystems;
use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy::transform::TransformSystems;
#[cfg(feature = "session")]
pub use intercut_net as net;
pub use {intercut_present as present, intercut_sim as sim};

pub use actors::{Actor, ActorKind, ActorKinds, Performing};
pub use asset::{SceneFile, Script};
pub use camera::CutsceneCamera;
pub use cutscenes::{Cutscenes, LeaveView, SceneSignal, allows};
pub use ledger::{PlayScene, SceneChange, SceneLedger, Viewing};
#[cfg(feature = "overlay")]
pub use overlay::PortraitCamera;
#[cfg(feature = "session")]
pub use session::{Match, MatchNotice, MatchPlugin};
pub use settings::Settings;
pub use stage::{Figure, Scenery};

/// Shows scenes. It needs Bevy's asset and time plugins.
#[derive(Default)]
pub struct IntercutPlugin {
    path: Option<String>,
    has_own_netcode: bool,
}

/// When the plugin's systems run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IntercutSystems {
    /// In `PreUpdate`: the ticks that are due.
    Step,
    /// In `PostUpdate`: this frame is made from where everything stands.
    Present,
    /// After that, and before transforms are propagated: the camera, the actors, the overlay and the sound follow it.
    Show,
}

impl IntercutPlugin {
    /// Shows the scenes of this asset. With `default()`, insert a [`Script`] yourself, or take those of a match.
    pub fn new(path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), has_own_netcode: false }
    }

    /// Leaves the [`SceneLedger`] and the [`Viewing`] to the game, which also sends each frame's commands with its input.
    #[must_use]
    pub fn with_own_netcode(self) -> Self {
        Self { has_own_netcode: true, ..self }
    }
}

impl Plugin for IntercutPlugin {
    fn build(&self, app: &mut App) {
        use IntercutSystems::{Present, Show, Step};
        app.init_asset::<SceneFile>()
            .register_asset_loader(asset::Loader)
            .init_resource::<Settings>()
            .init_resource::<Cutscenes>()
            .init_resource::<SceneLedger>()
            .init_resource::<Viewing>()
            .init_resource::<ActorKinds>()
            .init_resource::<Scenery>()
            .add_message::<PlayScene>()
            .add_message::<SceneChange>()
            .add_message::<SceneSignal>()
            .add_message::<LeaveView>()
            .configure_sets(PreUpdate, Step.after(InputSystems))
            .configure_sets(
                PostUpdate,
                (Present, Show).chain().before(TransformSystems::Propagate).before(CameraUpdateSystems),
            )
            .add_systems(First, camera::give_back)
            .add_systems(PreUpdate, (asset::follow, keys::read).chain().after(InputSystems).before(Step))
            .add_systems(PostUpdate, (stage::call_the_roll, cutscenes::present).chain().in_set(Present))
            .add_systems(PostUpdate, (camera::take, actors::follow).chain().in_set(Show));
        if !self.has_own_netcode {
            let is_alone = resource_exists::<ledger::OwnClock>;
            app.init_resource::<ledger::OwnClock>()
                .add_systems(PreUpdate, ledger::step_alone.in_set(Step).run_if(is_alone));
        }
        if let Some(path) = &self.path {
            let script = Script(app.world().resource::<AssetServer>().load(path.clone()));
            app.insert_resource(script);
        }
    }

    /// Each part is added only if the game has the plugins that it shows through.
    #[cfg(any(feature = "focus", feature = "models", feature = "overlay", feature = "sound"))]
    fn finish(&self, app: &mut App) {
        #[cfg(feature = "focus")]
        app.add_systems(PostUpdate, focus::follow.in_set(IntercutSystems::Show).after(camera::take));
        #[cfg(feature = "models")]
        models::add_to(app);
        #[cfg(feature = "overlay")]
        overlay::add_to(app);
        #[cfg(feature = "sound")]
        sound::add_to(app);
    }
}
