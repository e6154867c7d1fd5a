//! Reasoning about what attributes promise.
