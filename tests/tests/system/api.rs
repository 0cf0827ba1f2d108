//! What the API check takes for a break, shown on a small crate that rustdoc really reads.

use std::process::Command;

use intercut_tests::{api, in_workspace};

const RELEASED: &str = "
    //! A crate.
    pub enum When { Time, Dies { name: u8 } }
    #[non_exhaustive]
    pub enum Reason { Skipped }
    pub struct Map { pub size: u8 }
    pub struct Presenter { cell: std::cell::Cell<u8> }
    pub trait Stage { fn subjects(&self); }
    pub fn load() {}
    mod inside { pub enum Part { Socket } }
    #[doc(hidden)]
    pub use inside::Part;
";

fn promises(source: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("small.rs"), source).unwrap();
    let mut rustdoc = Command::new(in_workspace("tests/api/rustdoc"));
    rustdoc.current_dir(folder.path()).args(["small.rs", "--edition", "2024", "--out-dir", "."]);
    assert!(rustdoc.status().unwrap().success());
    api::listing(&folder.path().join("small.json")).unwrap()
}

fn broken_by(old: &str, new: &str) -> Vec<String> {
    assert!(RELEASED.contains(old));
    let now = promises(&RELEASED.replace(old, new));
    promises(RELEASED).into_iter().filter(|promise| !now.contains(promise)).collect()
}

#[test]
#[cfg(unix)]
fn what_could_stop_a_program_compiling_is_a_break() {
    for (old, new, promise) in [
        ("Time,", "Time, Beat,", "enum When has only the variants { Time, Dies }"),
        ("name: u8", "name: u8, each: bool", "variant When::Dies has only the fields { name }"),
        ("pub size: u8", "pub size: u8, pub seed: u8", "struct Map has only the fields { size }"),
        ("pub size: u8", "pub size: u8, seed: u8", "struct Map has only the fields { size }"),
        ("fn subjects(&self);", "fn subjects(&self); fn label(&self);", "trait Stage requires only { subjects }"),
        ("std::cell::Cell<u8>", "std::rc::Rc<u8>", "impl core::marker::Send for small::Presenter"),
        ("pub fn load() {}", "", "pub fn small::load()"),
    ] {
        let broken = broken_by(old, new);
        assert!(broken.iter().any(|line| line == promise), "{new}: {broken:?}");
    }
}

#[test]
#[cfg(unix)]
fn what_only_adds_is_no_break() {
    for (old, new) in [
        ("pub fn load() {}", "pub fn load() {} pub fn save() {}"),
        ("Skipped", "Skipped, Expired"),
        ("Socket", "Socket, Disk"),
        ("std::cell::Cell<u8>", "u8"),
        ("fn subjects(&self);", "fn subjects(&self); fn label(&self) {}"),
    ] {
        assert_eq!(broken_by(old, new), [""; 0], "{new}");
    }
}
