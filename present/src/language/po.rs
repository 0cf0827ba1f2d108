//! gettext's PO files.

use std::collections::HashSet;
use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

use crate::limits::MAX_FINDINGS;
use crate::read::{Finding, Place, Source};

/// One message. The one with no context and an empty source is the file's header.
#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    /// Whole lines, each with its `#`.
    pub(super) comments: Vec<String>,
    pub(super) context: Option<String>,
    pub(super) source: String,
    pub(super) plural: Option<String>,
    /// The translation, or each of its forms if there is a plural.
    pub(super) forms: Vec<String>,
    /// Whether it is commented out with `#~`, as one that is no longer used.
    pub(super) is_obsolete: bool,
    pub(super) place: Option<Place>,
}

impl Entry {
    /// A translation that someone still has to look over is marked `fuzzy`.
    fn is_fuzzy(&self) -> bool {
        let flags = self.comments.iter().filter_map(|comment| comment.strip_prefix("#,"));
        flags.flat_map(|flags| flags.split(',')).any(|flag| flag.trim() == "fuzzy")
    }

    pub(super) fn is_header(&self) -> bool {
        self.context.is_none() && self.source.is_empty() && !self.is_obsolete
    }

    pub(super) fn is_finished(&self) -> bool {
        !self.forms.is_empty()
            && self.forms.iter().all(|form| !form.is_empty())
            && !self.is_obsolete
            && !self.is_fuzzy()
    }

    pub(super) fn write(&self, out: &mut String) {
        let mark = if self.is_obsolete { "#~ " } else { "" };
        // gettext wants the rows with the text that was there before to come last, and to be obsolete with their entry.
        let previous = |comment: &String| comment.strip_prefix("#|").or(comment.strip_prefix("#~|")).map(String::from);
        for comment in self.comments.iter().filter(|comment| previous(comment).is_none()) {
            let _ = writeln!(out, "{comment}");
        }
        for row in self.comments.iter().filter_map(previous) {
            let _ = writeln!(out, "{}|{row}", if self.is_obsolete { "#~" } else { "#" });
        }
        let fields =
            [("msgctxt", self.context.as_ref()), ("msgid", Some(&self.source)), ("msgid_plural", self.plural.as_ref())];
        let keyword = |index| self.plural.as_ref().map_or("msgstr".into(), |_| format!("msgstr[{index}]"));
        let forms = self.forms.iter().enumerate().map(|(index, form)| (keyword(index), Some(form)));
        for (keyword, text) in fields.map(|(keyword, text)| (String::from(keyword), text)).into_iter().chain(forms) {
            let Some(text) = text else { continue };
            let rows: Vec<String> = text.split_inclusive('\n').map(quoted).collect();
            let _ = match &rows[..] {
                [row] => writeln!(out, "{mark}{keyword} {row}"),
                _ => writeln!(out, "{mark}{keyword} \"\"")
                    .and_then(|()| rows.iter().try_for_each(|row| writeln!(out, "{mark}{row}"))),
            };
        }
        out.push('\n');
    }
}

/// Each escape's letter, and what it stands for.
const ESCAPES: [(char, char); 9] = [
    ('\\', '\\'),
    ('"', '"'),
    ('n', '\n'),
    ('t', '\t'),
    ('r', '\r'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('v', '\x0b'),
    ('f', '\x0c'),
];

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match ESCAPES.iter().find(|escape| escape.1 == character) {
            Some((letter, _)) => out.extend(['\\', *letter]),
            None => out.push(character),
        }
    }
    out + "\""
}

fn unquoted(text: &str) -> Result<String, String> {
    let mut rest = text.strip_prefix('"').ok_or("this text must be in straight quotes")?;
    let mut out = Vec::new();
    loop {
        let (plain, special) = rest.split_at(rest.find(['"', '\\']).ok_or("this text has no closing quote")?);
        out.extend(plain.bytes());
        match special.strip_prefix('\\') {
            Some(escape) => {
                let (byte, length) = unescaped(escape)?;
                out.push(byte);
                rest = &escape[length..];
            }
            None if special[1..].trim().is_empty() => {
                return String::from_utf8(out).map_err(|_| {
                    "its numbered escapes are not UTF-8. Convert the file: msgconv --to-code=UTF-8".into()
                });
            }
            None => return Err("there is more after the closing quote. A quote inside a text is written \\\"".into()),
        }
    }
}

/// The byte that what follows a backslash stands for, and how much of that it takes.
fn unescaped(text: &str) -> Result<(u8, usize), String> {
    let letter = text.chars().next().unwrap_or(' ');
    let (start, radix, most) = if letter == 'x' { (1, 16, 2) } else { (0, 8, 3) };
    let end = start + text[start..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    let numbered = u8::from_str_radix(&text[start..end], radix).ok().map(|byte| (byte, end));
    let named = ESCAPES.iter().find(|escape| escape.0 == letter).map(|escape| (escape.1 as u8, 1));
    numbered.or(named).ok_or(format!("`\\{letter}` is not an escape. Write a backslash as \\\\"))
}

/// Whether a file has what Intercut 0.1 refuses: plural forms, or a numbered escape.
pub(crate) fn needs_0_2(text: &str) -> bool {
    let is_numbered = |escape: &str| escape.starts_with(|letter: char| letter.is_digit(8) || letter == 'x');
    let mut rows = text.lines().filter(|row| !row.starts_with('#') || row.starts_with("#~"));
    text.contains("msgid_plural") || rows.any(|row| row.replace("\\\\", "").split('\\').skip(1).any(is_numbered))
}

/// In the order in which they come in an entry.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Field {
    Comments,
    Context,
    Source,
    Plural,
    Translation,
}

struct Parser {
    done: Vec<Entry>,
    entry: Entry,
    field: Field,
}

impl Parser {
    /// Moves on to a field. One that cannot follow the last begins the next entry.
    fn begin(&mut self, field: Field) -> Result<(), String> {
        let last = std::mem::replace(&mut self.field, field);
        match (last, field) {
            (Field::Translation, Field::Translation) | (Field::Comments | Field::Context, Field::Translation) => {
                Err("this `msgstr` has no `msgid` above it".into())
            }
            (Field::Comments | Field::Context | Field::Translation, Field::Plural) => {
                Err("this `msgid_plural` has no `msgid` above it".into())
            }
            (Field::Translation, _) => {
                self.done.push(std::mem::take(&mut self.entry));
                Ok(())
            }
            (Field::Comments, _)
            | (Field::Context, Field::Source)
            | (Field::Source, Field::Plural)
            | (Field::Source | Field::Plural, Field::Translation) => Ok(()),
            _ => {
                self.entry = Entry::default();
                Err("the entry above has no `msgstr`".into())
            }
        }
    }

    fn begin_form(&mut self, keyword: &str) -> Result<(), String> {
        if self.field != Field::Translation || self.entry.plural.is_none() {
            self.begin(Field::Translation)?;
        }
        let index = self.entry.forms.len();
        self.entry.forms.push(String::new());
        match self.entry.plural {
            None if keyword != "msgstr" => Err("an entry without `msgid_plural` has one plain `msgstr`".into()),
            Some(_) if keyword != format!("msgstr[{index}]") => {
                Err(format!("after `msgid_plural`, `msgstr[{index}]` must come here"))
            }
            _ => Ok(()),
        }
    }

    fn read(&mut self, line: &str, place: &Place) -> Result<(), String> {
        let obsolete = line.strip_prefix("#~").filter(|rest| !rest.starts_with('|'));
        let line = obsolete.map_or(line, str::trim_start);
        let (keyword, rest) = line.split_at(line.find(['"', ' ', '\t']).unwrap_or(line.len()));
        match keyword {
            _ if line.is_empty() => return Ok(()),
            _ if line.starts_with('#') => {
                return self.begin(Field::Comments).map(|()| self.entry.comments.push(line.into()));
            }
            "" => {}
            "msgctxt" => self.begin(Field::Context)?,
            "msgid" => self.begin(Field::Source)?,
            "msgid_plural" => self.begin(Field::Plural)?,
            _ if keyword == "msgstr" || keyword.starts_with("msgstr[") => self.begin_form(keyword)?,
            _ => return Err("this is not a line of a PO file: one starts with msgctxt, msgid, msgstr, \" or #".into()),
        }
        self.entry.is_obsolete = obsolete.is_some();
        if !keyword.is_empty() {
            self.entry.place = Some(place.clone());
        }
        let text = unquoted(rest.trim_start())?;
        match self.field {
            Field::Comments => return Err("this text belongs to no `msgid` or `msgstr`".into()),
            Field::Context => *self.entry.context.get_or_insert_default() += &text,
            Field::Source => self.entry.source += &text,
            Field::Plural => *self.entry.plural.get_or_insert_default() += &text,
            Field::Translation => self.entry.forms.last_mut().into_iter().for_each(|form| *form += &text),
        }
        Ok(())
    }
}

/// A file's entries, and an error for each line that is wrong.
pub(super) fn parse(source: &Source) -> (Vec<Entry>, Vec<Finding>) {
    let mut parser = Parser { done: Vec::new(), entry: Entry::default(), field: Field::Comments };
    let (mut errors, mut start) = (Vec::new(), 0);
    for line in source.text().split('\n') {
        let place = source.place(start..start + line.len());
        start += line.len() + 1;
        errors.extend(parser.read(line.trim(), &place).err().map(|why| Finding::error("syntax", why, place)));
        if errors.len() >= MAX_FINDINGS {
            return (parser.done, errors);
        }
    }
    if let (Some(place), Err(_)) = (parser.entry.place.clone(), parser.begin(Field::Comments)) {
        errors.push(Finding::error("syntax", "this entry has no `msgstr`", place));
    }
    let mut seen = HashSet::new();
    for entry in &mut parser.done {
        let texts =
            entry.forms.iter_mut().chain([&mut entry.source]).chain(&mut entry.plural).chain(&mut entry.context);
        for text in texts {
            *text = text.nfc().collect();
        }
        let is_repeated = !entry.is_obsolete && !seen.insert((entry.context.clone(), entry.source.clone()));
        if let Some(place) = entry.place.clone().filter(|_| is_repeated && errors.is_empty()) {
            errors.push(Finding::error("duplicate", "this text is in the file already, with the same context", place));
        }
    }
    (parser.done, errors)
}
