//! Writes a text the way that its file was written: the same encoding, byte-order mark and line ends.

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

/// `text` has plain line ends, and `old` is the file as it is.
pub(super) fn encode_like(old: &[u8], text: &str) -> Vec<u8> {
    let encoding = match old {
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Encoding::Utf16 { is_big_endian: false },
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Encoding::Utf16 { is_big_endian: true },
        _ => Encoding::Utf8,
    };
    match encoding {
        Encoding::Utf8 => with_ends_of(&String::from_utf8_lossy(old), text).into_bytes(),
        Encoding::Utf16 { is_big_endian } => {
            let swapped = |unit: u16| if is_big_endian { unit.swap_bytes() } else { unit };
            let units: Vec<_> = old.as_chunks().0.iter().map(|pair| swapped(u16::from_le_bytes(*pair))).collect();
            let text = with_ends_of(&String::from_utf16_lossy(&units), text);
            text.encode_utf16().flat_map(|unit| swapped(unit).to_le_bytes()).collect()
        }
    }
}

/// Each line, and its end.
fn lines(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let (end, rest) = rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        lines.push((line, end));
        text = rest;
    }
    lines
}

/// Lines before and after the change keep their own ends, even in a file that mixes them.
fn with_ends_of(old: &str, text: &str) -> String {
    let body = old.trim_start_matches('\u{feff}');
    let mut out = old[..old.len() - body.len()].to_owned();
    let before = lines(body);
    let after = lines(text);
    let same_at_end = before.iter().rev().zip(after.iter().rev()).take_while(|(a, b)| a.0 == b.0).count();
    let usual = before.iter().map(|line| line.1).find(|end| !end.is_empty()).unwrap_or("\n");
    for (index, (line, end)) in after.iter().enumerate() {
        let from_end = after.len() - index;
        let own = before.get(if from_end <= same_at_end { before.len() - from_end } else { index });
        let own = own.map(|line| line.1).filter(|end| !end.is_empty());
        out.extend([*line, if end.is_empty() { "" } else { own.unwrap_or(usual) }]);
    }
    out
}
