//! Findings as text: one file per format.

pub mod catalogue;
mod concise;
pub mod excerpt;
mod json;
mod pretty;
mod summary;
mod text;

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

pub use text::{plural, printable};

use crate::finding::{Finding, Severity};
use crate::source::{Source, relative};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with its code, for people
    #[default]
    Pretty,
    /// One line for each finding
    Concise,
    /// For scripts
    Json,
    /// A page for reviewers (`trace` only)
    Html,
}

/// All that a format can show.
pub struct Report<'a> {
    /// Sorted, and without those that are suppressed or in the baseline.
    pub findings: &'a [Finding],
    /// The working folder.
    pub folder: &'a Path,
    pub files: usize,
    pub tests: usize,
    /// What could not be done.
    pub failures: &'a [String],
    pub extras: &'a Extras<'a>,
}

pub type Page<'a> = Box<dyn Fn(&Report) -> anyhow::Result<String> + Sync + 'a>;

/// What one command adds to the reports.
#[derive(Default)]
pub struct Extras<'a> {
    /// Lines for the summary that people read.
    pub notes: Vec<String>,
    /// Renders the `html` format.
    pub page: Option<Page<'a>>,
    fields: Vec<(&'static str, Vec<u8>)>,
    counts: Vec<(&'static str, usize)>,
}

impl Extras<'_> {
    /// Adds a top-level field to the JSON report.
    pub fn field(&mut self, name: &'static str, value: &impl Serialize) {
        self.fields.push((name, serde_json::to_vec(value).expect("report data has only string keys")));
    }

    /// Adds a number to the JSON report's summary.
    pub fn count(&mut self, name: &'static str, value: usize) {
        self.counts.push((name, value));
    }
}

/// A rendered report, in the pieces that the threads made. Joining them would only copy megabytes.
pub type Pieces = Vec<Vec<u8>>;

impl Report<'_> {
    /// The `pretty` format holds colour codes, which the stream that it is written to strips where they are unwanted.
    pub fn render(&self, format: Format) -> anyhow::Result<Pieces> {
        Ok(match format {
            Format::Pretty => vec![pretty::render(self).into_bytes()],
            Format::Concise => concise::render(self),
            Format::Json => json::render(self),
            Format::Html => match &self.extras.page {
                Some(page) => vec![page(self)?.into_bytes()],
                None => anyhow::bail!("only `pwlint trace` has the format `html`"),
            },
        })
    }

    /// The closing lines for people, with colour codes.
    pub fn summary(&self) -> String {
        summary::render(self)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Renders every finding, in parallel and in order. `write` gets the finding's index, and paths as seen from `base`.
    fn each(&self, base: &Path, write: impl Fn(&mut Vec<u8>, usize, &Finding, &mut Paths) + Sync) -> Pieces {
        const CHUNK: usize = 512;
        let render = |(chunk, findings): (usize, &[Finding])| {
            let mut out = Vec::with_capacity(findings.len() * 400);
            let mut paths = Paths { base, known: Default::default() };
            findings.iter().enumerate().for_each(|(at, it)| write(&mut out, chunk * CHUNK + at, it, &mut paths));
            out
        };
        match self.findings.len() {
            0..=CHUNK => vec![render((0, self.findings))],
            _ => self.findings.par_chunks(CHUNK).enumerate().map(render).collect(),
        }
    }
}

/// Relative paths, worked out once for each file.
struct Paths<'a> {
    base: &'a Path,
    known: FxHashMap<*const Source, String>,
}

impl Paths<'_> {
    fn of(&mut self, source: &Source) -> &str {
        self.known.entry(source).or_insert_with(|| relative(source.path(), self.base))
    }
}

fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}
