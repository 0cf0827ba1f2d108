//! Which moments `track` and `render` film.

use std::time::Duration;

use clap::Args;
use intercut_present::{Comfort, Pacing, Scene, Switch, TimeCurve};

use super::{FrameRate, seconds};
use crate::output::{Exit, Failure};

const MAX_FRAMES: f64 = 4e6;

#[derive(Args)]
pub struct Timing {
    /// Where in the scene or the log to start, or the moment of a still
    #[arg(long, value_name = "SECONDS")]
    pub time: Option<f64>,
    /// Where to stop
    #[arg(long, value_name = "SECONDS")]
    pub until: Option<f64>,
    /// Re-time the film, world and all, and keep its length: linear, hold, ramp, stutter or reverse
    #[arg(long, value_name = "KIND", value_parser = pacing)]
    pub curve: Option<Pacing>,
    /// How strong the curve is, from 0 to 0.9
    #[arg(long, requires = "curve", default_value_t = TimeCurve::USUAL_AMOUNT, value_parser = amount)]
    amount: f64,
    /// A stutter's step
    #[arg(long, requires = "curve", value_name = "SECONDS", default_value = "0.5", value_parser = seconds)]
    step: Duration,
    /// Film it as a player with reduced motion sees it: still shots and cuts
    #[arg(long)]
    reduced_motion: bool,
}

/// The times that can be filmed, and what they are times of.
pub struct Span {
    pub seconds: [f64; 2],
    pub of: &'static str,
}

impl Span {
    pub fn of(scene: &Scene) -> Self {
        Self { seconds: [0.0, scene.length().as_secs_f64()], of: "scene" }
    }
}

fn pacing(text: &str) -> Result<Pacing, &'static str> {
    let named = Pacing::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    named.map(|named| named.1).ok_or("a curve is linear, hold, ramp, stutter or reverse")
}

fn amount(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|amount| (0.0..=TimeCurve::MAX_AMOUNT).contains(amount))
        .ok_or("an amount is a number from 0 to 0.9")
}

impl Timing {
    pub fn comfort(&self) -> Comfort {
        Comfort::new().with_switch(Switch::ReducedMotion, self.reduced_motion)
    }

    /// For each frame, its own time and the time of the scene that it shows. There is at least one.
    pub fn moments(&self, span: &Span, fps: FrameRate) -> Result<Vec<[f64; 2]>, Failure> {
        let Span { seconds: [first, last], of } = *span;
        let start = self.time.unwrap_or(first);
        let end = self.until.unwrap_or(last).min(last);
        if !(first..last).contains(&start) {
            return Err(
                Exit::BadInput.because(format!("--time must be from {first} up to the {of}'s length, {last} s"))
            );
        }
        if (end - start) * fps.0 > MAX_FRAMES {
            return Err(Exit::BadInput.because("that is over the limit of four million frames. Use --time and --until"));
        }
        if end <= start {
            return Err(Exit::BadInput.because("there is no frame from --time to --until"));
        }
        let curve =
            self.curve.and_then(|pacing| TimeCurve::new(pacing, self.amount)).unwrap_or_default().with_step(self.step);
        let times = (0..((end - start) * fps.0 - 1e-6).ceil().max(1.0) as u32).map(|frame| f64::from(frame) / fps.0);
        Ok(times
            .map(|time| [start + time, (start + curve.source_time(time, end - start, start - first)).max(first)])
            .collect())
    }
}
