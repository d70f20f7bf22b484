//! What git knows: the repository, what changed, and the index.

mod index;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, ensure};

pub use index::Index;

use crate::source::{Disk, Files};

/// The top folder of the work tree that holds `folder`.
///
/// Git is not asked. In a hook of a linked work tree it sets `GIT_DIR`, and then takes any folder for the top.
pub fn root(folder: &Path) -> Option<PathBuf> {
    match std::env::var_os("GIT_WORK_TREE").map(PathBuf::from).filter(|top| top.is_absolute()) {
        Some(top) => Some(Disk.real_path(&top)),
        None => folder.ancestors().find(|above| above.join(".git").exists()).map(Path::to_owned),
    }
}

/// The files that differ from where the current branch left `revision`, whether committed, staged, untracked or deleted.
pub fn changed_since(root: &Path, revision: &str) -> anyhow::Result<Vec<PathBuf>> {
    let untracked = start(root, &["ls-files", "-z", "--others", "--exclude-standard"])?;
    let commit = format!("{revision}^{{commit}}");
    let commit = output(root, &["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]);
    let commit = commit.ok().with_context(|| format!("git knows no commit `{revision}`. In CI, fetch it first."))?;
    // A shallow clone may lack the common ancestor. The commit itself then differs in more files, never in fewer.
    let base = output(root, &["merge-base", &commit, "HEAD"]).unwrap_or(commit);
    let tracked = finish(start(root, &[DIFF, &[&base, "--"]].concat())?)?;
    Ok(paths(root, &[tracked, finish(untracked)?].concat()))
}

/// What a git command prints, without the last line end.
pub fn output(root: &Path, arguments: &[&str]) -> anyhow::Result<String> {
    Ok(String::from_utf8_lossy(&finish(start(root, arguments)?)?).trim_end_matches(['\r', '\n']).to_owned())
}

/// Lists changed paths. A rename counts as both, since the old name's importers are affected too.
const DIFF: &[&str] = &["diff", "--name-only", "-z", "--no-renames", "--ignore-submodules"];

fn start(root: &Path, arguments: &[&str]) -> anyhow::Result<Child> {
    let mut git = Command::new("git");
    git.args(arguments).current_dir(root).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    git.spawn().context("cannot run git")
}

fn finish(git: Child) -> anyhow::Result<Vec<u8>> {
    let output = git.wait_with_output().context("cannot run git")?;
    ensure!(output.status.success(), "git failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(output.stdout)
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

fn paths(root: &Path, output: &[u8]) -> Vec<PathBuf> {
    let mut paths: Vec<_> = records(output).map(|name| absolute(root, &String::from_utf8_lossy(name))).collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

fn absolute(root: &Path, name: &str) -> PathBuf {
    root.join(name.replace('/', std::path::MAIN_SEPARATOR_STR))
}
