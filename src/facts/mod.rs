//! One file's facts: a compact tree, its variables, exports and comments. They depend on that file's text alone.
//!
//! swc's tree is dropped as soon as it is lowered. What stays is 28 bytes a node, in source order, so that
//! everything inside a node is one run of the array.

mod binding;
mod kind;
mod lexer;
mod lower;
mod node;
mod notes;
mod parse;
mod scope;

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

pub use binding::Binding;
pub use kind::{Flags, Kind, Operator};
pub use node::Node;
pub use parse::{MAX_BYTES, MAX_DEPTH, is_source};

use crate::source::{Source, Span};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
struct NodeData {
    kind: Kind,
    operator: Operator,
    flags: Flags,
    span: Span,
    parent: u32,
    /// The first node that is not inside this one.
    after: u32,
    /// How many calls come before it.
    calls_before: u32,
    /// By kind: an `Ident`'s binding, the length of a `Member`'s name, a `Function`'s body, what binds a `This` or
    /// a `Super`, or an index into `texts` or `numbers`.
    detail: u32,
}

#[derive(PartialEq)]
struct BindingData {
    declaration: u32,
    /// Ranges of `uses`: first the reads, then the assignments, each in source order.
    reads_from: u32,
    writes_from: u32,
    end: u32,
}

/// An entry of the index that finds a class's or an object's members by name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MemberEntry {
    owner: u32,
    name_hash: u32,
    node: u32,
}

#[derive(PartialEq)]
struct Export {
    /// The module or namespace that exports it.
    owner: u32,
    name: Box<str>,
    node: u32,
}

#[derive(Debug, PartialEq)]
pub enum Unreadable {
    Syntax { span: Span, message: String },
    TooLarge,
    TooDeep(Span),
}

#[derive(Default, PartialEq)]
struct Tables {
    nodes: Vec<NodeData>,
    bindings: Vec<BindingData>,
    uses: Vec<u32>,
    /// Strings whose value differs from their source text.
    texts: Vec<Box<str>>,
    numbers: Vec<f64>,
    members: Vec<MemberEntry>,
    /// Nodes with parentheses or TypeScript casts around them, and the span that includes those.
    wrapped: Vec<(u32, Span)>,
    calls: Vec<u32>,
    /// The arguments far into a call, with their positions. Counting up to each would be quadratic.
    late_arguments: Vec<(u32, u32)>,
    classes: Vec<u32>,
    jumps: Vec<u32>,
    specifiers: Vec<u32>,
    exports: Vec<Export>,
    star_exports: Vec<u32>,
    whole_export: Option<u32>,
    comments: Vec<Span>,
}

thread_local! {
    /// The next file's room for nodes. Memory that a process has not touched yet costs more than filling it does.
    static SPARE_NODES: Cell<Vec<NodeData>> = const { Cell::new(Vec::new()) };
}

fn spare(mut nodes: Vec<NodeData>) {
    nodes.clear();
    SPARE_NODES.set(std::cmp::max_by_key(nodes, SPARE_NODES.take(), Vec::capacity));
}

impl Drop for Tables {
    fn drop(&mut self) {
        spare(std::mem::take(&mut self.nodes));
    }
}

pub struct File {
    /// Never given to another file, as an address can be once this one is dropped.
    pub id: u32,
    pub source: Arc<Source>,
    /// Why the file has no facts, if it has none.
    pub unreadable: Option<Unreadable>,
    tables: Tables,
    notes: notes::Notes,
}

impl File {
    /// Parses JavaScript, TypeScript or JSON, by the path's extension.
    pub fn parse(source: Source) -> Self {
        let (tables, unreadable) = match parse::parse(&source) {
            Ok(tables) => (tables, None),
            Err(problem) => (lower::empty(), Some(problem)),
        };
        static FILES: AtomicU32 = AtomicU32::new(0);
        let notes = notes::Notes::new(tables.specifiers.len());
        Self { id: FILES.fetch_add(1, Ordering::Relaxed), source: Arc::new(source), unreadable, tables, notes }
    }

    /// Gives back the room that parsing reserved, for a file that is going to be kept.
    pub fn compact(mut self) -> Self {
        let exact = self.tables.nodes.clone();
        spare(std::mem::replace(&mut self.tables.nodes, exact));
        self
    }

    pub fn path(&self) -> &Path {
        self.source.path()
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// In order, with their delimiters.
    pub fn comments(&self) -> &[Span] {
        &self.tables.comments
    }

    pub fn classes(&self) -> impl Iterator<Item = Node<'_>> {
        self.tables.classes.iter().map(|&id| self.node(id))
    }

    /// The strings that name other modules, in imports, exports and `require` calls.
    pub fn specifiers(&self) -> impl Iterator<Item = Node<'_>> {
        self.tables.specifiers.iter().map(|&id| self.node(id))
    }

    /// The specifiers of `export * from`.
    pub fn star_exports(&self) -> impl Iterator<Item = Node<'_>> {
        self.tables.star_exports.iter().map(|&id| self.node(id))
    }

    /// The value of `module.exports =`, of `export =` or of a JSON file.
    pub fn whole_export(&self) -> Option<Node<'_>> {
        self.tables.whole_export.map(|id| self.node(id))
    }

    /// What the file exports by name: `Ident`s, `Imported`s or expressions.
    pub fn exports(&self) -> impl Iterator<Item = Node<'_>> {
        self.tables.exports.iter().filter(|export| export.owner == 0).map(|export| self.node(export.node))
    }

    /// The node whose [`Node::id`] this is.
    pub fn node(&self, id: u32) -> Node<'_> {
        Node::new(self, id)
    }
}

fn name_hash(name: &str) -> u32 {
    std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, name) as u32
}
