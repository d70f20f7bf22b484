//! The `json` format, with one finding on each line. It is written directly, as it can hold 100,000 findings.

use std::io::{self, Write};

use serde::Serialize;

use super::{Paths, Report, severity_name, write_each};
use crate::finding::{Finding, Place, Severity};
use crate::source::relative;

pub fn render(report: &Report, stream: &mut dyn Write) -> io::Result<()> {
    stream.write_all(br#"{"findings":["#)?;
    write_each(stream, report.findings, &|file| relative(file, report.folder), |out, index, finding, paths| {
        out.extend(separator(index));
        write_finding(out, finding, paths);
    })?;

    let mut out = b"\n]".to_vec();
    put(&mut out, r#","summary":{"files":"#, &report.files);
    put(&mut out, r#","tests":"#, &report.tests);
    put(&mut out, r#","errors":"#, &report.count(Severity::Error));
    put(&mut out, r#","warnings":"#, &report.count(Severity::Warning));
    put(&mut out, r#","baselined":"#, &report.baseline.baselined);
    put(&mut out, r#","baselineFixed":"#, &report.baseline.fixed.len());
    for (name, count) in &report.extras.counts {
        put(&mut out, &format!(r#","{name}":"#), count);
    }
    put(&mut out, r#","failures":"#, report.failures);
    out.push(b'}');
    if report.extras.statistics {
        put(&mut out, ",\n\"statistics\":", &super::statistics::Statistics::of(report));
    }
    for (name, json) in &report.extras.fields {
        out.extend(format!(",\n\"{name}\":").bytes());
        out.extend(json);
    }
    out.extend(b"}\n");
    stream.write_all(&out)
}

fn write_finding(out: &mut Vec<u8>, finding: &Finding, paths: &mut Paths) {
    for part in [r#"{"rule":""#, finding.rule.name, r#"","severity":""#, severity_name(finding.severity)] {
        out.extend_from_slice(part.as_bytes());
    }
    write_place(out, r#"","message":"#, &finding.message, &finding.place, paths);
    let end = finding.place.end();
    put(out, r#","endLine":"#, &end.line);
    put(out, r#","endColumn":"#, &end.column);
    if let Some(fix) = &finding.fix {
        put(out, r#","fix":"#, if fix.safe { "safe" } else { "unsafe" });
    }
    out.extend(br#","related":["#);
    for (index, related) in finding.related.iter().enumerate() {
        let opening = if index == 0 { r#"{"message":"# } else { r#",{"message":"# };
        write_place(out, opening, &related.message, &related.place, paths);
        out.push(b'}');
    }
    out.extend(b"]}");
}

fn write_place(out: &mut Vec<u8>, opening: &str, message: &str, place: &Place, paths: &mut Paths) {
    let start = place.start();
    put_text(out, opening, message);
    put_text(out, r#","path":"#, paths.of(&place.source));
    put(out, r#","line":"#, &start.line);
    put(out, r#","column":"#, &start.column);
}

/// What goes before an array's element, to give each its own line.
pub(super) fn separator(index: usize) -> &'static [u8] {
    if index == 0 { b"\n" } else { b",\n" }
}

/// Appends JSON syntax as it is, then a value.
pub(super) fn put(out: &mut Vec<u8>, syntax: &str, value: &(impl Serialize + ?Sized)) {
    out.extend_from_slice(syntax.as_bytes());
    serde_json::to_writer(out, value).expect("plain data can be written to memory");
}

/// The same for a string. Most need no escapes, and a test without branches finds that out a word at a time.
fn put_text(out: &mut Vec<u8>, syntax: &str, text: &str) {
    let needs_escape = |byte: u8| u8::from(byte < b' ') | u8::from(byte == b'"') | u8::from(byte == b'\\');
    if text.bytes().fold(0, |any, byte| any | needs_escape(byte)) != 0 {
        return put(out, syntax, text);
    }
    [syntax, "\"", text, "\""].iter().for_each(|part| out.extend_from_slice(part.as_bytes()));
}
