//! `!!js` expressions, interpreted against a [`Host`].

use super::machine::Machine;
use super::{Data, Evaluation, Host, Step, Thrown};
use crate::yaml::Value;

/// One expression, as under `disabled`.
pub fn evaluate(source: &str, host: &dyn Host) -> Evaluation {
    Machine::evaluate(source, Some(host))
}

/// A value with each expression in it evaluated, as for `config`.
pub fn evaluate_config(config: &Value, host: &dyn Host) -> Evaluation {
    let mut all =
        Evaluation { result: Ok(Data::Undefined), may_throw: None, depends: Vec::new(), acts: None };
    all.result = interpolate(config, host, &mut all);
    all
}

/// What an expression may do besides reading values, under any launch. `None` if it only reads.
pub fn acts(source: &str) -> Option<String> {
    Machine::evaluate(source, None).acts
}

fn interpolate(value: &Value, host: &dyn Host, all: &mut Evaluation) -> Result<Data, Thrown> {
    if let Some(source) = value.expression() {
        let mut one = evaluate(source, host);
        one.depends.retain(|dependency| !all.depends.contains(dependency));
        all.depends.append(&mut one.depends);
        all.may_throw = all.may_throw.take().or(one.may_throw);
        all.acts = all.acts.take().or(one.acts);
        return one.result;
    }
    let mut below = |step: &dyn Fn() -> Step, value| {
        interpolate(value, host, all).map_err(|mut thrown| {
            thrown.path.insert(0, step());
            thrown
        })
    };
    Ok(match value {
        Value::List(items) => {
            let items =
                items.iter().enumerate().map(|(index, item)| below(&|| Step::Index(index), &item.value));
            Data::List(items.collect::<Result<_, _>>()?)
        }
        Value::Map(map) => {
            let fields = map
                .iter()
                .map(|(key, it)| Ok((key.clone(), below(&|| Step::Key(key.to_string()), &it.node.value)?)));
            Data::Map(fields.collect::<Result<_, _>>()?)
        }
        scalar => scalar.into(),
    })
}
