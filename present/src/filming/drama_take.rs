//! What a drama decides as it plays, since the script cannot know where the game's units will go.

use glam::Vec3;

use super::pair_take::Framed;
use crate::camera::action::Action;
use crate::camera::framing::Framing;
use crate::subject_names::NameId;
use crate::{Bearing, Subject};

/// Two whose places have changed by this many tiles, as seen from each other, are shown together again.
const MOVED: f32 = 1.5;
/// Someone who goes this many tiles a second is walking.
const WALKING: f32 = 0.5;

/// What the viewer has been shown in this playing.
#[derive(Debug)]
pub(super) struct Shown {
    /// For each name, where they stood when they were last seen beside the others.
    places: Vec<Option<Vec3>>,
    is_established: bool,
    /// Where the last group shot stood.
    pub(super) group_bearing: Option<Bearing>,
    /// The framings of the last two shots.
    framings: [Option<Framing>; 2],
}

impl Shown {
    pub(super) fn with_room_for(names: usize) -> Self {
        Self { places: vec![None; names], is_established: false, group_bearing: None, framings: [None; 2] }
    }

    pub(super) fn forget(&mut self) {
        self.places.fill(None);
        self.is_established = false;
        self.group_bearing = None;
        self.framings = [None; 2];
    }

    pub(super) fn establish(&mut self, name: NameId, subject: &Subject) {
        self.places[name.0] = Some(subject.feet);
        self.is_established = true;
    }

    pub(super) fn is_established(&self) -> bool {
        self.is_established
    }

    pub(super) fn note_cut(&mut self, framing: Option<Framing>) {
        self.framings = [self.framings[1], framing];
    }

    pub(super) fn would_be_third(&self, framing: Framing) -> bool {
        self.framings == [Some(framing); 2]
    }

    /// The framing that suits what the pair are doing. `on` is the one that is on the screen.
    pub(super) fn wish(&self, framed: &Framed, action: &Action, on: Option<Framing>) -> Framing {
        let (Some(name), Some(partner), true) = (framed.partner, action.partner, framed.is_drama) else {
            return framed.framing;
        };
        let [first, second] = [action.subject, partner].map(|it| it.velocity());
        let walk_together = first.length().min(second.length()) > WALKING && first.angle_between(second) < 0.6;
        if walk_together && matches!(framed.framing, Framing::TwoShot | Framing::OverShoulder) {
            return Framing::Leading;
        }
        let has_moved = match self.places[framed.subject.0].zip(self.places[name.0]) {
            Some((was, partner_was)) => (partner.feet - action.subject.feet).distance(partner_was - was) > MOVED,
            None => self.is_established,
        };
        // The shot of both stays until they have settled.
        let is_settling = on.is_some_and(Framing::shows_both) && first.distance(second) > WALKING;
        if (has_moved || is_settling) && !framed.framing.shows_both() { Framing::TwoShot } else { framed.framing }
    }
}

/// Whether two stand abreast and face one way, as they do before they walk off together.
pub(super) fn are_abreast(action: &Action) -> bool {
    let Some(partner) = action.partner else { return false };
    let facing = action.subject.heading.vector();
    facing.dot(partner.heading.vector()) > 0.8 && facing.dot(action.along).abs() < 0.85
}
