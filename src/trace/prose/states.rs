//! Short texts that a sentence gives in its own words: `is marked as overdue`, `a button called add photos`.

use std::ops::Range;

use super::cues::{Cue, cue};
use super::reader::Reader;
use super::tokens::Sort;
use crate::trace::values::{Basis, Element, Stance, Topic, Value};

const MAX_WORDS: usize = 3;
/// What tests and plans call the place where a state is shown.
const HOLDERS: &str = "status state badge chip pill tag";

impl Reader<'_> {
    /// The state or the name that follows the word at `index`.
    pub(super) fn state_after(&self, index: usize) -> Option<Value> {
        let (element, subject) = self.announced_by(index)?;
        let words = self.plain_words(index + 1)?;
        let range = self.tokens[words.start].range.start..self.tokens[words.end - 1].range.end;
        let text = &self.prose.text[range.clone()];
        let stance = Some(self.stance_so_far()).filter(|&it| it != Stance::Absent).unwrap_or(Stance::Mentioned);
        Some(Value { element, stance, subject, basis: Basis::Suggested, ..Value::text(text, text, self.place(range)) })
    }

    fn announced_by(&self, index: usize) -> Option<(Element, Topic)> {
        let is_link = |word: &&str| {
            matches!(*word, "is" | "be" | "set" | "changes" | "change" | "changed" | "updates" | "updated" | "moves")
                || matches!(*word, "should" | "must" | "shall" | "will" | "now" | "then" | "still" | "shown" | "shows")
        };
        let holder = || (1..5).map(|distance| self.word_before(index, distance)).find(|it| !is_link(it));
        let is_state = match self.word(index) {
            "called" | "named" | "labelled" | "labeled" | "titled" => {
                let noun = self.word_before(index, 1);
                let element = Element::named(noun).filter(|it| matches!(it, Element::Control | Element::Heading))?;
                return Some((element, Topic::of(noun)));
            }
            "as" if (1..4).any(|it| matches!(self.word_before(index, it), "marked" | "marks" | "flagged")) => true,
            "to" | "as" if !is_link(&self.word_before(index, 1)) => false,
            "is" | "be" | "to" | "as" | "becomes" | "become" | "remains" | "stays" | "now" => {
                matches!(holder()?, "status" | "state")
            }
            "says" | "reads" | "shows" => matches!(holder()?, "status" | "badge" | "chip"),
            _ => false,
        };
        is_state.then(|| (Element::State, Topic::of_words(HOLDERS)))
    }

    /// The few words from `first` to the end of their phrase, unless they say something about the thing instead.
    fn plain_words(&self, first: usize) -> Option<Range<usize>> {
        let is_end = |&at: &usize| {
            self.tokens.get(at).is_none_or(|it| it.sort == Sort::Mark)
                || at > first && (cue(self.word(at)) == Cue::Condition || ends_phrase(self.word(at)))
        };
        let words = first..(first..=first + MAX_WORDS).find(is_end)?;
        let is_plain = |at: usize| self.tokens[at].sort == Sort::Word && !is_about_it(self.word(at));
        let is_choice = self.word(words.end) == "/" || self.word(words.end) == "," && self.word(words.end + 2) == "or";
        (!words.is_empty() && words.clone().all(is_plain) && !is_choice && self.is_ascii).then_some(words)
    }
}

#[rustfmt::skip]
fn ends_phrase(word: &str) -> bool {
    matches!(word, "and" | "but" | "in" | "on" | "for" | "with" | "by" | "that" | "which" | "again" | "immediately" | "within")
}

/// Words that say how a status is shown or kept, and not what it is.
#[rustfmt::skip]
fn is_about_it(word: &str) -> bool {
    word.ends_with("ly") || word.contains(|it: char| it.is_ascii_digit()) || matches!(
        word,
        "a" | "an" | "the" | "its" | "their" | "not" | "no" | "now" | "or" | "to" | "as" | "be" | "set" | "visible"
            | "shown" | "displayed" | "hidden" | "updated" | "changed" | "unchanged" | "correct" | "accurate" | "kept"
            | "preserved" | "maintained" | "persisted" | "retained" | "restored" | "reset" | "cleared" | "saved"
            | "consistent" | "present" | "returned" | "reflected" | "required" | "expected" | "such" | "follows"
            | "one" | "how" | "what" | "whether" | "current" | "same" | "count" | "number" | "still" | "stored"
            | "lost" | "intact" | "tracked" | "indicated" | "reported" | "initialized" | "recalculated"
    )
}
