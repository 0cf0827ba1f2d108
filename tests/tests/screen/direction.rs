//! Focus, figures at rest, and storyboards, in the picture.

use std::fs;

use image::RgbImage;
use intercut_tests::assert_says;
use intercut_tests::process::{intercut, words};
use tempfile::tempdir;

/// A dwarf near by on the left, and one far off on the right.
fn render(shot: &str, flags: &str) -> (RgbImage, String) {
    let folder = tempdir().unwrap();
    let map = format!(
        "format = 1\nname = 'Direction'\nsize = [32, 32]\nplayers = [{{ name = 'Red', team = 1 }}]
        units = [{{ name = 'near', kind = 'dwarf', owner = 'Red', at = [15.5, 20], heading = 180 }}, {{ name = 'far', kind = 'dwarf', owner = 'Red', at = [17.5, 14], heading = 180 }}]
        [scenes.s]\nlength = 9\nletterbox = false\nshots = [{{ at = 0, {shot} }}]"
    );
    fs::write(folder.path().join("map.toml"), map).unwrap();
    let ended =
        intercut(folder.path(), words(&format!("render map.toml --size 640x360 --out x.png{flags}"))).ends_with(0);
    (image::open(folder.path().join("x.png")).unwrap().into_rgb8(), ended.out)
}

const STILL: &str = "kind = 'path', keys = [{ at = 0, eye = [16, 1, 23], target = [16, 0.9, 16], fov = 25 }]";
/// The columns and the rows of each one's face.
const FACES: [[std::ops::Range<u32>; 2]; 2] = [[150..220, 90..150], [440..470, 135..165]];

/// How much neighbouring pixels differ.
fn detail(picture: &RgbImage, [columns, rows]: [std::ops::Range<u32>; 2]) -> f32 {
    let step = |x, y| f32::from(picture[(x, y)][1].abs_diff(picture[(x + 1, y)][1])).powi(2);
    rows.flat_map(|y| columns.clone().map(move |x| step(x, y))).sum()
}

#[test]
#[ignore = "needs Mesa"]
fn what_is_in_focus_is_sharp_and_the_rest_blurs_by_the_aperture() {
    let faces = |keys: &str| {
        let (picture, _) = render(&format!("{STILL}{keys}"), " --time 1");
        FACES.map(|face| detail(&picture, face))
    };
    let sharp = faces("");
    let share = |keys: &str| {
        let found = faces(keys);
        [found[0] / sharp[0], found[1] / sharp[1]]
    };
    let [near, far, slight] = ["'near', aperture = 0.08", "'far', aperture = 0.08", "'near', aperture = 0.02"]
        .map(|it| share(&format!(", focus = {it}")));
    assert!(near[0] > 0.85 && near[1] < 0.2 && far[0] < 0.2 && far[1] > 0.85, "{near:?} {far:?}");
    assert!(slight[1] > 1.5 * near[1] && slight[1] < 0.9, "{slight:?}");
}

#[test]
#[ignore = "needs Mesa"]
fn a_figure_that_only_stands_is_never_still() {
    let bodies = [1, 2, 6].map(|time| {
        image::imageops::crop_imm(&render(STILL, &format!(" --time {time}")).0, 100, 200, 180, 150).to_image()
    });
    let moved =
        |a: &RgbImage, b: &RgbImage| a.pixels().zip(b.pixels()).filter(|(a, b)| a[0].abs_diff(b[0]) > 30).count();
    assert!(moved(&bodies[0], &bodies[1]) > 100 && moved(&bodies[1], &bodies[2]) > 100);
}

#[test]
#[ignore = "needs Mesa"]
fn a_storyboard_has_a_frame_for_each_stop_of_a_long_move() {
    let path = |keys: &[(f32, u32)]| {
        let keys: String =
            keys.iter().map(|(at, x)| format!("{{ at = {at}, eye = [{x}, 3, 28], target = [16, 1, 16] }},")).collect();
        format!("kind = 'path', keys = [{keys}]")
    };
    for (shot, frames) in [
        (path(&[(0.0, 4), (4.0, 16), (9.0, 28)]), "3 frames"),
        (path(&[(0.0, 4), (2.0, 16), (5.0, 16), (8.0, 28)]), "3 frames"),
        (path(&[(0.0, 4), (4.0, 16), (9.0, 28)]) + ", time = 'ramp'", "3 frames"),
        (path(&[(0.0, 4), (0.5, 16)]), "1 frame"),
        (
            "kind = 'chase', subject = 'near', keys = [{ at = 0, distance = 3 }, { at = 6, distance = 9 }]".into(),
            "2 frames",
        ),
    ] {
        assert_says(render(&shot, "").1, &[frames]);
    }
}
