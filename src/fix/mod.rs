//! Fixes, each offered only after the changed files were inspected. Never writes a file.
//!
//! A fix costs several inspections, so nothing here runs on a keystroke.

mod change;
mod plan;
mod search;
mod survey;
mod wish;

pub use change::FileChange;
pub use plan::{Fix, Move, Plan, Rejected, Remaining, Step};
pub use wish::{Wish, WishError, grant};

use serde::{Deserialize, Serialize};

use crate::explain::Grade;
use crate::inspect::Session;
use search::{Search, Trial};
use survey::{Issue, Survey};

/// What to mend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ask {
    /// Make this line do what it says. The file is named as in reports.
    Line { file: String, line: u32 },
    /// The finding at this position of the report.
    Finding(usize),
    /// Everything that needs no guess, as one fix.
    Safe,
}

/// The proved fixes for `ask`, and the steps that no edit can take.
pub fn plan(session: &Session, ask: &Ask) -> Plan {
    let before = Survey::of(session);
    let asked = before.asked(ask);
    let search = Search::new(if *ask == Ask::Safe { Grade::Safe } else { Grade::Guess });
    let mut plan =
        Plan { problems: asked.iter().map(|issue| before.report(issue)).collect(), ..Plan::default() };
    if let Ask::Line { file, line } = ask
        && let Some(unread) = before.unread(file, *line).filter(|_| asked.is_empty())
    {
        plan.problems.push(before.inspection.finding_report(&unread));
        plan.steps.extend(Step::of(&unread.diagnosis));
    } else if *ask == Ask::Safe {
        let trial = search.follow_up(Trial::of(session), |_, issue| issue.is_problem(), |_| true);
        plan.fixes.extend(Fix::of(&before, &trial, |_, issue| issue.is_problem()));
    } else {
        for issue in &asked {
            if plan.fixes.iter().all(|fix| fix.grade == Grade::Choice) {
                alternatives(&search, &before, &asked, issue, &mut plan);
            }
        }
        plan.fixes.sort_by_key(|fix| fix.grade == Grade::Choice);
        if plan.fixes.first().is_none_or(|fix| fix.grade == Grade::Choice) {
            plan.steps = asked.iter().filter_map(|issue| Step::of(&issue.diagnosis)).collect();
            plan.steps.dedup();
        }
    }
    plan.is_cut_short = search.is_spent();
    plan
}

/// Adds each fix of `issue` that holds, carried on to the rest of `asked` and to whatever stops DSH.
fn alternatives(search: &Search, before: &Survey, asked: &[&Issue], issue: &Issue, plan: &mut Plan) {
    let is_asked = |issue: &Issue| issue.is_problem() && asked.iter().any(|other| other.is_like(issue));
    let is_due = |_: &Survey, issue: &Issue| is_asked(issue) || issue.stops_dsh();
    for candidate in &issue.diagnosis.fixes {
        match search.attempt(before, issue, candidate) {
            Ok(trial) => {
                let trial = search.follow_up(trial, is_due, |after| after.is_rid_of(before, issue));
                let is_left =
                    |after: &Survey, left: &Issue| is_due(after, left) || after.is_new(before, left);
                let is_known = |fix: &Fix| plan.fixes.iter().any(|known| known.changes == fix.changes);
                let fix = Fix::of(before, &trial, is_left).filter(|fix| !is_known(fix));
                plan.fixes.extend(fix);
            }
            Err(Some(why)) => plan.rejected.push(Rejected { title: candidate.title.clone(), why }),
            Err(None) => {}
        }
    }
}
