//! Reduces oxc's statements and declarations. Types are left out, as Node strips them.

use std::rc::Rc;

use oxc_ast::ast::{self, Statement as S};
use oxc_span::GetSpan;

use super::{Declaration, Expr, ForEach, Loop, Lowering, Pattern, Statement, Try};
use crate::js::Data;

impl Lowering {
    pub fn block(&mut self, nodes: &[S]) -> Vec<Statement> {
        let mut body = Vec::new();
        for node in nodes {
            self.statement(node, &mut body);
        }
        functions_first(body)
    }

    pub fn statement(&mut self, node: &S, body: &mut Vec<Statement>) {
        let label = |label: &Option<ast::LabelIdentifier>| label.as_ref().map(|it| it.name.as_str().into());
        let statement = match node {
            S::ExpressionStatement(it) => Statement::Expr(self.expr(&it.expression)),
            S::BlockStatement(it) => Statement::Block(self.block(&it.body)),
            S::ReturnStatement(it) => Statement::Return(self.optional(it.argument.as_ref())),
            S::ThrowStatement(it) => Statement::Throw(self.expr(&it.argument), it.span.start),
            S::BreakStatement(it) => Statement::Break(label(&it.label)),
            S::ContinueStatement(it) => Statement::Continue(label(&it.label)),
            S::EmptyStatement(_) | S::DebuggerStatement(_) => return,
            _ => match node.as_declaration() {
                Some(declaration) => return self.declaration(declaration, body),
                None => self.guarded(|this| this.control(node)),
            },
        };
        body.push(statement);
    }

    fn control(&mut self, node: &S) -> Statement {
        match node {
            S::IfStatement(it) => {
                let test = self.expr(&it.test);
                let otherwise = it.alternate.as_ref().map_or(Statement::Block(Vec::new()), |it| self.one(it));
                Statement::If(test, Box::new([self.one(&it.consequent), otherwise]))
            }
            S::WhileStatement(it) => Statement::Loop(Box::new(self.repeat(Some(&it.test), &it.body))),
            S::DoWhileStatement(it) => Statement::Loop(Box::new(Loop {
                tests_first: false,
                ..self.repeat(Some(&it.test), &it.body)
            })),
            S::ForStatement(it) => self.counted(it),
            S::ForInStatement(it) => self.for_each(&it.left, &it.right, &it.body, true),
            S::ForOfStatement(it) => self.for_each(&it.left, &it.right, &it.body, false),
            S::SwitchStatement(it) => {
                let value = self.expr(&it.discriminant);
                let case = |it: &ast::SwitchCase| {
                    (it.test.as_ref().map(|it| self.expr(it)), self.block(&it.consequent))
                };
                Statement::Switch(value, it.cases.iter().map(case).collect())
            }
            S::LabeledStatement(it) => {
                Statement::Labelled(it.label.name.as_str().into(), Box::new(self.one(&it.body)))
            }
            S::TryStatement(it) => Statement::Try(Box::new(Try {
                body: self.block(&it.block.body),
                handler: it.handler.as_ref().map(|it| {
                    let pattern =
                        it.param.as_ref().map_or(Pattern::Hole, |it| self.binding(&it.pattern, false));
                    (pattern, self.block(&it.body.body))
                }),
                finally: it.finalizer.as_ref().map_or(Vec::new(), |it| self.block(&it.body)),
            })),
            _ => Statement::Expr(Expr::Other("this kind of statement", Vec::new())),
        }
    }

    fn one(&mut self, node: &S) -> Statement {
        let nodes = if let S::BlockStatement(it) = node { &it.body[..] } else { std::slice::from_ref(node) };
        Statement::Block(self.block(nodes))
    }

    fn repeat(&mut self, test: Option<&ast::Expression>, body: &S) -> Loop {
        let test = test.map_or(Expr::Literal(Data::Bool(true)), |test| self.expr(test));
        Loop { start: Vec::new(), test, step: Expr::UNDEFINED, body: self.one(body), tests_first: true }
    }

    fn counted(&mut self, node: &ast::ForStatement) -> Statement {
        let mut start = Vec::new();
        match &node.init {
            Some(ast::ForStatementInit::VariableDeclaration(it)) => self.variables(it, &mut start),
            init => {
                start.push(Statement::Expr(self.optional(init.as_ref().and_then(|it| it.as_expression()))))
            }
        }
        let step = self.optional(node.update.as_ref());
        Statement::Loop(Box::new(Loop { start, step, ..self.repeat(node.test.as_ref(), &node.body) }))
    }

    fn for_each(
        &mut self,
        left: &ast::ForStatementLeft,
        right: &ast::Expression,
        body: &S,
        over_keys: bool,
    ) -> Statement {
        let (pattern, declares) = match left {
            ast::ForStatementLeft::VariableDeclaration(it) => {
                let hoisted = it.kind.is_var();
                (it.declarations.first().map_or(Pattern::Hole, |it| self.binding(&it.id, hoisted)), !hoisted)
            }
            _ => (self.target(left.to_assignment_target()), false),
        };
        let (collection, body) = (self.expr(right), self.one(body));
        Statement::ForEach(Box::new(ForEach { pattern, declares, collection, over_keys, body }))
    }

    pub fn declaration(&mut self, node: &ast::Declaration, body: &mut Vec<Statement>) {
        let value = match node {
            _ if node.declare() => return,
            ast::Declaration::VariableDeclaration(it) => return self.variables(it, body),
            ast::Declaration::FunctionDeclaration(it) if it.body.is_some() => {
                Expr::Function(self.function(it))
            }
            ast::Declaration::ClassDeclaration(it) => self.class(it),
            ast::Declaration::TSEnumDeclaration(_) => {
                self.uncompiled.get_or_insert(("a TypeScript enum", node.span().start));
                Expr::Other("a TypeScript enum", Vec::new())
            }
            _ => return,
        };
        if let Some(id) = node.id() {
            body.push(declare(self.declared(&id.name, false), value));
        }
    }

    fn variables(&mut self, node: &ast::VariableDeclaration, body: &mut Vec<Statement>) {
        let hoisted = node.kind.is_var();
        for item in &node.declarations {
            let pattern = self.binding(&item.id, hoisted);
            if item.init.is_some() || !hoisted {
                let value = Rc::new(self.optional(item.init.as_ref()));
                body.push(Statement::Declare(Declaration { pattern, value, hoisted }));
            }
        }
    }
}

pub fn declare(pattern: Pattern, value: Expr) -> Statement {
    Statement::Declare(Declaration { pattern, value: Rc::new(value), hoisted: false })
}

/// Hoists the function declarations.
pub fn functions_first(mut body: Vec<Statement>) -> Vec<Statement> {
    let is_hoisted =
        |value: &Expr| matches!(value, Expr::Function(it) if it.name.is_some() && !it.binds_name);
    let mut functions: Vec<_> =
        body.extract_if(.., |it| matches!(it, Statement::Declare(it) if is_hoisted(&it.value))).collect();
    if functions.is_empty() {
        return body;
    }
    functions.append(&mut body);
    functions
}
