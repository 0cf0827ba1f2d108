//! Writes state in bincode's fixed-width layout. Every tick does so, and bincode's own encoder takes several times as
//! long. bincode reads these bytes back.
//!
//! Each step takes the unwritten rest of the buffer by value, and returns what it leaves. The place to write at thus stays
//! in a register, even across a derived `Serialize` that is not inlined.

use core::fmt::Display;

use serde::{Serialize, ser};

/// The buffer is full, or the value cannot be encoded. It does not say which, so that a result fits in registers.
#[derive(Debug, thiserror::Error)]
#[error("the state was not written")]
pub(super) struct Stop;

impl ser::Error for Stop {
    fn custom<T: Display>(_: T) -> Self {
        Self
    }
}

/// The rest of the buffer.
type Written<'a> = Result<&'a mut [u8], Stop>;

pub(super) struct Encoder<'a>(pub(super) &'a mut [u8]);

impl<'a> Encoder<'a> {
    #[inline(always)]
    fn put<const N: usize>(self, bytes: [u8; N]) -> Written<'a> {
        let (place, rest) = self.0.split_first_chunk_mut().ok_or(Stop)?;
        *place = bytes;
        Ok(rest)
    }

    fn put_slice(self, bytes: &[u8]) -> Written<'a> {
        let (place, rest) = self.0.split_at_mut_checked(bytes.len()).ok_or(Stop)?;
        place.copy_from_slice(bytes);
        Ok(rest)
    }

    #[inline(always)]
    fn length(self, length: Option<usize>) -> Result<Self, Stop> {
        self.put((length.ok_or(Stop)? as u64).to_le_bytes()).map(Self)
    }

    #[inline(always)]
    fn variant(self, index: u32) -> Result<Self, Stop> {
        self.put(index.to_le_bytes()).map(Self)
    }
}

macro_rules! numbers {
    ($($method:ident $Number:ty),*) => {$(
        #[inline(always)]
        #[allow(clippy::disallowed_types, reason = "serde requires floats, and the audit reports them")]
        fn $method(self, value: $Number) -> Written<'a> {
            self.put(value.to_le_bytes())
        }
    )*};
}

impl<'a> ser::Serializer for Encoder<'a> {
    type Ok = &'a mut [u8];
    type Error = Stop;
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
    fn serialize_bool(self, value: bool) -> Written<'a> {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> Written<'a> {
        self.put_slice(value.encode_utf8(&mut [0; 4]).as_bytes())
    }

    fn serialize_str(self, value: &str) -> Written<'a> {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Written<'a> {
        self.length(Some(value.len()))?.put_slice(value)
    }

    #[inline(always)]
    fn serialize_none(self) -> Written<'a> {
        self.serialize_u8(0)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Written<'a> {
        value.serialize(Self(self.put([1])?))
    }

    #[inline(always)]
    fn serialize_unit(self) -> Written<'a> {
        Ok(self.0)
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: &str) -> Written<'a> {
        Ok(self.0)
    }

    #[inline(always)]
    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Written<'a> {
        self.serialize_u32(index)
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Written<'a> {
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, index: u32, _: &str, value: &T) -> Written<'a> {
        value.serialize(self.variant(index)?)
    }

    #[inline(always)]
    fn serialize_seq(self, length: Option<usize>) -> Result<Self, Stop> {
        self.length(length)
    }

    #[inline(always)]
    fn serialize_map(self, length: Option<usize>) -> Result<Self, Stop> {
        self.length(length)
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Result<Self, Stop> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Stop> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Stop> {
        Ok(self)
    }

    #[inline(always)]
    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self, Stop> {
        self.variant(index)
    }

    #[inline(always)]
    fn serialize_struct_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self, Stop> {
        self.variant(index)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The parts of any compound follow each other, with no names and nothing between.
macro_rules! compound {
    ($Trait:ident: $($method:ident($($Name:ty)?)),*) => {
        impl<'a> ser::$Trait for Encoder<'a> {
            type Ok = &'a mut [u8];
            type Error = Stop;

            $(
                #[inline(always)]
                fn $method<T: Serialize + ?Sized>(&mut self, $(_: $Name,)? value: &T) -> Result<(), Stop> {
                    self.0 = value.serialize(Self(core::mem::take(&mut self.0)))?;
                    Ok(())
                }
            )*

            #[inline(always)]
            fn end(self) -> Written<'a> {
                Ok(self.0)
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
