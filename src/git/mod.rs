//! Reading the git index and history.
