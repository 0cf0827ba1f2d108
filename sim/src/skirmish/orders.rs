//! What players and triggers tell units to do.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::march::{March, Mood, Patrol};
use super::narrow::Fx32;
use super::roster::BLOCK_SPACING;
use super::tiles::Tiles;
use super::{MAX_PATROL_STOPS, Unit, UnitId, unit};
use crate::{Fx, FxVec2, PlayerId};

/// A player's order. Units that are dead or someone else's are passed over.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    /// Who is to obey.
    pub units: Vec<UnitId>,
    /// What they are to do.
    pub command: Command,
}

/// What units can be told. A place that they cannot reach becomes the nearest one that they can.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Command {
    /// Go there, past any enemy.
    Move(FxVec2),
    /// Go there, fighting whoever comes in sight.
    Attack(FxVec2),
    /// Go round these stops for good, fighting whoever comes in sight. With one stop, go there and back.
    /// A patrol with none, or with more than [`MAX_PATROL_STOPS`], does nothing.
    Patrol(Vec<FxVec2>),
    /// Stand still.
    Stop,
}

impl Order {
    pub(super) fn obey(&self, player: PlayerId, units: &mut [Unit], tiles: &Tiles) {
        let named = self.units.iter().filter_map(|id| unit::index_of(units, *id));
        let mut group: Vec<usize> = named.filter(|&index| units[index].owner == player).collect();
        group.sort_unstable();
        group.dedup();
        command(units, &group, &self.command, tiles);
    }
}

pub(super) fn command(units: &mut [Unit], group: &[usize], command: &Command, tiles: &Tiles) {
    let (stops, mood) = match command {
        Command::Move(to) => (core::slice::from_ref(to), Mood::Hurried),
        Command::Attack(to) => (core::slice::from_ref(to), Mood::Fierce),
        Command::Patrol(stops) if (1..=MAX_PATROL_STOPS).contains(&stops.len()) => (&stops[..], Mood::Fierce),
        Command::Patrol(_) => return,
        Command::Stop => {
            for &index in group {
                units[index].march = None;
                units[index].target = None;
            }
            return;
        }
    };
    let formation = Formation::of(group.iter().map(|&index| &units[index]));
    let mut reachable = BTreeMap::new();
    for &index in group {
        let unit = &mut units[index];
        let island = tiles.island(tiles.under(unit.at));
        let stops: &Vec<_> = reachable
            .entry(island)
            .or_insert_with(|| stops.iter().filter_map(|stop| tiles.nearest_place(*stop, island)).collect());
        let Some(&first) = stops.first() else { continue };
        let offset = (unit.at() - formation.middle) * formation.shrink;
        let mut march = March::new(first, offset, Fx32::of(formation.radius), mood, tiles);
        if matches!(command, Command::Patrol(_)) {
            let home = (stops.len() == 1).then_some(unit.at() - offset);
            march.patrol = Some(Patrol::new(stops.iter().copied().chain(home).collect(), offset));
        }
        unit.march = Some(march);
        unit.target = None;
    }
}

/// A group keeps its shape on the way, drawn in to the size of a block if it is scattered.
struct Formation {
    middle: FxVec2,
    shrink: Fx,
    /// The radius of a circle that holds the group as a block.
    radius: Fx,
}

impl Formation {
    fn of<'a>(group: impl ExactSizeIterator<Item = &'a Unit> + Clone) -> Self {
        let count = Fx::from_int(group.len() as i32);
        let middle = group.clone().fold(FxVec2::ZERO, |sum, unit| sum + unit.at()) / count;
        let widest = group.clone().map(|unit| unit.kind.radius()).max().unwrap_or(Fx::ZERO);
        let radius = count.sqrt() * widest * BLOCK_SPACING * Fx::ratio(8, 10);
        let spread = group.map(|unit| (unit.at() - middle).length_squared()).max().unwrap_or(Fx::ZERO).sqrt();
        Self { middle, shrink: if spread > radius { radius / spread } else { Fx::ONE }, radius }
    }
}
