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
    /// The last that was asked for, and its letterbox. Each frame needs it several times, and it seldom changes.
    gate: Option<(Option<f32>, Gate)>,
}

/// A picture, with the proportions that cameras ask for.
#[derive(Clone, Copy)]
pub(super) struct Gate {
    pub(super) picture: Picture,
    pub(super) aspect: f32,
    pub(super) share: f32,
}

impl Bars {
    pub(super) fn slide_to(&mut self, to: Option<f32>, since: Seconds, is_a_cut: bool, window: [u32; 2]) {
        if to == self.to {
            return;
        }
        // A scene that starts as another ends takes the bars over where they are, so they never leave.
        let is_chained = since <= self.since + INSTANT;
        let from = if is_chained { self.from } else { self.sliding(since, window) / window[1].max(1) as f32 };
        *self = Self { from, to, since, is_a_cut, ..*self };
    }

    /// What is left of a window once the bars of a letterbox have slid in.
    #[inline]
    pub(super) fn gate(&mut self, letterbox: Option<f32>, window: [u32; 2]) -> Gate {
        self.gate.take_if(|(known, gate)| (*known, gate.picture.window()) != (letterbox, window));
        let measure = || {
            let picture = letterbox.map_or(Picture::whole(window), |aspect| Picture::letterboxed(window, aspect));
            (letterbox, Gate { picture, aspect: picture.aspect(), share: picture.share() })
        };
        self.gate.get_or_insert_with(measure).1
    }

    /// In pixels.
    pub(super) fn height(&mut self, now: Seconds, view: &View) -> f32 {
        self.sliding(if view.comfort.is_on(Switch::ReducedMotion) { f64::INFINITY } else { now }, view.window)
    }

    fn sliding(&mut self, now: Seconds, window: [u32; 2]) -> f32 {
        let to = self.to.map_or(0.0, |aspect| self.gate(Some(aspect), window).picture.bar() as f32);
        if self.is_a_cut || now >= self.since + SLIDE {
            return to;
        }
        let from = (self.from * window[1] as f32).round();
        from + (to - from) * smooth(((now - self.since) / SLIDE) as f32)
    }
}
