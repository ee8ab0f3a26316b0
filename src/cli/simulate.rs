//! `simulate`: a scenario's steps, played on the home without changing it.

use std::fmt::Write;

use super::args::Args;
use super::disk::{Disk, normalised};
use super::render::{BLUE, BOLD, DIM, GREEN, RED, YELLOW, paint, plain};
use super::{Error, print, setup};
use crate::explain::listed;
use crate::files::{Content, Source};
use crate::inspect::Outcome;
use crate::timeline::{Called, Frame, Scenario, Side, Sides, Trace, Verdict, simulate};

pub fn run(args: &Args, file: &std::path::Path) -> Result<bool, Error> {
    let scenario = match Disk.read(&normalised(file)?) {
        Content::Bytes(bytes) => Scenario::read(&bytes),
        Content::Refused(reason) => Err(reason),
        Content::Absent | Content::Unread => Err("there is no such file".into()),
    };
    let scenario = scenario
        .map_err(|why| Error::Message(format!("cannot read the scenario `{}`: {why}", file.display())))?;
    let session = setup::session_for(args, scenario.profile.as_deref())?;
    let trace = simulate(session, &scenario.steps);
    print(args.format, &trace, || text(&scenario, &trace))?;
    Ok(true)
}

fn text(scenario: &Scenario, trace: &Trace) -> String {
    let mut out = scenario.story.as_ref().map(|story| plain(story) + "\n\n").unwrap_or_default();
    for frame in &trace.frames {
        let (verdict, word) = frame.verdict();
        let style = match verdict {
            Verdict::Good => GREEN,
            Verdict::Idle => DIM,
            Verdict::Amiss => YELLOW,
            Verdict::Bad => RED,
            Verdict::Unknown => BLUE,
        };
        _ = writeln!(
            out,
            "{} {}: {}",
            paint(DIM, format!("{:>2}", frame.step)),
            paint(BOLD, &frame.action),
            paint(style, word)
        );
        out.extend(details(frame).into_iter().map(|line| format!("     {line}\n")));
    }
    let doubt = trace.frames.iter().find_map(|frame| {
        Some(format!("from step {} on, this supposes a good end to: {}", frame.step, frame.doubt.as_ref()?))
    });
    out.extend(
        trace.caveats.iter().chain(&doubt).map(|note| format!("{}: {}\n", paint(BLUE, "note"), plain(note))),
    );
    out
}

fn details(frame: &Frame) -> Vec<String> {
    let mut lines = Vec::from_iter(frame.message().map(plain));
    lines.extend(frame.save.map(|save| {
        let word = |flag: bool| if flag { "yes" } else { "no" };
        format!(
            "saved: {}; activated: {}; restart required: {}",
            word(save.saved),
            save.activated.words(),
            word(save.restart_required)
        )
    }));
    lines.extend(frame.traps.iter().map(|trap| {
        format!("{}: {}", paint(YELLOW, format!("warning[{}]", trap.kind)), plain(&trap.message))
    }));
    lines.extend(frame.create.iter().flat_map(stages));
    lines.extend(
        frame
            .sides
            .iter()
            .filter(|it| frame.save.is_some() && (it.tree_lags || it.running_lags))
            .flat_map(sides),
    );
    let has_started = frame.boot.as_ref().is_some_and(|boot| boot.outcome != Outcome::Failed);
    let changes = frame.row_changes().into_iter().filter(|(word, _)| {
        frame.boot.is_none() || (has_started && !["active", "disabled", "removed"].contains(word))
    });
    lines.extend(changes.map(|(word, rows)| plain(format!("{word}: {}", listed(&rows)))));
    lines.extend(frame.notes.iter().map(plain));
    lines
}

/// A creation's stages are worth telling once something has disturbed it.
fn stages(called: &Called) -> Vec<String> {
    let stages = called.course.iter().flat_map(|course| &course.stages);
    let is_disturbed = stages.clone().any(|stage| ["fault", "clean-up"].contains(&&*stage.stage));
    stages
        .filter(|_| is_disturbed)
        .map(|it| format!("{} {}", paint(DIM, format!("{:<9}", it.stage)), plain(&it.what)))
        .collect()
}

fn sides(row: &Sides) -> Vec<String> {
    let side = |(name, side): (&str, &Option<Side>)| {
        let text = side.as_ref().map_or("not there".into(), |it| {
            format!("{} {}", it.state, it.text.split_whitespace().collect::<Vec<_>>().join(" "))
        });
        format!(
            "  {} {}",
            paint(DIM, format!("{name:<8}")),
            plain(text.chars().take(100).collect::<String>().trim_end())
        )
    };
    let all = [("disk", &row.disk), ("tree", &row.tree), ("running", &row.running)];
    [plain(format!("`{}`", row.row))].into_iter().chain(all.map(side)).collect()
}
