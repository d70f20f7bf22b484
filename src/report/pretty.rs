//! The `pretty` format.

use anstyle::Style;

use super::{Report, excerpt, plural, printable, severity_name, summary};
use crate::finding::Finding;

/// How many findings are shown in full.
const SHOWN: usize = 20;
/// How many steps of one finding's trail are shown.
const TRAIL: usize = 5;

pub fn render(report: &Report) -> String {
    if report.extras.statistics && !report.findings.is_empty() {
        return super::statistics::render(report) + &summary::render(report);
    }
    let shown = report.foremost(SHOWN);
    let mut text: String = shown.iter().map(|finding| one(finding, report)).collect();
    if let hidden @ 1.. = report.findings.len() - shown.len() {
        text += &format!(
            "{} not shown. See all with `--format concise`, or fewer with a path or `--only RULE`.\n\n",
            plural(hidden, "more finding")
        );
    }
    if !report.findings.is_empty() {
        text += &summary::by_rule(report);
        text += "\n`pwlint explain RULE` says why a rule exists and what to write instead.\n";
    }
    text + &summary::render(report)
}

fn one(finding: &Finding, report: &Report) -> String {
    let (style, bold) = (summary::style(finding.severity), Style::new().bold());
    let (severity, rule) = (severity_name(finding.severity), finding.rule.name);
    let mut text = format!("{style}{severity}{style:#} {bold}{rule}{bold:#}: {}\n", printable(&finding.message));
    text += &excerpt::render(&finding.place, None, report.folder);
    for related in finding.related.iter().take(TRAIL) {
        text += &excerpt::render(&related.place, Some(&related.message), report.folder);
    }
    if let more @ 1.. = finding.related.len().saturating_sub(TRAIL) {
        text += &format!("    and {}, which `--format json` lists\n", plural(more, "more place"));
    }
    text + "\n"
}
