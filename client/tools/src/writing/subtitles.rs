//! SRT and WebVTT.

use std::fmt::Write;
use std::time::Duration;

use intercut_present::read::Names;
use intercut_present::{Line, Look};

use super::{Cue, Draft, Remark, look_name, markup, seconds};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Srt,
    WebVtt,
}

/// A cue as the file has it.
struct Block<'a> {
    line: usize,
    id: Option<&'a str>,
    span: [Duration; 2],
    text: Vec<&'a str>,
}

/// `[hours:]minutes:seconds[,fraction]`, with a point as good as the comma.
fn time(text: &str) -> Option<Duration> {
    let (whole, fraction) = text.split_once([',', '.']).unwrap_or((text, "0"));
    let is_number = |digits: &str| (1..=9).contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_digit());
    let number = |digits: &str| digits.parse::<u64>().ok().filter(|_| is_number(digits));
    let whole = match whole.split(':').map(number).collect::<Option<Vec<_>>>()?[..] {
        [hours, minutes @ 0..60, seconds @ 0..60] => (hours * 60 + minutes) * 60 + seconds,
        [minutes, seconds @ 0..60] => minutes * 60 + seconds,
        _ => return None,
    };
    let scale = 10u64.checked_pow(fraction.len() as u32)?;
    Some(Duration::from_millis(whole * 1000 + (number(fraction)? * 1000 + scale / 2) / scale))
}

/// Whether a line is meant as a cue's times, even if they are wrong.
pub(crate) fn is_timing(line: &str) -> bool {
    let start = line.split_once("->").map_or("", |it| it.0.trim_end_matches(['-', ' ', '\t']).trim());
    start.matches(':').count() > 0
        && start.trim_start_matches('-').starts_with(|it: char| it.is_ascii_digit())
        && !start.contains(' ')
}

/// Whether such a line's first time has a part of a second. A time of day in someone's words has none.
pub(crate) fn has_fraction(line: &str) -> bool {
    line.split_once("->").is_some_and(|(start, _)| start.contains([',', '.']))
}

/// What a block of WebVTT that starts with this line is, if it is not meant to be a cue.
fn aside(line: &str) -> Option<&'static str> {
    match line.split([' ', '\t', ':']).next()? {
        "NOTE" => Some("note"),
        "STYLE" => Some("style block"),
        "REGION" | "Region" => Some("region block"),
        _ => None,
    }
}

/// Whether a cue goes on with these lines, after one of only spaces. In WebVTT that ends no cue, but people leave such
/// lines between cues too.
fn goes_on(lines: &[&str]) -> bool {
    let spaces = lines.iter().take(8).take_while(|line| !line.is_empty() && line.trim().is_empty()).count();
    let [next, after] = [0, 1].map(|index| lines.get(spaces + index).map_or("", |line| line.trim()));
    !next.is_empty() && aside(next).is_none() && ![next, after].into_iter().any(|it| is_timing(it) && has_fraction(it))
}

fn span(line: &str) -> Option<[Duration; 2]> {
    let (start, end) = line.split_once("-->")?;
    Some([time(start.trim())?, time(end.split_whitespace().next()?)?])
}

fn blocks<'a>(text: &'a str, format: Format, draft: &mut Draft) -> Result<Vec<Block<'a>>, Remark> {
    let lines: Vec<_> = text.lines().collect();
    let (mut blocks, mut is_open, mut is_aside): (Vec<Block<'_>>, _, _) = (Vec::new(), false, false);
    for (index, line) in lines.iter().enumerate() {
        let line = line.trim_matches([' ', '\t', '\u{feff}']);
        let number = index + 1;
        let starts_block = index == 0 || lines[index - 1].trim().is_empty();
        let is_numeral = line.bytes().all(|byte| byte.is_ascii_digit());
        // Inside a cue or a note, only what can be nothing else is taken for times.
        let is_times = |line: &str, is_in_cue: bool, is_in_aside: bool| {
            is_timing(line)
                && (has_fraction(line) || !(is_in_cue || is_in_aside))
                && (span(line).is_some() || !is_in_aside)
        };
        let comes_before_times =
            lines.get(index + 1).is_some_and(|next| is_times(next, is_open, is_aside || aside(line).is_some()));
        let is_header = format == Format::WebVtt && line.starts_with("WEBVTT");
        if line.is_empty() {
            is_open &= format == Format::WebVtt && !lines[index].is_empty() && goes_on(&lines[index + 1..]);
            is_aside = false;
        } else if is_times(line, is_open, is_aside) {
            let message = "these are not a cue's times. Write them as 00:01:02,500 --> 00:01:04,000".into();
            let span = span(line).ok_or(Remark { line: number, message })?;
            let before = index.checked_sub(1).map(|before| lines[before].trim());
            let id =
                before.filter(|id| format == Format::WebVtt && !is_open && !is_aside && id.parse::<u64>().is_err());
            blocks.push(Block { line: number, id: id.filter(|id| !id.is_empty()), span, text: Vec::new() });
            is_open = true;
            is_aside = false;
        } else if comes_before_times && !is_header && (is_numeral || (starts_block && format == Format::WebVtt)) {
            is_open = false;
        } else if is_aside || is_header {
            is_aside = true;
        } else if let Some(block) = blocks.last_mut().filter(|_| is_open || format == Format::Srt) {
            if !is_open {
                draft.warn(number, "this text has no times of its own, so it is added to the cue above");
            }
            block.text.push(line);
            is_open = true;
        } else {
            let what = aside(line).unwrap_or("untimed block");
            // What follows a style's empty line is more of the style.
            if what == "untimed block" && !(blocks.is_empty() && draft.left_out.contains_key("style block")) {
                draft.warn(number, "this text has no times, so it is left out");
            }
            draft.leave_out(what);
            is_aside = true;
        }
    }
    Ok(blocks)
}

/// The cues that start from `from` and before `until`, with their times counted from `from`.
pub(crate) fn read(text: &str, format: Format, [from, until]: [Duration; 2]) -> Result<Draft, Remark> {
    let mut draft = Draft::default();
    let blocks = blocks(text, format, &mut draft)?;
    if let Some(pair) = blocks.windows(2).find(|pair| pair[1].span[0] < pair[0].span[0]) {
        draft.warn(pair[1].line, "this cue starts before the one above it. The cues are put in order");
    }
    let mut cues = Vec::new();
    for Block { line, id, span: [start, mut end], text } in blocks {
        let (parts, is_styled) = markup::read(&text.join("\n"));
        if parts.is_empty() || !(from..until).contains(&start) {
            draft.leave_out(if parts.is_empty() { "empty cue" } else { "cue" });
            continue;
        }
        if is_styled {
            draft.leave_out("text style");
        }
        if end <= start {
            draft.warn(line, "this cue does not end after it starts, so it is held for its reading time");
            end = start + Duration::from_millis(Line::reading_time(&parts[0].text).as_millis() as u64);
        }
        for (part, index) in parts.into_iter().zip(0..) {
            let look = part.look.unwrap_or(Look::Dialogue);
            let id = id.filter(|_| index == 0).map(String::from);
            let (at, until) = (start - from, end.min(until) - from);
            cues.push((line, Cue { speaker: part.speaker, look, id, ..Cue::new([at, until], part.text) }));
        }
    }
    cues.sort_by_key(|(_, cue)| cue.at);
    disentangle(&mut cues, &mut draft);
    draft.warnings.sort_by_key(|warning| warning.line);
    Ok(Draft { cues: cues.into_iter().map(|(_, cue)| cue).collect(), ..draft })
}

/// A scene shows one line at a time. Cues that start together share their time, and any other is cut short by the next.
fn disentangle(cues: &mut [(usize, Cue)], draft: &mut Draft) {
    const INSTANT: Duration = Duration::from_millis(1);
    let (mut first, mut free) = (0, Duration::ZERO);
    while let Some((line, Cue { at, .. })) = cues.get(first).cloned() {
        let count = cues[first..].iter().take_while(|other| other.1.at == at).count();
        let (together, later) = cues[first..].split_at_mut(count);
        let mut end = together.iter().map(|(_, cue)| cue.until).max().unwrap_or(at);
        if let Some((_, next)) = later.first().filter(|next| next.1.at < end) {
            let by = seconds(end - next.at);
            draft.warn(line, format!("this cue overlaps the next by {by} s, so its end is trimmed"));
            end = next.at;
        }
        if let Some((other, _)) = together.iter().find(|other| other.0 != line) {
            draft.warn(*other, "this cue overlaps another from its start, so they take turns");
        }
        let moment = |part: usize| at + INSTANT * ((end - at).as_millis() * part as u128 / count as u128) as u32;
        for (part, (_, cue)) in together.iter_mut().enumerate() {
            cue.at = moment(part).max(free);
            cue.until = if count == 1 { end } else { moment(part + 1) }.max(cue.at + INSTANT);
            free = cue.until;
        }
        first += count;
    }
}

pub(crate) fn write(cues: &[Cue], format: Format) -> String {
    let clock = |time: Duration| {
        let whole = time.as_secs();
        let point = if format == Format::Srt { ',' } else { '.' };
        format!("{:02}:{:02}:{:02}{point}{:03}", whole / 3600, whole / 60 % 60, whole % 60, time.subsec_millis())
    };
    let mut out = String::from(if format == Format::WebVtt { "WEBVTT\n\n" } else { "" });
    for (cue, number) in cues.iter().zip(1..) {
        let mut text = markup::escaped(&cue.text, format);
        if cue.look == Look::Dialogue && cue.speaker.is_none() && markup::is_noise(&text) {
            text.insert_str(0, markup::EMPTY_TAG);
        }
        let mut id = None;
        if format == Format::WebVtt {
            id = cue.id.clone().filter(|id| !id.contains("->"));
            text = look_name(cue.look).map_or(text.clone(), |class| format!("<c.{class}>{text}</c>"));
        }
        let voice = cue.speaker.as_deref().map_or(String::new(), |name| markup::voice(name, format));
        let id = id.unwrap_or(number.to_string());
        let _ = write!(out, "{id}\n{} --> {}\n{voice}{text}\n\n", clock(cue.at), clock(cue.until));
    }
    out
}

/// What [`read`] would not give back of a cue, other than the case of its speaker and what the format has no place for.
pub(crate) fn losses(cue: &Cue, format: Format) -> Vec<String> {
    let draft = read(&write(std::slice::from_ref(cue), format), format, [Duration::ZERO, Duration::MAX]);
    let back = draft.ok().and_then(|draft| draft.cues.into_iter().next());
    let mut losses = Vec::new();
    if let Some(speaker) = &cue.speaker {
        let names: Names = back.iter().filter_map(|back| back.speaker.as_ref()).collect();
        losses.extend(names.find(speaker).is_none().then(|| format!("the speaker `{speaker}`")));
    }
    if let Some(id) = cue.id.as_ref().filter(|_| format == Format::WebVtt) {
        losses.extend(back.is_none_or(|back| back.id != cue.id).then(|| format!("the id `{id}`")));
    }
    losses
}
