mod literal;

use super::{Context, Diagnosis, Edit, Example, Grade, Rule, Stage};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "expression-value",
    stage: Stage::Parse,
    doc: "A `!!js` expression does not give the value that it seems to. Unquoted, `a ? b : c` is no expression at all: \
          YAML reads it as a mapping, which under `disabled` always switches the row off. Without the tag an expression is text, \
          and so are `${NAME}` and `~`. DSH evaluates `!!js` only in `disabled` and `config`. A variable is always text, so \
          `false` in one disables too; one that is not set is `undefined`; and an exported one beats a `.env` file.",
    example: Example::new(
        "sdk-minimal",
        "- id: llm-retry\n  disabled: !!js process.env.CI ? true : false\n",
        "- id: llm-retry\n  disabled: !!js 'process.env.CI ? true : false'\n",
    ),
    judge: Some(|cx, edit| {
        judge(cx, edit)
            .or_else(|| literal::judge(cx, edit))
            .or_else(|| super::expression_outcome::judge(cx, edit))
    }),
    find: Some(super::expression_outcome::find),
};

fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    edit.keys.last()?;
    edit.written.value.get("[object Object]")?;
    let outcome = if edit.is_key("disabled") { ", so the row is always off" } else { "" };
    let message = format!("the `: ` makes `{}` a mapping and not an expression{outcome}", edit.path());
    let (written, place) = (edit.written.clone(), cx.place(&edit.written));
    Some(
        RULE.says("unquoted-colon", "not an expression", message)
            .help("put the whole expression after `!!js` in quotes")
            .fix(Grade::Safe, "put the whole expression in quotes", move |mender| {
                let (_, source) = place.document.text[place.span.start..place.span.end].split_once("!!js")?;
                mender.replace(&written, Value::computed(source.trim()))
            }),
    )
}
