//! A window in which to see and handle dolmen's scenes. `docs/testbed.md` is its manual.

mod app;
mod bench;
mod camera;
mod display;
mod framing;
mod image;
mod input;
mod look;
mod options;
mod paints;
mod panels;
mod pictures;
mod playback;
mod render;
mod sheet;
mod simulation;
mod subject;

use anyhow::Result;
use app::App;
use bench::Bench;
use options::{Options, Task};
use sheet::Sheet;
use subject::Subject;

const WINDOW_SIZE: (u32, u32) = (1280, 800);
/// A window that only lends its graphics context to pictures drawn off the screen.
const TOKEN_WINDOW: (u32, u32) = (320, 240);
const CELL_SIZE: (u32, u32) = (320, 240);

fn main() {
    if let Err(error) = Options::parse().and_then(run) {
        fail(&error);
    }
}

fn fail(error: &anyhow::Error) -> ! {
    eprintln!("testbed: {error:#}");
    std::process::exit(1)
}

fn run(options: Options) -> Result<()> {
    let new_bench = |subject: &Subject| Bench::new(subject.clone(), options.solvers.clone(), options.look);
    let run_scene = |subject| {
        let mut bench = new_bench(subject)?;
        bench.run(options.steps)?;
        bench.print_summary();
        anyhow::Ok(bench)
    };
    let (subject, size) = (&options.subjects[0], options.window_size.unwrap_or(WINDOW_SIZE));
    match &options.task {
        Task::Print(text) => println!("{text}"),
        Task::Run => _ = run_scene(subject)?,
        Task::Interact => {
            let window = display::open(size)?;
            App::new(&window.gl(), new_bench(subject)?, options.shows_panels)?.run(window);
        }
        Task::Screenshot(path) => {
            let window = display::open(TOKEN_WINDOW)?;
            let mut app = App::new(&window.gl(), run_scene(subject)?, options.shows_panels)?;
            sheet::capture(&window.gl(), size, |target| app.draw_still(target, sheet::PIXEL_RATIO))?.save(path)?;
        }
        Task::Sheet(path) => {
            let cell = options.window_size.unwrap_or(CELL_SIZE);
            let columns = sheet::columns(options.subjects.len(), options.solvers.len(), cell)?;
            let window = display::open(TOKEN_WINDOW)?;
            let benches = options.subjects.iter().map(run_scene).collect::<Result<Vec<_>>>()?;
            let mut sheet = Sheet::new(&window.gl(), columns, cell)?;
            let caption = |bench: &Bench, side: usize| {
                [bench.subject.scene.name, bench.sides[side].solver_name()].map(String::from)
            };
            sheet.draw(&benches, caption)?.save(path)?;
        }
        Task::Pictures(folder) => {
            let window = display::open(TOKEN_WINDOW)?;
            pictures::make(&window.gl(), folder)?;
        }
    }
    Ok(())
}
