//! End-to-end tests of the `ragtrial` command, in one binary.

mod chaos;
mod batches;
mod browser;
mod compare;
mod configs;
mod datasets;
mod detectors;
mod endpoints;
mod faults;
mod fixture;
mod gates;
mod language;
mod judges;
mod labels;
mod llama_server;
mod local_models;
mod providers;
mod money;
mod published;
mod replay;
mod resume;
mod run;
mod score;
mod systems;
mod trend;
mod user_files;
