//! The budget. A call is sent only when its worst case fits beside what was spent and the worst
//! cases of the calls under way, so no order of replies can overshoot it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ragtrial_core::spec::BudgetSpec;
use ragtrial_core::{Dollars, Error, Result};

use super::ledger::{Entry, Ledger};
use super::line::{Claim, Line, Place, Waiver};
use super::{Amount, Tariff, tokens};
use crate::call::Call;
use crate::halt::Halt;
use crate::{CallError, Grant, Job, Model, Response, Seat, Share, Usage, lock, progress};

/// How often a job that has too little left is asked again.
const ASK_AGAIN: Duration = Duration::from_millis(50);
/// How long a call waits for earlier trials while nothing moves. They may be waiting for its seat.
const PATIENCE: Duration = Duration::from_secs(30);

pub(crate) struct Purse {
    books: Mutex<Books>,
    line: Arc<Line>,
}

struct Books {
    ledger: Ledger,
    budget: BudgetSpec,
    /// Where it keeps the budget, these books only record.
    job: Option<Arc<dyn Job>>,
    /// The hash of the spec, which holds the budget.
    spec: String,
    exhausted: bool,
    /// Over all invocations, with a worst case wherever the truth is unknown.
    spent: Amount,
    /// By this invocation, as the replies reported it.
    newly_spent: Amount,
    /// The worst cases of the calls under way.
    held: Amount,
    /// How many of those calls are in no batch.
    held_directly: u64,
    /// The first call in line did not fit, and nothing has been given back since.
    is_short: bool,
    /// How many calls in `spent` were under way when an earlier process ended.
    abandoned: u64,
    /// Reservations for requests that an earlier invocation left in a batch, by key.
    in_batches: HashMap<String, (i64, Amount)>,
}

/// What the first call in line is told.
enum Admission {
    /// Its row in the ledger, and its worst case.
    Held(i64, Amount),
    /// It does not fit beside the calls under way.
    Short,
    /// It would take what an earlier trial may need.
    GiveWay,
}

/// Money set aside for one call. Dropped without being settled, it all counts as spent.
pub(crate) struct Hold<'a> {
    purse: &'a Purse,
    id: i64,
    tariff: Tariff,
    worst_case: Usage,
    held: Amount,
    charged: Amount,
    /// The job's own hold.
    granted: Option<(Arc<dyn Job>, u64)>,
    waiver: Option<Waiver<'a>>,
}

impl Purse {
    pub fn new(folder: &Path) -> Self {
        Self {
            books: Mutex::new(Books {
                ledger: Ledger::new(folder),
                budget: BudgetSpec::default(),
                job: None,
                spec: String::new(),
                exhausted: false,
                spent: Amount::default(),
                newly_spent: Amount::default(),
                held: Amount::default(),
                held_directly: 0,
                is_short: false,
                abandoned: 0,
                in_batches: HashMap::new(),
            }),
            line: Arc::default(),
        }
    }

    /// Earlier calls to `models` count at today's prices, and others at the price of their time.
    pub fn limit(
        &self,
        budget: BudgetSpec,
        share: &Share,
        spec: String,
        models: &[Model],
    ) -> Result<()> {
        if let Share::Granted(job) = share {
            if models.iter().any(|model| model.tariff.batch) {
                let error = Error::input("an executor cannot keep a budget over batches");
                return Err(error.with_help("remove `batch: true`, or run without the executor"));
            }
            let books = &mut *lock(&self.books);
            (books.budget, books.job) = (budget, Some(Arc::clone(job)));
            return Ok(());
        }
        let repriced = |entry: &Entry| {
            let same = models.iter().filter(|model| {
                let facts = &model.info().facts;
                (&facts.name, &facts.endpoint) == (&entry.model, &entry.endpoint)
            });
            let costs = same.filter_map(|model| model.tariff.cost(&entry.usage));
            costs.reduce(f64::max)
        };
        let books = &mut *lock(&self.books);
        books.ledger.each(|entry| {
            let amount = Amount::of_call(&entry.usage, repriced(&entry).or(entry.usd));
            books.spent += amount;
            books.abandoned += u64::from(!entry.settled && !entry.usage.batched);
            if entry.usage.batched && !entry.settled {
                books.in_batches.insert(entry.key, (entry.id, amount));
            }
        })?;
        if budget.usd.is_some() && books.spent.unpriced > 0 {
            progress::say(format_args!(
                "warning: the budget leaves out {} earlier calls to models of unknown price",
                books.spent.unpriced
            ));
        }
        books.exhausted = books.ledger.is_exhausted(&spec)?;
        (books.budget, books.spec) = (share.of_budget(budget), spec);
        Ok(())
    }

    /// Replaces the worst cases that earlier invocations left in batches by what `log` now holds.
    /// A call without a reply cost nothing, unless it is `still_pending`. Comes before `limit`.
    pub fn settle_batches(&self, log: &crate::log::CallLog, still_pending: bool) -> Result<()> {
        let ledger = &mut lock(&self.books).ledger;
        let mut open = Vec::new();
        ledger
            .each(|entry| open.extend((entry.usage.batched && !entry.settled).then_some(entry)))?;
        for entry in open {
            match log
                .find(&entry.key)?
                .map(|answered| answered.response.usage)
            {
                Some(usage) if usage.input_tokens.and(usage.output_tokens).is_some() => {
                    ledger.settle(entry.id, &usage, entry.usd)?;
                }
                None if !still_pending => ledger.release(entry.id)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub fn newly_spent(&self) -> Amount {
        lock(&self.books).newly_spent
    }

    /// Whether no further call can start until a batch has given money back.
    pub fn waits_for_batch(&self) -> bool {
        let books = lock(&self.books);
        books.is_short && books.held_directly == 0
    }

    pub fn claim(&self, trial: u64) -> Claim {
        self.line.claim(trial)
    }

    /// Waits while calls under way may yet leave enough. `None` for a call that no budget covers.
    pub async fn reserve(
        &self,
        call: &Call<'_>,
        halt: &Halt,
    ) -> Result<Option<Hold<'_>>, CallError> {
        if call.tariff.is_free() || call.request.is_for_user_code() {
            return Ok(None);
        }
        let (worst_case, trial) = (tokens::worst_case(call), Seat::current_trial());
        let place = self.line.join(trial);
        let (id, held) = self.wait_for_turn(&place, call, &worst_case, halt).await?;
        let mut hold = Hold {
            purse: self,
            id,
            tariff: call.tariff,
            worst_case,
            held,
            charged: held,
            granted: None,
            waiver: Some(self.line.waive(trial)),
        };
        match self.ask_job(held, halt).await {
            Ok(granted) => {
                hold.granted = granted;
                Ok(Some(hold))
            }
            Err(refusal) => {
                hold.settle(&Err(refusal.clone()));
                Err(refusal)
            }
        }
    }

    async fn wait_for_turn(
        &self,
        place: &Place<'_>,
        call: &Call<'_>,
        worst_case: &Usage,
        halt: &Halt,
    ) -> Result<(i64, Amount), CallError> {
        loop {
            halt.check()?;
            let admit = || self.admit(place, call, worst_case);
            match place.is_first().then(admit).transpose()? {
                Some(Admission::Held(id, amount)) => return Ok((id, amount)),
                Some(Admission::GiveWay) => tokio::select! {
                    () = place.woken() => {}
                    _ = halt.sleep(PATIENCE) => place.overtake(),
                },
                Some(Admission::Short) | None => place.woken().await,
            }
        }
    }

    async fn ask_job(
        &self,
        worst_case: Amount,
        halt: &Halt,
    ) -> Result<Option<(Arc<dyn Job>, u64)>, CallError> {
        let Some(job) = lock(&self.books).job.clone() else {
            return Ok(None);
        };
        loop {
            match job.reserve(worst_case).await? {
                Grant::Held(hold) => return Ok(Some((job, hold))),
                Grant::Wait => halt.sleep(ASK_AGAIN).await?,
                Grant::UsedUp(spent) => {
                    return Err(lock(&self.books).used_up(spent, worst_case).into());
                }
            }
        }
    }

    fn admit(&self, place: &Place, call: &Call, worst_case: &Usage) -> Result<Admission> {
        let books = &mut *lock(&self.books);
        // Claims are counted under this lock, since a call gives its money and its waiver back
        // under it.
        let admission = books.admit(place, call, worst_case)?;
        books.is_short = matches!(admission, Admission::Short);
        let is_held = matches!(admission, Admission::Held(..));
        books.held_directly += u64::from(is_held && !worst_case.batched);
        Ok(admission)
    }
}

impl Books {
    fn admit(&mut self, place: &Place, call: &Call, worst_case: &Usage) -> Result<Admission> {
        check_price(self.budget, &call.model.name, call.tariff)?;
        if let Some((id, amount)) = self.in_batches.remove(&call.key) {
            take(&mut self.spent, amount);
            self.held += amount;
            return Ok(Admission::Held(id, amount));
        }
        let usd = call.tariff.cost(worst_case);
        let amount = Amount::of_call(worst_case, usd);
        let is_limited = self.job.is_none() && self.budget != BudgetSpec::default();
        let fits = !is_limited || self.has_room(amount, 1) && !self.exhausted;
        if !fits && self.held.calls > 0 {
            return Ok(Admission::Short);
        }
        if is_limited && !self.exhausted {
            // What they will ask for is not known, so this call stands for each of theirs.
            let ahead = place.claims_ahead();
            if ahead > 0 && !self.has_room(amount, ahead + 1) {
                return Ok(Admission::GiveWay);
            }
        }
        if fits {
            let id = self.ledger.reserve(call, worst_case, usd)?;
            self.held += amount;
            return Ok(Admission::Held(id, amount));
        }
        // Remembered, or each new invocation would spend the remainder on whichever call fits.
        self.exhausted = true;
        // A pending batch may yet give most of its worst case back.
        if self.in_batches.is_empty() {
            self.ledger.mark_exhausted(&self.spec)?;
        }
        Err(self.used_up(self.spent, amount))
    }

    /// Whether so many more `calls` fit, each with this worst case.
    fn has_room(&self, each: Amount, calls: u64) -> bool {
        let (budget, mut taken) = (self.budget, self.spent);
        taken += self.held;
        let tokens = (taken.tokens).saturating_add(each.tokens.saturating_mul(calls));
        (budget.usd).is_none_or(|most| taken.usd + each.usd * calls as f64 <= most)
            && budget.tokens.is_none_or(|most| tokens <= most)
            && budget.calls.is_none_or(|most| taken.calls + calls <= most)
    }

    fn used_up(&self, spent: Amount, next: Amount) -> Error {
        let budget = self.budget;
        let usd = budget.usd.map(|most| {
            let [spent, most, next] = [spent.usd, most, next.usd].map(Dollars);
            format!("{spent} of {most} (the next call could cost {next})")
        });
        let tokens = budget.tokens.map(|most| {
            let (spent, next) = (spent.tokens, next.tokens);
            format!("{spent} of {most} tokens (the next call could use {next})")
        });
        let calls = (budget.calls).map(|most| format!("{} of {most} calls", spent.calls));
        let parts: Vec<String> = [usd, tokens, calls].into_iter().flatten().collect();
        let parts = parts.join(" and ");
        let abandoned = match self.abandoned {
            0 => String::new(),
            n => format!(
                ", counting the worst case for each call that an earlier process left unanswered ({n})"
            ),
        };
        Error::unfinished(format!(
            "the budget is used up: this folder has spent {parts}{abandoned}"
        ))
        .with_help(
            "raise `budget` and run the same command again: no answered call is repeated; \
             --dry-run shows what is left to do",
        )
    }
}

impl Hold<'_> {
    pub fn settle(mut self, outcome: &Result<Response, CallError>) {
        let books = &mut *lock(&self.purse.books);
        // If the ledger cannot be written it keeps the worst case, which errs on the safe side.
        match outcome {
            // The request may still be in a batch, which the provider goes on with.
            Err(CallError::Stop(_)) if self.worst_case.batched => {}
            Err(_) => {
                self.charged = Amount::default();
                let _ = books.ledger.release(self.id);
            }
            Ok(response) => {
                let usage = &tokens::billed(response);
                books.newly_spent += Amount::of_call(usage, self.tariff.cost(usage));
                let usage = Usage {
                    input_tokens: usage.input_tokens.or(self.worst_case.input_tokens),
                    output_tokens: usage.output_tokens.or(self.worst_case.output_tokens),
                    ..*usage
                };
                let usd = self.tariff.cost(&usage);
                self.charged = Amount::of_call(&usage, usd);
                let _ = books.ledger.settle(self.id, &usage, usd);
            }
        }
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        if let Some((job, hold)) = &self.granted {
            job.settle(*hold, self.charged);
        }
        let books = &mut *lock(&self.purse.books);
        take(&mut books.held, self.held);
        books.spent += self.charged;
        books.held_directly -= u64::from(!self.worst_case.batched);
        books.is_short = false;
        self.waiver = None;
        self.purse.line.wake_first();
    }
}

fn take(total: &mut Amount, part: Amount) {
    total.calls -= part.calls;
    total.tokens = total.tokens.saturating_sub(part.tokens);
    total.unpriced -= part.unpriced;
    // Rounding must leave nothing behind.
    total.usd = if total.calls == 0 {
        0.0
    } else {
        total.usd - part.usd
    };
}

pub(crate) fn check_prices(budget: BudgetSpec, models: &[Model]) -> Result<()> {
    let check = |model: &Model| check_price(budget, &model.info().facts.name, model.tariff);
    models.iter().try_for_each(check)
}

fn check_price(budget: BudgetSpec, model: &str, tariff: Tariff) -> Result<()> {
    if budget.usd.is_none() || tariff.is_known() {
        return Ok(());
    }
    let message = format!("the budget is in dollars, and the price of {model} is unknown");
    Err(Error::input(message).with_help(
        "give it `price: {input: ..., output: ...}` under `models`, in dollars for a million \
         tokens, or write `budget: {tokens: ...}`",
    ))
}
