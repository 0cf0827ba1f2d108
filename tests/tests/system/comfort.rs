//! Comfort settings: what each does, and their file.

use std::fs;

use glam::{Vec2, Vec3};
use intercut_client::{World, load_map};
use intercut_present::{Comfort, ComfortFile, Dial, FollowView, GameStage, Pose, Presenter, Steering, Switch, View};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Simulation, Skips};
use intercut_tests::escort::{Escort, last};
use intercut_tests::lot::{Lot, actor};
use intercut_tests::process::{intercut, words};
use intercut_tests::{A, assert_near, assert_says};

fn reduced() -> Comfort {
    Comfort::new().with_switch(Switch::ReducedMotion, true)
}

#[test]
fn with_reduced_motion_nothing_moves_between_cuts_and_the_hashes_are_the_same() {
    for name in ["circuit", "showreel", "waygate", "council", "endings"] {
        let map = load_map(name).unwrap();
        let play = |comfort: Comfort, fps: u32| {
            let mut sim = Simulation::<Skirmish>::start(map.setup().scenario()).unwrap();
            let mut presenter = Presenter::new(map.scenes().clone()).with_hand_back(std::time::Duration::from_secs(1));
            let (mut world, mut film) = (World::new(&sim), Vec::new());
            for _ in 0..1400 {
                sim.step(&[]);
                world.capture(&sim);
                for part in 0..fps / 20 {
                    let view = View::new(A, Pose::default(), [1920, 1080]).with_comfort(comfort);
                    let view = view.with_fraction((part * 20) as f32 / fps as f32);
                    let frame = presenter.frame(sim.ledger(), &Skips::new(), &world, &view);
                    film.push(((frame.playing(), frame.shot()), frame.pose(), frame.bars(), sim.hash()));
                }
            }
            film
        };
        let (still, usual) = (play(reduced(), 60), play(Comfort::new(), 60));
        let moves = |film: &[((_, u32), Pose, f32, _)]| {
            film.windows(2)
                .filter(|pair| pair[0].0 == pair[1].0 && (pair[0].1, pair[0].2) != (pair[1].1, pair[1].2))
                .count()
        };
        assert!(moves(&still) == 0 && moves(&usual) > 0, "{name}");
        assert!(still.iter().zip(&usual).all(|(still, usual)| still.3 == usual.3));
        assert!(still.iter().step_by(3).eq(&play(reduced(), 20)), "{name} depends on the frame rate");
    }
}

#[test]
fn stills_keep_a_fast_subject_in_the_picture_and_do_not_strobe() {
    let folder = tempfile::tempdir().unwrap();
    for scene in ["trailer", "live"] {
        let line = format!("track circuit --scene {scene} --fps 20 --reduced-motion");
        let out = intercut(folder.path(), words(&line)).ends_with(0).out;
        let frames: Vec<serde_json::Value> = out.lines().map(|line| line.parse().unwrap()).collect();
        let point = |value: &serde_json::Value| [0, 1, 2].map(|axis| value[axis].as_f64().unwrap() as f32);
        let shown = frames.iter().filter(|frame| {
            let pose = Pose::new(point(&frame["eye"]), point(&frame["target"]), frame["fov"].as_f64().unwrap() as f32);
            let camera = intercut_present::Camera::new(&pose, intercut_present::Picture::whole([1920, 804]));
            let at = Vec3::from(point(&frame["subjects"]["buggy"][0]["at"])) + Vec3::Y * 0.55;
            intercut_tests::lot::on_screen(&camera, [1920, 804], at).abs().max_element() < 1.0
        });
        let (share, cuts) =
            (shown.count() as f32 / frames.len() as f32, frames.last().unwrap()["shot"].as_u64().unwrap());
        assert!(share > 0.95 && cuts > 4 && cuts < frames.len() as u64 / 20, "{scene}: {share} and {cuts} cuts");
    }
}

#[test]
fn shake_goes_down_to_zero() {
    let target = |kind: &str, comfort: Comfort| {
        let mut shoot = crate::rigs::shoot(Lot::of([actor("hero", Vec2::ZERO)]), kind);
        shoot.comfort = comfort;
        Vec3::from(shoot.frame(40, 60).0.pose().target())
    };
    let calm = target("'chase'", Comfort::new());
    let shaken = |comfort| target("'chase', shake = 3", comfort).distance(calm);
    let [full, half, none] = [1.0, 0.5, 0.0].map(|share| shaken(Comfort::new().with_dial(Dial::Shake, share)));
    assert!(full > 0.05);
    assert_near([half, none, shaken(reduced())], [full / 2.0, 0.0, 0.0], 1e-5);
}

#[test]
fn the_follow_camera_obeys_each_setting() {
    let lot = Lot::default();
    let escort = |comfort| {
        let mut escort = Escort::new(&lot, [0.0; 2], 180.0);
        escort.camera.set_comfort(comfort);
        escort
    };
    let turn = |comfort| {
        let mut escort = escort(comfort);
        let (before, shot) = (escort.camera.pitch_degrees(), last(escort.stand(0.2, [0.5, 0.5])));
        [(shot.yaw.degrees() - 180.0).to_radians(), (shot.pitch_degrees - before).to_radians()]
    };
    let usual = Comfort::new();
    assert_near(turn(usual), [0.24, 0.15], 1e-3);
    assert_near(turn(usual.with_switch(Switch::InvertX, true)), [-0.24, 0.15], 1e-3);
    assert_near(turn(usual.with_switch(Switch::InvertY, true)), [0.24, -0.15], 1e-3);
    assert_near(turn(usual.with_dial(Dial::Response, 2.0)), [0.12, 0.075], 1e-3);
    assert_near(turn(usual.with_dial(Dial::TurnSpeed, 2.0)), [0.48, 0.3], 1e-3);
    let wide = crate::follow_rules::tilt_to(&mut escort(usual.with_dial(Dial::FieldOfView, 500.0)), 0.0);
    assert_near([wide.pose.fov_degrees()], [100.0], 0.01);

    let bob = |comfort| {
        let mut escort = escort(comfort);
        escort.camera.set_view(FollowView::Eyes);
        escort.go(2.0, (2.6, 0.0), Steering::new()).iter().map(|shot| shot.boom()).fold(0.0, f32::max)
    };
    assert_near([usual, usual.with_dial(Dial::Bob, 0.0), reduced()].map(bob), [0.03, 0.0, 0.0], 1e-3);
    let still = last(escort(reduced()).stand(6.0, [0.0; 2]));
    assert_near([still.place_of(still.eyes).x], [0.0], 1e-3);
}

#[test]
fn settings_are_saved_and_the_rest_of_their_file_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/settings.toml");
    let changed = Dial::ALL.iter().fold(Comfort::new(), |all, dial| all.with_dial(*dial, *dial.range().end() - 0.125));
    let changed = Switch::ALL.iter().fold(changed, |all, switch| all.with_switch(*switch, true));
    let mut file = ComfortFile::open(&path);
    assert_eq!((file.comfort(), file.notice(), path.exists()), (Comfort::new(), None, false));
    file.set(changed);
    assert_eq!((ComfortFile::open(&path).comfort(), file.notice()), (changed, None));

    fs::write(&path, "# Mine\nshake = 1 # too much\nbob = 1").unwrap();
    let [mut first, mut second] = [0; 2].map(|_| ComfortFile::open(&path));
    first.set(first.comfort().with_dial(Dial::Shake, 0.3));
    second.set(second.comfort().with_dial(Dial::Bob, 0.0));
    assert_says(fs::read_to_string(&path).unwrap(), &["# Mine\nshake = 0.3 # too much\nbob = 0.0\n", "format = 1"]);
}

#[test]
fn a_damaged_or_newer_file_gives_a_notice_and_the_defaults_and_is_not_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    let files: [(&[u8], &str); 5] = [
        (b"format = 2\nbob = 0\nhaptics = 1", "newer version"),
        (b"bob = 0\nshake = [", "settings.toml:2:"),
        (b"bob = 0\nshaek = 0", "`shake`"),
        (b"field_of_view = 400", "40 to 100"),
        (b"\xff\x00\xfe\x80", "cannot read"),
    ];
    for (bytes, words) in files {
        fs::remove_file(&path).ok();
        let mut opened_before = ComfortFile::open(&path);
        fs::write(&path, bytes).unwrap();
        let mut file = ComfortFile::open(&path);
        assert_says(file.notice().unwrap(), &[words, "not saved"]);
        assert_eq!(file.comfort(), Comfort::new());
        file.set(reduced());
        opened_before.set(reduced());
        assert_eq!((file.comfort(), fs::read(&path).unwrap()), (reduced(), bytes.to_vec()));
        assert_says(opened_before.notice().unwrap(), &[words]);
    }
}
