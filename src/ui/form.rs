//! Fills in a form, so that what lies behind it is reached.

use rand::seq::{IndexedMutRandom, IndexedRandom};
use rand::{Rng, RngExt};

use super::{Action, Role, Scene, Step, Text, TextClass, Traits, Verb, WidgetId};

/// About this many fields that may stay as they are get a value.
const OPTIONAL_FIELDS: f64 = 5.0;
/// How often one field gets any text, while the others let the form through to the code that reads it.
const ODD_ONE_SHARE: f64 = 0.4;

impl Action {
    /// The steps that come before it. They are made of `offered`, so the protocol's limits hold for them too.
    pub fn preparation(&self, scene: &Scene, offered: &[&Action], rng: &mut impl Rng) -> Vec<Step> {
        let Some(form) = self.form else { return Vec::new() };
        let screen = &*scene.screen;
        let inside = form..=screen.descendants(form).last().unwrap_or(form);
        let offered: Vec<&Action> = offered
            .iter()
            .copied()
            .filter(|action| inside.contains(&action.widget) && action.then.is_empty())
            .collect();
        let action = |id: WidgetId, verb: Verb| {
            offered.iter().copied().find(|action| action.widget == id && action.verb == verb)
        };
        let is_field = |&id: &WidgetId| screen[id].is(Traits::EDITABLE) || screen[id].role == Role::ComboBox;
        let is_unchosen = |list| {
            screen.children(list).next().is_some_and(|first| {
                screen[first].is(Traits::SELECTED) && !screen[first].name.contains(char::is_alphanumeric)
            })
        };
        let share = (OPTIONAL_FIELDS / inside.clone().filter(is_field).count() as f64).min(0.9);
        let (mut chosen, mut has_radio) = (
            Vec::new(),
            inside.clone().any(|id| screen[id].role == Role::Radio && screen[id].is(Traits::CHECKED)),
        );
        for id in inside {
            let (widget, is_required) = (&screen[id], screen[id].is(Traits::REQUIRED));
            let is_needed = widget.is(Traits::INVALID)
                || (is_required || widget.is(Traits::PASSWORD)) && widget.text.is_empty();
            let is_wanted = is_needed || widget.text.is_empty() && rng.random_bool(share);
            chosen.extend(match widget.role {
                Role::ComboBox | Role::ListBox if is_wanted || is_unchosen(id) && rng.random_bool(share) => {
                    // The first option is often no choice at all.
                    let options: Vec<&Action> =
                        screen.children(id).filter_map(|option| action(option, Verb::Click)).collect();
                    options
                        .get(usize::from(options.len() > 1)..)
                        .and_then(|options| options.choose(rng).copied())
                }
                Role::Radio if !std::mem::replace(&mut has_radio, true) => action(id, Verb::Click),
                Role::CheckBox | Role::Button if is_required && !widget.is(Traits::CHECKED) => {
                    action(id, Verb::Click)
                }
                _ => action(id, Verb::Type).filter(|_| is_wanted),
            });
        }
        let mut steps: Vec<Step> = chosen.iter().map(|action| action.make_step(scene, rng)).collect();
        let mut open: Vec<_> = steps
            .iter_mut()
            .zip(&chosen)
            .filter(|(_, action)| action.verb == Verb::Type && action.texts.is_empty())
            .collect();
        for (step, action) in &mut open {
            step.text = Some(match (&*screen[action.widget].sample, screen[action.widget].role) {
                ("", Role::SpinButton) => Text::literal("7"),
                ("", _) => TextClass::Word.sample(rng),
                (sample, _) => Text::literal(sample),
            });
        }
        if let Some((step, _)) = open.choose_mut(rng).filter(|_| rng.random_bool(ODD_ONE_SHARE)) {
            step.text = Some(TextClass::draw(rng).sample(rng));
        }
        steps
    }
}
