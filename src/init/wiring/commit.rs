//! The pre-commit hook.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};

use super::Gate;
use super::shell::{code_lines, is_comment, quoted, runs_pwlint, runs_trace};
use crate::git;
use crate::init::Plan;
use crate::init::draft::{Change, Draft};
use crate::init::survey::{Hooks, Husky, Project};
use crate::source::relative;

/// Switches Husky on in this clone, as the next install would.
pub struct Activation {
    top: PathBuf,
    program: PathBuf,
    arguments: Vec<String>,
}

pub fn wire(gate: Gate, top: &Path, hooks: &Hooks, plan: &mut Plan) -> anyhow::Result<()> {
    let line = hook_line(gate);
    let husky = match hooks {
        Hooks::Husky(husky) => husky,
        Hooks::Other(folder) => {
            if !code_lines(Draft::open(folder.join("pre-commit"))?.text()).any(runs_pwlint) {
                let why = "Git hooks here are managed without Husky 5 or later, and were left alone.";
                plan.advice.push(format!("{why} Have the pre-commit hook run: {line}"));
            }
            return Ok(());
        }
    };

    let draft = Draft::open(husky.folder.join("pre-commit"))?;
    let script = draft.text();
    let after = if gate.is_reached_by(script) && gate.own_lines(script).any(runs_pwlint) {
        gate.brought_up_to_date(script)
    } else if script.contains("lint-staged") && lint_staged_is_the_gate(gate)? {
        script.to_owned()
    } else {
        with_line(script, &line, husky)
    };
    let executable = husky.is_legacy() && !draft.exists();
    plan.changes.extend(draft.change_to(after, "the pre-commit hook")?.map(|change| Change { executable, ..change }));

    if !husky.is_active {
        plan.activation = Activation::of(gate.project, top, husky);
    }
    if !husky.is_active && plan.activation.is_none() {
        let manager = gate.project.manager;
        plan.advice.push(match husky.version {
            Some(_) => format!("The pre-commit hook is not on yet. Run `{} install`.", manager.program()),
            None => {
                format!("The pre-commit hook needs Husky. Run `{}`, then `pwlint init` again.", manager.add("husky"))
            }
        });
    }
    Ok(())
}

/// Git starts hooks at the repository's top.
fn hook_line(gate: Gate) -> String {
    let command = format!("{} {} --staged", gate.program(), gate.arguments());
    match gate.project.subfolder().as_str() {
        "" => command,
        subfolder => format!("(cd {} && {command})", quoted(&format!("./{subfolder}"))),
    }
}

/// Adds the line where it is sure to run and hides no other command's failure.
fn with_line(script: &str, line: &str, husky: &Husky) -> String {
    if script.trim().is_empty() {
        return format!("{}{line}\n", if husky.is_legacy() { "#!/usr/bin/env sh\n" } else { "" });
    }
    let mut words = code_lines(script).flat_map(|line| line.split([' ', '\t', ';', '&', '|']));
    // Only Husky 9 is sure to run the script under `sh -e`.
    let end_is_safe = !husky.is_legacy() && !words.any(|word| ["exit", "exec", "cd", "+e", "if"].contains(&word));
    let last = code_lines(script).filter(|line| !line.trim().is_empty()).last().unwrap_or_default();
    // Even then, a failure left of `&&` counts only on the last line.
    let (at, suffix) = if end_is_safe && !last.contains("&&") {
        (script.len(), "")
    } else {
        let is_preamble = |line: &&str| {
            let sets_up = [". ", "source ", "export "].iter().any(|start| line.starts_with(start));
            is_comment(line) || line.trim().is_empty() || sets_up && !line.trim_end().ends_with('\\')
        };
        (script.split_inclusive('\n').take_while(is_preamble).map(str::len).sum(), " || exit")
    };
    let (before, after) = script.split_at(at);
    let line_end = if before.is_empty() || before.ends_with('\n') { "" } else { "\n" };
    // Always LF, even in a CRLF file: sh would hand the CR to pwlint.
    format!("{before}{line_end}{line}{suffix}\n{after}")
}

fn lint_staged_is_the_gate(Gate { project, traces }: Gate) -> anyhow::Result<bool> {
    let mut settings = project.manifest().map(|manifest| manifest["lint-staged"].to_string()).unwrap_or_default();
    for entry in std::fs::read_dir(&project.root)?.flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with(".lintstagedrc") || name.starts_with("lint-staged.config.") {
            settings = settings + "\n" + Draft::open(entry.path())?.text();
        }
    }
    Ok(code_lines(&settings).any(runs_pwlint) && (!traces || code_lines(&settings).any(runs_trace)))
}

impl Activation {
    /// `None` until Husky is installed.
    fn of(project: &Project, top: &Path, husky: &Husky) -> Option<Self> {
        let program = if husky.is_legacy() { "lib/bin.js" } else { "bin.js" };
        let program = Some(project.module("husky")?.join(program)).filter(|program| program.is_file())?;
        let install = husky.is_legacy().then(|| "install".to_owned());
        let arguments = install.into_iter().chain([relative(&husky.folder, top)]).collect();
        Some(Self { top: top.to_owned(), program, arguments })
    }

    pub(in crate::init) fn run(&self) -> anyhow::Result<()> {
        let mut node = Command::new("node");
        // `HUSKY=0` is meant for unattended installs, and this was asked for.
        node.arg(&self.program).args(&self.arguments).current_dir(&self.top).env_remove("HUSKY").stdin(Stdio::null());
        let output = node.output().context("cannot start Node.js to switch Husky on")?;
        // Husky reports its own failures on stdout, with status 0.
        let is_on = output.status.success() && git::output(&self.top, &["config", "core.hooksPath"]).is_ok();
        ensure!(is_on, "cannot switch Husky on: {}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        Ok(())
    }
}
