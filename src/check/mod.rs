//! The one entry point of `check` and `list`: from paths to findings.

mod affected;
mod compare;
mod list;
mod scan;
mod unreadable;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub use affected::affected;
pub use list::{ListedTest, list};
pub use scan::{Remains, Scan, Scanned};
pub use unreadable::{SYNTAX_ERROR, TOO_COMPLEX};

use crate::config::{Config, RuleSet};
use crate::finding::{self, Outcome};
use crate::model::Model;
use crate::rules::{Check, Context, Rule, Verdicts};
use crate::source::Files;
use crate::suppress::{self, Pass};

pub static RULES: &[&Rule] = &[&SYNTAX_ERROR, &TOO_COMPLEX];

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub files: &'a dyn Files,
    pub config: &'a Config,
    /// The working folder.
    pub folder: &'a Path,
    /// Absolute paths of existing files and folders. Those that are ignored or are no source are passed over.
    pub paths: &'a [PathBuf],
}

struct Checked {
    file: Remains,
    rules: Arc<RuleSet>,
    verdicts: Verdicts,
}

pub fn run(job: Job) -> anyhow::Result<Outcome> {
    let scan = Scan::new(job);
    let sources = scan.sources(job.paths)?;
    let mut outcome = Outcome::default();
    let mut checked = Vec::new();
    for (file, (rules, verdicts, tests)) in
        analysed(scan.analyse(&sources, |model| judge(model, job.config)), &mut outcome)
    {
        outcome.tests += tests;
        checked.push(Checked { file, rules, verdicts });
    }
    compare::compare(job, &scan, &sources, &mut checked)?;

    checked.par_iter_mut().for_each(|Checked { file, rules, verdicts }| {
        let findings = &mut verdicts.findings;
        // A declaration in a loop, or a selector with several forms, is one fault.
        findings.sort_by_key(|finding| (finding.place.span, finding.rule.name, std::cmp::Reverse(finding.severity)));
        findings.dedup_by_key(|finding| (finding.place.span, finding.rule.name));
        suppress::apply(&file.source, &file.comments, rules, Pass::Check, findings);
    });
    outcome.findings.reserve(checked.iter().map(|file| file.verdicts.findings.len()).sum());
    for Checked { verdicts, .. } in checked {
        outcome.findings.extend(verdicts.findings);
        outcome.failures.extend(verdicts.failures);
    }
    finding::sort(&mut outcome.findings);
    outcome.failures.sort_unstable();
    outcome.failures.dedup();
    Ok(outcome)
}

fn judge(model: &Model, config: &Config) -> (Arc<RuleSet>, Verdicts, usize) {
    let (rules, mut verdicts) = (config.rules_for(model.file.path()), Verdicts::default());
    for &active in &rules.active {
        if let Check::File(check) | Check::Suite { mark: check, .. } = active.0.check {
            check(model, &mut Context::new(config, &rules, active, &mut verdicts));
        }
    }
    compare::deduplicate(&mut verdicts.marks);
    verdicts.findings.shrink_to_fit();
    (rules, verdicts, model.tests().count())
}

/// The results of the files that could be analysed. What there is to say of the others goes into `outcome`.
pub fn analysed<T>(scanned: Vec<Scanned<T>>, outcome: &mut Outcome) -> Vec<(Remains, T)> {
    let mut results = Vec::with_capacity(scanned.len());
    for file in scanned {
        match file {
            Scanned::Analysed(file, result) => {
                outcome.files.push(Arc::clone(&file.source));
                results.push((file, result));
            }
            Scanned::Unreadable(finding) => {
                outcome.files.push(Arc::clone(&finding.place.source));
                outcome.findings.push(finding);
            }
            Scanned::Failed(reason) => outcome.failures.push(reason),
        }
    }
    results
}
