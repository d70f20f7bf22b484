//! Values across modules.

use super::{Expr, Origin, Question, Reads, Resolver, Value};
use crate::facts::{File, Flags, Kind, Node};
use crate::playwright::PackageKind;

impl<'a> Resolver<'a> {
    pub(super) fn package(&self, specifier: &'a str) -> Value<'a> {
        let reads = match PackageKind::of(specifier) {
            Some(PackageKind::Rival) => Reads::NOT_PLAYWRIGHT,
            Some(PackageKind::Environment) => Reads::SETTINGS | Reads::LIBRARY,
            Some(PackageKind::Utility | PackageKind::Assertions | PackageKind::Network) => Reads::LIBRARY,
            Some(PackageKind::Playwright | PackageKind::Bdd) | None => Reads::empty(),
        };
        Value::Unknown(reads, Some(self.keep(Origin::Package(specifier))))
    }

    fn module(&self, file: Option<&'a File>, specifier: &'a str) -> Value<'a> {
        file.map_or_else(|| self.package(specifier), |file| Value::Module(self.keep(file.root())))
    }

    /// The module that the string of an `import` or `export` names.
    fn module_named(&self, specifier: Node<'a>) -> Value<'a> {
        self.module(self.suite.import(specifier), specifier.name())
    }

    pub(super) fn require(&self, require: Expr<'a>) -> Value<'a> {
        let is_dynamic_import = require.node.code().starts_with("import");
        self.map_forms(self.value(require.at(require.node.first())), |specifier| {
            let Some(specifier) = specifier.as_str() else { return Value::UNKNOWN };
            let file = match require.node.first() {
                written if written.is(Kind::Text) => self.suite.import(written),
                _ => self
                    .suite
                    .resolve(require.node.file().path(), specifier)
                    .and_then(|path| self.suite.file(path).ok()),
            };
            match self.module(file, specifier) {
                module if is_dynamic_import => module,
                module @ Value::Module(root) => root.file().whole_export().map_or(module, |whole| {
                    // `module.exports = main; module.exports.extra = …` has both.
                    if root.file().exports().next().is_some() {
                        self.merged(&[self.whole(whole), module])
                    } else {
                        self.whole(whole)
                    }
                }),
                _ if specifier.ends_with("/test") && PackageKind::of(specifier) == Some(PackageKind::Playwright) => {
                    self.test()
                }
                package => package,
            }
        })
    }

    fn whole(&self, export: Node<'a>) -> Value<'a> {
        self.remember(export.into(), Question::Export, || self.value(export))
    }

    /// The value of one name in an `import` or `export … from`.
    pub(super) fn imported(&self, imported: Node<'a>) -> Value<'a> {
        let Some(import) = imported.parent() else { return Value::UNKNOWN };
        let module = self.module_named(import.first());
        match imported.child(0) {
            _ if imported.has(Flags::NAMESPACE) => module,
            Some(name) => {
                self.guess_by_name(self.member(module, name.name()), name.name(), imported.child(1).unwrap_or(name))
            }
            None => self.member(module, "default"),
        }
    }

    /// `None` if the module is known not to export `name`.
    pub fn export(&self, module: Node<'a>, name: &'a str) -> Option<Value<'a>> {
        let value = self.remember_in(&self.exports, (module.key(), name), module, || {
            self.find_export(module, name).unwrap_or(Value::Undefined)
        });
        Some(value).filter(|value| !matches!(value, Value::Undefined))
    }

    fn find_export(&self, module: Node<'a>, name: &'a str) -> Option<Value<'a>> {
        // Compilers write `exports.a = exports.b = void 0` before the real values.
        let is_placeholder =
            |node: &Node| node.is(Kind::Unary) || node.is(Kind::Assign) && node.code().ends_with("void 0");
        let exported = || module.exported(name).filter(|node| !is_placeholder(node));
        if let Some(node) = exported().rfind(|node| !node.has(Flags::TYPE)).or_else(|| exported().next()) {
            return Some(self.exported_value(node));
        }
        let file = module.file();
        module.parent().is_none().then_some(())?;
        match file.whole_export().map(|whole| self.whole(whole)) {
            Some(whole) if name == "default" => return Some(whole),
            Some(whole) => return Some(self.member(whole, name)),
            // The default import of a CommonJS module is all of its exports.
            None if name == "default" => return Some(Value::Module(self.keep(module))),
            None => {}
        }
        file.star_exports().next()?;
        let providers = self.suite.providers(file, name);
        let mut candidates = providers.iter().map(|&specifier| self.member(self.module_named(specifier), name));
        let first = candidates.next()?;
        Some(std::iter::once(first).chain(candidates).find(|it| !it.is_unknown() && !it.is_nullish()).unwrap_or(first))
    }

    /// An exported variable is read by other modules at any time, so after any of its assignments.
    fn exported_value(&self, node: Node<'a>) -> Value<'a> {
        match node.binding().filter(|binding| binding.writes().len() > 0) {
            Some(binding) => {
                let definitions = std::iter::once(binding.declaration()).chain(binding.writes());
                self.one_of(definitions.map(|name| self.definition(name.into())), Reads::empty())
            }
            None => self.value(node),
        }
    }
}
