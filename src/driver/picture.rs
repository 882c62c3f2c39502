//! A picture of part of a display.

use std::ops::Range;

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, RgbImage};

use crate::ui::Rect;

const MARK_COLOUR: [u8; 3] = [230, 30, 90];
const THUMBNAIL_SIZE: u32 = 280;

#[derive(Clone, Debug)]
pub struct Picture {
    /// The part of the display that it shows.
    pub area: Rect,
    /// Four bytes a pixel, row by row: blue, green, red and one unused.
    pub pixels: Vec<u8>,
}

impl Picture {
    pub(super) fn from_png(file: &[u8]) -> Option<Self> {
        let image = image::load_from_memory_with_format(file, image::ImageFormat::Png).ok()?.into_rgba8();
        let (area, mut pixels) =
            (Rect::new(0, 0, image.width() as i32, image.height() as i32), image.into_raw());
        pixels.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel.swap(0, 2));
        Some(Self { area, pixels })
    }

    /// Where each row of a part of the display lies among the pixels.
    fn rows(&self, part: Rect) -> impl Iterator<Item = Range<usize>> + use<> {
        let (area, part) = (self.area, part.intersection(self.area));
        (part.y..part.bottom()).map(move |row| {
            let start = 4 * ((row - area.y) * area.width + part.x - area.x) as usize;
            start..start + 4 * part.width as usize
        })
    }

    /// Paints over a part of the display.
    pub fn fill(&mut self, part: Rect, [red, green, blue]: [u8; 3]) {
        self.rows(part).for_each(|row| self.pixels[row].as_chunks_mut().0.fill([blue, green, red, 0]));
    }

    /// Takes a part from another picture of the same area.
    pub fn copy(&mut self, part: Rect, from: &Self) {
        self.rows(part).for_each(|row| self.pixels[row.clone()].copy_from_slice(&from.pixels[row]));
    }

    /// Draws a frame around a part of the display.
    pub fn outline(&mut self, around: Rect, colour: [u8; 3], thickness: i32) {
        let Rect { x, y, width, height } = around;
        let sides = [
            Rect::new(x, y, width, thickness),
            Rect::new(x, around.bottom() - thickness, width, thickness),
            Rect::new(x, y, thickness, height),
            Rect::new(around.right() - thickness, y, thickness, height),
        ];
        sides.into_iter().for_each(|side| self.fill(side, colour));
    }

    /// Points out a widget.
    pub fn mark(&mut self, widget: Rect) {
        if !widget.is_empty() {
            self.outline(
                Rect::new(widget.x - 2, widget.y - 2, widget.width + 4, widget.height + 4),
                MARK_COLOUR,
                3,
            );
        }
    }

    pub fn to_png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        self.image().write_with_encoder(PngEncoder::new(&mut file)).expect("memory takes any write");
        file
    }

    /// A small JPEG.
    pub fn to_thumbnail(&self) -> Vec<u8> {
        let image = DynamicImage::from(self.image()).thumbnail(THUMBNAIL_SIZE, THUMBNAIL_SIZE);
        let mut file = Vec::new();
        image
            .write_with_encoder(JpegEncoder::new_with_quality(&mut file, 70))
            .expect("memory takes any write");
        file
    }

    fn image(&self) -> RgbImage {
        let colours: Vec<[u8; 3]> = self.pixels.as_chunks().0.iter().map(|&[b, g, r, _]| [r, g, b]).collect();
        let (width, height) = (self.area.width as u32, self.area.height as u32);
        RgbImage::from_raw(width, height, colours.into_flattened()).expect("the pixels fill the area")
    }
}
