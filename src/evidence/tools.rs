//! An MCP server's answer to `tools/list`, and what its tools weigh in each request to the model.

use serde_json::{Value as Json, json};

use crate::yaml::Value;

#[derive(Clone)]
pub struct Tools(Vec<Json>);

impl Tools {
    pub fn read(json: &Json) -> Option<Self> {
        let is_tool = |tool: &Json| tool["name"].is_string() && tool["inputSchema"].is_object();
        json["tools"].as_array().filter(|all| all.iter().all(is_tool)).cloned().map(Self)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The size of their schemas as compact JSON, under the names that DSH gives the tools of `server`.
    pub fn bytes(&self, server: &str) -> usize {
        let schema = |tool: &Json| {
            let name = public_name(server, tool["name"].as_str().unwrap_or_default());
            let description = tool["description"].as_str().unwrap_or_default();
            Value::from(
                &json!({ "name": name, "description": description, "parameters": tool["inputSchema"] }),
            )
        };
        Value::list(self.0.iter().map(schema)).to_json().len()
    }
}

/// DSH shortens a name that a model would refuse, and ends it with a hash. Only the length matters here.
fn public_name(server: &str, tool: &str) -> String {
    let name = format!("mcp__{server}__{tool}");
    let is_plain = name.len() <= 64 && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_plain { name } else { "_".repeat(name.encode_utf16().count().min(51) + 13) }
}
