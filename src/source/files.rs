use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::{Listed, Source};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
}

impl EntryKind {
    pub(super) fn of(kind: std::fs::FileType) -> Option<Self> {
        if kind.is_dir() { Some(Self::Folder) } else { kind.is_file().then_some(Self::File) }
    }
}

/// Says whether a walk takes a file or enters a folder.
pub type Keep<'a> = &'a (dyn Fn(&Path, EntryKind) -> bool + Sync);

/// Where a run reads from: the disk, the git index or memory. Paths are absolute.
pub trait Files: Sync {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    fn kind(&self, path: &Path) -> Option<EntryKind>;

    /// The files below `folder` that `keep` takes and git does not ignore, sorted.
    /// `node_modules` and `.git` are never entered.
    fn walk(&self, folder: &Path, keep: Keep) -> io::Result<Vec<PathBuf>>;

    /// The files directly in `folder`, sorted. None if it cannot be read.
    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.walk(folder, &|_, kind| kind == EntryKind::File).unwrap_or_default()
    }

    /// The path with symbolic links resolved.
    fn real_path(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn source(&self, path: &Path) -> io::Result<Source> {
        Ok(Source::decode(path.to_owned(), &self.read(path)?))
    }
}

pub(super) fn is_never_entered(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name == "node_modules" || name == ".git")
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        std::fs::read(path)
    }

    fn source(&self, path: &Path) -> io::Result<Source> {
        thread_local!(static BUFFER: RefCell<Vec<u8>> = RefCell::new(Vec::with_capacity(64 << 10)));
        BUFFER.with_borrow_mut(|bytes| {
            bytes.clear();
            // A bare file would first be asked for its size, which costs about as much as reading it.
            std::fs::File::open(path)?.take(u64::MAX).read_to_end(bytes)?;
            Ok(Source::decode(path.to_owned(), bytes))
        })
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        EntryKind::of(std::fs::metadata(path).ok()?.file_type())
    }

    fn walk(&self, folder: &Path, keep: Keep) -> io::Result<Vec<PathBuf>> {
        Listed::default().walk(folder, keep)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        Listed::default().list(folder)
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
    }
}

/// Files that exist only in memory.
#[derive(Default)]
pub struct Memory(pub BTreeMap<PathBuf, Vec<u8>>);

impl Memory {
    fn below<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.0.range(path.to_owned()..).map(|(file, _)| file).take_while(move |file| file.starts_with(path))
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.below(path).next().map(|first| if first == path { EntryKind::File } else { EntryKind::Folder })
    }

    fn walk(&self, folder: &Path, keep: Keep) -> io::Result<Vec<PathBuf>> {
        let is_reached = |file: &&PathBuf| {
            let mut between = file.ancestors().skip(1).take_while(|above| *above != folder);
            between.all(|above| !is_never_entered(above) && keep(above, EntryKind::Folder))
        };
        Ok(self.below(folder).filter(is_reached).filter(|file| keep(file, EntryKind::File)).cloned().collect())
    }
}

/// Replaces a file in one step, so that a crash leaves the old content or the new, never a part.
/// It keeps the file's permissions, writes through a symbolic link, and creates missing folders.
pub fn write_atomically(path: &Path, content: &[u8]) -> io::Result<()> {
    let path = Disk.real_path(&std::path::absolute(path)?);
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    std::fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut draft = builder.tempfile_in(folder)?;
    draft.write_all(content)?;
    if let Ok(existing) = std::fs::metadata(&path) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.persist(&path)?;
    Ok(())
}
