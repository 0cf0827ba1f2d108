//! Every whole-system test, in one binary so that it links once.

mod architecture;
mod basic_camera;
mod checker;
mod comfort;
mod commands;
mod course;
mod coverage;
mod directors;
mod fights_and_rails;
mod follow_rules;
mod framings;
mod groups;
mod hostile;
mod ledger;
mod logs;
mod map_files;
mod matches;
mod numbers;
mod presenter;
mod quic;
mod rigs;
mod scene_rules;
mod skirmish;
mod time_curves;
mod triggers;
