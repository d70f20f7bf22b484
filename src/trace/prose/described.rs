//! What a sentence describes without giving it: `the cart page`, `the basket is empty`, `shows name, date and total`.

use std::ops::Range;

use super::cues::{Cue, cue};
use super::names::plural;
use super::reader::{Reader, Voice};
use super::tokens::Sort;
use crate::trace::values::{Basis, Element, Form, Kind, Topic, Value};

const MAX_WORDS: usize = 3;
const MAX_ITEMS: usize = 12;

impl Reader<'_> {
    /// Records what the word or the mark at `index` is the sign of.
    pub(super) fn describe(&mut self, index: usize) {
        if !self.is_result() {
            return;
        }
        match self.word(index) {
            "to" | "on" if self.clause.is_arrival => self.names.extend(self.page_after(index)),
            "or" if self.clause.is_arrival => self.other_page(index),
            "page" | "screen" if self.voice == Voice::Result => self.names.extend(self.page_before(index)),
            "empty" | "cleared" | "emptied" | "clear" | "clears" | "empties" => self.names.extend(self.emptied(index)),
            "no" => self.names.extend(self.no_things(index)),
            "," | "/" if index >= self.named_until => self.list(index),
            _ => {}
        }
    }

    /// `is taken to the cart page`, `is redirected to log in`
    fn page_after(&self, index: usize) -> Option<Value> {
        let start = index + 1 + usize::from(is_article(self.word(index + 1)));
        let is_page = |at: usize| matches!(self.word(at), "page" | "screen");
        let is_end = |&at: &usize| {
            at >= self.tokens.len()
                || is_page(at)
                || matches!(self.word(at), "." | "," | ";" | "and" | "or" | "first" | "with" | "again" | "afterward")
        };
        let end = (start + 1..=start + MAX_WORDS).find(is_end).filter(|_| start < self.tokens.len())?;
        // Mail is "sent to the admin", and money "returned to the account".
        let is_led = self.word(index) == "to"
            && end - start < MAX_WORDS
            && matches!(
                self.word_before(index, 1),
                "redirected" | "redirects" | "navigated" | "taken" | "return" | "returns"
            );
        (is_led || is_page(end)).then(|| self.page(start..end))?
    }

    /// `The cart page loads`
    fn page_before(&self, index: usize) -> Option<Value> {
        let verb = (index + 1..index + 4).map(|at| self.word(at)).find(|it| !matches!(*it, "is" | "should" | "be"));
        verb.filter(|it| matches!(*it, "loads" | "opens" | "appears" | "displayed" | "shown" | "loaded"))?;
        let opens = |at: usize| at == 0 || self.tokens[at - 1].sort == Sort::Mark || is_article(self.word(at - 1));
        self.page((index.saturating_sub(MAX_WORDS)..index).rfind(|&at| opens(at))?..index)
    }

    /// Makes `or the login page` another choice of the place before it.
    fn other_page(&mut self, index: usize) {
        let Some(other) = self.page_after(index) else { return };
        let earlier = self.found.last_mut().map(|it| &mut it.0).into_iter().chain(self.names.last_mut());
        if let Some(earlier) = earlier.filter(|it| it.is_destination()).max_by_key(|it| it.place.span) {
            earlier.or(other);
        }
    }

    fn page(&self, words: Range<usize>) -> Option<Value> {
        let is_name = |at: usize| {
            self.tokens[at].sort == Sort::Word
                && self.word(at).is_ascii()
                && !self.word(at).contains('.')
                && !is_vague(self.word(at))
        };
        let (text, range) =
            self.stretch(Some(words).filter(|it| it.clone().all(is_name) && !is_article(self.word(it.start)))?);
        let name = Value::text(text, text, self.place(range));
        Some(Value { kind: Kind::Page, shown: format!("the {text} page"), basis: Basis::Described, ..name })
    }

    /// `the basket is empty`, `clears the basket`, `leaves the basket empty`
    fn emptied(&self, index: usize) -> Option<Value> {
        let is_link = |at: usize| matches!(self.word(at), "is" | "are" | "be" | "becomes" | "should" | "must" | "now");
        let noun = match self.word_before(index, 1) {
            // That the user can clear a list does not say that it is empty.
            "can" | "to" | "may" => return None,
            _ if is_article(self.word(index + 1)) && !self.word(index).ends_with("ed") => index + 2,
            _ if self.word(index) == "clear" => return None,
            _ if self.word_before(index, 3) == "leaves" => index - 1,
            _ => (index.saturating_sub(3)..index).rfind(|&at| !is_link(at)).filter(|&at| at + 1 < index)?,
        };
        let is_text = Element::named(self.word(noun)).is_some()
            || matches!(self.word(noun), "form" | "name" | "code" | "box" | "search" | "filter" | "filters");
        self.none_of(noun, format!("an empty {}", self.word(noun)), index).filter(|_| !is_text)
    }

    /// `lists no loans`
    fn no_things(&self, index: usize) -> Option<Value> {
        let noun = self.word(index + 1);
        // A table with no rows still has its head, and `no loans older than a year` leaves the others.
        let is_plural =
            noun.ends_with('s') && !noun.ends_with("ss") && noun != "rows" && Element::named(noun).is_none();
        let is_plural =
            is_plural && matches!(self.word(index + 2), "" | "." | "," | ";" | "are" | "remain" | "left" | "should");
        self.none_of(index + 1, format!("no {noun}"), index)
            .filter(|_| is_plural && (self.clause.is_display || self.voice == Voice::Result))
    }

    fn none_of(&self, noun: usize, shown: String, at: usize) -> Option<Value> {
        let subject = Some(Topic::of_normal(self.word(noun))).filter(|it| !it.is_empty())?;
        let value =
            Value::new(Kind::Number, vec![Form::Range(0.0, 0.0)], shown, self.place(self.stretch(at..at + 1).1));
        Some(Value { element: Element::Count, basis: Basis::Described, subject, ..value })
    }

    /// Takes the list of three or more short names whose first separator is at `index`.
    fn list(&mut self, index: usize) {
        let is_plain = |at: usize| {
            self.tokens.get(at).is_some_and(|it| it.sort == Sort::Word && it.word.is_ascii())
                && matches!(cue(self.word(at)), Cue::Other)
                && !matches!(self.word(at), "and" | "or" | "is" | "are" | "in" | "for" | "as" | "etc")
        };
        let is_announced = || (2..5).any(|distance| plural(self.word_before(index, distance)).is_some());
        let first = index.checked_sub(1).filter(|&at| is_plain(at) && (self.clause.is_display || is_announced()));
        let Some(first) = first else { return };
        let (mut items, mut end) = (Vec::new(), index);
        items.push(first..end);
        while items.len() < MAX_ITEMS {
            let start = end + (end..end + 2).take_while(|&at| matches!(self.word(at), "," | "/" | "and")).count();
            let length = (start..start + MAX_WORDS).take_while(|&at| is_plain(at)).count();
            if start == end || !(1..MAX_WORDS).contains(&length) {
                break;
            }
            end = start + length;
            items.push(start..end);
        }
        self.named_until = end;
        if items.len() < 3 || matches!(self.word(end), "or" | "," | "/") {
            return;
        }
        let subject = Topic::of(self.stretch(first..end).0);
        let is_capitalised = items.iter().all(|it| self.stretch(it.clone()).0.starts_with(char::is_uppercase));
        let basis = if is_capitalised { Basis::Capitals } else { Basis::Described };
        for item in items {
            let (text, range) = self.stretch(item);
            self.names.push(Value { basis, subject: subject.clone(), ..Value::text(text, text, self.place(range)) });
        }
    }
}

/// Words that say which page it is only in their context.
#[rustfmt::skip]
fn is_vague(word: &str) -> bool {
    matches!(
        word,
        "a" | "same" | "next" | "previous" | "new" | "correct" | "current" | "first" | "last" | "corresponding"
            | "respective" | "relevant" | "appropriate" | "requested" | "intended" | "target" | "original" | "that"
    )
}

fn is_article(word: &str) -> bool {
    matches!(word, "the" | "their" | "my" | "your")
}
