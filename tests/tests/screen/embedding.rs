//! Another game's `render` and `edit`, in stand-in shapes.

use std::fs;

use intercut_tests::in_workspace;
use intercut_tests::process::Process;

use crate::desktop::{Desktop, read_text};

fn desktop() -> Desktop {
    let desktop = Desktop::new();
    fs::copy(in_workspace("client/examples/lantern/quay.toml"), desktop.path().join("quay.toml")).unwrap();
    desktop
}

#[test]
#[ignore = "needs Xvfb, Mesa and tesseract"]
fn a_two_shot_has_each_figure_in_its_colour_on_its_own_side() {
    let desktop = desktop();
    let still = |time| {
        let line = format!("render quay.toml --time {time} --out still.png");
        Process::start(&mut desktop.program("examples/lantern", &line)).ends_with(0);
        desktop.path().join("still.png")
    };
    let picture = image::open(still(1)).unwrap().into_rgb8();
    let [red, blue] = [0, 2].map(|channel| {
        let is_dyed = |pixel: &[u8; 3]| {
            (0..3).all(|other| other == channel || f32::from(pixel[channel]) > 1.5 * f32::from(pixel[other]) + 10.0)
        };
        let places: Vec<_> = picture.enumerate_pixels().filter(|it| is_dyed(&it.2.0)).map(|it| it.0).collect();
        assert!(places.len() > 3000, "{}", places.len());
        places.iter().sum::<u32>() / places.len() as u32
    });
    assert!(red.min(blue) < 560 && red.max(blue) > 720, "{red} {blue}");
    assert!(read_text(&still(6)).to_lowercase().contains("still at sea"));
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn its_editor_saves_a_key_and_keeps_the_games_own_keys() {
    let desktop = desktop();
    let _editor = Process::start(&mut desktop.program("examples/lantern", "edit quay.toml"));
    desktop.wait_for("No errors");
    desktop.wait_for("The game calls");
    desktop.input("key k");
    desktop.wait_for("Selected key");
    desktop.input("key ctrl+s");
    let saved = || fs::read_to_string(desktop.path().join("quay.toml")).unwrap();
    while !saved().contains("path") {
        desktop.wait_for("Selected key");
    }
    assert!(saved().starts_with("quay = 12\n"));
    let frame = Process::start(&mut desktop.program("examples/lantern", "track quay.toml --until 0.01")).ends_with(0);
    assert_eq!(frame.json()[0]["framing"], "path");
}
