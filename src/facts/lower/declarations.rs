//! Patterns, functions, objects and classes.

use swc_common::Spanned;
use swc_ecma_ast::{self as ast, ClassMember, Pat, Prop, PropName};

use super::{Flags, Kind, Lowering, Meaning, NONE};

/// What the names in a pattern do.
#[derive(Clone, Copy)]
pub enum Target {
    Declared,
    Hoisted,
    Assigned,
}

enum Key<'k> {
    Public(&'k PropName),
    Plain(swc_common::Span),
}

impl Lowering<'_> {
    pub(super) fn pattern(&mut self, pattern: &Pat, target: Target) -> u32 {
        match pattern {
            Pat::Ident(name) => self.name_pattern(name, target),
            Pat::Array(array) => self.array_pattern(array, target),
            Pat::Object(object) => self.object_pattern(object, target),
            Pat::Rest(rest) => self.node(Kind::Spread, rest.span, |this| {
                let id = this.pattern(&rest.arg, target);
                this.annotate_with(id, &rest.type_ann);
            }),
            Pat::Assign(default) => self.default_pattern(default, target),
            Pat::Expr(expression) => self.written(expression),
            Pat::Invalid(invalid) => self.leaf(Kind::Other, invalid.span),
        }
    }

    fn default_pattern(&mut self, default: &ast::AssignPat, target: Target) -> u32 {
        self.node(Kind::Default, default.span, |this| {
            this.pattern(&default.left, target);
            this.expression(&default.right);
        })
    }

    pub(super) fn name_pattern(&mut self, name: &ast::BindingIdent, target: Target) -> u32 {
        let id = match target {
            Target::Declared => self.declare(&name.id, Meaning::Value),
            Target::Assigned => {
                let id = self.reference(&name.id, Meaning::Value);
                self.flag(id, Flags::WRITTEN, true)
            }
            Target::Hoisted => {
                let (id, text) = self.identifier(&name.id);
                let binding = self.scopes.declare_hoisted(text, id);
                self.at(id).detail = binding.unwrap_or(NONE);
                self.flag(id, Flags::WRITTEN, binding.is_none())
            }
        };
        self.annotate_with(id, &name.type_ann)
    }

    pub(super) fn array_pattern(&mut self, array: &ast::ArrayPat, target: Target) -> u32 {
        let id = self.node(Kind::ArrayPattern, array.span, |this| {
            for element in &array.elems {
                match element {
                    Some(element) => this.pattern(element, target),
                    None => this.missing(),
                };
            }
        });
        self.annotate_with(id, &array.type_ann)
    }

    pub(super) fn object_pattern(&mut self, object: &ast::ObjectPat, target: Target) -> u32 {
        let id = self.node(Kind::ObjectPattern, object.span, |this| {
            for property in &object.props {
                match property {
                    ast::ObjectPatProp::KeyValue(it) => {
                        this.property(NONE, it.span(), Key::Public(&it.key), |this| this.pattern(&it.value, target))
                    }
                    ast::ObjectPatProp::Assign(it) => {
                        let id = this.property(NONE, it.span, Key::Plain(it.key.id.span), |this| match &it.value {
                            None => this.name_pattern(&it.key, target),
                            Some(default) => this.node(Kind::Default, it.span, |this| {
                                this.name_pattern(&it.key, target);
                                this.expression(default);
                            }),
                        });
                        this.flag(id, Flags::SHORTHAND, true)
                    }
                    ast::ObjectPatProp::Rest(it) => {
                        this.node(Kind::Spread, it.span, |this| this.pattern(&it.arg, target))
                    }
                };
            }
        });
        self.annotate_with(id, &object.type_ann)
    }

    /// Adds a `Property`, and indexes it under `owner` unless that is `NONE`.
    fn property<T>(&mut self, owner: u32, span: swc_common::Span, key: Key, value: impl FnOnce(&mut Self) -> T) -> u32 {
        let id = self.next_id();
        self.node(Kind::Property, span, |this| {
            match key {
                Key::Plain(span) => this.leaf(Kind::Name, span),
                Key::Public(PropName::Str(text)) => this.string(text),
                Key::Public(PropName::Num(number)) => this.number(number.span, number.value),
                Key::Public(PropName::Computed(computed)) => {
                    this.flag(id, Flags::COMPUTED, true);
                    this.expression(&computed.expr)
                }
                Key::Public(name) => this.leaf(Kind::Name, name.span()),
            };
            if owner != NONE {
                match key {
                    Key::Public(PropName::Str(text)) => this.add_member(owner, &text.value.to_string_lossy(), id),
                    Key::Public(PropName::Computed(_)) => _ = this.flag(owner, Flags::COMPUTED, true),
                    _ => this.add_member(owner, this.code(id + 1), id),
                }
            }
            value(this);
        })
    }

    /// An object with a spread or a computed key is flagged `COMPUTED`: its index does not hold all its members.
    pub(super) fn object(&mut self, object: &ast::ObjectLit) -> u32 {
        let owner = self.next_id();
        self.node(Kind::Object, object.span, |this| {
            for entry in &object.props {
                let property = match entry {
                    ast::PropOrSpread::Prop(property) => &**property,
                    ast::PropOrSpread::Spread(spread) => {
                        this.flag(owner, Flags::COMPUTED, true);
                        this.with(Kind::Spread, spread.span(), [&spread.expr]);
                        continue;
                    }
                };
                let span = property.span();
                match property {
                    Prop::KeyValue(it) => {
                        this.property(owner, span, Key::Public(&it.key), |this| this.expression(&it.value))
                    }
                    Prop::Shorthand(name) | Prop::Assign(ast::AssignProp { key: name, .. }) => {
                        let id = this
                            .property(owner, span, Key::Plain(name.span), |this| this.reference(name, Meaning::Value));
                        this.flag(id, Flags::SHORTHAND, true)
                    }
                    Prop::Method(it) => this.method(owner, span, Key::Public(&it.key), &it.function, Flags::empty()),
                    Prop::Getter(it) => this.method(owner, span, Key::Public(&it.key), &it.function, Flags::GETTER),
                    Prop::Setter(it) => this.method(owner, span, Key::Public(&it.key), &it.function, Flags::SETTER),
                };
            }
        })
    }

    pub(super) fn enumeration(&mut self, declaration: &ast::TsEnumDecl) -> u32 {
        let owner = self.next_id();
        self.node(Kind::Object, declaration.span, |this| {
            let mut next = 0.0;
            for member in &declaration.members {
                let key = match &member.id {
                    ast::TsEnumMemberId::Ident(name) => PropName::Ident(name.clone().into()),
                    ast::TsEnumMemberId::Str(text) => PropName::Str(text.clone()),
                };
                if let Some(ast::Expr::Lit(ast::Lit::Num(number))) = member.init.as_deref() {
                    next = number.value;
                }
                this.property(owner, member.span, Key::Public(&key), |this| match &member.init {
                    Some(value) => this.expression(value),
                    None => this.number(member.span, next),
                });
                next += 1.0;
            }
        })
    }

    fn method(&mut self, owner: u32, span: swc_common::Span, key: Key, function: &ast::Function, flags: Flags) -> u32 {
        let id = self.property(owner, span, key, |this| {
            this.function(function, owner);
            this.decorators(&function.decorators);
        });
        self.flag(id, flags, true)
    }

    fn decorators(&mut self, decorators: &[ast::Decorator]) {
        decorators.iter().for_each(|decorator| _ = self.with(Kind::Decorator, decorator.span, [&decorator.expr]));
    }

    /// A function or class expression, whose own name is visible only inside it.
    pub(super) fn self_named(&mut self, name: Option<&ast::Ident>, value: impl FnOnce(&mut Self) -> u32) -> u32 {
        self.scoped(false, |this| {
            if let Some(name) = name {
                let text = &this.text[super::span_of(name.span).range()];
                this.scopes.declare(text, this.next_id(), Meaning::Both);
            }
            value(this)
        })
    }

    fn callable(
        &mut self,
        span: swc_common::Span,
        this_owner: u32,
        generics: Option<&ast::TsTypeParamDecl>,
        parameters: impl FnOnce(&mut Self),
        body: impl FnOnce(&mut Self) -> u32,
    ) -> u32 {
        let id = self.next_id();
        let outer = std::mem::replace(&mut self.this_owner, this_owner);
        self.node(Kind::Function, span, |this| {
            this.scoped(true, |this| {
                parameters(this);
                this.at(id).detail = body(this);
                this.type_parameters(generics);
            });
        });
        self.this_owner = outer;
        id
    }

    fn function_body(&mut self, body: Option<&ast::FunctionBody>) -> u32 {
        match body {
            Some(body) => self.node(Kind::Block, body.span, |this| this.statements(&body.stmts)),
            None => self.missing(),
        }
    }

    pub(super) fn function(&mut self, function: &ast::Function, this_owner: u32) -> u32 {
        let parameters =
            |this: &mut Self| function.params.iter().for_each(|it| _ = this.pattern(&it.pat, Target::Declared));
        let body = |this: &mut Self| this.function_body(function.body.as_ref());
        let generics = function.type_params.as_deref();
        let id = self.binding_this(|this| this.callable(function.span, this_owner, generics, parameters, body));
        self.flag(id, Flags::ASYNC, function.is_async);
        self.flag(id, Flags::GENERATOR, function.is_generator);
        self.annotate_with(id, &function.return_type)
    }

    pub(super) fn arrow(&mut self, arrow: &ast::ArrowExpr) -> u32 {
        let parameters = |this: &mut Self| arrow.params.iter().for_each(|it| _ = this.pattern(it, Target::Declared));
        let id =
            self.callable(arrow.span, self.this_owner, arrow.type_params.as_deref(), parameters, |this| match &*arrow
                .body
            {
                ast::ArrowFunctionBody::FunctionBody(body) => this.function_body(Some(body)),
                ast::ArrowFunctionBody::Expr(body) => this.expression(body),
            });
        self.flag(id, Flags::ARROW, true);
        self.flag(id, Flags::ASYNC, arrow.is_async);
        self.annotate_with(id, &arrow.return_type)
    }

    pub(super) fn class(&mut self, class: &ast::Class) -> u32 {
        let owner = self.next_id();
        self.tables.classes.push(owner);
        self.node(Kind::Class, class.span, |this| {
            this.optional(class.super_class.as_deref());
            this.decorators(&class.decorators);
            let outer = std::mem::replace(&mut this.this_owner, owner);
            class.body.iter().for_each(|member| this.binding_this(|this| this.class_member(owner, member)));
            this.this_owner = outer;
        })
    }

    fn class_member(&mut self, owner: u32, member: &ClassMember) {
        let span = member.span();
        let accessor = |kind: ast::MethodKind| match kind {
            ast::MethodKind::Method => Flags::empty(),
            ast::MethodKind::Getter => Flags::GETTER,
            ast::MethodKind::Setter => Flags::SETTER,
        };
        let mut field = |key: Key, value: &Option<Box<ast::Expr>>, declared: &Option<Box<ast::TsTypeAnn>>| {
            let id = self.property(owner, span, key, |this| this.optional(value.as_deref()));
            self.annotate_with(id, declared)
        };
        let (id, is_static) = match member {
            ClassMember::ClassProp(it) => (field(Key::Public(&it.key), &it.value, &it.type_ann), it.is_static),
            ClassMember::PrivateProp(it) => (field(Key::Plain(it.key.span), &it.value, &it.type_ann), it.is_static),
            ClassMember::AutoAccessor(it) => (field(Key::Plain(it.key.span()), &it.value, &it.type_ann), it.is_static),
            ClassMember::Method(it) => {
                (self.method(owner, span, Key::Public(&it.key), &it.function, accessor(it.kind)), it.is_static)
            }
            ClassMember::PrivateMethod(it) => {
                (self.method(owner, span, Key::Plain(it.key.span), &it.function, accessor(it.kind)), it.is_static)
            }
            ClassMember::Constructor(constructor) => (self.constructor(owner, constructor), false),
            ClassMember::StaticBlock(it) => (self.block(&it.body), true),
            ClassMember::TsIndexSignature(_) | ClassMember::Empty(_) => return,
        };
        self.flag(id, Flags::STATIC, is_static);
    }

    fn constructor(&mut self, owner: u32, constructor: &ast::Constructor) -> u32 {
        let parameters = |this: &mut Self| {
            for parameter in &constructor.params {
                let name = match parameter {
                    ast::ParamOrTsParamProp::Param(plain) => {
                        this.pattern(&plain.pat, Target::Declared);
                        continue;
                    }
                    ast::ParamOrTsParamProp::TsParamProp(property) => match &property.param {
                        ast::TsParamPropParam::Ident(name) => this.name_pattern(name, Target::Declared),
                        ast::TsParamPropParam::Assign(default) => this.default_pattern(default, Target::Declared) + 1,
                    },
                };
                if name < this.next_id() {
                    this.add_member(owner, this.code(name), name);
                }
            }
        };
        self.property(owner, constructor.span, Key::Public(&constructor.key), |this| {
            let body = |this: &mut Self| this.function_body(constructor.body.as_ref());
            this.binding_this(|this| this.callable(constructor.span, owner, None, parameters, body))
        })
    }
}
