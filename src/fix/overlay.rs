use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use super::Rewrite;
use crate::source::{EntryKind, Files, Keep};

/// Files as they will be once the rewrites are saved.
pub struct Overlay<'a> {
    pub below: &'a dyn Files,
    pub rewrites: BTreeMap<PathBuf, Rewrite>,
}

impl Files for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.rewrites.get(path).map_or_else(|| self.below.read(path), |rewrite| Ok(rewrite.bytes()))
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.below.kind(path)
    }

    fn walk(&self, folder: &Path, keep: Keep) -> io::Result<Vec<PathBuf>> {
        self.below.walk(folder, keep)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.below.list(folder)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        self.below.real_path(path)
    }
}
