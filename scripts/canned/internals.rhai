//! `internals-on-screen` (high): a stack trace or a database error in a window, outside any dialog.
//! `watch(selector)` says where to look.

import "canned/stacks" as stacks;

fn watch(where) {
    let internal = stacks::internal_error();
    oracle("internals-on-screen", |screen| screen.grep(where, internal).map(|shown| fault(shown.text, shown, "high")));
}

watch("window :is(label, cell, listitem, status, alert):visible");

must_flag("internals-on-screen", `window
    label "SQLSTATE[42S02]: Base table not found"`);
must_pass("internals-on-screen", `window
    label "No errors"
    textbox = "catch (IllegalStateException e)" :editable`);
