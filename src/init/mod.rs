//! Setting a repository up.
