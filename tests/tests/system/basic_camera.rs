//! Matrices, rays and bars.

use intercut_present::{Bearing, Camera, Heading, Picture, Pose};
use intercut_tests::assert_near;

#[test]
fn bars_come_from_the_window() {
    let bars = [[1920, 1080], [5120, 1440], [3440, 1440], [1080, 1920], [0, 0], [0, 9]]
        .map(|size| Picture::letterboxed(size, 2.39).bar());
    assert_eq!(bars, [138, 0, 0, 734, 0, 4]);
}

#[test]
fn headings_and_bearings_mirror_each_other() {
    assert_near(Heading::from_degrees(0.0).direction(), [0.0, 0.0, -1.0], 1e-6);
    assert_near(Bearing::from_degrees(0.0).direction(), [0.0, 0.0, 1.0], 1e-6);
    assert_near(Heading::from_degrees(90.0).direction(), Bearing::from_degrees(90.0).direction(), 1e-6);
    for degrees in [0.0, 90.0, 180.0, 270.0, 45.0] {
        let heading = Heading::from_degrees(degrees);
        let pose = Pose::around([0.0; 3], heading.camera_bearing(), 0.0, 1.0, 45.0);
        assert_near(pose.eye().map(|part| -part), heading.direction(), 1e-5);
    }
}

#[test]
fn points_land_where_they_should_in_every_direction() {
    for degrees in [0.0, 90.0, 180.0, 270.0, 45.0] {
        let heading = Heading::from_degrees(degrees);
        let (ahead, right) = (heading.direction(), heading.turned(90.0).direction());
        let point = |forward: f32, aside: f32, up: f32| {
            [5.0 + ahead[0] * forward + right[0] * aside, 2.0 + up, 7.0 + ahead[2] * forward + right[2] * aside]
        };
        let pose = Pose::new(point(0.0, 0.0, 0.0), point(4.0, 0.0, 0.0), 90.0);
        let camera = Camera::new(&pose, Picture::letterboxed([1920, 1080], 2.39));
        assert_near(camera.project(point(3.0, 0.0, 3.0)).unwrap(), [960.0, 138.0], 0.01);
        assert_near(camera.project(point(3.0, 3.0, 0.0)).unwrap(), [960.0 + 402.0, 540.0], 0.01);
        assert_eq!(camera.project(point(-1.0, 0.0, 0.0)), None);
        assert_near(camera.project(camera.ray([100.0, 900.0]).at(12.0)).unwrap(), [100.0, 900.0], 0.05);
        let rolled = Camera::new(&pose.with_roll(90.0), Picture::whole([1000, 1000]));
        assert_near(rolled.project(point(3.0, 3.0, 0.0)).unwrap(), [500.0, 0.0], 0.01);
    }
}

#[test]
fn depth_runs_from_the_near_plane_to_the_far_one() {
    let matrix = Camera::with_planes(&Pose::default(), Picture::whole([4, 3]), 0.5, 50.0).projection_matrix();
    assert_near([0.5, 50.0].map(|distance| (matrix[3][2] - matrix[2][2] * distance) / distance), [0.0, 1.0], 1e-6);
}

#[test]
fn matrices_from_elsewhere_are_adopted() {
    let pose = Pose::new([3.0, 4.0, 5.0], [9.0, 1.0, -2.0], 70.0).with_roll(20.0);
    let original = Camera::new(&pose, Picture::whole([800, 600]));
    let adopted =
        Camera::from_matrices(original.view_matrix(), original.projection_matrix(), [800, 600]).unwrap().pose();
    assert_near(adopted.eye(), pose.eye(), 1e-4);
    assert_near(
        [adopted.fov_degrees(), adopted.roll_degrees(), adopted.bearing().degrees()],
        [70.0, 20.0, pose.bearing().degrees()],
        1e-2,
    );

    // A headset's eye looks through an off-centre frustum.
    let mut skewed = original.projection_matrix();
    skewed[2][0] = 0.25;
    let eye = Camera::from_matrices(original.view_matrix(), skewed, [800, 600]).unwrap();
    assert_near(eye.project(pose.target()).unwrap(), [300.0, 300.0], 0.01);
    assert_near(eye.project(eye.ray([10.0, 20.0]).at(5.0)).unwrap(), [10.0, 20.0], 0.05);
    assert_eq!(Camera::from_matrices([[0.0; 4]; 4], skewed, [800, 600]), None);
}

#[test]
fn a_camera_is_finite_for_any_input() {
    let poses = [
        Pose::new([1.0, 9.0, 1.0], [1.0, 0.0, 1.0], 45.0),
        Pose::new([1.0; 3], [1.0; 3], 0.0),
        Pose::new([f32::NAN; 3], [f32::INFINITY; 3], f32::NAN).with_roll(f32::NAN),
        Pose::new([f32::MAX; 3], [f32::MAX; 3], 720.0),
    ];
    for (pose, window) in poses.into_iter().flat_map(|pose| [(pose, [0, 0]), (pose, [1, 4000])]) {
        let camera = Camera::new(&pose, Picture::letterboxed(window, 2.39));
        let numbers = [camera.view_matrix(), camera.projection_matrix()].concat().concat();
        assert!(numbers.iter().chain(&camera.ray([0.0; 2]).direction()).all(|number| number.is_finite()), "{pose:?}");
    }
    let down = Camera::new(&poses[0], Picture::whole([100, 100]));
    assert!(down.project([1.0, 0.0, 0.0]).unwrap()[1] < 50.0, "north is at the top");
}
