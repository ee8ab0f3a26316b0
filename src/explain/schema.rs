//! What a row's plugin declares about one place in its config.

use indexmap::IndexSet;

use super::Context;
use crate::compose::RowId;
use crate::js::{Kind, Schema};
use crate::yaml::{Hop, Value};

/// Every schema that the value at one place may have to meet. A union gives several.
#[derive(Clone, Default)]
pub struct Shape<'a>(Vec<&'a Schema>);

impl<'a> Context<'a> {
    /// The shape at `path` within a row's `config`. It is empty where nothing is declared.
    pub fn shape(&self, row: RowId, path: &[Hop]) -> Shape<'a> {
        let schema = self.boot.rows[row].module.as_ref().and_then(|module| module.plugin()?.schema.as_ref());
        path.iter().fold(Shape(schema.into_iter().collect()), |shape, hop| shape.at(hop))
    }
}

impl<'a> Shape<'a> {
    pub fn at(&self, hop: &Hop) -> Self {
        let within = |schema: &'a Schema| match (&schema.kind, hop) {
            (Kind::Object(fields), Hop::Key(key)) => {
                fields.iter().find(|(name, _)| name == key).map(|(_, field)| &**field)
            }
            (Kind::Dict { values: inner, .. }, Hop::Key(_)) | (Kind::List(inner), Hop::Item(_)) => {
                Some(&**inner)
            }
            (Kind::Tuple(items), Hop::Item(at)) => items.get(*at).map(|item| &**item),
            _ => None,
        };
        Self(self.branches().into_iter().filter_map(within).collect())
    }

    /// The first declaration, for its default and description.
    pub fn first(&self) -> Option<&'a Schema> {
        self.0.first().copied().filter(|schema| !matches!(schema.kind, Kind::Unknown(_)))
    }

    /// The schemas with their unions, intersections and transforms opened.
    pub fn branches(&self) -> Vec<&'a Schema> {
        let open = |schema: &&'a Schema| match schema.kind {
            Kind::Union(_) | Kind::Intersect(_) | Kind::Transform(_) => Self(schema.children()).branches(),
            _ => vec![*schema],
        };
        self.0.iter().flat_map(open).collect()
    }

    /// The declared keys, each once.
    pub fn keys(&self) -> Vec<&'a str> {
        let all = self.0.iter().flat_map(|schema| schema.fields()).map(|(key, _)| key);
        all.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Whether it is a mapping whose keys are all known, and `key` is none of them.
    pub fn lacks(&self, key: &str) -> bool {
        let is_open =
            |schema: &&Schema| matches!(schema.kind, Kind::Any | Kind::Dict { .. } | Kind::Unknown(_));
        let keys = self.keys();
        !keys.is_empty() && !keys.contains(&key) && !self.branches().iter().any(is_open)
    }

    /// The values that it names: constants, and the two booleans.
    pub fn choices(&self) -> Vec<Value> {
        let named = |schema: &Schema| match &schema.kind {
            Kind::Const(value) => value.to_value().into_iter().collect(),
            Kind::Bool => vec![Value::Bool(true), Value::Bool(false)],
            _ => Vec::new(),
        };
        self.branches().into_iter().flat_map(named).collect()
    }

    pub fn type_text(&self) -> String {
        let texts: IndexSet<_> = self.0.iter().map(|schema| schema.type_text()).collect();
        Vec::from_iter(texts).join(" | ")
    }

    /// The paths of keys from here to each declaration of `key`, down to `depth` levels.
    pub fn paths_to(&self, key: &str, depth: usize) -> Vec<Vec<&'a str>> {
        let through = |name: &'a str| {
            let deeper = depth.checked_sub(1).map(|depth| self.at(&name.into()).paths_to(key, depth));
            let rests = (name == key).then(Vec::new).into_iter().chain(deeper.into_iter().flatten());
            rests.map(move |rest| [vec![name], rest].concat())
        };
        self.keys().into_iter().flat_map(through).collect()
    }
}
