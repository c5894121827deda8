//! Reruns the papers' experiments, draws their plots, and rewrites the measured tables of `docs/papers.md`.
//!
//! With arguments, it runs only the experiments that they name. With `--charts FILE`, it instead draws a comparison
//! of engines.

mod caching;
mod comparison;
mod convergence;
mod effort;
mod explicit;
mod figures;
mod manual;
mod modulus;
mod newton;
mod plot;
mod stabilization;
mod subspace;

use manual::Findings;
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Experiment = fn(&mut Findings) -> Result;

/// Each fills the part that is marked with its name, on a page of the manual.
const EXPERIMENTS: &[(&str, &str, Experiment)] = &[
    ("parameters", "solvers.md", manual::list_parameters),
    ("effort", "solvers.md", effort::run),
    ("caching", "papers.md", caching::run),
    ("modulus", "papers.md", modulus::run),
    ("subspace", "papers.md", subspace::run),
    ("newton", "papers.md", newton::run),
    ("stabilization", "papers.md", stabilization::run),
];

fn main() -> ExitCode {
    match run(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(wanted: &[String]) -> Result {
    if let [flag, file] = wanted
        && flag == "--charts"
    {
        return comparison::draw(file);
    }
    let names: Vec<&str> = EXPERIMENTS.iter().map(|experiment| experiment.0).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no experiment {unknown}; expected one of {names:?}").into());
    }
    for (name, page, experiment) in
        EXPERIMENTS.iter().filter(|(name, ..)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        let mut findings = Findings::default();
        experiment(&mut findings)?;
        println!("## {name}\n\n{}", findings.text());
        manual::replace(page, name, &findings.text())?;
    }
    Ok(())
}
