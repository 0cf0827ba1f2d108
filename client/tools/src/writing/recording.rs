//! The script for a recording session, and the name that each line's recording should have.

use std::collections::HashSet;

use intercut_present::{Line, Scene};

const COLUMNS: [&str; 10] = ["scene", "id", "speaker", "listener", "mood", "before", "text", "time", "seconds", "file"];
/// A line with no `id` is named for so many letters of its text at most.
const LONGEST_START: usize = 24;

/// In lower case, with a dash for whatever a file's name should not have.
fn slug(text: &str) -> String {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let is_left_out =
        |letter: char| letter.is_whitespace() || (letter != '_' && letter.is_ascii() && !letter.is_alphanumeric());
    text.split(is_left_out).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// For each of a scene's lines in the source language, its `id`, or else its speaker and its first words. Those stay
/// the same when lines are added or moved, which a number would not.
pub(crate) fn ids(scene: &Scene) -> Vec<String> {
    let mut taken = HashSet::new();
    let id = |line: &Line| {
        let words: Vec<_> = line.text().split_whitespace().take(4).collect();
        let start: String = words.join(" ").chars().take(LONGEST_START).collect();
        let stem =
            line.id().map_or_else(|| slug(&format!("{} {start}", line.speaker().unwrap_or_default())), String::from);
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        [stem.clone()].into_iter().chain(numbered).find(|id| taken.insert(slug(id))).unwrap_or_default()
    };
    scene.lines().iter().map(id).collect()
}

/// The name of the recording of a line that has no `voice`, without its extension.
pub(crate) fn file_stem(scene: &Scene, id: &str) -> String {
    slug(&format!("{} {id}", scene.id()))
}

/// A spreadsheet would take it for a formula without the mark.
fn as_text(cell: &str) -> String {
    let is_risky =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    format!("{}{cell}", if is_risky { "'" } else { "" })
}

/// Each scene is given as it is written, and as it is to be spoken. `folder` is that of a dubbed language.
pub(crate) fn script<'a>(
    scenes: impl Iterator<Item = (&'a Scene, &'a Scene)>,
    folder: Option<&str>,
) -> Result<(String, usize), csv::Error> {
    let (mut bytes, mut count) = (Vec::new(), 0);
    let mut sheet = csv::Writer::from_writer(&mut bytes);
    sheet.write_record(COLUMNS)?;
    for (written, spoken) in scenes {
        for (index, (line, id)) in spoken.lines().iter().zip(ids(written)).enumerate() {
            let before = spoken.lines()[..index].iter().rfind(|other| other.at() < line.at());
            let file = line.voice().map_or_else(|| file_stem(written, &id) + ".wav", String::from);
            let [time, seconds] =
                [line.at(), line.until() - line.at()].map(|time| format!("{:.2}", time.as_secs_f64()));
            let file = folder.map_or(file.clone(), |folder| format!("{folder}/{file}"));
            let [speaker, listener, mood, before] =
                [line.speaker(), line.listener(), line.mood(), before.map(Line::text)].map(Option::unwrap_or_default);
            let cells = [written.id(), &id, speaker, listener, mood, before, line.text(), &time, &seconds, &file];
            sheet.write_record(cells.map(as_text))?;
            count += 1;
        }
    }
    sheet.flush()?;
    drop(sheet);
    // Without the mark, Excel takes it for the system's own encoding.
    let mark = if bytes.is_ascii() { "" } else { "\u{feff}" };
    Ok((format!("{mark}{}", String::from_utf8_lossy(&bytes)), count))
}
