//! What the core gives an engine: its axes, a stage of drawn things, and a frame that it can keep.

use glam::{Mat4, Quat, Vec3};
use intercut_net::{Session, TurnStream};
use intercut_present::{
    Axes, Camera, Frame, Heading, OwnedFrame, Picture, Placement, Pose, Presenter, Probe, Roster, Scenes, Stage,
    Subject, Subjects, View,
};
use intercut_sim::skirmish::Skirmish;
use intercut_sim::{Ledger, Rng, Skips, Tick};
use intercut_tests::{A, B, assert_near};

struct Flat;

impl Stage for Flat {
    fn subjects(&self, _: &str, _: &mut Subjects) {}
}

const _: fn() = || {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Presenter, OwnedFrame, Roster, Scenes, Session<Skirmish>, TurnStream)>();
};

#[test]
fn the_ray_of_an_adopted_orthographic_camera_goes_through_what_its_pixel_shows() {
    let view = glam::camera::rh::view::look_at_mat4(Vec3::new(0.0, 20.0, 20.0), Vec3::ZERO, Vec3::Y);
    let orthographic = glam::camera::rh::proj::directx::orthographic;
    // Depth runs either way, the view may be off centre, and its near plane may be behind the eye.
    for [left, near, far] in [[-16.0, 0.1, 100.0], [-16.0, 100.0, 0.1], [-2.0, -500.0, 500.0]] {
        let projection: Mat4 = orthographic(left, left + 32.0, -9.0, 9.0, near, far);
        let camera =
            Camera::from_matrices(view.to_cols_array_2d(), projection.to_cols_array_2d(), [1600, 900]).unwrap();
        for point in [[8.0, 0.0, 0.0], [-1.0, 0.0, 5.0]] {
            let ray = camera.ray(camera.project(point).unwrap());
            assert_near(ray.direction(), Vec3::new(0.0, -1.0, -1.0).normalize().into(), 1e-4);
            assert_near(ray.at(-ray.origin()[1] / ray.direction()[1]), point, 1e-3);
        }
    }
}

#[test]
fn each_engine_gets_a_camera_that_looks_where_ours_does_in_its_own_terms() {
    // Each engine's own right, up and forward, where 1 east, 2 up and 3 south is there, and its field of view.
    let engines = [
        (Axes::BEVY, [Vec3::X, Vec3::Y, Vec3::NEG_Z], [1.0, 2.0, 3.0], 60.0),
        (Axes::GODOT.with_tile(2.0), [Vec3::X, Vec3::Y, Vec3::NEG_Z], [2.0, 4.0, 6.0], 60.0),
        (Axes::UNITY, [Vec3::X, Vec3::Y, Vec3::Z], [1.0, 2.0, -3.0], 60.0),
        (Axes::UNREAL, [Vec3::Y, Vec3::Z, Vec3::X], [-300.0, 100.0, 200.0], 98.213),
    ];
    for (axes, [right, up, forward], place, fov) in engines {
        assert_near(axes.export_point([1.0, 2.0, 3.0]), place, 1e-4);
        assert_near(axes.import_point(place), [1.0, 2.0, 3.0], 1e-5);
        let facing_east = axes.export_heading(Heading::from_degrees(90.0));
        assert_near((Quat::from_array(facing_east) * forward).into(), right.into(), 1e-5);
        assert_near([axes.import_heading(facing_east).degrees()], [90.0], 1e-3);

        let pose = Pose::new([1.0, 2.0, 3.0], [-4.0, 0.0, 7.0], 60.0).with_roll(20.0);
        let placement = axes.export_pose(&pose, Picture::whole([200, 100]));
        let rotation = Quat::from_array(placement.rotation());
        let to_target = Vec3::from(axes.export_point(pose.target())) - Vec3::from(placement.position());
        assert_near((rotation * forward).into(), to_target.normalize().into(), 1e-5);
        assert!((rotation * right).dot(up) < -0.3, "its top leans right, so its right side dips");
        assert_near([placement.fov_degrees()], [fov], 1e-2);
        let back = axes.import_pose(&placement, [200, 100]);
        assert_near(back.target(), pose.target(), 1e-3);
        assert_near([back.roll_degrees(), back.fov_degrees()], [20.0, 60.0], 1e-2);

        // Bars take height from the picture, so the whole window sees more.
        assert!(axes.export_pose(&pose, Picture::letterboxed([200, 100], 4.0)).fov_degrees() > fov + 20.0);
        let broken = axes.import_pose(&Placement::new([f32::NAN; 3], [0.0; 4], f32::NAN), [0, 0]);
        assert!(broken.eye().iter().chain(&broken.target()).all(|part| part.is_finite()));
    }
    assert_eq!(Axes::UNITY.with_tile(f32::NAN).with_tile(0.0).with_tile(-1.0), Axes::UNITY);
}

/// Films a subject that is drawn at `place(seconds)` on uneven frames, and gives each frame's time and pose.
fn film(shot: &str, place: impl Fn(f32) -> Option<[f32; 3]>) -> Vec<(f32, Pose)> {
    let scenes =
        Scenes::parse(&format!("[scenes.s]\nlength = 9\nshots = [{{ at = 0, subject = 'hero', {shot} }}]")).unwrap();
    let (mut ledger, mut roster, mut rng) = (Ledger::new(A.into()), Roster::new(), Rng::new(1));
    ledger.begin_tick();
    ledger.play(scenes.get("s").unwrap().rule(), A.into()).unwrap();
    let (mut presenter, mut seconds, mut poses) = (Presenter::new(scenes), 0.0, Vec::new());
    while seconds < 8.0 {
        while ledger.next_tick().get() as f32 <= seconds * 20.0 {
            ledger.begin_tick();
        }
        let fraction = seconds * 20.0 - ledger.tick().get() as f32;
        roster.begin_frame(ledger.tick(), fraction);
        if let Some(feet) = place(seconds) {
            roster.add("Hero", Subject::new(1, feet).with_heading(Heading::from_degrees(90.0)));
        }
        let view = View::new(A, Pose::default(), [1600, 900]).with_fraction(fraction);
        poses.push((
            seconds,
            presenter.frame(&ledger, &Skips::new(), &roster.stage(ledger.tick(), &Flat), &view).pose(),
        ));
        seconds += 0.003 + (rng.next_u64() % 25) as f32 / 1000.0;
    }
    poses
}

#[test]
fn cameras_keep_still_beside_a_subject_that_a_roster_sees_on_uneven_frames() {
    for shot in ["kind = 'chase'", "kind = 'follow'", "kind = 'close_up'"] {
        let poses = film(shot, |seconds| Some([4.0 * seconds, 0.0, 0.0]));
        let behind: Vec<_> =
            poses.iter().filter(|it| it.0 > 5.0).map(|(time, pose)| pose.eye()[0] - 4.0 * time).collect();
        assert!(behind.iter().all(|it| it.abs() < 12.0), "{shot} does not follow");
        assert!(behind.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.002), "{shot}: {behind:?}");
    }
}

#[test]
fn a_chase_cuts_to_a_subject_that_teleports_and_holds_on_one_that_is_gone() {
    let poses = film("kind = 'chase'", |seconds| {
        (seconds < 6.0).then_some([if seconds < 3.0 { 0.0 } else { 200.0 }, 0.0, 0.0])
    });
    for (time, pose) in poses.iter().filter(|it| !(3.0..3.1).contains(&it.0)) {
        let place = if *time < 3.0 { 0.0 } else { 200.0 };
        assert!((pose.eye()[0] - place).abs() < 12.0, "{pose:?} at {time}");
    }
}

#[test]
fn a_roster_answers_for_groups_ids_and_labels_and_forgets_the_absent() {
    let mut roster = Roster::new();
    let mut ids_on = |tick: u32, present: &[u64]| {
        roster.begin_frame(Tick::new(tick), 0.0);
        for id in present {
            roster.add(&format!("Guard {id}"), Subject::new(*id, [0.0; 3]));
            roster.add("guards", Subject::new(*id, [0.0; 3]));
        }
        let (stage, mut found) = (roster.stage(Tick::new(tick), &Flat), Subjects::new());
        stage.subjects("GUARDS", &mut found);
        (found.as_slice().iter().map(Subject::id).collect::<Vec<_>>(), stage.label(5).map(String::from))
    };
    assert_eq!(ids_on(0, &[5, 2]), (vec![5, 2], Some("Guard 5".into())));
    assert_eq!(ids_on(1, &[2]), (vec![2], None));
}

#[test]
fn a_rosters_subjects_stop_the_probes_that_ask_for_figures() {
    let mut roster = Roster::new();
    roster.begin_frame(Tick::ZERO, 1.0);
    roster.add("Guard", Subject::new(5, [4.0, 0.0, 0.0]).with_size(2.0, 0.5));
    let stage = roster.stage(Tick::ZERO, &Flat);
    let stop =
        |from, to, spared| stage.cast(&Probe::new(from, to).with_figures_but([spared; 2])).map(|hit| hit.distance());
    assert_eq!(stop([0.0, 1.0, 0.0], [8.0, 1.0, 0.0], 1), Some(3.5));
    assert_eq!(stop([4.0, 1.0, 0.2], [4.0, 1.0, 0.2], 1), Some(0.0));
    let misses = [
        ([0.0, 2.5, 0.0], [8.0, 2.5, 0.0]),
        ([0.0, 1.0, 0.6], [8.0, 1.0, 0.6]),
        ([0.0; 3], [3.0, 1.0, 0.0]),
        ([0.0; 3], [0.0; 3]),
    ];
    assert_eq!(misses.map(|(from, to)| stop(from, to, 1)), [None; 4]);
    assert_eq!(stop([0.0, 1.0, 0.0], [8.0, 1.0, 0.0], 5), None);
    assert_eq!(stage.cast(&Probe::new([0.0, 1.0, 0.0], [8.0, 1.0, 0.0])), None);
}

fn all_of(frame: &Frame<'_>) -> String {
    let parts: Vec<_> = frame.performances().map(|it| (it.name(), it.subject(), it.clip())).collect();
    let question = frame.question().map(|it| (it.text(), it.undecided(), it.time_left(), it.voters(&it.options()[0])));
    let view =
        (frame.pose(), frame.focus(), frame.picture(), frame.bars(), frame.fade(), frame.slide(), frame.portrait());
    let words = (frame.line().map(|it| it.text()), frame.caption(), frame.summary(), frame.notice(), question);
    let cues = (frame.signals(), frame.spans(), frame.audio(), frame.sounds().len(), frame.hush(), frame.leave_view());
    let state = (frame.is_locked(), frame.skippable(), frame.time(), frame.waiting_for(), frame.commands().count());
    format!("{parts:?} {view:?} {words:?} {cues:?} {state:?}")
}

#[test]
fn an_owned_frame_says_all_that_its_frame_did_and_allocates_nothing_in_mid_scene() {
    let scenes = intercut_client::load_map("toll").unwrap().scenes().clone();
    let (mut ledger, mut roster) = (Ledger::new([A, B].into_iter().collect()).with_newest_rules(0), Roster::new());
    let (mut presenter, mut owned, mut skips) = (Presenter::new(scenes.clone()), OwnedFrame::new(), Skips::new());
    let (mut questions, mut allocating) = (0, 0);
    for tick in 0..800 {
        ledger.begin_tick();
        if let Some(id) = [(0, "briefing"), (320, "parley")].iter().find(|it| it.0 == tick) {
            ledger.play(scenes.get(id.1).unwrap().rule(), ledger.connected()).unwrap();
        }
        if tick == 500 {
            skips.insert(ledger.playings()[0].id());
        }
        roster.begin_frame(ledger.tick(), 0.0);
        for (id, name) in (0..).zip(["Hilde", "Orm", "Grask", "gate"]) {
            roster.add(name, Subject::new(id, [9.0 + 2.0 * id as f32, 0.0, 24.0]));
        }
        let stage = roster.stage(ledger.tick(), &Flat);
        let frame = presenter.frame(&ledger, &skips, &stage, &View::new(A, Pose::default(), [1600, 900]));
        allocating += u32::from(allocation_counter::measure(|| owned.keep(&frame)).count_total > 0);
        assert_eq!(all_of(&owned.frame()), all_of(&frame));
        questions += u32::from(frame.question().is_some() && frame.scene().is_none());
    }
    assert!(questions > 100 && allocating < 10, "{questions} {allocating}");
}
