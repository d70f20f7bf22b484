//! Whether a file, or one that it imports within a few steps, touches a topic. If none does, that analysis is left out.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Loaded, Suite, signs};
use crate::facts::{File, is_source};
use crate::source::{Source, has_word};

const PLAYWRIGHT_REACH: usize = 8;
const ANNOTATION_REACH: usize = 4;

/// Answers by how many more imports may be followed. That number only falls, so no cycle waits for itself.
pub(super) type ByReach = [OnceLock<bool>; PLAYWRIGHT_REACH];

/// What a file's text tells without being parsed.
#[derive(Default)]
pub(super) struct Skim {
    has_sign: bool,
    /// Whether a file with a sign is Playwright code. One false sign would otherwise draw in a whole application.
    is_confirmed: OnceLock<bool>,
    path: PathBuf,
    specifiers: OnceLock<Vec<Box<str>>>,
    /// The slots of their skims.
    imports: OnceLock<Vec<usize>>,
    reaches: ByReach,
}

impl Skim {
    fn new(source: &Source) -> Self {
        let is_named = source.path().file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"playwright"));
        let has_sign = is_named || signs::of_playwright(source.text());
        // Those of a file with a sign are seldom needed, and are read again then.
        let specifiers = if has_sign { OnceLock::new() } else { specifiers_in(source).into() };
        Self { has_sign, path: source.path().to_owned(), specifiers, ..Self::default() }
    }
}

fn specifiers_in(source: &Source) -> Vec<Box<str>> {
    signs::specifiers(source.text()).map(Box::from).collect()
}

/// Says whether a parsed file is Playwright code.
pub type Confirm<'c> = &'c dyn Fn(&File) -> bool;

impl Suite<'_> {
    /// Notes the answer, so that the file is not read again for those that import it.
    pub(super) fn has_sign(&self, source: &Source) -> bool {
        self.skims.get(source.path().as_os_str(), || Skim::new(source)).has_sign
    }

    /// Whether a file imports Playwright code.
    pub fn reaches_playwright(&self, path: &Path, confirm: Confirm) -> bool {
        self.reaches_within(self.skims.at(self.skim(path)), PLAYWRIGHT_REACH, confirm)
    }

    fn skim(&self, path: &Path) -> usize {
        self.skims.slot(path.as_os_str(), || self.files.source(path).map(|it| Skim::new(&it)).unwrap_or_default())
    }

    fn reaches_within(&self, skim: &Skim, reach: usize, confirm: Confirm) -> bool {
        let imports = skim.imports.get_or_init(|| {
            let read = || self.files.source(&skim.path).map(|it| specifiers_in(&it)).unwrap_or_default();
            let files = skim.specifiers.get_or_init(read).iter().filter_map(|it| self.resolve(&skim.path, it));
            files.filter(|path| is_source(path)).map(|path| self.skim(path)).collect()
        });
        let is_confirmed =
            |it: &Skim| it.has_sign && *it.is_confirmed.get_or_init(|| self.file(&it.path).is_ok_and(confirm));
        let reaches = |it: &Skim| *it.reaches[reach - 1].get_or_init(|| self.reaches_within(it, reach - 1, confirm));
        let mut imported = imports.iter().map(|&slot| self.skims.at(slot));
        imported.clone().any(is_confirmed) || reach > 1 && imported.any(reaches)
    }

    /// Whether the file's code may push an annotation.
    pub fn may_annotate(&self, file: &File) -> bool {
        self.annotates_within(file, ANNOTATION_REACH)
    }

    fn annotates_within(&self, file: &File, reach: usize) -> bool {
        let mut imported = file.specifiers().filter_map(|specifier| self.readable(self.link(specifier)?));
        let annotates =
            |it: &Loaded| *it.annotates[reach - 1].get_or_init(|| self.annotates_within(&it.file, reach - 1));
        has_word(file.source.text(), "annotations.push") || reach > 0 && imported.any(annotates)
    }
}
