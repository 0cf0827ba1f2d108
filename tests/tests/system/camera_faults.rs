//! The maps in `tests/faults` that once made the camera misbehave, and others of each one's kind, filmed by `track`.

use std::fs;

use glam::{Vec3, Vec3Swizzles};
use intercut_tests::process::{intercut, words};
use intercut_tests::{fault, in_workspace};
use serde_json::Value;
use tempfile::tempdir;

const FPS: f32 = 60.0;

struct Film {
    frames: Vec<Value>,
    /// The codes of `check`'s warnings.
    warnings: Vec<String>,
}

fn point(value: &Value) -> Vec3 {
    [0, 1, 2].map(|axis| value[axis].as_f64().unwrap() as f32).into()
}

fn look(frame: &Value) -> Vec3 {
    point(&frame["target"]) - point(&frame["eye"])
}

fn feet(frame: &Value, name: &str) -> Vec3 {
    point(&frame["subjects"][name][0]["at"])
}

impl Film {
    /// A fault's map, with each of these texts replaced.
    fn of(name: &str, scene: &str, changes: &[(&str, &str)]) -> Self {
        let (folder, mut text) = (tempdir().unwrap(), fs::read_to_string(fault(name)).unwrap());
        for (from, to) in changes {
            assert!(text.contains(from), "{from}");
            text = text.replace(from, to);
        }
        fs::write(folder.path().join("map.toml"), text).unwrap();
        let run = |line: &str| intercut(folder.path(), words(line)).ends_with(0).json();
        let warnings = run("check map.toml --json").iter().map(|it| it["code"].as_str().unwrap().into()).collect();
        Self { frames: run(&format!("track map.toml --scene {scene}")), warnings }
    }

    fn shots(&self) -> Vec<&[Value]> {
        self.frames.chunk_by(|a, b| a["shot"] == b["shot"]).collect()
    }

    /// The most that something changes in a second, within a shot.
    fn fastest(&self, change: impl Fn(&Value, &Value) -> f32) -> f32 {
        let pairs = self.frames.windows(2).filter(|pair| pair[0]["shot"] == pair[1]["shot"]);
        pairs.map(|pair| change(&pair[0], &pair[1]) * FPS).fold(0.0, f32::max)
    }

    #[track_caller]
    fn assert_calm(&self, most_shots: usize) {
        let lengths: Vec<_> = self.shots().iter().map(|shot| shot.len() as f32 / FPS).collect();
        assert!(lengths.len() <= most_shots && lengths.iter().all(|length| *length >= 1.0), "{lengths:?}");
        let turn = self.fastest(|a, b| look(a).cross(look(b)).length().atan2(look(a).dot(look(b))).to_degrees());
        assert!(turn <= 90.0, "{turn} degrees a second");
    }

    #[track_caller]
    fn assert_one_side(&self) {
        let offside = |frame: &Value| {
            let [a, b] = ["Brenna", "Tolk"].map(|name| feet(frame, name).xz());
            (a.distance(b) > 0.05).then(|| (b - a).perp_dot(point(&frame["eye"]).xz() - a) > 0.0)
        };
        let sides: Vec<_> = self.frames.iter().filter_map(offside).collect();
        assert!(sides.len() > 100 && sides.iter().all(|side| *side == sides[0]));
    }
}

/// Each conversation is filmed in both styles.
fn styles(name: &str, changes: &[(&str, &str)]) -> [Film; 2] {
    ["kind = \"conversation\"", "kind = \"conversation\", style = \"drama\""]
        .map(|keys| Film::of(name, "talk", &[changes, &[("kind = \"conversation\"", keys)]].concat()))
}

#[test]
fn a_marching_company_makes_no_strobe_and_one_passer_is_waited_out() {
    for changes in [&[][..], &[("count = 40", "count = 120")], &[("[8, 26]", "[14, 27]"), ("[44, 26]", "[44, 27]")]] {
        // A drama plans more shots, for its reaction.
        for (film, most_shots) in styles("passers-by-strobe-the-camera", changes).into_iter().zip([5, 6]) {
            film.assert_calm(most_shots);
            film.assert_one_side();
            assert!(
                !film.warnings.iter().any(|code| code == "short-shot" || code == "flashing"),
                "{:?}",
                film.warnings
            );
        }
    }
    let across = [("[8, 26], count = 40", "[23.5, 36]"), ("[44, 26]", "[23.5, 10]")];
    let film = Film::of("passers-by-strobe-the-camera", "talk", &across);
    assert_eq!(film.shots().len(), 2, "the two-shot and the shoulder shot");
}

#[test]
fn two_who_walk_past_each_other_get_one_clean_cut() {
    for changes in [&[][..], &[("24.3", "25.5")], &[("24.3", "23")], &[("[18, 24.3]", "[25, 24.3]")]] {
        for film in styles("walking-past-whips-the-camera", changes) {
            film.assert_calm(4);
        }
    }
    let film = Film::of("walking-past-whips-the-camera", "talk", &[]);
    film.assert_calm(3);
    film.assert_one_side();
}

#[test]
fn two_on_one_spot_have_one_side_from_the_start() {
    for heading in [0, 90, 180, 270] {
        for film in styles("one-spot-flips-sides", &[("[24, 24] }", &format!("[24, 24], heading = {heading} }}"))]) {
            film.assert_calm(2);
            film.assert_one_side();
        }
    }
}

#[test]
fn a_speaker_at_a_cliff_is_seen_from_near_level_and_not_through_rock() {
    for changes in
        [&[][..], &[("height = 5", "height = 9")], &[("[25.5, 24]", "[24.7, 24]")], &[("[23, 24]", "[21, 25]")]]
    {
        for film in styles("cliff-is-filmed-from-overhead", changes) {
            let is_spoken = |frame: &&Value| frame["line"]["speaker"].is_string();
            for frame in film.frames.iter().filter(is_spoken).step_by(30) {
                let offset =
                    point(&frame["eye"]) - feet(frame, frame["line"]["speaker"].as_str().unwrap()) - Vec3::Y * 1.218;
                let is_leading_the_cut = (3.7..4.4).contains(&frame["t"].as_f64().unwrap());
                assert!(
                    offset.y.abs().atan2(offset.xz().length()).to_degrees() <= 40.0 || is_leading_the_cut,
                    "{frame}"
                );
            }
            assert_eq!(film.warnings, [""; 0], "{changes:?}");
        }
    }
}

#[test]
fn a_blend_goes_over_a_wall_and_cuts_where_it_cannot() {
    let is_in_the_wall = |frame: &Value| {
        let eye = point(&frame["eye"]);
        (23.9..25.1).contains(&eye.x) && (16.0..32.0).contains(&eye.z) && eye.y < 3.1
    };
    let film = Film::of("blend-through-a-wall", "yard", &[]);
    assert!(film.shots().len() == 1 && !film.frames.iter().any(is_in_the_wall) && film.warnings.is_empty());
    assert!(film.fastest(|a, b| point(&a["eye"]).distance(point(&b["eye"]))) < 15.0);

    let tower = [(
        "kind = \"wall\", at = [24.5, 24], heading = 90, size = 16",
        "kind = \"tower\", at = [24.5, 28], size = 1.6",
    )];
    let film = Film::of("blend-through-a-wall", "yard", &tower);
    assert_eq!(
        (film.shots().len(), film.shots()[0].len(), &film.warnings[..]),
        (2, 120, &["blocked-blend".to_owned()][..])
    );
}

#[test]
fn a_respawn_is_a_cut_to_the_new_one() {
    let kinds = ["chase", "flyby", "low_wide", "orbit", "overhead", "follow", "director", "single", "close_up", "wide"];
    for kind in kinds {
        let film =
            Film::of("respawn-sweeps-the-camera", "chase", &[("kind = \"chase\"", &format!("kind = \"{kind}\""))]);
        let last = film.frames.last().unwrap();
        assert!(feet(last, "scout").x > 40.0 && point(&last["eye"]).distance(feet(last, "scout")) < 30.0, "{kind}");
        assert!(film.fastest(|a, b| point(&a["eye"]).distance(point(&b["eye"]))) < 30.0, "{kind}");
        assert!(film.shots().len() >= 2 && film.shots()[0].len() >= 60, "{kind}");
    }
}

#[test]
fn a_prop_never_blocks_its_own_shot() {
    for prop in ["\"waygate\"", "\"tower\"", "\"rock\", size = 3", "\"wall\", size = 8", "\"pillar\"", "\"tree\""] {
        let film = Film::of("orbit-collapses-on-a-gate", "round", &[("\"waygate\"", prop)]);
        film.assert_calm(1);
        assert!(film.frames.iter().all(|frame| (look(frame).xz().length() - 14.0).abs() < 1.0), "{prop}");
    }
    for shot in ["\"low_wide\"", "\"chase\"", "\"overhead\""] {
        let film = Film::of("orbit-collapses-on-a-gate", "round", &[("\"orbit\"", shot)]);
        assert!(film.shots().len() == 1 && look(&film.frames[0]).length() > 13.0, "{shot}");
    }
    let walled = ("at = [24, 24] }]", "at = [24, 24] }, { kind = \"tower\", at = [24, 35] }]");
    let film = Film::of("orbit-collapses-on-a-gate", "round", &[walled]);
    assert!(look(&film.frames[0]).length() < 11.0, "another prop still does");
}

#[test]
fn check_warns_of_someone_whom_no_camera_can_see_well() {
    let pit = ("radius = 6, flat = 5.5, height = 5", "radius = 0.9, flat = 0.4, height = -5");
    let changes = [pit, ("at = [18, 24], radius", "at = [25.5, 24], radius"), ("[23, 24]", "[20, 24]")];
    let silent =
        ("kind = \"conversation\", between = [\"Brenna\", \"Tolk\"]", "kind = \"wide\", subject = \"Tolk\", fov = 8");
    let film = Film::of("cliff-is-filmed-from-overhead", "talk", &[&changes[..], &[silent]].concat());
    assert!(film.warnings.iter().any(|code| code == "steep-angle"), "{:?}", film.warnings);

    let walls = [(33.1, 24.0, 90), (34.9, 24.0, 90), (34.0, 23.1, 0), (34.0, 24.9, 0)]
        .map(|(x, z, heading)| format!("{{ kind = 'wall', at = [{x}, {z}], heading = {heading} }}"));
    let props = format!("props = [{}]\nhills = ", walls.join(", "));
    let walled_up = [
        ("hills = ", &props[..]),
        ("length = 8", "length = 8\nactors = [{ name = \"ghost\", kind = \"dwarf\", at = [34, 24] }]"),
        (silent.0, "kind = \"wide\", subject = \"ghost\""),
    ];
    let film = Film::of("cliff-is-filmed-from-overhead", "talk", &walled_up);
    assert!(film.warnings.iter().any(|code| code == "subject-hidden"), "{:?}", film.warnings);
}

/// `tests/films/0.1.jsonl` is what the program of 0.1 printed for `track MAP --scene SCENE --fps 2`, less the subjects and lines.
#[test]
fn the_maps_of_the_first_release_film_as_they_did_and_gain_no_warning() {
    let folder = in_workspace("tests/released/0.1/maps");
    let recorded = fs::read_to_string(in_workspace("tests/films/0.1.jsonl")).unwrap();
    let recorded: Vec<Value> = recorded.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let scenes: Vec<_> = recorded.chunk_by(|a, b| a["of"] == b["of"]).collect();
    for then in &scenes {
        let now =
            intercut(&folder, words(&format!("track {} --fps 2", then[0]["of"].as_str().unwrap()))).ends_with(0).json();
        assert_eq!(now.len(), then.len());
        for (then, now) in then.iter().zip(&now) {
            let is_near = ["eye", "target"].iter().all(|key| point(&then[key]).distance(point(&now[key])) < 1e-3);
            let is_same = then["shot"] == now["shot"] && then["framing"] == now["framing"];
            assert!(
                is_near && is_same && (then["fov"].as_f64().unwrap() - now["fov"].as_f64().unwrap()).abs() < 1e-3,
                "{then}\n{now}"
            );
        }
    }
    let mut maps: Vec<_> = scenes.iter().map(|scene| words(scene[0]["of"].as_str().unwrap())[0]).collect();
    maps.dedup();
    assert!(scenes.len() >= 20);
    for map in maps {
        let warnings = intercut(&folder, ["check", map, "--json"]).ends_with(0).json();
        let is_about_cameras = |it: &&Value| {
            !["unreached", "skip-trap", "interrupts", "untranslated"].contains(&it["code"].as_str().unwrap())
        };
        assert_eq!(warnings.iter().find(is_about_cameras), None, "{map}");
    }
}
