//! The rules that read the rest of the repository.

mod assignment;
mod inputs;
