//! The output of `--dump-config-schema`: which modules DSH could import, and the `Config` of each.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::Value as Json;

use super::states::place;
use super::{Agreement, Comparison};
use crate::boot::module_key;
use crate::explain::listed;
use crate::inspect::Inspection;
use crate::js::{Exported, Kind, Loading, Schema};
use crate::yaml::Value;

pub struct SchemaDump {
    pub profile: Option<String>,
    entries: Vec<Entry>,
}

struct Entry {
    id: String,
    module: String,
    /// `Err` if DSH could not import the module, and `None` if it has no `Config`.
    schema: Result<Option<Schema>, ()>,
}

impl SchemaDump {
    pub fn read(json: &Json) -> Option<Self> {
        let entry = |entry: &Json| {
            let config = || json.pointer(entry["configRef"].as_str()?.strip_prefix('#')?);
            let schema = match entry["status"].as_str()? {
                "schema" => Ok(Some(schema_of(config()?))),
                "partial" => {
                    let unread_check = Some("DSH could not describe all of its schema".into());
                    Ok(Some(Schema { unread_check, ..schema_of(config()?) }))
                }
                "absent" => Ok(None),
                "error" => Err(()),
                _ => return None,
            };
            Some(Entry { id: entry["id"].as_str()?.into(), module: entry["name"].as_str()?.into(), schema })
        };
        let about = &json["x-cordis"];
        let entries = about["entries"].as_array()?.iter().filter_map(entry).collect();
        Some(Self { profile: about["profile"].as_str().map(Into::into), entries })
    }

    pub fn schemas(&self) -> impl Iterator<Item = (String, Option<Schema>)> {
        self.entries
            .iter()
            .filter_map(|entry| Some((module_key(&entry.module).to_owned(), entry.schema.clone().ok()?)))
    }

    pub fn compare(&self, inspection: &Inspection) -> Vec<Comparison> {
        let mut unobserved = inspection.session.clone();
        unobserved.observed = Rc::default();
        let inspection = &unobserved.inspect();
        self.entries.iter().filter_map(|entry| entry.compare(inspection)).collect()
    }
}

impl Entry {
    fn compare(&self, inspection: &Inspection) -> Option<Comparison> {
        let (rows, observed) =
            (&inspection.composition.rows, self.schema.as_ref().map(Option::as_ref).map_err(drop));
        let is_it =
            |&&row: &&usize| rows[row].name.as_deref().map(module_key) == Some(module_key(&self.module));
        let Some(&row) = rows.with_id(&self.id).iter().find(is_it) else {
            let why = "no layer has this row with this module: the files have changed since, or it is another release";
            return Some(Comparison::new(&self.id, "absent", summary(observed)).because(why, None));
        };
        let module = inspection.boot.rows[row].module.as_ref()?;
        let is_read = |schema: &Schema| !matches!(schema.kind, Kind::Unknown(_));
        let predicted = match (&module.loading, &module.export) {
            (Loading::Fails(_), _) | (_, Exported::NoPlugin) => Err(()),
            (Loading::Loads, Exported::Plugin(plugin)) if plugin.schema.as_ref().is_none_or(is_read) => {
                Ok(plugin.schema.as_ref())
            }
            _ => return Some(Comparison::new(&self.id, "unknown", summary(observed))),
        };
        let comparison = Comparison::new(&self.id, summary(predicted), summary(observed));
        let [ours, theirs] =
            [predicted, observed].map(|schema| schema.ok().flatten().map(keys).unwrap_or_default());
        let odd: Vec<_> = ours.symmetric_difference(&theirs).collect();
        let why = match (predicted, observed) {
            (Ok(_), Err(())) => {
                "DSH could not import it: the install lacks a package, or the module throws as it loads"
                    .into()
            }
            (Err(()), Ok(_)) => {
                "DSH imported it, and cannot now: a package has gone, or was not loaded".into()
            }
            _ if odd.is_empty() && comparison.agreement == Agreement::Same => return Some(comparison),
            _ if odd.is_empty() => {
                "DSH imported another version of the plugin than the one that was read".into()
            }
            _ => format!("only one of them has {}: DSH imported another version of the plugin", listed(&odd)),
        };
        Some(
            Comparison { agreement: Agreement::Differs, ..comparison }
                .because(why, Some(place(inspection, &rows[row].object))),
        )
    }
}

fn keys(schema: &Schema) -> BTreeSet<&str> {
    schema.fields().into_iter().map(|(key, _)| key).collect()
}

fn summary(schema: Result<Option<&Schema>, ()>) -> String {
    match schema.map(|schema| schema.map(|schema| keys(schema).len())) {
        Err(()) => "cannot be imported".into(),
        Ok(None) => "no schema".into(),
        Ok(Some(1)) => "1 key".into(),
        Ok(Some(count)) => format!("{count} keys"),
    }
}

/// One JSON Schema as DSH writes them. What it does not understand accepts anything.
fn schema_of(json: &Json) -> Schema {
    // DSH allows an expression, and null for "absent", nearly everywhere.
    let is_real = |branch: &&Json| branch["$ref"] != "#/$defs/loaderExpression" && branch["type"] != "null";
    let each = |list: &Json| {
        list.as_array()
            .into_iter()
            .flatten()
            .filter(is_real)
            .map(|it| Rc::new(schema_of(it)))
            .collect::<Vec<_>>()
    };
    let type_name = json["type"].as_str().or(json["type"][0].as_str()).unwrap_or_default();
    let mut schema: Schema = match (&each(&json["anyOf"])[..], type_name) {
        ([only], _) => (**only).clone(),
        (several @ [_, ..], _) => Kind::Union(several.to_vec()).into(),
        _ if json["allOf"].is_array() => Kind::Intersect(each(&json["allOf"])).into(),
        _ if !json["const"].is_null() => Kind::Const((&Value::from(&json["const"])).into()).into(),
        (_, "string") => Kind::Text.into(),
        (_, "boolean") => Kind::Bool.into(),
        (_, "number") => Kind::Number.into(),
        (_, "integer") => Schema { step: Some(1.0), ..Kind::Number.into() },
        (_, "array") => Kind::List(Rc::new(schema_of(&json["items"]))).into(),
        (_, "object") => object_of(json).into(),
        _ => Schema::default(),
    };
    let bound = |keys: [&str; 3]| keys.into_iter().find_map(|key| json[key].as_f64());
    schema.min = bound(["minimum", "minLength", "minItems"]).or(schema.min);
    schema.max = bound(["maximum", "maxLength", "maxItems"]).or(schema.max);
    schema.pattern = json["pattern"].as_str().map(|source| (source.into(), "".into())).or(schema.pattern);
    schema.description = json["description"].as_str().map(Into::into).or(schema.description);
    if let Some(default) = json.get("default") {
        schema.default = (&Value::from(default)).into();
    }
    schema
}

fn object_of(json: &Json) -> Kind {
    let Some(properties) = json["properties"].as_object() else {
        return Kind::Dict {
            values: Rc::new(schema_of(&json["additionalProperties"])),
            keys: Rc::new(Kind::Text.into()),
        };
    };
    let field = |(key, field): (&String, &Json)| {
        let required = json["required"].as_array().is_some_and(|all| all.iter().any(|it| it == key));
        (key.as_str().into(), Rc::new(Schema { required, ..schema_of(field) }))
    };
    Kind::Object(properties.iter().map(field).collect())
}
