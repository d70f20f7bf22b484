//! Damages the documents of the fixtures at random. No reader may panic, or give a place that is not in the text.

use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastrand::Rng;

use super::{Criterion, Document, Plan, Reference, Statement, Ticket};
use crate::source::{Source, Span};

/// For a longer search, set `PWLINT_FUZZ_ROUNDS`.
const ROUNDS: u64 = 1500;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", "\r\n", "\r", "\t", " ", "    ", "\u{a0}", "\u{3000}", "\u{2028}", "\u{feff}", "é", "İ", "ß", "日本", "😀", "ﬁ",
    "\"", "'", "`", "``", "```", "“", "”", "「", "」", "：", "。", "（", "(", ")", "[", "]", "{", "}", "<", ">", "\\", "\\|", "&amp;",
    "&eacute;", "&#x1F600;", "&nbsp;", "*", "**", "_", "~~", "#", "\n# ", "\n#### 1.1. ", "\n- ", "\n1. ", "\n  - expect: ", "\n> ",
    "---\n", "|", "||", "\n| ID | Expected |\n|-|-|\n", "<br>", "<s>", "<!--", "-->", "<div>", "[a](é.md)", "\nh2. ", "{{", "}}",
    "{color:red}", "{panel}", " -", "- ", "AC-1", "AC1-AC99", "LIB-1", "#12", "Covers: ", "Source: ", "Expected: ", "Given ", "Then ",
    "\nScenario: ", "\nScenario Outline: ", "\nExamples:\n", "\nRule: ", "\"\"\"", "@", "<name>", "# language: fr\n",
    "The message is: ", " options: ", " fields for Name, Date and ", " button", " to /404", "/", "401/403", "4xx", "1,250.50", "€",
    "%", "at least ", " or ",
];

fn documents(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in folder.read_dir().unwrap().map(|it| it.unwrap().path()) {
        if path.is_dir() {
            documents(&path, found);
        } else if path.extension().is_some_and(|it| it == "md" || it == "txt" || it == "feature") {
            found.push(path);
        }
    }
}

fn damage(text: &mut String, random: &mut Rng) {
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let end = text.floor_char_boundary(start + random.usize(..60));
    match random.u8(..8) {
        0 => text.replace_range(start..end, ""),
        1 => text.insert_str(text.floor_char_boundary(random.usize(..=text.len())), &text.clone()[start..end]),
        2 => *text = text.replace(['e', ' ', '\n'][random.usize(..3)], random.choice(PIECES).unwrap()),
        _ => text.insert_str(start, random.choice(PIECES).unwrap()),
    }
}

fn of_statements(statements: &[Statement]) -> impl Iterator<Item = Span> {
    statements.iter().flat_map(|it| it.values.iter().map(|value| value.place.span).chain([it.place.span]))
}

fn of_document(document: &Document, criteria: &[Criterion]) -> Vec<Span> {
    let of_criteria = criteria.iter().flat_map(|it| of_statements(&it.statements).chain([it.place.span]));
    of_criteria.chain(document.comments.iter().copied()).chain([document.place.span]).collect()
}

fn of_plan(plan: Plan) -> Vec<Span> {
    let mut spans = of_document(&plan.document, &plan.criteria);
    spans.extend(plan.sources.iter().map(|reference| match reference {
        Reference::Key(mention) => mention.place.span,
        Reference::Path(_, place) => place.span,
    }));
    for scenario in &plan.scenarios {
        spans.extend(of_statements(&scenario.statements).chain([scenario.place.span, scenario.extent]));
        spans.extend(scenario.covers.iter().map(|it| it.place.span));
        spans.extend(scenario.runs.iter().flatten().flat_map(|it| &it.values).map(|it| it.place.span));
    }
    spans
}

fn reads_soundly(name: &Path, text: &str) -> bool {
    let read = || {
        let source = Arc::new(Source::decode(name.to_owned(), text.as_bytes()));
        let of_ticket = |ticket: Ticket| {
            let asides = ticket.asides.iter().map(|it| it.place.span);
            of_document(&ticket.document, &ticket.criteria).into_iter().chain(asides).collect()
        };
        let readings = [Ticket::read(&source).map(of_ticket), Plan::read(&source).map(of_plan)];
        let mut spans = readings.into_iter().flat_map(|it| it.unwrap_or_else(|unreadable| vec![unreadable.span]));
        spans.all(|it| source.text().get(it.range()).is_some())
    };
    catch_unwind(read).unwrap_or(false)
}

/// As little of a text as still fails.
fn reduced(name: &Path, mut text: String) -> String {
    for width in [256, 64, 16, 4, 4, 4] {
        for at in (0..text.len()).rev() {
            let mut shorter = text.clone();
            shorter.replace_range(text.floor_char_boundary(at)..text.floor_char_boundary(at + width), "");
            text = if reads_soundly(name, &shorter) { text } else { shorter };
        }
    }
    text
}

#[test]
fn damaged_documents_are_read_soundly() {
    let mut paths = Vec::new();
    for folder in ["fixtures/cases/trace", "fixtures/approved"] {
        documents(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &mut paths);
    }
    paths.sort_unstable();
    let (features, others): (Vec<_>, Vec<_>) = paths.iter().partition(|it| it.extension().unwrap() == "feature");
    for seed in 0..std::env::var("PWLINT_FUZZ_ROUNDS").map_or(ROUNDS, |it| it.parse().unwrap()) {
        let mut random = Rng::with_seed(seed);
        let path = *random.choice(if seed % 4 == 0 { &features } else { &others }).unwrap();
        let mut text = std::fs::read_to_string(path).unwrap();
        (0..random.u8(1..12)).for_each(|_| damage(&mut text, &mut random));
        assert!(reads_soundly(path, &text), "{} reduces to {:?}", path.display(), reduced(path, text));
    }
}
