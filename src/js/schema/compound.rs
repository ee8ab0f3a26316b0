//! Validation of the schemas that are made of other schemas.

use std::rc::Rc;

use super::validate::{Checked, Invalid, Walk};
use super::{Kind, Schema};
use crate::js::{Data, Step, Types};

type Fields = Vec<(Rc<str>, Data)>;

impl Walk {
    fn below(&mut self, step: Step, schema: &Schema, data: Option<&Data>) -> Checked {
        self.path.push(step);
        let checked = self.resolve(schema, data.unwrap_or(&Data::Undefined), false);
        self.path.pop();
        checked
    }

    pub fn items<'a>(
        &mut self,
        list: impl Iterator<Item = &'a Rc<Schema>>,
        items: &[Data],
        strict: bool,
    ) -> Checked {
        let checked =
            list.enumerate().map(|(index, inner)| self.below(Step::Index(index), inner, items.get(index)));
        let mut result = checked.collect::<Checked<Vec<_>>>()?;
        if !strict {
            result.extend(items.iter().skip(result.len()).cloned());
        }
        Ok(Data::List(result))
    }

    pub fn dict(&mut self, values: &Schema, keys: &Schema, fields: &Fields, strict: bool) -> Checked {
        let mut result = Vec::new();
        for (key, value) in fields {
            match self.resolve(keys, &Data::Text(key.clone()), false) {
                Ok(_) => {
                    result.push((key.clone(), self.below(Step::Key(key.to_string()), values, Some(value))?))
                }
                Err(_) if strict => {}
                Err(invalid) => return Err(invalid),
            }
        }
        Ok(Data::Map(result))
    }

    pub fn object(
        &mut self,
        schema: &Schema,
        declared: &[(Rc<str>, Rc<Schema>)],
        data: &Data,
        strict: bool,
    ) -> Checked {
        let mut result = Vec::new();
        let mut first_error = None;
        for (key, field) in declared {
            match self.below(Step::Key(key.to_string()), field, data.get(key)) {
                Ok(value) if value.is_nullish() && data.get(key).is_none() => {}
                Ok(value) => result.push((key.clone(), value)),
                Err(invalid) => first_error = first_error.or(Some(invalid)),
            }
        }
        if !strict {
            self.pass_on(schema, &mut result, data);
        }
        first_error.map_or(Ok(Data::Map(result)), Err)
    }

    /// Copies the keys that the schema did not take, and notes those that it does not declare.
    fn pass_on(&mut self, schema: &Schema, result: &mut Fields, data: &Data) {
        let Data::Map(fields) = data else { return };
        let (declared, taken, whole) = (schema.fields(), result.len(), schema.lists_its_keys());
        for (key, value) in fields {
            if result[..taken].iter().any(|(name, _)| name == key) {
                continue;
            }
            result.push((key.clone(), value.clone()));
            if whole && !declared.iter().any(|(name, _)| **name == **key) {
                self.unknown_keys.push([&self.path[..], &[Step::Key(key.to_string())]].concat());
            }
        }
    }

    pub fn union(&mut self, schema: &Schema, list: &[Rc<Schema>], data: &Data, strict: bool) -> Checked {
        let mut errors: Vec<(usize, Invalid)> = Vec::new();
        let mut doubtful = None;
        let keys = self.unknown_keys.len();
        for inner in list {
            match self.attempt(inner, data, strict) {
                (Ok(value), None) if doubtful.is_none() => return Ok(value),
                (Ok(_), None) => {
                    self.unknown_keys.truncate(keys);
                    return Ok(Data::unknown(Types::ANY, "more than one branch of its schema may take it"));
                }
                (Ok(value), doubt) => doubtful = doubtful.or(Some((value, doubt))),
                (Err(invalid), _) => errors.push((inner.likeness(data), invalid)),
            }
        }
        if let Some((value, doubt)) = doubtful {
            self.doubt = self.doubt.take().or(doubt);
            return Ok(value);
        }
        let closest =
            errors.into_iter().rev().max_by_key(|(likeness, invalid)| (*likeness, invalid.path.len()));
        let closest =
            closest.map(|(_, invalid)| Box::new(invalid)).filter(|it| it.path.len() > self.path.len());
        Err(Invalid { closest, ..self.no_branch(schema, data) })
    }

    pub fn intersect(&mut self, schema: &Schema, list: &[Rc<Schema>], data: &Data, strict: bool) -> Checked {
        let mut result = if list.is_empty() { data.clone() } else { Data::Undefined };
        for inner in list {
            match (&mut result, self.resolve(inner, data, true)?) {
                (_, Data::Undefined | Data::Null)
                | (Data::Unknown(_), _)
                | (Data::List(_), Data::List(_)) => {}
                (Data::Undefined, value) | (_, value @ Data::Unknown(_)) => result = value,
                (Data::Map(fields), Data::Map(mut more)) => {
                    more.retain(|(key, _)| fields.iter().all(|(name, _)| name != key));
                    fields.extend(more);
                }
                (result, value) if *result == value => {}
                _ => return Err(self.no_branch(schema, data)),
            }
        }
        if let (false, Data::Map(fields)) = (strict, &mut result) {
            self.pass_on(schema, fields, data);
        }
        Ok(result)
    }

    fn no_branch(&self, schema: &Schema, data: &Data) -> Invalid {
        self.invalid(format!("expected {}", schema.type_text()), Some(data.to_json()))
    }
}

impl Schema {
    /// Whether [`Schema::fields`] has every key that it gives a meaning to.
    fn lists_its_keys(&self) -> bool {
        match &self.kind {
            Kind::Any | Kind::Dict { .. } | Kind::Unknown(_) => false,
            Kind::Union(list) | Kind::Intersect(list) => list.iter().all(|inner| inner.lists_its_keys()),
            Kind::Transform(inner) => inner.lists_its_keys(),
            _ => self.unread_check.is_none(),
        }
    }

    /// How many of its fields `data` has, a matching constant counting for more than all the rest.
    fn likeness(&self, data: &Data) -> usize {
        let score = |(key, field): (&str, &Schema)| match (&field.kind, data.get(key)) {
            (Kind::Const(constant), Some(value)) if constant == value => 1 << 16,
            (_, value) => usize::from(value.is_some()),
        };
        self.fields().into_iter().map(score).sum()
    }
}
