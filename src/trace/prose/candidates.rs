//! Decides whether a token is a value, of which kind, and what its neighbours make of it.

use super::cues::{self, Cue, cue};
use super::fields::{Field, fields};
use super::names;
use super::reader::{Reader, Voice};
use super::tokens::{Sort, Token, route};
use super::unquoted::with_gaps;
use crate::trace::values::Topic;
use crate::trace::values::words::{in_quotes, is_unspaced, leading_number, split_names};
use crate::trace::values::{Basis, Element, Form, Kind, Route, Stance, Value, is_host};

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

    fn quotation(&self, index: usize, text: &str) -> Value {
        let token = &self.tokens[index];
        let is_query =
            text.contains('=') && (text.starts_with('?') || self.clause.is_arrival && !text.contains([' ', '[']));
        let is_template = text.starts_with('/') && text.contains('<') && !with_gaps(text).contains(' ');
        if text.strip_prefix('/').is_some_and(|it| it.is_empty() || it.parse().is_ok_and(cues::is_http_status))
            || is_query
            || is_template
            || route(text) == Some(text.len())
            || text.ends_with(".html") && !text.contains(' ')
            || text.split_once('/').is_some_and(|it| is_host(it.0)) && !text.contains(' ')
        {
            return self.route(index, text);
        }
        if let Some((number, length)) = leading_number(text)
            && let Ok(number) = number.parse()
            && (length == text.len() || cues::follows_status(&first_word(&text[length..])) && token.sort == Sort::Code)
            && let Some(status) = self.status(index, number, number)
        {
            return status;
        }
        let place = self.place(token.range.clone());
        // Of a piece of JSON, the message is demanded if it has one, and otherwise the first text.
        let is_message = |it: &Field| Element::named(it.name) == Some(Element::Message);
        if let Some(Field { name, content, .. }) =
            fields(text).filter(|it| it.kind == Kind::Text).min_by_key(|it| !is_message(it))
        {
            let content = &text[content];
            let element = Element::named(&name.to_lowercase()).unwrap_or(Element::Unknown);
            return Value { element, subject: Topic::of(name), ..Value::text(&with_gaps(content), content, place) };
        }
        if matches!(text, "true" | "false")
            && let Some(flag) = self.flag(index, text)
        {
            return flag;
        }
        if let Some((element, content)) = marked_up(text) {
            return Value { element, ..Value::text(&with_gaps(content), content, place) };
        }
        let inside = |mark| text.strip_prefix(mark)?.strip_suffix(mark).filter(|it| !it.contains(mark));
        let text = inside('"').unwrap_or(text);
        let mut value = Value::text(&with_gaps(text), text, place);
        if value.kind == Kind::Text {
            value.element = self.element(index);
        }
        let (previous, next) = (self.word_before(index, 1), self.word(index + 1));
        let is_announced = value.element != Element::Unknown || cue(previous) == Cue::Display;
        let is_one_word = !text.contains(' ');
        let is_identifier = is_one_word && !is_announced && !is_assigned(previous) && split_names(text).contains(' ');
        let is_name = match token.sort {
            Sort::Code
                if matches!(previous, "named" | "called")
                    || previous == "as"
                        && matches!(self.word_before(index, 2), "downloaded" | "downloads" | "saved" | "exported")
                    || self.word_before(index, 2).ends_with("name") =>
            {
                text.contains(['=', '('])
            }
            Sort::Code => {
                is_code(text)
                    || is_one_word && next == "header" && text.contains('-')
                    || is_identifier
                    || is_constant(text) && self.voice == Voice::Requirement && !self.speaks_of_answer()
                    || is_one_word
                        && !text.starts_with(char::is_uppercase)
                        && (!is_assigned(previous) || previous == "updates")
            }
            Sort::Bold
                if !is_announced
                    && (matches!(previous, "status" | "state" | "badge" | "label")
                        || self.holder_of_state(index - 1).is_some()) =>
            {
                value.basis = Basis::Suggested;
                false
            }
            Sort::Bold => !is_announced && previous != "text",
            _ if is_identifier => true,
            // `a "no results" message` describes the message without giving it.
            _ => text.starts_with(char::is_lowercase) && Element::named(next).is_some() && previous != "the",
        };
        // In `"Total" shows "3"` the first only says where the second is.
        let verb = index + 1 + usize::from(Element::named(next).is_some());
        let verb = verb + usize::from(matches!(self.word(verb), "should" | "must" | "shall"));
        let is_subject = cue(self.word(verb)) == Cue::Display
            && !matches!(self.word(verb), "appear" | "appears" | "shown" | "displayed")
            && self
                .tokens
                .iter()
                .skip(verb)
                .take(5)
                .take_while(|it| it.word != "and")
                .any(|it| !matches!(it.sort, Sort::Word | Sort::Mark));
        let preposition = self.word_before(index, 1 + usize::from(matches!(previous, "the" | "a" | "an" | "each")));
        let is_where = matches!(preposition, "in" | "under" | "on" | "beside" | "for" | "below" | "above" | "beneath")
            && !self.word_before(index, 2).starts_with("result")
            && matches!(value.element, Element::Field | Element::Control | Element::Unknown);
        // `applies to a "3 for 2" line`
        let is_kind = matches!(self.word_before(index, 2), "applies" | "apply") && previous == "to"
            || matches!(self.word_before(index, 3), "applies" | "apply") && preposition == "to";
        let is_phrase = !is_one_word && text.starts_with(char::is_uppercase) && self.voice == Voice::Result;
        let is_key = next == ":" && previous == "{"
            || previous == "=" && value.element != Element::Message && !is_phrase
            || next == "=";
        if is_name && value.kind == Kind::Text
            || is_key
            || is_subject
            || is_where
            || is_kind
            || cues::is_place(next) && !is_announced
        {
            value.stance = Stance::Mentioned;
        } else if value.element == Element::Field && ![previous, next].contains(&"placeholder") || cues::is_place(next)
        {
            value.stance = Stance::Implied;
        }
        value
    }

    /// Whether the statement is about what comes back, and does not only label itself: `` Level: `UI_MOCKED` ``.
    fn speaks_of_answer(&self) -> bool {
        let is_of_answer = |it: &Token| {
            is_assigned(it.word)
                || cues::precedes_status(it.word)
                || matches!(it.sort, Sort::Number(code) if cues::is_http_status(code))
        };
        self.tokens.len() < 3 || self.tokens.iter().take(80).any(is_of_answer)
    }

    fn follows_verb(&self, index: usize) -> bool {
        (1..4).any(|it| is_assigned(self.word_before(index, it)))
    }

    /// The truth that is given for a name in code: `` `paid` is true ``.
    fn flag(&self, index: usize, truth: &str) -> Option<Value> {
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

    /// The noun next to a quotation, or else the subject of its clause.
    fn element(&self, index: usize) -> Element {
        let named = |word: &str| if word.is_ascii() { Element::named(word) } else { cues::japanese_element(word) };
        let is_listed = |word: &&str| matches!(*word, "" | "or" | "and" | "/");
        let next = self.tokens[index + 1..].iter().take(5).map(|it| it.word).find(|it| !is_listed(it));
        let from = self.clause.start.max(index.saturating_sub(7)).min(index);
        let is_near = |it: &&Token| !it.is_quotation() && it.word != "and" && !cues::is_click(it.word);
        let before = self.tokens[from..index].iter().rev().take_while(is_near);
        let found = before.zip(1..).find_map(|(token, distance)| Some((named(token.word)?, distance)));
        let element = match (next.and_then(named), found) {
            _ if matches!(next, Some("icon" | "logo" | "image")) => Element::Unknown,
            (_, Some((element, 1))) | (Some(element), _) => element,
            // A field that shows a text may be showing its error.
            (None, Some((Element::Field, _)) | None) => Element::Unknown,
            // In `An expired link shows "…"` and `Saving without a title shows "…"`, the noun is the cause.
            (None, Some((element, distance))) => {
                let is_sentence = self.prose.text[self.tokens[index].range.clone()].split(' ').count() > 3;
                let is_used = element == Element::Control && is_sentence && self.word_before(index, 1) == "shows";
                if is_used || self.word_before(index, distance + 2) == "without" { Element::Unknown } else { element }
            }
        };
        let is_tab = |at: usize| {
            let is_browsers = || (2..5).any(|distance| self.word_before(at, distance) == "browser");
            self.word(at) == "title"
                && (matches!(self.word_before(at, 1), "page" | "tab" | "browser" | "document") || is_browsers())
        };
        if element == Element::Heading && (from..index).any(is_tab) { Element::Title } else { element }
    }

    /// What a quotation is, going by the list that it is in, or by what it does: `"Help" opens /help`.
    fn implied_element(&self, index: usize) -> Option<Element> {
        let verb = self.word(index + 1);
        let acts = index == self.clause.start
            && matches!(
                verb,
                "keeps"
                    | "saves"
                    | "closes"
                    | "clears"
                    | "removes"
                    | "deletes"
                    | "sends"
                    | "submits"
                    | "discards"
                    | "resets"
                    | "downloads"
                    | "starts"
                    | "adds"
                    | "creates"
                    | "cancels"
            );
        if acts || matches!(verb, "opens" | "leads" | "takes" | "navigates") {
            return Some(Element::Control);
        }
        if matches!(self.word_before(index, 1), "titled" | "headed") {
            return Some(Element::Heading);
        }
        let is_in_list = |it: &&Token| it.is_quotation() || matches!(it.word, "," | "and" | ":");
        let noun = self.tokens[..index].iter().rev().take(40).find(|it| !is_in_list(it))?;
        names::plural(noun.word).or_else(|| cues::japanese_element(noun.word).filter(|&it| it == Element::Field))
    }

    fn route(&self, index: usize, text: &str) -> Value {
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

/// The text of `<h1>Loans</h1>`.
fn marked_up(text: &str) -> Option<(Element, &str)> {
    let (tag, rest) = text.strip_prefix('<')?.split_once('>')?;
    let content = rest.strip_suffix('>')?.strip_suffix(tag)?.strip_suffix("</")?;
    let element = if tag == "title" { Element::Title } else { Element::named(tag)? };
    Some((element, content)).filter(|_| content.starts_with(char::is_uppercase) && !content.contains('<'))
}

fn is_assigned(previous: &str) -> bool {
    cue(previous) == Cue::Display || matches!(previous, "is" | "be" | "to" | "status" | "code" | "error" | "message")
}

/// `NOT_FOUND`
fn is_constant(text: &str) -> bool {
    text.contains('_') && text.bytes().all(|it| matches!(it, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

fn first_word(text: &str) -> String {
    text.split_whitespace().next().unwrap_or_default().to_lowercase()
}

#[rustfmt::skip]
fn is_sql(word: &str) -> bool {
    matches!(
        word,
        "SELECT" | "FROM" | "WHERE" | "INSERT" | "INTO" | "CREATE" | "ALTER" | "TABLE" | "INDEX" | "ON" | "DO" | "IS" | "NOT"
            | "NULL" | "FOREIGN" | "PRIMARY" | "KEY" | "CASCADE" | "UNIQUE"
    )
}

/// Selectors, calls, formulas, types, queries, requests, commands and file names.
fn is_code(text: &str) -> bool {
    let is_identifier = |it: &str| it.starts_with(char::is_alphabetic) && !it.contains(' ');
    let is_media_type = ["application/", "text/", "image/"].iter().any(|it| text.starts_with(it));
    let is_file = !text.contains([' ', '@']) && text.trim_end_matches('.').contains(['.', '/']) && !is_media_type;
    let is_statement = text.split(' ').filter(|it| is_sql(it)).count() > 1;
    let is_formula =
        text.starts_with(char::is_lowercase) && [" > ", " < ", " + ", " * "].iter().any(|it| text.contains(it));
    text.contains(['=', '\\'])
        || is_statement
        || is_formula
        || text.contains("' | '")
        || text.starts_with('(') && text.contains('_')
        || text.contains("{ ")
        || text
            .split_once('(')
            .is_some_and(|it| it.1.starts_with(')') || is_identifier(it.0) && !it.1.starts_with("s)"))
        || text.split_once(':').is_some_and(|it| is_identifier(it.0) && it.1.starts_with(char::is_alphanumeric))
        || text.starts_with(char::is_lowercase) && text.split_once(": ").is_some_and(|it| !it.0.contains(' '))
        || text.starts_with(['[', '{', '<', '.', '#'])
        || ["--", "npx ", "npm "].iter().any(|it| text.starts_with(it))
        || text.split(' ').next().is_some_and(|it| cues::REQUEST_METHODS.contains(&it))
        || is_file && text.starts_with(char::is_alphabetic)
}
