//! How long an edit takes to show, in a scene of 1,000 entries: from the input to the frame whose view has it.

use std::time::{Duration, Instant};

use egui::{Event, Modifiers, PointerButton, Vec2};
use intercut_tests::author::Author;

const BUDGET: Duration = Duration::from_millis(100);
const EDITS: usize = 40;
/// Each has five entries, and lasts 3 s.
const ROUNDS: usize = 200;

fn map() -> String {
    let track = |name: &str, entry: &dyn Fn(usize, &str) -> String| {
        let rows = (0..ROUNDS)
            .map(|round| format!("  {{ at = {}, {} }},\n", 3 * round, entry(round, ["Hilde", "Orm"][round % 2])));
        format!("{name} = [\n{}]\n", rows.collect::<String>())
    };
    let land = include_str!("../../client/maps/new.toml").replace("length = 10", &format!("length = {}", 3 * ROUNDS));
    [
        land,
        track("shots", &|_, who| format!("kind = 'over_shoulder', subject = '{who}', between = ['Hilde', 'Orm']")),
        track("lines", &|round, who| format!("hold = 2.5, speaker = '{who}', text = 'This is line {round}'")),
        track("acts", &|_, who| format!("who = '{who}', play = 'nod'")),
        track("beats", &|round, _| format!("name = 'beat_{round}'")),
        track("signals", &|_, who| format!("name = 'ping', on = '{who}'")),
    ]
    .concat()
}

/// One frame takes the input, and the next shows the result.
fn measure(what: &str, author: &mut Author, input: impl Fn(usize) -> Event) {
    let mut times: Vec<_> = (0..EDITS)
        .map(|number| {
            author.window.event(input(number));
            let start = Instant::now();
            author.window.run_steps(2);
            start.elapsed()
        })
        .collect();
    times.sort();
    println!("{what}: median {:.1?}, worst {:.1?} (budget: {BUDGET:?})", times[EDITS / 2], times[EDITS - 1]);
}

fn main() {
    let folder = tempfile::tempdir().expect("there is a folder for temporary files");
    let path = folder.path().join("map.toml");
    std::fs::write(&path, map()).expect("it can be written to");
    let author = &mut Author::open(&path);
    author.click("The line 190");
    author.wait();
    author.click("text");
    measure("a letter in a line, 567 s in", author, |_| Event::Text("x".into()));
    assert!(author.sees(&format!("Shown: opening. Orm: This is line 189{}", "x".repeat(EDITS))));

    author.click("Snap");
    for (what, label) in [("a drag of a beat", "The beat 200"), ("a drag of a line and all that follows", "The line 2")]
    {
        let (pos, before) = (author.rect(label).center(), author.save());
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        author.window.event(Event::PointerMoved(pos));
        author.window.event(button(true));
        author.window.step();
        let way = if label.contains("beat") { -1.0 } else { 1.0 };
        measure(what, author, |number| Event::PointerMoved(pos + Vec2::X * way * (8.0 + number as f32)));
        author.window.event(button(false));
        author.window.step();
        assert_ne!(author.save(), before);
        author.click("Move what follows");
    }
}
