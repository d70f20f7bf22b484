//! What identifies a finding when its line has moved and its code has been reformatted.
//!
//! Baselines store these values. Whatever changes them needs a new version of the file.

use rayon::prelude::*;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::tokens::{self, Kind, Token};
use crate::facts::is_source;
use crate::finding::Finding;
use crate::source::{Source, Span};

/// How many tokens count on either side of a finding's start.
const REACH: usize = 48;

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
    left.place.source.path().as_os_str() == right.place.source.path().as_os_str()
}

/// The entry of each finding. The findings are sorted by path.
pub fn entries(findings: &[Finding]) -> Vec<Entry> {
    let of_file = |findings: &[Finding]| {
        let file = Scanned::new(&findings[0].place.source);
        findings.iter().map(|finding| file.entry(finding.rule.name, finding.place.span)).collect::<Vec<_>>()
    };
    findings.par_chunk_by(share_a_file).flat_map_iter(of_file).collect()
}

/// The first 128 bits of the SHA-256 of `bytes`.
pub fn digest(bytes: &[u8]) -> u128 {
    Sha256::digest(bytes).iter().take(16).fold(0, |value, &byte| value << 8 | u128::from(byte))
}

struct Scanned<'a> {
    source: &'a Source,
    tokens: Vec<Token>,
    /// The indices of the tokens that name a test, a step or a function.
    landmarks: Vec<usize>,
}

impl<'a> Scanned<'a> {
    fn new(source: &'a Source) -> Self {
        let scan = if is_source(source.path()) { tokens::of_code } else { tokens::of_prose };
        let tokens = scan(source.text());
        let mut file = Self { source, tokens, landmarks: Vec::new() };
        file.landmarks = (1..file.tokens.len()).filter(|&at| file.is_landmark(at)).collect();
        file
    }

    fn kind(&self, at: usize) -> Option<Kind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    fn text(&self, at: usize) -> &[u8] {
        self.tokens.get(at).map_or(&[], |token| &self.source.text().as_bytes()[token.span.range()])
    }

    fn is_landmark(&self, at: usize) -> bool {
        match self.tokens[at].kind {
            Kind::Word => matches!(self.text(at - 1), b"async" | b"function" | b"get"),
            Kind::Text if self.text(at - 1) == b"(" && self.text(at + 1) == b"," => {
                let is_test = at >= 2 && matches!(self.text(at - 2), b"test" | b"it");
                is_test || matches!(self.text(at + 2), b"async" | b"(" | b"function")
            }
            _ => false,
        }
    }

    fn entry(&self, rule: &str, span: Span) -> Entry {
        let span = if span.start == span.end { self.source.line_span(self.source.line(span.start)) } else { span };
        let first = self.tokens.partition_point(|token| token.span.end <= span.start);
        let end = self.tokens.partition_point(|token| token.span.start < span.end).max(first);
        // A method's name says little alone, so its receiver and its arguments count too.
        let start = self.chain_start(first);
        let code = self.hash((start..first).chain(self.head(first, self.arguments_end(end))));

        let landmark = self.landmarks[..self.landmarks.partition_point(|&at| at <= first)].last().copied();
        let callee = if start >= 2 && self.text(start - 1) == b"(" { self.chain_start(start - 2) } else { start };
        let surroundings = self.hash(landmark.into_iter().chain(callee..start));
        Entry(format!("{rule} {:012x} {:04x}", code >> 80, surroundings >> 112))
    }

    /// Where the member chain that leads to this token starts: `page` for `first` in `page.locator('a').first()`.
    fn chain_start(&self, token: usize) -> usize {
        let (mut start, mut depth, mut counted) = (token, 0_usize, 0);
        while start > 0 && counted < REACH && token - start < REACH * 8 {
            let (before, here) = (self.tokens[start - 1].kind, self.kind(start));
            let is_suffix = matches!(here, Some(Kind::Mark(b'.' | b'?' | b'!'))) || start < token && self.opens(start);
            match before {
                Kind::Mark(b')' | b']') if depth > 0 || is_suffix => depth += 1,
                Kind::Mark(b'(' | b'[') if depth > 0 => depth -= 1,
                _ if depth > 0 => {}
                Kind::Mark(b'.') => {}
                Kind::Mark(b'?' | b'!') if here == Some(Kind::Mark(b'.')) => {}
                Kind::Word | Kind::Text if is_suffix => {}
                _ => break,
            }
            start -= 1;
            counted += usize::from(self.counts(start));
        }
        start
    }

    fn opens(&self, at: usize) -> bool {
        matches!(self.kind(at), Some(Kind::Mark(b'(' | b'[')))
    }

    /// The end of the argument list that starts at this token, if one does.
    fn arguments_end(&self, start: usize) -> usize {
        if start == 0 || self.kind(start - 1) != Some(Kind::Word) || self.text(start) != b"(" {
            return start;
        }
        let mut depth = 0;
        let limit = self.tokens.len().min(start + REACH * 8);
        let is_last = |&at: &usize| {
            depth += i32::from(self.text(at) == b"(") - i32::from(self.text(at) == b")");
            depth == 0
        };
        (start..limit).find(is_last).unwrap_or(limit)
    }

    /// The tokens before the first function in a range, so that editing a test's body keeps the test's entry.
    fn head(&self, start: usize, end: usize) -> impl Iterator<Item = usize> {
        let starts_function = |at: usize| {
            let is_arrow = self.text(at) == b"=" && self.text(at + 1) == b">";
            is_arrow || matches!(self.text(at), b"async" | b"function")
        };
        (start..end)
            .take_while(move |&at| at == start || !starts_function(at))
            .filter(|&at| self.counts(at))
            .take(REACH)
    }

    /// Formatters add and remove these marks.
    fn counts(&self, at: usize) -> bool {
        !matches!(self.tokens[at].kind, Kind::Mark(b',' | b';' | b'(' | b')'))
    }

    fn hash(&self, tokens: impl Iterator<Item = usize>) -> u128 {
        let mut normal = Vec::new();
        for at in tokens.filter(|&at| self.counts(at)) {
            let is_quoting = |byte: &&u8| matches!(byte, b'\'' | b'"' | b'`' | b'\\' | b'\r');
            // The lines of a template are indented along with the code around it.
            for line in self.text(at).split(|&byte| byte == b'\n') {
                normal.extend(line.trim_ascii().iter().filter(|byte| !is_quoting(byte)));
            }
            normal.push(0);
        }
        digest(&normal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The entry of a finding at the text between `«` and `»`.
    fn entry(name: &str, marked: &str) -> Entry {
        let span = marked.find('«').unwrap()..marked.find('»').unwrap() - '«'.len_utf8();
        let source = Source::decode(name.into(), marked.replace(['«', '»'], "").as_bytes());
        Scanned::new(&source).entry("rule", span.into())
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
            let start = random.usize(..=text.len());
            let entry = Scanned::new(&source).entry("rule", (start..random.usize(start..=text.len())).into());
            assert!(Entry::try_from(entry.0).is_ok(), "{text}");
        }
    }
}
