//! A rehearsal as one player, who may skip or answer, and then sees whatever the match shows them next.

use glam::Vec3;
use intercut_sim::{Ledger, PlayerId, PlayingId, Record, Skips, TICKS_PER_SECOND, ViewerAction, ViewerCommand};

use crate::{Frame, Pose, Presenter, Scenes, Seconds, Stage, View};

/// The ticks for which a question shows before it is answered.
const THINKING: u32 = 3 * TICKS_PER_SECOND / 2;

/// What an author tries a scene with.
#[doc(hidden)]
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variation {
    pub seat: Option<PlayerId>,
    /// By the role's name, and the value's. These come before what the game gives.
    pub cast: Vec<(String, String)>,
    pub values: Vec<(String, i64)>,
    /// The option of the scene's own question that everyone votes for.
    pub answer: Option<String>,
    /// When this player skips. The others watch on.
    pub skips_at: Option<Seconds>,
}

/// That player's screen in the match itself.
pub(super) struct OwnScreen {
    presenter: Presenter,
    skips: Skips,
    seat: PlayerId,
    own: Pose,
    /// The playing of the scene that is rehearsed, and for how many ticks its question has been open.
    playing: PlayingId,
    asked_ticks: u32,
}

impl OwnScreen {
    pub(super) fn new(scenes: &Scenes, seats: &[String], seat: PlayerId, own: Pose, playing: PlayingId) -> Self {
        let presenter = Presenter::new(scenes.clone()).with_seat_names(seats);
        Self { presenter, skips: Skips::new(), seat, own, playing, asked_ticks: 0 }
    }

    fn view(&self, rehearsed: &View) -> View {
        View { viewer: self.seat.into(), own: self.own, auto_advances: true, ..*rehearsed }
    }

    pub(super) fn skip(&mut self) {
        self.skips.insert(self.playing);
    }

    /// Whether it shows anything other than the scene.
    pub(super) fn has_left(&self, ledger: &Ledger) -> bool {
        let playing = ledger.playings().iter().find(|playing| playing.id() == self.playing);
        self.skips.contains(self.playing) || playing.is_none_or(|playing| !playing.audience().contains(self.seat))
    }

    /// Takes in a tick, and gives the skip and the votes for the next.
    pub(super) fn turn(
        &mut self,
        ledger: &Ledger,
        stage: &dyn Stage,
        view: &View,
        answer: Option<&str>,
    ) -> Vec<Record> {
        self.presenter.catch_up(ledger, &self.skips, stage, &self.view(view));
        let Some(playing) = ledger.playings().iter().find(|playing| playing.id() == self.playing) else {
            return Vec::new();
        };
        let skip = ViewerCommand::new(playing, ViewerAction::Skip);
        let skips = self.skips.contains(self.playing) && ledger.counts(self.seat, skip);
        let mut records = Vec::from_iter(skips.then(|| Record::skip(self.seat, self.playing)));
        self.asked_ticks += u32::from(playing.is_asking());
        let mut options = playing.scene().question().into_iter().flat_map(|question| question.options());
        if let Some(option) = options.position(|it| Some(it.id()) == answer).filter(|_| self.asked_ticks == THINKING) {
            let vote = ViewerCommand::new(playing, ViewerAction::Vote(option as u8));
            records.extend(playing.audience().iter().map(|player| Record::viewer(player, vote)));
        }
        records
    }

    pub(super) fn frame(&mut self, ledger: &Ledger, stage: &dyn Stage, view: &View) -> Frame<'_> {
        let view = self.view(view);
        let frame = self.presenter.frame(ledger, &self.skips, stage, &view);
        if let Some(place) = frame.leave_view() {
            self.own = self.own.shifted(Vec3::from(place) - self.own.target);
        }
        frame
    }
}
