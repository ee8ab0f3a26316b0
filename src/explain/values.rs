//! What `!!js` expressions come to, in words that give no secret away.

use std::borrow::Cow;

use super::Context;
use crate::boot::Expression;
use crate::compose::RowId;
use crate::js::{Data, Dependency, Step, Variable};
use crate::yaml::Value;
use crate::{secrets, yaml};

impl Context<'_> {
    /// The value as one line of YAML, or `undefined`, or `unknown: ` or `throws: ` and why.
    pub fn value_of(&self, expression: &Expression) -> String {
        let data = match &expression.evaluation.result {
            Ok(data) => data,
            Err(thrown) => return format!("throws: {}", self.scrub(&thrown.to_string(), [expression])),
        };
        let keys: Vec<_> = expression.path.iter().map(Step::to_string).collect();
        match (data.first_unknown(), data.to_value()) {
            (Some(unknown), _) => format!("unknown: {}", unknown.reason),
            (_, None) => "undefined".into(),
            // A part or an encoding of a secret is as secret as the whole.
            _ if self.reads_secret(expression) && !matches!(data, Data::Bool(_)) => secrets::MASK.into(),
            (_, Some(value)) => yaml::inline(&self.safe(&keys, &value)),
        }
    }

    /// One thing that an expression reads, such as "`TOKEN` (set in .env:3)".
    pub fn describe(&self, dependency: &Dependency) -> String {
        match dependency {
            Dependency::Variable(name) => {
                let environment = &self.boot.environment;
                let state = match (environment.assignment(name), environment.get(name)) {
                    (Some(assignment), _) => format!("set in {}", assignment.place),
                    (_, Variable::Unset) => "not set".into(),
                    (_, Variable::Unknown) => "not stated".into(),
                    _ => "exported".into(),
                };
                format!("`{name}` ({state})")
            }
            Dependency::Platform => format!("the platform ({})", self.loader.launch.platform.name()),
            Dependency::Cwd => "the working directory".into(),
            Dependency::UserHome => "the user's home folder".into(),
            Dependency::DshHome => "the DSH home".into(),
            Dependency::BaseUrl => "`baseUrl`".into(),
            Dependency::Service(name) => format!("the service `{name}`"),
            Dependency::Rows => "the other rows".into(),
            Dependency::Module(name) => format!("where `{name}` is installed"),
        }
    }

    /// An error's text, which may quote what these expressions read. Only its start is kept if that is a secret.
    pub fn scrub<'t, 'e>(
        &self,
        text: &'t str,
        sources: impl IntoIterator<Item = &'e Expression>,
    ) -> Cow<'t, str> {
        let is_safe = text.contains("Cannot read properties of");
        match text.split_once(": ") {
            _ if self.reveal => text.into(),
            start if !is_safe && sources.into_iter().any(|source| self.reads_secret(source)) => {
                format!("{}: {}", start.map_or("Error", |(name, _)| name), secrets::MASK).into()
            }
            _ => secrets::mask_text(text),
        }
    }

    /// A plugin's own error, which may quote the config of `row`.
    pub fn scrub_config(&self, text: &str, row: RowId) -> String {
        let (mut text, boot) = (text.to_owned(), &self.boot.rows[row]);
        let computed =
            boot.expressions.iter().filter(|expression| self.value_of(expression).contains(secrets::MASK));
        if let Some(config) = self.last(&self.rows()[row].object, "config") {
            hide(&mut text, &config.value, &self.safe(&["config"], &config.value));
        }
        for value in computed.filter_map(|expression| expression.evaluation.result.as_ref().ok()?.to_value())
        {
            hide(&mut text, &value, &Value::Null);
        }
        self.scrub(&text, []).into_owned()
    }

    /// Whether it reads a variable whose value must not be shown.
    pub fn reads_secret(&self, expression: &Expression) -> bool {
        let is_secret = |dependency: &Dependency| {
            let Dependency::Variable(name) = dependency else { return false };
            let Variable::Set(value) = self.boot.environment.get(name) else { return false };
            secrets::names_secret(name) || secrets::mask_text(&value) != value
        };
        !self.reveal && expression.evaluation.depends.iter().any(is_secret)
    }
}

/// Masks in `text` each part of `value` that `safe`, the same value with its secrets masked, does not show.
fn hide(text: &mut String, value: &Value, safe: &Value) {
    match value {
        _ if value == safe => {}
        Value::List(items) => {
            let shown =
                |at: usize| safe.as_list().and_then(|all| all.get(at)).map_or(&Value::Null, |it| &it.value);
            items.iter().enumerate().for_each(|(at, item)| hide(text, &item.value, shown(at)));
        }
        Value::Map(fields) => {
            fields.iter().for_each(|(key, field)| {
                hide(text, &field.node.value, safe.get(key).unwrap_or(&Value::Null))
            });
        }
        Value::Text(secret) if secret.is_empty() => {}
        secret => *text = text.replace(&secret.to_js_string(), secrets::MASK),
    }
}
