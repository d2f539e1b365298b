//! `cachelab new`.

use std::fs;
use std::io::Write;
use std::path::Path;

use include_dir::{Dir, include_dir};

use super::console::Console;
use super::status::Status;
use crate::error::{Error, Result, nearest};
use crate::runner::output_name;
use crate::scenario::skim;

const STARTER: &str = include_str!("starter.toml");
static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

pub fn new(file: &Path, template: Option<&str>, console: &Console) -> Result<Status> {
    let text = template.map_or(Ok(STARTER), shipped)?;
    // A folder is searched for `.toml` files only.
    let file =
        if file.extension().is_none() { file.with_extension("toml") } else { file.to_owned() };
    let folder = file.parent().unwrap_or(Path::new(""));
    let mut files = vec![(file.clone(), text.as_bytes())];
    let (_, texts) = skim(text)?;
    for trace in SHIPPED
        .dirs()
        .flat_map(Dir::files)
        .filter(|trace| texts.iter().any(|text| Path::new(text) == trace.path()))
    {
        let path = folder.join(trace.path());
        if fs::read(&path).ok().as_deref() != Some(trace.contents()) {
            files.push((path, trace.contents()));
        }
    }
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(
            Error::new("this file already exists, and `new` never overwrites").in_file(taken)
        );
    }
    for (path, contents) in files {
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| fs::File::create_new(&path)?.write_all(contents))
            .map_err(|error| {
                Error::new(format!("cannot create the file: {error}")).in_file(&path)
            })?;
        console.say(&format!("Wrote {}", path.display()));
    }
    let quote = if file.to_string_lossy().contains(' ') { "\"" } else { "" };
    console.say(&format!("Run it with: cachelab run {quote}{}{quote}", file.display()));
    Ok(Status::Fine)
}

fn shipped(name: &str) -> Result<&'static str> {
    let templates: Vec<_> = SHIPPED
        .files()
        .filter_map(|file| Some((output_name(file.path()), file.contents_utf8()?)))
        .collect();
    let name = name.trim_end_matches(".toml");
    if let Some((_, text)) = templates.iter().find(|(known, _)| known == name) {
        return Ok(text);
    }
    let names: Vec<&str> = templates.iter().map(|(name, _)| name.as_str()).collect();
    let mut help =
        nearest(name, &names).map(|near| format!("did you mean `{near}`? ")).unwrap_or_default()
            + "The templates are:";
    for (name, text) in &templates {
        help += &format!("\n{name:<27} {}", skim(text)?.0);
    }
    Err(Error::new(format!("no template is named `{name}`")).help(help))
}
