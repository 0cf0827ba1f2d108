//! The one call that checks a game, and the paths of fields.

use std::collections::{BTreeMap, HashMap};
use std::time::{SystemTime, UNIX_EPOCH};

use intercut_net::{FlawKind, audit, differences};
use intercut_sim::skirmish::{Command, Order, Skirmish};
use intercut_sim::{
    Fx, FxVec2, Game, Record, Rng, Scenario, Seat, SetupError, Simulation, Start, Step, Ticks, encode_order,
};
use intercut_tests::{A, assert_says, in_workspace};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Fault {
    None,
    SavedHashMap,
    WalkedHashMap,
    Skipped,
    StaleCache,
    Clock,
    Float,
}

#[derive(Serialize, Deserialize)]
enum Mood {
    Calm,
    Afraid { of: u8, by: Option<Fx> },
    Hot(f32),
}

#[derive(Serialize, Deserialize)]
struct Sheep {
    wool: u64,
    mood: Mood,
}

/// Each fault first shows on tick 37.
#[derive(Serialize, Deserialize)]
struct Farm {
    day: u32,
    flock: Vec<Sheep>,
    pens: HashMap<u8, u8>,
    barn: BTreeMap<String, (u8, bool)>,
    #[serde(skip)]
    secret: u64,
    /// It follows from the flock, and is saved after it.
    total: u64,
}

impl Game for Farm {
    const NAME: &'static str = "farm";
    const RULES: u32 = 1;
    type Setup = Fault;
    type Order = ();
    type Cache = Option<u64>;

    fn start(_: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        let flock = (0..3).map(|wool| Sheep { wool, mood: Mood::Calm }).collect();
        Ok(Self { day: 0, flock, pens: HashMap::new(), barn: BTreeMap::new(), secret: 0, total: 0 })
    }

    fn step(&mut self, cache: &mut Option<u64>, cx: &mut Step<'_, Self>) {
        self.day = cx.tick().get();
        self.secret += 1;
        let (cached, sheep) = (*cache.get_or_insert(self.day.into()), &mut self.flock[1]);
        match (self.day, cx.setup()) {
            (37, Fault::SavedHashMap) => self.pens.extend((0..60).map(|pen| (pen, 1))),
            (37, Fault::WalkedHashMap) => {
                let pens: HashMap<u64, ()> = (0..60).map(|pen| (pen, ())).collect();
                sheep.wool = pens.keys().fold(0, |wool, pen| (wool * 61 + pen) % (1 << 50));
            }
            (37, Fault::Skipped) => sheep.wool = self.secret,
            (37, Fault::StaleCache) => sheep.wool = cached,
            (37, Fault::Clock) => sheep.wool = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_nanos() as u64,
            (37, Fault::Float) => sheep.mood = Mood::Hot(0.5),
            _ => {}
        }
        self.total = self.flock.iter().map(|sheep| sheep.wool).sum();
    }
}

fn farm(fault: Fault) -> Scenario {
    Scenario::new::<Farm>(&fault).unwrap().with_seat(Seat::human("A"))
}

#[test]
fn each_planted_fault_is_named_with_its_tick_and_its_first_saved_field() {
    let faults = [
        (Fault::SavedHashMap, FlawKind::Unrepeatable, "pens", "hash map"),
        (Fault::WalkedHashMap, FlawKind::Unrepeatable, "flock[1].wool", "hash map"),
        (
            Fault::Skipped,
            FlawKind::Unsaved,
            "flock[1].wool",
            "38 and then 1. A restored game differs: look for a `#[serde(skip)]`",
        ),
        (Fault::StaleCache, FlawKind::Unsaved, "flock[1].wool", "0 and then 37"),
        (Fault::Clock, FlawKind::Unrepeatable, "flock[1].wool", "clock"),
        (Fault::Float, FlawKind::Float, "flock[1].mood.Hot", "is 0.5. That is a float"),
    ];
    for (fault, kind, field, words) in faults {
        let flaw = audit::<Farm>(&farm(fault), Ticks::new(100), |_| Vec::new()).unwrap_err();
        assert_eq!((flaw.kind(), flaw.tick().get(), flaw.field()), (kind, 37, field), "{fault:?}");
        assert_says(flaw, &["on tick 37", words]);
        assert_eq!(audit::<Farm>(&farm(fault), Ticks::new(37), |_| Vec::new()), Ok(()));
    }
    assert_eq!(audit::<Farm>(&farm(Fault::None), Ticks::new(100), |_| Vec::new()), Ok(()));
    assert_eq!(
        audit::<Skirmish>(&farm(Fault::None), Ticks::new(1), |_| Vec::new()).unwrap_err().kind(),
        FlawKind::Refused
    );
}

#[test]
fn the_reference_game_passes_with_random_orders() {
    let (map, mut rng) = (intercut_client::load_map(in_workspace("tests/maps/melee.toml")).unwrap(), Rng::new(1));
    let (mut turns, scenario) = (0, map.setup().scenario());
    let orders = |sim: &Simulation<Skirmish>| {
        turns += 1;
        let command = Command::Attack(FxVec2::from_ints(rng.below(48) as i32, rng.below(48) as i32));
        let order =
            encode_order::<Skirmish>(&Order { units: sim.game().units().iter().map(|it| it.id()).collect(), command });
        scenario
            .humans()
            .iter()
            .filter(|_| rng.chance(1, 40))
            .map(|seat| Record::order(seat, order.clone().unwrap()))
            .collect()
    };
    assert_eq!((audit::<Skirmish>(scenario, Ticks::new(700), orders), turns), (Ok(()), 700));
}

/// A game that is whatever its setup says.
#[derive(Serialize, Deserialize)]
struct Tableau(Farm);

impl Game for Tableau {
    const NAME: &'static str = "tableau";
    const RULES: u32 = 1;
    type Setup = bool;
    type Order = ();
    type Cache = ();

    fn start(cx: &mut Start<'_, Self>) -> Result<Self, SetupError> {
        let afraid = |of, by| Mood::Afraid { of, by };
        let (moods, barn) = match cx.setup() {
            true => (vec![afraid(1, None), Mood::Calm], [("hay", (1, true)), ("oats", (2, true))]),
            false => (
                vec![afraid(1, Some(Fx::ratio(5, 2))), afraid(2, None), Mood::Calm],
                [("hay", (1, false)), ("rye", (3, true))],
            ),
        };
        let (flock, barn) =
            (moods.into_iter().map(|mood| Sheep { wool: 0, mood }), barn.map(|(name, it)| (name.into(), it)));
        Ok(Self(Farm { day: 0, flock: flock.collect(), pens: HashMap::new(), barn: barn.into(), secret: 0, total: 0 }))
    }

    fn step(&mut self, _: &mut (), _: &mut Step<'_, Self>) {}
}

#[test]
fn differences_have_paths_through_lists_maps_variants_and_the_ledger() {
    let start =
        |setup| Simulation::<Tableau>::start(&Scenario::new::<Tableau>(&setup).unwrap().with_seat(Seat::human("A")));
    let [mut first, mut second] = [true, false].map(|setup| start(setup).unwrap());
    first.step(&[]);
    second.step(&[Record::Left(A)]);
    let expected = [
        "flock[0].mood.Afraid.by: None, 2.5",
        "flock[1].mood: Calm, Afraid{of: 2; by: None}",
        "flock[2]: (absent), {wool: 0; mood: Calm}",
        "barn[\"hay\"][1]: true, false",
        "barn[\"oats\"]: [2; true], (absent)",
        "barn[\"rye\"]: (absent), [3; true]",
        "(ledger).connected: 1, 0",
    ];
    assert_eq!(differences(&first, &second).iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    assert_eq!(differences(&first, &first), []);
}
