//! A whole file: its statements, what it imports and what it exports.

use std::collections::BTreeMap;

use oxc_allocator::Allocator;
use oxc_ast::ast::{
    self, ExportDefaultDeclarationKind as Default, ImportDeclarationSpecifier, ModuleDeclaration,
};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use super::statements::{declare, functions_first};
use super::{Expr, Lowering, Name, Pattern, Statement, nesting};
use crate::files::Lines;

pub struct Program {
    pub body: Vec<Statement>,
    pub hoisted: Vec<Name>,
    /// Whether it is an ES module and not CommonJS.
    pub is_module: bool,
    /// Its static imports, or the `require` calls that surely run.
    pub requests: Vec<Request>,
    /// Each imported variable, with its request and its name there. No name stands for the whole module.
    pub imports: Vec<(Name, usize, Option<Name>)>,
    pub exports: BTreeMap<Name, Export>,
    /// The requests of `export * from`.
    pub stars: Vec<usize>,
    /// The first syntax that Node cannot run without a compiler, and where.
    pub uncompiled: Option<(&'static str, u32)>,
    /// Where it calls a method that gives agents a tool, a prompt section or a skill.
    pub registrations: Vec<u32>,
    pub lines: Lines,
}

pub struct Request {
    pub specifier: Name,
    /// The exports that it asks for.
    pub names: Vec<Name>,
    /// Whether it says `with { type: … }`.
    pub typed: bool,
    pub at: u32,
}

pub enum Export {
    Local(Name),
    From(usize, Option<Name>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dialect {
    pub typescript: bool,
    /// Whether it is an ES module. If nothing says, its syntax decides.
    pub module: Option<bool>,
    /// Whether it is the body of a function, as a file is in CommonJS.
    pub may_return: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ParseError {
    Syntax { message: String, line: u32 },
    TooDeep,
}

impl Dialect {
    /// What `eval` takes.
    pub const SCRIPT: Self = Self { typescript: false, module: Some(false), may_return: false };
}

impl Program {
    pub fn parse(source: &str, dialect: Dialect) -> Result<Self, ParseError> {
        if nesting::is_too_deep(source) {
            return Err(ParseError::TooDeep);
        }
        let kind = match dialect.module {
            Some(true) => SourceType::mjs(),
            Some(false) => SourceType::mjs().with_script(true),
            None => SourceType::unambiguous(),
        };
        let options = ParseOptions {
            allow_return_outside_function: dialect.may_return,
            preserve_parens: false,
            ..ParseOptions::default()
        };
        let allocator = Allocator::default();
        let parsed = Parser::new(&allocator, source, kind.with_typescript(dialect.typescript))
            .with_options(options)
            .parse();
        let lines = Lines::new(source);
        if let Some(error) = parsed.diagnostics.errors().next() {
            let line = lines.line(error.labels.first().map_or(0, |label| label.offset() as usize));
            return Err(ParseError::Syntax { message: error.message.to_string(), line });
        }
        let mut program = Self {
            body: Vec::new(),
            hoisted: Vec::new(),
            is_module: dialect.module.unwrap_or(parsed.program.source_type.is_module()),
            requests: Vec::new(),
            imports: Vec::new(),
            exports: BTreeMap::new(),
            stars: Vec::new(),
            uncompiled: None,
            registrations: Vec::new(),
            lines,
        };
        program.fill(&parsed.program)?;
        Ok(program)
    }

    fn fill(&mut self, parsed: &ast::Program) -> Result<(), ParseError> {
        let mut lowering = Lowering::default();
        self.body.extend(
            parsed
                .directives
                .iter()
                .map(|it| Statement::Expr(Expr::text(&it.expression.value.display().to_string()))),
        );
        for node in &parsed.body {
            match node.as_module_declaration() {
                Some(declaration) if !self.is_module && !declaration.is_typescript_syntax() => {
                    let line = self.lines.line(oxc_span::GetSpan::span(node).start as usize);
                    let message = "Cannot use `import` or `export` outside a module".into();
                    return Err(ParseError::Syntax { message, line });
                }
                Some(declaration) => self.link(declaration, &mut lowering),
                None => lowering.statement(node, &mut self.body),
            }
        }
        self.body = functions_first(std::mem::take(&mut self.body));
        if !self.is_module {
            let request = |(specifier, at)| Request { specifier, names: Vec::new(), typed: false, at };
            self.requests.extend(lowering.requires.into_iter().map(request));
        }
        self.registrations = lowering.registrations;
        (self.hoisted, self.uncompiled) = (lowering.names.hoisted, lowering.uncompiled);
        Ok(())
    }

    fn link(&mut self, node: &ModuleDeclaration, lowering: &mut Lowering) {
        let name = |name: &ast::ModuleExportName| Name::from(name.name().as_str());
        match node {
            ModuleDeclaration::ImportDeclaration(it) if it.import_kind.is_value() => self.import(it),
            ModuleDeclaration::ExportAllDeclaration(it) if it.export_kind.is_value() => {
                let request = self.request(&it.source, it.with_clause.is_some());
                match &it.exported {
                    Some(exported) => _ = self.exports.insert(name(exported), Export::From(request, None)),
                    None => self.stars.push(request),
                }
            }
            ModuleDeclaration::ExportFromDeclaration(it) if it.export_kind.is_value() => {
                let request = self.request(&it.source, it.with_clause.is_some());
                for item in it.specifiers.iter().filter(|item| item.export_kind.is_value()) {
                    self.requests[request].names.push(name(&item.local));
                    self.exports.insert(name(&item.exported), Export::From(request, Some(name(&item.local))));
                }
            }
            ModuleDeclaration::ExportNamedDeclaration(it) if it.export_kind.is_value() => {
                let items = it.specifiers.iter().filter(|item| item.export_kind.is_value());
                self.exports
                    .extend(items.map(|item| (name(&item.exported), Export::Local(name(&item.local)))));
            }
            ModuleDeclaration::ExportDeclaration(it) if !it.declaration.declare() => {
                let before = self.body.len();
                lowering.declaration(&it.declaration, &mut self.body);
                let ids = match &it.declaration {
                    ast::Declaration::VariableDeclaration(it) => {
                        it.declarations.iter().flat_map(|item| item.id.get_binding_identifiers()).collect()
                    }
                    other => Vec::from_iter(other.id().filter(|_| self.body.len() > before)),
                };
                let names = ids.iter().map(|id| Name::from(id.name.as_str()));
                self.exports.extend(names.map(|name| (name.clone(), Export::Local(name))));
            }
            ModuleDeclaration::ExportDefaultDeclaration(it) => self.export_default(&it.declaration, lowering),
            _ => {}
        }
    }

    fn import(&mut self, node: &ast::ImportDeclaration) {
        let request = self.request(&node.source, node.with_clause.is_some());
        for item in node.specifiers.iter().flatten() {
            let name: Option<Name> = match item {
                ImportDeclarationSpecifier::ImportSpecifier(it) if it.import_kind.is_type() => continue,
                ImportDeclarationSpecifier::ImportSpecifier(it) => Some(it.imported.name().as_str().into()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default".into()),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            self.requests[request].names.extend(name.clone());
            self.imports.push((item.local().name.as_str().into(), request, name));
        }
    }

    fn export_default(&mut self, node: &Default, lowering: &mut Lowering) {
        let (id, value) = match node {
            Default::FunctionDeclaration(it) if it.body.is_none() => return,
            Default::FunctionDeclaration(it) => (it.id.as_ref(), Expr::Function(lowering.function(it))),
            Default::ClassDeclaration(it) => (it.id.as_ref(), lowering.class(it)),
            Default::TSInterfaceDeclaration(_) => return,
            _ => (None, lowering.optional(node.as_expression())),
        };
        let local: Name = id.map_or("default", |id| id.name.as_str()).into();
        self.body.push(declare(Pattern::Name(local.clone()), value));
        self.exports.insert("default".into(), Export::Local(local));
    }

    fn request(&mut self, source: &ast::StringLiteral, typed: bool) -> usize {
        let specifier = source.value.display().to_string().into();
        self.requests.push(Request { specifier, names: Vec::new(), typed, at: source.span.start });
        self.requests.len() - 1
    }
}
