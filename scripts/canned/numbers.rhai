//! `bad-value` (medium): NaN, infinity, null or undefined where a value should stand.
//! `watch(selector)` says where to look.

import "canned/stacks" as stacks;

fn watch(where) {
    let words = stacks::failed_value() + #"|\b(?:NaN|Infinity)\b|\(null\)|(?:^|[:=$€£]\s*)-?(?:nan|inf|null|undefined)\s*(?:$|[%$€£])"#;
    oracle("bad-value", |screen| {
        screen.grep(where, words).map(|shown| fault(`shows "${shown.text}"`, shown))
    });
}

watch(":is(label, cell, listitem, status, heading, textbox:not(:editable)):visible");

for text in ["Total: NaN €", "Price: $nan", "undefined", "Owner: null"] {
    must_flag("bad-value", `label "${text}"`);
}
for text in ["Banana", "Allow null values", "Behaviour is undefined here"] {
    must_pass("bad-value", `label "${text}"`);
}
must_pass("bad-value", #{ typed: ["NaN"], screen: `label "Hello, NaN"` });
