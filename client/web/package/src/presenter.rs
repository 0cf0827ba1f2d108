//! One screen's presenter.

use std::time::Duration;

use intercut_present::{Axes, Comfort, OwnedFrame, Placement, Roster, Stage, View};
use intercut_sim::Skips;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::frame::{Camera, Frame};
use crate::ledger::Ledger;
use crate::scenes::Scenes;
use crate::stage::{Scenery, enrol};
use crate::values::{Result, export, import, player};

/// Shows one screen the scenes that are for it. It is local: never save it, and leave it alone in a rollback.
#[wasm_bindgen]
pub struct Presenter {
    presenter: intercut_present::Presenter,
    skips: Skips,
    comfort: Comfort,
    axes: Axes,
    roster: Roster,
    kept: OwnedFrame,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Options {
    language: Option<String>,
    tile: Option<f32>,
    hand_back: Option<f32>,
    seat_names: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Moment {
    seat: Option<f64>,
    camera: Camera,
    width: f64,
    height: f64,
    fraction: f32,
    speed: Option<f32>,
    auto_advance: Option<bool>,
}

#[wasm_bindgen]
impl Presenter {
    /// It keeps its own copy of the scenes.
    #[wasm_bindgen(constructor)]
    pub fn new(
        scenes: &Scenes,
        #[wasm_bindgen(unchecked_optional_param_type = "types.PresenterOptions")] options: JsValue,
    ) -> Result<Presenter> {
        let options = import::<Option<Options>>(options, "the options")?.unwrap_or_default();
        let (tile, hand_back) = (options.tile.unwrap_or(1.0), options.hand_back.unwrap_or(0.0));
        if !(tile.is_normal() && tile > 0.0) {
            return Err(JsError::new(&format!("`tile` cannot be {tile}")));
        }
        let hand_back = Duration::try_from_secs_f32(hand_back)
            .map_err(|_| JsError::new(&format!("`handBack` cannot be {hand_back}")))?;
        let translated = options.language.and_then(|language| scenes.scenes.translated(&language));
        let presenter = intercut_present::Presenter::new(translated.unwrap_or_else(|| scenes.scenes.clone()));
        Ok(Self {
            presenter: presenter.with_hand_back(hand_back).with_seat_names(options.seat_names.unwrap_or_default()),
            skips: Skips::new(),
            comfort: Comfort::new(),
            // three.js has the axes of glTF, as Bevy does.
            axes: Axes::BEVY.with_tile(tile),
            roster: Roster::new(),
            kept: OwnedFrame::new(),
        })
    }

    /// What to draw, play and allow now.
    #[wasm_bindgen(unchecked_return_type = "types.Frame")]
    pub fn frame(
        &mut self,
        ledger: &Ledger,
        #[wasm_bindgen(unchecked_param_type = "types.Stage")] stage: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "types.View")] view: JsValue,
    ) -> std::result::Result<JsValue, JsValue> {
        let view: Moment = import(view, "the view")?;
        self.roster.begin_frame(ledger.0.tick(), view.fraction);
        enrol(&mut self.roster, stage, &self.axes)?;
        let (view, scenery) = (self.view(&view)?, Scenery::new(stage, self.axes));
        let stage: &dyn Stage = &self.roster.stage(ledger.0.tick(), &scenery);
        self.kept.keep(&self.presenter.frame(&ledger.0, &self.skips, stage, &view));
        scenery.thrown.take().map_or(Ok(()), Err)?;
        Ok(export(&Frame::of(&self.kept.frame(), &self.axes))?)
    }

    /// Skips the last frame's scene, if it may be skipped. The next frame is free of it, and has the skip in its commands.
    pub fn skip(&mut self) {
        if let Some(playing) = self.kept.frame().skippable() {
            self.skips.insert(playing);
        }
    }

    /// Goes on to the next line, on this screen alone.
    #[wasm_bindgen(js_name = nextLine)]
    pub fn next_line(&mut self) {
        self.presenter.next_line();
    }

    /// Votes for the option with this id, and says whether the last frame's question has one.
    pub fn vote(&mut self, option: &str) -> bool {
        self.presenter.vote(option)
    }

    /// Call it when the player moves their camera or gives an order. It ends a transmission's pan.
    #[wasm_bindgen(js_name = endPan)]
    pub fn end_pan(&mut self) {
        self.presenter.end_pan();
    }

    /// Call it after a load or a seek. The next frame is that of a viewer who has just come, and has skipped nothing.
    pub fn forget(&mut self) {
        self.presenter.forget();
        self.skips = Skips::new();
    }

    /// Changes one of the viewer's comfort settings by its key, such as `shake` or `reduced_motion`. A switch is off at 0.
    #[wasm_bindgen(js_name = setComfort)]
    pub fn set_comfort(&mut self, key: &str, value: f32) -> Result {
        self.comfort =
            self.comfort.with_key(key, value).ok_or_else(|| JsError::new(&format!("there is no setting {key:?}")))?;
        Ok(())
    }

    fn view(&self, given: &Moment) -> Result<View> {
        let (Camera { position, rotation, fov }, window) = (given.camera, [given.width as u32, given.height as u32]);
        let own = self.axes.import_pose(&Placement::new(position, rotation, fov), window);
        Ok(View::new(given.seat.map(player).transpose()?, own, window)
            .with_fraction(given.fraction)
            .with_speed(given.speed.unwrap_or(1.0))
            .with_auto_advance(given.auto_advance.unwrap_or(false))
            .with_comfort(self.comfort))
    }
}
