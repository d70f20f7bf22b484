//! The rules of the pass, by what they look at.

mod admissions;
mod approval;
mod broken_link;
mod contradictions;
mod departures;
mod gaps;

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use gaps::UNTRACED_VALUE;

use super::Evidence;
use crate::check::Job;
use crate::finding::{self, Finding, Outcome, Place};
use crate::rules::Rule;
use crate::source::is_within;
use crate::suppress::{self, Pass};

pub static RULES: &[&Rule] = &[
    &contradictions::TEST_CONTRADICTS_TICKET,
    &contradictions::PLAN_CONTRADICTS_TICKET,
    &broken_link::BROKEN_LINK,
    &approval::STALE_APPROVAL,
    &approval::UNAPPROVED_PLAN,
    &gaps::UNASSERTED_REQUIREMENT,
    &gaps::UNCOVERED_CRITERION,
    &departures::TEST_DEPARTS_FROM_PLAN,
    &admissions::ADMITTED_DEVIATION,
    &gaps::UNTRACED_VALUE,
];

struct Findings<'a> {
    job: Job<'a>,
    found: Vec<Finding>,
}

impl Findings<'_> {
    /// `None` where the rule is off.
    fn add(
        &mut self,
        rule: &'static Rule,
        place: &Place,
        message: impl Into<Cow<'static, str>>,
    ) -> Option<&mut Finding> {
        let severity = self.job.config.rules_for(place.source.path()).severity(rule)?;
        self.found.push(Finding::new(rule, severity, place.clone(), message));
        self.found.last_mut()
    }

    fn runs(&self, rule: &Rule, place: &Place) -> bool {
        self.job.config.rules_for(place.source.path()).severity(rule).is_some()
    }
}

/// Whether a file is at or below one of the job's paths.
pub fn is_asked_for(job: Job, path: &Path) -> bool {
    job.paths.iter().any(|named| is_within(path, named))
}

/// Adds to the outcome the findings that concern the job's paths, and the files that were judged.
pub(super) fn report(evidence: &Evidence, outcome: &mut Outcome) {
    let Evidence { job, project, .. } = *evidence;
    let mut findings = Findings { job, found: Vec::new() };
    contradictions::check(evidence, &mut findings);
    departures::check(evidence, &mut findings);
    broken_link::check(evidence, &mut findings);
    approval::check(evidence, &mut findings);
    gaps::check(evidence, &mut findings);
    admissions::check(evidence, &mut findings);

    let mut by_file: FxHashMap<_, Vec<Finding>> = FxHashMap::default();
    for finding in findings.found {
        by_file.entry(finding.place.source.path().as_os_str().to_owned()).or_default().push(finding);
    }
    let tickets = project.library.tickets.iter().filter(|it| !it.is_plan).map(|it| &it.document);
    let documents = tickets.chain(project.library.plans.iter().map(|it| &it.document));
    let specs = project.suite.specs.iter().map(|it| (&it.source, &it.comments));
    outcome.files.extend(documents.clone().map(|it| Arc::clone(it.source())));
    for (source, comments) in documents.map(|it| (it.source(), &it.comments)).chain(specs) {
        let mut found = by_file.remove(source.path().as_os_str()).unwrap_or_default();
        // A declaration in a loop, or a step definition that many scenarios use, is one fault.
        found.sort_by(|left, right| {
            (left.place.span, left.rule.name, &left.message).cmp(&(right.place.span, right.rule.name, &right.message))
        });
        found.dedup_by(|left, right| {
            (left.place.span, left.rule, &left.message) == (right.place.span, right.rule, &right.message)
        });
        suppress::apply(source, comments, &job.config.rules_for(source.path()), Pass::Trace, &mut found);
        outcome.findings.append(&mut found);
    }
    let is_asked = |place: &Place| is_asked_for(job, place.source.path());
    outcome.findings.retain(|it| is_asked(&it.place) || it.related.iter().any(|related| is_asked(&related.place)));
    outcome.files.retain(|it| is_asked_for(job, it.path()));
    outcome.files.sort_by(|left, right| left.path().as_os_str().cmp(right.path().as_os_str()));
    outcome.tests = project.suite.tests.iter().filter(|it| is_asked(&it.place)).count();
    outcome.failures.sort_unstable();
    finding::sort(&mut outcome.findings);
}
