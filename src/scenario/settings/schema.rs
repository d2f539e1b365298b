//! The JSON Schema of a scenario file, for editors. It checks names, types and ranges; which
//! settings fit together is left to `cachelab check`.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::kind::Kind;
use super::lists::List;
use super::number::Measure;
use super::per_run::Key;
use super::sections::{CaseSection, Section, all_settings};
use super::setting::Setting;
use super::value::SettingValue;

/// A setting, and its path from the object that holds it.
type Nested = (&'static str, &'static Setting);

/// Whether the section is written `[[name]]`.
pub fn is_repeated(section: &str) -> bool {
    List::named(section).is_some() || ["case", "expect", "chart", "step"].contains(&section)
}

/// An object that has only the named properties, or those that match a pattern.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Object {
    r#type: &'static str,
    properties: BTreeMap<String, Json>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pattern_properties: BTreeMap<String, Json>,
    additional_properties: bool,
}

/// The JSON Schema of a scenario file, as text. Editors complete and check settings by it.
pub fn schema() -> String {
    let member = |setting: &'static Setting| (setting.path, setting);
    let at_top = || Key::at_top().map(Key::setting);
    let outside_lists = all_settings().filter(|setting| List::named(setting.section()).is_none());
    let mut root = object(outside_lists.map(member), &leaf);
    let mut case = object(at_top().map(member), &leaf);
    let mut sweep = object(at_top().map(member), &axis);

    let vars = |each: Json| json!({ "type": "object", "additionalProperties": each, "description": "Named numbers, for use in any other number." });
    let any_axis = json!({ "anyOf": [{ "type": "array", "minItems": 1 }, range()] });
    for (scope, each) in
        [(&mut root, quantity()), (&mut case, quantity()), (&mut sweep, any_axis.clone())]
    {
        scope.properties.insert("vars".into(), vars(each));
    }
    // A path may also be one quoted key, and may name one item of a list.
    for setting in at_top() {
        sweep.properties.entry(setting.path.into()).or_insert_with(|| axis(setting));
        case.properties.entry(setting.path.into()).or_insert_with(|| leaf(setting));
    }
    let mut parents = "vars".to_owned();
    for list in List::ALL {
        let item = object(list.keys().map(|(key, name)| (name, key.setting())), &leaf);
        let items = json!({ "type": "array", "items": item });
        case.properties
            .insert(list.name().into(), json!({ "anyOf": [items, { "type": "object" }] }));
        sweep.properties.insert(list.name().into(), json!({ "type": "object" }));
        root.properties.insert(list.name().into(), items);
        parents += &format!("|{}", list.name());
    }
    sweep.pattern_properties.insert(format!(r"^({parents})\."), any_axis);
    case.pattern_properties.insert(format!(r"^({parents})\."), json!({}));
    case.properties.extend(CaseSection::settings().iter().map(|it| (it.name().into(), leaf(it))));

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

fn object(members: impl IntoIterator<Item = Nested>, leaf: &dyn Fn(&Setting) -> Json) -> Object {
    // For each name: the setting that has it, and those under it.
    let mut children: BTreeMap<&str, (Option<&Setting>, Vec<Nested>)> = BTreeMap::new();
    for (path, setting) in members {
        match path.split_once('.') {
            Some((name, rest)) => children.entry(name).or_default().1.push((rest, setting)),
            None => children.entry(path).or_default().0 = Some(setting),
        }
    }
    let property = |(name, (own, parts)): (&str, (Option<&Setting>, Vec<Nested>))| {
        let inner = object(parts, leaf);
        let schema = match own {
            Some(own) if inner.properties.is_empty() => leaf(own),
            Some(own) => described(json!({ "anyOf": [leaf(own), inner] }), own.meaning),
            None if is_repeated(name) => json!({ "type": "array", "items": inner }),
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

fn leaf(setting: &Setting) -> Json {
    let text = json!({ "type": ["string", "number"] });
    let mut schema = match setting.kind {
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
    match setting.default_value() {
        Some(SettingValue::Number(number)) if number.fract() == 0.0 => {
            schema["default"] = json!(*number as i64)
        }
        Some(SettingValue::Word(word)) => schema["default"] = json!(word),
        Some(SettingValue::Flag(flag)) => schema["default"] = json!(flag),
        _ => {}
    }
    described(schema, setting.meaning)
}

fn axis(setting: &Setting) -> Json {
    let has_parts = Key::all().any(|other| other.path().starts_with(&format!("{}.", setting.path)));
    let item = if has_parts {
        json!({ "anyOf": [leaf(setting), { "type": "object" }] })
    } else {
        leaf(setting)
    };
    let list = json!({ "type": "array", "items": item, "minItems": 1 });
    let schema =
        if setting.kind.numeric().is_some() { json!({ "anyOf": [list, range()] }) } else { list };
    described(schema, setting.meaning)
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
