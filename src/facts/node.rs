//! A handle for reading a file's tree.

use std::hash::{Hash, Hasher};

use super::{Binding, File, Flags, Kind, MemberEntry, NONE, NodeData, Operator, name_hash};
use crate::finding::Place;
use crate::source::Span;

/// A node of some file's tree. Two handles are equal when they are the same node.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    file: &'a File,
    id: u32,
}

impl<'a> Node<'a> {
    pub(super) fn new(file: &'a File, id: u32) -> Self {
        Self { file, id }
    }

    #[inline]
    fn data(self) -> &'a NodeData {
        &self.file.tables.nodes[self.id as usize]
    }

    pub fn file(self) -> &'a File {
        self.file
    }

    /// The node's rank in its file: a parent comes before its children, and siblings in source order.
    pub fn id(self) -> u32 {
        self.id
    }

    /// A number that no other node of the run has.
    #[inline]
    pub fn key(self) -> u64 {
        u64::from(self.file.id) << 32 | u64::from(self.id)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.data().kind
    }

    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn operator(self) -> Operator {
        self.data().operator
    }

    /// Whether any of the flags is set.
    #[inline]
    pub fn has(self, flags: Flags) -> bool {
        self.data().flags.intersects(flags)
    }

    #[inline]
    pub fn span(self) -> Span {
        self.data().span
    }

    /// The span with the parentheses and casts around the node: what a fix must copy.
    pub fn outer_span(self) -> Span {
        let wrapped = &self.file.tables.wrapped;
        wrapped.binary_search_by_key(&self.id, |&(id, _)| id).map_or(self.span(), |found| wrapped[found].1)
    }

    /// The source text.
    #[inline]
    pub fn code(self) -> &'a str {
        self.file.source.slice(self.span())
    }

    /// The name of an `Ident`, `Name` or `Member`, the value of a `Text`, or the key of a `Property` or
    /// an `Index` where it is written out. Empty for other nodes.
    #[inline]
    pub fn name(self) -> &'a str {
        let data = self.data();
        let start = match data.kind {
            Kind::Ident | Kind::Name | Kind::Number => data.span.start,
            Kind::Member => data.span.end - data.detail,
            _ => return self.quoted_name(),
        };
        self.file.source.slice(Span::new(start, data.span.end))
    }

    fn quoted_name(self) -> &'a str {
        let data = self.data();
        match data.kind {
            Kind::Text if data.detail != NONE => &self.file.tables.texts[data.detail as usize],
            Kind::Text if self.has(Flags::QUOTED) => &self.code()[1..self.code().len() - 1],
            Kind::Text => self.code(),
            Kind::Property if !self.has(Flags::COMPUTED) || self.first().is(Kind::Text) => self.first().name(),
            Kind::Index if self.second().is(Kind::Text) => self.second().name(),
            _ => "",
        }
    }

    /// The last name of a member access or of a call's callee, and otherwise the whole node.
    pub fn name_span(self) -> Span {
        let data = self.data();
        match data.kind {
            Kind::Member => Span::new(data.span.end - data.detail, data.span.end),
            Kind::Index => self.second().span(),
            Kind::Call | Kind::New => self.first().name_span(),
            _ => data.span,
        }
    }

    /// As much of the node as is on its first line: what a report underlines of a function or a block.
    pub fn head_span(self) -> Span {
        let code = self.code();
        let head = code[..memchr::memchr2(b'\n', b'\r', code.as_bytes()).unwrap_or(code.len())].trim_end();
        Span::new(self.span().start, self.span().start + head.len() as u32)
    }

    pub fn number(self) -> Option<f64> {
        self.is(Kind::Number).then(|| self.file.tables.numbers[self.data().detail as usize])
    }

    #[inline]
    pub fn parent(self) -> Option<Node<'a>> {
        let parent = self.data().parent;
        (parent != NONE).then(|| self.file.node(parent))
    }

    pub fn parent_of_kind(self, kind: Kind) -> Option<Node<'a>> {
        self.parent().filter(|parent| parent.is(kind))
    }

    /// From the parent outwards.
    pub fn ancestors(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Each ancestor from the parent outwards, after the child of it that leads here.
    pub fn climb(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        std::iter::once(self).chain(self.ancestors()).zip(self.ancestors())
    }

    /// The nearest function around the node.
    pub fn function(self) -> Option<Node<'a>> {
        self.ancestors().find(|node| node.is(Kind::Function))
    }

    /// The function, or the member of a class, that gives a `This` or a `Super` its value.
    pub fn this_scope(self) -> Option<Node<'a>> {
        let scope = self.data().detail;
        (scope != NONE).then(|| self.file.node(scope))
    }

    /// Whether `other` is this node or inside it.
    #[inline]
    pub fn contains(self, other: Node) -> bool {
        std::ptr::eq(self.file, other.file) && (self.id..self.data().after).contains(&other.id)
    }

    /// The siblings from `first` up to `end`.
    fn run(self, first: u32, end: u32) -> impl Iterator<Item = Node<'a>> + Clone {
        let at = move |id: u32| (id < end).then(|| self.file.node(id));
        std::iter::successors(at(first), move |node| at(node.data().after))
    }

    pub fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.run(self.id + 1, self.data().after).take_while(|node| !node.has(Flags::ANNOTATION))
    }

    pub fn later_siblings(self) -> impl Iterator<Item = Node<'a>> + Clone {
        let end = self.parent().map_or(0, |parent| parent.data().after);
        self.run(self.data().after, end).take_while(|node| !node.has(Flags::ANNOTATION))
    }

    /// Nearest first.
    pub fn earlier_siblings(self) -> impl Iterator<Item = Node<'a>> {
        let previous = |node: &Node<'a>| {
            let before = (!node.is_first_child()).then(|| node.file.node(node.id - 1))?;
            before.climb().find(|&(_, parent)| Some(parent) == node.parent()).map(|(sibling, _)| sibling)
        };
        std::iter::successors(self.parent().and_then(|_| previous(&self)), previous)
    }

    /// The child at `index`, unless it is absent.
    #[inline]
    pub fn child(self, index: usize) -> Option<Node<'a>> {
        self.children().nth(index).filter(|node| !node.is(Kind::Missing))
    }

    /// The first child of a kind that always has one.
    #[inline]
    pub fn first(self) -> Node<'a> {
        debug_assert!(self.children().next().is_some(), "{self:?} has no child");
        self.file.node(self.id + 1)
    }

    /// The second child of a kind that always has one.
    pub fn second(self) -> Node<'a> {
        debug_assert!(self.children().nth(1).is_some(), "{self:?} has no second child");
        self.file.node(self.first().data().after)
    }

    pub fn is_first_child(self) -> bool {
        self.data().parent.wrapping_add(1) == self.id
    }

    /// The node and everything inside it, in source order.
    pub fn subtree(self) -> impl ExactSizeIterator<Item = Node<'a>> {
        (self.id..self.data().after).map(move |id| self.file.node(id))
    }

    pub(super) fn within(self, sorted: &'a [u32]) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator {
        let from = sorted.partition_point(|&id| id < self.id);
        let to = sorted.partition_point(|&id| id < self.data().after);
        sorted[from..to].iter().map(move |&id| self.file.node(id))
    }

    /// Every `Call` and `New` in the subtree, nested functions included.
    #[inline]
    pub fn calls(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator {
        let tables = &self.file.tables;
        let end =
            tables.nodes.get(self.data().after as usize).map_or(tables.calls.len(), |it| it.calls_before as usize);
        tables.calls[self.call_rank()..end].iter().map(move |&id| self.file.node(id))
    }

    /// A call's position among those of its file.
    #[inline]
    pub fn call_rank(self) -> usize {
        self.data().calls_before as usize
    }

    /// Every `Return`, `Throw`, `Break` and `Continue` in the subtree, nested functions included.
    pub fn jumps(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator {
        self.within(&self.file.tables.jumps)
    }

    fn annotations(self) -> impl Iterator<Item = Node<'a>> {
        self.run(self.id + 1, self.data().after).filter(|node| node.has(Flags::ANNOTATION))
    }

    /// The declared type of a variable, pattern or property, a function's return type, or the type of a cast.
    pub fn annotation(self) -> Option<Node<'a>> {
        self.annotations().filter(|node| !node.is(Kind::TypeArguments)).last()
    }

    pub fn type_arguments(self) -> impl Iterator<Item = Node<'a>> {
        self.annotations().filter(|node| node.is(Kind::TypeArguments)).flat_map(Node::children)
    }

    /// Of a `Call` or `New`.
    pub fn arguments(self) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children().skip(1)
    }

    #[inline]
    pub fn argument(self, index: usize) -> Option<Node<'a>> {
        self.children().nth(index + 1)
    }

    /// What a method is called on: `a` in `a.b()`.
    pub fn receiver(self) -> Option<Node<'a>> {
        let callee = self.is(Kind::Call).then(|| self.first())?;
        matches!(callee.kind(), Kind::Member | Kind::Index).then(|| callee.first())
    }

    /// The call that has this node as its callee.
    pub fn called(self) -> Option<Node<'a>> {
        self.parent_of_kind(Kind::Call).filter(|_| self.is_first_child())
    }

    /// The next call of a chain: `a.b()` for `a`.
    pub fn chained(self) -> Option<Node<'a>> {
        self.parent_of_kind(Kind::Member)?.called()
    }

    /// The call that this node is an argument of, and its position there.
    pub fn passed_to(self) -> Option<(Node<'a>, usize)> {
        let call = self.parent().filter(|call| matches!(call.kind(), Kind::Call | Kind::New))?;
        (!self.is_first_child() && !self.has(Flags::ANNOTATION)).then_some(())?;
        let late = &self.file.tables.late_arguments;
        let noted = || Some(late[late.binary_search_by_key(&self.id, |&(id, _)| id).ok()?].1 as usize);
        Some((call, noted().or_else(|| call.arguments().position(|argument| argument == self))?))
    }

    /// The node without `await` before it.
    pub fn unawaited(self) -> Node<'a> {
        if self.is(Kind::Await) { self.first().unawaited() } else { self }
    }

    /// Of a `Function` or a loop. A function's is a `Block`, an expression, or `Missing` if it is only declared.
    pub fn body(self) -> Node<'a> {
        match self.kind() {
            Kind::Function => self.file.node(self.data().detail),
            Kind::DoWhile => self.first(),
            _ => self.children().last().unwrap_or(self),
        }
    }

    /// Of a `Function`.
    pub fn parameters(self) -> impl Iterator<Item = Node<'a>> {
        self.run(self.id + 1, self.data().detail)
    }

    /// The variable that an `Ident` declares or uses. Globals have none.
    #[inline]
    pub fn binding(self) -> Option<Binding<'a>> {
        let data = self.data();
        (data.kind == Kind::Ident && data.detail != NONE).then_some(Binding { file: self.file, id: data.detail })
    }

    /// What gives a class or an object a member of this name, in source order: a `Property`, a constructor's
    /// parameter property (`Ident`), or an `Assign` to `this.name` or to `variable.name`.
    pub fn members(self, name: &str) -> impl DoubleEndedIterator<Item = Node<'a>> + Clone {
        let index = &self.file.tables.members;
        let key = (self.id, name_hash(name));
        let key_of = |entry: &MemberEntry| (entry.owner, entry.name_hash);
        let from = index.partition_point(|entry| key_of(entry) < key);
        let to = from + index[from..].iter().take_while(|entry| key_of(entry) == key).count();
        let nodes = index[from..to].iter().map(move |entry| self.file.node(entry.node));
        nodes.filter(move |node| if node.is(Kind::Assign) { node.first().name() } else { node.name() } == name)
    }

    /// What a `Module` exports under this name: `Ident`s, `Imported`s or expressions. A type and a value may share it.
    pub fn exported(self, name: &str) -> impl DoubleEndedIterator<Item = Node<'a>> {
        let exports = &self.file.tables.exports;
        let from = exports.partition_point(|export| (export.owner, &*export.name) < (self.id, name));
        let count = exports[from..].iter().take_while(|it| it.owner == self.id && &*it.name == name).count();
        exports[from..from + count].iter().map(move |export| self.file.node(export.node))
    }

    /// Another span of the same file.
    pub fn place_at(self, span: Span) -> Place {
        Place::new(&self.file.source, span)
    }
}

impl From<Node<'_>> for Place {
    fn from(node: Node) -> Self {
        node.place_at(node.span())
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.file, other.file)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.key());
    }
}

impl std::fmt::Debug for Node<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let line = self.file.source.line(self.span().start);
        write!(formatter, "{:?} at {}:{line}", self.kind(), self.file.path().display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn every_argument_knows_its_position() {
        let list = |item: &str| vec![item; 100].join(", ");
        let code = format!("f<T>({}, new G({}), ...rest)", list("(a as T)"), list("b"));
        let file = File::parse(Source::decode("a.ts".into(), code.as_bytes()));
        assert_eq!(Vec::from_iter(file.root().calls().map(|call| call.arguments().count())), [102, 100]);
        for call in file.root().calls() {
            assert_eq!(call.first().passed_to(), None);
            for (position, argument) in call.arguments().enumerate() {
                assert_eq!(argument.passed_to(), Some((call, position)));
            }
        }
    }
}
