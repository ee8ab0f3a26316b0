//! The tools of MCP servers, which only a server's own answer to `tools/list` tells.

use sha2::{Digest, Sha256};

use super::run::Run;
use super::{Made, Registered};
use crate::compose::RowId;
use crate::js::{Data, Detail, Registry};

/// The names in one answer, and the server or the row that it is from, if the user said so.
#[derive(Clone, Debug)]
pub struct ToolNames {
    pub server: Option<String>,
    pub names: Vec<String>,
}

/// What DSH calls a server's tool. It mends a name that a model would refuse, and ends that with a hash.
pub fn public_name(server: &str, tool: &str) -> String {
    let joined = format!("mcp__{server}__{tool}");
    let is_plain = |unit: &u8| unit.is_ascii_alphanumeric() || b"_-".contains(unit);
    let units = joined.encode_utf16().map(|unit| u8::try_from(unit).ok().filter(is_plain).unwrap_or(b'_'));
    let plain: String = units.map(char::from).collect();
    if plain == joined && plain.len() <= 64 {
        return plain;
    }
    let hash: String =
        Sha256::digest(format!("{server}\0{tool}"))[..6].iter().map(|it| format!("{it:02x}")).collect();
    format!("{}_{hash}", &plain[..plain.len().min(51)])
}

impl Run<'_> {
    /// Adds the tools of each server whose list is known. A list without a server is for the only one there is.
    pub(super) fn add_server_tools(&mut self) {
        let lists = &self.plan.observed.tools;
        let is_server = |row: RowId| {
            self.plan.rows[row].name.as_deref().is_some_and(|it| it.ends_with("/dsh-mcp-client"))
        };
        let servers: Vec<_> = (0..self.rows.len()).filter(|&row| is_server(row)).collect();
        for &row in &servers {
            let own = &mut self.rows[row];
            let Some(server) = own.registered.iter_mut().find(|it| it.registry == Registry::McpServer) else {
                continue;
            };
            let Ok(name) = server.name.clone() else { continue };
            let is_for_it = |list: &&ToolNames| match &list.server {
                Some(server) => *server == *name || *server == self.plan.rows.address(row),
                None => servers.len() == 1,
            };
            // Without a `transport` it never connects.
            let names = match own.config.as_ref().and_then(|config| config.get("transport")) {
                None | Some(Data::Undefined) => &[][..],
                _ if let Some(list) = lists.iter().rfind(is_for_it) => &list.names,
                _ => continue,
            };
            server.details.push((Detail::Listed, Data::Bool(true)));
            let place = server.place.clone();
            own.registered.extend(names.iter().map(|tool| Registered {
                registry: Registry::Tool,
                name: Ok(public_name(&name, tool).into()),
                details: Vec::new(),
                place: place.clone(),
                made: Made::Yes,
            }));
        }
    }
}
