//! Which frames go on a storyboard.

use std::error::Error;
use std::time::Duration;

use intercut_sim::PlayingId;

use super::footage::Footage;
use crate::game::GameAdapter;

/// The stops of a move get a frame each, unless they are closer than this many seconds.
const CLOSEST_STOPS: f64 = 0.95;
/// A camera that has moved fewer tiles than this is where it was.
const STILL: f32 = 0.1;

#[derive(Clone, Copy)]
struct Glance {
    /// It is the same throughout one shot.
    shot: (Option<PlayingId>, Option<Duration>, u32),
    framing: &'static str,
    time: f64,
    /// The time in its scene.
    place: Duration,
    pose: [[f32; 3]; 2],
    has_line: bool,
}

/// Each frame's time and label.
pub(super) fn panels<K: GameAdapter>(
    footage: &mut Footage<'_, K>,
    times: &[f64],
    size: [u32; 2],
) -> Result<Vec<(f64, String)>, Box<dyn Error>> {
    let (mut glances, mut stops) = (Vec::<Glance>::new(), Vec::new());
    for time in times.iter().copied() {
        let (frame, _, cuts) = footage.frame(time, size)?;
        if glances.last().is_none_or(|last| last.shot.0 != frame.playing()) {
            stops.push((frame.playing(), frame.scene().map(|scene| scene.camera_stops()).unwrap_or_default()));
        }
        glances.push(Glance {
            shot: (frame.playing(), frame.shot_start(), frame.framing().map_or(cuts, |_| 0)),
            framing: frame.framing().unwrap_or(if cuts == 0 { "player" } else { "director" }),
            time,
            place: frame.time().unwrap_or_default(),
            pose: [frame.pose().eye(), frame.pose().target()],
            has_line: frame.line().is_some(),
        });
    }
    let mut panels = Vec::new();
    for (shot, number) in glances.chunk_by(|a, b| a.shot == b.shot).zip(1..) {
        let Glance { framing, time: start, shot: (playing, ..), .. } = shot[0];
        let stops = stops.iter().find(|it| it.0 == playing).map_or(Vec::new(), |it| at_stops(shot, &it.1));
        if stops.len() < 2 {
            panels.push((most_telling(shot).time, format!("{number}.  {framing}  at {start:.2} s")));
            continue;
        }
        for (stop, part) in stops.iter().zip(1..) {
            panels.push((stop.time, format!("{number}.{part}  {framing}  at {:.2} s", stop.time)));
        }
    }
    Ok(panels)
}

/// The middle one of those with a line, or else of them all.
fn most_telling(shot: &[Glance]) -> Glance {
    let spoken: Vec<_> = shot.iter().copied().filter(|glance| glance.has_line).collect();
    let choices = if spoken.is_empty() { shot } else { &spoken };
    choices[choices.len() / 2]
}

/// The frames of a shot that are at its stops. The two ends of a hold are one stop.
fn at_stops(shot: &[Glance], stops: &[Duration]) -> Vec<Glance> {
    let (first, last) = (shot[0].place, shot[shot.len() - 1].place);
    let mut found: Vec<Glance> = Vec::new();
    let frame = shot.get(1).map_or(Duration::ZERO, |second| second.place.saturating_sub(first));
    for stop in stops.iter().filter(|stop| **stop + frame > first && **stop < last + frame.mul_f32(0.99)) {
        let glance = shot[shot.partition_point(|glance| glance.place < *stop).min(shot.len() - 1)];
        let has_moved = |last: &Glance| {
            glance
                .pose
                .as_flattened()
                .iter()
                .zip(last.pose.as_flattened())
                .any(|(now, then)| (now - then).abs() > STILL)
        };
        if found.last().is_none_or(|last| glance.time - last.time >= CLOSEST_STOPS && has_moved(last)) {
            found.push(glance);
        }
    }
    found
}
