//! Writes a `.glb` file.

use glam::Vec3;
use serde_json::{Value, json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;
const POINTER: &str = "KHR_animation_pointer";

/// Triangles, each counter-clockwise from outside.
#[derive(Default)]
pub(super) struct Triangles {
    pub(super) points: Vec<Vec3>,
    pub(super) indices: Vec<u32>,
}

impl Triangles {
    /// A shape that stands upright on a ring of places, which go counter-clockwise as seen from above.
    pub(super) fn prism(&mut self, ring: &[Vec3], height: f32) {
        let (first, count) = (self.points.len() as u32, ring.len() as u32);
        self.points.extend(ring.iter().flat_map(|foot| [*foot, foot + Vec3::Y * height]));
        for side in 0..count {
            let (own, next) = (first + 2 * side, first + 2 * ((side + 1) % count));
            self.indices.extend([own, next, next + 1, own, next + 1, own + 1]);
            if (1..count - 1).contains(&side) {
                self.indices.extend([first + 1, own + 1, next + 1, first, next, own]);
            }
        }
    }
}

/// The values of one thing over time, each of `N` numbers. A run of equal ones keeps only its ends.
pub(super) struct Keyframes<const N: usize>(Vec<(f32, [f32; N])>);

impl<const N: usize> Default for Keyframes<N> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<const N: usize> Keyframes<N> {
    pub(super) fn add(&mut self, time: f32, value: [f32; N]) {
        if matches!(self.0[..], [.., before, last] if before.1 == value && last.1 == value) {
            self.0.pop();
        }
        self.0.push((time, value));
    }

    /// Makes it stay as it is until just before a time.
    pub(super) fn hold_until(&mut self, time: f32) {
        if let Some(value) = self.last() {
            self.add(time - 0.001, value);
        }
    }

    pub(super) fn first(&self) -> Option<[f32; N]> {
        self.0.first().map(|first| first.1)
    }

    pub(super) fn last(&self) -> Option<[f32; N]> {
        self.0.last().map(|last| last.1)
    }
}

#[derive(Default)]
pub(super) struct GlbWriter {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    materials: Vec<Value>,
    nodes: Vec<Value>,
    samplers: Vec<Value>,
    channels: Vec<Value>,
}

impl GlbWriter {
    fn accessor(&mut self, words: impl Iterator<Item = [u8; 4]>, target: Option<u32>, mut accessor: Value) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(words.flatten());
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        accessor["bufferView"] = self.views.len().into();
        self.views.push(view);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    fn floats<const N: usize>(&mut self, items: &[[f32; N]], target: Option<u32>) -> usize {
        let bound = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).map(|part| items.iter().map(|item| item[part]).reduce(pick)).collect()
        };
        let shape = if N == 1 { "SCALAR".into() } else { format!("VEC{N}") };
        let accessor = json!({
            "componentType": FLOAT, "type": shape, "count": items.len(), "min": bound(f32::min), "max": bound(f32::max),
        });
        self.accessor(items.as_flattened().iter().map(|number| number.to_le_bytes()), target, accessor)
    }

    /// The colour is linear.
    pub(super) fn mesh(&mut self, name: &str, triangles: &Triangles, [red, green, blue]: [f32; 3]) -> usize {
        let points: Vec<_> = triangles.points.iter().map(Vec3::to_array).collect();
        let position = self.floats(&points, Some(VERTICES));
        let accessor = json!({ "componentType": UNSIGNED_INT, "type": "SCALAR", "count": triangles.indices.len() });
        let indices = self.accessor(triangles.indices.iter().map(|index| index.to_le_bytes()), Some(INDICES), accessor);
        let primitive =
            json!({ "attributes": { "POSITION": position }, "indices": indices, "material": self.materials.len() });
        let surface = json!({ "baseColorFactor": [red, green, blue, 1], "metallicFactor": 0 });
        self.materials.push(json!({ "name": name, "pbrMetallicRoughness": surface }));
        self.meshes.push(json!({ "name": name, "primitives": [primitive] }));
        self.meshes.len() - 1
    }

    pub(super) fn node(&mut self, node: Value) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Sets a node's `translation`, `rotation` or `scale`, and animates it if it changes.
    pub(super) fn place<const N: usize>(&mut self, node: usize, path: &str, keyframes: &Keyframes<N>) {
        self.nodes[node][path] = keyframes.first().into_iter().flatten().collect();
        self.animate(json!({ "node": node, "path": path }), keyframes);
    }

    pub(super) fn animate_lens(&mut self, radians: &Keyframes<1>) {
        let target =
            json!({ "path": "pointer", "extensions": { POINTER: { "pointer": "/cameras/0/perspective/yfov" } } });
        self.animate(target, radians);
    }

    fn animate<const N: usize>(&mut self, target: Value, Keyframes(keyframes): &Keyframes<N>) {
        if keyframes.iter().all(|keyframe| keyframe.1 == keyframes[0].1) {
            return;
        }
        let (times, values): (Vec<_>, Vec<_>) = keyframes.iter().map(|(time, value)| ([*time], *value)).unzip();
        let sampler = json!({ "input": self.floats(&times, None), "output": self.floats(&values, None) });
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
        self.samplers.push(sampler);
    }

    pub(super) fn finish(self, name: &str, camera: Value) -> Result<Vec<u8>, gltf::Error> {
        let mut root = json!({
            "asset": { "version": "2.0", "generator": "Intercut" },
            "scene": 0, "scenes": [{ "name": name, "nodes": (0..self.nodes.len()).collect::<Value>() }],
            "nodes": self.nodes, "cameras": [camera], "meshes": self.meshes, "materials": self.materials,
            "accessors": self.accessors, "bufferViews": self.views, "buffers": [{ "byteLength": self.bytes.len() }],
        });
        if self.channels.iter().any(|channel| channel["target"]["path"] == "pointer") {
            root["extensionsUsed"] = json!([POINTER]);
        }
        if !self.channels.is_empty() {
            root["animations"] = json!([{ "name": name, "samplers": self.samplers, "channels": self.channels }]);
        }
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        gltf::Glb { header, json: root.to_string().into_bytes().into(), bin: Some(self.bytes.into()) }.to_vec()
    }
}
