//! Decides whether a token is a value, of which kind, and what its neighbours make of it.

use super::cues;
use super::quotations::is_assigned;
use super::reader::{Reader, Voice};
use super::tokens::Sort;
use crate::trace::values::words::{in_quotes, is_unspaced};
use crate::trace::values::{Basis, Element, Form, Kind, Route, Stance, Topic, Value};

impl Reader<'_> {
    pub(super) fn value(&self, index: usize) -> Option<Value> {
        let token = &self.tokens[index];
        let text = self.prose.text[token.range.clone()].trim();
        let mut value = match token.sort {
            Sort::Route => self.route(index, text),
            Sort::Word if is_page_file(token.word) => Value { basis: Basis::Suggested, ..self.route(index, text) },
            Sort::Quoted | Sort::Code | Sort::Bold => self.quotation(index, text),
            Sort::Number(number) => self
                .status(index, number, number)
                .or_else(|| self.sized(index, number))
                .or_else(|| self.number(index, number))?,
            Sort::Money(amount) => {
                Value { element: Element::Amount, ..self.range(index, Kind::Number, amount, amount) }
            }
            Sort::Word if matches!(token.word, "true" | "false") => self.flag(index, token.word)?,
            Sort::Word => self.spelled(index)?,
            Sort::Mark => return None,
        };
        value.stance = match (self.stance(index, &value), value.stance) {
            (Stance::Expected, own) => own,
            (Stance::Absent, Stance::Mentioned) => Stance::Mentioned,
            (Stance::Absent | Stance::Input, Stance::Limit) => Stance::Limit,
            (Stance::Input, _) if value.element == Element::Amount && self.is_price(index) => {
                value.basis = Basis::Suggested;
                Stance::Expected
            }
            (stance, _) => stance,
        };
        if value.kind == Kind::Text && value.element == Element::Unknown {
            value.element = self.implied_element(index).unwrap_or(Element::Unknown);
        }
        if value.kind == Kind::Number && value.is_stated() && self.is_worked_with(index) {
            value.stance = Stance::Mentioned;
        }
        // `"007" is age 7`: a figure or a letter that nothing is said to show may as well be put in.
        let is_shown = || self.voice != Voice::Requirement || self.clause.is_display || self.predicate(index).is_some();
        if (value.kind == Kind::Number || text.len() == 1)
            && token.is_quotation()
            && value.is_required()
            && !is_shown()
            && !self.follows_verb(index)
        {
            value.basis = Basis::Suggested;
        }
        if value.kind == Kind::Number && self.voice == Voice::Result {
            self.open_up(index, &mut value);
        }
        if value.subject.is_empty() && value.is_stated() {
            let from = self.clause.start.max(index.saturating_sub(6)).min(index);
            // A name in code before it says what it is the value of: `status` becomes `shipped`.
            let is_name = |at: usize| at < index && index - at <= 3 && self.tokens[at].sort == Sort::Code;
            let word =
                |at: usize| if is_name(at) { &self.prose.text[self.tokens[at].range.clone()] } else { self.word(at) };
            value.subject = Topic::of_each((from..index + 2).map(word));
            let holder = index.checked_sub(1).and_then(|at| self.holder_of_state(at));
            value.subject = holder.into_iter().fold(value.subject, |all, holder| all.with(&holder));
        }
        Some(value)
    }

    /// The name of a button or a field that stands without quotation marks.
    pub(super) fn control(&self, first: usize, last: usize) -> Value {
        let (name, range) = self.stretch(first..last + 1);
        let noun = (last + 1..last + 10).find(|&at| Element::named(self.word(at)).is_some()).unwrap_or(last + 1);
        // Only a sentence that says that the button is there demands its name.
        let stance = match (self.stance_so_far(), self.predicate(noun)) {
            (Stance::Expected, Some(Stance::Expected)) => Stance::Expected,
            (Stance::Expected, None) if self.clause.is_display => Stance::Expected,
            (Stance::Input, _) => Stance::Input,
            _ => Stance::Mentioned,
        };
        let (subject, is_button) = (Topic::of_normal(self.word(noun)), self.word(noun).starts_with("button"));
        let (element, stance) = match (is_button, stance) {
            (true, _) => (Element::Control, stance),
            (false, Stance::Expected) => (Element::Field, Stance::Implied),
            (false, _) => (Element::Field, Stance::Mentioned),
        };
        Value { stance, subject, element, ..Value::text(name, name, self.place(range)) }
    }

    /// What the clause and the words next to a value say of it.
    fn stance(&self, index: usize, value: &Value) -> Stance {
        let so_far = self.stance_so_far();
        let is_noun = |word: &&str| {
            Element::named(word).is_some() || matches!(*word, "the" | "a" | "text" | "status" | "generic")
        };
        let mut before = (1..6).map(|distance| self.word_before(index, distance)).skip_while(is_noun);
        let (previous, earlier) = (before.next().unwrap_or_default(), before.next().unwrap_or_default());
        let after = || self.tokens[index + 1..].iter().map(|it| it.word);
        let is_hedged =
            after().take(6).take_while(|it| *it != ".").any(|it| matches!(it, "similar" | "equivalent" | "etc"));
        match (earlier, previous) {
            _ if matches!(so_far, Stance::Mentioned | Stance::Outdated) => so_far,
            (_, "had" | "said")
                if after().take(8).any(|it| matches!(it, "old" | "ignore" | "earlier" | "originally")) =>
            {
                Stance::Outdated
            }
            ("instead", "of") | ("rather", "than") | (_, "was" | "old" | "replaces" | "replacing" | "replace") => {
                Stance::Outdated
            }
            (_, "from" | "rename" | "relabel" | "reword" | "change") if after().take(3).any(|it| it == "to") => {
                Stance::Outdated
            }
            (_, "from") => Stance::Mentioned,
            _ if is_hedged => Stance::Mentioned,
            _ if value.element == Element::Amount && after().take(2).eq(["or", "more"]) => Stance::Limit,
            ("no" | "never" | "without", _) if value.kind == Kind::Status && previous.ends_with("ed") => Stance::Absent,
            _ if value.element == Element::Amount && self.is_operand(index) => Stance::Mentioned,
            ("at", "least" | "most")
            | ("up", "to")
            | (_, "than" | "within" | "over" | "under" | "above" | "below")
            | (_, "about" | "around" | "approximately" | "between" | "every" | "max" | "maximum" | "min" | "minimum")
            | ("maximum" | "minimum" | "limit", "of" | "is")
            | (_, ">" | "<" | "≥" | "≤" | "~")
            | (">" | "<", "=")
                if matches!(value.kind, Kind::Number | Kind::Status) =>
            {
                Stance::Limit
            }
            // `410 Gone`
            _ if value.kind == Kind::Status && self.word(index + 1) == "gone" && so_far != Stance::Input => so_far,
            _ if value.kind == Kind::Number && self.is_in_opening_phrase(index) => Stance::Input,
            _ if self.clause.is_condition && !self.word(index + 1).starts_with(is_unspaced) => so_far,
            _ => match (self.predicate(index), so_far) {
                (Some(Stance::Expected), Stance::Absent) => Stance::Absent,
                (Some(Stance::Expected), Stance::Input) if self.voice == Voice::Step => Stance::Input,
                (Some(stance), _) => stance,
                (None, Stance::Input) if value.element == Element::Message || value.kind == Kind::Status => {
                    Stance::Expected
                }
                (None, stance) => stance,
            },
        }
    }

    pub(super) fn predicate(&self, index: usize) -> Option<Stance> {
        let after = self.tokens[index + 1..].iter().map(|it| it.word);
        if self.is_ascii {
            // `Clicking "Save", "Saved" appears`: a predicate further on is not that of an input.
            let reach = if self.clause.stance == Stance::Input && self.word(index + 1) == "," { 0 } else { usize::MAX };
            return cues::predicate(after.take(reach));
        }
        let clause = after.clone().take(24).take_while(|it| *it != "。");
        cues::predicate(after).or_else(|| clause.filter(|it| !it.is_ascii()).find_map(cues::japanese_predicate))
    }

    fn follows_verb(&self, index: usize) -> bool {
        (1..4).any(|it| is_assigned(self.word_before(index, it)))
    }

    /// The truth that is given for a name in code: `` `paid` is true ``.
    pub(super) fn flag(&self, index: usize, truth: &str) -> Option<Value> {
        let is_plain = matches!(self.word_before(index, 1), "is" | "be" | ":" | "=" | "becomes")
            || [self.word_before(index, 2), self.word_before(index, 1)] == ["set", "to"];
        let subject = self.field_before(index).filter(|_| is_plain)?;
        let flag = Value::flag(truth == "true", self.place(self.tokens[index].range.clone()));
        Some(Value { element: Element::Property, basis: Basis::Suggested, subject, ..flag })
    }

    /// The number that is given for a name in code: `` `pageSize` defaults to 25 ``.
    fn sized(&self, index: usize, number: f64) -> Option<Value> {
        let is_given = self.word_before(index, 1) == "of" || self.word_before(index, 2) == "defaults";
        let subject = self.field_before(index).filter(|_| is_given)?;
        let value = self.range(index, Kind::Number, number, number);
        Some(Value { element: Element::Property, basis: Basis::Suggested, subject, ..value })
    }

    /// The name in code whose value ends a clause at `index`.
    fn field_before(&self, index: usize) -> Option<Topic> {
        let name = self.tokens[..index].iter().rev().take(4).find(|it| it.sort == Sort::Code)?;
        let name = Some(&self.prose.text[name.range.clone()]).filter(|it| !it.contains([' ', '-']))?;
        matches!(self.word(index + 1), "" | "." | ";" | "," | "and").then(|| Topic::of(name))
    }

    pub(super) fn route(&self, index: usize, text: &str) -> Value {
        let place = self.place(self.tokens[index].range.clone());
        // `/loans/` and `the URL contains /loans` leave room for a loan's id.
        let is_start =
            (1..3).any(|it| matches!(self.word_before(index, it), "contains" | "contain" | "includes" | "starts"));
        let is_open = text.len() > 1 && text.starts_with('/') && (is_start || text.ends_with('/'));
        let route = if is_open { Route::parse(&format!("{text}*")) } else { Route::parse(text) };
        let value = Value::new(Kind::Url, vec![Form::Route(route)], in_quotes(text), place);
        let previous = index.checked_sub(1).map_or("", |at| &self.prose.text[self.tokens[at].range.clone()]);
        let is_destination = self.clause.is_arrival
            || self.word_before(index, 1) == "page" && matches!(self.word(index + 1), "opens" | "loads")
            || self.voice == Voice::Result && (index == 0 || matches!(self.word_before(index, 1), "on" | "at" | "to"))
            || self.word_before(index, 1) == "on" && matches!(self.word_before(index, 2), "is" | "am" | "be" | "up")
            || self.word_before(index, 1) == "→"
                && index > 1
                && self.prose.text[self.tokens[index - 2].range.clone()].starts_with('/')
            || !self.is_ascii && self.predicate(index) == Some(Stance::Expected);
        let is_target = matches!(self.word_before(index, 1), "to" | "at" | "href")
            && (1..8).any(|it| matches!(self.word_before(index, it), "link" | "links" | "href" | "points"));
        let is_numeric =
            self.tokens[index].sort == Sort::Route && text[1..].starts_with(|it: char| it.is_ascii_digit());
        let (stance, basis) = match () {
            () if cues::REQUEST_METHODS.contains(&previous) || text.contains("/api/") => (Stance::Input, Basis::Marked),
            () if matches!(self.word(index + 1), "redirects" | "leads" | "forwards") => {
                (Stance::Mentioned, Basis::Marked)
            }
            () if is_destination && !is_numeric => (Stance::Expected, Basis::Marked),
            () if is_destination || is_target => (Stance::Expected, Basis::Suggested),
            () => (Stance::Mentioned, Basis::Marked),
        };
        Value { stance, basis, ..value }
    }
}

/// `cart.html`
pub fn is_page_file(word: &str) -> bool {
    word.len() > 5 && [".html", ".php", ".aspx"].iter().any(|it| word.ends_with(it))
}
