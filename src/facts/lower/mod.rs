//! The one walk over swc's tree. This file builds nodes; its siblings know the syntax.

mod commonjs;
mod declarations;
mod expressions;
mod modules;
mod statements;
mod types;

use swc_ecma_ast as ast;

use super::scope::{Meaning, Scopes};
use super::{Export, Flags, Kind, MAX_DEPTH, MemberEntry, NONE, NodeData, Operator, Tables, Unreadable, name_hash};
use crate::source::Span;

pub fn span_of(span: swc_common::Span) -> Span {
    Span::new(span.lo.0.saturating_sub(1), span.hi.0.saturating_sub(1))
}

/// The tables of a file with nothing in it.
pub fn empty() -> Tables {
    let mut lowering = Lowering::new("");
    lowering.leaf(Kind::Module, swc_common::DUMMY_SP);
    lowering.tables
}

pub struct Lowering<'s> {
    text: &'s str,
    tables: Tables,
    scopes: Scopes<'s>,
    /// The node that new ones become children of.
    parent: u32,
    depth: usize,
    too_deep: Option<Span>,
    /// The class or object that `this` is, and the module or namespace that `export` adds to.
    this_owner: u32,
    export_owner: u32,
    /// The function, or the part of a class, that binds `this`.
    this_scope: u32,
    /// `variable.name = …` as the variable's node and an entry that lacks its owner until scopes are known.
    assigned_members: Vec<(u32, MemberEntry)>,
}

impl<'s> Lowering<'s> {
    pub fn new(text: &'s str) -> Self {
        let mut tables = Tables::default();
        tables.nodes = super::SPARE_NODES.take();
        tables.nodes.reserve(text.len() / 10);
        tables.calls.reserve(text.len() / 80);
        Self {
            text,
            tables,
            scopes: Scopes::with_room(text.len() / 64),
            parent: NONE,
            depth: 0,
            too_deep: None,
            this_owner: NONE,
            export_owner: 0,
            this_scope: NONE,
            assigned_members: Vec::new(),
        }
    }

    pub fn program(&mut self, program: &ast::Program) {
        self.root(|this| match program {
            ast::Program::Module(module) => module.body.iter().for_each(|item| this.module_item(item)),
            ast::Program::Script(script) => this.statements(&script.body),
        });
    }

    pub fn json(&mut self, value: &ast::Expr) {
        self.root(|this| this.tables.whole_export = Some(this.expression(value)));
    }

    fn root(&mut self, content: impl FnOnce(&mut Self)) {
        self.node(Kind::Module, swc_common::DUMMY_SP, |this| this.scoped(true, content));
        self.tables.nodes[0].span = (0..self.text.len()).into();
    }

    pub fn finish(self) -> Result<Tables, Unreadable> {
        let Self { mut tables, scopes, too_deep, assigned_members, .. } = self;
        if let Some(span) = too_deep {
            return Err(Unreadable::TooDeep(span));
        }
        scopes.finish(&mut tables);
        for (variable, entry) in assigned_members {
            let Some(binding) = tables.bindings.get(tables.nodes[variable as usize].detail as usize) else { continue };
            let name = tables.nodes[binding.declaration as usize];
            let declarator = tables.nodes[name.parent as usize];
            if declarator.kind == Kind::Declarator && name.after < declarator.after {
                tables.members.push(MemberEntry { owner: name.after, ..entry });
            }
        }
        tables.members.sort_unstable();
        tables.specifiers.sort_unstable();
        tables.late_arguments.sort_unstable();
        tables.exports.sort_by(|left, right| (left.owner, &left.name).cmp(&(right.owner, &right.name)));
        tables.wrapped.sort_unstable_by_key(|&(id, _)| id);
        Ok(tables)
    }

    fn next_id(&self) -> u32 {
        self.tables.nodes.len() as u32
    }

    fn at(&mut self, id: u32) -> &mut NodeData {
        &mut self.tables.nodes[id as usize]
    }

    #[inline]
    fn leaf(&mut self, kind: Kind, span: swc_common::Span) -> u32 {
        let id = self.next_id();
        let (operator, flags, span, parent) = (Operator::None, Flags::empty(), span_of(span), self.parent);
        let (after, calls_before) = (id + 1, self.tables.calls.len() as u32);
        self.tables.nodes.push(NodeData { kind, operator, flags, span, parent, after, calls_before, detail: NONE });
        id
    }

    /// A `This` or a `Super`.
    fn bound_leaf(&mut self, kind: Kind, span: swc_common::Span) -> u32 {
        let id = self.leaf(kind, span);
        self.at(id).detail = self.this_scope;
        id
    }

    /// Lowers one node that binds `this`.
    fn binding_this<T>(&mut self, node: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.this_scope, self.tables.nodes.len() as u32);
        let result = node(self);
        self.this_scope = outer;
        result
    }

    fn missing(&mut self) -> u32 {
        let id = self.leaf(Kind::Missing, swc_common::DUMMY_SP);
        let start = self.at(self.parent).span.start;
        self.at(id).span = Span::new(start, start);
        id
    }

    #[inline]
    fn node<T>(&mut self, kind: Kind, span: swc_common::Span, children: impl FnOnce(&mut Self) -> T) -> u32 {
        let id = self.leaf(kind, span);
        self.inside(id, children);
        id
    }

    /// Adds children to `id`, which is the last node so far or holds it.
    #[inline]
    fn inside<T>(&mut self, id: u32, children: impl FnOnce(&mut Self) -> T) {
        let outer = std::mem::replace(&mut self.parent, id);
        self.deeper(children);
        self.parent = outer;
        self.at(id).after = self.next_id();
    }

    #[inline]
    fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            let start = self.at(self.parent).span.start;
            self.too_deep.get_or_insert(Span::new(start, start));
            return None;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        Some(result)
    }

    fn flag(&mut self, id: u32, flags: Flags, wanted: bool) -> u32 {
        if wanted {
            self.at(id).flags |= flags;
        }
        id
    }

    fn scoped<T>(&mut self, is_function: bool, content: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.enter(is_function);
        let result = content(self);
        self.scopes.leave(&mut self.tables.nodes);
        result
    }

    /// Adds an `Ident` that covers the name alone: swc's span can include `?` and a type.
    #[inline]
    fn identifier(&mut self, ident: &ast::Ident) -> (u32, &'s str) {
        let id = self.leaf(Kind::Ident, ident.span);
        let whole = span_of(ident.span);
        let short = Span::new(whole.start, whole.start + ident.sym.len() as u32);
        if short.end < whole.end && self.text.get(short.range()) == Some(&ident.sym) {
            self.at(id).span = short;
            return (id, &self.text[short.range()]);
        }
        (id, &self.text[whole.range()])
    }

    fn code(&self, id: u32) -> &'s str {
        &self.text[self.tables.nodes[id as usize].span.range()]
    }

    fn reference(&mut self, ident: &ast::Ident, meaning: Meaning) -> u32 {
        let (id, name) = self.identifier(ident);
        self.scopes.refer(name, id, meaning);
        self.flag(id, Flags::TYPE, meaning == Meaning::Type)
    }

    fn declare(&mut self, ident: &ast::Ident, meaning: Meaning) -> u32 {
        let (id, name) = self.identifier(ident);
        self.at(id).detail = self.scopes.declare(name, id, meaning);
        self.flag(id, Flags::TYPE, meaning == Meaning::Type)
    }

    fn add_member(&mut self, owner: u32, name: &str, node: u32) {
        self.tables.members.push(MemberEntry { owner, name_hash: name_hash(name), node });
    }

    fn add_export(&mut self, name: &str, node: u32) {
        self.tables.exports.push(Export { owner: self.export_owner, name: name.into(), node });
    }
}
