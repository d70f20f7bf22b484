//! Where a value is written. A configuration's order and conditions are lost in its value, but not in its text.

use crate::facts::{Flags, Kind, Node};
use crate::model::Model;
use crate::resolve::{Expr, Value};

impl<'a> Model<'a> {
    /// One step from a constant, an import or a member to the expression that gives it its value.
    pub fn written(&self, expr: Expr<'a>) -> Option<Expr<'a>> {
        let node = expr.node;
        match node.kind() {
            Kind::Await => Some(expr.at(node.first())),
            Kind::Ident => {
                let binding = node.binding()?;
                let imported = || binding.declaration().parent_of_kind(Kind::Imported);
                binding.initializer().or_else(imported).map(|it| expr.at(it))
            }
            Kind::Imported if !node.has(Flags::NAMESPACE) => {
                let path = self.suite.resolve(node.file().path(), node.parent()?.first().name())?;
                exported(self.suite.file(path).ok()?.root(), node.child(0).map_or("default", Node::name))
            }
            Kind::Require => {
                let path = self.suite.resolve(node.file().path(), self.value(expr.at(node.first())).as_str()?)?;
                self.suite.file(path).ok()?.whole_export().map(Expr::from)
            }
            Kind::Member | Kind::Index => match self.value(expr.at(node.first())) {
                Value::Module(&module) => exported(module, node.name()),
                Value::Object(literal) => {
                    let last = literal.node.members(node.name()).next_back().filter(|it| it.is(Kind::Property))?;
                    (!last.later_siblings().any(|it| it.is(Kind::Spread))).then(|| literal.at(last.second()))
                }
                _ => None,
            },
            _ => None,
        }
    }
}

fn exported<'a>(module: Node<'a>, name: &str) -> Option<Expr<'a>> {
    let whole = || module.file().whole_export().filter(|_| name == "default");
    module.exported(name).next_back().or_else(whole).map(Expr::from)
}
