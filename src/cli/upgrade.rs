//! `upgrade`: the same files under another release.

use std::fmt::Write;
use std::path::Path;

use super::args::Args;
use super::render::{self, BLUE, BOLD, paint, plain};
use super::{Error, print, setup};
use crate::explain::listed;
use crate::inspect::Session;
use crate::release::Release;
use crate::upgrade::{self, Upgrade};

pub fn upgrade(args: &Args, to: &Path) -> Result<bool, Error> {
    let session = setup::session(args)?;
    let release = match to.to_str().and_then(|text| text.parse().ok()).filter(|_| !to.exists()) {
        Some(version) => Release::borrowing(version, session.release.catalog.clone()),
        None => setup::release(Some(to), None)?,
    };
    let upgrade = upgrade::upgrade(&session, release.clone());
    print(args.format, &upgrade, || {
        // Findings quote the files as the other release has them.
        let later = Session { release, ..session };
        drop(later.inspect());
        text(&later, &upgrade)
    })?;
    Ok(!upgrade.breaks())
}

fn text(session: &Session, upgrade: &Upgrade) -> String {
    let findings = upgrade.untold_findings().map(|it| render::finding(session, it) + "\n");
    let mut out = String::new();
    for (title, body) in [
        (
            "Edits that stop working",
            upgrade.edits.iter().map(|edit| render::edit(session, edit) + "\n").collect(),
        ),
        ("New findings", findings.collect()),
        ("Rows that change state", render::changes(&upgrade.rows)),
    ] {
        if !body.is_empty() {
            _ = writeln!(out, "{}\n{}\n", paint(BOLD, title), body.trim_end());
        }
    }
    for (title, rows) in [("Rows that go", &upgrade.removed), ("Rows that come", &upgrade.added)] {
        out.extend((!rows.is_empty()).then(|| format!("{}: {}\n", paint(BOLD, title), plain(listed(rows)))));
    }
    out.extend(upgrade.caveats.iter().map(|caveat| format!("{}: {}\n", paint(BLUE, "note"), plain(caveat))));
    out + &plain(upgrade.summary()) + "\n"
}
