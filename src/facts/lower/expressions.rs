use swc_atoms::Wtf8Atom;
use swc_common::Spanned;
use swc_ecma_ast::{self as ast, BinaryOp, Expr, Lit, UnaryOp};
use swc_ecma_visit::{Visit, VisitWith};

use super::declarations::Target;
use super::{Flags, Kind, Lowering, Meaning, MemberEntry, NONE, Operator, name_hash, span_of};

/// The position of a later argument is written down.
const COUNTED_ARGUMENTS: u32 = 16;

/// For syntax that has no node of its own, swc's visitor finds the expressions inside.
impl Visit for Lowering<'_> {
    fn visit_expr(&mut self, expression: &Expr) {
        self.expression(expression);
    }

    fn visit_jsx_element_child(&mut self, child: &ast::JSXElementChild) {
        self.deeper(|this| child.visit_children_with(this));
    }
}

impl Lowering<'_> {
    pub(super) fn expression(&mut self, expression: &Expr) -> u32 {
        match expression {
            Expr::Ident(ident) => self.reference(ident, Meaning::Value),
            Expr::Member(member) => self.member(member),
            Expr::Call(call) => match &call.callee {
                ast::Callee::Expr(callee) => self.call(call.span, callee, &call.args, call.type_args.as_deref()),
                ast::Callee::Import(_) => self.require(call.span, &call.args),
                ast::Callee::Super(it) => self
                    .invocation(Kind::Call, call.span, &call.args, None, |this| this.bound_leaf(Kind::Super, it.span)),
            },
            Expr::New(new) => {
                let arguments = new.args.as_deref().unwrap_or_default();
                self.invocation(Kind::New, new.span, arguments, None, |this| this.expression(&new.callee))
            }
            Expr::OptChain(chain) => self.optional_chain(chain),
            Expr::SuperProp(access) => self.super_member(access),
            Expr::Await(it) => self.with(Kind::Await, it.span, [&it.arg]),
            Expr::Lit(literal) => self.literal(literal),
            Expr::Tpl(template) => self.template(template),
            Expr::TaggedTpl(it) => self.node(Kind::Tagged, it.span, |this| {
                this.expression(&it.tag);
                this.template(&it.tpl);
            }),
            Expr::This(it) => self.bound_leaf(Kind::This, it.span),
            Expr::Array(array) => self.node(Kind::Array, array.span, |this| {
                for element in &array.elems {
                    match element {
                        Some(element) => this.element(element),
                        None => this.missing(),
                    };
                }
            }),
            Expr::Object(object) => self.object(object),
            Expr::Arrow(arrow) => self.arrow(arrow),
            Expr::Fn(it) => self.self_named(it.ident.as_ref(), |this| this.function(&it.function, NONE)),
            Expr::Class(it) => self.self_named(it.ident.as_ref(), |this| this.class(&it.class)),
            Expr::Unary(it) => {
                let id = self.with(Kind::Unary, it.span, [&it.arg]);
                self.at(id).operator = unary_operator(it.op);
                id
            }
            Expr::Update(it) => self.node(Kind::Update, it.span, |this| this.written(&it.arg)),
            Expr::Bin(it) => {
                let id = self.with(Kind::Binary, it.span, [&it.left, &it.right]);
                self.at(id).operator = binary_operator(it.op);
                id
            }
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Cond(it) => self.with(Kind::Conditional, it.span, [&it.test, &it.cons, &it.alt]),
            Expr::Seq(it) => self.with(Kind::Sequence, it.span, &it.exprs),
            Expr::Paren(it) => self.unwrap(it.span, &it.expr, None),
            Expr::TsNonNull(it) => self.unwrap(it.span, &it.expr, None),
            Expr::TsConstAssertion(it) => self.unwrap(it.span, &it.expr, None),
            Expr::TsSatisfies(it) => self.unwrap(it.span, &it.expr, None),
            Expr::TsInstantiation(it) => self.unwrap(it.span, &it.expr, None),
            Expr::TsAs(it) => self.unwrap(it.span, &it.expr, Some(&it.type_ann)),
            Expr::TsTypeAssertion(it) => self.unwrap(it.span, &it.expr, Some(&it.type_ann)),
            other => self.node(Kind::Other, other.span(), |this| other.visit_children_with(this)),
        }
    }

    pub(super) fn with<'e>(
        &mut self,
        kind: Kind,
        span: swc_common::Span,
        children: impl IntoIterator<Item = &'e Box<Expr>>,
    ) -> u32 {
        self.node(kind, span, |this| children.into_iter().for_each(|child| _ = this.expression(child)))
    }

    pub(super) fn optional(&mut self, expression: Option<&Expr>) -> u32 {
        match expression {
            Some(expression) => self.expression(expression),
            None => self.missing(),
        }
    }

    /// Lowers what is inside parentheses or a cast, and notes the outer span and the type.
    fn unwrap(&mut self, outer: swc_common::Span, inner: &Expr, cast: Option<&ast::TsType>) -> u32 {
        let id = self.deeper(|this| this.expression(inner)).unwrap_or_else(|| self.missing());
        match self.tables.wrapped.last_mut() {
            Some((last, span)) if *last == id => *span = span_of(outer),
            _ => self.tables.wrapped.push((id, span_of(outer))),
        }
        if self.at(id).kind != Kind::Function {
            self.annotate(id, cast);
        }
        id
    }

    fn element(&mut self, element: &ast::ExprOrSpread) -> u32 {
        match element.spread {
            Some(_) => self.with(Kind::Spread, element.span(), [&element.expr]),
            None => self.expression(&element.expr),
        }
    }

    pub(super) fn named_member(
        &mut self,
        span: swc_common::Span,
        name: swc_common::Span,
        object: impl FnOnce(&mut Self) -> u32,
    ) -> u32 {
        let id = self.node(Kind::Member, span.with_hi(name.hi), object);
        self.at(id).detail = name.hi.0 - name.lo.0;
        id
    }

    fn member(&mut self, member: &ast::MemberExpr) -> u32 {
        match &member.prop {
            ast::MemberProp::Computed(key) => self.with(Kind::Index, member.span, [&member.obj, &key.expr]),
            name => self.named_member(member.span, name.span(), |this| this.expression(&member.obj)),
        }
    }

    fn super_member(&mut self, access: &ast::SuperPropExpr) -> u32 {
        let object = |this: &mut Self| this.bound_leaf(Kind::Super, access.obj.span);
        match &access.prop {
            ast::SuperProp::Ident(name) => self.named_member(access.span, name.span, object),
            ast::SuperProp::Computed(key) => self.node(Kind::Index, access.span, |this| {
                object(this);
                this.expression(&key.expr);
            }),
        }
    }

    fn optional_chain(&mut self, chain: &ast::OptChainExpr) -> u32 {
        let id = match &*chain.base {
            ast::OptChainBase::Member(member) => self.member(member),
            ast::OptChainBase::Call(it) => self.call(chain.span, &it.callee, &it.args, it.type_args.as_deref()),
        };
        self.at(id).span = span_of(chain.span);
        self.flag(id, Flags::OPTIONAL, chain.optional)
    }

    fn call(
        &mut self,
        span: swc_common::Span,
        callee: &Expr,
        arguments: &[ast::ExprOrSpread],
        types: Option<&ast::TsTypeParamInstantiation>,
    ) -> u32 {
        if callee.is_ident_ref_to("require") && arguments.len() == 1 {
            return self.require(span, arguments);
        }
        let id = self.invocation(Kind::Call, span, arguments, types, |this| this.expression(callee));
        self.note_commonjs_call(id, callee, arguments);
        id
    }

    fn invocation(
        &mut self,
        kind: Kind,
        span: swc_common::Span,
        arguments: &[ast::ExprOrSpread],
        types: Option<&ast::TsTypeParamInstantiation>,
        callee: impl FnOnce(&mut Self) -> u32,
    ) -> u32 {
        self.node(kind, span, |this| {
            this.tables.calls.push(this.parent);
            callee(this);
            for (position, argument) in (0..).zip(arguments) {
                let id = this.element(argument);
                if position >= COUNTED_ARGUMENTS {
                    this.tables.late_arguments.push((id, position));
                }
            }
            if let Some(types) = types {
                let id = this.node(Kind::TypeArguments, types.span, |this| this.types(&types.params));
                this.flag(id, Flags::ANNOTATION, true);
            }
        })
    }

    fn require(&mut self, span: swc_common::Span, arguments: &[ast::ExprOrSpread]) -> u32 {
        self.node(Kind::Require, span, |this| {
            let specifier = this.optional(arguments.first().map(|argument| &*argument.expr));
            if this.at(specifier).kind == Kind::Text {
                this.tables.specifiers.push(specifier);
            }
        })
    }

    fn literal(&mut self, literal: &Lit) -> u32 {
        match literal {
            Lit::Str(text) => self.string(text),
            Lit::Num(number) => self.number(number.span, number.value),
            Lit::Bool(it) => self.leaf(if it.value { Kind::True } else { Kind::False }, it.span),
            Lit::Null(it) => self.leaf(Kind::Null, it.span),
            Lit::Regex(it) => self.leaf(Kind::Regex, it.span),
            other => self.leaf(Kind::Other, other.span()),
        }
    }

    pub(super) fn number(&mut self, span: swc_common::Span, value: f64) -> u32 {
        let id = self.leaf(Kind::Number, span);
        self.at(id).detail = self.tables.numbers.len() as u32;
        self.tables.numbers.push(value);
        id
    }

    pub(super) fn string(&mut self, text: &ast::Str) -> u32 {
        // The lexer's shortcut leaves the value of a string without escapes empty.
        let is_as_written = text.value.is_empty() && self.text.as_bytes().get(text.span.lo.0 as usize) != Some(&b'\\');
        self.text_node(text.span, (!is_as_written).then_some(&text.value), true)
    }

    fn text_node(&mut self, span: swc_common::Span, value: Option<&Wtf8Atom>, quoted: bool) -> u32 {
        let id = self.leaf(Kind::Text, span);
        // Escapes and CRLF make the value shorter than its source.
        let written = (span.hi.0 - span.lo.0) as usize;
        if let Some(value) = value.filter(|value| value.len() + 2 * usize::from(quoted) != written) {
            self.at(id).detail = self.tables.texts.len() as u32;
            self.tables.texts.push(value.to_string_lossy().into());
        }
        self.flag(id, Flags::QUOTED, quoted)
    }

    fn template(&mut self, template: &ast::Tpl) -> u32 {
        if let [only] = &template.quasis[..] {
            return self.text_node(template.span, only.cooked.as_ref(), true);
        }
        self.node(Kind::Template, template.span, |this| {
            for (index, part) in template.quasis.iter().enumerate() {
                this.text_node(part.span, part.cooked.as_ref(), false);
                if let Some(substitution) = template.exprs.get(index) {
                    this.expression(substitution);
                }
            }
        })
    }

    /// Lowers the target of an assignment.
    pub(super) fn written(&mut self, target: &Expr) -> u32 {
        let id = self.expression(target);
        let is_variable = self.at(id).kind == Kind::Ident;
        self.flag(id, Flags::WRITTEN, is_variable)
    }

    fn assignment(&mut self, assignment: &ast::AssignExpr) -> u32 {
        use ast::{AssignTarget, AssignTargetPat, SimpleAssignTarget};
        let mut value = NONE;
        let id = self.node(Kind::Assign, assignment.span, |this| {
            match &assignment.left {
                AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => this.name_pattern(name, Target::Assigned),
                AssignTarget::Simple(SimpleAssignTarget::Member(member)) => this.member(member),
                AssignTarget::Simple(SimpleAssignTarget::SuperProp(access)) => this.super_member(access),
                AssignTarget::Simple(SimpleAssignTarget::OptChain(chain)) => this.optional_chain(chain),
                AssignTarget::Simple(SimpleAssignTarget::Paren(it)) => this.written(&it.expr),
                AssignTarget::Simple(SimpleAssignTarget::TsAs(it)) => this.written(&it.expr),
                AssignTarget::Simple(SimpleAssignTarget::TsNonNull(it)) => this.written(&it.expr),
                AssignTarget::Pat(AssignTargetPat::Array(it)) => this.array_pattern(it, Target::Assigned),
                AssignTarget::Pat(AssignTargetPat::Object(it)) => this.object_pattern(it, Target::Assigned),
                other => this.leaf(Kind::Other, other.span()),
            };
            value = this.expression(&assignment.right);
        });
        self.at(id).operator = assignment.op.to_update().map_or(Operator::None, binary_operator);
        if let AssignTarget::Simple(SimpleAssignTarget::Member(member)) = &assignment.left
            && self.too_deep.is_none()
            && let ast::MemberProp::Ident(_) | ast::MemberProp::PrivateName(_) = member.prop
        {
            let name = &self.text[span_of(member.prop.span()).range()];
            let object = id + 2;
            let entry = MemberEntry { owner: self.this_owner, name_hash: name_hash(name), node: id };
            match self.at(object).kind {
                Kind::This => self.tables.members.push(entry),
                Kind::Ident => self.assigned_members.push((object, entry)),
                _ => {}
            }
            self.note_commonjs_assignment(member, name, value);
        }
        id
    }
}

fn unary_operator(operator: UnaryOp) -> Operator {
    match operator {
        UnaryOp::Bang => Operator::Not,
        UnaryOp::Minus => Operator::Subtract,
        UnaryOp::Plus => Operator::Add,
        UnaryOp::TypeOf => Operator::TypeOf,
        UnaryOp::Void => Operator::Void,
        UnaryOp::Delete => Operator::Delete,
        UnaryOp::Tilde => Operator::Other,
    }
}

fn binary_operator(operator: BinaryOp) -> Operator {
    match operator {
        BinaryOp::EqEq => Operator::Equal,
        BinaryOp::NotEq => Operator::NotEqual,
        BinaryOp::EqEqEq => Operator::StrictEqual,
        BinaryOp::NotEqEq => Operator::StrictNotEqual,
        BinaryOp::Lt => Operator::Less,
        BinaryOp::LtEq => Operator::LessOrEqual,
        BinaryOp::Gt => Operator::Greater,
        BinaryOp::GtEq => Operator::GreaterOrEqual,
        BinaryOp::Add => Operator::Add,
        BinaryOp::Sub => Operator::Subtract,
        BinaryOp::Mul => Operator::Multiply,
        BinaryOp::Div => Operator::Divide,
        BinaryOp::Mod => Operator::Remainder,
        BinaryOp::LogicalOr => Operator::Or,
        BinaryOp::LogicalAnd => Operator::And,
        BinaryOp::NullishCoalescing => Operator::Nullish,
        BinaryOp::In => Operator::In,
        BinaryOp::InstanceOf => Operator::InstanceOf,
        _ => Operator::Other,
    }
}
