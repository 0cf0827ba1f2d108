//! Maps that are large in one way each, as the text of their files.

use std::fmt::Write;

use intercut_sim::Rng;

/// The start of a map for Red alone, with a tree on one tile in fifty.
fn wood(side: u32, rng: &mut Rng) -> String {
    let mut text = format!("format = 1\nname = 'Wood'\nsize = [{side}, {side}]\n");
    text += "players = [{ name = 'Red', team = 1 }]\nprops = [\n";
    for _ in 0..side * side / 50 {
        writeln!(text, "{{ kind = 'tree', at = [{}.5, {}.5] }},", rng.below(side), rng.below(side)).unwrap();
    }
    text + "]\n"
}

/// A wood in which each walker is sent from a place of its own to another, half the map away in each direction.
pub fn walkers(side: u32, count: u32) -> String {
    let mut rng = Rng::new(1);
    let (text, mut units, mut orders) = (wood(side, &mut rng), String::new(), String::new());
    for walker in 0..count {
        let from = [rng.below(side), rng.below(side)];
        let to = from.map(|place| (place + side * 3 / 8 + rng.below(side / 4)) % side);
        writeln!(units, "{{ name = 'w{walker}', kind = 'dwarf', owner = 'Red', at = {from:?} }},").unwrap();
        writeln!(orders, "{{ order = 'w{walker}', move = {to:?} }},").unwrap();
    }
    format!("{text}units = [{units}]\ntriggers = [{{ when = {{ time = 0 }}, do = [{orders}] }}]")
}

/// A wood of 256 by 256 with 22 units, which only a player's orders move.
pub fn wood_to_roam() -> String {
    wood(256, &mut Rng::new(1)) + "units = [{ kind = 'dwarf', owner = 'Red', at = [128, 128], count = 22 }]"
}

/// 200 units, and conversations of 9 s that each start when someone walks into a region. Of every three, one leads to
/// nothing, one pays gold, and one sends its speaker on a walk.
pub fn campaign(scenes: u32) -> String {
    let mut text = "format = 1
        name = 'Campaign'
        size = [128, 128]
        players = [{ name = 'Red', team = 1 }, { name = 'Blue', team = 1 }]
        units = [
          { name = 'Hilde', kind = 'dwarf', owner = 'Red', at = [20, 20], heading = 90 },
          { name = 'Orm', kind = 'dwarf', owner = 'Blue', at = [24, 20], heading = 270 },
          { kind = 'dwarf', owner = 'Red', at = [60, 20], count = 99 },
          { kind = 'archer', owner = 'Blue', at = [100, 20], count = 99 },
        ]\n"
    .to_owned();
    for scene in 0..scenes {
        let [x, z] = [4 + scene % 30 * 4, 60 + scene / 30 * 4];
        let sequel = ["", "{ give = 'Red', gold = 10 }", "{ order = 'Hilde', move = [20, 40] }"][scene as usize % 3];
        let (east, south) = (x + 2, z + 2);
        writeln!(
            text,
            "[regions.r{scene}]
            from = [{x}, {z}]
            to = [{east}, {south}]
            [[triggers]]
            when = {{ enters = 'r{scene}' }}
            do = [{{ play = 's{scene}' }}]
            [[triggers]]
            when = {{ scene_ended = 's{scene}' }}
            do = [{sequel}]
            [scenes.s{scene}]
            length = 9
            shots = [{{ at = 0, kind = 'conversation', between = ['Hilde', 'Orm'] }}]
            lines = [
              {{ at = 0, text = 'The gate has been cold since the thaw.' }},
              {{ at = 3, text = 'Then who left those tracks there?' }},
              {{ at = 6, text = 'Bring your axe.' }},
            ]"
        )
        .unwrap();
    }
    text
}
