//! The files that a scene names.

use crate::read::Value;

/// A file in the player's assets folder.
pub fn asset(value: Value<'_>) -> Option<String> {
    let path = inside_folder(&value.text()?);
    if path.is_none() {
        value.error(
            "bad-value",
            format!("`{}` must be a path inside the assets folder, such as \"voices/gate.ogg\"", value.key()),
        );
    }
    path
}

/// Scenes may come from a stranger, so a path must stay inside its folder on every system.
pub(crate) fn inside_folder(path: &str) -> Option<String> {
    let is_plain = |part: &str| !part.is_empty() && part.trim() != ".." && !part.contains([':', '\0']);
    Some(path.replace('\\', "/")).filter(|path| path.split('/').all(is_plain))
}
