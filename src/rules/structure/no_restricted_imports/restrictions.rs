//! The options of `no-restricted-imports`, in the shapes of ESLint's rule of that name.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rules::regex::Regex;

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "Lists")]
#[schemars(with = "Lists")]
pub struct Restrictions(Vec<Limit>);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Lists {
    /// Modules, by their exact specifier.
    paths: Option<Vec<Entry>>,
    /// Modules, by patterns as in `.gitignore` or by a regular expression.
    patterns: Option<Vec<Entry>>,
}

impl Default for Restrictions {
    fn default() -> Self {
        let limit = |name: &str| Limit {
            modules: Modules::Named(name.to_owned()),
            message: Some("Take `test` from the fixtures file, or its fixtures do not apply.".to_owned()),
            names: Names { listed: Some(vec!["test".to_owned()]), pattern: None },
            allowed_names: Names::default(),
            allow_type_imports: true,
        };
        Self(["@playwright/test", "playwright/test"].map(limit).into())
    }
}

impl TryFrom<Lists> for Restrictions {
    type Error = String;

    fn try_from(Lists { paths, patterns }: Lists) -> Result<Self, String> {
        if paths.is_none() && patterns.is_none() {
            return Ok(Self::default());
        }
        // Bare patterns make one group, so that a later `!pattern` takes modules out again.
        let (mut all, mut group) = (Vec::new(), Vec::new());
        for (entries, are_paths) in [(paths, true), (patterns, false)] {
            for entry in entries.into_iter().flatten() {
                match entry {
                    Entry::Bare(name) if are_paths => all.push(Written { name: Some(name), ..Written::default() }),
                    Entry::Bare(pattern) => group.push(pattern),
                    Entry::Detailed(written) => all.push(*written),
                }
            }
        }
        all.push(Written { group: Some(group), ..Written::default() });
        all.into_iter().map(Limit::try_from).collect::<Result<_, _>>().map(Self)
    }
}

impl Restrictions {
    pub fn on(&self, module: &str) -> impl Iterator<Item = &Limit> {
        self.0.iter().filter(move |limit| match &limit.modules {
            Modules::Named(name) => name == module,
            Modules::Matching(pattern) => pattern.find(module).is_some(),
            Modules::Group(group) => {
                let folders = module.match_indices('/').map(|(end, _)| (&module[..end], true));
                folders.chain([(module, false)]).any(|(path, is_folder)| group.matched(path, is_folder).is_ignore())
            }
        })
    }
}

/// What may not be taken from some modules.
pub struct Limit {
    modules: Modules,
    pub message: Option<String>,
    names: Names,
    allowed_names: Names,
    pub allow_type_imports: bool,
}

enum Modules {
    Named(String),
    Group(Gitignore),
    Matching(Regex),
}

#[derive(Default)]
struct Names {
    listed: Option<Vec<String>>,
    pattern: Option<Regex>,
}

impl Names {
    fn are_given(&self) -> bool {
        self.listed.is_some() || self.pattern.is_some()
    }

    fn have(&self, name: &str) -> bool {
        self.listed.iter().flatten().any(|it| it == name)
            || self.pattern.as_ref().is_some_and(|it| it.find(name).is_some())
    }
}

impl Limit {
    /// Whether it is about some names, not the whole module.
    pub fn is_by_name(&self) -> bool {
        self.names.are_given() || self.allowed_names.are_given()
    }

    pub fn forbids(&self, name: &str) -> bool {
        self.names.have(name) || self.allowed_names.are_given() && !self.allowed_names.have(name)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a string, or an object with the keys that `pwlint explain no-restricted-imports` lists"
)]
#[schemars(rename = "RestrictedImport")]
enum Entry {
    Bare(String),
    Detailed(Box<Written>),
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[schemars(inline)]
struct Written {
    /// The module's exact specifier.
    name: Option<String>,
    /// Patterns as in `.gitignore`.
    group: Option<Vec<String>>,
    /// A regular expression for the specifier.
    regex: Option<String>,
    /// Whether case matters in `group` and `regex`.
    case_sensitive: bool,
    /// What to do instead.
    message: Option<String>,
    /// The names that may not be taken.
    import_names: Option<Vec<String>>,
    import_name_pattern: Option<Regex>,
    /// The only names that may be taken.
    allow_import_names: Option<Vec<String>>,
    allow_import_name_pattern: Option<Regex>,
    /// Allow `import type`.
    allow_type_imports: bool,
}

impl TryFrom<Written> for Limit {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let modules = match (written.name, written.group, written.regex) {
            (Some(name), None, None) => Modules::Named(name),
            (None, Some(group), None) => {
                Modules::Group(gitignore(&group, written.case_sensitive).map_err(|it| it.to_string())?)
            }
            (None, None, Some(source)) => {
                Modules::Matching(Regex::new(source, if written.case_sensitive { "u" } else { "iu" })?)
            }
            _ => return Err("each object needs exactly one of `name`, `group` and `regex`".to_owned()),
        };
        Ok(Self {
            modules,
            message: written.message,
            names: Names { listed: written.import_names, pattern: written.import_name_pattern },
            allowed_names: Names { listed: written.allow_import_names, pattern: written.allow_import_name_pattern },
            allow_type_imports: written.allow_type_imports,
        })
    }
}

fn gitignore(lines: &[String], is_case_sensitive: bool) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    builder.case_insensitive(!is_case_sensitive)?;
    for line in lines {
        // The matcher drops a leading `./` from what it is asked about.
        builder.add_line(None, &line.strip_prefix("./").map_or_else(|| line.clone(), |rest| format!("/{rest}")))?;
    }
    builder.build()
}
