//! The letterbox's bars, which slide from one height to the next.

use crate::camera::curve::smooth;
use crate::time::{INSTANT, Seconds};
use crate::{Picture, Switch, View};

const SLIDE: Seconds = 0.35;

#[derive(Default)]
pub(super) struct Bars {
    /// Their height as the slide began, as a share of the window's.
    from: f32,
    /// The shape of the picture that they are making, if any.
    to: Option<f32>,
    /// The match's time as it began.
    since: Seconds,
    is_a_cut: bool,
}

impl Bars {
    pub(super) fn slide_to(&mut self, to: Option<f32>, since: Seconds, is_a_cut: bool, window: [u32; 2]) {
        if to == self.to {
            return;
        }
        // A scene that starts as another ends takes the bars over where they are, so they never leave.
        let is_chained = since <= self.since + INSTANT;
        let from = if is_chained { self.from } else { self.sliding(since, window) / window[1].max(1) as f32 };
        *self = Self { from, to, since, is_a_cut };
    }

    /// In pixels.
    pub(super) fn height(&self, now: Seconds, view: &View) -> f32 {
        self.sliding(if view.comfort.is_on(Switch::ReducedMotion) { f64::INFINITY } else { now }, view.window)
    }

    fn sliding(&self, now: Seconds, window: [u32; 2]) -> f32 {
        let to = self.to.map_or(0.0, |aspect| Picture::letterboxed(window, aspect).bar() as f32);
        let share = if self.is_a_cut { 1.0 } else { smooth(((now - self.since) / SLIDE) as f32) };
        let from = (self.from * window[1] as f32).round();
        from + (to - from) * share
    }
}
