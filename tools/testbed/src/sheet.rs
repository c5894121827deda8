//! Pictures drawn off the screen: the window as a still, or a grid of simulations.

use crate::app::viewport;
use crate::bench::Bench;
use crate::image::Image;
use crate::panels::{self, INK};
use crate::render::Renderer;
use anyhow::{Result, ensure};
use three_d::egui::{Rect, pos2, vec2};
use three_d::{ClearState, Context, DepthTexture2D, GUI, Interpolation, RenderTarget, Texture2D, Wrapping};

/// Pictures are drawn at twice their size and halved.
pub const PIXEL_RATIO: f32 = 2.0;
const GUTTER: u32 = 2;
/// Of a sheet, in pixels. At twice the size, they fit the largest texture of a desktop graphics card and of Mesa.
const LONGEST_SIDE: u32 = 8192;
const MOST_PIXELS: u32 = 1 << 25;

/// The columns of a sheet of so many scenes, each with so many sides, unless it would be too large to draw.
pub fn columns(scenes: usize, sides: usize, cell: (u32, u32)) -> Result<u32> {
    let cells = scenes * sides;
    let columns = (cells.isqrt() + 1).min(cells).next_multiple_of(sides) as u32;
    let ((width, height), (across, down)) = (size_of_grid(cells as u32, columns, cell), cell);
    ensure!(
        width.max(height) <= LONGEST_SIDE && width * height <= MOST_PIXELS,
        "--size is {across}x{down}, which makes a sheet of {cells} cells {width}x{height}; \
         expected at most {LONGEST_SIDE} a side and {MOST_PIXELS} pixels in all"
    );
    Ok(columns)
}

fn size_of_grid(cells: u32, columns: u32, cell: (u32, u32)) -> (u32, u32) {
    (cells.min(columns) * (cell.0 + GUTTER) - GUTTER, cells.div_ceil(columns) * (cell.1 + GUTTER) - GUTTER)
}

pub fn capture(context: &Context, size: (u32, u32), draw: impl FnOnce(&RenderTarget) -> Result<()>) -> Result<Image> {
    let (width, height, clamp, nearest) = (2 * size.0, 2 * size.1, Wrapping::ClampToEdge, Interpolation::Nearest);
    let colour = Texture2D::new_empty::<[u8; 4]>(context, width, height, nearest, nearest, None, clamp, clamp);
    let depth = DepthTexture2D::new::<f32>(context, width, height, clamp, clamp);
    let target = RenderTarget::new(colour.as_color_target(None), depth.as_depth_target());
    draw(&target)?;
    Ok(Image::read(&target).halved())
}

pub struct Sheet {
    context: Context,
    renderer: Renderer,
    gui: GUI,
    columns: u32,
    cell: (u32, u32),
}

impl Sheet {
    pub fn new(context: &Context, columns: u32, cell: (u32, u32)) -> Result<Self> {
        let mut renderer = Renderer::new(context)?;
        renderer.pixel_ratio = PIXEL_RATIO;
        Ok(Sheet { context: context.clone(), renderer, gui: panels::new_gui(context), columns, cell })
    }

    /// A cell for each side of each bench. `caption` gives its title and details.
    pub fn draw(&mut self, benches: &[Bench], caption: impl Fn(&Bench, usize) -> [String; 2]) -> Result<Image> {
        let cells: Vec<_> =
            benches.iter().flat_map(|bench| (0..bench.sides.len()).map(move |side| (bench, side))).collect();
        let pitch = (self.cell.0 + GUTTER, self.cell.1 + GUTTER);
        let size = size_of_grid(cells.len() as u32, self.columns, self.cell);
        let place = |index: u32| {
            let corner = pos2((index % self.columns * pitch.0) as f32, (index / self.columns * pitch.1) as f32);
            Rect::from_min_size(corner, vec2(self.cell.0 as f32, self.cell.1 as f32))
        };
        capture(&self.context, size, |target| {
            target.clear(ClearState::color_and_depth(1.0, 1.0, 1.0, 1.0, 1.0));
            for (index, &(bench, side)) in (0..).zip(&cells) {
                let view = viewport(&place(index), target.viewport(), PIXEL_RATIO);
                self.renderer.draw(target, view, &bench.sides[side], &bench.camera, &bench.look)?;
            }
            self.gui.update(&mut [], 0.0, target.viewport(), PIXEL_RATIO, |ui| {
                for (index, &(bench, side)) in (0..).zip(&cells) {
                    let [title, details] = caption(bench, side);
                    panels::caption(ui, place(index), &title, INK, &details);
                }
            });
            target.write(|| self.gui.render())?;
            Ok(())
        })
    }
}
