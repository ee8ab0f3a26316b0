//! The stored cases: the right cause at the right line, and fixes that the real DSH agrees with.

use dsh_whatif::explain::{Effect, Grade, Severity};
use dsh_whatif::fix::{Ask, plan};

use super::{name_in_reports, plan_at, require, with_fix};
use crate::common::{Boot, Case, Dsh, Edit, check_all};

/// The cases whose files do not show what the user meant.
const UNCLEAR: [&str; 14] =
    ["19", "31", "37", "39", "40", "41", "42", "48", "49", "53", "54", "56", "57", "58"];

fn all() -> impl Iterator<Item = Case> {
    Dsh::MAIN.into_iter().flat_map(Case::all)
}

fn faulty() -> impl Iterator<Item = Case> {
    all().filter(|case| case.story.cause != "none" && case.story.edit.is_some())
}

#[test]
fn the_first_finding_is_the_cause_and_leads_to_the_edited_line() {
    check_all(all(), |case| {
        let checkout = case.checkout();
        let report = checkout.session().inspect().report();
        let first = report.findings.first().filter(|finding| finding.severity != Severity::Note);
        require(first.map_or("none", |first| &first.rule) == case.story.cause, || {
            format!("first comes {first:?}")
        })?;
        let Some(Edit { file, line }) = &case.story.edit else { return Ok(()) };
        let file = name_in_reports(&checkout, file);
        let holding = || {
            report.edits.iter().filter(|edit| edit.file == file && (edit.line..=edit.end_line).contains(line))
        };
        let narrowest =
            holding().min_by_key(|edit| edit.end_line - edit.line).ok_or("the line has no verdict")?;
        let Some(first) = first else {
            return require(narrowest.verdict == Effect::Effective, || format!("the line has {narrowest:?}"));
        };
        let start = holding().map(|edit| edit.line).min().unwrap_or(*line);
        let end = holding().map(|edit| edit.end_line).max().unwrap_or(*line);
        require(first.file == file && (start..=end).contains(&first.line), || {
            format!("it stands at {first:?}")
        })?;
        // Some lines do what they say, and the harm is what else they do.
        let does_harm = narrowest.verdict != Effect::NoEffect
            && holding().any(|edit| edit.rule.as_ref() == Some(&first.rule));
        require(narrowest.verdict == Effect::NoEffect || does_harm, || format!("the line has {narrowest:?}"))
    });
}

/// What `after` lacks that `before` had: the start, or a running row that now fails or waits.
fn loss(before: &Boot, after: &Boot) -> Result<(), String> {
    require(before.outcome != "started" || after.outcome == "started", || {
        format!("DSH no longer starts: {}", after.error)
    })?;
    let ran = |id| before.rows.iter().any(|row| row.id == id && row.state == "active");
    let stuck =
        after.rows.iter().find(|row| matches!(&*row.state, "failed" | "pending") && ran(row.id.clone()));
    require(stuck.is_none(), || format!("a row stopped: {stuck:?}"))
}

#[test]
fn fixing_the_edited_line_gives_what_the_user_expected_and_undo_takes_it_back() {
    check_all(faulty().filter(|case| !UNCLEAR.contains(&&case.name[..2])), |case| {
        let (checkout, Edit { file, line }) = (case.checkout(), case.story.edit.clone().unwrap());
        let output = checkout.cli(&["fix", &format!("{file}:{line}"), "--yes"]);
        // Before 0.1.7 no preset is mounted at boot, so no run can show a preset's row.
        // And 0.1.5-rc.1's wheel cannot import `session-title-llm`, so to enable that row is no fix there.
        let is_out_of_reach = |row: &String| row.contains('/') || row == "session-title-llm";
        let is_seen = case.dsh == Dsh::V021 || !case.watch.iter().any(is_out_of_reach);
        require(output.code == 0 || (!is_seen && output.stdout.contains("step: ")), || {
            format!("{output:?}")
        })?;
        let mut fixed = checkout.current();
        fixed.files.retain(|file, _| !file.contains(".dsh-whatif-undo"));
        let boot = fixed.real_boot();
        loss(&case.real_boot(), &boot)?;
        require(!is_seen || boot.meets(&case.story.expect), || {
            format!("{}\nDSH {}: {}", output.stdout, boot.outcome, boot.error)
        })?;
        let undone = checkout.cli(&["undo"]);
        require(undone.code == output.code && checkout.current().files == case.files, || {
            format!("{undone:?}")
        })
    });
}

#[test]
fn where_the_files_do_not_tell_there_is_a_choice_or_a_step_and_no_choice_does_harm() {
    check_all(faulty().filter(|case| UNCLEAR.contains(&&case.name[..2])), |case| {
        let (checkout, Edit { file, line }) = (case.checkout(), case.story.edit.clone().unwrap());
        let plan = plan_at(&checkout, &file, line);
        let moves: Vec<_> = plan.fixes.iter().map(|fix| &fix.moves).collect();
        require(!plan.steps.is_empty() && plan.fixes.iter().all(|fix| fix.grade == Grade::Choice), || {
            format!("{moves:?}")
        })?;
        plan.fixes
            .iter()
            .try_for_each(|fix| loss(&case.real_boot(), &with_fix(case, &checkout, fix).real_boot()))
    });
}

#[test]
fn a_bare_fix_makes_no_case_worse_and_leaves_a_healthy_one_alone() {
    check_all(all(), |case| {
        let checkout = case.checkout();
        let plan = plan(&checkout.session(), &Ask::Safe);
        require(case.story.cause != "none" || plan.fixes.is_empty(), || format!("{plan:?}"))?;
        plan.fixes
            .iter()
            .try_for_each(|fix| loss(&case.real_boot(), &with_fix(case, &checkout, fix).real_boot()))
    });
}
