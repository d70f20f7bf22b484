//! Strings that may be only partly known, and that remember which literal each piece came from.

use super::{Few, Reads, Resolver, Value};
use crate::facts::Node;
use crate::playwright::selector::HOLE;

/// A longer text is unknown.
const MAX_LENGTH: usize = 1 << 16;
/// A concatenation with more forms than this has a hole instead.
const MAX_FORMS: usize = 32;

pub struct Text<'a> {
    /// With [`HOLE`] for each piece that is not known.
    pub value: &'a str,
    /// Where each piece starts, and the node that wrote it. There is at least one.
    pieces: &'a [(u32, Node<'a>)],
    /// What the holes depend on.
    pub reads: Reads,
    has_holes: bool,
}

impl<'a> Text<'a> {
    pub fn is_complete(&self) -> bool {
        !self.has_holes
    }

    pub fn has_known_part(&self) -> bool {
        self.value.chars().any(|character| character != HOLE)
    }

    /// The literal that wrote the start of the text.
    pub fn origin(&self) -> Node<'a> {
        self.pieces[0].1
    }

    /// The literal that wrote the byte at `offset`.
    pub fn origin_at(&self, offset: usize) -> Node<'a> {
        self.pieces[self.pieces.partition_point(|&(start, _)| start as usize <= offset).saturating_sub(1)].1
    }

    pub fn origins(&self) -> impl Iterator<Item = Node<'a>> {
        self.pieces.iter().map(|&(_, origin)| origin)
    }
}

/// Shows holes as `${…}`.
impl std::fmt::Display for Text<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.value.replace(HOLE, "${…}"))
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn literal(&self, value: &'a str, origin: Node<'a>) -> Value<'a> {
        let pieces = std::slice::from_ref(self.keep((0, origin)));
        Value::Text(self.keep(Text { value, pieces, reads: Reads::empty(), has_holes: false }))
    }

    pub(super) fn computed(&self, value: &str, origin: Node<'a>, reads: Reads) -> Value<'a> {
        self.keep_text(value, &[(0, origin)], reads).map_or(Value::unknown(reads), Value::Text)
    }

    fn keep_text(&self, value: &str, pieces: &[(u32, Node<'a>)], reads: Reads) -> Option<&'a Text<'a>> {
        self.spend(value.len() / 64);
        (value.len() <= MAX_LENGTH).then(|| {
            let (value, pieces) = (&*self.arena.alloc_str(value), self.keep_all(pieces));
            self.keep(Text {
                value,
                pieces,
                reads: reads.inherited(),
                has_holes: !value.is_ascii() && value.contains(HOLE),
            })
        })
    }

    /// A part of a text, with the origins of its pieces.
    pub(super) fn substring(&self, text: &'a Text<'a>, range: std::ops::Range<usize>) -> Value<'a> {
        let later =
            text.pieces.iter().filter(|&&(start, _)| range.start < start as usize && (start as usize) < range.end);
        let later = later.map(|&(start, origin)| (start - range.start as u32, origin));
        let pieces: Vec<_> = std::iter::once((0, text.origin_at(range.start))).chain(later).collect();
        self.keep_text(&text.value[range], &pieces, text.reads).map_or(Value::UNKNOWN, Value::Text)
    }

    /// Joins values as a template does. `at` is the origin of the pieces that are no literal text.
    pub(super) fn concatenate(&self, parts: &[Value<'a>], at: Node<'a>) -> Value<'a> {
        #[derive(Clone)]
        struct Draft<'a>(String, Few<(u32, Node<'a>)>, Reads);

        let append = |Draft(value, pieces, reads): &mut Draft<'a>, form: Value<'a>| {
            let start = value.len() as u32;
            *reads |= form.reads();
            match form {
                Value::Text(text) if text.value.is_empty() => return,
                Value::Text(text) => {
                    pieces.extend(text.pieces.iter().map(|&(offset, origin)| (start + offset, origin)));
                    return value.push_str(text.value);
                }
                Value::Number(number) => value.push_str(&number.to_string()),
                Value::Bool(truth) => value.push_str(&truth.to_string()),
                // What looks undefined is most often set by code that was not followed.
                _ => value.push(HOLE),
            }
            pieces.push((start, at));
        };

        let (mut drafts, mut chosen_by) =
            (vec![Draft(String::with_capacity(128), Few::new(), Reads::empty())], Reads::empty());
        for &part in parts {
            chosen_by |= part.reads();
            match part {
                _ if drafts[0].0.len() > MAX_LENGTH => {}
                Value::OneOf(&(forms, _)) if drafts.len() * forms.len() <= MAX_FORMS => {
                    let extended = |draft: &Draft<'a>, form| {
                        let mut draft = draft.clone();
                        append(&mut draft, form);
                        draft
                    };
                    drafts = drafts.iter().flat_map(|draft| forms.iter().map(|&form| extended(draft, form))).collect();
                }
                _ => drafts.iter_mut().for_each(|draft| append(draft, part)),
            }
        }
        let finish = |Draft(value, pieces, reads): &Draft<'a>| match pieces[..] {
            [] => self.literal("", at),
            _ => self.keep_text(value, pieces, *reads).map_or(Value::unknown(reads.inherited()), Value::Text),
        };
        self.one_of(drafts.iter().map(finish), chosen_by)
    }
}
