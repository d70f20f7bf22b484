//! One file in Playwright's nouns: its calls, tests, selectors, assertions, waits, skips and guards.
//!
//! Each list is made when a rule first asks for it. Whatever two rules need belongs here.

pub mod assertion;
pub mod blocks;
mod bypasses;
mod call;
mod claims;
mod clues;
mod evidence;
mod failing;
mod guards;
mod handovers;
mod keys;
pub mod locators;
pub mod placement;
pub mod playwright_config;
pub mod promises;
pub mod proof;
mod reach;
mod skips;
mod summaries;
mod tests;
mod waits;

use std::cell::{OnceCell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

pub use assertion::Assertion;
pub use bypasses::Bypass;
pub use call::Call;
pub use claims::Claims;
pub use clues::Clues;
pub use evidence::{hints_at_playwright, looks_like_playwright};
pub use guards::{Guard, GuardKind};
pub use handovers::{Blame, Handover, SelectorFault, Sink};
pub use keys::{Annotation, Carrier, Key, KeyConvention};
pub use reach::{Detail, Flow, Reached};
pub use skips::{Hidden, Skip, SkipForm};
pub use summaries::Summary;
pub use tests::{Group, HookUse, Outline, Test};
pub use waits::{Wait, WaitKind};

use crate::facts::{File, Node};
use crate::resolve::{ApiCall, Expr, Resolver};
use crate::suite::Suite;

pub struct Model<'a> {
    resolver: Resolver<'a>,
    calls: Vec<Call<'a>>,
    api_calls: Vec<ApiCall<'a>>,
    assertions: Vec<Assertion<'a>>,
    blocks: OnceCell<blocks::Blocks<'a>>,
    configured: playwright_config::Configured<'a>,
    /// By the function that pushes them.
    pushed_annotations: RefCell<FxHashMap<Expr<'a>, &'a [Annotation<'a>]>>,
    outline: OnceCell<Outline<'a>>,
    /// By sink.
    handovers: [OnceCell<Vec<Handover<'a>>>; 3],
    selector_faults: OnceCell<Vec<SelectorFault<'a>>>,
    skips: OnceCell<Vec<Skip<'a>>>,
    summaries: summaries::Summaries<'a>,
    /// By fork.
    decisions: RefCell<FxHashMap<Expr<'a>, guards::Decision>>,
    early_exits: RefCell<FxHashMap<Expr<'a>, &'a [guards::Exit<'a>]>>,
}

/// The model answers questions about values too.
impl<'a> std::ops::Deref for Model<'a> {
    type Target = Resolver<'a>;

    fn deref(&self) -> &Resolver<'a> {
        &self.resolver
    }
}

impl<'a> Model<'a> {
    pub fn new(suite: &'a Suite<'a>, arena: &'a Bump, file: &'a File) -> Self {
        Self::with(Resolver::new(suite, arena, file))
    }

    /// The model of the resolver's file.
    pub fn with(resolver: Resolver<'a>) -> Self {
        let file = resolver.file;
        let calls: Vec<_> = file.root().calls().map(|node| Call::resolve(&resolver, node.into())).collect();
        let (mut api_calls, mut assertions) =
            (Vec::with_capacity(calls.len() / 2), Vec::with_capacity(calls.len() / 4));
        for call in &calls {
            api_calls.extend(call.api());
            assertions.extend(call.assertion());
        }
        Self {
            api_calls,
            assertions,
            calls,
            resolver,
            blocks: OnceCell::new(),
            configured: Default::default(),
            pushed_annotations: Default::default(),
            outline: OnceCell::new(),
            handovers: Default::default(),
            selector_faults: OnceCell::new(),
            skips: OnceCell::new(),
            summaries: Default::default(),
            decisions: Default::default(),
            early_exits: Default::default(),
        }
    }

    /// Every call and `new` in the file. Of a chain, the last call comes first.
    pub fn calls(&self) -> &[Call<'a>] {
        &self.calls
    }

    /// The calls of Playwright's methods.
    pub fn api_calls(&self) -> &[ApiCall<'a>] {
        &self.api_calls
    }

    /// The calls of matchers.
    pub fn assertions(&self) -> &[Assertion<'a>] {
        &self.assertions
    }

    /// What a `Call` or `New` of any file calls.
    pub fn call(&self, expr: impl Into<Expr<'a>>) -> Call<'a> {
        let expr = expr.into();
        let listed = self.is_own(expr).then(|| self.calls.get(expr.node.call_rank())).flatten();
        listed.filter(|call| call.node() == expr.node).copied().unwrap_or_else(|| Call::resolve(self, expr))
    }

    /// Whether the node is in this file.
    pub fn owns(&self, node: Node) -> bool {
        std::ptr::eq(node.file(), self.file)
    }
}
