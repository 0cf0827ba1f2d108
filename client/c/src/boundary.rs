//! Reads and writes the caller's memory.
//!
//! Each function here is unsafe for one reason. A pointer that is not null must point at as much as the header says, and
//! only the caller can know that it does.

use std::ffi::{CStr, c_char};
use std::{mem, ptr, slice};

use crate::error::{Error, IntercutResult, Result};
use crate::handles::{self, Handle};

/// A struct that C fills in or reads.
///
/// # Safety
///
/// It is `repr(C)`, starts with its size as a `u32`, and is valid with any bytes in it.
pub(crate) unsafe trait Versioned: Copy {
    /// Its size in the first release that had it. Once it grows, say the old size here, and start the new fields
    /// past that: an old caller's padding may hold anything.
    const LEAST: usize = size_of::<Self>();

    fn zeroed() -> Self {
        // SAFETY: any bytes are valid, by the trait's contract.
        unsafe { mem::zeroed() }
    }
}

pub(crate) fn bad(message: impl std::fmt::Display) -> Error {
    IntercutResult::BadArgument.because(message)
}

fn null(what: &str) -> Error {
    bad(format!("`{what}` is null"))
}

/// How many bytes the caller's struct and ours have in common.
unsafe fn common_size<T: Versioned>(pointer: *const T, what: &str) -> Result<usize> {
    if pointer.is_null() {
        return Err(null(what));
    }
    // SAFETY: the struct starts with its size.
    let size = unsafe { pointer.cast::<u32>().read_unaligned() } as usize;
    if size < T::LEAST {
        return Err(bad(format!(
            "`{what}` has the size {size}. Set its `size` to its `sizeof`, which is {}",
            T::LEAST
        )));
    }
    Ok(size.min(size_of::<T>()))
}

/// Fields that the caller's version lacks are zero.
pub(crate) unsafe fn read<T: Versioned>(pointer: *const T, what: &str) -> Result<T> {
    let mut value = T::zeroed();
    // SAFETY: both structs have that many bytes, and any bytes are a valid `T`.
    unsafe { ptr::copy_nonoverlapping(pointer.cast::<u8>(), (&raw mut value).cast(), common_size(pointer, what)?) };
    Ok(value)
}

/// Null gives all zeros.
pub(crate) unsafe fn read_or_zero<T: Versioned>(pointer: *const T, what: &str) -> Result<T> {
    // SAFETY: as for `read`.
    if pointer.is_null() { Ok(T::zeroed()) } else { unsafe { read(pointer, what) } }
}

/// Makes a value only once there is room for it, so that nothing which comes once is lost. The caller's `size` stays.
pub(crate) unsafe fn fill<T: Versioned>(out: *mut T, make: impl FnOnce() -> Result<T>) -> Result {
    // SAFETY: the caller's struct has at least `size` bytes, and so has ours.
    unsafe {
        let (size, skipped) = (common_size(out, "out")?, size_of::<u32>());
        let value = make()?;
        ptr::copy_nonoverlapping(
            (&raw const value).cast::<u8>().add(skipped),
            out.cast::<u8>().add(skipped),
            size - skipped,
        );
    }
    Ok(())
}

/// The same for a plain value.
pub(crate) unsafe fn put<T>(out: *mut T, make: impl FnOnce() -> Result<T>) -> Result {
    if out.is_null() {
        return Err(null("out"));
    }
    // SAFETY: it points at room for a `T`.
    unsafe { out.write_unaligned(make()?) };
    Ok(())
}

/// The same for a new handle, which is null after a failure.
pub(crate) unsafe fn create<H: Handle>(out: *mut *mut H, make: impl FnOnce() -> Result<H::Object>) -> Result {
    // SAFETY: as for `put`.
    unsafe {
        put(out, || Ok(ptr::null_mut()))?;
        put(out, || make().map(handles::insert))
    }
}

/// Says how many items there are, and copies them unless the buffer is null.
pub(crate) unsafe fn copy_out<T>(items: &[T], buffer: *mut T, capacity: usize, length: *mut usize) -> Result {
    // SAFETY: the buffer has room for `capacity` items, which is enough.
    unsafe {
        put(length, || Ok(items.len()))?;
        if buffer.is_null() {
            return Ok(());
        }
        if capacity < items.len() {
            return Err(bad(format!("the buffer has room for {capacity}, and needs {}", items.len())));
        }
        ptr::copy_nonoverlapping(items.as_ptr().cast::<u8>(), buffer.cast(), size_of_val(items));
    }
    Ok(())
}

/// With no items, the pointer may be null.
pub(crate) unsafe fn list<'a, T>(items: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if items.is_null() {
        return Err(null(what));
    }
    if !items.is_aligned() || count > isize::MAX as usize / size_of::<T>() {
        return Err(bad(format!("`{what}` is not aligned, or cannot be {count} long")));
    }
    // SAFETY: it points at that many, which last for the call.
    Ok(unsafe { slice::from_raw_parts(items, count) })
}

pub(crate) unsafe fn optional_text<'a>(text: *const c_char, what: &str) -> Result<Option<&'a str>> {
    if text.is_null() {
        return Ok(None);
    }
    // SAFETY: it ends in a zero, and lasts for the call.
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map(Some).map_err(|error| bad(format!("`{what}` is not UTF-8, from its byte {}", error.valid_up_to())))
}

pub(crate) unsafe fn text<'a>(text: *const c_char, what: &str) -> Result<&'a str> {
    // SAFETY: as for `optional_text`.
    unsafe { optional_text(text, what) }?.ok_or_else(|| null(what))
}

pub(crate) unsafe fn texts<'a>(items: *const *const c_char, count: usize, what: &str) -> Result<Vec<&'a str>> {
    // SAFETY: as for `list` and `text`.
    unsafe { list(items, count, what)?.iter().map(|item| text(*item, what)).collect() }
}

/// The item at an index of a list that the caller was told the length of.
pub(crate) fn item<T>(mut items: impl Iterator<Item = T>, index: u32, what: &str) -> Result<T> {
    items.nth(index as usize).ok_or_else(|| bad(format!("there is no {what} with the index {index}")))
}

/// Texts that C may read until they are cleared. Their memory is used again.
#[derive(Default)]
pub(crate) struct Texts {
    buffers: Vec<Vec<u8>>,
    used: usize,
}

impl Texts {
    pub(crate) fn clear(&mut self) {
        self.used = 0;
    }

    pub(crate) fn add(&mut self, text: &str) -> *const c_char {
        // A text that is asked for again and again is kept once.
        if let Some(kept) = self.buffers[..self.used].iter().find(|kept| kept[..kept.len() - 1] == *text.as_bytes()) {
            return kept.as_ptr().cast();
        }
        if self.used == self.buffers.len() {
            self.buffers.push(Vec::new());
        }
        let buffer = &mut self.buffers[self.used];
        self.used += 1;
        buffer.clear();
        // A zero would cut the text short, so it becomes a space.
        buffer.extend(text.bytes().map(|byte| if byte == 0 { b' ' } else { byte }).chain([0]));
        buffer.as_ptr().cast()
    }

    pub(crate) fn add_optional(&mut self, text: Option<&str>) -> *const c_char {
        text.map_or(ptr::null(), |text| self.add(text))
    }
}
