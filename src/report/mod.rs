//! Findings as text: one file per format.

pub mod agent;
pub mod catalogue;
mod concise;
pub mod excerpt;
mod github;
mod gitlab;
mod json;
mod pretty;
mod sarif;
mod statistics;
mod summary;
mod text;

use std::borrow::Borrow;
use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

pub use text::{plural, printable};

use crate::baseline::Tally;
use crate::finding::{Finding, Severity};
use crate::rules::Rule;
use crate::source::{Disk, Files, Source, relative};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with its code, for people
    #[default]
    Pretty,
    /// One line for each finding
    Concise,
    /// For scripts
    Json,
    /// SARIF 2.1.0, for GitHub code scanning
    Sarif,
    /// Annotations in GitHub Actions
    Github,
    /// A GitLab Code Quality report
    Gitlab,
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
    /// The rules that ran.
    pub rules: Vec<&'static Rule>,
    pub baseline: &'a Tally,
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
    /// Adds the statistics to `json`, and shows them in the findings' place in `pretty`.
    pub statistics: bool,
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

impl Report<'_> {
    /// The `pretty` format holds colour codes, which the stream that it is written to strips where they are unwanted.
    pub fn render(&self, format: Format, stream: &mut dyn Write) -> io::Result<()> {
        match (format, &self.extras.page) {
            (Format::Pretty, _) => stream.write_all(pretty::render(self).as_bytes()),
            (Format::Concise, _) => concise::render(self, stream),
            (Format::Json, _) => json::render(self, stream),
            (Format::Sarif, _) => sarif::render(self, stream),
            (Format::Github, _) => github::render(self, stream),
            (Format::Gitlab, _) => gitlab::render(self, stream),
            (Format::Html, Some(page)) => stream.write_all(page(self).map_err(io::Error::other)?.as_bytes()),
            (Format::Html, None) => Err(io::Error::other("only `pwlint trace` has the format `html`")),
        }
    }

    /// The closing lines for people, with colour codes.
    pub fn summary(&self) -> String {
        summary::render(self)
    }

    /// What the SARIF format leaves out, if anything.
    pub fn sarif_omission(&self) -> Option<String> {
        sarif::omission(self)
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// At most `limit` findings, in order. Errors are chosen first, so that what fails the run is not left out.
    fn foremost(&self, limit: usize) -> Vec<&Finding> {
        let mut room = limit.saturating_sub(self.count(Severity::Error));
        let is_chosen = |finding: &&Finding| {
            finding.severity == Severity::Error || room.checked_sub(1).inspect(|left| room = *left).is_some()
        };
        self.findings.iter().filter(is_chosen).take(limit).collect()
    }

    /// Spells a path as a CI service needs it: from the repository's root, with symbolic links resolved.
    fn path_in_repository(&self) -> impl Fn(&Path) -> String + Sync {
        let root = crate::git::root(self.folder).unwrap_or_else(|| self.folder.to_owned());
        move |file| relative(&Disk.real_path(file), &root)
    }
}

type Spell<'a> = &'a (dyn Fn(&Path) -> String + Sync);

/// Renders findings in parallel and writes them in order, a batch at a time, so that the report is never in memory
/// whole. `write` gets each finding's index.
fn write_each<F: Borrow<Finding> + Sync>(
    stream: &mut dyn Write,
    findings: &[F],
    spell: Spell,
    write: impl Fn(&mut Vec<u8>, usize, &Finding, &mut Paths) + Sync,
) -> io::Result<()> {
    const CHUNK: usize = 256;
    const CHUNKS: usize = 8;
    let mut buffers: [Vec<u8>; CHUNKS] = Default::default();
    for (batch, findings) in findings.chunks(CHUNKS * CHUNK).enumerate() {
        let render = |(chunk, (findings, out)): (usize, (&[F], &mut Vec<u8>))| {
            out.reserve(findings.len() * 400);
            let mut paths = Paths { spell, known: Default::default() };
            for (index, finding) in ((batch * CHUNKS + chunk) * CHUNK..).zip(findings) {
                write(out, index, finding.borrow(), &mut paths);
            }
        };
        match findings.len() {
            0..=CHUNK => render((0, (findings, &mut buffers[0]))),
            _ => findings.par_chunks(CHUNK).zip(&mut buffers).enumerate().for_each(render),
        }
        for buffer in &mut buffers {
            stream.write_all(buffer)?;
            buffer.clear();
        }
    }
    Ok(())
}

/// Paths as a format spells them, worked out once for each file.
struct Paths<'a> {
    spell: Spell<'a>,
    known: FxHashMap<*const Source, String>,
}

impl Paths<'_> {
    fn of(&mut self, source: &Source) -> &str {
        self.known.entry(source).or_insert_with(|| (self.spell)(source.path()))
    }
}

pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}
