//! The launch and the tree as one row's expressions see them at one moment.

use foldhash::HashMap;

use super::run::Run;
use super::{Doubt, DoubtKind, Holder, Presence, State, launcher};
use crate::compose::{END, Launch, RowId};
use crate::files::path::Platform;
use crate::js::{Data, Dependency, Evaluation, Host, LoaderRow, Types, Unknown, Variable};
use crate::yaml::Value;

pub(super) struct Surroundings<'a> {
    pub run: &'a Run<'a>,
    pub row: RowId,
    pub moment: Moment,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    /// DSH creates the row, and reads `disabled`.
    Creation,
    /// Its services are up, and DSH reads `config`.
    Start,
    /// The tree has settled, and DSH reads `disabled` again.
    Audit,
}

impl Surroundings<'_> {
    /// The variables that these evaluations read, and that nobody stated.
    pub fn unstated<'e>(&self, evaluations: impl IntoIterator<Item = &'e Evaluation>) -> Vec<String> {
        let mut names = Vec::new();
        for dependency in evaluations.into_iter().flat_map(|evaluation| &evaluation.depends) {
            match dependency {
                Dependency::Variable(name) if self.variable(name) == Variable::Unknown => {
                    names.push(name.clone())
                }
                _ => {}
            }
        }
        names.sort();
        names.dedup();
        names
    }

    /// The doubt that these evaluations leave.
    pub fn doubt<'e>(
        &self,
        evaluations: impl IntoIterator<Item = &'e Evaluation>,
        reason: &str,
    ) -> std::rc::Rc<Doubt> {
        let names = self.unstated(evaluations);
        Doubt::new(
            self.row,
            if names.is_empty() { DoubtKind::Expression } else { DoubtKind::Variables(names) },
            reason,
        )
    }

    fn launch(&self) -> &Launch {
        self.run.plan.loader.launch
    }

    fn known(&self, path: String) -> Option<String> {
        Some(path).filter(|path| !path.starts_with(Launch::UNKNOWN_HOME))
    }

    /// Whether the row, or one around it, has waited for `name` by now.
    fn has_waited_for(&self, name: &str) -> bool {
        let mut rows = self.run.plan.lineage(self.row).skip(usize::from(self.moment != Moment::Start));
        let id = self.run.find(self.row, name);
        rows.any(|row| self.run.rows[row].needs.iter().any(|need| Some(need.service) == id))
    }
}

impl Host for Surroundings<'_> {
    fn variable(&self, name: &str) -> Variable {
        if self.run.takes_unset && self.run.assumed.contains(name) {
            return Variable::Unset;
        }
        let supposed = self.run.supposed.iter().find(|(supposed, _)| supposed == name);
        supposed.map_or_else(|| self.run.plan.environment.get(name), |(_, value)| value.clone())
    }

    fn platform(&self) -> Platform {
        self.launch().platform
    }

    fn cwd(&self) -> Option<String> {
        self.launch().cwd.clone()
    }

    fn user_home(&self) -> Option<String> {
        self.launch().user_home.clone()
    }

    fn dsh_home(&self) -> Option<String> {
        self.known(self.launch().home.clone())
    }

    fn base_folder(&self) -> Option<String> {
        Some(self.run.plan.base_folder(self.row))
    }

    fn injects(&self, name: &str) -> Option<bool> {
        let is_given =
            self.run.plan.loader.release.rules.launcher_services.contains(&name) || self.has_waited_for(name);
        let module = self.run.rows[self.row].module.as_ref().filter(|_| self.moment == Moment::Start);
        let may_be_more =
            module.is_some_and(|it| it.plugin().is_none_or(|plugin| plugin.inject.more.is_some()));
        (is_given || !may_be_more).then_some(is_given)
    }

    fn service(&self, name: &str) -> Data {
        let (run, plan) = (self.run, self.run.plan);
        let up = || launcher::service(name, &plan.loader, plan.composition);
        let maybe =
            |reason: String| Data::Unknown(Box::new(Unknown::new(Types::OBJECT | Types::UNDEFINED, reason)));
        let id = run.find(self.row, name);
        let service = id.map(|id| &run.services[id]);
        if service.is_some_and(|it| it.provider == Some(Holder::Launcher)) || self.has_waited_for(name) {
            return up();
        }
        match (self.moment, service.map(|service| &service.presence)) {
            // The whole top level is created before any of it has been imported.
            (Moment::Creation, _) if plan.rows[self.row].parent.is_none() => Data::Undefined,
            (Moment::Audit, Some(Presence::Up)) => up(),
            (Moment::Audit, Some(Presence::Maybe(doubt))) => maybe(doubt.reason.clone()),
            _ if !run.open.is_empty() => maybe(run.open[0].reason.clone()),
            (Moment::Audit, _) => Data::Undefined,
            _ => {
                match id.zip(service).filter(|(id, it)| !it.offered_by.is_empty() && !run.never.contains(id))
                {
                    None => Data::Undefined,
                    Some((_, it))
                        if it.presence == Presence::Up && run.follows(self.row, &[], it.provider) =>
                    {
                        up()
                    }
                    Some((id, _)) => {
                        run.asked.borrow_mut().insert(id);
                        maybe(format!("it depends on whether `{name}` starts first"))
                    }
                }
            }
        }
    }

    fn section_order(&self, name: &str) -> Option<f64> {
        self.run.plan.loader.release.catalog.section_orders.get(name).copied()
    }

    fn rows(&self) -> Option<Vec<LoaderRow>> {
        let (plan, own) = (self.run.plan, &self.run.plan.rows[self.row]);
        let root = Value::map([("id", "include".into()), ("name", "cordis:include".into())]);
        let (mut found, mut positions) =
            (vec![LoaderRow { options: root, parent: None }], HashMap::default());
        for (id, row) in plan
            .rows
            .iter()
            .filter(|(id, row)| row.preset.is_none() && plan.planned[*id].replaced_by.is_none())
        {
            let exists = match self.moment {
                // A list's rows are created in order, and the rows that they hold only later.
                Moment::Creation if own.preset.is_none() && row.parent == own.parent => {
                    plan.planned[id].turn <= plan.planned[self.row].turn
                }
                Moment::Creation if own.parent.is_none() => false,
                _ => row.parent.is_none() || !matches!(self.run.rows[id].state, State::Absent(_)),
            };
            if exists {
                positions.insert(id, found.len());
                let parent = row.parent.map_or(Some(0), |parent| positions.get(&parent).copied());
                found.push(LoaderRow { options: plan.composition.tree.value(&row.object, END), parent });
            }
        }
        plan.composition.is_complete().then_some(found)
    }

    fn resolve(&self, specifier: &str, folder: &str) -> Option<Option<String>> {
        self.run.plan.world().require_resolve(specifier, folder)
    }
}
