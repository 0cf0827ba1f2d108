//! Fountain screenplays.

use std::time::Duration;

use intercut_present::read::Names;

use super::{Draft, Remark, pacing};

const TAIL: Duration = Duration::from_millis(500);
const HEADINGS: [&str; 8] = ["INT./EXT", "INT/EXT", "I./E", "I/E", "INT", "EXT", "EST", "EXT/INT"];

pub(crate) struct Screenplay {
    /// Each with the number of its first line.
    elements: Vec<(usize, Element)>,
}

pub(crate) struct Heading {
    pub(crate) title: String,
    /// What stands between two `#` at its end.
    pub(crate) number: Option<String>,
}

enum Element {
    Heading(Heading),
    Speech { speaker: String, is_unseen: bool, is_dual: bool, text: String },
    Other(&'static str),
}

impl Screenplay {
    pub(crate) fn parse(text: &str) -> Result<Self, Remark> {
        let mut elements = Vec::new();
        let lines = without_asides(text, &mut elements)?;
        // Two spaces on a line of their own keep a speech going.
        let blocks = lines.split(|(_, line)| line.trim().is_empty() && !line.starts_with("  "));
        for (index, mut block) in blocks.filter(|block| !block.is_empty()).enumerate() {
            let key = block[0].1.split_once(':').map(|(key, _)| key.trim().to_lowercase()).unwrap_or_default();
            let is_title_page = ["title", "credit", "author", "authors", "source", "draft date", "contact", "notes"];
            if index == 0 && is_title_page.contains(&key.as_str()) {
                elements.push((block[0].0, Element::Other("title page")));
                continue;
            }
            while !block.is_empty() {
                block = read_block(block, &mut elements);
            }
        }
        elements.sort_by_key(|element| element.0);
        Ok(Self { elements })
    }

    pub(crate) fn headings(&self) -> impl Iterator<Item = &Heading> {
        self.elements.iter().filter_map(|(_, it)| if let Element::Heading(heading) = it { Some(heading) } else { None })
    }

    /// The whole of it, or what is under the heading of this index.
    pub(crate) fn draft(&self, only: Option<usize>) -> Draft {
        let mut draft = Draft { tail: TAIL, ..Draft::default() };
        let mut speakers = Names::new();
        let mut seen = Names::new();
        let mut headings = 0;
        for (line, element) in &self.elements {
            headings += usize::from(matches!(element, Element::Heading(_)));
            match element {
                Element::Speech { .. } if only.is_some_and(|only| only + 1 != headings) => draft.leave_out("speech"),
                _ if only.is_some_and(|only| only + 1 != headings) => {}
                Element::Heading(_) => draft.leave_out("scene heading"),
                Element::Other(what) => draft.leave_out(what),
                Element::Speech { speaker, is_unseen, is_dual, text } => {
                    let index = speakers.insert(speaker);
                    let speaker = &speakers.spellings()[index];
                    pacing::add(&mut draft.cues, speaker, text);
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
        Draft { cast: seen.spellings().to_vec(), ..draft }
    }
}

/// The numbered lines, without boneyards and notes. A line that held nothing else is gone, and so parts no block.
fn without_asides(text: &str, elements: &mut Vec<(usize, Element)>) -> Result<Vec<(usize, String)>, Remark> {
    const ASIDES: [(&str, &str, &str); 2] = [("/*", "*/", "boneyard"), ("[[", "]]", "note")];
    let (mut lines, mut open) = (Vec::new(), None);
    for (line, number) in text.lines().zip(1..) {
        let mut kept = String::new();
        let mut rest = line;
        let mut had_aside = open.is_some();
        while let Some(next) = rest.chars().next() {
            let opens = ASIDES.into_iter().find(|it| rest.starts_with(it.0));
            let closes = open.map(|(_, it)| it);
            let taken = match (closes, opens) {
                (Some((_, close, _)), _) if rest.starts_with(close) => open.take().map_or(0, |_| 2),
                (Some(_), _) => next.len_utf8(),
                (None, Some(aside)) => {
                    open = Some((number, aside));
                    had_aside = true;
                    elements.push((number, Element::Other(aside.2)));
                    // The space on one side of it is enough.
                    kept.truncate(kept.strip_suffix(' ').unwrap_or(&kept).len());
                    2
                }
                (None, None) => {
                    let length = if rest.starts_with("\\*") { 2 } else { next.len_utf8() };
                    kept += &rest[..length];
                    length
                }
            };
            rest = &rest[taken..];
        }
        if !(had_aside && kept.trim().is_empty()) {
            lines.push((number, kept));
        }
    }
    match open {
        Some((line, (start, close, what))) => Err(Remark {
            line,
            message: format!("the {what} that `{start}` opens here is never closed with `{close}`"),
        }),
        None => Ok(lines),
    }
}

/// Reads the start of a block, and gives the rest.
fn read_block<'a>(mut block: &'a [(usize, String)], elements: &mut Vec<(usize, Element)>) -> &'a [(usize, String)] {
    // Writers leave spaces on empty lines, and leave out the empty line under a heading.
    while let [(number, first), rest @ ..] = block {
        let first = first.trim();
        if let Some(heading) = heading(first) {
            elements.push((*number, Element::Heading(heading)));
        } else if let Some(what) = outline(first) {
            elements.push((*number, Element::Other(what)));
        } else if !first.is_empty() {
            break;
        }
        block = rest;
    }
    let [(number, first), rest @ ..] = block else { return block };
    let is_blank = |line: &(usize, String)| line.1.trim().is_empty();
    let cue = rest.first().filter(|next| !is_blank(next)).and_then(|_| character(first.trim()));
    // After a line of spaces, a name with something under it starts another speech.
    let starts_anew = |three: &[(usize, String)]| {
        is_blank(&three[0]) && !is_blank(&three[2]) && character(three[1].1.trim()).is_some_and(|it| is_name(&it.0))
    };
    let (rest, later) = rest.split_at(rest.windows(3).position(starts_anew).unwrap_or(rest.len()));
    if let Some((speaker, is_unseen, is_dual)) = cue {
        let mut text = String::new();
        for (number, line) in rest.iter().map(|(number, line)| (*number, line.trim())) {
            if line.starts_with('(') && line.ends_with(')') && line.matches(')').count() == 1 {
                elements.push((number, Element::Other("parenthetical")));
            } else {
                text += &without_emphasis(line.strip_prefix('~').unwrap_or(line).trim());
            }
            text.push('\n');
        }
        elements.push((*number, Element::Speech { speaker, is_unseen, is_dual, text }));
    } else {
        let lines = block[..=rest.len()].iter().filter(|line| !is_blank(line));
        elements.extend(lines.map(|(number, line)| (*number, Element::Other(unspoken(line.trim())))));
    }
    later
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

/// Drops `*` and `_` where they come in pairs round some text. A backslash keeps either, and otherwise stays itself.
fn without_emphasis(line: &str) -> String {
    let (mut parts, mut open): (Vec<&str>, [Vec<usize>; 4]) = Default::default();
    let mut at = 0;
    while let Some(next) = line[at..].chars().next() {
        let rest = &line[at..];
        if rest.starts_with("\\*") || rest.starts_with("\\_") {
            parts.push(&rest[1..2]);
            at += 2;
            continue;
        }
        let stars = rest.bytes().take(3).take_while(|byte| *byte == b'*').count();
        let length = stars.max(next.len_utf8());
        parts.push(&rest[..length]);
        if stars > 0 || next == '_' {
            let before = line[..at].chars().next_back();
            let after = rest[length..].chars().next();
            let is_text = |side: Option<char>| side.is_some_and(|it| !it.is_whitespace());
            let is_word = |side: Option<char>| side.is_some_and(char::is_alphanumeric);
            if let Some(start) = open[stars].pop_if(|_| is_text(before) && !is_word(after)) {
                let end = parts.len() - 1;
                parts[start] = "";
                parts[end] = "";
            } else if is_text(after) && !is_word(before) {
                open[stars].push(parts.len() - 1);
            }
        }
        at += length;
    }
    parts.concat()
}
