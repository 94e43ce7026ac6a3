//! Internal to ragtrial: summaries, plots and reports of run folders.
