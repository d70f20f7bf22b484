//! The findings for Playwright code that no rule can judge.

use crate::facts::{File, MAX_BYTES, MAX_DEPTH, Node, Unreadable};
use crate::finding::{Finding, Place, Severity};
use crate::rules::{Level, Rule, excerpt, rule};
use crate::source::Span;

pub static SYNTAX_ERROR: Rule = rule! {
    name: "syntax-error",
    summary: "Write code that parses.",
    default: Level::Error,
};

pub static TOO_COMPLEX: Rule = rule! {
    name: "too-complex",
    summary: "Keep files within the limits on size, depth and evaluation.",
    default: Level::Error,
};

pub fn unparsed(file: &File, problem: &Unreadable) -> Finding {
    let (rule, span, reason) = match problem {
        Unreadable::Syntax { span, message } => {
            (&SYNTAX_ERROR, *span, format!("does not parse ({})", excerpt(message.trim_end_matches('.'))))
        }
        Unreadable::TooLarge => (&TOO_COMPLEX, Span::default(), format!("is larger than {} MiB", MAX_BYTES >> 20)),
        Unreadable::TooDeep(span) => {
            (&TOO_COMPLEX, *span, format!("nests or chains more than {MAX_DEPTH} levels deep"))
        }
    };
    let advice =
        if *rule == SYNTAX_ERROR { "Correct the syntax here" } else { "Split it up, or ignore it in pwlint.json" };
    let message = format!("This file {reason}, so no rule has checked it. {advice}.");
    Finding::new(rule, Severity::Error, Place::new(&file.source, span), message)
}

pub fn unevaluated(at: Node) -> Finding {
    let message = "Working out this file's values takes too many steps, so no rule has checked it. Simplify the code here, or ignore the file in pwlint.json.";
    Finding::new(&TOO_COMPLEX, Severity::Error, at.place_at(at.head_span()), message)
}
