//! The five time curves.

use std::time::Duration;

use intercut_present::{Pacing, TimeCurve};
use intercut_sim::Rng;
use intercut_tests::lot::{Lot, Shoot, WINDOWS};
use intercut_tests::process::{intercut, words};
use intercut_tests::{assert_near, assert_says};

#[test]
fn every_curve_is_continuous_and_ends_at_its_length() {
    let mut rng = Rng::new(9);
    let mut up_to = |most: f64| most * f64::from(rng.below(1001)) / 1000.0;
    for (_, pacing) in Pacing::NAMED.iter().cycle().take(2000) {
        let (length, rewindable) = (0.05 + up_to(30.0), up_to(20.0));
        let curve = TimeCurve::new(*pacing, up_to(0.9)).unwrap().with_step(Duration::from_secs_f64(up_to(3.0)));
        let times: Vec<_> =
            (0..=500).map(|step| curve.source_time(length * f64::from(step) / 500.0, length, rewindable)).collect();
        // The fastest rate is a full reverse's: 19.
        assert!(
            times.windows(2).all(|pair| (pair[1] - pair[0]).abs() <= 19.001 * length / 500.0 && pair[0] >= -rewindable),
            "{curve:?}"
        );
        assert!(
            times[0] == 0.0 && (curve.source_time(length - 1e-9, length, rewindable) - length).abs() < 1e-6,
            "{curve:?}"
        );
    }
    assert_eq!(TimeCurve::new(Pacing::Hold, 0.91), None);
}

#[test]
fn a_shots_own_clock_follows_its_curve() {
    let ramp = 0.5 * 4.0 / std::f32::consts::TAU;
    let cases = [
        ("'linear'", [1.0, 2.0, 3.0]),
        ("'hold'", [0.0, 0.0, 2.0]),
        ("'ramp'", [1.0 - ramp, 2.0 - 2.0 * ramp, 3.0 - ramp]),
        ("{ kind = 'stutter', amount = 0.75, step = 1.8 }", [0.0, 2.0, 2.0]),
        ("{ kind = 'reverse', amount = 0.25 }", [0.0, 2.0 / 3.0, 7.0 / 3.0]),
    ];
    for (curve, expected) in cases {
        let keys = "{ at = 0, eye = [0, 5, 9], target = [0, 0, 0] }, { at = 4, eye = [4, 5, 9], target = [0, 0, 0] }";
        let mut shoot = Shoot::new(
            Lot::default(),
            &format!("length = 4\nshots = [{{ at = 0, kind = 'path', time = {curve}, keys = [{keys}] }}]"),
            WINDOWS[2],
        );
        assert_near([1, 2, 3].map(|second| shoot.frame(second, 1).0.pose().eye()[0]), expected, 1e-4);
    }
}

#[test]
fn a_ramp_is_slow_in_the_air_and_no_longer() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, ramped] = ["", "--curve ramp --amount 0.8"].map(|flags| {
        let frames = intercut(
            folder.path(),
            words(&format!("track circuit --scene live --time 5.7 --until 13.7 --fps 20 {flags}")),
        )
        .ends_with(0)
        .json();
        let is_high = |frame: &&serde_json::Value| frame["subjects"]["buggy"][0]["at"][1].as_f64().unwrap() > 1.2;
        (frames.len(), frames.iter().skip_while(|frame| !is_high(frame)).take_while(is_high).count())
    });
    assert!(ramped.0 == plain.0 && ramped.1 * 2 > plain.1 * 3, "{plain:?}, {ramped:?}");
    assert_says(
        intercut(folder.path(), words("track circuit --curve hold --amount 0.95")).ends_with(2).err,
        &["from 0 to 0.9"],
    );
}
