//! `pwlint list`.

use std::path::{Path, PathBuf};

use anstyle::Style;
use serde::Serialize;

use super::options::Listing;
use super::session::{self, Session};
use super::{Status, output};
use crate::check::{self, ListedTest};
use crate::finding::require_none;
use crate::report::{plural, printable};
use crate::source::relative;
use crate::suppress::Pass;

pub const EXAMPLES: &str = "\
Examples:
  pwlint list e2e/loans
  pwlint list --format json --output tests.json";

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    listing: Listing<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Pretty,
    Concise,
    Json,
}

#[derive(Serialize)]
struct Row<'a> {
    title: &'a str,
    path: String,
    line: u32,
    tags: &'a [String],
    keys: &'a [String],
}

#[derive(Serialize)]
struct List<'a> {
    tests: &'a [Row<'a>],
}

pub fn run(args: Args) -> anyhow::Result<Status> {
    let file = args.listing.output()?;
    let shared = session::Args { paths: args.paths, config: args.listing.config.clone(), ..Default::default() };
    let session = Session::open(&shared, &[Pass::Check])?;
    let job = session.job();
    let (tests, outcome) = check::list(job)?;
    session.require_code(&outcome)?;

    let rows: Vec<_> = tests.iter().map(|test| Row::new(test, job.folder)).collect();
    match args.listing.format {
        Format::Pretty => output::write_styled(file, &[pretty(&rows)]),
        Format::Concise => output::write(file, &[rows.iter().map(Row::concise).collect::<String>()]),
        Format::Json => output::write(file, &[&serde_json::to_string(&List { tests: &rows })?, "\n"]),
    }?;
    for finding in &outcome.findings {
        let (path, line) = (relative(finding.place.source.path(), job.folder), finding.place.start().line);
        let problem = format!("{path}:{line}: this file's tests are not listed. {}", finding.message);
        output::tell(&format!("{}\n", printable(&problem)));
    }
    require_none(&outcome.failures)?;
    Ok(if outcome.findings.is_empty() { Status::Clean } else { Status::Findings })
}

impl<'a> Row<'a> {
    fn new(test: &'a ListedTest, folder: &Path) -> Self {
        let (path, line) = (relative(test.place.source.path(), folder), test.place.start().line);
        Self { title: &test.title, path, line, tags: &test.tags, keys: &test.keys }
    }

    /// The keys and tags that the title does not show already.
    fn labels(&self) -> String {
        let unseen = self.keys.iter().chain(self.tags).filter(|label| !self.title.contains(*label));
        unseen.map(|label| format!("  {}", printable(label))).collect()
    }

    fn concise(&self) -> String {
        format!("{}:{}: {}{}\n", printable(&self.path), self.line, printable(self.title), self.labels())
    }
}

fn pretty(rows: &[Row]) -> String {
    let (bold, dim) = (Style::new().bold(), Style::new().dimmed());
    let (mut text, mut files) = (String::new(), 0);
    for file in rows.chunk_by(|left, right| left.path == right.path) {
        text += &format!("{bold}{}{bold:#}\n", printable(&file[0].path));
        for row in file {
            text += &format!("{dim}{:>6}{dim:#}  {}{dim}{}{dim:#}\n", row.line, printable(row.title), row.labels());
        }
        text.push('\n');
        files += 1;
    }
    text + &format!("{} in {}.\n", plural(rows.len(), "test"), plural(files, "file"))
}
