//! The results of a comparison, and their form as TSV.

use crate::Result;

const HEAD: &str = "scene\tcase\tengine\tthreads\teffort\tmetric\tvalue";

pub struct Figure {
    pub scene: String,
    /// `-` for a scene with only one.
    pub case: String,
    pub engine: String,
    pub threads: u32,
    pub effort: u32,
    pub metric: String,
    pub value: f64,
}

/// So many significant digits, but all of a whole number and none after its point.
pub fn rounded(value: f64, digits: i32) -> String {
    let is_whole = !value.is_finite() || value.fract() == 0.0;
    let decimals = if is_whole { 0 } else { (digits - 1 - value.abs().log10().floor() as i32).clamp(0, 9) };
    format!("{value:.*}", decimals as usize)
}

pub fn to_tsv(figures: &[Figure]) -> String {
    let line = |Figure { scene, case, engine, threads, effort, metric, value }: &Figure| {
        format!("{scene}\t{case}\t{engine}\t{threads}\t{effort}\t{metric}\t{}\n", rounded(*value, 5))
    };
    format!("{HEAD}\n{}", figures.iter().map(line).collect::<String>())
}

/// The text may be several files joined together.
pub fn from_tsv(text: &str) -> Result<Vec<Figure>> {
    let figure = |line: &str| {
        let [scene, case, engine, threads, effort, metric, value] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("the row {line:?} does not have seven columns").into());
        };
        let [scene, case, engine, metric] = [scene, case, engine, metric].map(String::from);
        Ok(Figure {
            scene,
            case,
            engine,
            threads: threads.parse()?,
            effort: effort.parse()?,
            metric,
            value: value.parse()?,
        })
    };
    text.lines().filter(|&line| line != HEAD).map(figure).collect()
}
