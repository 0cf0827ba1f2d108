//! Writes state in bincode's fixed-width layout. Every tick does so, and bincode's own encoder takes about three times
//! as long, because its steps are too large to inline. bincode reads these bytes back.

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use core::fmt::Display;

use serde::{Serialize, ser};

use super::CodecError;

/// Boxed, so that a result fits in a register.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Refusal(pub(super) Box<CodecError>);

impl ser::Error for Refusal {
    #[cold]
    fn custom<T: Display>(message: T) -> Self {
        Self(Box::new(CodecError(format!("a value cannot be encoded: {message}"))))
    }
}

type Written<T = ()> = Result<T, Refusal>;

pub(super) struct Encoder(pub(super) Vec<u8>);

impl Encoder {
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: [u8; N]) -> Written<&mut Self> {
        self.0.extend(bytes);
        Ok(self)
    }

    #[inline(always)]
    fn length(&mut self, length: Option<usize>) -> Written<&mut Self> {
        let length = length.ok_or_else(|| <Refusal as ser::Error>::custom("a sequence must know its length"))?;
        self.put((length as u64).to_le_bytes())
    }
}

macro_rules! numbers {
    ($($method:ident $Number:ty),*) => {$(
        #[inline(always)]
        #[allow(clippy::disallowed_types, reason = "serde requires floats, and the audit reports them")]
        fn $method(self, value: $Number) -> Written {
            self.put(value.to_le_bytes()).map(drop)
        }
    )*};
}

impl ser::Serializer for &mut Encoder {
    type Ok = ();
    type Error = Refusal;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);
    numbers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_u128 u128);
    numbers!(serialize_f32 f32, serialize_f64 f64);

    #[inline(always)]
    fn serialize_bool(self, value: bool) -> Written {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> Written {
        self.0.extend_from_slice(value.encode_utf8(&mut [0; 4]).as_bytes());
        Ok(())
    }

    fn serialize_str(self, value: &str) -> Written {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Written {
        self.length(Some(value.len())).map(|this| this.0.extend_from_slice(value))
    }

    #[inline(always)]
    fn serialize_none(self) -> Written {
        self.serialize_u8(0)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written {
        value.serialize(self.put([1])?)
    }

    fn serialize_unit(self) -> Written {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Written {
        Ok(())
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Written {
        self.serialize_u32(index)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, index: u32, _: &str, value: &T) -> Written {
        value.serialize(self.put(index.to_le_bytes())?)
    }

    #[inline(always)]
    fn serialize_seq(self, length: Option<usize>) -> Written<Self> {
        self.length(length)
    }

    #[inline(always)]
    fn serialize_map(self, length: Option<usize>) -> Written<Self> {
        self.length(length)
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Written<Self> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Written<Self> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_struct(self, _: &str, _: usize) -> Written<Self> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Written<Self> {
        self.put(index.to_le_bytes())
    }

    #[inline(always)]
    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, _: usize) -> Written<Self> {
        self.put(index.to_le_bytes())
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The parts of any compound follow each other, with no names and nothing between.
macro_rules! compound {
    ($Trait:ident: $($method:ident($($Name:ty)?)),*) => {
        impl ser::$Trait for &mut Encoder {
            type Ok = ();
            type Error = Refusal;

            $(
                #[inline(always)]
                fn $method<T: Serialize + ?Sized>(&mut self, $(_: $Name,)? value: &T) -> Written {
                    value.serialize(&mut **self)
                }
            )*

            #[inline(always)]
            fn end(self) -> Written {
                Ok(())
            }
        }
    };
}

compound!(SerializeSeq: serialize_element());
compound!(SerializeTuple: serialize_element());
compound!(SerializeTupleStruct: serialize_field());
compound!(SerializeTupleVariant: serialize_field());
compound!(SerializeMap: serialize_key(), serialize_value());
compound!(SerializeStruct: serialize_field(&'static str));
compound!(SerializeStructVariant: serialize_field(&'static str));
