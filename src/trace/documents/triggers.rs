//! What is done to get to each page that a criterion or a scenario expects.

use super::Statement;
use crate::trace::prose::{Voice, is_click};
use crate::trace::values::words::normal;
use crate::trace::values::{Element, Kind, Stance, Topic, Value};

/// How many results one step is taken to have.
const MAX_RESULTS: usize = 32;

pub fn mark(statements: &mut [Statement]) {
    for at in 0..statements.len() {
        let (above, [statement, ..]) = statements.split_at_mut(at) else { continue };
        for index in (0..statement.values.len().min(MAX_RESULTS))
            .filter(|&it| statement.values[it].is_destination())
            .collect::<Vec<_>>()
        {
            let start = statement.values[index].place.span.start;
            let step =
                || above.iter().rev().take(MAX_RESULTS).find(|it| it.voice == Voice::Step && !it.is_observation());
            let of_step = |it: &Statement| control(it, u32::MAX).unwrap_or_else(|| clicked(it));
            let own = control(statement, start).or_else(|| verb(statement).filter(|_| step().is_none()));
            statement.values[index].trigger = own.or_else(|| step().map(of_step)).unwrap_or_default();
        }
    }
}

/// The last control that a statement names before an offset.
fn control(statement: &Statement, before: u32) -> Option<Topic> {
    let is_control = |it: &&Value| {
        it.kind == Kind::Text
            && it.place.span.start < before
            && (it.element == Element::Control || it.element == Element::Unknown && it.stance == Stance::Input)
    };
    statement.values.iter().rfind(is_control).map(|it| it.wording().clone())
}

/// What a step clicks, or else all that it says.
fn clicked(step: &Statement) -> Topic {
    let text = normal(&step.text);
    let words: Vec<&str> = text.split(' ').collect();
    let after_click = words.iter().rposition(|it| is_click(it)).map_or(&words[..], |at| &words[at + 1..]);
    Topic::of_each(after_click.iter().copied().take_while(|it| !matches!(*it, "button" | "link")))
}

/// `cancel` in `Cancelling returns …` and `Members can cancel …`.
fn verb(statement: &Statement) -> Option<Topic> {
    let text = normal(&statement.text);
    let words: Vec<&str> = text.split(' ').filter(|it| !it.contains(|it: char| it.is_ascii_digit())).take(8).collect();
    let is_lead = |word: &str| matches!(word, "can" | "may" | "after" | "on") || is_click(word);
    let gerund = words.iter().take(2).find(|it| it.ends_with("ing") && !is_click(it));
    let led = || words.windows(2).find(|it| is_lead(it[0]) && !is_lead(it[1])).map(|it| &it[1]);
    gerund.or_else(led).map(|it| Topic::of_normal(it))
}
