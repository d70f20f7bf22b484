//! Whether a file, or one that it imports within a few steps, touches a topic. If none does, that analysis is left out.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::{Loaded, Suite, signs};
use crate::facts::File;
use crate::source::{Source, has_word};

const PLAYWRIGHT_REACH: usize = 8;
const ANNOTATION_REACH: usize = 4;

/// Answers by how many more imports may be followed. That number only falls, so no cycle waits for itself.
pub(super) type ByReach = [OnceLock<bool>; PLAYWRIGHT_REACH];

/// What a file's text tells without being parsed.
#[derive(Default)]
pub(super) struct Skim {
    has_sign: bool,
    path: PathBuf,
    /// Only of a file without a sign.
    specifiers: Vec<Box<str>>,
    /// The slots of their skims.
    imports: OnceLock<Vec<usize>>,
    reaches: ByReach,
}

impl Skim {
    fn new(source: &Source) -> Self {
        let has_sign = signs::of_playwright(source.text());
        let specifiers = (!has_sign).then(|| signs::specifiers(source.text()).map(Box::from).collect());
        Self { has_sign, path: source.path().to_owned(), specifiers: specifiers.unwrap_or_default(), ..Self::default() }
    }
}

impl Suite<'_> {
    /// Notes the answer, so that the file is not read again for those that import it.
    pub(super) fn has_sign(&self, source: &Source) -> bool {
        self.skims.get(source.path().as_os_str(), || Skim::new(source)).has_sign
    }

    pub(super) fn may_reach_playwright(&self, path: &Path) -> bool {
        self.imports_have_sign(self.skims.at(self.skim(path)), PLAYWRIGHT_REACH)
    }

    fn skim(&self, path: &Path) -> usize {
        self.skims.slot(path.as_os_str(), || self.files.source(path).map(|it| Skim::new(&it)).unwrap_or_default())
    }

    fn imports_have_sign(&self, skim: &Skim, reach: usize) -> bool {
        let imports = skim.imports.get_or_init(|| {
            let files = skim.specifiers.iter().filter_map(|specifier| self.resolve(&skim.path, specifier));
            files.filter(|path| crate::facts::is_source(path)).map(|path| self.skim(path)).collect()
        });
        let mut imported = imports.iter().map(|&slot| self.skims.at(slot));
        imported.clone().any(|it| it.has_sign)
            || reach > 1
                && imported.any(|it| *it.reaches[reach - 1].get_or_init(|| self.imports_have_sign(it, reach - 1)))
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
