//! End-to-end tests of the `ragtrial` command, in one binary.

mod configs;
mod datasets;
mod endpoints;
mod fixture;
mod llama_server;
mod local_models;
mod published;
mod run;
mod score;
mod systems;
mod user_files;
