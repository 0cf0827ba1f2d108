//! The network simulator's short run. `docs/testing.md` has the long one.

use intercut_tests::assert_says;
use intercut_tests::simulator::{Bug, Census, simulate, simulate_failover};

#[test]
fn two_hundred_seeds_pass_and_every_kind_of_fault_strikes() {
    let mut census = Census::new();
    for seed in 0..200 {
        let counts = simulate(seed, None).unwrap_or_else(|why| panic!("{why}"));
        counts.into_iter().for_each(|(what, count)| *census.entry(what).or_default() += count);
    }
    assert!(census.len() == 20 && census.values().all(|count| *count > 50), "{census:?}");
}

#[test]
fn a_planted_bug_is_found_and_the_printed_seed_reproduces_it() {
    let failure = (0..20).find_map(|seed| simulate(seed, Some(Bug::Renumbering)).err()).unwrap();
    assert_says(&failure, &["an order is lost, repeated or out of place"]);
    let seed = failure.split(' ').nth(1).unwrap().parse().unwrap();
    assert_eq!(simulate(seed, Some(Bug::Renumbering)), Err(failure));
    assert_eq!(simulate(seed, None).unwrap(), simulate(seed, None).unwrap());
}

#[test]
fn a_screen_that_never_sends_its_commands_is_found() {
    let failure = (0..40).find_map(|seed| simulate(seed, Some(Bug::MuteScreen)).err()).unwrap();
    assert_says(&failure, &["a screen's command never reaches the ledger"]);
}

#[test]
fn with_a_spare_one_history_finishes_through_lost_machines_drains_and_partitions() {
    let mut census = Census::new();
    for seed in 0..100 {
        let counts = simulate_failover(seed, None).unwrap_or_else(|why| panic!("{why}"));
        counts.into_iter().for_each(|(what, count)| *census.entry(what).or_default() += count);
    }
    for what in ["lost relays", "lost spares", "drains", "takeovers", "partitions", "power cuts", "restores"] {
        assert!(census[what] >= 5, "{census:?}");
    }
}

#[test]
fn a_match_that_is_handed_to_a_lost_spare_leaves_a_log_that_replays() {
    // These are the two of the long run's seeds that meet the limit.
    for seed in [563, 4098] {
        let census = simulate_failover(seed, None).unwrap_or_else(|why| panic!("{why}"));
        assert_eq!(census.get("matches handed to a lost spare"), Some(&1), "seed {seed}");
    }
}

#[test]
fn a_planted_split_brain_is_found() {
    let mut failures = (0..100).filter_map(|seed| simulate_failover(seed, Some(Bug::SplitBrain)).err());
    assert!(failures.any(|failure| failure.contains("two histories finish")));
}
