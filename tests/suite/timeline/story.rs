//! A case and the steps that are played on it.

use std::fmt;

use serde_json::{Value, json};

use crate::common::{Case, Dsh, in_repository};

pub struct Story {
    pub case: Case,
    pub steps: Value,
}

pub const PATCH: &str = "profiles/web/cordis.patch.yml";

/// The executable of 0.1.5 can neither import its title plugin nor list its own presets.
const WHEEL_FIXES: &str = "- {id: session-title-llm, disabled: true}
- {id: agent-presets, config: {default: chat, includeShippedRoot: false}}
";

impl Story {
    /// The web profile. Where presets are folders, it has one, `chat`.
    pub fn web(dsh: Dsh, name: impl ToString) -> Self {
        let mut case = Case::new(dsh, "web").named(name).in_project().profile_patch("[]\n");
        if dsh == Dsh::V015 {
            let chat = "- {id: tool-web, name: '@deepseek-ai/dsh-tool-web'}
- {id: skill-filesystem, name: '@deepseek-ai/dsh-skill-filesystem'}
- {id: tool-skill, name: '@deepseek-ai/dsh-tool-skill'}\n";
            case = case.home_patch(WHEEL_FIXES).file("home/.agent-presets/chat/agent.cordis.yml", chat);
        }
        Self { case, steps: json!([]) }
    }

    /// Every story of `tests/scenarios` for this release.
    pub fn stored(dsh: Dsh) -> Vec<Self> {
        let folders = in_repository("tests/scenarios").join(dsh.0).read_dir().unwrap();
        let mut names: Vec<_> = folders.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names.iter().map(|name| Self::named(dsh, name)).collect()
    }

    pub fn named(dsh: Dsh, name: &str) -> Self {
        let folder = in_repository("tests/scenarios").join(dsh.0).join(name);
        let scenario: Value =
            serde_json::from_slice(&std::fs::read(folder.join("scenario.json")).unwrap()).unwrap();
        let case = Case::new(dsh, scenario["profile"].as_str().unwrap()).named(name).in_project();
        Self { case: case.folder("home", &folder.join("home")), steps: scenario["steps"].clone() }
    }

    /// With a file in the home from the start.
    pub fn file(self, path: &str, text: impl AsRef<[u8]>) -> Self {
        Self { case: self.case.file(&format!("home/{path}"), text), ..self }
    }

    pub fn then(mut self, step: Value) -> Self {
        self.steps.as_array_mut().unwrap().push(step);
        self
    }

    pub fn write(self, path: &str, text: impl ToString) -> Self {
        self.then(json!({ "write": path, "text": text.to_string() }))
    }

    pub fn create(self, agent: &str, preset: &str) -> Self {
        self.then(json!({ "createAgent": agent, "preset": preset }))
    }

    pub fn real_frames(&self) -> Vec<Value> {
        let frames = json!(self.case.real_frames(&self.steps)).to_string();
        serde_json::from_str(
            &frames
                .replace("$DSH_INSTALL/@deepseek-ai/dsh/node_modules", "$DSH")
                .replace("$DSH_INSTALL", "$DSH"),
        )
        .unwrap()
    }
}

impl fmt::Display for Story {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.case.fmt(f)
    }
}

/// A plugin that waits for `inject` and runs `body`, in which `tool(name)` makes a tool.
pub fn plugin(inject: &[&str], body: &str) -> String {
    format!(
        "export const inject = {inject:?}
const tool = (name) => ({{
  name, description: name, parameters: {{ type: 'object', properties: {{}} }},
  output: {{ schema: {{ type: 'string' }}, render: () => [] }}, execute: async () => '',
}})
export function apply(ctx, config) {{
  {body}
}}
"
    )
}

pub fn skill(name: &str) -> String {
    format!("---\nname: {name}\ndescription: What {name} is for.\n---\n\nThe steps.\n")
}
