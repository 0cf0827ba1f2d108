//! A file's text, however it was saved, and places in it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::limits::MAX_FILE_BYTES;

/// A named text. Clones share it.
#[derive(Clone)]
pub struct Source(Arc<Text>);

struct Text {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Text with the name that errors will give it. A byte-order mark is dropped, and any line ends become `\n`.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self(Arc::new(Text { name: name.into(), text, line_starts: OnceLock::new() }))
    }

    /// Reads a file in UTF-8 or UTF-16, of up to [`MAX_FILE_BYTES`].
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut bytes = Vec::new();
        File::open(&path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Self::from_bytes(path.as_ref().display().to_string(), &bytes)
    }

    /// Decodes UTF-8 or UTF-16. Any other encoding is an error, since it could only be guessed.
    pub fn from_bytes(name: impl Into<String>, bytes: &[u8]) -> io::Result<Self> {
        let invalid = |message: String| io::Error::new(io::ErrorKind::InvalidData, message);
        if bytes.len() > MAX_FILE_BYTES {
            return Err(invalid(format!("the file is over the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        let decoded = match bytes {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => from_utf16(bytes, u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => from_utf16(bytes, u16::from_be_bytes),
            _ => str::from_utf8(bytes)
                .map(String::from)
                .map_err(|error| String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into()),
        };
        decoded.map(|text| Self::new(name, &text)).map_err(|good| {
            let good = Self::new("", &good);
            let (line, column) = good.place(good.text().len()..good.text().len()).line_and_column();
            invalid(format!("line {line}, column {column} is not UTF-8 or UTF-16 text. Save the file as UTF-8"))
        })
    }

    /// The name that errors give it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// A whole line, counted from 1.
    pub(crate) fn line(&self, number: usize) -> Place {
        let start = self.text().split_inclusive('\n').take(number.saturating_sub(1)).map(str::len).sum();
        self.place(self.place(start..start).line().1)
    }

    pub(crate) fn place(&self, span: Range<usize>) -> Place {
        let start = self.text().floor_char_boundary(span.start);
        Place { source: self.clone(), span: start..self.text().floor_char_boundary(span.end).max(start) }
    }
}

/// The text, or else as much of it as is good.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd) = bytes.as_chunks();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let Ok(character) = decoded else { return Err(text) };
        text.push(character);
    }
    if odd.is_empty() { Ok(text) } else { Err(text) }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}

/// A stretch of a [`Source`], which a finding can point at.
#[derive(Clone, Debug)]
pub struct Place {
    pub(super) source: Source,
    pub(super) span: Range<usize>,
}

impl Place {
    /// `file:line`.
    pub(crate) fn name(&self) -> String {
        format!("{}:{}", self.source.name(), self.line().0)
    }

    /// Its line, from 1.
    pub(crate) fn row(&self) -> usize {
        self.line().0
    }

    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// The line's number, from 1, and its extent.
    pub(super) fn line(&self) -> (usize, Range<usize>) {
        let text = self.source.text();
        let line_starts = || [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let starts = self.source.0.line_starts.get_or_init(line_starts);
        let number = starts.partition_point(|start| *start <= self.span.start);
        (number, starts[number - 1]..starts.get(number).map_or(text.len(), |next| next - 1))
    }

    pub(super) fn line_and_column(&self) -> (usize, usize) {
        let (number, line) = self.line();
        (number, self.source.text()[line.start..self.span.start].chars().count() + 1)
    }
}
