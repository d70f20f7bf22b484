//! The GitHub Actions workflow.

use std::path::Path;

use serde_json::json;

use super::Gate;
use super::shell::{code_lines, runs_pwlint};
use crate::git;
use crate::init::Plan;
use crate::init::draft::Draft;
use crate::init::survey::{Manager, Project};
use crate::source::{Disk, EntryKind, Files, relative};

const PURPOSE: &str = "the CI workflow";

pub fn wire(gate: Gate, top: &Path, plan: &mut Plan) -> anyhow::Result<()> {
    if gate.project.manifests.is_empty() {
        plan.advice.push("No CI workflow was written, because it installs pwlint through package.json.".into());
        return Ok(());
    }
    let folder = top.join(".github/workflows");
    let gitlab = Draft::open(top.join(".gitlab-ci.yml"))?;
    if gitlab.exists() && !folder.is_dir() {
        if !code_lines(gitlab.text()).any(runs_pwlint) {
            let command =
                format!("{} {} --format gitlab --output pwlint-report.json", gate.program(), gate.arguments());
            plan.advice
                .push(format!("Add a GitLab job that runs `{command}`, with that file as its codequality report."));
        }
        return Ok(());
    }

    let is_workflow =
        |path: &Path, kind| kind == EntryKind::File && path.extension().is_some_and(|it| it == "yml" || it == "yaml");
    for path in if folder.is_dir() { Disk.walk(&folder, &is_workflow)? } else { Vec::new() } {
        let draft = Draft::open(path)?;
        if gate.is_reached_by(draft.text()) && code_lines(draft.text()).any(is_pwlint_step) {
            let after = gate.brought_up_to_date(draft.text());
            plan.changes.extend(draft.change_to(after, PURPOSE)?);
            return Ok(());
        }
    }

    let slug = gate.project.subfolder().replace(|character: char| !character.is_ascii_alphanumeric(), "-");
    let name = if slug.is_empty() { "pwlint".to_owned() } else { format!("pwlint-{slug}") };
    let mut path = folder.join(format!("{name}.yml"));
    for number in 2.. {
        if !path.exists() {
            break;
        }
        path = folder.join(format!("{name}-{number}.yml"));
    }
    plan.changes.extend(Draft::open(path)?.change_to(text(gate, top, &name), PURPOSE)?);
    Ok(())
}

/// Passes over lines such as `name: pwlint`, which run nothing.
fn is_pwlint_step(line: &str) -> bool {
    match line.trim_start_matches([' ', '-']).split_once(": ") {
        Some((key, value)) if !key.contains(' ') => key == "run" && runs_pwlint(value),
        _ => runs_pwlint(line),
    }
}

fn text(gate: Gate, top: &Path, name: &str) -> String {
    let project = gate.project;
    let in_folder = |folder: &Path| match relative(folder, top).as_str() {
        "" => String::new(),
        folder => format!("\n        working-directory: {}", json!(folder)),
    };
    let version_file =
        project.upward().flat_map(|it| [it.join(".nvmrc"), it.join(".node-version")]).find(|it| it.is_file());
    let node = match version_file {
        Some(file) => format!("node-version-file: {}", json!(relative(&file, top))),
        None => "node-version: 22".to_owned(),
    };
    let branches = match git::output(top, &["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]) {
        Ok(head) => json!(head.trim_start_matches("origin/")).to_string(),
        Err(_) => "main, master".to_owned(),
    };
    let manager = match project.manager {
        Manager::Npm => "",
        Manager::Bun => "\n      - uses: oven-sh/setup-bun@v2",
        Manager::Pnpm | Manager::YarnClassic | Manager::Yarn => "\n      - run: corepack enable",
    };
    let install = install_command(project);
    let install_folder = in_folder(project.locked_in.as_deref().unwrap_or(&project.root));
    let (program, arguments, lint_folder) = (gate.program(), gate.arguments(), in_folder(&project.root));
    format!(
        "\
name: {name}

on:
  push:
    branches: [{branches}]
  pull_request:

permissions:
  contents: read
  # For the upload to code scanning.
  actions: read
  security-events: write

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          {node}
          package-manager-cache: false{manager}
      - run: {install}{install_folder}
      - name: Lint the Playwright suite
        run: {program} {arguments} --format github --sarif \"$GITHUB_WORKSPACE/pwlint.sarif\"{lint_folder}
      - name: Upload the findings to code scanning
        if: ${{{{ !cancelled() && hashFiles('pwlint.sarif') != '' }}}}
        # A private repository may not have code scanning. The step above is the gate either way.
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: pwlint.sarif
          category: {name}
"
    )
}

/// pwlint needs no install script, and those of other packages are what takes the time.
fn install_command(project: &Project) -> String {
    let install = match (project.manager, project.locked_in.is_some()) {
        (Manager::Yarn, _) => return "yarn install --mode=skip-build".to_owned(),
        (Manager::Npm, true) => "ci",
        (_, true) => "install --frozen-lockfile",
        (_, false) => "install",
    };
    format!("{} {install} --ignore-scripts", project.manager.program())
}
