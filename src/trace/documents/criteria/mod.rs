//! Finds the criteria among the blocks of a ticket, or of a plan that lists some.

mod drafts;
mod stories;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use drafts::{Draft, Ground, as_aside, counted};
use stories::Story;

use super::blocks::{BARE, Block, Shape};
use super::ids::{self, Id};
use super::labels::{self, Keyword, Label};
use super::tables::Column;
use super::{Criterion, Scenario, Statement};
use crate::source::Source;
use crate::trace::prose::{self, Voice};
use crate::trace::values::words::{has_any, normal};
use crate::trace::values::{Stance, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// A requirement may stand anywhere.
    Ticket,
    /// Only what is marked as a criterion is one.
    Plan,
}

struct Reader<'a> {
    blocks: &'a [Block],
    key: Option<&'a Id>,
    scope: Scope,
    source: &'a Arc<Source>,
    sections: Vec<(u8, Option<Label>)>,
    /// The key of the story that the current block is in, if the file has several.
    story: Option<&'a Id>,
    drafts: Vec<Draft<'a>>,
    ids: FxHashSet<Id>,
    /// How many criteria have been listed without an id.
    listed: u32,
    /// Whether the last draft may go on.
    is_open: bool,
    voice: Voice,
    /// A label such as `Note:` on the block at this depth, which holds for the blocks under it.
    inline: Option<(u8, Label)>,
    asides: Vec<Value>,
}

/// The criteria, and the values outside them.
pub fn read(blocks: &[Block], key: Option<&Id>, scope: Scope, source: &Arc<Source>) -> (Vec<Criterion>, Vec<Value>) {
    let (sections, drafts, asides, voice) = (Vec::new(), Vec::new(), Vec::new(), Voice::Requirement);
    let stories = if scope == Scope::Ticket { stories::find(blocks) } else { Vec::new() };
    let mut reader = Reader {
        blocks,
        key,
        scope,
        source,
        sections,
        story: None,
        drafts,
        ids: FxHashSet::default(),
        listed: 0,
        is_open: false,
        voice,
        inline: None,
        asides,
    };
    let mut read = 0;
    for Story { key, blocks } in &stories {
        reader.take_story(None, read..blocks.start);
        reader.take_story(Some(key), blocks.clone());
        read = blocks.end;
    }
    reader.take_story(None, read..blocks.len());
    let criteria = drafts::settle(reader.drafts, &mut reader.asides);
    (criteria, reader.asides)
}

/// The criteria of a ticket that is written in Gherkin.
pub fn of_scenarios(scenarios: Vec<Scenario>) -> Vec<Criterion> {
    let criterion = |(scenario, number): (Scenario, usize)| {
        let id = scenario.mentions.into_iter().find(Id::is_criterion).unwrap_or_else(|| counted("AC", number));
        Criterion::new(Some(id), scenario.place, scenario.statements)
    };
    scenarios.into_iter().zip(1..).map(criterion).collect()
}

impl<'a> Reader<'a> {
    /// Each story numbers its criteria afresh.
    fn take_story(&mut self, key: Option<&'a Id>, blocks: Range<usize>) {
        self.story = key;
        if key.is_some() {
            (self.ids, self.listed) = Default::default();
        }
        blocks.for_each(|index| self.take(index));
    }

    fn take(&mut self, index: usize) {
        let block = &self.blocks[index];
        // `# Design: Checkout` is the document's title, and does not make all of it a note on design.
        let is_title = |&(_, end): &(Label, usize)| {
            index == 0 && matches!(block.shape, Shape::Heading(_)) && end < block.prose.text.len()
                || index == 0 && block.shape == Shape::Heading(1) && end >= 24
        };
        let label = block.label.filter(|it| !is_title(it));
        let is_whole = label.is_some_and(|it| it.1 == block.prose.text.len());
        let label = label.map(|it| it.0);
        self.inline.take_if(|it| block.depth <= it.0);
        let level = match block.shape {
            Shape::Heading(level) => Some(level),
            Shape::Line if block.depth == 0 && (is_whole || block.prose.is_all_bold()) => Some(BARE),
            _ => None,
        };
        let id = self.id(block);
        // A later section may go through the criteria again, with notes on each.
        let listed = self.listed;
        let is_counted = |id: &Id| id.family() == "AC" && id.number().is_some_and(|it| it <= listed);
        let is_repeat =
            id.as_ref().is_some_and(|id| is_counted(id) || id.is_criterion() && !self.ids.insert(id.clone()))
                && self.scope == Scope::Ticket;
        match level {
            Some(level) => self.enter(level, label.filter(|_| id.is_none()), id.is_some()),
            None if id.is_some() => drop(self.sections.pop_if(|it| it.0 == BARE && is_within_criterion(it.1))),
            None if label == Some(Label::Criteria) && block.depth == 0 => self.enter(BARE, label, false),
            None => self.inline = self.inline.or(label.map(|it| (block.depth, it))),
        }
        if is_repeat && !self.is_in_criteria() {
            self.is_open = false;
            match self.sections.last_mut().filter(|_| level.is_some()) {
                Some(own) => own.1 = Some(Label::Aside),
                None => self.inline = Some((block.depth, Label::Aside)),
            }
        }
        let section = self.section();
        let is_silent = matches!(section, Some(Label::Excluded | Label::Today | Label::Aside));
        if level.is_some() && id.is_none() && (is_whole || !self.titles_criterion(index)) {
            return;
        }
        let continues = id.is_none() && level.is_none() && self.continues(index);
        if !continues {
            self.voice = Voice::Requirement;
        }
        if self.scope == Scope::Plan
            && id.is_none()
            && !continues
            && !self.is_in_criteria()
            && section != Some(Label::Rules)
        {
            self.is_open = false;
            return;
        }
        let statement = self.statement(index, section, is_silent);
        let ground = self.ground(block, &statement, section, id.is_some()).filter(|_| !is_silent);
        match (self.drafts.last_mut(), ground) {
            (Some(draft), _) if continues && !is_silent => draft.statements.push(statement),
            (_, Some(ground)) => {
                self.listed += u32::from(ground == Ground::Listed && self.is_in_criteria());
                self.drafts.push(Draft { id, story: self.story, ground, first: block, statements: vec![statement] });
                self.is_open = true;
            }
            _ => {
                self.is_open &= continues;
                self.asides.extend(statement.values.into_iter().map(as_aside));
            }
        }
    }

    fn enter(&mut self, level: u8, label: Option<Label>, has_id: bool) {
        let is_subheading = |it: &(u8, Option<Label>)| {
            level == BARE && label.is_none() && matches!(it.1, Some(Label::Criteria | Label::Rules | Label::Excluded))
        };
        let is_detail =
            |it: &(u8, Option<Label>)| is_within_criterion(label) && it.1 == Some(Label::Criteria) && level == BARE;
        while self.sections.pop_if(|it| it.0 >= level && !is_subheading(it) && !is_detail(it)).is_some() {}
        self.sections.push((level, label));
        let own_level =
            self.drafts.last().map(|it| if let Shape::Heading(level) = it.first.shape { level } else { BARE });
        let is_inside = own_level.is_some_and(|own| level > own || level == BARE && is_within_criterion(label));
        self.is_open &= is_inside && !has_id;
    }

    /// The innermost label in force. Nothing inside an excluded section counts.
    fn section(&self) -> Option<Label> {
        let mut labels = self.sections.iter().filter_map(|it| it.1).chain(self.inline.map(|it| it.1));
        let is_telling = |it: &Label| !matches!(it, Label::Id | Label::Source | Label::File | Label::Covers);
        labels.clone().find(|it| *it == Label::Excluded).or(labels.rfind(is_telling))
    }

    fn is_in_criteria(&self) -> bool {
        let is_listing =
            |label| matches!(label, Label::Criteria) || label == Label::Scenarios && self.scope == Scope::Ticket;
        self.sections.iter().any(|it| it.1.is_some_and(is_listing))
    }

    fn id(&self, block: &Block) -> Option<Id> {
        let text = block.prose.text.trim_start_matches(|it: char| !it.is_alphanumeric() && !"[(#".contains(it));
        let (id, is_placed) = match &block.shape {
            Shape::Row(row) => (row.id()?, row.has(Column::Message) || row.is_requirement()),
            Shape::Code => return None,
            _ => (ids::leading(ids::outline_number(text).1)?.0, false),
        };
        let is_listed = (self.is_in_criteria() || self.section() == Some(Label::Rules)) && block.depth == 0;
        let is_own = self.scope == Scope::Ticket
            && ![self.key, self.story].contains(&Some(&id))
            && !id.written.starts_with("HTTP");
        let is_placed = is_placed || matches!(block.shape, Shape::Heading(_)) && id.is_of_criteria();
        (id.is_criterion() || is_own && (is_listed && !self.is_under_id() || is_placed)).then_some(id)
    }

    fn is_under_id(&self) -> bool {
        self.is_open
            && self
                .drafts
                .last()
                .is_some_and(|it| it.id.as_ref().is_some_and(Id::is_criterion) && it.first.shape != Shape::Item)
    }

    /// Whether a heading without an id is the title of one criterion rather than of a group of them.
    fn titles_criterion(&self, index: usize) -> bool {
        let text = &self.blocks[index].prose.text;
        let next = self.blocks.get(index + 1);
        let is_gherkin = next.is_some_and(|it| labels::keyword(&it.prose.text) == Some(Keyword::Given));
        let is_prose = next.is_some_and(|it| it.shape == Shape::Line && self.id(it).is_none());
        let is_numbered = ids::outline_number(text).1.len() < text.len();
        let is_parent = next.is_some_and(|it| matches!(it.shape, Shape::Heading(_)) || self.id(it).is_some());
        !self.is_open && !is_parent && self.is_in_criteria() && (is_gherkin || is_prose || is_numbered)
    }

    fn continues(&self, index: usize) -> bool {
        let Some(draft) = self.drafts.last().filter(|_| self.is_open) else { return false };
        let (first, block, before) = (draft.first, &self.blocks[index], &self.blocks[index - 1]);
        let is_titled =
            matches!(first.shape, Shape::Heading(_)) || first.prose.is_all_bold() && first.shape == Shape::Line;
        let is_scenario = first.prose.text.starts_with("Scenario");
        let goes_on = match labels::keyword(&block.prose.text) {
            Some(Keyword::Then | Keyword::And) => true,
            Some(Keyword::When) => {
                labels::keyword(&before.prose.text).is_some() && self.voice == Voice::Step || is_scenario
            }
            Some(Keyword::Given) => is_scenario,
            None => false,
        };
        let is_introduced = before.prose.text.ends_with([':', '：'])
            && block.shape != Shape::Item
            && (block.shape != first.shape || prose::announces_message(&before.prose));
        let is_plain_id = draft.id.is_some() && first.shape == Shape::Line;
        is_titled || is_plain_id || block.depth > first.depth || goes_on || is_introduced
    }

    fn statement(&mut self, index: usize, section: Option<Label>, is_silent: bool) -> Statement {
        let block = &self.blocks[index];
        let inherited = if block.depth > 0 { self.voice } else { Voice::Requirement };
        let keyed = labels::voice(&block.prose.text, self.voice, self.blocks.get(index + 1));
        self.voice = keyed.unwrap_or(inherited);
        let voice = match section {
            _ if is_silent || self.scope == Scope::Plan && is_on_coverage(&block.prose.text) => Voice::Aside,
            Some(Label::Steps) if keyed.is_none() => Voice::Step,
            Some(Label::Expected) if keyed.is_none() => Voice::Result,
            _ => self.voice,
        };
        let mut statement = match &block.shape {
            Shape::Row(row) => row.statement(&block.prose, voice, self.source),
            Shape::Code => Statement::read_code(&self.blocks[..=index], voice, self.source),
            _ => Statement::read_after(self.blocks[..index].last(), block, &block.prose, voice, self.source),
        };
        if keyed == Some(Voice::Step) && labels::runs_on_to_then(&block.prose.text) {
            self.voice = Voice::Result;
        }
        if section == Some(Label::Today) {
            statement.values.iter_mut().for_each(|it| it.stance = Stance::Outdated);
        }
        statement
    }

    fn ground(&self, block: &Block, statement: &Statement, section: Option<Label>, has_id: bool) -> Option<Ground> {
        let demands = statement.demands();
        let is_gherkin =
            labels::keyword(&statement.text) == Some(Keyword::Given) || statement.text.starts_with("Scenario");
        let is_ticket = self.scope == Scope::Ticket;
        Some(match &block.shape {
            _ if has_id => Ground::Id,
            Shape::Code => return None,
            Shape::Row(row) if is_ticket && row.has(Column::Message) => Ground::Rule,
            _ if section == Some(Label::Rules) => Ground::Rule,
            Shape::Line if self.is_in_criteria() && !is_gherkin && !block.prose.is_all_bold() => Ground::Unlisted,
            _ if self.is_in_criteria() => Ground::Listed,
            _ if !is_ticket => return None,
            _ if is_gherkin || section == Some(Label::Expected) => Ground::Listed,
            Shape::Row(row) if demands && row.has(Column::Expected) => Ground::Rule,
            _ if (demands || statement.text.ends_with(':')) && is_demand(&statement.text) => Ground::Demand,
            Shape::Item | Shape::Line if labels::keyword(&statement.text).is_some() => Ground::Item,
            Shape::Item if section != Some(Label::Steps) && self.inline.is_none() => Ground::Item,
            Shape::Line if demands && self.inline.is_none_or(|it| it.1 == Label::Description) => Ground::Item,
            _ => return None,
        })
    }
}

/// Whether a label may head a part of one criterion.
fn is_within_criterion(label: Option<Label>) -> bool {
    matches!(label, Some(Label::Steps | Label::Expected | Label::Aside | Label::Today))
}

/// `AC-1 is covered by TC-3` is about a criterion, and no copy of it.
fn is_on_coverage(text: &str) -> bool {
    let Some((lead, rest)) = text.find("TC").map(|at| text.split_at(at)) else { return false };
    ids::starts(lead) && ids::starts(rest) && normal(lead).split(' ').count() <= 6 && !lead.contains('"')
}

fn is_demand(text: &str) -> bool {
    has_any(&normal(text), "must|should|shall|needs to|has to|required to")
}
