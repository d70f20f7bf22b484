//! SARIF 2.1.0, as GitHub code scanning reads it.

mod line_hash;

use std::io::{self, Write};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::json::{put, separator};
use super::{Paths, Report, catalogue, severity_name, write_each};
use crate::finding::{Finding, Place};
use crate::rules::Rule;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub rejects a whole upload that has more results than this.
const MAX_RESULTS: usize = 25_000;
/// GitHub keeps no more locations of one result.
const MAX_RELATED: usize = 99;
const MAX_DESCRIPTION: usize = 1024;
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// What a log of this report leaves out, if anything.
pub fn omission(report: &Report) -> Option<String> {
    let total = report.findings.len();
    (total > MAX_RESULTS).then(|| {
        format!("The SARIF log holds {MAX_RESULTS} of {total} findings, errors first, as GitHub accepts no more.")
    })
}

pub fn render(report: &Report, stream: &mut dyn Write) -> io::Result<()> {
    let findings = report.foremost(MAX_RESULTS);
    let line_hashes = line_hash::of(&findings);
    let notice = |level, text: &String| json!({ "level": level, "message": { "text": plain(text) } });
    let notices = report.failures.iter().map(|failure| notice("error", failure));
    let notices: Vec<_> = notices.chain(omission(report).map(|text| notice("warning", &text))).collect();
    let invocation =
        json!({ "executionSuccessful": report.failures.is_empty(), "toolExecutionNotifications": notices });
    let rules: Vec<_> = report.rules.iter().map(|rule| describe(rule)).collect();
    let driver = json!({ "name": "pwlint", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules });
    let bases = json!({ "%SRCROOT%": { "description": { "text": "The root of the repository." } } });

    let mut head = Vec::new();
    put(&mut head, r#"{"$schema":"#, SCHEMA);
    put(&mut head, r#","version":"2.1.0","runs":[{"tool":{"driver":"#, &driver);
    put(&mut head, r#"},"columnKind":"utf16CodeUnits","originalUriBaseIds":"#, &bases);
    put(&mut head, r#","invocations":["#, &invocation);
    put(&mut head, r#"],"properties":{"baselined":"#, &report.baseline.baselined);
    head.extend(br#"},"results":["#);

    let path = report.path_in_repository();
    let uri = |file: &Path| utf8_percent_encode(&path(file), ENCODED).to_string();
    stream.write_all(&head)?;
    write_each(stream, &findings, &uri, |out, index, finding, paths| {
        out.extend(separator(index));
        put(out, r#"{"ruleId":"#, finding.rule.name);
        if let Some(index) = report.rules.iter().position(|rule| *rule == finding.rule) {
            put(out, r#","ruleIndex":"#, &index);
        }
        put(out, r#","level":"#, severity_name(finding.severity));
        write_message_and_places(out, finding, paths);
        put(out, r#","partialFingerprints":{"primaryLocationLineHash":"#, &line_hashes[index]);
        out.extend(b"}}");
    })?;
    stream.write_all(b"\n]}]}\n")
}

fn describe(rule: &Rule) -> Value {
    let why = rule.page.lines().skip(1).skip_while(|line| line.is_empty()).take_while(|line| !line.is_empty());
    let why: String = why.collect::<Vec<_>>().join(" ").chars().take(MAX_DESCRIPTION).collect();
    let level = Some(catalogue::default_level(rule)).filter(|level| *level != "off").unwrap_or("error");
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": why },
        "help": { "text": rule.page, "markdown": rule.page },
        "defaultConfiguration": { "level": level },
    })
}

fn write_message_and_places(out: &mut Vec<u8>, finding: &Finding, paths: &mut Paths) {
    let mut seen = FxHashSet::default();
    let distinct = finding.related.iter().filter(|it| seen.insert((it.place.source.path(), it.place.span)));
    let trail: Vec<_> = distinct.take(MAX_RELATED).collect();

    // GitHub shows a related place only where the message links to it.
    let mut message = plain(&finding.message);
    for (id, related) in (1..).zip(&trail) {
        message += &format!("\n[{}]({id})", without_placeholders(&without_links(&related.message)));
    }
    put(out, r#","message":{"text":"#, &message);
    out.extend(br#"},"locations":[{"#);
    write_place(out, &finding.place, paths);
    out.extend(b"}]");
    for (id, related) in (1..).zip(&trail) {
        put(out, if id == 1 { r#","relatedLocations":[{"id":"# } else { r#",{"id":"# }, &id);
        put(out, r#","message":{"text":"#, &plain(&related.message));
        out.extend(b"},");
        write_place(out, &related.place, paths);
        out.extend(if id == trail.len() { &b"}]"[..] } else { b"}" });
    }
}

fn write_place(out: &mut Vec<u8>, place: &Place, paths: &mut Paths) {
    let (start, end) = (place.start(), place.end());
    put(out, r#""physicalLocation":{"artifactLocation":{"uri":"#, paths.of(&place.source));
    put(out, r#","uriBaseId":"%SRCROOT%"},"region":{"startLine":"#, &start.line);
    put(out, r#","startColumn":"#, &start.column);
    put(out, r#","endLine":"#, &end.line);
    put(out, r#","endColumn":"#, &end.column);
    out.extend(b"}}");
}

/// Text in which a viewer finds neither a placeholder nor a link. Brackets that form no link, as in selectors, stay.
fn plain(text: &str) -> String {
    if text.contains("](") { without_placeholders(&without_links(text)) } else { without_placeholders(text) }
}

fn without_placeholders(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

fn without_links(text: &str) -> String {
    text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]")
}
