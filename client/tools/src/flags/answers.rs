//! `--answer`.

use clap::Args;
use intercut_present::read::Names;
use intercut_sim::Scenario;

use crate::output::{Exit, Failure};

#[derive(Args, Clone, Default)]
pub struct Answers {
    /// Vote for this option of any question that has it. Give it again for other questions
    #[arg(long = "answer", value_name = "ID")]
    ids: Vec<String>,
}

impl Answers {
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The options' ids, as the scenario spells them. One that no question has is an error.
    pub fn in_scenario(&self, scenario: &Scenario) -> Result<Vec<String>, Failure> {
        let questions = scenario.scenes().iter().filter_map(|scene| scene.question());
        let all: Vec<&str> = questions.flat_map(|question| question.options()).map(|option| option.id()).collect();
        let known: Names = all.iter().collect();
        let mut found = Vec::new();
        for id in &self.ids {
            let index = known.find(id).ok_or_else(|| {
                Exit::BadInput.because(format!("no question has an option `{id}` for --answer. {}", known.advice(id)))
            })?;
            found.extend(all.iter().filter(|other| known.find(other) == Some(index)).map(|other| String::from(*other)));
        }
        Ok(found)
    }
}
