//! Which clips a glTF model plays, for what its figure is doing.

use glam::{Quat, Vec3, Vec3Swizzles};
use intercut_present::Performance;
use intercut_sim::skirmish::UnitKind;
use intercut_tools::model::{Character, Layer};
use intercut_tools::picture::{Drawing, Instance, ease};

use super::acting::{self, Motion};
use super::clips;
use crate::reference::world::Figure;
use crate::reference::world::looks::{CharacterId, Looks};

/// How far a walk goes in one round of its clip, as a share of the walker's height.
const STRIDE: f32 = 1.0;
/// The share of an attack's clip after which its blow lands, and the ticks over which it sets in and lets go.
const BLOW: f32 = 0.45;
const ATTACK_BLEND: f32 = 3.0;

pub(super) struct Puppet<'a> {
    model: &'a str,
    character: &'a Character,
    looks: &'a Looks,
}

impl<'a> Puppet<'a> {
    pub(super) fn of(id: CharacterId, looks: &'a Looks) -> Self {
        let (model, character) = &looks.characters[id.0 as usize];
        Self { model, character, looks }
    }

    fn looping(&self, clip: Option<usize>, time: f32, weight: f32) -> Option<Layer> {
        clip.map(|clip| Layer { clip, time: time.rem_euclid(self.character.clip(clip).length.max(1e-3)), weight })
    }

    pub(super) fn draw_prop(&self, drawing: &mut Drawing, instance: Instance, clock: f32) {
        drawing.push_character(
            self.character,
            instance,
            self.looping(self.character.clips.idle, clock, 1.0).as_slice(),
        );
    }

    /// `built_in` is the pose that the figure would have without a model, which gives its place and its head's turn.
    pub(super) fn draw(
        &self,
        drawing: &mut Drawing,
        figure: &Figure,
        part: Option<&Performance<'_>>,
        built_in: Instance,
        motion: Motion,
    ) {
        let (clips, Motion { clock, walked, pace, fraction }) = (self.character.clips, motion);
        let mut instance = built_in;
        let played = part.and_then(|part| Some((part, self.played(part)?)));
        if self.character.is_skinned() && figure.kind != UnitKind::Buggy {
            // Its clips move its body.
            instance = Instance {
                team: built_in.team,
                head: built_in.head,
                ..Instance::new(figure.feet_at(fraction), acting::heading(figure, part, fraction))
            };
        }
        let stride = |clip: usize| walked / (STRIDE * figure.height()) * self.character.clip(clip).length;
        let mut layers = Vec::from_iter(self.looping(clips.idle, clock, 1.0));
        layers.extend(self.looping(clips.talk, clock, part.map_or(0.0, Performance::talk)));
        layers.extend(self.looping(clips.walk, clips.walk.map_or(0.0, stride), ease(2.0 * pace)));
        layers.extend(clips.attack.and_then(|clip| self.attack(clip, figure, fraction)));
        if let Some((part, clip)) = played {
            let (time, length) = (part.clip_time().as_secs_f32(), self.character.clip(clip).length);
            // A gesture is made once, and an act goes on or is held.
            let repeats = self.character.clip(clip).is_a_loop && !(part.is_speaking() && time > length);
            let weight = part.clip_weight()
                * if self.character.clip(clip).is_a_loop && part.is_speaking() {
                    ease((length - time) / 0.25)
                } else {
                    1.0
                };
            layers.extend(self.looping(Some(clip), time, weight).filter(|_| repeats).or(Some(Layer {
                clip,
                time,
                weight,
            })));
            if Some(clip) == clips.death {
                self.centre_the_fall(&mut instance, weight * ease(time / length));
            }
        }
        drawing.push_character(self.character, instance, &layers);
    }

    /// The clip of an act or a gesture. Without one in the file, the figure goes on as it was.
    fn played(&self, part: &Performance<'_>) -> Option<usize> {
        let (name, clips) = (part.clip()?, self.character.clips);
        let clip = self.character.clip_named(name).or(match name {
            "strike" => clips.attack,
            "fall" => clips.death,
            _ => None,
        });
        if clip.is_none() && self.character.is_skinned() && !clips::MOVE_ONLY_THE_HEAD.contains(&name) {
            let notice = format!(
                "the model `{}` has no clip for `{name}`, so it does not play it. Name one in its `clips`",
                self.model
            );
            self.looks.assets.tell(&notice, &notice);
        }
        clip
    }

    /// The clip is timed so that its blow lands on the game's.
    fn attack(&self, clip: usize, figure: &Figure, fraction: f32) -> Option<Layer> {
        let reload = figure.kind.reload().filter(|_| figure.reload.get() > 0)?.get() as f32;
        let until = (figure.reload.get() as f32 - fraction).min(reload);
        let share = (BLOW + 1.0 - until / reload).fract();
        let is_winding_up = until < BLOW * reload;
        let weight = if figure.has_target {
            1.0
        } else {
            f32::from(!is_winding_up) * ease((1.0 - share) * reload / ATTACK_BLEND)
        };
        Some(Layer { clip, time: share * self.character.clip(clip).length, weight })
    }

    /// One that died so many seconds ago.
    pub(super) fn draw_fallen(
        &self,
        drawing: &mut Drawing,
        figure: &Figure,
        built_in: Instance,
        seconds: f32,
        sunk: f32,
    ) {
        let clips = self.character.clips;
        let Some(clip) = clips.death else { return drawing.push_character(self.character, built_in, &[]) };
        let feet = figure.feet - Vec3::Y * 0.7 * figure.height() * ease(sunk);
        let mut instance = Instance { team: built_in.team, ..Instance::new(feet, figure.heading) };
        self.centre_the_fall(&mut instance, ease(seconds / self.character.clip(clip).length.max(1e-3)));
        let layers = self.looping(clips.idle, 0.0, 1.0).into_iter().chain([Layer {
            clip,
            time: seconds,
            weight: ease(seconds / 0.1),
        }]);
        drawing.push_character(self.character, instance, &layers.collect::<Vec<_>>());
    }

    /// Cameras expect the fallen to lie with their middle where their feet were.
    fn centre_the_fall(&self, instance: &mut Instance, share: f32) {
        let shift = (Quat::from_rotation_y(instance.place[3]) * self.character.resting_place).xz() * share;
        instance.place[0] -= shift.x;
        instance.place[2] -= shift.y;
    }
}
