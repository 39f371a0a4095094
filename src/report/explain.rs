//! The registry of checks, as `batchlens explain` and the docs show it.

use super::text::{BOLD, DIM, PLAIN, Page};
use crate::checks::registry::{self, Check};

fn severities(check: &Check) -> String {
    check.severities.iter().map(|severity| severity.word()).collect::<Vec<_>>().join(" or ")
}

fn fixes(check: &Check) -> String {
    check.fixes.iter().map(super::name_of).collect::<Vec<_>>().join(", ")
}

fn by_severity() -> Vec<Check> {
    let mut checks: Vec<Check> = registry::all().collect();
    checks.sort_by_key(|check| check.severities[0]);
    checks
}

/// One check, or a line for each.
pub fn text(name: Option<&str>, colour: bool) -> Result<String, String> {
    let mut page = Page::new(colour);
    let Some(check) = name.map(registry::find).transpose()? else {
        for check in by_severity() {
            let (name, severities) = (format!("{:<24}", check.name), format!("{:<18}", severities(&check)));
            page.line(0, &[(BOLD, &name), (DIM, &severities), (PLAIN, &check.finds)]);
        }
        return Ok(page.text);
    };
    page.line(0, &[(BOLD, check.name), (DIM, &format!("  {}", severities(&check)))]);
    for (title, text) in [("What it finds", &check.finds), ("Why", &check.why), ("What to do", &check.remedy)]
    {
        page.heading(title);
        page.paragraph(2, PLAIN, text);
    }
    if !check.fixes.is_empty() {
        page.paragraph(2, DIM, &format!("Fixes that a report may offer: {}.", fixes(&check)));
    }
    Ok(page.text)
}

/// `docs/checks.md`.
pub fn markdown() -> String {
    let row = |check: &Check| {
        format!("| `{}` | {} | {} | {} |\n", check.name, severities(check), check.finds, fixes(check))
    };
    let rows: String = by_severity().iter().map(row).collect();
    format!(
        "# Checks\n\n`batchlens explain CHECK` says why each matters and what to do. `--fix` takes a fix by its name, \
         where a report offers it as an edit.\nThis page is made from `src/checks/registry` by `cargo test --test registry`.\n\n\
         | Check | Severity | Finds | Fixes |\n|---|---|---|---|\n{rows}"
    )
}
