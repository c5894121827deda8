//! Catto 2005, section 9: stacks with and without the contact cache.

use crate::plot::{Axis, Curve, Panel};
use crate::{Findings, Result};
use dolmen_scenes::papers::caching::stack;
use dolmen_scenes::prelude::*;

const SECONDS: f32 = 60.0;
/// A box is at rest under this speed, in mm/s.
const RESTING: f64 = 1.0;
/// The most that passes for a few seconds.
const FEW_SECONDS: f32 = 10.0;
/// The lower box's density over the upper's.
const DENSITIES: [f32; 12] = [0.5, 0.2, 0.1, 0.07, 0.05, 0.04, 0.03, 0.02, 0.015, 0.01, 0.005, 0.002];

struct Trial {
    stage: Stage,
    /// When the top box had sunk by half its height.
    fell: Option<f32>,
    /// When the top box last moved.
    moved: f32,
    drift: Curve,
    residual: Curve,
}

impl Trial {
    fn new(name: &str, densities: &[f32], cache: u32) -> Self {
        let mut stage = Stage::new();
        stack(&mut stage, densities, cache);
        stage.world.set_report_level(REPORT_ISLANDS).unwrap();
        let (mut fell, [mut drift, mut residual]) =
            (None, [(); 2].map(|()| Curve { name: name.into(), points: Vec::new() }));
        let mut moved = 0.0;
        stage.watch(SECONDS, |stage| {
            moved = if stage.read("speed_mm_s") < RESTING { moved } else { stage.time() };
            fell = fell.or((stage.read("stands") == 0.0).then(|| stage.time()));
            drift.points.push([stage.time().into(), stage.read("drift_mm")]);
            residual.points.push([stage.time().into(), stage.world.step_report().residual.into()]);
        });
        Trial { stage, fell, moved, drift, residual }
    }

    fn describe(&self) -> String {
        let drift = self.stage.read("drift_mm");
        match self.fell {
            Some(time) => format!("falls after {time:.1} s"),
            None => {
                format!("stands for {SECONDS} s, and slides {drift:.0} mm")
            }
        }
    }
}

pub fn run(findings: &mut Findings) -> Result {
    let trials = [
        Trial::new("3 boxes, no cache", &[1.0; 3], CACHE_OFF),
        Trial::new("10 boxes, no cache", &[1.0; 10], CACHE_OFF),
        Trial::new("10, default cache", &[1.0; 10], CACHE_FEATURE_OR_NEAREST),
        Trial::new("10, by feature id", &[1.0; 10], CACHE_FEATURE),
        Trial::new("10, by local position", &[1.0; 10], CACHE_POSITION),
        Trial::new("10, by global position", &[1.0; 10], CACHE_GLOBAL_POSITION),
    ];
    let [three, ten, cached, by_feature, by_local, by_global] = &trials;
    let measured = format!("The stack {}. One of ten {}", three.describe(), ten.describe());
    findings.claim("Without the cache, three boxes fall", measured, three.fell.is_some());
    let keyed = [cached, by_feature, by_local, by_global];
    let [default, feature, local, global] = keyed.map(Trial::describe);
    let measured = format!(
        "With the default key it {default}. By feature id alone it {feature}. By local position it {local}. By global \
         position it {global}"
    );
    findings.claim("With the cache, ten stand", measured, keyed.iter().all(|trial| trial.fell.is_none()));
    let [default, feature, local, global] = keyed.map(|trial| trial.moved);
    let measured = format!(
        "In {SECONDS} s, the top one last exceeds {RESTING} mm/s at {default:.1} s. With the other keys, at {feature:.1}, \
         {local:.1} and {global:.1} s"
    );
    // The paper prefers feature ids.
    let holds = by_feature.fell.is_none() && by_feature.moved < FEW_SECONDS;
    findings.claim(&format!("They come to rest within seconds (under {FEW_SECONDS})"), measured, holds);

    let failing =
        DENSITIES.iter().position(|&density| Trial::new("", &[density, 1.0], CACHE_FEATURE_OR_NEAREST).fell.is_some());
    let percent = |index: usize| (1e3 * DENSITIES[index]).round() / 10.0;
    let measured = match failing {
        Some(0) => format!("It fails at {}%", percent(0)),
        Some(index) => format!("It stands at {}% and fails at {}%", percent(index - 1), percent(index)),
        None => format!("It stands at {}%", percent(DENSITIES.len() - 1)),
    };
    let is_near = failing.is_some_and(|index| (0.015..=0.04).contains(&DENSITIES[index]));
    findings.claim(
        "A stack of two fails when the lower box has under about 3% of the upper's density",
        measured,
        is_near,
    );

    let sunk = Trial::new("", &[0.01, 1.0], CACHE_OFF);
    findings.claim(
        "At 1% and without the cache, the upper box sinks in",
        format!("It {}", sunk.describe()),
        sunk.fell.is_some(),
    );
    let light = [CACHE_FEATURE_OR_NEAREST, CACHE_OFF].map(|cache| Trial::new("", &[1.0, 0.01], cache));
    let measured = format!("With the cache it {}. Without, it {}", light[0].describe(), light[1].describe());
    findings.claim(
        "A light box on a heavy one stands either way",
        measured,
        light.iter().all(|trial| trial.fell.is_none()),
    );

    let panel = |title: &str, up: Axis, curve: fn(&Trial) -> &Curve| Panel {
        title: title.into(),
        axes: [Axis::linear("simulated time (s)"), up],
        curves: trials.iter().map(curve).cloned().collect(),
    };
    let panels = [
        panel("What ten iterations leave", Axis::logarithmic("residual (m/s)", 1e-7), |trial| &trial.residual),
        panel("The top box's drift", Axis::logarithmic("drift (mm)", 0.1), |trial| &trial.drift),
    ];
    findings.figure("caching", "Residual and drift of stacks with and without the contact cache", 2, &panels)
}
