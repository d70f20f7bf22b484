//! The closing lines: a count for each rule, and the totals.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use anstyle::{AnsiColor, Style};

use super::{Report, plural, printable, severity_name};
use crate::baseline::Tally;
use crate::finding::Severity;
use crate::source::relative;

const GOOD: Style = AnsiColor::Green.on_default().bold();
/// How many files with fixed entries are named.
const FIXED_SHOWN: usize = 5;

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
    text += &fixed(report);
    text += &fixable(report);
    let (errors, warnings) = (report.count(Severity::Error), report.count(Severity::Warning));
    let (style, verdict) = match (errors, warnings) {
        (0, 0) if !report.failures.is_empty() => (style(Severity::Error), "No verdict".into()),
        (0, 0) if report.files == 0 => return text + "No Playwright files to check.\n",
        (0, 0) if report.baseline.baselined > 0 => (GOOD, "No new findings".into()),
        (0, 0) => (GOOD, "No findings".into()),
        (0, _) => (style(Severity::Warning), plural(warnings, "warning")),
        (_, 0) => (style(Severity::Error), plural(errors, "error")),
        _ => (style(Severity::Error), format!("{} and {}", plural(errors, "error"), plural(warnings, "warning"))),
    };
    let (files, tests) = (plural(report.files, "file"), plural(report.tests, "test"));
    text += &format!("{style}{verdict}{style:#} in {files} with {tests}.");
    if report.baseline.baselined > 0 {
        text += &format!(" The baseline hides {}.", plural(report.baseline.baselined, "finding"));
    }
    text + "\n"
}

/// What `--fix` would mend.
fn fixable(report: &Report) -> String {
    let count = |safe| report.findings.iter().filter_map(|it| it.fix.as_ref()).filter(|fix| fix.safe == safe).count();
    match (count(true), count(false)) {
        (0, 0) => String::new(),
        (safe, 0) => format!("`--fix` can mend {}.\n", plural(safe, "finding")),
        (0, others) => format!("`--fix --unsafe` can mend {}.\n", plural(others, "finding")),
        (safe, others) => {
            format!("`--fix` can mend {}, and `--fix --unsafe` {others} more.\n", plural(safe, "finding"))
        }
    }
}

/// What `--prune-baseline` would change.
fn fixed(report: &Report) -> String {
    let Tally { fixed, moved, .. } = report.baseline;
    let mut text = String::new();
    if *moved > 0 {
        text += &format!("The baseline has {} under an old name. ", plural(*moved, "file"));
        text += "`--prune-baseline` records the new one.\n";
    }
    if !fixed.is_empty() {
        text += &format!("{GOOD}Fixed{GOOD:#} {} of the baseline. ", plural(fixed.len(), "finding"));
        text += "Run with `--prune-baseline`, so that they cannot come back.\n";
    }
    let mut files = fixed.chunk_by(|left, right| left.0 == right.0);
    for file in files.by_ref().take(FIXED_SHOWN) {
        let rules = Vec::from_iter(BTreeSet::from_iter(file.iter().map(|(_, rule)| *rule)));
        text += &format!("  {}: {}\n", printable(&relative(&file[0].0, report.folder)), rules.join(", "));
    }
    if let more @ 1.. = files.count() {
        text += &format!("  and {}\n", plural(more, "more file"));
    }
    text
}
