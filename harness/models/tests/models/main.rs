//! The door from outside, with fake backends and a loopback server.

mod asking_again;
mod budget;
mod call_log;
mod fake;
mod openai;
mod providers;
mod replay;
mod server;
mod vectors;

use std::path::Path;

use ragtrial_core::Stage;
use ragtrial_models::{Caller, Chat, Door, DoorOptions, Message};

fn door(folder: impl AsRef<Path>) -> Door {
    Door::open(folder.as_ref(), DoorOptions::default()).unwrap()
}

fn run(number: u32) -> Caller {
    Caller::new(number, Stage::Generate)
}

fn chat(text: &str) -> Chat {
    Chat {
        messages: vec![Message::user(text)],
        max_tokens: 10,
        ..Chat::default()
    }
}
