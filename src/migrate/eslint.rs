//! ESLint's two formats, laid out as blocks of rules in the order that they apply.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde_json::Value;

use super::pattern::Syntax;
use super::scope::Scope;
use super::script::{self, LEGACY, UNKNOWN};
use super::{Notes, plugin};
use crate::facts::is_source;
use crate::openapi::document::{Document, Item};
use crate::source::{EntryKind, normalize, relative};
use crate::suite::Suite;

/// How many files one configuration may extend, which ends a circle too.
const MAX_EXTENDED: usize = 100;

pub struct Block {
    pub scope: Scope,
    pub rules: Vec<Setting>,
}

#[derive(Clone)]
pub struct Setting {
    /// Without the prefix.
    pub name: String,
    /// A level, or an array of a level and options.
    pub value: Value,
}

/// One configuration, with patterns that start at its own folder.
pub struct Reader<'r, 's> {
    suite: &'s Suite<'s>,
    /// The working folder.
    folder: &'r Path,
    notes: &'r mut Notes,
    prefixes: Vec<String>,
    extended: usize,
    pub blocks: Vec<Block>,
    pub ignored: Vec<String>,
}

/// A file's content. That of `package.json` is its `eslintConfig`.
pub fn load<'s>(suite: &'s Suite<'s>, path: &Path, folder: &Path) -> anyhow::Result<Value> {
    if is_source(path) {
        return script::read(suite, path, folder);
    }
    let source = suite.files.source(path).with_context(|| format!("cannot read {}", relative(path, folder)))?;
    let document = Document::parse(source)?;
    let root = if path.ends_with("package.json") { document.root.get("eslintConfig") } else { Some(&document.root) };
    let is_valid = |root: &&Item| root.is_map() || root.to_json().is_null();
    Ok(root
        .filter(is_valid)
        .ok_or_else(|| document.invalid(&document.root, "Expected ESLint's settings here."))?
        .to_json())
}

fn one_or_many(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// What could not be read anywhere in a value.
pub fn unknowns(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(unknowns).collect(),
        Value::Object(members) => own_unknowns(value).chain(members.values().flat_map(unknowns)).collect(),
        _ => Vec::new(),
    }
}

fn own_unknowns(value: &Value) -> impl Iterator<Item = &str> {
    one_or_many(&value[UNKNOWN]).iter().filter_map(Value::as_str)
}

impl<'r, 's> Reader<'r, 's> {
    pub fn new(suite: &'s Suite<'s>, folder: &'r Path, notes: &'r mut Notes) -> Self {
        let prefixes = vec![plugin::PREFIX.to_owned()];
        Self { suite, folder, notes, prefixes, extended: 0, blocks: Vec::new(), ignored: Vec::new() }
    }

    pub fn flat(&mut self, config: &Value, path: &Path, outer: &Scope) -> anyhow::Result<()> {
        let object = match config {
            Value::Array(all) => return all.iter().try_for_each(|each| self.flat(each, path, outer)),
            Value::String(name) => {
                let preset = name.split_once('/').filter(|it| self.prefixes.iter().any(|prefix| prefix == it.0));
                return preset.and_then(|it| plugin::preset(it.1)).map_or(Ok(()), |it| self.flat(&it, path, outer));
            }
            Value::Object(object) => object,
            _ => return Ok(()),
        };
        let plugins = config["plugins"].as_object().into_iter().flatten();
        self.prefixes.extend(plugins.filter(|(_, it)| it.get(plugin::MARK).is_some()).map(|(name, _)| name.clone()));
        if object.contains_key("ignores") && object.keys().all(|key| matches!(&**key, "ignores" | "name" | "basePath"))
        {
            let ignored = self.patterns(&config["ignores"], config, Syntax::Flat);
            self.ignored.extend(ignored);
            return Ok(());
        }
        let scope = self.scope(config, "ignores", Syntax::Flat, outer);
        self.flat(&config["extends"], path, &scope)?;
        self.legacy(&config[LEGACY], path, &scope)?;
        self.own_rules(config, scope);
        Ok(())
    }

    pub fn legacy(&mut self, config: &Value, path: &Path, scope: &Scope) -> anyhow::Result<()> {
        for name in one_or_many(&config["extends"]) {
            self.note_unread(own_unknowns(name));
            name.as_str().map_or(Ok(()), |name| self.extend(name, path, scope))?;
        }
        let ignored = self.patterns(&config["ignorePatterns"], config, Syntax::Git);
        self.ignored.extend(ignored);
        self.own_rules(config, scope.clone());
        for entry in one_or_many(&config["overrides"]) {
            let inner = self.scope(entry, "excludedFiles", Syntax::Legacy, scope);
            self.legacy(entry, path, &inner)?;
        }
        Ok(())
    }

    fn extend(&mut self, name: &str, from: &Path, scope: &Scope) -> anyhow::Result<()> {
        if let Some(preset) = name.strip_prefix("plugin:playwright/").and_then(plugin::preset) {
            return self.legacy(&preset, from, scope);
        } else if name.starts_with("eslint:") || name.starts_with("plugin:") && !name.contains(plugin::PREFIX) {
            return Ok(());
        }
        let package = package_of(name);
        let local = Some(normalize(&from.with_file_name(name))).filter(|_| package == name);
        let shown =
            local.as_ref().filter(|_| name.starts_with('.')).map_or(name.to_owned(), |it| relative(it, self.folder));
        let local = local.filter(|path| self.suite.files.kind(path) == Some(EntryKind::File));
        let found: Option<PathBuf> = local.or_else(|| self.suite.resolve(from, &package).map(Path::to_owned));
        match found {
            _ if plugin::is_unrelated(&package) => {}
            Some(path) => {
                self.extended += 1;
                let name = relative(&path, self.folder);
                ensure!(
                    self.extended <= MAX_EXTENDED,
                    "{name} extends itself, or more than {MAX_EXTENDED} files are extended"
                );
                self.legacy(&load(self.suite, &path, self.folder)?, &path, scope)?;
            }
            None => self.note_unread([format!("`{shown}` in `extends`")]),
        }
        Ok(())
    }

    fn note_unread(&mut self, unread: impl IntoIterator<Item = impl std::fmt::Display>) {
        for what in unread {
            self.notes
                .left(format!("{what} could not be read. If it holds settings for the plugin, add them by hand."));
        }
    }

    fn own_rules(&mut self, config: &Value, scope: Scope) {
        self.note_unread(own_unknowns(config).chain(own_unknowns(&config["rules"])));
        let settings = &config["settings"][plugin::PREFIX];
        if settings.get("messages").is_some() {
            self.notes.left("`settings.playwright.messages`: pwlint's messages cannot be changed.".into());
        }
        if settings.get("globalAliases").is_some() {
            let note =
                "`settings.playwright.globalAliases` is not needed: `test` and `expect` are followed under any name.";
            self.notes.left(note.into());
        }
        let rules = config["rules"].as_object().into_iter().flatten().filter_map(|(key, value)| {
            let (_, name) = key.rsplit_once('/').filter(|it| self.prefixes.iter().any(|prefix| prefix == it.0))?;
            Some(Setting { name: name.to_owned(), value: value.clone() })
        });
        let rules: Vec<_> = rules.collect();
        if !rules.is_empty() {
            self.blocks.push(Block { scope, rules });
        }
    }

    fn patterns(&mut self, list: &Value, config: &Value, syntax: Syntax) -> Vec<String> {
        self.note_unread(unknowns(list));
        let written = one_or_many(list).iter().filter_map(Value::as_str);
        written.flat_map(|pattern| syntax.translate(pattern, config["basePath"].as_str(), self.notes)).collect()
    }

    fn scope(&mut self, config: &Value, excluding: &str, syntax: Syntax, outer: &Scope) -> Scope {
        // Only a block that sets the plugin's rules is worth a note.
        let text = config.to_string();
        let matters = self.prefixes.iter().any(|prefix| text.contains(&format!("{prefix}/")));
        let mut notes = Notes::default();
        let notes = if matters { &mut *self.notes } else { &mut notes };
        for what in unknowns(&config["files"]).into_iter().chain(unknowns(&config[excluding])) {
            notes.left(format!("The pattern {what} could not be read. Add it to `overrides` by hand."));
        }
        let base = config["basePath"].as_str();
        let any = |files: &Value, notes: &mut Notes| {
            let written = one_or_many(files).iter().filter_map(Value::as_str);
            written.map(|pattern| Scope::of(pattern, base, syntax, notes)).collect::<Vec<_>>()
        };
        let own = match one_or_many(&config["files"]) {
            [] if config["files"].is_null() => Scope::of("**", base, syntax, notes),
            // The patterns of an inner array must all match.
            files => Scope::union(files.iter().filter_map(|all| any(all, notes).into_iter().reduce(|a, b| a.and(&b)))),
        };
        let excluded = one_or_many(&config[excluding]).iter().filter_map(Value::as_str);
        outer.and(&own.without(excluded.flat_map(|pattern| syntax.translate(pattern, base, notes))))
    }
}

/// The package behind a name in `extends`: `acme` is `eslint-config-acme`, and `@acme` is `@acme/eslint-config`.
fn package_of(name: &str) -> String {
    match name.split_once('/') {
        _ if name.starts_with('.') || Path::new(name).is_absolute() || name.contains("eslint-config") => {
            name.to_owned()
        }
        Some((owner, rest)) if name.starts_with('@') => format!("{owner}/eslint-config-{rest}"),
        None if name.starts_with('@') => format!("{name}/eslint-config"),
        _ => format!("eslint-config-{name}"),
    }
}
