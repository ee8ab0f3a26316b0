//! An MCP server's answer to `tools/list`, and what its tools weigh in each request to the model.

use serde_json::{Value as Json, json};

use crate::boot::{ToolNames, public_name};
use crate::yaml::Value;

#[derive(Clone)]
pub struct Tools {
    all: Vec<Json>,
    /// The server's name or its row, if the user said which.
    pub server: Option<String>,
}

impl Tools {
    pub fn read(json: &Json) -> Option<Self> {
        let is_tool = |tool: &Json| tool["name"].is_string() && tool["inputSchema"].is_object();
        let all = json["tools"].as_array().filter(|all| all.iter().all(is_tool))?.clone();
        Some(Self { all, server: None })
    }

    /// The list as that of this server.
    pub fn of(self, server: Option<&str>) -> Self {
        Self { server: server.map(Into::into), ..self }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn names(&self) -> ToolNames {
        let names = self.all.iter().filter_map(|tool| tool["name"].as_str()).map(Into::into);
        ToolNames { server: self.server.clone(), names: names.collect() }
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
        Value::list(self.all.iter().map(schema)).to_json().len()
    }
}
