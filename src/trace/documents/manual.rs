//! Reads the manual tests of the Xray record as scenarios.

use std::sync::Arc;

use super::ids::Id;
use super::{Document, Plan, Scenario, Statement, markdown};
use crate::finding::Place;
use crate::source::{Source, Span};
use crate::sync::record::{Passage, Record};
use crate::trace::prose::Voice;

impl Plan {
    pub fn of_record(record: &Record) -> Self {
        let source = &record.source;
        let scenarios = record.manual_tests().map(|test| {
            let mut scenario = Scenario::new(test.summary, Place::new(source, test.span));
            scenario.ids = vec![Id::new(test.key.as_str())];
            for step in &test.steps {
                for (passage, voice) in [(&step.action, Voice::Step), (&step.expected, Voice::Result)] {
                    scenario.statements.extend(passage.iter().flat_map(|it| statements(it, voice, source)));
                }
            }
            scenario.finish();
            scenario
        });
        let document = Document::new("Xray".to_owned(), Place::new(source, Span::default()), String::new(), Vec::new());
        Self { document, sources: Vec::new(), scenarios: scenarios.collect(), criteria: Vec::new(), is_record: true }
    }
}

fn statements(passage: &Passage, voice: Voice, record: &Arc<Source>) -> Vec<Statement> {
    let text = Arc::new(Source::decode(record.path().to_owned(), passage.text.as_bytes()));
    let blocks = markdown::read(&text).map(|it| it.blocks).unwrap_or_default();
    let in_record = |place: &mut Place| *place = Place::new(record, passage.span_of(place.span.range()));
    let read = |(index, block): (usize, &super::Block)| {
        let mut statement = Statement::read_after(blocks[..index].last(), block, &block.prose, voice, &text);
        statement.values.iter_mut().map(|it| &mut it.place).chain([&mut statement.place]).for_each(in_record);
        statement
    };
    blocks.iter().enumerate().map(read).collect()
}
