//! CommonJS exports, as people write them and as compilers emit them.

use swc_ecma_ast::{self as ast, Expr};

use super::{Kind, Lowering};

fn is_module_exports(member: &ast::MemberExpr) -> bool {
    member.prop.is_ident_with("exports") && member.obj.is_ident_ref_to("module")
}

fn is_exports(object: &Expr) -> bool {
    object.is_ident_ref_to("exports") || object.as_member().is_some_and(is_module_exports)
}

impl Lowering<'_> {
    pub(super) fn note_commonjs_assignment(&mut self, target: &ast::MemberExpr, name: &str, value: u32) {
        if is_module_exports(target) {
            self.tables.whole_export = Some(value);
        } else if is_exports(&target.obj) {
            self.add_export(name, value);
        }
    }

    /// `__exportStar(require('…'), exports)` and `Object.defineProperty(exports, 'name', { get: () => value })`.
    pub(super) fn note_commonjs_call(&mut self, call: u32, callee: &Expr, arguments: &[ast::ExprOrSpread]) {
        let inside = &self.tables.nodes[call as usize..];
        let find = |kind: Kind| inside.iter().position(|node| node.kind == kind).map(|offset| call + offset as u32 + 1);
        match arguments {
            [_, target] if is_exports(&target.expr) => self.tables.star_exports.extend(find(Kind::Require)),
            [target, name, _] if is_exports(&target.expr) => {
                if callee.as_member().is_some_and(|member| member.prop.is_ident_with("defineProperty"))
                    && let Expr::Lit(ast::Lit::Str(name)) = &*name.expr
                    && let Some(value) = find(Kind::Return).filter(|&value| value < self.next_id())
                {
                    self.add_export(&name.value.to_string_lossy(), value);
                }
            }
            _ => {}
        }
    }
}
