//! The git index as a source of files.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::process::Child;
use std::sync::Mutex;

use anyhow::{Context, ensure};

use super::{DIFF, absolute, finish, paths, records, start};
use crate::source::{Disk, EntryKind, Files, Keep, relative};

/// Files as the next commit will hold them. Nothing is written, neither to the index nor to the work tree.
pub struct Index {
    root: PathBuf,
    /// By path from the root, with `/`.
    entries: BTreeMap<String, Entry>,
    /// The names of files that are read from disk while git does not track them.
    settings: &'static [&'static str],
    /// `git cat-file --batch`, started when the first file differs from its copy on disk.
    objects: Mutex<Option<Child>>,
}

enum Entry {
    /// A file that git has found to be the same on disk, where it is quicker to read.
    Unchanged,
    /// A file to read from git's objects, by this id.
    Differs(String),
    /// A symbolic link or a submodule. What lies behind it is not in this index.
    Link,
}

enum Found<'a> {
    File(PathBuf, &'a Entry),
    Folder,
    /// Something that a commit does not carry, such as an installed package.
    OnDisk,
    Missing,
}

impl Index {
    /// The index, and the paths in which it differs from the last commit.
    pub fn open(root: PathBuf, settings: &'static [&'static str]) -> anyhow::Result<(Self, Vec<PathBuf>)> {
        let listing = start(&root, &["ls-files", "-z", "-v", "--stage", "--cached", "--modified"])?;
        let staged = start(&root, &[DIFF, &["--cached"]].concat())?;
        let (listing, staged) = (finish(listing)?, finish(staged)?);
        let mut entries = Vec::new();
        for record in records(&listing) {
            let (name, entry) = parse(&String::from_utf8_lossy(record))?;
            // A modified file is listed twice in a row, and the second line says so.
            entries.pop_if(|(last, _)| *last == name);
            entries.push((name, entry));
        }
        let staged = paths(&root, &staged);
        Ok((Self { root, entries: entries.into_iter().collect(), settings, objects: Mutex::default() }, staged))
    }

    fn below(&self, folder: &str) -> impl Iterator<Item = (&String, &Entry)> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from_prefix = self.entries.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        from_prefix.take_while(move |(name, _)| name.starts_with(&prefix))
    }

    fn find(&self, path: &Path) -> Found<'_> {
        if !path.starts_with(&self.root) {
            return Found::OnDisk;
        }
        let name = relative(path, &self.root);
        match self.entries.get(&name) {
            Some(Entry::Link) => {}
            Some(entry) => return Found::File(path.to_owned(), entry),
            None if name.is_empty() || self.below(&name).next().is_some() => return Found::Folder,
            None => {}
        }
        let mut above = name.match_indices('/').map(|(at, _)| &name[..at]).chain([&*name]);
        let is_behind_link = above.any(|above| matches!(self.entries.get(above), Some(Entry::Link)));
        if is_behind_link || name.split('/').any(|part| part == "node_modules") {
            // A link can lead back into the repository, as that of a workspace package does.
            let real = Disk.real_path(path);
            return if real == path { Found::OnDisk } else { self.find(&real) };
        }
        if self.settings.iter().any(|setting| path.ends_with(setting)) { Found::OnDisk } else { Found::Missing }
    }

    fn object(&self, id: &str) -> io::Result<Vec<u8>> {
        let mut objects = self.objects.lock().unwrap();
        let git = match &mut *objects {
            Some(git) => git,
            none => none.insert(start(&self.root, &["cat-file", "--batch"]).map_err(io::Error::other)?),
        };
        git.stdin.as_mut().expect("stdin is piped").write_all(format!("{id}\n").as_bytes())?;
        // The answer is `ID blob SIZE`, the content and a line end. Git then waits, so the buffer reads no further.
        let mut answer = BufReader::new(git.stdout.as_mut().expect("stdout is piped"));
        let mut header = String::new();
        answer.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<usize>().ok());
        let mut content = vec![0; size.ok_or_else(|| io::Error::other(format!("git lacks the object {id}")))? + 1];
        answer.read_exact(&mut content)?;
        content.pop();
        Ok(content)
    }
}

/// Reads `TAG MODE ID STAGE<tab>PATH`.
fn parse(record: &str) -> anyhow::Result<(String, Entry)> {
    let fields = record.split_once('\t').and_then(|(fields, name)| {
        let mut fields = fields.split(' ');
        Some((fields.next()?, fields.next()?, fields.next()?, fields.next()?, name))
    });
    let (tag, mode, id, stage, name) = fields.with_context(|| format!("cannot understand git's line `{record}`"))?;
    ensure!(stage == "0", "{name} has a merge conflict, so there is no staged version to check. Resolve it first.");
    let entry = match (mode, tag) {
        ("120000" | "160000", _) => Entry::Link,
        // Other tags mark files that are modified, or that git was told not to look at.
        (_, "H") => Entry::Unchanged,
        _ => Entry::Differs(id.to_owned()),
    };
    Ok((name.to_owned(), entry))
}

impl Files for Index {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.find(path) {
            Found::File(_, Entry::Differs(id)) => self.object(id),
            Found::File(path, _) => Disk.read(&path),
            Found::OnDisk => Disk.read(path),
            Found::Folder => Err(io::ErrorKind::IsADirectory.into()),
            Found::Missing => Err(io::Error::new(io::ErrorKind::NotFound, "not in the git index")),
        }
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        match self.find(path) {
            Found::File(..) => Some(EntryKind::File),
            Found::Folder => Some(EntryKind::Folder),
            Found::OnDisk => Disk.kind(path),
            Found::Missing => None,
        }
    }

    fn walk(&self, folder: &Path, keep: Keep) -> io::Result<Vec<PathBuf>> {
        if matches!(self.find(folder), Found::OnDisk) {
            return Disk.walk(folder, keep);
        }
        let start = relative(folder, &self.root);
        // Files come in order, so it is enough to remember the answer for the last one's folder.
        let mut last = (folder.to_owned(), true);
        let mut is_entered = |parent: &Path| {
            if last.0 != parent {
                let mut between = parent.ancestors().take_while(|above| *above != folder);
                let is_open = |above: &Path| !above.ends_with("node_modules") && keep(above, EntryKind::Folder);
                last = (parent.to_owned(), between.all(is_open));
            }
            last.1
        };
        let files = self.below(&start).filter(|(_, entry)| !matches!(entry, Entry::Link));
        let files = files.map(|(name, _)| absolute(&self.root, name));
        Ok(files.filter(|file| file.parent().is_some_and(&mut is_entered) && keep(file, EntryKind::File)).collect())
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        match self.find(path) {
            Found::File(real, _) => real,
            _ => Disk.real_path(path),
        }
    }
}
