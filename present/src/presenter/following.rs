//! Follows the ledger: which playing is on the screen, how far it has come, and how it leaves.

use intercut_sim::Playing;

use super::viewing::{Departure, Exit, ROLLBACK_WINDOW, Viewing, playing_for};
use super::{KEPT_VIEWINGS, Now, Presenter};
use crate::filming::{Filmed, Moment, Progress};
use crate::frame::Summary;
use crate::scene::LeaveView;
use crate::scene::reading::reading_time;
use crate::scene_stage::Fallen;
use crate::time::{INSTANT, Seconds, time_of};
use crate::{Comfort, Hush};

/// A summary stays this much longer than it takes to read, since the skipper is busy with the game again.
const SUMMARY_EXTRA: Seconds = 2.0;
/// It survives a clock that steps back this far.
const SUMMARY_GRACE: Seconds = 0.25;

impl Presenter {
    /// Takes in the ledger and the stage, and says whether the cameras have yet to see this tick.
    pub(super) fn take_in_tick(&mut self, now: Now<'_>) -> bool {
        let (tick, playing) = (now.ledger.tick(), playing_for(now.ledger, now.view.viewer));
        if self.viewing.as_ref().is_some_and(|viewing| viewing.viewer != now.view.viewer) {
            self.forget();
        }
        if self.seen.is_some_and(|seen| seen > tick + ROLLBACK_WINDOW) {
            // No rollback goes that far, so this is a seek.
            self.drop_what_comes_once();
            for viewing in self.viewing.iter_mut().chain(&mut self.earlier) {
                viewing.enter_afresh();
            }
            self.seen = None;
        }
        if let Some(viewing) = &mut self.viewing {
            viewing.note_skip(now.skips);
        }
        let is_same = self.viewing.as_ref().zip(playing).is_some_and(|(it, playing)| it.is_of(playing, &self.scenes));
        if is_same && self.filmed == playing.map(|playing| (tick, playing.start())) {
            return false;
        }
        if self.seen != Some(tick) {
            self.set.remember(now.stage);
        }
        self.performers.capture(now.ledger, now.stage);
        if !is_same {
            self.put_away(now);
            self.viewing = playing.and_then(|playing| self.viewing_for(playing, now));
            self.filmed = None;
            self.soundtrack.open(self.viewing.as_ref().map(|viewing| viewing.ids));
        }
        self.set.is_placed = false;
        self.seen = Some(tick);
        true
    }

    pub(super) fn drop_what_comes_once(&mut self) {
        if self.viewing.as_ref().is_some_and(|it| it.is_on_screen) || self.soundtrack.is_lingering() {
            self.hush = Some(Hush::Everything);
        }
        self.signals.forget();
        self.soundtrack.forget();
        self.hand_back.cut();
        self.leave_view = None;
    }

    /// The viewing's playing is no longer the one for this viewer.
    fn put_away(&mut self, now: Now<'_>) {
        let Some(viewing) = &self.viewing else { return };
        let departure = viewing.departure(&self.scenes, now.ledger, now.skips);
        if departure.exit == Exit::Undone {
            self.summary.take_if(|summary| summary.playing == viewing.playing);
        }
        if viewing.is_on_screen {
            self.depart(departure, now);
        }
        if self.earlier.len() == KEPT_VIEWINGS {
            self.earlier.pop_front();
        }
        self.earlier.extend(self.viewing.take());
    }

    fn viewing_for(&mut self, playing: &Playing, now: Now<'_>) -> Option<Viewing> {
        if let Some(index) = self.earlier.iter().rposition(|earlier| earlier.is_of(playing, &self.scenes)) {
            let mut viewing = self.earlier.remove(index)?;
            viewing.resume(self.seen);
            return Some(viewing);
        }
        let mut viewing = Viewing::new(playing, &self.scenes, &self.performers, &self.seats, now)?;
        // A rollback may bring to light a playing that began a moment ago.
        viewing.is_entering = self.seen.is_none_or(|seen| seen > playing.start() + ROLLBACK_WINDOW);
        if let Some(namesake) = self.earlier.iter().rfind(|earlier| earlier.playing == playing.id()) {
            viewing.inherit_from(namesake, playing, &self.scenes);
        }
        Some(viewing)
    }

    /// Moves the viewing on to this very moment.
    pub(super) fn advance(&mut self, now: Now<'_>) {
        let playing = playing_for(now.ledger, now.view.viewer);
        let Some((playing, viewing)) = playing.zip(self.viewing.as_mut()) else { return };
        let was_on_screen = viewing.is_on_screen;
        viewing.advance(playing, &self.scenes, &self.performers, now);
        let has_skipped = viewing.has_left && (playing.finished() & now.view.viewer.seats()).is_empty();
        if viewing.has_left || (viewing.place.is_finished && !was_on_screen) {
            if was_on_screen {
                let exit = if has_skipped { Exit::Skipped } else { Exit::Ended };
                let departure = Departure { exit, time: viewing.place.line_time, match_time: now.match_time() };
                self.depart(departure, now);
            } else if has_skipped {
                self.summarise(now.match_time());
            }
            return;
        }

        let crossed = viewing.cross_to(viewing.place.line_time);
        viewing.is_on_screen = true;
        let (scene, place) = (viewing.scene(&self.scenes), &viewing.place);
        let start = time_of(playing.start());
        self.set.place(scene, viewing, viewing.tick_span, now.stage);
        self.signals.cross(viewing, scene, crossed, &mut self.set, now, |at| start + place.clock_at(at));
        self.soundtrack.follow(scene, place);
        if place.is_finished {
            let departure = Departure { exit: Exit::Ended, time: scene.length, match_time: now.match_time() };
            self.depart(departure, now);
        } else if let Some(release) = scene.release.filter(|_| viewing.is_released(scene)) {
            self.bars.slide_to(None, start + place.clock_at(release), self.hand_back.is_a_cut(), now.view.window);
            self.offer_view(now);
        } else {
            self.bars.slide_to(scene.letterbox, start, false, now.view.window);
            let [from, until] = viewing.tick_span;
            viewing.is_coasting = place.is_free_through(until) && !scene.has_cue_within(from..until);
        }
    }

    /// The viewing's scene leaves the screen.
    fn depart(&mut self, departure: Departure, now: Now<'_>) {
        let Some(viewing) = &mut self.viewing else { return };
        let Departure { exit, time, match_time } = departure;
        let is_cut_off = matches!(exit, Exit::Skipped | Exit::Undone);
        viewing.is_on_screen = false;
        if is_cut_off {
            self.hush = Some(Hush::Everything);
            self.hand_back.cut();
        } else {
            self.hush.get_or_insert(Hush::SceneEnded);
            let crossed = viewing.cross_to(time);
            let scene = viewing.scene(&self.scenes);
            self.signals.cross(viewing, scene, crossed, &mut self.set, now, |at| match_time - (time - at));
            self.soundtrack.close(viewing, scene, departure, &mut self.set, now);
        }
        self.bars.slide_to(None, match_time, is_cut_off || self.hand_back.is_a_cut(), now.view.window);
        if exit == Exit::Skipped {
            self.summarise(now.match_time());
        }
        if matches!(exit, Exit::Skipped | Exit::Ended) {
            self.offer_view(now);
        }
    }

    /// Starts to show the summary of the viewing's scene, unless it has been shown, or the viewer read to the end.
    fn summarise(&mut self, now: Seconds) {
        let Some(viewing) = self.viewing.as_ref().filter(|it| !it.place.is_finished) else { return };
        let (playing, scene) = (viewing.playing, viewing.scene(&self.scenes));
        let is_new = self.summary.as_ref().is_none_or(|last| last.playing != playing);
        if let Some(text) = scene.summary.as_ref().map(|summary| summary.text()).filter(|_| is_new) {
            let (from, until) = (now - SUMMARY_GRACE, now + reading_time(text) + SUMMARY_EXTRA);
            self.summary = Some(Summary { playing, scene: scene.id().into(), text: text.into(), from, until });
        }
    }

    /// Finds the scene's `leave_view` for the next frame, once. It is the same place however early the viewer leaves.
    fn offer_view(&mut self, now: Now<'_>) {
        let Some(viewing) = self.viewing.as_mut().filter(|viewing| !viewing.has_offered_view) else { return };
        viewing.has_offered_view = true;
        let scene = viewing.scene(&self.scenes);
        let Some(leave_view) = scene.leave_view else { return };
        let end = scene.release.unwrap_or(scene.length) - 2.0 * INSTANT;
        self.set.place(scene, viewing, [end; 2], now.stage);
        self.leave_view = match leave_view {
            LeaveView::At(anchor) => self.set.feet_of(anchor, viewing, scene, now),
            LeaveView::LastShot => {
                let (stage, comfort) = (self.set.stage(scene, viewing, now.stage), Comfort::new());
                let gate = self.bars.gate(scene.letterbox, now.view.window);
                self.evaluator.start(&scene.shot_list);
                self.filmed = None;
                let mut filmed = Filmed::own(now.view.own);
                let moment = Moment {
                    list: &scene.shot_list,
                    dialogue: scene,
                    stage: &stage.with_fallen(Fallen::Hidden),
                    stage_with_fallen: &stage,
                    time: end,
                    tick_span: [end; 2],
                    ticks: 0,
                    fraction: 1.0,
                    aspect: gate.aspect,
                    own: now.view.own,
                    share: gate.share,
                    comfort: &comfort,
                };
                self.evaluator.film(&moment, &mut filmed);
                filmed.framing.map(|_| filmed.pose.target)
            }
        };
        self.set.place(scene, viewing, viewing.tick_span, now.stage);
    }

    /// Brings the [shot](Self::shot) to this moment, unless the player has their own camera back.
    pub(super) fn film(&mut self, now: Now<'_>) -> Option<Progress> {
        let viewing = self.viewing.as_mut().filter(|viewing| viewing.is_on_screen)?;
        let (tick, start) = (now.ledger.tick(), viewing.start);
        let last = self.filmed.replace((tick, start));
        let scene = viewing.scene(&self.scenes);
        if last.is_none_or(|(last_tick, last_start)| last_tick > tick || last_start != start) {
            self.evaluator.start(&scene.shot_list);
        }
        let time = viewing.place.time;
        if viewing.is_released(scene) || (viewing.has_ended_pan && scene.shot_list.is_panning(time)) {
            return None;
        }
        let (stage, gate) =
            (self.set.stage(scene, viewing, now.stage), self.bars.gate(scene.letterbox, now.view.window));
        let moment = Moment {
            list: &scene.shot_list,
            dialogue: scene,
            stage: &stage.with_fallen(Fallen::Hidden),
            stage_with_fallen: &stage,
            time,
            tick_span: viewing.tick_span,
            ticks: (tick - start).get(),
            fraction: now.view.fraction,
            aspect: gate.aspect,
            own: now.view.own,
            share: gate.share,
            comfort: &now.view.comfort,
        };
        let progress = self.evaluator.film(&moment, &mut self.shot);
        viewing.cuts = progress.cuts;
        Some(progress)
    }
}
