//! The `github` format: workflow commands, which GitHub Actions shows as annotations.

use std::io::{self, Write};

use super::text::is_command;
use super::{Report, severity_name, write_each};

pub fn render(report: &Report, stream: &mut dyn Write) -> io::Result<()> {
    write_each(stream, report.findings, &report.path_in_repository(), |out, _, finding, paths| {
        let (start, end) = (finding.place.start(), finding.place.end());
        let file = escape(paths.of(&finding.place.source), true);
        // GitHub takes columns only for an annotation within one line.
        let columns = (start.line == end.line).then(|| format!(",col={},endColumn={}", start.column, end.column));
        let mut message = finding.message.to_string();
        for related in &finding.related {
            let (path, line) = (paths.of(&related.place.source), related.place.start().line);
            message += &format!("\n{path}:{line}: {}", related.message);
        }
        let command = format!(
            "::{} file={file},line={},endLine={}{},title={}::{}\n",
            severity_name(finding.severity),
            start.line,
            end.line,
            columns.unwrap_or_default(),
            finding.rule.name,
            escape(&message, false)
        );
        out.extend(command.as_bytes());
    })
}

fn escape(text: &str, is_property: bool) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '%' => escaped += "%25",
            '\r' => escaped += "%0D",
            '\n' => escaped += "%0A",
            ':' if is_property => escaped += "%3A",
            ',' if is_property => escaped += "%2C",
            _ if is_command(character) => escaped.extend(character.escape_default()),
            _ => escaped.push(character),
        }
    }
    escaped
}
