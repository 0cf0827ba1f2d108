//! Which keys a table in the text takes. The formats themselves are `intercut_present`'s.

use intercut_present::format::{DefaultValue, Extent, Key, MAP_KEYS, PORTRAITS, Shape, TableFormat, Track, scene_keys};

use super::Editor;
use crate::text::{Data, Node, ValuePath};

/// When an entry of a track is over.
pub(super) fn end_of(track: &Track, list: &Node, index: usize, scene_length: f64) -> f64 {
    let entry = &list.items()[index];
    // Lines that exclude each other may start together.
    let next = list.items()[index..].iter().map(Node::at).find(|at| *at > entry.at()).unwrap_or(scene_length);
    match track.extent {
        Extent::Moment => entry.at(),
        Extent::Until => entry.until().unwrap_or(0.0).max(entry.at()),
        Extent::UntilNext => next.max(entry.at()),
        Extent::Own { key, usual } => match entry.get(key).number() {
            Some(length) => entry.at() + length,
            None => (entry.at() + usual(&|key| entry.text_of(key))).min(next).max(entry.at()),
        },
    }
}

/// The shapes that a value may have, and itself if there is no choice.
pub(super) fn forms(shape: &Shape) -> &[Shape] {
    if let Shape::Either(shapes) = shape { shapes } else { std::slice::from_ref(shape) }
}

/// The one of these shapes that a value has, or else the first.
pub(super) fn form_of(shape: Shape, node: &Node) -> Shape {
    let Shape::Either(shapes) = shape else { return shape };
    let fits = |shape: &&Shape| match node.data {
        Data::Number(_) => matches!(shape, Shape::Number(..) | Shape::Whole(..) | Shape::Integer(..)),
        Data::Text(_) => matches!(shape, Shape::Text | Shape::Prose | Shape::Word(_) | Shape::Name(_)),
        Data::List(_) => matches!(shape, Shape::Point | Shape::Place | Shape::List(..) | Shape::Names(..)),
        Data::Table(_) => matches!(shape, Shape::Table(_) | Shape::Named(_)),
        Data::Flag(_) => matches!(shape, Shape::Flag),
        Data::Missing | Data::Date => false,
    };
    node.format_among(shapes).map(Shape::Table).or(shapes.iter().find(fits).copied()).unwrap_or(shapes[0])
}

/// What a signal's `data` can be given by its widgets. Anything else is typed as TOML.
const DATUM: Shape = Shape::Either(&[Shape::Number(-1e9, 1e9), Shape::Text, Shape::Flag]);

impl Editor {
    /// What may stand at a place in the scene or the map, however deep.
    pub(super) fn shape_of(&self, location: &ValuePath) -> Option<Shape> {
        let parent = location.parent();
        let keys = match self.top_keys(&parent) {
            _ if parent == *location => return None,
            Some(keys) => keys,
            None => {
                let node = self.project.documents.at(&parent);
                match form_of(self.shape_of(&parent)?, &node) {
                    Shape::List(item, ..) | Shape::Named(item) => return Some(*item),
                    Shape::Names(among, ..) => return Some(Shape::Name(among)),
                    Shape::Data => return Some(DATUM),
                    Shape::Table(format) => format.keys_of(&node.kind()),
                    _ => return None,
                }
            }
        };
        keys.into_iter().find(|key| key.name == location.name()).map(|key| key.shape)
    }

    /// The keys of a scene, or of the map.
    fn top_keys(&self, table: &ValuePath) -> Option<Vec<Key>> {
        let map = ValuePath::top(0);
        if *table == map {
            let own = self.project.game.map_format().map_or(vec![PORTRAITS], TableFormat::common_keys);
            return Some([own, MAP_KEYS.into()].concat());
        }
        (*table == table.parent() || table.parent() == map.key("scenes")).then(scene_keys)
    }

    pub(super) fn format_of(&self, table: &ValuePath) -> Option<&'static TableFormat> {
        let form = form_of(self.shape_of(table)?, &self.project.documents.at(table));
        if let Shape::Table(format) = form { Some(format) } else { None }
    }

    /// The keys of the map, the scene, or any table in them.
    pub(super) fn keys_of(&self, table: &ValuePath) -> Vec<Key> {
        let Some(format) = self.format_of(table) else { return self.top_keys(table).unwrap_or_default() };
        let mut keys = format.keys_of(&self.project.documents.at(table).kind());
        // A camera's key changes that camera's own numbers, so it starts from their defaults.
        let owners = if table.name() == "keys" { self.keys_of(&table.parent().parent()) } else { Vec::new() };
        for key in keys.iter_mut().filter(|key| matches!(key.default, DefaultValue::Derived(_))) {
            key.example = key.example.or(owners.iter().find(|owner| owner.name == key.name).map(Key::default_number));
        }
        keys
    }
}
