//! Where the comfort settings are kept: in a file, or in a browser's storage.

use intercut_present::Comfort;

#[cfg(not(target_family = "wasm"))]
pub(super) struct Store(Option<intercut_present::ComfortFile>);

#[cfg(not(target_family = "wasm"))]
impl Store {
    pub(super) fn open() -> Self {
        Self(super::folders::settings().map(intercut_present::ComfortFile::open))
    }

    pub(super) fn comfort(&self) -> Comfort {
        self.0.as_ref().map(|file| file.comfort()).unwrap_or_default()
    }

    pub(super) fn notice(&self) -> Option<&str> {
        self.0.as_ref().map_or(Some("there is no home folder, so settings are not saved"), |file| file.notice())
    }

    pub(super) fn set(&mut self, comfort: Comfort) {
        if let Some(file) = &mut self.0 {
            file.set(comfort);
        }
    }
}

#[cfg(target_family = "wasm")]
pub(super) struct Store(Comfort);

#[cfg(target_family = "wasm")]
impl Store {
    pub(super) fn open() -> Self {
        let stored = |comfort: Comfort, (key, _)| comfort.with_key(key, intercut_tools::browser::setting(key)?);
        Self(Comfort::new().values().fold(Comfort::new(), |comfort, value| stored(comfort, value).unwrap_or(comfort)))
    }

    pub(super) fn comfort(&self) -> Comfort {
        self.0
    }

    pub(super) fn notice(&self) -> Option<&str> {
        None
    }

    pub(super) fn set(&mut self, comfort: Comfort) {
        for ((key, value), _) in comfort.values().zip(self.0.values()).filter(|(new, old)| new != old) {
            intercut_tools::browser::save_setting(key, value);
        }
        self.0 = comfort;
    }
}
