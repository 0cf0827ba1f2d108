//! A scene with one path, from a glTF camera.

use std::fmt::Write;

use glam::{Mat3, Vec3};
use intercut_present::format::{CameraPath, Ease, PathKey};

use super::reduction::{Millis, Reduction, Sample, seconds};
use crate::model::AnimatedCamera;
use crate::text::{number, table};

/// The movement is looked at on its own keyframes, and so many times a second between them.
const SAMPLE_RATE: f64 = 120.0;
const LONGEST: f64 = 3599.9;
/// The scene of a camera that does not move lasts this long. Any other goes on for a tick, so that its last frame shows.
const STILL: f64 = 5.0;
const TAIL: f64 = 0.05;
/// A path keeps this far above the ground.
const CLEARANCE: f32 = 0.35;

pub(crate) struct ImportedPath {
    pub(crate) text: String,
    pub(crate) keys: usize,
    pub(crate) length: f64,
    pub(crate) warnings: Vec<String>,
}

fn sample(camera: &AnimatedCamera, time: f64, from: f64) -> Sample {
    let (place, fov_degrees) = camera.at(time + from);
    // A parent may scale it, or mirror it.
    let backward = Vec3::from(place.z_axis).normalize();
    let right = Vec3::from(place.y_axis).cross(backward).normalize();
    Sample {
        at: time,
        eye: place.translation.into(),
        axes: Mat3::from_cols(right, backward.cross(right), backward),
        fov_degrees,
    }
}

/// The last whole millisecond, allowing for the rounding of a file's times.
fn millis(time: f64) -> Millis {
    (time * 1000.0 + 0.05) as Millis
}

/// An exporter that writes every frame makes a cut into a dash from one frame to the next, which a screen with more
/// frames would show. These are the two times of each.
fn baked_cuts(mut times: Vec<f64>, sample_at: impl Fn(f64) -> Sample) -> Vec<[f64; 2]> {
    const LONGEST_FRAME: f64 = 0.09;
    times.sort_by(f64::total_cmp);
    times.dedup_by(|a, b| *a - *b < 1e-5);
    let steps: Vec<_> = times
        .array_windows()
        .map(|&[from, to]| ([from, to], sample_at(to).stray(&sample_at(from).pose(0.0))))
        .collect();
    let speed = |index: Option<usize>| {
        index.and_then(|it| steps.get(it)).map_or(0.0, |([from, to], moved)| f64::from(*moved) / (to - from))
    };
    let is_a_cut = |index: &usize| {
        let ([from, to], moved) = steps[*index];
        to - from < LONGEST_FRAME
            && moved > 10.0
            && speed(Some(*index)) > 4.0 * speed(index.checked_sub(1)).max(speed(Some(index + 1)))
    };
    (0..steps.len()).filter(is_a_cut).map(|index| steps[index].0).collect()
}

/// The stretch of its animation between two times, the first of which becomes the scene's start.
pub(crate) fn import(camera: &AnimatedCamera, from: f64, until: Option<f64>) -> Result<ImportedPath, String> {
    let last = camera.keyframes().map(|keyframe| keyframe.0).fold(0.0, f64::max);
    let end = until.unwrap_or(last).min(last) - from;
    if end > LONGEST {
        return Err(format!(
            "it runs for {end:.0} s, over a scene's limit of an hour. Take a part with --time and --until"
        ));
    }
    if end <= 0.0 && last > 0.0 {
        return Err(format!("nothing of it lies between --time and --until. It runs for {last:.3} s"));
    }
    let end = end.max(0.0);
    let own = || camera.keyframes().map(|(time, jumps)| (time - from, jumps)).filter(|it| (0.0..=end).contains(&it.0));
    let cuts = baked_cuts(own().map(|it| it.0).collect(), |time| sample(camera, time, from));
    let sample_at = |time: f64| {
        let cut = cuts.get(cuts.partition_point(|[_, after]| *after <= time)).filter(|[before, _]| *before < time);
        let shown = cut.map_or(time, |[before, after]| if time < seconds(millis(*after)) { *before } else { *after });
        Sample { at: time, ..sample(camera, shown, from) }
    };
    let at = |time: Millis| sample_at(seconds(time));
    let mut jumps: Vec<_> =
        own().filter(|it| it.1).map(|it| it.0).chain(cuts.iter().map(|cut| cut[1])).map(millis).collect();
    jumps.sort_unstable();
    jumps.dedup();
    jumps.retain(|time| *time > 0 && at(*time).stray(&at(time - 1).pose(0.0)) > 0.5);
    let evenly = (0..=(end * SAMPLE_RATE) as u32).map(|step| f64::from(step) / SAMPLE_RATE);
    let beside_jumps = jumps.iter().flat_map(|time| [time - 1, *time].map(seconds));
    let mut times: Vec<_> = own().filter(|it| !it.1).map(|it| it.0).chain(evenly).chain(beside_jumps).collect();
    times.sort_by(f64::total_cmp);
    times.dedup_by(|a, b| *a - *b < 1e-5);
    let samples: Vec<_> = times.into_iter().map(sample_at).collect();
    if let Some(bad) = samples.iter().find(|it| !it.axes.is_finite() || !it.eye.is_finite()) {
        return Err(format!(
            "at {:.2} s its camera, or a parent of that, is scaled to nothing. Give it a scale",
            bad.at
        ));
    }
    if let Some(Sample { at, fov_degrees, .. }) = samples.iter().find(|it| !(1.0..=150.0).contains(&it.fov_degrees)) {
        return Err(format!(
            "at {at:.2} s its lens is {fov_degrees:.1} degrees high, and a path's is from 1 to 150. Change it"
        ));
    }

    // A roll goes on past 180 degrees, and does not come round from the other side.
    let unwound = |roll: &mut f32, sample: &Sample| {
        *roll = sample.pose(*roll).roll_degrees();
        Some(*roll)
    };
    let rolls: Vec<_> = samples.iter().scan(0.0, unwound).collect();
    let pose_at = |time: Millis| {
        at(time).pose(rolls[samples.partition_point(|sample| sample.at < seconds(time) - 1e-7).min(rolls.len() - 1)])
    };
    let keys = Reduction { samples: &samples, pose_at: &pose_at }.keys((end * 1000.0 - 0.05).ceil() as Millis, &jumps);
    let length = if end == 0.0 { STILL } else { ((end + TAIL) * 20.0 - 1e-3).ceil() / 20.0 };
    let warnings = warnings(&samples, &keys);
    Ok(ImportedPath { text: scene(&keys, length, camera.aspect), keys: keys.len(), length, warnings })
}

fn warnings(samples: &[Sample], keys: &[PathKey]) -> Vec<String> {
    let path = CameraPath::new(keys, None);
    let low = samples.iter().find(|it| it.eye.y < CLEARANCE).map(|it| {
        format!("at {:.2} s the camera is {:.2} high, and a path stays {CLEARANCE} above the ground", it.at, it.eye.y)
    });
    let astray = samples
        .iter()
        .find(|it| it.stray(&path.at(it.at)) > 1.25)
        .map(|it| format!("at {:.3} s the camera moves too suddenly for a path to follow it exactly", it.at));
    let still = (samples.len() == 1).then(|| "the camera has no animation, so the path has one key".into());
    [low, astray, still].into_iter().flatten().collect()
}

fn scene(keys: &[PathKey], length: f64, aspect: Option<f32>) -> String {
    // Bars would crop a picture that was not composed for them.
    let wide = aspect.filter(|aspect| (1.8..=10.0).contains(aspect));
    let letterbox = wide.map_or(false.into(), |aspect| number(aspect.into()));
    let mut out =
        format!("length = {length}\nletterbox = {letterbox}\n\n[[shots]]\nat = 0\nkind = \"path\"\nkeys = [\n");
    for (index, PathKey { at, pose, ease }) in keys.iter().enumerate() {
        let point = |point: [f32; 3]| point.into_iter().map(|part| number(part.into())).collect();
        let mut entries = vec![("at", number(*at)), ("eye", point(pose.eye())), ("target", point(pose.target()))];
        entries.push(("fov", number(pose.fov_degrees().into())));
        entries.extend((pose.roll_degrees() != 0.0).then(|| ("roll", number(pose.roll_degrees().into()))));
        entries.extend((*ease != Ease::Smooth && index + 1 < keys.len()).then(|| ("ease", ease.name().into())));
        let _ = writeln!(out, "  {},", table(entries));
    }
    out + "]\n"
}
