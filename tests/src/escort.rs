//! A follow camera, and a hero whom the test moves by hand.

use std::time::Duration;

use glam::{Vec2, Vec3, Vec3Swizzles};
use intercut_present::{Camera, FollowCamera, Heading, Picture, Pose, Stage, Steering, Subject};

use crate::lot::on_screen;

const WINDOW: [u32; 2] = [1920, 1080];

/// One frame of a follow camera.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Shot {
    pub pose: Pose,
    pub yaw: Heading,
    pub pitch_degrees: f32,
    pub has_cut: bool,
    pub walk: Option<Heading>,
    pub feet: Vec3,
    pub eyes: Vec3,
}

impl Shot {
    /// What the camera and its hero are doing now.
    pub fn of(camera: &FollowCamera, pose: Pose, hero: &Subject) -> Self {
        let feet = Vec3::from(hero.feet());
        let (eyes, pitch_degrees) = (feet + Vec3::Y * 0.87 * hero.height(), camera.pitch_degrees());
        Self { pose, yaw: camera.yaw(), pitch_degrees, has_cut: camera.has_cut(), walk: camera.walk(), feet, eyes }
    }

    /// Where the camera is.
    pub fn eye(&self) -> Vec3 {
        self.pose.eye().into()
    }

    /// From the hero's eyes to the camera.
    pub fn boom(&self) -> f32 {
        self.eye().distance(self.eyes)
    }

    /// Where a point is in a 16:9 picture, from -1 to 1.
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        on_screen(&Camera::new(&self.pose, Picture::whole(WINDOW)), WINDOW, point)
    }

    /// Whether a point is in that picture.
    pub fn shows(&self, point: Vec3) -> bool {
        self.place_of(point).abs().max_element() < 1.0
    }
}

/// A hero 1.4 high, on a stage.
#[allow(missing_docs)]
pub struct Escort<'a> {
    pub camera: FollowCamera,
    pub fps: f32,
    pub at: Vec2,
    pub heading: Heading,
    /// Above the ground.
    pub altitude: f32,
    pub stage: &'a dyn Stage,
}

impl<'a> Escort<'a> {
    /// A hero who stands facing so many degrees, at 60 frames a second.
    pub fn new(stage: &'a dyn Stage, at: [f32; 2], degrees: f32) -> Self {
        let heading = Heading::from_degrees(degrees);
        let mut escort = Self { camera: FollowCamera::new(), fps: 60.0, at: at.into(), heading, altitude: 0.0, stage };
        escort.frame(0.0, Vec3::ZERO, Steering::new());
        escort
    }

    /// One frame of this length, in which the hero goes at this velocity. Its `y` is against the ground.
    pub fn frame(&mut self, seconds: f32, velocity: Vec3, steering: Steering) -> Shot {
        self.at += velocity.xz() * seconds;
        self.altitude = (self.altitude + velocity.y * seconds).max(0.0);
        self.heading = if velocity.xz() == Vec2::ZERO { self.heading } else { Heading::of(velocity.into()) };
        let hero = Subject::new(1, [self.at.x, self.stage.ground(self.at.into()) + self.altitude, self.at.y])
            .with_heading(self.heading)
            .with_size(1.4, 0.36)
            .with_motion((velocity / 20.0).into(), 0.0)
            .with_airborne(self.altitude > 0.0);
        let pose = self.camera.update(Duration::from_secs_f32(seconds), &hero, steering, self.stage, 16.0 / 9.0);
        Shot::of(&self.camera, pose, &hero)
    }

    /// So many seconds at a speed, toward a heading.
    pub fn go(&mut self, seconds: f32, (speed, degrees): (f32, f32), steering: Steering) -> Vec<Shot> {
        let velocity = Vec3::from(Heading::from_degrees(degrees).direction()) * speed;
        (0..(seconds * self.fps).round() as u32).map(|_| self.frame(self.fps.recip(), velocity, steering)).collect()
    }

    /// So many seconds on the spot, with the stick pushed so.
    pub fn stand(&mut self, seconds: f32, look: [f32; 2]) -> Vec<Shot> {
        self.go(seconds, (0.0, 0.0), Steering::new().with_look(look))
    }

    /// So many seconds at a walk, with hands off.
    pub fn walk(&mut self, seconds: f32, degrees: f32) -> Vec<Shot> {
        self.go(seconds, (2.6, degrees), Steering::new())
    }
}

/// The last of some frames.
pub fn last(film: Vec<Shot>) -> Shot {
    *film.last().unwrap()
}
