//! `fit`.

use crate::editor::project::Project;
use crate::flags::Fit;
use crate::game::{Authored, GameAdapter};
use crate::output::{Exit, Outcome, Report};

pub(crate) fn run<K: GameAdapter>(adapter: K, arguments: &Fit) -> Outcome {
    let (path, report) = (&arguments.map, Report::new(false));
    let assets = super::assets_folder(&arguments.assets)?;
    // A built-in map has no file to change.
    let source = crate::game::open(path)?;
    let authored = Authored::read(&adapter, &source, path, &mut |name| K::open_beside(path, name))?;
    let only = arguments.scene.as_deref().map(|id| super::choose_scene(authored.scenes(), Some(id))).transpose()?;
    let mut project = Project::open(adapter, path)?;
    project.assets = assets;
    let fitted = project.fit(|scene| only.is_none_or(|only| only.id() == scene.id()));
    let fitted = fitted.map_err(|why| Exit::BadInput.because(why))?;
    project.documents.save().map_err(|why| Exit::BadInput.because(why))?;
    for warning in &fitted.warnings {
        super::warn(warning);
    }
    for summary in &fitted.summaries {
        report.text(summary);
    }
    Ok(Exit::Success)
}
