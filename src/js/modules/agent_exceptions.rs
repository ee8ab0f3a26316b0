//! What a shipped plugin gives agents, where its code does not tell. Each is said of a session that has just begun.

use super::exceptions::{Exception, setting};
use crate::js::{Condition, Detail, Fact, Plugin, Registration, Registry, Term};

/// Stands among the subagent providers while a subagent's model may be chosen.
const MODEL_CHOICE: &str = "model selection";

pub const EXCEPTIONS: [Exception; 11] = [
    // They register for others: for child agents, MCP servers, presets and plugins that the model writes.
    Exception {
        modules: &["subagent", "mcp-resources", "tools", "cordis-host-runner"],
        mend: |plugin| plugin.effects.more_for_agents = None,
    },
    // It swaps one form of its tool for the other as `jobs` comes and goes.
    Exception {
        modules: &["tool-bash", "tool-pwsh"],
        mend: |plugin| {
            plugin.effects.more_for_agents = None;
            of(plugin, Registry::Tool).for_each(|fact| fact.when.clear());
        },
    },
    // It keeps a table of the agents that it has served, which a new one is not in.
    Exception { modules: &["file-reference-local", "tool-subagent"], mend: drop_opaque_tests },
    // It asks the subagent service for its provider, and the settings for a choice of models.
    Exception { modules: &["tool-subagent"], mend: delegate },
    Exception {
        modules: &["tool-subagent/model-selection-settings"],
        mend: |plugin| {
            add(
                plugin,
                Registry::SubagentProvider,
                MODEL_CHOICE.into(),
                vec![Condition::Test(setting("enabled"))],
            )
        },
    },
    // Its section has text in plan mode alone.
    Exception {
        modules: &["plan-mode"],
        mend: |plugin| set(plugin, Registry::Section, Detail::Empty, true.into()),
    },
    // Its sections have another text in sessions of earlier releases, and are never empty.
    Exception {
        modules: &["harness-dev-context"],
        mend: |plugin| set(plugin, Registry::Section, Detail::Empty, false.into()),
    },
    // Its section lists the servers that the agent sees, and the first of those brings this tool.
    Exception {
        modules: &["mcp-resources"],
        mend: |plugin| {
            set(plugin, Registry::Section, Detail::Empty, false.into());
            set(plugin, Registry::Section, Detail::ShownWith, "list_mcp_resources".into());
        },
    },
    // Its tools are the server's, and those that `mcpResources` adds for it.
    Exception { modules: &["mcp-client"], mend: serve_resources },
    // Its `mode` holds wherever no preset sets another.
    Exception {
        modules: &["tools"],
        mend: |plugin| add(plugin, Registry::Presentation, setting("mode"), Vec::new()),
    },
    // It lists folders.
    Exception {
        modules: &["skill-filesystem"],
        mend: |plugin| set(plugin, Registry::SkillProvider, Detail::ReadsFolders, true.into()),
    },
];

fn of(plugin: &mut Plugin, registry: Registry) -> impl Iterator<Item = &mut Fact<Registration>> {
    plugin.effects.registers.known.iter_mut().filter(move |fact| fact.value.registry == registry)
}

fn add(plugin: &mut Plugin, registry: Registry, name: Term, when: Vec<Condition>) {
    let value = Registration { registry, name, details: Vec::new() };
    plugin.effects.registers.known.push(Fact { value, place: plugin.place.clone(), when });
}

fn set(plugin: &mut Plugin, registry: Registry, detail: Detail, term: Term) {
    of(plugin, registry).for_each(|fact| fact.value.details.insert(0, (detail, term.clone())));
}

fn drop_opaque_tests(plugin: &mut Plugin) {
    for fact in &mut plugin.effects.registers.known {
        fact.when.retain(|it| !matches!(it, Condition::Test(test) if !test.may_be_settled()));
    }
}

fn delegate(plugin: &mut Plugin) {
    let mut tool = None;
    for Fact { value, .. } in of(plugin, Registry::Tool) {
        let is_lister = value.name.literal().is_some();
        tool = tool.or((!is_lister).then(|| value.name.clone()));
        value
            .details
            .push((Detail::Provider, if is_lister { MODEL_CHOICE.into() } else { setting("provider") }));
    }
    for Fact { value, .. } in of(plugin, Registry::Section) {
        value.details.insert(0, (Detail::Empty, false.into()));
        if let (None, Some(tool)) = (value.detail(Detail::ShownWith), &tool) {
            value.details.extend([(Detail::ShownWith, tool.clone()), (Detail::SharesText, true.into())]);
        }
    }
}

fn serve_resources(plugin: &mut Plugin) {
    let effects = &mut plugin.effects;
    effects.more_for_agents = None;
    effects.registers.known.retain(|fact| fact.value.registry != Registry::Tool);
    if effects.nested_injects.values().any(|name| name.literal() == Some("mcpResources")) {
        for tool in ["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"] {
            add(plugin, Registry::Tool, tool.into(), vec![Condition::Service("mcpResources".into())]);
        }
    }
}
