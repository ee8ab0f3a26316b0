//! The output of `dsh --dump-config`, read back as layers.
//!
//! A dump holds each row's final value and the names of the layers that changed it, but not what they changed.

use std::rc::Rc;

use super::patch_file::PatchFile;
use super::{Cause, Document, Fault, Layer, LayerKind, Status, Written};
use crate::files::path;
use crate::yaml::{Node, Value};

const HEADING: &str = "# == ";

#[derive(Clone)]
pub struct PastedDump {
    pub document: Rc<Document>,
    runs: Vec<Run>,
}

/// The rows under one heading.
#[derive(Clone)]
struct Run {
    /// Where the heading starts.
    offset: usize,
    origin: String,
    patched_by: Vec<String>,
}

impl Run {
    fn labels(&self) -> impl Iterator<Item = &str> {
        [&self.origin].into_iter().chain(&self.patched_by).map(String::as_str)
    }
}

/// Whether `text` is a dump and not a patch file.
pub fn is_dump(text: &str) -> bool {
    // People rule off the sections of a patch file with `# == Tools ==`. No dump has `insert`.
    let is_heading = |line: &str| {
        line.trim_start_matches('\u{feff}').starts_with(HEADING) && !line.trim_end().ends_with('=')
    };
    let has_modules = text.lines().any(|line| line.starts_with("  name: "));
    text.lines().any(is_heading) && has_modules && !text.lines().any(|line| line.starts_with("- insert:"))
}

impl PastedDump {
    pub const NAME: &str = "(pasted dump)";

    /// Reads a dump as copied from a terminal: prompts and DSH's warnings around it become comments.
    pub fn new(pasted: &str) -> Self {
        let (mut text, mut runs) = (String::new(), Vec::new());
        for line in pasted.trim_start_matches('\u{feff}').lines() {
            if let Some(heading) = line.trim_end().strip_prefix(HEADING) {
                let (origin, patched_by) = heading.split_once(", patched by ").unwrap_or((heading, ""));
                let patched_by =
                    patched_by.split(", ").filter(|label| !label.is_empty()).map(str::to_owned).collect();
                runs.push(Run { offset: text.len(), origin: origin.to_owned(), patched_by });
            }
            let is_yaml = line.is_empty()
                || line.starts_with('#')
                || (!runs.is_empty() && line.starts_with([' ', '-']));
            text.extend([if is_yaml { "" } else { "# " }, line, "\n"]);
        }
        Self { document: Document::new(Self::NAME, "/", text), runs }
    }

    pub fn rows(&self) -> &[Node] {
        self.document.yaml().ok().and_then(|root| root.value.as_list()).unwrap_or_default()
    }

    /// Every layer that the dump names: package names and paths.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.runs.iter().flat_map(Run::labels)
    }

    /// The layers that changed a row of the dump after it was inserted.
    pub fn patched_by(&self, row: &Written) -> &[String] {
        self.run_at(row.span.start).map_or(&[], |run| &run.patched_by)
    }

    /// The layer that inserted one of [`rows`](Self::rows), then those that changed it.
    pub fn history(&self, row: &Node) -> Vec<&str> {
        self.run_at(row.span.start).map(Run::labels).into_iter().flatten().collect()
    }

    fn run_at(&self, offset: usize) -> Option<&Run> {
        self.runs[..self.runs.partition_point(|run| run.offset <= offset)].last()
    }

    /// One layer for each origin. Rows from a file of `own` are left out, since that file inserts them again.
    pub(super) fn layers(&self, own: &[Layer]) -> Vec<Layer> {
        let layer_of = |label: &str| Layer {
            documents: vec![self.document.clone()],
            ..Layer::new(LayerKind::Dump, label)
        };
        if let Err(error) = self.document.yaml() {
            let cause = Cause::Refused(format!("it is cut off or was changed in copying ({})", error.reason));
            let status = Status::Unseen(Fault { cause, place: self.document.place_at(error.offset) });
            return vec![Layer { status, ..layer_of(Self::NAME) }];
        }
        let origin = |row: &Node| self.run_at(row.span.start).map_or("", |run| &run.origin);
        let is_loaded = |label: &str| {
            own.iter().any(|layer| !layer.documents.is_empty() && Self::is_label_of(label, layer))
        };
        let runs =
            self.rows().chunk_by(|a, b| origin(a) == origin(b)).filter(|rows| !is_loaded(origin(&rows[0])));
        let layers = runs.map(|rows| {
            let patch = Value::map([("insert", Value::List(Rc::new(rows.to_vec())))]);
            let file = PatchFile { document: self.document.clone(), patches: Rc::new(vec![patch.into()]) };
            Layer { files: vec![file], ..layer_of(origin(&rows[0])) }
        });
        layers.collect()
    }

    /// Whether `label`, a path on the machine that made the dump, is the file of one of the user's layers.
    pub fn is_label_of(label: &str, layer: &Layer) -> bool {
        let label = label.replace('\\', "/");
        let in_profile = path::name(path::parent(path::parent(&label))) == "profiles";
        label.contains('/')
            && path::name(&label) == path::name(&layer.label)
            && (layer.kind == LayerKind::Overlay || in_profile == (layer.kind == LayerKind::Profile))
    }
}
