//! What stands in quotation marks, backticks or bold: a text to be shown, or only the name of something.

use super::cues::{self, Cue, cue};
use super::fields::{Field, fields};
use super::names;
use super::reader::{Reader, Voice};
use super::tokens::{Sort, Token, route};
use super::unquoted::with_gaps;
use crate::trace::values::words::{leading_number, split_names};
use crate::trace::values::{Basis, Element, Kind, Stance, Topic, Value, is_host};

impl Reader<'_> {
    pub(super) fn quotation(&self, index: usize, text: &str) -> Value {
        let token = &self.tokens[index];
        let is_query =
            text.contains('=') && (text.starts_with('?') || self.clause.is_arrival && !text.contains([' ', '[']));
        let is_template = text.starts_with('/') && text.contains('<') && !with_gaps(text).contains(' ');
        if text.strip_prefix('/').is_some_and(|it| it.is_empty() || it.parse().is_ok_and(cues::is_http_status))
            || is_query
            || is_template
            || route(text) == Some(text.len())
            || text.ends_with(".html") && !text.contains(' ')
            || text.split_once('/').is_some_and(|it| is_host(it.0)) && !text.contains(' ') && self.clause.is_arrival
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
        self.place_in_sentence(index, text, value)
    }

    /// Makes no demand of a quotation that only names something, or says where to look.
    fn place_in_sentence(&self, index: usize, text: &str, mut value: Value) -> Value {
        let token = &self.tokens[index];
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
    pub(super) fn implied_element(&self, index: usize) -> Option<Element> {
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
}

/// The text of `<h1>Loans</h1>`.
fn marked_up(text: &str) -> Option<(Element, &str)> {
    let (tag, rest) = text.strip_prefix('<')?.split_once('>')?;
    let content = rest.strip_suffix('>')?.strip_suffix(tag)?.strip_suffix("</")?;
    let element = if tag == "title" { Element::Title } else { Element::named(tag)? };
    Some((element, content)).filter(|_| content.starts_with(char::is_uppercase) && !content.contains('<'))
}

pub fn is_assigned(previous: &str) -> bool {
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
        "SELECT" | "FROM" | "WHERE" | "INSERT" | "INTO" | "CREATE" | "ALTER" | "TABLE" | "INDEX" | "NULL"
            | "DEFAULT" | "FOREIGN" | "PRIMARY" | "KEY" | "CASCADE" | "UNIQUE"
    )
}

/// Selectors, calls, formulas, types, queries, requests, commands and file names.
fn is_code(text: &str) -> bool {
    let is_identifier = |it: &str| it.starts_with(char::is_alphabetic) && !it.contains(' ');
    let is_media_type = ["application/", "text/", "image/"].iter().any(|it| text.starts_with(it));
    let is_file = !text.contains([' ', '@']) && text.trim_end_matches('.').contains(['.', '/']) && !is_media_type;
    let is_statement = text.split(' ').filter(|it| is_sql(it)).count() > usize::from(!text.contains('_'));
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
