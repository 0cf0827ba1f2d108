//! What a screen keeps of the things that come on one frame only, until they have been shown.

use glam::Vec3;
use intercut_present::{EntryId, Frame, SignalData};

use super::world::World;

/// How many seconds each effect lasts.
const BURST: f32 = 1.2;
pub(crate) const PING: f32 = 3.0;
/// So many effects show at once.
const MOST: usize = 64;

#[derive(Default)]
pub(crate) struct Moments {
    effects: Vec<Effect>,
    /// The places of the pings that the minimap has yet to take. It may be hidden as they come.
    pub(crate) pings: Vec<Vec3>,
    pub(crate) leave_view: Option<Vec3>,
}

#[derive(Clone, Copy)]
pub(crate) struct Effect {
    pub(crate) id: EntryId,
    pub(crate) kind: Kind,
    pub(crate) at: Vec3,
    /// The match's time as it came.
    since: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// With its size in tiles.
    Burst(f32),
    Ping,
}

impl Moments {
    /// Give it every frame.
    pub(crate) fn follow(&mut self, frame: &Frame<'_>, world: &World) {
        let now = world.seconds(frame.fraction());
        // A seek may go back to before one.
        self.effects.retain(|effect| (-0.1..f64::from(effect.length())).contains(&(now - effect.since)));
        for signal in frame.signals() {
            let size = signal.data().get("size").and_then(SignalData::number).unwrap_or(1.0);
            let kind = match signal.name() {
                "burst" => Kind::Burst(size.clamp(0.1, 20.0) as f32),
                "ping" => Kind::Ping,
                _ => continue,
            };
            let Some(at) = signal.place().map(Vec3::from) else { continue };
            self.effects.retain(|effect| effect.id != signal.id());
            self.effects.push(Effect { id: signal.id(), kind, at, since: now - signal.time().as_secs_f64() });
            if matches!(kind, Kind::Ping) && self.pings.len() < MOST {
                self.pings.push(at);
            }
        }
        self.effects.drain(..self.effects.len().saturating_sub(MOST));
        self.leave_view = frame.leave_view().map(Vec3::from).or(self.leave_view);
    }

    /// Each effect that is on at the match's time, and how far through it is, from 0 to 1.
    pub(crate) fn effects(&self, now: f64) -> impl Iterator<Item = (&Effect, f32)> {
        let progress = move |effect: &Effect| (now - effect.since).max(0.0) as f32 / effect.length();
        self.effects.iter().map(move |effect| (effect, progress(effect))).filter(|(_, progress)| *progress < 1.0)
    }
}

impl Effect {
    fn length(&self) -> f32 {
        match self.kind {
            Kind::Burst(_) => BURST,
            Kind::Ping => PING,
        }
    }
}
