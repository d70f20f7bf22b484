//! The `concise` format: `path:line:column: severity rule: message`, which editors and terminals turn into links.

use super::{Pieces, Report, printable, severity_name};
use crate::source::Position;

pub fn render(report: &Report) -> Pieces {
    report.each(report.folder, |out, _, finding, paths| {
        let Position { line, column } = finding.place.start();
        let path = printable(paths.of(&finding.place.source));
        let (severity, message) = (severity_name(finding.severity), printable(&finding.message));
        out.extend(format!("{path}:{line}:{column}: {severity} {}: {message}\n", finding.rule.name).as_bytes());
    })
}
