//! Where the tickets and plans are.

use std::path::Path;

use super::{Project, has_extension, outermost, up_to_folder};
use crate::check::Job;
use crate::finding::Outcome;
use crate::source::{Disk, EntryKind, Files, relative};

pub struct Documents {
    pub tickets: Vec<String>,
    pub plans: Vec<String>,
}

impl Documents {
    pub fn of(project: &Project) -> anyhow::Result<Self> {
        let keep = |path: &Path, kind| match kind {
            EntryKind::Folder => !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")),
            EntryKind::File => has_extension(path, &["md"]),
        };
        let files: Vec<_> = Disk.walk(&project.root, &keep)?.iter().map(|path| relative(path, &project.root)).collect();
        let places =
            |names: &[&str]| outermost(files.iter().filter_map(|it| up_to_folder(it, names)).map(String::from));
        Ok(Self { tickets: places(&["tickets"]), plans: places(&["plans"]) })
    }
}

pub fn traced(_job: Job) -> anyhow::Result<Option<Outcome>> {
    Ok(None)
}
