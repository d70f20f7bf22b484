//! The files of one run, each read and parsed once, and the imports between them. Threads share it.

mod manifest;
mod memo;
pub mod signs;
mod specifier;
mod topics;
mod tsconfig;

use std::any::{Any, TypeId};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub use self::memo::Memo;
use crate::facts::{File, Node};
use crate::playwright::PackageKind;
use crate::source::{Files, Source};

/// What is known of a file before it is checked.
pub enum Preloaded {
    /// It is parsed and kept for its importers, or cannot be read.
    Kept { bytes: usize },
    /// It exports nothing, as most specs do, and so is of no use to others.
    Alone(Source),
    /// Its own text has no sign of Playwright.
    Plain,
}

impl Preloaded {
    /// How much text there is to check.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Kept { bytes } => *bytes,
            Self::Alone(source) => source.text().len(),
            Self::Plain => 0,
        }
    }
}

pub struct Suite<'f> {
    pub files: &'f dyn Files,
    loaded: Memo<OsString, io::Result<Loaded>>,
    skims: Memo<OsString, topics::Skim>,
    /// By the id of a barrel and a name.
    providers: Memo<(u32, String), Vec<Provider>>,
    /// By the path that a relative specifier spells, or by scope and specifier.
    resolved: Memo<OsString, Option<PathBuf>>,
    /// By folder: the nearest one that has a say in what a package's name means.
    scopes: Memo<OsString, PathBuf>,
    aliases: Memo<OsString, tsconfig::Aliases>,
    manifests: Memo<OsString, Option<manifest::Manifest>>,
    shared: Memo<TypeId, Box<dyn Any + Send + Sync>>,
}

struct Loaded {
    file: File,
    annotates: topics::ByReach,
}

impl Loaded {
    fn new(source: Source) -> Self {
        Self { file: File::parse(source).compact(), annotates: Default::default() }
    }
}

/// An `export * from`, by the slot of its file and the id of its specifier.
struct Provider {
    slot: usize,
    specifier: u32,
}

impl<'f> Suite<'f> {
    pub fn new(files: &'f dyn Files) -> Self {
        let (loaded, skims, providers, resolved, scopes, aliases, manifests, shared) = Default::default();
        Self { files, loaded, skims, providers, resolved, scopes, aliases, manifests, shared }
    }

    fn slot(&self, path: &Path) -> usize {
        self.loaded.slot(path.as_os_str(), || self.files.source(path).map(Loaded::new))
    }

    /// Lends a file to `work`.
    pub fn visit<T>(&self, path: &Path, preloaded: Preloaded, work: impl FnOnce(Result<&File, &io::Error>) -> T) -> T {
        match preloaded {
            Preloaded::Alone(source) if !self.loaded.has(path.as_os_str()) => work(Ok(&File::parse(source))),
            _ => work(self.file(path)),
        }
    }

    /// Reads a file, and parses it ahead of its importers if it can have any.
    pub fn preload(&self, path: &Path) -> Preloaded {
        if let Some(Ok(file)) = self.loaded.has(path.as_os_str()).then(|| self.file(path)) {
            let bytes = file.source.text().len();
            return if self.has_sign(&file.source) { Preloaded::Kept { bytes } } else { Preloaded::Plain };
        }
        let Ok(source) = self.files.source(path) else { return Preloaded::Kept { bytes: 0 } };
        let continues =
            |at: usize| source.text().as_bytes().get(at + "export".len()).is_some_and(|it| b" s{*".contains(it));
        if !self.has_sign(&source) {
            Preloaded::Plain
        } else if memchr::memmem::find_iter(source.text().as_bytes(), "export").any(continues) {
            let bytes = source.text().len();
            self.loaded.slot(path.as_os_str(), || Ok(Loaded::new(source)));
            Preloaded::Kept { bytes }
        } else {
            Preloaded::Alone(source)
        }
    }

    pub fn file(&self, path: &Path) -> Result<&File, &io::Error> {
        self.loaded.at(self.slot(path)).as_ref().map(|loaded| &loaded.file)
    }

    fn readable(&self, slot: usize) -> Option<&Loaded> {
        self.loaded.at(slot).as_ref().ok().filter(|loaded| loaded.file.unreadable.is_none())
    }

    /// The slot in `loaded` that a specifier leads to.
    fn link(&self, specifier: Node) -> Option<usize> {
        specifier.link(|| self.resolve(specifier.file().path(), specifier.name()).map(|path| self.slot(path)))
    }

    /// The file that a specifier's string leads to. A package that is not opened, and a broken file, give none.
    pub fn import(&self, specifier: Node) -> Option<&File> {
        Some(&self.readable(self.link(specifier)?)?.file)
    }

    /// The specifiers of `export * from`, in `barrel` or behind it, that may give `name`: that of the file which
    /// exports it, or else those whose exports cannot be listed.
    pub fn providers(&self, barrel: &File, name: &str) -> Vec<Node<'_>> {
        let search = || {
            let (mut unlisted, mut seen) = (Vec::new(), FxHashSet::default());
            let mut waiting = vec![self.slot(barrel.path())];
            while let Some(slot) = waiting.pop() {
                for specifier in self.readable(slot).into_iter().flat_map(|loaded| loaded.file.star_exports()) {
                    let provider = Provider { slot, specifier: specifier.id() };
                    match self.link(specifier).and_then(|inner| Some((inner, &self.readable(inner)?.file))) {
                        Some((_, file)) if file.root().exported(name).next().is_some() => return vec![provider],
                        Some((inner, file)) if file.whole_export().is_none() => {
                            waiting.extend(seen.insert(inner).then_some(inner))
                        }
                        _ => unlisted.push(provider),
                    }
                }
            }
            unlisted
        };
        let providers = self.providers.get(&(barrel.id, name.to_owned()), search);
        providers.iter().filter_map(|it| Some(self.readable(it.slot)?.file.node(it.specifier))).collect()
    }

    /// Something that a run needs once, such as an OpenAPI document, found again by its type.
    /// `load` is [awaited](crate::threads::awaited), and so must not use rayon.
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
