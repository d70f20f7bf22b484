//! Finds the scenarios of a Markdown plan: under headings, in list items and in table rows.

mod rows;

use std::borrow::Cow;
use std::sync::Arc;

use super::blocks::{BARE, Block, Shape};
use super::ids::{self, Id, Mention};
use super::labels::{self, Label};
use super::markdown::Outline;
use super::{Criterion, Plan, Reference, Scenario, Statement, criteria};
use crate::finding::Place;
use crate::source::Source;
use crate::trace::prose::{Prose, Voice};

/// How many steps a row of examples fills.
const MAX_OUTLINE: usize = 32;

/// A heading and what stands directly under it. It is a scenario if that turns out to be steps or results.
struct Section {
    level: u8,
    label: Option<Label>,
    scenario: Scenario,
    /// The indexes of its own blocks.
    blocks: std::ops::Range<usize>,
    has_fields: bool,
    has_children: bool,
}

struct Reader<'a> {
    blocks: &'a [Block],
    source: &'a Arc<Source>,
    open: Vec<Section>,
    /// The fields in force, each with the depth of the blocks that it reaches.
    fields: Vec<(u8, Label)>,
    voice: Voice,
    scenarios: Vec<Scenario>,
    sources: Vec<Reference>,
    /// Criteria that are quoted inside scenarios.
    quoted: Vec<Criterion>,
    /// What a table of criteria says covers each.
    matrix: Vec<(Id, Mention)>,
    is_taken: Vec<bool>,
    /// The steps of the current scenario that have `<names>`, for its examples to fill.
    outline: Vec<(Prose, Voice)>,
}

pub fn read(Outline { document, front_matter, blocks }: Outline) -> Plan {
    let source = document.source();
    let top = Section::new(0, None, Scenario::new(&document.title, document.place.clone()), 0);
    let mut reader = Reader {
        blocks: &blocks,
        source,
        open: vec![top],
        fields: Vec::new(),
        voice: Voice::Aside,
        scenarios: Vec::new(),
        sources: Vec::new(),
        quoted: Vec::new(),
        matrix: Vec::new(),
        is_taken: vec![false; blocks.len()],
        outline: Vec::new(),
    };
    for block in &front_matter {
        if let Some((Label::Source | Label::Id | Label::Covers | Label::Criteria, start)) = block.label {
            reader.sources.extend(references(&block.prose.after(start), source));
        }
    }
    (0..blocks.len()).for_each(|index| reader.take(index));
    reader.close(0);
    let Reader { scenarios, sources, quoted, matrix, is_taken, .. } = reader;
    let free: Vec<Block> = blocks.into_iter().zip(is_taken).filter(|it| !it.1).map(|it| it.0).collect();
    let (mut criteria, _) = criteria::read(&free, None, criteria::Scope::Plan, source);
    criteria.extend(quoted);
    Plan { scenarios: rows::merged(scenarios, matrix), document, sources, criteria, is_record: false }
}

/// The keys and the paths of documents in a source line.
pub fn references(prose: &Prose, source: &Arc<Source>) -> Vec<Reference> {
    let place = Place::new(source, prose.span());
    let words = prose.text.split([' ', '`', '(', ')', ',', '"', '\'', '[', ']']).map(|it| it.trim_end_matches('.'));
    let is_path = |word: &&str| (word.ends_with(".md") || word.ends_with(".txt")) && !word.contains("://");
    let paths = words.filter(is_path).map(|it| Reference::Path(it.to_owned(), place.clone()));
    paths.chain(ids::keys(&prose.text).map(|id| Reference::Key(Mention { id, place: place.clone() }))).collect()
}

impl Section {
    /// Whether an item here that has steps or results under it is a scenario rather than a step.
    fn is_list_of_scenarios(&self) -> bool {
        self.label == Some(Label::Scenarios) || self.level > BARE && self.scenario.ids.is_empty() && self.has_fields
    }

    fn new(level: u8, label: Option<Label>, scenario: Scenario, index: usize) -> Self {
        Self { level, label, scenario, blocks: index..index + 1, has_fields: false, has_children: false }
    }
}

impl Reader<'_> {
    fn current(&mut self) -> &mut Section {
        self.open.last_mut().expect("the section of the whole plan stays open")
    }

    fn is_under(&self, labels: &[Label]) -> bool {
        self.open.iter().any(|it| it.label.is_some_and(|label| labels.contains(&label)))
    }

    fn take(&mut self, index: usize) {
        let block = &self.blocks[index];
        let label = block.label;
        if let Some(level) = self.heading_level(index, label.map(|it| it.0)) {
            return self.enter(level, label.filter(|it| it.1 == block.prose.text.len()).map(|it| it.0), index);
        }
        if self.tags_above(index + 1).is_some() {
            return;
        }
        self.current().blocks.end = index + 1;
        let reach = if block.shape == Shape::Item { block.depth + 1 } else { block.depth };
        while self.fields.pop_if(|it| it.0 > block.depth).is_some() {}
        let is_named =
            block.prose.bold.first().is_some_and(|it| it.start == 0 && block.prose.text[..it.end].ends_with(':'));
        let field = label.or(is_named.then_some((Label::Aside, 0)).filter(|_| reach == 0 || self.fields.is_empty()));
        if let Some((label, _)) = field {
            self.fields.pop_if(|it| it.0 == reach);
            self.fields.push((reach, label));
        }
        let content = label.map_or(Cow::Borrowed(&block.prose), |it| Cow::Owned(block.prose.after(it.1)));
        match (&block.shape, self.fields.last().map(|it| it.1)) {
            (Shape::Row(row), _) => self.row(row, index),
            (_, Some(label @ (Label::Covers | Label::Criteria | Label::Source | Label::Id | Label::File))) => {
                self.link(label, &content);
                self.fields.pop_if(|_| !content.text.is_empty() && field.is_some());
            }
            (_, Some(Label::Description)) if label.is_some() && ids::starts(&content.text) => {
                self.link(Label::Source, &content);
            }
            (_, field) => self.statement(index, &content, field, label.is_some()),
        }
    }

    /// The tags of a Gherkin scenario that starts at a block.
    fn tags_above(&self, index: usize) -> Option<&str> {
        let (above, own) = (&self.blocks[..index].last()?.prose.text, &self.blocks.get(index)?.prose.text);
        (labels::is_tag_line(above) && own.starts_with("Scenario")).then_some(above)
    }

    fn heading_level(&self, index: usize, label: Option<Label>) -> Option<u8> {
        let block = &self.blocks[index];
        let is_field =
            matches!(label, Some(Label::Steps | Label::Expected | Label::Covers | Label::Aside | Label::Today));
        let current = self.open.last()?;
        let in_list =
            self.fields.last().is_some_and(|it| it.0 <= block.depth && matches!(it.1, Label::Steps | Label::Expected));
        let is_numbered = || {
            ids::first_of_title(&block.prose.text).is_some_and(|it| !it.is_criterion() && it.family() != "HTTP")
                || block.prose.text.starts_with("Scenario")
        };
        let has_details = self.blocks.get(index + 1).is_some_and(|it| {
            matches!(it.label, Some((Label::Steps | Label::Expected | Label::Covers | Label::File, _)))
        });
        match block.shape {
            Shape::Heading(level)
                if is_field
                    && level > current.level
                    && current.level > 1
                    && (label != Some(Label::Aside) || current.has_fields || !current.scenario.ids.is_empty()) =>
            {
                None
            }
            Shape::Heading(level) => Some(level),
            Shape::Line | Shape::Item if block.depth > 0 => None,
            Shape::Line if matches!(label, Some(Label::Scenarios | Label::Excluded)) => Some(BARE),
            Shape::Line
                if label == Some(Label::Criteria)
                    && current.level <= 1
                    && !block.prose.text.contains(char::is_numeric) =>
            {
                Some(BARE)
            }
            Shape::Line | Shape::Item if label.is_some() => None,
            Shape::Line if is_numbered() && (block.prose.is_all_bold() || !in_list || has_details) => Some(BARE + 1),
            Shape::Line if block.prose.is_all_bold() && has_details && !block.prose.text.ends_with(':') => {
                Some(BARE + 1)
            }
            Shape::Item if !in_list && (is_numbered() || has_details && current.is_list_of_scenarios()) => {
                Some(BARE + 1)
            }
            _ => None,
        }
    }

    fn enter(&mut self, level: u8, label: Option<Label>, index: usize) {
        self.close(level);
        let (block, is_listed) = (&self.blocks[index], self.is_under(&[Label::Scenarios]));
        let mut scenario = Scenario::new(&block.prose.text, Place::new(self.source, block.prose.span()));
        for id in self.tags_above(index).into_iter().flat_map(|it| ids::all(&it.to_ascii_uppercase())) {
            scenario.ids.extend(Some(id.clone()).filter(Id::can_name_scenario));
            scenario.mentions.push(id);
        }
        // A scenario of one line says everything in its title.
        if level > BARE && (is_listed || scenario.mentions.iter().any(Id::is_criterion)) {
            let statement = Statement::read(&block.prose, Voice::Requirement, self.source);
            scenario.statements.extend(Some(statement).filter(Statement::has_values));
        }
        self.open.push(Section::new(level, label, scenario, index));
        self.fields.clear();
        self.outline.clear();
        self.voice = Voice::Aside;
    }

    /// Closes the sections at this level and deeper.
    fn close(&mut self, level: u8) {
        while let Some(section) = self.open.pop_if(|it| it.level >= level) {
            let Section { mut scenario, level, label, blocks, has_fields, has_children } = section;
            let is_named = !scenario.ids.is_empty() && level > 1 && level < BARE || self.is_under(&[Label::Scenarios]);
            let is_described =
                has_fields && !has_children && (level > 1 || self.scenarios.is_empty() && scenario.has_results());
            let is_scenario =
                label.is_none() && (is_described || !has_children && is_named || scenario.has_results() && level > 1);
            // A feature may be called "Notes" or "History" too.
            let is_evident = has_fields && level > 1 && scenario.has_results() && label != Some(Label::Excluded);
            if !self.is_under(&[Label::Excluded])
                && (is_evident && label != Some(Label::Expected)
                    || is_scenario && !self.is_under(&[Label::Aside, Label::Today]))
            {
                let last = self.blocks.get(blocks.end - 1).map(|it| it.prose.span().end);
                scenario.extent.end = scenario.extent.end.max(last.unwrap_or(0));
                self.is_taken.iter_mut().take(blocks.end).skip(blocks.start).for_each(|it| *it = true);
                scenario.ids.retain(|_| level > 1);
                self.add(scenario);
            } else if let Some(parent) = self.open.last_mut() {
                parent.has_children |= has_children;
            }
        }
    }

    fn add(&mut self, mut scenario: Scenario) {
        for above in self.open.iter().rev().filter(|it| it.level > 1).map(|it| &it.scenario) {
            if scenario.covers.is_empty() && !scenario.mentions.iter().any(Id::is_criterion) {
                scenario.covers.clone_from(&above.covers);
                scenario.mentions.extend(above.mentions.iter().cloned());
            }
            scenario.mentions.extend(above.mentions.iter().filter(|it| it.is_key()).cloned());
            scenario.file = scenario.file.or_else(|| above.file.clone());
        }
        if let Some(parent) = self.open.last_mut() {
            scenario.group.clone_from(&parent.scenario.title);
            parent.has_children = true;
        }
        scenario.finish();
        scenario.statements.shrink_to_fit();
        self.scenarios.push(scenario);
    }

    fn link(&mut self, label: Label, content: &Prose) {
        let source = self.source;
        let is_top = self.current().level <= 1 || self.current().label.is_some();
        if is_top || label == Label::Source {
            self.sources.extend(references(content, source).into_iter().filter(|_| label != Label::File));
        }
        let section = self.current();
        match label {
            Label::File => {
                let path = content.text.split('`').nth(1).unwrap_or(&content.text);
                section.scenario.file = Some(path.to_owned()).filter(|it| !it.is_empty());
            }
            Label::Id => {
                section.scenario.ids.extend(ids::all(&content.text).into_iter().filter(|it| !it.is_criterion()))
            }
            Label::Source => section.scenario.mentions.extend(ids::all(&content.text)),
            _ if is_top => return,
            _ => {
                let listed = ids::listed(content, source);
                section.scenario.covers.reserve_exact(listed.len());
                section.scenario.covers.extend(listed.iter().cloned());
                if let [only] = &listed[..]
                    && only.id.written != content.text
                {
                    self.quote(only.id.clone(), content);
                }
            }
        }
        self.current().has_fields |= matches!(label, Label::File | Label::Covers | Label::Criteria);
    }

    /// Notes a criterion whose text a scenario repeats.
    fn quote(&mut self, id: Id, prose: &Prose) {
        let mut statement = Statement::read(prose, Voice::Requirement, self.source);
        // Quotation marks around the whole criterion make no value of it.
        statement.values.retain(|it| it.is_required() && it.shown.len() * 3 < prose.text.len() * 2);
        if !statement.values.is_empty() {
            self.quoted.push(Criterion::new(Some(id), statement.place.clone(), vec![statement]));
        }
    }

    fn statement(&mut self, index: usize, content: &Prose, field: Option<Label>, is_labelled: bool) {
        let block = &self.blocks[index];
        let is_listing = self.is_under(&[Label::Criteria, Label::Rules]) && self.current().scenario.ids.is_empty();
        if let Some((id, _)) =
            ids::leading(&content.text).filter(|it| it.0.is_criterion() && field.is_none() && !is_listing)
        {
            self.current().scenario.mentions.push(id.clone());
            if self.current().label.is_none() && self.current().level > 1 {
                self.quote(id, content);
            }
            return;
        }
        let keyed = labels::voice(&content.text, self.voice, self.blocks.get(index + 1)).filter(|_| !is_listing);
        let is_gherkin = keyed.is_some() && matches!(field, None | Some(Label::Steps));
        self.voice = match field {
            _ if is_gherkin => keyed.unwrap_or(self.voice),
            _ if block.shape == Shape::Code => Voice::Aside,
            Some(Label::Expected) => Voice::Result,
            Some(Label::Steps) => Voice::Step,
            None if self.current().label == Some(Label::Description) => Voice::Aside,
            None if block.shape == Shape::Item && !is_listing => Voice::Requirement,
            None if !is_listing && self.is_under(&[Label::Scenarios]) => Voice::Requirement,
            _ => Voice::Aside,
        };
        if self.voice == Voice::Aside {
            return;
        }
        if is_gherkin && content.text.contains('<') && self.outline.len() < MAX_OUTLINE {
            self.outline.push((content.clone(), self.voice));
        }
        let before = self.blocks[..index].last();
        let mut statement = Statement::read_after(before, block, content, self.voice, self.source);
        if is_labelled
            && field == Some(Label::Expected)
            && !block.prose.text.starts_with("expect:")
            && !statement.has_values()
        {
            // The label may say what follows: `Expected message: Saved`.
            statement.values = Statement::read(&block.prose, Voice::Result, self.source).values;
        }
        let is_result = self.voice == Voice::Result;
        let section = self.current();
        section.has_fields |= is_result || field == Some(Label::Steps) && section.level > 2;
        if is_result {
            section.scenario.mentions.extend(ids::all(&content.text));
        }
        section.scenario.statements.extend(Some(statement).filter(|it| !it.text.is_empty()));
    }
}
