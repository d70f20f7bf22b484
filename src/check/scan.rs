//! Finds a job's source files and builds the model of each one that is Playwright code, in parallel.

use std::cell::Cell;
use std::cmp::Reverse;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context as _;
use bumpalo::Bump;

use super::{Job, unreadable};
use crate::facts::{File, is_source};
use crate::finding::Finding;
use crate::model::{Model, hints_at_playwright, looks_like_playwright};
use crate::playwright::has_spec_name;
use crate::resolve::{Resolver, STACK_BYTES};
use crate::source::{EntryKind, Source, Span, relative};
use crate::suite::{Preloaded, Suite};
use crate::threads::map_ranked;

/// What tools write: reports that bundle Playwright's own code, and specs generated from feature files.
const GENERATED_FOLDERS: [&str; 7] =
    ["node_modules", ".yarn", "playwright-report", "test-results", "blob-report", "allure-report", ".features-gen"];
const GENERATED_ENDINGS: [&str; 6] = [".d.ts", ".d.mts", ".d.cts", ".min.js", ".feature.spec.js", ".feature.spec.ts"];

/// A thread keeps its arena for the next file, up to this size.
const MAX_SPARE_BYTES: usize = 4 << 20;

pub struct Scan<'a> {
    job: Job<'a>,
    /// Never dropped: the process is about to end, and freeing every tree would only delay that.
    pub suite: std::mem::ManuallyDrop<Suite<'a>>,
}

/// What is kept of a file once it has been analysed.
pub struct Remains {
    pub source: Arc<Source>,
    pub comments: Vec<Span>,
}

pub enum Scanned<T> {
    Analysed(Remains, T),
    /// Playwright code that could not be analysed, and the finding that says why.
    Unreadable(Finding),
    /// Why the run is broken.
    Failed(String),
}

impl<'a> Scan<'a> {
    pub fn new(job: Job<'a>) -> Self {
        Self { job, suite: std::mem::ManuallyDrop::new(Suite::new(job.files)) }
    }

    /// The source files at and below `paths` that are not ignored, sorted.
    pub fn sources(&self, paths: &[PathBuf]) -> anyhow::Result<Vec<PathBuf>> {
        let Job { files, config, folder, .. } = self.job;
        let keep = |path: &Path, kind: EntryKind| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_written = match kind {
                EntryKind::Folder => !GENERATED_FOLDERS.contains(&&*name),
                EntryKind::File => is_source(path) && !GENERATED_ENDINGS.iter().any(|ending| name.ends_with(ending)),
            };
            is_written && !config.ignores(path, kind)
        };
        let mut sources = Vec::new();
        for path in paths {
            if files.kind(path) == Some(EntryKind::Folder) {
                let found = files
                    .walk(path, &keep)
                    .with_context(|| format!("cannot read the folder `{}`", relative(path, folder)))?;
                sources.extend(found);
            } else {
                let mut above = path.ancestors().skip(1).take_while(|above| !folder.starts_with(above));
                let is_generated = above.any(|above| GENERATED_FOLDERS.iter().any(|name| above.ends_with(name)));
                sources.extend((!is_generated && keep(path, EntryKind::File)).then(|| path.clone()));
            }
        }
        sources.sort_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
        sources.dedup();
        Ok(sources)
    }

    /// Runs `analyse` on the model of each file that is Playwright code. The results keep the order of `sources`.
    pub fn analyse<T: Send>(&self, sources: &[PathBuf], analyse: impl Fn(&Model) -> T + Sync) -> Vec<Scanned<T>> {
        let guarded = |(path, preloaded): (&PathBuf, Option<Preloaded>)| {
            let work =
                || stacker::maybe_grow(STACK_BYTES, 2 * STACK_BYTES, || self.analyse_one(path, preloaded, &analyse));
            catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
                Some(Scanned::Failed(format!(
                    "pwlint crashed while checking `{}`. Please report this.",
                    relative(path, self.job.folder)
                )))
            })
        };
        // Specs import the same few helpers, and a thread that needs one while another parses it could only wait.
        let preload = |path: &PathBuf| catch_unwind(AssertUnwindSafe(|| self.suite.preload(path))).ok();
        let read = map_ranked(sources, |path| has_spec_name(path), preload);
        let largest_first = |(_, preloaded): &(_, Option<Preloaded>)| Reverse(preloaded.as_ref().map(Preloaded::bytes));
        map_ranked(sources.iter().zip(read), largest_first, guarded).into_iter().flatten().collect()
    }

    fn analyse_one<T>(
        &self,
        path: &Path,
        preloaded: Option<Preloaded>,
        analyse: &impl Fn(&Model) -> T,
    ) -> Option<Scanned<T>> {
        let preloaded = preloaded.unwrap_or_else(|| self.suite.preload(path));
        if matches!(preloaded, Preloaded::Plain) && !self.imports_playwright(path) {
            return None;
        }
        self.suite.visit(path, preloaded, |file| match file {
            Ok(file) => self.analyse_file(file, analyse),
            Err(error) => Some(Scanned::Failed(format!("cannot read `{}`: {error}", relative(path, self.job.folder)))),
        })
    }

    fn imports_playwright(&self, path: &Path) -> bool {
        let confirm = |file: &File| hints_at_playwright(&Resolver::new(&self.suite, &Bump::new(), file));
        self.suite.reaches_playwright(path, &confirm)
    }

    fn analyse_file<T>(&self, file: &File, analyse: &impl Fn(&Model) -> T) -> Option<Scanned<T>> {
        if let Some(problem) = &file.unreadable {
            return looks_like_playwright(file.source.text())
                .then(|| Scanned::Unreadable(unreadable::unparsed(file, problem)));
        }
        thread_local!(static SPARE: Cell<Bump> = Cell::default());
        let mut arena = SPARE.take();
        let scanned = self.analyse_model(file, &arena, analyse);
        arena.reset();
        if arena.allocated_bytes() <= MAX_SPARE_BYTES {
            SPARE.set(arena);
        }
        scanned
    }

    fn analyse_model<T>(&self, file: &File, arena: &Bump, analyse: &impl Fn(&Model) -> T) -> Option<Scanned<T>> {
        let resolver = Resolver::new(&self.suite, arena, file);
        (hints_at_playwright(&resolver) || self.imports_playwright(file.path())).then_some(())?;
        let model = Model::with(resolver);
        let result = model.is_playwright().then(|| analyse(&model));
        match model.exhausted_at() {
            Some(node) if result.is_some() => {
                Some(Scanned::Unreadable(unreadable::unevaluated(if model.owns(node) { node } else { file.root() })))
            }
            _ => result.map(|it| {
                Scanned::Analysed(Remains { source: Arc::clone(&file.source), comments: file.comments().to_vec() }, it)
            }),
        }
    }
}
