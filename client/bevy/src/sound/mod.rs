//! Makes Bevy play what each frame lists.

mod take;

use std::collections::HashMap;
use std::time::Duration;

use bevy::audio::{AddAudioSource, AudioPlugin, Volume};
use bevy::prelude::*;
use intercut_present::{EntryId, SoundSource, Sounding};

use self::take::{Recording, Take};
use crate::{Cutscenes, IntercutSystems, Settings};

/// A sound that is noticed this soon after its start is played whole.
const KEEPS_ITS_ATTACK: Duration = Duration::from_millis(120);
/// One that is this far from its place starts afresh.
const DRIFT: Duration = Duration::from_millis(400);
/// One that has gone from the list fades out over this many seconds.
const FADE: f32 = 0.05;

/// A sound that is listed, or has just gone.
#[derive(Component)]
struct Voice {
    id: EntryId,
    /// Its offset when it was last listed, and how far its sink should have played by then.
    offset: Duration,
    played: Duration,
    is_gone: bool,
}

/// The files that have been asked for.
#[derive(Resource, Default)]
struct Files(HashMap<String, Handle<AudioSource>>);

pub(crate) fn add_to(app: &mut App) {
    if app.is_plugin_added::<AudioPlugin>() {
        let systems = (keep_in_step, start).chain().in_set(IntercutSystems::Show);
        app.add_audio_source::<Take>().init_resource::<Files>().add_systems(PostUpdate, systems);
    }
}

fn listed<'a>(cutscenes: &'a Cutscenes, settings: &Settings) -> &'a [Sounding] {
    if settings.sound { cutscenes.frame().audio() } else { &[] }
}

fn keep_in_step(
    mut commands: Commands,
    (cutscenes, settings, time): (Res<Cutscenes>, Res<Settings>, Res<Time<Real>>),
    global: Res<GlobalVolume>,
    mut voices: Query<(Entity, &mut Voice, &mut Transform, Option<&mut AudioSink>, Option<&mut SpatialAudioSink>)>,
) {
    for (entity, mut voice, mut transform, plain, spatial) in &mut voices {
        let plain = plain.map(|sink| sink.into_inner() as &mut dyn AudioSinkPlayback);
        let sink = plain.or(spatial.map(|sink| sink.into_inner() as &mut dyn AudioSinkPlayback));
        let sounding = listed(&cutscenes, &settings).iter().find(|it| it.id() == voice.id && !voice.is_gone);
        let Some(sounding) = sounding else {
            voice.is_gone = true;
            let gain = sink.as_ref().map_or(0.0, |sink| sink.volume().to_linear()) - time.delta_secs() / FADE;
            match sink.filter(|_| gain > 0.0) {
                Some(sink) => sink.set_volume(Volume::Linear(gain)),
                None => commands.entity(entity).despawn(),
            }
            continue;
        };
        transform.translation = settings.axes().export_point(sounding.place().unwrap_or_default()).into();
        let advanced = sounding.offset().saturating_sub(std::mem::replace(&mut voice.offset, sounding.offset()));
        let Some(sink) = sink else { continue };
        sink.set_volume(Volume::Linear(sounding.gain()) * global.volume);
        if sounding.rate() == 0.0 {
            sink.pause();
            continue;
        }
        sink.set_speed(sounding.rate());
        sink.play();
        // A sink counts the time for which it has played, whatever its speed.
        voice.played += advanced.div_f32(sounding.rate());
        voice.is_gone = !sink.empty() && sink.position().abs_diff(voice.played) > DRIFT;
    }
}

fn start(
    mut commands: Commands,
    (cutscenes, settings): (Res<Cutscenes>, Res<Settings>),
    (server, sources): (Res<AssetServer>, Res<Assets<AudioSource>>),
    (mut files, mut takes): (ResMut<Files>, ResMut<Assets<Take>>),
    voices: Query<&Voice>,
    listeners: Query<(), With<SpatialListener>>,
) {
    let sounds = listed(&cutscenes, &settings);
    if sounds.is_empty() && cutscenes.frame().scene().is_none() {
        return files.0.clear();
    }
    let mut file = |path: String| files.0.entry(path).or_insert_with_key(|path| server.load(path.clone())).clone();
    for sounding in sounds.iter().filter(|it| !voices.iter().any(|voice| voice.id == it.id() && !voice.is_gone)) {
        let recording = match sounding.source() {
            SoundSource::Cue(cue) => Recording::Cue(*cue),
            SoundSource::File(name) => {
                let translated = sounding.language().map(|language| file(format!("{language}/{name}")));
                let handle =
                    translated.filter(|it| !server.load_state(it).is_failed()).unwrap_or_else(|| file(name.clone()));
                let Some(source) = sources.get(&handle) else { continue };
                Recording::File(name.clone(), source.clone())
            }
            _ => continue,
        };
        let from = if sounding.offset() < KEEPS_ITS_ATTACK { Duration::ZERO } else { sounding.offset() };
        let playback = PlaybackSettings {
            volume: Volume::Linear(sounding.gain()),
            paused: sounding.rate() == 0.0,
            spatial: sounding.place().is_some() && !listeners.is_empty(),
            ..PlaybackSettings::ONCE
        };
        commands.spawn((
            Voice { id: sounding.id(), offset: sounding.offset(), played: Duration::ZERO, is_gone: false },
            AudioPlayer(takes.add(Take { recording, from, loops: sounding.loops() })),
            Transform::from_translation(settings.axes().export_point(sounding.place().unwrap_or_default()).into()),
            playback,
        ));
    }
}
