//! Skips and fixmes, and whether a reader of the test would see them.

use super::{Call, Model};
use crate::facts::{Kind, Node};
use crate::resolve::{Arguments, Branch, Modifiers, Role, Value, Verb};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SkipForm {
    /// `test.skip(title, body)`, and the same for a group or a step.
    Declared,
    Unconditional,
    Conditional,
}

#[derive(Clone, Copy)]
pub enum Hidden<'a> {
    /// Under this branch, `catch` or handler, or after this early `return`.
    Branch(Node<'a>),
    /// It is a value that something chooses instead of `test`.
    Chosen,
    /// In a helper, a page object, a fixture or a step definition.
    Helper,
    /// This condition reads the page or a response.
    Answer(Node<'a>),
}

#[derive(Clone, Copy)]
pub struct Skip<'a> {
    /// The call, or for a chosen one the member.
    pub node: Node<'a>,
    pub is_fixme: bool,
    pub form: SkipForm,
    pub hidden: Option<Hidden<'a>>,
}

const SKIPPING: Modifiers = Modifiers::SKIP.union(Modifiers::FIXME);

fn skipping(value: Value) -> Option<Modifiers> {
    if let Value::Runner(runner) = value { Some(runner.modifiers & SKIPPING).filter(|it| !it.is_empty()) } else { None }
}

impl<'a> Model<'a> {
    pub fn skips(&self) -> &[Skip<'a>] {
        self.skips.get_or_init(|| {
            let mut skips: Vec<_> = self.calls.iter().filter_map(|call| self.skip(call)).collect();
            // Only a file that has one of the words as a member or a key, and does not call it, can choose a skip.
            let text = self.file.source.text().as_bytes();
            let is_uncalled = |word: &str, at: usize| {
                at > 0
                    && b".'\"`".contains(&text[at - 1])
                    && text.get(at + word.len()).is_none_or(|next| *next != b'(' && !next.is_ascii_alphabetic())
            };
            if ["skip", "fixme"]
                .iter()
                .any(|word| memchr::memmem::find_iter(text, word).any(|at| is_uncalled(word, at)))
            {
                skips.extend(self.file.root().subtree().filter_map(|node| self.chosen_skip(node)));
            }
            skips
        })
    }

    /// The skip that a call of any file is. Where `test` or `test.skip` is chosen, the choice is the skip.
    pub fn skip(&self, call: &Call<'a>) -> Option<Skip<'a>> {
        let modifiers =
            skipping(call.callee).filter(|_| !call.is_chosen && !call.node().first().is(Kind::Conditional))?;
        let (node, verb) = (call.node(), call.runner()?.verb);
        let is_declared = matches!(verb, Verb::Describe | Verb::Step) || self.declares_test(call);
        let first = self.argument(call.expr, 0);
        let condition = first.closure().map_or(first, |callback| self.returned(callback, Arguments::Open));
        let form = match node.argument(0).map(Node::kind) {
            _ if is_declared => SkipForm::Declared,
            None | Some(Kind::True | Kind::Text | Kind::Template) => SkipForm::Unconditional,
            Some(_) if first.as_str().is_some() => SkipForm::Unconditional,
            Some(_) => SkipForm::Conditional,
        };
        let answer = node.argument(0).filter(|_| form == SkipForm::Conditional && condition.reads_application());
        let hidden = self.hiding_place(node, is_declared && verb != Verb::Step).or(answer.map(Hidden::Answer));
        Some(Skip { node, is_fixme: !modifiers.contains(Modifiers::SKIP), form, hidden })
    }

    fn hiding_place(&self, skip: Node<'a>, is_declaration: bool) -> Option<Hidden<'a>> {
        for (child, parent) in skip.climb() {
            if let Some(branch) = Branch::between(child, parent) {
                return Some(Hidden::Branch(branch.test().unwrap_or(branch.arm)));
            } else if parent.is(Kind::While) && !is_declaration {
                return Some(Hidden::Branch(parent.first()));
            } else if !parent.is(Kind::Function) {
                continue;
            }
            let is_early = |jump: &Node| {
                jump.is(Kind::Return) && jump.span().end <= skip.span().start && jump.function() == Some(parent)
            };
            if let Some(exit) =
                parent.jumps().take_while(|jump| jump.id() < skip.id()).find(is_early).filter(|_| !is_declaration)
            {
                return Some(Hidden::Branch(exit));
            }
            match self.role(parent) {
                Role::Catch | Role::Listener | Role::Interceptor => return Some(Hidden::Branch(parent)),
                // A function that declares tests shows its skipped ones as plainly as a spec does.
                Role::Helper if is_declaration => return None,
                Role::Helper | Role::Fixture | Role::BddStep => return Some(Hidden::Helper),
                role if role.is_inline() => {}
                _ => return None,
            }
        }
        None
    }

    /// `condition ? test : test.skip`, `test[condition ? 'skip' : 'only']`, or `test.skip` assigned under a branch.
    fn chosen_skip(&self, node: Node<'a>) -> Option<Skip<'a>> {
        let is_candidate = match node.kind() {
            Kind::Member => {
                matches!(node.name(), "skip" | "fixme")
                    && node.called().is_none()
                    && node.parent_of_kind(Kind::Member).is_none()
            }
            Kind::Index => !node.second().is(Kind::Text) && !node.second().is(Kind::Number),
            _ => false,
        };
        let value = is_candidate.then(|| self.value(node))?;
        let modifiers = value.forms().find_map(skipping)?;
        let is_chosen = value.forms().count() > 1 || matches!(self.hiding_place(node, true), Some(Hidden::Branch(_)));
        is_chosen.then_some(Skip {
            node,
            is_fixme: !modifiers.contains(Modifiers::SKIP),
            form: SkipForm::Declared,
            hidden: Some(Hidden::Chosen),
        })
    }
}
