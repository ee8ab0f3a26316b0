//! `explain`: a rule's page, or the list of rules.

use serde_json::json;

use super::args::Format;
use super::{Error, print};
use crate::explain::{RULES, closest, rule_named};

pub fn explain(format: Format, name: Option<&str>) -> Result<bool, Error> {
    let Some(name) = name else {
        let all: Vec<_> =
            RULES.iter().map(|rule| json!({ "rule": rule.name, "summary": rule.summary() })).collect();
        print(format, &all, || {
            RULES.iter().map(|rule| format!("{:22}{}\n", rule.name, rule.summary())).collect()
        })?;
        return Ok(true);
    };
    let rule = rule_named(name).ok_or_else(|| {
        let near = closest(name, RULES.iter().map(|rule| rule.name));
        let hint = near.map_or("`explain` alone lists them".into(), |near| format!("did you mean `{near}`?"));
        Error::Message(format!("there is no rule `{name}`; {hint}"))
    })?;
    print(format, &json!({ "rule": rule.name, "stage": rule.stage, "page": rule.page() }), || rule.page())?;
    Ok(true)
}
