//! Reduces oxc's functions, classes and binding patterns.

use std::rc::Rc;

use foldhash::HashSet;
use oxc_ast::ast::{self, BindingPattern, ClassElement, MethodDefinitionKind};

use super::{Class, Expr, Function, Lowering, Name, Pattern, Property, Role, Statement};

/// What one function does with names.
#[derive(Default)]
pub struct Names {
    pub hoisted: Vec<Name>,
    pub declared: HashSet<Name>,
    pub assigned: HashSet<Name>,
    pub mentioned: HashSet<Name>,
    pub says_provide: bool,
    pub says_plugin: bool,
}

impl Lowering {
    pub fn function(&mut self, node: &ast::Function) -> Rc<Function> {
        let body = node.body.as_ref().map_or(&[][..], |body| &body.statements);
        Rc::new(Function {
            name: node.id.as_ref().map(|id| id.name.as_str().into()),
            binds_name: node.is_expression(),
            is_async: node.r#async,
            is_generator: node.generator,
            ..self.callable(Some(&node.params), node.span.start, |this| this.block(body))
        })
    }

    pub fn arrow(&mut self, node: &ast::ArrowFunctionExpression) -> Rc<Function> {
        let body = |this: &mut Self| match node.body.as_function_body() {
            Some(body) => this.block(&body.statements),
            None => vec![Statement::Return(this.optional(node.body.as_expression()))],
        };
        let function = self.callable(Some(&node.params), node.span.start, body);
        Rc::new(Function { is_arrow: true, is_async: node.r#async, ..function })
    }

    fn callable(
        &mut self,
        list: Option<&ast::FormalParameters>,
        at: u32,
        body: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> Function {
        let outer = std::mem::take(&mut self.names);
        let parameters = list.iter().flat_map(|list| &list.items).map(|it| self.parameter(it)).collect();
        let rest = list.and_then(|list| list.rest.as_ref()).map(|it| self.binding(&it.rest.argument, false));
        let body = self.guarded(body);
        let Names { hoisted, declared, assigned, mentioned, says_provide, says_plugin } =
            std::mem::replace(&mut self.names, outer);
        let assigns: Vec<_> = assigned.into_iter().filter(|name| !declared.contains(name)).collect();
        self.names.assigned.extend(assigns.iter().cloned());
        let mut mentions: Vec<_> = mentioned.into_iter().filter(|name| !declared.contains(name)).collect();
        mentions.sort_unstable();
        self.names.mentioned.extend(mentions.iter().cloned());
        self.names.says_provide |= says_provide;
        self.names.says_plugin |= says_plugin;
        Function {
            name: None,
            binds_name: false,
            parameters,
            rest,
            body,
            hoisted,
            assigns,
            says_provide,
            says_plugin,
            mentions,
            is_arrow: false,
            is_async: false,
            is_generator: false,
            at,
        }
    }

    fn parameter(&mut self, node: &ast::FormalParameter) -> Pattern {
        if node.has_modifier() {
            self.uncompiled.get_or_insert(("a TypeScript parameter property", node.span.start));
        }
        let pattern = self.binding(&node.pattern, false);
        self.defaulted(pattern, node.initializer.as_deref())
    }

    pub fn binding(&mut self, node: &BindingPattern, hoisted: bool) -> Pattern {
        let rest = |this: &mut Self, rest: Option<&ast::BindingRestElement>| {
            rest.map(|rest| Box::new(this.binding(&rest.argument, hoisted)))
        };
        match node {
            BindingPattern::BindingIdentifier(it) => self.declared(&it.name, hoisted),
            BindingPattern::AssignmentPattern(it) => {
                let pattern = self.binding(&it.left, hoisted);
                self.defaulted(pattern, Some(&it.right))
            }
            BindingPattern::ArrayPattern(it) => {
                let item = |it: &ast::ArrayPatternElement| {
                    it.as_binding_pattern().map_or(Pattern::Hole, |it| self.binding(it, hoisted))
                };
                Pattern::List(it.elements.iter().map(item).collect(), rest(self, it.rest.as_deref()))
            }
            BindingPattern::ObjectPattern(it) => {
                let pairs =
                    it.properties.iter().map(|it| (self.key(&it.key), self.binding(&it.value, hoisted)));
                Pattern::Object(pairs.collect(), rest(self, it.rest.as_deref()))
            }
        }
    }

    pub fn declared(&mut self, name: &str, hoisted: bool) -> Pattern {
        let name: Name = name.into();
        self.names.declared.insert(name.clone());
        self.names.hoisted.extend(hoisted.then(|| name.clone()));
        Pattern::Name(name)
    }

    pub fn class(&mut self, node: &ast::Class) -> Expr {
        let decorated = node.body.body.iter().any(ClassElement::has_decorator);
        if decorated || !node.decorators.is_empty() {
            self.uncompiled.get_or_insert(("a decorator", node.span.start));
        }
        let mut class = Class {
            name: node.id.as_ref().map(|id| id.name.as_str().into()),
            base: node.heritage.as_ref().map(|it| self.expr(&it.expression)),
            constructor: None,
            members: Vec::new(),
            decorators: node.decorators.iter().map(|it| self.expr(&it.expression)).collect(),
            at: node.span.start,
        };
        for element in &node.body.body {
            let (role, value) = match element {
                ClassElement::StaticBlock(it) => {
                    let block = self.callable(None, it.span.start, |this| this.block(&it.body));
                    (Role::Block, Expr::Function(Rc::new(block)))
                }
                ClassElement::MethodDefinition(it) if it.value.body.is_some() => {
                    let function = self.function(&it.value);
                    match it.kind {
                        MethodDefinitionKind::Method => (Role::Method, Expr::Function(function)),
                        MethodDefinitionKind::Get => (Role::Getter, Expr::Function(function)),
                        MethodDefinitionKind::Set => continue,
                        MethodDefinitionKind::Constructor => {
                            class.constructor = Some(function);
                            continue;
                        }
                    }
                }
                ClassElement::PropertyDefinition(it) if !it.declare && !element.is_abstract() => {
                    (Role::Field, self.guarded(|this| this.optional(it.value.as_ref())))
                }
                ClassElement::AccessorProperty(it) => (Role::Field, self.optional(it.value.as_ref())),
                _ => continue,
            };
            let key = element.property_key().map_or(Expr::UNDEFINED, |key| self.key(key));
            class.members.push(Property {
                role,
                key,
                value,
                is_static: role == Role::Block || element.r#static(),
            });
        }
        Expr::Class(Rc::new(class))
    }
}
