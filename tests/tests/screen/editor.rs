//! The editor in a real window.

use std::fs;

use intercut_client::load_map;
use intercut_tests::assert_says;
use intercut_tests::process::Process;

use crate::desktop::Desktop;

#[test]
#[ignore = "needs Xvfb, Mesa, xdotool, ffmpeg and tesseract"]
fn a_key_is_set_and_saved_and_a_killed_editor_leaves_its_unsaved_work() {
    let desktop = Desktop::new();
    let editor = Process::start(&mut desktop.intercut("edit new.toml"));
    desktop.wait_for("nothing plays scene");
    desktop.input("key k");
    desktop.wait_for("Selected key");
    desktop.input("key ctrl+s");
    while !desktop.path().join("new.toml").exists() {
        desktop.wait_for("Selected key");
    }
    desktop.input("key Delete");
    desktop.wait_for("Nothing selected");
    editor.signal("TERM");
    assert_says(editor.ends_with(0).err, &["new.toml.unsaved-1"]);
    let [saved, rescued] = ["new.toml", "new.toml.unsaved-1"].map(|name| desktop.path().join(name));
    assert_eq!(load_map(saved).unwrap().scenes().get("opening").unwrap().shot_starts().count(), 1);
    assert!(!fs::read_to_string(rescued).unwrap().contains("path"));
}
