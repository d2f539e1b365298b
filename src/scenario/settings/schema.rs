//! The JSON Schema of a scenario file, for editors. It checks names, types and ranges; which
//! settings fit together is left to `cachelab check`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::{Key, Kind, Measure, Value};

const LISTS: [&str; 6] = ["incident", "layer", "case", "expect", "chart", "step"];

/// An object that has only the named properties, or those that match a pattern.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Object {
    r#type: &'static str,
    properties: BTreeMap<String, Json>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pattern_properties: BTreeMap<&'static str, Json>,
    additional_properties: bool,
}

/// The schema as JSON text.
pub fn schema() -> String {
    let per_run = || Key::all().filter(|key| key.is_per_run());
    let mut root = object("", Key::all().collect(), &leaf);
    let mut case = object("", per_run().collect(), &leaf);
    let mut sweep =
        object("", per_run().filter(|key| !LISTS.contains(&key.section())).collect(), &axis);

    let vars = |each: Json| json!({ "type": "object", "additionalProperties": each, "description": "Named numbers, for use in any other number." });
    let any_axis = json!({ "anyOf": [{ "type": "array", "minItems": 1 }, range()] });
    for (scope, each) in
        [(&mut root, quantity()), (&mut case, quantity()), (&mut sweep, any_axis.clone())]
    {
        scope.properties.insert("vars".into(), vars(each));
    }
    // A path may also be one quoted key, and may name one incident or layer.
    for key in per_run().filter(|key| !LISTS.contains(&key.section())) {
        sweep.properties.entry(key.path().into()).or_insert_with(|| axis(key));
        case.properties.entry(key.path().into()).or_insert_with(|| leaf(key));
    }
    for name in ["incident", "layer"] {
        let list = case.properties.remove(name);
        case.properties.insert(name.into(), json!({ "anyOf": [list, { "type": "object" }] }));
        sweep.properties.insert(name.into(), json!({ "type": "object" }));
    }
    sweep.pattern_properties.insert(r"^(vars|incident|layer)\.", any_axis);
    case.pattern_properties.insert(r"^(vars|incident|layer)\.", json!({}));
    case.properties.insert("name".into(), leaf(Key::CaseName));

    root.properties.insert("case".into(), json!({ "type": "array", "items": case }));
    root.properties.insert(
        "sweep".into(),
        described(json!(sweep), "Settings to vary; the rows are their cross product."),
    );
    let mut schema =
        described(json!(root), "A workload, a cache design, and the tables to make of them.");
    schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
    schema["title"] = json!("cachelab scenario");
    format!("{schema:#}\n")
}

/// The object at `prefix`, which holds `keys`.
fn object(prefix: &str, keys: Vec<Key>, leaf: &dyn Fn(Key) -> Json) -> Object {
    let mut children: BTreeMap<&str, Vec<Key>> = BTreeMap::new();
    for key in keys {
        let name = key.path()[prefix.len()..].split('.').next().unwrap_or_default();
        children.entry(name).or_default().push(key);
    }
    let property = |(name, keys): (&str, Vec<Key>)| {
        let path = format!("{prefix}{name}");
        let (own, parts): (Vec<Key>, Vec<Key>) = keys.iter().partition(|key| key.path() == path);
        let mut inner = object(&format!("{path}."), parts, leaf);
        if path == "layer" {
            let cache = Key::all().filter(|key| key.section() == "cache").collect();
            inner.properties.extend(object("cache.", cache, leaf).properties);
        }
        let schema = match own.first() {
            Some(&key) if inner.properties.is_empty() => leaf(key),
            Some(&key) => described(json!({ "anyOf": [leaf(key), inner] }), key.setting().meaning),
            None if LISTS.contains(&path.as_str()) => json!({ "type": "array", "items": inner }),
            None => json!(inner),
        };
        (name.to_owned(), schema)
    };
    Object {
        r#type: "object",
        properties: children.into_iter().map(property).collect(),
        ..Object::default()
    }
}

fn leaf(key: Key) -> Json {
    let text = json!({ "type": ["string", "number"] });
    let mut schema = match key.setting().kind {
        // Text is a duration, a size or arithmetic; a range applies to numbers alone.
        Kind::Number(numeric) => json!({
            "type": [if numeric.measure == Measure::Count { "integer" } else { "number" }, "string"],
            "minimum": numeric.least,
            "maximum": numeric.most,
        }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Choice(words) => json!({ "enum": words }),
        Kind::Text | Kind::Column => text,
        Kind::Names => json!({ "anyOf": [{ "type": "array", "items": text }, text] }),
        Kind::Map => json!({ "type": "object" }),
        Kind::Pair => json!({ "type": "array", "items": quantity(), "minItems": 2, "maxItems": 2 }),
    };
    match key.default() {
        Some(Value::Number(number)) if number.fract() == 0.0 => {
            schema["default"] = json!(*number as i64)
        }
        Some(Value::Word(word)) => schema["default"] = json!(word),
        Some(Value::Flag(flag)) => schema["default"] = json!(flag),
        _ => {}
    }
    described(schema, key.setting().meaning)
}

fn axis(key: Key) -> Json {
    let has_parts = Key::all().any(|other| other.path().starts_with(&format!("{}.", key.path())));
    let item =
        if has_parts { json!({ "anyOf": [leaf(key), { "type": "object" }] }) } else { leaf(key) };
    let list = json!({ "type": "array", "items": item, "minItems": 1 });
    let schema = if key.setting().kind.numeric().is_some() {
        json!({ "anyOf": [list, range()] })
    } else {
        list
    };
    described(schema, key.setting().meaning)
}

fn range() -> Json {
    let scale = json!({ "enum": ["linear", "log"] });
    json!({
        "type": "object",
        "properties": { "from": quantity(), "to": quantity(), "step": quantity(), "points": quantity(), "scale": scale },
        "required": ["from", "to"],
        "additionalProperties": false,
    })
}

fn quantity() -> Json {
    json!({ "type": ["number", "string"] })
}

fn described(mut schema: Json, description: &str) -> Json {
    schema["description"] = json!(description);
    schema
}
