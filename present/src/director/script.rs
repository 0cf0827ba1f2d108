//! A director written in Rhai. It may come from a stranger's map, so it can compute and nothing else.

use std::sync::LazyLock;

use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicIteratorPackage, BasicMapPackage, BasicMathPackage, BasicStringPackage,
    LogicPackage, MoreStringPackage, Package,
};
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Map, Scope};

use super::{Choice, Fault, Happening};
use crate::SubjectShot;
use crate::limits::{MAX_SCRIPT_BYTES, MAX_SCRIPT_OPERATIONS};
use crate::read::{Names, Source};

/// The most that a script's text, list or map may hold, with everything inside it.
const MAX_VALUE_SIZE: usize = 256;

const FIELDS: [&str; 7] = ["shot", "age", "took_off", "landed", "airborne", "speed", "landmark_distance"];

pub(crate) struct Script {
    pub(crate) name: String,
    /// The newest version that compiled, and before it the newest one that has run without a fault.
    versions: Vec<(Source, AST)>,
    has_run: bool,
    /// The script's `this`, which outlives a reload but not a playing.
    state: Dynamic,
    pub(crate) fault: Option<Fault>,
}

static SANDBOX: LazyLock<Engine> = LazyLock::new(sandbox);

/// It has no files, modules, clock, output or `eval`.
fn sandbox() -> Engine {
    let mut engine = Engine::new_raw();
    let packages = [
        ArithmeticPackage::new().as_shared_module(),
        LogicPackage::new().as_shared_module(),
        BasicMathPackage::new().as_shared_module(),
        BasicStringPackage::new().as_shared_module(),
        MoreStringPackage::new().as_shared_module(),
        BasicIteratorPackage::new().as_shared_module(),
        BasicArrayPackage::new().as_shared_module(),
        BasicMapPackage::new().as_shared_module(),
    ];
    for package in packages {
        engine.register_global_module(package);
    }
    engine
        .set_max_operations(MAX_SCRIPT_OPERATIONS)
        .set_max_call_levels(8)
        .set_max_expr_depths(32, 32)
        .set_max_variables(256);
    engine.set_max_string_size(4 * MAX_VALUE_SIZE).set_max_array_size(MAX_VALUE_SIZE).set_max_map_size(MAX_VALUE_SIZE);
    // A function in Rhai cannot see the script's constants by itself. They come as the call's tag.
    #[allow(deprecated, reason = "Rhai marks this as open to change, and keeps it")]
    engine.on_var(|name, _, context| {
        let constants = context.tag().read_lock::<Map>().filter(|_| !context.scope().contains(name));
        Ok(constants.and_then(|constants| constants.get(name).cloned()))
    });
    // A curried function hides what it holds from those limits.
    engine.disable_symbol("eval").disable_symbol("curry").set_optimization_level(rhai::OptimizationLevel::None);
    engine
}

impl Script {
    pub(crate) fn new(name: &str, source: &Source) -> Self {
        let mut script =
            Self { name: name.into(), versions: Vec::new(), has_run: false, state: Map::new().into(), fault: None };
        script.load(source);
        script
    }

    /// Empties its `this`, so that each playing is cut the same whatever the screen has shown before.
    pub(crate) fn restart(&mut self) {
        if let Some(mut state) = self.state.write_lock::<Map>() {
            return state.clear();
        }
        self.state = Map::new().into();
    }

    /// One that does not compile changes nothing.
    pub(crate) fn load(&mut self, source: &Source) {
        let compiled = match source.text() {
            text if text.len() > MAX_SCRIPT_BYTES => {
                Err((None, format!("it is over the limit of {} KiB", MAX_SCRIPT_BYTES >> 10)))
            }
            text => SANDBOX.compile(text).map_err(|error| (error.position().line(), error.err_type().to_string())),
        };
        match compiled {
            Ok(ast) => {
                self.versions.pop_if(|_| !self.has_run);
                self.versions.drain(..self.versions.len().saturating_sub(1));
                self.versions.push((source.clone(), ast));
                self.has_run = false;
            }
            Err((line, message)) => self.fault = Some(Fault { message, place: source.line(line.unwrap_or(1)) }),
        }
    }

    /// Its answer, unless no version of it is left that works. One that fails is dropped.
    pub(crate) fn choose(&mut self, action: &Happening) -> Option<Option<Choice>> {
        while let Some((source, ast)) = self.versions.last() {
            let mut state = self.state.clone();
            let constants: Map = ast.iter_literal_variables(true, false).map(|it| (it.0.into(), it.2)).collect();
            let options = CallFnOptions::new().eval_ast(false).bind_this_ptr(&mut state).with_tag(constants);
            let answer =
                SANDBOX.call_fn_with_options::<Dynamic>(options, &mut Scope::new(), ast, "choose", (as_map(action),));
            let answer = answer.and_then(|answer| SANDBOX.ensure_data_size_within_limits(&state).map(|()| answer));
            match answer.map_err(|error| explain(*error)).and_then(|answer| choice(answer, source)) {
                Ok(choice) => {
                    self.state = state;
                    self.has_run = true;
                    return Some(choice);
                }
                Err((line, message)) => {
                    self.fault = Some(Fault {
                        message,
                        place: source.line(line.or_else(|| line_of("fn choose", source)).unwrap_or(1)),
                    })
                }
            }
            self.versions.pop();
            self.has_run = true;
        }
        None
    }
}

/// Each field that a script asks of its `action`, and that has none of. Rhai gives `()` for those in silence.
pub(crate) fn unknown_fields(source: &Source) -> Vec<Fault> {
    let Some(ast) = (source.text().len() <= MAX_SCRIPT_BYTES).then(|| SANDBOX.compile(source.text()).ok()).flatten()
    else {
        return Vec::new();
    };
    let chooser = ast.iter_functions().find(|function| function.name == "choose");
    let parameter = chooser.and_then(|function| function.params.first().copied()).unwrap_or("action");
    let is_in_a_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut fields, mut faults) = (FIELDS.to_vec(), Vec::new());
    for (row, number) in source.text().lines().zip(1..) {
        let code = row.split("//").next().unwrap_or_default();
        for (at, _) in code.match_indices(parameter) {
            let (before, after) = (&code[..at], code[at + parameter.len()..].trim_start_matches('?'));
            let Some(after) = after.strip_prefix('.').or(after.strip_prefix("[\"")) else { continue };
            let (field, rest) = after.split_at(after.find(|letter| !is_in_a_name(letter)).unwrap_or(after.len()));
            let rest = rest.trim_start_matches(['"', ']', ' ']);
            let is_other = before.ends_with(|letter| is_in_a_name(letter) || letter == '.') || rest.starts_with('(');
            if is_other || field.is_empty() || fields.contains(&field) {
                continue;
            }
            fields.push(field);
            if !rest.starts_with('=') || rest.starts_with("==") {
                let advice = FIELDS.into_iter().collect::<Names>().advice(field);
                faults.push(Fault {
                    message: format!("`{parameter}` has no `{field}`. {advice}"),
                    place: source.line(number),
                });
            }
        }
    }
    faults
}

fn as_map(action: &Happening) -> Map {
    let values: [Dynamic; 7] = [
        action.shot.map_or("", SubjectShot::name).into(),
        action.age.as_secs_f64().into(),
        action.took_off.into(),
        action.landed.into(),
        action.airborne.into(),
        f64::from(action.speed).into(),
        action.landmark_distance.map_or(f64::INFINITY, f64::from).into(),
    ];
    FIELDS.into_iter().map(Into::into).zip(values).collect()
}

fn line_of(text: &str, source: &Source) -> Option<usize> {
    source.text().lines().position(|line| line.contains(text)).map(|index| index + 1)
}

fn explain(error: EvalAltResult) -> (Option<usize>, String) {
    match error {
        EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => explain(*inner),
        EvalAltResult::ErrorTooManyOperations(at) => {
            (at.line(), format!("it does not answer within {MAX_SCRIPT_OPERATIONS} operations"))
        }
        EvalAltResult::ErrorVariableNotFound(name, at) => {
            let advice = "A function or a closure sees only its own variables, and each `const` that is a plain value";
            (at.line(), format!("there is no `{name}` here. {advice}"))
        }
        mut other => (other.take_position().line(), other.to_string()),
    }
}

fn choice(answer: Dynamic, source: &Source) -> Result<Option<Choice>, (Option<usize>, String)> {
    let fields = answer.read_lock::<Map>();
    let (name, snaps) = fields.as_ref().map_or((Some(&answer), false), |fields| {
        (fields.get("shot"), fields.get("snap").is_some_and(|it| it.as_bool() == Ok(true)))
    });
    let Some(name) = name.filter(|name| name.is_string()).map(Dynamic::to_string) else {
        let advice = "answer with a shot's name, with #{ shot: NAME, snap: true }, or with nothing";
        return if answer.is_unit() {
            Ok(None)
        } else {
            Err((None, format!("it answers with a {}: {advice}", answer.type_name())))
        };
    };
    let shot = SubjectShot::ALL.into_iter().find(|shot| shot.name().eq_ignore_ascii_case(&name));
    shot.map(|shot| Some(Choice { shot, snaps })).ok_or_else(|| {
        let advice = SubjectShot::ALL.map(SubjectShot::name).into_iter().collect::<Names>().advice(&name);
        (line_of(&format!("\"{name}\""), source), format!("no shot is named `{name}`. {advice}"))
    })
}
