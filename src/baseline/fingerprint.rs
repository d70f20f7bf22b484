//! What identifies a finding when its line has moved and its code has been reformatted.
//!
//! Baselines store these values. Whatever changes them needs a new version of the file.

use rayon::prelude::*;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::extent::{Code, Extent};
use crate::facts::is_source;
use crate::finding::Finding;
use crate::source::{Source, Span};

const MAX_WORDS: usize = 64;
const MAX_TOKEN_BYTES: usize = 4096;

/// `RULE CODE SURROUNDINGS`: the rule, a hash of the faulty code, and a hash that only tells equal faults apart.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Entry(String);

impl TryFrom<String> for Entry {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let is_hash = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        let hashes = text.split_once(' ').and_then(|(_, hashes)| hashes.split_once(' '));
        match hashes {
            Some((code, surroundings)) if is_hash(code) && is_hash(surroundings) => Ok(Self(text)),
            _ => Err(format!("`{text}` is no entry")),
        }
    }
}

impl Entry {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn rule(&self) -> &str {
        self.0.split_once(' ').map_or("", |(rule, _)| rule)
    }

    /// The rule and the code, without the surroundings.
    pub fn fault(&self) -> &str {
        self.0.rsplit_once(' ').map_or("", |(fault, _)| fault)
    }
}

pub fn share_a_file(left: &Finding, right: &Finding) -> bool {
    left.place.is_beside(&right.place)
}

/// The entry of each finding. The findings are sorted by path.
pub fn entries(findings: &[Finding]) -> Vec<Entry> {
    let of_file = |findings: &[Finding]| {
        let source = &findings[0].place.source;
        let code = is_source(source.path()).then(|| Code::new(source.text()));
        findings.iter().map(|it| entry(it.rule.name, source, code.as_ref(), it.place.span)).collect::<Vec<_>>()
    };
    findings.par_chunk_by(share_a_file).flat_map_iter(of_file).collect()
}

/// The first 128 bits of the SHA-256 of `bytes`.
pub fn digest(bytes: &[u8]) -> u128 {
    Sha256::digest(bytes).iter().take(16).fold(0, |value, &byte| value << 8 | u128::from(byte))
}

fn entry(rule: &str, source: &Source, code: Option<&Code>, span: Span) -> Entry {
    // Of a document or a comment only the words count: its markup and wrapping are a formatter's to change.
    let words = || {
        let span = if span.start == span.end { source.line_span(source.line(span.start)) } else { span };
        let words = source.slice(span).split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        Extent { fault: words.take(MAX_WORDS).map(str::as_bytes).collect(), surroundings: Vec::new() }
    };
    let Extent { fault, surroundings } = code.and_then(|code| code.extent(span.start)).unwrap_or_else(words);
    Entry(format!("{rule} {:012x} {:04x}", hash(&fault) >> 80, hash(&surroundings) >> 112))
}

fn hash(tokens: &[&[u8]]) -> u128 {
    let mut normal = Vec::with_capacity(256);
    for token in tokens {
        let is_quoting = |byte: &&u8| matches!(byte, b'\'' | b'"' | b'`' | b'\\');
        // The lines of a template are indented along with the code around it.
        for line in token[..token.len().min(MAX_TOKEN_BYTES)].split(|&byte| byte == b'\n') {
            normal.extend(line.trim_ascii().iter().filter(|byte| !is_quoting(byte)));
        }
        normal.push(0);
    }
    digest(&normal)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The entry of a finding at the text between `«` and `»`.
    fn entry(name: &str, marked: &str) -> Entry {
        let span = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        let source = Source::decode(name.into(), marked.replace(['«', '»'], "").as_bytes());
        super::entry("rule", &source, is_source(source.path()).then(|| Code::new(source.text())).as_ref(), span.into())
    }

    #[test]
    fn reformatting_keeps_an_entry() {
        for (before, after) in [
            (r#"page.locator(«'//a[@id="x"]'»);"#, "// it's\r\npage.locator(\r\n  «\"//a[@id=\\\"x\\\"]\"»,\r\n)"),
            (
                "go(); row.filter({ 'a': x => x }).«first»();",
                "go()\nrow\n  // why\n  .filter({\n a: (x) => x,\n })\n  .«first»()",
            ),
            ("a = /['/]/; b.c(`x${d({})}`).«nth»(1)", "a = /[\"/]/\nb.c(`x${ d({ }) }`).«nth»(\n1,\n);"),
            ("«test.skip»('a', async () => { one(); });", "«test.skip»(\"a\", async ({ page }) => { two(); });"),
            ("«expect(a).toBe(`${b} c`)»; go();", "«expect(»\na,\n).toBe(`${b} c`)\ngo()"),
            ("test.fixme(«'a'», async () => {});", "«test.fixme(»\n'a',\n{ tag: '@b' },\nasync () => {},\n)"),
            ("// «test('a')»\ngo();", "/* «test(\"a\")» */ stop();"),
            ("go(); «page.waitForTimeout(5)»;", "stop()\n«page\n.waitForTimeout(5)»\nmore()"),
        ] {
            assert_eq!(entry("a.ts", before), entry("a.ts", after), "{before}");
        }
        assert_eq!(entry("a.md", "* «Shows *Loan\n  saved*»"), entry("a.md", "Intro\n\n- «Shows _Loan saved_»"));
    }

    #[test]
    fn other_code_is_another_fault() {
        for (before, after) in [
            ("page.locator(«'.a .b'»)", "page.locator(«'.a.b'»)"),
            ("rows.«first»()", "cells.«first»()"),
            ("page.getByText('a')?.«first»()", "page.getByText('b')?.«first»()"),
            ("«expect(»\na).toBe(1)", "«expect(»\na).toBe(2)"),
            ("find(«'//' + `${a}/b`»)", "find(«'//' + `${a}/c`»)"),
            ("rows.«nth»(1)", "rows.«nth»(2)"),
            ("«test.skip»('a', () => {})", "«test.skip»('b', () => {})"),
        ] {
            assert_ne!(entry("a.ts", before).fault(), entry("a.ts", after).fault(), "{before}");
        }
    }

    #[test]
    fn stored_entries_stay_valid() {
        // The code is the SHA-256 of `rows\0.\0nth\02\0`, and the surroundings that of `opens\0`.
        let stored = "rule 2671402165b3 1d63";
        assert_eq!(entry("a.ts", "test('opens', () => { rows.«nth»(2); });").as_str(), stored);
    }

    #[test]
    fn any_text_can_be_scanned() {
        let pieces = ["'", "\"", "`", "${", "}", "{", "/", "/*", "*/", "\\", "é", "a", ".", "(", ")", "\n", "[", "=>"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let source = Source::decode("a.ts".into(), text.as_bytes());
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let entry = super::entry("rule", &source, Some(&Code::new(&text)), (start..text.len()).into());
            assert!(Entry::try_from(entry.0).is_ok(), "{text}");
        }
    }
}
