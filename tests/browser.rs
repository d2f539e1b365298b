//! Renders the report of the shipped scenarios in Chromium: `chromium` on the PATH, or `$CHROMIUM`.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const MARKUP_AS_TEXT: &str = r#"
    title = "<script>alert(1)</script> Yeni başlık"
    workload = { kind = "uniform", keys = 100, reads = 1000 }
    sweep."cache.capacity" = [10, 20, 40]
    case = [{ name = "</svg><img src=x>" }, { name = "$5 & $6", cache.eviction = "fifo" }]
"#;

/// Loads the report at a phone's width and a laptop's, and lists what is wrong with its layout.
const INSPECTOR: &str = r#"<!DOCTYPE html><meta charset="utf-8">
<iframe src="index.html" width="390"></iframe><iframe src="index.html" width="1300"></iframe>
<script>
onload = () => {
  const lines = [];
  for (const frame of document.querySelectorAll("iframe")) {
    const page = frame.contentDocument, root = page.documentElement;
    const say = text => lines.push(`${frame.width}: ${text}`);
    const all = (parent, selector) => [...parent.querySelectorAll(selector)];
    const box = element => element.getBoundingClientRect();
    const overlap = (a, b) =>
      a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;

    if (root.scrollWidth > root.clientWidth) say("the page scrolls sideways");
    if (all(page, "script, link, [src]").length) say("the page loads or runs something");
    for (const section of all(page, "section")) {
      const ink = all(section, ".plot .stroke, .bar, .strip div");
      if (!ink.some(element => box(element).width > 50)) say(`${section.id} has no chart`);
      const labels = all(section, "svg text");
      labels.forEach((label, index) => {
        const name = `${label.textContent} in ${section.id}`;
        if (box(label).height < 11) say(`${name} is too small`);
        if (box(label).left < 0 || box(label).right > root.clientWidth) say(`${name} is cut off`);
        if (labels.slice(0, index).some(other => overlap(box(label), box(other)))) say(`${name} collides`);
      });
    }
    const texts = ["<script>alert(1)<\/script> Yeni başlık", "</svg><img src=x>", "$5 & $6"];
    if (!texts.every(text => page.body.innerText.includes(text))) say("text was changed");
    say(`${all(page, "section").length} sections`);
  }
  document.body.textContent = lines.join("\n");
};
</script>"#;

#[test]
#[ignore = "needs Chromium"]
fn the_report_renders_legibly_wide_and_narrow() {
    let folder = tempfile::tempdir().unwrap();
    let (scenario, inspector) =
        (folder.path().join("markup.toml"), folder.path().join("look.html"));
    fs::write(&scenario, MARKUP_AS_TEXT).unwrap();
    fs::write(&inspector, INSPECTOR).unwrap();
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
    let mut cachelab = Command::new(env!("CARGO_BIN_EXE_cachelab"));
    cachelab.args(["run", "--quiet", "--out"]).args([folder.path(), &shipped, &scenario]);
    assert!(cachelab.status().unwrap().success());

    let files = walkdir::WalkDir::new(shipped).into_iter().map(Result::unwrap);
    let sections =
        1 + files.filter(|file| file.path().extension() == Some("toml".as_ref())).count();
    let expected = format!("390: {sections} sections\n1300: {sections} sections");
    assert_eq!(rendered_body(&inspector), expected);
}

fn rendered_body(page: &Path) -> String {
    let profile = tempfile::tempdir().unwrap();
    let output = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()))
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(["--allow-file-access-from-files", "--hide-scrollbars", "--dump-dom"])
        // Chromium's sandbox refuses to start for root.
        .args(is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(page)
        .output()
        .expect("Chromium is installed");
    let document = String::from_utf8_lossy(&output.stdout);
    let body = document.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>"));
    body.unwrap_or_else(|| panic!("{}", String::from_utf8_lossy(&output.stderr))).0.into()
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout.trim_ascii() == b"0")
}
