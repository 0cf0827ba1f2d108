//! glTF models in the picture. The model's parts have flat colours, so each can be found.

use std::fs;

use glam::Vec2;
use image::RgbImage;
use intercut_tests::assert_says;
use intercut_tests::gltf::{COLOURS, Dummy};
use intercut_tests::process::{intercut, words};
use tempfile::tempdir;

/// Each clip carries the figure its own way. The camera looks north, so +X is to the right.
const CLIPS: [(&str, [f32; 3]); 6] = [
    ("Idle", [0.0; 3]),
    ("Walk", [0.0, 2.0, 0.0]),
    ("Attack", [0.0, 2.0, 0.0]),
    ("Death", [0.0, -1.2, 0.0]),
    ("Talk", [1.5, 0.0, 0.0]),
    ("Bow", [-1.5, 0.0, 0.0]),
];
const HILDE: &str = "{ name = 'Hilde', kind = 'dwarf', owner = 'Red', at = [16, 16], heading = 180, model = 'm' }";

/// The picture at 0.8 s, and what was said on the way.
fn still(top: &str, scene: &str) -> (RgbImage, String) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("m.glb"), Dummy::new(&CLIPS).glb()).unwrap();
    let map = format!(
        "format = 1\nname = 'Models'\nsize = [32, 32]\nplayers = [{{ name = 'Red', team = 1 }}, {{ name = 'Foe', team = 2, computer = true }}]
        {top}\nmodels.m.file = 'm.glb'\n[scenes.s]\nlength = 4\nletterbox = false\n{scene}
        shots = [{{ at = 0, kind = 'path', keys = [{{ at = 0, eye = [16, 2, 24], target = [16, 2, 16] }}] }}]"
    );
    fs::write(folder.path().join("map.toml"), map).unwrap();
    let ended =
        intercut(folder.path(), words("render map.toml --assets . --size 480x270 --time 0.8 --out x.png")).ends_with(0);
    (image::open(folder.path().join("x.png")).unwrap().into_rgb8(), ended.err)
}

/// The middle of a part in the picture.
fn find(picture: &RgbImage, part: &str) -> Option<Vec2> {
    let colour = COLOURS.iter().find(|it| it.0 == part).unwrap().1;
    let is_it = |pixel: &[u8; 3]| {
        pixel.iter().zip(colour).all(|(found, wanted)| if wanted > 0.5 { *found > 110 } else { *found < 25 })
    };
    let pixels: Vec<_> =
        picture.enumerate_pixels().filter(|it| is_it(&it.2.0)).map(|it| Vec2::new(it.0 as f32, it.1 as f32)).collect();
    (pixels.len() > 10).then(|| pixels.iter().sum::<Vec2>() / pixels.len() as f32)
}

#[test]
#[ignore = "needs Mesa"]
fn a_model_plays_a_clip_for_each_thing_that_it_does() {
    let hat = |top: &str, scene: &str| find(&still(&format!("units = [{HILDE}{top}"), scene).0, "hat").unwrap();
    let play = |action: &str| {
        format!(
            "]\ntriggers = [{{ when = {{ time = 0 }}, do = [{{ play = 's' }}] }}, {{ when = {{ time = 0.1 }}, do = [{action}] }}]"
        )
    };
    let idle = hat("]", "");
    let talking =
        hat("]", "lines = [{ at = 0, hold = 3, speaker = 'Hilde', text = 'Some words that take a while to say.' }]")
            - idle;
    let bowing = hat("]", "acts = [{ at = 0, who = 'Hilde', play = 'bow' }]") - idle;
    assert!(talking.x > 2.0 && bowing.x < -30.0, "{talking} {bowing}");
    let dying = hat(&play("{ kill = 'Hilde' }"), "") - idle;
    let walking = hat(&play("{ order = 'Hilde', move = [16, 17.9] }"), "") - idle;
    let fighting = hat(&format!(", {{ kind = 'goblin', owner = 'Foe', at = [16, 16.8] }}{}", play("")), "") - idle;
    assert!(dying.y > 20.0 && walking.y < -15.0 && fighting.y < -8.0, "{dying} {walking} {fighting}");

    let (picture, said) = still(&format!("units = [{HILDE}]"), "acts = [{ at = 0, who = 'Hilde', play = 'juggle' }]");
    assert_eq!((find(&picture, "hat"), said.matches("juggle").count()), (Some(idle), 1));
}

#[test]
#[ignore = "needs Mesa"]
fn a_models_head_turns_to_its_gaze_and_its_parts_are_hidden_and_dyed() {
    let nose = |look: &str| {
        let (picture, _) =
            still(&format!("units = [{HILDE}]"), &format!("acts = [{{ at = 0, who = 'Hilde', look = {look} }}]"));
        find(&picture, "nose").unwrap() - find(&picture, "body").unwrap()
    };
    let [ahead, east, west, up] = ["[16, 2, 30]", "[26, 2, 26]", "[6, 2, 26]", "[16, 9, 26]"].map(nose);
    assert!(east.x > ahead.x + 8.0 && west.x < ahead.x - 8.0 && up.y < ahead.y - 6.0, "{ahead} {east} {west} {up}");

    let (picture, _) = still(&format!("units = [{HILDE}]\nmodels.m.hide = 'hat'\nmodels.m.dye = 'body'"), "");
    assert_eq!(["hat", "body", "skull"].map(|part| find(&picture, part).is_some()), [false, false, true]);
}

#[test]
#[ignore = "needs Mesa"]
fn a_kind_a_prop_and_an_actor_are_drawn_and_a_missing_file_leaves_the_built_in_figure() {
    let dwarf = "units = [{ kind = 'dwarf', owner = 'Red', at = [16, 16] }]";
    for (top, scene) in [
        (&*format!("{dwarf}\nkinds.dwarf.model = 'm'"), ""),
        ("props = [{ kind = 'tower', at = [16, 16], model = 'm.glb' }]", ""),
        ("", "actors = [{ name = 'herald', kind = 'goblin', at = [16, 16], model = 'm' }]"),
        ("kinds.goblin.model = 'm'", "actors = [{ name = 'herald', kind = 'goblin', at = [16, 16] }]"),
    ] {
        assert!(find(&still(top, scene).0, "body").is_some_and(|at| (at.x - 240.0).abs() < 3.0), "{top}{scene}");
    }
    let (picture, said) = still(&format!("{dwarf}\nkinds.dwarf.model = 'gone.glb'"), "");
    assert!(picture == still(dwarf, "").0);
    assert_says(said, &["gone.glb", "built-in"]);
}
