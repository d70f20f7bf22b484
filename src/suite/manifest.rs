//! Packages: a repository's own, linked or not, and installed helpers.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use globset::{GlobBuilder, GlobSet};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::tsconfig::{match_star, strings};
use super::{Suite, read_json};
use crate::source::{EntryKind, normalize};

const DEPENDENCY_FIELDS: [&str; 3] = ["dependencies", "devDependencies", "peerDependencies"];
const BUILD_FOLDERS: [&str; 7] = ["dist", "lib", "build", "out", "esm", "cjs", "es"];

/// A `package.json`.
pub struct Manifest {
    folder: PathBuf,
    json: Value,
    /// The folders of its workspace's packages, by name.
    members: OnceLock<FxHashMap<String, PathBuf>>,
}

impl Manifest {
    pub fn main(&self) -> Option<&str> {
        self.json["main"].as_str().or(self.json["module"].as_str())
    }

    /// The files that `subpath` (`.` or `./name`) may mean, likeliest first.
    fn entries(&self, subpath: &str) -> Vec<String> {
        let mut entries = mapped(&self.json["exports"], subpath);
        if subpath == "." {
            entries.extend(self.main().map(String::from));
            entries.extend(["index", "src/index"].map(String::from));
        } else {
            entries.extend([subpath.to_owned(), format!("src/{subpath}")]);
        }
        entries
    }

    /// Opening every installed library would cost far more than it tells. Helpers depend on Playwright, or on nothing.
    fn may_be_helper(&self) -> bool {
        let mut names =
            DEPENDENCY_FIELDS.iter().filter_map(|field| self.json[field].as_object()).flat_map(|it| it.keys());
        names.any(|name| name.contains("playwright"))
            || self.json["dependencies"].as_object().is_none_or(|it| it.is_empty())
    }
}

/// The targets of `key` in an `exports` or `imports` field, under every condition but `types`.
fn mapped(field: &Value, key: &str) -> Vec<String> {
    fn targets<'v>(value: &'v Value, found: &mut Vec<&'v str>) {
        match value {
            Value::String(target) => found.push(target),
            Value::Array(choices) => choices.iter().for_each(|choice| targets(choice, found)),
            Value::Object(by) => by.iter().filter(|(name, _)| *name != "types").for_each(|(_, it)| targets(it, found)),
            _ => {}
        }
    }
    let subpaths = field.as_object().filter(|it| it.keys().any(|key| key.starts_with(['.', '#'])));
    let best = match subpaths {
        Some(subpaths) => {
            let matching = subpaths.iter().filter_map(|(pattern, value)| Some((match_star(pattern, key)?, value)));
            matching.min_by_key(|(star, _)| star.len())
        }
        None => (key == ".").then_some(("", field)),
    };
    let Some((star, value)) = best else { return Vec::new() };
    let mut found = Vec::new();
    targets(value, &mut found);
    found.iter().map(|target| target.replace('*', star)).collect()
}

impl Suite<'_> {
    pub(super) fn manifest(&self, folder: &Path) -> Option<&Manifest> {
        let read = || {
            let json = read_json(self.files, &folder.join("package.json"))?;
            Some(Manifest { folder: folder.to_owned(), json, members: OnceLock::new() })
        };
        self.manifests.get(folder.as_os_str(), read).as_ref()
    }

    pub(super) fn package_file(&self, folder: &Path, specifier: &str) -> Option<PathBuf> {
        let mut manifests = folder.ancestors().filter_map(|above| self.manifest(above));
        if specifier.starts_with('#') {
            let nearest = manifests.next()?;
            return self.first_entry(&nearest.folder, mapped(&nearest.json["imports"], specifier));
        }
        let slashes = specifier.match_indices('/').map(|(at, _)| at);
        let name =
            &specifier[..slashes.into_iter().nth(usize::from(specifier.starts_with('@'))).unwrap_or(specifier.len())];
        let installed = || {
            let mut folders = folder.ancestors().map(|above| above.join("node_modules").join(name));
            folders.find(|it| self.files.kind(it) == Some(EntryKind::Folder)).map(|it| self.files.real_path(&it))
        };
        let package = installed().or_else(|| manifests.find_map(|manifest| self.own_package(manifest, name)))?;
        let subpath = format!(".{}", &specifier[name.len()..]);
        match self.manifest(&package) {
            Some(manifest) if is_installed(&package) && !manifest.may_be_helper() => None,
            Some(manifest) => self.first_entry(&package, manifest.entries(&subpath)),
            None => self.module_at(&normalize(&package.join(subpath))),
        }
    }

    /// A repository's own package is read from its source, which exists before it is built.
    fn first_entry(&self, package: &Path, entries: Vec<String>) -> Option<PathBuf> {
        entries.iter().find_map(|entry| {
            let mut steps = entry.trim_start_matches("./").split('/').peekable();
            let is_built = std::iter::from_fn(|| steps.next_if(|step| BUILD_FOLDERS.contains(step))).count() > 0;
            let inner: PathBuf = steps.skip_while(|step| is_built && *step == "src").collect();
            let sources = ["src", ""].map(|source| package.join(source).join(&inner).with_extension(""));
            let sources = sources.into_iter().filter(|_| is_built && !is_installed(package));
            sources.chain([package.join(entry)]).find_map(|path| self.module_at(&normalize(&path)))
        })
    }

    /// The folder of the package `name`, if it is this one, a `file:` dependency or a member of its workspace.
    fn own_package(&self, manifest: &Manifest, name: &str) -> Option<PathBuf> {
        if manifest.json["name"] == name {
            return Some(manifest.folder.clone());
        }
        let version = DEPENDENCY_FIELDS.iter().find_map(|field| manifest.json[field][name].as_str());
        if let Some(("file" | "link" | "portal", path)) = version.and_then(|version| version.split_once(':')) {
            return Some(normalize(&manifest.folder.join(path)));
        }
        manifest.members.get_or_init(|| self.workspace_members(manifest).unwrap_or_default()).get(name).cloned()
    }

    fn workspace_members(&self, root: &Manifest) -> Option<FxHashMap<String, PathBuf>> {
        let declared = &root.json["workspaces"];
        let mut patterns: Vec<String> =
            strings(declared).chain(strings(&declared["packages"])).map(String::from).collect();
        if let Ok(pnpm) = self.files.source(&root.folder.join("pnpm-workspace.yaml")) {
            let documents = <saphyr::Yaml as saphyr::LoadableYamlNode>::load_from_str(pnpm.text()).unwrap_or_default();
            let listed = documents.iter().filter_map(|it| it.as_mapping_get("packages")?.as_sequence()).flatten();
            patterns.extend(listed.filter_map(|pattern| Some(pattern.as_str()?.to_owned())));
        }
        patterns.first()?;
        // Every leading part of a pattern, so that the walk enters only folders that can lead to a member.
        let mut ways = GlobSet::builder();
        for way in patterns.iter().flat_map(|pattern| Path::new(pattern.trim_start_matches("./")).ancestors()) {
            if let Ok(glob) = GlobBuilder::new(way.to_str()?.trim_end_matches('/')).literal_separator(true).build() {
                ways.add(glob);
            }
        }
        let ways = ways.build().ok()?;
        let keep = |path: &Path, kind| match kind {
            EntryKind::Folder => path.strip_prefix(&root.folder).is_ok_and(|inner| ways.is_match(inner)),
            EntryKind::File => path.ends_with("package.json"),
        };
        let found = self.files.walk(&root.folder, &keep).ok()?;
        let members = found.iter().filter_map(|path| self.manifest(path.parent()?));
        Some(members.filter_map(|it| Some((it.json["name"].as_str()?.to_owned(), it.folder.clone()))).collect())
    }
}

fn is_installed(path: &Path) -> bool {
    path.components().any(|part| part.as_os_str() == "node_modules")
}
