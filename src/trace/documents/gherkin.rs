//! Reads a `.feature` file as a plan.

use std::sync::Arc;

use gherkin::{Feature, GherkinEnv, StepType};

use super::blocks::{Block, Shape};
use super::ids::{self, Mention};
use super::labels::Label;
use super::{Document, Plan, Scenario, Statement, Step, Unreadable, scenarios};
use crate::finding::Place;
use crate::source::{Source, Span};
use crate::trace::prose::{self, Prose, Voice};
use crate::trace::values::{Stance, Value};

/// The parser's time grows with the square of the number of lines.
const MAX_LINES: usize = 10_000;

pub fn is_feature(source: &Source) -> bool {
    source.path().extension().is_some_and(|it| it == "feature")
}

pub fn read(source: &Arc<Source>) -> Result<Plan, Unreadable> {
    let text = source.text();
    if text.lines().count() > MAX_LINES {
        return Err(Unreadable {
            span: Span::default(),
            reason: format!("it has more than {MAX_LINES} lines; split it"),
        });
    }
    let lines = || (1..=source.line(text.len() as u32)).map(|line| line_at(source, line));
    let (comments, content): (Vec<Prose>, Vec<Prose>) = lines().partition(|it| it.text.starts_with('#'));
    let words = content.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n");
    let comments = comments.iter().map(Prose::span).collect();
    let mut document = Document::new(String::new(), Place::new(source, Span::default()), words, comments);
    if document.text.trim().is_empty() {
        return Ok(Plan {
            document,
            sources: Vec::new(),
            scenarios: Vec::new(),
            criteria: Vec::new(),
            is_record: false,
        });
    }
    let feature = Feature::parse(text, GherkinEnv::default()).map_err(|error| {
        let line = error.to_string().split([' ', ':']).find_map(|it| it.parse().ok()).unwrap_or(1);
        let last = source.line(text.trim_end().len() as u32);
        Unreadable {
            span: source.line_span(last.min(line)),
            reason: "the Gherkin is invalid here or just above".to_owned(),
        }
    })?;
    (document.title, document.place) = (feature.name.clone(), place(source, feature.span));
    let first_scenario = feature.scenarios.first().map_or(text.len(), |it| it.span.start);
    let head = lines().take_while(|it| (it.span().start as usize) < first_scenario);
    let sources =
        head.filter_map(|it| field(&it, &[Label::Source])).flat_map(|it| scenarios::references(&it, source)).collect();
    let plain = feature.scenarios.iter().map(|scenario| (None, scenario));
    let ruled = feature.rules.iter().flat_map(|rule| rule.scenarios.iter().map(move |scenario| (Some(rule), scenario)));
    let scenarios =
        plain.chain(ruled).map(|(rule, scenario)| read_scenario(&feature, rule, scenario, source)).collect();
    Ok(Plan { document, sources, scenarios, criteria: Vec::new(), is_record: false })
}

fn read_scenario(
    feature: &Feature,
    rule: Option<&gherkin::Rule>,
    written: &gherkin::Scenario,
    source: &Arc<Source>,
) -> Scenario {
    let mut scenario = Scenario::new(&written.name, place(source, written.span));
    scenario.extent = (written.span.start..written.span.end.min(source.text().len())).into();
    scenario.group.clone_from(rule.map_or(&feature.name, |it| &it.name));
    let tags = written.tags.iter().chain(rule.iter().flat_map(|it| &it.tags)).chain(&feature.tags);
    scenario.tags = tags.cloned().collect();
    let own = written.tags.iter().flat_map(|tag| ids::all(tag));
    scenario.ids.extend(own.filter(|it| !it.is_criterion()));
    scenario.mentions.extend(scenario.tags.iter().flat_map(|tag| ids::all(&tag.to_ascii_uppercase())));
    scenario.mentions.extend(ids::all(&scenario.group));
    scenario.covers = covers(written, source);
    let backgrounds = feature.background.iter().chain(rule.and_then(|it| it.background.as_ref()));
    let steps: Vec<(&gherkin::Step, bool)> = backgrounds
        .flat_map(|it| &it.steps)
        .map(|it| (it, true))
        .chain(written.steps.iter().map(|it| (it, false)))
        .collect();
    let tables = written.examples.iter().filter_map(|it| it.table.as_ref());
    let mut examples: Vec<Vec<(&str, Prose)>> = tables
        .flat_map(|table| {
            rows(table, source)
                .into_iter()
                .skip(1)
                .map(|cells| table.rows[0].iter().map(String::as_str).zip(cells).collect())
        })
        .collect();
    examples.resize_with(examples.len().max(1), Vec::new);
    for (number, example) in examples.iter().enumerate() {
        let mut run = Vec::new();
        for &(step, is_background) in &steps {
            let statement = read_step(step, example, source);
            let text = filled(&step_text(step, source), example).text;
            run.push(Step { text, is_background, values: statement.values.clone() });
            if !is_background && (number == 0 || step.value.contains('<')) {
                scenario.statements.push(statement);
            }
        }
        scenario.runs.push(run);
    }
    scenario.finish();
    scenario
}

fn read_step(step: &gherkin::Step, example: &[(&str, Prose)], source: &Arc<Source>) -> Statement {
    let voice = if step.ty == StepType::Then { Voice::Result } else { Voice::Step };
    let mut statement = Statement::read(&filled(&step_text(step, source), example), voice, source);
    statement.text.insert_str(0, &format!("{} ", step.keyword.trim()));
    statement.place = place(source, step.span);
    let below = line_at(source, source.line(step.span.start as u32) + 2).span();
    let quoted = step.docstring.iter().map(|text| Prose::new(text.trim(), below));
    let cells = step.table.iter().flat_map(|table| rows(table, source)).flatten();
    for (prose, is_cell) in quoted.map(|it| (it, false)).chain(cells.map(|it| (it, true))) {
        let stance = match voice {
            Voice::Result if is_cell || prose.text.starts_with(['{', '[']) => Stance::Mentioned,
            Voice::Result => Stance::Expected,
            _ => Stance::Input,
        };
        statement.values.extend(prose::whole_message(&prose, source).map(|it| Value { stance, ..it }));
    }
    statement
}

fn step_text(step: &gherkin::Step, source: &Arc<Source>) -> Prose {
    let line = line_at(source, source.line(step.span.start as u32));
    line.after(line.text.len().saturating_sub(step.value.trim().len()))
}

/// Puts an example's cells in the places of a step's `<names>`.
pub fn filled(step: &Prose, example: &[(&str, Prose)]) -> Prose {
    let mut prose = Prose::default();
    let mut at = 0;
    for (start, _) in step.text.match_indices('<') {
        let is_named = |(name, _): &&(&str, Prose)| {
            step.text[start + 1..].strip_prefix(name).is_some_and(|it| it.starts_with('>'))
        };
        if let Some((name, cell)) = example.iter().find(is_named).filter(|_| start >= at) {
            prose.push(&step.text[at..start], step.span_of(at..start));
            prose.push(&cell.text, cell.span());
            at = start + name.len() + 2;
        }
    }
    prose.push(&step.text[at..], step.span_of(at..step.text.len()));
    prose
}

/// The parser keeps no places of cells, so each is looked up after the one before.
fn rows(table: &gherkin::Table, source: &Arc<Source>) -> Vec<Vec<Prose>> {
    let mut line = source.line(table.span.start as u32);
    let last = source.line(table.span.end as u32);
    let mut read = |cells: &Vec<String>| {
        line = (line..=last).find(|&it| line_at(source, it).text.starts_with('|')).unwrap_or(line) + 1;
        let row = line_at(source, line - 1);
        let mut at = 0;
        let mut locate = |cell: &String| {
            let found = row.text[at..].find(cell.as_str()).map(|found| at + found..at + found + cell.len());
            at = found.as_ref().map_or(at, |it| it.end);
            Prose::new(cell, found.map_or(row.span(), |it| row.span_of(it)))
        };
        cells.iter().map(&mut locate).collect()
    };
    table.rows.iter().map(&mut read).collect()
}

/// The criteria in a scenario's tags, and in a `Covers:` just above it or in its description.
fn covers(scenario: &gherkin::Scenario, source: &Arc<Source>) -> Vec<Mention> {
    let line = source.line(scenario.span.start as u32);
    let first_step = scenario.steps.first().map_or(line, |it| source.line(it.span.start as u32));
    let above = (1..line).rev().map(|it| line_at(source, it)).take_while(|it| it.text.starts_with(['@', '#']));
    let mut mentions = Vec::new();
    for prose in above.chain((line + 1..first_step).map(|it| line_at(source, it))) {
        if prose.text.starts_with('@') {
            let place = Place::new(source, prose.span());
            let tagged = ids::all(&prose.text.to_ascii_uppercase()).into_iter().filter(ids::Id::is_criterion);
            mentions.extend(tagged.filter(|it| it.family() == "AC").map(|id| Mention { id, place: place.clone() }));
        }
        mentions.extend(field(&prose, &[Label::Covers, Label::Criteria]).iter().flat_map(|it| ids::listed(it, source)));
    }
    mentions
}

/// What follows one of some labels, in a comment or in a description.
fn field(line: &Prose, wanted: &[Label]) -> Option<Prose> {
    let block = Block::new(Shape::Line, 0, line.after(usize::from(line.text.starts_with('#'))));
    block.label.filter(|it| wanted.contains(&it.0)).map(|it| block.prose.after(it.1))
}

fn line_at(source: &Source, line: u32) -> Prose {
    let span = source.line_span(line);
    Prose::new(source.slice(span), span).after(0)
}

/// The first line of a part of the file.
fn place(source: &Arc<Source>, span: gherkin::Span) -> Place {
    Place::new(source, line_at(source, source.line(span.start as u32)).span())
}
