//! `graph`: the rows and services as Mermaid, SVG or JSON.

use std::io::{self, Write};

use super::args::{Args, Format};
use super::{Error, print, setup};
use crate::graph::{Focus, Fold, Question, Scope, Trace, WhatIf, suppose};

#[derive(clap::Args)]
pub struct Options {
    /// Draw only this row or service, with all that it needs and what needs it directly
    target: Option<String>,
    /// Draw only the root causes and their nearest victims
    #[arg(long, conflicts_with = "target")]
    problem: bool,
    /// Draw each bundle or each group as one box
    #[arg(long, value_parser = ["bundle", "group"])]
    fold: Option<String>,
    /// Draw it as if this row were disabled; can be repeated
    #[arg(long, value_name = "ROW")]
    off: Vec<String>,
}

pub fn graph(args: &Args, options: &Options) -> Result<bool, Error> {
    let mut session = setup::session(args)?;
    if !options.off.is_empty() {
        let what_ifs: Vec<_> =
            options.off.iter().map(|row| WhatIf::Switch { row: row.clone(), on: false }).collect();
        session = suppose(&session, &what_ifs).map_err(|error| Error::Message(error.to_string()))?;
    }
    let inspection = session.inspect();
    let focus = |name: &String| match inspection.composition.rows.at(name) {
        Some(_) => Ok(Focus::Row(name.clone())),
        None if inspection.boot.services.iter().any(|it| *it.name == **name) => {
            Ok(Focus::Service(name.clone()))
        }
        None => Err(Error::Message(format!("no row or service is named `{name}`"))),
    };
    if options.problem && inspection.boot.causes.is_empty() {
        return Err(Error::Message("no row fails or waits, so there is no problem to draw".into()));
    }
    let picture = inspection.picture(&Question {
        focus: options.target.as_ref().map(focus).transpose()?,
        scope: Some(match (&options.target, options.problem) {
            (Some(_), _) => Scope::Near,
            (None, true) => Scope::Problem,
            (None, false) => Scope::Whole,
        }),
        trace: Some(Trace::Needs),
        fold: options.fold.as_ref().map(|fold| if fold == "bundle" { Fold::Bundle } else { Fold::Group }),
        ..Question::default()
    });
    if picture.omitted > 0 {
        anstream::eprintln!("note: {} more rows were left out to keep it readable", picture.omitted);
    }
    match args.format {
        Format::Svg => io::stdout().write_all(picture.svg().0.as_bytes())?,
        Format::Json => print(Format::Json, &picture, String::new)?,
        Format::Text | Format::Mermaid => print(Format::Text, &picture, || picture.mermaid())?,
    }
    Ok(true)
}
