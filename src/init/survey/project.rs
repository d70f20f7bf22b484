//! The npm package and the git repository that `init` runs in.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::init::draft::Draft;
use crate::source::relative;
use crate::{config, git};

pub struct Project {
    /// The folder of the nearest `package.json` or `pwlint.json`, or else the working folder.
    pub root: PathBuf,
    pub repository: Option<PathBuf>,
    /// Each `package.json` from the root up to the repository's top, with its folder.
    pub manifests: Vec<(PathBuf, Value)>,
    pub manager: Manager,
    /// The folder of the lock file, where packages are installed.
    pub locked_in: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Manager {
    Npm,
    Pnpm,
    YarnClassic,
    /// Yarn 2 and later.
    Yarn,
    Bun,
}

const LOCK_FILES: [(&str, Manager); 6] = [
    ("pnpm-lock.yaml", Manager::Pnpm),
    ("yarn.lock", Manager::YarnClassic),
    ("package-lock.json", Manager::Npm),
    ("npm-shrinkwrap.json", Manager::Npm),
    ("bun.lock", Manager::Bun),
    ("bun.lockb", Manager::Bun),
];

impl Manager {
    pub fn program(self) -> &'static str {
        match self {
            Self::Npm => "npm",
            Self::Pnpm => "pnpm",
            Self::YarnClassic | Self::Yarn => "yarn",
            Self::Bun => "bun",
        }
    }

    /// The command that adds a development dependency.
    pub fn add(self, package: &str) -> String {
        format!("{} {} -D {package}", self.program(), if self == Self::Npm { "install" } else { "add" })
    }
}

impl Project {
    pub fn around(folder: &Path) -> anyhow::Result<Self> {
        let repository = git::root(folder);
        let is_root = |above: &&Path| above.join("package.json").is_file() || above.join(config::FILE_NAME).is_file();
        let root = upward(folder, repository.as_deref()).find(is_root).unwrap_or(folder).to_owned();
        let mut project = Self { root, repository, manifests: Vec::new(), manager: Manager::Npm, locked_in: None };
        for above in upward(&project.root, project.repository.as_deref()) {
            let manifest = Draft::open(above.join("package.json"))?;
            if manifest.exists() {
                project.manifests.push((above.to_owned(), manifest.json()?.1.to_serde_value().unwrap_or_default()));
            }
        }
        (project.manager, project.locked_in) = project.find_manager()?;
        Ok(project)
    }

    fn find_manager(&self) -> anyhow::Result<(Manager, Option<PathBuf>)> {
        let named = self.manifests.iter().find_map(|(_, manifest)| {
            Some(match manifest["packageManager"].as_str()?.split_once('@')? {
                ("pnpm", _) => Manager::Pnpm,
                ("yarn", version) if version.starts_with("1.") => Manager::YarnClassic,
                ("yarn", _) => Manager::Yarn,
                ("bun", _) => Manager::Bun,
                _ => Manager::Npm,
            })
        });
        let lock = self
            .upward()
            .flat_map(|above| LOCK_FILES.map(|(name, owner)| (above.join(name), owner)))
            .find(|(path, owner)| named.is_none_or(|named| named.program() == owner.program()) && path.is_file());
        let Some((path, mut owner)) = lock else { return Ok((named.unwrap_or(Manager::Npm), None)) };
        let folder = path.parent().map(Path::to_owned);
        if owner == Manager::YarnClassic && Draft::open(path)?.text().contains("\n__metadata:") {
            owner = Manager::Yarn;
        }
        Ok((named.unwrap_or(owner), folder))
    }

    /// The root and the folders above it in the repository.
    pub fn upward(&self) -> impl Iterator<Item = &Path> {
        upward(&self.root, self.repository.as_deref())
    }

    /// The root as seen from the repository's top. Empty where they are the same.
    pub fn subfolder(&self) -> String {
        self.repository.as_ref().map(|top| relative(&self.root, top)).unwrap_or_default()
    }

    pub fn manifest(&self) -> Option<&Value> {
        self.manifests.first().filter(|(folder, _)| *folder == self.root).map(|(_, manifest)| manifest)
    }

    /// The folder of the nearest manifest that depends on the package, and the version that it asks for.
    pub fn dependency(&self, package: &str) -> Option<(&Path, &str)> {
        self.manifests.iter().find_map(|(folder, manifest)| {
            let lists = ["devDependencies", "dependencies", "optionalDependencies"];
            Some((folder.as_path(), lists.iter().find_map(|list| manifest[list][package].as_str())?))
        })
    }

    /// The folder whose `node_modules` holds the package, or will after an install.
    pub fn holder(&self, package: &str) -> Option<&Path> {
        let installed = self.upward().find(|above| above.join("node_modules").join(package).is_dir());
        let is_plug_and_play = || self.upward().any(|above| above.join(".pnp.cjs").is_file());
        installed.or_else(|| Some(self.dependency(package).filter(|_| !is_plug_and_play())?.0))
    }

    pub fn module(&self, package: &str) -> Option<PathBuf> {
        Some(self.holder(package)?.join("node_modules").join(package))
    }
}

/// Outside a repository nothing says how far up the project goes, so only the folder itself counts.
fn upward<'a>(folder: &'a Path, repository: Option<&'a Path>) -> impl Iterator<Item = &'a Path> {
    let top = repository.filter(|top| folder.starts_with(top)).unwrap_or(folder);
    folder.ancestors().take_while(move |above| above.starts_with(top))
}
