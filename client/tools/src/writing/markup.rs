//! The tags, entities and speakers' labels inside a subtitle's text.

use intercut_present::Look;

use super::subtitles::Format;

const TAGS: [&str; 11] = ["b", "i", "u", "s", "c", "v", "font", "lang", "ruby", "rt", "br"];
/// Nothing longer is taken for a tag or a label.
const LONGEST_TAG: usize = 200;
const LONGEST_LABEL: usize = 40;
/// Word processors put one beside a colon, and French always does.
const HARD_SPACE: char = '\u{a0}';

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

/// `NAME:` in capitals, and what is said after it.
fn label(line: &str) -> Option<(&str, &str)> {
    let (name, said) = line.split_once(':')?;
    let is_name = name.len() <= LONGEST_LABEL
        && name.starts_with(char::is_uppercase)
        && name
            .chars()
            .all(|it| (it.is_alphanumeric() && !it.is_lowercase()) || " .'-".contains(it) || it == HARD_SPACE);
    let said = said.strip_prefix([' ', HARD_SPACE]).or(said.is_empty().then_some(said))?;
    is_name.then(|| (name.trim(), said.trim_start_matches(' ')))
}

/// A cue's text, voice by voice, and whether it had styling.
pub(super) fn read(cue: &str) -> (Vec<Part>, bool) {
    let blank = || Part { speaker: None, look: None, text: String::new() };
    let mut parts = Vec::new();
    let mut part = blank();
    let mut rest = cue;
    let (mut is_styled, mut is_ruby) = (false, false);
    while let Some(next) = rest.chars().next() {
        let Some((length, name, details)) = tag(rest) else {
            part.text.extend((!is_ruby).then_some(next));
            rest = &rest[next.len_utf8()..];
            continue;
        };
        match (name.as_str(), details) {
            ("v", _) => {
                parts.push(std::mem::replace(&mut part, blank()));
                part.speaker = details.split_once([' ', '\t', HARD_SPACE]).map(|(_, name)| name.trim().into());
            }
            ("c", ".title") => part.look = Some(Look::Title),
            ("c", ".caption") => part.look = Some(Look::Caption),
            ("br", _) => part.text.push('\n'),
            ("rt" | "/rt" | "/ruby", _) => is_ruby = name == "rt",
            _ => is_styled |= !name.starts_with('/') && !rest.starts_with("<i></i>"),
        }
        rest = &rest[length..];
    }
    parts.push(part);
    (parts.into_iter().flat_map(by_label).map(decoded).filter(|part| !part.text.trim().is_empty()).collect(), is_styled)
}

fn by_label(whole: Part) -> Vec<Part> {
    let mut parts = vec![Part { text: String::new(), ..whole }];
    let has_voice = parts[0].speaker.is_some();
    for line in whole.text.lines().map(|line| line.trim_matches([' ', '\t'])) {
        let labelled = label(line.strip_prefix("- ").unwrap_or(line)).filter(|_| !has_voice);
        parts.extend(labelled.map(|(name, _)| Part { speaker: Some(name.into()), look: None, text: String::new() }));
        if let Some(part) = parts.last_mut() {
            part.text.extend([labelled.map_or(line, |it| it.1), "\n"]);
        }
    }
    // A label with nothing after it is the text.
    if let [.., last] = &mut parts[..]
        && !has_voice
        && last.text.trim().is_empty()
    {
        last.text = last.speaker.take().map(|name| name + ":").unwrap_or_default();
    }
    parts
}

/// Whether it is all in brackets, as a sound is.
pub(super) fn is_noise(text: &str) -> bool {
    [['(', ')'], ['[', ']']].into_iter().any(|[open, close]| {
        text.strip_prefix(open).and_then(|text| text.strip_suffix(close)).is_some_and(|inside| !inside.contains(close))
    })
}

fn decoded(part: Part) -> Part {
    let decode = |text: &str| html_escape::decode_html_entities(text.trim_matches('\n')).into_owned();
    let speaker = part.speaker.as_deref().map(decode).filter(|name| !name.trim().is_empty());
    let look = part.look.or((speaker.is_none() && is_noise(part.text.trim_matches('\n'))).then_some(Look::Caption));
    Part { speaker, look, text: decode(&part.text) }
}

/// Text that [`read`] gives back as it is. Many players of SRT know no entities, so it gets as few as will do.
pub(super) fn escaped(text: &str, format: Format) -> String {
    let line = |line: &str| {
        let colon = label(line.strip_prefix("- ").unwrap_or(line)).and_then(|_| line.find(':'));
        let mut out = String::new();
        for (at, character) in line.char_indices() {
            let (rest, is_strict) = (&line[at..], format == Format::WebVtt);
            let is_entity = || rest[1..].split_once(';').is_some_and(|(name, _)| !name.contains(' '));
            match character {
                '&' if is_strict || is_entity() => out += "&amp;",
                '<' if is_strict || tag(rest).is_some() => out += "&lt;",
                '>' if is_strict || line[..at].ends_with("--") => out += "&gt;",
                '{' if rest.starts_with("{\\") => out += "&#123;",
                ':' if colon == Some(at) => out += "&#58;",
                ' ' | '\t' if at == 0 || rest.len() == 1 => out += &format!("&#{};", u32::from(character)),
                '\r' => out += "&#13;",
                _ => out.push(character),
            }
        }
        // An empty line would end the cue.
        if out.is_empty() { "<i></i>".into() } else { out }
    };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// A speaker's name as a label, if it can be one.
pub(super) fn as_label(speaker: &str) -> Option<String> {
    Some(format!("{}: ", speaker.to_uppercase())).filter(|text| label(text).is_some_and(|it| it.1.is_empty()))
}
