//! Suppression comments.

use std::sync::Arc;

use crate::config::RuleSet;
use crate::finding::Finding;
use crate::rules::Rule;
use crate::source::{Source, Span};

pub static RULES: &[&Rule] = &[];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    Check,
    Trace,
}

/// Removes the findings of one file that its comments suppress, and adds one for each faulty comment.
/// `comments` are in order and include their delimiters (`//`, `/* */`, `<!-- -->`, `#`).
pub fn apply(_source: &Arc<Source>, _comments: &[Span], _rules: &RuleSet, _pass: Pass, _findings: &mut Vec<Finding>) {}
