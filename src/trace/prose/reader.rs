//! Walks a statement from left to right, and collects its values.

use std::ops::Range;
use std::sync::Arc;

use super::candidates::is_page_file;
use super::clause::Clause;
use super::cues::{self, Cue, cue};
use super::tokens::{Sort, Token, split};
use super::{Prose, fields, names, unquoted};
use crate::finding::Place;
use crate::source::Source;
use crate::trace::values::{Element, Kind, Stance, Value};

/// How many values are joined as choices of one.
const MAX_CHOICES: usize = 16;

/// What a statement is for, going by its place in the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Voice {
    /// A sentence of a criterion, which may hold both circumstances and results.
    Requirement,
    /// A THEN or an expected result.
    Result,
    /// A GIVEN, a WHEN or a step.
    Step,
    /// Background, which demands nothing.
    Aside,
}

pub(super) struct Reader<'a> {
    pub prose: &'a Prose,
    pub tokens: &'a [Token<'a>],
    pub voice: Voice,
    pub is_ascii: bool,
    pub clause: Clause,
    source: &'a Arc<Source>,
    /// The clauses that brackets have interrupted.
    pub outer: Vec<Clause>,
    /// Each value, with the index of its last token.
    pub found: Vec<(Value, usize)>,
    /// The values whose tokens are read as any others are, such as pages and states, and the token after the last list.
    pub names: Vec<Value>,
    pub named_until: usize,
}

pub fn values(prose: &Prose, voice: Voice, source: &Arc<Source>) -> Vec<Value> {
    let lower = prose.text.to_ascii_lowercase();
    let tokens = split(prose, &lower);
    let clause = Clause::opening(voice, 0);
    let mut reader = Reader {
        prose,
        tokens: &tokens,
        voice,
        is_ascii: lower.is_ascii(),
        clause,
        source,
        outer: Vec::new(),
        found: Vec::new(),
        names: Vec::new(),
        named_until: 0,
    };
    let mut index = 0;
    while index < tokens.len() {
        index += reader.read(index);
    }
    // These are kept for the whole run, so they take no more room than they need.
    let mut values = Vec::with_capacity(reader.found.len() + reader.names.len());
    values.extend(reader.found.into_iter().map(|(value, _)| value).chain(reader.names));
    if voice == Voice::Aside {
        let demands = values.iter_mut().filter(|it| it.stance != Stance::Outdated);
        demands.for_each(|it| it.stance = Stance::Mentioned);
    }
    values
}

impl<'a> Reader<'a> {
    /// Reads what starts at a token, and returns how many tokens that was.
    fn read(&mut self, index: usize) -> usize {
        let token = &self.tokens[index];
        let is_lower_case = self.prose.text.as_bytes().get(token.range.start).is_some_and(u8::is_ascii_lowercase);
        if token.sort == Sort::Mark && cue(token.word) == Cue::Other {
            self.describe(index);
            self.names.extend(self.state_after(index));
            self.mark(index);
            return 1;
        }
        let may_be_value = || {
            matches!(token.word, "true" | "false")
                || cues::number_word(token.word).is_some()
                || is_page_file(token.word)
        };
        if token.sort == Sort::Word && is_lower_case && !may_be_value() {
            self.describe(index);
            self.follow(index);
            self.names.extend(self.state_after(index));
            return 1;
        }
        if !is_lower_case
            && matches!(token.sort, Sort::Word | Sort::Number(_))
            && let Some(element) = unquoted::announced(&self.tokens[..index])
            && let Some((range, count)) = unquoted::extent(&self.prose.text, &self.tokens[index..], element)
            && (count > 2 || !matches!(self.word_before(index, 1), "confirmation" | "error" | "notice" | "warning"))
        {
            let text = &self.prose.text[range.clone()];
            let value = Value::text(&unquoted::with_gaps(text), text, self.place(range));
            self.add(Value { element, stance: self.stance_so_far(), ..value }, index, index + count - 1);
            return count;
        }
        if let Some((count, basis)) = unquoted::control_name(&self.prose.text, self.tokens, index) {
            let last = index + count - 1;
            self.add(Value { basis, ..self.control(index, last) }, index, last);
            return count;
        }
        if self.stance_so_far() == Stance::Expected
            && index >= self.named_until
            && let Some((ranges, element, count)) = names::listed(&self.prose.text, self.tokens, index)
        {
            let items: Vec<_> = ranges.into_iter().map(|it| (&self.prose.text[it.clone()], self.place(it))).collect();
            self.names.append(&mut names::names(&items, element));
            self.named_until = index + count;
        }
        match self.value(index) {
            Some(value) => {
                if token.sort == Sort::Code && self.stance_so_far() == Stance::Expected {
                    let fields = fields::of_body(self.prose, token.range.clone(), self.source);
                    self.names.extend(fields.into_iter().filter(|it| it.forms != value.forms));
                }
                self.add(value, index, index);
            }
            None => self.follow(index),
        }
        1
    }

    /// Records a value, or makes it another choice of the one before: `400 or 422`.
    fn add(&mut self, value: Value, first: usize, last: usize) {
        if value.is_blank() {
            return;
        }
        let is_joined = |(before, end): &(Value, usize), start: usize, joiners: &[&str]| {
            // A remark in brackets may follow each choice.
            let between = match &self.tokens[end + 1..start] {
                [open, rest @ ..] if matches!(open.word, "(" | "（") && rest.len() < 8 => {
                    rest.splitn(2, |it| matches!(it.word, ")" | "）")).nth(1).unwrap_or(rest)
                }
                all => all,
            };
            let is_aside = |it: &Token| match it.word {
                "a" | "an" | "to" | "request" => true,
                "the" => value.kind != Kind::Text || between.len() > 2,
                "home" | "page" if value.kind == Kind::Url => true,
                word if value.kind == Kind::Text && Element::named(word).is_some() => true,
                word => cues::follows_status(word),
            };
            before.kind == value.kind
                && before.forms.len() < MAX_CHOICES
                && between.len() <= 4
                && between.iter().any(|it| joiners.contains(&it.word))
                && between.iter().all(|it| joiners.contains(&it.word) || it.word == "," || is_aside(it))
        };
        let (mut start, mut joiners) = (first, &["or", "/", "または"][..]);
        let mut choices = Vec::new();
        while let Some((before, end)) =
            self.found.pop_if(|it| choices.len() < MAX_CHOICES && is_joined(it, start, joiners))
        {
            (start, joiners) = (end, &[","]);
            choices.push(before);
        }
        let merged = choices.into_iter().fold(value, |later, mut earlier| {
            earlier.or(later);
            earlier
        });
        self.found.push((merged, last));
    }

    pub fn word(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |it| it.word)
    }

    pub fn word_before(&self, index: usize, distance: usize) -> &'a str {
        index.checked_sub(distance).map_or("", |at| self.word(at))
    }

    /// The text of some tokens, and where it is in the prose.
    pub fn stretch(&self, tokens: Range<usize>) -> (&'a str, Range<usize>) {
        let range = self.tokens[tokens.start].range.start..self.tokens[tokens.end - 1].range.end;
        (&self.prose.text[range.clone()], range)
    }

    pub fn place(&self, range: Range<usize>) -> Place {
        Place::new(self.source, self.prose.span_of(range))
    }
}
