//! Reads a `.glb` or a `.gltf` file.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use gltf::buffer::{Data, Source};
use gltf::{Document, Glb};
use image::RgbaImage;
use serde_json::{Value, json};

use super::accessor::Buffers;
use super::clip::Clip;
use super::geometry::Geometry;
use super::skeleton::Skeleton;
use super::{MAX_BYTES, MAX_KEYFRAMES, MAX_TEXELS, MAX_TEXTURE_SIDE};
use crate::files;

/// The bytes before a `.glb` file's first chunk.
const GLB_HEADER: usize = 12;

pub struct ModelFile {
    pub(super) skeleton: Skeleton,
    pub(super) geometry: Geometry,
    /// By their index in the file. Only those that give a colour are decoded.
    pub(super) images: Vec<Option<Arc<RgbaImage>>>,
    pub(super) clips: Vec<Clip>,
}

/// A file's JSON and its buffers.
pub(super) struct Contents<'a> {
    pub(super) document: Document,
    pub(super) buffers: Vec<Data>,
    pub(super) pointers: Vec<Pointer>,
    files: Files<'a>,
}

/// A channel of `KHR_animation_pointer`.
pub(super) struct Pointer {
    pub(super) animation: usize,
    pub(super) sampler: usize,
    pub(super) target: String,
}

impl<'a> Contents<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self, String> {
        let mut files = Files { folder: path.parent().unwrap_or(Path::new("")), bytes_left: MAX_BYTES };
        files.spend(path)?;
        let bytes = files::read(path).map_err(|error| error.to_string())?;
        let (document, pointers, mut blob) =
            parse(&bytes).map_err(|why| format!("it is not glTF 2, or it is damaged: {why}"))?;
        let buffers = document.buffers().map(|buffer| files.read(buffer.source(), &mut blob));
        let buffers = buffers.collect::<Result<_, _>>()?;
        Ok(Self { document, buffers, pointers, files })
    }
}

impl ModelFile {
    pub(crate) fn open(path: &Path) -> Result<Self, String> {
        let Contents { document, buffers, mut files, .. } = Contents::open(path)?;
        let buffers = Buffers(&buffers);

        let skeleton = Skeleton::read(&document)?;
        let geometry = Geometry::read(&document, &skeleton, buffers)?;
        let mut keyframes_left = MAX_KEYFRAMES;
        let clips = document.animations().map(|animation| Clip::read(&animation, buffers, &mut keyframes_left));
        let clips = clips.collect::<Result<_, _>>()?;
        let (mut images, mut texels_left) = (Vec::new(), MAX_TEXELS);
        for image in document.images() {
            let is_used = geometry.pieces.iter().any(|piece| piece.image == Some(image.index()));
            let decoded = is_used.then(|| match image.source() {
                gltf::image::Source::View { view, .. } => {
                    decode(buffers.view(&view).unwrap_or_default(), &mut texels_left)
                }
                gltf::image::Source::Uri { uri, .. } => {
                    decode(&files.read(Source::Uri(uri), &mut None)?, &mut texels_left)
                }
            });
            images.push(
                decoded.transpose().map_err(|why| format!("its texture {}: {why}", image.index()))?.map(Arc::new),
            );
        }
        Ok(Self { skeleton, geometry, images, clips })
    }
}

type Parsed = (Document, Vec<Pointer>, Option<Vec<u8>>);

fn parse(bytes: &[u8]) -> Result<Parsed, Box<dyn std::error::Error>> {
    let (text, blob) = match bytes.first_chunk::<GLB_HEADER>() {
        Some([b'g', b'l', b'T', b'F', _, _, _, _, length @ ..]) => {
            if !(GLB_HEADER..=bytes.len()).contains(&(u32::from_le_bytes(*length) as usize)) {
                return Err("it is not as long as its header says".into());
            }
            let glb = Glb::from_slice(bytes)?;
            (glb.json, glb.bin.map(Into::into))
        }
        _ => (bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).into(), None),
    };
    let mut json: Value = serde_json::from_slice(&text)?;
    let pointers = take_pointers(&mut json);
    let root: gltf::json::Root = serde_json::from_value(json)?;
    // These are the faults on which its own validation panics, or which it passes and panics on later.
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let mut targets = root.animations.iter().flat_map(|it| &it.channels).map(|channel| channel.target.node.value());
    if primitives().flat_map(|it| it.attributes.values()).any(|index| index.value() >= root.accessors.len())
        || targets.any(|node| node >= root.nodes.len())
        || root.images.iter().any(|it| if it.buffer_view.is_some() { it.mime_type.is_none() } else { it.uri.is_none() })
    {
        return Err("it refers to something that it lacks".into());
    }
    Ok((Document::from_json(root)?, pointers, blob))
}

/// `gltf` refuses a whole file for a channel that animates anything but a node's place, as `KHR_animation_pointer` does.
fn take_pointers(json: &mut Value) -> Vec<Pointer> {
    let is_of_a_node = |path: &str| ["translation", "rotation", "scale"].contains(&path);
    let mut pointers = Vec::new();
    for (animation, entry) in json.get_mut("animations").and_then(Value::as_array_mut).into_iter().flatten().enumerate()
    {
        let Some(channels) = entry.get_mut("channels").and_then(Value::as_array_mut) else { continue };
        for channel in channels.iter_mut() {
            let target = channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].as_str().map(String::from);
            let Some((target, sampler)) = target.zip(channel["sampler"].as_u64()) else { continue };
            let of_node = target.strip_prefix("/nodes/").and_then(|rest| rest.split_once('/'));
            match of_node.and_then(|(node, path)| Some((node.parse::<u32>().ok()?, path))) {
                Some((node, path)) => channel["target"] = json!({ "node": node, "path": path }),
                None => pointers.push(Pointer { animation, sampler: sampler as usize, target }),
            }
        }
        channels.retain(|channel| channel["target"]["path"].as_str().is_some_and(is_of_a_node));
    }
    // Blender insists on these, and nothing here is the worse without them.
    if let Some(required) = json.get_mut("extensionsRequired").and_then(Value::as_array_mut) {
        required.retain(|name| *name != "KHR_lights_punctual" && *name != "KHR_animation_pointer");
    }
    pointers
}

/// The files beside a model.
struct Files<'a> {
    folder: &'a Path,
    bytes_left: u64,
}

impl Files<'_> {
    fn spend(&mut self, path: &Path) -> Result<(), String> {
        let length = files::length(path).map_err(|error| format!("cannot open {}: {error}", path.display()))?;
        let left = self.bytes_left.checked_sub(length);
        self.bytes_left = left.ok_or_else(|| format!("it is over the limit of {} MiB", MAX_BYTES >> 20))?;
        Ok(())
    }

    fn read(&mut self, source: Source<'_>, blob: &mut Option<Vec<u8>>) -> Result<Data, String> {
        let Source::Uri(uri) = source else { return blob.take().map(Data).ok_or("it lacks its binary chunk".into()) };
        if uri.starts_with("data:") {
            return Data::from_source(source, Some(self.folder)).map_err(|error| error.to_string());
        }
        let name = urlencoding::decode(uri).map_err(|error| format!("`{uri}`: {error}"))?;
        let path = self.folder.join(&*name);
        if files::length(&path).is_err() {
            return Err(format!("it needs the file `{name}` beside it"));
        }
        self.spend(&path)?;
        files::read(&path).map(Data).map_err(|error| format!("cannot read `{name}`: {error}"))
    }
}

fn decode(bytes: &[u8], texels_left: &mut u64) -> Result<RgbaImage, String> {
    let reader =
        || image::ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(|error| error.to_string());
    let (width, height) = reader()?.into_dimensions().map_err(|error| error.to_string())?;
    let left =
        texels_left.checked_sub(u64::from(width) * u64::from(height)).filter(|_| width.max(height) <= MAX_TEXTURE_SIDE);
    *texels_left = left.ok_or_else(|| {
        format!(
            "it is over the limit of {MAX_TEXTURE_SIDE} pixels a side, or of {} megapixels in all",
            MAX_TEXELS >> 20
        )
    })?;
    Ok(reader()?.decode().map_err(|error| error.to_string())?.into_rgba8())
}
