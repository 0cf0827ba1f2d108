//! Turns the ledger and the time into a frame.

use std::collections::BTreeSet;
use std::time::Duration;

use intercut_sim::{Ledger, PlayerSet, Playing, PlayingId, Skips, TICKS_PER_SECOND};

use crate::camera::curve::smooth;
use crate::frame::Show;
use crate::scene::timing::{self, INSTANT};
use crate::{Frame, Hush, Picture, Pose, Scenes, Seconds, Stage, View, Viewer};

/// A sound that is later than this is left out, so that entering a scene or a stall makes no burst.
const SOUND_GRACE: Seconds = 0.25;

/// Shows one screen the scenes that are for it.
///
/// What it shows follows from the ledger, the viewer's own skips and the time. It never needs to have seen a
/// scene start, so rejoining and seeking work by themselves.
#[derive(Clone, Debug)]
pub struct Presenter {
    scenes: Scenes,
    /// The playing and the time on the last frame.
    last: Option<(PlayingId, Seconds)>,
    notices: BTreeSet<String>,
    hand_back: Seconds,
    /// The last scripted pose, for the whole window, and the match's time then.
    parting: Option<(Pose, Seconds)>,
}

impl Presenter {
    /// A presenter for one screen.
    pub fn new(scenes: Scenes) -> Self {
        Self { scenes, last: None, notices: BTreeSet::new(), hand_back: 0.0, parting: None }
    }

    /// Makes the camera glide back to the player's own over this time when a scene ends, in place of a cut. Input is
    /// free meanwhile. A skip always cuts.
    #[must_use]
    pub fn with_hand_back(self, time: Duration) -> Self {
        Self { hand_back: time.as_secs_f64(), ..self }
    }

    /// The scenes that it can show.
    pub fn scenes(&self) -> &Scenes {
        &self.scenes
    }

    /// The frame to render now.
    pub fn frame(&mut self, ledger: &Ledger, skips: &Skips, stage: &dyn Stage, view: &View) -> Frame<'_> {
        let (playing, seat) = match view.viewer {
            Viewer::Player(player) => (ledger.playing_for(player), Some(player)),
            Viewer::Spectator => (ledger.playings().iter().rfind(|playing| !playing.audience().is_empty()), None),
        };
        let me = seat.map_or(PlayerSet::EMPTY, PlayerSet::from);
        let watching = playing.map_or(PlayerSet::EMPTY, |playing| (playing.unskipped() & ledger.connected()) - me);
        let is_skipped = |playing: &Playing| {
            playing.scene().skippable() && (skips.contains(playing.id()) || !(playing.skipped() & me).is_empty())
        };
        let shown = playing.filter(|playing| !is_skipped(playing));
        let ticks_in =
            |playing: &Playing| f64::from((ledger.tick() - playing.start()).get()) + f64::from(view.fraction);
        let now = shown.map(|playing| (playing.id(), ticks_in(playing) / f64::from(TICKS_PER_SECOND)));

        let last = std::mem::replace(&mut self.last, now);
        let continued = last.filter(|last| now.is_some_and(|now| now.0 == last.0 && now.1 > last.1 - SOUND_GRACE));
        let hush = last.filter(|_| continued.is_none()).map(|(id, _)| {
            let was_left = skips.contains(id) || playing.is_some_and(|playing| playing.id() == id);
            if was_left { Hush::Everything } else { Hush::SceneEnded }
        });
        let picture = Picture::whole(view.window);
        let mut frame = Frame { pose: view.own, picture, show: None, watching, sounds: &[], hush, notice: None };
        let clock = (f64::from(ledger.tick().get()) + f64::from(view.fraction)) / f64::from(TICKS_PER_SECOND);
        let is_gliding = |(_, since): &(Pose, Seconds)| (0.0..self.hand_back).contains(&(clock - since));
        self.parting =
            self.parting.filter(|parting| now.is_none() && hush != Some(Hush::Everything) && is_gliding(parting));
        if let Some((pose, since)) = self.parting {
            frame.pose = pose.swung_toward(&view.own, smooth(((clock - since) / self.hand_back) as f32));
        }
        let (Some(playing), Some((_, time))) = (shown, now) else { return frame };
        let Some(scene) = self.scenes.get(playing.scene().id()) else {
            frame.notice =
                once(&mut self.notices, format!("there is nothing to show for scene `{}`", playing.scene().id()));
            return frame;
        };

        // A clock that steps back a little must not play a sound twice.
        let heard_until = continued.map_or(f64::NEG_INFINITY, |last| last.1);
        self.last = Some((playing.id(), time.max(heard_until)));
        let started_by = |time| timing::current(&scene.sounds, time, |sound| sound.at).map_or(0, |index| index + 1);
        frame.sounds =
            scene.sounds.get(started_by(heard_until.max(time - SOUND_GRACE))..started_by(time)).unwrap_or_default();

        let time = time.min(scene.length - 2.0 * INSTANT);
        frame.picture = scene.letterbox.map_or(picture, |aspect| Picture::letterboxed(view.window, aspect));
        frame.pose = view.own.cropped(frame.picture.share());
        let index = timing::current(&scene.shots, time, |shot| shot.at);
        let mut framing = None;
        if let Some(shot) = index.map(|index| &scene.shots[index]) {
            match &shot.path {
                Some(path) => (frame.pose, framing) = (path.pose(time - shot.at, stage), Some(shot.kind)),
                None => {
                    let notice = format!("`{}` shots are not built yet, so they hold your own view", shot.kind);
                    frame.notice = once(&mut self.notices, notice);
                }
            }
        }
        self.parting = framing.map(|_| (frame.pose.cropped(frame.picture.share().recip()), clock));
        frame.show = Some(Show {
            playing: playing.id(),
            skippable: playing.scene().skippable(),
            scene,
            time,
            shot: index.map_or(0, |index| index as u32 + u32::from(scene.shots[0].at > 0.0)),
            framing,
            under_attack: seat.is_some_and(|player| stage.is_under_attack(player)),
        });
        frame
    }
}

fn once(notices: &mut BTreeSet<String>, notice: String) -> Option<&str> {
    notices.insert(notice.clone()).then(|| notices.get(&notice).map(String::as_str)).flatten()
}
