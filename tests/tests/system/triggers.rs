//! The reference game's triggers, and what scenes may and may not do to it.

use intercut_client::{LoadedMap, load_map};
use intercut_sim::skirmish::{Name, Outcome, Skirmish, Team, Unit};
use intercut_sim::{Change, Record, Simulation};
use intercut_tests::{A, B, in_workspace};

use crate::scene_rules::{run_to, skip};
use crate::skirmish::start;

/// Everything that fired, started and ended, as text.
pub(crate) fn story(sim: &mut Simulation<Skirmish>, last: u32, records: &[(u32, Record)]) -> Vec<String> {
    let mut story = Vec::new();
    while sim.next_tick().get() <= last && !sim.is_finished() {
        let tick = sim.next_tick().get();
        run_to(sim, tick, records);
        story.extend(
            sim.marks().iter().filter(|mark| !mark.starts_with("trigger")).map(|mark| format!("{tick} {mark}")),
        );
        story.extend(sim.ledger().changes().iter().filter_map(|change| match change {
            Change::Started(playing) => Some(format!("{tick} {} for {:?}", playing.scene().id(), playing.audience())),
            Change::Ended(ending) => Some(format!("{tick} {} {}", ending.scene(), ending.reason().name())),
            _ => None,
        }));
    }
    story
}

#[test]
fn an_ambush_and_its_sequel_happen_however_the_scene_is_left() {
    let body = r#"
        triggers = [
          { when = { time = 5 }, do = [{ spawn = { name = "ambush", kind = "goblin", owner = "Foe", at = [9, 9], count = 3 } }, { play = "scene" }] },
          { name = "opening", when = { scene_ended = "scene" }, repeat = true, do = [{ give = "Red", gold = 10 }] },
        ]
        scenes.scene.length = 10"#;
    for (skip_on, end) in [(999, "300 scene played_out"), (101, "101 scene skipped"), (299, "299 scene skipped")] {
        let mut sim = start(body);
        let story = story(&mut sim, 400, &[(skip_on, skip(A, 1)), (skip_on, skip(B, 1))]);
        assert_eq!(story, ["100 scene for {0, 1}", &format!("{} opening", &end[..3]), end]);
        assert_eq!((sim.game().named(Name(0)).count(), sim.game().gold(A)), (3, 10));
    }
}

#[test]
fn a_scene_that_films_a_blocked_walk_ends_on_time() {
    let mut sim = start(
        r#"props = [{ kind = "wall", at = [24, 20.5], size = 48 }]
        units = [{ name = "hero", kind = "dwarf", owner = "Red", at = [24, 5] }]
        triggers = [{ when = { time = 5 }, do = [{ order = "hero", move = [24, 40] }, { play = "walk" }] }]
        scenes.walk.length = 10"#,
    );
    assert_eq!(story(&mut sim, 400, &[]), ["100 walk for {0, 1}", "300 walk played_out"]);
}

#[test]
fn the_demo_map_is_won_whoever_skips() {
    let skips = |who: &[_]| {
        (1..900)
            .flat_map(|tick| {
                who.iter().flat_map(move |player| (1..=3).map(move |playing| (tick, skip(*player, playing))))
            })
            .collect::<Vec<_>>()
    };
    let runs = [skips(&[]), skips(&[A]), skips(&[A, B])].map(|records| {
        let mut sim = Simulation::<Skirmish>::start(load_map("demo").unwrap().setup().scenario()).unwrap();
        let story = story(&mut sim, 2000, &records);
        assert!(sim.is_finished() && story.len() == 6 && story[4].ends_with("spoils for {1}"), "{story:?}");
        assert_eq!((sim.game().outcome(), sim.game().gold(B)), (Some(Outcome::Won(Team(1))), 100));
        sim.game_hash()
    });
    assert!(runs[0] == runs[1] && runs[0] != runs[2]);
}

#[test]
fn cameras_lines_sounds_and_players_names_change_no_hash() {
    let text = std::fs::read_to_string(in_workspace("client/maps/waygate.toml")).unwrap();
    let hash = |text: &str| {
        let mut sim = Simulation::<Skirmish>::start(LoadedMap::parse(text).unwrap().setup().scenario()).unwrap();
        run_to(&mut sim, 330, &[]);
        sim.hash()
    };
    let recut = text
        .replace("Bring your axe.", "Bring your axe, and bring your other axe too.")
        .replace("cue = \"horn\"", "file = \"missing.ogg\"")
        .replace("subject = \"Orm\"", "subject = \"guard\"")
        .replace("\"Red\"", "\"Crimson\"");
    assert_eq!(hash(&recut), hash(&text));
    assert_ne!(hash(&text.replace("length = 4", "length = 5")), hash(&text));
}

#[test]
fn an_end_that_an_action_causes_is_handled_on_its_tick_and_takes_no_viewers_back() {
    let mut sim = start(
        r#"triggers = [
          { name = "sequel", when = { scene_ended = "one", reason = "replaced" }, repeat = true, do = [{ play = "three" }] },
          { name = "wrong", when = { scene_ended = "one", reason = "stopped" }, do = [] },
          { when = { time = 1 }, do = [{ play = "one", audience = ["Red"] }] },
          { when = { time = 2 }, do = [{ play = "two", audience = "red" }] },
        ]
        scenes = { one.length = 5, two.length = 5, three.length = 1 }"#,
    );
    let expected = [
        "20 one for {0}",
        "40 sequel",
        "40 one replaced",
        "40 two for {0}",
        "40 three for {1}",
        "60 three played_out",
        "140 two played_out",
    ];
    assert_eq!(story(&mut sim, 200, &[]), expected);
}

#[test]
fn triggers_that_set_each_other_off_fire_once_a_tick() {
    let mut sim = start(
        r#"triggers = [
          { name = "again", when = { scene_ended = "s" }, repeat = true, do = [{ play = "s" }, { stop = "s" }] },
          { name = "clock", when = { time = 0.15 }, repeat = true, do = [{ play = "s", team = 1 }, { stop = "s" }] },
        ]
        scenes.s.length = 0.01"#,
    );
    let marks: Vec<_> = story(&mut sim, 7, &[]).into_iter().filter(|line| !line.contains(" s ")).collect();
    assert_eq!(marks, ["3 clock", "3 again", "6 clock", "6 again"]);
}

#[test]
fn enters_fires_for_each_coming_and_dies_for_the_last_of_a_group() {
    let mut sim = start(
        r#"regions.ford = { from = [22, 0], to = [20, 48] }
        units = [
          { name = "scout", kind = "goblin", owner = "Red", at = [10, 5] },
          { name = "ally", kind = "goblin", owner = "Blue", at = [10, 8] },
          { kind = "dwarf", owner = "Red", at = [40, 40], count = 9 },
        ]
        triggers = [
          { when = { time = 0 }, do = [{ order = "scout", patrol = [[30, 5]] }, { order = "ally", move = [30, 8] }] },
          { name = "ford", when = { enters = "ford", owner = "Red", as = "comer" }, repeat = true, do = [] },
          { name = "wiped", when = { dies = "foes" }, do = [{ win = 1 }] },
          { when = { time = 12 }, do = [{ spawn = { name = "foes", kind = "goblin", owner = "Foe", at = [36, 40], count = 2 } }] },
        ]"#,
    );
    assert_eq!(story(&mut sim, 245, &[]), ["63 ford", "175 ford"]);
    assert_eq!(sim.game().named(Name(2)).map(Unit::owner).collect::<Vec<_>>(), [A]);
    assert!(story(&mut sim, 600, &[]).last().unwrap().ends_with("wiped") && sim.is_finished());
    assert_eq!(sim.game().named(Name(3)).count(), 0);
}

#[test]
fn protection_and_victory_stop_all_damage() {
    for (action, hurt_after) in
        [(r#"{ play = "calm", protect = true }"#, true), (r#"{ play = "calm" }, { win = 2 }, { win = 1 }"#, false)]
    {
        let mut sim = start(&format!(
            r#"units = [{{ kind = "dwarf", owner = "Red", at = [20, 20] }}, {{ kind = "archer", owner = "Foe", at = [23, 20] }}]
            triggers = [{{ when = {{ time = 0 }}, do = [{action}] }}]
            scenes.calm.length = 5"#
        ));
        let unhurt = |sim: &Simulation<Skirmish>| {
            sim.game().units().iter().filter(|unit| unit.hp() == unit.kind().max_hp()).count()
        };
        run_to(&mut sim, 99, &[]);
        assert!(unhurt(&sim) == 2 && !sim.is_finished());
        run_to(&mut sim, 140, &[]);
        assert_eq!(unhurt(&sim), if hurt_after { 0 } else { 2 });
        assert_eq!(
            (sim.is_finished(), sim.game().outcome()),
            (!hurt_after, (!hurt_after).then_some(Outcome::Won(Team(2))))
        );
    }
}

#[test]
fn a_scene_that_the_end_of_the_match_stops_still_has_its_consequences() {
    let mut sim = start(
        r#"triggers = [
          { when = { time = 0 }, repeat = true, do = [{ give = "Blue", gold = 1 }] },
          { when = { time = 0 }, do = [{ play = "s" }] },
          { when = { scene_ended = "s" }, do = [{ give = "Red", gold = 10 }] },
        ]
        scenes.s.length = 9"#,
    );
    run_to(&mut sim, 99, &[(9, Record::LastTick)]);
    assert_eq!((sim.game().gold(A), sim.game().gold(B)), (10, 10));
}
