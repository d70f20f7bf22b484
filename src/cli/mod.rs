//! The command line: one file per command, each with its `Args` and its `run`.

mod changes;
mod check;
mod explain;
mod fix;
mod hook;
mod init;
mod list;
mod migrate;
mod options;
mod output;
mod rules;
mod session;
mod sync;
mod trace;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::config::nearest;

/// How a command that could do its job ended. One that could not returns an error, which is exit status 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Clean,
    Findings,
    /// Findings for a coding agent, which is shown stderr only after exit status 2.
    Feedback,
}

const EXAMPLES: &str = "\
Examples:
  pwlint                          Lint the current folder
  pwlint e2e --only house         Lint one folder with the house rules
  pwlint check --staged           Lint what is about to be committed
  pwlint trace                    Compare plans and tests with their tickets
  pwlint explain no-xpath         Read why a rule exists
  pwlint init                     Set this repository up

Exit status: 0 no errors, 1 errors or too many warnings, 2 the job could not be done.";

#[derive(Parser)]
#[command(name = "pwlint", bin_name = "pwlint", version, about, after_help = EXAMPLES)]
#[command(args_conflicts_with_subcommands = true, max_term_width = 120)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: check::Args,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Lint a suite (the default command)
    #[command(after_help = check::EXAMPLES)]
    Check(check::Args),
    /// Compare plans and tests with their tickets
    Trace(trace::Args),
    /// List every test with its title, tags, keys and place
    #[command(after_help = list::EXAMPLES)]
    List(list::Args),
    /// Fetch Jira tickets and Xray tests into files
    Sync(sync::Args),
    /// List the rules
    #[command(after_help = rules::EXAMPLES)]
    Rules(rules::Args),
    /// Show a rule's page: why, with wrong and right examples
    #[command(after_help = "Example:\n  pwlint explain no-xpath")]
    Explain(explain::Args),
    /// Set a repository up
    Init(init::Args),
    /// Carry the settings of eslint-plugin-playwright over into pwlint.json
    Migrate(migrate::Args),
    /// Give Claude Code feedback on the file that it has just edited
    #[command(after_help = hook::EXAMPLES)]
    Hook,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  pwlint completions bash > ~/.local/share/bash-completion/completions/pwlint")]
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    match crate::threads::run(|| dispatch(cli)) {
        Ok(Status::Clean) => ExitCode::SUCCESS,
        Ok(Status::Findings) => ExitCode::from(1),
        Ok(Status::Feedback) => ExitCode::from(2),
        Err(error) => {
            output::complain(&error);
            ExitCode::from(2)
        }
    }
}

/// Runs another command as if it had been typed, for commands that build on one.
pub fn run_line(arguments: &[&str]) -> anyhow::Result<Status> {
    dispatch(Cli::try_parse_from(std::iter::once(&"pwlint").chain(arguments))?)
}

fn dispatch(cli: Cli) -> anyhow::Result<Status> {
    if cli.command.is_none() {
        reject_misspelt_command(&cli.check.run.paths)?;
    }
    match cli.command.unwrap_or(Command::Check(cli.check)) {
        Command::Check(args) => check::run(args),
        Command::Trace(args) => trace::run(args),
        Command::List(args) => list::run(args),
        Command::Sync(args) => sync::run(args),
        Command::Rules(args) => rules::run(args),
        Command::Explain(args) => explain::run(args),
        Command::Init(args) => init::run(args),
        Command::Migrate(args) => migrate::run(args),
        Command::Hook => hook::run(),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "pwlint", &mut script);
            output::write(None, &[script]).map(|()| Status::Clean)
        }
    }
}

/// Without a command the first word is a path, and "cannot read chek" would not help.
fn reject_misspelt_command(paths: &[PathBuf]) -> anyhow::Result<()> {
    let Some(word) = paths.first().filter(|path| !path.exists()).and_then(|path| path.to_str()) else { return Ok(()) };
    let cli = Cli::command();
    match nearest(word, cli.get_subcommands().map(clap::Command::get_name)).filter(|_| !word.contains(['/', '.'])) {
        Some(meant) if meant == word => anyhow::bail!("the command comes before its options: `pwlint {meant} …`"),
        Some(meant) => anyhow::bail!("there is no command or path `{word}`. Did you mean `pwlint {meant}`?"),
        None => Ok(()),
    }
}
