//! What an assertion looks at: which element or answer, and the texts by which its locator finds it.

use super::Unknown;
use super::literals::{self, Sort};
use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::playwright::Effect;
use crate::playwright::selector::{self, Engine};
use crate::resolve::{ApiCall, Expr, Handle, Origin, Value as Known};
use crate::trace::values::{Element, Route, Stance, Topic, Value};

#[derive(Default)]
pub struct Subject {
    /// The texts in its locator. All but those of the last step are only implied.
    pub texts: Vec<Value>,
    pub unknown: Option<Unknown>,
    pub element: Option<Element>,
    /// The roles, test ids, selectors and names that lead to it.
    pub words: String,
    /// The method that read it, such as `status` or `count`.
    pub reading: &'static str,
    pub request: Option<(String, Route)>,
    /// Whether only the texts are wanted.
    is_terse: bool,
}

/// The element that a selector or a name in code speaks of. Its last word counts most.
pub fn element_in(name: &str) -> Option<Element> {
    let named = |word: &[u8]| {
        let mut lower = [0; "confirmations".len() + 1];
        let lower = lower.get_mut(..word.len()).filter(|it| it.len() > 1)?;
        lower.iter_mut().zip(word).for_each(|(lower, letter)| *lower = letter | 0x20);
        Element::of_bytes(lower)
    };
    let words = name.as_bytes().rsplit(|it| !it.is_ascii_alphanumeric());
    let is_one_word = |left: &u8, right: &u8| !right.is_ascii_uppercase() || !left.is_ascii_lowercase();
    let found = words.flat_map(|it| it.chunk_by(is_one_word).rev()).filter_map(named);
    found.reduce(|last, earlier| if earlier == Element::Message && last != Element::Control { earlier } else { last })
}

impl Subject {
    pub fn of<'a>(model: &Model<'a>, expr: Expr<'a>) -> Self {
        let mut subject = Self::default();
        subject.follow(model, expr, 0);
        let is_name = |node: &Node| matches!(node.kind(), Kind::Ident | Kind::Member) && !is_plumbing(node.name());
        expr.node.subtree().take(24).filter(is_name).for_each(|it| subject.note(it.name()));
        subject.settle()
    }

    /// The element that a call such as `click` or `waitFor` is about.
    pub fn of_call<'a>(model: &Model<'a>, call: &ApiCall<'a>) -> Self {
        let mut subject = Self::default();
        subject.receiver(model, call);
        subject.settle()
    }

    /// The texts by which a call such as `click` finds its element.
    pub fn texts_of<'a>(model: &Model<'a>, call: &ApiCall<'a>) -> Vec<Value> {
        let mut subject = Self { is_terse: true, ..Self::default() };
        subject.receiver(model, call);
        subject.texts
    }

    /// What an action is aimed at: the name of its element, or else the words of its selector.
    pub fn name_of<'a>(model: &Model<'a>, action: &ApiCall<'a>) -> Topic {
        let subject = Self::of_call(model, action);
        match subject.texts.iter().find(|it| it.stance == Stance::Expected) {
            _ if action.method.effect != Effect::Act => Topic::of(action.method.name),
            Some(name) => name.wording().clone(),
            None => Topic::of(&subject.words),
        }
    }

    fn settle(mut self) -> Self {
        for text in self.texts.iter_mut().filter(|it| it.element == Element::Unknown && it.stance == Stance::Expected) {
            text.element = self.element.unwrap_or(Element::Unknown);
        }
        self
    }

    fn follow<'a>(&mut self, model: &Model<'a>, expr: Expr<'a>, depth: usize) {
        let mut value = model.value(expr);
        if value.closure().is_some() {
            value = model.invoke(value, &[]);
        }
        if let Some(handle) = value.handle() {
            return self.handle(model, handle);
        }
        let mut origin = value.forms().find_map(Known::origin);
        while let Some(Origin::Member { of, name }) = origin {
            self.note(name);
            origin = Some(of);
        }
        if let Some(Origin::Answer(call)) = origin {
            self.reading = call.method.name;
            return self.receiver(model, call);
        }
        // `text.trim()` and `Number(text)` are still about that text.
        let node = expr.node.unawaited();
        let inner = match node.kind() {
            Kind::Ident => node.binding().and_then(|it| it.initializer()),
            Kind::Call => node.receiver().or(node.argument(0)),
            Kind::Member | Kind::Index | Kind::Binary => node.child(0),
            _ => None,
        };
        if let Some(inner) = inner.filter(|_| depth < 4) {
            self.follow(model, expr.at(inner), depth + 1);
            self.note(node.name());
        }
    }

    fn receiver<'a>(&mut self, model: &Model<'a>, call: &ApiCall<'a>) {
        if call.method.selector_count() > 0 {
            self.selector(model.argument(call.expr, 0));
        }
        self.handle(model, call.receiver);
    }

    /// Walks a locator's chain from its last step to its first.
    fn handle<'a>(&mut self, model: &Model<'a>, handle: &Handle<'a>) {
        let chain = std::iter::successors(handle.made_by, |call| call.receiver.made_by).take(32);
        let mut is_last = self.texts.is_empty();
        for call in chain {
            let (argument, known) = (|index| model.argument(call.expr, index), self.texts.len());
            if call.method.effect == Effect::Send {
                let route = argument(0).text().map(|it| Route::parse(&literals::with_holes(it.value)));
                self.request = route.map(|it| (call.method.name.to_ascii_uppercase(), it));
            }
            if !matches!(call.method.effect, Effect::Locate | Effect::Position) {
                break;
            }
            let (element, options) = (self.element, argument(usize::from(call.method.name != "filter")));
            match call.method.name {
                "getByRole" => {
                    let role = argument(0).as_str().unwrap_or_default();
                    self.note(if role == "status" { "status message" } else { role });
                    self.text(model, model.member(options, "name"), call.expr.node, element_in(role));
                }
                "getByText" | "getByAltText" | "getByTitle" => self.text(model, argument(0), call.expr.node, None),
                "getByLabel" | "getByPlaceholder" => {
                    self.text(model, argument(0), call.expr.node, Some(Element::Field))
                }
                "getByTestId" => self.note(argument(0).text().map_or("", |it| it.value)),
                "locator" | "filter" => {
                    self.selector(argument(0));
                    self.text(model, model.member(options, "hasText"), call.expr.node, None);
                    model.member(options, "has").handle().into_iter().for_each(|inner| self.handle(model, inner));
                }
                "or" => return self.either(model, &call),
                _ => {}
            }
            if !is_last {
                self.texts[known..].iter_mut().for_each(|it| it.stance = Stance::Implied);
                // A text inside an alert is a message, but one inside a header or a form is not of that sort.
                self.element = element.or(self.element.filter(|&it| it == Element::Message));
            }
            is_last &= call.method.name == "filter" || call.method.effect == Effect::Position;
        }
        let holder = handle
            .made_by
            .and_then(|call| call.expr.node.parent())
            .filter(|it| matches!(it.kind(), Kind::Property | Kind::Assign | Kind::Declarator));
        self.note(
            holder.map_or("", |it| if it.is(Kind::Property) { it.name() } else { it.child(0).map_or("", Node::name) }),
        );
    }

    /// `a.or(b)` passes with the text of either.
    fn either<'a>(&mut self, model: &Model<'a>, call: &ApiCall<'a>) {
        let mut other = Self::default();
        model.argument(call.expr, 0).handle().into_iter().for_each(|it| other.handle(model, it));
        self.handle(model, call.receiver);
        match (self.texts.first_mut(), other.texts.into_iter().next()) {
            (Some(first), Some(second)) => first.or(second),
            (None, second) => self.texts.extend(second),
            _ => {}
        }
    }

    fn selector(&mut self, selector: Known) {
        let Some(text) = selector.forms().find_map(Known::text) else { return };
        let parts: Vec<_> = selector::parts(text.value).collect();
        for (index, part) in parts.iter().enumerate().rev() {
            let place = || text.origin_at(part.body_offset).into();
            let (found, rest) =
                if part.engine == Engine::Text { (vec![part.body], String::new()) } else { quoted_texts(part.body) };
            self.note(&rest);
            let mut values = found.into_iter().filter_map(|it| literals::of_selector_text(it, place()));
            let Some(mut value) = values.next() else { continue };
            for other in values {
                if rest.contains([',', '|']) && !rest.contains("contains") {
                    value.or(other)
                } else {
                    self.texts.push(std::mem::replace(&mut value, other))
                }
            }
            let stance = if index + 1 == parts.len() { Stance::Expected } else { Stance::Implied };
            self.texts.push(Value { stance, ..value });
        }
    }

    fn text<'a>(&mut self, model: &Model<'a>, given: Known<'a>, at: Node<'a>, element: Option<Element>) {
        let (values, unknown) = literals::values(model, given, at, Sort::Any);
        self.texts.extend(values.into_iter().map(|it| Value { element: element.unwrap_or(it.element), ..it }));
        self.unknown = self.unknown.or(unknown);
    }

    fn note(&mut self, words: &str) {
        if self.is_terse || words.is_empty() {
            return;
        }
        self.element = self.element.or_else(|| element_in(words));
        self.words.reserve(if self.words.is_empty() { 120 } else { 0 });
        self.words.push(' ');
        self.words.push_str(words);
    }
}

fn is_plumbing(name: &str) -> bool {
    name.starts_with("getBy")
        || name.ends_with("Page") && !name.starts_with("per") && !name.ends_with("PerPage")
        || matches!(name, "page" | "locators" | "locator" | "filter" | "first" | "last" | "nth" | "trim" | "inputValue")
}

/// The texts that a CSS or XPath selector asks for, and the selector without them.
fn quoted_texts(selector: &str) -> (Vec<&str>, String) {
    let (mut texts, mut rest, mut unread) = (Vec::new(), String::new(), selector);
    while let Some((before, after)) = unread.find(['"', '\'']).map(|at| unread.split_at(at)) {
        let Some(length) = after[1..].find(&after[..1]) else { break };
        let lead = before.trim_end_matches([' ', '=', ',', '(', ')', '*', '^']);
        let leads =
            ["text", "text-is", "normalize-space", "(.", "[.", "aria-label", "placeholder", "title", "alt", "[name"];
        rest.push_str(before);
        match &after[1..=length] {
            text if leads[..leads.len() - usize::from(!selector.contains("role") && !before.starts_with("button"))]
                .iter()
                .any(|it| lead.ends_with(it)) =>
            {
                texts.push(text)
            }
            other => rest.push_str(other),
        }
        unread = &after[length + 2..];
    }
    (texts, rest + unread)
}
