//! Internal to ragtrial: retrievers and generators.
