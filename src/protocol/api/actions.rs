//! The list of actions that hooks build up.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rhai::plugin::*;
use rhai::{Array, INT};

use super::ui::text_of;
use super::{View, list, number};
use crate::protocol::context::Fallible;
use crate::ui::{Action, Plan, Role, Screen, Spot, Text, Traits, Verb, WidgetId};

/// Clones share the list, so a hook's changes count whether or not it returns them.
#[derive(Clone)]
pub struct Actions {
    view: View,
    list: Rc<RefCell<Vec<Action>>>,
}

impl Actions {
    pub fn on(view: View) -> Self {
        Self { view, list: Rc::default() }
    }

    pub fn take(&self) -> Vec<Action> {
        self.list.take()
    }

    fn usable(&self, call: &NativeCallContext, selector: &str) -> Fallible<Vec<WidgetId>> {
        let mut found = self.view.select(call, selector, None)?;
        found.retain(|&id| self.view.screen()[id].is_usable());
        Ok(found)
    }

    fn add_each(
        &self,
        call: &NativeCallContext,
        selector: &str,
        action: impl Fn(WidgetId) -> Action,
    ) -> Fallible<Self> {
        let widgets = self.usable(call, selector)?;
        self.list.borrow_mut().extend(widgets.into_iter().map(action));
        Ok(self.clone())
    }

    /// Applies `change` to each action on a match, and drops those that it leaves without weight.
    fn change(
        &self,
        call: &NativeCallContext,
        selector: &str,
        verb: Option<&str>,
        change: impl Fn(&mut Action),
    ) -> Fallible<Self> {
        let (matches, verb) =
            (self.view.select(call, selector, None)?, verb.map(str::parse::<Verb>).transpose()?);
        let mut list = self.list.borrow_mut();
        let is_meant = |action: &&mut Action| {
            matches.binary_search(&action.widget).is_ok()
                && verb.as_ref().is_none_or(|verb| *verb == action.verb)
        };
        list.iter_mut().filter(is_meant).for_each(change);
        drop_weightless(&mut list, self.view.screen());
        Ok(self.clone())
    }
}

/// Also closes the other ways to what is dropped: Enter may press a dialog's button, and a drag may end on it.
fn drop_weightless(list: &mut Vec<Action>, screen: &Screen) {
    let clicks = list.iter().filter(|action| action.weight == 0.0 && action.verb == Verb::Click);
    let barred: Vec<WidgetId> = clicks.map(|action| action.widget).collect();
    let guards_button = barred.iter().any(|&id| {
        screen[id].is(Traits::SUBMIT)
            || screen[id].role == Role::Button && screen[screen.window_of(id)].role.is_dialog()
    });
    list.retain_mut(|action| {
        if action.drop_on.iter().any(|target| barred.contains(target)) {
            action.drop_on =
                action.drop_on.iter().copied().filter(|target| !barred.contains(target)).collect();
        }
        action.weight > 0.0
            && !(guards_button && matches!(&action.verb, Verb::Key(chord) if chord.key == "enter"))
    });
}

/// Several steps as one action, if the first can be taken.
pub fn chain(steps: &[Plan], screen: &Screen, weight: f64) -> Option<Action> {
    let (first, rest) = steps.split_first()?;
    Some(Action { weight, then: rest.into(), ..first.action(screen)? })
}

fn weight_of(value: &Dynamic) -> Result<f64, String> {
    Some(number(value)?)
        .filter(|weight| (0.0..=1e9).contains(weight))
        .ok_or_else(|| "a weight is between 0 and 1e9".to_owned())
}

#[export_module]
pub mod api {
    pub type Actions = super::Actions;

    /// Drops every action on the matching widgets.
    #[rhai_fn(pure, return_raw)]
    pub fn without(call: NativeCallContext, actions: &mut Actions, selector: &str) -> Fallible<Actions> {
        actions.change(&call, selector, None, |action| action.weight = 0.0)
    }

    /// Drops only those with that verb.
    #[rhai_fn(name = "without", pure, return_raw)]
    pub fn without_verb(
        call: NativeCallContext,
        actions: &mut Actions,
        selector: &str,
        verb: &str,
    ) -> Fallible<Actions> {
        actions.change(&call, selector, Some(verb), |action| action.weight = 0.0)
    }

    /// Keeps just the actions on the matching widgets.
    #[rhai_fn(pure, return_raw)]
    pub fn only(call: NativeCallContext, actions: &mut Actions, selector: &str) -> Fallible<Actions> {
        let matches = actions.view.select(&call, selector, None)?;
        actions.change(&call, "*", None, |action| {
            action.weight *= f64::from(matches.binary_search(&action.widget).is_ok())
        })
    }

    /// Makes the actions on the matching widgets `factor` times as likely.
    #[rhai_fn(pure, return_raw)]
    pub fn weigh(
        call: NativeCallContext,
        actions: &mut Actions,
        selector: &str,
        factor: Dynamic,
    ) -> Fallible<Actions> {
        let factor = weight_of(&factor)?;
        actions.change(&call, selector, None, |action| action.weight *= factor)
    }

    /// The same for those with that verb.
    #[rhai_fn(name = "weigh", pure, return_raw)]
    pub fn weigh_verb(
        call: NativeCallContext,
        actions: &mut Actions,
        selector: &str,
        verb: &str,
        factor: Dynamic,
    ) -> Fallible<Actions> {
        let factor = weight_of(&factor)?;
        actions.change(&call, selector, Some(verb), |action| action.weight *= factor)
    }

    /// Types only these into the matching fields: strings, a `secret`, or a `text_class`.
    #[rhai_fn(pure, return_raw)]
    pub fn texts(
        call: NativeCallContext,
        actions: &mut Actions,
        selector: &str,
        values: Array,
    ) -> Fallible<Actions> {
        let texts = values.iter().map(text_of).collect::<Result<Arc<[Text]>, _>>()?;
        actions.change(&call, selector, Some("type"), |action| action.texts = texts.clone())
    }

    /// Adds an action on each usable match. The verbs are `click`, `double-click`, `right-click`, `hover`,
    /// `type`, `key:KEYS`, `scroll-up`, `scroll-down`, `slide`, `drag`, `expand`, `close` and `raise`, and on a
    /// page `back`, `forward`, `reload` and `visit`, which goes to the first page.
    #[rhai_fn(pure, return_raw)]
    pub fn add(
        call: NativeCallContext,
        actions: &mut Actions,
        verb: &str,
        selector: &str,
    ) -> Fallible<Actions> {
        add_weighted(call, actions, verb, selector, Dynamic::from(1.0))
    }

    /// The same with a weight other than 1.
    #[rhai_fn(name = "add", pure, return_raw)]
    pub fn add_weighted(
        call: NativeCallContext,
        actions: &mut Actions,
        verb: &str,
        selector: &str,
        weight: Dynamic,
    ) -> Fallible<Actions> {
        let (verb, weight) = (verb.parse::<Verb>()?, weight_of(&weight)?);
        actions.add_each(&call, selector, |id| Action { weight, ..Action::new(id, verb.clone()) })
    }

    /// Adds a click `x` and `y` pixels from the top left corner of each match, for a control that the
    /// tree lacks.
    #[rhai_fn(pure, return_raw)]
    pub fn add_click_at(
        call: NativeCallContext,
        actions: &mut Actions,
        selector: &str,
        x: INT,
        y: INT,
    ) -> Fallible<Actions> {
        let at = Some(Spot::Pixels(x as i32, y as i32));
        actions.add_each(&call, selector, |id| Action { at, ..Action::new(id, Verb::Click) })
    }

    /// Adds a drag from each match of `selector` to any match of `onto`.
    #[rhai_fn(pure, return_raw)]
    pub fn add_drag(
        call: NativeCallContext,
        actions: &mut Actions,
        selector: &str,
        onto: &str,
        weight: Dynamic,
    ) -> Fallible<Actions> {
        let (drop_on, weight): (Arc<[WidgetId]>, _) =
            (actions.usable(&call, onto)?.into(), weight_of(&weight)?);
        if drop_on.is_empty() {
            return Ok(actions.clone());
        }
        actions.add_each(&call, selector, |id| Action {
            weight,
            drop_on: drop_on.clone(),
            ..Action::new(id, Verb::Drag)
        })
    }

    /// Adds for each usable match, a button, an action that fills in its form or dialog and then clicks it.
    #[rhai_fn(pure, return_raw)]
    pub fn add_form(
        call: NativeCallContext,
        actions: &mut Actions,
        selector: &str,
        weight: Dynamic,
    ) -> Fallible<Actions> {
        let (screen, weight) = (actions.view.screen(), weight_of(&weight)?);
        let form = |id| {
            screen
                .ancestors(id)
                .find(|&above| screen[above].role == Role::Form)
                .unwrap_or(screen.window_of(id))
        };
        actions.add_each(&call, selector, |id| Action {
            weight,
            form: Some(form(id)),
            ..Action::new(id, Verb::Click)
        })
    }

    /// Adds an action of several steps, where its first can be taken. It ends early at a step that cannot.
    #[rhai_fn(pure, return_raw)]
    pub fn add_steps(actions: &mut Actions, steps: Array, weight: Dynamic) -> Fallible<Actions> {
        let steps = list::<Plan>(&steps.into(), "a step, such as `click(...)`")?;
        actions.list.borrow_mut().extend(chain(&steps, actions.view.screen(), weight_of(&weight)?));
        Ok(actions.clone())
    }

    /// How many actions there are.
    #[rhai_fn(get = "len", pure)]
    pub fn len(actions: &mut Actions) -> INT {
        actions.list.borrow().len() as INT
    }
}
