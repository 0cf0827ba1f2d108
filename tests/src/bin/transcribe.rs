//! Prints the wire bytes of a scripted match, for a release's fixtures.

fn main() {
    let (text, hash) = intercut_tests::transcript::record();
    print!("{text}");
    eprintln!("The last hash is {hash}.");
}
