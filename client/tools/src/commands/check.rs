//! `check`.

use intercut_present::Scenes;
use intercut_present::read::{Finding, Findings, Level};
use serde_json::{Value, json};

use super::progress_bar;
use crate::LoadError;
use crate::flags::Check;
use crate::game::{Authored, Dressing, GameAdapter};
use crate::output::{Exit, Failure, Outcome};
use crate::output::{count, plain, print_line};

pub(crate) fn run<K: GameAdapter>(adapter: &K, arguments: &Check) -> Outcome {
    let path = &arguments.file;
    let findings: Findings = match Authored::read(adapter, &K::open(path)?, path, &mut |name| {
        K::open_beside(path, name)
    }) {
        Ok(Authored::Map(map)) => {
            let scenario = map.setup().scenario();
            let answers = arguments.answers.in_scenario(scenario)?;
            let dressing = dressing::<K>(map.scenes(), arguments);
            let bar = progress_bar(map.scenes().iter().len() as u64, "{pos}/{len} scenes");
            let played =
                intercut_present::check_dressed(scenario, map.scenes(), &answers, &dressing.dress(), &mut || {
                    bar.inc(1)
                });
            bar.finish_and_clear();
            let files = in_assets(map.scenes(), arguments)?.into_iter().chain(dressing.findings);
            played.map_err(LoadError::from)?.into_iter().chain(files).chain(map.unfit_to_host()).collect()
        }
        Ok(Authored::Scene(scenes)) => {
            let files = in_assets(&scenes, arguments)?.into_iter().chain(dressing::<K>(&scenes, arguments).findings);
            intercut_present::check_alone(&scenes).into_iter().chain(files).collect()
        }
        Err(LoadError::Invalid(errors)) => errors,
        Err(other) => return Err(other.into()),
    };
    let errors = findings.iter().filter(|finding| finding.level() == Level::Error).count();
    let lines: Vec<String> = if arguments.json {
        findings.iter().map(|finding| as_json(finding).to_string()).collect()
    } else {
        let summary = format!(
            "{}: {}, {}.",
            arguments.file.display(),
            count(errors, "error"),
            count(findings.len() - errors, "warning")
        );
        findings
            .iter()
            .map(|finding| format!("{finding}\n\n"))
            .chain([summary])
            .collect::<String>()
            .lines()
            .map(plain)
            .collect()
    };
    for line in lines {
        print_line(line);
    }
    Ok(if errors > 0 || (arguments.strict && !findings.is_empty()) { Exit::Fault } else { Exit::Success })
}

#[cfg(feature = "window")]
fn in_assets(scenes: &Scenes, arguments: &Check) -> Result<Findings, Failure> {
    use crate::assets::AssetFolder;

    struct Folder(AssetFolder);

    impl intercut_present::Assets for Folder {
        fn has(&self, path: &str) -> bool {
            self.0.has(path)
        }

        fn sound(&mut self, path: &str) -> Result<std::time::Duration, String> {
            crate::sound::length_of(path, &self.0)
        }

        fn picture(&mut self, path: &str) -> Result<(), String> {
            crate::overlay::gallery::check(path, &self.0)
        }
    }

    let Some(folder) = &arguments.assets else { return Ok(Findings::default()) };
    Ok(intercut_present::check_assets(scenes, &mut Folder(super::assets_folder(folder)?)))
}

#[cfg(feature = "window")]
fn dressing<K: GameAdapter>(scenes: &Scenes, arguments: &Check) -> Dressing<K::Stage> {
    let folder = arguments.assets.as_deref().map(|folder| crate::assets::AssetFolder::new(Some(folder), None));
    folder.map(|folder| K::dressing(scenes, &folder)).unwrap_or_default()
}

#[cfg(not(feature = "window"))]
fn dressing<K: GameAdapter>(_: &Scenes, _: &Check) -> Dressing<K::Stage> {
    Dressing::default()
}

/// A build without the window has no decoders, and no `--assets`.
#[cfg(not(feature = "window"))]
fn in_assets(_: &Scenes, _: &Check) -> Result<Findings, Failure> {
    Ok(Findings::default())
}

fn as_json(finding: &Finding) -> Value {
    json!({
        "level": finding.level().name(),
        "code": finding.code(),
        "message": finding.message(),
        "file": finding.file(),
        "line": finding.line(),
        "column": finding.column(),
        "scene": finding.scene(),
        "time": finding.time().map(|time| time.as_millis() as f64 / 1000.0),
    })
}
