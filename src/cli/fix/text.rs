//! Plans as terminal text.

use std::fmt::Write;

use crate::cli::render::{BLUE, BOLD, DIM, GREEN, RED, YELLOW, finding, paint, plain};
use crate::explain::{Grade, listed};
use crate::fix::{Fix, Plan};
use crate::inspect::{FindingReport, Session};

/// What is amiss, then the `shown` fixes in full and the others by title.
pub fn plan(session: &Session, plan: &Plan, shown: impl Fn(usize) -> bool) -> String {
    // The fixes and steps below take the place of each finding's help.
    let problem =
        |problem: &FindingReport| finding(session, &FindingReport { help: None, ..problem.clone() }) + "\n";
    let mut out: String = plan.problems.iter().map(problem).collect();
    for (at, one) in plan.fixes.iter().enumerate().filter(|(at, _)| shown(*at)) {
        out += &(fix(one, (plan.fixes.len() > 1).then_some(at + 1)) + "\n");
    }
    for (at, other) in plan.fixes.iter().enumerate().filter(|(at, _)| !shown(*at)) {
        _ = writeln!(
            out,
            "{} {}",
            paint(DIM, format!("or, with --choose {}:", at + 1)),
            plain(&other.moves[0].title)
        );
    }
    for rejected in &plan.rejected {
        _ = writeln!(
            out,
            "{}: {}, as {}",
            paint(DIM, "not offered"),
            plain(&rejected.title),
            plain(&rejected.why)
        );
    }
    for step in &plan.steps {
        _ = writeln!(out, "{}: {}", paint(GREEN, "step"), plain(&step.text));
        out.extend(
            step.command.iter().map(|command| format!("      in a terminal: {}\n", paint(BOLD, command))),
        );
    }
    if plan.is_cut_short {
        out += "The search stopped at its limit. Run `fix` again afterwards.\n";
    }
    out
}

fn fix(fix: &Fix, number: Option<usize>) -> String {
    let grade = match fix.grade {
        Grade::Safe => "needs no guess",
        Grade::Guess => "a guess",
        Grade::Choice => "your choice",
    };
    let number = number.map(|number| format!(" {number}")).unwrap_or_default();
    let titles: Vec<_> = fix.moves.iter().map(|made| paint(BOLD, &made.title)).collect();
    let mut out =
        format!("{} ({grade}): {}\n", paint(GREEN, format!("fix{number}")), titles.join("\n  then: "));
    for change in &fix.changes {
        let old = if change.before.is_some() { &change.file } else { "/dev/null" };
        _ = writeln!(
            out,
            "{}\n{}",
            paint(BOLD, format!("--- {old}")),
            paint(BOLD, format!("+++ {}", change.file))
        );
        for (sign, line) in &change.diff {
            out += &match sign {
                '…' => paint(BLUE, line),
                '+' => paint(GREEN, format!("+{line}")),
                '-' => paint(RED, format!("-{line}")),
                _ => plain(format!(" {line}")),
            };
            out.push('\n');
        }
    }
    for left in &fix.remaining {
        let place = format!("{}:{}, profile `{}`", left.finding.file, left.finding.line, left.profile);
        _ = writeln!(
            out,
            "{}: {} ({})",
            paint(YELLOW, format!("leaves[{}]", left.finding.rule)),
            plain(&left.finding.message),
            plain(place)
        );
    }
    out += &format!("With this, DSH {}.", fix.outcome.words());
    if !fix.proved_on.is_empty() {
        let changed =
            if fix.also_changes.is_empty() { "none of them".into() } else { listed(&fix.also_changes) };
        out += &plain(format!(" Also checked on {}; it changes {changed}.", listed(&fix.proved_on)));
    }
    out + "\n"
}
