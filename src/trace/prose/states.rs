//! Short texts that a sentence gives in its own words: `is marked as overdue`, `a button called add photos`.

use std::ops::Range;

use super::cues::{Cue, cue};
use super::reader::Reader;
use super::tokens::Sort;
use crate::trace::values::{Basis, Element, Stance, Topic, Value};

const MAX_WORDS: usize = 3;
/// What tests and plans call the place where a state is shown.
const HOLDERS: &str = "status state badge chip pill tag flag";

impl Reader<'_> {
    /// The state or the name that follows the word at `index`.
    pub(super) fn state_after(&self, index: usize) -> Option<Value> {
        let (element, subject) = match self.word(index) {
            "called" | "named" | "labelled" | "labeled" | "titled"
                if let Some(element @ (Element::Control | Element::Heading)) =
                    Element::named(self.word_before(index, 1)) =>
            {
                (element, Topic::of(self.word_before(index, 1)))
            }
            _ => (Element::State, self.holder_of_state(index)?),
        };
        let words = self.plain_words(index + 1)?;
        let (text, range) = self.stretch(words.clone());
        // After `is` and `shown as` a word says something about the status, unless it is known to be one.
        let is_loose = matches!(self.word(index), "is" | "be" | "now" | "remains" | "stays" | "shows")
            || matches!(self.word_before(index, 1), "shown" | "listed" | "displayed");
        if is_loose && !text.starts_with(char::is_uppercase) && !is_usual_state(self.word(words.start)) {
            return None;
        }
        let is_circumstance = self.clause.is_condition || cue(self.word(self.clause.start)) == Cue::Condition;
        let stance = match self.stance_so_far() {
            Stance::Absent => Stance::Mentioned,
            Stance::Input
                if element == Element::State && (self.is_result() || !is_circumstance && self.is_outcome(index)) =>
            {
                Stance::Expected
            }
            stance => stance,
        };
        Some(Value { element, stance, subject, basis: Basis::Suggested, ..Value::text(text, text, self.place(range)) })
    }

    /// What shows the state that follows the word at `index`, if a state does.
    pub(super) fn holder_of_state(&self, index: usize) -> Option<Topic> {
        let name = |at: usize| match &self.tokens[at] {
            token if token.sort == Sort::Code => &self.prose.text[token.range.clone()],
            token => token.word,
        };
        let before = || (index.saturating_sub(5).max(self.clause.start).min(index)..index).rev().map(name);
        let is_change =
            |word| matches!(word, "set" | "sets" | "change" | "changes" | "changed" | "updates" | "moves" | "goes");
        let is_link = |word: &&str| {
            matches!(*word, "is" | "be" | "field" | "should" | "must" | "shall" | "will" | "now" | "then" | "still")
        };
        let is_capitalised = || {
            self.tokens
                .get(index + 1)
                .is_some_and(|it| self.prose.text[it.range.clone()].starts_with(char::is_uppercase))
        };
        let holder = match self.word(index) {
            "as" => before().take(3).any(is_marking).then_some("status")?,
            "labelled" | "labeled" => is_link(&before().next()?).then_some("status")?,
            ":" | "of" if is_capitalised() => before().next().filter(|it| is_attribute(it))?,
            "in" | "into" if is_attribute(self.word(index + 2)) && is_capitalised() => self.word(index + 2),
            "to" if self.word_before(index, 1 + usize::from(self.word_before(index, 1) == "it")) == "moves"
                && is_capitalised() =>
            {
                "status"
            }
            "to" => before()
                .find(|it| is_attribute(it))
                .filter(|_| (1..9).any(|it| is_change(self.word_before(index, it))))?,
            "is" | "be" | "becomes" | "become" | "remains" | "stays" | "now" => {
                before().find(|it| !is_link(it)).filter(|it| is_attribute(it))?
            }
            "says" | "reads" | "shows" => {
                before().next().filter(|it| is_attribute(it) || matches!(*it, "badge" | "chip"))?
            }
            word if is_attribute(word)
                && matches!(self.word_before(index, 1), "the" | "with" | "in" | "to")
                && is_capitalised() =>
            {
                word
            }
            _ => return None,
        };
        Some(Topic::of_words(if matches!(holder, "status" | "state" | "badge" | "chip") { HOLDERS } else { holder }))
    }

    /// `is marked as` and `sets the status to` say what comes of an action, where `set the status to` is one.
    fn is_outcome(&self, index: usize) -> bool {
        (0..5).any(|it| {
            matches!(
                self.word_before(index, it),
                "marked" | "flagged" | "saved" | "created" | "sets" | "changes" | "becomes"
            )
        })
    }

    /// The few words from `first` to the end of their phrase, unless they say something about the thing instead.
    fn plain_words(&self, first: usize) -> Option<Range<usize>> {
        let is_end = |&at: &usize| {
            self.tokens.get(at).is_none_or(|it| it.sort == Sort::Mark)
                || at > first
                    && (cue(self.word(at)) == Cue::Condition
                        || ends_phrase(self.word(at))
                        || is_attribute(self.word(at)))
        };
        let words = first..(first..=first + MAX_WORDS).find(is_end)?;
        let is_plain = |at: usize| {
            let is_name = self.stretch(at..at + 1).0.starts_with(char::is_uppercase);
            self.tokens[at].sort == Sort::Word && (is_name && at == first || !is_about_it(self.word(at)))
        };
        let is_choice = self.word(words.end) == "/" || self.word(words.end) == "," && self.word(words.end + 2) == "or";
        (!words.is_empty()
            && words.clone().all(is_plain)
            && !is_choice
            && words.clone().all(|at| self.word(at).is_ascii()))
        .then_some(words)
    }
}

/// What a record has one of, out of a few.
fn is_attribute(word: &str) -> bool {
    matches!(word, "status" | "state" | "stage" | "priority" | "severity" | "tier" | "visibility" | "category")
}

fn is_marking(word: &str) -> bool {
    matches!(word, "marked" | "marks" | "flagged" | "flags" | "shown" | "listed" | "displayed")
}

#[rustfmt::skip]
fn ends_phrase(word: &str) -> bool {
    matches!(word, "and" | "but" | "in" | "on" | "for" | "with" | "by" | "that" | "which" | "again" | "immediately" | "within")
}

/// Words that start a description, and no name.
fn is_about_it(word: &str) -> bool {
    word.ends_with("ly")
        || word.contains(|it: char| it.is_ascii_digit())
        || matches!(word, "a" | "an" | "the" | "its" | "their" | "not" | "no" | "or" | "to" | "as" | "such" | "one")
        || matches!(word, "visible" | "hidden" | "correct" | "expected" | "required" | "reflect" | "match" | "show")
}

#[rustfmt::skip]
fn is_usual_state(word: &str) -> bool {
    matches!(
        word,
        "active" | "inactive" | "pending" | "approved" | "rejected" | "open" | "closed" | "paid" | "unpaid" | "draft"
            | "published" | "completed" | "cancelled" | "canceled" | "failed" | "shipped" | "delivered" | "confirmed"
            | "resolved" | "archived" | "expired" | "overdue" | "scheduled" | "submitted" | "paused" | "suspended"
            | "private" | "public" | "high" | "medium" | "low" | "out" | "sold" | "unavailable"
    )
}
