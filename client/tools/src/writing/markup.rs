//! The tags, entities and speakers' labels inside a subtitle's text.

use intercut_present::Look;

use super::subtitles::{Format, has_fraction, is_timing};

const TAGS: [&str; 11] = ["b", "i", "u", "s", "c", "v", "font", "lang", "ruby", "rt", "br"];
/// Nothing longer is taken for a tag or a label.
const LONGEST_TAG: usize = 200;
const LONGEST_LABEL: usize = 40;
/// Word processors put one beside a colon, and French always does.
const HARD_SPACE: char = '\u{a0}';

/// It shows as nothing, and keeps the text round it from being read as markup or a label. While a cue is read, the
/// second stands in its place.
pub(super) const EMPTY_TAG: &str = "<i></i>";
const GUARD: char = '\u{ffff}';

/// What one voice says in a cue.
pub(super) struct Part {
    pub(super) speaker: Option<String>,
    pub(super) look: Option<Look>,
    pub(super) text: String,
}

/// The tag that `text` starts with: its length, its name, and what follows that. Anything unknown is text.
fn tag(text: &str) -> Option<(usize, String, &str)> {
    let close = if text.starts_with("{\\") { '}' } else { text.starts_with('<').then_some('>')? };
    let inside = &text[1..text[..text.floor_char_boundary(LONGEST_TAG)].find(close)?];
    let (name, rest) = inside.split_at(inside.find(['.', ' ', '\t', HARD_SPACE]).unwrap_or(inside.len()));
    let name = name.trim_end_matches('/').to_ascii_lowercase();
    let is_time = inside.contains(':') && inside.bytes().all(|byte| byte.is_ascii_digit() || b":.".contains(&byte));
    let takes_words = ["v", "font", "lang", "br"].contains(&name.as_str());
    let is_known = TAGS.contains(&name.trim_start_matches('/')) && (takes_words || !rest.contains([' ', HARD_SPACE]));
    (close == '}' || is_time || (is_known && !inside.contains(['\n', '<']))).then_some((inside.len() + 2, name, rest))
}

/// `NAME:` in capitals, and what is said after it. A dash or `>>` may come before the name, and an aside after it.
fn label(row: &str) -> Option<(String, &str)> {
    let (head, said) = row.split_once(':').filter(|(head, _)| head.len() <= LONGEST_TAG)?;
    let said = said.strip_prefix([' ', HARD_SPACE]).or(said.is_empty().then_some(said))?;
    let head = html_escape::decode_html_entities(head);
    let head = head.trim_start_matches(['-', '–', '—', '>', ' ', HARD_SPACE]).trim_end();
    let name = head.split_once(['(', '[']).filter(|_| head.ends_with([')', ']'])).map_or(head, |it| it.0).trim_end();
    let is_name = name.chars().count() <= LONGEST_LABEL
        && name.starts_with(char::is_uppercase)
        && name.chars().all(|it| (it.is_alphanumeric() && !it.is_lowercase()) || " .'’-#&/_\u{a0}".contains(it))
        && !head.contains(GUARD);
    is_name.then(|| (name.into(), said.trim_start_matches(' ')))
}

/// A cue's text, voice by voice, and whether it had styling.
pub(super) fn read(cue: &str) -> (Vec<Part>, bool) {
    let blank = || Part { speaker: None, look: None, text: String::new() };
    let mut parts = Vec::new();
    let mut part = blank();
    let mut rest = cue;
    let (mut is_styled, mut is_ruby, mut voice_end) = (false, false, usize::MAX);
    while let Some(next) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(EMPTY_TAG) {
            part.text.push(GUARD);
            rest = after;
            continue;
        }
        let Some((length, name, details)) = tag(rest) else {
            part.text.extend((!is_ruby).then_some(next));
            rest = &rest[next.len_utf8()..];
            continue;
        };
        match (name.as_str(), details) {
            ("v", _) => {
                parts.push((std::mem::replace(&mut part, blank()), std::mem::replace(&mut voice_end, usize::MAX)));
                part.speaker = details.split_once([' ', '\t', HARD_SPACE]).map(|(_, name)| decode(name.trim()));
            }
            ("/v", _) => voice_end = part.text.len(),
            ("c", ".title") => part.look = Some(Look::Title),
            ("c", ".caption") => part.look = Some(Look::Caption),
            ("br", _) => part.text.push('\n'),
            ("rt" | "/rt" | "/ruby", _) => is_ruby = name == "rt",
            _ => is_styled |= !name.starts_with('/'),
        }
        rest = &rest[length..];
    }
    parts.push((part, voice_end));
    (parts.into_iter().flat_map(by_label).map(decoded).filter(|part| !part.text.trim().is_empty()).collect(), is_styled)
}

/// A label counts in rows that start outside the part's voice, which ends after so many bytes.
fn by_label((whole, voice_end): (Part, usize)) -> Vec<Part> {
    let mut parts = vec![Part { text: String::new(), ..whole }];
    let (mut start, mut last_label) = (0, None);
    for row in whole.text.split('\n') {
        let is_voiced = parts[0].speaker.is_some() && start < voice_end;
        start += row.len() + 1;
        let mut said = row.trim_matches([' ', '\t']);
        if let Some((name, rest)) = label(said).filter(|_| !is_voiced) {
            parts.push(Part { speaker: Some(name), look: None, text: String::new() });
            last_label = Some(said);
            said = rest;
        }
        if let Some(part) = parts.last_mut() {
            part.text.extend([said, "\n"]);
        }
    }
    // A label with nothing after it is the text.
    if let (Some(last), Some(label)) = (parts.last_mut().filter(|last| last.text.trim().is_empty()), last_label) {
        *last = Part { speaker: None, look: None, text: label.into() };
    }
    parts
}

/// Whether it is all in brackets, as a sound is.
pub(super) fn is_noise(text: &str) -> bool {
    [['(', ')'], ['[', ']']].into_iter().any(|[open, close]| {
        text.strip_prefix(open).and_then(|text| text.strip_suffix(close)).is_some_and(|inside| !inside.contains(close))
    })
}

fn decode(text: &str) -> String {
    text.trim_matches('\n').split(GUARD).map(html_escape::decode_html_entities).collect()
}

fn decoded(part: Part) -> Part {
    let speaker = part.speaker.filter(|name| !name.trim().is_empty());
    let look = part.look.or((speaker.is_none() && is_noise(part.text.trim_matches('\n'))).then_some(Look::Caption));
    Part { speaker, look, text: decode(&part.text) }
}

/// Text that [`read`] gives back as it is, and that players show as it is. Those of SRT know no entities, and those
/// of WebVTT only a few, so whatever would be misread is broken up by an empty tag.
pub(super) fn escaped(text: &str, format: Format) -> String {
    let is_vtt = format == Format::WebVtt;
    let row = |row: &str| {
        let colon = label(row).and_then(|_| row.find(':'));
        let is_like_times = is_timing(row) && has_fraction(row);
        let mut out = String::new();
        for (at, character) in row.char_indices() {
            let (before, rest) = row.split_at(at);
            let near = &rest[..rest.floor_char_boundary(LONGEST_LABEL)];
            let is_entity = || near[1..].split_once(';').is_some_and(|(name, _)| !name.contains(' '));
            let guarded_after = || format!("{character}{EMPTY_TAG}");
            let guarded_before = || format!("{EMPTY_TAG}{character}");
            out += &match character {
                '&' if is_vtt => "&amp;".into(),
                '<' if is_vtt => "&lt;".into(),
                '>' if is_vtt => "&gt;".into(),
                '&' if is_entity() => guarded_after(),
                '<' if tag(rest).is_some() => guarded_after(),
                '>' if before.ends_with("--") || (is_like_times && before.ends_with('-')) => guarded_before(),
                '{' if rest.starts_with("{\\") && is_vtt => guarded_after(),
                // A player of SRT would drop all up to the closing brace.
                '{' if rest.starts_with("{\\") => "&#123;".into(),
                ':' if colon == Some(at) => guarded_before(),
                ' ' | '\t' if rest.len() == 1 => guarded_before() + EMPTY_TAG,
                ' ' | '\t' if at == 0 => guarded_before(),
                '\r' => "&#13;".into(),
                _ => character.into(),
            };
        }
        // An empty row would end the cue.
        if out.is_empty() { EMPTY_TAG.into() } else { out }
    };
    text.split('\n').map(row).collect::<Vec<_>>().join("\n")
}

/// What comes before a speaker's words.
pub(super) fn voice(speaker: &str, format: Format) -> String {
    let capitals = format!("{}: ", speaker.to_uppercase());
    match format {
        Format::WebVtt => format!("<v {}>", html_escape::encode_text(speaker)),
        Format::Srt if label(&capitals).is_some_and(|it| it.1.is_empty()) => capitals,
        Format::Srt => format!("{}: ", escaped(speaker, format)),
    }
}
