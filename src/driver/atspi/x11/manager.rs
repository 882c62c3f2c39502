//! A window manager with no frames, shortcuts or animations.
//!
//! Being the window manager, Gallivant knows the stacking order and the focus at first hand, and
//! places each window alike on every run.

use x11rb::connection::Connection;
use x11rb::properties::WmHints;
use x11rb::protocol::Event;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::damage::{ConnectionExt as _, ReportLevel};
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{
    Atom, AtomEnum, CONFIGURE_NOTIFY_EVENT, ChangeWindowAttributesAux, ClientMessageEvent,
    ConfigureNotifyEvent, ConfigureRequestEvent, ConfigureWindowAux, ConnectionExt as _, CreateWindowAux,
    EventMask, InputFocus, PropMode, StackMode, Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::input::Devices;
use super::{AREA, Atoms, Display, XResult, root_of};
use crate::sandbox::Pid;
use crate::ui::{Point, Rect};

/// Past this many, the repainted parts of a window are merged into one.
const MOST_DAMAGE: usize = 64;
const NORMAL_STATE: u32 = 1;
const WITHDRAWN_STATE: u32 = 0;

/// A mapped X window: a top-level one or a popup.
#[derive(Clone, Debug, Default)]
pub struct Surface {
    pub id: Window,
    pub area: Rect,
    pub title: String,
    pub process: Pid,
    pub is_modal: bool,
    pub is_dialog: bool,
    pub is_splash: bool,
    /// What was repainted since this was last cleared, in display coordinates.
    pub damage: Vec<Rect>,
    owner: Option<Window>,
    takes_input: bool,
    protocols: Vec<Atom>,
    damage_watch: u32,
}

impl Display {
    pub fn manage(connection: RustConnection, bus_address: &str) -> XResult<Self> {
        let (root, own_window) = (root_of(&connection), connection.generate_id()?);
        let atoms = Atoms::new(&connection)?.reply()?;
        let events = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        connection.change_window_attributes(root, &ChangeWindowAttributesAux::new().event_mask(events))?;
        connection.create_window(
            0,
            own_window,
            root,
            -1,
            -1,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &CreateWindowAux::new(),
        )?;
        connection.damage_query_version(1, 1)?.reply()?;
        // With a buffer for each window, covered parts report their repaints too, and uncovering costs none.
        connection.composite_redirect_subwindows(root, Redirect::AUTOMATIC)?;
        let display = Self {
            devices: Devices::new(&connection)?,
            connection,
            root,
            own_window,
            atoms,
            windows: Vec::new(),
            popups: Vec::new(),
            changes: 0,
            clipboard: String::new(),
        };
        let supported = [
            atoms._NET_ACTIVE_WINDOW,
            atoms._NET_FRAME_EXTENTS,
            atoms._NET_WM_STATE_MODAL,
            atoms._NET_WM_STATE_FOCUSED,
            atoms._NET_WM_WINDOW_TYPE_DIALOG,
        ];
        display.set(root, atoms._NET_SUPPORTED, AtomEnum::ATOM, &supported)?;
        for window in [root, own_window] {
            display.set(window, atoms._NET_SUPPORTING_WM_CHECK, AtomEnum::WINDOW, &[own_window])?;
        }
        display.connection.change_property8(
            PropMode::REPLACE,
            own_window,
            atoms._NET_WM_NAME,
            atoms.UTF8_STRING,
            b"Gallivant",
        )?;
        // Qt 5 turns accessibility on reliably only if it finds the bus here.
        display.connection.change_property8(
            PropMode::REPLACE,
            root,
            atoms.AT_SPI_BUS,
            AtomEnum::STRING,
            bus_address.as_bytes(),
        )?;
        display.sync()?;
        Ok(display)
    }

    /// The window that has the keyboard.
    pub fn front(&self) -> Option<&Surface> {
        self.windows
            .iter()
            .rfind(|window| window.takes_input || window.protocols.contains(&self.atoms.WM_TAKE_FOCUS))
    }

    pub fn raise(&mut self, id: Window) -> XResult<()> {
        let Some(place) = self.windows.iter().position(|window| window.id == id) else { return Ok(()) };
        self.windows[place..].rotate_left(1);
        self.changes += 1;
        self.connection.configure_window(id, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?;
        // A modal dialog stays above its owner. An owner is older than its dialog, so this ends.
        match self.windows.iter().rfind(|window| window.is_modal && window.owner == Some(id)) {
            Some(dialog) => self.raise(dialog.id),
            None => self.focus_front(),
        }
    }

    /// Asks a window to close, as the button in a title bar does.
    pub fn close(&self, id: Window) -> XResult<()> {
        self.send_protocol(id, self.atoms.WM_DELETE_WINDOW)
    }

    /// Cuts off the program that owns a window.
    pub fn disconnect(&self, id: Window) -> XResult<()> {
        self.connection.kill_client(id)?;
        Ok(())
    }

    pub(super) fn handle(&mut self, event: Event) -> XResult<()> {
        match event {
            Event::MapRequest(request) if self.surface(request.window).is_none() => {
                self.adopt(request.window)?
            }
            Event::MapNotify(mapped) if mapped.override_redirect => self.note_popup(mapped.window)?,
            Event::UnmapNotify(unmapped) => self.release(unmapped.window)?,
            Event::ConfigureRequest(request) => self.configure(&request)?,
            Event::ConfigureNotify(now) => {
                let area = Rect::new(now.x.into(), now.y.into(), now.width.into(), now.height.into());
                if let Some(surface) = self.surface(now.window).filter(|surface| surface.area != area) {
                    (surface.area, surface.damage) = (area, vec![AREA]);
                    self.changes += 1;
                }
            }
            Event::DamageNotify(painted) => {
                if let Some(surface) = self.surface(painted.drawable) {
                    let part = painted.area;
                    let part = Rect::new(part.x.into(), part.y.into(), part.width.into(), part.height.into());
                    surface.damage.push(part.moved(surface.area.origin()));
                    if surface.damage.len() > MOST_DAMAGE {
                        surface.damage = surface.damage.drain(..).reduce(Rect::union).into_iter().collect();
                    }
                }
            }
            Event::PropertyNotify(changed) if changed.atom == self.atoms._NET_WM_NAME => {
                let title = self.title(changed.window)?;
                if let Some(surface) = self.surface(changed.window) {
                    surface.title.clone_from(&title);
                }
            }
            Event::ClientMessage(message) if message.type_ == self.atoms._NET_ACTIVE_WINDOW => {
                self.raise(message.window)?
            }
            Event::ClientMessage(message) if message.type_ == self.atoms._NET_WM_STATE => {
                let [action, state, ..] = message.data.as_data32();
                if state == self.atoms._NET_WM_STATE_MODAL {
                    self.surface(message.window)
                        .into_iter()
                        .for_each(|surface| surface.is_modal = action != 0);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn surface(&mut self, id: Window) -> Option<&mut Surface> {
        self.windows.iter_mut().chain(&mut self.popups).find(|surface| surface.id == id)
    }

    fn adopt(&mut self, id: Window) -> XResult<()> {
        let atoms = self.atoms;
        self.connection.change_window_attributes(
            id,
            &ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE),
        )?;
        let (kinds, mut states) =
            (self.get(id, atoms._NET_WM_WINDOW_TYPE)?, self.get(id, atoms._NET_WM_STATE)?);
        let owner = self.get(id, AtomEnum::WM_TRANSIENT_FOR.into())?.first().copied();
        let mut window = Surface {
            title: self.title(id)?,
            is_modal: states.contains(&atoms._NET_WM_STATE_MODAL),
            is_dialog: kinds.contains(&atoms._NET_WM_WINDOW_TYPE_DIALOG),
            is_splash: kinds.contains(&atoms._NET_WM_WINDOW_TYPE_SPLASH),
            owner: owner.filter(|&owner| self.windows.iter().any(|window| window.id == owner)),
            takes_input: WmHints::get(&self.connection, id)?
                .reply()?
                .and_then(|hints| hints.input)
                .unwrap_or(true),
            protocols: self.get(id, atoms.WM_PROTOCOLS)?,
            ..self.watch(id)?
        };
        if (window.area.x, window.area.y) == (0, 0) {
            window.area = window.area.moved(Point {
                x: (AREA.width - window.area.width) / 2,
                y: (AREA.height - window.area.height) / 2,
            });
        }
        window.area = on_display(window.area);
        self.place(id, window.area)?;
        // If every window looks focused, GTK does not repaint one each time that a dialog opens.
        states.retain(|&state| state == atoms._NET_WM_STATE_MODAL);
        states.push(atoms._NET_WM_STATE_FOCUSED);
        self.set(id, atoms._NET_WM_STATE, AtomEnum::ATOM, &states)?;
        self.set(id, atoms._NET_FRAME_EXTENTS, AtomEnum::CARDINAL, &[0; 4])?;
        self.set(id, atoms.WM_STATE, atoms.WM_STATE, &[NORMAL_STATE, NONE])?;
        self.connection.map_window(id)?;
        self.windows.push(window);
        self.raise(id)
    }

    fn note_popup(&mut self, id: Window) -> XResult<()> {
        let is_passing = |kind: &Atom| {
            [self.atoms._NET_WM_WINDOW_TYPE_TOOLTIP, self.atoms._NET_WM_WINDOW_TYPE_DND].contains(kind)
        };
        let class = self.connection.get_window_attributes(id)?.reply()?.class;
        if class == WindowClass::INPUT_OUTPUT
            && !self.get(id, self.atoms._NET_WM_WINDOW_TYPE)?.iter().any(is_passing)
        {
            let popup = self.watch(id)?;
            self.popups.push(popup);
            self.changes += 1;
        }
        Ok(())
    }

    /// Starts to follow a window's repaints.
    fn watch(&self, id: Window) -> XResult<Surface> {
        let owner = self
            .connection
            .res_query_client_ids(&[ClientIdSpec { client: id, mask: ClientIdMask::LOCAL_CLIENT_PID }])?;
        let place = self.connection.get_geometry(id)?.reply()?;
        let damage_watch = self.connection.generate_id()?;
        self.connection.damage_create(damage_watch, id, ReportLevel::RAW_RECTANGLES)?;
        Ok(Surface {
            id,
            area: Rect::new(place.x.into(), place.y.into(), place.width.into(), place.height.into()),
            process: owner
                .reply()?
                .ids
                .iter()
                .find_map(|found| found.value.first())
                .map_or(0, |&pid| pid as Pid),
            damage: vec![AREA],
            damage_watch,
            ..Surface::default()
        })
    }

    fn release(&mut self, id: Window) -> XResult<()> {
        let Some(watch) = self.surface(id).map(|surface| surface.damage_watch) else { return Ok(()) };
        self.connection.damage_destroy(watch)?;
        self.changes += 1;
        self.popups.retain(|popup| popup.id != id);
        let Some(place) = self.windows.iter().position(|window| window.id == id) else { return Ok(()) };
        self.windows.remove(place);
        self.windows
            .iter_mut()
            .filter(|window| window.owner == Some(id))
            .for_each(|window| window.owner = None);
        self.set(id, self.atoms.WM_STATE, self.atoms.WM_STATE, &[WITHDRAWN_STATE, NONE])?;
        self.focus_front()
    }

    fn configure(&mut self, request: &ConfigureRequestEvent) -> XResult<()> {
        let (id, wish) = (request.window, ConfigureWindowAux::from_configure_request(request));
        if !self.windows.iter().any(|window| window.id == id) {
            self.connection.configure_window(id, &wish.sibling(None).stack_mode(None))?;
            return Ok(());
        }
        let now = self.connection.get_geometry(id)?.reply()?;
        let area = Rect {
            x: wish.x.unwrap_or(now.x.into()),
            y: wish.y.unwrap_or(now.y.into()),
            width: wish.width.map_or(now.width.into(), |width| width as i32),
            height: wish.height.map_or(now.height.into(), |height| height as i32),
        };
        self.place(id, on_display(area))?;
        if wish.stack_mode == Some(StackMode::ABOVE) { self.raise(id) } else { Ok(()) }
    }

    fn place(&self, id: Window, Rect { x, y, width, height }: Rect) -> XResult<()> {
        let wish = ConfigureWindowAux::new().x(x).y(y).width(width as u32).height(height as u32);
        self.connection.configure_window(id, &wish)?;
        // A client waits for this answer even when nothing changed.
        let answer = ConfigureNotifyEvent {
            response_type: CONFIGURE_NOTIFY_EVENT,
            event: id,
            window: id,
            x: x as i16,
            y: y as i16,
            width: width as u16,
            height: height as u16,
            ..ConfigureNotifyEvent::default()
        };
        self.connection.send_event(false, id, EventMask::STRUCTURE_NOTIFY, answer)?;
        Ok(())
    }

    fn focus_front(&self) -> XResult<()> {
        let Some(front) = self.front() else { return Ok(()) };
        if front.takes_input {
            self.connection.set_input_focus(InputFocus::POINTER_ROOT, front.id, CURRENT_TIME)?;
        }
        if front.protocols.contains(&self.atoms.WM_TAKE_FOCUS) {
            self.send_protocol(front.id, self.atoms.WM_TAKE_FOCUS)?;
        }
        self.set(self.root, self.atoms._NET_ACTIVE_WINDOW, AtomEnum::WINDOW, &[front.id])
    }

    /// Sends the application a message that means nothing.
    pub fn wake(&self) -> XResult<()> {
        self.windows.last().map_or(Ok(()), |window| self.send_protocol(window.id, NONE))?;
        self.sync()
    }

    fn send_protocol(&self, id: Window, protocol: Atom) -> XResult<()> {
        let message =
            ClientMessageEvent::new(32, id, self.atoms.WM_PROTOCOLS, [protocol, CURRENT_TIME, 0, 0, 0]);
        self.connection.send_event(false, id, EventMask::NO_EVENT, message)?;
        Ok(())
    }

    fn title(&self, id: Window) -> XResult<String> {
        let title = self
            .connection
            .get_property(false, id, self.atoms._NET_WM_NAME, AtomEnum::ANY, 0, 1024)?
            .reply()?;
        Ok(String::from_utf8_lossy(&title.value).into_owned())
    }

    fn get(&self, id: Window, property: Atom) -> XResult<Vec<u32>> {
        let reply = self.connection.get_property(false, id, property, AtomEnum::ANY, 0, 64)?.reply()?;
        Ok(reply.value32().into_iter().flatten().collect())
    }

    pub(super) fn set(
        &self,
        id: Window,
        property: Atom,
        kind: impl Into<Atom>,
        values: &[u32],
    ) -> XResult<()> {
        self.connection.change_property32(PropMode::REPLACE, id, property, kind.into(), values)?;
        Ok(())
    }
}

/// Moves a window until as much of it as possible is on the display.
fn on_display(area: Rect) -> Rect {
    Rect {
        x: area.x.min(AREA.width - area.width).max(0),
        y: area.y.min(AREA.height - area.height).max(0),
        ..area
    }
}
