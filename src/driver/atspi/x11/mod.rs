//! The private X display: its window manager, input and pictures.

mod clipboard;
mod input;
mod keyboard;
mod manager;
mod viewer;

use std::collections::HashMap;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::{SocketAddr, UnixStream};

use x11rb::connection::Connection;
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ConnectionExt, EventMask, GrabMode, GrabStatus, ImageFormat, Window};
use x11rb::rust_connection::{DefaultStream, RustConnection};

pub(super) use manager::Surface;
pub(super) use viewer::Viewer;

use super::world::lost;
use crate::driver::{Error, Picture};
use crate::ui::Rect;

pub(super) const AREA: Rect = Rect::new(0, 0, 1280, 1024);
const COOKIE_KIND: &[u8] = b"MIT-MAGIC-COOKIE-1";

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        AT_SPI_BUS, CLIPBOARD, TARGETS, UTF8_STRING, WM_PROTOCOLS, WM_DELETE_WINDOW, WM_TAKE_FOCUS, WM_STATE,
        _NET_SUPPORTED, _NET_SUPPORTING_WM_CHECK, _NET_ACTIVE_WINDOW, _NET_WM_NAME, _NET_FRAME_EXTENTS,
        _NET_REQUEST_FRAME_EXTENTS, _NET_WM_STATE, _NET_WM_STATE_MODAL, _NET_WM_STATE_FOCUSED, _NET_WM_WINDOW_TYPE,
        _NET_WM_WINDOW_TYPE_SPLASH, _NET_WM_WINDOW_TYPE_TOOLTIP, _NET_WM_WINDOW_TYPE_DND, _NET_WM_WINDOW_TYPE_DIALOG,
        PLAIN_TEXT: b"text/plain;charset=utf-8",
    }
}

type XResult<T> = Result<T, ReplyOrIdError>;

impl From<ReplyOrIdError> for Error {
    fn from(cause: ReplyOrIdError) -> Self {
        lost("display")(cause)
    }
}

/// Where a display listens, and the key to it.
#[derive(Clone)]
pub(super) struct Door {
    pub address: SocketAddr,
    pub cookie: [u8; 16],
}

impl Door {
    pub fn open(&self) -> Result<RustConnection, Error> {
        let socket = UnixStream::connect_addr(&self.address).and_then(DefaultStream::from_unix_stream);
        let (stream, _) = socket.map_err(lost("display"))?;
        RustConnection::connect_to_stream_with_auth_info(stream, 0, COOKIE_KIND.into(), self.cookie.into())
            .map_err(lost("display"))
    }
}

/// An Xauthority file with one cookie for every display.
pub(super) fn authority_file(cookie: &[u8]) -> Vec<u8> {
    let counted = |field: &[u8]| [&(field.len() as u16).to_be_bytes(), field].concat();
    let any_family = vec![0xff, 0xff];
    [any_family, counted(b""), counted(b""), counted(COOKIE_KIND), counted(cookie)].concat()
}

pub(super) struct Display {
    connection: RustConnection,
    root: Window,
    /// An unseen window, which stands for the window manager and owns the clipboard.
    own_window: Window,
    atoms: Atoms,
    /// Top-level windows, from back to front.
    pub windows: Vec<Surface>,
    /// Menus and the like, in the order that they opened.
    pub popups: Vec<Surface>,
    /// Counts the times that a window came, went, moved or rose.
    pub changes: u64,
    clipboard: String,
    devices: input::Devices,
}

impl Display {
    /// Handles the events that have come, and tells whether there were any.
    pub fn pump(&mut self) -> XResult<bool> {
        let mut any = false;
        while let Some(event) = self.connection.poll_for_event()? {
            any = true;
            let handled = match event {
                Event::SelectionRequest(request) => self.hand_over_clipboard(&request),
                other => self.handle(other),
            };
            // A window may vanish while it is being asked about.
            if !matches!(handled, Err(ReplyOrIdError::X11Error(_))) {
                handled?;
            }
        }
        self.connection.flush()?;
        Ok(any)
    }

    /// Returns when the server has carried out all that was sent.
    pub fn sync(&self) -> XResult<()> {
        self.connection.get_input_focus()?.reply()?;
        Ok(())
    }

    pub fn has_damage(&self) -> bool {
        self.windows.iter().chain(&self.popups).any(|surface| !surface.damage.is_empty())
    }

    /// What each window has repainted since the last call.
    pub fn take_damage(&mut self) -> HashMap<Window, Vec<Rect>> {
        let surfaces = self.windows.iter_mut().chain(&mut self.popups);
        surfaces.map(|surface| (surface.id, std::mem::take(&mut surface.damage))).collect()
    }

    /// Whether a popup holds the pointer, so that a click elsewhere would only close it.
    pub fn is_grabbed(&self) -> XResult<bool> {
        if self.popups.is_empty() {
            return Ok(false);
        }
        // The window is not mapped, so this fails either way, and only the reason tells.
        let (mode, nothing) = (GrabMode::ASYNC, x11rb::NONE);
        let attempt = self.connection.grab_pointer(
            false,
            self.own_window,
            EventMask::NO_EVENT,
            mode,
            mode,
            nothing,
            nothing,
            nothing,
        );
        Ok(attempt?.reply()?.status == GrabStatus::ALREADY_GRABBED)
    }

    pub fn picture(&self) -> XResult<Option<Picture>> {
        let areas = self.windows.iter().chain(&self.popups).map(|surface| surface.area.intersection(AREA));
        let all = areas.filter(|area| !area.is_empty()).reduce(Rect::union);
        let mut picture = all.map(|area| capture(&self.connection, area)).transpose()?;
        // Windows have no frames, so a dialog would melt into what is behind it.
        if let (Some(picture), [_, .., top], []) = (&mut picture, &self.windows[..], &self.popups[..]) {
            picture.outline(top.area, [90; 3], 1);
        }
        Ok(picture)
    }
}

impl AsFd for Display {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.connection.stream().as_fd()
    }
}

fn root_of(connection: &RustConnection) -> Window {
    connection.setup().roots[0].root
}

fn capture(connection: &RustConnection, area: Rect) -> Result<Picture, ReplyError> {
    let Rect { x, y, width, height } = area;
    let request: Result<_, ConnectionError> = connection.get_image(
        ImageFormat::Z_PIXMAP,
        root_of(connection),
        x as _,
        y as _,
        width as _,
        height as _,
        !0,
    );
    Ok(Picture { area, pixels: request?.reply()?.data })
}
