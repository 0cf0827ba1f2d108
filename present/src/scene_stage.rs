//! A game's stage, as one scene sees it.

use glam::{Vec3, Vec3Swizzles};
use intercut_sim::PlayerId;

use crate::camera::spring::STEP;
use crate::last_seen::LastSeen;
use crate::{Hit, Outline, Probe, Scene, Stage, Subject, Subjects};

/// A game's stage, on which a scene's roles and actors are names too, and its doubles stand in for their units.
pub(crate) struct SceneStage<'a, S: ?Sized> {
    pub(crate) game: &'a S,
    pub(crate) scene: Option<&'a Scene>,
    /// Who takes each role, and where each actor is.
    pub(crate) cast: &'a [Option<Subject>],
    pub(crate) actors: &'a [Option<Subject>],
    pub(crate) fallen: Fallen<'a>,
}

/// What a stage says of the dead.
#[derive(Clone, Copy)]
pub(crate) enum Fallen<'a> {
    /// Nothing.
    Hidden,
    /// What the game says, and where a role last was.
    AsGiven,
    /// That, or else where they were last seen.
    Recalled(&'a LastSeen),
}

impl<'a, S: ?Sized> SceneStage<'a, S> {
    pub(crate) fn with_fallen(&self, fallen: Fallen<'a>) -> Self {
        Self { fallen, ..*self }
    }

    fn double_of(&self, id: u64) -> Option<Subject> {
        let mut doubles = self.scene?.troupe.doubles.iter().filter_map(|index| *self.actors.get(*index)?);
        doubles.find(|double| double.id == id)
    }
}

impl<S: Stage + ?Sized> Stage for SceneStage<'_, S> {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        let Some(scene) = self.scene else { return self.game.subjects(name, out) };
        if let Some(actor) = scene.troupe.actors.get(name).and_then(|index| *self.actors.get(*index)?) {
            return out.push(actor);
        }
        let before = out.0.len();
        match scene.rule.roles().iter().position(|role| role == name) {
            Some(role) => out.0.extend(self.cast.get(role).copied().flatten()),
            None => self.game.subjects(name, out),
        }
        if !scene.troupe.doubles.is_empty() {
            for subject in &mut out.0[before..] {
                *subject = self.double_of(subject.id).unwrap_or(*subject);
            }
        }
        match self.fallen {
            Fallen::Hidden => out.0.extract_if(before.., |subject| subject.is_fallen).for_each(drop),
            Fallen::Recalled(last_seen) if out.0.len() == before => out.0.extend(last_seen.fallen(name)),
            _ => {}
        }
    }

    fn subject(&self, id: u64) -> Option<Subject> {
        let mut own = self.actors.iter().chain(self.cast).flatten().copied();
        own.find(|subject| subject.id == id).or_else(|| self.game.subject(id))
    }

    fn label(&self, id: u64) -> Option<&str> {
        self.game.label(id)
    }

    fn actor_of_kind(&self, kind: &str) -> Option<Subject> {
        self.game.actor_of_kind(kind)
    }

    fn actor_of_model(&self, model: &str) -> Option<Subject> {
        self.game.actor_of_model(model)
    }

    fn stoop(&self, clip: &str) -> f32 {
        self.game.stoop(clip)
    }

    fn ground(&self, at: [f32; 2]) -> f32 {
        self.game.ground(at)
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let actors = if probe.stops_at_figures() { self.actors } else { &[] };
        let hits = actors.iter().flatten().filter(|actor| probe.stops_at(actor.id)).filter_map(|it| stops(it, probe));
        hits.chain(self.game.cast(probe)).min_by(|a, b| a.distance().total_cmp(&b.distance()))
    }

    fn bounds(&self) -> Option<[[f32; 2]; 2]> {
        self.game.bounds()
    }

    fn is_under_attack(&self, player: PlayerId) -> bool {
        self.game.is_under_attack(player)
    }

    fn outline(&self, out: &mut Outline) {
        self.game.outline(out);
    }
}

/// Whether a probe passes through an actor, who is taken for an upright cylinder.
fn stops(actor: &Subject, probe: &Probe) -> Option<Hit> {
    let from = Vec3::from(probe.from());
    let way = Vec3::from(probe.to()) - from;
    let feet = actor.feet + actor.moved * (probe.seconds_ahead() / STEP);
    let share = ((feet - from).xz().dot(way.xz()) / way.xz().length_squared().max(1e-9)).clamp(0.0, 1.0);
    let nearest = from + way * share - feet;
    let is_level = (-probe.radius()..actor.height + probe.radius()).contains(&nearest.y);
    (is_level && nearest.xz().length() < actor.radius + probe.radius()).then(|| Hit::at(share * way.length()))
}
