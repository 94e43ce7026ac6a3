//! Internal to ragtrial: claims and judges.
