//! Pixels, and the PNG files that they go into.

use anyhow::{Context, Result};
use color_quant::NeuQuant;
use std::{fs::File, io::BufWriter, path::Path};
use three_d::RenderTarget;

/// The palette's last entry: a pixel that stays as the last frame left it.
const UNCHANGED: u8 = 255;

pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Red, green, blue and alpha, in rows from the top.
    pixels: Vec<[u8; 4]>,
}

impl Image {
    pub fn read(target: &RenderTarget) -> Self {
        let pixels = target.read_color::<[u8; 4]>().into_iter().map(|[red, green, blue, _]| [red, green, blue, 255]);
        Image { width: target.width(), height: target.height(), pixels: pixels.collect() }
    }

    /// Averages squares of four pixels, which smooths edges on any graphics driver.
    pub fn halved(&self) -> Self {
        let (width, height, row) = (self.width / 2, self.height / 2, self.width as usize);
        let corners = (0..height as usize).flat_map(|y| (0..width as usize).map(move |x| 2 * (y * row + x)));
        let pixels = corners.map(|corner| {
            let square = [0, 1, row, row + 1].map(|offset| self.pixels[corner + offset]);
            [0, 1, 2, 3].map(|channel| (square.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() / 4) as u8)
        });
        Image { width, height, pixels: pixels.collect() }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut encoder = self.encoder(path)?;
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }

    /// Saves in 255 colours, which makes a small file. With `frames` it is an animation, and this image is what a
    /// viewer shows if it cannot play one.
    pub fn save_small(&self, frames: &[Image], frames_per_second: u16, path: &Path) -> Result<()> {
        let mut palette = Palette::fit(self);
        let mut encoder = self.encoder(path)?;
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_compression(png::Compression::Best);
        encoder.set_filter(png::FilterType::NoFilter);
        encoder.set_palette([palette.quantizer.color_map_rgb(), vec![0; 3]].concat());
        if !frames.is_empty() {
            encoder.set_trns((0..=255).map(|index| if index == UNCHANGED { 0 } else { 255 }).collect::<Vec<u8>>());
            encoder.set_animated(frames.len() as u32, 0)?;
            encoder.set_sep_def_img(true)?;
            encoder.set_frame_delay(1, frames_per_second)?;
            encoder.set_blend_op(png::BlendOp::Over)?;
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&palette.indices(self))?;
        let mut shown = vec![UNCHANGED; self.pixels.len()];
        for frame in frames {
            let indices = palette.indices(frame);
            let changes = indices.iter().zip(&shown).map(|(&new, &old)| if new == old { UNCHANGED } else { new });
            writer.write_image_data(&changes.collect::<Vec<_>>())?;
            shown = indices;
        }
        Ok(writer.finish()?)
    }

    fn encoder(&self, path: &Path) -> Result<png::Encoder<'static, BufWriter<File>>> {
        let file = File::create(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(png::Encoder::new(BufWriter::new(file), self.width, self.height))
    }
}

struct Palette {
    quantizer: NeuQuant,
    /// The index of each colour that has been looked up.
    known: std::collections::HashMap<[u8; 4], u8>,
}

impl Palette {
    fn fit(image: &Image) -> Self {
        // Runs count once, or sky and ground would take most of the entries.
        let mut samples = image.pixels.clone();
        samples.dedup();
        Palette { quantizer: NeuQuant::new(1, UNCHANGED.into(), samples.as_flattened()), known: Default::default() }
    }

    fn indices(&mut self, image: &Image) -> Vec<u8> {
        let index = |pixel: &[u8; 4]| *self.known.entry(*pixel).or_insert_with(|| self.quantizer.index_of(pixel) as u8);
        image.pixels.iter().map(index).collect()
    }
}
