//! How a stated value treats a wanted one, leaving aside whether the two are about the same thing.

use super::words::{GAP, HOLE, find_phrase, fixed_parts, has_gaps, has_phrase, is_unspaced};
use super::{Form, Kind, Value};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Relation {
    Same,
    /// It accepts the wanted value, and others too.
    Wider,
    /// It holds only a part of the wanted value.
    Fragment,
    Different,
}

/// Spellings at least this alike are one wording when a pattern allows both, as in `items?`.
const VARIANT_LIKENESS: f64 = 0.8;

/// Whether [`relate`] gives `Same`, found out sooner where it does not.
pub fn is_same(wanted: &Value, stated: &Value) -> bool {
    if (wanted.kind == Kind::Url) != (stated.kind == Kind::Url) || wanted.is_notion() || stated.is_notion() {
        return false;
    }
    let (left, right) = (wanted.wording(), stated.wording());
    let is_apart = || !left.is_empty() && !right.is_empty() && !left.meets(right);
    if wanted.kind == Kind::Url && is_apart() || are_unrelated_phrases(wanted, stated) {
        return false;
    }
    if let ([Form::Range(low, high)], [Form::Range(from, to)]) = (&wanted.forms[..], &stated.forms[..]) {
        return low <= from && to <= high;
    }
    if let ([Form::Words(left)], [Form::Words(right)]) = (&wanted.forms[..], &stated.forms[..]) {
        if left == right && !left.is_empty() && !has_gaps(left) {
            return true;
        }
        let starts_alike = || left.chars().next() == right.chars().find(|&it| it != GAP && it != ' ');
        if !(wanted.wording().is_within(stated.wording()) || starts_alike() || has_gaps(right) && right.contains(HOLE))
        {
            return false;
        }
    }
    relate(wanted, stated) == Relation::Same
}

pub fn relate(wanted: &Value, stated: &Value) -> Relation {
    if matches!((wanted.kind, stated.kind), (Kind::Status, Kind::Text) | (Kind::Text, Kind::Status))
        || wanted.is_notion()
        || stated.is_notion()
    {
        return Relation::Different;
    }
    if are_unrelated_phrases(wanted, stated) {
        return Relation::Different;
    }
    let of_form = |given: &Form| wanted.forms.iter().map(|it| relate_forms(it, given)).min();
    if let [only] = &stated.forms[..] {
        return of_form(only).unwrap_or(Relation::Different);
    }
    let relations = || stated.forms.iter().filter_map(|form| Some((of_form(form)?, form)));
    let Some((best, best_form)) = relations().min_by_key(|&(relation, _)| relation) else { return Relation::Different };
    let is_other = |(relation, form): (Relation, &Form)| relation != Relation::Same && !is_variant(best_form, form);
    if best == Relation::Same && relations().any(is_other) { Relation::Wider } else { best }
}

/// Nearly all pairs are of texts without a word in common. A pattern's dots may have split its words.
fn are_unrelated_phrases(wanted: &Value, stated: &Value) -> bool {
    (wanted.kind, stated.kind) == (Kind::Text, Kind::Text)
        && wanted.wording().len().min(stated.wording().len()) >= 2
        && !wanted.wording().meets(stated.wording())
        && (!stated.shown.starts_with('/') || wanted.shown.is_ascii())
}

fn is_variant(left: &Form, right: &Form) -> bool {
    let (Form::Words(left), Form::Words(right)) = (left, right) else { return false };
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    left.len().abs_diff(right.len()) <= 2
        && (left.len() != right.len() || strsim::hamming(left, right).is_ok_and(|it| it <= 1))
        && !left.contains(is_unspaced)
        && digits(left) == digits(right)
        && strsim::normalized_levenshtein(left, right) >= VARIANT_LIKENESS
        && !has_other_word(left, right)
}

/// Two long texts are much alike though one says `gold` and the other `silver`.
fn has_other_word(left: &str, right: &str) -> bool {
    let is_other = |(left, right): (&str, &str)| {
        left.len().min(right.len()) > 3 && strsim::normalized_levenshtein(left, right) < 0.5
    };
    left.split(' ').count() == right.split(' ').count() && left.split(' ').zip(right.split(' ')).any(is_other)
}

fn relate_forms(wanted: &Form, stated: &Form) -> Relation {
    match (wanted, stated) {
        (Form::Words(wanted), Form::Words(stated)) => relate_words(wanted, stated),
        (Form::Route(wanted), Form::Route(stated)) => wanted.relate(stated),
        (&Form::Range(low, high), &Form::Range(from, to)) if low <= from && to <= high => Relation::Same,
        (&Form::Range(low, high), &Form::Range(from, to)) if from <= high && low <= to => Relation::Wider,
        (Form::Range(low, high), Form::Words(text)) if low == high && has_number(text, *low) => Relation::Same,
        (Form::Words(text), Form::Range(from, to)) if from == to && has_number(text, *from) => Relation::Fragment,
        _ => Relation::Different,
    }
}

fn has_number(text: &str, number: f64) -> bool {
    text.bytes().any(|it| it.is_ascii_digit()) && has_phrase(text, &number.to_string())
}

fn relate_words(wanted: &str, stated: &str) -> Relation {
    if !has_gaps(wanted) && !has_gaps(stated) {
        return match () {
            () if has_phrase(stated, wanted) || is_same_but_for_spaces(wanted, stated) => Relation::Same,
            () if !stated.is_empty() && wanted.contains(stated) => Relation::Fragment,
            () => Relation::Different,
        };
    }
    if fixed_parts(wanted).next().is_none() {
        return Relation::Different;
    }
    if is_in_order(wanted, stated, find_phrase) || is_same_but_for_spaces(wanted, stated) {
        return Relation::Same;
    }
    let is_within = is_in_order(stated, wanted, |text, part| text.find(part).map(|at| at + part.len()));
    let inner = stated.trim_matches([GAP, ' ']);
    match fixed_parts(stated).next() {
        None if stated.contains(GAP) => Relation::Wider,
        None => Relation::Different,
        // What the test computes may well be the rest.
        Some(_) if is_within && stated.contains(HOLE) => Relation::Same,
        Some(_) if is_within && inner.contains(GAP) => Relation::Wider,
        Some(_) if is_within || starts_like_template(wanted, inner) => Relation::Fragment,
        Some(_) => Relation::Different,
    }
}

/// Whether the fixed parts of `parts` are all in `text`, one after the other.
fn is_in_order(parts: &str, text: &str, find: impl Fn(&str, &str) -> Option<usize>) -> bool {
    fixed_parts(parts).try_fold(text, |rest, part| Some(&rest[find(rest, part)?..])).is_some()
}

/// `Log in` is `Login`, and a pattern's dot, which has become a space, may stand for an accented letter.
fn is_same_but_for_spaces(wanted: &str, stated: &str) -> bool {
    let stated = stated.trim_matches([GAP, ' ']);
    let is_ascii = stated.is_ascii();
    let is_pattern_dot = |it: char| is_ascii && !it.is_ascii();
    let letters = wanted.chars().filter(|&it| it != ' ' && !is_pattern_dot(it));
    stated.len() * 2 > wanted.len()
        && letters.eq(stated.chars().filter(|&it| it != ' '))
        && !wanted.contains(|it: char| it.is_ascii_digit())
}

/// `Welcome back, Ann` is the start of `Welcome back, {name}! You have mail`.
fn starts_like_template(wanted: &str, stated: &str) -> bool {
    wanted.split_once(GAP).is_some_and(|(start, _)| {
        let added = stated.strip_prefix(start).filter(|_| !start.is_empty());
        added.is_some_and(|added| added.split(' ').count() <= 2)
    })
}
