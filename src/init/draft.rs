//! A file that `init` may create or extend, and the change that it proposes.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstObject, CstRootNode};

use crate::source::{Disk, Files, Source, write_atomically};

pub struct Draft {
    path: PathBuf,
    existing: Option<Source>,
}

pub struct Change {
    pub path: PathBuf,
    /// `None` for a new file.
    pub before: Option<String>,
    pub after: String,
    /// What the change brings, such as "the lint script".
    pub purpose: String,
    pub(super) executable: bool,
    pub(super) byte_order_mark: bool,
}

impl Draft {
    pub fn open(path: PathBuf) -> anyhow::Result<Self> {
        let existing = match Disk.source(&path) {
            Ok(source) => Some(source),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error).with_context(|| format!("cannot read {}", path.display())),
        };
        Ok(Self { path, existing })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn exists(&self) -> bool {
        self.existing.is_some()
    }

    /// Empty for a missing file.
    pub fn text(&self) -> &str {
        self.existing.as_ref().map_or("", Source::text)
    }

    /// The file as a JSON tree that keeps its formatting, and the tree's top object.
    pub fn json(&self) -> anyhow::Result<(CstRootNode, CstObject)> {
        // What the library would otherwise let through, npm does not.
        let options = ParseOptions {
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            ..ParseOptions::default()
        };
        let tree = CstRootNode::parse(self.text(), &options);
        let tree = tree.with_context(|| format!("{} is not valid JSON", self.path.display()))?;
        let top = tree.object_value_or_create();
        let top = top.with_context(|| format!("{} does not hold a JSON object", self.path.display()))?;
        Ok((tree, top))
    }

    /// `None` if the file says this already.
    pub fn change_to(self, after: String, purpose: &str) -> anyhow::Result<Option<Change>> {
        if after == self.text() {
            return Ok(None);
        }
        if self.existing.as_ref().is_some_and(Source::is_lossy) {
            bail!("{} is not UTF-8, so editing it would damage it. Save it as UTF-8 first", self.path.display());
        }
        Ok(Some(Change {
            // UTF-16 becomes UTF-8, the only encoding that npm and sh read.
            byte_order_mark: self.existing.as_ref().and_then(Source::byte_order_mark) == Some(encoding_rs::UTF_8),
            before: self.existing.map(|source| source.text().to_owned()),
            path: self.path,
            after,
            purpose: purpose.to_owned(),
            executable: false,
        }))
    }
}

impl Change {
    pub fn write(&self) -> io::Result<()> {
        let mark = if self.byte_order_mark { "\u{feff}" } else { "" };
        write_atomically(&self.path, format!("{mark}{}", self.after).as_bytes())?;
        #[cfg(unix)]
        if self.executable {
            std::fs::set_permissions(&self.path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        Ok(())
    }
}
