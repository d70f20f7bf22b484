//! Plans that nobody has signed off as they stand.

use super::Findings;
use crate::report::plural;
use crate::rules::{Check, Level, Rule, rule};
use crate::source::relative;
use crate::trace::Evidence;
use crate::trace::approvals::Standing;

pub static STALE_APPROVAL: Rule = rule! {
    name: "stale-approval",
    summary: "Have a plan approved again after it or its criteria change.",
    default: Level::Error,
    check: Check::Trace,
};

pub static UNAPPROVED_PLAN: Rule = rule! {
    name: "unapproved-plan",
    summary: "Have a plan approved before writing its tests.",
    default: Level::Error,
    check: Check::Trace,
};

/// How many changed criteria a finding names.
const MAX_NAMED: usize = 5;

pub(super) fn check(evidence: &Evidence, findings: &mut Findings) {
    let project = evidence.project;
    for (at, (plan, standing)) in project.library.plans.iter().zip(&evidence.standings).enumerate() {
        let (place, tests) = (&plan.document.place, &evidence.coverage.plans[at]);
        let remedy = || {
            format!(
                "A person should review it, then run `pwlint trace --approve {}`",
                relative(plan.document.path(), evidence.job.folder)
            )
        };
        match standing {
            Standing::Unapproved if !tests.is_empty() => {
                let message = format!(
                    "This plan has {}, but nobody has signed it off. {}.",
                    plural(tests.len(), "test"),
                    remedy()
                );
                if let Some(finding) = findings.add(&UNAPPROVED_PLAN, place, message) {
                    finding.relate(project.suite.tests[tests[0].0].place.clone(), "a test of this plan");
                }
            }
            Standing::Stale { is_plan_changed, criteria } => {
                let mut changed: Vec<&str> = is_plan_changed.then_some("the plan").into_iter().collect();
                changed.extend(criteria.iter().take(MAX_NAMED).map(|it| it.0.as_str()));
                changed.extend((criteria.len() > MAX_NAMED).then_some("more"));
                let message = format!(
                    "This plan was approved, but since then there are changes in {}. {}.",
                    changed.join(", "),
                    remedy()
                );
                let Some(finding) = findings.add(&STALE_APPROVAL, place, message) else { continue };
                for part in criteria.iter().filter_map(|it| it.1).take(MAX_NAMED) {
                    finding.relate(project.criterion(part).place.clone(), "changed or added since the approval");
                }
            }
            _ => {}
        }
    }
}
