//! What a sequence has set so far, and what a command given now would therefore meet.

use std::collections::BTreeMap;
use std::sync::Arc;

use strum::VariantArray;
use xxhash_rust::xxh3::xxh3_64;

use crate::model::EventId;
use crate::ui::{Action, Event, Pick, Role, Scene, Screen, StateId, Step, TextClass, Traits, Verb};

/// Of a collection's items, this many are told apart.
pub(super) const MOST_OPTIONS: usize = 5;
/// A command that has been given this often in a row has filled or emptied its collection.
pub(super) const BURST: u8 = 7;
/// The most steps that go to settings, before the commands get their turn.
pub(super) const SETTING_STEPS: u32 = 80;
const CANCELS: [&str; 4] = ["button:Cancel", "button:Abbrechen", "button:Cancelar", "button:Annuler"];

/// What an event is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    /// It may read what has been set.
    #[default]
    Command,
    /// It only leads to other events.
    Door,
    /// It flips a setting. This tells whether that is on.
    Toggle(bool),
    /// It makes one choice among its neighbours. This tells whether it is made.
    Radio(bool),
    /// It sets one of this many values: a row, an option, or a class of text.
    Setter(u8),
}

impl Kind {
    /// `alike` are the actions that share one event.
    pub(super) fn of(alike: &[&Action], screen: &Screen) -> Self {
        let (action, widget) = (alike[0], &screen[alike[0].widget]);
        match (&action.verb, widget.role) {
            (Verb::Type, _) if action.texts.is_empty() => Self::Setter(TextClass::VARIANTS.len() as u8),
            (Verb::Type, _) => Self::Setter(action.texts.len().min(u8::MAX.into()) as u8),
            (Verb::Slide, _) => Self::Setter(2),
            (Verb::Click, Role::CheckBox | Role::Switch | Role::MenuItemCheckBox) => {
                Self::Toggle(widget.is(Traits::CHECKED))
            }
            (Verb::Click, Role::Radio | Role::MenuItemRadio) => Self::Radio(widget.is(Traits::CHECKED)),
            (Verb::Click, Role::Option) => Self::Setter(alike.len().min(MOST_OPTIONS) as u8),
            (Verb::Click, role) if role.is_item() => Self::Setter(alike.len().min(2) as u8),
            (Verb::Click, Role::Tab | Role::ComboBox | Role::TextBox | Role::SpinButton) => Self::Door,
            (
                Verb::ScrollUp
                | Verb::ScrollDown
                | Verb::Hover
                | Verb::Raise
                | Verb::Expand
                | Verb::Back
                | Verb::Forward
                | Verb::Visit,
                _,
            ) => Self::Door,
            _ => Self::Command,
        }
    }
}

/// That an event has set one of its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fact {
    pub event: EventId,
    pub value: u8,
}

/// Holds one fact at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Own(EventId),
    /// Shared by the events of one menu, group or tab, and of one kind.
    Shared(u64, bool),
}

impl Slot {
    /// For a radio button, or else for a command that fills or empties a collection.
    pub(super) fn beside(event: &Event, is_radio: bool) -> Self {
        let scope = &event.widget[..event.widget.rfind('/').unwrap_or(0)];
        Self::Shared(xxh3_64(scope.as_bytes()) ^ xxh3_64(event.window.as_bytes()), is_radio)
    }
}

#[derive(Default)]
pub struct Situation {
    pub state: StateId,
    /// The sequence's seed.
    pub seed: u64,
    pub facts: BTreeMap<Slot, Fact>,
    /// The last command that left the windows as they were, and how often in a row it was given.
    pub last_command: Option<(EventId, u8)>,
    /// The command that is being given again and again.
    pub burst: Option<EventId>,
    /// How many more steps may go to settings. At 0 it is the commands' turn.
    pub setting_steps: u32,
    /// What cancelling a window would take back.
    unconfirmed: Vec<(Arc<str>, Slot, Option<Fact>)>,
}

/// Whether it leaves a window without what was set there.
pub(super) fn cancels(event: &Event) -> bool {
    event.verb == Verb::Close
        || matches!(&event.verb, Verb::Key(chord) if chord.key == "escape")
        || CANCELS.iter().any(|name| event.widget.ends_with(name))
}

impl Situation {
    pub(super) fn new(seed: u64) -> Self {
        Self { seed, setting_steps: SETTING_STEPS, ..Self::default() }
    }

    pub fn has_unconfirmed(&self, window: &str) -> bool {
        self.unconfirmed.iter().any(|(own, ..)| **own == *window)
    }

    /// Takes in what the screen shows of a setting.
    pub(super) fn see(&mut self, id: EventId, event: &Event, kind: Kind) {
        match kind {
            Kind::Toggle(is_on) => {
                _ = self.facts.insert(Slot::Own(id), Fact { event: id, value: is_on.into() })
            }
            Kind::Radio(true) => {
                _ = self.facts.insert(Slot::beside(event, true), Fact { event: id, value: 1 })
            }
            _ => {}
        }
    }

    /// Takes in a step. `value` is the one that was meant, and `scene` what followed.
    pub(super) fn note(
        &mut self,
        id: EventId,
        step: &Step,
        (kind, value): (Kind, Option<u8>),
        scene: &Scene,
    ) {
        let front = scene.front_name();
        let is_nested =
            scene.screen.windows().any(|id| scene.event(id, Verb::Click).window == step.event.window);
        let Event { window, .. } = &step.event;
        let class = step
            .text
            .as_ref()
            .and_then(|text| TextClass::VARIANTS.iter().position(|&class| Some(class) == text.class));
        let place = if let Some(Pick::Item { index, .. }) = step.pick { index } else { 0 };
        let set = match kind {
            Kind::Toggle(is_on) => Some((Slot::Own(id), (!is_on).into())),
            Kind::Radio(_) => Some((Slot::beside(&step.event, true), 1)),
            Kind::Setter(values) => Some((
                Slot::Own(id),
                value.unwrap_or((class.unwrap_or(place) % usize::from(values.max(1))) as u8),
            )),
            Kind::Command if **window == *front || self.burst == Some(id) => {
                let times = self
                    .last_command
                    .filter(|&(last, _)| last == id)
                    .map_or(1, |(_, times)| times.saturating_add(1));
                // A dialog refuses the command, so there is no more to add or take.
                let times = if **window == *front { times } else { BURST };
                self.last_command = Some((id, times));
                (times >= BURST && self.burst.take_if(|burst| *burst == id).is_some())
                    .then(|| (Slot::beside(&step.event, false), 1))
            }
            Kind::Command | Kind::Door => None,
        };
        if matches!(step.event.verb, Verb::Reload | Verb::Visit) {
            (self.facts, self.unconfirmed) = Default::default();
        } else if let Some((slot, value)) = set {
            let before = self.facts.insert(slot, Fact { event: id, value });
            self.unconfirmed.extend((&**window != "main").then(|| (window.clone(), slot, before)));
        } else if **window != *front && cancels(&step.event) {
            for (_, slot, before) in self
                .unconfirmed
                .extract_if(.., |(own, ..)| own == window)
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
            {
                self.facts.remove(&slot);
                self.facts.extend(before.map(|before| (slot, before)));
            }
        } else if front == "main" {
            self.unconfirmed.clear();
        } else if **window != *front {
            // What one dialog has set stands or falls with the one that it leads to.
            self.unconfirmed
                .iter_mut()
                .filter(|(own, ..)| own == window && !is_nested)
                .for_each(|(own, ..)| *own = front.into());
        }
    }
}
