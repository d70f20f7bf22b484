//! Texts that this file hands to Playwright, at once or through the suite's own wrappers.

use super::{Call, Model, Summary};
use crate::facts::{Kind, Node};
use crate::playwright::selector::{self, Feature};
use crate::resolve::{Arguments, Expr, Instance, Reads, Text, Value, Verb};
use crate::source::has_word;

const MAX_WRAPPERS: usize = 12;
/// Of the places where one call's arguments reach Playwright, so many are looked at.
const MAX_ARRIVALS: usize = 48;

/// An object with more properties is not searched for texts: it is taken to have some.
const MAX_PROPERTIES: usize = 12;

/// What Playwright takes a text for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sink {
    Selector,
    TestId,
    /// The `mode` of `describe.configure`.
    Mode,
}

impl Sink {
    fn summary(self) -> Summary {
        match self {
            Sink::Selector => Summary::HandsOnSelector,
            Sink::TestId => Summary::HandsOnTestId,
            Sink::Mode => Summary::HandsOnMode,
        }
    }

    /// Whether a rule can find fault with this text, or with a longer one because of it.
    fn may_object_to(self, text: &str) -> bool {
        match self {
            Sink::Selector => selector::may_have_features(text),
            Sink::TestId => true,
            Sink::Mode => text == "serial",
        }
    }
}

#[derive(Clone, Copy)]
struct Arrival<'a> {
    value: Value<'a>,
    /// The argument of Playwright's own function.
    argument: Node<'a>,
}

/// One form of one text that reaches Playwright because of one place in this file.
#[derive(Clone, Copy)]
pub struct Handover<'a> {
    pub text: &'a Text<'a>,
    /// The argument of Playwright's own function.
    pub arrival: Node<'a>,
    /// The wrapper's call, or the subclass that feeds its base. `None` where Playwright is called directly.
    through: Option<Node<'a>>,
}

/// Who answers for a piece of a handed text.
#[derive(Clone, Copy)]
pub struct Blame<'a> {
    /// The argument, or a subclass's field, in this file.
    pub at: Node<'a>,
    /// The literal that wrote the piece.
    pub origin: Node<'a>,
    pub arrival: Node<'a>,
}

#[derive(Clone, Copy)]
pub struct SelectorFault<'a> {
    pub feature: Feature,
    pub text: &'a str,
    pub blame: Blame<'a>,
}

impl<'a> Model<'a> {
    /// The texts that reach `sink`. Those that go through a wrapper are left out where no rule could object to them.
    pub fn handovers(&self, sink: Sink) -> &[Handover<'a>] {
        self.handovers[sink as usize].get_or_init(|| {
            let (mut handovers, mut arrivals) = (Vec::new(), Vec::new());
            // Wrappers of `describe.configure` are rare, and looking for them is not worth it in every file.
            let text = self.file.source.text();
            let names_mode = |at: usize| ["'s", "\"s", ".S"].iter().any(|start| text[..at].ends_with(start));
            let has_wrappers = sink != Sink::Mode
                || memchr::memmem::find_iter(text.as_bytes(), "erial").any(names_mode)
                || has_word(text, "SERIAL");
            let matters = |node: Node<'a>| match node.kind() {
                Kind::Text => sink.may_object_to(node.name()),
                Kind::Spread => true,
                _ => self.holds_text(self.value(node), sink, 3),
            };
            // A variable's value is remembered, so asking for it is cheaper than asking what the callee does.
            let is_harmless = |argument: Node<'a>| match argument.kind() {
                Kind::Function => true,
                Kind::Ident => {
                    argument.binding().is_some_and(|it| it.initializer().is_none_or(|it| it.kind().is_literal()))
                        && !matters(argument)
                }
                kind => kind.is_literal() && !matters(argument),
            };
            for call in &self.calls {
                let call = &self.seen_through(call);
                let arguments = || call.node().arguments();
                let through = match call.callee {
                    Value::Method(_) | Value::Runner(_) => None,
                    Value::Function(closure) if closure.function.node.has_empty_note(sink.summary() as u32) => continue,
                    Value::Function(_) | Value::Class(_)
                        if has_wrappers
                            && !arguments().all(is_harmless)
                            && self.hands_on(call, sink)
                            && arguments().any(matters) =>
                    {
                        Some(call.node())
                    }
                    _ => continue,
                };
                self.arrivals(call, sink, 0, &mut arrivals);
                if !arrivals.is_empty() {
                    add_forms(&mut handovers, &mut arrivals, through);
                }
            }
            for class in self.file.classes().filter(|class| has_wrappers && class.child(0).is_some()) {
                let has_handing_base =
                    self.lineage(class.into()).skip(1).any(|base| !self.handing_calls(base.node, sink).is_empty());
                if has_handing_base
                    && supplied_by(class).any(matters)
                    && let Value::Instance(instance) = self.open_instance(class.into())
                {
                    self.arrivals_in_instance(instance, 1, sink, 0, &mut arrivals);
                    add_forms(&mut handovers, &mut arrivals, Some(class));
                }
            }
            handovers
        })
    }

    /// Who wrote the piece at `offset` of a handed text. `None` if it is the wrapper's own, and so is reported there.
    pub fn blame(&self, handover: &Handover<'a>, offset: usize) -> Option<Blame<'a>> {
        let origin = handover.text.origin_at(offset);
        let carries =
            |&candidate: &Node<'a>| candidate.contains(origin) || self.carries(self.value(candidate), origin, 3);
        let at = match handover.through {
            None => handover.arrival,
            Some(_) if handover.arrival.function().is_some_and(|wrapper| wrapper.contains(origin)) => return None,
            Some(class) if class.is(Kind::Class) => supplied_by(class).find(carries)?,
            Some(call) => call.arguments().map(|it| if it.is(Kind::Spread) { it.first() } else { it }).find(carries)?,
        };
        Some(Blame { at, origin, arrival: handover.arrival })
    }

    /// What the house rules forbid in this file's selectors, in the order of each selector's text.
    pub fn selector_faults(&self) -> &[SelectorFault<'a>] {
        self.selector_faults.get_or_init(|| {
            let faults = self.handovers(Sink::Selector).iter().flat_map(|handover| {
                selector::features(handover.text.value).into_iter().filter_map(|found| {
                    Some(SelectorFault {
                        feature: found.feature,
                        text: found.text,
                        blame: self
                            .blame(handover, found.offset)
                            .or_else(|| self.blame(handover, found.value_offset))?,
                    })
                })
            });
            faults.collect()
        })
    }

    fn carries(&self, value: Value<'a>, origin: Node<'a>, depth: usize) -> bool {
        let inside = |inner: Value<'a>| depth > 0 && self.carries(inner, origin, depth - 1);
        value.forms().any(|form| match form {
            Value::Text(text) => text.origins().any(|piece| piece == origin),
            Value::List(&(items, _)) => items.iter().copied().any(inside),
            Value::Many(&(item, _)) => inside(item),
            Value::Object(literal) if literal.node.contains(origin) => true,
            Value::Object(_) | Value::Merged(_) => {
                self.entries(form).is_some_and(|all| all.iter().any(|entry| inside(entry.1)))
            }
            _ => false,
        })
    }

    fn holds_text(&self, value: Value<'a>, sink: Sink, depth: usize) -> bool {
        let inside = |inner: Value<'a>| depth > 0 && self.holds_text(inner, sink, depth - 1);
        value.forms().any(|form| match form {
            Value::Text(text) => sink.may_object_to(text.value),
            Value::List(&(items, _)) => items.iter().copied().any(inside),
            Value::Many(&(item, _)) => inside(item),
            Value::Object(literal) if literal.node.child(MAX_PROPERTIES).is_some() => true,
            Value::Object(_) | Value::Merged(_) => {
                self.entries(form).is_none_or(|all| all.iter().any(|it| inside(it.1)))
            }
            _ => false,
        })
    }

    fn hands_on(&self, call: &Call<'a>, sink: Sink) -> bool {
        match call.callee {
            Value::Function(closure) => !self.handing_calls(closure.function.node, sink).is_empty(),
            Value::Class(&class) if call.node().is(Kind::New) => {
                self.lineage(class).any(|class| !self.handing_calls(class.node, sink).is_empty())
            }
            _ => false,
        }
    }

    fn arrivals(&self, call: &Call<'a>, sink: Sink, depth: usize, found: &mut Vec<Arrival<'a>>) {
        let direct = match (sink, call.callee) {
            (Sink::Selector, Value::Method(&(_, method))) => method.selector_count(),
            (Sink::TestId, Value::Method(&(_, method))) => usize::from(method.name == "getByTestId"),
            (Sink::Mode, Value::Runner(runner)) => usize::from(runner.verb == Verb::Configure),
            _ => 0,
        };
        let may_arrive = direct > 0 || matches!(call.callee, Value::Function(_));
        let forwarded =
            may_arrive.then(|| self.forwarded_to(call.expr)).flatten().map(|_| self.forwarded_arguments(call.expr));
        for (index, argument) in call.node().arguments().skip(usize::from(forwarded.is_some())).take(direct).enumerate()
        {
            let value = match forwarded {
                None => self.argument(call.expr, index),
                Some(Arguments::Given(values)) if index < values.len() => values[index],
                Some(_) => break,
            };
            found
                .push(Arrival { value: if sink == Sink::Mode { self.member(value, "mode") } else { value }, argument });
        }
        match call.callee {
            Value::Method(_) | Value::Runner(_) => {}
            _ if depth == MAX_WRAPPERS || !self.hands_on(call, sink) => {}
            Value::Function(closure) => {
                let env = self.enter(closure, forwarded.unwrap_or(Arguments::Written(call.expr)));
                let handing = self.handing_calls(closure.function.node, sink).iter();
                self.arrivals_at(handing.map(|&node| Expr { node, env }), sink, depth, found);
            }
            Value::Class(&class) => {
                self.arrivals_in_instance(
                    self.instantiate(class, Arguments::Written(call.expr)),
                    0,
                    sink,
                    depth,
                    found,
                );
            }
            _ => {}
        }
    }

    /// What reaches Playwright from the instance's construction, in its classes but for the `lowest` first.
    fn arrivals_in_instance(
        &self,
        instance: &'a Instance<'a>,
        lowest: usize,
        sink: Sink,
        depth: usize,
        found: &mut Vec<Arrival<'a>>,
    ) {
        let handing = self.lineage(instance.class).skip(lowest).flat_map(|class| self.handing_calls(class.node, sink));
        self.arrivals_at(
            handing.map(|&node| Expr { node, env: self.inside_instance(instance, node) }),
            sink,
            depth,
            found,
        );
    }

    fn arrivals_at(
        &self,
        calls: impl Iterator<Item = Expr<'a>>,
        sink: Sink,
        depth: usize,
        found: &mut Vec<Arrival<'a>>,
    ) {
        for inner in calls {
            if found.len() < MAX_ARRIVALS && self.can_run(inner) {
                self.step(inner.node, || self.arrivals(&self.seen_through(&self.call(inner)), sink, depth + 1, found));
            }
        }
    }

    /// The calls in a function that hand one of its parameters on to Playwright, or those in a class that so
    /// hand on what an instance is constructed with.
    fn handing_calls(&self, owner: Node<'a>, sink: Sink) -> &'a [Node<'a>] {
        let is_class = owner.is(Kind::Class);
        if !is_class && owner.parameters().next().is_none() {
            return &[];
        }
        self.summary(sink.summary(), owner, || {
            let wanted = if is_class { Reads::CONSTRUCTION } else { Reads::parameter_of(owner) };
            let is_input = |node: Node<'a>| match node.binding() {
                Some(binding) => owner.contains(binding.declaration()),
                None => is_class && node.is(Kind::This),
            };
            let hands_on = |&node: &Node<'a>| {
                let mut inputs =
                    node.arguments().filter(|it| !it.is(Kind::Function) && it.subtree().any(is_input)).peekable();
                let Some(call) = inputs.peek().map(|_| self.seen_through(&self.call(node))) else { return false };
                let mut passes_input = || inputs.any(|argument| self.may_read(argument, wanted));
                // In untyped code, what `this.tab.click(selector)` calls is known only once the caller has supplied `tab`.
                if let Value::Unknown(reads, _) = call.callee {
                    let is_supplied = reads.intersects(Reads::PARAMETERS | Reads::CONSTRUCTION);
                    return is_supplied && !reads.intersects(Reads::NOT_PLAYWRIGHT | Reads::LIBRARY) && passes_input();
                }
                let mut arrivals = Vec::new();
                if call.api().is_some() || call.runner().is_some() || self.hands_on(&call, sink) && passes_input() {
                    self.arrivals(&call, sink, 0, &mut arrivals);
                }
                let is_open = |form: Value| {
                    form.text().is_none_or(|text| sink != Sink::Selector || selector::has_open_hole(text.value))
                };
                arrivals
                    .iter()
                    .any(|Arrival { value, .. }| value.reads().intersects(wanted) && value.forms().any(is_open))
            };
            owner.calls().filter(hands_on).collect()
        })
    }

    /// Whether an argument, or a property of it, depends on any of `wanted`.
    pub(super) fn may_read(&self, argument: Node<'a>, wanted: Reads) -> bool {
        match argument.kind() {
            Kind::Object | Kind::Property | Kind::Spread => {
                argument.children().any(|inner| self.may_read(inner, wanted))
            }
            _ => self.value(argument).forms().any(|form| {
                form.reads().intersects(wanted)
                    || matches!(form, Value::Object(literal) if literal.node.function().is_some())
            }),
        }
    }
}

fn add_forms<'a>(handovers: &mut Vec<Handover<'a>>, arrivals: &mut Vec<Arrival<'a>>, through: Option<Node<'a>>) {
    for Arrival { value, argument } in arrivals.drain(..) {
        handovers.extend(value.forms().filter_map(Value::text).map(|text| Handover {
            text,
            arrival: argument,
            through,
        }));
    }
}

/// What a subclass gives its base: the arguments of `super(…)`, and the values of its fields and getters.
fn supplied_by(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let arguments = class.calls().filter(|call| call.first().is(Kind::Super)).flat_map(Node::arguments);
    let values = class.subtree().filter_map(move |node| match node.kind() {
        Kind::Property if node.parent() == Some(class) => node.child(1).filter(|value| !value.is(Kind::Function)),
        Kind::Assign if node.first().child(0).is_some_and(|object| object.is(Kind::This)) => node.child(1),
        Kind::Return => node.child(0),
        _ => None,
    });
    arguments.chain(values)
}
