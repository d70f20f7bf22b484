//! Ties each use of a name to its declaration while the tree is lowered.
//!
//! A use waits until its scope ends, because declarations are hoisted.

use rustc_hash::FxHashMap;

use super::{BindingData, Flags, NONE, NodeData, Tables};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Value,
    Type,
    /// Classes, enums and imports.
    Both,
}

#[derive(Clone, Copy)]
struct Named<'s> {
    name: &'s str,
    /// One of 64 bits, by the name. Most names differ in that already.
    mark: u8,
    meaning: Meaning,
    /// A binding for a declaration, a node for a use.
    id: u32,
}

impl<'s> Named<'s> {
    fn new(name: &'s str, meaning: Meaning, id: u32) -> Self {
        let [first, last] = [name.bytes().next(), name.bytes().next_back()].map(|byte| usize::from(byte.unwrap_or(0)));
        Self { name, mark: ((name.len() * 13 + first * 5 + last) % 64) as u8, meaning, id }
    }
}

struct Scope<'s> {
    is_function: bool,
    declared: Vec<Named<'s>>,
    first_use: usize,
}

pub struct Scopes<'s> {
    open: Vec<Scope<'s>>,
    waiting: Vec<Named<'s>>,
    /// The declaring node of each binding.
    declarations: Vec<u32>,
    /// Binding and node.
    uses: Vec<(u32, u32)>,
}

/// Up to this many names, a scan beats building a map.
const FEW: usize = 32;

impl<'s> Scopes<'s> {
    pub fn with_room(uses: usize) -> Self {
        let (open, declarations) = (Vec::with_capacity(32), Vec::with_capacity(uses / 4));
        Self { open, waiting: Vec::with_capacity(uses / 2), declarations, uses: Vec::with_capacity(uses) }
    }

    pub fn enter(&mut self, is_function: bool) {
        self.open.push(Scope { is_function, declared: Vec::new(), first_use: self.waiting.len() });
    }

    /// Returns the new binding.
    pub fn declare(&mut self, name: &'s str, node: u32, meaning: Meaning) -> u32 {
        self.declare_in(self.open.len() - 1, name, node, meaning)
    }

    /// Declares a `var`, which belongs to its function. One that is declared again is an assignment, and has no binding yet.
    pub fn declare_hoisted(&mut self, name: &'s str, node: u32) -> Option<u32> {
        let scope = self.open.iter().rposition(|scope| scope.is_function).unwrap_or(0);
        if self.open[scope].declared.iter().rev().take(256).any(|declared| declared.name == name) {
            self.refer(name, node, Meaning::Value);
            return None;
        }
        Some(self.declare_in(scope, name, node, Meaning::Value))
    }

    fn declare_in(&mut self, scope: usize, name: &'s str, node: u32, meaning: Meaning) -> u32 {
        let id = self.declarations.len() as u32;
        self.declarations.push(node);
        self.open[scope].declared.push(Named::new(name, meaning, id));
        id
    }

    pub fn refer(&mut self, name: &'s str, node: u32, meaning: Meaning) {
        self.waiting.push(Named::new(name, meaning, node));
    }

    pub fn leave(&mut self, nodes: &mut [NodeData]) {
        let Some(Scope { declared, first_use, .. }) = self.open.pop().filter(|scope| !scope.declared.is_empty()) else {
            return;
        };
        let fits = |declared: &Named, wanted: Meaning| {
            declared.meaning == wanted || declared.meaning == Meaning::Both || wanted == Meaning::Both
        };
        let mut first_by_name = FxHashMap::default();
        if declared.len() > FEW {
            first_by_name.extend(declared.iter().enumerate().rev().map(|(index, it)| (it.name, index)));
        }
        let marks = declared.iter().fold(0_u64, |all, it| all | 1 << it.mark);
        let mut kept = first_use;
        for index in first_use..self.waiting.len() {
            let used = &self.waiting[index];
            let from = match declared.len() {
                _ if marks & 1 << used.mark == 0 => None,
                0..=FEW => Some(0),
                _ => first_by_name.get(used.name).copied(),
            };
            let found = from.and_then(|from| {
                declared[from..]
                    .iter()
                    .find(|it| it.mark == used.mark && it.name == used.name && fits(it, used.meaning))
            });
            if let Some(found) = found {
                nodes[used.id as usize].detail = found.id;
                self.uses.push((found.id, used.id));
            } else {
                self.waiting[kept] = *used;
                kept += 1;
            }
        }
        self.waiting.truncate(kept);
    }

    /// Groups the uses by binding. They are in source order already, because one scope resolves all of a binding's.
    pub fn finish(self, tables: &mut Tables) {
        let group = |&(binding, node): &(u32, u32)| {
            binding as usize * 2 + usize::from(tables.nodes[node as usize].flags.contains(Flags::WRITTEN))
        };
        let mut starts = vec![0_u32; self.declarations.len() * 2 + 1];
        self.uses.iter().for_each(|used| starts[group(used) + 1] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let binding = |(index, &declaration): (usize, &u32)| {
            let [reads_from, writes_from, end] = [0, 1, 2].map(|step| starts[index * 2 + step]);
            BindingData { declaration, reads_from, writes_from, end }
        };
        tables.bindings = self.declarations.iter().enumerate().map(binding).collect();
        let mut uses = vec![NONE; self.uses.len()];
        for used in &self.uses {
            let next = &mut starts[group(used)];
            uses[*next as usize] = used.1;
            *next += 1;
        }
        tables.uses = uses;
    }
}
