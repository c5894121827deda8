//! The generated parts of the manual.

use crate::Result;
use crate::plot::{self, Panel};
use dolmen::{ParamInfo, solver_names};
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// What one experiment adds to the manual: a table of claims, then other tables and plots.
#[derive(Default)]
pub struct Findings {
    claims: Vec<Vec<String>>,
    rest: Vec<String>,
}

impl Findings {
    pub fn claim(&mut self, claim: &str, measured: impl Display, holds: bool) {
        self.claims.push(vec![claim.into(), measured.to_string(), if holds { "yes" } else { "**no**" }.into()]);
    }

    pub fn table(&mut self, heads: &[&str], rows: &[Vec<String>]) {
        self.rest.push(table(heads, rows));
    }

    pub fn figure(&mut self, name: &str, description: &str, columns: usize, panels: &[Panel]) -> Result {
        plot::draw(&image(name), columns, panels)?;
        self.rest.push(format!("![{description}](images/{name}.svg)\n"));
        Ok(())
    }

    pub fn text(&self) -> String {
        let claims = (!self.claims.is_empty()).then(|| table(&["Claim", "Measured", "Holds"], &self.claims));
        claims.iter().chain(&self.rest).cloned().collect::<Vec<_>>().join("\n")
    }
}

fn table(heads: &[&str], rows: &[Vec<String>]) -> String {
    let lines = rows.iter().map(|row| format!("| {} |\n", row.join(" | ")));
    format!("| {} |\n|{}\n{}", heads.join(" | "), "---|".repeat(heads.len()), lines.collect::<String>())
}

fn docs() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")
}

pub fn image(name: &str) -> PathBuf {
    docs().join(format!("images/{name}.svg"))
}

/// Replaces what lies between `<!-- name -->` and the next `<!-- end -->`.
pub fn replace(page: &str, name: &str, text: &str) -> Result {
    let (file, start, end) = (docs().join(page), format!("<!-- {name} -->"), "<!-- end -->");
    let manual = std::fs::read_to_string(&file)?;
    let parts = manual.split_once(&start).and_then(|(before, rest)| Some((before, rest.split_once(end)?.1)));
    let (before, after) = parts.ok_or(format!("docs/{page} has no part from {start} to {end}"))?;
    Ok(std::fs::write(file, format!("{before}{start}\n{text}{end}{after}"))?)
}

pub fn list_parameters(findings: &mut Findings) -> Result {
    let lists = (0..solver_names().len() as u32).map(|solver| Ok(ParamInfo::list(solver)?.collect()));
    let lists = lists.collect::<Result<Vec<Vec<ParamInfo>>>>()?;
    let number = |value: f64| match value {
        1e6.. => format!("{value:.1e}").replace(".0e", "e"),
        _ => value.to_string(),
    };
    let rows = lists[0].iter().enumerate().map(|(index, param)| {
        let default = |list: &Vec<ParamInfo>| {
            if list[index].is_used == 1 { number(list[index].default_value) } else { String::new() }
        };
        let about = [
            format!("`{}`", param.name()),
            param.meaning().into(),
            format!("{} to {}", number(param.min_value), number(param.max_value)),
        ];
        about.into_iter().chain(lists.iter().map(default)).collect()
    });
    findings.table(&[&["Parameter", "Meaning", "Range"], solver_names()].concat(), &rows.collect::<Vec<_>>());
    Ok(())
}
