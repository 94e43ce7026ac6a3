//! Internal to ragtrial: scores as pure functions of records.
