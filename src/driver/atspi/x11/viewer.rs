//! A window on the user's desktop that shows a private display.
//!
//! It only looks. So the user's pointer cannot disturb a run, and one window serves every instance.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, Gcontext, ImageFormat, PropMode,
    Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::{AREA, Atoms, Door, XResult, capture, root_of};
use crate::driver::Picture;
use crate::ui::{Point, Rect};

const FRAME: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Viewer {
    doors: Sender<Door>,
    click: Arc<Mutex<Option<Point>>>,
}

struct Pane {
    desktop: RustConnection,
    window: Window,
    pen: Gcontext,
}

impl Viewer {
    pub fn open() -> Result<Self, String> {
        let (desktop, screen) = x11rb::connect(None).map_err(|error| error.to_string())?;
        if desktop.setup().roots[screen].root_depth != 24 {
            return Err("it does not have 24 bits of colour".to_owned());
        }
        let pane = Pane::create(desktop, screen).map_err(|error| error.to_string())?;
        let (sender, doors) = mpsc::channel();
        let click = Arc::<Mutex<_>>::default();
        let clicked = click.clone();
        // It ends with the last sender, or when the user closes the window. The run goes on.
        std::thread::spawn(move || pane.mirror(&doors, &clicked));
        Ok(Self { doors: sender, click })
    }

    pub fn last_click(&self) -> Option<Point> {
        self.click.lock().ok()?.take()
    }

    pub(in crate::driver::atspi) fn show(&self, display: &Door) {
        let _ = self.doors.send(display.clone());
    }
}

impl Pane {
    fn create(desktop: RustConnection, screen: usize) -> XResult<Self> {
        let (window, pen, root) =
            (desktop.generate_id()?, desktop.generate_id()?, desktop.setup().roots[screen].root);
        let (width, height) = (AREA.width as u16, AREA.height as u16);
        let black = CreateWindowAux::new().background_pixel(0).event_mask(EventMask::BUTTON_PRESS);
        let atoms = Atoms::new(&desktop)?.reply()?;
        desktop.create_window(
            0,
            window,
            root,
            0,
            0,
            width,
            height,
            0,
            WindowClass::INPUT_OUTPUT,
            0,
            &black,
        )?;
        desktop.create_gc(pen, window, &CreateGCAux::new())?;
        desktop.change_property8(
            PropMode::REPLACE,
            window,
            AtomEnum::WM_NAME,
            AtomEnum::STRING,
            b"Gallivant",
        )?;
        desktop.change_property32(
            PropMode::REPLACE,
            window,
            atoms.WM_PROTOCOLS,
            AtomEnum::ATOM,
            &[atoms.WM_DELETE_WINDOW],
        )?;
        desktop.map_window(window)?.check()?;
        Ok(Self { desktop, window, pen })
    }

    fn mirror(&self, doors: &Receiver<Door>, click: &Mutex<Option<Point>>) -> XResult<()> {
        let mut source = None;
        loop {
            match (self.desktop.poll_for_event()?, click.lock()) {
                (Some(Event::ClientMessage(_)), _) => return Ok(()),
                (Some(Event::ButtonPress(press)), Ok(mut click)) => {
                    *click = Some(Point { x: press.event_x.into(), y: press.event_y.into() });
                }
                _ => {}
            }
            match doors.recv_timeout(FRAME) {
                Ok(door) => source = door.open().ok(),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            if let Some(Ok(frame)) = source.as_ref().map(frame) {
                self.draw(&frame)?;
            }
        }
    }

    fn draw(&self, frame: &Picture) -> XResult<()> {
        let row_bytes = AREA.width as usize * 4;
        let rows_at_once = (self.desktop.maximum_request_bytes() / row_bytes).saturating_sub(1).max(1);
        for (index, band) in frame.pixels.chunks(rows_at_once * row_bytes).enumerate() {
            let (width, height, top) =
                (AREA.width as u16, (band.len() / row_bytes) as u16, (index * rows_at_once) as i16);
            self.desktop.put_image(
                ImageFormat::Z_PIXMAP,
                self.window,
                self.pen,
                width,
                height,
                0,
                top,
                0,
                24,
                band,
            )?;
        }
        Ok(self.desktop.flush()?)
    }
}

fn frame(source: &RustConnection) -> XResult<Picture> {
    let pointer = source.query_pointer(root_of(source))?.reply()?;
    let mut picture = capture(source, AREA)?;
    picture.mark(Rect::new(i32::from(pointer.root_x) - 4, i32::from(pointer.root_y) - 4, 8, 8));
    Ok(picture)
}
