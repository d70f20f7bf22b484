//! The calls that declare a test, a group, a step or a hook, as the file writes them.
//!
//! The outline says what Playwright would list. This says what the author sees, so a call in a loop is one block.

mod parked;
mod slows;
mod titles;

use rustc_hash::FxHashMap;

pub use titles::Title;

use super::placement::Placement;
use super::{Call, Group, Model, Test};
use crate::facts::{Kind, Node};
use crate::resolve::{Branch, Expr, Hook, Role, Value, Verb, always_leaves};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Test,
    Group,
    Step,
    Hook(Hook),
}

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub kind: BlockKind,
    /// The call in this file: of Playwright, or of one of the suite's wrappers.
    pub site: Node<'a>,
    /// The call of Playwright that it leads to.
    pub call: Expr<'a>,
    /// The function that it is declared in, past `forEach` and its kin.
    pub placement: Placement<'a>,
}

#[derive(Default)]
pub struct Blocks<'a> {
    written: Vec<Block<'a>>,
    titles: Vec<Title<'a>>,
}

impl<'a> Block<'a> {
    pub fn is_wrapped(&self) -> bool {
        self.site != self.call.node
    }

    /// What a finding about the whole block underlines.
    pub fn callee(&self) -> Node<'a> {
        self.site.first()
    }

    pub fn hook(&self) -> Option<Hook> {
        if let BlockKind::Hook(hook) = self.kind { Some(hook) } else { None }
    }
}

impl<'a> Test<'a> {
    /// Its site, or if that is in another file's helper, the call that leads there.
    pub fn own_site(&self) -> Node<'a> {
        if std::ptr::eq(self.site.file(), self.entry.file()) { self.site } else { self.entry }
    }
}

impl Hook {
    pub fn name(self) -> &'static str {
        match self {
            Hook::BeforeAll => "beforeAll",
            Hook::BeforeEach => "beforeEach",
            Hook::AfterEach => "afterEach",
            Hook::AfterAll => "afterAll",
        }
    }
}

/// The innermost branch around a declaration.
pub fn declaring_arm(site: Node<'_>) -> Option<Node<'_>> {
    site.climb().find_map(|(arm, fork)| Branch::between(arm, fork)).map(|branch| branch.arm)
}

/// Finds declarations that repeat an earlier one, where both can be made in one run.
pub struct Repeats<'a, K>(FxHashMap<(K, Option<Option<Node<'a>>>), Node<'a>>);

impl<K> Default for Repeats<'_, K> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<'a, K: Copy + Eq + std::hash::Hash> Repeats<'a, K> {
    /// Notes a declaration, and gives the earlier one with the same key. Two different branches may exclude each other.
    pub fn earlier(&mut self, key: K, site: Node<'a>) -> Option<Node<'a>> {
        let arm = declaring_arm(site);
        let [in_same_arm, unconditional, goes_on] = [Some(arm), Some(None), None].map(|place| (key, place));
        let rivals = if arm.is_some() { [in_same_arm, unconditional] } else { [unconditional, goes_on] };
        let earlier = rivals.iter().find_map(|rival| self.0.get(rival).copied());
        self.0.entry(in_same_arm).or_insert(site);
        if arm.is_some_and(|arm| !always_leaves(arm)) {
            self.0.entry(goes_on).or_insert(site);
        }
        earlier
    }
}

impl<'a> Model<'a> {
    /// In source order.
    pub fn blocks(&self) -> &[Block<'a>] {
        &self.all_blocks().written
    }

    /// The title of each test, group and step. A block that is declared several times has one for each.
    pub fn block_titles(&self) -> &[Title<'a>] {
        &self.all_blocks().titles
    }

    /// The block that a call of this file is.
    pub fn block_at(&self, site: Node<'a>) -> Option<&Block<'a>> {
        let blocks = self.blocks();
        let found = blocks.binary_search_by_key(&site.id(), |block| block.site.id()).ok()?;
        Some(&blocks[found]).filter(|block| block.site == site)
    }

    /// The function that is written, or named, as the block's last argument.
    pub fn callback(&self, block: &Block<'a>) -> Option<Node<'a>> {
        Some(self.value(block.site.arguments().last()?).closure()?.function.node)
    }

    /// How many groups are around a block: those written around it, or those that this file calls it from.
    pub fn depth(&self, title: &Title<'a>) -> usize {
        let written = self.placements(title.block.site).filter(|around| around.role == Some(Role::Group)).count();
        written.max(Group::outwards(title.group).count())
    }

    fn all_blocks(&self) -> &Blocks<'a> {
        self.blocks.get_or_init(|| {
            let mut written: Vec<_> = self.calls.iter().filter_map(|call| self.block(call)).collect();
            // A wrapper that brings its own body is known only by the title that it hands on.
            let handed = self.authored_tests().filter(|test| test.site != test.call.node);
            written.extend(handed.map(|test| self.placed(BlockKind::Test, test.site, test.call)));
            written.sort_by_key(|block| block.site.id());
            written.dedup_by_key(|block| block.site);
            Blocks { titles: self.titles_of(&written), written }
        })
    }

    fn placed(&self, kind: BlockKind, site: Node<'a>, call: Expr<'a>) -> Block<'a> {
        Block { kind, site, call, placement: self.placement_past(site, |role| role == Role::Each) }
    }

    fn block(&self, call: &Call<'a>) -> Option<Block<'a>> {
        let (kind, inner) = match call.callee {
            Value::Runner(_) => (self.declared_by(call)?, call.expr),
            Value::Function(_) => self.wrapped_by(call)?,
            _ => return None,
        };
        Some(self.placed(kind, call.node(), inner))
    }

    fn declared_by(&self, call: &Call<'a>) -> Option<BlockKind> {
        match call.runner()?.verb {
            Verb::Test if self.declares_test(call) => Some(BlockKind::Test),
            Verb::Describe => Some(BlockKind::Group),
            Verb::Step => Some(BlockKind::Step),
            // playwright-bdd's `Before` and its kin are chosen by tags, and belong to no group.
            Verb::Hook(hook) if !call.node().first().name().starts_with(char::is_uppercase) => {
                Some(BlockKind::Hook(hook))
            }
            _ => None,
        }
    }

    /// What a function of the suite declares with the callback that it is given last.
    fn wrapped_by(&self, call: &Call<'a>) -> Option<(BlockKind, Expr<'a>)> {
        let callback = call.node().arguments().last().filter(|last| last.is(Kind::Function))?;
        let kind = match self.role(callback) {
            Role::Test => BlockKind::Test,
            Role::Group => BlockKind::Group,
            // Without a title from its caller, the step is a detail of the helper.
            Role::Step if call.node().argument(1).is_some() => BlockKind::Step,
            Role::Hook(hook) => BlockKind::Hook(hook),
            _ => return None,
        };
        let inner = self.first_reached(self.called_body(call)?, |inner| self.declared_by(inner) == Some(kind))?;
        Some((kind, inner.expr))
    }
}
