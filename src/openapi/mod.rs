//! Documented responses.
