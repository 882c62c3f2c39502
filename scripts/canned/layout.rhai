//! `overlap`, `clipped` and `rival-windows` (low): controls that cover each other, are cut off or lie
//! outside their window, and two modal windows that fight for the top. `tolerate(pixels)` sets the slack, 4 at first.

fn tolerate(pixels) {
    oracle("overlap", |screen| {
        screen.overlapping(":is(button, checkbox, radio, textbox, combobox, slider, label):usable:not(menu *, menuitem *, cell *)", pixels)
            // A field's own buttons, and a spin button's, lie on top of it.
            .filter(|pair| pair[0].role != "textbox" || pair[1].role != "button")
            .map(|pair| fault(`${pair[1]} overlaps ${pair[0]}`, pair[1], "low"))
    });
    oracle("clipped", |screen| {
        screen.find(":front :is(button, checkbox, radio, textbox, combobox):not(scrollarea *, tablist > *, :has(scrollbar), :blocked)")
            .filter(|control| control.clipped > pixels)
            .map(|control| fault(`${control} is cut off`, control, "low"))
    });
}

tolerate(4);

// The modal window holds the input, while another that opened with it hides it.
oracle("rival-windows", |screen| {
    let front = screen.first(":front:not(:modal)");
    if front == () { return; }
    screen.overlapping(":root", 20)
        .filter(|pair| pair[1] == front && pair[0].fits(":modal"))
        .map(|pair| fault(`${front} covers the modal ${pair[0]}`, front, "low"))
});

must_flag("overlap", `window
    button "OK" @0,0,80,30
    button "Cancel" @60,10,80,30`);
must_pass("overlap", `window
    button "OK" @0,0,80,30
    button "Cancel" @79,0,80,30`);
must_flag("clipped", `window @0,0,200,100
    button "Save" @170,10,80,30`);
must_flag("clipped", `window @0,0,200,100
    button "Save" @400,10,80,30`);
must_pass("clipped", `window @0,0,200,100
    scrollarea
        button "Save" @10,90,80,30`);
must_flag("rival-windows", `dialog "Sure?" :modal @100,100,300,200
dialog "Progress" @120,120,300,200`);
must_pass("rival-windows", `window "Shop" @0,0,800,600
dialog "Sure?" :modal @100,100,300,200`);
