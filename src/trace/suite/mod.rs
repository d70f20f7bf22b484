//! What the pass needs to know of the tests, copied out of the suite model.

mod adapter;
mod constants;
mod expected;
mod literals;
mod run;
pub mod steps;
mod subject;

pub use adapter::{complete, read};

use std::sync::Arc;

use super::documents::EXTENSIONS;
use super::documents::ids::Mention;
use super::values::Topic;
use super::values::{Kind, Route, Value};
use crate::finding::Place;
use crate::source::{Source, Span};

#[derive(Default)]
pub struct Suite {
    /// In order of path.
    pub specs: Vec<Spec>,
    /// Those of one file stand together.
    pub tests: Vec<Test>,
}

/// A file of Playwright code.
pub struct Spec {
    pub source: Arc<Source>,
    pub comments: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    Runs,
    Skipped,
    /// `test.fail`
    Fails,
}

pub struct Test {
    pub title: String,
    /// Its title in its file.
    pub place: Place,
    /// The whole declaration.
    pub extent: Span,
    /// The titles of the groups around it, outermost first.
    pub groups: Vec<(String, Place)>,
    /// Its tags, its keys, and the descriptions of its annotations.
    pub labels: Vec<String>,
    /// What its `requirements` annotations name.
    pub requirements: Vec<Mention>,
    pub state: State,
    pub assertions: Vec<Assertion>,
    /// What it types, opens and clicks.
    pub inputs: Vec<Value>,
    /// Whether it does too much to have been followed to the end yet.
    pub is_sketch: bool,
    /// The plan and the scenario, for a test that playwright-bdd makes of Gherkin.
    pub made_from: Option<(usize, usize)>,
}

#[derive(Clone)]
pub struct Assertion {
    /// The assertion, or the call that leads to it from the test.
    pub call: Place,
    /// The assertion itself.
    pub code: Place,
    pub is_guarded: bool,
    /// Whether the test has acted since it last asserted a value.
    pub follows_action: bool,
    pub values: Vec<Value>,
    /// Why an expected value is not among `values`.
    pub unknown: Option<Unknown>,
    /// The words of its selector, and of the names in its subject.
    pub subject: Topic,
    /// The method and route of the request whose response it looks at.
    pub request: Option<(String, Route)>,
    /// The named numbers that its expected value is worked out from.
    pub constants: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    /// The test works it out from what the application showed.
    Computed,
    /// A text may turn out to be a number.
    Unresolved(Kind),
}

impl Test {
    /// Whether the two are in one file.
    pub fn is_beside(&self, other: &Test) -> bool {
        self.place.is_beside(&other.place)
    }
}

impl Assertion {
    /// Whether it expects something of this kind that could not be worked out.
    pub fn may_expect(&self, kind: Kind) -> bool {
        matches!(self.unknown, Some(Unknown::Unresolved(own)) if own == kind || (own, kind) == (Kind::Text, Kind::Number))
    }
}

impl Suite {
    /// The spec that holds a place, if one does.
    pub fn spec_of(&self, place: &Place) -> Option<&Spec> {
        let path = place.source.path().as_os_str();
        self.specs.binary_search_by(|it| it.source.path().as_os_str().cmp(path)).ok().map(|at| &self.specs[at])
    }
}

impl Spec {
    /// The comments inside a span, and those that stand directly above it.
    pub fn comments_around(&self, extent: Span) -> (&[Span], &[Span]) {
        let first_inside = self.comments.partition_point(|it| it.start < extent.start);
        let end = self.comments.partition_point(|it| it.start < extent.end);
        let (mut first, mut next) = (first_inside, extent.start);
        while let Some(comment) = self.comments[..first].last() {
            let before = self.source.slice(Span::new(0, comment.start)).trim_end_matches([' ', '\t', '\u{a0}']);
            let is_own_line = before.is_empty() || before.ends_with(['\n', '\r']);
            if !is_own_line || !self.source.slice(Span::new(comment.end.min(next), next)).trim().is_empty() {
                break;
            }
            (first, next) = (first - 1, comment.start);
        }
        (&self.comments[first..first_inside], &self.comments[first_inside..end])
    }

    /// A comment without its delimiters.
    pub fn comment_text(&self, comment: Span) -> &str {
        self.source.slice(comment).trim_matches(['/', '*', ' ', '\t', '\r', '\n'])
    }

    /// The path in each `// spec:` comment.
    pub fn named_plans(&self) -> impl Iterator<Item = (&str, Place)> {
        self.comments.iter().filter_map(|&comment| {
            let text = self.source.slice(comment);
            memchr::memchr(b':', text.as_bytes())?;
            let is_label = |line: &&str| line.get(..5).is_some_and(|it| it.eq_ignore_ascii_case("spec:"));
            let line = text.lines().map(|it| it.trim_start_matches(['/', '*', ' ', '\t'])).find(is_label)?;
            let path = document_path(line[5..].trim_start_matches([' ', '\t', '`', '"', '\'']))?;
            let start = comment.start as usize + text.find(path)?;
            Some((path, Place::new(&self.source, (start..start + path.len()).into())))
        })
    }
}

/// The path of a document that starts a text. It may hold spaces, and a section or a remark may follow it.
pub fn document_path(text: &str) -> Option<&str> {
    let end_of = |extension: &&str| {
        let ends = text.match_indices(*extension).map(|(at, _)| at + extension.len());
        ends.into_iter().find(|&end| !text[end..].starts_with(char::is_alphanumeric))
    };
    let path = &text[..EXTENSIONS.iter().filter_map(end_of).min()?];
    Some(path).filter(|it| !it.contains("://"))
}
