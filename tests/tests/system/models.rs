//! glTF models: their keys, their sizes in the cameras, and files that cannot be used.

use std::fs;
use std::path::Path;

use intercut_client::LoadedMap;
use intercut_sim::Rng;
use intercut_tests::gltf::Dummy;
use intercut_tests::process::{Ended, intercut, words};
use intercut_tests::{assert_near, assert_says};
use intercut_tools::assets::AssetFolder;
use intercut_tools::model::{Character, Tailoring};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::map_files::assert_errors;
use crate::skirmish::map_text;

/// `KIND`, `UNIT`, `SPAWN`, `PROP` and `ACTOR` are where a `model` can go.
const BODY: &str = "
    units = [{ name = 'Hilde', kind = 'dwarf', owner = 'Red', at = [9, 9] UNIT }, { name = 'Orm', kind = 'dwarf', owner = 'Red', at = [13, 9] }]
    props = [{ name = 'post', kind = 'pillar', at = [30, 30], size = 2 PROP }]
    triggers = [{ when = { time = 0 }, do = [{ spawn = { name = 'Wren', kind = 'archer', owner = 'Red', at = [9, 30] SPAWN } }, { play = 's' }] }]
    KIND
    [scenes.s]
    length = 2
    actors = [{ name = 'herald', kind = 'goblin', at = [20, 9] ACTOR }]
    shots = [{ at = 0, kind = 'close_up', subject = 'Hilde' }]
    acts = [{ at = 0, who = 'Orm', look = 'post' }, { at = 0, who = 'Wren', look = 'post' }]";

fn body(place: &str, model: &str, more: &str) -> String {
    let key = if place == "KIND" { format!("kinds.dwarf.model = '{model}'") } else { format!(", model = '{model}'") };
    let body = ["KIND", "UNIT", "SPAWN", "PROP", "ACTOR"]
        .iter()
        .fold(BODY.replace(place, &key), |body, it| body.replace(it, ""));
    format!("{more}\n{body}")
}

fn run(folder: &Path, body: &str, command: &str) -> Ended {
    fs::write(folder.join("map.toml"), map_text(body)).unwrap();
    intercut(folder, words(&format!("{command} map.toml --assets . --json"))).ends_with(0)
}

fn first_frame(ended: &Ended) -> Value {
    ended.json().into_iter().find(|line| line["t"] == 0.0).unwrap()
}

fn heights(frame: &Value) -> [f32; 5] {
    ["Hilde", "Orm", "Wren", "post", "herald"].map(|name| frame["subjects"][name][0]["height"].as_f64().unwrap() as f32)
}

/// The height that a close-up holds a third of the way down the picture.
fn eye_level(frame: &Value) -> f32 {
    let [target, focus, fov] =
        [&frame["target"][1], &frame["focus"], &frame["fov"]].map(|it| it.as_f64().unwrap() as f32);
    target + focus * (fov.to_radians() / 2.0).tan() / 3.0
}

#[test]
fn a_kind_a_unit_a_prop_and_an_actor_each_take_their_models_height_and_no_hash_changes() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("dummy.glb"), Dummy::fighter().glb()).unwrap();
    let plain = body("none", "", "");
    let usual = heights(&first_frame(&run(folder.path(), &plain, "track")));
    for (place, changed, height) in [
        ("KIND", &[0, 1][..], 2.5),
        ("UNIT", &[0], 2.5),
        ("SPAWN", &[2], 2.5),
        ("PROP", &[3], 5.0),
        ("ACTOR", &[4], 2.5),
    ] {
        let body = body(place, "dummy.glb", "");
        let tracked = run(folder.path(), &body, "track");
        let expected = std::array::from_fn(|index| if changed.contains(&index) { height } else { usual[index] });
        assert_near(heights(&first_frame(&tracked)), expected, 1e-4);
        assert!(tracked.err.is_empty() && run(folder.path(), &body, "check").out.is_empty());

        let [with, without] = [&body, &plain].map(|body| LoadedMap::parse(&map_text(body)).unwrap());
        assert_eq!(with.setup().scenario(), without.setup().scenario());
    }
}

#[test]
fn a_close_up_finds_the_models_own_eyes() {
    let folder = tempdir().unwrap();
    let mut dummy = Dummy::fighter();
    fs::write(folder.path().join("dummy.glb"), dummy.glb()).unwrap();
    fs::create_dir(folder.path().join("parts")).unwrap();
    fs::write(folder.path().join("parts/a b.bin"), &dummy.bytes).unwrap();
    dummy.json["buffers"][0]["uri"] = "a%20b.bin".into();
    dummy.json["nodes"].as_array_mut().unwrap().push(json!({ "name": "LeftEye", "translation": [0, 0.3, 0.2] }));
    dummy.json["nodes"][1]["children"] = json!([6]);
    let pointer = json!({ "path": "pointer", "extensions": { "KHR_animation_pointer": { "pointer": "/cameras/0/perspective/yfov" } } });
    dummy.json["animations"][0]["channels"].as_array_mut().unwrap().push(json!({ "sampler": 0, "target": pointer }));
    fs::write(folder.path().join("parts/dummy.gltf"), format!("\u{feff}{}", dummy.json)).unwrap();
    for (settings, height, eyes) in [
        ("file = 'dummy.glb', hide = 'Hat'", 2.0, 1.6 + 0.42 * 0.4),
        ("file = 'dummy.glb', hide = ['hat'], height = 1", 1.0, 0.884),
        ("file = 'dummy.glb', eyes = 0.5", 2.5, 1.25),
        ("file = 'parts/dummy.gltf', hide = ['hat'], head = 'rig:Head'", 2.0, 1.9),
    ] {
        let frame = first_frame(&run(
            folder.path(),
            &body("UNIT", "Hero", &format!("models.hero = {{ {settings} }}")),
            "track",
        ));
        assert_near([heights(&frame)[0], eye_level(&frame)], [height, eyes], 0.01);
    }
}

#[test]
fn a_model_that_cannot_be_used_gives_one_notice_and_the_built_in_figure() {
    let folder = tempdir().unwrap();
    let changed = |change: fn(&mut Value)| {
        let mut dummy = Dummy::fighter();
        change(&mut dummy.json);
        dummy.glb()
    };
    let whole = Dummy::fighter().glb();
    let files: [(&str, Vec<u8>); 9] = [
        ("whole", whole.clone()),
        ("cut", whole[..whole.len() - 40].into()),
        ("text", b"<html>Not found</html>".into()),
        ("walkless", Dummy::new(&[("Idle", [0.0; 3])]).glb()),
        ("overrun", changed(|json| json["accessors"][2]["count"] = 4_000_000_000u32.into())),
        ("circle", changed(|json| json["nodes"][1]["children"] = json!([0]))),
        ("giant", changed(|json| json["nodes"][0]["scale"] = json!([100, 100, 100]))),
        ("squeezed", changed(|json| json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]))),
        ("parted", changed(|json| json["buffers"][0]["uri"] = "gone.bin".into())),
    ];
    for (name, bytes) in files {
        fs::write(folder.path().join(format!("{name}.glb")), bytes).unwrap();
    }
    fs::File::create(folder.path().join("huge.glb")).unwrap().set_len(300 << 20).unwrap();
    let usual = first_frame(&run(folder.path(), &body("none", "", ""), "track"));
    for (settings, cause) in [
        ("'missing.glb'", "cannot open"),
        ("'cut.glb'", "damaged"),
        ("'text.glb'", "not glTF"),
        ("'huge.glb'", "256 MiB"),
        ("'walkless.glb'", "no clip for `walk`"),
        ("'whole.glb', clips.talk = 'Walkin'", "Did you mean `Walking`?"),
        ("'whole.glb', hide = 'cap'", "no node named `cap`"),
        ("'overrun.glb'", "positions are damaged"),
        ("'circle.glb'", "inside itself"),
        ("'giant.glb'", "Give it a `height`"),
        ("'squeezed.glb'", "KHR_draco_mesh_compression"),
        ("'parted.glb'", "`gone.bin`"),
    ] {
        let body = body("UNIT", "m", &format!("models.m = {{ file = {settings} }}\nkinds.goblin.model = 'm'"));
        let tracked = run(folder.path(), &body, "track");
        assert_eq!((first_frame(&tracked), tracked.err.lines().count()), (usual.clone(), 1), "{settings}");
        assert_says(&tracked.err, &[cause, "built-in"]);
        let warnings = run(folder.path(), &body, "check").json();
        assert_eq!(
            (warnings.len(), &warnings[0]["code"], &warnings[0]["line"]),
            (1, &json!("missing-file"), &json!(6))
        );
    }
}

#[test]
fn no_damage_to_a_model_makes_a_panic() {
    fn leaves<'a>(value: &'a mut Value, out: &mut Vec<&'a mut Value>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| leaves(item, out)),
            Value::Object(fields) => fields.values_mut().for_each(|field| leaves(field, out)),
            leaf => out.push(leaf),
        }
    }
    let (folder, mut outcomes) = (tempdir().unwrap(), [0, 0]);
    let strange = json!([
        0,
        1,
        2,
        3,
        7,
        64,
        5120,
        5123,
        5125,
        5126,
        4_294_967_295u32,
        -1,
        1e38,
        null,
        "VEC2",
        "MAT3",
        "rotation",
        "scale",
        "x"
    ]);
    for seed in 0..4000 {
        let (mut rng, mut dummy, mut all) = (Rng::new(seed), Dummy::fighter(), Vec::new());
        dummy.json["meshes"][0]["primitives"][0]["mode"] = 4.into();
        leaves(&mut dummy.json, &mut all);
        for _ in 0..seed % 3 {
            let index = rng.below(all.len() as u32) as usize;
            *all[index] = strange[rng.below(19) as usize].clone();
        }
        let mut bytes = dummy.glb();
        for _ in 0..usize::from(seed % 3 == 0) * 4 {
            let from_the_end =
                rng.below(if seed % 2 == 0 { dummy.bytes.len() + 8 } else { bytes.len() } as u32) as usize;
            *bytes.iter_mut().nth_back(from_the_end).unwrap() = rng.below(256) as u8;
        }
        fs::write(folder.path().join("m.glb"), bytes).unwrap();
        let file = AssetFolder::new(Some(folder.path()), None).model("m.glb");
        outcomes[usize::from(file.and_then(|file| Character::new(file, &Tailoring::default())).is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 400), "{outcomes:?}");
}

#[test]
fn the_keys_of_models_have_their_errors() {
    assert_errors(&[
        (&body("KIND", "knigt", "models.knight.file = 'k.glb'"), "Did you mean `knight`?"),
        (&body("ACTOR", "knight.fbx", ""), "neither a .glb or .gltf"),
        (&body("PROP", "../k.glb", ""), "inside the assets folder"),
        ("kinds.dwraf.model = 'k.glb'", "Did you mean `dwarf`?"),
        ("models.k = { file = 'k.glb', hight = 2 }", "Did you mean `height`?"),
        ("units = [{ kind = 'dwarf', owner = 'Red', at = [9, 9], model = 'k.glb' }]", "with a `name`"),
    ]);
}

#[test]
#[ignore = "needs Mesa, and other projects' files in the folder that INTERCUT_FORMATS names"]
fn a_real_character_is_measured_and_drawn_with_its_own_clips() {
    let (folder, formats) = (tempdir().unwrap(), std::env::var_os("INTERCUT_FORMATS").unwrap());
    let folder = folder.path();
    fs::copy(Path::new(&formats).join("gltf-kaykit/Knight.glb"), folder.join("Knight.glb")).unwrap();
    let tracked = run(folder, &body("KIND", "Knight.glb", ""), "track");
    assert_near([heights(&first_frame(&tracked))[0], eye_level(&first_frame(&tracked))], [2.45, 1.65], 0.1);

    let still = |settings: &str, act: &str| {
        let body = body("KIND", "k", &format!("models.k = {{ file = 'Knight.glb'{settings} }}"));
        fs::write(folder.join("map.toml"), map_text(&body.replace("acts = [", &format!("acts = [{act}")))).unwrap();
        let ended =
            intercut(folder, words("render map.toml --assets . --size 320x180 --time 0.7 --out k.png")).ends_with(0);
        assert!(!ended.err.contains("model"), "{}", ended.err);
        fs::read(folder.join("k.png")).unwrap()
    };
    let stills = [
        still("", ""),
        still(", hide = 'Knight_Helmet'", ""),
        still(", dye = 'Knight_Body'", ""),
        still("", "{ at = 0, who = 'Hilde', play = 'cheer' },"),
        still(", clips.point = 'Throw'", "{ at = 0, who = 'Hilde', play = 'point' },"),
    ];
    assert!((1..stills.len()).all(|index| !stills[..index].contains(&stills[index])));
}
