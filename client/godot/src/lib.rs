//! The native half of the Godot add-on. Its two classes serve the add-on's own scripts, and are no part of the API.

mod convert;
mod frame;
mod scenery;
mod screen;
mod stream;

#[allow(
    unsafe_code,
    reason = "Godot loads a library through this trait, which is unsafe since scripts can then call it"
)]
mod entry {
    use godot::prelude::*;

    struct Intercut;

    #[gdextension]
    unsafe impl ExtensionLibrary for Intercut {}
}
