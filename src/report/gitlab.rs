//! The `gitlab` format: a Code Quality report.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::json::{put, separator};
use super::{Report, write_each};
use crate::baseline;
use crate::finding::Severity;

pub fn render(report: &Report, stream: &mut dyn Write) -> io::Result<()> {
    // GitLab compares fingerprints between branches, and shows only one of several that are equal.
    let entries = baseline::entries(report.findings);
    let mut seen = FxHashMap::<_, usize>::default();
    let copies: Vec<_> = (report.findings.iter().zip(&entries))
        .map(|(it, entry)| *seen.entry((it.place.source.path(), entry.fault())).and_modify(|n| *n += 1).or_default())
        .collect();

    stream.write_all(b"[")?;
    write_each(stream, report.findings, &report.path_in_repository(), |out, index, finding, paths| {
        let path = paths.of(&finding.place.source);
        let identity = format!("{path} {} {}", entries[index].fault(), copies[index]);
        out.extend(separator(index));
        put(out, r#"{"description":"#, &finding.message);
        put(out, r#","check_name":"#, finding.rule.name);
        put(out, r#","fingerprint":"#, &format!("{:032x}", baseline::digest(identity.as_bytes())));
        put(out, r#","severity":"#, if finding.severity == Severity::Error { "major" } else { "minor" });
        put(out, r#","location":{"path":"#, path);
        put(out, r#","lines":{"begin":"#, &finding.place.start().line);
        put(out, r#","end":"#, &finding.place.end().line);
        out.extend(b"}}}");
    })?;
    stream.write_all(b"\n]\n")
}
