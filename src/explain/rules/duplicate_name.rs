use super::{Example, Rule, Stage};

/// Found by [`duplicate_service`](super::duplicate_service).
pub static RULE: Rule = Rule {
    name: "duplicate-name",
    stage: Stage::Active,
    doc: "Two rows register the same tool, command, route, prompt section, provider, MCP server or preset, and the \
          second fails. Mounting one module twice usually does this. A preset has its own names for tools, commands, \
          sections, skill providers and MCP servers.",
    example: Example::new(
        "sdk",
        "- insert:\n    - id: more-skills\n      name: '@deepseek-ai/dsh-skill-filesystem'\n",
        "- insert:\n    - id: more-skills\n      name: '@deepseek-ai/dsh-skill-filesystem'\n      config:\n        providerName: more\n",
    ),
    judge: None,
    find: None,
};
