//! This screen's presenter, and its frame.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use intercut_present::{Frame, InputClass, OwnedFrame, Pose, Presenter, Roster, Scenes, Signal, View};
use intercut_sim::{Ledger, Skips};

use crate::stage::Set;
use crate::{ActorKinds, SceneLedger, Scenery, Settings, Viewing};

/// What this screen shows, and what its player can do about it. It is local, so leave it out of rollback.
#[derive(Resource)]
pub struct Cutscenes {
    scenes: Option<Scenes>,
    presenter: Presenter,
    /// What the presenter was made with. There is none once the scenes have changed.
    made_with: Option<(Option<String>, Duration, Vec<String>)>,
    pub(crate) skips: Skips,
    kept: OwnedFrame,
    /// Whether that frame is the presenter's, and not a blank one.
    pub(crate) is_presenting: bool,
    pub(crate) roster: Roster,
    /// Every name that the scenes use, in lower case.
    pub(crate) names: Vec<String>,
    /// The player's own camera, and the size of its viewport.
    pub(crate) own: Pose,
    pub(crate) window: [u32; 2],
}

/// A moment of a scene's `signals`, as this screen plays across it. The spans are in the [frame](Cutscenes::frame).
#[derive(Message, Clone, Debug, Deref)]
pub struct SceneSignal(pub Signal);

/// A scene asks the game to move the player's own camera to this place.
#[derive(Message, Clone, Copy, Debug, Deref)]
pub struct LeaveView(pub Vec3);

/// A run condition for the input lock: `move_hero.run_if(allows(InputClass::Orders))`.
pub fn allows(class: InputClass) -> impl Fn(Res<Cutscenes>) -> bool + Clone {
    move |cutscenes| cutscenes.frame().allows(class)
}

impl Default for Cutscenes {
    fn default() -> Self {
        Self {
            scenes: None,
            presenter: Presenter::new(Scenes::default()),
            made_with: None,
            skips: Skips::new(),
            kept: OwnedFrame::new(),
            is_presenting: false,
            roster: Roster::new(),
            names: Vec::new(),
            own: Pose::default(),
            window: [1920, 1080],
        }
    }
}

impl Cutscenes {
    /// The last frame. Its points are in tiles: see [`Settings::axes`].
    pub fn frame(&self) -> Frame<'_> {
        self.kept.frame()
    }

    /// The scenes, once they have loaded.
    pub fn scenes(&self) -> Option<&Scenes> {
        self.scenes.as_ref()
    }

    /// Shows these scenes, in a game that has no [`Script`](crate::Script). One that is playing goes on in its new form.
    pub fn set_scenes(&mut self, scenes: Scenes) {
        self.names = scenes.iter().flat_map(|scene| scene.subjects()).map(str::to_lowercase).collect();
        self.names.sort();
        self.names.dedup();
        self.scenes = Some(scenes);
        self.made_with = None;
    }

    /// Skips the scene on this screen, if it may be skipped. The next frame is free of it.
    pub fn skip(&mut self) {
        if let Some(playing) = self.kept.frame().skippable() {
            self.skips.insert(playing);
        }
    }

    /// Goes on to the next line, on this screen alone.
    pub fn next_line(&mut self) {
        self.presenter.next_line();
    }

    /// Votes for the option with this id, and says whether a question offers it.
    pub fn vote(&mut self, option: &str) -> bool {
        self.presenter.vote(option)
    }

    /// Call it when the player moves their camera or gives an order. It ends a transmission's pan.
    pub fn end_pan(&mut self) {
        self.presenter.end_pan();
    }

    /// Call it after a load or a seek, but not after a rollback. The next frame is that of a viewer who has just come,
    /// and has skipped nothing.
    pub fn forget(&mut self) {
        self.presenter.forget();
        self.skips = Skips::new();
    }

    fn remake(&mut self, settings: &Settings, seat_names: &[String]) {
        let is_current = |(language, hand_back, seats): &(_, _, Vec<_>)| {
            (language, hand_back, &seats[..]) == (&settings.language, &settings.hand_back, seat_names)
        };
        let Some(scenes) = self.scenes.as_ref().filter(|_| !self.made_with.as_ref().is_some_and(is_current)) else {
            return;
        };
        let translated = settings.language.as_ref().and_then(|language| scenes.translated(language));
        self.presenter = Presenter::new(translated.unwrap_or_else(|| scenes.clone()))
            .with_hand_back(settings.hand_back)
            .with_seat_names(seat_names);
        self.made_with = Some((settings.language.clone(), settings.hand_back, seat_names.into()));
    }
}

/// All that the presenter is given, but for the ledger.
#[derive(SystemParam)]
pub(crate) struct Presenting<'w> {
    pub(crate) cutscenes: ResMut<'w, Cutscenes>,
    pub(crate) viewing: ResMut<'w, Viewing>,
    settings: Res<'w, Settings>,
    scenery: Res<'w, Scenery>,
    kinds: Res<'w, ActorKinds>,
}

impl Presenting<'_> {
    /// Lets the cameras see a tick that will get no frame.
    pub(crate) fn catch_up(&mut self, ledger: &Ledger) {
        self.show(ledger, false);
    }

    fn show(&mut self, ledger: &Ledger, is_frame: bool) {
        self.cutscenes.remake(&self.settings, &self.viewing.seat_names);
        let Cutscenes { presenter, skips, kept, roster, own, window, .. } = &mut *self.cutscenes;
        let view = View::new(self.viewing.seat, *own, *window)
            .with_fraction(self.viewing.fraction)
            .with_speed(self.viewing.speed)
            .with_comfort(self.settings.comfort);
        let set = Set { scenery: &*self.scenery.0, kinds: &self.kinds, tile: self.settings.axes().tile() };
        let stage = roster.stage(ledger.tick(), &set);
        if is_frame {
            kept.keep(&presenter.frame(ledger, skips, &stage, &view));
        } else {
            presenter.catch_up(ledger, skips, &stage, &view);
        }
    }
}

pub(crate) fn present(
    mut presenting: Presenting,
    ledger: Res<SceneLedger>,
    mut signals: MessageWriter<SceneSignal>,
    mut leave_view: MessageWriter<LeaveView>,
) {
    presenting.cutscenes.is_presenting = presenting.viewing.is_live && presenting.cutscenes.scenes.is_some();
    if !presenting.cutscenes.is_presenting {
        presenting.cutscenes.kept = OwnedFrame::new();
        return presenting.cutscenes.presenter.forget();
    }
    presenting.show(&ledger, true);
    let frame = presenting.cutscenes.frame();
    signals.write_batch(frame.signals().iter().cloned().map(SceneSignal));
    if let Some(place) = frame.leave_view() {
        leave_view.write(LeaveView(presenting.settings.axes().export_point(place).into()));
    }
    if let Some(notice) = frame.notice() {
        warn!("{notice}");
    }
}
