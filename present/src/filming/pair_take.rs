//! One framing of a pair: its side, and its way round whatever is in the view.

use glam::Vec3;

use super::{Crew, Filmed, Moment, Take};
use crate::camera::action::{Action, Side};
use crate::camera::framing::{Framing, Tweak};
use crate::camera::sight::{CLEARANCE, bubble, is_clear};
use crate::scene::shot::Framed;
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

impl Crew {
    pub(super) fn film_pair(
        &mut self,
        framed: &Framed,
        take: &mut Take,
        is_due: bool,
        moment: &Moment<'_>,
    ) -> Option<Filmed> {
        // Should a shot of both fall back to one of them, it is the speaker.
        let swaps = framed.framing.shows_both() && framed.partner.is_some() && self.speaker(moment) == framed.partner;
        let (subject, partner) =
            (self.lead(framed.subject, moment), framed.partner.and_then(|role| self.lead(role, moment)));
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
        if is_due {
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
        let is_first = moment.scene.pairs[framed.pair].roles[0] == framed.subject;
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
        let (framing, (rise, swing, near)) =
            (*self.framing.fallbacks().get(index / DODGES.len())?, DODGES[index % DODGES.len()]);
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
            let (sight, offset) = (pose.eye - figure.eyes(), other.eyes() - figure.eyes());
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
