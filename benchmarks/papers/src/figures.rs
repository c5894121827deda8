//! Reads the figures that `cargo xtask bench --out` writes.

use crate::Result;

pub struct Row<'a> {
    pub scene: &'a str,
    pub case: &'a str,
    pub engine: &'a str,
    pub threads: u32,
    pub effort: u32,
    pub metric: &'a str,
    pub value: f64,
}

fn parse(line: &str) -> Result<Row<'_>> {
    let [scene, case, engine, threads, effort, metric, value] = line.split('\t').collect::<Vec<_>>()[..] else {
        return Err(format!("the row {line:?} does not have seven columns").into());
    };
    Ok(Row { scene, case, engine, threads: threads.parse()?, effort: effort.parse()?, metric, value: value.parse()? })
}

/// The text may be several files joined, each with its header.
pub fn rows(text: &str) -> Result<Vec<Row<'_>>> {
    text.lines().filter(|line| !line.starts_with("scene\t")).map(parse).collect()
}
