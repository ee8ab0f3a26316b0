//! The slips of `slips.txt`: each is named rightly, and its fix gives files with which the real DSH runs cleanly.

use std::fmt;

use dsh_whatif::explain::Grade;
use dsh_whatif::files::path;

use super::{plan_at, require, text_of, with_fix};
use crate::common::{Case, Dsh, check_all};

const MARK: &str = " <--";

#[derive(Clone)]
struct Slip {
    case: Case,
    /// `rule/reason`.
    cause: String,
    line: Option<(String, u32)>,
    /// The number of the choice, if it is one, and a file with its text.
    mended: Option<(Option<usize>, String, String)>,
}

impl fmt::Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.case.fmt(f)
    }
}

fn slips() -> impl Iterator<Item = Slip> {
    include_str!("slips.txt").split("\n=== ").skip(1).map(read)
}

fn read(text: &str) -> Slip {
    let (head, body) = text.split_once('\n').unwrap();
    let [_, cause, profile, launch @ ..] = &head.split(' ').collect::<Vec<_>>()[..] else { panic!("{head}") };
    let dsh = Dsh::all().find(|dsh| launch.contains(&dsh.0)).unwrap_or(Dsh::V021);
    let mut case = Case::new(dsh, profile).named(head).bootable();
    for word in launch {
        match word.split_once('=') {
            _ if word.starts_with("--") => case.args.push(word.to_string()),
            Some((name, value)) => case = case.variable(name, value),
            None => {}
        }
    }
    let file = |section: &str| {
        let (name, text) = section.split_once('\n').unwrap();
        let path = path::join("/", &format!("home/profiles/{profile}/{name}"));
        (path[1..].to_owned(), format!("{}\n", text.trim_end()))
    };
    let (given, mended) =
        body.split_once("\n>>> ").map_or((body, None), |(given, mended)| (given, Some(mended)));
    let mut line = None;
    for (path, text) in format!("cordis.patch.yml\n{given}").split("\n--- ").map(file) {
        line = line
            .or(text.lines().position(|line| line.ends_with(MARK)).map(|at| (path.clone(), at as u32 + 1)));
        case = case.file(&path, text.replace(MARK, ""));
    }
    let mended = mended.map(|section| {
        let choice = section[..1].parse().ok();
        let (path, text) = file(if choice.is_some() { &section[2..] } else { section });
        (choice, path, text)
    });
    Slip { case, cause: cause.to_string(), line, mended }
}

impl Slip {
    fn fixed(&self) -> Result<Case, String> {
        let (checkout, (file, line), (choice, ..)) =
            (self.case.checkout(), self.line.clone().unwrap(), self.mended.as_ref().unwrap());
        let plan = plan_at(&checkout, &file, line);
        let fix = plan
            .fixes
            .get(choice.map_or(0, |number| number - 1))
            .ok_or_else(|| format!("no fix: {:?}", plan.rejected))?;
        require((fix.grade == Grade::Choice) == choice.is_some() && fix.remaining.is_empty(), || {
            format!("{:?} leaves {:?}", fix.moves, fix.remaining)
        })?;
        Ok(with_fix(&self.case, &checkout, fix))
    }

    fn gives(&self, text: &str) -> Result<(), String> {
        let found = text_of(&self.fixed()?, &self.mended.as_ref().unwrap().1);
        require(found == text, || format!("the fix gives\n{found}"))
    }
}

#[test]
fn each_slip_is_the_first_finding() {
    check_all(slips(), |slip| {
        let findings = slip.case.checkout().session().inspect().report().findings;
        let causes = findings
            .iter()
            .filter(|found| found.reason != "install")
            .map(|found| format!("{}/{}", found.rule, found.reason));
        let causes: Vec<_> = causes.take(4).collect();
        require(causes.first() == Some(&slip.cause), || format!("found {causes:?}"))
    });
}

#[test]
fn each_fix_is_the_expected_edit() {
    check_all(slips().filter(|slip| slip.mended.is_some()), |slip| {
        slip.gives(&slip.mended.as_ref().unwrap().2)
    });
}

#[test]
fn a_patch_file_with_a_bom_and_crlf_gets_the_same_edit_and_keeps_both() {
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let is_in_patch =
        |slip: &Slip| slip.mended.as_ref().is_some_and(|(_, file, _)| file.ends_with("/cordis.patch.yml"));
    check_all(slips().filter(is_in_patch), |slip| {
        let (_, file, mended) = slip.mended.as_ref().unwrap();
        let case = slip.case.clone().file(file, as_saved(&text_of(&slip.case, file)));
        Slip { case, ..slip.clone() }.gives(&as_saved(mended))
    });
}

#[test]
fn with_each_fix_dsh_starts_and_skips_no_entry_and_no_row() {
    check_all(slips().filter(|slip| slip.mended.is_some()), |slip| {
        let fixed = slip.fixed()?;
        let (dump, boot) = (fixed.real_dump(), fixed.real_boot());
        // A wheel fails some rows whatever the files say.
        let stock = Case::new(fixed.dsh, &fixed.profile).bootable().real_boot();
        let is_stuck = |state: &str| matches!(state, "failed" | "pending");
        let stuck = boot.rows.iter().find(|row| {
            is_stuck(&row.state) && !stock.rows.iter().any(|it| it.id == row.id && is_stuck(&it.state))
        });
        let broken = boot.presets.values().find(|preset| !preset.error.is_empty());
        let is_clean =
            dump.stderr.is_empty() && boot.outcome == "started" && stuck.is_none() && broken.is_none();
        require(is_clean, || format!("{}{}{stuck:?} {broken:?}", dump.stderr, boot.error))
    });
}
