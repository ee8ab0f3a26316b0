//! Reduces oxc's expressions and assignment targets.

use std::rc::Rc;

use oxc_ast::ast::{self, Expression as E};

use super::{Call, Expr, Logic, Lowering, Member, Pattern, Property, Role, Update};
use crate::js::Data;
use crate::js::ops::Op;
use crate::limits;

impl Lowering {
    pub fn expr(&mut self, node: &E) -> Expr {
        // Chains such as `a + b + …` are deep trees that the parser builds without recursion.
        if self.depth >= limits::JS_TREE_DEPTH {
            return Expr::Other("code that is nested too deeply", Vec::new());
        }
        self.depth += 1;
        let node = node.get_inner_expression();
        let expr = self.leaf(node).or_else(|| self.operation(node)).unwrap_or_else(|| self.compound(node));
        self.depth -= 1;
        expr
    }

    pub fn optional(&mut self, node: Option<&E>) -> Expr {
        node.map_or(Expr::UNDEFINED, |node| self.expr(node))
    }

    /// Reduces code that may not run.
    pub fn guarded<T>(&mut self, reduce: impl FnOnce(&mut Self) -> T) -> T {
        self.guards += 1;
        let reduced = reduce(self);
        self.guards -= 1;
        reduced
    }

    fn leaf(&mut self, node: &E) -> Option<Expr> {
        Some(match node {
            E::BooleanLiteral(it) => Expr::Literal(Data::Bool(it.value)),
            E::NullLiteral(_) => Expr::Literal(Data::Null),
            E::NumericLiteral(it) => Expr::Literal(Data::Number(it.value)),
            E::StringLiteral(it) if let Some(text) = it.value.as_str() => Expr::text(text),
            E::RegExpLiteral(it) => {
                Expr::Regex(it.regex.pattern.text.as_str().into(), it.regex.flags.to_string().into())
            }
            E::Identifier(it) => {
                let name: Rc<str> = it.name.as_str().into();
                self.names.mentioned.insert(name.clone());
                Expr::Name(name)
            }
            E::ThisExpression(_) => Expr::Name("this".into()),
            E::Super(_) => Expr::Name("super".into()),
            E::ImportMeta(_) => Expr::Name("import.meta".into()),
            E::NewTarget(_) => Expr::Name("new.target".into()),
            E::FunctionExpression(it) => Expr::Function(self.function(it)),
            E::ArrowFunctionExpression(it) => Expr::Function(self.arrow(it)),
            E::ClassExpression(it) => self.class(it),
            _ => return None,
        })
    }

    fn operation(&mut self, node: &E) -> Option<Expr> {
        Some(match node {
            E::UnaryExpression(it) => match (it.operator.as_str(), self.expr(&it.argument)) {
                ("delete", Expr::Member(member)) => Expr::Delete(member),
                ("void", operand) => Expr::Sequence(vec![operand, Expr::UNDEFINED]),
                ("!", operand) => Expr::Operator(Op::Not, vec![operand]),
                ("typeof", operand) => Expr::Operator(Op::TypeOf, vec![operand]),
                ("+", operand) => Expr::Operator(Op::Multiply, vec![operand, number(1.0)]),
                ("-", operand) => Expr::Operator(Op::Multiply, vec![operand, number(-1.0)]),
                (_, operand) => Expr::Other("this operator", vec![operand]),
            },
            E::BinaryExpression(it) => {
                binary(it.operator.as_str(), self.expr(&it.left), self.expr(&it.right))
            }
            E::LogicalExpression(it) => {
                let operands = [self.expr(&it.left), self.guarded(|this| this.expr(&it.right))];
                Expr::Logical(logic(it.operator.as_str())?, Box::new(operands))
            }
            E::ConditionalExpression(it) => Expr::Conditional(Box::new(
                [&it.test, &it.consequent, &it.alternate].map(|part| self.guarded(|this| this.expr(part))),
            )),
            E::AssignmentExpression(it) => self.assignment(it),
            E::UpdateExpression(it) => Expr::Update(Box::new(Update {
                target: self.simple_target(&it.argument),
                operator: Ok(Op::Subtract),
                value: number(if it.operator.as_str() == "++" { -1.0 } else { 1.0 }),
                gives_old: !it.prefix,
            })),
            _ => return None,
        })
    }

    fn compound(&mut self, node: &E) -> Expr {
        match node {
            E::TemplateLiteral(it) => self.template(it, false),
            E::TaggedTemplateExpression(it) if it.tag.is_specific_member_access("String", "raw") => {
                self.template(&it.quasi, true)
            }
            E::SequenceExpression(it) => {
                Expr::Sequence(it.expressions.iter().map(|it| self.expr(it)).collect())
            }
            E::ArrayExpression(it) => {
                Expr::List(it.elements.iter().map(|item| self.item(item)).collect(), it.span.start)
            }
            E::ObjectExpression(it) => {
                Expr::Object(it.properties.iter().filter_map(|it| self.pair(it)).collect())
            }
            E::CallExpression(it) => self.plain_call(it),
            E::NewExpression(it) => Expr::Call(Box::new(Call {
                new: true,
                ..self.call(&it.callee, &it.arguments, it.span.start)
            })),
            E::ChainExpression(it) => Expr::Chain(Box::new(match &it.expression {
                ast::ChainElement::CallExpression(call) => self.plain_call(call),
                ast::ChainElement::TSNonNullExpression(inner) => self.expr(&inner.expression),
                other => Expr::Member(self.member(other.to_member_expression())),
            })),
            E::AwaitExpression(it) => Expr::Await(Box::new(self.expr(&it.argument))),
            E::ImportExpression(it) => Expr::Import(Box::new(self.expr(&it.source))),
            E::YieldExpression(it) => Expr::Other("`yield`", vec![self.optional(it.argument.as_ref())]),
            _ => match node.as_member_expression() {
                Some(member) => Expr::Member(self.member(member)),
                None => Expr::Other("this kind of expression", Vec::new()),
            },
        }
    }

    fn template(&mut self, node: &ast::TemplateLiteral, raw: bool) -> Expr {
        let mut parts = Vec::new();
        for (index, quasi) in node.quasis.iter().enumerate() {
            parts.push(match quasi.value.cooked.filter(|_| !raw) {
                Some(cooked) => {
                    cooked.as_str().map_or(Expr::Other("half a character", Vec::new()), Expr::text)
                }
                None => Expr::text(&quasi.value.raw),
            });
            parts.extend(node.expressions.get(index).map(|part| self.expr(part)));
        }
        Expr::Operator(Op::Concat, parts)
    }

    fn item(&mut self, node: &ast::ArrayExpressionElement) -> Expr {
        match node {
            ast::ArrayExpressionElement::SpreadElement(it) => Expr::Spread(Box::new(self.expr(&it.argument))),
            _ => self.optional(node.as_expression()),
        }
    }

    fn pair(&mut self, node: &ast::ObjectPropertyKind) -> Option<Property> {
        let (role, key, value) = match node {
            ast::ObjectPropertyKind::SpreadProperty(it) => {
                (Role::Spread, Expr::UNDEFINED, self.expr(&it.argument))
            }
            ast::ObjectPropertyKind::ObjectProperty(it) => {
                (Role::Field, self.key(&it.key), self.expr(&it.value))
            }
            ast::ObjectPropertyKind::MethodProperty(it) => {
                let role = match it.kind {
                    ast::ObjectMethodKind::Method => Role::Field,
                    ast::ObjectMethodKind::Get => Role::Getter,
                    ast::ObjectMethodKind::Set => return None,
                };
                (role, self.key(&it.key), Expr::Function(self.function(&it.value)))
            }
        };
        Some(Property { role, key, value, is_static: false })
    }

    pub fn key(&mut self, node: &ast::PropertyKey) -> Expr {
        match node {
            ast::PropertyKey::StaticIdentifier(it) => Expr::text(&it.name),
            ast::PropertyKey::PrivateIdentifier(it) => Expr::text(&format!("#{}", it.name)),
            _ => self.optional(node.as_expression()),
        }
    }

    fn member(&mut self, node: &ast::MemberExpression) -> Box<Member> {
        let (key, at) = match node {
            ast::MemberExpression::ComputedMemberExpression(it) => (self.expr(&it.expression), it.span.end),
            ast::MemberExpression::StaticMemberExpression(it) => {
                self.names.says_provide |= it.property.name == "provide";
                (Expr::text(&it.property.name), it.property.span.start)
            }
            ast::MemberExpression::PrivateFieldExpression(it) => {
                (Expr::text(&format!("#{}", it.field.name)), it.field.span.start)
            }
        };
        Box::new(Member { object: self.expr(node.object()), key, optional: node.optional(), at })
    }

    fn plain_call(&mut self, node: &ast::CallExpression) -> Expr {
        if let Some(specifier) = node.common_js_require().filter(|_| self.guards == 0) {
            self.requires.push((specifier.value.display().to_string().into(), node.span.start));
        }
        let call = self.call(&node.callee, &node.arguments, node.span.start);
        Expr::Call(Box::new(Call { optional: node.optional, ..call }))
    }

    fn call(&mut self, callee: &E, arguments: &[ast::Argument], at: u32) -> Call {
        self.names.says_plugin |=
            matches!(callee, E::StaticMemberExpression(it) if it.property.name == "plugin");
        if let E::StaticMemberExpression(method) = callee {
            let service = match method.object.get_inner_expression() {
                E::Identifier(it) => Some(it.name.as_str()),
                E::StaticMemberExpression(it) => Some(it.property.name.as_str()),
                // As in `ctx.get('tools')`.
                E::CallExpression(it)
                    if let Some(ast::Argument::StringLiteral(name)) = it.arguments.first() =>
                {
                    name.value.as_str()
                }
                _ => None,
            };
            let gives_agents = matches!(
                (service, method.property.name.as_str()),
                (Some("tools"), "register" | "restrict" | "presentAs")
                    | (Some("systemPrompt"), "section")
                    | (Some("skills"), "register" | "registerProvider")
            );
            self.registrations.extend(gives_agents.then_some(method.property.span.start));
        }
        let callee = self.expr(callee);
        let arguments = arguments.iter().map(|argument| match argument {
            ast::Argument::SpreadElement(it) => Expr::Spread(Box::new(self.expr(&it.argument))),
            _ => self.optional(argument.as_expression()),
        });
        let at = if let Expr::Member(member) = &callee { member.at } else { at };
        Call { arguments: arguments.collect(), callee, optional: false, new: false, at }
    }

    fn assignment(&mut self, node: &ast::AssignmentExpression) -> Expr {
        let (target, value) = (self.target(&node.left), self.expr(&node.right));
        let operator = match node.operator.as_str().trim_end_matches('=') {
            "" => return Expr::Assign(Box::new(target), Box::new(value)),
            sign => logic(sign).map_or_else(|| Ok(Op::binary(sign)), Err),
        };
        Expr::Update(Box::new(Update { target, operator, value, gives_old: false }))
    }

    pub fn target(&mut self, node: &ast::AssignmentTarget) -> Pattern {
        let rest = |this: &mut Self, rest: Option<&ast::AssignmentTargetRest>| {
            rest.map(|rest| Box::new(this.target(&rest.target)))
        };
        match node {
            ast::AssignmentTarget::ArrayAssignmentTarget(it) => {
                let items = it.elements.iter().map(|it| {
                    it.as_assignment_target_maybe_default().map_or(Pattern::Hole, |it| self.part(it))
                });
                Pattern::List(items.collect(), rest(self, it.rest.as_deref()))
            }
            ast::AssignmentTarget::ObjectAssignmentTarget(it) => {
                let pairs = it.properties.iter().map(|property| match property {
                    ast::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                        let name = self.assigned(&it.binding.name);
                        (Expr::text(&it.binding.name), self.defaulted(name, it.init.as_ref()))
                    }
                    ast::AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                        (self.key(&it.name), self.part(&it.binding))
                    }
                });
                Pattern::Object(pairs.collect(), rest(self, it.rest.as_deref()))
            }
            _ => self.simple_target(node.to_simple_assignment_target()),
        }
    }

    fn part(&mut self, node: &ast::AssignmentTargetMaybeDefault) -> Pattern {
        match node {
            ast::AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                let target = self.target(&it.binding);
                self.defaulted(target, Some(&it.init))
            }
            _ => self.target(node.to_assignment_target()),
        }
    }

    fn simple_target(&mut self, node: &ast::SimpleAssignmentTarget) -> Pattern {
        match (node, node.as_member_expression()) {
            (ast::SimpleAssignmentTarget::AssignmentTargetIdentifier(it), _) => self.assigned(&it.name),
            (_, Some(member)) => Pattern::Member(self.member(member)),
            _ => match self.optional(node.get_expression()) {
                Expr::Name(name) => self.assigned(&name),
                Expr::Member(member) => Pattern::Member(member),
                _ => Pattern::Hole,
            },
        }
    }

    fn assigned(&mut self, name: &str) -> Pattern {
        let name: Rc<str> = name.into();
        self.names.assigned.insert(name.clone());
        Pattern::Name(name)
    }

    pub fn defaulted(&mut self, pattern: Pattern, default: Option<&E>) -> Pattern {
        match default {
            Some(default) => Pattern::Default(Box::new(pattern), self.guarded(|this| this.expr(default))),
            None => pattern,
        }
    }
}

fn number(value: f64) -> Expr {
    Expr::Literal(Data::Number(value))
}

fn logic(sign: &str) -> Option<Logic> {
    [("&&", Logic::And), ("||", Logic::Or), ("??", Logic::Coalesce)]
        .iter()
        .find(|it| it.0 == sign)
        .map(|it| it.1)
}

fn binary(sign: &str, left: Expr, right: Expr) -> Expr {
    match sign {
        "!==" => Expr::Operator(Op::Not, vec![binary("===", left, right)]),
        "!=" => Expr::Operator(Op::Not, vec![binary("==", left, right)]),
        _ => Expr::Operator(Op::binary(sign), vec![left, right]),
    }
}
