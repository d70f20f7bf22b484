//! As much of TypeScript's types as tells what a value is.

use swc_common::Spanned;
use swc_ecma_ast::{self as ast, TsKeywordTypeKind, TsType, TsTypeElement};

use super::{Flags, Kind, Lowering, Meaning};

impl Lowering<'_> {
    pub(super) fn annotate(&mut self, id: u32, declared: Option<&TsType>) -> u32 {
        if let Some(declared) = declared {
            self.inside(id, |this| {
                let annotation = this.type_node(declared);
                this.flag(annotation, Flags::ANNOTATION, true);
            });
        }
        id
    }

    pub(super) fn annotate_with(&mut self, id: u32, declared: &Option<Box<ast::TsTypeAnn>>) -> u32 {
        self.annotate(id, declared.as_ref().map(|declared| &*declared.type_ann))
    }

    /// Declares `T` in `<T extends Page>` as another name for its constraint.
    pub(super) fn type_parameters(&mut self, declared: Option<&ast::TsTypeParamDecl>) {
        let Some(declared) = declared else { return };
        let id = self.node(Kind::TypeArguments, declared.span, |this| {
            for (parameter, constraint) in declared.params.iter().filter_map(|it| Some((it, it.constraint.as_ref()?))) {
                this.named(parameter.span, &parameter.name, Meaning::Type, |this| this.type_node(constraint));
            }
        });
        self.flag(id, Flags::ANNOTATION, true);
    }

    pub(super) fn types<'t>(&mut self, types: impl IntoIterator<Item = &'t Box<TsType>>) {
        types.into_iter().for_each(|it| _ = self.type_node(it));
    }

    pub(super) fn type_node(&mut self, declared: &TsType) -> u32 {
        use ast::TsUnionOrIntersectionType::{TsIntersectionType, TsUnionType};
        let span = declared.span();
        match declared {
            TsType::TsTypeRef(it) => self.node(Kind::TypeName, span, |this| {
                this.entity(&it.type_name, Meaning::Type);
                this.types(it.type_params.iter().flat_map(|arguments| &arguments.params));
            }),
            TsType::TsImportType(it) => self.node(Kind::TypeName, span, |this| {
                let module = |this: &mut Self| this.node(Kind::Require, it.arg.span, |this| this.specifier(&it.arg));
                match &it.qualifier {
                    Some(ast::TsEntityName::Ident(name)) => this.named_member(span, name.span, module),
                    _ => module(this),
                }
            }),
            TsType::TsTypeQuery(ast::TsTypeQuery { expr_name: ast::TsTypeQueryExpr::TsEntityName(name), .. }) => {
                self.node(Kind::TypeOf, span, |this| this.entity(name, Meaning::Value))
            }
            TsType::TsTypeLit(it) => {
                let owner = self.next_id();
                self.node(Kind::TypeObject, span, |this| this.type_members(owner, &it.members))
            }
            TsType::TsUnionOrIntersectionType(
                TsUnionType(ast::TsUnionType { types, .. }) | TsIntersectionType(ast::TsIntersectionType { types, .. }),
            ) => self.node(Kind::TypeUnion, span, |this| this.types(types)),
            TsType::TsParenthesizedType(ast::TsParenthesizedType { type_ann, .. })
            | TsType::TsTypeOperator(ast::TsTypeOperator { type_ann, op: ast::TsTypeOperatorOp::ReadOnly, .. }) => {
                self.node(Kind::TypeUnion, span, |this| this.type_node(type_ann))
            }
            TsType::TsTupleType(it) => {
                self.node(Kind::TypeTuple, span, |this| this.types(it.elem_types.iter().map(|it| &it.ty)))
            }
            TsType::TsArrayType(it) => self.node(Kind::TypeArray, span, |this| this.type_node(&it.elem_type)),
            TsType::TsIndexedAccessType(it) => {
                self.node(Kind::TypeIndex, span, |this| this.types([&it.obj_type, &it.index_type]))
            }
            TsType::TsFnOrConstructorType(ast::TsFnOrConstructorType::TsFnType(it)) => {
                self.node(Kind::TypeFunction, span, |this| this.type_node(&it.type_ann.type_ann))
            }
            TsType::TsLitType(ast::TsLitType { lit: ast::TsLit::Str(text), .. }) => self.string(text),
            TsType::TsKeywordType(it) => match it.kind {
                TsKeywordTypeKind::TsNullKeyword | TsKeywordTypeKind::TsUndefinedKeyword => self.leaf(Kind::Null, span),
                TsKeywordTypeKind::TsStringKeyword
                | TsKeywordTypeKind::TsNumberKeyword
                | TsKeywordTypeKind::TsBooleanKeyword => self.leaf(Kind::TypePrimitive, span),
                _ => self.leaf(Kind::Other, span),
            },
            _ => self.leaf(Kind::Other, span),
        }
    }

    pub(super) fn entity(&mut self, name: &ast::TsEntityName, meaning: Meaning) -> u32 {
        match name {
            ast::TsEntityName::Ident(name) => self.reference(name, meaning),
            ast::TsEntityName::TsQualifiedName(it) => {
                self.named_member(it.span, it.right.span, |this| this.entity(&it.left, meaning))
            }
        }
    }

    pub(super) fn interface(&mut self, interface: &ast::TsInterfaceDecl) -> u32 {
        let owner = self.next_id();
        self.node(Kind::TypeObject, interface.span, |this| {
            for base in &interface.extends {
                this.node(Kind::TypeName, base.span, |this| match &*base.expr {
                    ast::Expr::Ident(name) => this.reference(name, Meaning::Type),
                    qualified => this.expression(qualified),
                });
            }
            this.type_members(owner, &interface.body.body);
        })
    }

    fn type_members(&mut self, owner: u32, members: &[TsTypeElement]) {
        for member in members {
            let (key, declared) = match member {
                TsTypeElement::TsPropertySignature(it) => (&it.key, &it.type_ann),
                TsTypeElement::TsGetterSignature(it) => (&it.key, &it.type_ann),
                TsTypeElement::TsMethodSignature(it) => (&it.key, &it.type_ann),
                TsTypeElement::TsIndexSignature(ast::TsIndexSignature { span, type_ann: Some(values), .. }) => {
                    let id =
                        self.node(Kind::Property, *span, |this| (this.missing(), this.type_node(&values.type_ann)));
                    self.flag(id, Flags::COMPUTED, true);
                    continue;
                }
                _ => continue,
            };
            let (ast::Expr::Ident(name), Some(declared)) = (&**key, declared) else { continue };
            let id = self.node(Kind::Property, member.span(), |this| {
                this.leaf(Kind::Name, name.span);
                if member.is_ts_method_signature() {
                    this.node(Kind::TypeFunction, member.span(), |this| this.type_node(&declared.type_ann));
                } else {
                    this.type_node(&declared.type_ann);
                }
            });
            self.add_member(owner, &name.sym, id);
        }
    }
}
