//! Gestures: the pointer and keyboard input that carries out a step.

use super::{Chord, Miss, Point, Rect, Role, Scene, Spot, Step, Traits, Verb, Widget, WidgetId};

const WHEEL_NOTCHES: i32 = 5;
/// How far from an edge a pointer goes, when a widget's middle is the wrong place.
const INSET: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
}

/// What a driver must be able to do. Every verb is composed from these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Move(Point),
    /// `within` is where else the click may land, so that two in a row are not taken for a double click.
    Click {
        at: Point,
        within: Rect,
        button: Button,
        times: u8,
    },
    Press(Button),
    Release(Button),
    /// Notches of the wheel; positive is down.
    Wheel(i32),
    Key(Chord),
    Text(String),
    /// Lets the application catch up in the middle of a gesture.
    Settle,
    Close(WidgetId),
    Raise(WidgetId),
    Navigate(Navigation),
}

/// What a browser's own buttons and address bar do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Navigation {
    To(String),
    Back,
    Forward,
    Reload,
}

impl Navigation {
    /// The key that does the same in a desktop application.
    pub fn usual_key(&self) -> Option<Chord> {
        match self {
            Self::To(_) => None,
            Self::Back => "alt+left".parse().ok(),
            Self::Forward => "alt+right".parse().ok(),
            Self::Reload => "f5".parse().ok(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gesture {
    /// The widget aimed at, on the screen that was observed last.
    pub target: WidgetId,
    pub inputs: Vec<Input>,
}

impl Gesture {
    /// `text` is what a typing step really types, with secrets and the home folder filled in.
    pub fn compose(step: &Step, text: &str, scene: &Scene) -> Result<Self, Miss> {
        let target = scene.locate(&step.event.window, &step.event.widget, step.pick.as_ref())?;
        let widget = &scene.screen[target];
        let at = aim(widget, step.at);
        let within = if step.at.is_some() { Rect::default() } else { widget.visible };
        let click = |button, times| Input::Click { at, within, button, times };
        let key = |name: &str| Input::Key(name.parse().expect("a known key"));
        let has_keyboard = widget.is(Traits::FOCUSED) || widget.parent.is_none();
        let focus = (!has_keyboard).then(|| click(Button::Left, 1)).into_iter();
        let inputs = match &step.event.verb {
            Verb::Click => vec![click(Button::Left, 1)],
            Verb::DoubleClick => vec![click(Button::Left, 2)],
            Verb::RightClick => vec![click(Button::Right, 1)],
            Verb::Hover => vec![Input::Move(at)],
            Verb::Type if text.is_empty() => focus.chain([key("ctrl+a"), key("backspace")]).collect(),
            Verb::Type => focus.chain([key("ctrl+a"), Input::Text(text.to_owned())]).collect(),
            Verb::Key(chord) => focus.chain([Input::Key(chord.clone())]).collect(),
            Verb::ScrollUp => vec![Input::Move(at), Input::Wheel(-WHEEL_NOTCHES)],
            Verb::ScrollDown => vec![Input::Move(at), Input::Wheel(WHEEL_NOTCHES)],
            // GTK opens a branch on plus, the others on the right arrow.
            Verb::Expand => vec![click(Button::Left, 1), key("plus"), key("right")],
            Verb::Slide => {
                let (track, middle) = (widget.visible, widget.visible.center());
                let to = if track.width >= track.height {
                    Point { y: middle.y, ..at }
                } else {
                    Point { x: middle.x, ..at }
                };
                vec![Input::Click { at: to, within, button: Button::Left, times: 1 }]
            }
            Verb::Drag => {
                let to = match &step.drop {
                    Some(drop) => {
                        let landing = scene.locate(&step.event.window, &drop.widget, drop.pick.as_ref())?;
                        aim(&scene.screen[landing], drop.at)
                    }
                    None => at,
                };
                drag(at, to)
            }
            Verb::Close => vec![Input::Close(target)],
            Verb::Raise => vec![Input::Raise(target)],
            Verb::Visit => vec![Input::Navigate(Navigation::To(text.to_owned()))],
            Verb::Back => vec![Input::Navigate(Navigation::Back)],
            Verb::Forward => vec![Input::Navigate(Navigation::Forward)],
            Verb::Reload => vec![Input::Navigate(Navigation::Reload)],
        };
        Ok(Self { target, inputs })
    }
}

fn aim(widget: &Widget, spot: Option<Spot>) -> Point {
    let area = widget.visible;
    let middle = area.center();
    match (spot, widget.role) {
        (Some(spot @ Spot::Pixels(..)), _) => spot.within(widget.bounds),
        (Some(spot), _) => spot.within(area),
        // Qt stretches these past the part that takes a click, and a spin button's arrows are on the right.
        (None, Role::CheckBox | Role::Radio | Role::SpinButton) => {
            Point { x: middle.x.min(area.x + INSET), ..middle }
        }
        (None, Role::ComboBox) => Point { x: middle.x.max(area.right() - INSET), ..middle },
        (None, _) => middle,
    }
}

/// Toolkits start a drag only after some motion, and accept a drop only after they have seen it arrive.
fn drag(from: Point, to: Point) -> Vec<Input> {
    let part = |tenths: i32| Point {
        x: from.x + (to.x - from.x) * tenths / 10,
        y: from.y + (to.y - from.y) * tenths / 10,
    };
    let mut inputs = vec![Input::Move(from), Input::Press(Button::Left)];
    inputs.extend([5, 9, 10].into_iter().flat_map(|tenths| [Input::Move(part(tenths)), Input::Settle]));
    inputs.push(Input::Release(Button::Left));
    inputs
}
