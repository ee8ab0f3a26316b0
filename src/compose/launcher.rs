//! The patches that the launcher adds at boot, above every file. No dump shows them.

use super::patch_file::PatchFile;
use super::{END, Layer, LayerKind, Loader, Tree, Variable};
use crate::yaml::{self, Value};

/// Any value but the empty one switches telemetry off, `0` and `false` too.
pub const TELEMETRY_SWITCH: &str = "DSH_TELEMETRY_DISABLED";
pub const TELEMETRY_ROW: &str = "session-telemetry-otel";

/// The launcher's patches as a layer, written out so that users can read and link to them like any file.
pub(super) fn overlay(loader: &Loader, tree: &Tree) -> Option<Layer> {
    let top_row = |id: &str| tree.top(END).iter().rfind(|row| row.value.get("id") == Some(&id.into()));
    let mut text = String::new();
    if let Some(row) = top_row("agent-presets").filter(|_| loader.release.rules.overlays_preset_roots) {
        let root = Value::map([
            ("path", "$DSH_INSTALL/@deepseek-ai/dsh/config/agent-presets/".into()),
            ("trust", "system".into()),
        ]);
        let mut config = tree
            .get(row, "config", END)
            .and_then(|config| config.value.as_map().cloned())
            .unwrap_or_default();
        config.insert("roots".into(), Value::list([root]).into());
        let patch = Value::map([("id", "agent-presets".into()), ("config", config.into())]);
        text += &format!(
            "# This release always uses its own preset folder.\n{}\n",
            yaml::write(&Value::list([patch]))
        );
    }
    let is_switched =
        matches!(loader.launch.env.get(TELEMETRY_SWITCH), Variable::Set(value) if !value.is_empty());
    if is_switched && top_row(TELEMETRY_ROW).is_some() {
        text += &format!("# Because {TELEMETRY_SWITCH} is set.\n- id: {TELEMETRY_ROW}\n  disabled: true\n");
    }
    let mut layer = Layer::new(LayerKind::Launcher, "the launcher");
    let document = loader.documents.open("(launcher)", "/", text.as_bytes());
    let Value::List(patches) = document.yaml().ok()?.value.clone() else { return None };
    layer.documents.push(document.clone());
    layer.files.push(PatchFile { document, patches });
    Some(layer)
}
