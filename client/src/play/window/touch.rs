//! Tells a finger from a mouse.

use eframe::egui::os::OperatingSystem;
use eframe::egui::{Context, Event, InputState};

/// A finger that moves less than this many points has tapped.
pub(super) const TAP: f32 = 12.0;

/// Whether to word prompts for a player who has no keys.
pub(super) fn has_no_keys(context: &Context) -> bool {
    matches!(context.os(), OperatingSystem::Android | OperatingSystem::IOS)
}

/// Whether this frame's pointer is a finger.
pub(super) fn is_finger(input: &InputState) -> bool {
    input.any_touches() || input.events.iter().any(|event| matches!(event, Event::Touch { .. }))
}
