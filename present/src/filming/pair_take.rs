//! One framing of a pair: who they are, which side they are seen from, and when the camera must move elsewhere.

use glam::Vec3;

use super::drama_take::are_abreast;
use super::rig_take::Slot;
use super::setups::{Forecast, LEAST_TURN, MARGINS, Scout, Setup};
use super::shot::{Flourish, Shot, ShotCamera};
use super::steady::{FASTEST_TURN, Steady};
use super::timing::SHORTEST_SHOT;
use super::{Filmed, Moment, ShotEvaluator, Take};
use crate::camera::action::{Action, ONE_SPOT, Side};
use crate::camera::curve::smooth;
use crate::camera::framing::{Framing, Tweak};
use crate::camera::spring::STEP;
use crate::stage::TELEPORT;
use crate::subject_names::NameId;
use crate::{Bearing, Pose, Seconds, Subject};

/// The ticks for which someone who passes in front of a face is waited out.
pub(super) const PATIENCE: f32 = 8.0;
/// Once it has cut by itself, passers-by drive it off no sooner than this many ticks later.
const CROWD_PATIENCE: u32 = 3 * SHORTEST_SHOT;
/// After finding nothing better, it looks again after so many ticks.
pub(super) const RETRY: u32 = 5;
/// The seconds ahead at which a camera that may not cut looks for someone who will walk into it.
pub(super) const THREATS: [f32; 3] = [0.1, 0.25, 0.4];
/// How long a camera takes to follow someone down into a kneel, or up.
const STOOP_TIME: Seconds = 0.7;

/// One framing of a pair, or of someone alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Framed {
    pub(crate) framing: Framing,
    /// Who is shown, and whom they face.
    pub(crate) subject: NameId,
    pub(crate) partner: Option<NameId>,
    /// An index into the scene's pairs.
    pub(crate) pair: usize,
    /// The author's side for this shot, for the line from the subject.
    pub(crate) side: Option<Side>,
    pub(crate) tweak: Tweak,
    pub(crate) flourish: Flourish,
    /// Whether it gives way to another framing when the pair walk or move.
    pub(crate) is_drama: bool,
}

impl ShotCamera for Framed {
    fn film(&self, evaluator: &mut ShotEvaluator, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        evaluator.film_pair(self, take, moment)
    }

    fn inbetween(&self, take: &mut Take, _: &[Slot], moment: &Moment<'_>) -> Option<()> {
        let (Pairing { setup, action, .. }, last) = take.pairing.as_ref().zip(take.last.as_mut())?;
        last.pose = take.steady.pose(moment.fraction)?;
        last.sharp = Some(setup.sharp(last.action.insert(setup.action_at(action, moment.fraction))));
        Some(())
    }

    fn lead(&self) -> Option<NameId> {
        Some(self.subject)
    }

    fn insists_on_lead(&self) -> bool {
        !self.framing.shows_both()
    }
}

/// What a framing has kept since its last cut.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pairing {
    setup: Setup,
    /// The framing that the setup was chosen for.
    wish: Framing,
    /// The pair as of the last tick. One who has gone stays where they were, so that the camera does too.
    action: Action,
    is_present: [bool; 2],
    /// Whether one of the names has since passed to someone else, or leapt elsewhere.
    is_outdated: bool,
    /// For about how many of the last ticks the view has been blocked, and when a way out is next looked for.
    hidden_ticks: f32,
    retry_on: u32,
}

impl Pairing {
    /// Takes in who goes by the two names on a new tick.
    fn update(&mut self, found: [Option<Subject>; 2], elapsed_ticks: u32) {
        let mut kept = [Some(self.action.subject), self.action.partner];
        for index in 0..2 {
            let is_same = kept[index].zip(found[index]).is_some_and(|(kept, found)| {
                (kept.id, kept.is_fallen) == (found.id, found.is_fallen)
                    && kept.feet.distance(found.feet) <= TELEPORT * elapsed_ticks.max(1) as f32
            });
            // A shot of one who has died holds quite still.
            let is_held = index == 1 && !self.is_present[0] && !self.setup.framing.shows_both();
            self.is_present[index] &= is_same && !is_held;
            self.is_outdated |= !is_same && !is_held && found[index].is_some_and(|it| !it.is_fallen);
            kept[index] = if self.is_present[index] { found[index] } else { kept[index].map(Subject::at_rest) };
        }
        self.action = Action::new(kept[0].unwrap_or(self.action.subject), kept[1], self.action.side);
    }
}

impl ShotEvaluator {
    fn film_pair(&mut self, framed: &Framed, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        // A step finds the pose for the tick's end.
        let time = if take.is_due { moment.tick_span[1] } else { moment.time };
        let subject = self.posed(framed.subject, time, moment);
        let partner = framed.partner.and_then(|name| self.posed(name, time, moment));
        // With its subject gone from the start, a shot is of whoever is left.
        let is_of_partner = |pairing: Pairing| partner.is_some_and(|it| it.id == pairing.action.subject.id);
        let found = match subject {
            None if take.pairing.is_none_or(is_of_partner) => [partner, None],
            _ => [subject, partner.filter(|partner| subject.is_none_or(|it| it.id != partner.id))],
        };
        if take.is_due {
            let framing = if subject.is_none() && found[0].is_some() { Framing::Wide } else { framed.framing };
            self.step_pair(&Framed { framing, ..*framed }, found, take, moment);
        }

        let Pairing { setup, action, is_present, .. } = take.pairing?;
        // An actor stops within a tick when a reader holds the scene.
        let now = |index: usize, kept: Subject| found[index].filter(|_| is_present[index]).unwrap_or(kept);
        let action = Action { subject: now(0, action.subject), partner: action.partner.map(|it| now(1, it)), ..action };
        let scout = Scout { framed, shot: &moment.list.shots[take.index], action, moment };
        let action = setup.action_at(&action, moment.fraction);
        let exact = (!take.is_due && take.steady.is_exact()).then(|| scout.pose_for(&setup, &action, moment.fraction));
        let pose = exact.flatten().or_else(|| take.steady.pose(moment.fraction))?;
        let of = if setup.framing.shows_both() { action.ids() } else { [action.subject.id; 2] };
        let filmed = Filmed::new(pose, setup.framing.name());
        Some(Filmed { of: Some(of), action: Some(action), sharp: Some(setup.sharp(&action)), ..filmed })
    }

    /// Whoever goes by a name, with their eyes as low as their clip takes them.
    fn posed(&mut self, name: NameId, time: Seconds, moment: &Moment<'_>) -> Option<Subject> {
        let mut subject = self.lead(name, moment)?;
        if let Some((clip, [at, until])) = moment.dialogue.clip_of(name, time) {
            let share = smooth(((time - at).min(until - time) / STOOP_TIME) as f32);
            subject.head[0] = (subject.head[0] - share * moment.stage.stoop(clip)).max(0.1 * subject.head[0]);
        }
        Some(subject)
    }

    /// Makes this tick's choices.
    fn step_pair(&mut self, framed: &Framed, found: [Option<Subject>; 2], take: &mut Take, moment: &Moment<'_>) {
        let shot = &moment.list.shots[take.index];
        if let Some(pairing) = &mut take.pairing {
            pairing.update(found, take.elapsed_ticks);
            pairing.action = self.sided(framed, pairing.action, take.steady.last(), shot, moment);
            let scout = Scout { framed, shot, action: pairing.action, moment };
            if take.elapsed_ticks != 1 {
                // There is no last pose to go on from, as after a stall or in a window of a new shape.
                take.steady = Steady::default();
                take.pairing = take.pairing.filter(|it| !it.is_outdated && scout.pose(&it.setup, 1.0).is_some());
                take.cuts += u32::from(take.pairing.is_none() && found[0].is_some());
            }
        }
        let next = take.pairing.as_ref().map(|Pairing { setup, action, .. }| {
            let scout = Scout { framed, shot, action: *action, moment };
            // While it may not cut, all that counts is whether the view is blocked throughout.
            let clear = (!take.timing.may_cut).then(|| scout.forecast(setup, 1..=1)).filter(|it| it.hidden == 0);
            clear.unwrap_or_else(|| scout.forecast(setup, 1..=3))
        });
        let has_cut = next.is_none_or(|next| self.wants_cut(framed, &next, take, moment))
            && self.cut(framed, found, take, moment);
        let Some(Pairing { setup, action, is_present, .. }) = take.pairing else { return };
        if !has_cut {
            let scout = Scout { framed, shot, action, moment };
            let shown = setup.action_at(&action, 1.0);
            let carried = shown.partner.filter(|_| setup.framing.shows_both()).unwrap_or(shown.subject).moved;
            let carried = carried.midpoint(shown.subject.moved);
            // While it may cut, a cut is the way out. A shot that holds on the dead would rather not.
            let threats = if (take.timing.may_cut && is_present[0]) || setup.framing == Framing::PointOfView {
                &[]
            } else {
                &THREATS[..]
            };
            let spared = if is_present[1] { action.ids() } else { [action.subject.id; 2] };
            let is_threatened =
                |eye: Vec3| threats.iter().any(|time| scout.is_crowded(eye + carried * (time / STEP), spared, *time));
            let wanted = next.and_then(|next| next.first);
            match take.starts_afresh().then(|| scout.pose(&setup, 0.0).zip(wanted)).flatten() {
                Some(poses) => take.steady = Steady::open(poses.into()),
                None => take.steady.step(wanted, carried, |eye| scout.has_room(&setup, eye, 0.0), is_threatened),
            }
        }
        if let Some(name) = framed.partner.filter(|_| setup.framing.shows_both() || !self.shown.is_established()) {
            self.shown.establish(framed.subject, &action.subject);
            action.partner.inspect(|partner| self.shown.establish(name, partner));
        }
    }

    /// Whether the setup in use has failed or soon will, and the shot may cut. `next` starts at this tick's end.
    fn wants_cut(&self, framed: &Framed, next: &Forecast, take: &mut Take, moment: &Moment<'_>) -> bool {
        let Some(pairing) = &mut take.pairing else { return false };
        let (setup, timing) = (pairing.setup, take.timing);
        let scout = Scout { framed, shot: &moment.list.shots[take.index], action: pairing.action, moment };
        pairing.hidden_ticks = (pairing.hidden_ticks + if next.hidden == next.moments { 1.0 } else { -0.25 }).max(0.0);
        if !timing.may_cut || (moment.ticks < pairing.retry_on && !timing.is_last_chance()) {
            return false;
        }

        let is_lost = |(last, wanted): (Pose, Pose)| {
            if take.steady.is_behind {
                !last.turns_within(LEAST_TURN, &wanted)
            } else {
                !last.turns_within(FASTEST_TURN, &wanted)
            }
        };
        let is_lost = take.steady.last().zip(next.first).is_none_or(is_lost);
        let speaker_changed = !setup.framing.shows_both()
            && scout.setup(setup.framing, Default::default()).is_reversed != setup.is_reversed;
        let wish = self.shown.wish(framed, &pairing.action, Some(setup.framing));
        let has_new_wish =
            wish != pairing.wish && pairing.wish != Framing::Leading && timing.age >= 3 * SHORTEST_SHOT / 2;
        if pairing.is_outdated || is_lost || speaker_changed || has_new_wish || next.broken + next.steep > 0 {
            return true;
        }
        // In the thick of a crowd the next place would be no better than this one, which was itself a way out.
        let waits = take.cuts > 0 && timing.age < CROWD_PATIENCE && next.walled_in == 0;
        if (next.hidden == 0 || waits) && !timing.is_last_chance() {
            return false;
        }
        // A game that does not look ahead has anyone who is in the way stay there, so they are given time to pass.
        let may_pass = next.hidden == next.moments && next.walled_in == 0;
        let ahead = scout.forecast(&setup, 1..=SHORTEST_SHOT);
        (timing.is_last_chance() && ahead.broken + ahead.steep > 0)
            || (!waits && pairing.hidden_ticks > PATIENCE)
            || (!waits && ahead.hidden as f32 > PATIENCE / 2.0 && (!may_pass || timing.is_last_chance()))
    }

    /// Chooses a setup, and says whether it found one that is better than what is on.
    fn cut(&mut self, framed: &Framed, found: [Option<Subject>; 2], take: &mut Take, moment: &Moment<'_>) -> bool {
        let fallen = || take.pairing.map(|it| it.action.subject.with_fallen(true));
        let Some(subject) = found[0].or_else(fallen) else { return false };
        let shot = &moment.list.shots[take.index];
        let action = Action::new(subject, found[1], Side::FirstOnLeft);
        let action = self.sided(framed, action, take.steady.last(), shot, moment);
        let scout = Scout { framed, shot, action, moment };
        let (ticks, on) = (take.timing.commitment(), take.pairing.filter(|it| !it.is_outdated));
        let wish = self.shown.wish(framed, &action, on.map(|it| it.setup.framing));
        let before = on.and(take.steady.last());
        let Some(mut best) = scout.choose(wish, ticks, before) else { return false };
        if framed.is_drama && self.shown.would_be_third(best.0.framing) {
            let others = if best.0.framing.shows_both() {
                [Framing::Single, Framing::CloseUp]
            } else {
                [Framing::TwoShot, Framing::CloseUp]
            };
            let mut others = others.into_iter().filter_map(|framing| scout.choose(framing, ticks, before));
            best = others.find(|it| it.0.framing != best.0.framing && it.1.cost() <= best.1.cost()).unwrap_or(best);
        }
        let (setup, forecast) = best;
        if let Some(pairing) = take.pairing.as_mut().filter(|it| !it.is_outdated) {
            let as_it_is = Scout { action: pairing.action, ..scout }.forecast(&pairing.setup, 0..=ticks);
            let is_no_better = forecast.cost() > 0 && forecast.cost() >= as_it_is.cost();
            if !take.steady.is_behind && (setup == pairing.setup || is_no_better) {
                pairing.wish = wish;
                pairing.retry_on = moment.ticks + RETRY;
                return false;
            }
        }
        let Some(start) = scout.pose(&setup, 0.0) else { return false };
        let end = scout.pose(&setup, 1.0).filter(|end| start.degrees_to(end) <= FASTEST_TURN);
        take.steady = Steady::open([start, end.unwrap_or(start)]);
        take.steady.is_behind = end.is_none();
        take.cuts += u32::from(take.pairing.is_some());
        let is_present = found.map(|it| it.is_some());
        take.pairing =
            Some(Pairing { setup, wish, action, is_present, is_outdated: false, hidden_ticks: 0.0, retry_on: 0 });
        self.shown.note_cut(Some(setup.framing));
        true
    }

    /// The line with the pair's side. Unless the author gave it, that is the one with more clear framings.
    fn sided(
        &mut self,
        framed: &Framed,
        action: Action,
        last: Option<Pose>,
        shot: &Shot,
        moment: &Moment<'_>,
    ) -> Action {
        let is_first = moment.list.pairs[framed.pair].members[0] == framed.subject;
        let from_subject = |side: Side| if is_first { side } else { side.reversed() };
        let on = |side: Side| Action::new(action.subject, action.partner, framed.side.unwrap_or(from_subject(side)));
        let (side, established_from) = (&mut self.sides[framed.pair], self.shown.group_bearing.map(Bearing::vector));
        // Two on one spot have no line yet. When they part, their side is the one where the camera already stands.
        if side.is_none() && action.partner.is_some() && action.length < ONE_SPOT {
            return on(Side::FirstOnLeft);
        }
        let clear_views = |action: Action| {
            let framed = &Framed { tweak: Tweak::default(), flourish: Flourish::default(), ..*framed };
            let views = [action, action.reversed()].into_iter().flat_map(|action| {
                let scout = Scout { framed, shot, action, moment };
                [Framing::TwoShot, Framing::OverShoulder, Framing::CloseUp].map(|framing| {
                    let setup = Setup { is_reversed: false, ..scout.setup(framing, Default::default()) };
                    scout.is_flawless(&setup, SHORTEST_SHOT, MARGINS[0])
                })
            });
            views.filter(|is_clear| *is_clear).count()
        };
        let merit = |side: &Side| match (on(*side), last) {
            (action, Some(pose)) => usize::from((pose.eye - action.subject.feet).dot(action.across) > 0.0),
            // Only from the side that they face can a camera lead them.
            (action, None) if framed.is_drama && are_abreast(&action) => {
                clear_views(action) + 3 * usize::from(action.subject.heading.vector().dot(action.across) > 0.0)
            }
            // After a shot of everyone, the two keep the sides of the screen that they had in it.
            (action, None) if framed.is_drama => {
                clear_views(action) + 2 * usize::from(established_from.is_some_and(|it| it.dot(action.across) > 0.1))
            }
            (action, None) => clear_views(action),
        };
        let best =
            || [Side::FirstOnRight, Side::FirstOnLeft].into_iter().max_by_key(merit).unwrap_or(Side::FirstOnLeft);
        on(*side.get_or_insert_with(best))
    }
}
