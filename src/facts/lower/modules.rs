//! Imports, exports and namespaces.

use swc_common::Spanned;
use swc_ecma_ast::{self as ast, ModuleDecl, ModuleExportName};

use super::{Flags, Kind, Lowering, Meaning, NONE};

impl Lowering<'_> {
    pub(super) fn module_item(&mut self, item: &ast::ModuleItem) {
        let declaration = match item {
            ast::ModuleItem::Stmt(statement) => return self.statement(statement),
            ast::ModuleItem::ModuleDecl(declaration) => declaration,
        };
        match declaration {
            ModuleDecl::Import(import) => self.import(import),
            ModuleDecl::ExportDecl(export) => self.export_declaration(&export.decl),
            ModuleDecl::ExportNamed(export) => match &export.src {
                Some(specifier) => self.export_from(export, specifier),
                None => self.export_names(export),
            },
            ModuleDecl::ExportAll(export) => {
                let id = self.node(Kind::Import, export.span, |this| this.specifier(&export.src));
                self.tables.star_exports.push(id + 1);
            }
            ModuleDecl::ExportDefaultExpr(export) => {
                let value = self.expression(&export.expr);
                self.add_export("default", value);
            }
            ModuleDecl::ExportDefaultDecl(export) => self.export_default(export),
            ModuleDecl::TsExportAssignment(export) => self.tables.whole_export = Some(self.expression(&export.expr)),
            ModuleDecl::TsImportEquals(import) => {
                self.named(import.span, &import.id, Meaning::Both, |this| match &import.module_ref {
                    ast::TsModuleRef::TsEntityName(name) => this.entity(name, Meaning::Both),
                    ast::TsModuleRef::TsExternalModuleRef(it) => {
                        this.node(Kind::Require, it.span, |this| this.specifier(&it.expr))
                    }
                });
            }
            ModuleDecl::TsNamespaceExport(_) => {}
        }
    }

    pub(super) fn specifier(&mut self, specifier: &ast::Str) {
        let id = self.string(specifier);
        self.tables.specifiers.push(id);
    }

    fn imported(&mut self, span: swc_common::Span, name: Option<&ModuleExportName>, local: Option<&ast::Ident>) -> u32 {
        self.node(Kind::Imported, span, |this| {
            match name {
                Some(ModuleExportName::Ident(name)) => this.leaf(Kind::Name, name.span),
                Some(ModuleExportName::Str(name)) => this.string(name),
                None => this.missing(),
            };
            local.iter().for_each(|local| _ = this.declare(local, Meaning::Both));
        })
    }

    fn import(&mut self, import: &ast::ImportDecl) {
        let id = self.node(Kind::Import, import.span, |this| {
            this.specifier(&import.src);
            for specifier in &import.specifiers {
                let name =
                    specifier.as_named().map(|it| it.imported.clone().unwrap_or_else(|| it.local.clone().into()));
                let id = this.imported(specifier.span(), name.as_ref(), Some(specifier.local()));
                this.flag(id, Flags::NAMESPACE, specifier.is_namespace());
                this.flag(id, Flags::TYPE, import.type_only || specifier.is_type_only());
            }
        });
        self.flag(id, Flags::TYPE, import.type_only);
    }

    fn export_from(&mut self, export: &ast::NamedExport, specifier: &ast::Str) {
        self.node(Kind::Import, export.span, |this| {
            this.specifier(specifier);
            for specifier in &export.specifiers {
                let (original, exported) = match specifier {
                    ast::ExportSpecifier::Named(it) => {
                        (Some(&it.orig), it.exported.as_ref().unwrap_or(&it.orig).atom())
                    }
                    ast::ExportSpecifier::Namespace(it) => (None, it.name.atom()),
                    ast::ExportSpecifier::Default(it) => (None, std::borrow::Cow::Borrowed(&it.exported.sym)),
                };
                let id = this.imported(specifier.span(), original, None);
                this.flag(id, Flags::NAMESPACE, specifier.is_namespace());
                this.add_export(&exported, id);
            }
        });
    }

    fn export_names(&mut self, export: &ast::NamedExport) {
        self.node(Kind::Other, export.span, |this| {
            for specifier in export.specifiers.iter().filter_map(ast::ExportSpecifier::as_named) {
                if let ModuleExportName::Ident(local) = &specifier.orig {
                    let id = this.reference(local, Meaning::Both);
                    this.add_export(&specifier.exported.as_ref().unwrap_or(&specifier.orig).atom(), id);
                }
            }
        });
    }

    fn export_declaration(&mut self, declaration: &ast::Decl) {
        let mut id = self.declaration(declaration);
        while id < self.next_id() {
            let node = *self.at(id);
            // Only patterns declare names: step over values, defaults and types.
            let is_value =
                matches!(self.at(node.parent).kind, Kind::Declarator | Kind::Default) && node.parent + 1 != id;
            if node.kind == Kind::Ident && node.detail != NONE && !is_value {
                self.add_export(self.code(id), id);
            }
            let is_pattern = matches!(
                node.kind,
                Kind::Variables
                    | Kind::Declarator
                    | Kind::ObjectPattern
                    | Kind::ArrayPattern
                    | Kind::Property
                    | Kind::Default
                    | Kind::Spread
            );
            id = if is_pattern && !is_value { id + 1 } else { node.after };
        }
    }

    fn export_default(&mut self, export: &ast::ExportDefaultDecl) {
        let value = |this: &mut Self| match &export.decl {
            ast::DefaultDecl::Class(it) => this.class(&it.class),
            ast::DefaultDecl::Fn(it) => this.function(&it.function, NONE),
            ast::DefaultDecl::TsInterfaceDecl(it) => this.interface(it),
        };
        let name = match &export.decl {
            ast::DefaultDecl::Class(it) => it.ident.as_ref().map(|name| (name, Meaning::Both)),
            ast::DefaultDecl::Fn(it) => it.ident.as_ref().map(|name| (name, Meaning::Value)),
            ast::DefaultDecl::TsInterfaceDecl(it) => Some((&it.id, Meaning::Type)),
        };
        let id = match name {
            Some((name, meaning)) => self.named(export.span, name, meaning, value) + 1,
            None => value(self),
        };
        self.add_export("default", id);
    }

    pub(super) fn namespace(&mut self, namespace: &ast::TsModuleDecl) -> u32 {
        let (ast::TsModuleName::Ident(name), Some(ast::TsNamespaceBody::TsModuleBlock(block)), false) =
            (&namespace.id, &namespace.body, namespace.global)
        else {
            return self.leaf(Kind::Block, namespace.span);
        };
        self.named(namespace.span, name, Meaning::Both, |this| {
            let owner = this.next_id();
            let outer = std::mem::replace(&mut this.export_owner, owner);
            this.node(Kind::Module, block.span, |this| {
                this.scoped(true, |this| block.body.iter().for_each(|item| this.module_item(item)));
            });
            this.export_owner = outer;
        })
    }
}
