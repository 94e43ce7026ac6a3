//! Internal to ragtrial: in-process models.
