//! What cannot be read from the code of a shipped plugin.

use crate::js::ops::Op;
use crate::js::{Condition, Data, Effects, Fact, Plugin, Registration, Registry, Term, Types};

struct Exception {
    /// After `@deepseek-ai/dsh-`.
    modules: &'static [&'static str],
    mend: fn(&mut Effects, &Plugin),
}

const EXCEPTIONS: [Exception; 4] = [
    // Each provides its service in a callback of the argument parser, which is called unless the arguments are refused.
    Exception {
        modules: &["web-app/startup", "headless/startup", "acp-app", "sdk-app"],
        mend: |effects, _| effects.provides.known.iter_mut().for_each(|fact| fact.when.clear()),
    },
    // It waits for the backend of each of its `routes`, and a loop over the config is not followed.
    Exception { modules: &["storage-domain"], mend: wait_for_backend },
    // It creates a row at run time, for one of two modules that both provide this.
    Exception {
        modules: &["host-directory-picker-auto"],
        mend: |effects, plugin| {
            let value = "directoryPicker".into();
            effects.provides.known.push(Fact { value, place: plugin.place.clone(), when: Vec::new() });
        },
    },
    // It keeps its servers' names in a table of its own, which all of its rows share.
    Exception {
        modules: &["mcp-client"],
        mend: |effects, plugin| {
            let value = Registration { registry: Registry::McpServer, name: setting("serverName") };
            effects.registers.known.insert(0, Fact { value, place: plugin.place.clone(), when: Vec::new() });
        },
    },
];

pub fn apply(module: &str, plugin: &mut Plugin) {
    let Some(name) = module.strip_prefix("@deepseek-ai/dsh-") else { return };
    for exception in EXCEPTIONS.iter().filter(|it| it.modules.contains(&name)) {
        let mut effects = std::mem::take(&mut plugin.effects);
        (exception.mend)(&mut effects, plugin);
        plugin.effects = effects;
    }
}

fn setting(key: &str) -> Term {
    Term::of(Op::Get, vec![Term::Config, key.into()])
}

/// The first few routes are followed one by one. With more, the service is in doubt.
fn wait_for_backend(effects: &mut Effects, plugin: &Plugin) {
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
    effects.provides.known.iter_mut().for_each(|fact| fact.when.clone_from(&when));
    effects.nested_injects.known =
        names.map(|value| Fact { value, place: plugin.place.clone(), when: Vec::new() }).collect();
}
