//! Group shots.

use glam::{Vec2, Vec3};
use intercut_present::Bearing;
use intercut_tests::assert_near;
use intercut_tests::lot::{Lot, Shoot, WINDOWS, actor, on_screen};

const GROUP: &str = "length = 9\nshots = [{ at = 0, kind = 'group', subjects = ['all'] }]";

fn crowd(places: impl Iterator<Item = Vec2>) -> Lot {
    Lot::of(places.map(|at| actor("all", at + 40.0)))
}

fn row(way: Vec2) -> Lot {
    crowd((0..9).map(|index| way * index as f32))
}

fn ring() -> Lot {
    crowd((0..12).map(|index| Vec2::from_angle(index as f32 * std::f32::consts::TAU / 12.0) * 4.0))
}

#[test]
fn every_shape_is_whole_at_every_aspect_and_no_row_is_seen_end_on() {
    let rows = (0..24).map(|step| Vec2::from_angle((step as f32 * 15.0).to_radians())).map(|way| (row(way), Some(way)));
    let block = crowd((0..200).map(|index| Vec2::new((index % 20) as f32, (index / 20) as f32)));
    for (lot, way) in rows.chain([ring(), block, crowd([Vec2::ZERO].into_iter())].map(|lot| (lot, None))) {
        for (window, slope) in WINDOWS.into_iter().flat_map(|window| [(window, 0.0), (window, 0.2)]) {
            let mut shoot = Shoot::new(Lot { slope: Vec2::splat(slope), ..lot.clone() }, GROUP, window);
            let (frame, lot) = shoot.frame(0, 20);
            let ends = (0..lot.actors.len()).flat_map(|actor| [0.0, 1.4].map(|up| lot.feet(actor, 0.0) + Vec3::Y * up));
            let furthest =
                ends.map(|end| on_screen(&frame.camera(), window, end).abs().max_element()).fold(0.0, f32::max);
            assert!((0.45..0.85).contains(&furthest), "{furthest} for {} in {window:?}", lot.actors.len());
            let [x, _, z] = frame.pose().bearing().direction();
            assert!(way.is_none_or(|way| way.dot(Vec2::new(x, z)).abs() < 0.01));
        }
    }
}

fn bearing(shoot: &mut Shoot, tick: u32) -> f32 {
    shoot.frame(tick, 20).0.pose().bearing().degrees()
}

#[test]
fn rows_are_seen_from_the_north_columns_from_the_west_and_rings_from_the_last_camera() {
    let opening = |lot, keys: &str| bearing(&mut Shoot::new(lot, keys, WINDOWS[2]), 0);
    assert_near([Vec2::X, Vec2::Y, Vec2::NEG_Y].map(|way| opening(row(way), GROUP)), [180.0, 270.0, 270.0], 0.01);
    assert_near([opening(row(Vec2::Y), &GROUP.replace("at = 0", "at = 0, side = -1"))], [90.0], 0.01);
    let walled = Lot { props: (35..55).map(|x| (Vec2::new(x as f32, 38.0), 0.7, 9.0)).collect(), ..row(Vec2::X) };
    assert_near([Bearing::default().degrees_to(Bearing::from_degrees(opening(walled, GROUP)))], [0.0], 0.01);

    let after_a_path = "length = 9\nshots = [{ at = 0, kind = 'path', keys = [{ at = 0, eye = [50, 3, 50], target = [40, 0, 40] }] }, { at = 1, kind = 'group', subjects = 'all' }]";
    let mut shoot = Shoot::new(ring(), after_a_path, WINDOWS[2]);
    assert_near([0, 20, 100].map(|tick| bearing(&mut shoot, tick)), [45.0; 3], 0.01);
}

#[test]
fn a_row_that_wheels_right_round_never_makes_the_camera_change_sides() {
    let mut shoot = Shoot::new(row(Vec2::Y), GROUP, WINDOWS[2]);
    let bearings: Vec<_> = (0..180)
        .map(|tick| {
            shoot.lot.actors = row(Vec2::from_angle((90.0 + 2.0 * tick as f32).to_radians())).actors;
            Bearing::from_degrees(bearing(&mut shoot, tick))
        })
        .collect();
    assert!(bearings.windows(2).all(|pair| pair[0].degrees_to(pair[1]).abs() < 2.1));
}

#[test]
fn a_group_of_none_keeps_the_last_picture_or_the_players_own() {
    let mut shoot = Shoot::new(ring(), GROUP, WINDOWS[2]);
    let last = shoot.frame(0, 20).0.pose();
    shoot.lot.actors.clear();
    assert_eq!(shoot.frame(9, 20).0.pose(), last);
    assert_eq!(Shoot::new(Lot::default(), GROUP, [0, 0]).frame(0, 20).0.framing(), None);
}
