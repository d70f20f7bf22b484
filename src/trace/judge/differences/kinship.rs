//! What a planned and an asserted value have in common, wherever they stand.

use super::Side;
use crate::trace::judge::Change;
use crate::trace::judge::hearing::meeting::{is_abridged, is_equal};
use crate::trace::judge::shape::{Fit, fit, is_message};
use crate::trace::values::{Element, Kind, Relation, Value, relate};

#[derive(Clone, Copy, PartialEq)]
pub enum Kinship {
    None,
    Weaker(Side, Change),
    /// With the side that leaves a figure out, if one does: `Tax:` for `Tax: $3.20`.
    Same(Option<Side>),
}

pub fn kinship(planned: &Value, asserted: &Value) -> Kinship {
    let is_apart = planned.wording().len().min(asserted.wording().len()) > 0
        && !planned.wording().meets(asserted.wording())
        && planned.shown.is_ascii();
    if planned.kind != asserted.kind || planned.is_stated() != asserted.is_stated() || is_apart {
        return Kinship::None;
    }
    let adds_words = |whole: &Value, part: &Value| {
        let words = |it: &Value| it.texts().next().map_or(0, |it| it.matches(char::is_alphabetic).count());
        whole.kind == Kind::Url || words(whole) > words(part)
    };
    let weaker = |side, change| {
        let is_placed = match fit(planned, asserted) {
            Fit::Clash => false,
            Fit::Loose => {
                planned.moment == asserted.moment && ![planned.element, asserted.element].contains(&Element::Field)
            }
            _ => asserted.element != Element::Field || !is_message(planned),
        };
        let is_told = is_placed && planned.is_stated() && matches!(planned.kind, Kind::Text | Kind::Url);
        if is_told { Kinship::Weaker(side, change) } else { Kinship::None }
    };
    match (relate(planned, asserted), relate(asserted, planned)) {
        _ if is_abridged(asserted, planned) => Kinship::Same(None),
        (Relation::Wider, _) if asserted.is_bilingual() => Kinship::Same(None),
        (Relation::Wider, _) if asserted.forms.len() > planned.forms.len() => weaker(Side::Test, Change::Widened),
        (_, Relation::Wider)
            if planned.forms.len() > asserted.forms.len()
                && planned.choices().any(|it| is_equal(asserted, &it) && is_equal(&it, asserted)) =>
        {
            weaker(Side::Plan, Change::Widened)
        }
        (Relation::Wider, _) if planned.kind == Kind::Text && !asserted.is_placeholder() => {
            weaker(Side::Test, Change::Widened)
        }
        (Relation::Fragment, _) if adds_words(planned, asserted) && !asserted.wording().is_empty() => {
            weaker(Side::Test, Change::Truncated)
        }
        (Relation::Same, Relation::Fragment) if adds_words(asserted, planned) => weaker(Side::Plan, Change::Truncated),
        (Relation::Same, Relation::Fragment) => Kinship::Same(Some(Side::Plan).filter(|_| planned.is_stated())),
        (Relation::Fragment, Relation::Same) => Kinship::Same(Some(Side::Test).filter(|_| planned.is_stated())),
        (Relation::Same, _) | (_, Relation::Same) => Kinship::Same(None),
        _ => Kinship::None,
    }
}
