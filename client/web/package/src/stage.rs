//! The game as cameras see it.

use std::cell::RefCell;

use intercut_present::{Axes, Hit, Probe, Roster, Stage, Subject, Subjects};
use js_sys::{Array, Function, Reflect};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::values::{Result, import};

#[derive(Deserialize)]
struct Given {
    id: u64,
    name: String,
    #[serde(default)]
    groups: Vec<String>,
    position: [f32; 3],
    rotation: Option<[f32; 4]>,
    height: Option<f32>,
    radius: Option<f32>,
}

#[derive(Deserialize)]
struct Cast {
    #[serde(default)]
    subjects: Vec<Given>,
}

#[derive(Deserialize)]
struct Size {
    height: f32,
    radius: f32,
}

/// Adds the subjects of a `Stage`.
pub(crate) fn enrol(roster: &mut Roster, stage: &JsValue, axes: &Axes) -> Result {
    for it in import::<Cast>(stage.clone(), "the stage")?.subjects {
        let rotation = it.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
        if !it.position.iter().chain(&rotation).chain(&it.height).chain(&it.radius).all(|number| number.is_finite()) {
            return Err(JsError::new(&format!("the subject {:?} has a number that is not finite", it.name)));
        }
        let usual = Subject::new(it.id, axes.import_point(it.position)).with_heading(axes.import_heading(rotation));
        let tiles = |length: Option<f32>, usual: f32| length.map_or(usual, |length| length / axes.tile());
        let subject = usual.with_size(tiles(it.height, usual.height()), tiles(it.radius, usual.radius()));
        for name in [&it.name].into_iter().chain(&it.groups) {
            roster.add(name, subject);
        }
    }
    Ok(())
}

/// The methods of a `Stage`, any of which it may lack.
pub(crate) struct Scenery<'a> {
    stage: &'a JsValue,
    axes: Axes,
    /// The first exception from any of them, to be thrown once the frame is made.
    pub(crate) thrown: RefCell<Option<JsValue>>,
}

impl<'a> Scenery<'a> {
    pub(crate) fn new(stage: &'a JsValue, axes: Axes) -> Self {
        Self { stage, axes, thrown: RefCell::default() }
    }

    fn call(&self, method: &str, arguments: &[JsValue]) -> Option<JsValue> {
        let method: Function = Reflect::get(self.stage, &method.into()).ok()?.dyn_into().ok()?;
        let answer = method.apply(self.stage, &arguments.iter().collect::<Array>());
        answer.map_err(|exception| _ = self.thrown.borrow_mut().get_or_insert(exception)).ok()
    }

    fn tiles(&self, method: &str, arguments: &[JsValue]) -> Option<f32> {
        Some(self.call(method, arguments)?.as_f64()? as f32 / self.axes.tile())
    }

    fn point(&self, point: [f32; 3]) -> JsValue {
        self.axes.export_point(point).into_iter().map(JsValue::from).collect::<Array>().into()
    }
}

impl Stage for Scenery<'_> {
    fn subjects(&self, _: &str, _: &mut Subjects) {}

    fn actor_of_kind(&self, kind: &str) -> Option<Subject> {
        let size: Size = serde_wasm_bindgen::from_value(self.call("actorSize", &[kind.into()])?).ok()?;
        Some(Subject::new(0, [0.0; 3]).with_size(size.height / self.axes.tile(), size.radius / self.axes.tile()))
    }

    fn actor_of_model(&self, model: &str) -> Option<Subject> {
        self.actor_of_kind(model)
    }

    fn ground(&self, [x, z]: [f32; 2]) -> f32 {
        self.tiles("ground", &[x, z].map(|tiles| (tiles * self.axes.tile()).into())).unwrap_or(0.0)
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let radius = (probe.radius() * self.axes.tile()).into();
        self.tiles("cast", &[self.point(probe.from()), self.point(probe.to()), radius]).map(Hit::at)
    }
}
