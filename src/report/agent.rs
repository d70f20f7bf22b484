//! Terse feedback for a coding agent.

use std::path::Path;

use super::{Report, concise, plural, printable};
use crate::source::relative;

/// Claude Code cuts a hook's output at 10,000 characters.
const MAX_BYTES: usize = 8000;
const MAX_LINE_BYTES: usize = 1000;
const MAX_FINDINGS: usize = 20;
const TRAIL: usize = 3;

/// Errors come first. Paths are as seen from the agent's `folder`.
pub fn render(report: &Report, folder: &Path) -> String {
    let mut findings = report.foremost(MAX_FINDINGS);
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let mut text = format!("pwlint has {}:\n", plural(report.findings.len(), "finding"));
    let mut shown = 0;
    for finding in findings {
        let trail = finding.related.iter().take(TRAIL).map(|related| {
            let (path, line) = (relative(related.place.source.path(), folder), related.place.start().line);
            format!("  {}", printable(&format!("{path}:{line}: {}", related.message)))
        });
        let lines = [concise::line(finding, &relative(finding.place.source.path(), folder))].into_iter().chain(trail);
        let lines: String = lines.map(|it| format!("{}\n", &it[..it.floor_char_boundary(MAX_LINE_BYTES)])).collect();
        if text.len() + lines.len() > MAX_BYTES {
            break;
        }
        text += &lines;
        shown += 1;
    }
    if let more @ 1.. = report.findings.len() - shown {
        text += &format!("And {more} more, which follow once these are mended.\n");
    }
    text + "Mend the cause instead of suppressing it. `pwlint explain RULE` gives examples.\n"
}
