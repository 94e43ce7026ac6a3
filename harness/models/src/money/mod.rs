//! What calls cost: prices, the budget, and the dry run.

mod amount;
mod ledger;
mod line;
mod purse;
mod rehearsal;
mod stand_in;
mod table;
mod tariff;
mod tokens;

pub use amount::Amount;
pub use ledger::{join_ledgers, spent_in};
pub(crate) use line::Claim;
pub(crate) use purse::{Purse, check_prices};
pub use rehearsal::{Forecast, Rehearsal};
pub(crate) use stand_in::absent_model;
pub use stand_in::{ASSUMED_ANSWER, assumed_answer, assumed_passages};
pub(crate) use tariff::Tariff;
pub(crate) use tokens::billed;
