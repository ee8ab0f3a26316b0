//! A module's top-level constants that are written out as plain data.

use std::collections::BTreeMap;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, ObjectPropertyKind, Statement};
use oxc_parser::Parser;
use oxc_span::SourceType;

use crate::yaml::Value;

/// The constants of `source` made only of strings, numbers, arrays, objects and sets. A set reads as a list.
pub fn literal_constants(source: &str) -> BTreeMap<String, Value> {
    let allocator = Allocator::default();
    let program = Parser::new(&allocator, source, SourceType::mjs()).parse().program;
    let declarations = program.body.iter().filter_map(|statement| match statement {
        Statement::VariableDeclaration(declaration) => Some(&declaration.declarations),
        _ => None,
    });
    declarations
        .flatten()
        .filter_map(|item| Some((item.id.get_identifier_name()?.to_string(), literal(item.init.as_ref()?)?)))
        .collect()
}

fn literal(expression: &Expression) -> Option<Value> {
    match expression {
        Expression::StringLiteral(text) => Some(text.value.as_str()?.into()),
        Expression::NumericLiteral(number) => Some(Value::Number(number.value)),
        Expression::UnaryExpression(it) if it.operator.as_str() == "-" => match literal(&it.argument)? {
            Value::Number(number) => Some(Value::Number(-number)),
            _ => None,
        },
        Expression::ArrayExpression(array) => {
            let items = array.elements.iter().map(|element| literal(element.as_expression()?));
            Some(Value::list(items.collect::<Option<Vec<_>>>()?))
        }
        Expression::ObjectExpression(object) => {
            let pairs = object.properties.iter().map(|property| match property {
                ObjectPropertyKind::ObjectProperty(pair) => {
                    Some((pair.key.static_name()?.as_js_str().as_str()?.to_owned(), literal(&pair.value)?))
                }
                _ => None,
            });
            Some(Value::map(pairs.collect::<Option<Vec<_>>>()?))
        }
        Expression::NewExpression(new) if new.callee.is_specific_id("Set") => {
            literal(new.arguments.first()?.as_expression()?)
        }
        _ => None,
    }
}
