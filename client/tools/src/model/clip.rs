//! One animation of a model.

use glam::{Quat, Vec4, Vec4Swizzles};
use gltf::accessor::{DataType, Dimensions, Iter};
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

pub(super) struct Channel {
    pub(super) node: usize,
    pub(super) property: Property,
    pub(super) interpolation: Interpolation,
    pub(super) times: Vec<f32>,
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
            channel.apply(time, weight, &mut locals[channel.node]);
        }
    }
}

impl Channel {
    pub(super) fn apply(&self, time: f32, weight: f32, local: &mut Transform) {
        let value = self.at(time);
        match self.property {
            Property::Translation => local.translation = local.translation.lerp(value.xyz(), weight),
            Property::Scale => local.scale = local.scale.lerp(value.xyz(), weight),
            _ => local.rotation = local.rotation.lerp(rotation(value), weight),
        }
    }

    /// One that moves a single number, which is the first part of its values. It belongs to no node.
    pub(super) fn of_number(sampler: &gltf::animation::Sampler<'_>, buffers: Buffers<'_>) -> Result<Self, String> {
        let [times, numbers] = [(sampler.input(), "times"), (sampler.output(), "keyframes")].map(|(accessor, what)| {
            buffers.check(&accessor, &[Dimensions::Scalar], FLOAT, what)?;
            Ok::<Vec<f32>, String>(Iter::new(accessor, |buffer| buffers.get(buffer)).into_iter().flatten().collect())
        });
        let (interpolation, values) = (sampler.interpolation(), numbers?.into_iter().map(Vec4::splat).collect());
        Self { node: 0, property: Property::MorphTargetWeights, interpolation, times: times?, values }.checked()
    }

    fn checked(self) -> Result<Self, String> {
        let Self { times, values, .. } = &self;
        let per_key = if self.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let is_sound = !times.is_empty() && times.is_sorted() && times.iter().all(|time| time.is_finite());
        if !is_sound || values.len() != per_key * times.len() || !values.iter().all(|value| value.is_finite()) {
            return Err("its keyframes are damaged".into());
        }
        Ok(self)
    }

    pub(super) fn read(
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
        let (node, interpolation) = (channel.target().node().index(), sampler.interpolation());
        Self { node, property, interpolation, times, values }.checked()
    }

    pub(super) fn at(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|key| *key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let share = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(self.values[from]).slerp(rotation(self.values[to]), share).into()
            }
            Interpolation::Linear => self.values[from].lerp(self.values[to], share),
            Interpolation::CubicSpline => {
                let [start, leaving, arriving, end] =
                    [3 * from + 1, 3 * from + 2, 3 * to, 3 * to + 1].map(|it| self.values[it]);
                let bend = (leaving * (1.0 - share) - arriving * share) * share * (1.0 - share) * span;
                start.lerp(end, share * share * (3.0 - 2.0 * share)) + bend
            }
        }
    }
}

fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}
