//! The part of `expression-value` that looks at what an expression gives, and at the `.env` files behind it.

use super::expression_value::RULE;
use super::missing_service::needers;
use super::stalls::{self, Account, keys_of, service_names};
use super::string_not_boolean::meant_flag;
use super::{Context, Diagnosis, Edit, Finding, Grade, Severity, Stage};
use crate::boot::{Assignment, Cause, Expression, Failure, Root};
use crate::compose::RowId;
use crate::explain::mend::{commenting_out, replacing, switching};
use crate::js::{Data, Dependency, Variable};
use crate::yaml::Value;

pub(super) fn find(cx: &Context) -> Vec<Finding> {
    let lines = cx.boot.environment.assignments.iter().filter_map(|assignment| unused_line(cx, assignment));
    stalls::findings(cx, describe).into_iter().chain(lines).collect()
}

pub(super) fn judge(cx: &Context, edit: &Edit) -> Option<Diagnosis> {
    let row = edit.row_id(cx).filter(|_| edit.written.value.expression().is_some());
    let expression = row
        .and_then(|row| cx.boot.rows[row].expressions.iter().find(|it| it.written.id() == edit.written.id()));
    expression
        .and_then(|expression| surprise(cx, row?, expression))
        .or_else(|| stalls::verdict(cx, edit, describe))
}

const FLAG_FIX: &str = "count only `1`, `true`, `yes` and `on` as true";

/// An expression that reads the text of `source` as a person would.
pub(super) fn as_flag(source: &str) -> String {
    format!("['1', 'true', 'yes', 'on'].includes({source})")
}

/// A value that nobody would write on purpose.
fn surprise(cx: &Context, row: RowId, expression: &Expression) -> Option<Diagnosis> {
    let (key, id) = (expression.key(), cx.rows()[row].label());
    let unset = expression.evaluation.depends.iter().find_map(|dependency| match dependency {
        Dependency::Variable(name) if cx.boot.environment.get(name) == Variable::Unset => Some(name),
        _ => None,
    });
    let source = expression.written.value.expression()?;
    let diagnosis = match expression.evaluation.result.as_ref().ok()? {
        Data::Text(text)
            if key == "disabled" && !text.is_empty() && meant_flag(&(**text).into()) == Some(false) =>
        {
            // The finding on a needed row is with its victims.
            let is_told = cx.boot.causes.iter().any(|cause| cause.root == Root::Off(row));
            RULE.says(
                "text-disables",
                "this disables the row",
                format!("the expression gives the text `{text}`, and any text disables `{id}`"),
            )
            .help("compare it with the text that means off, as in `process.env.NAME === 'true'`")
            .fix(Grade::Guess, FLAG_FIX, replacing(&expression.written, Value::computed(&as_flag(source))))
            .quiet_if(is_told)
        }
        _ if key == "disabled" || cx.boot.rows[row].state.is_stalled() => return None,
        Data::Number(number) if number.is_nan() => {
            let why = unset.map(|name| format!(", because `{name}` is not set")).unwrap_or_default();
            RULE.says("not-a-number", "gives NaN", format!("`{key}` of `{id}` is NaN{why}"))
                .help("give it a default with `??`")
        }
        Data::Text(text) if text.contains("undefined") && !source.contains("undefined") => {
            let name = unset?;
            RULE.says(
                "undefined-text",
                "holds `undefined`",
                format!("`{key}` of `{id}` holds the word `undefined`, because `{name}` is not set"),
            )
            .help(format!("set `{name}`, or give it a default with `??`"))
        }
        Data::Undefined
            if !cx.tree().history(&cx.rows()[row].object, "config", expression.written.step).iter().any(
                |old| stalls::deepest(old, &expression.path[1..]).0.value == expression.written.value,
            ) =>
        {
            let name = unset.filter(|_| !source.contains("undefined") && !source.contains("?."))?;
            RULE.says(
                "unset",
                "gives nothing",
                format!("`{key}` of `{id}` gets no value, because `{name}` is not set"),
            )
            .severity(Severity::Note)
        }
        _ => return None,
    };
    Some(diagnosis.stage(Stage::Schema))
}

fn describe(cx: &Context, cause: &Cause) -> Option<Account> {
    let row = match cause.root {
        Root::Off(row) => row,
        _ => stalls::failure(cx, cause).filter(|(_, failure)| matches!(failure, Failure::NeverStarted))?.0,
    };
    let id = cx.rows()[row].label();
    if matches!(cause.root, Root::Failed(_)) {
        let message = format!(
            "`{id}` never starts: its `disabled` is true when DSH creates it, before any row has started"
        );
        let diagnosis =
            RULE.says("too-early", "read too early", message).help("use `inject` to wait for a service");
        return Some(Account {
            diagnosis: diagnosis.stage(Stage::Active),
            row,
            suspects: keys_of(cx, row, &["disabled"]),
        });
    }
    let expression = cx.boot.rows[row].expressions.first().filter(|it| it.key() == "disabled")?;
    let reads: Vec<_> =
        expression.evaluation.depends.iter().map(|dependency| cx.describe(dependency)).collect();
    let from = if reads.is_empty() { String::new() } else { format!(" from {}", reads.join(", ")) };
    let (value, services) = (cx.value_of(expression), service_names(cx, &cause.services));
    let message =
        format!("`disabled` of `{id}` gives `{value}`{from}, which switches off the provider of {services}");
    let diagnosis = RULE.says("provider-disabled", "its provider is disabled", message).stage(Stage::Active);
    let diagnosis = diagnosis
        .link("the expression", cx.place(&expression.written))
        .help("make the expression give `false`");
    let diagnosis = match (&expression.evaluation.result, expression.written.value.expression()) {
        (Ok(Data::Text(_)), Some(source)) => diagnosis.fix(
            Grade::Guess,
            FLAG_FIX,
            replacing(&expression.written, Value::computed(&as_flag(source))),
        ),
        _ => diagnosis,
    };
    let diagnosis =
        diagnosis.fix(Grade::Choice, format!("enable `{id}` whatever the launch"), switching(row, true));
    Some(Account {
        diagnosis,
        row,
        suspects: [vec![expression.written.clone()], needers(cx, cause)].concat(),
    })
}

/// A line of a `.env` file whose value nothing gets.
fn unused_line(cx: &Context, line: &Assignment) -> Option<Finding> {
    let (environment, name) = (&cx.boot.environment, line.name.trim_start_matches('\u{feff}'));
    let diagnosis = match environment.assignment(name) {
        _ if name != line.name => {
            let message =
                format!("the file starts with a byte order mark, which becomes part of the name `{name}`");
            RULE.says("byte-order-mark", "not read", message)
                .help("save the file as UTF-8 without BOM, or start it with an empty line")
                .fix(Grade::Safe, "save the file as UTF-8 without BOM", {
                    let path = line.place.document.path.clone();
                    move |mender| mender.save_as_utf8(&path)
                })
        }
        _ if line.is_reserved || !environment.overrides(line) => return None,
        Some(winner) => RULE
            .says(
                "shadowed-variable",
                "overridden",
                format!("`{name}` gets its value from {}, and not from this line", winner.place),
            )
            .link("this wins", winner.place.clone())
            .help(format!("change `{name}` at {}, or remove it there", winner.place))
            .fix(Grade::Guess, format!("comment out {}", winner.place), commenting_out(&winner.place)),
        None => RULE
            .says(
                "shadowed-variable",
                "overridden",
                format!("`{name}` is exported with another value, which beats this line"),
            )
            .help(format!("remove `{name}` from the environment that starts DSH")),
    };
    let is_read =
        |expression: &Expression| expression.evaluation.depends.contains(&Dependency::Variable(name.into()));
    let matters = name != line.name || cx.boot.rows.iter().flat_map(|row| &row.expressions).any(is_read);
    let diagnosis =
        diagnosis.stage(Stage::Merge).severity(if matters { Severity::Warning } else { Severity::Note });
    Some(Finding { voids: vec![line.place.clone()], ..diagnosis.at(line.place.clone()) })
}
