//! Works out a [`Term`] once the config and the launch are given.

use super::ops::Op;
use super::{Data, Given, Term, Types, Unknown, Variable};

impl Term {
    pub fn value(&self, given: Given) -> Data {
        self.value_if(given, &mut Vec::new())
    }

    /// Its value where each of the `assumed` tests holds, so that `X` in `X ? X : 'none'` is a text.
    pub(super) fn value_if(&self, given: Given, assumed: &mut Vec<Term>) -> Data {
        let flag =
            |flag: Option<bool>, reason| flag.map_or_else(|| Data::unknown(Types::BOOL, reason), Data::Bool);
        let value = match self {
            Self::Known(_) | Self::Opaque(_) | Self::Item(..) => self.outline(),
            Self::Config => given.config.clone(),
            Self::Platform => given.host.platform().name().into(),
            Self::Variable(name) => given.host.variable(name).data(name),
            Self::SectionOrder(name) => given.host.section_order(name).map_or(Data::Undefined, Data::Number),
            Self::Injected(name) => flag(given.host.injects(name), format!("`{name}` may not be injected")),
            Self::Present(name) => {
                let absent = (given.host.service(name) == Data::Undefined).then_some(false);
                let present = || given.host.injects(name).filter(|injects| *injects);
                flag(absent.or_else(present), format!("it depends on whether `{name}` starts first"))
            }
            Self::Operation(it) => operate(&it.op, &it.operands, given, assumed),
        };
        assumed.iter().fold(value, |value, test| match value {
            Data::Unknown(unknown) => self.narrow(unknown, test),
            known => known,
        })
    }

    /// What is known of this term's value once `test` holds.
    fn narrow(&self, mut unknown: Box<Unknown>, test: &Term) -> Data {
        let (test, holds) = test.operands_of(&Op::Not).map_or((test, true), |inner| (&inner[0], false));
        let only = |types: Types| if holds { types } else { Types::ANY - types };
        let types = match (test.operands_of(&Op::Nullish), test.operands_of(&Op::Same)) {
            _ if test.same(self) => {
                unknown.truthy |= holds;
                unknown.one_of.retain(|option| option.truthy() != Some(!holds));
                if holds { Types::ANY - Types::NULLISH } else { Types::ANY }
            }
            (Some([subject]), _) if subject.same(self) => only(Types::NULLISH),
            (_, Some([subject, Self::Known(value)])) if subject.same(self) && holds => return value.clone(),
            (_, Some([subject, Self::Known(value)])) if subject.same(self) && value.is_nullish() => {
                only(value.types())
            }
            _ => Types::ANY,
        };
        unknown.types = unknown.types & types;
        unknown.one_of.retain(|option| option.types().overlaps(types));
        if unknown.types == Types::UNDEFINED { Data::Undefined } else { Data::Unknown(unknown) }
    }
}

fn operate(op: &Op, operands: &[Term], given: Given, assumed: &mut Vec<Term>) -> Data {
    match (op, operands) {
        // Taking a field does not copy the rest of the config.
        (Op::Get, [Term::Config, Term::Known(key)]) if !matches!(given.config, Data::Unknown(_)) => {
            given.config.field(key).unwrap_or_else(|| Data::unknown(Types::FUNCTION, "it is a method"))
        }
        (Op::Choose, [test, then, otherwise]) => {
            let verdict = test.value_if(given, assumed);
            let mut arm = |holds: bool| {
                let before = assumed.len();
                test.split(holds, assumed);
                let value = if holds { then } else { otherwise }.value_if(given, assumed);
                assumed.truncate(before);
                value
            };
            match verdict.truthy() {
                Some(holds) => arm(holds),
                None => Data::either(&verdict, arm(true), arm(false)),
            }
        }
        _ => op.apply(&operands.iter().map(|it| it.value_if(given, assumed)).collect::<Vec<_>>()),
    }
}

impl Variable {
    /// What `process.env[name]` gives.
    pub(super) fn data(self, name: &str) -> Data {
        let unstated = |types| Unknown::new(types, format!("`{name}` is not stated"));
        match self {
            Self::Set(text) => text.as_str().into(),
            Self::Unset => Data::Undefined,
            Self::SetToSomething => {
                Data::Unknown(Box::new(Unknown { truthy: true, ..unstated(Types::TEXT) }))
            }
            Self::Unknown => Data::Unknown(Box::new(unstated(Types::TEXT | Types::UNDEFINED))),
        }
    }
}
