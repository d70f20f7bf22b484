//! The `concise` format: `path:line:column: severity rule: message`, which editors and terminals turn into links.

use std::io::{self, Write};

use super::{Report, printable, severity_name, write_each};
use crate::finding::Finding;
use crate::source::{Position, relative};

pub fn render(report: &Report, stream: &mut dyn Write) -> io::Result<()> {
    write_each(stream, report.findings, &|file| relative(file, report.folder), |out, _, finding, paths| {
        out.extend(line(finding, paths.of(&finding.place.source)).as_bytes());
        out.push(b'\n');
    })
}

pub fn line(finding: &Finding, path: &str) -> String {
    let Position { line, column } = finding.place.start();
    let (severity, message) = (severity_name(finding.severity), printable(&finding.message));
    format!("{}:{line}:{column}: {severity} {}: {message}", printable(path), finding.rule.name)
}
