use super::stalls::{Account, keys_of};
use super::{Context, Example, Finding, Grade, Rule, Stage};
use crate::js::{Data, Registry};

pub static RULE: Rule = Rule {
    name: "mcp-transport",
    stage: Stage::Visible,
    doc: "An MCP row has no `transport`, so it never connects. Its config passes the schema and the row is active, \
          but no agent gets a tool from it.",
    example: Example::new(
        "web",
        "- insert:\n    - id: notes\n      name: '@deepseek-ai/dsh-mcp-client'\n      config:\n        serverName: notes\n        command: notes-server\n",
        "- insert:\n    - id: notes\n      name: '@deepseek-ai/dsh-mcp-client'\n      config:\n        serverName: notes\n        command: notes-server\n        transport: stdio\n",
    ),
    judge: None,
    find: Some(find),
};

fn find(cx: &Context) -> Vec<Finding> {
    let finding = |row: crate::compose::RowId| {
        let own = &cx.boot.rows[row];
        own.registered.iter().find(|it| it.registry == Registry::McpServer)?;
        let config = own.config.as_ref().filter(|it| it.get("transport").is_none_or(Data::is_nullish))?;
        let transport = if config.get("command").is_some() { "stdio" } else { "streamable-http" };
        let message =
            format!("`{}` has no `transport`, so it never connects and has no tools", cx.rows()[row].label());
        let title = format!("add `transport: {transport}`");
        let diagnosis = RULE.says("missing", "never connects", message).help(&title).fix(
            Grade::Safe,
            title,
            move |mender| mender.assign(row, &["config", "transport"], crate::yaml::Value::from(transport)),
        );
        Some(Account { diagnosis, row, suspects: keys_of(cx, row, &["config"]) }.finding(cx))
    };
    (0..cx.rows().count()).filter_map(finding).collect()
}
