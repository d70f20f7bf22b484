//! Walks a statement from left to right, keeping track of what its current clause is for.

use std::ops::Range;
use std::sync::Arc;

use super::candidates::is_page_file;
use super::cues::{self, Cue, cue};
use super::tokens::{Sort, Token, split};
use super::{Prose, fields, names, unquoted};
use crate::finding::Place;
use crate::source::Source;
use crate::trace::values::{Element, Stance, Value};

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

/// What the words so far have made of the current clause.
#[derive(Clone, Copy)]
pub(super) struct Clause {
    pub stance: Stance,
    /// The index of its first token.
    pub start: usize,
    /// Inside a GIVEN or WHEN, where "is shown" states a circumstance.
    pub is_condition: bool,
    pub is_arrival: bool,
    pub is_display: bool,
    negation: Option<Negation>,
}

#[derive(Clone, Copy, PartialEq)]
enum Negation {
    /// It reaches the value only across small words.
    Near,
    /// It is on the clause's verb.
    OfVerb,
}

pub(super) struct Reader<'a> {
    pub prose: &'a Prose,
    pub tokens: &'a [Token<'a>],
    pub voice: Voice,
    pub is_ascii: bool,
    pub clause: Clause,
    source: &'a Arc<Source>,
    /// The clauses that brackets have interrupted.
    outer: Vec<Clause>,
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

impl Clause {
    fn opening(voice: Voice, start: usize) -> Self {
        let stance = if voice == Voice::Step { Stance::Input } else { Stance::Expected };
        Self { stance, start, is_condition: voice == Voice::Step, is_arrival: false, is_display: false, negation: None }
    }
}

impl<'a> Reader<'a> {
    /// Reads what starts at a token, and returns how many tokens that was.
    fn read(&mut self, index: usize) -> usize {
        let token = &self.tokens[index];
        let is_lower_case = self.prose.text.as_bytes().get(token.range.start).is_some_and(u8::is_ascii_lowercase);
        if token.sort == Sort::Mark && cue(token.word) == Cue::Other {
            self.describe(index);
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

    fn mark(&mut self, index: usize) {
        let clause = &mut self.clause;
        match self.tokens[index].word {
            "." if index > 0 && matches!(self.tokens[index - 1].word, "e.g" | "i.e" | "etc" | "z.b" | "vs") => {}
            "?" if self.voice == Voice::Requirement
                && let Some(start) = question(self.tokens, clause.start..index) =>
            {
                *clause = Clause::opening(self.voice, index + 1);
                let asked = self.found.iter_mut().rev().take_while(|it| it.1 >= start).map(|it| &mut it.0);
                asked.filter(|it| it.element != Element::Message).for_each(|it| it.stance = Stance::Mentioned);
            }
            "." | "!" | "?" | ";" | "。" => *clause = Clause::opening(self.voice, index + 1),
            "(" | "（" => self.outer.push(*clause),
            ")" | "）" => *clause = self.outer.pop().unwrap_or(*clause),
            ">" if index > 0 && matches!(self.tokens[index - 1].word, "-" | "=") && self.voice != Voice::Step => {
                *clause = Clause::opening(Voice::Result, index + 1);
            }
            "," | "、" | "—" | ":" => {
                let is_list = self.found.last().is_some_and(|it| it.1 + 1 == index)
                    && self.tokens.get(index + 1).is_some_and(|it| it.is_quotation() || it.word == "or");
                if clause.is_condition && self.voice != Voice::Step {
                    clause.is_condition = false;
                    if !is_list && clause.stance == Stance::Input {
                        *clause = Clause::opening(self.voice, index + 1);
                    }
                } else if !is_list && self.tokens[index].word != ":" {
                    clause.negation = None;
                }
            }
            _ => {}
        }
    }

    /// Lets a word change what the clause is for.
    fn follow(&mut self, index: usize) {
        let (word, previous, next) = (self.word(index), self.word_before(index, 1), self.word(index + 1));
        let (earlier, is_step) = (self.word_before(index, 2), self.voice == Voice::Step);
        let cue = match (cue(word), previous, word, next) {
            (_, "at", "present", _) | (_, "right", "now", _) | (_, _, "used", "to") | (_, "the", "moment", _) => {
                Cue::Today
            }
            (_, "", "zero", "elements") => Cue::Negation,
            (_, "is" | "are" | "be", "given", _) => Cue::Display,
            (_, _, "current", _) if Element::named(next).is_some() || matches!(next, "text" | "wording") => Cue::Today,
            (Cue::Today, "(" | "—" | "but", ..) => Cue::Today,
            (Cue::Today, ..) if self.clause.is_display || word == "currently" && next.ends_with("ed") => Cue::Other,
            (Cue::Demand, _, "then", _)
                if is_step && index > 0 && self.word(0) != "when" && self.word(0) != "given" =>
            {
                Cue::Other
            }
            (_, "" | "and", "check" | "confirm", "that" | "the") if is_step && next == "that" => Cue::Demand,
            (Cue::Action, "the" | "a" | "an" | "each", ..) if !word.ends_with("ing") => Cue::Other,
            (Cue::Demand, "and", "then", _)
                if self.clause.stance == Stance::Input && self.clause.is_condition && next.is_empty() =>
            {
                Cue::Other
            }
            // What a request must have is put in by the test.
            (Cue::Demand, "request" | "requests" | "caller" | "callers", "must" | "should" | "shall", _)
                if matches!(earlier, "" | "the" | "a" | "each" | "every" | "all")
                    && (matches!(next, "have" | "include" | "carry" | "provide")
                        || self.word(index + 2) == "authenticated") =>
            {
                Cue::Requisite
            }
            (_, _, "result" | "results", "in") if matches!(previous, "must" | "should" | "shall" | "will") => {
                Cue::Display
            }
            (Cue::Display, _, "return" | "returns", _) if (2..5).any(|it| self.word(index + it) == "to") => {
                Cue::Arrival
            }
            (Cue::Movement, ..) if self.voice == Voice::Result => Cue::Arrival,
            (Cue::Movement, ..) if index == self.clause.start || cues::is_actor(previous) || is_step => Cue::Action,
            (Cue::Movement, ..) | (Cue::Display, _, "return" | "returns" | "changes", "to") => Cue::Arrival,
            (cue, ..) => cue,
        };
        let is_negated_verb = previous == "not" && matches!(word, "change" | "proceed" | "advance" | "move" | "lead");
        let clause = &mut self.clause;
        let is_aside = matches!(clause.stance, Stance::Mentioned | Stance::Outdated);
        match cue {
            Cue::Condition if !is_aside => {
                // Without a comma, `After "Save" the page shows "Saved"` goes straight on to its result.
                let is_condition = is_step || word == "given" || index > clause.start && clause.is_display;
                *clause = Clause { is_condition, ..Clause::opening(Voice::Step, index) };
                clause.is_condition |= matches!(word, "when" | "if" | "while") && has_comma(&self.tokens[index..]);
            }
            Cue::Requisite if !is_aside => *clause = Clause::opening(Voice::Step, index),
            Cue::Action if !is_aside => (clause.stance, clause.is_display) = (Stance::Input, false),
            Cue::Demand if clause.stance != Stance::Mentioned => {
                let start = clause.start;
                *clause = Clause { negation: clause.negation, ..Clause::opening(Voice::Result, start) };
            }
            Cue::Arrival | Cue::Display => {
                if !is_aside && !clause.is_condition {
                    clause.stance = Stance::Expected;
                }
                clause.is_arrival |= cue == Cue::Arrival;
                clause.is_display = true;
                clause.negation = clause.negation.filter(|&it| it == Negation::Near).map(|_| Negation::OfVerb);
            }
            Cue::Example => clause.stance = Stance::Mentioned,
            Cue::Today => clause.stance = Stance::Outdated,
            Cue::Negation if [previous, word] == ["(", "not"] => clause.negation = Some(Negation::OfVerb),
            Cue::Negation => clause.negation = Some(Negation::Near),
            Cue::Other if matches!(word, "but" | "instead") && next != "of" => {
                clause.negation = None;
                clause.stance = if clause.stance == Stance::Outdated { Stance::Expected } else { clause.stance };
            }
            Cue::Other if is_negated_verb => clause.negation = Some(Negation::OfVerb),
            Cue::Other if word == "and" => clause.negation = None,
            Cue::Other if clause.negation.is_some() && Element::named(word).is_none() && word != "or" => {
                clause.negation = clause.negation.filter(|&it| it == Negation::OfVerb);
            }
            _ => {}
        }
    }

    pub fn stance_so_far(&self) -> Stance {
        match self.clause.stance {
            Stance::Expected if self.clause.negation.is_some() => Stance::Absent,
            stance => stance,
        }
    }

    /// Whether the clause says what comes of something, as `After approval the status is …` does without a verb for it.
    pub fn is_result(&self) -> bool {
        let is_sequel = matches!(self.word(self.clause.start), "after" | "once" | "upon") && !self.clause.is_condition;
        self.stance_so_far() == Stance::Expected || is_sequel && self.clause.stance == Stance::Input
    }

    /// Records a value, or makes it another choice of the one before: `400 or 422`.
    fn add(&mut self, value: Value, first: usize, last: usize) {
        if value.is_blank() {
            return;
        }
        let is_joined = |(before, end): &(Value, usize), start: usize, joiners: &[&str]| {
            let between = &self.tokens[end + 1..start];
            let is_aside =
                |it: &Token| cues::follows_status(it.word) || matches!(it.word, "a" | "an" | "to" | "request");
            before.kind == value.kind
                && between.len() <= 4
                && between.iter().any(|it| joiners.contains(&it.word))
                && between.iter().all(|it| joiners.contains(&it.word) || it.word == "," || is_aside(it))
        };
        let (mut start, mut joiners) = (first, &["or", "/", "または"][..]);
        let mut choices = Vec::new();
        while let Some((before, end)) = self.found.pop_if(|it| choices.len() < 8 && is_joined(it, start, joiners)) {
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

/// Where in these tokens a question opens.
fn question(tokens: &[Token], clause: Range<usize>) -> Option<usize> {
    let asks = |word| matches!(word, "is" | "are" | "does" | "do" | "should" | "can" | "what" | "which" | "shall");
    let opens = |at: usize| at == 0 || tokens[at - 1].sort == Sort::Mark;
    clause.into_iter().find(|&at| opens(at) && asks(tokens[at].word))
}

/// Whether a comma or a "then" closes the condition that starts these tokens.
fn has_comma(tokens: &[Token]) -> bool {
    let sentence = tokens.iter().take(40).take_while(|it| !matches!(it.word, "." | ";"));
    let mut after_verb = sentence.skip_while(|it| !matches!(it.word, "," | "then"));
    after_verb.any(|it| matches!(cue(it.word), Cue::Display | Cue::Demand | Cue::Arrival) || it.word == "is")
}
