//! A row from its creation until it waits for its services.

use foldhash::HashSet;

use super::run::Run;
use super::surroundings::Moment;
use super::switch::Switch;
use super::{Absence, Could, Doubt, DoubtKind, Failure, Need, Off, RowBoot, Seen, State};
use crate::compose::{Nesting, RowId};
use crate::js::{Exported, Loading, Term};
use crate::yaml::Value;

type Check<'a> = &'a dyn Fn(&Value) -> bool;

impl Run<'_> {
    /// What a row needs and offers, as far as that can be told without starting it.
    pub fn outline(&mut self, row: RowId, state: State) -> RowBoot {
        let plan = self.plan;
        let module = plan.planned[row].module.clone();
        let plugin = module.as_ref().and_then(|module| module.plugin());
        let of_plugin = plugin.iter().flat_map(|plugin| &plugin.inject.known).map(|fact| {
            (fact.value.clone(), Some(fact.place.clone()).filter(|place| !place.file.is_empty()))
        });
        let written = || plan.get(row, "inject").map(|inject| inject.value);
        let inject = plan.carried.kept.get(&row).map_or_else(written, |kept| kept.inject.clone());
        let of_row = match &inject {
            Some(Value::List(names)) => names.iter().map(|name| name.value.to_js_string()).collect(),
            Some(Value::Map(names)) => names.keys().map(|name| name.to_string()).collect(),
            _ => Vec::new(),
        };
        let sighting = plan.planned[row].seen.clone();
        let is_open = plugin.map_or(module.is_some(), |plugin| plugin.inject.more.is_some());
        let of_run = match &sighting {
            Some(Seen::Pending(missing)) if is_open => missing.clone(),
            _ => Vec::new(),
        };
        let (mut needs, mut seen) = (Vec::new(), HashSet::default());
        for (name, place) in of_plugin.chain(of_row.into_iter().chain(of_run).map(|name| (name, None))) {
            let service = self.service_of(row, &name);
            needs.extend(seen.insert(service).then_some(Need { service, place }));
        }
        let effects = plugin.map(|plugin| &plugin.effects);
        let mut services = |terms: Vec<&Term>| {
            let mut ids: Vec<_> =
                terms.iter().filter_map(|it| Some(self.service_of(row, it.literal()?))).collect();
            ids.sort_unstable();
            ids.dedup();
            ids
        };
        let uses = services(effects.iter().flat_map(|effects| effects.nested_injects.values()).collect());
        let offers = services(effects.iter().flat_map(|effects| effects.provides.values()).collect());
        let is_shipped = plan.is_shipped(row);
        RowBoot {
            state,
            module,
            is_shipped,
            seen: sighting,
            needs,
            uses,
            offers,
            inject,
            ..RowBoot::default()
        }
    }

    pub fn create(&mut self, row: RowId) {
        if let Some(later) = self.plan.planned[row].replaced_by {
            return self.rows[row].state = State::Absent(Absence::Replaced(later));
        }
        let outer = self.plan.rows[row].parent.and_then(|parent| self.rows[parent].state.doubt()).cloned();
        self.risk(row, outer, Could::BE_OFF);
        if let Some(other) = self.plan.planned[row].namesake {
            let reason =
                format!("two rows in different groups have the id `{}`", self.plan.rows[row].label());
            let doubt = Doubt::new(row, DoubtKind::SharedId(other), reason);
            self.risk(row, Some(doubt), Could::START | Could::STALL | Could::BE_OFF);
        }
        let state =
            self.check_shape(row).and_then(|()| self.check_switch(row)).and_then(|()| self.import(row));
        let is_waiting = state.is_ok();
        if is_waiting {
            self.wait(row, self.rows[row].needs.iter().map(|need| need.service).collect(), None);
        }
        let state = state.err().unwrap_or_else(|| self.waiting(row));
        self.conclude(row, state);
        if is_waiting && self.progress[row].risk.is_some() && matches!(self.seen(row), Some(Seen::Pending(_)))
        {
            (self.rows[row].state, self.rows[row].is_observed) = (State::Pending, true);
        }
    }

    fn check_shape(&self, row: RowId) -> Result<(), State> {
        let plan = self.plan;
        let is_checked = plan.loader.release.rules.checks_row_types;
        if !is_checked {
            return plan.rows[row].object.id().map(drop).ok_or(State::Failed(Failure::NotARow));
        }
        let is_switch = |value: &Value| matches!(value, Value::Bool(_));
        let is_realm =
            |field: &crate::yaml::Field| matches!(field.node.value, Value::Bool(true) | Value::Text(_));
        let checks: [(_, _, Check); 5] = [
            ("name", "a text", &|value| value.as_text().is_some()),
            ("group", "`true` or `false`", &is_switch),
            ("disabled", "`true`, `false` or an expression", &|it| {
                is_switch(it) || it.expression().is_some()
            }),
            ("inject", "a list or a mapping", &|value| value.identity().is_some()),
            ("isolate", "a mapping to `true` or a label", &|it| {
                it.as_map().is_some_and(|it| it.values().all(is_realm))
            }),
        ];
        for (key, expected, passes) in checks {
            if plan
                .get(row, key)
                .filter(|it| !it.value.is_null())
                .map_or(key == "name", |it| !passes(&it.value))
            {
                return Err(State::Failed(Failure::InvalidRow { key, expected }));
            }
        }
        Ok(())
    }

    fn check_switch(&mut self, row: RowId) -> Result<(), State> {
        if let Some(denied) = &self.plan.planned[row].denied {
            return Err(State::Disabled(denied.clone()));
        }
        self.progress[row].switch = self.read_switch(row, Moment::Creation);
        match self.progress[row].switch.clone() {
            // The flag hands `disabled` on to the row's children.
            _ if self.plan.has_group_flag(row) => {}
            Switch::On => {}
            Switch::Off(row, written) => return Err(State::Disabled(Off::Switch { row, written })),
            Switch::Throws(thrown) => return Err(State::Failed(Failure::Expression(thrown))),
            Switch::Unknown(_, could) if could.be_off && self.seen(row) == Some(&Seen::Disabled) => {
                let switch = |row| Some(Off::Switch { row, written: self.plan.get(row, "disabled")? });
                let off = self.plan.lineage(row).find_map(switch);
                (self.progress[row].risk, self.rows[row].is_observed) = (None, true);
                return off.map_or(Ok(()), |off| Err(State::Disabled(off)));
            }
            Switch::Unknown(doubt, could) => self.risk(row, Some(doubt), could),
        }
        Ok(())
    }

    fn import(&mut self, row: RowId) -> Result<(), State> {
        let (plan, own) = (self.plan, &self.plan.rows[row]);
        let unread = match plan.planned[row].module.as_deref() {
            None if own.is_group_plugin() || own.nesting == Nesting::Include => None,
            None => return Err(State::Failed(Failure::NoPlugin)),
            Some(module) => match (&module.loading, &module.export) {
                (Loading::Fails(failure), _) => return Err(State::Failed(Failure::Import(failure.clone()))),
                (_, Exported::NoPlugin) => return Err(State::Failed(Failure::NoPlugin)),
                (Loading::Unknown(reason), _) | (_, Exported::Unknown(reason)) => Some(reason),
                (_, Exported::Plugin(plugin)) => plugin.inject.more.as_ref(),
            },
        };
        self.risk(row, unread.map(|reason| Doubt::new(row, DoubtKind::Code, reason)), Could::STALL);
        match self.rows[row].inject.as_ref().is_some_and(|it| it.is_truthy() && it.identity().is_none()) {
            true if plan.has_group_flag(row) || plan.loader.release.rules.rejects_bare_inject => {
                Err(State::Failed(Failure::InvalidRow { key: "inject", expected: "a list or a mapping" }))
            }
            true => Err(State::Disabled(Off::MalformedInject)),
            false => Ok(()),
        }
    }
}
