//! The files of one run, each read and parsed once, and the imports between them. Threads share it.

mod manifest;
mod memo;
mod specifier;
mod tsconfig;

use std::any::{Any, TypeId};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use memchr::memmem;

pub use self::memo::Memo;
use crate::facts::{File, Node};
use crate::playwright::PackageKind;
use crate::source::Files;

#[derive(Clone, Copy)]
pub enum Topic {
    /// An application's own code does not touch it.
    Playwright,
    Annotations,
}

const MAX_REACH: usize = 8;

impl Topic {
    fn words(self) -> &'static [&'static str] {
        match self {
            Topic::Playwright => {
                &["playwright", "page", "Page", "ocator", ".getBy", ".waitFor", "test(", "test.", "patchright"]
            }
            Topic::Annotations => &["annotations"],
        }
    }

    fn reach(self) -> usize {
        match self {
            Topic::Playwright => MAX_REACH,
            Topic::Annotations => 4,
        }
    }
}

pub struct Suite<'f> {
    pub files: &'f dyn Files,
    loaded: Memo<OsString, io::Result<Loaded>>,
    /// By the path that a relative specifier spells, or by folder and specifier.
    resolved: Memo<OsString, Option<PathBuf>>,
    aliases: Memo<OsString, tsconfig::Aliases>,
    manifests: Memo<OsString, Option<manifest::Manifest>>,
    shared: Memo<TypeId, Box<dyn Any + Send + Sync>>,
}

struct Loaded {
    file: File,
    /// By topic, and by how many more imports may be followed.
    touches: [[OnceLock<bool>; MAX_REACH + 1]; 2],
}

/// What a specifier leads to.
#[derive(Clone, Copy)]
pub enum Imported<'s> {
    File(&'s File),
    Known(PackageKind),
    /// A missing file, or a package that is not installed or not worth opening.
    Unknown,
}

impl<'f> Suite<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        let (loaded, resolved, aliases, manifests, shared) = Default::default();
        Self { files, loaded, resolved, aliases, manifests, shared }
    }

    fn loaded(&self, path: &Path) -> Result<&Loaded, &io::Error> {
        let load = || Ok(Loaded { file: File::parse(self.files.source(path)?), touches: Default::default() });
        self.loaded.get(path.as_os_str(), load).as_ref()
    }

    pub fn file(&self, path: &Path) -> Result<&File, &io::Error> {
        self.loaded(path).map(|loaded| &loaded.file)
    }

    /// Follows `specifier` as it would be from `importer`.
    pub fn import(&self, importer: &File, specifier: &str) -> Imported<'_> {
        if let Some(kind) = PackageKind::of(specifier).filter(|kind| kind.is_playwright()) {
            return Imported::Known(kind);
        }
        match self.resolve(importer.path(), specifier).and_then(|path| self.file(path).ok()) {
            Some(file) if file.unreadable.is_none() => Imported::File(file),
            _ => PackageKind::of(specifier).map_or(Imported::Unknown, Imported::Known),
        }
    }

    /// Whether the file, or one that it imports within a few steps, has a word of the topic.
    /// If none has, the analysis of that topic can be left out.
    pub fn touches(&self, file: &File, topic: Topic) -> bool {
        self.touches_within(file.path(), topic, topic.reach())
    }

    fn touches_within(&self, path: &Path, topic: Topic, imports: usize) -> bool {
        let Ok(Loaded { file, touches }) = self.loaded(path) else { return false };
        *touches[topic as usize][imports].get_or_init(|| {
            let Some(fewer) = imports.checked_sub(1) else {
                return topic
                    .words()
                    .iter()
                    .any(|word| memmem::find(file.source.text().as_bytes(), word.as_bytes()).is_some());
            };
            let mut imported = file.specifiers().filter_map(|specifier| self.resolve(path, specifier.name()));
            self.touches_within(path, topic, 0) || imported.any(|path| self.touches_within(path, topic, fewer))
        })
    }

    /// Something that a run needs once, such as an OpenAPI document, found again by its type.
    /// `load` must not use rayon: a thread that waits for it could be handed its work.
    pub fn shared<T: Any + Send + Sync>(&self, load: impl FnOnce() -> T) -> &T {
        let value = self.shared.get(&TypeId::of::<T>(), || Box::new(load()));
        value.downcast_ref().expect("the entry is filed under its type")
    }
}

/// The kinds of the packages that a file imports directly.
pub fn known_packages(file: &File) -> impl Iterator<Item = PackageKind> {
    file.specifiers().map(Node::name).filter_map(PackageKind::of)
}

/// Reads JSON as tools write it for themselves: with comments and trailing commas.
fn read_json(files: &dyn Files, path: &Path) -> Option<serde_json::Value> {
    jsonc_parser::parse_to_serde_value(files.source(path).ok()?.text(), &Default::default()).ok()
}
