//! What is given to Playwright's methods: options, functions for the browser, and selectors that have a `getBy…` form.

use std::path::Path;

use super::Model;
use crate::facts::{Flags, Kind, Node};
use crate::playwright::selector::lone_attribute;
use crate::resolve::{ApiCall, Expr, Value};

/// The `getBy…` call that does the work of `locator(selector)`.
pub struct NativeForm {
    pub method: &'static str,
    pub text: String,
    /// Whether it needs `{ exact: true }`.
    pub is_loose: bool,
    /// Whether it finds just the elements that the selector does.
    pub is_equivalent: bool,
}

impl<'a> Model<'a> {
    /// An option in a call's last argument: its value, and its property if that is written in place or else the argument.
    pub fn option(&self, call: Expr<'a>, name: &'a str) -> Option<(Value<'a>, Node<'a>)> {
        let options = call.node.arguments().last().filter(|it| !it.kind().is_literal() && !it.is(Kind::Function))?;
        let value = self.member(self.value(call.at(options)), name);
        let written = options.members(name).next_back();
        (written.is_some() || value.forms().any(|form| !form.is_unknown() && !form.is_nullish()))
            .then(|| (value, written.unwrap_or(options)))
    }

    /// The uses, inside a function, of variables from outside it, and of the `this` around it.
    pub fn captures(&self, function: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let inside = move |used: Node<'a>| used.ancestors().take_while(move |&it| function.contains(it));
        let is_outer = move |used: Node<'a>| match used.binding().map(|binding| binding.declaration()) {
            Some(declaration) => {
                let declared = declaration.parent_of_kind(Kind::Declarator);
                let value = declared.and_then(|it| it.child(1));
                // `declare const` and `declare function` describe the browser's own globals.
                let is_ambient = declared
                    .is_some_and(|it| it.parent().is_some_and(|statement| statement.code().starts_with("declare")))
                    || value.is_some_and(|it| it.is(Kind::Function) && it.body().is(Kind::Missing));
                let is_own_name = value == Some(function) && !function.has(Flags::ARROW);
                !function.contains(declaration) && !is_ambient && !is_own_name
            }
            None if used.is(Kind::This) => {
                inside(used).all(|it| !it.is(Kind::Class) && (!it.is(Kind::Function) || it.has(Flags::ARROW)))
            }
            None => false,
        };
        let is_type = move |used: Node<'a>| {
            used.has(Flags::TYPE) || inside(used).any(|it| it.has(Flags::ANNOTATION) || it.is(Kind::TypeOf))
        };
        function.subtree().filter(move |&used| is_outer(used) && !is_type(used))
    }

    /// `test_id` is the attribute that `getByTestId` reads. Without it, the configurations under `root` say.
    pub fn native_form(&self, call: &ApiCall<'a>, test_id: Option<&str>, root: &Path) -> Option<NativeForm> {
        let may_be_lone = |selector: &Expr| !selector.node.is(Kind::Text) || selector.node.name().ends_with(']');
        let selector = call.expr.argument(0).filter(|it| call.method.name == "locator" && may_be_lone(it))?;
        let selector = self.value(selector).text()?;
        let (attribute, text) = lone_attribute(selector.value)?;
        let (method, is_loose, is_equivalent) = match &*attribute {
            "placeholder" => ("getByPlaceholder", true, true),
            "alt" => ("getByAltText", true, true),
            "title" => ("getByTitle", true, true),
            // These also find labels and implicit roles.
            "aria-label" => ("getByLabel", true, false),
            "role" => ("getByRole", false, false),
            _ => {
                let configured = test_id.as_ref().map(std::slice::from_ref).or_else(|| self.test_id_attributes(root));
                let is_test_id = configured.map_or(attribute == "data-testid", |names| names.contains(&&*attribute));
                is_test_id.then_some(("getByTestId", false, configured.is_some_and(|names| names.len() == 1)))?
            }
        };
        Some(NativeForm { method, text, is_loose, is_equivalent })
    }
}
