//! Entities for a scene's actors, and what everyone in it is doing.

use std::collections::HashMap;
use std::time::Duration;

use bevy::prelude::*;
use intercut_present::{Axes, Performance};

use crate::stage::id_of;
use crate::{Cutscenes, Figure, Settings};

/// A scene's actor, which lives only while this screen shows that scene. Its kind's model is put under it. Without a
/// model, give it a body when it is `Added`.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct Actor {
    /// What the scene calls it.
    pub name: String,
    /// The scene's `model` for it, or else its `kind`. A double that has neither has its name here.
    pub kind: String,
}

/// What an actor, or one of the game's own subjects, is doing in the scene. The plugin never moves the game's own.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Performing {
    /// Where its body should face.
    pub rotation: Quat,
    /// What it looks at.
    pub gaze: Option<Vec3>,
    /// Its speed over the ground.
    pub speed: f32,
    /// How much its mouth moves, from 0 to 1.
    pub talk: f32,
    /// The clip that it plays.
    pub clip: Option<String>,
    /// How long that has been playing.
    pub clip_time: Duration,
    /// How much of it to blend in.
    pub clip_weight: f32,
}

/// What each `kind` or `model` of a scene's actors is. A `model` that is not here is taken for the path of a glTF file.
#[derive(Resource, Clone, Debug, Default, Deref, DerefMut)]
pub struct ActorKinds(pub HashMap<String, ActorKind>);

/// One kind of actor.
#[derive(Clone, Debug)]
pub struct ActorKind {
    pub(crate) figure: Figure,
    #[cfg(feature = "models")]
    pub(crate) model: Option<String>,
    #[cfg(feature = "models")]
    pub(crate) clips: HashMap<String, String>,
}

impl ActorKind {
    /// One that cameras frame by this height and this radius.
    pub fn new(height: f32, radius: f32) -> Self {
        Self {
            figure: Figure::new(height, radius),
            #[cfg(feature = "models")]
            model: None,
            #[cfg(feature = "models")]
            clips: HashMap::new(),
        }
    }

    /// Gives it a glTF file. It idles, walks and talks by the clips whose names have those words, and a scene's `play`
    /// is the clip of that name, in any case.
    #[cfg(feature = "models")]
    #[must_use]
    pub fn with_model(self, path: impl Into<String>) -> Self {
        Self { model: Some(path.into()), ..self }
    }

    /// Says which of the file's clips is meant by `idle`, `walk`, `talk` or a scene's word.
    #[cfg(feature = "models")]
    #[must_use]
    pub fn with_clip(mut self, word: impl Into<String>, clip: impl Into<String>) -> Self {
        self.clips.insert(word.into(), clip.into());
        self
    }
}

/// How a subject was shown before its double took its place.
#[derive(Component)]
pub(crate) struct Doubled(Visibility);

fn performing(performance: &Performance<'_>, axes: &Axes) -> Performing {
    Performing {
        rotation: Quat::from_array(axes.export_heading(performance.heading())),
        gaze: performance.gaze().map(|point| axes.export_point(point).into()),
        speed: performance.speed() * axes.tile(),
        talk: performance.talk(),
        clip: performance.clip().map(String::from),
        clip_time: performance.clip_time(),
        clip_weight: performance.clip_weight(),
    }
}

pub(crate) fn follow(
    mut commands: Commands,
    (cutscenes, settings): (Res<Cutscenes>, Res<Settings>),
    actors: Query<(Entity, &Actor)>,
    subjects: Query<
        (Entity, Option<&Figure>, Option<&Visibility>, Option<&Doubled>, Has<Performing>),
        (Or<(With<Name>, With<Figure>)>, Without<Actor>),
    >,
) {
    let (frame, axes) = (cutscenes.frame(), settings.axes());
    let performances = || frame.performances().filter(|it| settings.actors || !it.is_actor());

    let mut leaving: Vec<_> = actors.iter().collect();
    for performance in performances().filter(Performance::is_actor) {
        let (name, kind) =
            (performance.name(), performance.model().or(performance.kind()).unwrap_or(performance.name()));
        let entity = match leaving.iter().position(|(_, actor)| actor.name == name && actor.kind == kind) {
            Some(index) => leaving.swap_remove(index).0,
            None => commands.spawn(Actor { name: name.into(), kind: kind.into() }).id(),
        };
        let performing = performing(&performance, &axes);
        let transform = Transform::from_translation(axes.export_point(performance.subject().feet()).into());
        commands.entity(entity).insert((transform.with_rotation(performing.rotation), performing));
    }
    for (entity, _) in leaving {
        commands.entity(entity).despawn();
    }

    for (entity, figure, visibility, doubled, was_performing) in &subjects {
        let part = performances().find(|it| it.subject().id() == id_of(entity, figure));
        match part.filter(|it| !it.is_actor()) {
            Some(part) => _ = commands.entity(entity).try_insert(performing(&part, &axes)),
            None if was_performing => _ = commands.entity(entity).try_remove::<Performing>(),
            None => {}
        }
        match (part.is_some_and(|it| it.is_double()), doubled, visibility) {
            (true, None, Some(own)) => _ = commands.entity(entity).try_insert((Doubled(*own), Visibility::Hidden)),
            (false, Some(own), _) => _ = commands.entity(entity).try_insert(own.0).try_remove::<Doubled>(),
            _ => {}
        }
    }
}
