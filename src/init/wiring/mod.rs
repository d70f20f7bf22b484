//! Drafting the files that run pwlint: scripts, the commit hook, CI and the coding agent's hook.

mod agent;
mod commit;
mod scripts;
mod shell;
mod workflow;

pub use commit::Activation;

use super::Plan;
use super::survey::{Hooks, Project};
use crate::source::{normalize, relative};
use shell::{LINE_ENDS, code_lines, is_comment, names_folder, runs_trace};

#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub project: &'a Project,
    pub traces: bool,
}

impl Gate<'_> {
    pub fn wire(self, agent: bool, plan: &mut Plan) -> anyhow::Result<()> {
        let top = self.project.repository.as_deref();
        let hooks = top.map(|top| Hooks::of(self.project, top)).transpose()?;
        scripts::wire(self, hooks.as_ref(), plan)?;
        if let Some((top, hooks)) = top.zip(hooks) {
            commit::wire(self, top, &hooks, plan)?;
            workflow::wire(self, top, plan)?;
        } else {
            plan.advice.push("For the commit hook and CI, run `git init`, then `pwlint init` again.".into());
        }
        if agent {
            agent::wire(self, plan)?;
        }
        plan.advice.extend(self.installation_advice());
        Ok(())
    }

    /// What follows the program's name.
    fn arguments(self) -> &'static str {
        if self.traces { "check --trace" } else { "check" }
    }

    /// How a shell in the project's root starts pwlint. `npx` is slow, and downloads what it does not find.
    fn program(self) -> String {
        match self.project.holder("pwlint") {
            Some(holder) => relative(&holder.join("node_modules/.bin/pwlint"), &self.project.root),
            None if self.project.dependency("pwlint").is_some() => "yarn pwlint".to_owned(),
            None => "pwlint".to_owned(),
        }
    }

    /// Commands that run pwlint already, with the provenance pass added if it has become due.
    fn brought_up_to_date(self, commands: &str) -> String {
        let is_due = self.traces && !self.own_lines(commands).any(runs_trace);
        let update = |line: &str| {
            if is_due && self.owns(line) {
                line.replace("pwlint check", "pwlint check --trace")
            } else {
                line.to_owned()
            }
        };
        commands.split_inclusive(LINE_ENDS).map(update).collect()
    }

    /// The lines of a script or a workflow, without comments and the hook lines of other packages.
    fn own_lines(self, text: &str) -> impl Iterator<Item = &str> {
        code_lines(text).filter(move |line| self.owns(line))
    }

    fn owns(self, line: &str) -> bool {
        !is_comment(line) && (!line.starts_with("(cd ") || names_folder(line, &self.project.subfolder()))
    }

    /// Whether a script or a workflow, which starts at the repository's top, gets to this package.
    fn is_reached_by(self, text: &str) -> bool {
        match self.project.subfolder().as_str() {
            "" => !text.contains("category: pwlint-"),
            subfolder => code_lines(text).any(|line| names_folder(line, subfolder)),
        }
    }

    /// The gate holds only where pwlint arrives with the other packages.
    fn installation_advice(self) -> Option<String> {
        self.project.manifest()?;
        let Some((folder, range)) = self.project.dependency("pwlint") else {
            return Some(
                "pwlint is not in package.json, so other clones and CI lack it. Install its npm package.".into(),
            );
        };
        let tarball = normalize(&folder.join(range.strip_prefix("file:")?));
        (!tarball.starts_with(self.project.repository.as_ref()?)).then(|| {
            "pwlint was installed from outside the repository, where other clones and CI cannot find it. \
             Commit its tarballs and install those."
                .to_owned()
        })
    }
}
