//! Statuses, counts and amounts in a sentence.

use super::cues::{self, Cue, cue};
use super::reader::{Reader, Voice};
use super::tokens::Sort;
use crate::trace::values::words::is_foreign;
use crate::trace::values::{Basis, Element, Form, Kind, Stance, Topic, Value};

impl Reader<'_> {
    /// A figure that is a word to the tokeniser: `4xx`, `401/403`, `three`.
    pub(super) fn spelled(&self, index: usize) -> Option<Value> {
        let word = self.word(index);
        match word.as_bytes() {
            &[class @ b'2'..=b'5', b'x', b'x'] => {
                let low = f64::from(class - b'0') * 100.0;
                Some(self.range(index, Kind::Status, low, low + 99.0))
            }
            [b'2'..=b'5', _, _, b'/', ..] => {
                let code = |it: &str| it.parse().ok().filter(|&it| cues::is_http_status(it));
                let codes: Vec<f64> = word.split('/').map(code).collect::<Option<_>>()?;
                let forms = codes.iter().map(|&it| Form::Range(it, it)).collect();
                Some(Value { forms, basis: Basis::Suggested, ..self.status(index, codes[0], codes[0])? })
            }
            _ => self
                .number(index, cues::number_word(word)?)
                .filter(|it| it.element == Element::Count && self.word(index + 1) != "elements"),
        }
    }

    /// Lets `at least 3` stand for all that it allows.
    pub(super) fn open_up(&self, index: usize, value: &mut Value) {
        let [Form::Range(limit, _)] = value.forms[..] else { return };
        let words = [self.word_before(index, 2), self.word_before(index, 1)];
        value.forms[0] = match words {
            ["at", "least"] => Form::Range(limit, f64::INFINITY),
            ["more", "than"] => Form::Range(limit.next_up(), f64::INFINITY),
            _ => return,
        };
        value.shown = format!("{} {}", words.join(" "), value.shown);
    }

    /// Whether a sum is what something costs, wherever in its sentence that is said.
    pub(super) fn is_price(&self, index: usize) -> bool {
        let mut before = (1..5).map(|distance| self.word_before(index, distance));
        self.voice != Voice::Step && before.any(|it| matches!(it, "charges" | "charged" | "costs" | "incurs"))
    }

    /// Whether a figure is in the phrase that sets the scene: `For a loan of $100 the fee is $2`.
    pub(super) fn is_in_opening_phrase(&self, index: usize) -> bool {
        let phrase = (index.saturating_sub(5)..index).rev().take_while(|&at| {
            self.tokens[at].sort == Sort::Word
                && matches!(cue(self.word(at)), Cue::Other | Cue::Filler)
                && !matches!(self.word(at), "is" | "are" | "has" | "costs")
        });
        let opens = |at: usize| match self.stretch(at..at + 1).0 {
            "For" | "With" | "At" | "On" => true,
            word => {
                at + 1 == index && word.starts_with(char::is_uppercase) && word.ends_with("ing") && word != "Shipping"
            }
        };
        self.voice == Voice::Requirement && phrase.last().is_some_and(opens)
    }

    /// Whether a sum is a term of a calculation, or one end of a range.
    pub(super) fn is_operand(&self, index: usize) -> bool {
        let is_figure =
            |at: usize| self.tokens.get(at).is_some_and(|it| matches!(it.sort, Sort::Money(_) | Sort::Number(_)));
        let is_sign = |at: usize| {
            matches!(self.word(at), "+" | "×" | "*" | "x" | "–" | "/")
                || self.word(at) == "to" && (2..5).any(|distance| self.word_before(at, distance) == "range")
        };
        is_sign(index + 1) && is_figure(index + 2) || index >= 2 && is_sign(index - 1) && is_figure(index - 2)
    }

    /// Whether a figure only serves to work another out, or to show a format.
    pub(super) fn is_worked_with(&self, index: usize) -> bool {
        let before = |reach: usize| (1..=reach).map(move |it| self.word_before(index, it));
        let is_sum = |at: Option<usize>| {
            at.and_then(|it| self.tokens.get(it)).is_some_and(|it| matches!(it.sort, Sort::Money(_)))
        };
        // `half of the adult price of €18`, `30% off the price of €18`
        let is_base = self.word_before(index, 1) == "of"
            && before(7).take_while(|it| !matches!(*it, "," | "for" | "total")).any(|it| matches!(it, "half" | "off"));
        // `two decimals: €18.90, €8.51, €0.00`
        let is_next = |from: usize, step: isize| {
            self.word(from.wrapping_add_signed(step)) == "," && is_sum(from.checked_add_signed(2 * step))
        };
        let is_sample = self.voice == Voice::Requirement
            && (is_next(index, 1) || is_next(index, -1))
            && before(16).any(|it| matches!(it, "decimals" | "format" | "formatted"));
        is_sum(Some(index)) && (is_base || is_sample) || !self.outer.is_empty() && self.is_operand(index)
    }

    pub(super) fn status(&self, index: usize, low: f64, high: f64) -> Option<Value> {
        let next = self.word(index + 1);
        let is_counted =
            next.len() > 2 && next.ends_with('s') && next != "status" || cues::is_unit(next) && !next.is_empty();
        let is_announced = (1..5).any(|distance| cues::precedes_status(self.word_before(index, distance)));
        let reach = if matches!(self.word_before(index, 1), "and" | "or") { 16 } else { 4 };
        let is_listed =
            self.found.last().is_some_and(|(before, end)| before.kind == Kind::Status && index - end <= reach);
        let stands_first = index == 0 && self.voice != Voice::Step;
        let is_of_request = || {
            matches!(self.word_before(index, 1), "(" | ">" | "a")
                && cues::REQUEST_METHODS.iter().any(|it| self.prose.text.contains(&format!("{it} /")))
        };
        let is_of_redirect = || (301.0..=308.0).contains(&low) && self.clause.is_arrival;
        let is_remark =
            || self.word_before(index, 2).ends_with("ed") && [self.word_before(index, 1), next] == ["(", ")"];
        let is_status = || {
            is_announced
                || is_remark()
                || is_of_redirect()
                || is_listed
                || stands_first
                || cues::follows_status(next)
                || is_of_request()
        };
        (cues::is_http_status(low) && is_status() && !is_counted).then(|| self.range(index, Kind::Status, low, high))
    }

    pub(super) fn number(&self, index: usize, number: f64) -> Option<Value> {
        let previous = self.word_before(index, 1);
        if matches!(previous, "step" | "steps" | "scenario" | "row" | "page" | "level" | "ac" | "#" | "line" | "rule") {
            return None;
        }
        let value = self.range(index, Kind::Number, number, number);
        let is_noun = |&at: &usize| {
            self.word(at).starts_with(|it: char| it.is_alphabetic() || it == '%')
                && (!ends_noun(self.word(at)) || at == index + 1 && self.is_plural_noun(at))
        };
        let nouns: Vec<&str> = (index + 1..index + 4).take_while(is_noun).map(|at| self.word(at)).collect();
        let is_open = self.word(index + 1) == "or" && matches!(self.word(index + 2), "more" | "fewer" | "less")
            || self.word(index + 1) == "+";
        let is_stated = self.clause.is_display
            || self.voice == Voice::Result
            || matches!(previous, "exactly" | "has" | "have" | "are" | "be" | "is" | "holds")
            || self.predicate_after(index + nouns.len());
        let is_spelled_one = self.tokens[index].sort == Sort::Word && number == 1.0 && previous != "exactly";
        let (element, stance) = match nouns.first() {
            _ if is_open => (Element::Unknown, Stance::Limit),
            // `5, 10 or 25 rows`
            _ if previous == ","
                && matches!(self.word_before(index, 3), "," | ":")
                && matches!(self.tokens[index - 2].sort, Sort::Number(_)) =>
            {
                (Element::Unknown, Stance::Mentioned)
            }
            _ if is_spelled_one || previous == "by" => (Element::Unknown, Stance::Mentioned),
            Some(unit) if cues::is_unit(unit) || number.fract() != 0.0 => (Element::Unknown, Stance::Implied),
            Some(_) if previous == "at" => (Element::Count, Stance::Mentioned),
            Some(_) if is_stated && !matches!(previous, "with" | "for" | "of" | "to" | "the" | "first" | "last") => {
                (Element::Count, Stance::Expected)
            }
            Some(_) => (Element::Count, Stance::Implied),
            None if cue(previous) == Cue::Display || matches!(previous, "is" | "be" | "exactly") => {
                (Element::Unknown, Stance::Expected)
            }
            None if is_stated && matches!(previous, "of" | "to" | "as" | ":" | "=") => {
                (Element::Unknown, Stance::Implied)
            }
            None => (Element::Unknown, Stance::Mentioned),
        };
        let head = nouns.iter().find(|it| it.ends_with('s') || cues::is_unit(it)).or(nouns.last()).unwrap_or(&"");
        let subject = if matches!(*head, "%" | "percent") { Topic::of(&nouns[1..].join(" ")) } else { Topic::of(head) };
        // In `the stock limit is 10 units`, what has that size says more than the unit does.
        let owner =
            (2..5).map(|distance| self.word_before(index, distance)).filter(|_| matches!(previous, "is" | "be"));
        let subject = if subject.is_empty() { subject } else { subject.with(&Topic::of_each(owner)) };
        let shown = match nouns.len() {
            0 => value.shown.clone(),
            count => self.prose.text[self.tokens[index].range.start..self.tokens[index + count].range.end].to_owned(),
        };
        let value = Value { element, stance, shown, subject, ..value };
        // `The 10 latest loans are listed`
        let is_extent = (element, stance) == (Element::Count, Stance::Implied)
            && matches!(previous, "the" | "first" | "last")
            && (self.clause.is_display || self.predicate_after(index + nouns.len()));
        // `creates 50 cards`, `comes with 10 passes`
        let is_made = (element, stance) == (Element::Count, Stance::Implied)
            && (matches!(previous, "creates" | "generates" | "writes")
                || previous == "with" && matches!(self.word_before(index, 2), "comes" | "opens"));
        // `starts at 1`, `drops from 5 to 4`, `Number of loans: 6`
        let is_setting = nouns.is_empty()
            && match [self.word_before(index, 3), self.word_before(index, 2), previous] {
                [_, "starts", "at"] | [_, "defaults", "to"] | ["of", _, ":"] => true,
                ["from", _, "to"] => matches!(
                    self.word_before(index, 4),
                    "drops" | "goes" | "changes" | "increases" | "increments" | "decreases"
                ),
                _ => false,
            };
        // In another language there is no telling a noun from the word after a status or a date.
        if stance == Stance::Expected && !self.is_ascii && is_foreign(self.tokens.iter().take(80).map(|it| it.word)) {
            return Some(Value { basis: Basis::Suggested, ..value });
        }
        Some(if is_extent || is_made || is_setting {
            Value { stance: Stance::Expected, basis: Basis::Suggested, ..value }
        } else {
            value
        })
    }

    /// `3 reports are listed`, as against `3 reports an error`.
    fn is_plural_noun(&self, index: usize) -> bool {
        let is_last = index + 1 == self.tokens.len();
        cue(self.word(index)) == Cue::Display
            && self.word(index).ends_with('s')
            && (is_last || matches!(self.word(index + 1), "." | "," | ";" | "are" | "per" | "in" | "on" | "remain"))
    }

    fn predicate_after(&self, index: usize) -> bool {
        self.predicate(index) == Some(Stance::Expected)
    }

    pub(super) fn range(&self, index: usize, kind: Kind, low: f64, high: f64) -> Value {
        let range = self.tokens[index].range.clone();
        Value::new(kind, vec![Form::Range(low, high)], self.prose.text[range.clone()].to_owned(), self.place(range))
    }
}

#[rustfmt::skip]
fn ends_noun(word: &str) -> bool {
    !matches!(cue(word), Cue::Other | Cue::Action)
        || matches!(word, "is" | "are" | "in" | "of" | "per" | "and" | "or" | "at" | "for" | "by" | "from" | "as" | "each"
            | "that" | "which" | "visible" | "listed" | "again" | "exist" | "but" | "within" | "under" | "into" | "sorted")
}
