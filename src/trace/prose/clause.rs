//! What the current clause is for: a circumstance, an input, a result or an aside.

use std::ops::Range;

use super::cues::{self, Cue, cue};
use super::reader::{Reader, Voice};
use super::tokens::{Sort, Token};
use crate::trace::values::{Element, Stance};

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
    /// `without`, which reaches across a verb only in `without showing`.
    Lack,
    /// It is on the clause's verb.
    OfVerb,
}

impl Clause {
    pub fn opening(voice: Voice, start: usize) -> Self {
        let stance = if voice == Voice::Step { Stance::Input } else { Stance::Expected };
        Self { stance, start, is_condition: voice == Voice::Step, is_arrival: false, is_display: false, negation: None }
    }
}

impl Reader<'_> {
    /// Lets a punctuation mark end or interrupt the clause.
    pub fn mark(&mut self, index: usize) {
        let clause = &mut self.clause;
        match self.tokens[index].word {
            "." if index > 0 && matches!(self.tokens[index - 1].word, "e.g" | "i.e" | "etc" | "z.b" | "vs") => {}
            "?" if self.voice == Voice::Requirement
                && let Some(start) = question(self.tokens, clause.start..index) =>
            {
                *clause = Clause::opening(self.voice, index + 1);
                let asked = self.found.iter_mut().rev().take_while(|it| it.1 >= start).map(|it| &mut it.0);
                let is_wish = matches!(self.tokens[start].word, "could" | "would");
                asked
                    .filter(|it| is_wish || it.element != Element::Message)
                    .for_each(|it| it.stance = Stance::Mentioned);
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
                } else if !is_list && self.voice != Voice::Step && is_over(clause, self.tokens, index) {
                    *clause = Clause::opening(self.voice, index + 1);
                } else if !is_list && self.tokens[index].word != ":" {
                    clause.negation = None;
                }
            }
            _ => {}
        }
    }

    /// What a word means where it stands.
    fn cue_at(&self, index: usize) -> Cue {
        let (word, previous, next) = (self.word(index), self.word_before(index, 1), self.word(index + 1));
        let (earlier, is_step) = (self.word_before(index, 2), self.voice == Voice::Step);
        match (cue(word), previous, word, next) {
            (_, "at", "present", _) | (_, "right", "now", _) | (_, _, "used", "to") | (_, "the", "moment", _) => {
                Cue::Today
            }
            // `SIN`, `NI` and `Open Sans` are names.
            (Cue::Negation, _, "sin" | "sem" | "sans" | "ni" | "ne" | "pas", _)
                if !self.stretch(index..index + 1).0.starts_with(char::is_lowercase)
                    && (index > 0 || self.is_ascii) =>
            {
                Cue::Other
            }
            (_, "", "zero", "elements") | (_, _, "stop" | "stops", "seeing" | "showing") => Cue::Negation,
            (_, _, "filter" | "sort", "the" | "by") if index == 0 => Cue::Action,
            (_, "is" | "are" | "be", "given", _) => Cue::Display,
            (_, "", "adds", "a" | "an" | "the") if index > 0 && !is_step => Cue::Display,
            (_, _, "current", _) if Element::named(next).is_some() || matches!(next, "text" | "wording") => Cue::Today,
            (_, "the", "old", _)
                if index == self.clause.start + 1
                    && matches!(self.word(index + 2), "shows" | "showed" | "displays" | "says") =>
            {
                Cue::Today
            }
            (Cue::Today, "(" | "—" | "but", ..) => Cue::Today,
            // `a previously used password`, `before today`, `who is currently offline`
            (Cue::Today, "a" | "an" | "before" | "after" | "from" | "until" | "than" | "by" | "for" | "to", ..) => {
                Cue::Other
            }
            (Cue::Today, "is" | "are", ..) if cue(next) == Cue::Other && next.starts_with(char::is_alphabetic) => {
                Cue::Other
            }
            (Cue::Example, "who" | "to" | "can" | "they" | "i", "like", _)
            | (Cue::Example, "in", "such", _)
            | (Cue::Example, "on", "example", _) => Cue::Other,
            (Cue::Other, "i" | "we" | "they" | "you" | "users", "get", _) => Cue::Display,
            (Cue::Today, _, "currently" | "previously", _)
                if next.ends_with("ed") && (word == "currently" || index == 0) =>
            {
                Cue::Other
            }
            (Cue::Today, ..) if self.clause.is_display => Cue::Other,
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
            (_, "must" | "should" | "shall" | "will", "result", "in") => Cue::Display,
            (_, _, "results", "in") if matches!(self.word(index + 2), "a" | "an") => Cue::Display,
            (Cue::Display, _, "return" | "returns", _) if (2..5).any(|it| self.word(index + it) == "to") => {
                Cue::Arrival
            }
            (Cue::Movement, ..) if self.voice == Voice::Result => Cue::Arrival,
            (Cue::Movement, ..) if index == self.clause.start || cues::is_actor(previous) || is_step => Cue::Action,
            (Cue::Movement, ..) | (Cue::Display, _, "return" | "returns" | "changes" | "gets", "to") => Cue::Arrival,
            (cue, ..) => cue,
        }
    }

    /// Lets a word change what the clause is for.
    pub fn follow(&mut self, index: usize) {
        let (word, previous, next) = (self.word(index), self.word_before(index, 1), self.word(index + 1));
        let (cue, is_step) = (self.cue_at(index), self.voice == Voice::Step);
        let is_negated_verb = previous == "not" && matches!(word, "change" | "proceed" | "advance" | "move" | "lead");
        // `A plain 40% off would give €11`
        if word == "would" && matches!(next, "give" | "yield" | "come") {
            let start = self.clause.start;
            self.found.iter_mut().rev().take_while(|it| it.1 >= start).for_each(|it| it.0.stance = Stance::Mentioned);
            self.clause.stance = Stance::Mentioned;
        }
        let tokens = self.tokens;
        // `No row shows …` rules a text out, where `No match shows …` names the case that has it.
        let is_of_none = || {
            let is_part = matches!(word.trim_end_matches('s'), "row" | "cell" | "line" | "tile" | "badge");
            previous == "no" && (is_part || matches!(next, "reads" | "read" | "contains" | "contain"))
                || tokens[index.saturating_sub(5)..index].iter().any(|it| {
                    matches!(
                        it.word,
                        "none" | "nobody" | "ninguna" | "ningún" | "nenhum" | "nenhuma" | "aucun" | "aucune"
                    )
                })
        };
        let clause = &mut self.clause;
        let is_aside = matches!(clause.stance, Stance::Mentioned | Stance::Outdated);
        match cue {
            Cue::Condition if !is_aside => {
                // Without a comma, `After "Save" the page shows "Saved"` goes straight on to its result.
                let is_condition = is_step || word == "given" || index > clause.start && clause.is_display;
                *clause = Clause { is_condition, ..Clause::opening(Voice::Step, index) };
                clause.is_condition |= matches!(word, "when" | "if" | "while") && has_comma(&self.tokens[index..]);
            }
            Cue::Requisite if !is_aside => {
                *clause = Clause { is_condition: false, ..Clause::opening(Voice::Step, index) }
            }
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
                let reaches = |it: &Negation| *it == Negation::Near || *it == Negation::Lack && word.ends_with("ing");
                clause.negation = clause.negation.filter(reaches).map(|_| Negation::OfVerb);
            }
            Cue::Example => clause.stance = Stance::Mentioned,
            Cue::Today => clause.stance = Stance::Outdated,
            Cue::Negation if word == "not" && matches!(previous, "(" | "," | "—" | "–") => {
                clause.negation = Some(Negation::OfVerb)
            }
            Cue::Negation if word == "without" => clause.negation = Some(Negation::Lack),
            Cue::Negation => clause.negation = Some(Negation::Near),
            Cue::Other if matches!(word, "but" | "instead") && next != "of" => {
                clause.negation = None;
                clause.stance = if clause.stance == Stance::Outdated { Stance::Expected } else { clause.stance };
            }
            // `None of the archived loans show …`
            Cue::Other if clause.negation.is_some() && is_of_none() => {}
            Cue::Other if previous == "without" && matches!(word, "being" | "getting") => {
                clause.negation = Some(Negation::Near)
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
}

/// Whether the comma at `index` closes a circumstance, or an example that the sentence goes on from.
fn is_over(clause: &Clause, tokens: &[Token], index: usize) -> bool {
    let next = tokens.get(index + 1).map_or(Cue::Other, |it| cue(it.word));
    tokens[index].word == ","
        && match clause.stance {
            Stance::Input => match tokens[clause.start].word {
                "after" | "once" | "upon" => true,
                // What follows the last comma is the result, whatever its verb.
                "when" | "if" => {
                    tokens[index + 1..].iter().take(40).take_while(|it| it.word != ".").all(|it| it.word != ",")
                }
                _ => false,
            },
            Stance::Mentioned => {
                index > 0
                    && tokens[index - 1].is_quotation()
                    && matches!(next, Cue::Display | Cue::Arrival | Cue::Demand)
            }
            _ => false,
        }
}

/// Where in these tokens a question opens.
fn question(tokens: &[Token], clause: Range<usize>) -> Option<usize> {
    let asks = |word| {
        matches!(word, "is" | "are" | "does" | "do" | "should" | "can" | "could" | "would" | "what" | "which" | "shall")
    };
    let opens = |at: usize| at == 0 || tokens[at - 1].sort == Sort::Mark;
    clause.into_iter().find(|&at| opens(at) && asks(tokens[at].word))
}

/// Whether a comma or a "then" closes the condition that starts these tokens.
fn has_comma(tokens: &[Token]) -> bool {
    let sentence = tokens.iter().take(40).take_while(|it| !matches!(it.word, "." | ";"));
    let mut after_verb = sentence.skip_while(|it| !matches!(it.word, "," | "then"));
    after_verb.any(|it| matches!(cue(it.word), Cue::Display | Cue::Demand | Cue::Arrival) || it.word == "is")
}
