//! `bad-value` (medium): NaN, infinity, null or undefined where a value should stand.
//! `watch(selector)` says where to look.

fn watch(where) {
    oracle("bad-value", |screen| {
        let words = #"\b(?:NaN|Infinity)\b|\[object Object\]|\(null\)|(?:^|[:=$€£]\s*)-?(?:nan|inf|null|undefined)\s*(?:$|[%$€£])"#;
        screen.grep(where, words).map(|shown| fault(`shows "${shown.text}"`, shown))
    });
}

watch(":is(label, cell, listitem, status, textbox:not(:editable)):visible");

for text in ["Total: NaN €", "Price: $nan", "undefined", "Owner: null"] {
    must_flag("bad-value", `label "${text}"`);
}
for text in ["Banana", "Allow null values", "Behaviour is undefined here"] {
    must_pass("bad-value", `label "${text}"`);
}
must_pass("bad-value", #{ typed: ["NaN"], screen: `label "Hello, NaN"` });
