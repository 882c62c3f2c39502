//! Pictures of an application. All else on the desktop is the user's, and is left black.

use windows::Win32::Graphics::Gdi::*;
use windows::core::Owned;

use super::surfaces::{Surface, is_solid};
use super::window::{Window, desktop_area};
use crate::driver::Picture;
use crate::ui::{Point, Rect};

const PROBE_GAP: usize = 48;

pub(super) fn picture(surfaces: &[Surface]) -> Option<Picture> {
    let area = surfaces.iter().map(|surface| surface.area).reduce(Rect::union)?.intersection(desktop_area());
    let whole = Some(area).filter(|area| !area.is_empty()).and_then(copy_screen)?;
    let mut picture = Picture { area, pixels: vec![0; whole.pixels.len()] };
    let mut windows = Window::all();
    // Notifications and the Start menu lie above all others, and are in no list.
    let places = (area.y..area.bottom())
        .step_by(PROBE_GAP)
        .flat_map(|y| (area.x..area.right()).step_by(PROBE_GAP).map(move |x| Point { x, y }));
    for window in places.filter_map(Window::at).map(Window::top_level) {
        if !windows.contains(&window) && !window.is_desktop() {
            windows.insert(0, window);
        }
    }
    for window in windows.into_iter().rev().filter(|&window| is_solid(window)) {
        if surfaces.iter().any(|surface| surface.process == window.maker().1) {
            picture.copy(window.area(), &whole);
        } else {
            picture.fill(window.area(), [0; 3]);
        }
    }
    Some(picture)
}

fn copy_screen(area: Rect) -> Option<Picture> {
    let header = BITMAPINFOHEADER {
        biSize: size_of::<BITMAPINFOHEADER>() as u32,
        biWidth: area.width,
        // The top row comes first.
        biHeight: -area.height,
        biPlanes: 1,
        biBitCount: 32,
        ..BITMAPINFOHEADER::default()
    };
    let (format, mut bits) =
        (BITMAPINFO { bmiHeader: header, ..BITMAPINFO::default() }, std::ptr::null_mut());
    // SAFETY: `bits` has four bytes a pixel for as long as the bitmap lives, which is longer than the device that holds it.
    unsafe {
        let bitmap = Owned::new(CreateDIBSection(None, &format, DIB_RGB_COLORS, &mut bits, None, 0).ok()?);
        let (screen, memory) = (GetDC(None), CreateCompatibleDC(None));
        SelectObject(memory, (*bitmap).into());
        let copied = BitBlt(memory, 0, 0, area.width, area.height, Some(screen), area.x, area.y, SRCCOPY);
        let _ = (GdiFlush(), DeleteDC(memory), ReleaseDC(None, screen));
        let pixels = std::slice::from_raw_parts(bits.cast(), 4 * area.width as usize * area.height as usize);
        copied.ok().map(|()| Picture { area, pixels: pixels.to_vec() })
    }
}
