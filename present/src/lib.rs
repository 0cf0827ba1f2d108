//! Intercut's local half: scene files, cameras, bars, lines, sounds and the input lock.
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

mod camera;
mod check;
mod comfort;
mod director;
mod filming;
mod follow;
mod frame;
mod input;
mod language;
pub mod limits;
mod outline;
mod presenter;
mod probe;
pub mod read;
mod rehearsal;
mod rig;
mod scene;
mod stage;
mod time_curve;
mod view;

pub use camera::{Bearing, Camera, Heading, Picture, Pose, Ray};
pub use check::{check, check_alone};
pub use comfort::{Comfort, ComfortFile, Dial, Switch};
pub use director::{Choice, DefaultDirector, Director, Happening};
pub use follow::{FollowCamera, FollowView, Hint, Steering};
pub use frame::{Frame, Hush};
pub use input::{InputClass, SkipKey};
pub use outline::{Outline, Shape};
pub use presenter::Presenter;
pub use probe::{Hit, Probe};
pub use rehearsal::{GameStage, Rehearsal};
pub use rig::subject::SubjectShot;
pub use scene::{Cue, Fade, Line, Look, Scene, SceneReader, Scenes, Sound, SoundSource};
pub use stage::{Stage, Subject, Subjects, float};
pub use time_curve::{Pacing, TimeCurve};
pub use view::{View, Viewer};

/// A time within a scene or a shot.
type Seconds = f64;
