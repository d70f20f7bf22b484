//! A message that repeats what its criterion puts in, as `Welcome, Ann` does, holds for other inputs too.

use super::Hearing;
use super::meeting::meets;
use crate::trace::judge::{Claim, Demand};
use crate::trace::prose::Voice;
use crate::trace::values::words::{GAP, HOLE, find_phrase};
use crate::trace::values::{Basis, Element, Form, Kind, Stance, Topic, Value};

/// How many of a criterion's inputs are looked for in its message.
const MAX_SAMPLES: usize = 16;

impl<'a> Hearing<'a> {
    /// The claim that has the demanded message with its own inputs in place of the criterion's.
    pub fn met_with_other_data(&self, demand: &Demand) -> Option<Claim<'a>> {
        let wanted = demand.value;
        let own = || self.claims.iter().map(|it| it.value).filter(|it| is_data(it));
        let steps = demand.passage.statements().iter().filter(|it| it.voice == Voice::Step || it.holds(wanted));
        // A number that is only mentioned may be the limit that the message states.
        let is_sample = |it: &&Value| is_data(it) && (it.kind != Kind::Number || it.stance == Stance::Input);
        let samples = steps.flat_map(|it| &it.values).filter(is_sample).take(MAX_SAMPLES);
        if wanted.basis == Basis::Suggested && samples.clone().any(|it| it.shown == wanted.shown) {
            let is_echo = |it: &&Claim| {
                (it.value.kind, it.value.stance) == (wanted.kind, wanted.stance)
                    && own().any(|own| own.forms == it.value.forms)
            };
            return self.claims.iter().find(is_echo).filter(|_| own().all(|it| it.forms != wanted.forms)).copied();
        }
        let [Form::Words(text)] = &wanted.forms[..] else { return None };
        let is_alike = |it: &&Claim| {
            it.value.stance == wanted.stance
                && it.value.wording().shared(wanted.wording()) * 3 >= wanted.wording().len()
        };
        let mut alike = self.claims.iter().filter(is_alike).peekable();
        alike.peek().filter(|_| wanted.wording().len() > 1)?;

        let (mut template, mut is_of_text) = (text.clone(), false);
        for sample in samples {
            // Where the input is the same, or is not known, so must the message be.
            let is_replaced = own().all(|it| it.forms != sample.forms)
                && (sample.kind == Kind::Text || own().any(|it| it.kind == Kind::Number));
            let Some(written) = spelling(sample).filter(|_| is_replaced) else { continue };
            if let Some(end) = find_phrase(&template, &written) {
                template.replace_range(end - written.len()..end, GAP.encode_utf8(&mut [0; 4]));
                is_of_text |= sample.kind == Kind::Text;
            }
        }
        let template = (template != *text).then(|| Value::text(&template, "", wanted.place.clone()))?;
        let entered: Topic = own().flat_map(|it| it.wording().stems()).collect();
        let is_entered = |it: &Value| {
            !is_of_text
                || it.texts().any(|text| text.contains(HOLE))
                || it.wording().without(wanted.wording()).meets(&entered)
        };
        alike.find(|it| !template.wording().is_empty() && meets(&template, it.value) && is_entered(it.value)).copied()
    }
}

fn is_data(value: &Value) -> bool {
    matches!(value.stance, Stance::Input | Stance::Mentioned) && value.element != Element::Control
}

fn spelling(value: &Value) -> Option<String> {
    match (&value.forms[..], value.kind) {
        ([Form::Words(text)], Kind::Text) => Some(text.clone()),
        ([Form::Range(number, _)], Kind::Number) => Some(number.to_string()),
        _ => None,
    }
}
