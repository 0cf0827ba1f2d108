//! `Serialize` for the types that each tick encodes thousands of.

/// Writes what `derive(Serialize)` would, and always inlines it. A derived one is inlined only if it happens to share a
/// codegen unit with its caller, and where it does not, a battle's state takes about 40% longer to encode.
///
/// Fields must be listed in the order of their declaration.
macro_rules! serialize_inline {
    (newtype $Type:ident) => {
        $crate::codec::serialize_inline!(newtype $Type as stringify!($Type));
    };
    (newtype $Type:ident as $name:expr) => {
        impl serde::Serialize for $Type {
            #[inline(always)]
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_newtype_struct($name, &self.0)
            }
        }
    };
    (struct $Type:ident { $($field:ident),* }) => {
        impl serde::Serialize for $Type {
            #[inline(always)]
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeStruct;
                let Self { $($field),* } = self;
                let mut fields = out.serialize_struct(stringify!($Type), [$(stringify!($field)),*].len())?;
                $(fields.serialize_field(stringify!($field), $field)?;)*
                fields.end()
            }
        }
    };
    (enum $Type:ident: $($Variant:ident)|*) => {
        impl serde::Serialize for $Type {
            #[inline(always)]
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let name = match self { $(Self::$Variant => stringify!($Variant)),* };
                out.serialize_unit_variant(stringify!($Type), *self as u32, name)
            }
        }
    };
}

pub(crate) use serialize_inline;
