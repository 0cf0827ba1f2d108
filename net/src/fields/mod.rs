//! The fields of any game's state, by their paths. It needs nothing from the game but its `Serialize`.

mod tree;

use std::collections::BTreeMap;
use std::fmt;

use intercut_sim::{Game, Simulation};
use serde::Serialize;
use tree::Node;

const ABSENT: &str = "(absent)";

/// A field that has two values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    path: String,
    values: [String; 2],
}

impl Difference {
    /// Where it is, such as `units[412].hp`. What is Intercut's and not the game's starts with `(rng)`, `(finished)`,
    /// `(ledger)` or `(setup)`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The first value and the second, as text. A long one is cut short.
    pub fn values(&self) -> [&str; 2] {
        self.values.each_ref().map(String::as_str)
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}, {}", self.path, self.values[0], self.values[1])
    }
}

/// Each field in which two simulations differ, in the order in which they are saved.
pub fn differences<G: Game>(first: &Simulation<G>, second: &Simulation<G>) -> Vec<Difference> {
    let mut found = Vec::new();
    for ((name, first), (_, second)) in parts(first).into_iter().zip(parts(second)) {
        compare(&Path::Root(name), &first, &second, &mut found);
    }
    found
}

/// The same for their setups.
pub fn setup_differences<G: Game>(first: &G::Setup, second: &G::Setup) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(&Path::Root("(setup)"), &Node::of(first), &Node::of(second), &mut found);
    found
}

/// The path and the value of the first float in a value.
pub(crate) fn first_float(root: &'static str, value: &impl Serialize) -> Option<(String, String)> {
    fn search(path: &Path<'_>, node: &Node) -> Option<(String, String)> {
        match node {
            Node::Float(text) => Some((path.to_string(), text.clone())),
            Node::Record(name, fields) => {
                fields.iter().find_map(|(field, it)| search(&Path::Field(path, *name, field), it))
            }
            Node::List(items) => items.iter().enumerate().find_map(|(index, it)| search(&Path::Item(path, &index), it)),
            Node::Map(entries) => entries
                .iter()
                .find_map(|(key, it)| [key, it].into_iter().find_map(|it| search(&Path::Item(path, key), it))),
            Node::Leaf(_) | Node::Whole(_) => None,
        }
    }
    search(&Path::Root(root), &Node::of(value))
}

fn parts<G: Game>(sim: &Simulation<G>) -> [(&'static str, Node); 4] {
    let rng = Node::of(sim.rng());
    let finished = Node::of(&sim.is_finished());
    [("(rng)", rng), ("", Node::of(sim.game())), ("(finished)", finished), ("(ledger)", Node::of(sim.ledger()))]
}

/// It becomes text only where there is something to tell.
enum Path<'a> {
    Root(&'static str),
    /// A field, perhaps of an enum's variant.
    Field(&'a Path<'a>, Option<&'static str>, &'static str),
    Item(&'a Path<'a>, &'a dyn fmt::Display),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Root(name) => f.write_str(name),
            Self::Item(parent, key) => write!(f, "{parent}[{key}]"),
            Self::Field(parent, variant, field) => {
                let parts = [&parent.to_string(), variant.unwrap_or_default(), field];
                f.write_str(&parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("."))
            }
        }
    }
}

fn compare(path: &Path<'_>, first: &Node, second: &Node, found: &mut Vec<Difference>) {
    let differ = |path: &Path<'_>, values: [Option<&Node>; 2]| Difference {
        path: path.to_string(),
        values: values.map(|value| value.map_or(ABSENT.into(), Node::to_string)),
    };
    let either = |path: &Path<'_>, values: [Option<&Node>; 2], found: &mut Vec<Difference>| match values {
        [Some(first), Some(second)] => compare(path, first, second, found),
        _ => found.push(differ(path, values)),
    };
    match (first, second) {
        _ if first == second => {}
        (Node::Record(name, ours), Node::Record(other, theirs)) if name == other && ours.len() == theirs.len() => {
            for (a, b) in ours.iter().zip(theirs) {
                compare(&Path::Field(path, *name, a.0), &a.1, &b.1, found);
            }
        }
        (Node::List(ours), Node::List(theirs)) => {
            let length = ours.len().max(theirs.len());
            for index in 0..length {
                either(&Path::Item(path, &index), [ours.get(index), theirs.get(index)], found);
            }
        }
        (Node::Map(ours), Node::Map(theirs)) => {
            let name = |key: &Node| format!("{key:?}");
            let [in_ours, in_theirs] =
                [ours, theirs].map(|map| map.iter().map(|(key, it)| (name(key), it)).collect::<BTreeMap<_, _>>());
            let [our_order, their_order] = [(ours, &in_theirs), (theirs, &in_ours)].map(|(map, other)| {
                map.iter().map(|entry| &entry.0).filter(|key| other.contains_key(&name(key))).collect::<Vec<_>>()
            });
            if let Some(at) = our_order.iter().zip(&their_order).position(|(a, b)| a != b) {
                let values = [our_order[at], their_order[at]].map(|key| format!("key {key} in place {at}"));
                found.push(Difference { path: path.to_string(), values });
            }
            for (key, _) in ours.iter().chain(theirs.iter().filter(|entry| !in_ours.contains_key(&name(&entry.0)))) {
                either(&Path::Item(path, key), [&in_ours, &in_theirs].map(|map| map.get(&name(key)).copied()), found);
            }
        }
        _ => found.push(differ(path, [Some(first), Some(second)])),
    }
}
