//! `paths` and `baseUrl`. A base configuration that is not installed is passed over, not an error.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Suite, read_json};
use crate::source::{EntryKind, normalize};

/// The mappings of the configurations in one folder and of those that they reference.
pub type Aliases = Vec<Mapping>;

#[derive(Default)]
pub struct Mapping {
    base_url: Option<PathBuf>,
    /// The folder of the file that declares `paths`, and its patterns with their targets.
    paths: Option<(PathBuf, serde_json::Map<String, Value>)>,
}

pub const CONFIGURATIONS: [&str; 3] = ["tsconfig.base.json", "jsconfig.json", "tsconfig.json"];

/// More files than any real chain of `extends` and `references` has.
const MAX_FILES: usize = 64;

impl Mapping {
    fn candidates(&self, specifier: &str) -> Vec<PathBuf> {
        let mut matches = Vec::new();
        if let Some((folder, patterns)) = &self.paths {
            for (pattern, targets) in patterns {
                let Some(star) = match_star(pattern, specifier) else { continue };
                let base = self.base_url.as_ref().unwrap_or(folder);
                matches.extend(strings(targets).map(|target| (star.len(), base.join(target.replacen('*', star, 1)))));
            }
        }
        // The longest prefix leaves the least to the star.
        matches.sort_by_key(|&(star, _)| star);
        let plain = self.base_url.iter().map(|base| base.join(specifier));
        matches.into_iter().map(|(_, path)| path).chain(plain).map(|path| normalize(&path)).collect()
    }
}

/// What the `*` of `pattern` stands for in `specifier`.
pub(super) fn match_star<'s>(pattern: &str, specifier: &'s str) -> Option<&'s str> {
    match pattern.split_once('*') {
        Some((prefix, suffix)) => specifier.strip_prefix(prefix)?.strip_suffix(suffix),
        None => (pattern == specifier).then_some(""),
    }
}

/// A string, or the strings of an array.
pub(super) fn strings(value: &Value) -> impl Iterator<Item = &str> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(Value::as_str)
}

impl Suite<'_> {
    /// Where `specifier` may lead by the configurations at and above `folder`, nearest first.
    pub(super) fn aliased<'s>(&'s self, folder: &'s Path, specifier: &'s str) -> impl Iterator<Item = PathBuf> + 's {
        let folders = folder.ancestors().take_while(|folder| !folder.ends_with("node_modules"));
        let mappings = folders.flat_map(|folder| self.aliases.get(folder.as_os_str(), || self.read_aliases(folder)));
        mappings.flat_map(|mapping| mapping.candidates(specifier))
    }

    fn read_aliases(&self, folder: &Path) -> Aliases {
        let mut waiting = CONFIGURATIONS.map(|it| folder.join(it)).to_vec();
        let (mut aliases, mut budget) = (Vec::new(), MAX_FILES);
        while let Some(path) = waiting.pop() {
            let mut mapping = Mapping::default();
            let Some(config) = self.read_tsconfig(&path, &mut mapping, &mut budget) else { continue };
            aliases.push(mapping);
            let references = config["references"].as_array().into_iter().flatten().filter_map(|it| it["path"].as_str());
            waiting.extend(references.filter_map(|it| self.tsconfig_at(&path.with_file_name(it))));
        }
        aliases
    }

    fn read_tsconfig(&self, path: &Path, mapping: &mut Mapping, budget: &mut usize) -> Option<Value> {
        *budget = budget.checked_sub(1)?;
        let (config, folder) = (read_json(self.files, path)?, path.parent()?);
        for base in strings(&config["extends"]) {
            let installed = folder.ancestors().map(|above| above.join("node_modules").join(base));
            if let Some(base) = std::iter::once(folder.join(base)).chain(installed).find_map(|it| self.tsconfig_at(&it))
            {
                self.read_tsconfig(&base, mapping, budget);
            }
        }
        let options = &config["compilerOptions"];
        if let Some(base_url) = options["baseUrl"].as_str() {
            mapping.base_url = Some(folder.join(base_url));
        }
        if let Some(paths) = options["paths"].as_object() {
            mapping.paths = Some((folder.to_owned(), paths.clone()));
        }
        Some(config)
    }

    fn tsconfig_at(&self, path: &Path) -> Option<PathBuf> {
        let path = normalize(path);
        let candidates = [path.with_added_extension("json"), path.join("tsconfig.json"), path];
        candidates.into_iter().rev().find(|candidate| self.files.kind(candidate) == Some(EntryKind::File))
    }
}
