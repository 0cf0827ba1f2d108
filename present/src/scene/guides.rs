//! What an editor shows of a scene's cameras.

use std::time::Duration;

use super::Scene;
use super::shot::Kind;
use crate::Stage;
use crate::rig::Rig;

/// Points along each path and rail.
const SAMPLES: u32 = 200;

impl Scene {
    /// When each shot starts. A conversation is given as the shots that it makes.
    pub fn shot_starts(&self) -> impl Iterator<Item = Duration> {
        self.shots.iter().map(|shot| Duration::from_secs_f64(shot.at))
    }

    /// The course of each path, rail and drive curve, as points to join up, with the start of its shot.
    pub fn routes(&self, stage: &dyn Stage) -> Vec<(Duration, Vec<[f32; 3]>)> {
        let shares = || (0..SAMPLES + 1).map(|step| f64::from(step) * f64::from(SAMPLES).recip());
        let mut routes = Vec::new();
        for (shot, start) in self.shots.iter().zip(self.shot_starts()) {
            match &shot.kind {
                Kind::Path(path) => {
                    routes.push((start, shares().map(|share| path.pose(share * shot.length, stage).eye()).collect()))
                }
                Kind::Followed(followed) => {
                    let rails = followed.zones.iter().filter_map(|zone| match &zone.rig {
                        Rig::Rail(rail) => Some(rail),
                        _ => None,
                    });
                    let curves = rails.flat_map(|rail| [&rail.curve].into_iter().chain(&rail.drive));
                    routes.extend(curves.map(|curve| (start, shares().map(|share| curve.at(share).into()).collect())));
                }
                Kind::Framed(_) | Kind::Group(_) | Kind::Directed(_) => {}
            }
        }
        routes
    }
}
