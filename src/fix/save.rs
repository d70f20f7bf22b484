//! Writes a fixed file, or says why not.

use encoding_rs::{UTF_8, UTF_16LE};

use super::Rewrite;
use crate::source::{Disk, Files, write_atomically};

/// Why a file that has fixes stays as it is.
#[derive(Debug, thiserror::Error)]
pub enum Unsaved {
    #[error("it has bytes that are not valid text, which saving would lose. Save it as UTF-8")]
    InvalidBytes,
    #[error("it has changed since it was read. Run the command again")]
    Changed,
    #[error("it is read-only")]
    ReadOnly,
    #[error("the fixes of {0} would leave code that does not parse. Please report this")]
    WouldNotParse(String),
    #[error("the fixes of {0} never come to an end. Turn one of these rules off, and please report this")]
    NeverSettles(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Rewrite {
    /// The fixed text, encoded as the original was.
    pub(super) fn bytes(&self) -> Vec<u8> {
        self.encode(&self.text)
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.original.byte_order_mark() else { return text.into() };
        let marked = format!("\u{feff}{text}");
        if encoding == UTF_8 {
            return marked.into();
        }
        // encoding_rs reads UTF-16 but does not write it.
        let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        marked.encode_utf16().flat_map(to_bytes).collect()
    }

    /// Replaces the file on disk, provided that it is still the one that was fixed.
    pub fn save(&self) -> Result<(), Unsaved> {
        let (path, fixed) = (self.original.path(), self.bytes());
        let current = Disk.read(path)?;
        // A file that was named twice, once through a link, is fixed already.
        if current == fixed {
            return Ok(());
        }
        if current != self.encode(self.original.text()) {
            return Err(Unsaved::Changed);
        }
        if path.metadata()?.permissions().readonly() {
            return Err(Unsaved::ReadOnly);
        }
        Ok(write_atomically(path, &fixed)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_edited_meanwhile_is_not_overwritten() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.ts");
        std::fs::write(&path, "old").unwrap();
        let rewrite = Rewrite { original: Disk.source(&path).unwrap().into(), text: "fixed".into(), fixes: 1 };
        std::fs::write(&path, "edited").unwrap();
        assert!(matches!(rewrite.save(), Err(Unsaved::Changed)));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "edited");
    }
}
