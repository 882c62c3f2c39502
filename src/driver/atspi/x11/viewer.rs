//! A window on the user's desktop that shows a private display.
//!
//! It passes nothing on by itself. So the user's pointer cannot disturb a run, and one window serves every instance.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, CreateGCAux, CreateWindowAux, EventMask, Gcontext, ImageFormat, PropMode,
    Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::keyboard::Keyboard;
use super::{AREA, Atoms, Door, XResult, capture, root_of};
use crate::driver::Picture;
use crate::driver::relay::UserInput;
use crate::ui::{Point, Rect};

const FRAME: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Viewer {
    doors: Sender<Door>,
    inbox: Arc<Mutex<Inbox>>,
}

/// What the user has done in the window.
#[derive(Default)]
struct Inbox {
    last_click: Option<Point>,
    /// All of it, once somebody listens.
    inputs: Option<VecDeque<UserInput>>,
}

fn opened(inbox: &Mutex<Inbox>) -> MutexGuard<'_, Inbox> {
    inbox.lock().unwrap_or_else(PoisonError::into_inner)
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
        let inbox = Arc::<Mutex<_>>::default();
        let filled = inbox.clone();
        // It ends with the last sender, or when the user closes the window. The run goes on.
        std::thread::spawn(move || pane.mirror(&doors, &filled));
        Ok(Self { doors: sender, inbox })
    }

    pub fn last_click(&self) -> Option<Point> {
        opened(&self.inbox).last_click.take()
    }

    /// From now on, nothing that the user does is dropped.
    pub fn start_listening(&self) {
        opened(&self.inbox).inputs.get_or_insert_default();
    }

    pub fn next_input(&self) -> Option<UserInput> {
        opened(&self.inbox).inputs.as_mut()?.pop_front()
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
        let events = EventMask::BUTTON_PRESS
            | EventMask::BUTTON_RELEASE
            | EventMask::POINTER_MOTION
            | EventMask::KEY_PRESS;
        let black = CreateWindowAux::new().background_pixel(0).event_mask(events);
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

    fn mirror(&self, doors: &Receiver<Door>, inbox: &Mutex<Inbox>) -> XResult<()> {
        let (mut source, mut keyboard, mut drawn) = (None, Keyboard::of(&self.desktop)?, Instant::now());
        loop {
            while let Some(event) = self.desktop.poll_for_event()? {
                if matches!(event, Event::MappingNotify(_)) {
                    keyboard = Keyboard::of(&self.desktop)?;
                }
                match (keyboard.read(&event), &mut *opened(inbox)) {
                    (Some(input), Inbox { inputs: Some(inputs), .. }) => inputs.push_back(input),
                    (Some(UserInput::Close), _) => return Ok(()),
                    (Some(UserInput::Press { at, .. }), inbox) => inbox.last_click = Some(at),
                    _ => {}
                }
            }
            match doors.try_recv() {
                Ok(door) => source = door.open().ok(),
                Err(TryRecvError::Empty) => {}
                Err(TryRecvError::Disconnected) => return Ok(()),
            }
            match FRAME.checked_sub(drawn.elapsed()) {
                Some(left) => {
                    _ = rustix::event::poll(
                        &mut [PollFd::new(self.desktop.stream(), PollFlags::IN)],
                        left.try_into().ok().as_ref(),
                    )
                }
                None => {
                    source
                        .as_ref()
                        .and_then(|source| frame(source).ok())
                        .map(|frame| self.draw(&frame))
                        .transpose()?;
                    drawn = Instant::now();
                }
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
