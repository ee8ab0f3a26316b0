//! The graph as the page shows it, what-ifs included.

use serde::{Deserialize, Serialize};

use crate::graph::{Focus, Question, Scope, ShapeKind, WhatIf, replacements, suppose};
use crate::inspect::{Consequences, Inspection, RowState};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    pub svg: String,
    pub mermaid: String,
    pub size: (u32, u32),
    pub scope: Scope,
    pub is_empty: bool,
    pub has_problem: bool,
    pub omitted: usize,
    pub waves: u32,
    /// The name of the node in focus, whether it is a row, and its state.
    pub focus: Option<(String, bool, RowState)>,
    /// Modules that could take its place.
    pub replacements: Vec<String>,
    /// What the what-ifs change, or why they cannot be tried.
    pub consequences: Option<Result<Consequences, String>>,
}

pub fn draw(real: &Inspection, question: &Question, what_ifs: &[WhatIf]) -> Drawing {
    let supposed = (!what_ifs.is_empty()).then(|| suppose(real.session, what_ifs));
    let changed = supposed.as_ref().map(|session| session.as_ref().map(|it| it.inspect()));
    let shown = changed.iter().flatten().next().unwrap_or(real);
    let picture = shown.picture(question);
    let drawn = picture.nodes.iter().find(|shape| shape.is_focus);
    let focus =
        drawn.map(|shape| (shape.name.clone(), shape.kind == ShapeKind::Row, shape.state)).or_else(|| {
            let Some(Focus::Row(address)) = &question.focus else { return None };
            Some((address.clone(), true, shown.row_state(shown.composition.rows.at(address)?)))
        });
    let (svg, size) = picture.svg();
    Drawing {
        svg,
        size,
        mermaid: picture.mermaid(),
        scope: picture.scope,
        is_empty: picture.nodes.is_empty(),
        has_problem: !shown.boot.causes.is_empty(),
        omitted: picture.omitted,
        waves: picture.waves,
        replacements: focus.as_ref().map(|(name, ..)| replacements(shown, name)).unwrap_or_default(),
        focus,
        consequences: changed.as_ref().map(|changed| match changed {
            Ok(changed) => Ok(Consequences::between(real, changed)),
            Err(error) => Err(error.to_string()),
        }),
    }
}
