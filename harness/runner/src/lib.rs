//! Internal to ragtrial: from a spec to a run folder.
