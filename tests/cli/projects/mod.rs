//! The rules that read the rest of the repository, and `--statistics`.

mod assignment;
mod inputs;
mod statistics;
