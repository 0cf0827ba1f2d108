//! No edit loses a comment, even where it takes away what the comment stood beside.

use std::collections::HashMap;

use toml_parser::lexer::TokenKind;

/// Each one, and where it starts.
fn comments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let tokens = toml_parser::Source::new(text).lex().filter(|token| token.kind() == TokenKind::Comment);
    tokens.map(|token| (token.span().start(), text[token.span().start()..token.span().end()].trim_end()))
}

/// The edited text, with each comment that it has lost on a row of its own, above the first row that changed.
pub(crate) fn keeping_those_of(old: &str, mut new: String) -> String {
    let mut kept: HashMap<&str, usize> = HashMap::new();
    for (_, comment) in comments(&new) {
        *kept.entry(comment).or_default() += 1;
    }
    let mut lost = Vec::new();
    for (at, comment) in comments(old) {
        match kept.get_mut(comment) {
            Some(left @ 1..) => *left -= 1,
            _ => lost.push((at, comment)),
        }
    }
    let Some((first, _)) = lost.first() else { return new };
    let row = &old[old[..*first].rfind('\n').map_or(0, |end| end + 1)..];
    let indent = &row[..row.len() - row.trim_start().len()];
    let rows: String = lost.iter().map(|(_, comment)| format!("{indent}{comment}\n")).collect();
    let same = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    // A line end inside a text of several rows is no such token.
    let ends = toml_parser::Source::new(&new).lex().filter(|token| token.kind() == TokenKind::Newline);
    let at = ends.map(|token| token.span().end()).take_while(|end| *end <= same).last().unwrap_or(0);
    new.insert_str(at, &rows);
    new
}
