//! Lists of paths and globs, as the configuration writes them.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use crate::source::{normalize, relative};

/// Patterns that start at a root folder. One that matches a folder matches all that is in it, a glob without
/// a `/` matches at any depth, and a leading `!` takes files out again. The last pattern that matches decides.
pub struct Globs {
    root: PathBuf,
    patterns: Vec<Pattern>,
}

struct Pattern {
    negated: bool,
    /// The pattern as a path, up to its first wildcard. Every match lies below it.
    base: PathBuf,
    /// The whole pattern as a path: brackets are as common in folder names as in globs.
    literal: PathBuf,
    glob: Option<GlobMatcher>,
}

pub(super) fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?', '[', '{'])
}

impl Globs {
    pub fn new(root: &Path, patterns: &[impl AsRef<str>]) -> Result<Self, globset::Error> {
        let patterns = patterns.iter().map(|text| Pattern::new(root, text.as_ref())).collect::<Result<_, _>>()?;
        Ok(Self { root: root.to_owned(), patterns })
    }

    pub fn matches(&self, path: &Path) -> bool {
        self.patterns.iter().rfind(|pattern| pattern.matches(path, &self.root)).is_some_and(|last| !last.negated)
    }

    /// Whether anything in the folder can match.
    pub fn may_hold(&self, folder: &Path) -> bool {
        self.patterns.iter().any(|pattern| !pattern.negated && pattern.reaches(folder))
    }

    /// Whether everything in the folder matches.
    pub fn covers(&self, folder: &Path) -> bool {
        self.matches(folder) && !self.patterns.iter().any(|pattern| pattern.negated && pattern.reaches(folder))
    }
}

impl Pattern {
    fn new(root: &Path, text: &str) -> Result<Self, globset::Error> {
        let (negated, text) = text.strip_prefix('!').map_or((false, text), |rest| (true, rest));
        let text = text.replace('\\', "/");
        let text = text.trim_end_matches('/');
        let anywhere = if text.contains('/') { "" } else { "**/" };
        let text = text.trim_start_matches("./").trim_start_matches('/');
        let fixed: PathBuf = text.split('/').take_while(|part| !is_glob(part)).collect();
        let compile = || GlobBuilder::new(&format!("{anywhere}{text}")).literal_separator(true).build();
        let glob = is_glob(text).then(compile).transpose()?.map(|glob| glob.compile_matcher());
        Ok(Self { negated, base: normalize(&root.join(fixed)), literal: normalize(&root.join(text)), glob })
    }

    fn matches(&self, path: &Path, root: &Path) -> bool {
        let by_glob = |glob: &GlobMatcher| {
            let path = relative(path, root);
            Path::new(&path).ancestors().any(|above| !above.as_os_str().is_empty() && glob.is_match(above))
        };
        path.starts_with(&self.base) && (path.starts_with(&self.literal) || self.glob.as_ref().is_some_and(by_glob))
    }

    fn reaches(&self, folder: &Path) -> bool {
        self.base.starts_with(folder) || folder.starts_with(&self.base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn globs(patterns: &[&str]) -> Globs {
        Globs::new(Path::new("/app"), patterns).unwrap()
    }

    #[test]
    fn patterns_match_as_the_manual_says() {
        for (patterns, path, expected) in [
            (&["e2e"][..], "/app/e2e/a/b.ts", true),
            (&["./e2e/"], "/app/e2e/b.ts", true),
            (&["e2e"], "/app/src/e2e/b.ts", false),
            (&["e2e"], "/app/e2e-old/b.ts", false),
            (&["."], "/app/b.ts", true),
            (&["*.gen.ts"], "/app/a/b.gen.ts", true),
            (&["./*.ts"], "/app/a/b.ts", false),
            (&["e2e/*.ts"], "/app/e2e/a/b.ts", false),
            (&["packages/*/e2e"], "/app/packages/shop/e2e/a/b.ts", true),
            (&["e2e/**/*.{js,ts}"], "/app/e2e/b.js", true),
            (&["routes/[id]"], "/app/routes/[id]/b.ts", true),
            (&["e2e\\old"], "/app/e2e/old/b.ts", true),
            (&["../shared/*.ts"], "/shared/b.ts", true),
            (&["old", "!old/keep.ts"], "/app/old/keep.ts", false),
        ] {
            assert_eq!(globs(patterns).matches(Path::new(path)), expected, "{patterns:?} on {path}");
        }
    }

    #[test]
    fn a_folder_is_skipped_only_when_nothing_in_it_counts() {
        assert!(globs(&["old"]).covers(Path::new("/app/old")));
        assert!(!globs(&["old", "!old/keep.ts"]).covers(Path::new("/app/old")));
        assert!(globs(&["packages/*/e2e"]).may_hold(Path::new("/app/packages/shop")));
        assert!(!globs(&["packages/*/e2e"]).may_hold(Path::new("/app/src")));
    }
}
