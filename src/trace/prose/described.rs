//! What a sentence describes without giving it: `the cart page`, `the basket is empty`, `an error that names the field`.

use std::ops::Range;

use super::reader::{Reader, Voice};
use super::tokens::Sort;
use crate::trace::values::{Basis, Element, Form, Kind, Topic, Value};

const MAX_WORDS: usize = 3;
const MAX_GIST: usize = 12;

impl Reader<'_> {
    /// Records what the word or the mark at `index` is the sign of.
    pub(super) fn describe(&mut self, index: usize) {
        if !self.is_result() {
            return;
        }
        match self.word(index) {
            "to" if matches!(self.word_before(index, 1), "prompted" | "asked") && self.is_login(index + 1) => {
                // The prompt may be a page of its own, or only a message.
                self.names.extend(self.page(index + 1..index + 3).map(|it| Value { element: Element::Message, ..it }));
            }
            "to" | "on" if self.clause.is_arrival => self.names.extend(self.page_after(index)),
            "or" if self.clause.is_arrival => self.other_page(index),
            "page" | "screen" if self.voice == Voice::Result => self.names.extend(self.page_before(index)),
            "empty" | "cleared" | "emptied" | "clear" | "clears" | "empties" => self.names.extend(self.emptied(index)),
            "no" => self.names.extend(self.no_things(index)),
            "," | "/" if index >= self.named_until => self.list(index),
            "and" if index >= self.named_until => self.pair(index),
            "options" | "buttons" if self.word(index + 1) == "to" => self.options(index + 2),
            word if word == "that" || word.len() > 3 && (word.ends_with("ing") || word.ends_with('s')) => {
                self.names.extend(self.gist(index));
            }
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
            )
            || self.is_login(start);
        (is_led || is_page(end)).then(|| self.page(start..end))?
    }

    fn is_login(&self, index: usize) -> bool {
        matches!(self.word(index), "log" | "sign") && self.word(index + 1) == "in"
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

    /// `an error saying which field is missing`, `shows that the book is on loan`
    fn gist(&self, index: usize) -> Option<Value> {
        let is_of_message = || (1..4).any(|it| Element::named(self.word_before(index, it)) == Some(Element::Message));
        let has_that = self.word(index + 1) == "that";
        match self.word(index) {
            "indicating" | "indicates" | "explaining" | "explains" | "stating" | "states" | "saying" | "says"
            | "naming" | "names" | "identifying" | "identifies" | "specifying" | "confirming" | "confirms"
                if is_of_message() => {}
            "that" if self.word_before(index, 1) == "shows" && !matches!(self.word(index + 1), "as" | "in" | "to") => {}
            _ => return None,
        }
        let start = index + 1 + usize::from(has_that);
        let rest = self.tokens.get(start..)?.iter().take(MAX_GIST + 1);
        let end = start + rest.take_while(|it| it.sort == Sort::Word && it.word != "and").count();
        let is_whole = self.tokens.get(end).is_none_or(|it| !it.is_quotation() && it.word != ":");
        let (text, range) = self.stretch(Some(start..end).filter(|it| is_whole && (2..=MAX_GIST).contains(&it.len()))?);
        // What stands as a message in its own right has been read as one.
        let is_given = matches!(self.word(index), "saying" | "says") && !text.starts_with(char::is_lowercase);
        let said = if self.word(index) == "that" { "saying that" } else { self.stretch(index..start).0 };
        let gist = Value::text(text, text, self.place(range));
        let (kind, basis, subject) = (Kind::Gist, Basis::Described, Topic::of_normal(self.word(index)));
        let shown = format!("a message {} {text}", as_participle(said));
        Some(Value { kind, basis, subject, shown, element: Element::Message, ..gist }).filter(|_| !is_given)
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

/// `saying that` for `says that`.
fn as_participle(verb: &str) -> String {
    let (word, rest) = verb.split_at(verb.find(' ').unwrap_or(verb.len()));
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) => format!("{stem}ying{rest}"),
        (_, Some(stem)) => format!("{}ing{rest}", stem.trim_end_matches('e')),
        _ => verb.to_owned(),
    }
}
