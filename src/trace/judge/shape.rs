//! What two values show by themselves: of what sort each is, and whether they could stand in the same place.

use std::sync::LazyLock;

use crate::trace::documents::Statement;
use crate::trace::values::words::{GAP, fixed_parts, has_any, is_unspaced};
use crate::trace::values::{Element, Kind, Topic, Value};

/// Nouns for whatever a list holds.
pub static ITEMS: LazyLock<Topic> = LazyLock::new(|| {
    Topic::of_words(
        "row item listitem result entry card list record line cell article element count radio checkbox tr li",
    )
});

#[derive(PartialEq, PartialOrd)]
pub enum Fit {
    /// One is a button and the other a message, for instance.
    Clash,
    /// A message may be set as a heading, and an unlabelled text may be anything.
    Loose,
    Unknown,
    Same,
}

pub fn fit(wanted: &Value, stated: &Value) -> Fit {
    use Element::{Heading, Message, Title, Unknown};
    let is_long = |text: &str| fixed_parts(text).flat_map(|it| it.split(' ')).count() > 3;
    let is_code_for_text = |code: &Value, text: &Value| {
        (is_error_code(code) || is_identifier(code))
            && (text.texts().any(is_long) || text.shown.contains(' ') && !code.wording().meets(text.wording()))
    };
    match (wanted.element, stated.element) {
        _ if is_code_for_text(wanted, stated) || is_code_for_text(stated, wanted) => Fit::Clash,
        (Element::Control, Unknown) if is_message(stated) && !wanted.wording().meets(stated.wording()) => Fit::Clash,
        (Element::State, Unknown) if stated.texts().any(is_long) => Fit::Clash,
        (Unknown, Unknown | Message | Element::State | Element::Property) | (_, Unknown) => Fit::Unknown,
        (left, right) if left == right => Fit::Same,
        (Unknown, Element::Control | Element::Field) if is_message(wanted) => Fit::Clash,
        (Unknown, _) | (Message | Title, Heading) | (Heading, Message | Title) => Fit::Loose,
        _ => Fit::Clash,
    }
}

/// `LOAN_OVERDUE`, which a response has beside its message.
pub fn is_error_code(value: &Value) -> bool {
    value.shown.bytes().all(|it| matches!(it, b'A'..=b'Z' | b'_' | b'"')) && value.shown.contains('_')
}

/// `loan_renewed`
fn is_identifier(value: &Value) -> bool {
    value.shown.bytes().all(|it| matches!(it, b'a'..=b'z' | b'_' | b'"')) && value.shown.contains('_')
}

/// Whether a value is called a message, or reads like one.
pub fn is_message(value: &Value) -> bool {
    let words = value.texts().map(length).max().unwrap_or(0);
    let is_closed = || value.shown.trim_end_matches('"').ends_with(['!', '.', '。']);
    let is_sentence = words >= 4 || words >= 2 && (is_closed() || value.texts().any(tells_outcome));
    value.kind == Kind::Text
        && (value.element == Element::Message
            || value.element == Element::Unknown && (is_sentence || words >= 3 && is_sentence_case(&value.shown)))
}

/// In words. Where there are no spaces, a word has about two characters, and a label seldom more than eight.
fn length(text: &str) -> usize {
    text.split(' ').count() - text.matches(is_unspaced).count() * 2 / 3
}

/// "Changes saved", "Invalid password".
pub fn tells_outcome(text: &str) -> bool {
    let last = text.rsplit(' ').next().unwrap_or_default();
    last.len() > 4 && last.ends_with("ed") && !last.ends_with("eed") && !text.starts_with("recently")
        || has_any(text, "invalid|incorrect|successful|successfully|not found|sent|thank you|thanks|try again")
        || ["no ", "cannot ", "unable ", "could not "].iter().any(|it| text.starts_with(it))
}

pub fn tells_failure(value: &Value) -> bool {
    value.texts().any(|it| has_any(it, "could not|cannot|unable|failed|error|went wrong|declined|not be|was not"))
}

/// Whether a status or a text says that something is refused, or has gone wrong.
pub fn is_failure(value: &Value) -> bool {
    let refusals = "must|required|invalid|incorrect|unavailable|not|no|already|only|up to|at least|too|reached|denied|\
        refused|rejected|locked|blocked|expired|exceeded|unsupported|needed|mandatory";
    match value.forms[0].range() {
        Some((code, _)) => value.kind == Kind::Status && code >= 400.0,
        None => {
            value.element != Element::Control && (tells_failure(value) || value.texts().any(|it| has_any(it, refusals)))
        }
    }
}

/// Names and titles have more capitals than a sentence does.
pub fn is_sentence_case(shown: &str) -> bool {
    shown.split(' ').skip(1).all(|word| !word.starts_with(char::is_uppercase))
}

pub fn is_name(value: &Value) -> bool {
    let is_title = value.element == Element::Heading && value.wording().len() <= 2 && !value.texts().any(tells_outcome);
    !is_message(value) && (is_title || !value.shown.contains(' ') || !is_sentence_case(&value.shown))
}

pub fn is_sum(topic: &Topic) -> bool {
    topic.has_any("total subtotal balance")
}

pub fn same_thing(wanted: &Value, stated: &Value) -> bool {
    let is_about = |topic: &Topic| wanted.subject.meets(topic);
    is_about(&stated.subject)
        || is_about(stated.wording())
        || wanted.subject.meets(&ITEMS) && stated.subject.meets(&ITEMS) && stated.element == wanted.element
}

/// Whether `whole` says more than `part`, which it contains.
pub fn is_shortened(part: &Value, whole: &Value) -> bool {
    part.kind == Kind::Text
        && !part.texts().any(|it| it.contains(GAP) && part.shown.starts_with('"'))
        && !whole.wording().is_within(part.wording())
}

/// Whether two texts of which little else is known could fill the same place: a book's name is not a notice.
pub fn are_of_one_shape(wanted: &Value, stated: &Value) -> bool {
    let length = |it: &Value| it.shown.split(' ').count();
    let is_code = length(wanted) == 1 && !wanted.shown.contains(|it: char| it.is_uppercase() || !it.is_ascii());
    length(wanted).max(length(stated)) <= 2 * length(wanted).min(length(stated))
        && wanted.element != Element::Control
        && !(is_code && length(stated) > 1)
        && !(is_message(wanted) && is_name(stated))
}

/// Plans quote selectors, icons and the states of attributes too.
pub fn is_shown(value: &Value) -> bool {
    let text = value.shown.trim_matches('"');
    !text.starts_with(['#', '.', '[']) && !matches!(text, "true" | "false") && !value.subject.has_any("icon class css")
}

/// `"Lend" / "Return"` in a plan lists two things as often as it allows either.
pub fn is_slashed(value: &Value, statements: &[Statement]) -> bool {
    let has_slash = |it: &Statement| {
        it.holds(value) && it.text.contains('/') && !it.text.contains(" or ") && !it.text.contains("または")
    };
    value.kind == Kind::Text && value.forms.len() > 1 && statements.iter().any(has_slash)
}

/// A link does not stand in for a button.
pub fn is_other_control(wanted: &Value, stated: &Value) -> bool {
    let roles = ["button btn", "link", "tab", "option", "checkbox", "radio", "menuitem"];
    let has_role = |it: &Value| it.element == Element::Control && roles.iter().any(|role| it.subject.has_any(role));
    let is_shared = |role: &&str| wanted.subject.has_any(role) && stated.subject.has_any(role);
    has_role(wanted) && has_role(stated) && !roles.iter().any(is_shared)
}

/// A normal text without the figures at its ends: `tax` for `Tax: $3.20`.
pub fn without_figures(text: &str) -> &str {
    text.trim_matches(|it: char| it.is_ascii_digit() || matches!(it, ' ' | '.'))
}

pub fn letters(value: &Value) -> impl Iterator<Item = char> {
    value.shown.chars().filter(|it| it.is_alphabetic()).flat_map(char::to_lowercase)
}
