//! `follow`: the player's follow camera, with nobody steering.

use super::{Reader, ShotKind};
use crate::FollowView;
use crate::format::key::{Key, Shape, words};
use crate::rig::Rig;

const VIEWS: &[(&str, FollowView)] = &[("behind", FollowView::Behind), ("eyes", FollowView::Eyes)];
const VIEW: Key = Key::new("view", Shape::Word(|| words(VIEWS)), "Where it looks from.").or_word("behind");

pub(super) const KIND: ShotKind = ShotKind {
    name: "follow",
    what: "this shot",
    help: "It is the player's follow camera, with nobody steering.",
    keys: &[&[VIEW]],
    read: Reader::Rig(|table, _| VIEW.choice(table, VIEWS).map(Rig::Follow)),
};
