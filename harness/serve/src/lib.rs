//! The detection service.
