//! Lets a saved struct gain a field, while every value without it keeps the bytes and the hash that it had.
//!
//! Games save these types in formats of their own, many of which have no field names. So a value that has the new field
//! puts a marker in its first field, and a reader that finds the marker knows that one more field follows. That holds
//! the first field's real value, and the new one.

/// Implements `Serialize`, `Deserialize` and `Hash`. The new field is an `Option`. Fields after the last `;` are not saved.
macro_rules! extended {
    ($name:ident { $first:ident: $first_type:ty = $marker:expr, $($field:ident: $type:ty),*; $new:ident: $new_type:ty $(; $unsaved:ident)? }) => {
        const _: () = {
            use serde::de::{self, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer};
            use serde::ser::SerializeStruct;

            const FIELDS: &[&str] = &[stringify!($first), $(stringify!($field),)* "rules_2"];

            #[derive(serde::Serialize, serde::Deserialize)]
            struct Rules2<F, N> {
                $first: F,
                $new: Option<N>,
            }

            #[derive(serde::Deserialize)]
            struct Saved {
                $first: $first_type,
                $($field: $type,)*
                #[serde(default, deserialize_with = "some")]
                rules_2: Option<Rules2<$first_type, $new_type>>,
            }

            fn some<'de, D: de::Deserializer<'de>, T: de::Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
                T::deserialize(from).map(Some)
            }

            impl Saved {
                fn into_value(self) -> $name {
                    let Rules2 { $first, $new } = self.rules_2.unwrap_or(Rules2 { $first: self.$first, $new: None });
                    $name { $first, $($field: self.$field,)* $new, $($unsaved: Default::default())? }
                }
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let is_marked = self.$new.is_some() || self.$first == $marker;
                    let mut saved = serializer.serialize_struct(stringify!($name), FIELDS.len() - usize::from(!is_marked))?;
                    if is_marked {
                        saved.serialize_field(stringify!($first), &$marker)?;
                    } else {
                        saved.serialize_field(stringify!($first), &self.$first)?;
                    }
                    $(saved.serialize_field(stringify!($field), &self.$field)?;)*
                    if is_marked {
                        saved.serialize_field("rules_2", &Rules2 { $first: &self.$first, $new: self.$new.as_ref() })?;
                    }
                    saved.end()
                }
            }

            struct Fields;

            impl<'de> Visitor<'de> for Fields {
                type Value = $name;

                fn expecting(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                    f.write_str(concat!("struct ", stringify!($name)))
                }

                fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<$name, A::Error> {
                    let $first: $first_type = fields.next_element()?.ok_or_else(|| de::Error::missing_field(stringify!($first)))?;
                    $(let $field = fields.next_element()?.ok_or_else(|| de::Error::missing_field(stringify!($field)))?;)*
                    let rules_2 = if $first == $marker { fields.next_element()? } else { None };
                    Ok(Saved { $first, $($field,)* rules_2 }.into_value())
                }

                fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<$name, A::Error> {
                    <Saved as de::Deserialize>::deserialize(MapAccessDeserializer::new(fields)).map(Saved::into_value)
                }
            }

            impl<'de> de::Deserialize<'de> for $name {
                fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    deserializer.deserialize_struct(stringify!($name), FIELDS, Fields)
                }
            }

            impl core::hash::Hash for $name {
                fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
                    self.$first.hash(state);
                    $(self.$field.hash(state);)*
                    if let Some(new) = &self.$new {
                        new.hash(state);
                    }
                }
            }
        };
    };
}

pub(crate) use extended;
