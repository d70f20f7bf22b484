//! The gate as users get it: packed tarballs, npm, Husky and git, outside the checkout.
#![cfg(unix)]

mod commits;
mod launcher;

use std::path::Path;
use std::process::Command;

use crate::node;
use crate::project::{Project, Run, run, succeeds};
use crate::repository::isolate_git;

/// A shell in the project that sees neither the user's git settings nor the network.
fn shell(project: &Project, line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-ec", line]).current_dir(project.root()).env("MODULES", node::modules());
    command.env("npm_config_offline", "true").env("npm_config_audit", "false").env_remove("HUSKY");
    isolate_git(&mut command);
    command
}

fn attempt(project: &Project, line: &str) -> Run {
    run(&mut shell(project, line))
}

#[track_caller]
fn succeed(project: &Project, line: &str) -> Run {
    let run = attempt(project, line);
    assert_eq!(run.status, 0, "{line}\n{}{}", run.stdout, run.stderr);
    run
}

/// Runs the packing script with these options, for tarballs in `out`.
fn pack(option: &str, binary: &Path, out: &Path) {
    let mut script = node::node();
    script.arg(node::checkout().join("scripts/pack.mjs")).arg(option).arg(binary).arg("--out").arg(out);
    succeeds(run(&mut script));
}
