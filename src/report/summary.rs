//! The closing lines: a count for each rule, and the totals.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anstyle::{AnsiColor, Style};

use super::{Report, plural, printable, severity_name};
use crate::finding::Severity;

pub(super) fn style(severity: Severity) -> Style {
    match severity {
        Severity::Error => AnsiColor::Red.on_default().bold(),
        Severity::Warning => AnsiColor::Yellow.on_default().bold(),
    }
}

pub fn by_rule(report: &Report) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for finding in report.findings {
        *counts.entry((finding.rule.name, finding.severity)).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&((_, severity), count)| Reverse((severity, count)));
    let width = report.findings.len().to_string().len() + 2;
    let row = |((rule, severity), count)| {
        let (style, severity) = (style(severity), severity_name(severity));
        format!("{count:>width$}  {style}{severity:<7}{style:#}  {rule}\n")
    };
    counts.into_iter().map(row).collect()
}

pub fn render(report: &Report) -> String {
    let mut text: String = report.extras.notes.iter().map(|note| format!("{}\n", printable(note))).collect();
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
    let (style, verdict) = match (errors, warnings) {
        (0, 0) if !report.failures.is_empty() => (style(Severity::Error), "No verdict".into()),
        (0, 0) if report.files == 0 => return text + "No Playwright files to check.\n",
        (0, 0) => (AnsiColor::Green.on_default().bold(), "No findings".into()),
        (0, _) => (style(Severity::Warning), plural(warnings, "warning")),
        (_, 0) => (style(Severity::Error), plural(errors, "error")),
        _ => (style(Severity::Error), format!("{} and {}", plural(errors, "error"), plural(warnings, "warning"))),
    };
    let (files, tests) = (plural(report.files, "file"), plural(report.tests, "test"));
    text += &format!("{style}{verdict}{style:#} in {files} with {tests}.\n");
    text
}
