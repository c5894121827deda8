//! The pictures of the README and the manual.

use crate::app::App;
use crate::bench::Bench;
use crate::camera::Camera;
use crate::look::Look;
use crate::sheet::{PIXEL_RATIO, Sheet, capture};
use crate::subject::Subject;
use anyhow::{Context as _, Result};
use dolmen::{
    DRAW_BOUNDS, DRAW_CENTERS, DRAW_CONTACTS, DRAW_ISLANDS, DRAW_JOINTS, DRAW_SHAPES, SOLVER_AUTO, SOLVER_PGS,
};
use dolmen_scenes::{Size, View, find};
use std::path::Path;
use three_d::Context;

pub fn make(context: &Context, folder: &Path) -> Result<()> {
    type Make = fn(&Context, &Path) -> Result<()>;
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (name, make) in [("rigid", rigid as Make), ("testbed", window), ("drawing", drawing), ("scenes", gallery)] {
        let path = folder.join(name).with_extension("png");
        make(context, &path)?;
        println!("saved {}", path.display());
    }
    Ok(())
}

fn bench(name: &str, solvers: &[u32], steps: usize) -> Result<Bench> {
    let scene = find(name).with_context(|| format!("there is no scene {name}"))?;
    let mut bench =
        Bench::new(Subject::new(scene, Size::Full), solvers.iter().copied().map(Some).collect(), Look::default())?;
    bench.run(steps)?;
    Ok(bench)
}

/// An animation of plain PGS beside the default solver.
fn rigid(context: &Context, path: &Path) -> Result<()> {
    const FRAMES: usize = 60;
    const STEPS_A_FRAME: usize = 4;
    const STILL_FRAME: usize = 27;
    let pair = |name: &str, view: View| {
        let mut bench = bench(name, &[SOLVER_PGS, SOLVER_AUTO], 0)?;
        bench.camera = Camera::taking_in(&view);
        anyhow::Ok(bench)
    };
    let mut benches = [
        pair("wrecking_ball:10000", View::around([0, -8, 0], 15.5).from(0.0, 0.1))?,
        pair("capstone:10000", View::around([0.0, 1.2, 0.0], 2.7).from(0.45, 0.2))?,
    ];
    // The links are thinner than a pixel.
    benches[0].look.layers = DRAW_SHAPES;
    let (mut sheet, mut frames) = (Sheet::new(context, 4, (220, 230))?, Vec::new());
    for _ in 0..FRAMES {
        frames.push(sheet.draw(&benches, |bench, side| {
            let stage = &bench.sides[side].stage;
            let details = match bench.subject.scene.name {
                "capstone" => format!("10,000 to 1: sinks {:.0} mm", stage.read("sink_mm").max(0.0)),
                _ => format!("10 t on 1 kg links: stretches {:.1}%", stage.read("worst_stretch_pct")),
            };
            [["plain PGS", "auto"][side].into(), details]
        })?);
        benches.iter_mut().try_for_each(|bench| bench.run(STEPS_A_FRAME))?;
    }
    frames[STILL_FRAME].save_small(&frames, (60 / STEPS_A_FRAME) as u16, path)
}

fn window(context: &Context, path: &Path) -> Result<()> {
    let mut app = App::new(context, bench("bridge", &[SOLVER_AUTO, SOLVER_PGS], 280)?, true)?;
    capture(context, (1200, 640), |target| app.draw_still(target, PIXEL_RATIO))?.save_small(&[], 0, path)
}

fn drawing(context: &Context, path: &Path) -> Result<()> {
    let cells = [
        ("arch", 60, 0.3, DRAW_CONTACTS, "contacts"),
        ("hinge_limits", 60, 0.3, DRAW_JOINTS, "joints"),
        ("shape_pairs", 40, 0.3, DRAW_ISLANDS, "islands"),
        ("gyroscope", 40, 0.4, DRAW_SHAPES | DRAW_BOUNDS | DRAW_CENTERS, "shapes, bounds, centres"),
    ];
    let benches = cells.iter().map(|&(name, steps, zoom, layers, _)| {
        let mut bench = bench(name, &[SOLVER_AUTO], steps)?;
        bench.look = Look { layers, is_solid: layers & DRAW_SHAPES == 0, ..Look::default() };
        bench.camera.zoom(zoom);
        Ok(bench)
    });
    let title = |bench: &Bench| cells.iter().find(|cell| cell.0 == bench.subject.scene.name).map_or("", |cell| cell.4);
    let mut sheet = Sheet::new(context, 2, (440, 260))?;
    let image = sheet.draw(&benches.collect::<Result<Vec<_>>>()?, |bench, _| [title(bench).into(), String::new()])?;
    image.save_small(&[], 0, path)
}

fn gallery(context: &Context, path: &Path) -> Result<()> {
    let cells = [("pile", 200), ("terrain", 200), ("car", 300), ("cards", 100), ("mesh", 100), ("ragdoll", 45)];
    let benches = cells.iter().map(|&(name, steps)| bench(name, &[SOLVER_AUTO], steps));
    let mut sheet = Sheet::new(context, 3, (294, 200))?;
    let caption = |bench: &Bench, _| [bench.subject.scene.name.into(), String::new()];
    sheet.draw(&benches.collect::<Result<Vec<_>>>()?, caption)?.save_small(&[], 0, path)
}
