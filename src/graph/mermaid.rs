//! A picture as a Mermaid flowchart, to paste into an issue or a wiki.

use std::fmt::Write;

use super::{Picture, ShapeKind};

impl Picture {
    pub fn mermaid(&self) -> String {
        let mut out = String::from("flowchart LR\n");
        for (at, shape) in self.nodes.iter().enumerate() {
            let (open, close) = match shape.kind {
                ShapeKind::Row => ("[", "]"),
                ShapeKind::Service => ("([", "])"),
                ShapeKind::Layer | ShapeKind::Group => ("[[", "]]"),
            };
            _ = writeln!(
                out,
                "  n{at}{open}\"{}\"{close}:::{}",
                escape(&shape.caption()),
                shape.state.word()
            );
        }
        for edge in &self.edges {
            let arrow = match edge.kind {
                "uses" => "-.->",
                "holds" => "--o",
                _ => "-->",
            };
            _ = writeln!(out, "  n{} {arrow} n{}", edge.from, edge.to);
        }
        out + "  classDef pending fill:#fff5dc,stroke:#8a5a00,color:#000\n  \
               classDef failed fill:#ffecec,stroke:#bb2028,color:#000\n  \
               classDef disabled stroke-dasharray:3 2\n"
    }
}

/// Whatever could be Mermaid, Markdown, HTML or a terminal's escape becomes a numeric entity.
fn escape(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " -./@()!?✓✕–…".contains(c);
    text.chars().map(|c| if is_plain(c) { c.to_string() } else { format!("#{};", c as u32) }).collect()
}
