//! `fix`, `set` and `undo`: the only commands that write in the home.

mod journal;
mod lock;
mod store;
mod text;

use std::io::{self, Write};

use serde_json::json;

use super::args::{Args, Format};
use super::{Error, parse_target, print, render, setup};
use crate::explain::Grade;
use crate::files::Kind;
use crate::fix::{self, Ask, Plan, Wish};
use crate::inspect::{Session, Target};

pub fn fix(args: &Args, target: Option<&str>, choice: Option<usize>) -> Result<bool, Error> {
    let session = setup::session(args)?;
    let ask = match target.map(|target| parse_target(&session, target)) {
        None => Ask::Safe,
        Some(Target::Line(file, line))
            if session.files.kind(&session.launch.path_of(&file)) != Kind::File && line > 1 =>
        {
            return Err(Error::Message(format!("there is no file `{file}`")));
        }
        Some(Target::Line(file, line)) => Ask::Line { file, line },
        Some(Target::Row(word)) => {
            return Err(Error::Message(format!("`{word}` is not FILE:LINE; to change a row, use `set`")));
        }
    };
    let plan = fix::plan(&session, &ask);
    let idle = match (&ask, plan.problems.is_empty()) {
        (_, true) => "Nothing to fix.",
        (Ask::Safe, false) => {
            "No fix is free of guesses. Run `fix FILE:LINE` for a finding to see its fixes."
        }
        _ => "No edit mends this.",
    };
    Ok(offer(args, &session, &plan, choice, idle)? || plan.problems.is_empty())
}

pub fn set(args: &Args, target: &str, value: &str) -> Result<bool, Error> {
    let session = setup::session(args)?;
    let wish = Wish::Set { target: target.into(), value: value.into() };
    let fix = fix::grant(&session, &[wish]).map_err(|error| Error::Message(error.to_string()))?;
    let plan = Plan { fixes: fix.into_iter().collect(), ..Plan::default() };
    Ok(offer(args, &session, &plan, None, "It has that value already.")? || plan.fixes.is_empty())
}

pub fn undo(args: &Args) -> Result<bool, Error> {
    let record = journal::undo(&setup::home(args)?)?;
    let titles = record.as_ref().map_or(&[][..], |record| &record.titles);
    let files: Vec<_> = record.iter().flat_map(|record| &record.swaps).map(|swap| &swap.file).collect();
    print(args.format, &json!({ "undone": titles, "files": files }), || {
        let undone = titles.iter().map(|title| format!("undone: {}\n", render::plain(title)));
        let restored = files.iter().map(|file| format!("restored: {}\n", render::plain(file)));
        undone.chain(restored).chain(record.is_none().then(|| "Nothing to undo.\n".into())).collect()
    })?;
    Ok(record.is_some())
}

/// Shows the plan, and applies the fix that the user agrees to. `idle` is what to say when there is none.
fn offer(
    args: &Args,
    session: &Session,
    plan: &Plan,
    choice: Option<usize>,
    idle: &str,
) -> Result<bool, Error> {
    if let Some(number) = choice.filter(|number| !(1..=plan.fixes.len()).contains(number)) {
        return Err(Error::Message(format!("there is no fix {number}: the plan has {}", plan.fixes.len())));
    }
    let likeliest = plan.fixes.first().filter(|fix| fix.grade != Grade::Choice).map(|_| 0);
    let proposed = choice.map(|number| number - 1).or(likeliest);
    let is_text = matches!(args.format, Format::Text);
    let say = |text: String| if is_text { anstream::stdout().write_all(text.as_bytes()) } else { Ok(()) };
    say(text::plan(session, plan, |at| proposed.is_none_or(|proposed| proposed == at)))?;
    let agreed = if args.yes {
        proposed
    } else if is_text {
        ask(proposed, plan.fixes.len())?
    } else {
        None
    };
    if let Some(at) = agreed {
        if !std::path::Path::new(&session.launch.home).is_dir() {
            return Err(Error::Message(
                "the home is not a folder, so nothing was written; unpack it first".into(),
            ));
        }
        journal::apply(&session.launch.home, &plan.fixes[at])?;
    }
    say(match (agreed, proposed) {
        (Some(_), _) => "Written. `dsh-whatif undo` takes it back.\n".into(),
        _ if plan.fixes.is_empty() => format!("{idle}\n"),
        (_, None) => "Nothing was written. Pick a fix with `--choose N`.\n".into(),
        _ => "Nothing was written.\n".into(),
    })?;
    if !is_text {
        print(args.format, &without_bytes(plan, agreed), String::new)?;
    }
    Ok(agreed.is_some())
}

/// The position of the fix that the user agrees to. No answer is a no.
fn ask(proposed: Option<usize>, count: usize) -> io::Result<Option<usize>> {
    match (proposed, count) {
        (_, 0) => return Ok(None),
        (Some(_), _) => eprint!("Apply it? [y/N] "),
        (None, 1) => eprint!("Apply it? [1, or Enter for no] "),
        (None, _) => eprint!("Apply which? [1-{count}, or Enter for none] "),
    }
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_else(|| {
        eprintln!();
        String::new()
    });
    let answer = answer.trim().to_lowercase();
    Ok(match proposed {
        Some(_) => proposed.filter(|_| matches!(answer.as_str(), "y" | "yes")),
        None => {
            answer.parse().ok().filter(|number| (1..=count).contains(number)).map(|number: usize| number - 1)
        }
    })
}

/// The files' bytes hold their secrets, so the JSON has only the diffs.
fn without_bytes(plan: &Plan, applied: Option<usize>) -> serde_json::Value {
    let mut json = json!(plan);
    for (fix, shown) in plan.fixes.iter().zip(json["fixes"].as_array_mut().into_iter().flatten()) {
        let changes = fix.changes.iter().map(
            |change| json!({ "file": change.file, "created": change.before.is_none(), "diff": change.diff }),
        );
        shown["changes"] = changes.collect();
    }
    json["applied"] = json!(applied.map(|at| at + 1));
    json
}
