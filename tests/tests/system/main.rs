//! Every whole-system test, in one binary so that it links once.

mod architecture;
mod basic_camera;
mod commands;
mod hostile;
mod ledger;
mod logs;
mod map_files;
mod matches;
mod numbers;
mod presenter;
mod quic;
mod scene_rules;
mod skirmish;
mod triggers;
