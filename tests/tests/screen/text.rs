//! Text in other scripts, beside Pango's layout of the same.

use std::fs;
use std::path::Path;
use std::process::Command;

use intercut_tests::fault;
use intercut_tests::process::{intercut, words};
use intercut_tools::overlay::Canvas;
use serde_json::Value;
use tempfile::tempdir;

use crate::desktop::tool;

const LINES: [(&str, &str); 7] = [
    ("he", "אחת שתיים שלוש! השער (המזרחי) עולה 50 מטבעות, אמר Grask."),
    ("ar", "قال Hilde إن البوابة تكلف 120 قطعة ذهبية اليوم، فهل ندفع؟"),
    ("th", "พี่ตั้งค่ายที่นี่ น้ำขึ้นเมื่อคืนนี้ เราต้องไปก่อนเช้า"),
    ("hi", "पूर्वी द्वार पर पिशाचों ने क़ब्ज़ा कर लिया है। क्या हम शुल्क दें?"),
    ("ja", "「門はゴブリンに奪われた」と、伝令は言った。ちょっと待って、今行く！"),
    ("zh", "“东门被哥布林占领了，”信使说。我们要付五十个金币吗？"),
    ("fr", "Pourquoi as-tu laissé la porte du grand moulin ouverte toute la nuit ? Réponds : vite !"),
];

/// Each row's runs from left to right, as their bytes and whether they run from the right.
fn our_rows(
    context: &egui::Context,
    language: &str,
    text: &str,
    width: f32,
) -> Vec<Vec<(std::ops::Range<usize>, bool)>> {
    let mut rows = Vec::new();
    let mut output = context.run_ui(Default::default(), |ui| {
        let mut canvas = Canvas::new(ui.painter(), ui.max_rect()).in_language(Some(language));
        canvas.unit = 1.0;
        rows = canvas.paragraphs(text, 30.0, width).runs();
    });
    output.textures_delta.clear();
    rows
}

fn pango(folder: &Path, language: &str, text: &str) -> Value {
    let mut view = Command::new("pango-view");
    view.current_dir(folder)
        .args(words("-q -o pango.png --serialize-to pango.json --language"))
        .args([language, "--text", text]);
    tool(&mut view);
    serde_json::from_str::<Value>(&fs::read_to_string(folder.join("pango.json")).unwrap()).unwrap()["output"].take()
}

/// The characters as they stand from left to right.
fn in_order(text: &str, runs: impl Iterator<Item = (std::ops::Range<usize>, bool)>) -> String {
    runs.map(|(bytes, is_rtl)| if is_rtl { text[bytes].chars().rev().collect() } else { text[bytes].to_owned() })
        .collect()
}

#[test]
#[ignore = "needs pango-view and the Noto fonts"]
fn lines_have_the_order_and_the_breaks_that_pango_gives() {
    let (folder, context) = (tempdir().unwrap(), egui::Context::default());
    for (language, text) in LINES {
        let reference = pango(folder.path(), language, text);
        let runs = reference["lines"][0]["runs"].as_array().unwrap().iter().map(|run| {
            let [offset, length, level] =
                ["offset", "length", "bidi-level"].map(|key| run[key].as_u64().unwrap() as usize);
            (offset..offset + length, level % 2 == 1)
        });
        assert_eq!(
            in_order(text, our_rows(&context, language, text, 9000.0).remove(0).into_iter()),
            in_order(text, runs)
        );

        let attributes = text.char_indices().zip(reference["log-attrs"].as_array().unwrap());
        let allowed: Vec<_> =
            attributes.filter(|(_, it)| it["line-break"] == true).map(|((byte, _), _)| byte).collect();
        let mut breaks = std::collections::BTreeSet::new();
        for width in (200..1200).step_by(7) {
            let rows = our_rows(&context, language, text, width as f32);
            breaks.extend(rows[1..].iter().map(|row| row.iter().map(|run| run.0.start).min().unwrap()));
        }
        let odd: Vec<_> =
            breaks.iter().filter(|byte| !allowed.contains(byte)).map(|byte| text.split_at(*byte)).collect();
        assert!(
            breaks.len() >= 5 && odd.is_empty(),
            "{language} has {} breaks, and Pango has none at {odd:?}",
            breaks.len()
        );
    }
}

#[test]
fn no_row_starts_with_a_french_question_mark() {
    let map = intercut_client::load_map(fault("french-question-mark-starts-a-row")).unwrap();
    let (context, text) = (egui::Context::default(), map.scenes().get("talk").unwrap().lines()[0].text());
    let rows = (150..1100).step_by(3).flat_map(|width| our_rows(&context, "fr", text, width as f32));
    let starts: Vec<_> = rows.map(|row| &text[row[0].0.start..]).collect();
    assert!(starts.contains(&"nuit ? Réponds.") && !starts.contains(&"? Réponds."));
}

#[test]
#[ignore = "needs the Noto fonts"]
fn in_a_right_to_left_language_a_line_that_starts_with_a_latin_name_still_runs_from_the_right() {
    let (context, text) = (egui::Context::default(), "Hilde وصلت!");
    assert_eq!(in_order(text, our_rows(&context, "ar", text, 900.0).remove(0).into_iter()), "!تلصو Hilde");
}

/// The box round the pale pixels in the lower part of a still: left, top, right and bottom.
fn ink(folder: &Path, map: &str, time: f32) -> [u32; 4] {
    fs::write(folder.join("map.toml"), map).unwrap();
    intercut(folder, words(&format!("render map.toml --time {time} --size 1280x720 --out still.png"))).ends_with(0);
    let still = image::open(folder.join("still.png")).unwrap().into_rgb8();
    let pale = still.enumerate_pixels().filter(|(_, y, pixel)| *y > 630 && pixel.0.iter().all(|part| *part > 200));
    pale.fold([u32::MAX, u32::MAX, 0, 0], |it, (x, y, _)| [it[0].min(x), it[1].min(y), it[2].max(x), it[3].max(y)])
}

#[test]
#[ignore = "needs Mesa and the Noto fonts"]
fn the_box_mirrors_for_hebrew_and_arabic_and_a_thai_tone_mark_stands_above_its_vowel() {
    let folder = tempdir().unwrap();
    let map = fs::read_to_string(fault("right-to-left-word-order")).unwrap();
    assert!([1.0, 3.0].iter().all(|time| ink(folder.path(), &map, *time)[0] > 640));

    let map = fs::read_to_string(fault("thai-tone-marks")).unwrap();
    let text = map.rsplit('"').nth(1).unwrap();
    let [vowel, both] = ["ที", "ที่"].map(|syllable| ink(folder.path(), &map.replace(text, syllable), 1.0));
    assert!(
        both[3] - both[1] >= vowel[3] - vowel[1] + 3 && both[2] <= vowel[2] + 1 && both[2] < 640,
        "{vowel:?} {both:?}"
    );
}
