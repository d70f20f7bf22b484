//! The disk, with each folder listed once.
//!
//! Resolving imports and finding configurations ask about thousands of files that do not exist. The walk has seen
//! their folders already.

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, RwLock};

use rustc_hash::FxHashMap;

use super::Source;
use super::files::{Disk, EntryKind, Files, Keep};

pub(super) struct Entry {
    pub name: OsString,
    /// `None` for a symbolic link or a device.
    pub kind: Option<EntryKind>,
}

/// For a run that reads no file which it has created itself.
#[derive(Default)]
pub struct Listed {
    folders: RwLock<FxHashMap<OsString, Arc<[Entry]>>>,
}

/// The order of a listing. Some file systems ignore case.
fn without_case(left: &OsStr, right: &OsStr) -> Ordering {
    let [left, right] = [left, right].map(|name| name.as_encoded_bytes().iter().map(u8::to_ascii_lowercase));
    left.cmp(right)
}

impl Listed {
    pub(super) fn entries(&self, folder: &Path) -> io::Result<Arc<[Entry]>> {
        if let Some(known) = self.folders.read().unwrap().get(folder.as_os_str()) {
            return Ok(Arc::clone(known));
        }
        let mut entries = Vec::new();
        for entry in std::fs::read_dir(folder)? {
            let entry = entry?;
            entries.push(Entry { name: entry.file_name(), kind: EntryKind::of(entry.file_type()?) });
        }
        entries.sort_unstable_by(|left, right| without_case(&left.name, &right.name));
        let entries = Arc::<[Entry]>::from(entries);
        self.folders.write().unwrap().insert(folder.into(), Arc::clone(&entries));
        Ok(entries)
    }

    /// What is at `path`, where a listing settles it. Links and other spellings of a name are left to the file system.
    fn listed_kind(&self, path: &Path) -> Option<Option<EntryKind>> {
        let mut parts = path.components();
        let (Some(Component::Normal(name)), folder) = (parts.next_back(), parts.as_path()) else { return None };
        name.is_ascii().then_some(())?;
        let folders = self.folders.read().unwrap();
        let Some(entries) = folders.get(folder.as_os_str()) else {
            drop(folders);
            // Nothing is in a folder that is not there.
            return self.listed_kind(folder).filter(Option::is_none);
        };
        match entries.binary_search_by(|entry| without_case(&entry.name, name)) {
            Ok(at) => entries[at].kind.filter(|_| entries[at].name == name).map(Some),
            Err(_) => Some(None),
        }
    }

    fn rule_out_missing(&self, path: &Path) -> io::Result<()> {
        match self.listed_kind(path) {
            Some(None) => Err(io::Error::new(io::ErrorKind::NotFound, "No such file or directory")),
            _ => Ok(()),
        }
    }
}

impl Files for Listed {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.rule_out_missing(path).and_then(|()| Disk.read(path))
    }

    fn source(&self, path: &Path) -> io::Result<Source> {
        self.rule_out_missing(path).and_then(|()| Disk.source(path))
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.listed_kind(path).unwrap_or_else(|| Disk.kind(path))
    }

    fn walk(&self, folder: &Path, keep: Keep) -> io::Result<Vec<PathBuf>> {
        super::walk::walk(self, folder, keep)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = (self.listed_kind(folder) != Some(None)).then(|| self.entries(folder).ok()).flatten();
        let files = entries.iter().flat_map(|it| it.iter()).filter(|entry| entry.kind != Some(EntryKind::Folder));
        let mut files: Vec<_> = files.map(|entry| folder.join(&entry.name)).collect();
        files.sort_unstable_by(|left, right| left.as_os_str().cmp(right.as_os_str()));
        files
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        Disk.real_path(path)
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn answers_as_the_disk_does() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name: &str| folder.path().join(name);
        std::fs::create_dir(at("pages")).unwrap();
        ["a.ts", "A.ts", "b.ts", "café.ts"].into_iter().for_each(|name| std::fs::write(at(name), name).unwrap());
        std::os::unix::fs::symlink("pages", at("link")).unwrap();
        std::os::unix::fs::symlink("gone", at("broken")).unwrap();

        let listed = Listed::default();
        listed.walk(folder.path(), &|_, _| true).unwrap();
        for name in [
            "a.ts",
            "A.ts",
            "B.ts",
            "c.ts",
            "café.ts",
            "pages",
            "pages/a.ts",
            "link",
            "broken",
            "b.ts/c",
            "gone/a/b.ts",
            "link/a.ts",
        ] {
            assert_eq!(listed.kind(&at(name)), Disk.kind(&at(name)), "{name}");
            assert_eq!(listed.read(&at(name)).ok(), Disk.read(&at(name)).ok(), "{name}");
        }
    }
}
