//! libFuzzer's way into the targets. `run` builds and starts it.
#![no_main]
#![allow(dead_code)]

#[path = "../src/fuzz.rs"]
mod fuzz;
#[path = "../src/theatre.rs"]
mod theatre;

static TARGET: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    match TARGET.as_str() {
        "relay" => fuzz::relay(input),
        "client" => fuzz::client::<theatre::Theatre>(input),
        _ => fuzz::log::<theatre::Theatre>(input),
    };
});
