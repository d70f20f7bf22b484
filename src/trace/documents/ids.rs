//! Keys and ids: `LIB-101`, `#0012`, `TC-3`, `AC1`.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use crate::finding::Place;
use crate::source::Source;
use crate::trace::prose::Prose;
use crate::trace::values::words::is_word_character;

const CRITERION_FAMILIES: &[&str] = &["AC", "BR", "FR", "NFR", "REQ", "R", "VR", "RULE"];
/// Prefixes that number something within one document, or name a standard, and so are no Jira projects.
const LOCAL_FAMILIES: &[&str] = &["TC", "TS", "SC", "TEST", "CASE", "UTF", "ISO", "RFC", "SHA", "HTTP", "WCAG"];
/// The most ids that a range such as `AC-1 to AC-5` stands for.
const MAX_RANGE: u32 = 100;

/// Equal whatever the case, the separators and the leading zeros.
#[derive(Clone, Debug, Eq)]
pub struct Id {
    pub written: String,
    /// Runs of letters and of digits, joined by dots.
    parts: String,
}

#[derive(Clone, Debug)]
pub struct Mention {
    pub id: Id,
    pub place: Place,
}

impl PartialEq for Id {
    fn eq(&self, other: &Self) -> bool {
        self.parts == other.parts
    }
}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts.hash(state);
    }
}

impl Id {
    pub fn new(written: &str) -> Self {
        let runs = written.as_bytes().chunk_by(|left, right| {
            left.is_ascii_digit() && right.is_ascii_digit() || left.is_ascii_alphabetic() && right.is_ascii_alphabetic()
        });
        let mut parts = String::with_capacity(written.len() + 2);
        for run in runs.filter(|run| run[0].is_ascii_alphanumeric()) {
            let zeros = run[..run.len() - 1].iter().take_while(|&&it| it == b'0').count();
            let part = if run.eq_ignore_ascii_case(b"criterion") { b"AC" } else { &run[zeros..] };
            if !parts.is_empty() {
                parts.push('.');
            }
            part.iter().for_each(|it| parts.push(char::from(it.to_ascii_uppercase())));
        }
        Self { written: written.to_owned(), parts }
    }

    /// One spelling for all that are equal.
    pub fn canonical(&self) -> String {
        self.parts.replacen('.', "-", 1)
    }

    /// The letters that it starts with.
    pub fn family(&self) -> &str {
        &self.parts[..self.parts.bytes().position(|it| it == b'.').unwrap_or(self.parts.len())]
    }

    /// All but its numbers: `AC.SEND` for `AC-SEND-2`.
    pub fn series(&self) -> &str {
        self.parts.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.')
    }

    /// Whether a number has a leading zero, as in `AC-002-05`. A tracker's keys and the items of a list have none.
    pub fn is_padded(&self) -> bool {
        self.written.contains("-0")
    }

    /// All but its last number: `BR-CHK` for `BR-CHK-01`.
    fn lead(&self) -> String {
        self.parts.rsplit_once('.').map_or(&*self.parts, |it| it.0).replace('.', "-")
    }

    pub fn number(&self) -> Option<u32> {
        self.parts.rsplit('.').next()?.parse().ok()
    }

    pub fn is_criterion(&self) -> bool {
        let is_numbering = |part: &str| part.len() == 1 || part.parse::<u32>().is_ok();
        self.is_of_criteria() && self.parts.split('.').skip(1).all(is_numbering)
    }

    /// Whether it starts as a criterion's does. `REQ-POS-5` is one in a ticket, and `AC1-POS-5` a scenario in a plan.
    pub fn is_of_criteria(&self) -> bool {
        CRITERION_FAMILIES.contains(&self.family())
    }

    /// A criterion's id says what a scenario covers, and `P0` to `P4` rank it.
    pub fn can_name_scenario(&self) -> bool {
        !self.is_criterion() && !matches!(self.written.as_bytes(), [b'P', b'0'..=b'4'])
    }

    /// Whether it has the shape of a Jira key, and so means the same in every file.
    pub fn is_key(&self) -> bool {
        self.written.split_once('-').is_some_and(|(project, number)| {
            project.len() >= 2
                && !project.starts_with('#')
                && (number.parse::<u32>().is_ok() || number.split_once('-').is_some_and(|it| is_subdivided(it.0, it.1)))
                && !self.is_of_criteria()
                && !LOCAL_FAMILIES.contains(&self.family())
        })
    }

    /// `AC-1` for `AC-1.2` and `AC-1a`.
    pub fn parent(&self) -> Option<Id> {
        self.parts.rsplit_once('.').filter(|it| it.0.contains('.')).map(|it| Id::new(it.0))
    }

    /// The criteria and the key inside an id such as `TC-AC1-001` or `LIB-100-AC2`.
    fn inner(&self) -> Vec<Id> {
        if !self.parts.as_bytes().windows(2).any(|it| it == b"AC") || self.is_criterion() {
            return Vec::new();
        }
        let parts: Vec<&str> = self.parts.split('.').collect();
        let is_pair = |(index, pair): &(usize, &[&str])| {
            pair[1].parse::<u32>().is_ok() && (pair[0] == "AC" || *index == 0 && parts.get(2) == Some(&"AC"))
        };
        let pairs = parts.windows(2).enumerate().filter(is_pair);
        pairs.map(|(_, pair)| Id::new(&pair.join("-"))).collect()
    }
}

/// `03` and `02` in `US-03-02`. Jira pads no number, so this is not one of its keys with something after it.
fn is_subdivided(number: &str, part: &str) -> bool {
    let is_number = |it: &str| it.len() == 2 && it.parse::<u8>().is_ok();
    is_number(number) && is_number(part) && number.starts_with('0')
}

fn run_length(bytes: &[u8], from: usize, test: impl Fn(&u8) -> bool) -> usize {
    let rest = &bytes[from.min(bytes.len())..bytes.len().min(from + 40)];
    rest.iter().position(|it| !test(it)).unwrap_or(rest.len())
}

/// The length of the id that starts `text`.
fn id_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let letters = run_length(bytes, 0, u8::is_ascii_alphabetic);
    let is_spelled = || matches!(&bytes[..letters], b"AC" | b"TC" | b"BR" | b"Rule" | b"Criterion");
    let mut end = match bytes.get(letters..)? {
        [b'#', digit, ..] if digit.is_ascii_digit() => letters + 1,
        [b' ', b'#', digit, ..] if digit.is_ascii_digit() && is_spelled() => letters + 2,
        [b' ', digit, ..] if digit.is_ascii_digit() && is_spelled() => letters + 1,
        _ if letters > 0 && bytes[..letters].iter().all(u8::is_ascii_uppercase) => 0,
        _ => return None,
    };
    let mut last_digit = None;
    loop {
        let run = run_length(bytes, end, |it| it.is_ascii_uppercase() || it.is_ascii_digit());
        end += run;
        let has_suffix = bytes.get(end).is_some_and(u8::is_ascii_lowercase)
            && run_length(bytes, end, u8::is_ascii_alphanumeric) == 1;
        if run > 0 && bytes[end - 1].is_ascii_digit() {
            end += usize::from(has_suffix);
            last_digit = Some(end).filter(|&end| !text[end..].starts_with(is_word_character)).or(last_digit);
        }
        // In `AC1-AC5` the hyphen makes a range.
        let repeats = || letters > 0 && text.get(end + 1..).is_some_and(|rest| rest.starts_with(&text[..letters]));
        if run == 0 || end > 40 || !matches!(bytes.get(end), Some(b'-' | b'_' | b'.')) || repeats() {
            return last_digit;
        }
        end += 1;
    }
}

fn scan(text: &str) -> impl Iterator<Item = (Id, Range<usize>)> + '_ {
    // Every id has a digit, and most sentences have none.
    let has_digit = text.bytes().fold(false, |any, it| any | it.is_ascii_digit());
    let mut resume = if has_digit { 0 } else { text.len() };
    std::iter::from_fn(move || {
        loop {
            let start =
                resume + text.as_bytes()[resume..].iter().position(|&it| it.is_ascii_uppercase() || it == b'#')?;
            resume = start + 1;
            if !text[..start].ends_with(is_word_character)
                && let Some(length) = id_length(&text[start..])
            {
                resume = start + length;
                return Some((Id::new(&text[start..resume]), start..resume));
            }
        }
    })
}

/// Every id in a text, with those inside compound ones.
pub fn all(text: &str) -> Vec<Id> {
    let mut all = Vec::new();
    for (id, _) in scan(text) {
        all.append(&mut id.inner());
        all.reserve_exact(usize::from(all.is_empty()));
        all.push(id);
    }
    all
}

pub fn keys(text: &str) -> impl Iterator<Item = Id> + use<> {
    all(text).into_iter().filter(Id::is_key)
}

/// The keys in the name of a file or folder, where they may be in lower case and run on: `lib-100-holds`.
pub fn keys_in_name(name: &str) -> impl Iterator<Item = Id> + use<> {
    let words: Vec<&str> = name.split(['-', '_', ' ', '.']).collect();
    let is_project = |&at: &usize| words[at].starts_with(|it: char| it.is_ascii_alphabetic()) && words[at].is_ascii();
    let key = |at: usize| {
        let length = if words.get(at + 2).is_some_and(|it| is_subdivided(words[at + 1], it)) { 3 } else { 2 };
        Id::new(&words[at..at + length].join("-").to_ascii_uppercase())
    };
    // `story-4-8` is story 4.8, and the words of its title follow: `4-8-top-10-loans`.
    let number = &words[usize::from(words[0].eq_ignore_ascii_case("story"))..];
    let is_story = number.len() >= 2 && number[..2].iter().all(|it| it.parse::<u8>().is_ok());
    let is_title = |at: usize| is_story && (at == 0 || words[at].starts_with(char::is_lowercase));
    let keys = (0..words.len() - 1).filter(|at| is_project(at) && !is_title(*at)).map(key);
    keys.filter(Id::is_key).collect::<Vec<_>>().into_iter()
}

/// The id that starts a text, in brackets or not, as it is written, and what follows it.
fn split_leading(text: &str) -> Option<(&str, &str)> {
    let inner = text.trim_start_matches(['[', '(', '@', '`', '【']);
    let (id, rest) = inner.split_at(id_length(inner)?);
    Some((id, rest.trim_start_matches([']', ')', '`', '】', ' ', ':', '：', '.', ',', '-', '–', '—', '|', '\t'])))
}

pub fn starts(text: &str) -> bool {
    split_leading(text).is_some()
}

/// The id that starts a text, and where the rest starts.
pub fn leading(text: &str) -> Option<(Id, usize)> {
    split_leading(text).map(|(id, rest)| (Id::new(id), text.len() - rest.len()))
}

/// Each id that starts a title, with what follows it.
fn opening(title: &str) -> impl Iterator<Item = (&str, &str)> {
    let after = |word: &&str| split_leading(title.strip_prefix(word)?.trim_start_matches([' ', ':']));
    let first = ["Scenario", "Test Case", "Test case", "Test"].iter().find_map(after).or_else(|| split_leading(title));
    std::iter::successors(first, |it| split_leading(it.1))
}

pub fn first_of_title(title: &str) -> Option<Id> {
    opening(title).next().map(|it| Id::new(it.0))
}

/// A title without the ids at its start.
pub fn rest_of_title(title: &str) -> &str {
    opening(title).last().map_or(title, |it| it.1)
}

/// The ids that start a title or close it in brackets.
pub fn of_title(title: &str) -> Vec<Id> {
    let (mut ids, mut rest) = (Vec::new(), title);
    for (id, after) in opening(title) {
        ids.reserve_exact(usize::from(ids.is_empty()));
        ids.push(Id::new(id));
        rest = after;
    }
    if rest.bytes().any(|it| b"[(@".contains(&it)) {
        let is_set_off = |(_, range): &(Id, Range<usize>)| rest[..range.start].ends_with(['[', '(', '@']);
        ids.extend(scan(rest).filter(is_set_off).map(|(id, _)| id).filter(|id| id.written.contains(['-', '#'])));
    }
    ids
}

/// Splits `1.2. Title` and `Scenario 3: Title` into the number and the title.
pub fn outline_number(title: &str) -> (Option<&str>, &str) {
    let prefixes = ["Scenario Outline", "Scenario", "Test Case", "Test case", "Test", "Case"];
    let is_prefix =
        |rest: &&str| rest.starts_with(':') || rest.trim_start().starts_with(|it: char| it.is_ascii_digit());
    let text = prefixes.iter().find_map(|it| title.strip_prefix(it).filter(is_prefix)).unwrap_or(title).trim_start();
    let (number, rest) = text.split_at(text.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(text.len()));
    let is_number = number.contains('.') || text.len() < title.len() || rest.starts_with([')', ':']);
    if !is_number || rest.starts_with(char::is_alphanumeric) || rest.is_empty() {
        return (None, title);
    }
    let number = Some(number.trim_end_matches('.')).filter(|it| !it.is_empty());
    let rest = rest.trim_start_matches([' ', ')', ':', '-', '–', '—']);
    // Some generators write the number twice.
    (number, number.and_then(|it| rest.strip_prefix(it)?.strip_prefix(". ")).unwrap_or(rest))
}

fn is_joiner(word: &str) -> bool {
    ["", "and", "to", "through", "acs", "criteria"].iter().any(|it| word.eq_ignore_ascii_case(it))
}

/// Whether a list goes on over this text.
fn is_joining(between: &str) -> bool {
    between.split(|it: char| !it.is_alphabetic() && !"(:—\"".contains(it)).all(is_joiner)
}

/// Whether what follows a number makes it an amount: `12 criteria`, `500+ rows`, `8 (AC1-AC8)`.
fn is_counting(after: &str) -> bool {
    let word = after.trim_start().split(' ').next().unwrap_or_default();
    let is_noun = word.starts_with(char::is_alphabetic) && !is_joiner(word) || word.eq_ignore_ascii_case("criteria");
    is_noun || after.starts_with("+ ") || word.starts_with('%') || word.starts_with('(') && starts(word)
}

/// What a `Covers:` lists, with ranges and bare numbers spelled out: `AC-1, 2, 4–6`.
pub fn listed(prose: &Prose, source: &Arc<Source>) -> Vec<Mention> {
    let text = if prose.text.len() < 40 { prose.text.to_ascii_uppercase() } else { prose.text.clone() };
    let mut mentions: Vec<Mention> = Vec::new();
    let mut add = |id: Id, range: Range<usize>, joiner: &str| {
        let place = Place::new(source, prose.span_of(range));
        let is_range =
            matches!(&*joiner.trim().to_lowercase(), "-" | "–" | ".." | "..." | "…" | "to" | "through" | "~");
        let first = mentions.last().filter(|it| is_range && it.id.lead() == id.lead()).and_then(|it| it.id.number());
        let between = first.zip(id.number()).filter(|(first, last)| last.saturating_sub(*first) <= MAX_RANGE);
        let skipped = between.into_iter().flat_map(|(first, last)| first.saturating_add(1)..last);
        let skipped: Vec<Id> = skipped.map(|number| Id::new(&format!("{}-{number}", id.lead()))).collect();
        mentions.extend(skipped.into_iter().chain([id]).map(|id| Mention { id, place: place.clone() }));
    };
    let (mut end, mut family) = (0, "AC".to_owned());
    // After a number of something else, so are the rest, up to the next id.
    let mut is_in_prose = false;
    for found in scan(&text).map(Some).chain([None]) {
        let gap_end = found.as_ref().map_or(text.len(), |it| it.1.start);
        while let Some(start) = text[end..gap_end].find(|it: char| it.is_ascii_digit()).map(|at| end + at) {
            let joiner = &text[end..start];
            let stop = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
            if is_in_prose || is_counting(&text[stop..]) || !is_joining(joiner) {
                break;
            }
            add(Id::new(&format!("{family}-{}", &text[start..stop])), start..stop, joiner);
            end = stop;
        }
        let Some((id, range)) = found else { break };
        // `h2` is a heading, and `#000` a colour.
        if id.written.starts_with("#0") || !id.is_criterion() && !id.is_key() && prose.text[range.clone()] != id.written
        {
            (end, is_in_prose) = (range.end, false);
            continue;
        }
        // `Issue #17` numbers something else.
        if id.written.starts_with('#') && (is_in_prose || !is_joining(&text[end..range.start])) {
            (end, is_in_prose) = (range.end, true);
            continue;
        }
        is_in_prose = false;
        let id = if id.written.starts_with('#') { Id::new(&format!("AC-{}", &id.written[1..])) } else { id };
        // `US5-1, 2` and `AC-005-01, 02` go on counting within story 5.
        if id.parent().is_some() && id.inner().is_empty() && (!id.is_criterion() || id.is_padded()) {
            family = id.lead();
        } else if id.is_criterion() {
            id.family().clone_into(&mut family);
        }
        match id.inner() {
            inner if inner.len() == 2 => inner.into_iter().for_each(|id| add(id, range.clone(), "")),
            _ => add(id, range.clone(), &text[end..range.start]),
        }
        end = range.end;
    }
    mentions
}

#[cfg(test)]
mod tests {
    use super::*;

    fn covers(text: &str) -> String {
        let source = Arc::new(Source::decode("a.md".into(), text.as_bytes()));
        let listed = listed(&Prose::new(text, (0..text.len()).into()), &source);
        listed.iter().map(|it| it.id.canonical()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn lists_of_criteria_are_spelled_out() {
        assert_eq!(covers("AC-01, ac2 and 4"), "AC-1 AC-2 AC-4");
        assert_eq!(covers("AC1-AC3, BR-2–3"), "AC-1 AC-2 AC-3 BR-2 BR-3");
        assert_eq!(covers("LIB-100-AC2, LIB-7/AC 1 (3 loans)"), "LIB-100 AC-2 LIB-7 AC-1");
        assert_eq!(covers("2 (AC1-AC2)"), "AC-1 AC-2");
        assert_eq!(covers("#1, #3 and criteria #4 (see issue #17)"), "AC-1 AC-3 AC-4");
        let issues: String = (1..100_000).map(|it| format!("#{it} ")).collect();
        assert_eq!(covers(&format!("issue {issues} AC2, 3")), "AC-2 AC-3");
        for prose in
            ["all 12 criteria", "12 criteria", "100% pass rate", "h2 is in #000", "500+ loans", "stories #1-6, 12"]
        {
            assert_eq!(covers(prose), "");
        }
    }

    #[test]
    fn titles_give_up_their_ids() {
        let title = "TC-AC1-001: [#0012] Lends a book (LIB-7)";
        assert_eq!(of_title(title), [Id::new("tc ac 1.1"), Id::new("#12"), Id::new("LIB-7")]);
        assert_eq!(rest_of_title(title), "Lends a book (LIB-7)");
        assert_eq!(outline_number("1.2. Lends"), (Some("1.2"), "Lends"));
        assert_eq!(outline_number("404 page"), (None, "404 page"));
    }
}
