//! Screens, widgets, selectors, events and steps: plain data, with no I/O.

mod action;
mod cue;
mod event;
mod form;
mod geometry;
mod gesture;
mod keys;
mod naming;
mod observation;
mod outline;
mod role;
mod scene;
mod screen;
mod selector;
mod spelling;
mod stable_text;
mod step;
mod text;
mod typed;

pub use action::{Action, Plan};
pub use cue::{Binding, Cue, ForeignEvent};
pub use event::{Event, Verb};
pub use geometry::{Point, Rect};
pub use gesture::{Button, Gesture, Input, Navigation};
pub use keys::{Chord, ChordError, Modifier};
pub use observation::{Health, Incident, IncidentKind, Moment, Observation};
pub use role::Role;
pub use scene::{Miss, Scene, StateId};
pub use screen::{Screen, Traits, Widget, WidgetId};
pub use selector::{Selector, SelectorError};
pub use spelling::{did_you_mean, printable, shorten};
pub use step::{DropTarget, Pick, Spot, Step, Trial};
pub use text::{EXISTING_FILE, Text, TextClass};
pub use typed::Typed;
