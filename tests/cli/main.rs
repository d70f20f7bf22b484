//! Tests that drive the real binary. They are one crate, so that they link once.

mod baseline;
mod cases;
mod commands;
mod config;
mod demo;
mod fix;
mod formats;
mod gate;
mod generated;
mod git;
mod hook;
mod init;
mod messages;
mod migrate;
mod node;
mod pages;
mod project;
mod projects;
mod repository;
mod robustness;
mod samples;
mod statistics;
mod suppressions;
mod sync;
mod trace;
