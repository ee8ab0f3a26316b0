//! A picture as one self-contained SVG, the same in the page and in an export.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::layout::{BOX_HEIGHT, Point, lay_out};
use super::{Picture, Shape, ShapeKind};
use crate::inspect::RowState;

/// The advance of the 12px monospace font.
const LETTER: f32 = 7.3;
const LONGEST_LABEL: usize = 40;

impl Picture {
    /// The SVG, and its width and height.
    pub fn svg(&self) -> (String, (u32, u32)) {
        let labels: Vec<_> = self.nodes.iter().map(Shape::caption).collect();
        let widths: Vec<_> =
            labels.iter().map(|label| (label.width() as f32 * LETTER + 18.0).round()).collect();
        let layout =
            lay_out(&widths, &self.edges.iter().map(|edge| (edge.from, edge.to)).collect::<Vec<_>>());
        let (width, height) = (layout.size.0 as u32, layout.size.1 as u32);
        let mut out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"dsh-graph\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"Rows and the services between them\">\n\
             <style>{}</style>\n<rect class=\"paper\" width=\"100%\" height=\"100%\"/>\n",
            include_str!("graph.css")
        );
        let mut edges: Vec<_> = self
            .edges
            .iter()
            .zip(&layout.routes)
            .map(|(edge, route)| {
                let (from, to) = (&self.nodes[edge.from], &self.nodes[edge.to]);
                let (rank, emphasis) = match () {
                    _ if from.is_faint || to.is_faint => (0, " faint"),
                    _ if (from.is_lit && to.is_lit) || from.is_focus || to.is_focus => (2, " lit"),
                    _ => (1, ""),
                };
                let dead = if from.state == RowState::Active { "" } else { " dead" };
                (rank, format!("<path class=\"{}{dead}{emphasis}\" d=\"{}\"/>\n", edge.kind, path(route)))
            })
            .collect();
        edges.sort_by_key(|(rank, _)| *rank);
        out.extend(edges.into_iter().map(|(_, path)| path));
        for (((shape, label), width), (x, y)) in self.nodes.iter().zip(&labels).zip(widths).zip(layout.boxes)
        {
            let flags = [(shape.is_focus, " focus"), (shape.is_lit, " lit"), (shape.is_faint, " faint")];
            let flags: String = flags.iter().filter(|(is, _)| *is).map(|(_, class)| *class).collect();
            let (kind, state) = (shape.kind.word(), shape.state_word());
            _ = writeln!(
                out,
                "<g class=\"node is-{kind} is-{}{flags}\" data-kind=\"{kind}\" data-name=\"{}\" transform=\"translate({} {})\">\
                 <title>{}</title><rect width=\"{width}\" height=\"{BOX_HEIGHT}\" rx=\"{}\"/><text x=\"9\" y=\"16\">{}</text></g>",
                shape.state.word(),
                escape(&shape.name),
                x as i32,
                (y - BOX_HEIGHT / 2.0) as i32,
                escape(&format!("{kind} {}: {state}\n{}", shape.label, shape.detail)),
                if shape.kind == ShapeKind::Service { 12 } else { 3 },
                escape(label),
            );
        }
        (out + "</svg>\n", (width, height))
    }
}

impl ShapeKind {
    fn word(self) -> &'static str {
        ["row", "service", "layer", "group"][self as usize]
    }
}

impl Shape {
    /// Its label, after a sign for its state.
    pub(super) fn caption(&self) -> String {
        let sign = match (self.kind, self.state) {
            (ShapeKind::Service, RowState::Active) => "",
            (_, RowState::Active) => "✓ ",
            (_, RowState::Pending) => "! ",
            (_, RowState::Failed) => "✕ ",
            (_, RowState::Unknown) => "? ",
            (_, RowState::Disabled | RowState::Absent) => "– ",
        };
        let more = if self.label.chars().count() > LONGEST_LABEL { "…" } else { "" };
        format!("{sign}{}{more}", self.label.chars().take(LONGEST_LABEL).collect::<String>())
    }

    fn state_word(&self) -> &'static str {
        match (self.kind, self.state) {
            (ShapeKind::Service, RowState::Active) => "present",
            (ShapeKind::Service, RowState::Pending) => "missing",
            (_, state) => state.word(),
        }
    }
}

/// Curves from point to point, and ends in an arrowhead.
fn path(route: &[Point]) -> String {
    let points: Vec<_> = route.iter().map(|&(x, y)| (x as i32, y as i32)).collect();
    let mut out = format!("M{} {}", points[0].0, points[0].1);
    for pair in points.windows(2) {
        let ((x0, y0), (x, y)) = (pair[0], pair[1]);
        let reach = ((x - x0) / 2).max(24);
        _ = match y == y0 && x >= x0 {
            true => write!(out, "H{x}"),
            false => write!(out, "C{} {y0} {} {y} {x} {y}", x0 + reach, x - reach),
        };
    }
    out + "m-5 -3l5 3l-5 3"
}

/// XML has no way to write most control characters, so those are replaced.
fn escape(text: &str) -> String {
    let text = text
        .replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    html_escape::encode_double_quoted_attribute(&text).into_owned()
}
