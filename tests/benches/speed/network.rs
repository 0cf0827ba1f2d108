//! The time from an order to its tick, and the bytes that it takes.

use std::time::Duration;

use intercut_server::{Config, Relay};

use crate::figures::verdict;
use crate::links::{Figures, Link, Seat, figures, intercut, play};
use crate::peer::ggrs;

const DELAY_TIME: Duration = Duration::from_secs(180);
const PEER_TIME: Duration = Duration::from_secs(60);
const BANDWIDTH_TIME: Duration = Duration::from_secs(30);
const MOST_STALLS: f64 = 0.5;
/// Each loss, with the most that the mean and the 99th percentile may be above the round trip.
const TARGETS: [(u32, [f64; 2]); 3] = [(0, [30.0, 55.0]), (5, [50.0, 85.0]), (10, [40.0, 100.0])];

fn relay() -> (Relay, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let config = Config::new().with_listen(([127, 0, 0, 1], 0).into()).with_data(folder.path());
    (Relay::start(config.with_connect_rate(1000)).unwrap(), folder)
}

/// The input delays that ggrs is tried at. In lockstep mode it keeps only a peer's last input, and drops each packet that
/// is coded against an older one. So an input waits for an acknowledgement, and makes about three trips between peers.
fn input_delays(links: &[Link]) -> impl Iterator<Item = usize> {
    let trips = (3 * (links[0].round_trip + links[links.len() - 1].round_trip) / 2 / 50) as usize;
    let more: &[usize] = if links[0].loss == 0 { &[0, 1, 2, 3] } else { &[1, 2, 3, 4, 5, 6, 7] };
    more.iter().map(move |more| trips + more - 1)
}

pub(crate) fn delay() {
    let equal =
        TARGETS.into_iter().flat_map(|(loss, _)| [20, 100, 200].map(|round_trip| vec![Link { round_trip, loss }; 2]));
    let uneven = [100, 100, 100, 100, 100, 100, 100, 400].map(|round_trip| Link { round_trip, loss: 0 });
    let cases: Vec<Vec<Link>> = equal.chain([uneven.into()]).collect();
    // The slow player's own delay is not what is asked.
    let measure = |seats: &[Seat], time| figures(seats.iter().take(7), time);

    let (relay, _folder) = relay();
    let mut ours: Vec<_> = cases.iter().map(|links| intercut(&relay, links)).collect();
    play(&mut ours, DELAY_TIME);
    let ours: Vec<_> = ours.into_iter().map(|seats| measure(&seats, DELAY_TIME)).collect();
    // There are many more of these, and all at once they would hold each other up.
    let mut theirs = cases.chunks(3).flat_map(|cases| {
        let mut matches: Vec<_> =
            cases.iter().flat_map(|links| input_delays(links).map(|delay| ggrs(links, delay))).collect();
        play(&mut matches, PEER_TIME);
        matches.into_iter().map(|seats| measure(&seats, PEER_TIME)).collect::<Vec<_>>()
    });

    println!("Milliseconds above the round trip: mean, p99; stalls and hitches a minute.");
    for (links, ours) in cases.iter().zip(ours) {
        let Link { round_trip, loss } = links[0];
        let above = |it: &Figures| [it.delay.mean(), it.delay.percentile(99)].map(|delay| delay - round_trip as f64);
        let shown = |it: &Figures| {
            let ([mean, worst], slow) = (above(it), if it.keeps_up { "" } else { ", falls behind" });
            format!("{mean:.1}, {worst:.1}; {:.2}, {:.1}{slow}", it.stalls, it.hitches)
        };
        let is_smooth = |it: &Figures| it.keeps_up && it.stalls <= MOST_STALLS;
        let tried: Vec<_> = input_delays(links).zip(theirs.by_ref()).collect();
        // Its best is the least delay that stalls no more than Intercut may, or else its least of all.
        let least = tried.iter().min_by(|a, b| a.1.delay.mean().total_cmp(&b.1.delay.mean())).unwrap();
        let best = tried.iter().find(|it| is_smooth(&it.1)).unwrap_or(least);
        let (ratio, target) =
            (ours.delay.mean() / best.1.delay.mean(), TARGETS.iter().find(|it| it.0 == loss).unwrap().1);
        let holds = is_smooth(&ours) && above(&ours).into_iter().zip(target).all(|(found, most)| found <= most);
        let (name, most) = if links.len() > 2 {
            ("seven at 100 ms beside one at 400".into(), 0.5)
        } else {
            (format!("{round_trip} ms, {loss}% loss"), 1.0)
        };
        println!("{name}: {} (at most {target:?}: {})", shown(&ours), verdict(holds));
        println!("  kB a second for each player: {:.2} up, {:.2} down", ours.rates[0].median(), ours.rates[1].median());
        println!(
            "  {ratio:.3} of ggrs's whole delay at an input delay of {} (at most {most}: {})",
            best.0,
            verdict(ratio <= most)
        );
        tried.iter().for_each(|(delay, theirs)| println!("  ggrs at {delay}: {}", shown(theirs)));
    }
}

pub(crate) fn bandwidth() {
    println!("kB a second of UDP payload for each player, on a clean link of 100 ms: median (least to most).");
    let (relay, _folder) = relay();
    for (players, most) in [(2, [2.0, 2.0]), (8, [f64::MAX, 3.0]), (16, [f64::MAX; 2])] {
        let links = vec![Link { round_trip: 100, loss: 0 }; players];
        let mut matches = [intercut(&relay, &links), ggrs(&links, input_delays(&links).last().unwrap())];
        play(&mut matches, BANDWIDTH_TIME);
        let [ours, theirs] = matches.map(|seats| figures(&seats, BANDWIDTH_TIME));
        assert!(ours.keeps_up && theirs.keeps_up);
        for (way, name) in ["up", "down"].into_iter().enumerate() {
            let (ours, theirs) = (&ours.rates[way], &theirs.rates[way]);
            let ratio = ours.median() / theirs.median();
            let holds = ours.percentile(100) <= most[way] && (players < 8 || ratio < 1.0);
            println!("{players} players, {name}: {ours}; ggrs {theirs}; {ratio:.2} of it ({})", verdict(holds));
        }
    }
}
