//! `call`, `apply` and `bind`.

use crate::facts::Kind;
use crate::resolve::{Arguments, Closure, Expr, Resolver, Value};

impl<'a> Resolver<'a> {
    pub(super) fn function_method(&self, function: Value<'a>, name: &str, call: Expr<'a>) -> Option<Value<'a>> {
        match (self.with_this(function, name, call)?, name) {
            // With some arguments bound, the later ones are no longer in their places.
            (bound, "bind") => call.node.argument(1).is_none().then_some(bound),
            (Value::Function(closure), _) => Some(self.returned(closure, self.forwarded_arguments(call))),
            _ => None,
        }
    }

    /// What `f.call(…)` or `f.apply(…)` runs, or what `f.bind(…)` gives its first arguments to.
    #[inline]
    pub fn forwarded_to(&self, call: Expr<'a>) -> Option<Value<'a>> {
        let method = Some(call.node.first()).filter(|it| it.is(Kind::Member))?;
        let forwards = match method.name() {
            "call" | "apply" => true,
            "bind" => call.node.argument(1).is_some(),
            _ => false,
        };
        forwards.then(|| self.with_this(self.value(call.at(method.first())), method.name(), call))?
    }

    /// The arguments that such a call passes on.
    pub fn forwarded_arguments(&self, call: Expr<'a>) -> Arguments<'a> {
        let all = match call.node.first().name() {
            "apply" => self.argument(call, 1),
            _ => self.sequence(call, call.node.arguments().skip(1)),
        };
        all.as_list().map_or(Arguments::Open, Arguments::Given)
    }

    fn with_this(&self, function: Value<'a>, method: &str, call: Expr<'a>) -> Option<Value<'a>> {
        match function {
            _ if !matches!(method, "call" | "apply" | "bind") => None,
            Value::Function(closure) => {
                Some(Value::Function(self.keep(Closure { this: Some(self.argument(call, 0)), ..*closure })))
            }
            Value::Method(_) | Value::Runner(_) | Value::Expect(_) => Some(function),
            _ => None,
        }
    }
}
