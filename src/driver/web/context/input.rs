//! Sends a gesture to the page, as trusted input.

use serde::Deserialize;
use serde_json::{Value, json};

use super::screen::Source;
use super::{Context, Halt, Sight};
use crate::driver::Performed;
use crate::ui::{Button, Chord, Gesture, Input, Modifier, Navigation, Point, Rect, WidgetId};

const PIXELS_A_NOTCH: i32 = 120;
/// Gallivant's name for a key, the page's, and its code in Windows, which the browser goes by everywhere.
const KEYS: [(&str, &str, u8); 18] = [
    ("enter", "Enter", 13),
    ("escape", "Escape", 27),
    ("tab", "Tab", 9),
    ("space", " ", 32),
    ("backspace", "Backspace", 8),
    ("delete", "Delete", 46),
    ("insert", "Insert", 45),
    ("home", "Home", 36),
    ("end", "End", 35),
    ("pageup", "PageUp", 33),
    ("pagedown", "PageDown", 34),
    ("left", "ArrowLeft", 37),
    ("up", "ArrowUp", 38),
    ("right", "ArrowRight", 39),
    ("down", "ArrowDown", 40),
    ("menu", "ContextMenu", 93),
    ("plus", "+", 187),
    ("slash", "/", 191),
];

/// Where a widget is, now that it has been scrolled to.
#[derive(Deserialize)]
struct Place {
    corner: (i32, i32),
    /// Where the pointer would land on it.
    point: Option<(i32, i32)>,
}

impl Context {
    pub fn send(&mut self, gesture: &Gesture, sight: &Sight) -> Result<Performed, Halt> {
        self.pump(std::time::Duration::ZERO)?;
        self.traffic.note_input();
        let has_key = |name| {
            gesture.inputs.iter().any(|input| matches!(input, Input::Key(chord) if chord.to_string() == name))
        };
        let text = gesture
            .inputs
            .iter()
            .find_map(|input| if let Input::Text(text) = input { Some(&**text) } else { None });
        let text = text.or((has_key("ctrl+a") && has_key("backspace")).then_some(""));
        let (frame, index) = match (&sight.sources[gesture.target], &mut self.dialog) {
            (Source::Element(frame, index), None) => (frame.as_deref(), *index),
            (Source::Dialog(accepts), Some(dialog)) => {
                let is_dismissed = has_key("escape") || matches!(gesture.inputs[..], [Input::Close(_)]);
                if let Some(text) = text {
                    text.clone_into(&mut dialog.answer);
                }
                if let Some(accept) =
                    accepts.or(has_key("enter").then_some(true)).or(is_dismissed.then_some(false))
                {
                    self.browser.pipe.send(
                        &dialog.session,
                        "Page.handleJavaScriptDialog",
                        json!({ "accept": accept, "promptText": dialog.answer }),
                    )?;
                    self.dialog = None;
                }
                return Ok(Performed::Done);
            }
            _ => return Ok(Performed::Outdated),
        };
        let place = match self.call(frame, "aim", json!([index, text])) {
            Ok(Value::Null) | Err(Halt::Stale(_)) => return Ok(Performed::Outdated),
            // Choosing an option may have opened one.
            Err(Halt::Dialog) => None,
            aimed => self.on_screen(aimed?, frame)?,
        };
        let Some(Place { corner: (x, y), point }) = place else { return Ok(Performed::Done) };
        let bounds = sight.screen[gesture.target].bounds;
        let shifted = |at: Point| Point { x: at.x + x - bounds.x, y: at.y + y - bounds.y };
        let aimed =
            |at: Point| point.filter(|_| at == bounds.center()).map_or(shifted(at), |(x, y)| Point { x, y });
        let sent = gesture.inputs.iter().try_for_each(|input| match *input {
            Input::Click { at, within, button, times } => {
                self.click(aimed(if within.is_empty() { at } else { bounds.center() }), button, times)
            }
            Input::Move(to) => {
                self.mouse("mouseMoved", aimed(to), json!({})).and_then(|id| self.reply_to(id).map(drop))
            }
            ref other => self.send_input(other),
        });
        match sent {
            Ok(()) | Err(Halt::Dialog | Halt::Stale(_)) => Ok(Performed::Done),
            Err(halt) => Err(halt),
        }
    }

    /// Scrolls a widget into view, and tells where it is then.
    pub fn reveal(&mut self, widget: WidgetId, sight: &Sight) -> Result<Option<Rect>, Halt> {
        let Source::Element(frame, index) = &sight.sources[widget] else { return Ok(None) };
        let place = self.call(frame.as_deref(), "reveal", json!([index]))?;
        Ok(self.on_screen(place, frame.as_deref())?.map(|Place { corner: (x, y), .. }| Rect {
            x,
            y,
            ..sight.screen[widget].bounds
        }))
    }

    /// The script gives places within its own frame.
    fn on_screen(&mut self, place: Value, frame: Option<&str>) -> Result<Option<Place>, Halt> {
        let Ok(Place { corner, point }) = serde_json::from_value(place) else { return Ok(None) };
        let owner = frame.and_then(|frame| self.tabs.last()?.frames.get(frame)?.owner.clone());
        let model = owner
            .map(|owner| self.ask("DOM.getBoxModel", json!({ "backendNodeId": owner })))
            .transpose()?
            .unwrap_or_default();
        let [left, top] =
            [0, 1].map(|axis| model["model"]["content"][axis].as_f64().unwrap_or(0.0).round() as i32);
        let moved = |(x, y)| (x + left, y + top);
        Ok(Some(Place { corner: moved(corner), point: point.map(moved) }))
    }

    fn send_input(&mut self, input: &Input) -> Result<(), Halt> {
        let at = self.pointer;
        let last = match input {
            Input::Press(button) => self.button("mousePressed", at, *button, 1)?,
            Input::Release(button) => {
                if let Some(data) = self.dragged.take() {
                    for kind in ["dragEnter", "dragOver", "drop"] {
                        self.ask(
                            "Input.dispatchDragEvent",
                            json!({ "type": kind, "x": at.x, "y": at.y, "data": data }),
                        )?;
                    }
                }
                self.button("mouseReleased", at, *button, 1)?
            }
            Input::Wheel(notches) => {
                self.has_scrolled = true;
                self.mouse("mouseWheel", at, json!({ "deltaX": 0, "deltaY": notches * PIXELS_A_NOTCH }))?
            }
            Input::Key(chord) => self.press(chord)?,
            Input::Close(_) => self.key("Escape", 27, 0)?,
            // The last character is a real key, for pages that listen to keys and not to their fields.
            Input::Text(text) => match text.strip_suffix(|last: char| last.is_ascii_alphanumeric()) {
                Some(start) => {
                    if !start.is_empty() {
                        self.ask("Input.insertText", json!({ "text": start }))?;
                    }
                    let last = &text[start.len()..];
                    self.key(last, last.as_bytes()[0].to_ascii_uppercase(), 0)?
                }
                None => self.tell("Input.insertText", json!({ "text": text }))?,
            },
            Input::Navigate(navigation) => return self.navigate(navigation),
            Input::Settle => return self.call(None, "settle", json!([{}])).map(drop),
            Input::Move(_) | Input::Click { .. } | Input::Raise(_) => return Ok(()),
        };
        self.reply_to(last).map(drop)
    }

    /// Awaiting the move would cost a frame.
    fn click(&mut self, at: Point, button: Button, times: u8) -> Result<(), Halt> {
        let mut last = self.mouse("mouseMoved", at, json!({}))?;
        for count in 1..=times {
            self.button("mousePressed", at, button, count)?;
            last = self.button("mouseReleased", at, button, count)?;
        }
        self.reply_to(last).map(drop)
    }

    fn button(&mut self, kind: &str, at: Point, button: Button, count: u8) -> Result<u64, Halt> {
        self.is_pressing = kind == "mousePressed" && button == Button::Left;
        self.mouse(
            kind,
            at,
            json!({ "button": if button == Button::Left { "left" } else { "right" }, "clickCount": count }),
        )
    }

    fn mouse(&mut self, kind: &str, at: Point, mut params: Value) -> Result<u64, Halt> {
        (self.pointer, params["type"], params["x"], params["y"]) =
            (at, kind.into(), at.x.into(), at.y.into());
        if self.is_pressing {
            (params["button"], params["buttons"]) = ("left".into(), 1.into());
        }
        self.tell("Input.dispatchMouseEvent", params)
    }

    fn press(&mut self, Chord { modifiers, key }: &Chord) -> Result<u64, Halt> {
        let bit = |modifier: &Modifier| match modifier {
            Modifier::Alt => 1,
            Modifier::Ctrl => 2,
            Modifier::Super => 4,
            Modifier::Shift => 8,
        };
        let function = key.strip_prefix('f').and_then(|number| number.parse::<u8>().ok());
        let (name, code) = match (KEYS.iter().find(|(own, ..)| own == key), function) {
            (Some(&(_, name, code)), _) => (name.to_owned(), code),
            (_, Some(number)) => (key.to_uppercase(), 111 + number),
            _ => (
                key.clone(),
                key.bytes().find(u8::is_ascii_alphanumeric).map_or(0, |byte| byte.to_ascii_uppercase()),
            ),
        };
        self.key(&name, code, modifiers.iter().map(bit).sum())
    }

    fn key(&mut self, name: &str, code: u8, modifiers: u8) -> Result<u64, Halt> {
        let is_plain = modifiers & !8 == 0;
        let (text, place) = match (name, code) {
            ("Enter", _) => ("\r", name.to_owned()),
            (_, b' ') => (name, "Space".to_owned()),
            (_, b'A'..=b'Z') => (name, format!("Key{}", char::from(code))),
            (_, b'0'..=b'9') => (name, format!("Digit{name}")),
            _ => (if name.len() == 1 { name } else { "" }, name.to_owned()),
        };
        let mut event = json!({ "type": "keyDown", "key": name, "code": place, "windowsVirtualKeyCode": code, "modifiers": modifiers });
        event["text"] = if is_plain { text } else { "" }.into();
        self.tell("Input.dispatchKeyEvent", event.clone())?;
        event["type"] = "keyUp".into();
        self.tell("Input.dispatchKeyEvent", event)
    }

    pub fn navigate(&mut self, navigation: &Navigation) -> Result<(), Halt> {
        self.navigation_cause = "history";
        self.is_from_history = matches!(navigation, Navigation::Back | Navigation::Forward);
        let (method, params) = match navigation {
            Navigation::To(address) => {
                let url = self.site.url.join(address).ok().filter(|url| self.site.owns(url.as_str()));
                let Some(url) = url else { return Ok(()) };
                (
                    "Page.navigate",
                    json!({ "url": if address.is_empty() { self.site.url.as_str() } else { url.as_str() } }),
                )
            }
            Navigation::Reload => ("Page.reload", json!({})),
            Navigation::Back | Navigation::Forward => {
                let history = self.ask("Page.getNavigationHistory", json!({}))?;
                let now = history["currentIndex"].as_u64().unwrap_or(0) as usize;
                let next = if *navigation == Navigation::Back { now.checked_sub(1) } else { Some(now + 1) };
                match next
                    .and_then(|next| history["entries"].get(next))
                    .filter(|entry| entry["url"] != "about:blank")
                {
                    Some(entry) => ("Page.navigateToHistoryEntry", json!({ "entryId": entry["id"] })),
                    // From the first page of a pop-up, the way back is to close it.
                    None if *navigation == Navigation::Back => return self.close_popup().map(drop),
                    None => return Ok(()),
                }
            }
        };
        if let Some(tab) = self.tabs.last() {
            self.traffic.intend_load(&tab.target);
        }
        self.ask(method, params).map(drop)
    }
}
