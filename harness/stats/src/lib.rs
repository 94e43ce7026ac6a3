//! Internal to ragtrial: intervals, tests, AUROC and agreement.
