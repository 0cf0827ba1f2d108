//! Takes the notes and the boneyards out of a screenplay.

use super::Remark;

#[derive(Clone, Copy, PartialEq)]
enum Aside {
    Boneyard,
    Note,
}

impl Aside {
    fn marks(self) -> [&'static str; 2] {
        if self == Self::Note { ["[[", "]]"] } else { ["/*", "*/"] }
    }
}

pub(super) struct Row {
    /// In the file, from 1.
    pub(super) number: usize,
    pub(super) text: String,
    /// Whether an aside of several rows came just before, and may have taken an empty one with it.
    pub(super) follows_a_cut: bool,
}

#[derive(Default)]
pub(super) struct Stripped {
    /// A row that held nothing but an aside is gone, and so parts no block.
    pub(super) rows: Vec<Row>,
    /// Each aside's row and kind.
    pub(super) asides: Vec<(usize, &'static str)>,
    pub(super) warnings: Vec<Remark>,
}

pub(super) fn strip(text: &str) -> Result<Stripped, Remark> {
    let mut out = Stripped::default();
    let (mut open, mut follows_a_cut) = (None::<(usize, Aside)>, false);
    for (line, number) in text.lines().chain([""]).zip(1..) {
        // Two spaces on a row of their own keep a note going.
        let is_empty = line.trim().is_empty() && !line.starts_with("  ");
        if let Some((line, _)) = open.take_if(|(_, aside)| *aside == Aside::Note && is_empty) {
            let message = "the note that `[[` opens here is never closed with `]]`, so it runs to the next empty line";
            out.warnings.push(Remark { line, message: message.into() });
        }
        follows_a_cut |= open.is_some();
        let (mut kept, mut rest, mut had_aside) = (String::new(), line, open.is_some());
        while let Some(next) = rest.chars().next() {
            let opens = [Aside::Boneyard, Aside::Note].into_iter().find(|it| rest.starts_with(it.marks()[0]));
            let taken = match (open, opens) {
                (Some((_, aside)), _) if rest.starts_with(aside.marks()[1]) => {
                    open = None;
                    2
                }
                (Some(_), _) => next.len_utf8(),
                (None, Some(aside)) => {
                    open = Some((number, aside));
                    had_aside = true;
                    out.asides.push((number, if aside == Aside::Note { "note" } else { "boneyard" }));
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
            out.rows.push(Row { number, text: kept, follows_a_cut: std::mem::take(&mut follows_a_cut) });
        }
    }
    match open {
        Some((line, _)) => {
            Err(Remark { line, message: "the boneyard that `/*` opens here is never closed with `*/`".into() })
        }
        None => Ok(out),
    }
}
