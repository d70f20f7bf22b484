//! Finds the values in a sentence of a ticket or a plan, and what the author means by each.

mod candidates;
mod clause;
mod cues;
mod described;
mod fields;
mod figures;
mod lists;
mod names;
mod quotations;
mod reader;
mod states;
mod tokens;
mod unquoted;

use std::ops::Range;

use smallvec::SmallVec;

pub use cues::{REQUEST_METHODS, is_click, number_word};
pub use fields::{announces_body, of_body};
pub use names::{announces_names, names};
pub use reader::{Voice, values};
pub use unquoted::{announces_message, whole_message};

use crate::source::Span;
use crate::trace::values::words::has_byte;

pub const NO_BREAK_SPACE: char = '\u{a0}';

/// A run of text without its markup, which knows where each part of it came from. Code keeps its backticks.
#[derive(Clone, Debug, Default)]
pub struct Prose {
    pub text: String,
    /// Where each piece starts in the text, and its place in the file.
    pieces: SmallVec<[(usize, Span); 2]>,
    pub bold: Vec<Range<usize>>,
}

impl Prose {
    pub fn new(text: &str, span: Span) -> Self {
        let mut prose = Self::default();
        prose.push(text, span);
        prose
    }

    /// A no-break space becomes a plain one, which is a byte shorter, so a new piece starts after it.
    pub fn push(&mut self, text: &str, span: Span) {
        if !has_byte(text, NO_BREAK_SPACE as u8) {
            self.pieces.push((self.text.len(), span));
            return self.text.push_str(text);
        }
        let (is_verbatim, mut start) = (text.len() == span.range().len(), span.start);
        for (at, part) in text.split(NO_BREAK_SPACE).enumerate() {
            if at > 0 {
                self.text.push(' ');
            }
            if is_verbatim {
                self.pieces.push((self.text.len(), Span::new(start, start + part.len() as u32)));
                start += (part.len() + NO_BREAK_SPACE.len_utf8()) as u32;
            } else if at == 0 {
                self.pieces.push((self.text.len(), span));
            }
            self.text.push_str(part);
        }
    }

    /// Continues with the next line of a wrapped text.
    pub fn join(&mut self, next: &Prose) {
        self.text.push(' ');
        let shift = self.text.len();
        self.pieces.extend(next.pieces.iter().map(|&(at, span)| (at + shift, span)));
        self.bold.extend(next.bold.iter().map(|range| range.start + shift..range.end + shift));
        self.text.push_str(&next.text);
    }

    /// A part of the text, without the white space around it.
    pub fn slice(&self, range: Range<usize>) -> Prose {
        let part = &self.text[range.clone()];
        let start = range.start + part.len() - part.trim_start().len();
        let end = start + part.trim().len();
        let mut slice = Prose { text: self.text[start..end].to_owned(), ..Prose::default() };
        for index in self.piece_at(start)..self.pieces.len().min(self.piece_at(end) + 1) {
            let from = self.pieces[index].0.max(start);
            let to = self.pieces.get(index + 1).map_or(end, |next| next.0.min(end));
            if from < to {
                slice.pieces.push((from - start, self.span_of(from..to)));
            }
        }
        let bold = self.bold[self.bold.partition_point(|it| it.end <= start)..].iter().take_while(|it| it.start < end);
        slice.bold = bold.map(|it| it.start.max(start) - start..it.end.min(end) - start).collect();
        slice
    }

    pub fn trimmed(self) -> Prose {
        if self.text.trim().len() == self.text.len() { self } else { self.after(0) }
    }

    pub fn after(&self, start: usize) -> Prose {
        self.slice(start..self.text.len())
    }

    pub fn span(&self) -> Span {
        self.span_of(0..self.text.len())
    }

    pub fn span_of(&self, range: Range<usize>) -> Span {
        let locate = |at: usize, index: usize, is_end: bool| {
            let Some(&(start, span)) = self.pieces.get(index) else { return 0 };
            let length = self.pieces.get(index + 1).map_or(self.text.len(), |next| next.0) - start;
            // An entity or an escape is longer in the file, so only its edges are known. A joined line adds a space.
            let is_verbatim = (span.range().len()..=span.range().len() + 1).contains(&length);
            match (is_verbatim, is_end) {
                (true, _) => (span.start + at.saturating_sub(start) as u32).min(span.end),
                (false, true) => span.end,
                (false, false) => span.start,
            }
        };
        let start = locate(range.start, self.piece_at(range.start), false);
        Span::new(start, locate(range.end, self.piece_at(range.end.saturating_sub(1)), true).max(start))
    }

    pub fn is_all_bold(&self) -> bool {
        self.bold.first().is_some_and(|it| it.start == 0 && self.text[it.end..].trim_matches([':', ' ']).is_empty())
    }

    fn piece_at(&self, at: usize) -> usize {
        self.pieces.partition_point(|&(start, _)| start <= at).saturating_sub(1)
    }
}
