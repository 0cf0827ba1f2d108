//! One file for each track.

mod acts;
mod beats;
mod fades;
mod lines;
mod pictures;
mod shots;
mod signals;
mod sounds;

use super::track::Track;

/// In the order of an editor's rows.
pub const TRACKS: &[&Track] = &[
    &shots::TRACK,
    &lines::TRACK,
    &acts::TRACK,
    &beats::TRACK,
    &signals::TRACK,
    &sounds::TRACK,
    &pictures::TRACK,
    &fades::TRACK,
];

/// These are read before the others: they give a scene without a `length` its end, and any time may be
/// a line's.
pub(super) const READ_FIRST: [&Track; 2] = [&lines::TRACK, &beats::TRACK];
