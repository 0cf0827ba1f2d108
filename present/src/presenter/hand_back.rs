//! The glide from where a scene left the camera to the player's own.

use crate::camera::curve::smooth;
use crate::camera::sight::bubble;
use crate::filming::Filmed;
use crate::{Pose, Seconds, Stage, Switch, View};

#[derive(Default)]
pub(super) struct HandBack {
    pub(super) length: Seconds,
    /// The last scripted pose, the share of the window that was inside its bars, and the match's time then.
    parting: Option<(Pose, f32, Seconds)>,
}

impl HandBack {
    pub(super) fn is_a_cut(&self) -> bool {
        self.length == 0.0
    }

    pub(super) fn cut(&mut self) {
        self.parting = None;
    }

    /// The player's own pose, or one on its way there. `filmed` is what a scene shows on this frame, if one does.
    pub(super) fn pose(
        &mut self,
        filmed: Option<(f32, &Filmed)>,
        now: Seconds,
        view: &View,
        stage: &dyn Stage,
    ) -> Pose {
        if let Some((share, filmed)) = filmed {
            self.parting = filmed.framing.filter(|_| !self.is_a_cut()).map(|_| (filmed.pose, share, now));
            return view.own;
        }
        let glides = !view.comfort.is_on(Switch::ReducedMotion);
        self.parting = self.parting.filter(|(.., since)| glides && (0.0..self.length).contains(&(now - since)));
        let Some((pose, share, since)) = self.parting else { return view.own };
        let pose = pose.cropped(share.recip());
        let pose = pose.swung_toward(&view.own, smooth(((now - since) / self.length) as f32));
        // A glide that comes to a wall ends in a cut.
        if stage.cast(&bubble(pose.eye, 0.1)).is_some() {
            self.cut();
            return view.own;
        }
        pose
    }
}
