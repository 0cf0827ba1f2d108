//! Fountain's stars and underscores.

/// Where one that may open some emphasis stands.
#[derive(Clone, Copy)]
struct Opening {
    part: usize,
    /// How many spaces came before it.
    spaces: usize,
    is_inside_a_word: bool,
}

/// Whether it is a letter or a digit of a script that puts spaces round its words. Those from Thai on do not.
fn is_of_a_word(side: Option<char>) -> bool {
    side.is_some_and(|it| it.is_alphanumeric() && (it < '\u{e00}' || ('\u{1e00}'..'\u{2000}').contains(&it)))
}

/// Drops `*` and `_` where they come in pairs round some text. A backslash keeps either, and otherwise stays itself.
///
/// Stars that start or end inside a word count only within that word, so `f**k that s**t` and `2*3*4` keep theirs.
/// Underscores inside a word never count.
pub(super) fn without_emphasis(line: &str) -> String {
    let (mut parts, mut open): (Vec<&str>, [Vec<Opening>; 4]) = Default::default();
    let (mut at, mut spaces) = (0, 0);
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
        spaces += usize::from(next.is_whitespace());
        if stars > 0 || next == '_' {
            let (before, after) = (line[..at].chars().next_back(), rest[length..].chars().next());
            let is_text = |side: Option<char>| side.is_some_and(|it| !it.is_whitespace());
            let may_split_a_word =
                stars > 0 && !(before.is_some_and(char::is_numeric) && after.is_some_and(char::is_numeric));
            let open = &mut open[stars];
            open.pop_if(|it| it.is_inside_a_word && it.spaces < spaces);
            let closes = |it: &mut Opening| {
                is_text(before) && (!is_of_a_word(after) || (may_split_a_word && it.spaces == spaces))
            };
            if let Some(opening) = open.pop_if(closes) {
                let end = parts.len() - 1;
                parts[opening.part] = "";
                parts[end] = "";
            } else if is_text(after) && (!is_of_a_word(before) || may_split_a_word) {
                open.push(Opening { part: parts.len() - 1, spaces, is_inside_a_word: is_of_a_word(before) });
            }
        }
        at += length;
    }
    parts.concat()
}
