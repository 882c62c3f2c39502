//! `placeholder` (medium): a template that was never filled in, such as `%s` or `{name}`.
//! `watch(selector)` says where to look.

fn watch(where) {
    oracle("placeholder", |screen| {
        let holes = #"(?:^|\s)%(?:\d\$)?[sd]\b|(?:^|\s)%[1-9](?:\s|$)|\{\{\s*[\w.]+\s*\}\}|\$?\{(?:\d|[a-z_]+)\}|%\(\w+\)s"#;
        screen.grep(where, holes).map(|shown| fault(`shows "${shown.name}"`, shown))
    });
}

watch(":is(label, button, menuitem, tab, :root):visible");

for text in ["Hello, %s", "Deleted {count} rows", "Dear {{ user.name }}"] {
    must_flag("placeholder", `label "${text}"`);
}
must_pass("placeholder", `label "50% done, 100%s of the time"`);
must_pass("placeholder", #{ typed: ["{0} marmots"], screen: `label "Saved {0} marmots"` });
