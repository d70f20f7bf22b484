use swc_ecma_ast::{self as ast, Decl, Stmt};

use super::declarations::Target;
use super::{Flags, Kind, Lowering, Meaning, NONE};

impl Lowering<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    pub(super) fn block(&mut self, block: &ast::BlockStmt) -> u32 {
        self.node(Kind::Block, block.span, |this| this.scoped(false, |this| this.statements(&block.stmts)))
    }

    pub(super) fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(it) => self.with(Kind::Statement, it.span, [&it.expr]),
            Stmt::Decl(declaration) => self.declaration(declaration),
            Stmt::Block(block) => self.block(block),
            Stmt::If(it) => self.node(Kind::If, it.span, |this| {
                this.expression(&it.test);
                this.statement(&it.cons);
                it.alt.iter().for_each(|alternate| this.statement(alternate));
            }),
            Stmt::Return(it) => self.jump(Kind::Return, it.span, it.arg.as_ref(), false),
            Stmt::Throw(it) => self.jump(Kind::Throw, it.span, Some(&it.arg), false),
            Stmt::Break(it) => self.jump(Kind::Break, it.span, None, it.label.is_some()),
            Stmt::Continue(it) => self.jump(Kind::Continue, it.span, None, it.label.is_some()),
            Stmt::Switch(switch) => self.switch(switch),
            Stmt::Try(attempt) => self.attempt(attempt),
            Stmt::While(it) => self.node(Kind::While, it.span, |this| {
                this.expression(&it.test);
                this.statement(&it.body);
            }),
            Stmt::DoWhile(it) => self.node(Kind::DoWhile, it.span, |this| {
                this.statement(&it.body);
                this.expression(&it.test);
            }),
            Stmt::For(it) => self.counted_loop(it),
            Stmt::ForOf(it) => self.each_loop(Kind::ForOf, it.span, &it.left, &it.right, &it.body),
            Stmt::ForIn(it) => self.each_loop(Kind::ForIn, it.span, &it.left, &it.right, &it.body),
            Stmt::Labeled(it) => self.node(Kind::Block, it.span, |this| this.statement(&it.body)),
            Stmt::With(it) => self.node(Kind::Block, it.span, |this| this.statement(&it.body)),
            Stmt::Empty(ast::EmptyStmt { span }) | Stmt::Debugger(ast::DebuggerStmt { span }) => {
                self.leaf(Kind::Block, *span)
            }
        };
    }

    fn jump<'e>(
        &mut self,
        kind: Kind,
        span: swc_common::Span,
        value: impl IntoIterator<Item = &'e Box<ast::Expr>>,
        labelled: bool,
    ) -> u32 {
        self.tables.jumps.push(self.next_id());
        let id = self.with(kind, span, value);
        self.flag(id, Flags::LABELLED, labelled)
    }

    fn switch(&mut self, switch: &ast::SwitchStmt) -> u32 {
        self.node(Kind::Switch, switch.span, |this| {
            this.expression(&switch.discriminant);
            this.scoped(false, |this| {
                for case in &switch.cases {
                    this.node(Kind::Case, case.span, |this| {
                        this.optional(case.test.as_deref());
                        this.statements(&case.cons);
                    });
                }
            });
        })
    }

    fn attempt(&mut self, attempt: &ast::TryStmt) -> u32 {
        self.node(Kind::Try, attempt.span, |this| {
            this.block(&attempt.block);
            match &attempt.handler {
                None => this.missing(),
                Some(handler) => this.node(Kind::Catch, handler.span, |this| {
                    this.scoped(false, |this| {
                        match &handler.param {
                            Some(error) => this.pattern(error, Target::Declared),
                            None => this.missing(),
                        };
                        this.block(&handler.body);
                    });
                }),
            };
            attempt.finalizer.iter().for_each(|finalizer| _ = this.block(finalizer));
        })
    }

    fn counted_loop(&mut self, it: &ast::ForStmt) -> u32 {
        self.node(Kind::For, it.span, |this| {
            this.scoped(false, |this| {
                match &it.init {
                    Some(ast::VarDeclOrExpr::VarDecl(variables)) => this.variables(variables),
                    Some(ast::VarDeclOrExpr::Expr(start)) => this.expression(start),
                    None => this.missing(),
                };
                this.optional(it.test.as_deref());
                this.optional(it.update.as_deref());
                this.statement(&it.body);
            });
        })
    }

    fn each_loop(
        &mut self,
        kind: Kind,
        span: swc_common::Span,
        head: &ast::ForHead,
        source: &ast::Expr,
        body: &Stmt,
    ) -> u32 {
        self.node(kind, span, |this| {
            this.scoped(false, |this| {
                match head {
                    ast::ForHead::VarDecl(variables) => this.variables(variables),
                    ast::ForHead::UsingDecl(it) => this.declarators(it.span, &it.decls, Target::Declared),
                    ast::ForHead::Pat(pattern) => this.pattern(pattern, Target::Assigned),
                };
                this.expression(source);
                this.statement(body);
            });
        })
    }

    fn variables(&mut self, variables: &ast::VarDecl) -> u32 {
        let target = if variables.kind == ast::VarDeclKind::Var { Target::Hoisted } else { Target::Declared };
        let id = self.declarators(variables.span, &variables.decls, target);
        self.flag(id, Flags::CONST, variables.kind == ast::VarDeclKind::Const)
    }

    fn declarators(&mut self, span: swc_common::Span, declarators: &[ast::VarDeclarator], target: Target) -> u32 {
        self.node(Kind::Variables, span, |this| {
            for declarator in declarators {
                this.node(Kind::Declarator, declarator.span, |this| {
                    this.pattern(&declarator.name, target);
                    declarator.init.iter().for_each(|value| _ = this.expression(value));
                });
            }
        })
    }

    pub(super) fn named<T>(
        &mut self,
        span: swc_common::Span,
        name: &ast::Ident,
        meaning: Meaning,
        value: impl FnOnce(&mut Self) -> T,
    ) -> u32 {
        self.node(Kind::Declarator, span, |this| {
            this.declare(name, meaning);
            value(this);
        })
    }

    pub(super) fn declaration(&mut self, declaration: &Decl) -> u32 {
        match declaration {
            Decl::Var(variables) => self.variables(variables),
            Decl::Using(it) => self.declarators(it.span, &it.decls, Target::Declared),
            // An overload's signature would hide the implementation.
            Decl::Fn(it) if it.function.body.is_none() && !it.declare => self.leaf(Kind::Block, it.function.span),
            Decl::Fn(it) => {
                self.named(it.function.span, &it.ident, Meaning::Value, |this| this.function(&it.function, NONE))
            }
            Decl::Class(it) => self.named(it.class.span, &it.ident, Meaning::Both, |this| this.class(&it.class)),
            Decl::TsEnum(it) => self.named(it.span, &it.id, Meaning::Both, |this| this.enumeration(it)),
            Decl::TsInterface(it) => self.named(it.span, &it.id, Meaning::Type, |this| this.interface(it)),
            Decl::TsTypeAlias(it) => self.named(it.span, &it.id, Meaning::Type, |this| this.type_node(&it.type_ann)),
            Decl::TsModule(namespace) => self.namespace(namespace),
        }
    }
}
