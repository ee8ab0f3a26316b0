//! What cannot be read from the code of a shipped plugin.

use std::rc::Rc;

use crate::js::ops::Op;
use crate::js::{Condition, Data, Fact, Kind, Plugin, Registration, Registry, Schema, Term, Types};

pub struct Exception {
    /// After `@deepseek-ai/dsh-`.
    pub modules: &'static [&'static str],
    pub mend: fn(&mut Plugin),
}

const EXCEPTIONS: [Exception; 5] = [
    // Each provides its service in a callback of the argument parser, which is called unless the arguments are refused.
    Exception {
        modules: &["web-app/startup", "headless/startup", "acp-app", "sdk-app"],
        mend: |plugin| plugin.effects.provides.known.iter_mut().for_each(|fact| fact.when.clear()),
    },
    // It waits for the backend of each of its `routes`, and a loop over the config is not followed.
    Exception { modules: &["storage-domain"], mend: wait_for_backend },
    // It creates a row at run time, for one of two modules that both provide this.
    Exception {
        modules: &["host-directory-picker-auto"],
        mend: |plugin| {
            let value = "directoryPicker".into();
            plugin.effects.provides.known.push(Fact { value, place: plugin.place.clone(), when: Vec::new() });
        },
    },
    // A library checks its `host`.
    Exception { modules: &["host-webserver"], mend: check_host },
    // It keeps its servers' names in a table of its own, which all of its rows share.
    Exception {
        modules: &["mcp-client"],
        mend: |plugin| {
            let value = Registration {
                registry: Registry::McpServer,
                name: setting("serverName"),
                details: Vec::new(),
            };
            plugin
                .effects
                .registers
                .known
                .insert(0, Fact { value, place: plugin.place.clone(), when: Vec::new() });
        },
    },
];

pub fn apply(module: &str, plugin: &mut Plugin) {
    let Some(name) = module.strip_prefix("@deepseek-ai/dsh-") else { return };
    for exception in
        EXCEPTIONS.iter().chain(&super::agent_exceptions::EXCEPTIONS).filter(|it| it.modules.contains(&name))
    {
        (exception.mend)(plugin);
    }
}

pub fn setting(key: &str) -> Term {
    Term::of(Op::Get, vec![Term::Config, key.into()])
}

/// The first few routes are followed one by one. With more, the service is in doubt.
fn wait_for_backend(plugin: &mut Plugin) {
    let routes = Term::of(Op::Library("Object.values".into()), vec![setting("routes")]);
    let route = |index: usize| Term::of(Op::Get, vec![routes.clone(), Data::Number(index as f64).into()]);
    let service = |index| {
        Term::of(
            Op::Concat,
            vec!["storage.backend.".into(), route(index).choose(route(index), setting("backend"))],
        )
    };
    let followed = crate::limits::JS_CHOICES;
    let names = (0..followed)
        .map(service)
        .chain([Term::of(Op::Concat, vec!["storage.backend.".into(), setting("backend")])]);
    let more = route(followed).choose(Term::opaque(Types::BOOL, "it has many routes"), true.into());
    let when: Vec<_> = names.clone().map(Condition::Service).chain([Condition::Test(more)]).collect();
    plugin.effects.provides.known.iter_mut().for_each(|fact| fact.when.clone_from(&when));
    plugin.effects.nested_injects.known =
        names.map(|value| Fact { value, place: plugin.place.clone(), when: Vec::new() }).collect();
}

fn check_host(plugin: &mut Plugin) {
    let Some(Schema { kind: Kind::Object(fields), .. }) = &mut plugin.schema else { return };
    for (_, host) in
        fields.iter_mut().filter(|(key, it)| &**key == "host" && matches!(it.kind, Kind::Transform(_)))
    {
        Rc::make_mut(host).kind = Kind::BindAddress;
    }
}
