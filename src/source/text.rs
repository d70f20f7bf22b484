use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::{Encoding, UTF_8};

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, other: Span) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span::new(self.start, last.end)
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Span::new(range.start as u32, range.end as u32)
    }
}

/// Both numbers start at 1. Columns count UTF-16 units, as editors and SARIF do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// A decoded file. The text has no byte-order mark and keeps its line ends.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    byte_order_mark: Option<&'static Encoding>,
    lossy: bool,
    lines: OnceLock<Lines>,
}

#[derive(Debug)]
struct Lines {
    starts: Vec<u32>,
    /// For each non-ASCII character: its end, and by how much bytes outnumber UTF-16 units up to there.
    surplus: Vec<(u32, u32)>,
}

impl Source {
    pub fn decode(path: PathBuf, bytes: &[u8]) -> Self {
        let (text, _, lossy) = UTF_8.decode(bytes);
        let byte_order_mark = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        Self { path, text: text.into_owned(), byte_order_mark, lossy, lines: OnceLock::new() }
    }

    /// The absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The encoding that the file's byte-order mark names, if it has one.
    pub fn byte_order_mark(&self) -> Option<&'static Encoding> {
        self.byte_order_mark
    }

    /// Whether invalid bytes were replaced, so that the text is not quite the file.
    pub fn is_lossy(&self) -> bool {
        self.lossy
    }

    /// The number, from 1, of the line that holds `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.lines().starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let lines = self.lines();
        let units = |offset: u32| {
            let before = lines.surplus.partition_point(|&(end, _)| end <= offset);
            offset - before.checked_sub(1).map_or(0, |last| lines.surplus[last].1)
        };
        let line = self.line(offset);
        Position { line, column: units(offset) - units(lines.starts[line as usize - 1]) + 1 }
    }

    /// A line without its line end. Empty past the last line.
    pub fn line_span(&self, line: u32) -> Span {
        let start_of = |index: u32| self.lines().starts.get(index as usize).map_or(self.text.len(), |&at| at as usize);
        let start = start_of(line.saturating_sub(1));
        let content = self.text[start..start_of(line)].trim_end_matches(['\n', '\r']);
        (start..start + content.len()).into()
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
            let mut starts = Vec::with_capacity(bytes.len() / 32 + 1);
            starts.extend(std::iter::once(0).chain(ends.map(|at| at as u32 + 1)));
            let (mut surplus, mut total, mut at) = (Vec::new(), 0, 0);
            loop {
                at += Encoding::ascii_valid_up_to(&bytes[at..]);
                let Some(character) = self.text[at..].chars().next() else { break };
                at += character.len_utf8();
                total += (character.len_utf8() - character.len_utf16()) as u32;
                surplus.push((at as u32, total));
            }
            Lines { starts, surplus }
        })
    }
}

/// `str::contains`, several times as fast on a whole file.
pub fn has_word(text: &str, word: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_on_any_line_end() {
        let source = Source::decode("a.ts".into(), "\u{feff}é\r\n😀x\ry".as_bytes());
        let at = |needle: &str| source.position(source.text().find(needle).unwrap() as u32);
        assert_eq!(at("é"), Position { line: 1, column: 1 });
        assert_eq!(at("x"), Position { line: 2, column: 3 });
        assert_eq!(at("y"), Position { line: 3, column: 1 });
        assert_eq!(source.slice(source.line_span(1)), "é");
        assert_eq!(source.slice(source.line_span(9)), "");
    }
}
