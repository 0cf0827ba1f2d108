//! Prints the wire bytes of a scripted match, for a release's fixtures.

use intercut_tests::transcript::Script;

fn main() {
    let (text, hash) = Script::Story.record();
    print!("{text}");
    eprintln!("The last hash is {hash}.");
}
