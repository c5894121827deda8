//! Merges the repeats of one scene on one engine.
//!
//! A run prints lines of `reduce, case, metric, numbers`. For timings (`mean`, `max`), each
//! entry keeps its minimum over the repeats before it is reduced, which removes most
//! interference from other programs. A `value` is taken from the first repeat.

struct Row {
    reduce: String,
    case: String,
    metric: String,
    numbers: Vec<f64>,
}

#[derive(Default)]
pub struct Repeats(Vec<Row>);

impl Repeats {
    pub fn merge(&mut self, output: &str) {
        for line in output.lines() {
            let [reduce @ ("value" | "mean" | "max"), case, metric, numbers] = line.split('\t').collect::<Vec<_>>()[..]
            else {
                eprintln!("{line}"); // printed by the engine itself
                continue;
            };
            let numbers: Vec<f64> = numbers.split(',').map(|n| n.parse().unwrap_or(f64::NAN)).collect();
            match self.0.iter_mut().find(|row| row.case == case && row.metric == metric) {
                None => self.0.push(Row { reduce: reduce.into(), case: case.into(), metric: metric.into(), numbers }),
                Some(_) if reduce == "value" => {}
                Some(row) => row.numbers.iter_mut().zip(numbers).for_each(|(best, n)| *best = best.min(n)),
            }
        }
    }

    /// Case, metric and value.
    pub fn rows(&self) -> impl Iterator<Item = (&str, &str, f64)> {
        self.0.iter().map(|row| {
            let value = match row.reduce.as_str() {
                "max" => row.numbers.iter().copied().fold(f64::NAN, f64::max),
                _ => row.numbers.iter().sum::<f64>() / row.numbers.len() as f64,
            };
            (row.case.as_str(), row.metric.as_str(), value)
        })
    }
}
