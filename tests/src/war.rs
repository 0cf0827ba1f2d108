//! A battle that never ends, for benchmarks of long matches.

use std::fmt::Write;

use intercut_client::LoadedMap;
use intercut_sim::Simulation;
use intercut_sim::skirmish::Skirmish;

const BANDS: u32 = 76;
const BAND: u32 = 40;

/// Two players' bands patrol through each other, and each is raised again when its last unit dies. About 2,000 live.
pub fn endless_war() -> LoadedMap {
    let mut map = String::from(
        "format = 1\nname = 'War'\nsize = [160, 160]\nplayers = [{ name = 'Red', team = 1 }, { name = 'Blue', team = 2 }]
        triggers = [{ when = { time = 80000 }, do = [{ win = 1 }] },\n",
    );
    for band in 0..BANDS {
        let (owner, from, to) = if band % 2 == 0 { ("Red", 12, 148) } else { ("Blue", 148, 12) };
        let (kind, lane) = (["dwarf", "goblin", "archer"][band as usize / 2 % 3], 6 + band / 2 * 4);
        let raise = format!(
            "[{{ spawn = {{ name = 'b{band}', kind = '{kind}', owner = '{owner}', at = [{from}, {lane}], count = {BAND} }} }},
            {{ order = 'b{band}', patrol = [[{to}, {lane}], [80, 80]] }}]"
        );
        let first = band / 2 % 11 * 6;
        writeln!(map, "{{ when = {{ time = {first} }}, do = {raise} }}, {{ when = {{ dies = 'b{band}' }}, repeat = true, do = {raise} }},").unwrap();
    }
    LoadedMap::parse(&(map + "]")).unwrap_or_else(|error| panic!("{error}"))
}

/// How many units live, how many of them have a goal, and how many a target.
pub fn census(sim: &Simulation<Skirmish>) -> [usize; 3] {
    let units = sim.game().units();
    [
        units.len(),
        units.iter().filter(|it| it.goal().is_some()).count(),
        units.iter().filter(|it| it.target().is_some()).count(),
    ]
}
