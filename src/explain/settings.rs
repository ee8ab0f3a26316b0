//! The home's `settings.yaml`, and which row each of its sections is for.

use std::rc::Rc;

use super::Context;
use crate::compose::{Document, Place, RowId};
use crate::files::path::Platform;
use crate::yaml::Field;

/// The sections that are laid over a row's config before 0.1.7, with the keys that each takes if not all.
/// No file states these: each plugin registers its own when it starts.
const SECTIONS: [(&str, &[&str]); 8] = [
    ("agent-default-model", &[]),
    ("agent-loop", &["maxParallelToolCalls"]),
    ("agent-presets", &["default"]),
    ("llm-deepseek", &[]),
    ("llm-pi-ai", &[]),
    ("permission", &["defaultPreset"]),
    ("shell", &[]),
    ("web-search-deepseek", &[]),
];

pub struct Settings(pub Rc<Document>);

impl Context<'_> {
    /// The settings file, if a row runs that reads it.
    pub(super) fn read_settings(&self) -> Option<Settings> {
        let &row =
            self.rows().with_id("settings").last().filter(|&&row| self.boot.rows[row].state.could().start)?;
        let launch = self.loader.launch;
        let config =
            self.last(&self.rows()[row].object, "config").map(|config| config.value).unwrap_or_default();
        if config.get("path").or(config.get("dshHome")).is_some() {
            return None;
        }
        self.loader.document(&launch.in_home("settings.yaml")).ok().map(Settings)
    }

    /// The id of the row that a section is for.
    pub fn section_id<'s>(&self, section: &'s str) -> &'s str {
        match section {
            "shell" if self.loader.launch.platform == Platform::Win32 => "pwsh-sandbox",
            "shell" => "bash-sandbox",
            "ui-onboarding" => "ui-settings-general",
            "ui-developer-tools" => "ui-settings",
            same => same,
        }
    }
}

impl Settings {
    pub fn sections(&self) -> impl Iterator<Item = (&Rc<str>, &Field)> {
        self.0.yaml().ok().and_then(|root| root.value.as_map()).into_iter().flatten()
    }

    /// The section for a host row.
    pub fn section_of(&self, cx: &Context, row: RowId) -> Option<(&Rc<str>, &Field)> {
        let row = Some(&cx.rows()[row]).filter(|row| row.owner.is_none())?;
        self.sections().find(|(name, _)| row.id.as_deref() == Some(cx.section_id(name)))
    }

    /// What a section says of the key at `keys` in its row's config, and where.
    pub fn setting<'f>(&self, section: &'f Field, keys: &[Rc<str>]) -> Option<(&'f Field, Place)> {
        let field = keys.iter().try_fold(section, |outer, key| outer.node.value.field(key))?;
        Some((field, self.0.place(field.span())))
    }
}

/// Whether releases before 0.1.7 take this key of a row's config from this section.
pub fn is_overlaid(section: &str, key: &str) -> bool {
    SECTIONS.iter().any(|(name, keys)| *name == section && (keys.is_empty() || keys.contains(&key)))
}
