//! Fountain screenplays.

use std::time::Duration;

use intercut_present::read::Names;

use super::asides::{self, Row, Stripped};
use super::emphasis::without_emphasis;
use super::manner::Manner;
use super::{Draft, Remark, pacing};

const TAIL: Duration = Duration::from_millis(500);
/// A parenthetical's most rows, and its brackets.
const LONGEST_PARENTHETICAL: usize = 8;
const OPENING: [char; 2] = ['(', '（'];
const CLOSING: [char; 2] = [')', '）'];
const HEADINGS: [&str; 8] = ["INT./EXT", "INT/EXT", "I./E", "I/E", "INT", "EXT", "EST", "EXT/INT"];

pub(crate) struct Screenplay {
    /// Each with the number of its first line.
    elements: Vec<(usize, Element)>,
    warnings: Vec<Remark>,
}

pub(crate) struct Heading {
    pub(crate) title: String,
    /// What stands between two `#` at its end.
    pub(crate) number: Option<String>,
}

enum Element {
    Heading(Heading),
    Speech { speaker: String, is_unseen: bool, is_dual: bool, passages: Vec<Passage> },
    Other(&'static str),
}

/// A speech from one parenthetical to the next.
#[derive(Default)]
struct Passage {
    parenthetical: Option<String>,
    text: String,
}

impl Screenplay {
    pub(crate) fn parse(text: &str) -> Result<Self, Remark> {
        let Stripped { rows, asides, warnings } = asides::strip(text)?;
        let mut elements: Vec<_> = asides.into_iter().map(|(number, what)| (number, Element::Other(what))).collect();
        // Two spaces on a line of their own keep a speech going.
        let blocks = rows.split(|row| row.text.trim().is_empty() && !row.text.starts_with("  "));
        for (index, mut block) in blocks.filter(|block| !block.is_empty()).enumerate() {
            let key = block[0].text.split_once(':').map(|(key, _)| key.trim().to_lowercase()).unwrap_or_default();
            let is_title_page = ["title", "credit", "author", "authors", "source", "draft date", "contact", "notes"];
            if index == 0 && is_title_page.contains(&key.as_str()) {
                elements.push((block[0].number, Element::Other("title page")));
                continue;
            }
            while !block.is_empty() {
                block = read_block(block, &mut elements);
            }
        }
        elements.sort_by_key(|element| element.0);
        Ok(Self { elements, warnings })
    }

    /// Whether anyone speaks before the first heading.
    pub(crate) fn has_opening(&self) -> bool {
        let mut opening = self.elements.iter().take_while(|it| !matches!(it.1, Element::Heading(_)));
        opening.any(|it| matches!(it.1, Element::Speech { .. }))
    }

    pub(crate) fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.elements.iter().filter_map(|(_, it)| if let Element::Heading(heading) = it { Some(heading) } else { None })
    }

    /// The whole of it, or what follows so many headings.
    pub(crate) fn draft(&self, only: Option<usize>, has_moods: bool) -> Draft {
        let mut draft = Draft { tail: TAIL, warnings: self.warnings.clone(), ..Draft::default() };
        let mut speakers = Names::new();
        let mut seen = Names::new();
        let mut headings = 0;
        for (line, element) in &self.elements {
            headings += usize::from(matches!(element, Element::Heading(_)));
            match element {
                Element::Speech { .. } if only.is_some_and(|only| only != headings) => draft.leave_out("speech"),
                _ if only.is_some_and(|only| only != headings) => {}
                Element::Heading(_) => draft.leave_out("scene heading"),
                Element::Other(what) => draft.leave_out(what),
                Element::Speech { speaker, is_unseen, is_dual, passages } => {
                    let index = speakers.insert(speaker);
                    let speaker = &speakers.spellings()[index];
                    add_speech(&mut draft, speaker, passages, has_moods);
                    if !is_unseen {
                        seen.insert(speaker);
                    }
                    if *is_dual {
                        draft.warn(
                            *line,
                            "two speak at once here. A scene shows one line at a time, so they take turns",
                        );
                    }
                }
            }
        }
        draft.warnings.sort_by_key(|warning| warning.line);
        Draft { cast: seen.spellings().to_vec(), ..draft }
    }
}

/// A mood lasts until the next one, and a gesture is made once. One with nothing after it goes to the last line.
fn add_speech(draft: &mut Draft, speaker: &str, passages: &[Passage], has_moods: bool) {
    let (first, mut manner) = (draft.cues.len(), Manner::default());
    for passage in passages {
        if let Some(words) = &passage.parenthetical {
            let new = if has_moods { Manner::of(words) } else { Manner::default() };
            if new == Manner::default() {
                draft.leave_out("parenthetical");
            }
            manner = Manner { mood: new.mood.or(manner.mood), gesture: new.gesture.or(manner.gesture) };
        }
        let start = draft.cues.len();
        pacing::add(&mut draft.cues, speaker, &passage.text);
        for cue in &mut draft.cues[start..] {
            cue.manner = Manner { mood: manner.mood.clone(), gesture: manner.gesture.take() };
        }
    }
    if let Some(last) = draft.cues[first..].last_mut().map(|last| &mut last.manner) {
        *last = Manner { mood: last.mood.take().or(manner.mood), gesture: last.gesture.or(manner.gesture) };
    }
}

/// Reads the start of a block, and gives the rest.
fn read_block<'a>(mut block: &'a [Row], elements: &mut Vec<(usize, Element)>) -> &'a [Row] {
    // Writers leave spaces on empty lines, and leave out the empty line under a heading.
    while let [Row { number, text, .. }, rest @ ..] = block {
        let first = text.trim();
        if let Some(heading) = heading(first) {
            elements.push((*number, Element::Heading(heading)));
        } else if let Some(what) = outline(first) {
            elements.push((*number, Element::Other(what)));
        } else if !first.is_empty() {
            break;
        }
        block = rest;
    }
    let [first, rest @ ..] = block else { return block };
    let is_blank = |row: &Row| row.text.trim().is_empty();
    let cue = rest.first().filter(|next| !is_blank(next)).and_then(|_| character(first.text.trim()));
    // After a line of spaces or a long cut, a heading starts afresh, and so does a name with something under it.
    let starts_anew = |index: &usize| {
        let (row, next) = (&rest[*index], rest.get(index + 1));
        let is_named = || character(row.text.trim()).is_some_and(|it| is_name(&it.0));
        (row.follows_a_cut || is_blank(&block[*index]))
            && (heading(row.text.trim()).is_some() || (next.is_some_and(|next| !is_blank(next)) && is_named()))
    };
    let (rest, later) = rest.split_at((0..rest.len()).find(starts_anew).unwrap_or(rest.len()));
    if let Some((speaker, is_unseen, is_dual)) = cue {
        elements.push((first.number, Element::Speech { speaker, is_unseen, is_dual, passages: passages(rest) }));
    } else {
        let rows = block[..=rest.len()].iter().filter(|row| !is_blank(row));
        elements.extend(rows.map(|row| (row.number, Element::Other(unspoken(row.text.trim())))));
    }
    later
}

fn passages(mut rows: &[Row]) -> Vec<Passage> {
    let mut passages = Vec::new();
    let mut passage = Passage::default();
    while let [row, rest @ ..] = rows {
        if let Some((words, count)) = parenthetical(rows) {
            passages.push(std::mem::replace(&mut passage, Passage { parenthetical: Some(words), text: String::new() }));
            rows = &rows[count..];
            continue;
        }
        let text = row.text.trim();
        passage.text += &without_emphasis(text.strip_prefix('~').unwrap_or(text).trim());
        passage.text.push('\n');
        rows = rest;
    }
    passages.push(passage);
    passages
}

/// The one that these rows start with, and how many of them it fills.
fn parenthetical(rows: &[Row]) -> Option<(String, usize)> {
    let (mut words, mut depth) = (String::new(), 0);
    for (row, count) in rows.iter().zip(1..=LONGEST_PARENTHETICAL) {
        let text = without_emphasis(row.text.trim());
        for (at, letter) in text.char_indices() {
            depth += i32::from(OPENING.contains(&letter)) - i32::from(CLOSING.contains(&letter));
            if depth <= 0 {
                let is_whole = depth == 0 && CLOSING.contains(&letter) && at + letter.len_utf8() == text.len();
                return is_whole.then(|| ((words + &text[..at]).chars().skip(1).collect(), count));
            }
        }
        if depth == 0 {
            return None;
        }
        words += &(text + " ");
    }
    None
}

fn is_name(text: &str) -> bool {
    !text.ends_with(['.', '!', '?'])
}

fn outline(line: &str) -> Option<&'static str> {
    match line {
        _ if line.starts_with("===") => Some("page break"),
        _ if line.starts_with('=') => Some("synopsis"),
        _ => line.starts_with('#').then_some("section"),
    }
}

fn unspoken(line: &str) -> &'static str {
    let is_transition = (line.starts_with('>') && !line.ends_with('<')) || line.ends_with("TO:");
    outline(line).unwrap_or(if is_transition { "transition" } else { "action line" })
}

fn heading(line: &str) -> Option<Heading> {
    let forced = line.strip_prefix('.').filter(|rest| rest.starts_with(char::is_alphanumeric));
    let starts_so = |start: &&str| {
        line.split_at_checked(start.len())
            .is_some_and(|it| it.0.eq_ignore_ascii_case(start) && it.1.starts_with(['.', ' ']))
    };
    let title = forced.or(HEADINGS.iter().any(starts_so).then_some(line))?;
    let numbered = title.strip_suffix('#').and_then(|title| title.rsplit_once('#'));
    Some(Heading { title: numbered.map_or(title, |it| it.0).trim().into(), number: numbered.map(|it| it.1.into()) })
}

/// A speaker's name, whether they are out of the picture, and whether they speak over the one before.
fn character(line: &str) -> Option<(String, bool, bool)> {
    let cue = line.trim_end_matches('^').trim_end();
    let (name, extension) = cue.split_once('(').filter(|_| cue.ends_with(')')).unwrap_or((cue, ""));
    let is_capitals = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_other = name.starts_with(['!', '>', '~', '=']) || name.ends_with("TO:") || name == "FADE IN:";
    let name = without_emphasis(name.strip_prefix('@').or((is_capitals && !is_other).then_some(name))?.trim());
    let extension = extension.to_uppercase().replace('.', "");
    let is_unseen = extension.split(|letter: char| !letter.is_alphabetic()).any(|it| it == "VO");
    (!name.is_empty()).then(|| (name, is_unseen, line.ends_with('^')))
}
