//! The command line: one file per command, each with its `Args` and its `run`.

mod init;
mod sync;
mod trace;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// How a command that could do its job ended. One that could not returns an error, which is exit status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean,
    Findings,
}

#[derive(Parser)]
#[command(name = "pwlint", version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Trace(trace::Args),
    Sync(sync::Args),
    Init(init::Args),
}

pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Trace(args) => trace::run(args),
        Command::Sync(args) => sync::run(args),
        Command::Init(args) => init::run(args),
    };
    match result {
        Ok(Status::Clean) => ExitCode::SUCCESS,
        Ok(Status::Findings) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
