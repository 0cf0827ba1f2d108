//! `check`.

use std::io::Write;

use intercut_present::read::{Finding, Findings, Level};
use serde_json::{Value, json};

use crate::LoadError;
use crate::cli::Check;
use crate::exit::{Exit, Outcome};
use crate::kit::Kit;
use crate::map::{self, Authored};
use crate::report::{count, plain};

pub(crate) fn run<K: Kit>(kit: &K, arguments: &Check) -> Outcome {
    let path = &arguments.file;
    let findings: Findings = match Authored::read(kit, &K::open(path)?, path, &mut |name| map::open_beside(path, name))
    {
        Ok(Authored::Map(map)) => {
            intercut_present::check::<K::Stage>(map.setup().scenario(), map.scenes()).map_err(LoadError::from)?
        }
        Ok(Authored::Scene(scenes)) => intercut_present::check_alone(&scenes),
        Err(LoadError::Invalid(errors)) => errors,
        Err(other) => return Err(other.into()),
    };
    let errors = findings.iter().filter(|finding| finding.level() == Level::Error).count();
    let lines: Vec<String> = match arguments.json {
        true => findings.iter().map(|finding| as_json(finding).to_string()).collect(),
        false => {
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
        }
    };
    // The status counts even if nobody reads to the end.
    let _ = lines.iter().try_for_each(|line| writeln!(std::io::stdout(), "{line}"));
    Ok(if errors > 0 || (arguments.strict && !findings.is_empty()) { Exit::Fault } else { Exit::Success })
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
