//! From a specifier to a file, in the order that Playwright's loader tries.

use std::path::{Path, PathBuf};

use super::Suite;
use super::tsconfig::CONFIGURATIONS;
use crate::facts::is_source;
use crate::playwright::PackageKind;
use crate::source::{EntryKind, normalize};

const EXTENSIONS: [&str; 9] = ["js", "ts", "jsx", "tsx", "cjs", "mjs", "cts", "mts", "json"];

impl Suite<'_> {
    /// The file that `specifier` names when `importer` imports it.
    pub fn resolve(&self, importer: &Path, specifier: &str) -> Option<&Path> {
        let folder = importer.parent()?;
        let specifier = &specifier[..specifier.bytes().position(|byte| byte == b'?').unwrap_or(specifier.len())];
        if matches!(specifier, "." | "..") || specifier.starts_with("./") || specifier.starts_with("../") {
            let path = normalize(&folder.join(specifier));
            let names_folder = specifier.ends_with(['/', '.']);
            let path = if names_folder { path.join("index") } else { path };
            return self.resolved.get(path.as_os_str(), || self.module_at(&path)).as_deref();
        }
        let known = PackageKind::of(specifier);
        if known.is_some_and(PackageKind::is_playwright) || specifier.starts_with("node:") {
            return None;
        }
        let folder = self.scope(folder);
        let mut key = folder.as_os_str().to_owned();
        key.push("\0");
        key.push(specifier);
        let find = || {
            let aliased = self.aliased(folder, specifier).find_map(|path| self.module_at(&path));
            aliased.or_else(|| known.is_none().then(|| self.package_file(folder, specifier))?)
        };
        self.resolved.get(key.as_os_str(), find).as_deref()
    }

    /// All the folders of a package share its answers.
    fn scope(&self, folder: &Path) -> &Path {
        self.scopes.get(folder.as_os_str(), || {
            let mut names = CONFIGURATIONS.iter().chain(&["package.json", "node_modules"]);
            let has_say =
                folder.ends_with("node_modules") || names.any(|it| self.files.kind(&folder.join(it)).is_some());
            folder.parent().filter(|_| !has_say).map_or(folder, |above| self.scope(above)).to_owned()
        })
    }

    /// The file at `path`, with an extension swapped or added, or the folder's entry.
    pub(super) fn module_at(&self, path: &Path) -> Option<PathBuf> {
        let kind = self.files.kind(path);
        if kind == Some(EntryKind::File) {
            let is_readable = is_source(path) || path.extension().is_some_and(|extension| extension == "json");
            return is_readable.then(|| path.to_owned());
        }
        let sources: &[&str] = match path.extension().and_then(|extension| extension.to_str()) {
            Some("js") => &["jsx", "ts", "tsx"],
            Some("jsx") => &["tsx"],
            Some("mjs") => &["mts"],
            Some("cjs") => &["cts"],
            _ => &[],
        };
        let is_file = |path: &PathBuf| self.files.kind(path) == Some(EntryKind::File);
        let extended = |path: &Path| EXTENSIONS.iter().map(|it| path.with_added_extension(it)).find(is_file);
        let in_folder = || {
            let main = || extended(&normalize(&path.join(self.manifest(path)?.main()?)).with_extension(""));
            (kind == Some(EntryKind::Folder)).then(|| extended(&path.join("index")).or_else(main))?
        };
        sources.iter().map(|it| path.with_extension(it)).find(is_file).or_else(|| extended(path)).or_else(in_folder)
    }
}
