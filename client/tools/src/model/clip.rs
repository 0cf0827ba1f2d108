//! One animation of a model.

use glam::{Quat, Vec4, Vec4Swizzles};
use gltf::accessor::{DataType, Dimensions};
use gltf::animation::util::ReadOutputs;
use gltf::animation::{Interpolation, Property};

use super::accessor::{Buffers, FLOAT};
use super::skeleton::Transform;
use super::{MAX_KEYFRAMES, spend};

/// A clip whose every channel ends this near to how it starts is a loop.
const SEAM: f32 = 0.02;

pub struct Clip {
    pub(super) name: String,
    /// In seconds.
    pub length: f32,
    pub is_a_loop: bool,
    channels: Vec<Channel>,
}

struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// For a cubic, each time has three: the tangent in, the value, and the tangent out.
    values: Vec<Vec4>,
}

impl Clip {
    pub(super) fn read(
        animation: &gltf::Animation<'_>,
        buffers: Buffers<'_>,
        keyframes_left: &mut usize,
    ) -> Result<Self, String> {
        let name = animation.name().map_or_else(|| animation.index().to_string(), Into::into);
        let channels = animation.channels().map(|channel| Channel::read(&channel, buffers, keyframes_left));
        let channels: Vec<_> =
            channels.collect::<Result<_, _>>().map_err(|why| format!("in the clip `{name}`, {why}"))?;
        let length = channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
        let is_a_loop = channels.iter().all(|channel| {
            let (first, last) = (channel.at(0.0), channel.at(length));
            first.distance(last).min(first.distance(-last)) < SEAM
        });
        Ok(Self { name, length, is_a_loop, channels })
    }

    /// Moves a pose `weight` of the way to the clip's at a time.
    pub(super) fn apply(&self, time: f32, weight: f32, locals: &mut [Transform]) {
        for channel in &self.channels {
            let (value, local) = (channel.at(time), &mut locals[channel.node]);
            match channel.property {
                Property::Translation => local.translation = local.translation.lerp(value.xyz(), weight),
                Property::Scale => local.scale = local.scale.lerp(value.xyz(), weight),
                _ => local.rotation = local.rotation.lerp(Quat::from_vec4(value.normalize_or(Vec4::W)), weight),
            }
        }
    }
}

impl Channel {
    fn read(
        channel: &gltf::animation::Channel<'_>,
        buffers: Buffers<'_>,
        keyframes_left: &mut usize,
    ) -> Result<Self, String> {
        let (sampler, property) = (channel.sampler(), channel.target().property());
        let (shape, types) = match property {
            Property::Rotation => (Dimensions::Vec4, &[DataType::F32, DataType::I8, DataType::I16][..]),
            _ => (Dimensions::Vec3, FLOAT),
        };
        let keys = buffers.check(&sampler.input(), &[Dimensions::Scalar], FLOAT, "times")?;
        let count = buffers.check(&sampler.output(), &[shape], types, "keyframes")?;
        spend(keyframes_left, keys.max(count), MAX_KEYFRAMES, "keyframes")?;
        let reader = channel.reader(|buffer| buffers.get(buffer));
        let times: Vec<_> = reader.read_inputs().into_iter().flatten().collect();
        let values: Vec<Vec4> = match reader.read_outputs() {
            Some(ReadOutputs::Rotations(rotations)) => rotations.into_f32().map(Vec4::from).collect(),
            Some(ReadOutputs::Translations(points) | ReadOutputs::Scales(points)) => {
                points.map(|[x, y, z]| Vec4::new(x, y, z, 0.0)).collect()
            }
            _ => Vec::new(),
        };
        let interpolation = sampler.interpolation();
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let is_sound = !times.is_empty() && times.is_sorted() && times.iter().all(|time| time.is_finite());
        if !is_sound || values.len() != per_key * times.len() || !values.iter().all(|value| value.is_finite()) {
            return Err("its keyframes are damaged".into());
        }
        Ok(Self { node: channel.target().node().index(), property, interpolation, times, values })
    }

    fn at(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|key| *key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let share = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear => {
                // A quaternion and its negative are one rotation.
                let (from, to) = (self.values[from], self.values[to]);
                from.lerp(if self.property == Property::Rotation && from.dot(to) < 0.0 { -to } else { to }, share)
            }
            Interpolation::CubicSpline => {
                let [start, leaving, arriving, end] =
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(|it| self.values[it]);
                let bend = (leaving * (1.0 - share) - arriving * share) * share * (1.0 - share) * span;
                start.lerp(end, share * share * (3.0 - 2.0 * share)) + bend
            }
        }
    }
}
