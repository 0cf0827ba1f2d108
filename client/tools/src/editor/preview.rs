//! The scene being edited, at any of its moments.

use std::sync::Arc;

use intercut_present::{Frame, Scene, Scenes, Variation};
use intercut_sim::SetupError;

use super::any_game::{AnyGame, AnyRehearsal};
use super::job::Job;
use crate::LoadedMap;
use crate::assets::AssetFolder;
use crate::picture::AnyStage;

/// Past so many seconds into a scene, a change shows at once from a short run-up. The cameras may then choose otherwise
/// than they would from the start, until another thread has played it through.
const LONG_WAY: f64 = 30.0;

/// All that a preview follows from.
pub(super) struct Setting {
    pub(super) game: Arc<dyn AnyGame>,
    pub(super) map: Arc<LoadedMap>,
    pub(super) assets: AssetFolder,
    /// The map's scenes in the language that is tried, and the one that is shown.
    pub(super) scenes: Scenes,
    pub(super) scene: Scene,
    /// What everyone votes for on the way there.
    pub(super) answers: Vec<String>,
    pub(super) variation: Variation,
}

impl Setting {
    /// Whether the game stands just the same when the two scenes start.
    fn starts_as(&self, other: &Self) -> bool {
        self.map.setup().scenario() == other.map.setup().scenario()
            && (self.scene.id(), &self.answers) == (other.scene.id(), &other.answers)
            && self.scene.subjects().eq(other.scene.subjects())
    }

    /// Whether there is something to see after the scene's end.
    pub(super) fn goes_on(&self) -> bool {
        self.variation.answer.is_some() || self.variation.skips_at.is_some()
    }
}

struct Staged {
    rehearsal: Box<dyn AnyRehearsal>,
    /// What the game was played up to the scene for, and what it shows now.
    made_for: Arc<Setting>,
    shown: Arc<Setting>,
    /// The time of the last frame, or none if the next must start afresh.
    reached: Option<f64>,
}

impl Staged {
    fn new(setting: Arc<Setting>, (time, window): (f64, [u32; 2])) -> Result<Self, SetupError> {
        let mut rehearsal = setting.game.rehearse(&setting.map, &setting.scene, &setting.answers)?;
        rehearsal.dress(&setting.map, &setting.assets);
        rehearsal.vary(setting.variation.clone(), setting.scenes.clone());
        rehearsal.restart(&setting.scene)?;
        rehearsal.frame(time, window);
        Ok(Self { rehearsal, made_for: setting.clone(), shown: setting, reached: Some(time) })
    }
}

#[derive(Default)]
pub(super) struct Preview {
    pub(super) setting: Option<Arc<Setting>>,
    /// Whether the game has yet to be asked for, as this setting needs it.
    is_stale: bool,
    staging: Job<Result<Staged, SetupError>>,
    staged: Option<Staged>,
    /// Why the game could not be played up to the scene.
    pub(super) failure: Option<SetupError>,
}

impl Preview {
    pub(super) fn show(&mut self, setting: Setting) {
        self.is_stale |= self.setting.as_ref().is_none_or(|last| !last.starts_as(&setting));
        self.setting = Some(Arc::new(setting));
    }

    pub(super) fn scene(&self) -> Option<&Scene> {
        self.setting.as_ref().map(|setting| &setting.scene)
    }

    pub(super) fn is_busy(&self) -> bool {
        self.staging.is_busy()
    }

    pub(super) fn poll(&mut self) {
        if let Some(staged) = self.staging.poll() {
            self.failure = staged.as_ref().err().cloned();
            self.staged = staged.ok();
        }
    }

    pub(super) fn frame(&mut self, time: f64, window: [u32; 2]) -> Option<(Frame<'_>, &dyn AnyStage, &Arc<LoadedMap>)> {
        let setting = self.setting.clone()?;
        let time = if setting.goes_on() { time } else { time.min(setting.scene.length().as_secs_f64() - 0.001) };
        let mut stage_afresh = || {
            let setting = setting.clone();
            self.staging.ask(move || Staged::new(setting, (time, window)));
        };
        if std::mem::take(&mut self.is_stale) {
            stage_afresh();
        }
        let staged = self.staged.as_mut()?;
        if !Arc::ptr_eq(&staged.shown, &setting) {
            // A map's models are for its own units and props.
            if staged.made_for.starts_as(&setting) {
                staged.rehearsal.dress(&setting.map, &setting.assets);
            }
            staged.rehearsal.vary(setting.variation.clone(), setting.scenes.clone());
            staged.shown = setting.clone();
            staged.reached = None;
        }
        if staged.reached.replace(time).is_none_or(|reached| time < reached) {
            staged.rehearsal.restart(&setting.scene).ok()?;
            if time > LONG_WAY && staged.rehearsal.leap(time).ok()? {
                stage_afresh();
            }
        }
        let (frame, world) = staged.rehearsal.frame(time, window);
        Some((frame, world, &staged.made_for.map))
    }
}
