//! Which tokens make up the code that a finding is about.
//!
//! Only the finding's start is trusted. Many findings end with their first line, and so wherever a formatter wraps.

use std::ops::Range;

use super::tokens::{self, Kind, Token};

/// How many tokens count on either side of a finding's start.
const REACH: usize = 48;
/// How many are looked at, with those that do not count.
const SIGHT: usize = REACH * 8;

pub struct Code<'a> {
    text: &'a [u8],
    tokens: Vec<Token>,
    /// The indices of the tokens that name a test, a step or a function.
    landmarks: Vec<usize>,
}

pub struct Extent<'a> {
    /// The faulty code.
    pub fault: Vec<&'a [u8]>,
    /// The name of the enclosing test or function, and of what the faulty code is passed to.
    pub surroundings: Vec<&'a [u8]>,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut code = Self { text: text.as_bytes(), tokens: tokens::scan(text), landmarks: Vec::new() };
        code.landmarks = (1..code.tokens.len()).filter(|&at| code.is_landmark(at)).collect();
        code
    }

    /// `None` if no token lies at the offset, as in a comment.
    pub fn extent(&self, offset: u32) -> Option<Extent<'a>> {
        let mut first = self.tokens.partition_point(|token| token.span.end <= offset);
        self.tokens.get(first).filter(|token| token.span.start <= offset)?;
        // A finding about a test sits at its title or at `test`, as the two share a line or not.
        if first >= 2 && self.text(first - 1) == b"(" && self.title_end(first - 1).is_some() {
            first -= 2;
        }
        let (start, end) = (self.chain_start(first), self.operand_end(first));
        let ahead = (first..end).take_while(|&at| at == first || !self.starts_function(at));
        let fault = self.counted(start..first).chain(self.counted(ahead).take(REACH)).collect();

        let landmark = self.landmarks[..self.landmarks.partition_point(|&at| at < first)].last().copied();
        let callee = if start >= 2 && self.text(start - 1) == b"(" { self.chain_start(start - 2) } else { start };
        Some(Extent { fault, surroundings: self.counted(landmark.into_iter().chain(callee..start)).collect() })
    }

    fn kind(&self, at: usize) -> Option<Kind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    fn text(&self, at: usize) -> &'a [u8] {
        self.tokens.get(at).map_or(&[], |token| &self.text[token.span.range()])
    }

    /// Formatters add and remove these marks.
    fn counts(&self, at: usize) -> bool {
        !matches!(self.kind(at), Some(Kind::Mark(b',' | b';' | b'(' | b')')))
    }

    fn counted(&self, tokens: impl Iterator<Item = usize>) -> impl Iterator<Item = &'a [u8]> {
        tokens.filter(|&at| self.counts(at)).map(|at| self.text(at))
    }

    fn in_sight(&self, start: usize) -> Range<usize> {
        start..self.tokens.len().min(start + SIGHT)
    }

    /// By how much a token changes the depth of brackets. A template's `${` and `}` are brackets too.
    fn nesting(&self, at: usize) -> i32 {
        let text = self.text(at);
        match self.kind(at) {
            Some(Kind::Mark(b'(' | b'[' | b'{')) => 1,
            Some(Kind::Mark(b')' | b']' | b'}')) => -1,
            Some(Kind::Text) => i32::from(text.ends_with(b"${")) - i32::from(text.starts_with(b"}")),
            _ => 0,
        }
    }

    fn starts_function(&self, at: usize) -> bool {
        self.text(at) == b"=" && self.text(at + 1) == b">" || matches!(self.text(at), b"async" | b"function")
    }

    fn is_landmark(&self, at: usize) -> bool {
        match self.tokens[at].kind {
            Kind::Word => matches!(self.text(at - 1), b"async" | b"function" | b"get"),
            Kind::Text => self.text(at - 1) == b"(" && self.title_end(at - 1).is_some(),
            Kind::Mark(_) => false,
        }
    }

    /// Where the first argument ends, if this `(` opens a call with a function among its later arguments.
    fn title_end(&self, open: usize) -> Option<usize> {
        let (mut depth, mut comma) = (0, None);
        for at in self.in_sight(open) {
            depth += self.nesting(at);
            match depth {
                ..=0 => break,
                1 if self.starts_function(at) => return comma,
                1 if self.text(at) == b"," => comma = comma.or(Some(at)),
                _ => {}
            }
        }
        None
    }

    /// Where the member chain that leads to this token starts: `page` for `first` in `page.locator('a').first()`.
    fn chain_start(&self, token: usize) -> usize {
        let (mut start, mut depth, mut counted) = (token, 0, 0);
        while start > 0 && counted < REACH && token - start < SIGHT {
            let here = self.text(start);
            let is_suffix = start < token && matches!(here, b"." | b"?" | b"!" | b"(" | b"[");
            let continues = match self.tokens[start - 1].kind {
                _ if depth > 0 => true,
                Kind::Mark(b'.') => true,
                Kind::Mark(b'?' | b'!') => here == b".",
                Kind::Mark(b')' | b']') | Kind::Word | Kind::Text => is_suffix,
                Kind::Mark(_) => false,
            };
            if !continues {
                break;
            }
            start -= 1;
            depth -= self.nesting(start);
            counted += usize::from(self.counts(start));
        }
        start
    }

    /// Where the code that starts at this token ends: a method with its arguments, or else a whole chain or sum.
    /// Of a test only the title counts, so that editing its tags or its body keeps its entry.
    fn operand_end(&self, first: usize) -> usize {
        let is_method = first > 0 && self.text(first - 1) == b".";
        let (mut depth, mut wants_operand) = (0, true);
        for at in self.in_sight(first) {
            let text = self.text(at);
            if depth == 0 {
                let is_joint = !is_method && matches!(text, b"." | b"+") || text == b"?" && self.text(at + 1) == b".";
                let continues = wants_operand || is_joint || matches!(text, b"(" | b"[" | b"!");
                if !continues || self.nesting(at) < 0 || text == b";" {
                    return at;
                }
                if let Some(end) = (text == b"(").then(|| self.title_end(at)).flatten() {
                    return end;
                }
                wants_operand = is_joint || matches!(text, b"await" | b"new" | b"return");
            }
            depth += self.nesting(at);
        }
        self.in_sight(first).end
    }
}
