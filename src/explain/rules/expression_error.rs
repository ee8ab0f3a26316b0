use super::stalls::{self, Account};
use super::{Context, Example, Grade, Rule, Stage};
use crate::boot::{Cause, Failure};
use crate::explain::mend::replacing;
use crate::js::{Dependency, Variable};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "expression-error",
    stage: Stage::Schema,
    doc: "A `!!js` expression throws, which fails its row. A variable that is not set is `undefined`, and \
          `ctx.name` throws unless the row injects that service. Under `disabled` a throw does not disable the row.",
    example: Example::new(
        "sdk",
        "- id: skill-filesystem\n  config:\n    customSkillDirs: !!js process.env.SKILL_DIRS.split(':')\n",
        "- id: skill-filesystem\n  config:\n    customSkillDirs: !!js process.env.SKILL_DIRS?.split(':')\n",
    ),
    judge: Some(|cx, edit| stalls::verdict(cx, edit, describe)),
    find: Some(|cx| stalls::findings(cx, describe)),
};

fn describe(cx: &Context, cause: &Cause) -> Option<Account> {
    let (row, Failure::Expression(thrown)) = stalls::failure(cx, cause)? else { return None };
    // A group's `disabled` is evaluated for each of its rows.
    let expressions =
        [row].into_iter().chain(cx.rows().ancestors(row)).flat_map(|row| &cx.boot.rows[row].expressions);
    let mut there = expressions.filter(|expression| expression.path == thrown.path).peekable();
    let first = *there.peek()?;
    let expression = there.find(|expression| expression.evaluation.result.is_err()).unwrap_or(first);
    let unset = expression.evaluation.depends.iter().rev().find_map(|dependency| match dependency {
        Dependency::Variable(name) if cx.boot.environment.get(name) == Variable::Unset => Some(name),
        _ => None,
    });
    let error = thrown.to_string();
    let message = format!(
        "`{}` of `{}` throws {}",
        expression.key(),
        cx.rows()[row].label(),
        cx.scrub(&error, [expression])
    );
    let says = |reason| RULE.says(reason, "throws", message);
    let source = expression.written.value.expression()?;
    let computing = |source: String| replacing(&expression.written, Value::computed(&source));
    let as_text = |diagnosis: super::Diagnosis| match source.contains(['(', '\'', '"', '`']) {
        true => diagnosis,
        false => diagnosis.fix(
            Grade::Guess,
            "write it as plain text, without `!!js`",
            replacing(&expression.written, source.into()),
        ),
    };
    let diagnosis = match unset {
        _ if thrown.name == "SyntaxError" && expression.evaluation.depends.is_empty() => {
            as_text(says("syntax"))
        }
        _ if thrown.message.contains("without inject") => {
            let service = Value::from(thrown.message.split('"').nth(1).unwrap_or_default());
            says("not-injected")
                .help("read the service with `ctx.get('name')`, or add it to the row's `inject`")
                .fix(Grade::Guess, format!("inject `{}`", service.to_js_string()), move |mender| {
                    let inject = mender
                        .cx
                        .last(&mender.cx.rows()[row].object, "inject")
                        .map_or(Value::list([]), |old| old.value);
                    let names =
                        inject.as_list()?.iter().map(|name| name.value.clone()).chain([service.clone()]);
                    mender.assign(row, &["inject"], Value::list(names))
                })
        }
        Some(name) => {
            let (read, title) =
                (format!("process.env.{name}"), format!("give no value when `{name}` is not set"));
            let guarded = match source.strip_prefix(&format!("{read}.")) {
                Some(rest) => format!("{read}?.{rest}"),
                None => format!("{read} === undefined ? undefined : ({source})"),
            };
            says("unset-variable").help(format!("set `{name}`, or give it a default with `??`")).fix(
                Grade::Guess,
                title,
                computing(guarded),
            )
        }
        None if thrown.name == "ReferenceError" => {
            as_text(says("undefined-name").help("a text needs quotes of its own inside YAML's"))
        }
        None => says("throws"),
    };
    Some(Account { diagnosis, row, suspects: vec![expression.written.clone()] })
}
