//! The triggers and actions that the reference game's rules 2 add.

use intercut_sim::Simulation;
use intercut_sim::skirmish::{Name, Skirmish, Unit};
use intercut_tests::{A, B};

use crate::scene_rules::{run_to, skip};
use crate::skirmish::start;
use crate::triggers::story;

const DUEL: &str = r#"units = [
  { name = "hero", kind = "dwarf", owner = "Red", at = [20, 20] },
  { name = "foes", kind = "goblin", owner = "Foe", at = [22, 20], count = 2 },
  { name = "chief", kind = "goblin", owner = "Foe", at = [45, 45] },
]"#;

fn bodies(sim: &Simulation<Skirmish>) -> Vec<String> {
    sim.game().units().iter().map(|unit| format!("{:?} {}", unit.at(), unit.hp())).collect()
}

#[test]
fn only_a_map_that_tells_a_story_has_the_new_rules_and_any_new_key_has_the_new_protocol() {
    for (body, versions) in [
        ("scenes.s.length = 1", (1, 1, 1)),
        ("scenes.s = { length = 1, summary = 'Nothing.' }", (1, 1, 2)),
        ("scenes.s.lines = [{ text = 'No time.' }]", (1, 1, 2)),
        ("scenes.s = { length = 1, mode = 'transmission' }", (2, 2, 2)),
        ("triggers = [{ when = { time = 1 }, after = 1, do = [] }]", (2, 2, 2)),
    ] {
        let map = intercut_client::LoadedMap::parse(&crate::skirmish::map_text(body)).unwrap();
        let game = map.setup().scenario().game();
        assert_eq!((game.rules(), game.engine_rules(), map.setup().protocol()), versions, "{body}");
    }
}

#[test]
fn a_freeze_holds_every_unit_only_while_its_playing_is_active_and_orders_take_effect_afterwards() {
    let mut sim = start(&format!(
        "{DUEL}
        triggers = [
          {{ when = {{ time = 0 }}, do = [{{ play = 'first' }}, {{ play = 'still', queue = true, freeze = true }}] }},
          {{ name = 'runs', when = {{ time = 2 }}, do = [{{ order = 'chief', move = [30, 45] }}] }},
        ]
        scenes = {{ first.length = 1, still.length = 3 }}"
    ));
    let at_first = bodies(&sim);
    run_to(&mut sim, 20, &[]);
    let frozen = bodies(&sim);
    assert_eq!(story(&mut sim, 79, &[]), ["40 runs"]);
    assert!(frozen != at_first && bodies(&sim) == frozen);
    run_to(&mut sim, 90, &[]);
    assert_ne!(bodies(&sim).last(), frozen.last());
}

#[test]
fn protection_does_not_hold_while_its_playing_waits() {
    let mut sim = start(&format!(
        "{DUEL}
        triggers = [{{ when = {{ time = 0 }}, do = [{{ play = 'first' }}, {{ play = 'calm', queue = true, protect = true }}] }}]
        scenes = {{ first.length = 1.5, calm.length = 3 }}"
    ));
    let health = |sim: &Simulation<Skirmish>| sim.game().units().iter().map(Unit::hp).sum::<u16>();
    let [whole, waited, calm, after] = [0, 30, 89, 120].map(|tick| (run_to(&mut sim, tick, &[]), health(&sim)).1);
    assert!(whole > waited && waited == calm && calm > after, "{whole} {waited} {calm} {after}");
}

#[test]
fn a_kill_sets_off_dies_on_its_tick_and_a_removal_does_not() {
    for (action, expected) in [("kill", &["20 each", "20 each", "20 last"][..]), ("remove", &[])] {
        let mut sim = start(&format!(
            "{}
            triggers = [
              {{ name = 'each', when = {{ dies = 'foes', each = true }}, do = [] }},
              {{ name = 'last', when = {{ dies = 'foes' }}, do = [] }},
              {{ when = {{ time = 1 }}, do = [{{ {action} = 'foes' }}] }},
            ]",
            DUEL.replace("[22, 20]", "[40, 5]")
        ));
        assert_eq!(story(&mut sim, 60, &[]), expected);
        assert_eq!(sim.game().units().len(), 2);
    }
}

#[test]
fn the_one_who_fell_and_the_one_who_struck_can_be_cast_and_values_are_taken_as_play_is_called() {
    let mut sim = start(&format!(
        "{DUEL}
        [[triggers]]
        when = {{ dies = 'foes', each = true, as = 'body', killer = 'slayer' }}
        do = [
          {{ give = 'Red', gold = 7 }},
          {{ play = 'boast', cast = {{ dead = 'body', victor = 'slayer' }}, values = {{ gold = {{ gold_of = 'Red' }}, left = {{ count_of = 'foes' }}, toll = -50 }} }},
        ]
        [scenes.boast]
        mode = 'transmission'
        length = 60
        roles = ['dead', 'victor', 'nobody']
        values = ['gold', 'left', 'toll', 'unset']"
    ));
    let id = |unit: &Unit| Some(u64::from(unit.id().0));
    let (hero, foes): (_, Vec<_>) = (id(&sim.game().units()[0]), sim.game().named(Name(1)).map(id).collect());
    run_to(&mut sim, 400, &[]);
    let (first, second) = (&sim.ledger().playings()[0], &sim.ledger().waiting()[0]);
    assert_eq!((first.values(), second.values()), (&[7, 1, -50, 0][..], &[14, 0, -50, 0][..]));
    assert_eq!((&first.cast()[1..], &second.cast()[1..]), (&[hero, None][..], &[hero, None][..]));
    assert!(foes.contains(&first.cast()[0]) && foes.contains(&second.cast()[0]) && first.cast() != second.cast());
}

#[test]
fn a_trigger_with_after_waits_unless_there_is_a_result_by_then() {
    let mut sim = start(
        "triggers = [
          { name = 'soon', when = { time = 1 }, after = 1.5, do = [] },
          { name = 'late', when = { time = 1 }, after = 3, do = [] },
          { when = { time = 3 }, do = [{ play = 's' }, { win = 1 }] },
        ]
        scenes.s.length = 5",
    );
    assert_eq!(story(&mut sim, 300, &[]), ["50 soon", "60 s for {0, 1}", "160 s played_out"]);
    assert!(sim.is_finished());
}

#[test]
fn a_skip_brings_every_beat_in_order_and_each_fires_a_repeating_trigger() {
    let mut sim = start(
        "triggers = [
          { name = 'over', when = { scene_ended = 's' }, do = [] },
          { name = 'elsewhere', when = { beat = 'drum', scene = 'other' }, do = [] },
          { name = 'once', when = { beat = 'drum' }, do = [] },
          { name = 'again', when = { beat = 'drum' }, repeat = true, do = [] },
          { name = 'between', when = { beat = 'horn' }, do = [] },
          { when = { time = 0 }, do = [{ play = 's' }] },
        ]
        scenes.s.beats = [{ at = 1, name = 'drum' }, { at = 2, name = 'horn' }, { at = 3, name = 'drum' }]
        scenes.other.beats = [{ at = 1, name = 'drum' }]",
    );
    let expected = ["5 once", "5 again", "5 between", "5 again", "5 over", "5 s skipped"];
    assert_eq!(story(&mut sim, 100, &[(4, skip(A, 1)), (5, skip(B, 1))])[1..], expected);
}

#[test]
fn a_trigger_that_its_own_action_sets_off_fires_on_the_next_tick() {
    let mut sim = start(
        "triggers = [
          { name = 'echo', when = { beat = 'start' }, repeat = true, do = [{ play = 's' }] },
          { when = { time = 0 }, do = [{ play = 's' }] },
        ]
        scenes.s = { length = 1, beats = [{ at = 0, name = 'start' }] }",
    );
    let marks: Vec<_> = story(&mut sim, 2, &[]).into_iter().filter(|line| line.ends_with("echo")).collect();
    assert_eq!(marks, ["0 echo", "1 echo", "2 echo"]);
}
