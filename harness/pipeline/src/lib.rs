//! Internal to ragtrial, with no stable API: the system under test, retrievers and generators.

mod generate;
mod prompts;
mod refusal;
mod retrieve;
mod system;

pub use generate::{Asking, Generator, Written};
pub use prompts::PROMPTS;
pub use refusal::RefusalPolicy;
pub use retrieve::{Condition, Retrieved, Retriever, RetrieverModels, Shelf, Signals};
pub use system::{Found, Holding, Said, System};
