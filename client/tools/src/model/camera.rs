//! A glTF file's camera, with all that moves it.

use std::path::Path;

use glam::Affine3A;
use gltf::animation::Interpolation;
use gltf::camera::Projection;
use gltf::{Animation, Document};
use intercut_present::read::Names;

use super::MAX_KEYFRAMES;
use super::accessor::Buffers;
use super::clip::Channel;
use super::file::Contents;
use super::skeleton::{Skeleton, Transform};

pub(crate) struct AnimatedCamera {
    pub(crate) name: String,
    /// Its picture's width over its height.
    pub(crate) aspect: Option<f32>,
    /// Its outermost parent, and so on down to itself. A channel's `node` is an index into this.
    chain: Vec<Transform>,
    channels: Vec<Channel>,
    /// The vertical angle, in radians.
    lens: (f32, Option<Channel>),
}

impl AnimatedCamera {
    /// A file with several cameras needs one's name, and so does one with several animations of the same thing.
    pub(crate) fn open(path: &Path, camera: Option<&str>, animation: Option<&str>) -> Result<Self, String> {
        let damaged = |why: String| format!("{why}. Export it again, as glTF Binary");
        let Contents { document, buffers, pointers, .. } = Contents::open(path).map_err(damaged)?;
        let (buffers, skeleton) = (Buffers(&buffers), Skeleton::read(&document).map_err(damaged)?);
        let (node, camera, name) = choose_camera(&document, &skeleton, camera)?;
        let Projection::Perspective(perspective) = camera.projection() else {
            return Err(format!("its camera `{name}` is orthographic, and a scene's has perspective. Change its type"));
        };
        let mut nodes: Vec<_> = std::iter::successors(Some(node), |node| skeleton.nodes[*node].parent).collect();
        nodes.reverse();
        let lens_target = format!("/cameras/{}/perspective/yfov", camera.index());
        let (mut channels, mut lenses, mut movers, mut keyframes_left) =
            (Vec::new(), Vec::new(), Names::new(), MAX_KEYFRAMES);
        let wanted: Names = animation.into_iter().collect();
        for entry in document.animations().filter(|it| animation.is_none() || wanted.find(&name_of(it)).is_some()) {
            let found = channels.len() + lenses.len();
            for channel in entry.channels() {
                let Some(link) = nodes.iter().position(|node| *node == channel.target().node().index()) else {
                    continue;
                };
                let mut channel = Channel::read(&channel, buffers, &mut keyframes_left).map_err(damaged)?;
                channel.node = link;
                channels.push(channel);
            }
            for pointer in pointers.iter().filter(|it| it.animation == entry.index() && it.target == lens_target) {
                let sampler = entry
                    .samplers()
                    .nth(pointer.sampler)
                    .ok_or_else(|| damaged("its lens lacks its keyframes".into()))?;
                lenses.push(Channel::of_number(&sampler, buffers).map_err(damaged)?);
            }
            if channels.len() + lenses.len() > found {
                movers.insert(&name_of(&entry));
            }
        }
        if let Some(animation) = animation.filter(|_| movers.spellings().is_empty()) {
            let all: Names = document.animations().map(|it| name_of(&it)).collect();
            return Err(format!("no animation named `{animation}` moves `{name}`. {}", all.advice(animation)));
        }
        let is_repeated = |(index, it): (usize, &Channel)| {
            channels[..index].iter().any(|other| (other.node, other.property) == (it.node, it.property))
        };
        if lenses.len() > 1 || channels.iter().enumerate().any(is_repeated) {
            return Err(format!("several animations move `{name}`. Name one with --scene. {}", movers.advice("")));
        }
        // A scene's times are whole milliseconds, and the frame that falls on a jump must come after it.
        for channel in channels.iter_mut().chain(&mut lenses).filter(|it| it.interpolation == Interpolation::Step) {
            for time in &mut channel.times {
                *time = ((f64::from(*time) * 1000.0 + 0.05).floor() / 1000.0) as f32;
            }
        }
        let chain = nodes.iter().map(|node| skeleton.nodes[*node].rest).collect();
        Ok(Self { name, aspect: perspective.aspect_ratio(), chain, channels, lens: (perspective.yfov(), lenses.pop()) })
    }

    /// The time of each of its keyframes, in no order, and whether it may jump there.
    pub(crate) fn keyframes(&self) -> impl Iterator<Item = (f64, bool)> {
        let channels = self.channels.iter().chain(&self.lens.1);
        channels.flat_map(|it| it.times.iter().map(|time| (f64::from(*time), it.interpolation == Interpolation::Step)))
    }

    /// Its place, in which it looks along -Z, and its vertical angle in degrees.
    pub(crate) fn at(&self, seconds: f64) -> (Affine3A, f32) {
        let (time, mut chain) = (seconds as f32, self.chain.clone());
        for channel in &self.channels {
            channel.apply(time, 1.0, &mut chain[channel.node]);
        }
        let links =
            chain.iter().map(|it| Affine3A::from_scale_rotation_translation(it.scale, it.rotation, it.translation));
        let lens = self.lens.1.as_ref().map_or(self.lens.0, |channel| channel.at(time).x);
        (links.fold(Affine3A::IDENTITY, |place, link| place * link), lens.to_degrees())
    }
}

fn name_of(animation: &Animation<'_>) -> String {
    animation.name().map_or_else(|| animation.index().to_string(), Into::into)
}

fn choose_camera<'a>(
    document: &'a Document,
    skeleton: &Skeleton,
    wanted: Option<&str>,
) -> Result<(usize, gltf::Camera<'a>, String), String> {
    let placed = document.nodes().filter(|node| skeleton.order.contains(&node.index()));
    let (mut cameras, mut names) = (Vec::new(), Names::new());
    for (node, camera) in placed.filter_map(|node| Some((node.clone(), node.camera()?))) {
        let own = node.name().or(camera.name()).filter(|name| names.find(name).is_none());
        let name = own.map_or_else(|| format!("node {}", node.index()), String::from);
        names.insert(&name);
        cameras.push((node.index(), camera, name));
    }
    let index = match (wanted, cameras.len()) {
        (_, 0) => return Err("it has no camera. In Blender's exporter, tick Cameras under Include, Data".into()),
        (Some(name), _) => {
            names.find(name).ok_or_else(|| format!("it has no camera named `{name}`. {}", names.advice(name)))?
        }
        (None, 1) => 0,
        (None, count) => return Err(format!("it has {count} cameras. Name one with --camera. {}", names.advice(""))),
    };
    Ok(cameras.swap_remove(index))
}
