fn main() {
    print!("{}", intercut_portable::hashes());
}
