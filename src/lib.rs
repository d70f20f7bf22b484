//! A linter for Playwright suites. `docs/architecture.md` says how the modules fit together.

pub mod baseline;
pub mod check;
pub mod cli;
pub mod config;
pub mod facts;
pub mod finding;
pub mod fix;
pub mod git;
pub mod init;
pub mod migrate;
pub mod model;
pub mod openapi;
pub mod playwright;
pub mod report;
pub mod resolve;
pub mod rules;
pub mod source;
pub mod suite;
pub mod suppress;
pub mod sync;
mod threads;
pub mod trace;
