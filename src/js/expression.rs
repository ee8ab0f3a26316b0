//! `!!js` expressions, interpreted against a [`Host`].

use super::{Data, Evaluation, Host, Types};
use crate::yaml::Value;

/// One expression, as under `disabled`.
pub fn evaluate(_source: &str, _host: &dyn Host) -> Evaluation {
    let value = Data::unknown(Types::ANY, "expressions are not evaluated yet");
    Evaluation { result: Ok(value), may_throw: None, depends: Vec::new(), acts: None }
}

/// A value with each expression in it evaluated, as for `config`.
pub fn evaluate_config(config: &Value, host: &dyn Host) -> Evaluation {
    match config.to_json().contains("__jsExpr") {
        true => evaluate("", host),
        false => Evaluation { result: Ok(config.into()), may_throw: None, depends: Vec::new(), acts: None },
    }
}

/// What an expression may do besides reading values, under any launch. `None` if it only reads.
pub fn acts(_source: &str) -> Option<String> {
    Some("expressions are not evaluated yet".into())
}
