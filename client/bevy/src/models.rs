//! Actors' glTF models, and their clips.

use std::collections::HashMap;
use std::f32::consts::PI;

use bevy::app::AnimationSystems;
use bevy::gltf::GltfPlugin;
use bevy::prelude::*;

use crate::{Actor, ActorKinds, Cutscenes, IntercutSystems, Performing, actors};

/// From this speed on, an actor is walking and no longer idles.
const WALKING_SPEED: f32 = 0.5;

/// The files of every kind, which are loaded ahead so that an actor is there as its scene starts.
#[derive(Resource, Default)]
struct Files(HashMap<String, Handle<Gltf>>);

/// An actor's clips: each with its name in lower case and its length, the shortest names first.
#[derive(Component)]
struct Dressed {
    graph: Handle<AnimationGraph>,
    clips: Vec<(String, AnimationNodeIndex, f32)>,
}

pub(crate) fn add_to(app: &mut App) {
    if app.is_plugin_added::<GltfPlugin>() {
        let systems = (load, dress, animate).chain().after(actors::follow).before(AnimationSystems);
        app.init_resource::<Files>().add_systems(PostUpdate, systems.in_set(IntercutSystems::Show));
    }
}

fn path_of<'a>(actor: &'a Actor, kinds: &'a ActorKinds) -> Option<&'a str> {
    let is_file = [".glb", ".gltf"].iter().any(|extension| actor.kind.ends_with(extension));
    kinds.get(&actor.kind).map_or(is_file.then_some(&actor.kind), |kind| kind.model.as_deref())
}

fn load(
    mut files: ResMut<Files>,
    kinds: Res<ActorKinds>,
    actors: Query<&Actor, Added<Actor>>,
    server: Res<AssetServer>,
) {
    let listed = kinds.values().filter_map(|kind| kind.model.as_deref());
    for path in listed.chain(actors.iter().filter_map(|actor| path_of(actor, &kinds))) {
        if !files.0.contains_key(path) {
            files.0.insert(path.into(), server.load(path.to_owned()));
        }
    }
}

fn dress(
    mut commands: Commands,
    actors: Query<(Entity, &Actor), Without<Dressed>>,
    (files, kinds): (Res<Files>, Res<ActorKinds>),
    (models, clips): (Res<Assets<Gltf>>, Res<Assets<AnimationClip>>),
    mut graphs: ResMut<Assets<AnimationGraph>>,
) {
    for (entity, actor) in &actors {
        let Some(model) = path_of(actor, &kinds).and_then(|path| models.get(files.0.get(path)?)) else { continue };
        let Some(scene) = model.default_scene.as_ref().or(model.scenes.first()) else { continue };
        let mut graph = AnimationGraph::new();
        let mut named = Vec::new();
        for (name, handle) in &model.named_animations {
            let length = clips.get(handle).map_or(0.0, AnimationClip::duration);
            named.push((name.to_lowercase(), graph.add_clip(handle.clone(), 1.0, graph.root), length));
        }
        named.sort_by_key(|(name, ..)| (name.len(), name.clone()));
        // A glTF model faces +Z, and Bevy's forward is -Z.
        let body = (WorldAssetRoot(scene.clone()), Transform::from_rotation(Quat::from_rotation_y(PI)));
        commands.entity(entity).insert(Dressed { graph: graphs.add(graph), clips: named }).with_child(body);
    }
}

/// Each clip is put at the frame's own time, so that a pause, a seek and a late entry need no care.
fn animate(
    mut commands: Commands,
    actors: Query<(Entity, &Actor, &Dressed, &Performing)>,
    (cutscenes, kinds): (Res<Cutscenes>, Res<ActorKinds>),
    children: Query<&Children>,
    mut players: Query<(&mut AnimationPlayer, Has<AnimationGraphHandle>)>,
) {
    let now = cutscenes.frame().time().unwrap_or_default().as_secs_f32();
    for (entity, actor, dressed, performing) in &actors {
        let find = |word: &str, may_be_part: bool| {
            let renamed = kinds.get(&actor.kind).and_then(|kind| kind.clips.get(word));
            let word = renamed.map_or(word, String::as_str).to_lowercase();
            dressed.clips.iter().find(|(name, ..)| *name == word || (may_be_part && name.contains(&word)))
        };
        let act = performing.clip.as_deref().and_then(|clip| find(clip, false));
        let acting = if act.is_some() { performing.clip_weight } else { 0.0 };
        let walking = (1.0 - acting) * (performing.speed / WALKING_SPEED).min(1.0);
        let talking = (1.0 - acting - walking) * performing.talk;
        let loops = [("idle", 1.0 - acting - walking - talking), ("walk", walking), ("talk", talking)];

        let Some(rig) = children.iter_descendants(entity).find(|child| players.contains(*child)) else { continue };
        let Ok((mut player, has_graph)) = players.get_mut(rig) else { continue };
        if !has_graph {
            commands.entity(rig).insert(AnimationGraphHandle(dressed.graph.clone()));
        }
        player.stop_all();
        for (word, weight) in loops.into_iter().filter(|(_, weight)| *weight > 0.0) {
            let Some((_, node, length)) = find(word, true).or_else(|| find("idle", true)) else { continue };
            let earlier = player.animation(*node).map_or(0.0, |playing| playing.weight());
            player.play(*node).pause().set_weight(earlier + weight).set_seek_time(now % length.max(1e-3));
        }
        if let Some((_, node, length)) = act {
            player
                .play(*node)
                .pause()
                .set_weight(acting)
                .set_seek_time(performing.clip_time.as_secs_f32().min(*length));
        }
    }
}
