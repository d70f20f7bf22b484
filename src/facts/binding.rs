//! A handle for a variable: where it is declared, read and assigned.

use super::{BindingData, File, Kind, Node};

/// A variable, function, class, import or type.
#[derive(Clone, Copy)]
pub struct Binding<'a> {
    pub(super) file: &'a File,
    pub(super) id: u32,
}

impl<'a> Binding<'a> {
    fn data(self) -> &'a BindingData {
        &self.file.tables.bindings[self.id as usize]
    }

    /// The declaring `Ident`, or the `Function` or `Class` expression that names itself.
    pub fn declaration(self) -> Node<'a> {
        self.file.node(self.data().declaration)
    }

    fn uses(self, from: u32, to: u32) -> &'a [u32] {
        &self.file.tables.uses[from as usize..to as usize]
    }

    /// The `Ident`s that read it, in source order.
    pub fn reads(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator + Clone {
        self.uses(self.data().reads_from, self.data().writes_from).iter().map(move |&id| self.file.node(id))
    }

    /// The `Ident`s that read it inside `region`.
    pub fn reads_in(self, region: Node<'a>) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator {
        region.within(self.uses(self.data().reads_from, self.data().writes_from))
    }

    /// The `Ident`s that assign to it after its declaration, in source order.
    pub fn writes(self) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator + Clone {
        self.uses(self.data().writes_from, self.data().end).iter().map(move |&id| self.file.node(id))
    }

    /// The `Ident`s that assign to it inside `region`.
    pub fn writes_in(self, region: Node<'a>) -> impl DoubleEndedIterator<Item = Node<'a>> + ExactSizeIterator {
        region.within(self.uses(self.data().writes_from, self.data().end))
    }

    /// The assignments before `node`, and those from it on.
    pub fn writes_around(self, node: Node<'a>) -> [impl DoubleEndedIterator<Item = Node<'a>>; 2] {
        let writes = self.uses(self.data().writes_from, self.data().end);
        let (before, after) = writes.split_at(writes.partition_point(|&id| id < node.id()));
        [before, after].map(move |ids| ids.iter().map(move |&id| self.file.node(id)))
    }

    /// The value of a variable that is declared by name and never assigned again.
    pub fn initializer(self) -> Option<Node<'a>> {
        let declarator = self.declaration().parent_of_kind(Kind::Declarator)?;
        declarator.child(1).filter(|_| self.writes().len() == 0)
    }
}

impl PartialEq for Binding<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.file, other.file)
    }
}
