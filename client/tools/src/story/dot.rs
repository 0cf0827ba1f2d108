//! A story for Graphviz.

use std::fmt::Write;

use super::{Kind, Story};

/// Rows of plain text, as one of Graphviz's strings.
fn quoted<'a>(rows: impl IntoIterator<Item = &'a str>) -> String {
    let escaped =
        |row: &str| row.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace(char::is_control, " ");
    let rows: Vec<_> = rows.into_iter().filter(|row| !row.is_empty()).map(escaped).collect();
    format!("\"{}\"", rows.join("\\n"))
}

impl Story {
    pub(crate) fn to_dot(&self) -> String {
        let mut out = String::from(
            "digraph story {\n  rankdir=LR\n  node [style=filled, fontname=sans]\n  edge [fontname=sans, fontsize=11]\n",
        );
        for (index, vertex) in self.vertices.iter().enumerate() {
            let (shape, colour) = match vertex.kind {
                Kind::Trigger(_) => ("box", "#e8e8e8"),
                Kind::Scene => ("box3d", "#c9dcff"),
                Kind::Beat => ("ellipse", "#e2d2f7"),
                Kind::Answer => ("ellipse", "#cdeed8"),
            };
            let mut codes: Vec<_> = vertex.findings.iter().map(|finding| finding.code()).collect();
            codes.sort_unstable();
            codes.dedup();
            let label = quoted([&vertex.name[..], &vertex.detail].into_iter().chain(codes));
            let _ = write!(out, "  n{index} [label={label}, shape={shape}, fillcolor=\"{colour}\"");
            if !vertex.findings.is_empty() {
                let messages = quoted(vertex.findings.iter().map(|finding| finding.message()));
                let _ = write!(out, ", color=\"#d86a00\", penwidth=3, tooltip={messages}");
            }
            out += "]\n";
        }
        for edge in &self.edges {
            let _ = writeln!(out, "  n{} -> n{} [label={}]", edge.ends[0], edge.ends[1], quoted([&edge.label[..]]));
        }
        out + "}\n"
    }
}
