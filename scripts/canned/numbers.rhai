//! `bad-value` (medium): NaN, infinity, null or undefined where a value should stand.
//! `watch(selector)` says where to look.

import "canned/stacks" as stacks;

fn watch(where) {
    let failed = stacks::failed_value();
    let words = failed + #"|\b(?:NaN|Infinity)\b|\(null\)|(?:^|[:=$€£]\s*)-?(?:nan|inf|null|undefined)\s*(?:$|[%$€£])"#;
    oracle("bad-value", |screen| {
        let is_reported = screen.url != "" && is_on("failed-value");
        screen.grep(where, words).filter(|shown| !is_reported || !shown.text.matches(failed)).map(|shown| fault(`shows "${shown.text}"`, shown))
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
