use rustc_hash::FxHashMap;

use super::{Findings, is_asked_for};
use crate::finding::{Place, Severity};
use crate::rules::{Check, Level, Rule, rule};
use crate::source::relative;
use crate::trace::Evidence;
use crate::trace::links::Missing;

pub static BROKEN_LINK: Rule = rule! {
    name: "broken-link",
    summary: "Name only plans, tickets and criteria that exist.",
    default: Level::Error,
    check: Check::Trace,
};

/// How many more places with the same fault a finding points at.
const MAX_RELATED: usize = 10;
const MAX_IDS: usize = 12;

pub(super) fn check(evidence: &Evidence, findings: &mut Findings) {
    let Evidence { job, project, .. } = *evidence;
    let mut by_cause: FxHashMap<&Missing, Vec<&Place>> = FxHashMap::default();
    project.links.broken.iter().for_each(|(missing, place)| by_cause.entry(missing).or_default().push(place));
    let has_tickets = project.library.tickets.iter().any(|it| !it.is_plan);
    for (missing, mut places) in by_cause {
        places.dedup_by_key(|it| (it.source.path(), it.span));
        places.sort_by_key(|it| !(is_asked_for(job, it.source.path()) && findings.runs(&BROKEN_LINK, it)));
        let message = match missing {
            Missing::File(written, None) => format!(
                "`{written}` does not exist, so nothing is compared with it. Correct the path, or restore the file."
            ),
            Missing::File(written, Some(moved)) => {
                format!(
                    "`{written}` does not exist, but `{}` does. Correct the path.",
                    relative(moved, &job.config.root)
                )
            }
            Missing::Ticket(key) => {
                let advice = if has_tickets {
                    "Correct the key, or fetch it with"
                } else {
                    "The project holds no tickets yet: run"
                };
                format!(
                    "There is no ticket {0}, so nothing is compared with it. {advice} `pwlint sync {0}`.",
                    key.written
                )
            }
            Missing::Criterion(id, ticket) => {
                let ticket = &project.library.tickets[*ticket];
                let mut ids: Vec<&str> =
                    ticket.criteria.iter().filter_map(|it| Some(&*it.id.as_ref()?.written)).take(MAX_IDS).collect();
                ids.dedup();
                let known = if ids.is_empty() { String::new() } else { format!(" ({})", ids.join(", ")) };
                format!(
                    "{} has no criterion {}, so this covers nothing. Name one that it has{known}.",
                    ticket.name(),
                    id.written
                )
            }
        };
        let Some(finding) = findings.add(&BROKEN_LINK, places[0], message) else { continue };
        match missing {
            Missing::Ticket(_) if !has_tickets => finding.severity = Severity::Warning,
            Missing::Criterion(_, ticket) => {
                finding.relate(project.library.tickets[*ticket].document.place.clone(), "the ticket");
            }
            _ => {}
        }
        for &place in places.iter().skip(1).take(MAX_RELATED) {
            finding.relate(place.clone(), "also named here");
        }
    }
}
