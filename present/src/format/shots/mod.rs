//! One file for each kind of shot, and those of what several kinds share: `common`, `drama`, `framing`, `pacing` and `rigs`.

mod chase;
mod close_up;
mod common;
mod conversation;
mod director;
mod drama;
mod flyby;
mod follow;
mod framing;
mod group;
mod look_at;
mod low_wide;
mod orbit;
mod over_shoulder;
mod overhead;
pub(super) mod pacing;
mod pan;
mod path;
mod point_of_view;
mod priority;
mod rail;
mod rigs;
mod single;
mod two_shot;
mod weighted;
mod wide;
mod zones;

use std::sync::Arc;

use super::draft::Draft;
use super::key::Key;
use super::timeline::Timeline;
use crate::filming::shot::ShotCamera;
use crate::read::Table;
use crate::rig::Rig;
use crate::time::Seconds;

/// In the order in which an editor offers them.
pub(super) const KINDS: &[&ShotKind] = &[
    &path::KIND,
    &conversation::KIND,
    &wide::KIND,
    &two_shot::KIND,
    &over_shoulder::KIND,
    &single::KIND,
    &close_up::KIND,
    &point_of_view::KIND,
    &group::KIND,
    &chase::KIND,
    &low_wide::KIND,
    &orbit::KIND,
    &flyby::KIND,
    &overhead::KIND,
    &look_at::KIND,
    &rail::KIND,
    &weighted::KIND,
    &priority::KIND,
    &follow::KIND,
    &zones::KIND,
    &director::KIND,
    &pan::KIND,
];

/// A kind of shot.
pub(super) struct ShotKind {
    pub(super) name: &'static str,
    /// What errors call it.
    pub(super) what: &'static str,
    pub(super) help: &'static str,
    /// Its own keys, in groups so that kinds can share some.
    keys: &'static [&'static [Key]],
    read: Reader,
}

/// What a kind's table is read into. Each gives `None` only after reporting why.
enum Reader {
    Camera(fn(&Table<'_>, &mut ShotReading<'_, '_>) -> Option<Arc<dyn ShotCamera>>),
    /// A camera that follows a subject. It can also be that of a zone.
    Rig(fn(&Table<'_>, &mut ShotReading<'_, '_>) -> Option<Rig>),
    /// Several shots.
    Coverage(fn(&Table<'_>, &mut ShotReading<'_, '_>) -> Option<Coverage>),
}

/// What a shot is read with. Its times are unknown after an error in them.
pub(super) struct ShotReading<'r, 'a> {
    pub(super) at: Option<Seconds>,
    pub(super) until: Option<Seconds>,
    pub(super) draft: &'r mut Draft<'a>,
}

/// The shots that one entry makes.
pub(super) struct Coverage {
    /// Each with its start.
    pub(super) cameras: Vec<(Seconds, Arc<dyn ShotCamera>)>,
    /// The seconds that each move between them takes, or 0 for cuts.
    pub(super) smooth: Seconds,
}

impl ShotReading<'_, '_> {
    fn length(&self) -> Option<Seconds> {
        Some(self.until? - self.at?)
    }

    /// Where the shot's keys may lie.
    fn timeline(&self) -> Timeline<'static> {
        let origin = self.at.unwrap_or(0.0);
        Timeline { within: "shot", origin, end: self.length(), may_touch_end: true, ..self.draft.timeline("key") }
    }
}

impl ShotKind {
    /// Its keys as a shot of its own, beside those that every shot has.
    pub(super) fn shot_keys(&self) -> Vec<Key> {
        match self.read {
            Reader::Rig(_) => [&[common::SUBJECT], &self.keys.concat()[..], rigs::FOLLOWING].concat(),
            Reader::Camera(_) | Reader::Coverage(_) => self.keys.concat(),
        }
    }

    pub(super) fn read_shot(&self, table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Coverage> {
        let camera = match self.read {
            Reader::Camera(read) => read(table, reading)?,
            Reader::Rig(read) => rigs::alone(read(table, reading), table, reading)?,
            Reader::Coverage(read) => return read(table, reading),
        };
        Some(Coverage { cameras: vec![(reading.at?, camera)], smooth: 0.0 })
    }
}
