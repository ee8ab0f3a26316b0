//! A row whose services are up: its config is evaluated and validated, and its plugin takes effect.

use std::rc::Rc;

use super::carried::Running;
use super::run::Run;
use super::surroundings::{Moment, Surroundings};
use super::{Claim, Could, Doubt, DoubtKind, Expression, Failure, Presence, Seen, State, launcher};
use crate::compose::{Included, Nesting, RowId, Written};
use crate::js::{self, Condition, Data, Fact, Given, Plugin, Step, Thrown, Verdict};
use crate::yaml::{EXPRESSION_KEY, Value};

/// What a plugin does when it starts, worked out before any of it is done.
#[derive(Default)]
struct Launched {
    expressions: Vec<Expression>,
    config: Option<Data>,
    unknown_keys: Vec<Vec<Step>>,
    /// Why it may fail.
    doubt: Option<Rc<Doubt>>,
    assumed: Vec<String>,
    offers: Vec<Offer>,
    names: Vec<Claim>,
    /// Why it may provide more.
    open: Option<String>,
}

struct Offer {
    name: String,
    /// The services that the part which provides it waits for.
    gates: Vec<String>,
    /// Why it may not be provided.
    doubt: Option<String>,
}

impl Run<'_> {
    pub fn start(&mut self, row: RowId, wave: u32, resumed: Option<Running>) {
        let (plan, own) = (self.plan, &self.plan.rows[row]);
        let wave = wave.max(own.parent.and_then(|parent| self.rows[parent].wave).map_or(0, |wave| wave + 1));
        self.rows[row].wave = Some(wave);
        let is_built_in = plan.planned[row].module.is_none();
        let started = self.begin(row, resumed).and_then(|config| match is_built_in {
            true => self.start_built_in(row),
            false => self.start_plugin(row, wave, config),
        });
        match started {
            Ok(()) => self.conclude(row, State::Active),
            Err(failure) => return self.conclude(row, State::Failed(failure)),
        }
        for &child in plan.planned[row].children.iter().filter(|_| is_built_in) {
            self.create(child);
        }
    }

    pub fn start_built_in(&mut self, row: RowId) -> Result<(), Failure> {
        let is_list = |config: Written| {
            config.value.as_list().is_some_and(|all| all.iter().all(|it| !it.value.is_null()))
        };
        match self.plan.composition.tree.included(&self.plan.rows[row]) {
            Some(Included::Rows { .. }) => {}
            Some(Included::Failed(reason)) => return Err(Failure::Include(reason.clone())),
            Some(Included::Unseen(reason)) => {
                let doubt = Doubt::new(row, DoubtKind::Files, reason);
                self.risk(row, Some(doubt.clone()), Could::STALL);
                self.open.push(doubt);
            }
            None if self.plan.get(row, "config").is_some_and(is_list) => {}
            None => return Err(Failure::InvalidRow { key: "config", expected: "a list of rows" }),
        }
        Ok(())
    }

    /// With a `config`, the plugin has started on that before.
    fn start_plugin(&mut self, row: RowId, wave: u32, config: Option<Data>) -> Result<(), Failure> {
        let mut launched = Launched { config, ..Launched::default() };
        let result = Surroundings { run: self, row, moment: Moment::Start }.launch_plugin(&mut launched);
        let own = &mut self.rows[row];
        own.expressions.append(&mut launched.expressions);
        (own.config, own.unknown_keys) = (launched.config, launched.unknown_keys);
        result?;
        self.assumed.extend(launched.assumed);
        self.risk(row, launched.doubt.or_else(|| self.usurped_need(row)), Could::STALL);
        if !matches!(self.seen(row), Some(Seen::Pending(_)))
            && let Some(State::Failed(failure)) = self.seen_stalled(row)
        {
            return Err(failure);
        }
        let ids: Vec<_> = launched.offers.iter().map(|offer| self.service_of(row, &offer.name)).collect();
        self.rows[row].offers = ids.clone();
        self.rows[row].offers.sort_unstable();
        self.rows[row].offers.dedup();
        let offers: Vec<_> = ids.into_iter().zip(launched.offers).collect();
        let direct = offers.iter().filter(|(_, offer)| offer.gates.is_empty());
        let claims = direct.map(|(id, offer)| (Claim::Service(*id), offer.doubt.is_none()));
        let before = self.progress[row].risk.clone();
        (self.rows[row].names, self.rows[row].open) = (launched.names.clone(), launched.open.clone());
        self.claim(row, claims.chain(launched.names.into_iter().map(|name| (name, true))).collect())?;
        for (id, Offer { gates, doubt, .. }) in offers {
            let doubt = doubt.map(|reason| Doubt::new(row, DoubtKind::Code, reason));
            if gates.is_empty() {
                let risk = if self.is_won_by_someone(row, id) { &before } else { &self.progress[row].risk };
                let doubt = risk.as_ref().map(|risk| risk.doubt.clone()).or(doubt);
                self.raise(
                    id,
                    doubt.map_or(Presence::Up, Presence::Maybe),
                    Some(super::Holder::Row(row)),
                    wave + 1,
                );
                if self.services[id].provider == Some(super::Holder::Row(row)) {
                    self.services[id].load = self.rows[row].load;
                }
            } else {
                let gates: Vec<_> = gates.iter().map(|name| self.service_of(row, name)).collect();
                self.services[id].gates.extend(&gates);
                self.wait(row, gates, Some((id, doubt)));
            }
        }
        self.open.extend(launched.open.map(|reason| Doubt::new(row, DoubtKind::Code, reason)));
        Ok(())
    }
}

impl Surroundings<'_> {
    /// The config that the plugin would receive now.
    pub fn config(&self) -> Result<Option<Data>, Failure> {
        let mut out = Launched::default();
        self.configure(&mut out).map(|_| out.config)
    }

    /// Evaluates and validates the config, and says why that may fail after all.
    fn configure(&self, out: &mut Launched) -> Result<Option<Rc<Doubt>>, Failure> {
        let (plan, row) = (self.run.plan, self.row);
        let written = plan.get(row, "config");
        let mut config = match &written {
            None => Data::Undefined,
            // A preset's rows each evaluate their own.
            Some(written) if plan.rows[row].nesting == Nesting::Preset => without_rows(&written.value),
            Some(written) => {
                self.evaluate(written, &mut vec![Step::Key("config".into())], &mut out.expressions)?
            }
        };
        let evaluations = || out.expressions.iter().map(|expression| &expression.evaluation);
        let mut doubt = evaluations().find_map(|it| Some(self.doubt([it], it.may_throw.as_ref()?)));
        let module = plan.planned[row].module.as_deref();
        let plugin = module.and_then(|module| module.plugin());
        if let Some(schema) = plugin.and_then(|plugin| plugin.schema.as_ref()) {
            let validation = js::validate(schema, &config);
            (config, out.unknown_keys) = (validation.config, validation.unknown_keys);
            match validation.verdict {
                Verdict::Valid => {}
                Verdict::Invalid(invalid) => return Err(Failure::InvalidConfig(invalid)),
                Verdict::Unknown { path, reason, of_value } => {
                    let is_there = |it: &&Expression| it.path[1..].iter().zip(&path).all(|(a, b)| a == b);
                    let there = out.expressions.iter().filter(is_there).map(|it| &it.evaluation);
                    let found = if of_value {
                        self.doubt(there, &reason)
                    } else {
                        let key: String = path.iter().map(|step| format!(".{step}")).collect();
                        let label = plan.rows[row].label();
                        Doubt::new(
                            row,
                            DoubtKind::Code,
                            format!("`config{key}` of `{label}` is not checked: {reason}"),
                        )
                    };
                    doubt = doubt.or(Some(found));
                }
            }
        }
        out.config = Some(config);
        Ok(doubt)
    }

    fn launch_plugin(&self, out: &mut Launched) -> Result<(), Failure> {
        let (plan, row, has_started) = (self.run.plan, self.row, out.config.is_some());
        let doubt = if has_started { None } else { self.configure(out)? };
        let evaluations = || out.expressions.iter().map(|expression| &expression.evaluation);
        let plugin = plan.planned[row].module.as_deref().and_then(|module| module.plugin());
        let given = Given { config: out.config.get_or_insert_default(), host: self };
        let starting = plugin.filter(|_| !has_started);
        let unread = starting.map(|plugin| self.check_throws(plugin, given)).transpose()?.flatten();
        let doubt = doubt.or_else(|| Some(self.doubt(evaluations(), &unread?)));
        let written = plan.get(row, "config");
        match plan.is_shipped(row)
            && plan.composition.is_stock(written.as_ref().unwrap_or(&plan.rows[row].object))
        {
            true => out.assumed = doubt.map(|_| self.unstated(evaluations())).unwrap_or_default(),
            false => out.doubt = doubt,
        }
        let Some(plugin) = plugin else {
            out.open = Some(format!("the code of `{}` could not be read", plan.rows[row].label()));
            return Ok(());
        };
        out.open = plugin.effects.provides.more.clone();
        for fact in &plugin.effects.provides.known {
            let gates: Result<Vec<_>, _> = fact.services().map(|name| name.text(given)).collect();
            match (tests(fact, given), fact.value.text(given), gates) {
                (Ok(false), ..) => {}
                (_, Err(reason), _) => out.open = Some(reason),
                (holds, Ok(name), gates) => {
                    let doubt = holds.err().or(gates.clone().err());
                    out.offers.push(Offer { name, gates: gates.unwrap_or_default(), doubt });
                }
            }
        }
        out.names = self.names(plugin, given);
        let mut apps =
            out.offers.iter().filter_map(|offer| launcher::startup(&offer.name, &plan.loader)?.err());
        match apps.next().filter(|_| plan.is_shipped(row)) {
            Some(objection) if objection.is_certain => return Err(Failure::Arguments(objection.reason)),
            Some(it) => {
                out.doubt = Some(Doubt::new(
                    row,
                    DoubtKind::Arguments,
                    format!("the app may object that {}", it.reason),
                ))
            }
            None => {}
        }
        Ok(())
    }

    /// `written` with each expression in it evaluated. `path` leads to it from the row.
    fn evaluate(
        &self,
        written: &Written,
        path: &mut Vec<Step>,
        found: &mut Vec<Expression>,
    ) -> Result<Data, Failure> {
        if let Some(source) = written.value.get(EXPRESSION_KEY) {
            let Some(source) = source.as_text() else { return Ok(source.into()) };
            let evaluation = js::evaluate(source, self);
            let result = evaluation.result.clone();
            found.push(Expression { path: path.clone(), written: written.clone(), evaluation });
            return result.map_err(|thrown| Failure::Expression(Thrown { path: path.clone(), ..thrown }));
        }
        let mut part = |step: &dyn Fn() -> Step, part: Written| {
            if part.id().is_none() {
                return Ok((&part.value).into());
            }
            path.push(step());
            let data = self.evaluate(&part, path, found);
            path.pop();
            data
        };
        match &written.value {
            Value::List(_) => {
                let items = written.items().enumerate().map(|(at, item)| part(&|| Step::Index(at), item));
                items.collect::<Result<_, _>>().map(Data::List)
            }
            Value::Map(_) => {
                let field = |(key, value): (&Rc<str>, _)| {
                    Ok((key.clone(), part(&|| Step::Key(key.to_string()), value)?))
                };
                written.children().map(field).collect::<Result<_, _>>().map(Data::Map)
            }
            scalar => Ok(scalar.into()),
        }
    }

    /// Fails if the plugin's code surely throws, and otherwise says why another launch may make it.
    fn check_throws(&self, plugin: &Plugin, given: Given) -> Result<Option<String>, Failure> {
        let mut doubt = None;
        // A nested part that throws does not fail its row.
        let direct = plugin.effects.throws.iter().filter(|fact| fact.services().next().is_none());
        for fact in direct.flat_map(|fact| fact.rounds(given)) {
            match fact.holds(given) {
                Ok(true) => {
                    return Err(Failure::Throws {
                        message: fact.value.message.value(given),
                        place: fact.place.clone(),
                    });
                }
                Err(reason) if fact.doubt().is_none() => doubt = doubt.or(Some(reason)),
                _ => {}
            }
        }
        Ok(doubt)
    }
}

/// Whether a fact's conditions hold, those on services aside.
pub(super) fn tests<T>(fact: &Fact<T>, given: Given) -> Result<bool, String> {
    let when = fact.when.iter().filter(|it| matches!(it, Condition::Test(_))).cloned().collect();
    Fact { value: (), place: fact.place.clone(), when }.holds(given)
}

/// A preset's config with an empty list for its rows, which its schema does not look into.
fn without_rows(config: &Value) -> Data {
    let Value::Map(fields) = config else { return config.into() };
    Data::map(fields.iter().map(|(key, field)| match &field.node.value {
        Value::List(_) if &**key == "plugins" => (key.clone(), Data::List(Vec::new())),
        value => (key.clone(), value.into()),
    }))
}
