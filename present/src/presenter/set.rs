//! What a scene adds to the game's stage: its actors, what everyone does, and the places of the dead.

use glam::Vec3;

use super::Now;
use super::viewing::Viewing;
use crate::acting::{Actors, Cue, PerformanceState, portrait_camera};
use crate::filming::ROOM_FOR_SUBJECTS;
use crate::last_seen::LastSeen;
use crate::scene::{PortraitChoice, line};
use crate::scene_stage::{Fallen, SceneStage};
use crate::subject_names::Anchor;
use crate::{Look, Pose, Scene, Scenes, Seconds, Stage, Subjects, time};

pub(super) struct Set {
    pub(super) last_seen: LastSeen,
    pub(super) actors: Actors,
    /// Whether the actors have been placed on this tick's stage, and for which times of the scene.
    pub(super) is_placed: bool,
    span: [Seconds; 2],
    pub(super) performances: Vec<PerformanceState>,
    scratch: [Subjects; 2],
}

impl Set {
    /// It makes room for the largest of these, so that no frame allocates.
    pub(super) fn new(scenes: &Scenes) -> Self {
        let parts = scenes.iter().map(|scene| scene.troupe.parts.len()).max().unwrap_or(0);
        Self {
            last_seen: LastSeen::new(scenes.iter().flat_map(Scene::subjects)),
            actors: Actors::with_room_for(parts),
            is_placed: false,
            span: [0.0; 2],
            performances: Vec::with_capacity(parts + ROOM_FOR_SUBJECTS),
            scratch: [(); 2].map(|()| Subjects(Vec::with_capacity(ROOM_FOR_SUBJECTS))),
        }
    }

    pub(super) fn remember(&mut self, game: &dyn Stage) {
        self.last_seen.capture(game, &mut self.scratch[0]);
    }

    /// Puts the actors where they are on a tick that spans these times of their scene.
    pub(super) fn place(&mut self, scene: &Scene, viewing: &Viewing, span: [Seconds; 2], game: &dyn Stage) {
        if !self.is_placed || self.span != span {
            let stage = stage(scene, viewing, &[], &self.last_seen, game);
            self.actors.place(scene, span, &stage, &mut self.scratch[0]);
            self.is_placed = true;
            self.span = span;
        }
    }

    /// The game's stage with all of this on it.
    pub(super) fn stage<'a>(
        &'a self,
        scene: &'a Scene,
        viewing: &'a Viewing,
        game: &'a dyn Stage,
    ) -> SceneStage<'a, dyn Stage + 'a> {
        stage(scene, viewing, &self.actors.subjects, &self.last_seen, game)
    }

    /// A point, or the feet of someone who is alive or dead.
    pub(super) fn feet_of(&mut self, anchor: Anchor, viewing: &Viewing, scene: &Scene, now: Now<'_>) -> Option<Vec3> {
        let stage = stage(scene, viewing, &self.actors.subjects, &self.last_seen, now.stage);
        anchor.part(|it| it.feet, &scene.shot_list.names, &stage, &mut self.scratch[0], now.view.fraction)
    }

    /// Works out what everyone does on this frame. It gives the second camera, if the line's portrait is one.
    pub(super) fn perform(&mut self, viewing: &Viewing, scene: &Scene, now: Now<'_>) -> Option<Pose> {
        let stage = stage(scene, viewing, &self.actors.subjects, &self.last_seen, now.stage);
        let (time, line_time, fraction) = (viewing.place.time, viewing.place.line_time, now.view.fraction);
        let as_given = stage.with_fallen(Fallen::AsGiven);
        let showing = line::showing_index(&scene.lines, line_time);
        let started = time::current(&scene.lines, time, |line| line.at);
        let cue =
            Cue { scene, stage: &as_given, stage_with_fallen: &stage, showing, started, time, line_time, fraction };
        cue.perform(&self.actors, &mut self.scratch, &mut self.performances);

        let line = &scene.lines[showing?];
        let is_usual =
            line.look == Look::Dialogue && (scene.rule.is_transmission() || scene.rule.reader_limit().is_some());
        if line.portrait != PortraitChoice::Camera && !(line.portrait == PortraitChoice::Usual && is_usual) {
            return None;
        }
        let speaker = self.scratch[0].first(&stage, scene.name_of(line.speaker_id?))?.between_ticks(fraction);
        let performance = self.performances.iter().find(|it| it.subject.id == speaker.id);
        Some(portrait_camera(&speaker, performance.map_or(0.0, PerformanceState::face_turn_degrees)))
    }
}

fn stage<'a>(
    scene: &'a Scene,
    viewing: &'a Viewing,
    actors: &'a [Option<crate::Subject>],
    last_seen: &'a LastSeen,
    game: &'a dyn Stage,
) -> SceneStage<'a, dyn Stage + 'a> {
    SceneStage { game, scene: Some(scene), cast: &viewing.cast, actors, fallen: Fallen::Recalled(last_seen) }
}
