//! Real git in a scratch project.

use std::process::Command;

use crate::project::{Project, run, succeeds};

/// Keeps the user's own git settings, and the repository that the tests may run in, away from a command.
pub fn isolate_git(command: &mut Command) -> &mut Command {
    command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.com");
    }
    command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE")
}

pub fn git_command(project: &Project, line: &str) -> Command {
    let mut git = Command::new("git");
    isolate_git(&mut git).args(line.split(' ')).current_dir(project.root());
    git
}

/// What a git command prints. It must succeed.
#[track_caller]
pub fn git(project: &Project, line: &str) -> String {
    succeeds(run(&mut git_command(project, line))).stdout
}
