//! The fewest keys of a path that stay true to a camera's movement.

use std::ops::Range;

use glam::{DVec3, Mat3, Mat4, Vec3};
use intercut_present::format::{CameraPath, Ease, PathKey};
use intercut_present::{Camera, Picture, Pose};

/// How far a path may stray, in tiles and in degrees. They leave room below 0.01 and 0.1 for another tool's rounding.
const STRAY_TILES: f32 = 0.008;
const STRAY_DEGREES: f32 = 0.08;
const EASES: [Ease; 5] = [Ease::Smooth, Ease::Linear, Ease::InOut, Ease::In, Ease::Out];

pub(super) type Millis = u32;

pub(super) fn seconds(time: Millis) -> f64 {
    f64::from(time) / 1000.0
}

/// The movement at one moment.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub(super) at: f64,
    pub(super) eye: Vec3,
    /// Right, up and backward.
    pub(super) axes: Mat3,
    pub(super) fov_degrees: f32,
}

pub(super) fn axes_of(pose: &Pose) -> Mat3 {
    Mat3::from_mat4(Mat4::from_cols_array_2d(&Camera::new(pose, Picture::whole([16, 9])).view_matrix())).transpose()
}

impl Sample {
    /// As a multiple of what is allowed.
    pub(super) fn stray(&self, pose: &Pose) -> f32 {
        // For a small turn, the axes move by its angle times the root of 2 in all.
        let moved = (axes_of(pose) - self.axes).to_cols_array().iter().map(|part| part * part).sum::<f32>();
        let degrees = (moved / 2.0).sqrt().to_degrees().max((pose.fov_degrees() - self.fov_degrees).abs());
        (self.eye.distance(pose.eye().into()) / STRAY_TILES).max(degrees / STRAY_DEGREES)
    }

    /// As a key can be written: to a thousandth of a tile and a hundredth of a degree, with a roll near `roll_degrees`.
    pub(super) fn pose(&self, roll_degrees: f32) -> Pose {
        const REACH: f32 = 10.0;
        let rounded = |point: Vec3| (point.as_dvec3() * 1000.0).round() / 1000.0;
        let (eye, way): (DVec3, DVec3) = (rounded(self.eye), rounded(-REACH * self.axes.z_axis));
        let hundredths = |degrees: f32| (degrees * 100.0).round() / 100.0;
        let level = Pose::new(eye.as_vec3().into(), (eye + way).as_vec3().into(), hundredths(self.fov_degrees));
        let (level_axes, up) = (axes_of(&level), self.axes.y_axis);
        let roll = up.dot(level_axes.x_axis).atan2(up.dot(level_axes.y_axis)).to_degrees();
        level.with_roll(hundredths(roll + 360.0 * ((roll_degrees - roll) / 360.0).round()))
    }
}

#[derive(Clone, Copy)]
struct Key {
    time: Millis,
    pose: Pose,
    ease: Ease,
    /// Whether every ease has been tried on the way to the next.
    is_tried: bool,
}

pub(super) struct Reduction<'a> {
    /// By time.
    pub(super) samples: &'a [Sample],
    pub(super) pose_at: &'a dyn Fn(Millis) -> Pose,
}

impl Reduction<'_> {
    /// A path from 0 to `end`. It has jumped by each of `jumps`, which are in order, and not a millisecond before.
    pub(super) fn keys(&self, end: Millis, jumps: &[Millis]) -> Vec<PathKey> {
        let mut start = vec![self.key(0, Ease::Smooth)];
        for time in jumps.iter().copied().filter(|time| (1..=end).contains(time)) {
            start.pop_if(|last| last.time == time - 1);
            start.extend([self.key(time - 1, Ease::Hold), self.key(time, Ease::Smooth)]);
        }
        if start.last().is_some_and(|last| last.time < end) {
            start.push(self.key(end, Ease::Smooth));
        }
        // Curves want evenly spaced keys, and straight stretches want theirs on the corners.
        let tries = [false, true].map(|finds_corners| self.pruned(self.refined(start.clone(), finds_corners)));
        path_keys(tries.iter().min_by_key(|keys| keys.len()).unwrap_or(&start))
    }

    fn key(&self, time: Millis, ease: Ease) -> Key {
        Key { time, pose: (self.pose_at)(time), ease, is_tried: false }
    }

    /// The worst stray, and its time, from one key up to another. Before the first key and after the last, it holds still.
    fn worst(&self, keys: &[Key], stretches: Range<usize>) -> (f32, f64) {
        let near = &keys[stretches.start.saturating_sub(2)..keys.len().min(stretches.end + 3)];
        let path = CameraPath::new(&path_keys(near), None);
        let index_at = |key: &Key| self.samples.partition_point(|sample| sample.at < seconds(key.time) - 1e-7);
        let first = if stretches.start == 0 { 0 } else { index_at(&keys[stretches.start]) };
        let samples = &self.samples[first..keys.get(stretches.end).map_or(self.samples.len(), index_at)];
        samples
            .iter()
            .map(|it| (it.stray(&path.at(it.at)), it.at))
            .fold((0.0, 0.0), |a, b| if b.0 > a.0 { b } else { a })
    }

    /// Adds keys until no stretch strays, or one that does has no room for another.
    fn refined(&self, mut keys: Vec<Key>, finds_corners: bool) -> Vec<Key> {
        let mut index = 0;
        while index + 1 < keys.len() {
            let (from, to) = (keys[index].time, keys[index + 1].time);
            if to - from < 2 || self.worst(&keys, index..index + 1).0 <= 1.0 {
                index += 1;
                continue;
            }
            let mut stray_with = |ease: Ease| {
                keys[index].ease = ease;
                self.worst(&keys, index..index + 1)
            };
            let corner = (stray_with(Ease::Linear).1 * 1000.0).round() as Millis;
            let fitting = EASES.into_iter().find(|ease| stray_with(*ease).0 <= 1.0);
            let fitting = fitting.filter(|_| !std::mem::replace(&mut keys[index].is_tried, true));
            let usual = if finds_corners { Ease::Linear } else { Ease::Smooth };
            keys[index].ease = fitting.unwrap_or(usual);
            if fitting.is_none() {
                let time = if finds_corners { corner.clamp(from + 1, to - 1) } else { from.midpoint(to) };
                keys[index].is_tried = false;
                keys.insert(index + 1, self.key(time, usual));
            }
            // The stretch before takes its tangent from this one.
            index = index.saturating_sub(1);
        }
        keys
    }

    /// Takes away each key that the path can do without, with any ease in its place.
    fn pruned(&self, mut keys: Vec<Key>) -> Vec<Key> {
        loop {
            let (count, mut index) = (keys.len(), 0);
            while index < keys.len() && keys.len() > 1 {
                let (removed, before) = (keys.remove(index), index.saturating_sub(1));
                let own = keys[before].ease;
                let is_spare = [own, Ease::Hold].into_iter().chain(EASES).any(|ease| {
                    keys[before].ease = ease;
                    self.worst(&keys, before..before + 1).0 <= 1.0
                        && self.worst(&keys, index.saturating_sub(2)..keys.len().min(index + 1)).0 <= 1.0
                });
                if !is_spare {
                    keys[before].ease = own;
                    keys.insert(index, removed);
                }
                // To take away every second key first keeps the rest evenly spaced.
                index += 1;
            }
            if keys.len() == count {
                return keys;
            }
        }
    }
}

fn path_keys(keys: &[Key]) -> Vec<PathKey> {
    keys.iter().map(|key| PathKey { at: seconds(key.time), pose: key.pose, ease: key.ease }).collect()
}
