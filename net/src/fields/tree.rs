//! Any serialisable value as a tree, in the order in which it is saved.

use std::fmt::{self, Display};

use intercut_sim::Fx;
use serde::ser::{self, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Node {
    /// A value as it is shown.
    Leaf(String),
    Whole(i128),
    Float(String),
    /// A struct, or an enum's variant with its name.
    Record(Option<&'static str>, Vec<(&'static str, Node)>),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub(super) fn of(value: &impl Serialize) -> Self {
        value.serialize(Grower).unwrap_or_else(|error| Self::Leaf(format!("({error})")))
    }
}

impl Display for Node {
    /// It is brief about what is long or deep.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST: usize = 4;
        let depth = f.precision().unwrap_or(3);
        let (name, brackets, count, parts): (_, _, _, Vec<String>) = match (self, depth.checked_sub(1)) {
            (Self::Leaf(text) | Self::Float(text), _) => return f.write_str(text),
            (Self::Whole(number), _) => return write!(f, "{number}"),
            (Self::Record(Some(name), fields), _) if fields.is_empty() => return f.write_str(name),
            (_, None) => return f.write_str(".."),
            (Self::Record(name, fields), Some(depth)) => {
                let field = |(name, node): &(&str, Node)| {
                    format!("{name}{}{node:.depth$}", if name.is_empty() { "" } else { ": " })
                };
                (name.unwrap_or_default(), ['{', '}'], fields.len(), fields.iter().take(MOST).map(field).collect())
            }
            (Self::List(items), Some(depth)) => {
                ("", ['[', ']'], items.len(), items.iter().take(MOST).map(|item| format!("{item:.depth$}")).collect())
            }
            (Self::Map(entries), Some(depth)) => {
                let entry = |(key, value): &(Node, Node)| format!("{key:.depth$}: {value:.depth$}");
                ("", ['{', '}'], entries.len(), entries.iter().take(MOST).map(entry).collect())
            }
        };
        write!(f, "{name}{}{}{}{}", brackets[0], parts.join("; "), if count > MOST { "; .." } else { "" }, brackets[1])
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refused(String);

impl ser::Error for Refused {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }
}

type Grown = Result<Node, Refused>;

struct Grower;

/// A compound value, part by part, and the variant that holds it.
struct Branch(Node, Option<&'static str>);

macro_rules! leaves {
    ($($method:ident($kind:ty) => $make:expr;)*) => {
        $(fn $method(self, value: $kind) -> Grown { Ok($make(value)) })*
    };
}

fn whole(number: impl Into<i128>) -> Node {
    Node::Whole(number.into())
}

fn shown(value: impl fmt::Debug) -> Node {
    Node::Leaf(format!("{value:?}"))
}

fn variant(name: &'static str, content: Node) -> Node {
    Node::Record(Some(name), vec![("", content)])
}

impl ser::Serializer for Grower {
    type Ok = Node;
    type Error = Refused;
    type SerializeSeq = Branch;
    type SerializeTuple = Branch;
    type SerializeTupleStruct = Branch;
    type SerializeTupleVariant = Branch;
    type SerializeMap = Branch;
    type SerializeStruct = Branch;
    type SerializeStructVariant = Branch;

    leaves! {
        serialize_i8(i8) => whole; serialize_i16(i16) => whole; serialize_i32(i32) => whole;
        serialize_i64(i64) => whole; serialize_i128(i128) => whole;
        serialize_u8(u8) => whole; serialize_u16(u16) => whole; serialize_u32(u32) => whole;
        serialize_u64(u64) => whole; serialize_u128(u128) => shown;
        serialize_bool(bool) => shown; serialize_char(char) => shown; serialize_str(&str) => shown;
        serialize_f32(f32) => |number| Node::Float(format!("{number:?}"));
        serialize_f64(f64) => |number| Node::Float(format!("{number:?}"));
        serialize_bytes(&[u8]) => |bytes: &[u8]| Node::List(bytes.iter().copied().map(whole).collect());
        serialize_unit_struct(&'static str) => |name: &str| Node::Leaf(name.into());
    }

    fn serialize_none(self) -> Grown {
        Ok(Node::Leaf("None".into()))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Grown {
        // `Some(None)` must not look like `None`.
        value
            .serialize(self)
            .map(|node| if matches!(&node, Node::Leaf(text) if text == "None") { variant("Some", node) } else { node })
    }

    fn serialize_unit(self) -> Grown {
        Ok(shown(()))
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Grown {
        Ok(Node::Record(Some(name), Vec::new()))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &'static str, value: &T) -> Grown {
        Ok(match (name, value.serialize(self)?) {
            ("Fx", Node::Whole(bits)) => {
                i64::try_from(bits).map_or(Node::Whole(bits), |bits| shown(Fx::from_bits(bits)))
            }
            (_, node) => node,
        })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Grown {
        Ok(variant(name, value.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Branch, Refused> {
        Ok(Branch(Node::List(Vec::new()), None))
    }

    fn serialize_tuple(self, _: usize) -> Result<Branch, Refused> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Branch, Refused> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Branch, Refused> {
        Ok(Branch(Node::List(Vec::new()), Some(name)))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Branch, Refused> {
        Ok(Branch(Node::Map(Vec::new()), None))
    }

    fn serialize_struct(self, _: &'static str, fields: usize) -> Result<Branch, Refused> {
        Ok(Branch(Node::Record(None, Vec::with_capacity(fields)), None))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Branch, Refused> {
        Ok(Branch(Node::Record(Some(name), Vec::new()), None))
    }

    /// As a snapshot is saved.
    fn is_human_readable(&self) -> bool {
        false
    }
}

impl Branch {
    fn add<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Refused> {
        let node = value.serialize(Grower)?;
        match &mut self.0 {
            Node::Record(_, fields) => fields.push((name, node)),
            Node::List(items) => items.push(node),
            Node::Map(entries) if name == "key" => entries.push((node, Node::Whole(0))),
            Node::Map(entries) => {
                if let Some(entry) = entries.last_mut() {
                    entry.1 = node.clone();
                }
            }
            _ => {}
        }
        Ok(())
    }
}

macro_rules! branches {
    ($($Trait:ident { $($method:ident($($name:ident)?) => $label:expr),* })*) => {
        $(impl ser::$Trait for Branch {
            type Ok = Node;
            type Error = Refused;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Result<(), Refused> {
                self.add($label, value)
            })*

            fn end(self) -> Grown {
                Ok(if let Some(name) = self.1 { variant(name, self.0) } else { self.0 })
            }
        })*
    };
}

branches! {
    SerializeSeq { serialize_element() => "" }
    SerializeTuple { serialize_element() => "" }
    SerializeTupleStruct { serialize_field() => "" }
    SerializeTupleVariant { serialize_field() => "" }
    SerializeMap { serialize_key() => "key", serialize_value() => "value" }
    SerializeStruct { serialize_field(name) => name }
    SerializeStructVariant { serialize_field(name) => name }
}
