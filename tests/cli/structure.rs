//! Fixes of the rules on structure.
