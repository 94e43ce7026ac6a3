//! Internal to ragtrial: SQL over a run folder's tables.
