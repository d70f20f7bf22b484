//! What every pass produces and every report consumes.

use std::borrow::Cow;
use std::sync::Arc;

use crate::rules::Rule;
use crate::source::{Position, Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Place {
    pub fn new(source: &Arc<Source>, span: Span) -> Self {
        Self { source: Arc::clone(source), span }
    }

    pub fn start(&self) -> Position {
        self.source.position(self.span.start)
    }

    pub fn end(&self) -> Position {
        self.source.position(self.span.end)
    }

    /// Whether the two are in one file.
    pub fn is_beside(&self, other: &Place) -> bool {
        self.source.path().as_os_str() == other.source.path().as_os_str()
    }

    pub fn text(&self) -> &str {
        self.source.slice(self.span)
    }
}

/// A step on the trail from a finding to its cause.
#[derive(Clone, Debug)]
pub struct Related {
    pub place: Place,
    pub message: Cow<'static, str>,
}

/// Replaces a span of the finding's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// Edits that are applied together or not at all.
#[derive(Clone, Debug)]
pub struct Fix {
    pub edits: Vec<Edit>,
    /// A safe fix keeps the meaning and the comments. The others need `--unsafe`.
    pub safe: bool,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// What is wrong, what it costs and what to write instead.
    pub message: Cow<'static, str>,
    pub place: Place,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
}

impl Finding {
    pub fn new(rule: &'static Rule, severity: Severity, place: Place, message: impl Into<Cow<'static, str>>) -> Self {
        Self { rule, severity, message: message.into(), place, related: Vec::new(), fix: None }
    }

    pub fn relate(&mut self, place: impl Into<Place>, message: impl Into<Cow<'static, str>>) -> &mut Self {
        // Most trails have one step, and a list would start with room for four.
        self.related.reserve_exact(usize::from(self.related.is_empty()));
        self.related.push(Related { place: place.into(), message: message.into() });
        self
    }
}

/// The result of `check` or `trace`.
#[derive(Debug, Default)]
pub struct Outcome {
    /// Sorted by path, then position, with suppressed findings removed.
    pub findings: Vec<Finding>,
    /// The files that were judged, sorted by path.
    pub files: Vec<Arc<Source>>,
    pub tests: usize,
    /// What could not be done, such as reading a file. Any entry makes the run exit with 2.
    pub failures: Vec<String>,
}

/// Ends a command that could not do all of its job.
pub fn require_none(failures: &[String]) -> anyhow::Result<()> {
    anyhow::ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}

/// Sorts by path, position and rule, so that no report depends on the order in which threads finish.
pub fn sort(findings: &mut [Finding]) {
    findings.sort_by(|left, right| {
        let (a, b) = (&left.place, &right.place);
        let by_path = if Arc::ptr_eq(&a.source, &b.source) {
            std::cmp::Ordering::Equal
        } else {
            a.source.path().as_os_str().cmp(b.source.path().as_os_str())
        };
        by_path.then_with(|| (a.span, left.rule.name).cmp(&(b.span, right.rule.name)))
    });
}
