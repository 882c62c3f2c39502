//! `failed-value` (medium), on pages only: NaN, `undefined` or `[object Object]` on show, outside any code.

import "canned/stacks" as stacks;

let words = stacks::failed_value();

oracle("failed-value", |screen| {
    if screen.url == "" { return; }
    screen.grep(":is(label, cell, heading, status, button, link, option):visible", words)
        .map(|shown| fault(`shows "${shown.text}"`, shown))
});

for text in ["Total: NaN €", "Hello, undefined!", "undefined", "undefined items", "Owner: [object Object]"] {
    must_flag("failed-value", `window = "http://shop" :page
        label "${text}"`);
}
for text in ["Banana", "The order of the rows is undefined", "null"] {
    must_pass("failed-value", `window = "http://shop" :page
        label "${text}"`);
}
must_pass("failed-value", `window = "http://shop" :page
    paragraph "x: undefined"`);
