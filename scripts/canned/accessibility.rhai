//! `unnamed-control` and `tiny-target` (low): a control that a screen reader cannot announce, or that
//! is hard to hit. `smallest_target(pixels)` sets the limit, 16 at first.

oracle("unnamed-control", |screen| {
    screen.find(":is(button, checkbox, radio, switch, link, combobox, slider, textbox:not(:multiline)):usable:not([name], combobox *, spinbutton *)")
        .map(|control| fault(`a ${control.role} has no name`, control, "low"))
});

fn smallest_target(pixels) {
    oracle("tiny-target", |screen| {
        screen.find(":is(button, checkbox, radio, switch):usable:not(spinbutton *)")
            .filter(|control| control.width < pixels && control.height < pixels)
            .map(|control| fault(`${control} is only ${control.width} by ${control.height} pixels`, control, "low"))
    });
}

smallest_target(16);

must_flag("unnamed-control", `window
    button`);
must_pass("unnamed-control", `window
    combobox "Size"
        button`);
must_flag("tiny-target", `button "Close" @0,0,9,9`);
must_pass("tiny-target", `button "Close" @0,0,24,24`);
