//! `--lang`.

use clap::Args;
use intercut_present::Scenes;

use crate::output::Report;

#[derive(Args, Clone, Default)]
pub struct Language {
    /// Show scenes in this language, such as de or pt-BR. For a demo, de,fr gives each player their own
    #[arg(long, value_name = "LANGUAGE", env = "INTERCUT_LANG")]
    lang: Option<String>,
}

impl Language {
    pub fn named(name: Option<String>) -> Self {
        Self { lang: name }
    }

    /// That of the player at this index. The last in the list serves for the rest.
    pub fn of_player(&self, index: usize) -> Self {
        Self { lang: self.lang.as_ref().and_then(|list| list.split(',').take(index + 1).last()).map(String::from) }
    }

    pub fn name(&self) -> Option<&str> {
        self.lang.as_deref()?.split(',').next().map(str::trim).filter(|name| !name.is_empty())
    }

    /// The scenes in this language, or why they cannot be had so.
    pub fn require(&self, scenes: &Scenes) -> Result<Scenes, String> {
        let Some(name) = self.name() else { return Ok(scenes.clone()) };
        scenes.translated(name).ok_or_else(|| {
            let known = scenes.languages().collect::<Vec<_>>().join(", ");
            format!("this map has no text in `{name}`{}{known}", if known.is_empty() { "" } else { ", only in " })
        })
    }

    /// The scenes in this language, or else as they are written.
    pub fn apply(&self, scenes: &Scenes, report: &Report) -> Scenes {
        self.require(scenes).unwrap_or_else(|why| {
            report.notice(&format!("{why}. Its scenes show as they are written"));
            scenes.clone()
        })
    }
}
