import "canned/encoding";
import "canned/numbers";

app(#{ command: ["featherpad", "--standalone", "~/notes.txt"] });

on_reset(|sandbox| sandbox.copy("fixtures/notes.txt", "~/notes.txt"));

actions(|screen, actions| {
    actions
        .without(`menuitem[name^="Print"], [name^="Run"]`)
        // Reading a file in another encoding garbles it, as the user has asked.
        .without(`menuitem[name="Encoding"]`)
        .texts(`textbox[name^="Search"]`, ["lentils", "\\w+", text_class("special"), text_class("empty")])
});

oracle("has-a-line", |screen| {
    screen.grep("status label", #"Lines:\W*0\b"#).map(|status| fault("a document has no lines", status))
});
