//! The tickets folder as it is now, and the changes that would bring it up to date.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Key;
use super::record::{Entries, Record};
use super::ticket::{self, Stamp};
use crate::config::Config;
use crate::source::{Disk, Files, relative, write_atomically};

pub struct Folder {
    path: PathBuf,
    pub tickets: BTreeMap<Key, TicketFile>,
    pub record: Option<Record>,
}

pub struct TicketFile {
    pub text: String,
    /// `None` if somebody wrote the file by hand.
    pub stamp: Option<Stamp>,
}

/// A file to write, or without `new`, to remove.
pub struct Change {
    pub path: PathBuf,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Folder {
    pub fn read(config: &Config) -> Result<Self> {
        let path = config.jira.folder_in(&config.root);
        let shown = |path: &Path| relative(path, &config.root);
        let existing = path.ancestors().find(|above| above.exists()).unwrap_or(&path);
        ensure!(
            Disk.real_path(existing).starts_with(Disk.real_path(&config.root)),
            "the tickets folder {} lies outside the project. Change `jira.folder`",
            shown(&path)
        );
        let entries = match path.read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect),
        };
        let mut tickets = BTreeMap::new();
        for entry in entries.with_context(|| format!("cannot read {}", shown(&path)))? {
            // On Windows and macOS, writing LIB-1.md would replace lib-1.md.
            let name = entry.file_name().to_string_lossy().to_ascii_uppercase();
            let Some(key) = name.strip_suffix(".MD").and_then(Key::parse) else { continue };
            let is_ours = entry.file_name() == *format!("{key}.md") && !entry.path().is_symlink();
            let read = || -> Result<_> {
                let text = if is_ours { Disk.source(&entry.path())?.text().to_owned() } else { String::new() };
                Ok(TicketFile { stamp: ticket::stamp(&text)?, text })
            };
            if is_ours || !tickets.contains_key(&key) {
                tickets.insert(key, read().with_context(|| format!("cannot read {}", shown(&entry.path())))?);
            }
        }
        let record_path = Record::path(config);
        ensure!(
            !record_path.is_symlink(),
            "{} is a symbolic link, which sync does not write through",
            shown(&record_path)
        );
        Ok(Self { path, tickets, record: Record::load(config, &Disk)? })
    }

    pub fn ticket_path(&self, key: &Key) -> PathBuf {
        self.path.join(format!("{key}.md"))
    }

    pub fn stamp(&self, key: &Key) -> Option<&Stamp> {
        self.tickets.get(key)?.stamp.as_ref()
    }

    pub fn is_handwritten(&self, key: &Key) -> bool {
        self.tickets.get(key).is_some_and(|file| file.stamp.is_none())
    }

    pub fn synced_keys(&self) -> BTreeSet<Key> {
        self.tickets.keys().filter(|key| !self.is_handwritten(key)).cloned().collect()
    }

    pub fn entries(&self) -> &Entries {
        static NONE: Entries = Entries::new();
        self.record.as_ref().map_or(&NONE, |record| &record.entries)
    }
}

impl Change {
    pub fn apply(&self) -> std::io::Result<()> {
        match &self.new {
            Some(text) => write_atomically(&self.path, text.as_bytes()),
            None => std::fs::remove_file(&self.path),
        }
    }
}
