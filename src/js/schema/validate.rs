//! Validation as schemastery does it, on a config of which parts may be unknown.

use std::net::IpAddr;
use std::rc::Rc;

use super::{Kind, Schema};
use crate::js::{Data, Step, Types, Unknown, regex};
use crate::limits;
use crate::yaml::number_text;

/// What a schema makes of a config.
#[derive(Clone, Debug, PartialEq)]
pub struct Validation {
    pub verdict: Verdict,
    /// What the plugin receives if the config is valid: the config with its defaults.
    pub config: Data,
    /// The keys that the schema does not declare. They pass in silence.
    pub unknown_keys: Vec<Vec<Step>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Valid,
    /// Surely invalid. If an earlier field is unknown, DSH may report that one instead.
    Invalid(Invalid),
    /// No known part is wrong, but the part at `path` may be.
    Unknown {
        path: Vec<Step>,
        reason: String,
        /// Whether it is the value that is unknown, so that another launch may settle it, and not the schema.
        of_value: bool,
    },
}

/// The first error in a config. It displays as DSH's `ValidationError` message.
#[derive(Clone, Debug, PartialEq)]
pub struct Invalid {
    pub path: Vec<Step>,
    /// Such as `expected number`. It quotes nothing from the config.
    pub problem: String,
    /// What follows "but got". It can hold secrets.
    pub got: Option<String>,
    /// For a union, the error in the branch that came closest, which DSH does not show.
    pub closest: Option<Box<Invalid>>,
}

/// Checks a config, whose expressions have been evaluated. An absent one is [`Data::Undefined`].
pub fn validate(schema: &Schema, config: &Data) -> Validation {
    let mut walk = Walk { path: Vec::new(), doubt: None, unknown_keys: Vec::new(), steps: 0 };
    let (verdict, config) = match walk.resolve(schema, config, false) {
        Ok(config) => (walk.doubt.unwrap_or(Verdict::Valid), config),
        Err(invalid) => (Verdict::Invalid(invalid), config.clone()),
    };
    Validation { verdict, config, unknown_keys: walk.unknown_keys }
}

impl std::fmt::Display for Invalid {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let got = self.got.as_ref().map_or(String::new(), |got| format!(" but got {got}"));
        if self.path.is_empty() {
            return write!(out, "invalid config:\n  - {}{got}", self.problem);
        }
        let step = |step: &Step| match step {
            Step::Key(key) => format!(".{key}"),
            Step::Index(index) => format!("[{index}]"),
        };
        let path: String = self.path.iter().map(step).collect();
        let at = self.path.iter().map(Step::to_string).collect::<Vec<_>>().join(".");
        write!(out, "invalid config:\n  - ${path} {}{got} (at {at})", self.problem)
    }
}

pub(super) type Checked<T = Data> = Result<T, Invalid>;

pub(super) struct Walk {
    pub path: Vec<Step>,
    /// The first reason not to be sure.
    pub doubt: Option<Verdict>,
    pub unknown_keys: Vec<Vec<Step>>,
    steps: usize,
}

impl Walk {
    /// With `strict`, an object leaves out the keys that it does not declare.
    pub fn resolve(&mut self, schema: &Schema, data: &Data, strict: bool) -> Checked {
        self.steps += 1;
        if self.steps > limits::VALIDATION_STEPS {
            return Ok(self.unread("the config is too large to validate"));
        }
        let mut data = data;
        if data.is_nullish() {
            if schema.required {
                return Err(self.invalid("missing required value", None));
            }
            let mut holder = schema;
            while let (Kind::Intersect(list), true) = (&holder.kind, holder.default.is_nullish())
                && let Some(first) = list.first()
            {
                holder = first;
            }
            match (&holder.default, &holder.kind) {
                // A plugin's own default is taken to suit its own schema.
                (default, _) if default.first_unknown().is_some() => return Ok(default.clone()),
                (default, Kind::Unknown(reason)) if default.is_nullish() => return Ok(self.unread(reason)),
                (default, Kind::Unknown(_) | Kind::Transform(_)) if !default.is_nullish() => {
                    return Ok(Data::unknown(Types::ANY, "the plugin computes it from its default"));
                }
                (default, _) if default.is_nullish() => return Ok(data.clone()),
                (default, _) => data = default,
            }
        } else if let Some(reason) = &schema.unread_check {
            self.unread(reason);
        }
        if let Data::Unknown(unknown) = data {
            return self.unknown(schema, data, unknown, strict);
        }
        match self.check(schema, data, strict) {
            Err(_) if schema.loose => Ok(schema.default.clone()),
            checked => checked,
        }
    }

    /// Resolves without leaving a trace, and returns the doubt that it would have left.
    pub fn attempt(&mut self, schema: &Schema, data: &Data, strict: bool) -> (Checked, Option<Verdict>) {
        let (doubt, keys) = (self.doubt.take(), self.unknown_keys.len());
        let checked = self.resolve(schema, data, strict);
        if checked.is_err() {
            self.unknown_keys.truncate(keys);
        }
        (checked, std::mem::replace(&mut self.doubt, doubt))
    }

    fn unknown(&mut self, schema: &Schema, data: &Data, unknown: &Unknown, strict: bool) -> Checked {
        let sure = if unknown.one_of.is_empty() {
            if !schema.loose && !unknown.types.overlaps(schema.accepted(false)) {
                return Err(
                    self.invalid(format!("expected {}", schema.expected()), Some(data.to_js_string()))
                );
            }
            unknown.types.within(schema.accepted(true))
        } else {
            let mut all: Vec<_> =
                unknown.one_of.iter().map(|one| self.attempt(schema, one, strict)).collect();
            if all.iter().all(|(checked, _)| checked.is_err()) {
                return all.swap_remove(0).0;
            }
            all.iter().all(|(checked, doubt)| checked.is_ok() && doubt.is_none())
        };
        if !sure {
            self.doubt(&unknown.reason, true);
        }
        let defaulted = unknown.types.overlaps(Types::NULLISH) && !schema.default.is_nullish();
        if defaulted || unknown.types.overlaps(Types::REFERENCE) || schema.loose {
            return Ok(Data::unknown(unknown.types | schema.default.types(), unknown.reason.clone()));
        }
        Ok(data.clone())
    }

    fn check(&mut self, schema: &Schema, data: &Data, strict: bool) -> Checked {
        match (&schema.kind, data) {
            (Kind::Any, _) | (Kind::Bool, Data::Bool(_)) => {}
            (Kind::Unknown(reason), _) => return Ok(self.unread(reason)),
            (Kind::Const(value), _) => match value.first_unknown().or(data.first_unknown()) {
                Some(unknown) => self.doubt(&unknown.reason, value.first_unknown().is_none()),
                None if value.to_value() == data.to_value() => {}
                None => return Err(self.mismatch(schema, data)),
            },
            (Kind::Text, Data::Text(text)) => {
                self.pattern(schema, text)?;
                self.range(schema, "string length", text.encode_utf16().count() as f64, true)?;
            }
            (Kind::Number, Data::Number(number)) => {
                self.range(schema, "number", *number, true)?;
                if let Some(step) = schema.step.filter(|step| *step != 0.0)
                    && !is_multiple(*number, schema.min.unwrap_or(0.0), step.abs())
                {
                    let problem = format!("expected number multiple of {}", number_text(step));
                    return Err(self.invalid(problem, Some(number_text(*number))));
                }
            }
            (Kind::List(inner), Data::List(items)) => {
                self.range(schema, "array length", items.len() as f64, inner.default.is_nullish())?;
                return self.items(std::iter::repeat_n(inner, items.len()), items, strict);
            }
            (Kind::Tuple(list), Data::List(items)) => return self.items(list.iter(), items, strict),
            (Kind::Dict { values, keys }, Data::Map(fields)) => {
                return self.dict(values, keys, fields, strict);
            }
            (Kind::Object(declared), Data::Map(_)) => return self.object(schema, declared, data, strict),
            (Kind::Union(list), _) => return self.union(schema, list, data, strict),
            (Kind::Intersect(list), _) => return self.intersect(schema, list, data, strict),
            (Kind::BindAddress, Data::Text(text)) => match text.parse::<IpAddr>() {
                Ok(address) if !address.to_canonical().is_unspecified() => {}
                Ok(_) => return Err(self.invalid("expected the address of one interface, not of all", None)),
                // DSH's parser also takes zones, and numbers in other bases.
                Err(_) if text.contains('%') || text.starts_with(|c: char| c.is_ascii_digit()) => {
                    return Ok(self.unread("the address has an unusual form"));
                }
                Err(_) => {
                    return Err(self.invalid("expected an IP address such as 127.0.0.1, not a name", None));
                }
            },
            (Kind::Transform(inner), _) => {
                self.resolve(inner, data, true)?;
                return Ok(self.unread("the plugin checks it with a function of its own"));
            }
            _ => return Err(self.mismatch(schema, data)),
        }
        Ok(data.clone())
    }

    fn pattern(&mut self, schema: &Schema, text: &str) -> Checked<()> {
        let Some((source, flags)) = &schema.pattern else { return Ok(()) };
        match regex::compile(source, flags, text) {
            Some(regex) if regex.is_match(text) => {}
            Some(_) => {
                return Err(self.invalid(format!("expect string to match regexp /{source}/{flags}"), None));
            }
            None => self.doubt("its pattern is beyond the regular expressions that are read", false),
        }
        Ok(())
    }

    fn range(&self, schema: &Schema, what: &str, value: f64, check_min: bool) -> Checked<()> {
        let above = schema.max.filter(|max| value > *max).map(|max| ("<=", max));
        let below = schema.min.filter(|min| check_min && value < *min).map(|min| (">=", min));
        above.or(below).map_or(Ok(()), |(sign, bound)| {
            Err(self
                .invalid(format!("expected {what} {sign} {}", number_text(bound)), Some(number_text(value))))
        })
    }

    fn mismatch(&self, schema: &Schema, data: &Data) -> Invalid {
        self.invalid(format!("expected {}", schema.expected()), Some(data.to_js_string()))
    }

    pub fn invalid(&self, problem: impl Into<String>, got: Option<String>) -> Invalid {
        Invalid { path: self.path.clone(), problem: problem.into(), got, closest: None }
    }

    fn doubt(&mut self, reason: &str, of_value: bool) {
        self.doubt.get_or_insert_with(|| Verdict::Unknown {
            path: self.path.clone(),
            reason: reason.into(),
            of_value,
        });
    }

    /// Notes that the schema cannot say, and gives the value that results.
    fn unread(&mut self, reason: &str) -> Data {
        self.doubt(reason, false);
        Data::unknown(Types::ANY, reason)
    }
}

impl Schema {
    /// What follows "expected" when a value has the wrong type.
    fn expected(&self) -> String {
        match &self.kind {
            Kind::Never => "nullable".into(),
            Kind::Const(value) => value.to_js_string(),
            Kind::List(_) | Kind::Tuple(_) => "array".into(),
            Kind::Object(_) | Kind::Dict { .. } => "object".into(),
            _ => self.type_text(),
        }
    }

    /// The types of which every value passes, or without `every`, of which some value may.
    fn accepted(&self, every: bool) -> Types {
        let bounded = self.min.or(self.max).or(self.step).is_some() || self.pattern.is_some();
        let of =
            |list: &[Rc<Schema>]| list.iter().fold(Types::NONE, |all, inner| all | inner.accepted(every));
        let types = match &self.kind {
            _ if self.loose => Types::ANY,
            Kind::Any => Types::ANY,
            Kind::Never => Types::NONE,
            Kind::Bool => Types::BOOL,
            Kind::Function => Types::FUNCTION,
            Kind::Union(list) => of(list),
            _ if every && bounded => Types::NONE,
            Kind::Text => Types::TEXT,
            Kind::Number => Types::NUMBER,
            _ if every => Types::NONE,
            Kind::Const(value) => value.types(),
            Kind::List(_) | Kind::Tuple(_) => Types::LIST,
            Kind::Object(_) | Kind::Dict { .. } => Types::OBJECT,
            Kind::Instance(_) => Types::REFERENCE,
            Kind::Intersect(_) | Kind::Transform(_) | Kind::BindAddress | Kind::Unknown(_) => Types::ANY,
        };
        let absence_passes =
            !self.required && (!every || validate(self, &Data::Undefined).verdict == Verdict::Valid);
        if absence_passes { types | Types::NULLISH } else { types - Types::NULLISH }
    }
}

/// Decimal steps are compared by shifting digits, which keeps `0.3` a multiple of `0.1`.
fn is_multiple(number: f64, min: f64, step: f64) -> bool {
    let text = number_text(step);
    let Some((_, fraction)) = text.split_once('.').filter(|_| !text.contains('e')) else {
        return (number - min) % step == 0.0;
    };
    let shift = |number: f64| {
        let shifted = format!("{}e{}", number_text(number), fraction.len()).parse();
        shifted.unwrap_or(number * 10f64.powi(fraction.len() as i32))
    };
    (shift(number) - shift(min)).abs() % shift(step) == 0.0
}
