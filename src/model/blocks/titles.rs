//! The titles of tests, groups and steps, and who wrote each piece of them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, BlockKind};
use crate::facts::{Flags, Kind, Node};
use crate::model::{Call, Group, Model, Summary};
use crate::playwright::{Matcher, Method, Type};
use crate::resolve::{Expr, Reads, Text, Value};
use crate::source::has_word;

/// What one run of a block gives Playwright before the callback.
#[derive(Clone, Copy)]
pub struct Title<'a> {
    pub block: Block<'a>,
    /// The argument at the block's site that gives it.
    pub argument: Node<'a>,
    /// `Undefined` for a group without a title.
    pub value: Value<'a>,
    pub details: Value<'a>,
    /// The group around it, where the file's top leads to it.
    pub group: Option<&'a Group<'a>>,
}

impl<'a> Title<'a> {
    /// Each text that it can be.
    pub fn texts(&self) -> impl Iterator<Item = &'a Text<'a>> + use<'a> {
        self.value.forms().filter_map(Value::text)
    }

    /// Whether the author of the site answers for a literal. What a wrapper adds is reported in the wrapper.
    pub fn answers_for(&self, origin: Node<'a>) -> bool {
        let functions = self.block.call.node.ancestors().filter(|around| around.is(Kind::Function));
        let wrapper = functions.take_while(|function| !function.contains(self.block.site)).last();
        wrapper.is_none_or(|wrapper| !wrapper.contains(origin))
    }

    /// Whether the first word was written for the title, and is not data that a template puts there.
    pub fn has_own_start(&self, text: &Text<'a>) -> bool {
        let origin = text.origin();
        self.answers_for(origin) && (self.argument.contains(origin) || text.origins().all(|piece| piece == origin))
    }

    /// The offsets between the quotes, where the argument is a string or a template and Playwright gets it as it is.
    pub fn quoted(&self) -> Option<(u32, u32)> {
        let is_literal = self.argument.is(Kind::Template) || self.argument.has(Flags::QUOTED);
        let span = self.argument.span();
        (is_literal && !self.block.is_wrapped()).then(|| (span.start + 1, span.end - 1))
    }
}

/// Whether a call is named for a locator's method or a matcher that saves no picture. Most are, and are not worth resolving.
fn is_plain_step(call: Node) -> bool {
    let name = call.first().name();
    call.receiver().is_some()
        && !name.ends_with("shot")
        && (Method::of(Type::Locator, name).is_some() || Matcher::named(name) != Matcher::Custom)
}

impl<'a> Model<'a> {
    pub(super) fn titles_of(&self, blocks: &[Block<'a>]) -> Vec<Title<'a>> {
        let mut runs = FxHashMap::<_, Vec<_>>::default();
        for test in self.authored_tests() {
            runs.entry(test.site).or_default().push((test.title, test.details, test.group));
        }
        // The title that a wrapper hands on is judged at the wrapper's call.
        let in_wrappers: FxHashSet<_> = blocks.iter().filter(|it| it.is_wrapped()).map(|it| it.call.node).collect();
        for group in self.outline().groups.iter().filter(|group| !in_wrappers.contains(&group.call.node)) {
            runs.entry(group.call.node).or_default().push((group.title, group.details, group.parent));
        }
        let mut titles = Vec::with_capacity(blocks.len());
        for &block in blocks.iter().filter(|block| block.hook().is_none()) {
            let mut add = |(value, details, group)| {
                let argument = self.title_argument(&block, value);
                titles.push(Title { block, argument, value, details, group });
            };
            match runs.get(&block.site) {
                Some(runs) => runs.iter().copied().for_each(add),
                None => add(self.as_written(block.kind, block.call)),
            }
        }
        titles
    }

    fn as_written(&self, kind: BlockKind, call: Expr<'a>) -> (Value<'a>, Value<'a>, Option<&'a Group<'a>>) {
        let arguments = self.arguments(call);
        match arguments {
            [] => (Value::UNKNOWN, Value::UNKNOWN, None),
            [_] => (Value::Undefined, Value::Undefined, None),
            &[title, details, _] if kind != BlockKind::Step => (title, details, None),
            &[title, ..] => (title, Value::Undefined, None),
        }
    }

    /// Whether other titles could change which of the file's tests run, or what they, their helpers or their fixtures do.
    pub fn depends_on_titles(&self) -> bool {
        let mut extensions = self.outline().tests.iter().flat_map(|test| test.runner.extensions);
        self.playwright_config_says(Summary::SelectsByTitle, |config| self.selects_by_title(config))
            || self.uses_title(self.file.root())
            || extensions.any(|extension| self.uses_title(extension.node))
    }

    /// Whether Playwright's configuration has a `grep` or a `grepInvert` for anything but tags.
    fn selects_by_title(&self, config: Value<'a>) -> bool {
        let levels = self.one_or_many(self.member(config, "projects")).chain([config]).filter(|it| !it.is_unknown());
        let mut filters = levels
            .flat_map(|level| ["grep", "grepInvert"].map(|key| self.member(level, key)))
            .flat_map(|it| self.one_or_many(it));
        let is_of_tags = |source: &str| source.split('|').all(|choice| choice.contains('@') && !choice.contains(' '));
        filters.any(|filter| !matches!(filter, Value::Regex(&(source, _)) if is_of_tags(source.value)))
    }

    /// A snapshot's file is named after its test, and a path template may put the title into that of a named one.
    fn uses_title(&self, code: Node<'a>) -> bool {
        let takes_snapshot = |call: &Call<'a>| {
            call.assertion().is_some_and(|it| it.matcher.ends_with("Snapshot") || it.matcher.ends_with("Screenshot"))
                || call
                    .function()
                    .is_some_and(|it| !code.contains(it.function.node) && self.uses_title(it.function.node))
        };
        let snapshot = || match code == self.file.root() {
            true => self.calls.iter().copied().find(takes_snapshot),
            false => code.calls().filter(|&node| !is_plain_step(node)).map(|node| self.call(node)).find(takes_snapshot),
        };
        let is_title = |node: &Node| matches!(node.name(), "title" | "titlePath" | "testId");
        let reads_title = |node: &Node<'a>| match node.kind() {
            Kind::Member => is_title(node) && self.value(node.first()).is_a(Type::TestInfo),
            Kind::Property if node.parent_of_kind(Kind::ObjectPattern).is_some() && is_title(node) => {
                let mut reads = node.second().binding().into_iter().flat_map(|variable| variable.reads());
                reads.next().is_some_and(|read| self.value(read).reads().contains(Reads::SETTINGS))
            }
            _ => false,
        };
        let may_read = || has_word(code.code(), "title") || has_word(code.code(), "testId");
        let read = || may_read().then(|| code.subtree().find(reads_title))?;
        let first = || Vec::from_iter(read().or_else(|| Some(snapshot()?.node())));
        !self.summary(Summary::UsesTitle, code, first).is_empty()
    }

    /// A wrapper may take its title in any position.
    fn title_argument(&self, block: &Block<'a>, title: Value<'a>) -> Node<'a> {
        let pieces = || title.forms().filter_map(Value::text).flat_map(Text::origins);
        let holder = || block.site.arguments().find(|argument| pieces().any(|piece| argument.contains(piece)));
        block.is_wrapped().then(holder).flatten().or(block.site.argument(0)).unwrap_or(block.callee())
    }
}
