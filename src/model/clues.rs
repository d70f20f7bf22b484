//! Texts by which a file can be ruled out, unparsed, as the home of a piece of code's twin.

use crate::source::{Source, Span};

/// The longest string literals of the code.
#[derive(Clone, Copy, Default)]
pub struct Clues([Span; 3]);

impl Clues {
    pub(super) fn offer(&mut self, literal: Span) {
        let length = |span: Span| span.end - span.start;
        let shortest = self.0.iter_mut().min_by_key(|span| length(**span));
        if let Some(shortest) = shortest.filter(|shortest| length(**shortest) < length(literal)) {
            *shortest = literal;
        }
    }

    /// What the same literals hold however they are quoted. If there is none, any file may hold a twin.
    pub fn words(self, source: &Source) -> Vec<&str> {
        let is_plain = |character: char| character.is_ascii_alphanumeric() || " -_.:#=".contains(character);
        let literals = self.0.into_iter().map(|span| source.slice(span)).filter(|code| !code.contains('\\'));
        let runs = literals.filter_map(|code| code.split(|it| !is_plain(it)).max_by_key(|run| run.len()));
        runs.filter(|run| !run.is_empty()).collect()
    }
}
