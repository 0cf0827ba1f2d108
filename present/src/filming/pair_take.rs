//! One framing of a pair: its side, and its way round whatever is in the view.

use glam::Vec3;

use super::shot::ShotCamera;
use super::{Filmed, Moment, ShotEvaluator, Take};
use crate::camera::action::{Action, Side};
use crate::camera::framing::{Framing, Tweak};
use crate::camera::sight::{CLEARANCE, bubble, is_clear};
use crate::subject_names::NameId;
use crate::{Pose, Probe, Subject};

/// What a blocked framing tries, in order: higher, then wider, then closer. Each is degrees of rise, degrees of
/// swing, and whether it comes near.
const DODGES: [(f32, f32, bool); 12] = [
    (0.0, 0.0, false),
    (12.0, 0.0, false),
    (28.0, 0.0, false),
    (0.0, 20.0, false),
    (0.0, -20.0, false),
    (12.0, 42.0, false),
    (12.0, -42.0, false),
    (30.0, 42.0, false),
    (0.0, 0.0, true),
    (8.0, 30.0, true),
    (8.0, 60.0, true),
    (45.0, 30.0, true),
];
/// A view is taken only if it is clear by the first share of a head, and kept until it is not by the second.
const MARGINS: [f32; 2] = [0.5, 0.2];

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
}

impl ShotCamera for Framed {
    fn film(&self, evaluator: &mut ShotEvaluator, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        evaluator.film_pair(self, take, moment)
    }

    fn lead(&self) -> Option<NameId> {
        Some(self.subject)
    }

    fn insists_on_lead(&self) -> bool {
        !self.framing.shows_both()
    }
}

impl ShotEvaluator {
    fn film_pair(&mut self, framed: &Framed, take: &mut Take, moment: &Moment<'_>) -> Option<Filmed> {
        // Should a shot of both fall back to one of them, it is the speaker.
        let swaps = framed.framing.shows_both()
            && framed.partner.is_some()
            && moment.dialogue.speaker_at(moment.time) == framed.partner;
        let subject = self.lead(framed.subject, moment);
        let partner = framed.partner.and_then(|name| self.lead(name, moment));
        let (framing, subject, partner) = match (subject, partner) {
            (Some(subject), partner) => (framed.framing, subject, partner.filter(|partner| partner.id != subject.id)),
            (None, Some(partner)) if take.last.is_none() || take.choice.1 == Some(partner.id) => {
                (Framing::Wide, partner, None)
            }
            (None, _) => return None,
        };
        let side = self.side(framed, subject, partner, moment);
        let action = |fraction| {
            let action =
                Action::new(subject.between_ticks(fraction), partner.map(|it| it.between_ticks(fraction)), side);
            if swaps { action.reversed() } else { action }
        };
        let setups = Setups { framing, tweak: framed.tweak, moment };
        if take.is_due {
            take.choice.0 = setups.choose(&action(1.0), take.last.map(|_| take.choice.0));
        }
        let action = action(moment.fraction);
        // Between ticks, a framing that only just had an answer may have none.
        let (framing, pose) =
            (take.choice.0..setups.count()).chain(0..take.choice.0).find_map(|index| setups.pose(index, &action))?;
        let of = if framing.shows_both() { action.ids() } else { [action.subject.id; 2] };
        take.choice.1 = (of[0] == of[1]).then_some(of[0]);
        Some(Filmed { pose, framing: Some(framing.name()), of: Some(of), action: Some(action) })
    }

    /// The side for the line from `subject`. Unless the author gave it, it is the one with more clear framings.
    fn side(&mut self, framed: &Framed, subject: Subject, partner: Option<Subject>, moment: &Moment<'_>) -> Side {
        let is_first = moment.list.pairs[framed.pair].members[0] == framed.subject;
        let from_subject = |side: Side| if is_first { side } else { side.reversed() };
        let chosen = *self.sides[framed.pair].get_or_insert_with(|| {
            let clear_views = |side: &Side| {
                let action = Action::new(subject, partner, from_subject(*side));
                let framings = [Framing::TwoShot, Framing::OverShoulder, Framing::CloseUp];
                let setups = framings.map(|framing| Setups { framing, tweak: Tweak::default(), moment });
                setups
                    .iter()
                    .flat_map(|setups| {
                        [action, action.reversed()].map(|action| setups.is_clear(0, &action, MARGINS[0]))
                    })
                    .filter(|is| *is)
                    .count()
            };
            [Side::FirstOnRight, Side::FirstOnLeft].into_iter().max_by_key(clear_views).unwrap_or(Side::FirstOnLeft)
        });
        framed.side.unwrap_or(from_subject(chosen))
    }
}

/// A framing's fallbacks, each with every dodge, in the order in which they are tried.
struct Setups<'a> {
    framing: Framing,
    tweak: Tweak,
    moment: &'a Moment<'a>,
}

impl Setups<'_> {
    fn count(&self) -> usize {
        self.framing.fallbacks().len() * DODGES.len()
    }

    fn pose(&self, index: usize, action: &Action) -> Option<(Framing, Pose)> {
        let framing = *self.framing.fallbacks().get(index / DODGES.len())?;
        let (rise, swing, near) = DODGES[index % DODGES.len()];
        // An author's lens is for the framing that they named.
        let fov_degrees = self.tweak.fov_degrees.filter(|_| framing == self.framing);
        let tweak = Tweak { rise: self.tweak.rise + rise, swing, near, fov_degrees };
        Some((framing, framing.pose(action, tweak, self.moment.aspect, self.moment.stage)?))
    }

    /// The one in use if it is still clear, else the first that is, else the one in use or the first with an answer.
    fn choose(&self, action: &Action, in_use: Option<usize>) -> usize {
        let first_clear = |margin| (0..self.count()).find(|index| self.is_clear(*index, action, margin));
        let clear = in_use
            .filter(|index| self.is_clear(*index, action, MARGINS[1]))
            .or_else(|| MARGINS.into_iter().find_map(first_clear));
        clear
            .or_else(|| in_use.into_iter().chain(0..self.count()).find(|index| self.pose(*index, action).is_some()))
            .unwrap_or(0)
    }

    fn is_clear(&self, index: usize, action: &Action, margin: f32) -> bool {
        let Some((framing, pose)) = self.pose(index, action) else { return false };
        let stage = self.moment.stage;
        let sees = |figure: Subject| {
            let probe = Probe::new(figure.eyes().into(), pose.eye.into()).with_radius(margin * figure.head_size());
            is_clear(&probe.with_figures_but(action.ids()), stage)
        };
        let is_hidden_by = |figure: Subject, other: Subject| {
            let sight = pose.eye - figure.eyes();
            let offset = other.eyes() - figure.eyes();
            let nearest: Vec3 = sight * (offset.dot(sight) / sight.length_squared()).clamp(0.0, 1.0);
            framing.shows_both() && nearest.length() > other.radius && (offset - nearest).length() < other.radius
        };
        let shows_partner = framing.shows_both() || framing == Framing::OverShoulder;
        let has_room = framing == Framing::PointOfView
            || stage.cast(&bubble(pose.eye, CLEARANCE).with_figures_but(action.ids())).is_none();
        let partner_is_fine =
            |partner| sees(partner) && !is_hidden_by(partner, action.subject) && !is_hidden_by(action.subject, partner);
        has_room && sees(action.subject) && action.partner.filter(|_| shows_partner).is_none_or(partner_is_fine)
    }
}
