//! What rules look at, and the questions that several of them ask.

use std::rc::Rc;

use super::settings::Settings;
use crate::boot::Boot;
use crate::compose::{Composition, Document, END, LayerKind, Loader, Place, RowId, Rows, Tree, Written};
use crate::scope::{Layer, Library, Shelf};
use crate::secrets;
use crate::yaml::{self, Span, Value};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub loader: Loader<'a>,
    pub composition: &'a Composition,
    pub boot: &'a Boot,
    /// The home's `settings.yaml`, read once while the rules run.
    pub settings: Option<&'a Settings>,
    /// The skills of the host, then those of each preset, listed once while the rules run.
    pub shelves: &'a [Shelf],
    /// Whether messages may hold secrets.
    pub reveal: bool,
}

/// A preset's own copy of a row.
pub struct PresetCopy {
    pub preset: String,
    /// The row that holds the preset, in releases where presets are rows.
    pub holder: Option<RowId>,
    pub row: RowId,
    pub place: Place,
}

impl<'a> Context<'a> {
    pub fn tree(&self) -> &'a Tree {
        &self.composition.tree
    }

    pub fn rows(&self) -> &'a Rows {
        &self.composition.rows
    }

    /// The scope of a preset, or of the host.
    pub fn layer(&self, preset: Option<RowId>) -> Layer<'a> {
        Layer { composition: self.composition, boot: self.boot, preset }
    }

    pub fn list_skills(&self) -> Vec<Shelf> {
        let library = Library::new(self.loader);
        let scopes = [None].into_iter().chain(self.boot.presets.iter().map(|mount| Some(mount.row)));
        scopes.map(|scope| Shelf::of(self.layer(scope), self.layer(None), &library)).collect()
    }

    pub fn place(&self, written: &Written) -> Place {
        self.tree().place(written)
    }

    /// The value that a row ends up with under `key`.
    pub fn last(&self, row: &Written, key: &str) -> Option<Written> {
        self.tree().get(row, key, END)
    }

    pub fn kind_of(&self, written: &Written) -> LayerKind {
        self.composition.kind_of(written)
    }

    /// How messages name a row.
    pub fn label(&self, row: &Written) -> String {
        let text = |key| {
            self.last(row, key)
                .filter(|found| found.value.is_truthy())
                .map(|found| found.value.to_js_string())
        };
        text("id").or_else(|| text("name")).unwrap_or_else(|| "(no id)".into())
    }

    /// `value`, which stands under `keys`, as it may be shown.
    pub fn safe(&self, keys: &[impl AsRef<str>], value: &Value) -> Value {
        if self.reveal { value.clone() } else { secrets::mask_value(keys, value) }
    }

    /// `value` in backticks, short enough for a sentence.
    pub fn show(&self, keys: &[impl AsRef<str>], value: &Value) -> String {
        const LONGEST: usize = 60;
        let text = yaml::inline(&self.safe(keys, value)).replace('`', "'");
        match text.char_indices().nth(LONGEST) {
            Some((end, _)) => format!("`{}…`", &text[..end]),
            None => format!("`{text}`"),
        }
    }

    /// The `dsh plugin` command for a package, unless a shell would read more into its names than they say.
    pub fn plugin_command(&self, verb: &str, package: &str) -> Option<String> {
        let profile = &self.loader.launch.profile;
        let is_plain = |word: &str| {
            !word.starts_with('-') && word.chars().all(|c| c.is_alphanumeric() || "@/._-".contains(c))
        };
        (is_plain(profile) && is_plain(package))
            .then(|| format!("dsh plugin --profile {profile} {verb} {package}"))
    }

    /// An id that no row has, made from a module's name or from a taken id.
    pub fn free_id(&self, name: &str) -> String {
        let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let stem =
            last.split('.').next().unwrap_or(last).trim_start_matches("dsh-").trim_start_matches("plugin-");
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        [stem.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|id| self.rows().with_id(id).is_empty())
            .unwrap_or_default()
    }

    /// The first bundle that we could not read, and that may change what a rule would say.
    pub fn unseen_bundle(&self) -> Option<&'a str> {
        let unseen = self.composition.unseen_layers().map(|(_, layer)| layer);
        unseen.filter(|layer| !layer.kind.is_own()).map(|layer| layer.label.as_str()).next()
    }

    /// The write by which a bundle switches a host row off, if no later one switches it on again.
    pub fn stock_switch(&self, row: RowId) -> Option<Written> {
        let history = self.tree().history(&self.rows()[row].object, "disabled", END);
        let is_off = |write: &&Written| write.value.is_truthy() && write.value.expression().is_none();
        history.last().filter(is_off)?;
        history.iter().rfind(|write| !self.kind_of(write).is_own()).filter(is_off).cloned()
    }

    /// The presets' copies of a host row that is off in their favour.
    pub fn replacing_copies(&self, row: RowId) -> Vec<PresetCopy> {
        match (&self.rows()[row].id, self.rows()[row].preset, self.stock_switch(row)) {
            (Some(id), None, Some(_)) => self.preset_copies(id),
            _ => Vec::new(),
        }
    }

    /// The rows with this id that the presets in use carry.
    pub fn preset_copies(&self, id: &str) -> Vec<PresetCopy> {
        let rows = self.rows();
        let copy = |&row: &RowId| {
            let holder = rows[row].preset.filter(|_| !rows.is_preset_folder(row))?;
            let preset = self.composition.preset_id(holder);
            let holder = Some(holder).filter(|&holder| !rows.is_preset_folder(holder));
            Some(PresetCopy { preset, holder, row, place: self.place(&rows[row].object) })
        };
        rows.with_id(id).iter().filter_map(copy).collect()
    }
}

/// All of a document.
pub fn whole(document: &Rc<Document>) -> Place {
    document.place(Span { start: 0, end: document.text.len() })
}

/// Names in backticks, as a phrase: "`a`, `b` and 3 more".
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let mut parts: Vec<_> = names.iter().take(SHOWN).map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > SHOWN {
        parts.push(format!("{} more", names.len() - SHOWN));
    }
    match parts.split_last() {
        Some((last, before)) if !before.is_empty() => format!("{} and {last}", before.join(", ")),
        _ => parts.concat(),
    }
}

/// A name without what its spellings differ in: `max_turns`, `max-turns` and `maxTurns` are one.
pub fn folded(name: &str) -> String {
    name.to_lowercase().replace(['-', '_'], "")
}

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = folded(word);
    let allowed = (word.len() / 4).clamp(1, 3);
    let near = candidates.into_iter().filter(|candidate| {
        candidate.len().abs_diff(word.len()) <= allowed + candidate.matches(['-', '_']).count()
    });
    let scored = near.map(|candidate| (strsim::osa_distance(&word, &folded(candidate)), candidate));
    scored.min().filter(|(distance, _)| *distance <= allowed).map(|(_, candidate)| candidate)
}
