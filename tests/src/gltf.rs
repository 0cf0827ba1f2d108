//! A small skinned glTF model, made in code: a body, a head with a nose, and a hat, each a box of its own colour.

use serde_json::{Value, json};

/// The colours of its parts, as they show in a picture.
pub const COLOURS: [(&str, [f32; 3]); 4] =
    [("body", [1.0, 0.0, 1.0]), ("skull", [1.0, 1.0, 0.0]), ("nose", [0.0, 1.0, 1.0]), ("hat", [1.0, 0.0, 0.0])];
/// Each part's corners, and its joint. Without the hat, the head is from 1.6 to 2.
const BOXES: [([f32; 3], [f32; 3], u8); 4] = [
    ([-0.3, 0.0, -0.2], [0.3, 1.6, 0.2], 0),
    ([-0.2, 1.6, -0.2], [0.2, 2.0, 0.2], 1),
    ([-0.08, 1.7, 0.2], [0.08, 1.86, 0.7], 1),
    ([-0.25, 2.0, -0.25], [0.25, 2.5, 0.25], 1),
];

/// A glTF document and its one buffer.
pub struct Dummy {
    /// The document, to be changed at will.
    pub json: Value,
    /// Its buffer.
    pub bytes: Vec<u8>,
}

impl Dummy {
    /// Each clip has its name, and where it carries the whole figure within its one second.
    pub fn new(clips: &[(&str, [f32; 3])]) -> Self {
        let mut dummy = Self {
            json: json!({ "asset": { "version": "2.0" }, "bufferViews": [], "accessors": [] }),
            bytes: Vec::new(),
        };
        let mut nodes =
            vec![json!({ "name": "hips", "children": [1] }), json!({ "name": "rig:Head", "translation": [0, 1.6, 0] })];
        let faces: [u8; 36] = [
            0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5,
        ];
        let indices = dummy.add(&faces, 5121, "SCALAR", 36);
        let weights = dummy.add_floats(&[[1.0, 0.0, 0.0, 0.0]; 8], "VEC4");
        let mut meshes = Vec::new();
        for (index, (low, high, joint)) in BOXES.into_iter().enumerate() {
            let corners: Vec<_> = (0..8)
                .map(|corner| [0, 1, 2].map(|axis| if corner >> axis & 1 == 1 { high[axis] } else { low[axis] }))
                .collect();
            let positions = dummy.add_floats(&corners, "VEC3");
            dummy.json["accessors"][positions]["min"] = json!(low);
            dummy.json["accessors"][positions]["max"] = json!(high);
            let joints = dummy.add(&[joint; 32], 5121, "VEC4", 8);
            let attributes = json!({ "POSITION": positions, "JOINTS_0": joints, "WEIGHTS_0": weights });
            meshes.push(json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": index }] }));
            nodes.push(json!({ "name": COLOURS[index].0, "mesh": index, "skin": 0 }));
        }
        let bind = [0.0, -1.6].map(|y| glam::Mat4::from_translation(glam::Vec3::Y * y).to_cols_array());
        let (bind, times) = (dummy.add_floats(&bind, "MAT4"), dummy.add_floats(&[[0.0], [1.0]], "SCALAR"));
        let animations = clips.iter().map(|(name, to)| {
            let sampler = json!({ "input": times, "output": dummy.add_floats(&[[0.0; 3], *to], "VEC3") });
            json!({ "name": name, "samplers": [sampler], "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] })
        });
        dummy.json["animations"] = animations.collect();
        dummy.json["materials"] =
            json!(COLOURS.map(|(_, [r, g, b])| json!({ "pbrMetallicRoughness": { "baseColorFactor": [r, g, b, 1] } })));
        dummy.json["skins"] = json!([{ "joints": [0, 1], "inverseBindMatrices": bind }]);
        dummy.json["scenes"] = json!([{ "nodes": [0, 2, 3, 4, 5] }]);
        dummy.json["nodes"] = nodes.into();
        dummy.json["meshes"] = meshes.into();
        dummy.json["buffers"] = json!([{ "byteLength": dummy.bytes.len() }]);
        dummy
    }

    /// One with every clip that a unit needs, none of which moves it.
    pub fn fighter() -> Self {
        Self::new(&["Rig|Idle", "Walking", "Sword_Attack", "Death"].map(|name| (name, [0.0; 3])))
    }

    /// Adds an accessor, and gives its index.
    pub fn add_floats<const N: usize>(&mut self, items: &[[f32; N]], shape: &str) -> usize {
        let bytes: Vec<_> = items.as_flattened().iter().flat_map(|it| it.to_le_bytes()).collect();
        self.add(&bytes, 5126, shape, items.len())
    }

    fn add(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        let index = views.len();
        views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }));
        let accessor = json!({ "bufferView": index, "componentType": component, "type": shape, "count": count });
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        self.bytes.extend(bytes);
        index
    }

    /// As a `.glb` file.
    pub fn glb(&self) -> Vec<u8> {
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |bytes: usize| (bytes as u32).to_le_bytes();
        let (total, text_length, bytes_length) =
            (length(28 + text.len() + self.bytes.len()), length(text.len()), length(self.bytes.len()));
        [b"glTF", &length(2), &total, &text_length, b"JSON", &text[..], &bytes_length, b"BIN\0", &self.bytes].concat()
    }
}
