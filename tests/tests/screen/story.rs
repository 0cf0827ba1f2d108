//! Reading and voting in the real window.

use intercut_tests::in_workspace;
use intercut_tests::process::{Process, intercut, relay, words};

use crate::desktop::Desktop;

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn a_reader_goes_on_waits_for_another_reads_back_and_answers_with_the_mouse() {
    let desktop = Desktop::new();
    std::fs::copy(in_workspace("client/maps/diary.toml"), desktop.path().join("map.toml")).unwrap();
    let (_relay, address) = relay(desktop.path(), &[]);
    let mut host = Process::start(&mut desktop.intercut(&format!("host map.toml --relay {address} --json")));
    let join = format!("join {} --headless --json --read-for 99999", host.text_of("invite", "play"));
    let guest = intercut(desktop.path(), words(&join));
    for words in ["two loaves", "lookout on the rocks", "leaning out"] {
        desktop.wait_for(words);
        desktop.input("key space");
    }
    desktop.wait_for("Waiting for Blue");
    desktop.input("key h");
    desktop.wait_for("two loaves");
    desktop.input("key h");
    guest.signal("INT");
    host.event("beat");
    desktop.wait_for("Lookout");
    desktop.input("key space");
    desktop.click("give the word", 0);
    desktop.click("Frost", 0);
    assert_eq!(host.text_of("answered", "option"), "frost");
}

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn a_skipper_reads_the_summary_and_votes_with_a_key_while_another_watches() {
    let desktop = Desktop::new();
    let map = "format = 1\nname = 'Fork'\nsize = [48, 48]\nplayers = [{ name = 'Red', team = 1 }, { name = 'Blue', team = 1 }]
        triggers = [{ when = { time = 0 }, do = [{ play = 'fork' }] }]
        [scenes.fork]
        summary = 'The road divides at the old mill, and both ways lead to the harbour before nightfall. One is short and steep, and the other is long.'
        lines = [{ hold = 500, speaker = 'Guide', text = 'There are two roads from here' }]
        ask = { text = 'Which road?', options = [{ id = 'high', text = 'The high road' }, { id = 'low', text = 'The low road' }], default = 'high' }";
    std::fs::write(desktop.path().join("map.toml"), map).unwrap();
    let mut demo = Process::start(&mut desktop.intercut("demo map.toml --json"));
    desktop.wait_for("two roads");
    desktop.input("key Escape");
    assert!(desktop.wait_for("road divides")[0] < 750 && desktop.wait_for("Which road")[0] < 750);
    desktop.input("key 2");
    assert_eq!(demo.text_of("vote", "option"), "low");
    assert!(desktop.wait_for("two roads")[0] > 750);
}
