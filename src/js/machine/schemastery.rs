//! Schemastery's builders, which make a [`Schema`].

use std::rc::Rc;

use super::Machine;
use super::value::{Shape, Val, nth};
use crate::js::ops::Op;
use crate::js::{Data, Kind, Schema, Term, Types};
use crate::limits;

impl Machine<'_> {
    /// `z.<name>(...arguments)`.
    pub(super) fn schema_builder(&mut self, name: &str, arguments: &[Val]) -> Val {
        let first = nth(arguments, 0);
        let number = |step, max| Schema { step: Some(step), min: Some(0.0), max, ..Kind::Number.into() };
        let schema = match name {
            "natural" => number(1.0, None),
            "percent" => number(0.01, Some(1.0)),
            "from" => return Val::Schema(self.schema(first)),
            _ => self
                .kind(name, arguments)
                .unwrap_or_else(|| self.unread(&format!("`{name}(…)` is not read")))
                .into(),
        };
        // Schemas can share their parts, and so double in size at each step.
        let mut size = 0;
        let fits = fits(&schema, limits::JS_DATA_DEPTH, &mut size);
        self.steps += size / 8;
        Val::Schema(Rc::new(if fits { schema } else { self.unread("the schema is too large").into() }))
    }

    fn kind(&mut self, name: &str, arguments: &[Val]) -> Option<Kind> {
        let first = nth(arguments, 0);
        let mut list = || Some(self.items(first).exact()?.iter().map(|item| self.schema(item)).collect());
        Some(match name {
            "any" => Kind::Any,
            "never" => Kind::Never,
            "string" => Kind::Text,
            "number" => Kind::Number,
            "boolean" => Kind::Bool,
            "function" => Kind::Function,
            "tuple" => Kind::Tuple(list()?),
            "union" => Kind::Union(list()?),
            "intersect" => Kind::Intersect(list()?),
            "const" => Kind::Const(self.data(first)),
            "array" => Kind::List(self.schema(first)),
            "transform" => Kind::Transform(self.schema(first)),
            "is" => Kind::Instance(self.class_name(first)?),
            "dict" => {
                let keys =
                    arguments.get(1).map_or_else(|| Rc::new(Kind::Text.into()), |keys| self.schema(keys));
                Kind::Dict { values: self.schema(first), keys }
            }
            "object" => Kind::Object(
                self.own_fields(first)?.into_iter().map(|(key, it)| (key, self.schema(&it))).collect(),
            ),
            _ => return None,
        })
    }

    fn class_name(&mut self, class: &Val) -> Option<Rc<str>> {
        match class {
            Val::Builtin(name) if !matches!(&**name, "Object" | "Array") => Some(name.clone()),
            Val::Object(_) => self.get(class, "name").key(),
            _ => None,
        }
    }

    /// `Schema.from(value)`.
    pub(super) fn schema(&mut self, value: &Val) -> Rc<Schema> {
        let kind = match (value, value.known()) {
            (Val::Schema(schema), _) => return schema.clone(),
            (_, Some(data)) if data.is_nullish() => return Rc::new(Kind::Any.into()),
            (_, Some(data)) => Kind::Const(data.clone()),
            (Val::Builtin(name), _) if matches!(&**name, "String" | "Number" | "Boolean" | "Function") => {
                self.kind(&name.to_lowercase(), &[]).unwrap_or_default()
            }
            _ => return Rc::new(Kind::Unknown(self.outline(value).reason()).into()),
        };
        Rc::new(Schema { required: true, ..kind.into() })
    }

    fn unread(&self, reason: &str) -> Kind {
        Kind::Unknown(self.located(reason).into())
    }

    /// The value as data, in which what rests on the launch is unknown.
    pub(super) fn data(&mut self, value: &Val) -> Data {
        fn data(term: &Term) -> Data {
            match term {
                Term::Operation(it) if matches!(it.op, Op::List | Op::Map) => {
                    it.op.apply(&it.operands.iter().map(data).collect::<Vec<_>>())
                }
                _ => term.outline(),
            }
        }
        data(&self.term(value))
    }

    pub(super) fn schema_member(&mut self, schema: &Rc<Schema>, key: &str) -> Val {
        let part = |part: &Rc<Schema>| Val::Schema(part.clone());
        match (key, &schema.kind) {
            ("dict", Kind::Object(fields)) => {
                Val::Object(self.object(fields.iter().map(|(key, it)| (key.clone(), part(it)))))
            }
            ("list", Kind::Union(list) | Kind::Intersect(list) | Kind::Tuple(list)) => {
                self.list(list.iter().map(part).collect())
            }
            ("inner", Kind::List(inner) | Kind::Dict { values: inner, .. } | Kind::Transform(inner)) => {
                part(inner)
            }
            ("dict" | "list" | "inner" | "meta" | "type" | "value" | "~standard", _) => {
                Val::unknown(Types::ANY, self.located(&format!("a schema's `{key}` is not read")))
            }
            _ => Val::method(Val::Schema(schema.clone()), key),
        }
    }

    pub(super) fn schema_method(&mut self, schema: &Rc<Schema>, name: &str, arguments: &[Val]) -> Val {
        let (mut schema, first) = (Schema::clone(schema), nth(arguments, 0));
        let flag = if first.is_undefined() { Some(true) } else { self.truth(first).truthy() };
        let number = first.known().and_then(|it| if let Data::Number(it) = it { Some(*it) } else { None });
        match (name, flag, self.shape(first)) {
            ("required", Some(flag), _) => schema.required = flag,
            ("loose", Some(flag), _) => schema.loose = flag,
            ("volatile", ..) => schema.volatile = true,
            ("default", ..) => schema.default = self.data(first),
            ("min", ..) if number.is_some() => schema.min = number,
            ("max", ..) if number.is_some() => schema.max = number,
            ("step", ..) if number.is_some() => schema.step = number,
            ("pattern", _, Some(Shape::Regex(source, flags))) => {
                schema.pattern = Some((source.clone(), flags.clone()))
            }
            ("min" | "max" | "step" | "pattern", ..) => {
                schema.unread_check = Some(self.located(&format!("its `{name}` is computed")).into());
            }
            ("description", ..) => schema.description = first.text().map(Rc::from),
            ("role", ..) => schema.role = first.text().map(Rc::from),
            ("extra", ..)
                if first
                    .text()
                    .is_some_and(|it| matches!(it, "volatile" | "default" | "required" | "loose")) =>
            {
                return self.schema_method(
                    &Rc::new(schema),
                    first.text().unwrap_or_default(),
                    &arguments[1..],
                );
            }
            (
                "extra" | "disabled" | "collapse" | "hidden" | "deprecated" | "experimental" | "link"
                | "comment" | "i18n",
                ..,
            ) => {}
            _ => return Val::unknown(Types::ANY, self.located(&format!("a schema's `{name}` is not read"))),
        }
        Val::Schema(Rc::new(schema))
    }

    /// What calling a schema gives.
    pub(super) fn validated(&mut self, schema: &Rc<Schema>, value: &Val) -> Val {
        self.hazard();
        self.operate(&Op::Validated(schema.clone()), std::slice::from_ref(value))
    }
}

/// Whether a schema is small and shallow enough to be walked. Counts its parts in `size`.
fn fits(schema: &Schema, depth: usize, size: &mut usize) -> bool {
    *size += 1;
    depth > 0
        && *size <= limits::JS_SCHEMA_SIZE
        && schema.children().iter().all(|child| fits(child, depth - 1, size))
}
