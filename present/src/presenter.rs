//! Turns the ledger and the time into a frame.

use std::collections::BTreeSet;
use std::time::Duration;

use intercut_sim::{Ledger, PlayerSet, Playing, PlayingId, Skips, TICKS_PER_SECOND, Tick};

use crate::camera::curve::smooth;
use crate::director::script::Fault;
use crate::filming::{Crew, Filmed, Moment, Progress};
use crate::frame::Show;
use crate::read::Source;
use crate::scene::timing::{self, INSTANT};
use crate::{Director, Frame, Hush, Picture, Pose, Scene, Scenes, Seconds, Stage, Switch, View, Viewer};

/// A sound that is later than this is left out, so that entering a scene or a stall makes no burst.
const SOUND_GRACE: Seconds = 0.25;

/// Shows one screen the scenes that are for it.
///
/// What it shows follows from the ledger, the viewer's own skips and the time. It never needs to have seen a
/// scene start, so rejoining and seeking work by themselves.
pub struct Presenter {
    scenes: Scenes,
    crew: Crew,
    /// The playing and the tick that the crew last filmed.
    filmed: Option<(PlayingId, Tick)>,
    /// The playing and the time on the last frame.
    last: Option<(PlayingId, Seconds)>,
    notices: BTreeSet<&'static str>,
    /// A script's fault that this frame tells of, and the words for it.
    fault: Option<(Fault, String)>,
    hand_back: Seconds,
    /// The last scripted pose, its bars, and the match's time then.
    parting: Option<(Pose, Picture, Seconds)>,
}

/// The playing that is for a viewer, and the same unless they have skipped it.
fn playing_for<'a>(ledger: &'a Ledger, skips: &Skips, viewer: Viewer) -> (Option<&'a Playing>, Option<&'a Playing>) {
    let playing = match viewer {
        Viewer::Player(player) => ledger.playing_for(player),
        Viewer::Spectator => ledger.playings().iter().rfind(|playing| !playing.audience().is_empty()),
    };
    let is_skipped =
        |playing: &Playing| skips.contains(playing.id()) || !(playing.skipped() & viewer.seats()).is_empty();
    (playing, playing.filter(|playing| !(playing.scene().skippable() && is_skipped(playing))))
}

fn seconds_since(start: Tick, ledger: &Ledger, view: &View) -> Seconds {
    (f64::from((ledger.tick() - start).get()) + f64::from(view.fraction)) / f64::from(TICKS_PER_SECOND)
}

impl Presenter {
    /// A presenter for one screen.
    pub fn new(scenes: Scenes) -> Self {
        Self {
            crew: Crew::new(&scenes),
            scenes,
            filmed: None,
            last: None,
            notices: BTreeSet::new(),
            fault: None,
            hand_back: 0.0,
            parting: None,
        }
    }

    /// Makes the camera glide back to the player's own over this time when a scene ends, in place of a cut. Input is
    /// free meanwhile. A skip always cuts.
    #[must_use]
    pub fn with_hand_back(self, time: Duration) -> Self {
        Self { hand_back: time.as_secs_f64(), ..self }
    }

    /// Gives the `director` shots that name no script to this director, in place of the default rules.
    #[must_use]
    pub fn with_director(mut self, director: impl Director + 'static) -> Self {
        self.crew.director = Some(Box::new(director));
        self
    }

    /// Replaces the script that scenes name so, and keeps its state. If the new one fails, a frame's
    /// [`notice`](Frame::notice) says where, and the last good one goes on.
    pub fn reload_script(&mut self, name: &str, source: &Source) {
        self.crew.reload_script(name, source);
    }

    /// Forgets what its cameras have seen, as after a seek. The next frame is that of a viewer who has just come.
    pub fn forget(&mut self) {
        (self.filmed, self.parting) = (None, None);
    }

    /// The scenes that it can show.
    pub fn scenes(&self) -> &Scenes {
        &self.scenes
    }

    /// Lets the cameras see a tick that may get no frame. Cameras with memory step once a tick, so
    /// calling this after every tick gives the same film at any frame rate, and across a stall. It is optional.
    pub fn catch_up(&mut self, ledger: &Ledger, skips: &Skips, stage: &dyn Stage, view: &View) {
        let shown = playing_for(ledger, skips, view.viewer)
            .1
            .filter(|playing| self.filmed != Some((playing.id(), ledger.tick())));
        if let Some((playing, scene)) =
            shown.and_then(|playing| Some((playing, self.scenes.get(playing.scene().id())?)))
        {
            film((&mut self.crew, &mut self.filmed), playing, scene, ledger, stage, &view.with_fraction(0.0));
        }
    }

    /// The frame to render now.
    pub fn frame(&mut self, ledger: &Ledger, skips: &Skips, stage: &dyn Stage, view: &View) -> Frame<'_> {
        self.catch_up(ledger, skips, stage, view);
        let (playing, shown) = playing_for(ledger, skips, view.viewer);
        let watching = playing
            .map_or(PlayerSet::EMPTY, |playing| (playing.unskipped() & ledger.connected()) - view.viewer.seats());
        let now = shown.map(|playing| (playing.id(), seconds_since(playing.start(), ledger, view)));
        let last = std::mem::replace(&mut self.last, now);
        let continued = last.filter(|last| now.is_some_and(|now| now.0 == last.0 && now.1 > last.1 - SOUND_GRACE));
        let hush = last.filter(|_| continued.is_none()).map(|(id, _)| {
            let was_left = skips.contains(id) || playing.is_some_and(|playing| playing.id() == id);
            if was_left { Hush::Everything } else { Hush::SceneEnded }
        });
        let (picture, fraction) = (Picture::whole(view.window), view.fraction);
        let mut frame = Frame {
            pose: view.own,
            picture,
            fraction,
            comfort: view.comfort,
            show: None,
            watching,
            sounds: &[],
            hush,
            notice: None,
        };

        let clock = seconds_since(Tick::ZERO, ledger, view);
        let is_gliding = |(.., since): &(Pose, Picture, Seconds)| {
            (0.0..self.hand_back).contains(&(clock - since)) && !view.comfort.is_on(Switch::ReducedMotion)
        };
        self.parting =
            self.parting.filter(|parting| now.is_none() && hush != Some(Hush::Everything) && is_gliding(parting));
        if let Some((pose, bars, since)) = self.parting {
            let pose = pose.cropped(bars.share().recip());
            frame.pose = pose.swung_toward(&view.own, smooth(((clock - since) / self.hand_back) as f32));
        }
        let (Some(playing), Some((_, time))) = (shown, now) else { return frame };
        let Some(scene) = self.scenes.get(playing.scene().id()) else {
            frame.notice = Some("a scene is playing that this machine has nothing to show for")
                .filter(|it| self.notices.insert(it));
            return frame;
        };

        // A clock that steps back a little must not play a sound twice.
        let heard_until = continued.map_or(f64::NEG_INFINITY, |last| last.1);
        self.last = Some((playing.id(), time.max(heard_until)));
        let started_by = |time| timing::current(&scene.sounds, time, |sound| sound.at).map_or(0, |index| index + 1);
        frame.sounds =
            scene.sounds.get(started_by(heard_until.max(time - SOUND_GRACE))..started_by(time)).unwrap_or_default();

        let (picture, time, filmed, progress) =
            film((&mut self.crew, &mut self.filmed), playing, scene, ledger, stage, view);
        (frame.picture, frame.pose) = (picture, filmed.pose);
        self.parting = filmed.framing.map(|_| (filmed.pose, picture, clock));
        self.fault = self.crew.take_fault().map(|fault| {
            let words =
                format!("{}: {}. The last good script or the default rules go on", fault.place.name(), fault.message);
            (fault, words)
        });
        frame.notice = self.fault.as_ref().map(|fault| fault.1.as_str());
        let under_attack = view.viewer.seats().iter().any(|player| stage.is_under_attack(player));
        frame.show = Some(Show {
            playing: playing.id(),
            skippable: playing.scene().skippable(),
            scene,
            time,
            filmed,
            progress,
            under_attack,
        });
        frame
    }

    pub(crate) fn fault(&self) -> Option<&Fault> {
        self.fault.as_ref().map(|fault| &fault.0)
    }

    pub(crate) fn crew(&self) -> &Crew {
        &self.crew
    }
}

fn film(
    (crew, filmed): (&mut Crew, &mut Option<(PlayingId, Tick)>),
    playing: &Playing,
    scene: &Scene,
    ledger: &Ledger,
    stage: &dyn Stage,
    view: &View,
) -> (Picture, Seconds, Filmed, Progress) {
    if filmed.replace((playing.id(), ledger.tick())).is_none_or(|(id, tick)| id != playing.id() || tick > ledger.tick())
    {
        crew.start(scene);
    }
    let picture =
        scene.letterbox.map_or(Picture::whole(view.window), |aspect| Picture::letterboxed(view.window, aspect));
    let (time, ticks) = (
        seconds_since(playing.start(), ledger, view).min(scene.length - 2.0 * INSTANT),
        (ledger.tick() - playing.start()).get(),
    );
    let (filmed, progress) = crew.film(&Moment {
        scene,
        stage,
        time,
        ticks,
        fraction: view.fraction,
        aspect: picture.aspect(),
        own: view.own,
        share: picture.share(),
        comfort: &view.comfort,
    });
    (picture, time, filmed, progress)
}
