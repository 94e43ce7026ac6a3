//! The last few prompts that a generator read. The runs of an example arrive together with one
//! prompt, and reading it is most of the work.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::arch::{Context, Generator};
use crate::cores::{self, Computing};

struct Entry {
    ids: Vec<u32>,
    context: OnceLock<Result<Context, String>>,
}

#[derive(Default)]
pub struct RecentPrompts(Mutex<VecDeque<Arc<Entry>>>);

impl RecentPrompts {
    /// Only a whole prompt matches. If another request is reading it now, this one waits.
    pub fn read(&self, generator: &dyn Generator, ids: &[u32]) -> Result<Context, String> {
        let entry = self.entry(ids);
        let context = entry.context.get_or_init(|| {
            let _computing = Computing::start();
            generator
                .read_prompt(ids)
                .map_err(|error| error.to_string())
        });
        context.clone()
    }

    fn entry(&self, ids: &[u32]) -> Arc<Entry> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = entries.iter().position(|entry| entry.ids == ids);
        let entry = known.and_then(|at| entries.remove(at)).unwrap_or_else(|| {
            Arc::new(Entry {
                ids: ids.to_vec(),
                context: OnceLock::new(),
            })
        });
        entries.push_front(Arc::clone(&entry));
        entries.truncate(cores::count().min(8) + 4);
        entry
    }
}
