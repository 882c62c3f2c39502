//! A widget, as scripts see it.

use std::sync::Arc;

use rhai::plugin::*;
use rhai::{Array, INT};

use super::{View, or_unit};
use crate::protocol::context::Fallible;
use crate::ui::{Traits, WidgetId};

#[derive(Clone)]
pub struct Widget {
    view: View,
    id: WidgetId,
}

impl Widget {
    pub(super) fn new(view: View, id: WidgetId) -> Self {
        Self { view, id }
    }

    pub fn id(&self) -> WidgetId {
        self.id
    }

    pub fn is_on(&self, view: &View) -> bool {
        Arc::ptr_eq(self.view.screen(), view.screen())
    }

    fn data(&self) -> &crate::ui::Widget {
        &self.view.screen()[self.id]
    }
}

#[export_module]
pub mod api {
    pub type Widget = super::Widget;

    /// Such as `button` or `label`.
    #[rhai_fn(get = "role", pure)]
    pub fn role(widget: &mut Widget) -> String {
        widget.data().role.to_string()
    }

    /// The accessible name.
    #[rhai_fn(get = "name", pure)]
    pub fn name(widget: &mut Widget) -> String {
        widget.data().name.clone()
    }

    /// The content: what a field holds, a label says, or a slider is set to.
    #[rhai_fn(get = "text", pure)]
    pub fn text(widget: &mut Widget) -> String {
        widget.data().text.clone()
    }

    /// The developer's name for it, where the toolkit tells.
    #[rhai_fn(get = "id", pure)]
    pub fn id(widget: &mut Widget) -> String {
        widget.data().id.clone()
    }

    /// Its left edge on the display, in pixels.
    #[rhai_fn(get = "x", pure)]
    pub fn x(widget: &mut Widget) -> INT {
        widget.data().bounds.x.into()
    }

    /// Its top edge.
    #[rhai_fn(get = "y", pure)]
    pub fn y(widget: &mut Widget) -> INT {
        widget.data().bounds.y.into()
    }

    /// Its width, including what is out of view.
    #[rhai_fn(get = "width", pure)]
    pub fn width(widget: &mut Widget) -> INT {
        widget.data().bounds.width.into()
    }

    /// Its height.
    #[rhai_fn(get = "height", pure)]
    pub fn height(widget: &mut Widget) -> INT {
        widget.data().bounds.height.into()
    }

    /// How many pixels of its width or height are cut off by its window, a scroll area or the display.
    #[rhai_fn(get = "clipped", pure)]
    pub fn clipped(widget: &mut Widget) -> INT {
        let (whole, part) = (widget.data().bounds, widget.data().visible);
        (whole.width - part.width).max(whole.height - part.height).into()
    }

    /// Whether it is not greyed out.
    #[rhai_fn(get = "enabled", pure)]
    pub fn enabled(widget: &mut Widget) -> bool {
        !widget.data().is(Traits::DISABLED)
    }

    /// Whether it is ticked, or pressed in.
    #[rhai_fn(get = "checked", pure)]
    pub fn checked(widget: &mut Widget) -> bool {
        widget.data().is(Traits::CHECKED)
    }

    /// Whether it is the selected row or tab.
    #[rhai_fn(get = "selected", pure)]
    pub fn selected(widget: &mut Widget) -> bool {
        widget.data().is(Traits::SELECTED)
    }

    /// Whether it has the keyboard.
    #[rhai_fn(get = "focused", pure)]
    pub fn focused(widget: &mut Widget) -> bool {
        widget.data().is(Traits::FOCUSED)
    }

    /// The widget that it is in, or `()` for a window.
    #[rhai_fn(get = "parent", pure)]
    pub fn parent(widget: &mut Widget) -> Dynamic {
        or_unit(widget.data().parent.map(|id| widget.view.widget(id)))
    }

    /// The widgets directly in it.
    #[rhai_fn(get = "children", pure)]
    pub fn children(widget: &mut Widget) -> Array {
        widget.view.widgets(widget.view.screen().children(widget.id))
    }

    /// The window or dialog that it is in.
    #[rhai_fn(get = "window", pure)]
    pub fn window(widget: &mut Widget) -> Widget {
        widget.view.widget(widget.view.screen().window_of(widget.id))
    }

    /// For a table, tree or list: the texts of each row in view, as an array of arrays.
    #[rhai_fn(get = "rows", pure)]
    pub fn rows(widget: &mut Widget) -> Array {
        let row = |texts: Vec<&str>| {
            Dynamic::from(texts.into_iter().map(|text| Dynamic::from(text.to_owned())).collect::<Array>())
        };
        widget.view.screen().rows(widget.id).into_iter().map(row).collect()
    }

    /// The matches inside it.
    #[rhai_fn(pure, return_raw)]
    pub fn find(call: NativeCallContext, widget: &mut Widget, selector: &str) -> Fallible<Array> {
        Ok(widget.view.widgets(widget.view.select(&call, selector, Some(widget.id))?))
    }

    /// The first match inside it, or `()`.
    #[rhai_fn(pure, return_raw)]
    pub fn first(call: NativeCallContext, widget: &mut Widget, selector: &str) -> Fallible<Dynamic> {
        Ok(or_unit(
            widget.view.select(&call, selector, Some(widget.id))?.first().map(|&id| widget.view.widget(id)),
        ))
    }

    /// Whether anything inside it matches.
    #[rhai_fn(pure, return_raw)]
    pub fn has(call: NativeCallContext, widget: &mut Widget, selector: &str) -> Fallible<bool> {
        Ok(!widget.view.select(&call, selector, Some(widget.id))?.is_empty())
    }

    /// The name of its event with that verb, such as `main/button:Save/click`.
    #[rhai_fn(pure, return_raw)]
    pub fn event(widget: &mut Widget, verb: &str) -> Fallible<String> {
        Ok(widget.view.scene().event(widget.id, verb.parse()?).to_string())
    }

    /// Whether it matches.
    #[rhai_fn(pure, return_raw)]
    pub fn fits(call: NativeCallContext, widget: &mut Widget, selector: &str) -> Fallible<bool> {
        Ok(widget.view.select(&call, selector, None)?.contains(&widget.id))
    }

    #[rhai_fn(name = "==", pure)]
    pub fn is_same(widget: &mut Widget, other: Widget) -> bool {
        widget.id == other.id && widget.is_on(&other.view)
    }

    #[rhai_fn(name = "!=", pure)]
    pub fn is_other(widget: &mut Widget, other: Widget) -> bool {
        !is_same(widget, other)
    }

    /// In plain words, such as `button "Save"`.
    #[rhai_fn(name = "to_string", pure)]
    pub fn describe(widget: &mut Widget) -> String {
        widget.view.scene().label(widget.id)
    }

    #[rhai_fn(pure)]
    pub fn to_debug(widget: &mut Widget) -> String {
        describe(widget)
    }
}
