//! Intercut's local half: scene files, cameras, bars, lines, acting, signals, sounds and the input lock.
//!
//! A [`Presenter`] reads the shared [`Ledger`](intercut_sim::Ledger) and gives one [`Frame`] for each rendered
//! frame. It knows no network and no renderer, and cannot change the simulation.
//!
//! ```
//! use intercut_present::*;
//! use intercut_sim::{Ledger, PlayerId, Skips};
//!
//! struct Empty;
//! impl Stage for Empty {
//!     fn subjects(&self, _: &str, _: &mut Subjects) {}
//! }
//!
//! let scenes = Scenes::parse(r#"
//!     [scenes.dawn]
//!     length = 4
//!     shots = [{ at = 0, kind = "path", keys = [{ at = 0, eye = [0, 5, 9], target = [0, 1, 0] }] }]
//!     lines = [{ at = 0, look = "title", text = "Dawn" }]
//! "#)?;
//! let me = PlayerId::FIRST;
//! let mut ledger = Ledger::new(me.into());
//! ledger.begin_tick();
//! let playing = ledger.play(scenes.get("dawn").unwrap().rule(), me.into())?;
//!
//! let (mut presenter, mut skips) = (Presenter::new(scenes), Skips::new());
//! let view = View::new(me, Pose::default(), [1920, 1080]);
//! let frame = presenter.frame(&ledger, &skips, &Empty, &view);
//! assert_eq!((frame.picture().bar(), frame.line().unwrap().text()), (138, "Dawn"));
//! assert!(!frame.allows(InputClass::Orders));
//!
//! skips.insert(playing);
//! assert!(presenter.frame(&ledger, &skips, &Empty, &view).allows(InputClass::Orders));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod acting;
mod angle;
mod axes;
mod camera;
mod check;
mod comfort;
#[doc(hidden)]
pub mod command_bytes;
mod cue;
mod director;
mod entry_id;
mod filming;
mod follow;
#[doc(hidden)]
#[allow(missing_docs, reason = "it is no part of the API")]
pub mod format;
mod frame;
mod input;
mod language;
mod last_seen;
pub mod limits;
mod line_log;
mod outline;
mod owned_frame;
mod presenter;
mod probe;
mod question;
pub mod read;
mod rehearsal;
mod rig;
mod roster;
mod save;
mod scene;
mod scene_reader;
mod scene_stage;
mod signal;
mod slide;
mod sounding;
mod stage;
mod subject_names;
mod time;
mod time_curve;
mod view;

pub use acting::Performance;
pub use angle::{Bearing, Heading};
pub use axes::{Axes, Placement};
pub use camera::{Camera, Focus, Picture, Pose, Ray};
#[doc(hidden)]
pub use check::{Assets, check_assets, check_dressed, unusable_file};
pub use check::{check, check_alone, check_answering};
pub use comfort::{Comfort, ComfortFile, Dial, Switch};
pub use director::{Choice, DefaultDirector, Director, Happening};
pub use entry_id::EntryId;
pub use follow::{FollowCamera, FollowView, Hint, Steering};
pub use frame::{Frame, Hush};
pub use input::{InputClass, SkipKey};
pub use line_log::{LineLog, LoggedLine};
pub use outline::{Outline, Shape};
pub use owned_frame::OwnedFrame;
pub use presenter::Presenter;
pub use probe::{Hit, Probe};
pub use question::Question;
#[doc(hidden)]
pub use rehearsal::{Dress, Variation};
pub use rehearsal::{GameStage, Rehearsal, ScenePart};
pub use rig::subject::SubjectShot;
pub use roster::Roster;
#[doc(hidden)]
pub use save::save_file;
pub use scene::{Bus, Cue, Fade, Line, Look, QuestionOption, Scene, Scenes, SignalData, Sound, SoundSource};
pub use scene_reader::SceneReader;
pub use signal::Signal;
pub use slide::{Portrait, Slide};
pub use sounding::Sounding;
pub use stage::{Stage, Subject, Subjects, float};
pub use time_curve::{Pacing, TimeCurve};
pub use view::{View, Viewer};

use time::Seconds;
