//! The record of known findings that a suite is allowed to keep.
