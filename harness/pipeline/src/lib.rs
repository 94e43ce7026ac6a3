//! Internal to ragtrial, with no stable API: the system under test, retrievers and generators.

mod generate;
mod prompts;
mod retrieve;
mod system;

pub use generate::{Asking, Generator, Written};
pub use prompts::PROMPTS;
pub use retrieve::{Retriever, RetrieverModels};
pub use system::{Found, Holding, Said, System};
