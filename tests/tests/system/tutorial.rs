//! `docs/tutorial.md`, followed to the letter.

use std::fs;

use intercut_tests::author::Author;
use intercut_tests::process::{intercut, words};
use intercut_tests::{assert_says, csv_rows, fill_po, in_workspace, write_tone};

#[test]
fn the_tutorial_leads_from_an_empty_file_to_a_voiced_mission_with_two_endings() {
    let (page, folder) = (fs::read_to_string(in_workspace("docs/tutorial.md")).unwrap(), tempfile::tempdir().unwrap());
    let (folder, mut commands) = (folder.path(), 0);
    let map = folder.join("mission.toml");
    for block in page.split("```").skip(1).step_by(2) {
        if let Some(text) = block.strip_prefix("toml") {
            fs::write(&map, fs::read_to_string(&map).unwrap_or_default() + text).unwrap();
            continue;
        }
        for row in block.lines().skip(1) {
            // A remark is what the command should say.
            let (line, remark) =
                row.strip_prefix("intercut ").map(|it| it.split_once('#').unwrap_or((it, ""))).unwrap();
            let mut line = words(line);
            match line[0] {
                "edit" => {
                    assert!(Author::open(&map).sees("No errors, 0 warnings"));
                    continue;
                }
                // This needs a graphics adapter, and the same frames are filmed without.
                "render" => line = [&["track"], &line[1..4]].concat(),
                "demo" => line.extend(words("--headless --speed 20 --skip-after 9999")),
                "fit" => {
                    let rows = ["lines.csv", "lines-de.csv"].into_iter().flat_map(|name| csv_rows(&folder.join(name)));
                    for row in rows {
                        write_tone(&folder.join("voices").join(&row["file"]), row["text"].len() as f64 / 12.0);
                    }
                }
                _ => {}
            }
            let out = intercut(folder, &line).ends_with(0).out;
            assert_says(&out, &remark.trim().split(", ").collect::<Vec<_>>());
            if line.contains(&"de.po") {
                fill_po(&folder.join("de.po"), |text| format!("Ach ja, {text}"));
            }
            commands += 1;
        }
    }
    assert_eq!((commands, fs::read_to_string(map).unwrap().matches("voice = ").count()), (13, 9));
}
