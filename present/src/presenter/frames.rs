//! Puts one frame together.

use intercut_sim::{PlayerSet, Playing};

use super::place::Hold;
use super::viewing::{self, Viewing, playing_for};
use super::{Now, Presenter};
use crate::filming::{Filmed, Progress};
use crate::frame::Show;
use crate::scene::Visuals;
use crate::{Frame, Scene, Switch};

impl Presenter {
    pub(super) fn compose(&mut self, now: Now<'_>) -> Frame<'_> {
        let Now { ledger, view, .. } = now;
        let (playing, match_time) = (playing_for(ledger, view.viewer), now.match_time());
        let filmed = self.film(now);
        let on_screen = self.viewing.as_ref().filter(|it| it.is_on_screen).map(|it| (it, it.scene(&self.scenes)));
        let letterbox = on_screen.filter(|(it, scene)| !it.is_released(scene)).and_then(|(_, scene)| scene.letterbox);
        let (gate, bars) = (self.bars.gate(letterbox, view.window), self.bars.height(match_time, view));
        let own_pose = self.hand_back.pose(filmed.map(|_| (gate.share, &self.shot)), match_time, view, now.stage);
        let new_sounds = self.viewing.as_mut().filter(|it| it.is_on_screen).map(|it| it.hear(&self.scenes));
        let is_unknown = playing.is_some_and(|it| self.viewing.is_none() && !viewing::has_skipped(it, now));
        let unknown = Some("a scene is playing that this machine has nothing to show for")
            .filter(|it| is_unknown && self.notices.insert(it));
        self.fault = self.evaluator.take_fault().map(|fault| {
            let words =
                format!("{}: {}. The last good script or the default rules go on", fault.place.name(), fault.message);
            (fault, words)
        });

        let shown = self.viewing.as_ref().filter(|it| it.is_on_screen).map(|it| (it, it.scene(&self.scenes)));
        self.signals.list(shown, &mut self.set, now);
        self.soundtrack.list(shown, &mut self.set, now);
        let portrait_camera = shown.and_then(|(viewing, scene)| self.set.perform(viewing, scene, now));

        let mut visuals = Visuals { pose: own_pose, fade: None };
        let shown = playing.zip(shown);
        if let Some((_, (viewing, scene))) = shown {
            if filmed.is_none() {
                self.shot = Filmed::own(own_pose.cropped(gate.share));
            }
            visuals.pose = self.shot.pose;
            for effect in &scene.effects {
                effect.apply(viewing.place.time, &mut visuals);
            }
        }

        let viewing = playing.zip(self.viewing.as_ref());
        let others = |playing: &Playing| (playing.unskipped() & ledger.connected()) - view.viewer.seats();
        Frame {
            pose: visuals.pose,
            focus: self.shot.focus.filter(|_| shown.is_some() && !view.comfort.is_on(Switch::NoBlur)),
            picture: gate.picture,
            bars,
            fraction: view.fraction,
            comfort: view.comfort,
            source: viewing.map(|(_, it)| (it.serial, it.scene(&self.scenes))),
            watching: playing.map_or(PlayerSet::EMPTY, others),
            time_left: playing.map(|playing| viewing::time_left(playing, now)),
            question: viewing.and_then(|(playing, it)| it.question(playing, &self.scenes, now)),
            summary: self.summary.as_ref().filter(|summary| (summary.from..summary.until).contains(&match_time)),
            commands: viewing.map_or([None; 2], |(playing, it)| it.commands(playing, now)),
            signals: &self.signals.moments,
            spans: &self.signals.spans,
            audio: &self.soundtrack.sounding,
            sounds: shown.zip(new_sounds).and_then(|((_, (_, scene)), new)| scene.sounds.get(new)).unwrap_or_default(),
            hush: self.hush.take(),
            leave_view: self.leave_view.take(),
            notice: unknown.or(self.fault.as_ref().map(|fault| fault.1.as_str())),
            show: shown.map(|(playing, (viewing, scene))| {
                let (place, is_released) = (&viewing.place, viewing.is_released(scene));
                // A transmission hides nothing of the fight.
                let hides_the_game = !playing.scene().is_transmission() && !is_released;
                Show {
                    playing: playing.id(),
                    showing: (viewing.ids, viewing.first_start),
                    skippable: playing.scene().skippable(),
                    scene,
                    cast: &viewing.cast,
                    actors: &self.set.actors.subjects,
                    performances: &self.set.performances,
                    portrait_camera,
                    slide: self.soundtrack.slide(viewing, scene),
                    time: place.time,
                    line_time: place.line_time,
                    is_released,
                    has_next_line: viewing.next_line.is_some(),
                    awaits_reader: place.hold == Some(Hold::Reader),
                    held_for: viewing.held_for(playing, ledger),
                    filmed: &self.shot,
                    progress: filmed.unwrap_or_else(|| given_back(viewing, scene)),
                    fade: visuals.fade,
                    under_attack: hides_the_game && view.viewer.seat().is_some_and(|it| now.stage.is_under_attack(it)),
                }
            }),
        }
    }
}

/// Giving the camera back counts as a cut, unless it had the player's angle all along.
fn given_back(viewing: &Viewing, scene: &Scene) -> Progress {
    let last = scene.shot_list.shots.last().filter(|_| viewing.is_released(scene));
    let cuts =
        last.map_or(viewing.cuts, |last| viewing.cuts.max(last.cuts) + u32::from(!last.camera.keeps_own_angle()));
    Progress { cuts, since: scene.release.filter(|_| last.is_some()).unwrap_or(0.0), ..Progress::default() }
}
