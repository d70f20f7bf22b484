//! Things that a sentence lists in its own words: `shows name, date and total`, `options to renew or return`.

use std::ops::Range;

use super::cues::{Cue, cue};
use super::names::plural;
use super::reader::Reader;
use super::tokens::Sort;
use crate::trace::values::{Basis, Element, Topic, Value};

const MAX_WORDS: usize = 3;
const MAX_ITEMS: usize = 12;

impl Reader<'_> {
    /// Takes the list of three or more short names whose first separator is at `index`.
    pub(super) fn list(&mut self, index: usize) {
        let is_announced = || (2..5).any(|distance| plural(self.word_before(index, distance)).is_some());
        let first = index.checked_sub(1).filter(|&at| self.is_plain(at) && (self.clause.is_display || is_announced()));
        let Some(first) = first else { return };
        let (mut items, mut end) = (Vec::new(), index);
        items.push(first..end);
        while items.len() < MAX_ITEMS {
            let start = end + (end..end + 2).take_while(|&at| matches!(self.word(at), "," | "/" | "and")).count();
            let length = (start..start + MAX_WORDS).take_while(|&at| self.is_plain(at)).count();
            if start == end || !(1..MAX_WORDS).contains(&length) {
                break;
            }
            end = start + length;
            // The total's amount is labelled "Total".
            items.push(start..end - usize::from(length > 1 && matches!(self.word(end - 1), "amount" | "value")));
        }
        self.named_until = end;
        if items.len() < 3 || matches!(self.word(end), "or" | "," | "/") {
            return;
        }
        self.add_list(
            items.into_iter().map(|it| (self.stretch(it.clone()).0.to_owned(), it)).collect(),
            Element::Unknown,
        );
    }

    /// Takes `billing and delivery details`, whose `and` is at `index`, as two names with one noun.
    pub(super) fn pair(&mut self, index: usize) {
        let lead = self.word_before(index, 2 + usize::from(self.word_before(index, 2) == "the"));
        let has_noun =
            matches!(self.word(index + 2), "information" | "details" | "address" | "date" | "time" | "method");
        if cue(lead) == Cue::Display && has_noun && self.is_plain(index - 1) && self.is_plain(index + 1) {
            let name = |at: usize| format!("{} {}", self.stretch(at..at + 1).0, self.word(index + 2));
            let items = vec![(name(index - 1), index - 1..index), (name(index + 1), index + 1..index + 3)];
            self.add_list(items, Element::Unknown);
        }
    }

    /// Takes the controls in `options to keep browsing or proceed to checkout`, from `first` on.
    pub(super) fn options(&mut self, first: usize) {
        let (mut items, mut start) = (Vec::new(), first);
        while items.len() < MAX_ITEMS {
            // The button that lets one go somewhere has the name of that place.
            start +=
                2 * usize::from(matches!(self.word(start), "proceed" | "go" | "move") && self.word(start + 1) == "to");
            let is_name = |&at: &usize| {
                self.tokens.get(at).is_some_and(|it| it.sort == Sort::Word)
                    && !matches!(self.word(at), "or" | "and" | "the" | "a" | "an" | "my" | "their" | "it" | "to")
            };
            let end = start + (start..start + MAX_WORDS).take_while(is_name).count();
            if !(1..MAX_WORDS).contains(&(end - start)) {
                return;
            }
            items.push((self.stretch(start..end).0.to_owned(), start..end));
            start = end + (end..end + 2).take_while(|&at| matches!(self.word(at), "," | "or" | "and")).count();
            if start == end {
                break;
            }
        }
        // Those in capitals are read as any other list of names is.
        if items.len() > 1 && items.iter().all(|it| it.0.starts_with(char::is_lowercase)) {
            self.named_until = start;
            self.add_list(items, Element::Control);
        }
    }

    fn is_plain(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|it| it.sort == Sort::Word && it.word.is_ascii())
            && (cue(self.word(at)) == Cue::Other || matches!(self.word(at), "status" | "address" | "location" | "type"))
            && !self.word(at).contains(|it: char| it.is_ascii_digit())
            && !matches!(self.word(at), "and" | "or" | "is" | "are" | "in" | "for" | "as" | "etc")
    }

    /// Each name comes with its tokens. All of them together are the subject of each.
    fn add_list(&mut self, items: Vec<(String, Range<usize>)>, element: Element) {
        let subject = Topic::of_each(items.iter().map(|it| it.0.as_str()));
        let is_capitalised = items.iter().all(|it| it.0.starts_with(char::is_uppercase));
        let basis = if is_capitalised { Basis::Capitals } else { Basis::Described };
        for (name, tokens) in items {
            let name = Value::text(&name, &name, self.place(self.stretch(tokens).1));
            self.names.push(Value { basis, element, subject: subject.clone(), ..name });
        }
    }
}
