//! What each started row has entered in the registries that agents look through, once the tree has settled.

use std::rc::Rc;

use super::run::Run;
use super::surroundings::{Moment, Surroundings};
use crate::compose::RowId;
use crate::js::{self, Condition, Data, Detail, Fact, Given, Registration, Registry};

#[derive(Clone, Debug)]
pub struct Registered {
    pub registry: Registry,
    /// Or why that is unknown.
    pub name: Result<Rc<str>, String>,
    pub details: Vec<(Detail, Data)>,
    pub place: js::Place,
    pub made: Made,
}

/// Whether a running plugin makes a registration.
#[derive(Clone, Debug, PartialEq)]
pub enum Made {
    Yes,
    Unknown(String),
    /// The part that makes it waits for this service.
    Waits(String),
    /// A test in its code fails. It reads these keys of the config.
    Skipped(Vec<String>),
}

impl Registered {
    pub fn detail(&self, detail: Detail) -> Option<&Data> {
        self.details.iter().find(|(known, _)| *known == detail).map(|(_, data)| data)
    }
}

impl Run<'_> {
    pub(super) fn list_registered(&mut self) {
        self.takes_unset = true;
        for row in 0..self.rows.len() {
            self.rows[row].registered = self.registered(row).unwrap_or_default();
        }
        self.add_server_tools();
    }

    fn registered(&self, row: RowId) -> Option<Vec<Registered>> {
        let own = Some(&self.rows[row]).filter(|own| own.state.could().start)?;
        let host = Surroundings { run: self, row, moment: Moment::Audit };
        let (config, facts) =
            (own.config.as_ref()?, own.module.as_ref()?.plugin()?.effects.registers.known.iter());
        let rests_on_variables =
            !self.assumed.is_empty() && facts.len() > 0 && config.first_unknown().is_some();
        let assumed =
            rests_on_variables.then(|| Surroundings { moment: Moment::Start, ..host }.config().ok()?);
        let given =
            Given { config: assumed.as_ref().and_then(Option::as_ref).unwrap_or(config), host: &host };
        let settle = |fact: &Fact<Registration>| Registered {
            registry: fact.value.registry,
            name: fact.value.name.text(given).map(Into::into),
            details: fact.value.details.iter().map(|(detail, term)| (*detail, term.value(given))).collect(),
            place: fact.place.clone(),
            made: made(fact, given),
        };
        Some(facts.filter(|fact| fact.value.registry.concerns_agents()).map(settle).collect())
    }
}

fn made(fact: &Fact<Registration>, given: Given) -> Made {
    let unmet = |condition: &Condition| match condition {
        Condition::Test(test) => {
            (test.value(given).truthy() == Some(false)).then(|| Made::Skipped(test.settings()))
        }
        Condition::Service(name) => {
            let name = name.text(given).ok()?;
            (given.host.service(&name) == Data::Undefined).then_some(Made::Waits(name))
        }
    };
    match fact.holds(given) {
        Ok(true) => Made::Yes,
        Ok(false) => fact.when.iter().find_map(unmet).unwrap_or(Made::Skipped(Vec::new())),
        Err(reason) => Made::Unknown(reason),
    }
}
